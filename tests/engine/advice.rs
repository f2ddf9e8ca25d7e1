//! A search's advice is safe, and gives its figures when it is followed as worded.

use crate::reducer::Visitor;
use crate::support::*;
use rollout::api::Amount;
use rollout::insight::sweep::{self, Axes, Floor, Limits, Step, Sweep, SweepError, Void};
use rollout::insight::{Outcome, Summary};
use rollout::scenario::import::Bundle;
use rollout::scenario::{Edit, Knob, Scenario, Setting};
use rollout::view::diff;
use rollout::view::page::search::{Answer, Best};
use rollout::view::page::{PageAction, SearchAction};
use rollout::view::state::{Action, Playback};
use rollout::view::work::{Limit, Screen};
use rollout::words::findings::sweep as words;
use rollout::yaml;
use std::rc::Rc;

const HOOK: &str = "lifecycle: {preStop: {sleep: {seconds: 2}}}";

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn start(scenario: Scenario, axes: Option<Axes>, limits: Limits) -> Result<Sweep, SweepError> {
    let story = story(scenario);
    let focus = story.focus.as_ref().unwrap();
    let axes = axes.unwrap_or_else(|| sweep::default_axes(&story.run().scenario, focus));
    Sweep::new(&story.analysis, focus, axes, limits)
}

fn swept(scenario: Scenario, axes: Option<Axes>, limits: Limits) -> Sweep {
    let mut map = start(scenario, axes, limits).unwrap();
    while map.advance() {}
    map
}

fn reason(case: &Case) -> String {
    let map = swept(case.scenario(), None, Limits::default());
    words::no_best(&map, &map.best().unwrap_err())
}

/// As strict as `patch --fuzz=0`, and with no search for where a hunk fits.
fn patched(scenario: &Scenario, diff: &str) -> String {
    let mut lines = diff.lines();
    let file = lines.next().unwrap().strip_prefix("--- a/").unwrap();
    let mut old = scenario.file(file).lines();
    let total = old.clone().count();

    let mut new = Vec::new();
    for line in lines.skip(1) {
        if let Some(ranges) = line.strip_prefix("@@ -") {
            let first: usize = ranges.split(',').next().unwrap().parse().unwrap();
            let done = total - old.clone().count();
            new.extend(old.by_ref().take(first - 1 - done));
            continue;
        }

        let (sign, text) = line.split_at(1);
        if sign != "+" {
            assert_eq!(old.next(), Some(text), "{diff}");
        }
        if sign != "-" {
            new.push(text);
        }
    }
    new.extend(old);
    new.join("\n") + "\n"
}

/// Uses only what is printed. Setup is what comes before the release, and it settles.
fn follow(before: &Scenario, map: &Sweep, steps: &[Step], takes_option: bool) -> Summary {
    let mut scenario = before.clone();
    for step in steps {
        let edit = match step {
            Step::UseNodes(nodes) => Edit::Set(Setting::Nodes(*nodes)),
            Step::PatchFirst { command } | Step::RollFirst { command, .. } => {
                Edit::AppendToSetup(command.clone())
            }
            Step::MayPatch { command } if takes_option => Edit::PrependToScript(command.clone()),
            Step::Release(change) => {
                let diff = diff::unified(&change.file, &change.old, &change.new);
                scenario.set_file("web.yaml", patched(before, &diff));
                continue;
            }
            Step::MayPatch { .. } | Step::Record(_) => continue,
        };
        scenario = scenario.with_edits(&map.focus, &[edit]).unwrap();
    }

    let story = story(scenario);
    assert_eq!(story.analysis.failed_lines(), []);
    summary(&story)
}

/// A healthy release of any kind. Its next manifest may have settings of its own already.
fn release(dice: &mut Dice) -> Scenario {
    let kind = dice.pick(&["Deployment", "StatefulSet", "DaemonSet"]);
    let strategy = match kind {
        "Deployment" => dice.pick(&["", SURGE_ONLY, "strategy: {type: Recreate}"]),
        "StatefulSet" => dice.pick(&["", "podManagementPolicy: Parallel"]),
        _ => dice.pick(&[
            "",
            "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}",
        ]),
    };
    let command = format!("kubectl set image {}/web app=web:v2", kind.to_lowercase());
    let apply = "kubectl apply -f web.yaml";

    let scenario = workload(kind, 2 + dice.below(3) as u32)
        .spec(strategy)
        .spec(dice.pick(&["", "minReadySeconds: 4"]))
        .app(PROBE)
        .app(dice.pick(&["", HOOK]))
        .with(&format!(
            "traffic: {{routeDelaySeconds: {}}}",
            dice.below(4)
        ))
        .after_setup("sleep 1h")
        .script(dice.pick(&[apply, apply, apply, &command]))
        .scenario();

    let focus = story(scenario.clone()).focus.clone().unwrap();
    let moved = dice.pick(&[
        None,
        Some(Setting::MinReadySeconds(7)),
        Some(Setting::PreStopSeconds(5)),
    ]);
    let edits: Vec<Edit> = moved.into_iter().map(Edit::Set).collect();
    scenario.with_edits(&focus, &edits).unwrap()
}

#[test]
fn following_the_steps_of_any_cell_gives_its_figures() {
    let mut followed = 0;
    for seed in seeds(60) {
        let mut dice = Dice(seed);
        let scenario = release(&mut dice);
        let axes = Axes {
            across: dice.pick(&Knob::ALL),
            down: dice.pick(&Knob::ALL),
        };
        let limits = Limits {
            most_failed_requests: dice.pick(&[None, Some(0)]),
            catches_crash_after: dice.pick(&[None, None, Some(8)]),
            ..Limits::default()
        };
        let mut map = start(scenario.clone(), Some(axes), limits)
            .or_else(|_| start(scenario.clone(), None, limits))
            .unwrap();

        // A few values of each axis keep the map small.
        for values in [&mut map.values.across, &mut map.values.down] {
            *values = vec![values[0], dice.pick(values)];
        }
        while map.advance() {}

        for cell in map.cells.iter().filter(|cell| cell.void().is_none()) {
            let steps = map.advice(cell).unwrap();
            for takes_option in [false, true] {
                let mut got = follow(&scenario, &map, &steps, takes_option);
                // A step that prepares the rollout takes a revision number of its own.
                for (rollout, promised) in got.rollouts.iter_mut().zip(&cell.summary.rollouts) {
                    rollout.revision = promised.revision;
                }
                assert_eq!(got, cell.summary, "seed {seed}: {steps:#?}");
            }
            followed += 1;
        }

        if let Ok(best) = map.best() {
            let today = summary(&story(scenario)).fewest_available;
            assert!(best.summary.fewest_available >= today, "seed {seed}");
        }
    }
    assert!(followed > 100 || seeds(60).end < 60, "only {followed}");
}

fn answer(visitor: &mut Visitor) -> Answer {
    visitor.send(PageAction::Show(Screen::Find));
    while let Some(timer) = visitor.page.timer() {
        visitor.send(timer.action);
    }

    let page = &visitor.page;
    page.search.form(&page.playground.session).answer
}

fn best(visitor: &mut Visitor) -> Best {
    match answer(visitor) {
        Answer::Found(best) => best,
        Answer::None { reason } => panic!("{reason}"),
        Answer::Working { .. } => panic!("the map is not full"),
    }
}

fn patch(best: &Best) -> Option<String> {
    best.steps.iter().find_map(|step| step.patch.clone())
}

fn visiting(scenario: Scenario) -> Visitor {
    let mut visitor = Visitor::at("");
    visitor.send(PageAction::Show(Screen::Find));
    visitor.page.playground.session =
        rollout::view::Session::new(scenario, &rollout::kubectl::FULL, None);
    visitor
}

fn figures_on_stage(visitor: &Visitor) -> String {
    words::outcome(&sweep::Cell {
        values: Axes { across: 0, down: 0 },
        summary: summary(visitor.page.playground.session.story()),
        broken: Vec::new(),
        failed_line: None,
    })
}

#[test]
fn the_page_keeps_its_promise_and_its_advice_once_a_cell_is_open() {
    for seed in seeds(6) {
        let mut visitor = visiting(release(&mut Dice(seed)));
        visitor.send(SearchAction::Limit(Limit::Failed, "1000".to_owned()));
        let before = best(&mut visitor);

        visitor.send(SearchAction::Open(before.cell));
        assert_eq!(figures_on_stage(&visitor), before.figures, "seed {seed}");
        assert_eq!(patch(&best(&mut visitor)), patch(&before), "seed {seed}");

        // Once the cell is open, the patch can do no harm in the terminal.
        visitor.send(PageAction::Show(Screen::Watch));
        visitor.act(Playback::Pause);
        visitor.act(Playback::GoTo(0));
        visitor.type_command(&patch(&before).unwrap());
        assert_eq!(figures_on_stage(&visitor), before.figures, "seed {seed}");
    }
}

#[test]
fn the_pages_diff_gives_its_figures() {
    let mut visitor = Visitor::at("");
    visitor.send(SearchAction::Limit(Limit::Available, "100%".to_owned()));
    let best = best(&mut visitor);

    let mut scenario = (*visitor.page.playground.session.scenario).clone();
    let text = patched(&scenario, best.steps[0].diff.as_ref().unwrap());
    scenario.set_file("web.yaml", text);
    visitor.act(Action::Take {
        scenario: Rc::new(scenario),
        acts_at: 0,
    });

    assert_has(&best.figures, &["6 of 6"]);
    assert_eq!(figures_on_stage(&visitor), best.figures);
}

#[test]
fn a_hook_takes_two_rollouts_even_in_a_new_map_of_the_opened_cell() {
    let limits = Limits {
        most_failed_requests: Some(0),
        ..Limits::default()
    };
    let map = swept(web(3).app(PROBE).scenario(), None, limits);
    let best = map.best().unwrap();
    let steps = map.advice(best).unwrap();
    assert_has(&words::step(&steps[0]), &["two rollouts"]);
    assert!(matches!(&steps[0], Step::RollFirst { summary, .. } if summary.failed_requests > 0));

    let again = swept(map.scenario(best.values).unwrap(), None, limits);
    let later = again.advice(again.best().unwrap()).unwrap();
    assert_eq!(later[0], steps[0]);
    assert_has(&later[1].change().unwrap().new, &["preStop", "maxSurge: 3"]);
    assert!(!later[1].change().unwrap().old.contains("preStop"));
}

#[test]
fn the_diff_of_an_import_keeps_the_persons_image() {
    let own = web(3).scenario().file("running.yaml").to_owned();
    let bundle = Bundle::read("web.yaml", &own);
    let map = swept(
        bundle.scenario(&bundle.workloads[0], yaml::to_text),
        None,
        Limits::default(),
    );

    let steps = map.advice(map.best().unwrap()).unwrap();
    let change = steps[0].change().unwrap();
    assert_eq!(change.old, own);
    assert_has(&change.new, &["web:v1", "maxSurge: 3"]);
}

#[test]
fn todays_availability_is_the_floor_until_a_limit_is_stated() {
    let scenario = web(6).app(PROBE).spec("minReadySeconds: 10").scenario();
    let limits = Limits {
        most_extra_pods: Some(Amount::Pods(3)),
        ..Limits::default()
    };
    let floor = Some(Floor {
        available: 5,
        replicas: 6,
    });

    let map = swept(scenario.clone(), None, limits);
    assert_eq!(map.floor, floor);
    assert!(map.best().unwrap().summary.fewest_available >= 5);

    let reckless = map.scenario(Axes { across: 0, down: 6 }).unwrap();
    assert_eq!(start(reckless, None, limits).unwrap().floor, floor);

    let lower = Limits {
        least_available: Some(Amount::Pods(0)),
        ..limits
    };
    let map = swept(scenario, None, lower);
    assert_eq!(map.floor, None);
    assert!(map.best().unwrap().summary.fewest_available < 5);
}

#[test]
fn a_map_on_which_nothing_completes_gives_the_cause() {
    let case = web(2).new_version("fault: image-pull");
    assert_has(&reason(&case), &["No settings on this map", "image"]);

    let shown = answer(&mut visiting(case.scenario()));
    assert!(matches!(shown, Answer::None { reason: text } if text == reason(&case)));
}

#[test]
fn a_failed_line_is_named_and_no_cell_is_recommended() {
    let case = web(2).script("kubectl set image deploy/web wrong=web:v2");
    assert_has(&reason(&case), &["Line 1", "wrong=web:v2"]);
}

#[test]
fn a_deleted_workload_is_never_recommended() {
    let case = web(2).script("kubectl apply -f web.yaml\nsleep 60\nkubectl delete deploy/web");
    let map = swept(case.scenario(), None, Limits::default());
    let deleted = map
        .cells
        .iter()
        .filter(|cell| cell.summary.outcome == Outcome::Deleted);
    for cell in deleted {
        assert_eq!(cell.void(), Some(Void::NeverCompletes));
        assert_ne!(map.best().ok(), Some(cell));
    }
}

#[test]
fn a_run_with_no_verdict_has_no_map() {
    let cut = web(2).script("kubectl wait --for=condition=x pods --all --timeout=200h\nsleep 1");
    let broken = web(2).after_setup("kubectl get nope");

    for (case, part) in [(cut, "cut off at the limit of"), (broken, "of setup")] {
        let error = start(case.scenario(), None, Limits::default())
            .err()
            .unwrap();
        assert_has(&error.to_string(), &[part]);

        let shown = answer(&mut visiting(case.scenario()));
        assert!(matches!(shown, Answer::None { reason } if reason == error.to_string()));
    }
}
