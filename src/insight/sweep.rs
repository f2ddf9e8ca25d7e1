//! A map of outcomes over two settings, and the fastest cell that meets an operator's limits.

use super::variants::as_policy;
use super::{Analysis, Outcome, Summary};
use crate::api::{Amount, Json, SetKind};
use crate::kubectl::{Toolbox, shell::quote};
use crate::model::text::{count, grouped};
use crate::model::{BehaviourSpec, Fact, Fault, SECOND, Standing};
use crate::scenario::{Edit, Focus, Knob, Scenario};

pub const MOST_VALUES: u32 = 20;

/// Something that a cell can show.
pub struct Figure {
    pub name: &'static str,
    pub label: &'static str,
    pub of: fn(&Summary) -> u64,
}

pub const FIGURES: [Figure; 4] = [
    Figure {
        name: "seconds",
        label: "Seconds to finish",
        of: |summary| summary.duration.unwrap_or(0).div_ceil(SECOND),
    },
    Figure {
        name: "fewestAvailable",
        label: "Fewest available",
        of: |summary| summary.fewest_available.into(),
    },
    Figure {
        name: "mostPods",
        label: "Most pods at once",
        of: |summary| summary.most_pods.into(),
    },
    Figure {
        name: "failedRequests",
        label: "Failed requests",
        of: |summary| summary.failed_requests,
    },
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub least_available: Option<Amount>,
    pub most_extra_pods: Option<Amount>,
    pub most_failed_requests: Option<u64>,
    pub most_seconds: Option<u32>,
    /// A version that crashes this many seconds after starting must not get past the first batch.
    pub catches_crash_after: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub values: [u32; 2],
    pub summary: Summary,
    pub broken: Vec<Breach>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub limit: &'static str,
    pub text: String,
}

pub struct Sweep {
    /// With what the limits call for beyond the two axes.
    base: Scenario,
    pub prerequisites: Vec<(Knob, u32)>,
    pub focus: Focus,
    toolbox: &'static Toolbox,
    pub axes: [(Knob, Vec<u32>); 2],
    pub limits: Limits,
    /// Row by row along the second axis.
    pub cells: Vec<Cell>,
}

impl Cell {
    /// What stands in place of a figure, if the rollout is refused or never completes.
    pub fn mark(&self) -> Option<&'static str> {
        match self.summary.outcome {
            Outcome::Invalid => Some("×"),
            Outcome::Stuck | Outcome::Manual => Some("∞"),
            _ => None,
        }
    }
}

impl Limits {
    /// All but the one that needs a run of its own.
    pub fn broken_by(&self, summary: &Summary) -> Vec<Breach> {
        let (replicas, mut broken) = (summary.replicas, Vec::new());
        let mut judge = |limit, is_broken: bool, text: String| {
            broken.extend(is_broken.then_some(Breach { limit, text }))
        };
        if let Some(least) = self.least_available.map(|least| least.rounded_up(replicas)) {
            judge(
                "availability",
                summary.fewest_available < least,
                format!(
                    "{} available, and {least} required",
                    summary.fewest_available
                ),
            );
        }
        if let Some(most) = self.most_extra_pods.map(|most| most.rounded_down(replicas)) {
            let extra = summary.most_pods.saturating_sub(replicas);
            judge(
                "extra pods",
                extra > most,
                format!(
                    "{}, terminating ones included, and {most} allowed",
                    count(extra, "extra pod")
                ),
            );
        }
        if let Some(most) = self.most_failed_requests {
            judge(
                "failed requests",
                summary.failed_requests > most,
                format!(
                    "{} failed requests, and {most} allowed",
                    grouped(summary.failed_requests)
                ),
            );
        }
        if let Some(most) = self.most_seconds {
            judge(
                "time",
                summary
                    .duration
                    .is_none_or(|took| took > u64::from(most) * SECOND),
                format!("not done within {most} s"),
            );
        }
        broken
    }
}

/// Whether no pod of a version that crashes after `seconds` ever counts as available.
pub fn catches_crash(
    scenario: &Scenario,
    focus: &Focus,
    toolbox: &'static Toolbox,
    seconds: u32,
) -> bool {
    let kept = focus
        .next
        .as_ref()
        .and_then(|file| scenario.versions.get(file))
        .cloned()
        .unwrap_or_default();
    let crash = BehaviourSpec {
        fault: Some(Fault::Crash),
        after_seconds: Some(seconds.into()),
        fault_percent: None,
        ..kept
    };
    // The first life of the first batch decides it, so the run need not wait for the usual deadline.
    let wait = Knob::MinReadySeconds
        .read(scenario, focus)
        .map_or(0, |amount| amount.rounded_up(0));
    let deadline = (focus.kind == SetKind::Deployment).then(|| {
        Edit::Field(
            "spec.progressDeadlineSeconds".into(),
            wait.saturating_add(1).into(),
        )
    });
    let Ok(crashing) = scenario.edited(
        focus,
        &[Edit::Behave(crash)]
            .into_iter()
            .chain(deadline)
            .collect::<Vec<_>>(),
    ) else {
        return false;
    };
    let run = crate::scenario::Run::new(crashing, toolbox);
    let crashes =
        |pod: crate::model::PodId| run.cluster()[pod].main().behaviour.fault == Fault::Crash;
    let passes = |fact: &Fact| matches!(fact, Fact::Look { pod, look } if look.standing == Standing::Available && crashes(*pod));
    let first_batch_is_all = run.cluster().all_pods().all(|(pod, _)| crashes(pod));
    !first_batch_is_all && !run.entries().iter().any(|entry| passes(&entry.fact))
}

pub fn default_axes(scenario: &Scenario, focus: &Focus) -> [Knob; 2] {
    match focus.kind {
        SetKind::Deployment => [Knob::MaxSurge, Knob::MaxUnavailable],
        SetKind::DaemonSet => [Knob::MaxUnavailable, Knob::MinReadySeconds],
        _ if focus.has_working_hook(scenario) => [Knob::MinReadySeconds, Knob::Replicas],
        _ => [Knob::MinReadySeconds, Knob::PreStop],
    }
}

/// Every small value, then ever wider steps up to the largest that makes sense.
fn values(knob: Knob, replicas: u32) -> Vec<u32> {
    let (least, most) = match knob {
        Knob::MinReadySeconds => (0, 60),
        Knob::PreStop => (0, 19),
        Knob::Replicas | Knob::Nodes => (1, (2 * replicas).clamp(8, 1000)),
        _ => (0, replicas.max(1)),
    };
    let (span, last) = (u64::from(most - least), u64::from(MOST_VALUES - 1));
    let value =
        |step: u64| least + (step + span.saturating_sub(last) * step.pow(3) / last.pow(3)) as u32;
    (0..=span.min(last)).map(value).collect()
}

impl Sweep {
    pub fn new(
        analysis: &Analysis,
        focus: &Focus,
        knobs: [Knob; 2],
        limits: Limits,
    ) -> Result<Self, String> {
        let (base, toolbox) = ((*analysis.run.scenario).clone(), analysis.run.last.toolbox);
        if knobs[0] == knobs[1] {
            return Err("choose two different settings".to_owned());
        }
        base.edited(focus, &knobs.map(|knob| Edit::Turn(knob, Amount::Pods(1))))?;
        let replicas = analysis
            .find(focus)
            .map_or(1, |workload| analysis.summary(workload).replicas);
        let mut sweep = Self {
            base,
            prerequisites: Vec::new(),
            focus: focus.clone(),
            toolbox,
            axes: knobs.map(|knob| (knob, values(knob, replicas))),
            limits,
            cells: Vec::new(),
        };
        let (delay, has_hook) = (
            sweep.base.traffic.delay(),
            focus
                .doc(&sweep.base)
                .at(crate::scenario::APP)
                .has("lifecycle.preStop"),
        );
        if limits.most_failed_requests.is_some()
            && !knobs.contains(&Knob::PreStop)
            && delay > 0
            && !has_hook
        {
            sweep.require(Knob::PreStop, (delay / SECOND + 1) as u32)?;
        }
        if let Some(seconds) = limits
            .catches_crash_after
            .filter(|_| !knobs.contains(&Knob::MinReadySeconds))
        {
            let catches = |wait: &u32| {
                sweep
                    .with(&[(Knob::MinReadySeconds, *wait)])
                    .is_ok_and(|scenario| catches_crash(&scenario, focus, toolbox, seconds))
            };
            let waits: Vec<u32> = (0..=seconds.min(598) + 1).collect();
            if let Some(wait) = waits.get(waits.partition_point(|wait| !catches(wait))) {
                sweep.require(Knob::MinReadySeconds, *wait)?;
            }
        }
        Ok(sweep)
    }

    fn require(&mut self, knob: Knob, value: u32) -> Result<(), String> {
        self.base = self.with(&[(knob, value)])?;
        self.prerequisites.push((knob, value));
        Ok(())
    }

    fn with(&self, settings: &[(Knob, u32)]) -> Result<Scenario, String> {
        let mut edits: Vec<Edit> = Vec::new();
        for (knob, value) in settings {
            // A DaemonSet takes only one of the two, so the one on the map displaces the other.
            let other = if *knob == Knob::MaxSurge {
                Knob::MaxUnavailable
            } else {
                Knob::MaxSurge
            };
            if self.focus.kind == SetKind::DaemonSet
                && knob.takes_percent()
                && !settings.iter().any(|(knob, _)| *knob == other)
            {
                edits.extend(as_policy(Edit::Turn(other, Amount::Pods(0))));
            }
            edits.extend(as_policy(Edit::Turn(*knob, Amount::Pods(*value))));
        }
        self.base.edited(&self.focus, &edits)
    }

    pub fn scenario(&self, values: [u32; 2]) -> Result<Scenario, String> {
        self.with(&[(self.axes[0].0, values[0]), (self.axes[1].0, values[1])])
    }

    pub fn size(&self) -> usize {
        self.axes[0].1.len() * self.axes[1].1.len()
    }

    /// Works out one more cell. Gives false once the map is full.
    pub fn advance(&mut self) -> bool {
        let (across, index) = (&self.axes[0].1, self.cells.len());
        let Some(down) = self.axes[1].1.get(index / across.len()) else {
            return false;
        };
        let values = [across[index % across.len()], *down];
        let (mut summary, mut broken) = (Summary::default(), Vec::new());
        if let Ok(scenario) = self.scenario(values) {
            let analysis = Analysis::new(scenario, self.toolbox);
            summary = analysis
                .find(&self.focus)
                .map(|workload| analysis.summary(workload))
                .unwrap_or_default();
            broken = self.limits.broken_by(&summary);
            let is_candidate = broken.is_empty() && summary.outcome == Outcome::Complete;
            if let Some(seconds) = self.limits.catches_crash_after.filter(|seconds| {
                is_candidate
                    && !catches_crash(&analysis.run.scenario, &self.focus, self.toolbox, *seconds)
            }) {
                broken.push(Breach {
                    limit: "crash",
                    text: format!(
                        "a version that crashes after {seconds} s gets past the first batch"
                    ),
                });
            }
        }
        self.cells.push(Cell {
            values,
            summary,
            broken,
        });
        true
    }

    /// The fastest cell that meets every limit; of equals, the gentlest. The error says why there is none.
    pub fn best(&self) -> Result<&Cell, String> {
        let complete = || {
            self.cells
                .iter()
                .filter(|cell| cell.summary.outcome == Outcome::Complete)
        };
        let rank = |cell: &&Cell| {
            (
                cell.broken.len(),
                cell.summary.duration,
                std::cmp::Reverse(cell.summary.fewest_available),
                cell.summary.most_pods,
            )
        };
        let nearest = complete().min_by_key(rank).ok_or_else(|| {
            match self.cells.iter().any(|cell| cell.summary.outcome == Outcome::Manual) {
                true => {
                    "No settings complete the rollout, as it waits for a person: it is paused, partitioned or OnDelete."
                }
                false => "No settings on this map complete the rollout.",
            }
        })?;
        let Some(breach) = nearest.broken.first() else {
            return Ok(nearest);
        };
        let is_universal =
            complete().all(|cell| cell.broken.iter().any(|other| other.limit == breach.limit));
        let verdict = if is_universal {
            format!("Every cell breaks the limit on {}", breach.limit)
        } else {
            "No cell meets all the limits together".to_owned()
        };
        Err(format!(
            "{verdict}. The nearest, {}, has {}.",
            self.describe(nearest),
            breach.text
        ))
    }

    /// `maxSurge 2, maxUnavailable 0`.
    pub fn describe(&self, cell: &Cell) -> String {
        let own = self.axes.iter().map(|(knob, _)| *knob).zip(cell.values);
        own.chain(self.prerequisites.iter().copied())
            .map(|(knob, value)| format!("{} {value}", knob.name()))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The `kubectl patch` that makes a live workload's settings those of `after`.
pub fn patch_command(before: &Scenario, after: &Scenario, focus: &Focus) -> String {
    let (old, new) = (focus.doc(before), focus.doc(after));
    let mut patch = crate::api::merge::difference(old, new);
    // A strategic patch names the container, and need not repeat it.
    if patch.take_at("spec.template.spec.containers").is_some() {
        let mut container = crate::api::merge::difference(
            old.at(crate::scenario::APP),
            new.at(crate::scenario::APP),
        );
        container.put("name", new.at(crate::scenario::APP)["name"].clone());
        patch.put("spec.template.spec.containers", vec![container]);
    }
    let scope = if focus.namespace == "default" {
        String::new()
    } else {
        format!(" -n {}", quote(&focus.namespace))
    };
    let patch = if patch == *new {
        "{}".to_owned()
    } else {
        patch.to_string()
    };
    format!(
        "kubectl patch {} {}{scope} -p {}",
        focus.kind.name().to_ascii_lowercase(),
        quote(&focus.name),
        quote(&patch)
    )
}
