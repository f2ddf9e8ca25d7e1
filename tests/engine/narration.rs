//! What is said at each step, and which fields decided it.

use crate::support::*;
use expect_test::expect;
use rollout::api::SetKind;
use rollout::insight::{DecidingField, StepKind, Story};
use rollout::scenario::Knob;
use rollout::words::narration::sentence;

fn titles(story: &Story, kind: &str) -> Vec<String> {
    let told = sentences(story, kind).into_iter();
    told.map(|sentence| sentence.title).collect()
}

#[test]
fn three_replicas_go_one_in_one_out() {
    let story = web(3)
        .app(PROBE)
        .with("traffic: {routeDelaySeconds: 0}")
        .story();

    let mut told = String::new();
    for step in 0..story.steps.len() {
        if !matches!(story.kind(step), StepKind::Gone | StepKind::Started) {
            let sentence = sentence(&story, step);
            told += &format!("{} ({})\n", sentence.title, sentence.brief);
        }
    }

    expect![[r#"
        Deployment web runs 3 pods of web:v1 (3 of 3 available)
        You set the image to web:v2 (kubectl apply -f web.yaml)
        Revision 2 is created with 1 pod (3 requested, 4 allowed)
        Waiting for a new pod to be Available (3 available, 3 required; 4 of 4 requested)
        x2ppp turns Ready (and Available: minReadySeconds is 0)
        Revision 1 shrinks from 3 to 2 (4 available, 3 required)
        Revision 2 grows from 1 to 2 (3 requested, 4 allowed)
        Waiting for a new pod to be Available (3 available, 3 required; 4 of 4 requested)
        ls9dc turns Ready (and Available: minReadySeconds is 0)
        Revision 1 shrinks from 2 to 1 (4 available, 3 required)
        Revision 2 grows from 2 to 3 (3 requested, 4 allowed)
        Waiting for a new pod to be Available (3 available, 3 required; 4 of 4 requested)
        8ks4w turns Ready (and Available: minReadySeconds is 0)
        Revision 1 shrinks from 1 to 0 (4 available, 3 required)
        The rollout is complete (3 of 3 updated and available)
    "#]]
    .assert_eq(&told);
}

#[test]
fn a_line_is_told_by_its_most_telling_effect_however_many_it_has() {
    let mut scenario = web(30)
        .script("kubectl apply -f web.yaml\nsleep 60\nkubectl delete pods --all")
        .scenario();
    let config_maps: String = (0..30)
        .map(|index| {
            format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c{index}}}\n---\n")
        })
        .collect();
    scenario.set_file("web.yaml", config_maps + scenario.file("web.yaml"));

    assert_eq!(
        titles(&story(scenario), "command"),
        ["You set the image to web:v2", "You delete 30 pods"]
    );
}

#[test]
fn a_verb_in_a_name_is_not_taken_for_the_command() {
    let story = web(1)
        .after_setup("kubectl create deployment drain-worker --image=web:v1 --replicas=2")
        .after_setup("kubectl create deployment apply-undo-restart --image=web:v1 --replicas=2")
        .script(
            "kubectl delete pods -l app=drain-worker\n\
             kubectl scale deploy/apply-undo-restart --replicas=3\n\
             kubectl set image deploy/apply-undo-restart '*=web:v2'",
        )
        .story();

    assert_eq!(
        titles(&story, "command"),
        [
            "You delete 2 pods",
            "You scale apply-undo-restart from 2 to 3 pods",
            "You set the image to web:v2",
        ]
    );
    assert_eq!(
        sentences(&story, "command")[1].detail,
        "Scaling makes no new revision."
    );
}

#[test]
fn a_drain_an_undo_and_a_restart_are_told_as_such() {
    let story = web(3)
        .after_setup("kubectl apply -f web.yaml")
        .script(
            "kubectl drain node-1\n\
             kubectl rollout undo deploy/web\n\
             kubectl rollout restart deploy/web",
        )
        .story();

    assert_has(
        &titles(&story, "command").join("\n"),
        &[
            "You drain its node",
            "You roll web back to web:v1",
            "You restart web",
        ],
    );
}

#[test]
fn a_command_is_quoted_with_the_name_of_the_one_pod_that_it_looked_up() {
    let two_pods = "kubectl delete pod web-0 $(sim pod sts/web 1 2)";
    let story = workload("StatefulSet", 3)
        .script(&format!(
            "kubectl label pod $(sim pod sts/web 1 3) note=x\n{two_pods}"
        ))
        .story();

    let told = sentences(&story, "command");
    assert_eq!(told[0].brief, "kubectl label pod web-2 note=x");
    assert_eq!(told[1].brief, two_pods);
}

#[test]
fn a_lost_nodes_pods_are_said_to_stay_as_long_as_they_tolerate_it() {
    let tolerating = |extra: &str| {
        let toleration = "key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute";
        web(3).pod(&format!("tolerations: [{{{toleration}, {extra}}}]"))
    };
    let with_default_pods = "kubectl create deployment other --image=other:v1 --replicas=3";

    for (case, ending) in [
        (web(3), "runs out: 300 s by default."),
        (web(0), "It has no pods, so none is lost."),
        (tolerating("tolerationSeconds: 20"), "runs out: 20 s."),
        (
            tolerating(""),
            "for ever, so nothing deletes or replaces them.",
        ),
        (
            workload("DaemonSet", 3),
            "for ever, so nothing deletes or replaces them.",
        ),
        (
            tolerating("").after_setup(with_default_pods),
            "runs out: 300 s by default for 1 pod, never for 1 pod.",
        ),
    ] {
        let story = case.script("sim lose-node node-1").story();
        let detail = &sentences(&story, "node")[0].detail;
        assert!(detail.ends_with(ending), "{detail}");
    }
}

#[test]
fn a_step_of_several_pods_is_in_the_plural_only_where_it_speaks_of_them() {
    let story = web(3)
        .spec("strategy: {type: Recreate}")
        .app("livenessProbe: {httpGet: {port: 80}, periodSeconds: 1}")
        .new_version("bootSeconds: 60")
        .story();

    let stopped = &sentences(&story, "gone")[0];
    assert_eq!(stopped.title, "3 pods of v1 have stopped");
    assert_has(&stopped.detail, &["Until now each held its place"]);

    let killed = &sentences(&story, "probe")[0];
    assert_eq!(killed.title, "3 pods of v2 fail their liveness probe");
    assert_has(&killed.detail, &["restarts it. It can't tell"]);
}

#[test]
fn a_step_names_the_fields_that_decided_it() {
    let story = web(3).app(PROBE).story();
    let fields = |kind: &str| story.deciding_fields(steps_of(&story, kind).next().unwrap());

    assert_eq!(fields("grow"), [DecidingField::Knob(Knob::MaxSurge)]);
    assert_eq!(
        fields("shrink")[0].path(SetKind::Deployment),
        "spec.strategy.rollingUpdate.maxUnavailable"
    );
    assert_eq!(
        fields("ready")[0].path(SetKind::Deployment),
        "spec.template.spec.containers[0].readinessProbe"
    );
    assert_eq!(fields("complete"), []);
}

#[test]
fn each_kind_of_step_has_a_name_of_its_own_that_the_docs_list() {
    let docs = include_str!("../../docs/lessons.md");
    for kind in StepKind::ALL {
        assert_eq!(StepKind::named(kind.name()), Some(kind));
        assert_has(docs, &[&format!("`{}`", kind.name())]);
    }
}
