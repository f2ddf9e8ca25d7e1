//! The commands that scripts and the terminal share: a small shell, `kubectl`, and `sim`.

mod args;
mod editing;
mod error;
mod files;
mod flag;
pub mod print;
mod roles;
pub mod shell;
mod submit;
mod targets;
mod verbs;
mod watch;

pub use editing::{EditRequest, Saving};
pub use flag::Flag;
pub use roles::{Role, roles};
pub use verbs::{CORE, FULL, Operands, Toolbox, Verb, completions, is_known_flag, is_verb};
pub use watch::{Poll, Watch};

use crate::api::manifest::{Manifest, Problem};
use crate::cluster::Cluster;
use crate::model::{Entry, Intent, limits};
use error::{Error, Outcome};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

/// What a shell keeps between commands.
#[derive(Clone, Default)]
pub struct Env {
    pub files: BTreeMap<String, Rc<Manifest>>,
    pub variables: BTreeMap<String, String>,
    /// All that has been written to files and variables, whether or not it is still there.
    pub stored_bytes: usize,
    /// From `kubectl config set-context --current --namespace`.
    pub namespace: Option<String>,
    /// `$?`.
    pub exit: u8,
}

/// What a command printed, and what its caller needs to know about it.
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

impl Output {
    /// Prints a line on standard output.
    pub fn say(&mut self, line: &str) {
        self.stdout.push_str(line);
        self.stdout.push('\n');
    }

    /// Prints a line on standard error.
    pub fn warn(&mut self, line: &str) {
        self.stderr.push_str(line);
        self.stderr.push('\n');
    }

    /// Prints `error: ` and the cause, and exits with 1. For failures that arise outside a command.
    pub fn fail(&mut self, cause: impl Display) {
        self.warn(&format!("error: {cause}"));
        self.exit = 1;
    }

    /// Prints a command's error, and exits with 1.
    fn report(&mut self, error: Error) {
        self.needs_full_toolbox |= matches!(error, Error::NeedsFullToolbox);
        self.warn(&error.to_string());
        self.exit = 1;
    }

    /// Reports a failure and carries on, as kubectl does with each of several objects.
    fn attempt(&mut self, outcome: Outcome) {
        if let Err(error) = outcome {
            self.report(error);
        }
    }

    pub fn printed_bytes(&self) -> usize {
        self.stdout.len() + self.stderr.len()
    }

    fn has_failed(&self) -> bool {
        self.exit != 0
    }

    /// Takes in the output of a later command, whose exit code and watch then stand for both.
    pub fn absorb(&mut self, later: Self) {
        // A script is cut off at this limit, but a line that the terminal tries out is not.
        if self.printed_bytes() <= limits::OUTPUT_BYTES {
            self.stdout += &later.stdout;
            self.stderr += &later.stderr;
        }
        self.problems.extend(later.problems);
        self.acted |= later.acted;
        self.skipped |= later.skipped;
        self.needs_full_toolbox |= later.needs_full_toolbox;
        if later.intent != Intent::Plain {
            self.intent = later.intent;
        }

        self.exit = later.exit;
        self.watch = later.watch;
        self.edit = later.edit;
    }
}
