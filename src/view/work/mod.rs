//! Work that is kept in the browser.
//!
//! An example, a lesson or a link is never written over: the first edit starts a piece of work with an address of its
//! own. The [`Library`] holds the pieces, and each tab has a [`Keeper`] that decides when to write and when to follow.

mod address;
mod keeper;
mod library;
mod record;
mod saved_view;
mod search;
mod store;

pub use address::Address;
pub use keeper::{Keeper, Outcome};
pub use library::{Entry, Library, OpenError, RenameError};
pub use record::Work;
pub use saved_view::{SavedView, Screen, Workload};
pub use search::{Limit, LimitError, SearchSettings};
pub use store::{Store, StoreError};
