//! Joins `view::work` to the browser: its two stores, its address bar, and the state on screen.

use super::work::News;
use super::{compare, course, find};
use crate::kubectl::FULL;
use crate::scenario::{Link, Scenario};
use crate::ui::app::Handle;
use crate::ui::browser;
use crate::ui::parts::lesson;
use crate::ui::state::State;
use crate::view::Session;
use crate::view::work::{
    Address, Keeper, Library, Outcome, Panel, SavedView, Screen, Store, StoreError, Work, Workload,
};
use wasm_bindgen::JsValue;

pub const LIBRARY: Library = Library(&WebStorage::Local);

enum WebStorage {
    Local,
    /// Belongs to one tab, and lasts through a reload.
    Session,
}

impl WebStorage {
    fn storage(&self) -> Option<web_sys::Storage> {
        match self {
            Self::Local => browser::window().local_storage().ok()?,
            Self::Session => browser::window().session_storage().ok()?,
        }
    }
}

impl Store for WebStorage {
    fn get(&self, key: &str) -> Option<String> {
        self.storage()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.storage()
            .ok_or(StoreError::TurnedOff)?
            .set_item(key, value)
            .map_err(|_| StoreError::Full)
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = self.storage() {
            _ = storage.remove_item(key);
        }
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = self.storage() else {
            return Vec::new();
        };
        (0..storage.length().unwrap_or(0))
            .filter_map(|index| storage.key(index).ok()?)
            .collect()
    }
}

/// A keeper with a random id for this tab.
pub fn new_keeper() -> Keeper {
    Keeper::new(format!(
        "{:x}",
        (js_sys::Math::random() * f64::from(u32::MAX)) as u32
    ))
}

/// A link to what is on screen. The caller chooses what of the scenario goes in it.
pub fn link(state: &State, scenario: &Scenario) -> Link {
    Link {
        scenario: scenario.clone(),
        view: view_of(state).shareable(),
    }
}

/// Opens something that is not stored until it is edited.
pub fn visit(state: &mut State, work: Work) {
    state.page.keeper.visit(&work);
    show(state, work);
}

/// Opens a person's own scenario as a new piece of work.
pub fn adopt(state: &mut State, scenario: Scenario) {
    leave(state);
    show(state, Work::new(scenario));

    let work = work_of(state);
    let outcome = state.page.keeper.adopt(LIBRARY, &work, now());
    act_on(state, outcome);
}

/// Opens whatever the address names.
pub fn navigate(handle: &Handle) {
    handle.update(&|state| {
        leave(state);
        match Address::parse(&fragment()) {
            Address::Bare => match LIBRARY.latest() {
                Some(id) => {
                    // Another tab may change which piece is the latest before this one reloads.
                    replace_address(&id);
                    open(state, &id);
                }
                None => visit(state, Work::new(course::example(""))),
            },
            Address::Work(id) => open(state, &id),
            Address::Lesson { name, beat } => course::open(handle, name, beat),
            Address::Example(name) => visit(state, Work::new(course::example(&name))),
            Address::Shared(link) => match *link {
                Ok(link) => visit(state, link.into()),
                Err(cause) => fall_back(state, cause),
            },
        }
    });
}

/// Stores an edit, if there has been one, and notes a finished lesson.
pub fn keep(state: &mut State) {
    let is_finished = state.progress.solved
        || state.progress.has_watched
            && state
                .lesson()
                .is_some_and(|lesson| lesson.0["challenge"].is_null());
    if let Some(name) = state.page.lesson.as_ref().filter(|_| is_finished) {
        LIBRARY.mark_done(name);
    }

    let work = work_of(state);
    let outcome = state.page.keeper.keep(LIBRARY, work, now());
    act_on(state, outcome);
}

/// Catches up with the store, after something other than an edit in this tab has changed it.
pub fn follow(state: &mut State) {
    let outcome = state.page.keeper.follow(LIBRARY, now());
    act_on(state, outcome);
}

/// Notes the playhead for this tab alone.
pub fn leave(state: &mut State) {
    state
        .page
        .keeper
        .leave(&WebStorage::Session, &view_of(state));
}

fn open(state: &mut State, id: &str) {
    match state.page.keeper.open(LIBRARY, &WebStorage::Session, id) {
        Ok(work) => {
            show(state, work);
            // Only Watch has an editor to mend the text in.
            if !state.session.problems.is_empty() {
                state.page.screen = Screen::Watch;
            }
        }
        Err(error) => fall_back(state, error.to_string()),
    }
}

fn fall_back(state: &mut State, cause: String) {
    visit(state, Work::new(course::example("")));
    state.fail(cause);
}

fn act_on(state: &mut State, outcome: Result<Outcome, StoreError>) {
    match outcome {
        Ok(Outcome::Settled) => {}
        Ok(Outcome::Started(entry)) => {
            state.page.work.news = None;
            if fragment().is_empty() {
                replace_address(&entry.id)
            } else {
                push_address(&entry.id)
            }
        }
        Ok(Outcome::Forked(entry)) => {
            state.page.work.news = Some(News::Forked { name: entry.name });
            replace_address(&entry.id);
        }
        Ok(Outcome::Followed(work)) => {
            state
                .session
                .change(Scenario::clone(&work.scenario), "another tab");
            state.page.compare.variants = work.view.variants;
            state.page.find.choose(work.view.search);
            state.terminal.drafts = work.drafts;
        }
        Ok(Outcome::Deleted) => state.page.work.news = Some(News::Deleted),
        Err(error) => state.fail(error.to_string()),
    }
}

fn work_of(state: &State) -> Work {
    Work {
        scenario: state.session.scenario.clone(),
        view: view_of(state),
        drafts: state.terminal.drafts.clone(),
    }
}

fn view_of(state: &State) -> SavedView {
    let page = &state.page;
    SavedView {
        step: Some(state.session.moment.step),
        time: SavedView::time_of(state.session.elapsed()),
        compare_time: (page.screen == Screen::Compare)
            .then(|| SavedView::time_of(page.compare.time)),
        focus: state.session.focus().map(Workload::from),
        screen: page.screen,
        by_node: state.choices.by_node,
        charts_requests: state.choices.charts_requests,
        panel: state.choices.panel.and_then(Panel::named),
        variants: page.compare.variants.clone(),
        search: page.find.settings(),
        lesson: page.lesson.clone(),
        has_watched: state.progress.has_watched,
    }
}

fn show(
    state: &mut State,
    Work {
        scenario,
        view,
        drafts,
    }: Work,
) {
    state.open(Session::new(
        Scenario::clone(&scenario),
        &FULL,
        view.focus_in(&scenario).as_ref(),
    ));
    state.terminal.drafts = drafts;
    state.choices.by_node = view.by_node;
    state.choices.charts_requests = view.charts_requests;
    state.choices.panel = view.panel.map(Panel::name);

    lesson::begin(state);
    view.place_playhead(&mut state.session);
    state.player.playing =
        view.step.is_none() && state.lesson().is_none() && !browser::prefers_stillness();
    state.progress.has_watched = view.has_watched;

    let page = &mut state.page;
    page.screen = view.screen;
    page.dialog = None;
    page.compare = compare::Comparison::restored(&view);
    page.find = find::Search::with(view.search);
    page.work = Default::default();
    page.lesson = view.lesson;
}

fn now() -> u64 {
    js_sys::Date::now() as u64
}

fn fragment() -> String {
    browser::window().location().hash().unwrap_or_default()
}

fn push_address(id: &str) {
    if let Ok(history) = browser::window().history() {
        _ = history.push_state_with_url(&JsValue::NULL, "", Some(&Address::of_work(id)));
    }
}

fn replace_address(id: &str) {
    if let Ok(history) = browser::window().history() {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&Address::of_work(id)));
    }
}
