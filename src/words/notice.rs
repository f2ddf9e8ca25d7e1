//! What the interface says after an action.

use crate::kubectl::Output;
use crate::scenario::Knob;
use crate::scenario::import::Assumption;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// A button's line, and the first line that it printed.
    Ran {
        command: String,
        printed: String,
        has_failed: bool,
    },
    Copied,
    SecretsBlanked,
    ScriptRestarted,
    Imported {
        assumptions: usize,
    },
    /// The manifests hold a workload, or something that steers one, that is not simulated.
    ImportedInPart(Box<Assumption>),
    WatchStopped,

    /// The run on screen is not that of the text, so no command can join it.
    Stale,
    NotAnAmount(Knob),
    /// Holds what was typed.
    NotANumber(String),
    /// Holds the resource's name.
    NotAQuantity(&'static str),
    LessonMissing(String),
    FileUnreadable(String),
    DownloadRefused,
    /// An error that has its own words.
    Failure(String),
}

impl Notice {
    pub fn ran(command: &str, out: &Output) -> Self {
        let has_failed = out.exit != 0;
        let printed = if has_failed { &out.stderr } else { &out.stdout };
        Self::Ran {
            command: command.to_owned(),
            printed: printed.lines().next().unwrap_or_default().to_owned(),
            has_failed,
        }
    }

    pub fn failure(error: impl fmt::Display) -> Self {
        Self::Failure(error.to_string())
    }

    pub fn is_error(&self) -> bool {
        match self {
            Self::Ran { has_failed, .. } => *has_failed,
            Self::Copied
            | Self::SecretsBlanked
            | Self::ScriptRestarted
            | Self::Imported { .. }
            | Self::ImportedInPart(_)
            | Self::WatchStopped => false,
            Self::Stale
            | Self::NotAnAmount(_)
            | Self::NotANumber(_)
            | Self::NotAQuantity(_)
            | Self::LessonMissing(_)
            | Self::FileUnreadable(_)
            | Self::DownloadRefused
            | Self::Failure(_) => true,
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ran {
                command, printed, ..
            } => write!(out, "`$ {command}` {printed}"),
            Self::Copied => write!(out, "Copied."),
            Self::SecretsBlanked => write!(
                out,
                "The values of Secrets were blanked, as the playground never needs them."
            ),
            Self::ScriptRestarted => {
                write!(
                    out,
                    "The script starts afresh. Its earlier lines are kept in the Script tab, as comments."
                )
            }
            Self::ImportedInPart(skipped) => write!(
                out,
                "{skipped} The Cluster tab lists all that the import assumed."
            ),
            Self::Imported { assumptions } => write!(
                out,
                "The cluster is fitted to your manifest. The Cluster tab lists {assumptions} assumptions, \
                 and lets you change them."
            ),
            Self::WatchStopped => write!(out, "(stopped, because the run changed)"),
            Self::Stale => write!(
                out,
                "Fix the manifest first: the run on screen is out of date."
            ),
            Self::NotAnAmount(knob) if knob.takes_percent() => {
                write!(
                    out,
                    "`{}` takes a whole number, or a percentage such as 25%.",
                    knob.name()
                )
            }
            Self::NotAnAmount(knob) => write!(out, "`{}` takes a whole number.", knob.name()),
            Self::NotANumber(typed) => write!(out, "“{typed}” is not a number, such as 5 or 0.5."),
            Self::NotAQuantity(resource) => write!(
                out,
                "Write {resource} like 2, 500m or 4Gi, or leave it empty for no limit."
            ),
            Self::LessonMissing(name) => write!(out, "The lesson “{name}” could not be loaded."),
            Self::FileUnreadable(name) => write!(out, "{name} could not be read."),
            Self::DownloadRefused => write!(out, "This browser would not save the file."),
            Self::Failure(message) => write!(out, "{message}"),
        }
    }
}
