//! What leaves the page when a scenario is shared.

use crate::support::*;
use rollout::api::Json;
use rollout::insight::{Story, Summary};
use rollout::scenario::{Link, Scenario};
use rollout::view::{Moment, export};
use serde_json::{Value, json};
use std::rc::Rc;

/// Every piece of free text in these holds `ZZ`.
const MARKED_MANIFESTS: &str = include_str!("../fixtures/sharing/manifests.yaml");
const MARKED_SCRIPT: &str = include_str!("../fixtures/sharing/script.txt");

/// The strings of the schema that may leave, by a field's name alone or with its type.
const MAY_LEAVE: &str = "accessModes action add apiGroup apiVersion appProtocol claimName conditionType container \
    containerName dnsPolicy drop effect externalTrafficPolicy finalizers fsGroupChangePolicy generateName \
    imagePullPolicy ingressClassName internalTrafficPolicy ipFamilies ipFamilyPolicy key kind labels matchLabelKeys \
    matchLabels medium mismatchLabelKeys mountPropagation name namespace namespaces nodeAffinityPolicy nodeName \
    nodeSelector nodeTaintsPolicy operator pathType podManagementPolicy preemptionPolicy priorityClassName procMount \
    protocol pullPolicy recursiveReadOnly request resource resourceClaimName resourceClaimTemplateName resourceName \
    restartPolicy runtimeClassName schedulerName scheme scopeName scopes seLinuxChangePolicy secretName selectPolicy \
    selector serviceAccount serviceAccountName serviceName sessionAffinity stopSignal storageClassName \
    supplementalGroupsPolicy targetContainerName terminationMessagePolicy topologyKey trafficDistribution type \
    unhealthyPodEvictionPolicy values volumeAttributesClassName volumeMode whenDeleted whenScaled whenUnsatisfiable \
    Container.image EphemeralContainer.image ImageVolumeSource.reference ObjectFieldSelector.fieldPath \
    PersistentVolumeClaimSpec.volumeName Taint.value Toleration.value";

fn schema() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../src/api/schema.txt")
        .lines()
        .filter_map(|line| line.split_once(' '))
}

/// A value with every field that its shape allows. Each string is a marker that names its field.
fn planted(shape: &str, field: &str, markers: &mut usize) -> Value {
    if let Some(item) = shape.strip_prefix('[') {
        return json!([planted(item, field, markers)]);
    } else if let Some(entry) = shape.strip_prefix('{') {
        return json!({"entry": planted(entry, field, markers)});
    }

    let Some((owner, fields)) = schema().find(|(owner, _)| *owner == shape) else {
        *markers += 1;
        let name = field.rsplit('.').next().unwrap();
        let may_leave = shape == "x"
            || MAY_LEAVE
                .split(' ')
                .any(|listed| listed == field || listed == name);
        let prefix = if may_leave { "name" } else { "ZZ" };
        return format!("{prefix}-{field}-{markers}").into();
    };
    let pairs = fields.split(' ').map(|pair| {
        let without_marks = pair.split(['@', '!']).next().unwrap();
        let (name, shape) = without_marks.split_once(':').unwrap();
        let value = planted(shape, &format!("{owner}.{name}"), markers);
        (name.to_owned(), value)
    });
    Value::Object(pairs.collect())
}

/// The text of everything that can be made of a shareable scenario.
fn outlets(shared: &Scenario) -> Vec<String> {
    let fragment = Link {
        scenario: shared.clone(),
        view: Value::Null,
    }
    .fragment()
    .unwrap();
    let story = story(shared.clone());
    vec![
        shared.to_text(),
        Link::read_fragment(&fragment).unwrap().unwrap().json(),
        shared.shell_script(),
        export::snippet(shared, "", ""),
        export::animation(&story),
        export::chart(&story),
        export::still(&Moment::at(story.clone(), story.steps.len() - 1, None)),
    ]
}

#[track_caller]
fn assert_no_marker_leaves(scenario: &Scenario) {
    let shared = scenario.shareable(&[]);
    for text in outlets(&shared) {
        assert_eq!(text.lines().find(|line| line.contains("ZZ")), None);
    }

    let again = shared.shareable(&[]);
    for (first, second) in shared.to_text().lines().zip(again.to_text().lines()) {
        assert_eq!(first, second);
    }
    assert_eq!(again, shared);
}

/// All of a run that sharing must not change, a line for each thing.
fn course(story: &Story) -> Vec<String> {
    let run = story.run();
    let steps = (0..story.steps.len())
        .map(|step| format!("{} {:?}", story.steps[step].at, story.kind(step)));
    let lines = run
        .all_lines()
        .enumerate()
        .map(|(at, line)| format!("line {at} ends at {} with {}", line.ended, line.out.exit));
    let sets = run.cluster().sets.iter().map(|set| set.name.to_string());
    let pods = run.cluster().all_pods().map(|(_, pod)| pod.name());

    // An error's line number moves when its file is written afresh.
    let summaries = story
        .analysis
        .summaries()
        .into_iter()
        .map(|one| format!("{:?}", Summary { error: None, ..one }));
    lines
        .chain(steps)
        .chain(sets)
        .chain(pods)
        .chain(summaries)
        .collect()
}

#[track_caller]
fn assert_runs_alike(written: &Scenario, shared: &Scenario) {
    let sent = course(&story(written.clone()));
    let received = course(&story(shared.clone()));
    for (sent, received) in sent.iter().zip(&received) {
        assert_eq!(sent, received, "{}", shared.to_text());
    }
    assert_eq!(sent.len(), received.len());
}

fn marked() -> Scenario {
    let mut scenario = web(2).script(MARKED_SCRIPT).scenario();
    scenario.set_file("shop.yaml", MARKED_MANIFESTS);
    scenario.set_file(
        "patch.yaml",
        "spec: {minReadySeconds: 2, template: {metadata: {annotations: {a: ZZ, b: null}}}}\n",
    );
    scenario.set_file("notes.txt", "ZZ is the password\n");
    scenario.set_file("values.yaml", "ZZ: [ZZ, {image: ZZ}]\n");
    scenario.set_file("broken.yaml", "kind: Secret\ndata: {a: ZZ\n");
    scenario
}

#[test]
fn no_free_text_of_the_schema_leaves() {
    let mut markers = 0;
    for (kind, _) in schema().filter(|(_, fields)| fields.contains("kind:s metadata:ObjectMeta")) {
        let mut doc = planted(kind, "", &mut markers);
        doc.put("kind", kind);
        doc.put(
            "apiVersion",
            rollout::api::Kind::named(kind).versions[0].as_str(),
        );

        let quoted = rollout::kubectl::shell::quote(&doc.to_string());
        let script = format!(
            "kubectl apply -f web.yaml\n\
             kubectl apply -f - <<EOF\n{doc}\nEOF\n\
             echo {quoted} > a.json\n\
             kubectl patch {kind} a -p {quoted}"
        );
        let mut scenario = web(1).script(&script).scenario();
        scenario.set_file("all.yaml", rollout::yaml::to_text(&doc));
        assert_no_marker_leaves(&scenario);
        assert_has(
            scenario.shareable(&[]).file("all.yaml"),
            &["name-ObjectMeta.name", "name-ObjectMeta.labels"],
        );
    }
    assert!(markers > 2000, "{markers}");
}

#[test]
fn no_free_text_of_a_working_scenario_leaves_and_it_runs_alike() {
    let shared = marked().shareable(&[]);
    assert_no_marker_leaves(&marked());
    assert_runs_alike(&marked(), &shared);
    assert!(!shared.to_text().contains("987654"));
    assert_has(
        shared.file("shop.yaml"),
        &[
            "image: shop:1.4",
            "sleep 7; redacted-",
            "mirror-target: http://shadow\n",
        ],
    );
    assert_has(
        &shared.script,
        &[
            "app=web:v7",
            "$(sim pod deployment/web 2 1)",
            "grep -c Running",
            "-f shop.yaml",
        ],
    );
    assert_has(shared.file("patch.yaml"), &["minReadySeconds: 2", ": null"]);
}

#[test]
fn a_recipients_run_equals_the_senders_however_often_it_is_passed_on() {
    let change = |dice: &mut Dice| {
        let value = dice.pick(&["one", "two", "redacted-1", "redacted-2"]);
        let template = match dice.below(4) {
            0 => json!({"metadata": {"annotations": {value: dice.pick(&["", "two"])}}}),
            1 => json!({"spec": {"containers": [{"name": "app", "workingDir": value}]}}),
            2 => json!({"spec": {"containers": [{"name": "app", "args": [value]}]}}),
            _ => {
                return format!(
                    "\nsleep {}\nV={value}; kubectl set env -f web.yaml A=$V",
                    dice.below(30)
                );
            }
        };
        format!(
            "\nsleep {}\nkubectl patch -f web.yaml -p '{}'",
            dice.below(30),
            json!({"spec": {"template": template}})
        )
    };

    for seed in 0..60 {
        let mut dice = Dice(seed);
        let mut scenario = dice.case().app("env: [{name: A, value: one}]").scenario();
        for _ in 0..3 {
            scenario.script += &(change(&mut dice) + &change(&mut dice));
            let shared = scenario.shareable(&[]);
            assert_runs_alike(&scenario, &shared);
            assert_eq!(shared.shareable(&[]), shared);
            scenario = shared;
        }
    }
}

#[test]
fn a_hook_keeps_only_its_sleep() {
    let commands = [
        "[sleep, '5']",
        "[/ZZ/sleep, 1.5m]",
        "[/ZZ/sh, -c, sleep 5]",
        "[sh, -c, 'sleep 2; ZZ; sleep 3']",
        "[sh, -c, 'until ZZ; do sleep 2; done']",
        "[sh, -c, 'sleep $ZZ']",
        "[ZZ]",
    ];
    let hook = |story: &Story| {
        let set = &story.run().cluster()[story.workload.unwrap()];
        set.template.spec.app().pre_stop
    };
    let does_work = |story: &Story| {
        let focus = story.focus.as_ref().unwrap();
        focus.has_working_hook(&story.run().scenario)
    };

    for command in commands {
        let scenario = web(1)
            .app(&format!(
                "lifecycle: {{preStop: {{exec: {{command: {command}}}}}}}"
            ))
            .scenario();
        assert_no_marker_leaves(&scenario);

        let received = story(scenario.shareable(&[]));
        let sent = story(scenario);
        assert_eq!(hook(&received), hook(&sent), "{command}");
        assert_eq!(does_work(&received), does_work(&sent), "{command}");
    }
}

#[test]
fn what_was_refused_is_refused_still() {
    for fields in [
        "env: [{name: A, value: 987654}]",
        "imgae: ZZ",
        "args: ZZ",
        "ports: [{containerPort: ZZ}]",
    ] {
        let scenario = web(1)
            .next_pod(&format!("containers: [{{name: app, {fields}}}]"))
            .scenario();
        let shared = scenario.shareable(&[]);
        assert!(
            !shared.to_text().contains("ZZ") && !shared.to_text().contains("987654"),
            "{fields}"
        );
        assert_eq!(
            story(shared).run().problems()[0].message,
            story(scenario).run().problems()[0].message
        );
    }
}

#[test]
fn examples_and_lessons_are_shared_as_they_are() {
    let mut published = Vec::new();
    for folder in ["www/examples", "www/lessons"] {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|end| end == "yaml") {
                let text = std::fs::read_to_string(path).unwrap();
                published.push(Rc::new(Scenario::read("published", &text).unwrap()));
            }
        }
    }

    assert!(published.len() > 20);
    for scenario in &published {
        assert_eq!(
            scenario.shareable(std::slice::from_ref(scenario)).to_text(),
            scenario.to_text()
        );
        assert_runs_alike(scenario, &scenario.shareable(&[]));
    }
}

#[test]
fn published_text_stays_but_a_secret_and_the_users_own_do_not() {
    let script = "# Watch.\nkubectl set env deploy/web A=known B=redacted-1\n";
    let mut published = web(1).script(script).scenario();
    published.set_file(
        "secret.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: known}\n",
    );
    published.set_file(
        "web.yaml",
        format!("# The next one.\n{}", published.file("web.yaml")),
    );
    let mut edited = published.clone();
    edited.script += "# Mine.\nkubectl set env deploy/web B=mine\n";

    let shared = edited.shareable(&[Rc::new(published.clone())]);
    assert_eq!(
        shared.script,
        format!("{script}kubectl set env deploy/web B=redacted-3\n")
    );
    assert_eq!(shared.file("web.yaml"), published.file("web.yaml"));
    assert_has(shared.file("secret.yaml"), &["a: redacted-2"]);
}
