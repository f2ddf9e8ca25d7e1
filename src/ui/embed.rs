//! What `<rollout-playground>` mounts. `www/embed.js` is the element itself, and `docs/embedding.md` its manual.

use super::app::{self, App, Handle, Hooks, Ui};
use super::browser;
use super::dom::{El, el};
use super::parts::{
    chart, editor, faults, findings, lesson, narration, panels, sliders, stage, summary, terminal,
    transport, workload,
};
use super::state::State;
use crate::api::Json;
use crate::api::json::object;
use crate::kubectl::{CORE, FULL, Toolbox};
use crate::scenario::import::Writer;
use crate::scenario::{Knob, Link, Scenario};
use crate::view::{Session, controls};
use serde_json::Value;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::virtual_dom::ListenerKind;

/// What tells the light module from the full one. Whatever an edition does not name is left out of its download.
pub struct Edition {
    toolbox: &'static Toolbox,
    write: Writer,
    /// The parts under the stage, and those under the controls.
    extras: fn(&Ui, &Value) -> [Vec<El>; 2],
    settle: fn(&mut State),
    rendered: fn(&web_sys::Element),
}

pub static LIGHT: Edition = Edition {
    toolbox: &CORE,
    write: |doc| format!("{doc}\n"),
    extras: |_, _| Default::default(),
    settle: |_| {},
    rendered: |_| {},
};

pub static WHOLE: Edition = Edition {
    toolbox: &FULL,
    write: crate::yaml::to_text,
    extras,
    settle: |state| {
        state.terminal.follow(&state.session);
        lesson::judge(state);
    },
    rendered: browser::reveal,
};

#[wasm_bindgen]
pub struct Embed {
    handle: Handle,
    app: Option<yew::AppHandle<App>>,
    /// The scenario as the host page gave it.
    published: Rc<Scenario>,
}

fn offers(options: &Value, panel: &str) -> bool {
    options
        .list("panels")
        .iter()
        .any(|name| name.text("").eq_ignore_ascii_case(panel))
}

fn extras(ui: &Ui, options: &Value) -> [Vec<El>; 2] {
    let tabs: Vec<&str> = panels::ALL
        .into_iter()
        .filter(|panel| offers(options, panel))
        .collect();
    let when = |panel, part: &dyn Fn() -> Option<El>| offers(options, panel).then(part).flatten();
    let upper = [
        when("diagnosis", &|| findings::diagnosis(ui)),
        when("chart", &|| Some(chart::chart(ui))),
    ];
    let lower = [
        when("actions", &|| Some(workload::buttons(ui))),
        when("lesson", &|| lesson::lesson(ui, None)),
        when("summary", &|| {
            Some(summary::summary(ui).maybe(findings::findings(ui)))
        }),
        options.flag("editor").then(|| editor::editor(ui)),
        (!tabs.is_empty()).then(|| panels::panels(ui, &tabs)),
        when("terminal", &|| Some(terminal::terminal(ui))),
    ];
    [
        upper.into_iter().flatten().collect(),
        lower.into_iter().flatten().collect(),
    ]
}

fn render(ui: &Ui, options: &Value, edition: &Edition) -> El {
    let (session, [upper, lower]) = (&ui.state.session, (edition.extras)(ui, options));
    let named = |list: &Value| {
        list.texts("")
            .iter()
            .filter_map(|name| Knob::named(name))
            .collect::<Vec<_>>()
    };
    let knobs = match (options.get("sliders"), ui.state.lesson()) {
        (Some(list), _) => named(list),
        (_, Some(lesson)) => named(&lesson.0["controls"]),
        _ => session
            .focus()
            .map(|focus| controls::default_knobs(focus.kind))
            .unwrap_or_default(),
    };
    let strategy = options
        .list("sliders")
        .contains(&"strategy".into())
        .then(|| sliders::strategy(ui))
        .flatten();
    let faults = options
        .get("faults")
        .and_then(|only| faults::faults(ui, &only.texts("")));
    let open = el("a link")
        .set("href", options.text("home"))
        .set("target", "_blank")
        .set("rel", "noopener")
        .flag("data-open", true)
        .text("Open in the playground ↗");
    let handle = ui.handle.clone();
    el("div rollout embed")
        .set("tabindex", "-1")
        .on(
            ListenerKind::onkeydown,
            Rc::new(move |event| _ = app::playback_key(&handle, event.unchecked_ref())),
        )
        .with(
            el("div row wrap")
                .with(workload::heading(ui).class("grow"))
                .with(open),
        )
        .with(
            el("div stage-box")
                .with(stage::stage(ui, offers(options, "traffic")))
                .with(workload::notice(ui))
                .maybe((!options.flag("editor")).then(|| workload::problems(ui))),
        )
        .with(narration::narration(ui))
        .with(el("div extras").all(upper))
        .with(transport::transport(ui))
        .with(
            el("div extras")
                .maybe(strategy)
                .with(sliders::sliders(ui, &knobs))
                .maybe(faults),
        )
        .with(el("div extras lower").all(lower))
}

impl Embed {
    /// Gives `None` if the scenario needs the full module. `on_step` gets each step as JSON.
    pub fn mount(
        edition: &'static Edition,
        root: web_sys::Element,
        scenario: Scenario,
        options: &str,
        on_step: js_sys::Function,
    ) -> Result<Option<Self>, String> {
        browser::rescue_on_panic();
        let (options, session): (Value, _) = (
            serde_json::from_str(options).unwrap_or_default(),
            Session::new(scenario, edition.toolbox, None),
        );
        if session.story().run().needs_full_toolbox() {
            return Ok(None);
        } else if let Some(problem) = session.problems.first() {
            return Err(problem.to_string());
        }
        let published = session.scenario.clone();
        let (mut state, told) = (State::new(session), Cell::new(None));
        state.progress.guided = offers(&options, "lesson") && state.lesson().is_some();
        state.player.looping = options.flag("loop");
        state.go_to((options.number("step") as usize).saturating_sub(1));
        state.player.playing = options.flag("autoplay") && !browser::prefers_stillness();
        let settle = Box::new(move |state: &mut State| {
            (edition.settle)(state);
            let (story, step) = (state.session.story(), state.session.moment.step);
            if told.replace(Some(step)).is_some_and(|told| told != step) {
                _ = on_step.call1(&JsValue::NULL, &step_json(story, step).to_string().into());
            }
        });
        let handle = Handle::new(
            state,
            Hooks {
                render: Box::new(move |ui| render(ui, &options, edition)),
                settle,
                timer: app::playback,
                rendered: edition.rendered,
            },
        );
        let app = Some(handle.mount(root));
        handle.update(&|_| {});
        Ok(Some(Self {
            handle,
            app,
            published,
        }))
    }

    pub fn read(edition: &Edition, text: &str) -> Result<Scenario, String> {
        Scenario::from_text("the element's text", text, edition.write)
            .map(|scenario| scenario.migrated(edition.toolbox))
            .map_err(|problem| problem.to_string())
    }
}

fn step_json(story: &crate::insight::Story, step: usize) -> Value {
    let sentence = story.sentence(step);
    object([
        ("step", (step + 1).into()),
        ("steps", story.steps.len().into()),
        (
            "seconds",
            ((story.steps[step].at - story.run().origin) as f64 / 1e3).into(),
        ),
        ("kind", sentence.kind.into()),
        ("title", sentence.title.into()),
        ("detail", sentence.detail.into()),
    ])
}

#[wasm_bindgen]
impl Embed {
    pub fn play(&self) {
        self.handle.update(&State::play);
    }

    pub fn pause(&self) {
        self.handle.update(&|state| state.player.playing = false);
    }

    pub fn step(&self, by: isize) {
        self.handle.update(&|state| state.step_by(by));
    }

    /// Counted from 1.
    pub fn seek(&self, step: usize) {
        self.handle
            .update(&|state| state.go_to(step.saturating_sub(1)));
    }

    pub fn show(&self, is_visible: bool) {
        self.handle
            .update(&|state| state.player.off_screen = !is_visible);
    }

    pub fn summaries(&self) -> String {
        self.handle.read(|state| {
            serde_json::to_string(&state.session.story().analysis.summaries()).unwrap_or_default()
        })
    }

    /// The scenario as it is now and the step, for `fragment` in the full module, or to hand back after a panic.
    pub fn work(&self) -> String {
        self.handle.read(|state| {
            Link::json_of(
                &state.session.scenario,
                &object([("step", state.session.moment.step.into())]),
            )
        })
    }

    /// The scenario before the reader touched it, in the same form.
    pub fn published(&self) -> String {
        Link::json_of(&self.published, &Value::Null)
    }

    pub fn destroy(&mut self) {
        self.app
            .take()
            .into_iter()
            .for_each(|app| self.handle.clone().unmount(app));
    }
}
