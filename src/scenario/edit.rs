//! Every change that a control, a fix or a lesson can make to a scenario.

use super::{
    APP, EditError, Focus, Knob, NodeGroup, Nodes, POD, Scenario, Setting, node_group, retagged,
};
use crate::api::defaults::GRACE_SECONDS;
use crate::api::{Amount, Json, StrategyType};
use crate::kubectl::shell;
use crate::model::{BehaviourSpec, Fault};
use crate::yaml;
use serde_json::{Value, json};
use std::str::FromStr;

/// One change. `catalogue` has those that have a name.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Set(Setting),
    UseStrategy(StrategyType),
    /// A field of the next manifest, by its path. Null removes it.
    Field(String, Value),
    /// An edit of the running manifest too, as if an earlier rollout had brought it in.
    InBothManifests(Box<Edit>),
    /// How the version that the next manifest brings in behaves.
    Behave(BehaviourSpec),
    /// Replaces all the nodes.
    Nodes(Vec<NodeGroup>),
    AppendToSetup(String),
    PrependToScript(String),
    AppendToScript(String),
    /// The next manifest becomes the running one, and its image moves on.
    StartNextRollout,
}

/// Reads `maxSurge=1`, `maxUnavailable=25%` or `Recreate`.
impl FromStr for Edit {
    type Err = EditError;

    fn from_str(text: &str) -> Result<Self, EditError> {
        let edit = match text.trim().split_once('=') {
            Some((name, value)) => Knob::named(name)
                .and_then(|knob| knob.with(Amount::parse(value)?))
                .map(Self::Set),
            None => StrategyType::named(text.trim()).map(Self::UseStrategy),
        };
        edit.ok_or_else(|| EditError::NotASetting(text.to_owned()))
    }
}

impl Edit {
    pub fn in_both_manifests(self) -> Self {
        Self::InBothManifests(Box::new(self))
    }
}

impl Scenario {
    /// This scenario with all of the edits made, in order. Comments and layout in its files stay.
    pub fn with_edits(&self, focus: &Focus, edits: &[Edit]) -> Result<Self, EditError> {
        let mut scenario = self.clone();
        for edit in edits {
            scenario.apply(focus, edit)?;
        }

        scenario.check().map_err(EditError::Invalid)?;
        Ok(scenario)
    }

    fn apply(&mut self, focus: &Focus, edit: &Edit) -> Result<(), EditError> {
        match edit {
            Edit::Set(setting) => self.set(focus, *setting)?,
            Edit::UseStrategy(strategy) => self.use_strategy(focus, *strategy)?,
            Edit::Field(path, value) => self.set_field(focus, path, value)?,
            Edit::InBothManifests(edit) => self.apply_to_both(focus, edit)?,
            Edit::Behave(spec) => self.set_behaviour(focus, spec)?,
            Edit::Nodes(groups) => self.nodes = Nodes::of(groups),
            Edit::AppendToSetup(lines) => self.setup = joined(&self.setup, lines),
            Edit::PrependToScript(lines) => self.script = joined(lines, &self.script),
            Edit::AppendToScript(lines) => self.script = joined(&self.script, lines),
            Edit::StartNextRollout => self.start_next_rollout(focus)?,
        }
        Ok(())
    }

    fn apply_to_both(&mut self, focus: &Focus, edit: &Edit) -> Result<(), EditError> {
        self.apply(focus, edit)?;
        if focus.next.is_some() && focus.running.is_some() && focus.next != focus.running {
            self.apply(&focus.on_running_manifest(), edit)?;
        }
        Ok(())
    }

    fn set(&mut self, focus: &Focus, setting: Setting) -> Result<(), EditError> {
        let knob = setting.knob();
        let kind = focus.kind;
        if !knob.belongs_to(kind) {
            return Err(EditError::NoSuchKnob { kind, knob });
        }

        match setting {
            Setting::Nodes(count) => {
                let mut groups = self.nodes.groups();
                node_group::resize(&mut groups, count);
                self.nodes = Nodes::of(&groups);
                Ok(())
            }
            // In the next manifest alone, this would scale the workload during its rollout.
            Setting::Replicas(count) => {
                self.apply_to_both(focus, &Edit::Field(knob.path(kind), count.into()))
            }
            Setting::PreStopSeconds(seconds) => self.set_pre_stop(focus, seconds),
            Setting::MaxSurge(_)
            | Setting::MaxUnavailable(_)
            | Setting::Partition(_)
            | Setting::MinReadySeconds(_) => {
                self.set_field(focus, &knob.path(kind), &setting.amount().value())
            }
        }
    }

    fn use_strategy(&mut self, focus: &Focus, strategy: StrategyType) -> Result<(), EditError> {
        if self.strategy_type(focus) == Some(strategy) {
            return Ok(());
        }

        let path = focus.kind.strategy_path();
        self.set_field(focus, &format!("{path}.type"), &strategy.name().into())?;

        // The block is commented out rather than deleted, so that switching back restores it.
        let change = match strategy {
            StrategyType::RollingUpdate => yaml::edit::uncomment,
            StrategyType::Recreate | StrategyType::OnDelete => yaml::edit::comment_out,
        };
        self.rewrite(focus, &format!("{path}.rollingUpdate"), change)
    }

    fn set_pre_stop(&mut self, focus: &Focus, seconds: u32) -> Result<(), EditError> {
        if focus.has_working_hook(self) {
            return Err(EditError::WorkingHook);
        }

        let hook = format!("{APP}.lifecycle.preStop");
        if seconds == 0 {
            return self.set_field(focus, &hook, &Value::Null);
        }

        // The grace period has to outlast the sleep, and leave the app time to stop.
        let grace = format!("{POD}.terminationGracePeriodSeconds");
        let grace_seconds = focus.doc(self).at(&grace).as_i64();
        if i64::from(seconds) >= grace_seconds.unwrap_or(GRACE_SECONDS.into()) {
            self.set_field(focus, &grace, &seconds.saturating_add(10).into())?;
        }

        if focus.doc(self).at(&hook).has("sleep") {
            self.set_field(focus, &Knob::PreStop.path(focus.kind), &seconds.into())
        } else {
            self.set_field(focus, &hook, &json!({"sleep": {"seconds": seconds}}))
        }
    }

    fn set_behaviour(&mut self, focus: &Focus, spec: &BehaviourSpec) -> Result<(), EditError> {
        let file = focus.next.clone().ok_or(EditError::NoNextManifest)?;

        // An unset fault would let the image's own show through.
        let mut spec = spec.clone();
        let of_image = self.images.get(focus.image(self));
        if spec.fault.is_none() && of_image.is_some_and(|rule| rule.fault.is_some()) {
            spec.fault = Some(Fault::None);
        }

        self.versions.insert(file, spec);
        self.versions
            .retain(|_, spec| *spec != BehaviourSpec::default());
        Ok(())
    }

    fn start_next_rollout(&mut self, focus: &Focus) -> Result<(), EditError> {
        let (Some(next), Some(running)) = (&focus.next, &focus.running) else {
            return Err(EditError::NoPairOfManifests);
        };
        let manifest = self.files.get(next).ok_or(EditError::NoPairOfManifests)?;
        self.files.insert(running.clone(), manifest.clone());

        let image = retagged(focus.image(self));
        self.set_field(focus, &format!("{APP}.image"), &image.into())?;
        self.versions.remove(next);
        self.script = restarted_script(&self.script, next);
        Ok(())
    }

    fn set_field(&mut self, focus: &Focus, path: &str, value: &Value) -> Result<(), EditError> {
        self.rewrite(focus, path, |text, document, path| match value {
            Value::Null => yaml::edit::remove(text, document, path),
            _ => yaml::edit::set(text, document, path, value),
        })
    }

    /// Changes the focus's file. `change` gets its text, the index of a document, and the path within that.
    fn rewrite(
        &mut self,
        focus: &Focus,
        path: &str,
        change: impl Fn(&str, usize, &str) -> Option<String>,
    ) -> Result<(), EditError> {
        let Some(file) = focus.file() else {
            return Err(EditError::NoFile {
                workload: focus.name.clone(),
            });
        };
        let Some(item) = focus.item(self, file) else {
            return Err(EditError::UnreadableFile {
                file: file.to_owned(),
                workload: focus.name.clone(),
            });
        };

        let full_path = format!("{}{path}", item.prefix);
        let Some(text) = change(self.file(file), item.document, &full_path) else {
            return Err(EditError::NotRewritable {
                file: file.to_owned(),
                path: path.to_owned(),
            });
        };
        self.set_file(file, text);
        Ok(())
    }
}

fn joined(first: &str, second: &str) -> String {
    let both = format!("{}\n{}\n", first.trim_end(), second.trim_end());
    both.trim_start().to_owned()
}

/// A script that only applies `file`. What it did before stays beneath that, as comments.
fn restarted_script(earlier: &str, file: &str) -> String {
    let apply = format!("kubectl apply -f {}", shell::quote(file));
    let mut script = format!("{apply}\n");
    for line in earlier.lines() {
        if line.trim().is_empty() || line.trim() == apply {
            continue;
        }
        if !line.starts_with('#') {
            script += "# ";
        }
        script += line;
        script += "\n";
    }
    script
}
