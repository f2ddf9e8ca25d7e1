//! The index of lessons and examples.

use super::storage;
use crate::scenario::Scenario;
use crate::ui::app::{Handle, Ui};
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::view::work::{SavedView, Work};

/// `# Heading` lines, and `name: Title` lines under them.
const INDEX: &str = include_str!("../../../www/lessons/index.txt");
const EXAMPLES: [(&str, &str, &str); 3] = [
    (
        "deployment",
        "Deployment",
        include_str!("../../../www/examples/deployment.yaml"),
    ),
    (
        "statefulset",
        "StatefulSet",
        include_str!("../../../www/examples/statefulset.yaml"),
    ),
    (
        "daemonset",
        "DaemonSet",
        include_str!("../../../www/examples/daemonset.yaml"),
    ),
];

pub fn example(name: &str) -> Scenario {
    let (name, _, text) = EXAMPLES
        .into_iter()
        .find(|(own, ..)| *own == name)
        .unwrap_or(EXAMPLES[0]);
    Scenario::read(name, text).unwrap_or_default()
}

/// The playground's own texts, which are nobody's secret.
pub fn published(state: &crate::ui::state::State) -> Vec<std::rc::Rc<Scenario>> {
    EXAMPLES
        .iter()
        .map(|(name, ..)| example(name).into())
        .chain(state.page.fetched.clone())
        .collect()
}

pub fn example_links() -> El {
    el("div row wrap").all(EXAMPLES.map(|(name, words, _)| {
        el("a button small")
            .set("href", &format!("#example={name}"))
            .text(words)
    }))
}

fn lessons() -> impl Iterator<Item = (&'static str, &'static str)> {
    INDEX
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(": "))
}

/// `beat` counts from 1.
pub fn open(handle: &Handle, name: String, beat: Option<usize>) {
    let (handle, address) = (handle.clone(), browser::window().location().hash().ok());
    wasm_bindgen_futures::spawn_local(async move {
        let is_plain = SavedView::is_lesson_name(&name);
        let text = if is_plain {
            browser::fetch_text(&format!("lessons/{name}.yaml")).await
        } else {
            None
        };
        let scenario = text.and_then(|text| Scenario::read(&name, &text).ok());
        if browser::window().location().hash().ok() != address {
            return;
        }
        handle.update(&|state| {
            let mut work = Work::new(scenario.clone().unwrap_or_else(|| example("")));
            work.view.lesson = scenario.as_ref().map(|_| name.clone());
            state.page.fetched = Some(work.scenario.clone());
            storage::visit(state, work);
            match beat.and_then(|beat| Some(state.derived().beats().get(beat.checked_sub(1)?)?.0)) {
                _ if scenario.is_none() => {
                    state.fail(format!("The lesson “{name}” could not be loaded."))
                }
                Some(step) => state.go_to(step),
                None => {}
            }
        });
    });
}

pub fn next_link(ui: &Ui) -> Option<El> {
    let current = ui.state.page.lesson.as_deref()?;
    let (name, title) = lessons().skip_while(|(name, _)| *name != current).nth(1)?;
    Some(
        el("a button next")
            .class_if(ui.state.progress.solved, "primary")
            .set("href", &format!("#lesson={name}"))
            .text(&format!("Next: {title} →")),
    )
}

pub fn index(_: &Ui) -> El {
    let lesson = |line: &str| {
        let (name, title) = line.split_once(": ")?;
        let done = storage::LIBRARY
            .is_done(name)
            .then(|| el("span tag good").text("done"));
        Some(
            el("li row")
                .with(
                    el("a grow")
                        .set("href", &format!("#lesson={name}"))
                        .text(title),
                )
                .maybe(done),
        )
    };
    let part = |part: &str| {
        el("section")
            .with(el("h3").text(part.lines().next().unwrap_or_default()))
            .with(el("ol").all(part.lines().skip(1).filter_map(lesson)))
    };
    el("div")
        .with(
            el("div row wrap")
                .with(el("h3").text("Play freely with a"))
                .with(example_links()),
        )
        .with(el("div course-index").all(INDEX.split("# ").skip(1).map(part)))
}
