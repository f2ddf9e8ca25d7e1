//! What the sliders, fault buttons and workload buttons say and do.

use super::Session;
use crate::api::json::object;
use crate::api::{Amount, Json, SetKind, Strategy};
use crate::kubectl::shell::quote;
use crate::model::text::count;
use crate::model::{BehaviourSpec, Fault};
use crate::scenario::{APP, Edit, Focus, Knob, POD, Scenario, retagged};

pub struct Slider {
    pub knob: Knob,
    /// `None` while the manifest holds something that is no amount.
    pub value: Option<Amount>,
    pub most: u32,
    /// The arithmetic, and its result.
    pub note: (String, String),
    /// The same number of pods, as a percentage or not.
    pub in_other_unit: Amount,
}

pub fn strategies(kind: SetKind) -> &'static [&'static str] {
    match kind {
        SetKind::Deployment => &["RollingUpdate", "Recreate"],
        SetKind::StatefulSet | SetKind::DaemonSet => &["RollingUpdate", "OnDelete"],
        _ => &[],
    }
}

pub fn default_knobs(kind: SetKind) -> Vec<Knob> {
    let is_usual = |knob: &Knob| {
        knob.belongs_to(kind)
            && *knob != Knob::PreStop
            && (*knob != Knob::Nodes || kind == SetKind::DaemonSet)
    };
    Knob::ALL.into_iter().filter(is_usual).collect()
}

/// `None` for a setting that the workload's kind or strategy lacks, or that no file holds.
pub fn slider(session: &Session, knob: Knob) -> Option<Slider> {
    let (scenario, focus) = (&*session.scenario, session.focus()?);
    // While the text can't be read, the sliders hold still.
    let scenario = if focus.doc(scenario).is_null() {
        &session.story().run().scenario
    } else {
        scenario
    };
    let is_rolling = scenario.strategy(focus) == "RollingUpdate";
    let has_no_file = focus.file().is_none() && knob != Knob::Nodes;
    if has_no_file
        || !knob.belongs_to(focus.kind)
        || !is_rolling && (knob.takes_percent() || knob == Knob::Partition)
    {
        return None;
    }
    let read = |knob: Knob| knob.read(scenario, focus);
    let desired = session.story().workload.map_or(0, |workload| {
        session.story().run().cluster()[workload].replicas
    });
    let replicas = if focus.doc(scenario).has("spec.replicas") {
        read(Knob::Replicas).map_or(desired, |amount| amount.rounded_up(0))
    } else {
        desired
    };
    let (value, strategy) = (
        read(knob),
        read(Knob::MaxSurge)
            .zip(read(Knob::MaxUnavailable))
            .map(|(surge, unavailable)| Strategy::Rolling { surge, unavailable }),
    );
    let crate::api::Allowance {
        surge: extra,
        unavailable: missing,
    } = strategy
        .map(|strategy| focus.kind.profile().allowance(strategy, replicas))
        .unwrap_or_default();
    let rounding = |way: &str, result: u32| match value {
        Some(Amount::Percent(percent)) => {
            let hundredths = u64::from(percent) * u64::from(replicas);
            let exact = format!(
                "{percent}% of {replicas} is {}",
                crate::model::time::decimal_seconds(hundredths * 10)
            );
            match u64::from(result) * 100 {
                rounded if rounded == hundredths => format!("{exact}: "),
                rounded if way == "down" && rounded > hundredths => {
                    format!("{exact}, but both can't be 0: ")
                }
                _ => format!("{exact}, rounded {way}: "),
            }
        }
        _ => String::new(),
    };
    let number = value.map_or(0, |amount| amount.rounded_up(100));
    let in_other_unit = match value {
        Some(Amount::Percent(_)) => Amount::Pods(if knob == Knob::MaxSurge {
            extra
        } else {
            missing
        }),
        _ if knob == Knob::MaxSurge || focus.kind == SetKind::DaemonSet => {
            Amount::Percent(number.min(replicas) * 100 / replicas.max(1))
        }
        _ => Amount::Percent((number.min(replicas) * 100).div_ceil(replicas.max(1))),
    };
    let note = match knob {
        _ if matches!(strategy, Some(Strategy::Rolling { surge, unavailable }) if surge.rounded_up(100) == 0 && unavailable.rounded_up(100) == 0)
            && knob.takes_percent() =>
        {
            (String::new(), "both can't be 0".to_owned())
        }
        Knob::MaxSurge => (rounding("up", extra), count(extra, "extra pod")),
        Knob::MaxUnavailable => (
            rounding(
                if focus.kind == SetKind::DaemonSet {
                    "up"
                } else {
                    "down"
                },
                missing,
            ),
            format!("{missing} may be missing"),
        ),
        Knob::Partition => (
            String::new(),
            format!(
                "{} of {replicas} get updated",
                replicas.saturating_sub(number)
            ),
        ),
        _ => Default::default(),
    };
    let most = match knob {
        Knob::Replicas | Knob::Nodes => [20, 100, 1000]
            .into_iter()
            .find(|most| number <= *most)
            .unwrap_or(number),
        Knob::MinReadySeconds => 60,
        Knob::PreStop => 25,
        _ => replicas.max(1),
    };
    Some(Slider {
        knob,
        value,
        most: if matches!(value, Some(Amount::Percent(_))) {
            100
        } else {
            most
        }
        .max(number),
        note,
        in_other_unit,
    })
}

/// A DaemonSet takes maxSurge or maxUnavailable but not both, so turning one up turns the other off.
pub fn turn(scenario: &Scenario, focus: &Focus, knob: Knob, value: Amount) -> Vec<Edit> {
    let other = if knob == Knob::MaxSurge {
        Knob::MaxUnavailable
    } else {
        Knob::MaxSurge
    };
    let is_off = |amount: Amount| amount.rounded_up(100) == 0;
    let clashes = focus.kind == SetKind::DaemonSet
        && knob.takes_percent()
        && other
            .read(scenario, focus)
            .is_some_and(|amount| is_off(amount) == is_off(value));
    [Edit::Turn(knob, value)]
        .into_iter()
        .chain(clashes.then(|| Edit::Turn(other, Amount::Pods(is_off(value).into()))))
        .collect()
}

/// A name for attributes, the button's words, and the behaviour that it sets.
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    fault: Option<Fault>,
}

const fn preset(name: &'static str, label: &'static str, fault: Option<Fault>) -> Preset {
    Preset { name, label, fault }
}

/// The first `COMMON_PRESETS` are always on show.
pub const PRESETS: [Preset; 13] = [
    preset("none", "works", None),
    preset("image-pull", "can’t be pulled", Some(Fault::ImagePull)),
    preset("never-ready", "is never ready", Some(Fault::NeverReady)),
    preset("crash", "crashes later", Some(Fault::Crash)),
    preset("slow-boot", "boots slowly", None),
    preset("unready", "turns unready", Some(Fault::Unready)),
    preset("slow-stop", "stops slowly", None),
    preset(
        "out-of-memory",
        "runs out of memory",
        Some(Fault::OutOfMemory),
    ),
    preset("init-fails", "fails in init", Some(Fault::InitFails)),
    preset("flapping", "flaps", Some(Fault::Flapping)),
    preset("hang", "hangs", Some(Fault::Hang)),
    preset(
        "ignore-sigterm",
        "ignores SIGTERM",
        Some(Fault::IgnoreSigterm),
    ),
    preset("errors", "answers with errors", None),
];
pub const COMMON_PRESETS: usize = 5;

pub fn behaviour(scenario: &Scenario, focus: &Focus) -> BehaviourSpec {
    let mut spec = focus
        .next
        .as_ref()
        .and_then(|file| scenario.versions.get(file))
        .cloned()
        .unwrap_or_default();
    let of_image = scenario
        .images
        .get(focus.doc(scenario).at(APP).text("image"));
    spec.fault = spec
        .fault
        .or(of_image.and_then(|rule| rule.fault))
        .filter(|fault| *fault != Fault::None);
    spec
}

impl Preset {
    pub fn is_on(&self, spec: &BehaviourSpec) -> bool {
        match self.name {
            "none" => !PRESETS[1..].iter().any(|preset| preset.is_on(spec)),
            "slow-boot" => spec.boot_seconds.is_some(),
            "slow-stop" => spec.stop_seconds.is_some(),
            "errors" => spec.error_percent.is_some(),
            _ => spec.fault == self.fault,
        }
    }

    pub fn spec(&self, current: &BehaviourSpec) -> BehaviourSpec {
        let is_timed = matches!(
            self.fault,
            Some(
                Fault::Crash | Fault::Unready | Fault::OutOfMemory | Fault::Flapping | Fault::Hang
            )
        );
        BehaviourSpec {
            fault: self.fault,
            after_seconds: is_timed.then(|| current.after_seconds.unwrap_or(20.0)),
            boot_seconds: (self.name == "slow-boot").then_some(20.0),
            stop_seconds: (self.name == "slow-stop").then_some(25.0),
            error_percent: (self.name == "errors").then_some(20.0),
            container: current.container.clone(),
            vary_percent: current.vary_percent,
            ..BehaviourSpec::default()
        }
    }
}

/// What the chosen fault needs in order to show: why, the button's words, and its edits.
pub fn prerequisite(session: &Session) -> Option<(&'static str, &'static str, Vec<Edit>)> {
    let (scenario, focus, story) = (&*session.scenario, session.focus()?, session.story());
    let (spec, doc) = (behaviour(scenario, focus), focus.doc(scenario));
    let lacks = |key: &str| !doc.is_null() && !doc.at(APP).has(key);
    let readiness = |why| {
        Some((
            why,
            "Add a readiness probe",
            vec![Edit::readiness_probe(doc)],
        ))
    };
    let init = object([("name", "setup".into()), ("image", "setup:v1".into())]);
    match spec.fault {
        Some(Fault::NeverReady | Fault::Unready | Fault::Flapping) if lacks("readinessProbe") => {
            readiness("With no readiness probe, Kubernetes never notices.")
        }
        None if spec.boot_seconds.is_some() && lacks("readinessProbe") => {
            readiness("With no readiness probe, a pod counts as Ready while it boots.")
        }
        Some(Fault::Hang) if lacks("livenessProbe") => {
            let timings = object([
                ("periodSeconds", 5.into()),
                ("initialDelaySeconds", 10.into()),
            ]);
            Some((
                "With no liveness probe, a hung pod stays Ready for ever.",
                "Add a liveness probe",
                vec![Edit::probe(doc, "livenessProbe", timings)],
            ))
        }
        Some(Fault::InitFails) if !doc.at(POD).has("initContainers") => Some((
            "This pod has no init container to fail.",
            "Add one",
            vec![Edit::Field(
                format!("{POD}.initContainers"),
                vec![init].into(),
            )],
        )),
        _ if (spec.stop_seconds.is_some() || spec.fault == Some(Fault::IgnoreSigterm))
            && story.run().cluster()[story.workload?].revision < 3 =>
        {
            let again = format!(
                "sleep {}\nkubectl rollout restart {}",
                (story.end() - story.run().lines.last()?.ended) / 1000 + 5,
                story.run().cluster()[story.workload?].argument()
            );
            Some((
                "That shows only when this version is replaced in its turn.",
                "Roll again afterwards",
                vec![Edit::Last(again)],
            ))
        }
        _ => None,
    }
}

/// The workload's buttons at the playhead: words, and the line that each runs.
pub fn actions(session: &Session) -> Vec<(&'static str, String)> {
    let Some(set) = session
        .story()
        .workload
        .and_then(|id| session.cluster().sets.get(id.index()))
        .filter(|set| !set.gone)
    else {
        return Vec::new();
    };
    let (argument, app) = (set.argument(), set.template.spec.app());
    let is_used = |image: &String| {
        session
            .cluster()
            .sets
            .iter()
            .any(|other| other.template.image() == image)
    };
    let image = std::iter::successors(Some(retagged(&app.image)), |image| Some(retagged(image)))
        .take(500)
        .find(|image| !is_used(image))
        .unwrap_or_default();
    let mut all = vec![(
        "New version",
        format!(
            "kubectl set image {argument} {}",
            quote(&format!("{}={image}", app.name))
        ),
    )];
    all.extend(
        (set.kind == SetKind::Deployment).then(|| match set.is_paused() {
            true => (
                "Resume rollout",
                format!("kubectl rollout resume {argument}"),
            ),
            false => ("Pause rollout", format!("kubectl rollout pause {argument}")),
        }),
    );
    if set.kind != SetKind::ReplicaSet {
        all.push(("Undo", format!("kubectl rollout undo {argument}")));
        all.push(("Restart", format!("kubectl rollout restart {argument}")));
    }
    all.push(("Delete", format!("kubectl delete {argument}")));
    all
}

/// Faults of the cluster: words, and the edits that cause each.
pub fn cluster_faults(session: &Session) -> Vec<(&'static str, Vec<Edit>)> {
    let Some((focus, set)) = session.focus().zip(
        session
            .story()
            .workload
            .map(|id| &session.story().run().cluster()[id]),
    ) else {
        return Vec::new();
    };
    let (replicas, scope) = (set.replicas.max(1), set.namespace_flag());
    let per_pod = Some(set.template.spec.requests.amount("cpu")).filter(|cpu| *cpu > 0);
    let nodes = if focus.kind == SetKind::DaemonSet {
        replicas
    } else {
        [3, 2, 1]
            .into_iter()
            .find(|nodes| replicas % nodes == 0)
            .unwrap_or(1)
    };
    let mut full = crate::scenario::NodeGroup::plain(nodes);
    full.size.insert(
        "cpu".to_owned(),
        per_pod
            .unwrap_or(500)
            .saturating_mul((replicas / nodes).into()),
    );
    let request = per_pod.is_none().then(|| {
        Edit::Already(Edit::Field(format!("{APP}.resources.requests.cpu"), "500m".into()).into())
    });
    let surge_only = || {
        let edits = [
            Edit::Turn(Knob::MaxSurge, Amount::Pods(1)),
            Edit::Turn(Knob::MaxUnavailable, Amount::Pods(0)),
        ];
        edits.into_iter().filter(|_| {
            Knob::MaxSurge.belongs_to(focus.kind)
                && session.scenario.strategy(focus) == "RollingUpdate"
        })
    };
    vec![
        (
            "No room to surge",
            [Edit::Nodes(vec![full])]
                .into_iter()
                .chain(request)
                .chain(surge_only())
                .collect(),
        ),
        (
            "A full quota",
            [Edit::Setup(format!(
                "kubectl create quota full --hard=pods={replicas}{scope}"
            ))]
            .into_iter()
            .chain(surge_only())
            .collect(),
        ),
        (
            "A missing ServiceAccount",
            vec![Edit::Field(
                format!("{POD}.serviceAccountName"),
                "not-created".into(),
            )],
        ),
    ]
}
