//! The state of the full page: a playground, the other two screens, the dialogs, and the work that is kept.

mod action;
mod compare;
pub mod course;
mod host;
pub mod import;
mod keeping;
mod navigation;
pub mod search;
pub mod share;

pub use action::{
    CompareAction, ImportAction, PageAction, SearchAction, ShareAction, TextFile, WorkAction,
};
pub use compare::{Comparison, Lane, Lanes, Variant};
pub use host::{Effect, Host, Visit};
pub use keeping::{News, Shelf};

use super::Session;
use super::state::{Playground, Timer, Tools};
use super::work::{Keeper, Library, Screen};
use crate::kubectl::FULL;
use crate::scenario::Scenario;
use crate::words::notice::Notice;
use import::Import;
use search::Search;
use std::rc::Rc;

pub struct Page {
    pub playground: Playground,
    pub screen: Screen,
    pub comparison: Comparison,
    pub search: Search,
    pub dialog: Option<Dialog>,
    pub is_presenting: bool,
    pub news: Option<News>,
    /// A text that the browser refused to copy.
    pub uncopied: Option<String>,
    /// `docs/fidelity.md`, once it has been asked for.
    pub fidelity: Option<String>,

    import: Import,
    shares_as_written: bool,
    /// The id of the piece of work whose name is being typed.
    renaming: Option<String>,
    /// The name of the lesson that the scenario came from, and that lesson once it has been fetched.
    lesson_name: Option<String>,
    published_lesson: Option<Rc<Scenario>>,
    keeper: Keeper,
    host: Rc<dyn Host>,
    /// Gathered while an action is reduced.
    effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Course,
    Work,
    Open,
    Share,
    Embed,
    Help,
    Fidelity,
}

impl Page {
    /// It is empty until it gets `PageAction::Navigate`.
    pub fn new(host: Rc<dyn Host>) -> Self {
        let session = Session::new(Scenario::default(), &FULL, None);
        let mut playground = Playground::new(session, &Tools::ALL);
        playground.prompt.text = host.tab_store().get(keeping::PROMPT).unwrap_or_default();

        Self {
            playground,
            screen: Screen::Watch,
            comparison: Comparison::default(),
            search: Search::default(),
            dialog: None,
            is_presenting: false,
            news: None,
            uncopied: None,
            fidelity: None,
            import: Import::restored(host.tab_store()),
            shares_as_written: false,
            renaming: None,
            lesson_name: None,
            published_lesson: None,
            keeper: Keeper::new(host.tab_id()),
            host,
            effects: Vec::new(),
        }
    }

    /// `now` is real time, in milliseconds. Gives what the browser has to do next.
    pub fn reduce(&mut self, action: PageAction, now: f64) -> Vec<Effect> {
        if let PageAction::Playground(action) = action {
            self.playground.reduce(action, now);
        } else {
            self.playground
                .player
                .catch_up(&mut self.playground.session, now);
            self.reduce_own(action);
            self.playground.player.restart_clock(now);
            self.playground.settle();
        }

        self.keep();
        match self.screen {
            Screen::Watch => {}
            Screen::Compare => self.comparison.refresh(self.playground.session.story()),
            Screen::Find => self.search.refresh(self.playground.session.story()),
        }
        std::mem::take(&mut self.effects)
    }

    fn reduce_own(&mut self, action: PageAction) {
        match action {
            PageAction::Playground(_) => unreachable!("the playground reduces its own actions"),
            PageAction::Compare(action) => self.comparison.reduce(action),
            PageAction::Search(action) => self.reduce_search(action),
            PageAction::Import(action) => self.reduce_import(action),
            PageAction::Share(action) => self.reduce_share(action),
            PageAction::Work(action) => self.reduce_work(action),

            PageAction::Navigate => self.navigate(),
            PageAction::LessonArrived { name, text } => self.take_lesson(&name, text.as_deref()),
            PageAction::Leave => self.leave(),
            PageAction::StoreChanged => self.follow(),

            PageAction::Show(screen) => {
                self.screen = screen;
                self.playground.player.is_playing = false;
            }
            PageAction::TogglePresenting => {
                self.is_presenting = !self.is_presenting;
                self.screen = Screen::Watch;
            }
            // Escape closes a dialog first.
            PageAction::StopPresenting => self.is_presenting &= self.dialog.is_some(),
            PageAction::OpenDialog(dialog) => self.open_dialog(dialog),
            PageAction::CloseDialog => self.close_dialog(),
            PageAction::FidelityArrived(Some(text)) => self.fidelity = Some(text),
            PageAction::FidelityArrived(None) => {
                self.notify(Notice::FileUnreadable("fidelity.md".to_owned()))
            }

            PageAction::Copy(text) => self.effects.push(Effect::Copy(text)),
            PageAction::Copied => {
                self.uncopied = None;
                self.notify(Notice::Copied);
            }
            PageAction::CopyRefused(text) => {
                self.uncopied = Some(text);
                self.playground.notice = None;
            }
            PageAction::DismissUncopied => self.uncopied = None,
            PageAction::DownloadRefused => self.notify(Notice::DownloadRefused),
        }
    }

    pub fn timer(&self) -> Option<Timer<PageAction>> {
        match self.screen {
            Screen::Watch => self.playground.timer().map(|timer| Timer {
                delay: timer.delay,
                action: timer.action.into(),
            }),
            Screen::Compare => self.comparison.timer(),
            Screen::Find => self.search.timer(),
        }
    }

    fn notify(&mut self, notice: Notice) {
        self.playground.notice = Some(notice);
    }

    fn library(&self) -> Library<'_> {
        Library(self.host.shared_store())
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        self.close_dialog();
        self.dialog = Some(dialog);
        if dialog == Dialog::Fidelity && self.fidelity.is_none() {
            self.effects.push(Effect::FetchFidelity);
        }
        // What is shared is a moment, so it has to hold still.
        if matches!(dialog, Dialog::Share | Dialog::Embed) {
            self.playground.player.is_playing = false;
            self.comparison.reduce(CompareAction::Pause);
        }
    }

    fn close_dialog(&mut self) {
        self.dialog = None;
        self.renaming = None;
        self.uncopied = None;
        self.shares_as_written = false;
    }
}
