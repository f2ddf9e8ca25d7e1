//! The fragment of the page's URL.

use crate::scenario::{Link, LinkError};

/// What a fragment asks the page to open.
#[derive(Debug, PartialEq)]
pub enum Address {
    /// No fragment: the latest work, or else the first example.
    Bare,
    /// A piece of work, by its id.
    Work(String),
    /// `beat` counts from 1.
    Lesson { name: String, beat: Option<usize> },
    /// The name is empty if the fragment means nothing.
    Example(String),
    /// A shared moment, or why it can't be read.
    Shared(Box<Result<Link, LinkError>>),
}

impl Address {
    pub fn parse(fragment: &str) -> Self {
        let fragment = fragment.trim_start_matches('#');
        let parameter = |name: &str| {
            fragment
                .split('&')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
        };

        if fragment.is_empty() {
            Self::Bare
        } else if let Some(name) = parameter("lesson") {
            Self::Lesson {
                name: name.to_owned(),
                beat: parameter("beat").and_then(|beat| beat.parse().ok()),
            }
        } else if let Some(id) = parameter("work") {
            Self::Work(id.to_owned())
        } else if let Some(link) = Link::read_fragment(fragment) {
            Self::Shared(Box::new(link))
        } else {
            Self::Example(parameter("example").unwrap_or_default().to_owned())
        }
    }

    /// The fragment, with its `#`, that opens a piece of work.
    pub fn of_work(id: &str) -> String {
        format!("#work={id}")
    }
}
