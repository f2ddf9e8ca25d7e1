//! All that the page and the element have in common, and the one function that changes it.

mod action;
mod derived;
mod editor;
mod entry;
mod lesson;
mod original;
mod playback;
mod player;
mod prompt;
mod tools;

pub use action::{Action, EditorAction, LessonAction, Playback, TerminalAction, ToolAction};
pub use derived::Derived;
pub use editor::Tab;
pub(super) use entry::EVERY_IMAGE;
pub use entry::{Entry, NodeResource, Timing};
pub use lesson::{Guess, Progress};
pub use original::Original;
pub use player::{Clock, Player, Speed};
pub use prompt::Prompt;
pub use tools::{Panel, Tools};

use super::chart::Subject;
use super::stage::{Grouping, Hit};
use super::terminal::Terminal;
use super::{Gesture, Session, Stale};
use crate::insight::RuleId;
use crate::model::{Millis, NodeId, PodId};
use crate::scenario::{Edit, NamedEdit, Scenario, Setting};
use crate::words::notice::Notice;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Playground {
    pub session: Session,
    pub player: Player,
    pub progress: Progress,
    pub original: Original,
    pub terminal: Terminal,
    pub prompt: Prompt,
    pub notice: Option<Notice>,

    pub grouping: Grouping,
    pub chart: Subject,
    pub selected: Option<Selected>,
    /// These two are `None` until the person has chosen.
    pub tab: Option<Tab>,
    pub panel: Option<Panel>,
    pub open_finding: Option<RuleId>,

    tools: &'static Tools,
    derived: RefCell<Rc<Derived>>,
}

/// What the inspector shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selected {
    Pod(PodId),
    Node(NodeId),
}

/// An action that is due after a delay in milliseconds.
pub struct Timer<A> {
    pub delay: f64,
    pub action: A,
}

impl Playground {
    pub fn new(session: Session, tools: &'static Tools) -> Self {
        Self {
            derived: RefCell::new(Derived::new(session.story())),
            original: Original::new(session.scenario.clone()),
            session,
            player: Player::default(),
            progress: Progress::default(),
            terminal: Terminal::default(),
            prompt: Prompt::default(),
            notice: None,
            grouping: Grouping::Natural,
            chart: Subject::Pods,
            selected: None,
            tab: None,
            panel: None,
            open_finding: None,
            tools,
        }
    }

    /// `now` is real time, in milliseconds.
    pub fn reduce(&mut self, action: Action, now: f64) {
        self.player.catch_up(&mut self.session, now);
        match action {
            Action::Playback(playback) => self.control(playback),
            Action::Set(setting) => self.set(setting),
            Action::Enter(entry, text) => self.enter(entry, text.trim()),
            Action::Edit(edits) => self.edit(&edits, Gesture::Single),
            Action::ServeAfterSigterm(serves) => self.serve_after_sigterm(serves),
            Action::Take { scenario, acts_at } => {
                self.take_fix(Scenario::clone(&scenario), acts_at)
            }
            Action::Run(line) => _ = self.run(&line),
            Action::Undo => self.session.undo(),
            Action::Redo => self.session.redo(),
            Action::ShowWorkload(workload) => self.session.show_workload(workload),
            Action::Group(grouping) => self.grouping = grouping,
            Action::Pick(hit) => self.pick(hit),
            Action::Deselect => self.selected = None,
            Action::Dismiss => self.notice = None,
            Action::Tool(action) => (self.tools.reduce)(self, action),
        }
        self.settle();
    }

    /// Draws the consequences of whatever has changed.
    pub fn settle(&mut self) {
        self.progress.has_watched |= self.session.is_at_end();
        (self.tools.settle)(self);
    }

    /// What is worked out once for the run on screen.
    pub fn derived(&self) -> Rc<Derived> {
        let mut derived = self.derived.borrow_mut();
        if !derived.is_of(self.session.story()) {
            *derived = Derived::new(self.session.story());
        }
        derived.clone()
    }

    pub fn fail(&mut self, error: impl std::fmt::Display) {
        self.notice = Some(Notice::failure(error));
    }

    /// Makes a change of the person's own, unless it would leave the scenario past a limit.
    pub fn change(&mut self, scenario: Scenario, gesture: Gesture) {
        match scenario.check() {
            Ok(()) => {
                self.session.change(scenario, gesture);
                self.carry_on();
            }
            Err(mistake) => self.fail(mistake),
        }
    }

    fn edit(&mut self, edits: &[Edit], gesture: Gesture) {
        match self.session.edit(edits, gesture) {
            Ok(()) => self.carry_on(),
            Err(error) => self.fail(error),
        }
    }

    /// Playback that ran out goes on, if a change has given it more to play.
    fn carry_on(&mut self) {
        self.notice = None;
        self.player.is_playing |= self.player.has_run_out && !self.session.is_at_end();
    }

    fn set(&mut self, setting: Setting) {
        let edits = match self.session.focus() {
            Some(focus) => NamedEdit::Turn(setting).edits(&self.session.scenario, focus),
            None => vec![Edit::Set(setting)],
        };
        self.edit(&edits, Gesture::Sliding(setting.knob()));
    }

    /// Takes a fix, and plays from where it acts.
    fn take_fix(&mut self, scenario: Scenario, acts_at: Millis) {
        self.change(scenario, Gesture::Single);

        let story = self.session.story();
        let time = story.run().origin + acts_at;
        let step = story.steps.partition_point(|step| step.at < time);
        self.session.go_to(step);
        self.player.begin_step();
        self.player.is_playing = !self.session.is_at_end();
    }

    /// Runs a button's line at the playhead, and shows the line. Gives whether it succeeded: one that fails is not kept.
    fn run(&mut self, command: &str) -> bool {
        let out = match self.session.act(command) {
            Ok(Some(line)) => self.session.story().run().lines[line].out.clone(),
            Ok(None) => Default::default(),
            Err(Stale) => {
                self.notice = Some(Notice::Stale);
                return false;
            }
        };

        let has_succeeded = out.exit == 0;
        if !has_succeeded && !out.acted {
            self.session.retract();
        }
        self.player.begin_step();
        self.player.is_playing |= out.acted;
        self.notice = Some(Notice::ran(command, &out));
        self.terminal.note(command, out);
        has_succeeded
    }

    fn pick(&mut self, hit: Hit) {
        let cluster = self.session.cluster();
        match hit {
            // A card can still be fading out when the playhead has gone back before its pod.
            Hit::Pod(pod) | Hit::OutdatedPod(pod) if pod.index() >= cluster.pods.len() => {}
            Hit::Pod(pod) => self.selected = Some(Selected::Pod(pod)),
            Hit::Node(node) => self.selected = Some(Selected::Node(node)),
            Hit::OutdatedPod(pod) => {
                _ = self.run(&super::screen::inspector::deletion(cluster, pod))
            }
            Hit::Divider => {}
        }
    }
}
