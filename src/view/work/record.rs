//! A piece of work, and the text that it is stored as: a link's JSON with nothing left out, and more keys in its view.

use super::saved_view::or_default;
use super::{OpenError, SavedView};
use crate::scenario::{Link, Scenario};
use crate::view::drafts::Drafts;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// All that a tab has open.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// As the editor shows it, whether or not its files parse.
    pub scenario: Rc<Scenario>,
    pub view: SavedView,
    pub drafts: Drafts,
    /// A lesson as it was before the edits.
    pub original: Option<Rc<Scenario>>,
}

/// How many edits each tab has made to a piece, by the tab's id. It shows whether one version grew out of another.
pub(super) type EditCounts = BTreeMap<String, u32>;

pub(super) struct Record {
    pub work: Work,
    pub edits: EditCounts,
}

/// What stored work has in its view, and a link never has.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Private {
    #[serde(
        deserialize_with = "or_default",
        skip_serializing_if = "Drafts::is_empty"
    )]
    drafts: Drafts,
    #[serde(deserialize_with = "or_default")]
    edits: EditCounts,
    /// Milliseconds since 1970.
    #[serde(deserialize_with = "or_default")]
    edited: u64,
    /// As a scenario file.
    #[serde(
        deserialize_with = "or_default",
        skip_serializing_if = "Option::is_none"
    )]
    original: Option<String>,
}

#[derive(Serialize)]
struct StoredView<'a> {
    #[serde(flatten)]
    view: &'a SavedView,
    #[serde(flatten)]
    private: Private,
}

impl Work {
    /// A scenario from its start.
    pub fn new(scenario: Scenario) -> Self {
        Self {
            scenario: Rc::new(scenario),
            ..Self::default()
        }
    }

    /// Whether no edit lies between the two. The playhead and the choice of what to look at don't count.
    pub fn has_same_content(&self, other: &Self) -> bool {
        // Storing a scenario stamps it with its format.
        let unstamped = |scenario: &Scenario| Scenario {
            format: None,
            ..scenario.clone()
        };

        self.view.variants == other.view.variants
            && self.view.search == other.view.search
            && self.drafts == other.drafts
            && (Rc::ptr_eq(&self.scenario, &other.scenario)
                || unstamped(&self.scenario) == unstamped(&other.scenario))
    }
}

impl From<Link> for Work {
    fn from(link: Link) -> Self {
        Self {
            view: SavedView::read(&link.view),
            ..Self::new(link.scenario)
        }
    }
}

impl Record {
    pub fn read(text: &str) -> Result<Self, OpenError> {
        let link = Link::read_json(text).map_err(OpenError::Damaged)?;
        let private: Private = serde_json::from_value(link.view.clone()).unwrap_or_default();
        Ok(Self {
            work: Work {
                drafts: private.drafts,
                original: private
                    .original
                    .and_then(|text| Scenario::read("lesson", &text).ok())
                    .map(Rc::new),
                ..link.into()
            },
            edits: private.edits,
        })
    }

    pub fn text(work: &Work, edits: &EditCounts, edited: u64) -> String {
        let private = Private {
            drafts: work.drafts.clone(),
            edits: edits.clone(),
            edited,
            original: work.original.as_ref().map(|lesson| lesson.to_text()),
        };
        let view = serde_json::to_value(StoredView {
            view: &work.view,
            private,
        });
        Link::json_of(&work.scenario, &view.unwrap_or_default())
    }
}
