//! The editor, the terminal, the panels and lessons. The light module has none, and so links none of their code.

use super::{Playground, ToolAction};
use crate::view::Gesture;
use serde::{Deserialize, Serialize};

pub struct Tools {
    pub(super) reduce: fn(&mut Playground, ToolAction),
    pub(super) settle: fn(&mut Playground),
}

impl Tools {
    pub const NONE: Self = Self {
        reduce: |_, _| {},
        settle: |_| {},
    };
    pub const ALL: Self = Self { reduce, settle };
}

/// The tabs of details beside the stage. Links and saved work hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Panel {
    Steps,
    Status,
    History,
    Objects,
    Events,
}

impl Panel {
    pub const ALL: [Self; 5] = [
        Self::Steps,
        Self::Status,
        Self::History,
        Self::Objects,
        Self::Events,
    ];
}

fn reduce(state: &mut Playground, action: ToolAction) {
    match action {
        ToolAction::Editor(action) => state.reduce_editor(action),
        ToolAction::Terminal(action) => state.reduce_terminal(action),
        ToolAction::Lesson(action) => state.reduce_lesson(action),
        ToolAction::Chart(subject) => state.chart = subject,
        ToolAction::OpenFinding(rule) => state.open_finding = rule,
        ToolAction::DropCommand(statement) => drop_command(state, statement),
        ToolAction::OpenPanel(panel) => {
            state.panel = Some(panel);
            state.selected = None;
        }
    }
}

fn drop_command(state: &mut Playground, statement: usize) {
    if let Some(scenario) = state.session.latest.run.without_statement(statement) {
        state.change(scenario, Gesture::Single);
    }
}

fn settle(state: &mut Playground) {
    state.terminal.follow(&state.session);
    state.judge_challenge();
}
