//! What `<rollout-playground>` mounts. `www/embed.js` is the element itself, and `docs/embedding.md` its manual.

mod layout;
mod options;

use super::browser;
use super::parts::Parts;
use super::root::{Model, Root, Store};
use crate::insight::Story;
use crate::kubectl::{CORE, FULL, Toolbox};
use crate::scenario::import::Writer;
use crate::scenario::{Link, Scenario};
use crate::view::Session;
use crate::view::state::{Action, Playback, Playground, Timer, Tools};
use crate::words::narration;
use layout::Extras;
use options::{Options, Part};
use serde_json::{Value, json};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::{Callback, Html};

/// What tells the light module from the full one. Whatever an edition does not name is left out of its download.
pub struct Edition {
    toolbox: &'static Toolbox,
    write: Writer,
    tools: &'static Tools,
    extras: fn(Parts, &Options) -> Extras,
}

pub static LIGHT: Edition = Edition {
    toolbox: &CORE,
    write: |doc| format!("{doc}\n"),
    tools: &Tools::NONE,
    extras: |_, _| Extras::default(),
};

pub static WHOLE: Edition = Edition {
    toolbox: &FULL,
    write: crate::yaml::to_text,
    tools: &Tools::ALL,
    extras: layout::extras,
};

impl Edition {
    /// A scenario, or manifests to roll.
    pub fn read(&self, text: &str) -> Result<Scenario, JsError> {
        let scenario =
            Scenario::from_text("the element's text", text, self.write).map_err(rejection)?;
        Ok(scenario.migrated(self.toolbox))
    }
}

/// The error that a promise of the element is rejected with.
pub fn rejection(cause: impl std::fmt::Display) -> JsError {
    JsError::new(&cause.to_string())
}

struct Element {
    playground: Playground,
    options: Options,
    edition: &'static Edition,
    on_step: js_sys::Function,
}

impl Model for Element {
    type Action = Action;

    fn reduce(&mut self, action: Action, now: f64, _: &Store<Self>) {
        let before = self.playground.session.moment.step;
        self.playground.reduce(action, now);

        let moment = &self.playground.session.moment;
        if moment.step != before {
            let detail = step_detail(&moment.story, moment.step).to_string();
            _ = self.on_step.call1(&JsValue::NULL, &detail.into());
        }
    }

    fn timer(&self) -> Option<Timer<Action>> {
        self.playground.timer()
    }

    fn view(&self, on_action: &Callback<Action>) -> Html {
        let parts = Parts {
            state: &self.playground,
            on_action,
        };
        layout::layout(
            parts,
            &self.options,
            (self.edition.extras)(parts, &self.options),
        )
    }
}

/// The `detail` of a `step` event.
fn step_detail(story: &Story, step: usize) -> Value {
    let sentence = narration::sentence(story, step);
    json!({
        "step": step + 1,
        "steps": story.steps.len(),
        "seconds": (story.steps[step].at - story.run().origin) as f64 / 1e3,
        "kind": story.kind(step).name(),
        "title": sentence.title,
        "detail": sentence.detail,
    })
}

/// A mounted element, as its loader drives it.
#[wasm_bindgen]
pub struct Embed {
    store: Store<Element>,
    app: Option<yew::AppHandle<Root<Element>>>,
    /// The scenario as the host page gave it.
    published: Rc<Scenario>,
}

impl Embed {
    /// Gives `None` if the scenario needs the full module. `on_step` gets each step as JSON.
    pub fn mount(
        edition: &'static Edition,
        root: web_sys::Element,
        scenario: Scenario,
        options: &str,
        on_step: js_sys::Function,
    ) -> Result<Option<Self>, JsError> {
        browser::rescue_on_panic();
        let options: Options = serde_json::from_str(options).unwrap_or_default();
        let session = Session::new(scenario, edition.toolbox, None);
        if session.story().run().needs_full_toolbox() {
            return Ok(None);
        }
        if let Some(problem) = session.problems.first() {
            return Err(rejection(problem));
        }

        let published = session.scenario.clone();
        let mut playground = Playground::new(session, edition.tools);
        playground.progress.is_guided =
            options.shows(Part::Lesson) && playground.derived().lesson().is_some();
        playground.player.loops = options.loops;
        playground.go_to(usize::try_from(options.step - 1).unwrap_or(0));
        playground.player.is_playing = options.autoplay && !browser::prefers_stillness();
        playground.player.restart_clock(browser::now());

        let store = Store::new(Element {
            playground,
            options,
            edition,
            on_step,
        });
        let app = Some(store.mount(root));
        store.send(Playback::SetVisible(true).into());
        Ok(Some(Self {
            store,
            app,
            published,
        }))
    }
}

#[wasm_bindgen]
impl Embed {
    pub fn play(&self) {
        self.store.send(Playback::Play.into());
    }

    pub fn pause(&self) {
        self.store.send(Playback::Pause.into());
    }

    pub fn step(&self, by: isize) {
        self.store.send(Playback::StepBy(by).into());
    }

    /// Counted from 1.
    pub fn seek(&self, step: usize) {
        self.store
            .send(Playback::GoTo(step.saturating_sub(1)).into());
    }

    /// Playback rests while the element is off screen.
    pub fn show(&self, is_visible: bool) {
        self.store.send(Playback::SetVisible(is_visible).into());
    }

    /// As `rollout run --summary` gives them, in a JSON list.
    pub fn summaries(&self) -> String {
        let summaries = self
            .store
            .read(|element| element.playground.session.story().analysis.summaries());
        serde_json::to_string(&summaries).unwrap_or_default()
    }

    /// The scenario as it is now and the step, for `fragment` in the full module.
    pub fn work(&self) -> String {
        self.store.read(|element| {
            let session = &element.playground.session;
            Link::json_of(&session.scenario, &json!({ "step": session.moment.step }))
        })
    }

    /// The scenario before the reader touched it, in the same form.
    pub fn published(&self) -> String {
        Link::json_of(&self.published, &Value::Null)
    }

    pub fn destroy(&mut self) {
        if let Some(app) = self.app.take() {
            self.store.clone().unmount(app);
        }
    }
}
