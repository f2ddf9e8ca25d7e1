//! What leaves the page, and what must open for ever.

use crate::support::*;
use rollout::scenario::{Destination, Link, Scenario};
use rollout::view::export;

const SECRET: &str = "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {\"hunter2\":1}\nstringData:\n  a: hunter2\n  b: |-\n    hunter2\n    hunter2\n  c: 'hunter2' # was hunter2\n";

#[test]
fn what_was_stored_in_format_1_opens_whole() {
    let file = Scenario::read("file", include_str!("../fixtures/format-1/scenario.yaml")).unwrap();
    let link = Link::from_fragment(include_str!("../fixtures/format-1/link.txt").trim()).unwrap().unwrap();
    let work = Link::from_json(include_str!("../fixtures/format-1/work.json")).unwrap();
    assert_eq!((&link, &link.scenario, &link.view["step"]), (&work, &file, &4.into()));
    assert_eq!(
        (file.files.len(), file.traffic.groups.len(), file.lesson["beats"][0]["at"].as_str()),
        (2, 1, Some("grow"))
    );
    let own = summary(&story(file));
    assert_eq!((own.outcome.word(), own.replicas, own.most_pods), ("complete", 3, 5));
}

#[test]
fn a_bad_link_says_what_is_wrong() {
    let fragment = include_str!("../fixtures/format-1/link.txt").trim();
    let error = |fragment: &str| Link::from_fragment(fragment).unwrap().unwrap_err();
    assert_has(&error(&fragment[..fragment.len() - 9]), &["cut off"]);
    assert_has(&error(&fragment.replace("v1=", "v2=")), &["newer playground"]);
    let bomb = base64::Engine::encode(
        &base64::engine::general_purpose::URL_SAFE_NO_PAD,
        miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 3_000_000], 6),
    );
    assert_has(&error(&format!("v1={bomb}")), &["limit of 1,000,000 bytes"]);
    assert!(Link::from_fragment(&format!("{fragment}).")).unwrap().is_ok());
}

#[test]
fn a_secrets_values_reach_neither_storage_nor_a_link() {
    let mut scenario =
        web(2).script(&format!("kubectl apply -f web.yaml\nkubectl apply -f - <<'EOF'\n{SECRET}EOF\n")).scenario();
    scenario.set_file("web.yaml", format!("{}{SECRET}", scenario.file("web.yaml")));
    scenario.set_file("broken.yaml", format!("{SECRET}  d: ["));
    let stored = scenario.redacted(Destination::Storage);
    for text in [stored.to_text(), stored.to_shell(true), export::snippet(&stored, "", "")] {
        assert!(!text.contains("hunter2"), "{text}");
    }
    assert_has(stored.file("web.yaml"), &["kind: Secret", "  b: "]);
    assert!(!story(stored).run().any_line_failed());
}

#[test]
fn imported_settings_are_left_out_without_changing_the_run() {
    let env = |value: &str| {
        format!(
            "containers: [{{name: app, image: 'web:v1', env: [{{name: A, value: {value}}}, {{name: B, value: private-same}}]}}]"
        )
    };
    let patch = "sleep 20\nkubectl patch deploy web -p '{\"spec\":{\"template\":{\"spec\":{\"containers\":[{\"name\":\"app\",\"env\":[{\"name\":\"A\",\"value\":\"private-old\"}]}]}}}}'";
    let mut scenario = web(2)
        .pod(&env("private-old"))
        .next_pod(&env("private-new"))
        .with("assumed: []")
        .script(&format!("kubectl apply -f web.yaml\n{patch}"))
        .scenario();
    scenario.set_file("map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\ndata: {key: private-data}\n");
    let shared = scenario.redacted(Destination::Elsewhere);
    assert!(!shared.to_text().contains("private"), "{}", shared.to_text());
    assert_eq!(shared.redacted(Destination::Elsewhere), shared);
    assert_eq!(export::animation(&story(shared)), export::animation(&story(scenario.clone())));
    assert_eq!(scenario.redacted(Destination::Storage), scenario);
}

#[test]
fn markup_stays_text_in_pictures_and_snippets() {
    let scenario =
        web(2).next_pod("containers: [{name: app, image: 'x:<script>&'}]").with("title: '</script><b>'").scenario();
    let told = story(scenario.clone());
    for text in [
        export::animation(&told),
        export::chart(&told),
        export::snippet(&scenario, "", "").replacen("<script type=\"module\" src=\"embed.js\"></script>", "", 1),
    ] {
        assert!(!text.contains("<script") && !text.contains("</script") && !text.contains("<b>"), "{text}");
    }
    assert_has(&export::animation(&told), &["&lt;script&gt;&amp;"]);
    assert!(!export::animation(&told).contains("var(--"));
}

#[test]
fn a_real_shell_runs_only_the_scenarios_own_commands() {
    let script = "kubectl annotate deploy/web 'a=$(echo no)' \"b=it's\"\nsim lose-node node-1\nuname\necho $(uname)\necho x > ../outside\nPATH=.\nkubectl get pods --server=elsewhere";
    let mut scenario = web(1).with("title: \"two\\nuname\"").script(script).scenario();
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
