//! The pieces of work in a store, their names, and the lessons that are done.

use super::{Store, StoreError};
use crate::api::Json;
use crate::model::order;
use crate::scenario::ContentError;
use serde_json::Value;
use std::cmp::Reverse;
use std::fmt;

const WORK: &str = "rollout-playground.work.";
/// A name has a key of its own, so that renaming never conflicts with an edit.
const NAME: &str = "rollout-playground.name.";
const DONE: &str = "rollout-playground.done.";
const LATEST: &str = "rollout-playground.latest";

/// What all tabs share.
#[derive(Clone, Copy)]
pub struct Library<'a>(pub &'a dyn Store);

/// A piece of work, as a list shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: String,
    /// No two entries have the same.
    pub name: String,
    /// When it was last edited, in milliseconds since 1970.
    pub edited: u64,
}

#[derive(Debug, PartialEq)]
pub enum OpenError {
    Missing,
    Damaged(ContentError),
}

#[derive(Debug, PartialEq)]
pub enum RenameError {
    Empty,
    Taken(String),
    Deleted,
    Store(StoreError),
}

impl Library<'_> {
    /// Every piece, the last edited first. One that was stored without a name is called after its title.
    pub fn entries(self) -> Vec<Entry> {
        let mut ids: Vec<String> = self
            .0
            .keys()
            .iter()
            .filter_map(|key| key.strip_prefix(WORK))
            .map(str::to_owned)
            .collect();
        // Names that were given have first claim, and then older pieces.
        ids.sort_by_cached_key(|id| (self.given_name(id).is_none(), id.clone()));

        let mut entries = Vec::new();
        for id in ids {
            let Some(text) = self.text(&id) else { continue };
            let stored: Value = serde_json::from_str(&text).unwrap_or_default();
            let wanted = self
                .given_name(&id)
                .unwrap_or_else(|| stored.owned("scenario.title"));
            // An id is the time at which the piece began.
            let edited = stored["view"]["edited"]
                .as_u64()
                .or(id.parse().ok())
                .unwrap_or(0);
            entries.push(Entry {
                name: distinct_name(&wanted, &entries),
                id,
                edited,
            });
        }

        order::sort_by_key(&mut entries, |entry| Reverse(entry.edited));
        entries
    }

    pub fn name(self, id: &str) -> Option<String> {
        self.entries()
            .into_iter()
            .find(|entry| entry.id == id)
            .map(|entry| entry.name)
    }

    pub fn rename(self, id: &str, name: &str) -> Result<(), RenameError> {
        let name = name.trim();
        if name.is_empty() {
            return Err(RenameError::Empty);
        }
        if self.text(id).is_none() {
            return Err(RenameError::Deleted);
        }
        if self
            .entries()
            .iter()
            .any(|entry| entry.name == name && entry.id != id)
        {
            return Err(RenameError::Taken(name.to_owned()));
        }

        self.pin_names();
        self.set_name(id, name).map_err(RenameError::Store)
    }

    pub fn delete(self, id: &str) {
        self.pin_names();
        self.0.remove(&format!("{WORK}{id}"));
        self.0.remove(&format!("{NAME}{id}"));
    }

    /// The id of the piece that the bare address opens.
    pub fn latest(self) -> Option<String> {
        self.0.get(LATEST).filter(|id| self.text(id).is_some())
    }

    pub fn is_done(self, lesson: &str) -> bool {
        self.0.get(&format!("{DONE}{lesson}")).is_some()
    }

    /// A store that refuses only costs the lesson its tick.
    pub fn mark_done(self, lesson: &str) {
        if !self.is_done(lesson) {
            _ = self.0.set(&format!("{DONE}{lesson}"), "1");
        }
    }

    pub(super) fn text(self, id: &str) -> Option<String> {
        self.0.get(&format!("{WORK}{id}"))
    }

    pub(super) fn write(self, id: &str, text: &str) -> Result<(), StoreError> {
        self.0.set(&format!("{WORK}{id}"), text)
    }

    /// Stores a new piece under a name like the wanted one.
    pub(super) fn add(self, wanted_name: &str, text: &str, now: u64) -> Result<Entry, StoreError> {
        let name = distinct_name(wanted_name, &self.entries());
        let mut number = now;
        while self.text(&number.to_string()).is_some() {
            number += 1;
        }
        let id = number.to_string();

        self.write(&id, text)?;
        // With no room for its name, the piece goes by its title.
        _ = self.set_name(&id, &name);
        Ok(Entry {
            id,
            name,
            edited: now,
        })
    }

    pub(super) fn set_latest(self, id: &str) {
        _ = self.0.set(LATEST, id);
    }

    fn given_name(self, id: &str) -> Option<String> {
        self.0.get(&format!("{NAME}{id}"))
    }

    fn set_name(self, id: &str, name: &str) -> Result<(), StoreError> {
        self.0.set(&format!("{NAME}{id}"), name)
    }

    /// Stores the names that were made from titles, so that "web 2" stays so when "web" goes.
    fn pin_names(self) {
        for entry in self
            .entries()
            .iter()
            .filter(|entry| self.given_name(&entry.id).is_none())
        {
            _ = self.set_name(&entry.id, &entry.name);
        }
    }
}

/// The first of "web", "web 2", "web 3" and so on that no entry has.
fn distinct_name(wanted: &str, entries: &[Entry]) -> String {
    let stem = if wanted.trim().is_empty() {
        "Untitled"
    } else {
        wanted.trim()
    };
    let mut name = stem.to_owned();
    let mut number = 1;
    while entries.iter().any(|entry| entry.name == name) {
        number += 1;
        name = format!("{stem} {number}");
    }
    name
}

impl fmt::Display for OpenError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => {
                write!(
                    out,
                    "That work is kept in another browser, or was deleted. To send work to someone, use Share."
                )
            }
            Self::Damaged(cause) => write!(out, "That work can't be opened: {cause}."),
        }
    }
}

impl fmt::Display for RenameError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => write!(out, "A name can't be empty."),
            Self::Taken(name) => write!(out, "Another piece of work is already called “{name}”."),
            Self::Deleted => write!(out, "That work has been deleted."),
            Self::Store(error) => error.fmt(out),
        }
    }
}
