//! A scenario's text stays text in a shell script, a picture and a snippet.

use crate::support::*;
use rollout::view::export;

#[test]
fn a_shell_script_that_lacks_values_stops_at_once() {
    let scenario = web(1)
        .next_pod("containers: [{name: app, image: x, env: [{name: A, value: hunter2}, {name: B=hunter3}]}]")
        .scenario();
    assert!(!scenario.shell_script().contains("exit 1"));

    // A recipient has only the shared scenario to go by.
    let lacking = scenario.shareable(&[]).shell_script();
    assert_has(&lacking, &["Private values were left out", "exit 1"]);
    assert!(!lacking.contains("hunter"), "{lacking}");
}

#[test]
fn markup_stays_text_in_pictures_and_snippets() {
    let scenario = web(2)
        .next_pod("containers: [{name: app, image: 'x:<script>&'}]")
        .with("title: '</script><b>'")
        .scenario();
    let story = story(scenario.clone());

    let animation = export::animation(&story);
    let own_script = r#"<script type="module" src="embed.js"></script>"#;
    let snippet = export::snippet(&scenario, "", "").replacen(own_script, "", 1);
    for text in [&animation, &export::chart(&story), &snippet] {
        for markup in ["<script", "</script", "<b>"] {
            assert!(!text.contains(markup), "{text}");
        }
    }

    assert_has(&animation, &["&lt;script&gt;&amp;"]);
    assert!(!animation.contains("var(--"));
}

#[test]
fn a_real_shell_runs_only_the_scenarios_own_commands() {
    let script = r#"kubectl annotate deploy/web 'a=$(echo no)' "b=it's"
sim lose-node node-1
uname
echo $(uname)
echo x > ../outside
PATH=.
kubectl get pods --server=elsewhere"#;
    let mut scenario = web(1)
        .with("title: \"two\\nuname\"")
        .script(script)
        .scenario();
    scenario.set_file("note.yaml", "END_OF_FILE_0\n$(uname) `uname`\n");
    scenario.script += "\ncat note.yaml";

    let stand_in = "kubectl() { printf '%s|' \"$@\"; echo; }\n";
    let output = std::process::Command::new("bash")
        .arg("-c")
        .arg(stand_in.to_owned() + &scenario.shell_script())
        .env("TMPDIR", env!("CARGO_TARGET_TMPDIR"))
        .output()
        .unwrap();

    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "apply|-f|running.yaml|\nannotate|deploy/web|a=$(echo no)|b=it's|\nEND_OF_FILE_0\n$(uname) `uname`\n"
    );
}
