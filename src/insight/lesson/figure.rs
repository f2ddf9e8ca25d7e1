//! The figures of a run that a lesson's prose and conditions can name.

use crate::api::{Amount, Json};
use crate::cluster::{LAST_APPLIED, NodeHealth, Set};
use crate::insight::{Outcome, StepKind, Story};
use crate::model::{Fact, Intent, Millis, PodEvent, SECOND, SetId};
use crate::scenario::{Focus, Knob};
use crate::traffic::{Fate, Stream};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// A lesson writes each in camel case.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Figure {
    // The summary.
    Kind,
    Name,
    Namespace,
    Outcome,
    Seconds,
    Replicas,
    FewestAvailable,
    MostPods,
    FailedRequests,
    OutageSeconds,
    MixedSeconds,
    PeakCpuMillicores,
    PeakMemoryBytes,
    Error,

    // The manifest and the scenario.
    Image,
    Strategy,
    BootSeconds,
    AfterSeconds,
    RouteDelaySeconds,
    ReadinessProbes,
    ReplicasInFile,
    ReplicasLastApplied,
    #[serde(skip)]
    Knob(Knob),

    // The budget, in pods.
    Surge,
    Unavailable,
    Floor,
    Ceiling,

    // The end state.
    Available,
    Pods,
    Updated,
    OldPods,
    Orphans,
    Revision,
    ReplicaSets,
    WorkingNodes,
    Autoscalers,

    // Counts over the whole run.
    Created,
    Deleted,
    Adopted,
    Restarts,
    FailedCommands,
    PlainUndos,

    // Traffic.
    Groups,
    SharePercent,
    MirroredPercent,
    ShadowFailures,
}

/// `replicas`, or `canary.replicas` for a workload other than the story's own.
#[derive(Clone, Debug, PartialEq)]
pub struct FigureName {
    pub workload: Option<String>,
    pub figure: Figure,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FigureValue {
    Number(f64),
    Percent(u32),
    /// The time that a rollout takes if it does not complete.
    Never,
    Outcome(Outcome),
    /// A name or a message from the cluster.
    Text(String),
}

impl Figure {
    pub fn named(name: &str) -> Option<Self> {
        let figure = Self::deserialize(StrDeserializer::<Error>::new(name));
        figure.ok().or_else(|| Knob::named(name).map(Self::Knob))
    }
}

impl FigureName {
    pub fn parse(text: &str) -> Option<Self> {
        let (workload, name) = match text.rsplit_once('.') {
            Some((workload, name)) => (Some(workload.to_owned()), name),
            None => (None, text),
        };
        Some(Self {
            workload,
            figure: Figure::named(name)?,
        })
    }

    /// `None` if the run has no such workload, or no value for the figure.
    pub fn value(&self, story: &Story) -> Option<FigureValue> {
        let cluster = story.run().cluster();
        let id = match &self.workload {
            Some(name) => {
                let mut workloads = story.analysis.workloads.iter();
                *workloads.rfind(|id| *cluster[**id].name == **name)?
            }
            None => story.workload?,
        };
        Workload {
            story,
            id,
            set: &cluster[id],
        }
        .figure(self.figure)
    }
}

impl FigureValue {
    /// Reads a word of a condition as a value of this one's type, where it is one.
    pub(super) fn read_alike(&self, word: &str) -> Self {
        let alike = match self {
            Self::Number(_) => word.parse().ok().map(Self::Number),
            Self::Percent(_) => Amount::parse(word).map(Self::from),
            Self::Never => (word == "never").then_some(Self::Never),
            Self::Outcome(_) => Outcome::named(word).map(Self::Outcome),
            Self::Text(_) => None,
        };
        alike.unwrap_or_else(|| Self::text(word))
    }

    fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    fn replicas_in(doc: &serde_json::Value) -> Self {
        if doc.has("spec.replicas") {
            doc.number("spec.replicas").into()
        } else {
            Self::text("none")
        }
    }

    fn seconds(time: Millis) -> Self {
        Self::Number(time as f64 / SECOND as f64)
    }

    fn count<T>(items: impl Iterator<Item = T>) -> Self {
        Self::Number(items.count() as f64)
    }
}

impl From<u32> for FigureValue {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Amount> for FigureValue {
    fn from(amount: Amount) -> Self {
        match amount {
            Amount::Pods(pods) => pods.into(),
            Amount::Percent(percent) => Self::Percent(percent),
        }
    }
}

/// A workload as the run leaves it.
struct Workload<'a> {
    story: &'a Story,
    id: SetId,
    set: &'a Set,
}

impl Workload<'_> {
    fn figure(&self, figure: Figure) -> Option<FigureValue> {
        use FigureValue as Value;

        let Self { story, id, set } = *self;
        let run = story.run();
        let cluster = run.cluster();
        let summary = || story.analysis.summary(id);
        let last = story.analysis.track(id).at(Millis::MAX);
        let behaviour = set.template.behaviours[set.template.spec.main];

        Some(match figure {
            Figure::Kind => Value::text(set.kind.name()),
            Figure::Name => Value::text(&set.name),
            Figure::Namespace => Value::text(&set.namespace),
            Figure::Outcome => Value::Outcome(summary().outcome),
            Figure::Seconds => summary().duration.map_or(Value::Never, Value::seconds),
            Figure::Replicas => set.replicas.into(),
            Figure::FewestAvailable => summary().fewest_available.into(),
            Figure::MostPods => summary().most_pods.into(),
            Figure::FailedRequests => Value::Number(summary().failed_requests as f64),
            Figure::OutageSeconds => Value::seconds(summary().outage),
            Figure::MixedSeconds => Value::seconds(summary().mixed),
            Figure::PeakCpuMillicores => Value::Number(summary().peak_cpu_millicores as f64),
            Figure::PeakMemoryBytes => Value::Number(summary().peak_memory_bytes as f64),
            Figure::Error => Value::Text(summary().error?),

            Figure::Image => Value::text(set.template.image()),
            Figure::Strategy => {
                let strategy = cluster[set.object].doc.at(set.kind.strategy_path());
                Value::text(strategy.text("type"))
            }
            Figure::BootSeconds => Value::seconds(behaviour.boot),
            Figure::AfterSeconds => Value::seconds(behaviour.after),
            Figure::RouteDelaySeconds => Value::seconds(run.scenario.traffic.delay()),
            Figure::ReadinessProbes => {
                let containers = set.template.doc.list("spec.containers").iter();
                Value::count(containers.filter(|container| container.has("readinessProbe")))
            }
            Figure::ReplicasInFile => {
                Value::replicas_in(Focus::of(&run.scenario, set).doc(&run.scenario))
            }
            Figure::ReplicasLastApplied => {
                let annotation = &cluster[set.object].doc.at("metadata.annotations")[LAST_APPLIED];
                let applied = serde_json::from_str(annotation.as_str().unwrap_or_default());
                Value::replicas_in(&applied.unwrap_or_default())
            }
            Figure::Knob(knob) => {
                let focus = Focus::of(&run.scenario, set);
                knob.current(&run.scenario, &focus)?.amount().into()
            }

            Figure::Surge => set.allowance().surge.into(),
            Figure::Unavailable => set.allowance().unavailable.into(),
            Figure::Floor => last.budget.floor.into(),
            Figure::Ceiling => last.budget.ceiling.into(),

            Figure::Available => last.all_available().into(),
            Figure::Pods => last.pods().into(),
            Figure::Updated if set.gone => 0.into(),
            Figure::Updated => set.status.updated.into(),
            Figure::OldPods => set.tally.active.saturating_sub(set.status.updated).into(),
            Figure::Orphans => Value::count(cluster.orphans.iter()),
            Figure::Revision => set.revision.into(),
            Figure::ReplicaSets => {
                let has_pods = |version: &&SetId| cluster[**version].kind.profile().scales;
                Value::count(set.versions.iter().filter(has_pods))
            }

            Figure::WorkingNodes => Value::count(
                cluster
                    .nodes
                    .iter()
                    .filter(|node| !node.gone && node.health == NodeHealth::Ready),
            ),
            Figure::Autoscalers => {
                let objects = cluster
                    .autoscalers
                    .iter()
                    .map(|autoscaler| &cluster[autoscaler.object]);
                Value::count(objects.filter(|object| !object.gone))
            }

            Figure::Created => self.events(|event| matches!(event, PodEvent::Created { .. })),
            Figure::Deleted => self.events(|event| matches!(event, PodEvent::Deleted { .. })),
            Figure::Adopted => self.events(|event| matches!(event, PodEvent::Adopted(_))),
            Figure::Restarts => {
                self.events(|event| matches!(event, PodEvent::Started { restarts: 1.., .. }))
            }
            Figure::FailedCommands => {
                let kinds = (0..story.steps.len()).map(|step| story.kind(step));
                Value::count(kinds.filter(|kind| *kind == StepKind::Error))
            }

            Figure::PlainUndos => self.plain_undos(),

            Figure::Groups => self.groups()?,
            Figure::SharePercent => self.final_share(|stream| !stream.mirrored),
            Figure::MirroredPercent => self.final_share(|stream| stream.mirrored),
            Figure::ShadowFailures => {
                let fails = |stream: &Stream| stream.mirrored && stream.fate != Fate::Served;
                Value::Number(story.analysis.flow(id)?.requests(0, Millis::MAX, &fails) as f64)
            }
        })
    }

    /// Counts the events of every pod, whichever workload it belongs to.
    fn events(&self, counts: fn(&PodEvent) -> bool) -> FigureValue {
        let facts = self.story.run().entries().iter().map(|entry| &entry.fact);
        FigureValue::count(
            facts.filter(|fact| matches!(fact, Fact::Pod { event, .. } if counts(event))),
        )
    }

    /// Undos that go to whichever revision came before. Revision 0 means that too.
    fn plain_undos(&self) -> FigureValue {
        let run = self.story.run();
        let names_revision = |line: u32| {
            let flag = run.statements[line as usize]
                .text
                .split_once("--to-revision");
            flag.is_some_and(|(_, rest)| {
                !rest
                    .trim_start_matches(['=', ' ', '"', '\''])
                    .starts_with('0')
            })
        };
        FigureValue::count(run.entries().iter().filter(|entry| {
matches!(entry.fact, Fact::Command { line, intent: Intent::Undo } if !names_revision(line))
}))
    }

    /// The groups of users whose requests reach the workload when the run ends, as in `staff+beta`.
    fn groups(&self) -> Option<FigureValue> {
        let flow = self.story.analysis.flow(self.id)?;
        let reaches = |group: usize| {
            flow.at(flow.end).iter().any(|stream| {
                usize::from(stream.group) == group
                    && stream.workload == Some(self.id)
                    && !stream.mirrored
            })
        };

        let groups = self.story.run().scenario.traffic.all_groups();
        let names: Vec<&str> = (0..groups.len())
            .filter(|group| reaches(*group))
            .map(|group| groups[group].name.as_str())
            .collect();
        Some(if names.is_empty() {
            FigureValue::text("none")
        } else {
            FigureValue::Text(names.join("+"))
        })
    }

    /// The percentage of requests that reach the workload's current image when the run ends.
    fn final_share(&self, counts: fn(&Stream) -> bool) -> FigureValue {
        let run = self.story.run();
        let Some(flow) = self.story.analysis.flow(self.id) else {
            return 0.into();
        };

        let mut per_second = 0.0;
        for stream in flow.at(flow.end) {
            let tag = stream
                .version
                .map(|version| run.cluster()[version].template.tag());
            let is_current =
                stream.workload == Some(self.id) && tag == Some(self.set.template.tag());
            if is_current && counts(stream) {
                per_second += stream.per_second;
            }
        }

        let rate = run.scenario.traffic.rate().max(f64::MIN_POSITIVE);
        FigureValue::Number((per_second * 100.0 / rate).round())
    }
}
