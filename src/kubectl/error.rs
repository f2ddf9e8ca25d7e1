//! Why a command failed. `Display` gives the whole line that goes to standard error.

use super::args::FlagError;
use super::print::jsonpath;
use super::shell::filters::FilterError;
use crate::api::{Kind, Refusal};
use crate::model::limits;
use crate::model::text::grouped;
use crate::yaml;
use std::fmt::{self, Display};
use std::rc::Rc;

pub type Outcome<T = ()> = Result<T, Error>;

/// A `String` here is a message to print. Nothing reads it back.
#[derive(Debug)]
pub enum Error {
    /// The command is written wrongly, whatever the cluster holds.
    Usage(String),
    Flag(FlagError),
    /// The command is well formed, but does not apply to this object, or not in its present state.
    Inapplicable(String),
    /// A real kubectl or shell would do it, and the playground does not.
    Unsupported(String),
    /// Only the full toolbox can say what becomes of this command.
    NeedsFullToolbox,
    Limit(Limit),
    TimedOut,

    NotFound {
        kind: Rc<Kind>,
        name: String,
    },
    AlreadyExists {
        kind: Rc<Kind>,
        name: String,
    },
    /// The API server could not decode a document, or found it invalid.
    Invalid {
        refusal: Refusal,
        request: Option<Request>,
    },
    /// Any other refusal by the API server.
    Server {
        reason: StatusReason,
        request: Option<Request>,
        message: String,
    },

    Yaml {
        file: Rc<str>,
        error: yaml::SyntaxError,
    },
    /// kubectl's own check of a file, before it sends anything.
    Validation {
        file: Rc<str>,
        message: String,
    },
    JsonPath(jsonpath::Error),
    Filter(FilterError),
}

/// The API server's category for a refusal.
#[derive(Clone, Copy, Debug)]
pub enum StatusReason {
    BadRequest,
    Forbidden,
    NotFound,
}

/// What kubectl was doing with a file when the server refused.
#[derive(Clone, Debug)]
pub enum Request {
    Create(Rc<str>),
    Update(Rc<str>),
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    SimulatedTime,
    TextLength,
    Words,
    Stored,
}

impl Error {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn inapplicable(message: impl Display) -> Self {
        Self::Inapplicable(message.to_string())
    }

    pub fn unsupported(message: impl Display) -> Self {
        Self::Unsupported(message.to_string())
    }

    pub fn not_found(kind: &Rc<Kind>, name: &str) -> Self {
        Self::NotFound {
            kind: kind.clone(),
            name: name.to_owned(),
        }
    }

    pub fn server(reason: StatusReason, message: String) -> Self {
        Self::Server {
            reason,
            request: None,
            message,
        }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Usage(message) | Self::Inapplicable(message) | Self::Unsupported(message) => {
                write!(out, "error: {message}")
            }
            Self::Flag(error) => write!(out, "error: {error}"),
            Self::NeedsFullToolbox => write!(out, "error: this command is not loaded"),
            Self::Limit(limit) => write!(out, "error: {limit}"),
            Self::TimedOut => write!(out, "error: timed out waiting for the condition"),
            Self::NotFound { kind, name } => {
                let resource = kind.qualified_plural();
                write!(
                    out,
                    "Error from server (NotFound): {resource} \"{name}\" not found"
                )
            }
            Self::AlreadyExists { kind, name } => {
                write!(
                    out,
                    "Error from server (AlreadyExists): {}",
                    already_exists(kind, name)
                )
            }
            Self::Invalid { refusal, request } => {
                out.write_str(&refusal.printed(&context(request)))
            }
            Self::Server {
                reason,
                request,
                message,
            } => {
                write!(
                    out,
                    "Error from server ({reason:?}): {}{message}",
                    context(request)
                )
            }
            Self::Yaml { file, error } => {
                let line = error.line;
                write!(
                    out,
                    "error: error parsing {file}: yaml: line {line}: {error}"
                )
            }
            Self::Validation { file, message } => {
                write!(out, "error validating \"{file}\": {message}")
            }
            Self::JsonPath(jsonpath::Error::Syntax(error)) => {
                write!(out, "error parsing jsonpath: {error}")
            }
            Self::JsonPath(error) => write!(out, "error: {error}"),
            Self::Filter(error) => write!(out, "error: {error}"),
        }
    }
}

/// The server's words for a name that is taken.
pub fn already_exists(kind: &Kind, name: &str) -> String {
    format!("{} \"{name}\" already exists", kind.qualified_plural())
}

fn context(request: &Option<Request>) -> String {
    match request {
        Some(Request::Create(file)) => format!("error when creating \"{file}\": "),
        Some(Request::Update(file)) => format!("error when updating \"{file}\": "),
        None => String::new(),
    }
}

impl Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SimulatedTime => {
                let days = limits::SIMULATED / (24 * 3600 * crate::model::SECOND);
                write!(
                    out,
                    "this sleep passes the limit of {days} days of simulated time"
                )
            }
            Self::TextLength => {
                let bytes = grouped(limits::TEXT_BYTES as u64);
                write!(out, "the text is over the limit of {bytes} bytes")
            }
            Self::Words => {
                let words = grouped(limits::WORDS as u64);
                write!(out, "the command is over the limit of {words} words")
            }
            Self::Stored => {
                let bytes = grouped(limits::STORED_BYTES as u64);
                write!(
                    out,
                    "this passes the limit of {bytes} bytes written to variables and files"
                )
            }
        }
    }
}

impl From<FlagError> for Error {
    fn from(error: FlagError) -> Self {
        Self::Flag(error)
    }
}

impl From<jsonpath::Error> for Error {
    fn from(error: jsonpath::Error) -> Self {
        Self::JsonPath(error)
    }
}

impl From<FilterError> for Error {
    fn from(error: FilterError) -> Self {
        Self::Filter(error)
    }
}
