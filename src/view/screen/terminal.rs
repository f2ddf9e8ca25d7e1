//! What the terminal has printed, and its prompt.

use super::Same;
use crate::kubectl::completions;
use crate::view::Moment;
use crate::view::state::{Playground, Prompt};
use crate::view::terminal::Entry;
use std::rc::Rc;

/// Of one command's output. The start of a longer one is dropped, as a terminal's scrollback does.
const MOST_BYTES: usize = 200_000;

#[derive(Clone, PartialEq)]
pub struct Screen {
    pub entries: Rc<[Printed]>,
    pub prompt: Prompt,
    moment: Same<Moment>,
}

#[derive(PartialEq)]
pub struct Printed {
    pub command: String,
    pub stdout: String,
    pub stderr: String,
    pub is_watching: bool,
}

impl Screen {
    /// Whether Tab has anything to add that is not on show already.
    pub fn can_complete(&self) -> bool {
        let Prompt {
            text,
            completions: shown,
            ..
        } = &self.prompt;
        let machine = &self.moment.machine;
        !text.is_empty()
            && shown.is_empty()
            && !completions(&machine.cluster, &machine.env, text).is_empty()
    }
}

pub fn screen(state: &Playground) -> Screen {
    Screen {
        entries: state.terminal.entries.iter().map(printed).collect(),
        prompt: state.prompt.clone(),
        moment: Same(state.session.moment.clone()),
    }
}

fn printed(entry: &Entry) -> Printed {
    let stdout = &entry.out.stdout;
    let start = stdout.ceil_char_boundary(stdout.len().saturating_sub(MOST_BYTES));
    Printed {
        command: entry.command.clone(),
        stdout: stdout[start..].to_owned(),
        stderr: entry.out.stderr.clone(),
        is_watching: entry.is_watching(),
    }
}
