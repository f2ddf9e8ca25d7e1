//! Input past a limit is refused by name, and no damage to input causes a panic.

use crate::support::*;
use rollout::scenario::import::Bundle;
use rollout::scenario::{Link, Scenario};
use rollout::yaml;

#[test]
fn each_limit_is_named() {
    let unreadable = |text: &str| Scenario::read("file", text).unwrap_err().to_string();
    assert_has(
        &web(1)
            .script("kubectl scale deploy/web --replicas=2147483647")
            .output(),
        &["limit of 10,000 replicas"],
    );
    assert_has(
        &web(1).script("sleep 999999999").output(),
        &["limit of 7 days"],
    );
    assert_has(
        &unreadable("title: x\nnodes: 5000"),
        &["line 2", "limit of 1000 nodes"],
    );
    assert_has(
        &unreadable(&format!("title: {}1{}", "[".repeat(200), "]".repeat(200))),
        &["limit of 100 levels"],
    );
    assert_has(
        &unreadable(&format!(
            "a: &a [{}]\nb: [{}]",
            "1,".repeat(2000),
            "*a,".repeat(2000)
        )),
        &["aliases expand past the limit"],
    );
    assert_has(
        &unreadable(&"#".repeat(9_000_000)),
        &["limit of 8,000,000 bytes"],
    );
    assert_has(
        &unreadable("images:\n  web:\n    bootSeconds: -1"),
        &["line 3", "from 0 to"],
    );
    assert_has(
        &unreadable("images:\n  web:\n    fault: crashes"),
        &["line 3", "crash"],
    );
    assert_has(&unreadable("scrpit: x"), &["scrpit", "script"]);
    assert_has(&unreadable("format: 2"), &["newer playground"]);
}

#[test]
fn endless_activity_is_cut_off_by_name() {
    let story = web(2000)
        .app(PROBE)
        .new_version("fault: flapping, afterSeconds: 3")
        .script("kubectl apply -f web.yaml\nsleep 500000")
        .story();
    assert_has(story.run().cut.as_ref().unwrap(), &["1,000,000"]);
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
        let at = dice.below(characters.len() as u64 + 1) as usize;
        characters.splice(
            at..(at + dice.below(6) as usize).min(characters.len()),
            dice.pick(&PIECES).chars(),
        );
    }
    characters.into_iter().collect()
}

#[test]
fn damaged_input_is_run_or_refused_but_never_panics() {
    let examples: Vec<String> = rollout::kubectl::FULL
        .verbs()
        .map(|verb| format!("{} {}", verb.name, verb.example))
        .collect();
    let lessons: Vec<String> = crate::lessons::all()
        .into_iter()
        .map(|(_, scenario)| scenario.to_text())
        .collect();
    let (mut ran, mut refused) = (0, 0);
    for seed in 0..std::env::var("SEEDS").map_or(1500, |count| count.parse().unwrap()) {
        let mut dice = Dice(seed);
        let text = damaged(&mut dice, &lessons[seed as usize % lessons.len()]);
        let Ok(mut scenario) = Scenario::read("file", &text) else {
            refused += 1;
            continue;
        };
        let (name, file) = scenario
            .files
            .iter()
            .next_back()
            .map(|(name, file)| (name.clone(), damaged(&mut dice, &file.text)))
            .unwrap_or_default();
        let bundle = Bundle::read("file", &file);
        bundle
            .workloads
            .iter()
            .for_each(|candidate| drop(story(bundle.scenario(candidate, yaml::to_text))));
        scenario.set_file(&name, file);
        let line = format!(
            "{} | grep -A1 a",
            dice.pick(&[
                &examples[seed as usize % examples.len()],
                "kubectl get all -l 'a in (b),!c' -o jsonpath='{range .items[?(@.kind==\"Pod\")]}{..name}{end}'"
            ])
        );
        scenario.script += &damaged(&mut dice, &line);
        let told = story(scenario.clone());
        (0..told.steps.len().min(20)).for_each(|step| drop(told.sentence(step)));
        _ = (
            told.analysis.summaries(),
            scenario.to_shell(false),
            scenario.shareable(&[]),
        );
        told.focus.iter().for_each(|focus| {
            drop(
                scenario.edited(
                    focus,
                    &rollout::insight::variants::edits(
                        "maxSurge=2 preStop=3 Recreate RollingUpdate",
                    )
                    .unwrap(),
                ),
            )
        });
        Link::from_fragment(&damaged(
            &mut dice,
            &Link {
                scenario,
                view: Default::default(),
            }
            .to_fragment()
            .unwrap(),
        ));
        ran += 1;
    }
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
