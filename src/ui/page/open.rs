//! Bringing in a person's own YAML: pasted, picked or dropped. It stays in the browser.

use super::dialogs::Dialog;
use super::storage;
use crate::scenario::import::{self, Bundle, Candidate};
use crate::scenario::{Scenario, secrets};
use crate::ui::app::{Handle, Ui};
use crate::ui::browser;
use crate::ui::dom::{El, el};
use crate::ui::parts::editor::SECRETS_BLANKED;
use crate::ui::state::State;
use crate::yaml::to_text;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, FileList, HtmlInputElement};
use yew::virtual_dom::ListenerKind;

#[derive(Default)]
pub struct Import {
    pasted: String,
    /// Kept while there is a workload to choose, or a problem to read.
    bundle: Option<Bundle>,
}

fn read(state: &mut State, name: &str, text: &str) {
    (state.page.open.bundle, state.notice) = (None, None);
    if import::is_scenario(text) {
        return match Scenario::read(name, text) {
            Ok(scenario) => adopt_scenario(state, scenario),
            Err(problem) => state.fail(problem.to_string()),
        };
    }
    let blanked = secrets::without_secrets(text);
    let bundle = Bundle::read(name, blanked.as_deref().unwrap_or(text));
    if bundle.is_empty() {
        return state.fail(bundle.first_problem().to_string());
    }
    let is_plain = matches!(
        bundle.workloads.as_slice(),
        [Candidate { problem: None, .. }]
    ) && bundle.problems.is_empty()
        && !is_running(state, &bundle.workloads[0]);
    (state.page.open.bundle, state.page.dialog) = (Some(bundle), Some(Dialog::Open));
    if is_plain {
        choose(state, 0);
        state.page.open = Import::default();
    }
}

fn adopt_scenario(state: &mut State, scenario: Scenario) {
    let blanked = scenario.without_secrets();
    let had_secrets = blanked.is_some();
    storage::adopt(state, blanked.unwrap_or(scenario));
    state.page.open = Import::default();
    if had_secrets {
        state.notice = Some((false, SECRETS_BLANKED.to_owned()));
    }
}

fn type_in(state: &mut State, text: String) {
    let blanked = if import::is_scenario(&text) {
        None
    } else {
        secrets::without_secrets(&text)
    };
    if blanked.is_some() {
        state.notice = Some((false, SECRETS_BLANKED.to_owned()));
    }
    state.page.open.pasted = blanked.unwrap_or(text);
}

/// Whether this is a further version of the imported workload on stage.
fn is_running(state: &State, candidate: &Candidate) -> bool {
    let is_same = |focus: &crate::scenario::Focus| {
        (focus.kind, &focus.name, &focus.namespace)
            == (candidate.kind, &candidate.name, &candidate.namespace)
    };
    state.session.scenario.assumed.is_some()
        && state
            .session
            .focus()
            .is_some_and(|focus| is_same(focus) && focus.next.is_some())
}

fn choose(state: &mut State, index: usize) {
    let Some(scenario) = state
        .page
        .open
        .bundle
        .as_ref()
        .map(|bundle| bundle.scenario(&bundle.workloads[index], to_text))
    else {
        return;
    };
    let assumed = scenario.assumed.as_ref().map_or(0, Vec::len);
    storage::adopt(state, scenario);
    state.notice = Some((
        false,
        format!(
            "The cluster is fitted to your manifest. The Cluster tab lists {assumed} assumptions, and lets you change them."
        ),
    ));
}

fn use_as_next(state: &mut State, index: usize) {
    let text = state
        .page
        .open
        .bundle
        .as_ref()
        .map(|bundle| bundle.text_of(&bundle.workloads[index], to_text));
    if let Some((file, text)) = state
        .session
        .focus()
        .and_then(|focus| focus.next.clone())
        .zip(text)
    {
        state.amend(&|scenario| scenario.set_file(&file, text.as_str()));
        state.page.dialog = None;
    }
}

fn read_files(handle: &Handle, files: Option<FileList>) {
    let (handle, files) = (
        handle.clone(),
        files
            .map(|list| {
                (0..list.length())
                    .filter_map(|index| list.item(index))
                    .collect::<Vec<_>>()
            })
            .unwrap_or_default(),
    );
    wasm_bindgen_futures::spawn_local(async move {
        let mut texts = Vec::new();
        for file in &files {
            match browser::read_file(file).await {
                Ok(text) => texts.push(text),
                Err(_) => {
                    return handle.update(&|state| {
                        state.fail(format!("{} could not be read.", file.name()))
                    });
                }
            }
        }
        if let Some(first) = files.first() {
            handle.update(&|state| {
                read(
                    state,
                    &if files.len() > 1 {
                        "the files, joined".to_owned()
                    } else {
                        first.name()
                    },
                    &texts.join("\n---\n"),
                )
            });
        }
    });
}

pub fn dropped(handle: &Handle, event: &Event) {
    let files = event
        .unchecked_ref::<DragEvent>()
        .data_transfer()
        .and_then(|transfer| transfer.files());
    if files.as_ref().is_some_and(|files| files.length() > 0) {
        event.prevent_default();
        read_files(handle, files);
    }
}

pub fn open(ui: &Ui) -> El {
    let (import, handle) = (&ui.state.page.open, ui.handle.clone());
    let area = el("textarea paste")
        .label("Your YAML")
        .set("spellcheck", "false")
        .flag("data-focus", true)
        .set(
            "placeholder",
            "Manifests, Helm or Kustomize output, kubectl get -o yaml, JSON, or a scenario file",
        );
    let area = ui.input(area.value(Some(&import.pasted)), type_in);
    let picker = el("input")
        .set("type", "file")
        .flag("multiple", true)
        .label("Pick files");
    let picker = picker.on(
        ListenerKind::onchange,
        Rc::new(move |event| {
            read_files(
                &handle,
                event
                    .target()
                    .and_then(|target| target.unchecked_into::<HtmlInputElement>().files()),
            )
        }),
    );
    let go = ui.button("button primary", "Roll it", |state| {
        read(state, "the pasted text", &state.page.open.pasted.clone())
    });
    let promise = el("p faint").text("Paste it, pick files, or drop them anywhere on the page. Nothing leaves your browser, and the values of Secrets are blanked at once.");
    el("div stack")
        .with(promise)
        .with(area)
        .with(el("div row wrap").with(go).with(picker))
        .maybe(import.bundle.as_ref().map(|bundle| choices(ui, bundle)))
}

fn choices(ui: &Ui, bundle: &Bundle) -> El {
    let candidate = |(index, candidate): (usize, &Candidate)| {
        let name = el("span grow")
            .with(el("b").text(&format!("{} {}", candidate.kind.name(), candidate.name)))
            .with(el("span faint").text(&format!(" in {}", candidate.namespace)));
        let next = is_running(ui.state, candidate).then(|| {
            ui.button(
                "button primary small",
                "Use as the next version",
                move |state| use_as_next(state, index),
            )
        });
        match &candidate.problem {
            Some(problem) => el("li")
                .with(
                    el("div row")
                        .with(name)
                        .with(el("span tag bad").text("invalid")),
                )
                .with(el("p bad").prose(&problem.to_string())),
            None => el("li row wrap").with(name).maybe(next).with(
                ui.button("button small", "Roll", move |state| choose(state, index))
                    .label(&format!("Roll {}", candidate.name)),
            ),
        }
    };
    let problems = bundle
        .problems
        .iter()
        .take(20)
        .map(|problem| el("li bad").prose(&problem.to_string()));
    el("div")
        .set("role", "status")
        .with(el("h3").text("What it holds"))
        .with(
            el("ul entries candidates")
                .all(bundle.workloads.iter().enumerate().map(candidate))
                .all(problems),
        )
}
