//! What a script line did, in the second person.

use super::{Sentence, Tone, writes};
use crate::cluster::Cluster;
use crate::insight::meaning::{Command, CommandResult, Effect};
use crate::kubectl::shell::{Dialect, Part, Pipeline, Statement, Writer, literal};
use crate::model::PodId;
use crate::model::text::{clipped, count};
use crate::scenario::Run;

/// How many characters of a command are quoted.
const QUOTED_WIDTH: usize = 120;

pub(super) fn command(run: &Run, command: &Command) -> Sentence {
    let cluster = run.cluster();
    let out = &run.lines[command.line].out;
    let sentence = match &command.result {
        CommandResult::Skipped => Sentence::new("A line is skipped")
            .detail("The pod that it names does not exist in this run."),
        CommandResult::Failed => Sentence::new("A command fails")
            .detail(out.stderr.lines().next().unwrap_or("It printed nothing."))
            .tone(Tone::Bad),
        CommandResult::Did(what) => effect(cluster, what),
        CommandResult::Other => {
            Sentence::new("You change the cluster").detail(first_line(&out.stdout))
        }
    };

    let statement = &run.statements[command.line];
    let named = command
        .only_pod
        .and_then(|pod| with_pod_name(statement, cluster[pod].name()));
    let text = named.as_ref().unwrap_or(&statement.text);
    sentence
        .brief(clipped(first_line(text), QUOTED_WIDTH))
        .by("You")
}

fn effect(cluster: &Cluster, effect: &Effect) -> Sentence {
    let name = |pod: &PodId| cluster[*pod].short_name();
    let deletion = "A deleted pod stops counting at once, although it takes time to stop.";

    match effect {
        Effect::Workload { workload, change } => writes::workload(&cluster[*workload], change),
        Effect::Object {
            object,
            change,
            role,
        } => writes::object(&cluster[*object], *change, role),
        Effect::Drained { first_evicted } => {
            let title = format!("You drain its node, and {} is evicted", name(first_evicted));
            Sentence::new(title).detail(
                "The node takes no new pods, and each eviction must pass the disruption budget.",
            )
        }
        Effect::DeletedPod(pod) => {
            Sentence::new(format!("You delete pod {}", name(pod))).detail(deletion)
        }
        Effect::DeletedPods(pods) => {
            Sentence::new(format!("You delete {}", count(*pods, "pod"))).detail(deletion)
        }
        Effect::CrashedPod(pod) => Sentence::new(format!("You crash pod {}", name(pod))).detail(
            "The kubelet restarts the container inside the same pod. No controller is involved.",
        ),
        Effect::CreatedPod(pod) => Sentence::new(format!("You create pod {}", name(pod)))
            .detail("It has no owner, so nothing replaces it if it goes."),
        Effect::RelabelledPod(pod) => Sentence::new(format!("You relabel pod {}", name(pod)))
            .detail(
                "Labels decide which ReplicaSet counts it and which Service sends it requests.",
            ),
        Effect::LostNode(node) => Sentence::new(format!("{} dies", cluster[*node].name)).detail(
            "Kubernetes does not know yet. \
             For 50 s its pods still count as Ready, and still get requests.",
        ),
        Effect::RestoredNode(node) => Sentence::new(format!("{} comes back", cluster[*node].name))
            .detail(
                "Its kubelet reports in, and finishes off the pods that were deleted meanwhile.",
            ),
        Effect::SetLoad {
            workload,
            millicores,
        } => {
            let name = &cluster[*workload].name;
            Sentence::new(format!("The load on {name} becomes {millicores}m CPU"))
                .detail("Its ready pods share the load. An autoscaler looks every 15 s.")
        }
    }
}

/// The statement with a pod's name in place of the `$(sim pod …)` that found it, which says less.
/// `None` unless it looks up exactly one pod.
fn with_pod_name(statement: &Statement, name: String) -> Option<String> {
    let mut chain = statement.chain.clone().ok()?;

    let mut lookups = chain
        .iter_mut()
        .flat_map(|(_, pipeline)| pipeline)
        .flat_map(|command| &mut command.words)
        .flatten()
        .filter(|part| matches!(part, Part::Output { pipeline, .. } if is_pod_lookup(pipeline)));
    *lookups.next()? = Part::Text(name);
    if lookups.next().is_some() {
        return None;
    }

    Some(Writer::new(Dialect::Playground).statement(&chain, statement.background))
}

fn is_pod_lookup(pipeline: &Pipeline) -> bool {
    let [command] = pipeline.as_slice() else {
        return false;
    };
    let words = command.words.iter().map(literal);
    words.take(2).eq([Some("sim"), Some("pod")])
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}
