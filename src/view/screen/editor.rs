//! The editor's tabs, and the open text with its problems and marked lines.

use super::cluster::{self, Surroundings};
use crate::api::manifest::Problem;
use crate::kubectl::shell::Statement;
use crate::scenario::Line;
use crate::view::diff;
use crate::view::highlight::Language;
use crate::view::state::{Playground, Tab};

#[derive(Clone, PartialEq)]
pub struct Files {
    pub tabs: Vec<TabButton>,
    pub pane: Pane,
}

#[derive(Clone, PartialEq)]
pub struct TabButton {
    pub tab: Tab,
    pub is_open: bool,
    pub has_problems: bool,
}

#[derive(Clone, PartialEq)]
pub enum Pane {
    Cluster(Surroundings),
    Text(Document),
}

#[derive(Clone, PartialEq)]
pub struct Document {
    pub tab: Tab,
    pub role: Role,
    pub text: Text,
    pub problems: Vec<Problem>,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// What a text is to the run.
#[derive(Clone, PartialEq)]
pub enum Role {
    /// The manifest that the script applies over a running one.
    Next,
    /// A manifest that setup applies.
    Running,
    Commands,
    Draft {
        command: String,
    },
    Other,
}

#[derive(Clone, PartialEq)]
pub struct Text {
    pub content: String,
    pub language: Language,
    /// Whether the playground's undo covers it.
    pub has_history: bool,
    marks: Vec<MarkedLine>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Error,
    /// It decided the step on stage.
    Deciding,
    /// From the running manifest.
    Differs,
}

#[derive(Clone, Copy, PartialEq)]
struct MarkedLine {
    /// Counted from 1.
    line: usize,
    mark: Mark,
}

impl Text {
    pub fn marks_on(&self, line: usize) -> impl Iterator<Item = Mark> {
        self.marks
            .iter()
            .filter(move |marked| marked.line == line)
            .map(|marked| marked.mark)
    }

    /// The line to scroll to.
    pub fn revealed_line(&self) -> Option<usize> {
        self.marks
            .iter()
            .find(|marked| marked.mark != Mark::Differs)
            .map(|marked| marked.line)
    }
}

pub fn files(state: &Playground) -> Files {
    let open = state.open_tab();
    let button = |tab: Tab| {
        let is_script = tab == Tab::Script;
        TabButton {
            is_open: tab == open || is_script && open == Tab::Setup,
            has_problems: !problems(state, &tab).is_empty()
                || is_script && !problems(state, &Tab::Setup).is_empty(),
            tab,
        }
    };
    let tabs = state.tabs().into_iter().map(button).collect();

    let pane = match open {
        Tab::Cluster => Pane::Cluster(cluster::surroundings(&state.session)),
        tab => Pane::Text(document(state, tab)),
    };
    Files { tabs, pane }
}

fn document(state: &Playground, tab: Tab) -> Document {
    let role = role(state, &tab);
    let problems = problems(state, &tab);
    let mut marks: Vec<_> = problems
        .iter()
        .map(|problem| MarkedLine {
            line: problem.line,
            mark: Mark::Error,
        })
        .collect();
    if let Tab::File(name) = &tab {
        marks.extend(manifest_marks(state, name));
    }

    let text = Text {
        content: state.text_in(&tab),
        language: if role == Role::Commands {
            Language::Shell
        } else {
            Language::Yaml
        },
        has_history: !matches!(role, Role::Draft { .. }),
        marks,
    };
    let history = &state.session.history;
    Document {
        tab,
        role,
        text,
        problems,
        can_undo: history.can_undo(),
        can_redo: history.can_redo(),
    }
}

fn role(state: &Playground, tab: &Tab) -> Role {
    let scenario = &state.session.scenario;
    let pair = state
        .session
        .focus()
        .filter(|focus| focus.running.is_some() && focus.running != focus.next);
    match tab {
        Tab::Draft(command) => Role::Draft {
            command: command.clone(),
        },
        Tab::Setup | Tab::Script => Role::Commands,
        Tab::File(name) if pair.is_some_and(|focus| focus.next.as_ref() == Some(name)) => {
            Role::Next
        }
        Tab::File(name) if scenario.files_named_in(&scenario.setup).contains(name) => Role::Running,
        Tab::File(_) | Tab::Cluster => Role::Other,
    }
}

fn problems(state: &Playground, tab: &Tab) -> Vec<Problem> {
    let session = &state.session;
    let run = &session.latest.run;
    match tab {
        Tab::File(name) => {
            let own = session
                .problems
                .iter()
                .filter(|problem| problem.file == *name)
                .cloned();
            own.chain(session.scenario.remarks(name)).collect()
        }
        Tab::Script => run
            .statements
            .iter()
            .zip(&run.lines)
            .filter_map(|(statement, line)| failure(statement, line))
            .collect(),
        Tab::Setup => run
            .setup_lines
            .iter()
            .filter_map(|setup| failure(&setup.statement, &setup.line))
            .collect(),
        Tab::Draft(_) | Tab::Cluster => Vec::new(),
    }
}

fn failure(statement: &Statement, line: &Line) -> Option<Problem> {
    let message = if line.out.skipped {
        "skipped: its pod does not exist in this run"
    } else if line.out.exit != 0 {
        line.out
            .stderr
            .lines()
            .next()
            .unwrap_or("it exits with code 1")
    } else {
        return None;
    };
    Some(Problem {
        file: String::new(),
        line: statement.lines.start + 1,
        message: message.to_owned(),
        hint: None,
    })
}

/// The lines that decided this step, and those that differ from the running manifest.
fn manifest_marks(state: &Playground, name: &str) -> Vec<MarkedLine> {
    let session = &state.session;
    let scenario = &session.scenario;
    let Some(focus) = session.focus().filter(|focus| focus.file() == Some(name)) else {
        return Vec::new();
    };

    let mut marks = Vec::new();
    if !state.hides_causes() {
        let fields = session.story().deciding_fields(session.moment.step);
        let lines = fields
            .iter()
            .filter_map(|field| focus.line(scenario, name, &field.path(focus.kind)));
        marks.extend(lines.map(|line| MarkedLine {
            line,
            mark: Mark::Deciding,
        }));
    }
    if let Some(running) = &focus.running {
        let changed = diff::rows(scenario.file(running), scenario.file(name))
            .into_iter()
            .filter(|row| row.changed);
        marks.extend(changed.filter_map(|row| row.new).map(|index| MarkedLine {
            line: index + 1,
            mark: Mark::Differs,
        }));
    }
    marks
}
