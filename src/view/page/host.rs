//! What the page needs of a browser. Tests give it one of their own.

use crate::view::work::Store;

/// What a browser answers at once.
pub trait Host {
    /// Shared by all tabs.
    fn shared_store(&self) -> &dyn Store;
    /// This tab's own, which lasts through a reload.
    fn tab_store(&self) -> &dyn Store;
    /// A fresh id, unlike any other tab's.
    fn tab_id(&self) -> String;
    /// The whole URL.
    fn address(&self) -> String;
    /// `fragment` begins with `#`.
    fn set_fragment(&self, fragment: &str, visit: Visit);
    /// Milliseconds since 1970.
    fn date(&self) -> u64;
    /// Milliseconds on a clock that never goes back.
    fn now(&self) -> f64;
    fn prefers_stillness(&self) -> bool;
}

/// Whether Back returns to the address before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visit {
    New,
    Same,
}

/// What takes a browser time, or may be refused. The outcome comes back as an action.
#[derive(Debug, PartialEq)]
pub enum Effect {
    FetchLesson(String),
    FetchFidelity,
    Copy(String),
    Download { name: &'static str, text: String },
}
