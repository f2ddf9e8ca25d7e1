//! `kubectl drain`.

use super::nodes::cordon_one;
use crate::api::Json;
use crate::cluster::{Cluster, Pod};
use crate::controllers::Layout;
use crate::controllers::disruption::{self, Verdict};
use crate::kubectl::args::Args;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Flag, Outcome, Output, Poll, Watch, flag};
use crate::model::{Millis, PodEvent, PodId, Removal, SECOND};
use crate::node::lifecycle::pods_on;

const RETRY_AFTER: Millis = 5 * SECOND;

pub fn drain(call: &mut Call, args: &Args) -> Outcome {
    let nodes = call.targets(&args.of_type("nodes"))?;
    for node in &nodes {
        cordon_one(call, args, node);
    }

    let cluster = &*call.cluster;
    let mut pods: Vec<PodId> = nodes
        .iter()
        .filter_map(|node| cluster.node_named(&node.name))
        .flat_map(|node| pods_on(cluster, node))
        .collect();
    for obstacle in [
        Obstacle::Daemon,
        Obstacle::NoController,
        Obstacle::LocalStorage,
    ] {
        obstacle.check(cluster, &pods, args, &mut call.out)?;
    }
    pods.retain(|pod| !is_daemon(cluster, &cluster[*pod]));

    let seconds = args
        .number(flag::GRACE_PERIOD)?
        .and_then(|seconds| u32::try_from(seconds).ok());
    let mut drain = Drain {
        nodes,
        pods,
        grace: seconds.map(|seconds| Millis::from(seconds) * SECOND),
        ignores_budgets: args.on(flag::DISABLE_EVICTION),
        next_round: cluster.now,
        is_worth_retrying: false,
    };
    let deadline = args.deadline(cluster.now)?;
    call.out.watch = Some(Watch::new(deadline, move |cluster, out| {
        drain.poll(cluster, out)
    }));
    Ok(())
}

/// A sort of pod that stops a drain, unless a flag allows it.
#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    Daemon,
    NoController,
    LocalStorage,
}

impl Obstacle {
    fn check(self, cluster: &Cluster, pods: &[PodId], args: &Args, out: &mut Output) -> Outcome {
        let names: Vec<String> = pods
            .iter()
            .map(|pod| &cluster[*pod])
            .filter(|pod| self.applies_to(cluster, pod))
            .map(path)
            .collect();
        if names.is_empty() {
            return Ok(());
        }

        let what = self.description();
        let names = names.join(", ");
        if !args.on(self.allowed_by()) {
            let flag = self.allowed_by().name;
            return Err(Error::Inapplicable(format!(
                "unable to drain: cannot delete {what} (use --{flag} to override): {names}"
            )));
        }
        if self == Self::Daemon {
            out.warn(&format!("Warning: ignoring {what}: {names}"));
        }
        Ok(())
    }

    fn applies_to(self, cluster: &Cluster, pod: &Pod) -> bool {
        match self {
            Self::Daemon => is_daemon(cluster, pod),
            Self::NoController => pod.owner.is_none(),
            Self::LocalStorage => {
                let volumes = pod.template.doc.list("spec.volumes");
                volumes.iter().any(|volume| volume.has("emptyDir")) && !is_daemon(cluster, pod)
            }
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Daemon => "DaemonSet-managed Pods",
            Self::NoController => "Pods that declare no controller",
            Self::LocalStorage => "Pods with local storage",
        }
    }

    fn allowed_by(self) -> Flag {
        match self {
            Self::Daemon => flag::IGNORE_DAEMONSETS,
            Self::NoController => flag::FORCE,
            Self::LocalStorage => flag::DELETE_EMPTYDIR_DATA,
        }
    }
}

#[derive(Clone)]
struct Drain {
    nodes: Vec<Found>,
    /// Those that have yet to go.
    pods: Vec<PodId>,
    grace: Option<Millis>,
    ignores_budgets: bool,
    next_round: Millis,
    /// Something has been under way since the last round. Otherwise trying again would go on for ever.
    is_worth_retrying: bool,
}

impl Drain {
    fn poll(&mut self, cluster: &mut Cluster, out: &mut Output) -> Poll {
        for pod in self.pods.extract_if(.., |pod| cluster[*pod].gone) {
            out.say(&format!("pod/{} evicted", cluster[pod].name()));
        }
        if self.pods.is_empty() {
            for node in &self.nodes {
                out.say(&format!("{} drained", node.title()));
            }
            return Poll::Done;
        }

        let mut active = self.pods.clone();
        active.retain(|pod| cluster[*pod].is_active());
        if self.next_round <= cluster.now {
            for pod in &active {
                self.evict(cluster, out, *pod);
            }
            self.next_round = cluster.now + RETRY_AFTER;
            self.is_worth_retrying = false;
        }

        self.is_worth_retrying |= cluster.agenda.is_awaiting();
        if self.is_worth_retrying && !active.is_empty() {
            Poll::RetryAt(self.next_round)
        } else {
            Poll::Pending
        }
    }

    fn evict(&self, cluster: &mut Cluster, out: &mut Output, pod: PodId) {
        out.say(&format!("evicting pod {}", path(&cluster[pod])));
        if self.ignores_budgets {
            cluster.delete_pod(pod, None, Removal::ByHand, self.grace);
            return;
        }

        let cause = match disruption::may_evict(cluster, pod) {
            Verdict::Allowed => {
                cluster.delete_pod(pod, None, Removal::Evicted, self.grace);
                return;
            }
            Verdict::Refused(budget, allowance) => {
                let refused = PodEvent::EvictionRefused {
                    budget,
                    healthy: allowance.healthy,
                    needed: allowance.needed,
                };
                cluster.record_pod(pod, refused);
                "Cannot evict pod as it would violate the pod's disruption budget."
            }
            Verdict::TooManyBudgets => {
                "This pod has more than one PodDisruptionBudget, \
                 which the eviction subresource does not support."
            }
        };

        let name = cluster[pod].name();
        let namespace = &cluster[pod].namespace;
        out.warn(&format!(
            "error when evicting pods/\"{name}\" -n \"{namespace}\" (will retry after 5s): {cause}"
        ));
    }
}

/// Its owner runs a pod on every node, and would only put it back.
fn is_daemon(cluster: &Cluster, pod: &Pod) -> bool {
    pod.owner
        .is_some_and(|owner| cluster[owner].kind.profile().layout == Layout::Nodes)
}

fn path(pod: &Pod) -> String {
    format!("{}/{}", pod.namespace, pod.name())
}
