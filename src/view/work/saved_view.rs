//! What the page shows of a scenario, as links and stored work hold it. The keys and values are those of format 1.

use super::SearchSettings;
use crate::api::SetKind;
use crate::insight::variants;
use crate::model::Millis;
use crate::scenario::{Focus, Scenario};
use crate::view::Session;
use crate::view::state::Panel;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedView {
    /// The playhead. Without one, playback starts from the beginning.
    #[serde(deserialize_with = "or_default")]
    pub step: Option<usize>,
    /// The playhead's time since the script began, which may lie between two steps.
    #[serde(deserialize_with = "or_default")]
    pub time: u32,
    /// Compare's own playhead. With one, Compare opens paused.
    #[serde(deserialize_with = "or_default")]
    pub compare_time: Option<u32>,
    #[serde(deserialize_with = "or_default")]
    pub focus: Option<Workload>,
    #[serde(rename = "view", deserialize_with = "or_default")]
    pub screen: Screen,
    #[serde(deserialize_with = "or_default")]
    pub by_node: bool,
    #[serde(rename = "requests", deserialize_with = "or_default")]
    pub charts_requests: bool,
    #[serde(deserialize_with = "or_default")]
    pub panel: Option<Panel>,
    /// Compare's variants as they were typed. None at all stands for the classic set.
    #[serde(deserialize_with = "or_default")]
    pub variants: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub search: SearchSettings,
    /// The name of the lesson that the scenario came from.
    #[serde(deserialize_with = "or_default")]
    pub lesson: Option<String>,
    #[serde(rename = "watched", deserialize_with = "or_default")]
    pub has_watched: bool,
}

/// The page's three views. Each is saved as its place in [`Screen::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
pub enum Screen {
    #[default]
    Watch,
    Compare,
    Find,
}

/// The workload on stage, saved as `[kind, namespace, name]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[String; 3]", into = "[String; 3]")]
pub struct Workload {
    pub kind: SetKind,
    pub namespace: String,
    pub name: String,
}

impl SavedView {
    /// Never fails: a key that is missing, or whose value makes no sense, gets its default.
    pub fn read(value: &Value) -> Self {
        let mut view: Self = serde_json::from_value(value.clone()).unwrap_or_default();
        view.variants.truncate(variants::MOST);
        view.lesson.take_if(|name| !Self::is_lesson_name(name));
        view
    }

    /// Whether a text could name a lesson's file.
    pub fn is_lesson_name(name: &str) -> bool {
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    }

    /// The view for a link. It holds no free text, so variants that don't parse stay behind.
    pub fn shareable(mut self) -> Value {
        self.variants
            .retain(|settings| variants::edits(settings).is_ok());
        serde_json::to_value(self).unwrap_or_default()
    }

    /// A time in the range that a view holds, which is some 49 days.
    pub fn time_of(time: Millis) -> u32 {
        time.try_into().unwrap_or(u32::MAX)
    }

    /// The saved workload, with the files that hold it in this scenario.
    pub fn focus_in(&self, scenario: &Scenario) -> Option<Focus> {
        let workload = self.focus.as_ref()?;
        Some(Focus::named(
            scenario,
            workload.kind,
            &workload.namespace,
            &workload.name,
        ))
    }

    /// Moves a session's playhead to the saved one, if there is one. The step counts for more than the time.
    pub fn place_playhead(&self, session: &mut Session) {
        let Some(step) = self.step else { return };
        session.go_to(step);

        let time = session.story().run().origin + Millis::from(self.time);
        if session.story().step_at(time) == session.moment.step {
            session.seek(time);
        }
    }
}

impl Screen {
    pub const ALL: [Self; 3] = [Self::Watch, Self::Compare, Self::Find];
}

impl From<usize> for Screen {
    fn from(index: usize) -> Self {
        Self::ALL.get(index).copied().unwrap_or_default()
    }
}

impl From<Screen> for usize {
    fn from(screen: Screen) -> Self {
        screen as Self
    }
}

impl From<&Focus> for Workload {
    fn from(focus: &Focus) -> Self {
        Self {
            kind: focus.kind,
            namespace: focus.namespace.clone(),
            name: focus.name.clone(),
        }
    }
}

impl TryFrom<[String; 3]> for Workload {
    type Error = &'static str;

    fn try_from([kind, namespace, name]: [String; 3]) -> Result<Self, Self::Error> {
        Ok(Self {
            kind: SetKind::named(&kind).ok_or("not a kind of workload")?,
            namespace,
            name,
        })
    }
}

impl From<Workload> for [String; 3] {
    fn from(workload: Workload) -> Self {
        [
            workload.kind.name().to_owned(),
            workload.namespace,
            workload.name,
        ]
    }
}

/// Reads a field so that one bad value does not cost the others.
pub(super) fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(input)?).unwrap_or_default())
}
