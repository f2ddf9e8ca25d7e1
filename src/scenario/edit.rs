//! Every change that a control, a mend or a lesson can make to a scenario.

use super::{Focus, NodeGroup, Scenario};
use crate::api::json::object;
use crate::api::{Amount, Json, SetKind};
use crate::model::{BehaviourSpec, Fault};
use crate::yaml;
use serde_json::Value;

pub const POD: &str = "spec.template.spec";
pub const APP: &str = "spec.template.spec.containers[0]";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knob {
    Replicas,
    MaxSurge,
    MaxUnavailable,
    Partition,
    MinReadySeconds,
    PreStop,
    Nodes,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Turn(Knob, Amount),
    /// `RollingUpdate`, `Recreate` or `OnDelete`.
    Strategy(String),
    /// A field of the next manifest. Null removes it.
    Field(String, Value),
    /// An edit of the running manifest too, as if an earlier rollout had brought it in.
    Already(Box<Edit>),
    /// How the version that the next manifest brings in behaves.
    Behave(BehaviourSpec),
    Nodes(Vec<NodeGroup>),
    Setup(String),
    /// Lines for the start of the script.
    First(String),
    /// Lines for the end of the script.
    Last(String),
    /// The next manifest becomes the running one, and its image moves on.
    Promote,
}

impl Knob {
    pub const ALL: [Self; 7] = [
        Self::Replicas,
        Self::Nodes,
        Self::MaxSurge,
        Self::MaxUnavailable,
        Self::Partition,
        Self::MinReadySeconds,
        Self::PreStop,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Replicas => "replicas",
            Self::MaxSurge => "maxSurge",
            Self::MaxUnavailable => "maxUnavailable",
            Self::Partition => "partition",
            Self::MinReadySeconds => "minReadySeconds",
            Self::PreStop => "preStop",
            Self::Nodes => "nodes",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|knob| knob.name() == name)
    }

    pub fn takes_percent(self) -> bool {
        matches!(self, Self::MaxSurge | Self::MaxUnavailable)
    }

    pub fn path(self, kind: SetKind) -> String {
        match self {
            Self::Replicas | Self::MinReadySeconds | Self::Nodes => format!("spec.{}", self.name()),
            Self::PreStop => format!("{APP}.lifecycle.preStop.sleep.seconds"),
            _ => format!("{}.rollingUpdate.{}", kind.strategy_path(), self.name()),
        }
    }

    /// Whether a kind has it at all.
    pub fn belongs_to(self, kind: SetKind) -> bool {
        match self {
            Self::Replicas => kind != SetKind::DaemonSet,
            Self::MaxSurge | Self::MaxUnavailable => {
                matches!(kind, SetKind::Deployment | SetKind::DaemonSet)
            }
            Self::Partition => kind == SetKind::StatefulSet,
            _ => true,
        }
    }

    /// Its value in the focus's file, or Kubernetes' default. `None` if what is written is no amount.
    pub fn read(self, scenario: &Scenario, focus: &Focus) -> Option<Amount> {
        match (
            self,
            focus.doc(scenario).at(&self.path(focus.kind)),
            focus.kind,
        ) {
            (Self::Nodes, ..) => Some(Amount::Pods(NodeGroup::total(&NodeGroup::all(
                &scenario.nodes,
            )))),
            (Self::MaxSurge | Self::MaxUnavailable, Value::Null, SetKind::Deployment) => {
                Some(Amount::Percent(25))
            }
            (Self::Replicas | Self::MaxUnavailable, Value::Null, _) => Some(Amount::Pods(1)),
            (_, Value::Null, _) => Some(Amount::Pods(0)),
            (_, written, _) => Amount::read(written),
        }
    }
}

impl Edit {
    pub fn readiness_probe(doc: &Value) -> Self {
        Self::probe(doc, "readinessProbe", object([("periodSeconds", 2.into())]))
    }

    /// Adds a probe with these timings on the app's first port.
    pub fn probe(doc: &Value, key: &str, mut timings: Value) -> Self {
        timings.put("httpGet.path", "/healthz");
        timings.put(
            "httpGet.port",
            doc.at(APP)
                .at("ports[0].containerPort")
                .as_i64()
                .unwrap_or(8080),
        );
        Self::Field(format!("{APP}.{key}"), timings)
    }

    /// `maxSurge=1`, `maxUnavailable=25%` or `Recreate`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().split_once('=') {
            Some((name, value)) => Some(Self::Turn(Knob::named(name)?, Amount::parse(value)?)),
            None => ["RollingUpdate", "Recreate", "OnDelete"]
                .contains(&text.trim())
                .then(|| Self::Strategy(text.trim().to_owned())),
        }
    }
}

impl Scenario {
    pub fn strategy(&self, focus: &Focus) -> &str {
        focus.doc(self).at(focus.kind.strategy_path())["type"]
            .as_str()
            .unwrap_or("RollingUpdate")
    }

    /// The error says why the text could not be changed.
    pub fn edited(&self, focus: &Focus, edits: &[Edit]) -> Result<Self, String> {
        let mut scenario = self.clone();
        edits
            .iter()
            .try_for_each(|edit| scenario.apply(focus, edit))?;
        scenario
            .check()
            .map_err(|(path, cause)| format!("{path}: {cause}"))?;
        Ok(scenario)
    }

    fn apply(&mut self, focus: &Focus, edit: &Edit) -> Result<(), String> {
        let joined = |first: &str, second: &str| {
            format!("{}\n{}\n", first.trim_end(), second.trim_end())
                .trim_start()
                .to_owned()
        };
        match edit {
            Edit::Turn(Knob::Nodes, amount) => {
                let mut groups = NodeGroup::all(&self.nodes);
                resize(&mut groups, amount.rounded_up(100));
                self.nodes = NodeGroup::write(&groups);
            }
            Edit::Turn(knob, _) if !knob.belongs_to(focus.kind) => {
                return Err(format!("a {} has no {}", focus.kind.name(), knob.name()));
            }
            Edit::Turn(Knob::Replicas, amount) => self.apply(
                focus,
                &Edit::Already(Edit::Field("spec.replicas".into(), amount.value()).into()),
            )?,
            Edit::Turn(Knob::PreStop, amount) => {
                self.set_pre_stop(focus, amount.rounded_up(100))?
            }
            Edit::Turn(knob, amount) => {
                self.set_field(focus, &knob.path(focus.kind), &amount.value())?
            }
            Edit::Strategy(name) if self.strategy(focus) == name => {}
            Edit::Strategy(name) => {
                let (path, block) = (
                    focus.kind.strategy_path(),
                    format!("{}.rollingUpdate", focus.kind.strategy_path()),
                );
                self.set_field(focus, &format!("{path}.type"), &name.as_str().into())?;
                // The block is commented out rather than deleted, so that switching back restores it.
                self.rewrite(
                    focus,
                    &block,
                    if name == "RollingUpdate" {
                        &yaml::edit::uncomment
                    } else {
                        &yaml::edit::comment_out
                    },
                )?;
            }
            Edit::Field(path, value) => self.set_field(focus, path, value)?,
            Edit::Already(edit) => {
                self.apply(focus, edit)?;
                if focus.next.is_some() && focus.running.is_some() && focus.next != focus.running {
                    self.apply(
                        &Focus {
                            next: None,
                            ..focus.clone()
                        },
                        edit,
                    )?;
                }
            }
            Edit::Behave(spec) => {
                let file = focus.next.clone().ok_or(
                    "no file brings in a new version; give its image a behaviour under `images`",
                )?;
                let fault = spec.fault.or(self
                    .images
                    .get(focus.doc(self).at(APP).text("image"))
                    .and_then(|rule| rule.fault)
                    .map(|_| Fault::None));
                self.versions.insert(
                    file,
                    BehaviourSpec {
                        fault,
                        ..spec.clone()
                    },
                );
                self.versions
                    .retain(|_, spec| *spec != BehaviourSpec::default());
            }
            Edit::Nodes(groups) => self.nodes = NodeGroup::write(groups),
            Edit::Setup(lines) => self.setup = joined(&self.setup, lines),
            Edit::First(lines) => self.script = joined(lines, &self.script),
            Edit::Last(lines) => self.script = joined(&self.script, lines),
            Edit::Promote => {
                let (next, running) = focus
                    .next
                    .as_ref()
                    .zip(focus.running.as_ref())
                    .ok_or("this scenario has no pair of manifests")?;
                self.files.insert(running.clone(), self.files[next].clone());
                self.set_field(
                    focus,
                    &format!("{APP}.image"),
                    &retagged(focus.doc(self).at(APP).text("image")).into(),
                )?;
                self.versions.remove(next);
                self.script = restarted_script(&self.script, next);
            }
        }
        Ok(())
    }

    fn set_pre_stop(&mut self, focus: &Focus, seconds: u32) -> Result<(), String> {
        let (hook, grace) = (
            format!("{APP}.lifecycle.preStop"),
            format!("{POD}.terminationGracePeriodSeconds"),
        );
        if focus.has_working_hook(self) {
            return Err("its preStop hook does more than sleep, so change that by hand".to_owned());
        } else if seconds == 0 {
            return self.set_field(focus, &hook, &Value::Null);
        } else if i64::from(seconds) >= focus.doc(self).at(&grace).as_i64().unwrap_or(30) {
            self.set_field(focus, &grace, &seconds.saturating_add(10).into())?;
        }
        match focus.doc(self).at(&hook).has("sleep") {
            true => self.set_field(focus, &Knob::PreStop.path(focus.kind), &seconds.into()),
            false => self.set_field(focus, &hook, &object([("sleep.seconds", seconds.into())])),
        }
    }

    fn set_field(&mut self, focus: &Focus, path: &str, value: &Value) -> Result<(), String> {
        self.rewrite(focus, path, &|text, document, path| match value {
            Value::Null => yaml::edit::remove(text, document, path),
            _ => yaml::edit::set(text, document, path, value),
        })
    }

    fn rewrite(
        &mut self,
        focus: &Focus,
        path: &str,
        change: &dyn Fn(&str, usize, &str) -> Option<String>,
    ) -> Result<(), String> {
        let file = focus.file().ok_or_else(|| {
            format!(
                "{} comes from commands, not from a file; change it with kubectl",
                focus.name
            )
        })?;
        let item = focus
            .item(self, file)
            .ok_or_else(|| format!("mend {file} first: {} can't be read from it", focus.name))?;
        let text = change(
            self.file(file),
            item.document,
            &format!("{}{path}", item.prefix),
        );
        self.set_file(
            file,
            text.ok_or_else(|| {
                format!("{path} can't be changed automatically in {file}; edit it by hand")
            })?,
        );
        Ok(())
    }
}

/// A script that only applies `file`. What it did before stays beneath that, as comments.
fn restarted_script(earlier: &str, file: &str) -> String {
    let apply = format!("kubectl apply -f {}", crate::kubectl::shell::quote(file));
    let others = earlier
        .lines()
        .filter(|line| line.trim() != apply && !line.trim().is_empty());
    let kept = others.map(|line| {
        if line.starts_with('#') {
            format!("{line}\n")
        } else {
            format!("# {line}\n")
        }
    });
    format!("{apply}\n{}", kept.collect::<String>())
}

/// Grows or shrinks the last groups first, keeping groups of equal size in balance.
fn resize(groups: &mut Vec<NodeGroup>, wanted: u32) {
    if groups.is_empty() {
        groups.push(NodeGroup::plain(0));
    }
    let size = |group: &NodeGroup| group.count.unwrap_or(1);
    let total = NodeGroup::total(groups);
    for _ in 0..total.abs_diff(wanted.min(crate::model::limits::NODES as u32 + 1)) {
        let group = if wanted > total {
            groups.iter_mut().min_by_key(|group| size(group))
        } else {
            groups.iter_mut().max_by_key(|group| size(group))
        };
        if let Some(group) = group {
            let name = if group.count.is_none() {
                "node".to_owned()
            } else {
                group.name.clone()
            };
            (group.count, group.name) = (
                Some(if wanted > total {
                    size(group) + 1
                } else {
                    size(group) - 1
                }),
                name,
            );
        }
    }
}

/// The next version of an image: `web:v1` gives `web:v2`, and `nginx:1.27.3-alpine` gives `nginx:1.27.4-alpine`.
pub fn retagged(image: &str) -> String {
    let image = image.split('@').next().unwrap_or_default();
    let (name, tag) = image
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((image, "latest"));
    let (version, suffix) = tag.split_at(tag.find('-').unwrap_or(tag.len()));
    let stem = version.trim_end_matches(|c: char| c.is_ascii_digit());
    match version[stem.len()..].parse::<u32>() {
        Ok(number) => format!("{name}:{stem}{}{suffix}", u64::from(number) + 1),
        Err(_) if tag == "latest" => format!("{name}:v2"),
        Err(_) => format!("{name}:{tag}.2"),
    }
}
