//! The element's attributes, as its loader hands them over. `docs/embedding.md` describes them.

use crate::scenario::Knob;
use crate::view::screen::faults::Preset;
use crate::view::state::Panel;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Where the playground is served.
    pub home: String,
    sliders: Option<Vec<String>>,
    faults: Option<Vec<String>>,
    panels: Vec<Part>,
    pub editor: bool,
    pub autoplay: bool,
    #[serde(rename = "loop")]
    pub loops: bool,
    /// Counted from 1.
    pub step: i64,
}

/// A word of the `panels` attribute.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum Part {
    Traffic,
    Chart,
    Diagnosis,
    Actions,
    Summary,
    Lesson,
    Terminal,
    Tab(Panel),
    Unknown,
}

impl From<String> for Part {
    fn from(word: String) -> Self {
        match word.to_ascii_lowercase().as_str() {
            "traffic" => Self::Traffic,
            "chart" => Self::Chart,
            "diagnosis" => Self::Diagnosis,
            "actions" => Self::Actions,
            "summary" => Self::Summary,
            "lesson" => Self::Lesson,
            "terminal" => Self::Terminal,
            "steps" => Self::Tab(Panel::Steps),
            "status" => Self::Tab(Panel::Status),
            "history" => Self::Tab(Panel::History),
            "objects" => Self::Tab(Panel::Objects),
            "events" => Self::Tab(Panel::Events),
            _ => Self::Unknown,
        }
    }
}

impl Options {
    pub fn shows(&self, part: Part) -> bool {
        self.panels.contains(&part)
    }

    pub fn tabs(&self) -> Vec<Panel> {
        Panel::ALL
            .into_iter()
            .filter(|panel| self.shows(Part::Tab(*panel)))
            .collect()
    }

    /// `None` leaves the choice to the lesson, or else to the workload's kind.
    pub fn knobs(&self) -> Option<Vec<Knob>> {
        Some(
            self.sliders
                .as_ref()?
                .iter()
                .filter_map(|name| Knob::named(name))
                .collect(),
        )
    }

    pub fn shows_strategy(&self) -> bool {
        self.sliders.iter().flatten().any(|name| name == "strategy")
    }

    /// `None` shows no fault, and an empty list shows all.
    pub fn faults(&self) -> Option<Vec<Preset>> {
        Some(
            self.faults
                .as_ref()?
                .iter()
                .map(|name| Preset::named(name).unwrap_or(Preset::Works))
                .collect(),
        )
    }
}
