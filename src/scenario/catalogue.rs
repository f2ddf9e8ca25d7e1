//! The edits that have a name. A button, a fix and a sweep that offer the same thing all take it from here.

use super::{APP, Edit, Focus, Knob, NodeGroup, POD, Scenario, Setting};
use crate::api::{Amount, Json, SetKind, StrategyType};
use crate::controllers::Pacing;
use crate::model::time::decimal_seconds;
use crate::model::{Millis, SECOND};
use serde_json::{Value, json};

/// What [`NamedEdit::RequestCpu`] asks for.
const CPU_REQUEST_MILLICORES: i64 = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum NamedEdit {
    /// A slider's move. Where a kind takes maxSurge or maxUnavailable but not both,
    /// turning one up turns the other off, and turning one off turns the other on.
    Turn(Setting),
    AddReadinessProbe,
    AddLivenessProbe,
    /// A startup probe that outlasts a boot of this length.
    AddStartupProbe {
        /// The container's path in the manifest, such as [`APP`].
        container: String,
        boot: Millis,
    },
    AddInitContainer,
    /// A rolling update in which a new pod starts before an old one goes: maxSurge 1, maxUnavailable 0.
    SurgeOnly,
    /// An old pod goes before its replacement has to fit: maxSurge 0, maxUnavailable 1.
    MakeRoom,
    /// The app requests half a CPU, in both manifests.
    RequestCpu,
    /// Restarts the workload, this long after the script's last line.
    RollAgain {
        after: Millis,
    },
    /// Nodes that the running pods fill exactly, and a rollout that has to surge.
    FillNodes {
        replicas: u32,
        /// What each pod requests now, which may be 0.
        millicores: i64,
    },
    /// A quota that the running pods fill exactly, and a rollout that has to surge.
    FillQuota {
        replicas: u32,
    },
    UseMissingServiceAccount,
    /// An autoscaler on CPU, from `replicas` up to four times as many.
    AddAutoscaler {
        replicas: u32,
        /// What each pod requests now, which may be 0.
        millicores: i64,
    },
}

impl NamedEdit {
    pub fn edits(&self, scenario: &Scenario, focus: &Focus) -> Vec<Edit> {
        let doc = focus.doc(scenario);
        match *self {
            Self::Turn(setting) => turn(scenario, focus, setting),
            Self::AddReadinessProbe => {
                let timings = json!({"periodSeconds": 2});
                vec![probe(doc, APP, "readinessProbe", timings)]
            }
            Self::AddLivenessProbe => {
                let timings = json!({"periodSeconds": 2, "initialDelaySeconds": 10});
                vec![probe(doc, APP, "livenessProbe", timings)]
            }
            Self::AddStartupProbe {
                ref container,
                boot,
            } => {
                // A boot of 42 s gets 8 + 3 tries, 5 s apart.
                let tries = boot / (5 * SECOND) + 3;
                let timings = json!({"periodSeconds": 5, "failureThreshold": tries});
                vec![probe(doc, container, "startupProbe", timings)]
            }
            Self::AddInitContainer => {
                let containers = json!([{"name": "setup", "image": "setup:v1"}]);
                vec![Edit::Field(format!("{POD}.initContainers"), containers)]
            }
            Self::SurgeOnly => vec![
                Edit::UseStrategy(StrategyType::RollingUpdate),
                Edit::Set(Setting::MaxSurge(Amount::Pods(1))),
                Edit::Set(Setting::MaxUnavailable(Amount::Pods(0))),
            ],
            Self::MakeRoom => vec![
                Edit::Set(Setting::MaxSurge(Amount::Pods(0))),
                Edit::Set(Setting::MaxUnavailable(Amount::Pods(1))),
            ],
            Self::RequestCpu => vec![request_cpu()],
            Self::RollAgain { after } => vec![Edit::AppendToScript(format!(
                "sleep {}\nkubectl rollout restart {}",
                decimal_seconds(after),
                focus.argument()
            ))],
            Self::FillNodes {
                replicas,
                millicores,
            } => fill_nodes(scenario, focus, replicas.max(1), millicores),
            Self::FillQuota { replicas } => fill_quota(scenario, focus, replicas.max(1)),
            Self::UseMissingServiceAccount => {
                let path = format!("{POD}.serviceAccountName");
                vec![Edit::Field(path, "not-created".into())]
            }
            Self::AddAutoscaler {
                replicas,
                millicores,
            } => add_autoscaler(focus, replicas.max(1), millicores),
        }
    }
}

/// A setting as it would stand in everyday use: with the strategy that it belongs to, and a hook on the old pods too.
pub fn as_policy(edit: Edit) -> Vec<Edit> {
    match edit {
        Edit::Set(setting) if setting.knob().needs_rolling_update() => {
            vec![Edit::UseStrategy(StrategyType::RollingUpdate), edit]
        }
        Edit::Set(Setting::PreStopSeconds(_)) => vec![edit.in_both_manifests()],
        _ => vec![edit],
    }
}

/// Several settings, each [`as_policy`], such as one cell of a sweep.
/// Where a kind takes maxSurge or maxUnavailable but not both, the one that is left out is turned off.
pub fn policy(kind: SetKind, settings: &[Setting]) -> Vec<Edit> {
    let is_given = |knob: Knob| settings.iter().any(|setting| setting.knob() == knob);

    let mut edits = Vec::new();
    for setting in settings {
        if let Some(other) = excluded_by(setting.knob(), kind)
            && !is_given(other)
        {
            edits.extend(as_policy(Edit::Set(other.with_number(0))));
        }
        edits.extend(as_policy(Edit::Set(*setting)));
    }
    edits
}

/// The knob that must be 0 exactly when `knob` is not, as on a DaemonSet.
fn excluded_by(knob: Knob, kind: SetKind) -> Option<Knob> {
    match (kind.profile().pacing, knob) {
        (Pacing::SurgeOrUnavailable, Knob::MaxSurge) => Some(Knob::MaxUnavailable),
        (Pacing::SurgeOrUnavailable, Knob::MaxUnavailable) => Some(Knob::MaxSurge),
        _ => None,
    }
}

fn turn(scenario: &Scenario, focus: &Focus, setting: Setting) -> Vec<Edit> {
    let mut edits = vec![Edit::Set(setting)];
    let Some(other) = excluded_by(setting.knob(), focus.kind) else {
        return edits;
    };

    let is_on = setting.number() > 0;
    match other.current(scenario, focus).map(Setting::number) {
        Some(1..) if is_on => edits.push(Edit::Set(other.with_number(0))),
        Some(0) if !is_on => edits.push(Edit::Set(other.with_number(1))),
        _ => {}
    }
    edits
}

/// A probe with these timings on a container's first port.
fn probe(doc: &Value, container: &str, key: &str, mut probe: Value) -> Edit {
    let port = doc.at(container).at("ports[0].containerPort").as_i64();
    probe["httpGet"] = json!({"path": "/healthz", "port": port.unwrap_or(8080)});
    Edit::Field(format!("{container}.{key}"), probe)
}

fn request_cpu() -> Edit {
    let request = format!("{CPU_REQUEST_MILLICORES}m");
    Edit::Field(format!("{APP}.resources.requests.cpu"), request.into()).in_both_manifests()
}

fn fill_nodes(scenario: &Scenario, focus: &Focus, replicas: u32, millicores: i64) -> Vec<Edit> {
    // A kind that does not scale has a pod on each node. Others are spread evenly over up to three.
    let node_count = if focus.kind.profile().scales {
        let divides = |nodes: &u32| replicas.is_multiple_of(*nodes);
        [3, 2].into_iter().find(divides).unwrap_or(1)
    } else {
        replicas
    };
    let per_pod = if millicores > 0 {
        millicores
    } else {
        CPU_REQUEST_MILLICORES
    };

    let mut nodes = NodeGroup::plain(node_count);
    let per_node = per_pod.saturating_mul((replicas / node_count).into());
    nodes.size.insert("cpu".to_owned(), per_node);

    let mut edits = vec![Edit::Nodes(vec![nodes])];
    if millicores <= 0 {
        edits.push(request_cpu());
    }
    edits.extend(surge_only_if_rolling(scenario, focus));
    edits
}

fn fill_quota(scenario: &Scenario, focus: &Focus, replicas: u32) -> Vec<Edit> {
    let scope = focus.namespace_flag();
    let create = format!("kubectl create quota full --hard=pods={replicas}{scope}");

    let mut edits = vec![Edit::AppendToSetup(create)];
    edits.extend(surge_only_if_rolling(scenario, focus));
    edits
}

fn surge_only_if_rolling(scenario: &Scenario, focus: &Focus) -> Vec<Edit> {
    let is_rolling = scenario.strategy_type(focus) == Some(StrategyType::RollingUpdate);
    if is_rolling && Knob::MaxSurge.belongs_to(focus.kind) {
        NamedEdit::SurgeOnly.edits(scenario, focus)
    } else {
        Vec::new()
    }
}

fn add_autoscaler(focus: &Focus, replicas: u32, millicores: i64) -> Vec<Edit> {
    let mut edits = Vec::new();
    // Utilization is a share of the request, so there has to be one.
    if millicores <= 0 {
        edits.push(request_cpu());
    }
    edits.push(Edit::AppendToSetup(format!(
        "kubectl autoscale {} --min={replicas} --max={} --cpu=50%",
        focus.argument(),
        replicas.saturating_mul(4)
    )));
    edits
}
