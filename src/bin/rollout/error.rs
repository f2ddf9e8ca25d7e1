//! Why a command could not do its work.

use rollout::api::manifest::Problem;
use rollout::insight::NoVerdict;
use rollout::insight::sweep::SweepError;
use std::{fmt, io};

pub enum Error {
    Open {
        file: String,
        cause: io::Error,
    },
    /// The file opens, and is not text.
    Decode {
        file: String,
        cause: io::Error,
    },
    Invalid(Problem),
    NoSuchWorkload {
        file: String,
        name: String,
        choices: Vec<String>,
    },
    AmbiguousWorkload {
        name: String,
        choices: Vec<String>,
    },
    NoWorkload,
    /// The run was cut off, or its setup failed.
    Unjudged(NoVerdict),
    NoSuchStep {
        steps: usize,
    },
    Sweep(SweepError),
}

/// Why a flag's value is refused.
#[derive(Debug)]
pub enum FlagError {
    NotAnAmount,
    NotTwoSettings,
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem)
    }
}

impl From<SweepError> for Error {
    fn from(error: SweepError) -> Self {
        Self::Sweep(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open { file, cause } => write!(out, "{file}: {cause}"),
            Self::Decode { file, cause } => write!(out, "{file}: {cause}; save it as UTF-8"),
            Self::Invalid(problem) => problem.fmt(out),
            Self::NoSuchWorkload {
                file,
                name,
                choices,
            } => {
                write!(out, "{file} has no workload called {name}")?;
                if !choices.is_empty() {
                    write!(out, "; it has {}", choices.join(", "))?;
                }
                Ok(())
            }
            Self::AmbiguousWorkload { name, choices } => write!(
                out,
                "--workload {name} is ambiguous; write {}",
                choices.join(" or ")
            ),
            Self::Unjudged(reason) => write!(out, "There is no verdict. {reason}"),
            Self::NoWorkload => out.write_str("the scenario has no workload"),
            Self::NoSuchStep { steps } => write!(out, "this run has steps 1 to {steps}"),
            Self::Sweep(error) => error.fmt(out),
        }
    }
}

impl fmt::Display for FlagError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotAnAmount => "write a whole number or a percentage",
            Self::NotTwoSettings => "write two settings, such as minReadySeconds,preStop",
        })
    }
}

impl std::error::Error for FlagError {}
