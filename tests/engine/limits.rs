//! Input past a limit is refused by name, and no damage to input causes a panic.

use crate::support::*;
use rollout::scenario::import::Bundle;
use rollout::scenario::{Link, Scenario};
use rollout::words::narration;
use rollout::yaml;

#[test]
fn each_limit_on_a_script_is_named() {
    let output = |script| web(1).script(script).output();
    assert_has(
        &output("kubectl scale deploy/web --replicas=2147483647"),
        &["limit of 10,000 replicas"],
    );
    assert_has(&output("sleep 999999999"), &["limit of 7 days"]);
}

#[test]
fn each_limit_on_a_file_is_named() {
    let refuses = |text: &str, parts: &[&str]| {
        let problem = Scenario::read("file", text).unwrap_err();
        assert_has(&problem.to_string(), parts);
    };
    let deep = format!("title: {}1{}", "[".repeat(200), "]".repeat(200));
    let aliases = format!("a: &a [{}]\nb: [{}]", "1,".repeat(2000), "*a,".repeat(2000));

    refuses("title: x\nnodes: 5000", &["line 2", "limit of 1000 nodes"]);
    refuses(&deep, &["limit of 100 levels"]);
    refuses(&aliases, &["aliases expand past the limit"]);
    refuses(&"#".repeat(9_000_000), &["limit of 8,000,000 bytes"]);
    refuses(
        "images:\n  web:\n    bootSeconds: -1",
        &["line 3", "from 0 to"],
    );
    refuses("images:\n  web:\n    fault: crashes", &["line 3", "crash"]);
    refuses("scrpit: x", &["scrpit", "script"]);
    refuses("format: 2", &["newer playground"]);
}

#[test]
fn endless_activity_is_cut_off_by_name() {
    let story = web(2000)
        .app(PROBE)
        .new_version("fault: flapping, afterSeconds: 3")
        .script("kubectl apply -f web.yaml\nsleep 500000")
        .story();
    assert_has(
        &story.run().cut_by.as_ref().unwrap().to_string(),
        &["1,000,000"],
    );
}

#[test]
fn extreme_numbers_are_simulated() {
    for spec in [
        "minReadySeconds: 2147483646, progressDeadlineSeconds: 2147483647",
        "strategy: {rollingUpdate: {maxSurge: 2147483647}}",
        "strategy: {rollingUpdate: {maxSurge: 2147483647%}}",
    ] {
        let story = web(3)
            .spec(spec)
            .app("resources: {requests: {memory: 8Ei}}")
            .script("kubectl apply -f web.yaml\nkubectl scale deploy/web --replicas=5")
            .story();
        assert!(rollout::view::export::animation(&story).contains("web"));
    }
}

/// The text with up to three short stretches replaced by something troublesome.
fn damaged(dice: &mut Dice, text: &str) -> String {
    const PIECES: [&str; 26] = [
        "",
        ":",
        "- ",
        "\n",
        " ",
        "'",
        "\"",
        "{",
        "}",
        "[",
        "]",
        "*a",
        "&a ",
        "$(",
        ")",
        "|",
        "\\",
        "é",
        "9999999999",
        "-1",
        "0",
        "null",
        "=",
        "/",
        "<<",
        "\u{feff}",
    ];

    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..1 + dice.below(3) {
        let start = dice.below(characters.len() as u64 + 1) as usize;
        let end = (start + dice.below(6) as usize).min(characters.len());
        characters.splice(start..end, dice.pick(&PIECES).chars());
    }
    characters.into_iter().collect()
}

/// Damages the scenario's last file, and also imports and runs each workload that is left in it.
fn damage_and_import_a_file(dice: &mut Dice, scenario: &mut Scenario) {
    let (name, text) = match scenario.files.last_key_value() {
        Some((name, file)) => (name.clone(), damaged(dice, &file.text)),
        None => Default::default(),
    };

    let bundle = Bundle::read("file", &text);
    for candidate in &bundle.workloads {
        story(bundle.scenario(candidate, yaml::to_text));
    }
    scenario.set_file(&name, text);
}

/// Runs, narrates, exports and edits a scenario. Only a panic matters, so the results are dropped.
fn use_in_every_way(scenario: &Scenario) {
    let story = story(scenario.clone());
    for step in 0..story.steps.len().min(20) {
        narration::sentence(&story, step);
    }
    story.analysis.summaries();
    scenario.shell_script();
    scenario.shareable(&[]);

    if let Some(focus) = &story.focus {
        let edits = ["maxSurge=2", "preStop=3", "Recreate", "RollingUpdate"];
        _ = scenario.with_edits(focus, &edits.map(|edit| edit.parse().unwrap()));
    }
}

#[test]
fn damaged_input_is_run_or_refused_but_never_panics() {
    const QUERY: &str = "kubectl get all -l 'a in (b),!c' \
        -o jsonpath='{range .items[?(@.kind==\"Pod\")]}{..name}{end}'";
    let examples: Vec<String> = rollout::kubectl::FULL
        .verbs()
        .map(|verb| format!("{} {}", verb.name, verb.example))
        .collect();
    let lessons: Vec<String> = crate::lessons::all()
        .into_iter()
        .map(|(_, scenario)| scenario.to_text())
        .collect();
    let seeds = std::env::var("SEEDS").map_or(1500, |count| count.parse().unwrap());

    let mut refused = 0;
    for seed in 0..seeds {
        let mut dice = Dice(seed as u64);
        let text = damaged(&mut dice, &lessons[seed % lessons.len()]);
        let Ok(mut scenario) = Scenario::read("file", &text) else {
            refused += 1;
            continue;
        };

        damage_and_import_a_file(&mut dice, &mut scenario);
        let command = dice.pick(&[&examples[seed % examples.len()], QUERY]);
        scenario.script += &damaged(&mut dice, &format!("{command} | grep -A1 a"));
        use_in_every_way(&scenario);

        let link = Link {
            scenario,
            view: Default::default(),
        };
        _ = Link::read_fragment(&damaged(&mut dice, &link.fragment().unwrap()));
    }

    let ran = seeds - refused;
    assert!(
        ran > 100 && refused > 100,
        "{ran} ran and {refused} were refused"
    );
}

#[test]
fn no_fuzz_target_panics_on_damaged_text() {
    let samples = [
        (
            "scenario",
            include_str!("../fixtures/format-1/scenario.yaml"),
        ),
        (
            "shell",
            "A=$(echo \"a $B\" | head -1) && cat <<EOF > f &\n$?\nEOF",
        ),
        (
            "kubectl",
            "kubectl get pods --template '{{range .items}}{{.kind}}{{end}}' -l a!=b",
        ),
        ("selector", "a in (b, c),!d,e=f"),
        ("quantity", "1.5e3"),
        ("jsonpath", "{range .items[?(@.a==2.5)]}{..b[0:2]}{end}"),
        ("link", include_str!("../fixtures/format-1/work.json")),
    ];
    for (seed, (parser, sample)) in (0..700).zip(samples.into_iter().cycle()) {
        let text = damaged(&mut Dice(seed), sample);
        assert!(
            std::panic::catch_unwind(|| crate::parsers::feed(parser, &text)).is_ok(),
            "{parser}: {text}"
        );
    }
}

#[test]
fn decimals_are_read_as_people_write_them() {
    use rollout::model::text::decimal;
    for text in ["5", "+5", "-0.5", ".5", "5.", "007", "1e3", "1.5E-2", "0"] {
        assert_eq!(decimal(text), text.parse().ok(), "{text}");
    }
    for text in [
        "", ".", "-", "1e", "1,5", "1 ", "1e3 ", "0x10", "inf", "NaN", "1e999", "1.2.3",
    ] {
        assert_eq!(decimal(text), None, "{text}");
    }
}
