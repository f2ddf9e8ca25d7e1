//! What leaves the page, and what must open for ever.

use crate::support::*;
use rollout::api::Json;
use rollout::api::pod_spec::Hook;
use rollout::insight::{Story, Summary};
use rollout::model::random::template_hash;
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
        return format!(
            "{}-{field}-{markers}",
            if may_leave { "name" } else { "ZZ" }
        )
        .into();
    };
    let pairs = fields.split(' ').map(|pair| {
        let (name, shape) = pair
            .split(['@', '!'])
            .next()
            .unwrap()
            .split_once(':')
            .unwrap();
        (
            name.to_owned(),
            planted(shape, &format!("{owner}.{name}"), markers),
        )
    });
    Value::Object(pairs.collect())
}

/// The text of everything that can be made of a shareable scenario.
fn outlets(shared: &Scenario) -> Vec<String> {
    let fragment = Link {
        scenario: shared.clone(),
        view: Value::Null,
    }
    .to_fragment()
    .unwrap();
    let told = story(shared.clone());
    vec![
        shared.to_text(),
        Link::from_fragment(&fragment).unwrap().unwrap().json(),
        shared.to_shell(true),
        export::snippet(shared, "", ""),
        export::animation(&told),
        export::chart(&told),
        export::still(&Moment::at(told.clone(), told.steps.len() - 1, None)),
    ]
}

#[track_caller]
fn assert_no_marker_leaves(scenario: &Scenario) {
    let shared = scenario.shareable(&[]);
    for text in outlets(&shared) {
        assert_eq!(text.lines().find(|line| line.contains("ZZ")), None);
    }

    let again = shared.shareable(&[]);
    assert_eq!(
        shared
            .to_text()
            .lines()
            .zip(again.to_text().lines())
            .find(|(first, second)| first != second),
        None
    );
    assert_eq!(again, shared);
}

/// All of a run that sharing must not change, a line for each thing.
fn course(story: &Story) -> Vec<String> {
    let run = story.run();
    let steps = (0..story.steps.len())
        .map(|step| format!("{} {}", story.steps[step].at, story.sentence(step).kind));
    let lines = run.setup.iter().map(|(_, line)| line).chain(&run.lines);
    let lines = lines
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
fn what_was_stored_in_format_1_opens_whole() {
    let file = Scenario::read("file", include_str!("../fixtures/format-1/scenario.yaml")).unwrap();
    let link = Link::from_fragment(include_str!("../fixtures/format-1/link.txt").trim())
        .unwrap()
        .unwrap();
    let work = Link::from_json(include_str!("../fixtures/format-1/work.json")).unwrap();
    assert_eq!(
        (&link, &link.scenario, &link.view["step"]),
        (&work, &file, &4.into())
    );
    assert_eq!(
        (
            file.files.len(),
            file.traffic.groups.len(),
            file.lesson["beats"][0]["at"].as_str()
        ),
        (2, 1, Some("grow"))
    );
    let own = summary(&story(file));
    assert_eq!(
        (own.outcome.word(), own.replicas, own.most_pods),
        ("complete", 3, 5)
    );
}

#[test]
fn a_bad_link_says_what_is_wrong() {
    let fragment = include_str!("../fixtures/format-1/link.txt").trim();
    let error = |fragment: &str| Link::from_fragment(fragment).unwrap().unwrap_err();
    assert_has(&error(&fragment[..fragment.len() - 9]), &["cut off"]);
    assert_has(
        &error(&fragment.replace("v1=", "v2=")),
        &["newer playground"],
    );
    let bomb = base64::Engine::encode(
        &base64::engine::general_purpose::URL_SAFE_NO_PAD,
        miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 3_000_000], 6),
    );
    assert_has(&error(&format!("v1={bomb}")), &["limit of 1,000,000 bytes"]);
    assert!(
        Link::from_fragment(&format!("{fragment})."))
            .unwrap()
            .is_ok()
    );
}

#[test]
fn a_stored_script_still_finds_a_version_by_its_first_release_hash() {
    let case = web(2).app("workingDir: /srv");
    let told = case
        .script("kubectl apply -f web.yaml\nsleep 60\nkubectl set image deploy/web app=web:v3")
        .story();
    let versions: Vec<_> = told
        .run()
        .cluster()
        .sets
        .iter()
        .filter(|set| set.origin.is_some())
        .collect();
    let old: Vec<_> = versions
        .iter()
        .map(|set| {
            format!(
                "web-{}",
                template_hash(set.template.first_release_name_seed())
            )
        })
        .collect();
    let new: Vec<_> = versions.iter().map(|set| set.name.to_string()).collect();
    assert_ne!(old, new);

    // The third version comes about only once the first name is mended.
    let naming = |names: &[String]| Scenario {
        script: format!(
            "kubectl apply -f web.yaml\nkubectl get rs {} && kubectl set image deploy/web app=web:v3\nsleep 1\nkubectl get rs/{}\n",
            names[0], names[2]
        ),
        format: Some(1),
        ..(*told.run().scenario).clone()
    };
    let link = Link {
        scenario: naming(&old),
        view: Value::Null,
    };
    assert_eq!(
        Link::from_json(&link.json()).unwrap().scenario,
        naming(&new)
    );
    assert_eq!(
        Scenario::read("old", &naming(&old).to_text()).unwrap(),
        naming(&new)
    );
    assert_eq!(
        Scenario::read("new", &naming(&new).to_text()).unwrap(),
        naming(&new)
    );
    assert!(!story(naming(&new)).run().any_line_failed());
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
            "kubectl apply -f web.yaml\nkubectl apply -f - <<EOF\n{doc}\nEOF\necho {quoted} > a.json\nkubectl patch {kind} a -p {quoted}"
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
    let read = |scenario: &Scenario| -> (Hook, bool) {
        let told = story(scenario.clone());
        let hook = told.run().cluster()[told.workload.unwrap()]
            .template
            .spec
            .app()
            .pre_stop;
        (
            hook,
            told.focus.as_ref().unwrap().has_working_hook(scenario),
        )
    };
    for command in commands {
        let scenario = web(1)
            .app(&format!(
                "lifecycle: {{preStop: {{exec: {{command: {command}}}}}}}"
            ))
            .scenario();
        assert_no_marker_leaves(&scenario);
        assert_eq!(read(&scenario.shareable(&[])), read(&scenario), "{command}");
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
    let folders =
        ["examples", "lessons"].map(|name| format!("{}/www/{name}", env!("CARGO_MANIFEST_DIR")));
    let paths = folders
        .iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let published: Vec<Rc<Scenario>> = paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "yaml")
        })
        .map(|path| {
            Rc::new(Scenario::read("published", &std::fs::read_to_string(path).unwrap()).unwrap())
        })
        .collect();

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

#[test]
fn a_shell_script_that_lacks_values_stops_at_once() {
    assert_has(
        &web(1).scenario().to_shell(true),
        &["Private values were left out", "exit 1"],
    );
    assert!(!web(1).scenario().to_shell(false).contains("exit 1"));
}

#[test]
fn markup_stays_text_in_pictures_and_snippets() {
    let scenario = web(2)
        .next_pod("containers: [{name: app, image: 'x:<script>&'}]")
        .with("title: '</script><b>'")
        .scenario();
    let told = story(scenario.clone());
    for text in [
        export::animation(&told),
        export::chart(&told),
        export::snippet(&scenario, "", "").replacen(
            "<script type=\"module\" src=\"embed.js\"></script>",
            "",
            1,
        ),
    ] {
        assert!(
            !text.contains("<script") && !text.contains("</script") && !text.contains("<b>"),
            "{text}"
        );
    }
    assert_has(&export::animation(&told), &["&lt;script&gt;&amp;"]);
    assert!(!export::animation(&told).contains("var(--"));
}

#[test]
fn a_real_shell_runs_only_the_scenarios_own_commands() {
    let script = "kubectl annotate deploy/web 'a=$(echo no)' \"b=it's\"\nsim lose-node node-1\nuname\necho $(uname)\necho x > ../outside\nPATH=.\nkubectl get pods --server=elsewhere";
    let mut scenario = web(1)
        .with("title: \"two\\nuname\"")
        .script(script)
        .scenario();
    scenario.set_file("note.yaml", "END_OF_FILE_0\n$(uname) `uname`\n");
    scenario.script += "\ncat note.yaml";
    let stand_in = "kubectl() { printf '%s|' \"$@\"; echo; }\n";
    let output = std::process::Command::new("bash")
        .arg("-c")
        .arg(stand_in.to_owned() + &scenario.to_shell(false))
        .env("TMPDIR", env!("CARGO_TARGET_TMPDIR"))
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "apply|-f|running.yaml|\nannotate|deploy/web|a=$(echo no)|b=it's|\nEND_OF_FILE_0\n$(uname) `uname`\n"
    );
}
