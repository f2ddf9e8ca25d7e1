//! Everything that a person can do to a playground.

use super::{Entry, Panel, Tab};
use crate::insight::RuleId;
use crate::model::{Millis, SetId};
use crate::scenario::{Edit, Scenario, Setting};
use crate::view::chart::Subject;
use crate::view::stage::{Grouping, Hit};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Playback(Playback),
    /// A slider's move.
    Set(Setting),
    /// What was typed in a box for one value.
    Enter(Entry, String),
    Edit(Vec<Edit>),
    /// Whether every container answers requests until it exits.
    ServeAfterSigterm(bool),
    /// A scenario with a fix in it, which first acts this long after the script begins.
    Take {
        scenario: Rc<Scenario>,
        acts_at: Millis,
    },
    /// A line for the script, at the playhead.
    Run(String),
    Undo,
    Redo,
    ShowWorkload(SetId),
    Group(Grouping),
    /// A click on the stage.
    Pick(Hit),
    Deselect,
    /// Closes the notice.
    Dismiss,
    Tool(ToolAction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Playback {
    Play,
    Pause,
    Toggle,
    /// A step past the last is the last.
    GoTo(usize),
    StepBy(isize),
    Seek(Millis),
    NextSpeed,
    /// The step's time on screen is up.
    Advance,
    /// Playback rests while nobody can see it.
    SetVisible(bool),
}

/// What only the parts of the full module send.
#[derive(Clone, Debug, PartialEq)]
pub enum ToolAction {
    Editor(EditorAction),
    Terminal(TerminalAction),
    Lesson(LessonAction),
    Chart(Subject),
    OpenPanel(Panel),
    OpenFinding(Option<RuleId>),
    /// Takes the statement of this index out of the script.
    DropCommand(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum EditorAction {
    Open(Tab),
    /// The whole text of the open tab.
    Write(String),
    StartNextRollout,
    /// These two hold the command that opened the draft.
    SaveDraft(String),
    DropDraft(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TerminalAction {
    /// The whole text at the prompt.
    Type(String),
    Submit,
    RecallEarlier,
    RecallLater,
    Complete,
    StopWatching,
    /// Ctrl+C: stops a watch, and drops what was typed.
    Interrupt,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LessonAction {
    /// Picks one of the prediction's options.
    Predict(usize),
    Hint,
    Solve,
    StartOver,
}

impl From<Playback> for Action {
    fn from(action: Playback) -> Self {
        Self::Playback(action)
    }
}

impl From<ToolAction> for Action {
    fn from(action: ToolAction) -> Self {
        Self::Tool(action)
    }
}

impl From<EditorAction> for Action {
    fn from(action: EditorAction) -> Self {
        ToolAction::Editor(action).into()
    }
}

impl From<TerminalAction> for Action {
    fn from(action: TerminalAction) -> Self {
        ToolAction::Terminal(action).into()
    }
}

impl From<LessonAction> for Action {
    fn from(action: LessonAction) -> Self {
        ToolAction::Lesson(action).into()
    }
}
