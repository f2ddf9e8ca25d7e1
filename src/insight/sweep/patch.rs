//! Settings as a patch of the workload that is running.

use crate::api::Json;
use crate::api::merge::difference;
use crate::kubectl::shell::quote;
use crate::scenario::{APP, Focus, Knob, POD, Setting};
use serde_json::{Value, json};

/// A strategic merge patch.
pub(super) struct Patch(Value);

impl Patch {
    /// Gives `live` the pacing of `wanted`, and whatever else the settings name. Both have their defaults.
    ///
    /// The rest of the template is left to the release.
    pub fn between(live: &Value, wanted: &Value, focus: &Focus, settings: &[Setting]) -> Self {
        let mut patch = Self(json!({}));
        patch.carry(focus.kind.strategy_path(), live, wanted);
        patch.carry(&Knob::MinReadySeconds.path(focus.kind), live, wanted);

        for setting in settings {
            match setting.knob() {
                Knob::Nodes => {}
                Knob::PreStop => patch.carry_hook(live, wanted),
                // Stated even if it holds already, so that the patch is the whole answer.
                knob => patch
                    .0
                    .put(&knob.path(focus.kind), setting.amount().value()),
            }
        }
        patch
    }

    pub fn is_empty(&self) -> bool {
        !self.0.has("spec")
    }

    /// Whether it changes the template, and so replaces every pod.
    pub fn rolls(&self) -> bool {
        self.0.has("spec.template")
    }

    pub fn scales(&self, live: &Value) -> bool {
        self.0.has("spec.replicas") && self.0.at("spec.replicas") != live.at("spec.replicas")
    }

    pub fn command(&self, focus: &Focus) -> String {
        let kind = focus.kind.name().to_ascii_lowercase();
        let name = quote(&focus.name);
        let scope = focus.namespace_flag();
        let patch = self.0.to_string();
        format!("kubectl patch {kind} {name}{scope} -p {}", quote(&patch))
    }

    fn carry(&mut self, path: &str, live: &Value, wanted: &Value) {
        if live.at(path) != wanted.at(path) {
            self.0.put(path, difference(live.at(path), wanted.at(path)));
        }
    }

    fn carry_hook(&mut self, live: &Value, wanted: &Value) {
        let old = live.at(APP).at("lifecycle.preStop");
        let new = wanted.at(APP).at("lifecycle.preStop");
        if old == new {
            return;
        }

        // A strategic patch names the container, and need not repeat the rest of it.
        let container = json!({
            "name": live.at(APP).text("name"),
            "lifecycle": {"preStop": difference(old, new)},
        });
        self.0.put(&format!("{POD}.containers"), vec![container]);

        let grace = format!("{POD}.terminationGracePeriodSeconds");
        self.carry(&grace, live, wanted);
    }
}
