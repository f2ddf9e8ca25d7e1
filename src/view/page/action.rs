//! Everything that can happen to the page.

use super::Dialog;
use super::share::Export;
use crate::insight::sweep::Figure;
use crate::model::Millis;
use crate::scenario::Knob;
use crate::view::state::Action;
use crate::view::work::{Limit, Screen};

#[derive(Clone, Debug, PartialEq)]
pub enum PageAction {
    Playground(Action),
    Compare(CompareAction),
    Search(SearchAction),
    Import(ImportAction),
    Share(ShareAction),
    Work(WorkAction),

    /// Opens whatever the address names.
    Navigate,
    /// `text` is `None` if the file could not be fetched.
    LessonArrived {
        name: String,
        text: Option<String>,
    },
    /// The tab is about to close or reload.
    Leave,
    /// Another tab may have changed the stored work.
    StoreChanged,

    Show(Screen),
    TogglePresenting,
    StopPresenting,
    OpenDialog(Dialog),
    CloseDialog,
    FidelityArrived(Option<String>),

    Copy(String),
    Copied,
    CopyRefused(String),
    DismissUncopied,
    DownloadRefused,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CompareAction {
    Toggle,
    Pause,
    Advance,
    /// To the n-th time at which something happens in any variant.
    GoTo(usize),
    /// To a time since the script began.
    Seek(Millis),
    Change {
        index: usize,
        settings: String,
    },
    Add,
    Remove(usize),
    UseClassic,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SearchAction {
    /// What was typed for a limit.
    Limit(Limit, String),
    Across(Knob),
    Down(Knob),
    Colour(Figure),
    /// Works out more of the map.
    Advance,
    /// Puts a cell's settings on the stage.
    Open(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImportAction {
    /// The whole text of the box.
    Type(String),
    ReadPasted,
    ReadFiles(Vec<TextFile>),
    /// Holds the file's name.
    Unreadable(String),
    /// These two hold the workload's place among those that were found.
    Roll(usize),
    UseAsNext(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShareAction {
    ToggleAsWritten,
    Export(Export),
}

/// Pieces of work go by their ids.
#[derive(Clone, Debug, PartialEq)]
pub enum WorkAction {
    StartRenaming(String),
    StopRenaming,
    Rename { id: String, name: String },
    Delete(String),
    SaveFile,
    DismissNews,
}

macro_rules! part_of_page {
    ($variant:ident, $action:ty) => {
        impl From<$action> for PageAction {
            fn from(action: $action) -> Self {
                Self::$variant(action)
            }
        }
    };
}

part_of_page!(Playground, Action);
part_of_page!(Compare, CompareAction);
part_of_page!(Search, SearchAction);
part_of_page!(Import, ImportAction);
part_of_page!(Share, ShareAction);
part_of_page!(Work, WorkAction);
