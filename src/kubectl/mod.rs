//! The commands that scripts and the terminal share: a small shell, `kubectl`, and `sim`.

mod args;
mod editing;
pub mod print;
pub mod shell;
mod submit;
mod targets;
mod verbs;
mod watch;

pub use args::{Role, roles};
pub use editing::{EditRequest, Saving};
pub use verbs::{CORE, FULL, Toolbox, completions, is_known_flag, is_verb};
pub use watch::{Poll, Watch};

use crate::api::manifest::{Manifest, Problem};
use crate::cluster::Cluster;
use crate::model::{Entry, Intent};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What a shell keeps between commands.
#[derive(Clone, Default)]
pub struct Env {
    pub files: BTreeMap<String, Rc<Manifest>>,
    pub variables: BTreeMap<String, String>,
    /// From `kubectl config set-context --current --namespace`.
    pub namespace: Option<String>,
    /// `$?`.
    pub exit: u8,
}

#[derive(Clone, Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub exit: u8,
    /// Errors that belong at a line of a file.
    pub problems: Vec<Problem>,
    /// It changed the cluster or the shell, so it belongs in the script.
    pub acted: bool,
    pub intent: Intent,
    /// It names a pod that this run does not have.
    pub skipped: bool,
    /// It needs a command that the toolbox in use leaves out.
    pub needs_full_toolbox: bool,
    /// The command has not ended.
    pub watch: Option<Watch>,
    pub edit: Option<EditRequest>,
}

/// One command at work.
pub struct Call<'a> {
    pub cluster: &'a mut Cluster,
    pub env: &'a mut Env,
    /// May run past the present; readers stop at the cluster's tick.
    pub journal: &'a [Entry],
    pub toolbox: &'static Toolbox,
    pub stdin: String,
    pub out: Output,
}

/// An error is what goes to standard error.
type Outcome<T = ()> = Result<T, String>;

impl Output {
    pub fn say(&mut self, line: &str) {
        self.stdout.push_str(line);
        self.stdout.push('\n');
    }

    pub fn warn(&mut self, line: &str) {
        self.stderr.push_str(line);
        self.stderr.push('\n');
    }

    pub fn fail(&mut self, message: impl std::fmt::Display) {
        let message = message.to_string();
        let is_worded = ["Error from server", "The ", "error"]
            .iter()
            .any(|start| message.starts_with(start));
        self.warn(&if is_worded {
            message.to_owned()
        } else {
            format!("error: {message}")
        });
        self.exit = 1;
    }

    /// Takes in the output of a later command, whose exit code and watch then stand for both.
    pub fn absorb(&mut self, later: Self) {
        self.stdout += &later.stdout;
        self.stderr += &later.stderr;
        self.problems.extend(later.problems);
        self.acted |= later.acted;
        if later.intent != Intent::Plain {
            self.intent = later.intent;
        }
        self.skipped |= later.skipped;
        self.needs_full_toolbox |= later.needs_full_toolbox;
        (self.exit, self.watch, self.edit) = (later.exit, later.watch, later.edit);
    }
}

impl Call<'_> {
    /// Reports a failure and carries on, as kubectl does with each of several objects.
    fn attempt(&mut self, outcome: Outcome) {
        if let Err(message) = outcome {
            self.out.fail(&message);
        }
    }
}
