//! The pieces that the page and the element are put together from. Each shows its props and reports actions.

pub mod chart;
pub mod cluster;
pub mod drawing;
pub mod editor;
pub mod faults;
pub mod findings;
pub mod inputs;
pub mod lesson;
pub mod narration;
pub mod notices;
pub mod panels;
pub mod settings;
pub mod stage;
pub mod summary;
pub mod terminal;
pub mod text;
pub mod transport;
pub mod upcoming;
pub mod workload;

use yew::{Callback, MouseEvent};

/// A click handler that sends one action.
pub fn sends<A: Clone + 'static>(
    on_action: &Callback<A>,
    action: impl Into<A>,
) -> Callback<MouseEvent> {
    let action = action.into();
    on_action.reform(move |_| action.clone())
}

/// The value of an ARIA state.
pub fn aria(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}
