//! Root causes that keep a pod from a node or from its volume.

use super::{Case, finding};
use crate::api::placement::{HOSTNAME, REQUIRED, Wish};
use crate::api::{Amount, quantity};
use crate::cluster::Pod;
use crate::insight::mend::{Candidate, Finding, Goal};
use crate::model::{Misfit, Unfit, UnfitNodes};
use crate::scenario::{APP, Edit, Knob, POD};

impl Case<'_> {
    pub(super) fn unschedulable(&self, pod: &Pod, misfit: &Misfit) -> Finding {
        let total = self.cluster.all_nodes().count() as u32;
        let UnfitNodes { reason, nodes } = misfit.reasons.first().cloned().unwrap_or(UnfitNodes {
            reason: Unfit::Selector,
            nodes: 0,
        });
        let share = match pod.pinned {
            Some(node) => format!("its node, {},", self.cluster[node].name),
            None if total == 1 => "the only node".to_owned(),
            None if nodes == total => format!("each of the {total} nodes"),
            None => format!("each of {nodes} nodes out of {total}"),
        };
        let pending = |code, title, cause: &str, field: String| {
            finding(
                code,
                title,
                format!("The new pod is Pending: {share} {cause}."),
            )
            .at(field)
        };
        let grow = Candidate::edit(
            "Add a node",
            Goal::Complete,
            vec![Edit::Turn(Knob::Nodes, Amount::Pods(total + 1))],
        );
        let anti_affinity = format!("{POD}.affinity.podAntiAffinity.{REQUIRED}");
        let rules = &pod.template.spec.placement.neighbours;
        let found = match reason {
            Unfit::AntiAffinity | Unfit::OthersAntiAffinity => pending(
                "anti-affinity",
                "Anti-affinity leaves no node for the new pod",
                match rules
                    .iter()
                    .any(|rule| rule.wish == Wish::Apart && rule.topology != HOSTNAME)
                {
                    true => {
                        "is in a zone with a pod that it must stay away from, and old versions count too"
                    }
                    false => {
                        "already holds a pod that it must stay away from, and old versions count too"
                    }
                },
                anti_affinity,
            ),
            Unfit::HostPort => pending(
                "host-port",
                "The host port is taken",
                "has an old pod on the same `hostPort`",
                format!("{APP}.ports"),
            ),
            Unfit::Insufficient {
                resource,
                exceeds_whole_node: is_too_large,
            } => {
                let asked = quantity::of(&resource, pod.template.spec.requests.amount(&resource));
                let cause = format!(
                    "{} the {asked} of {resource} that it requests",
                    if is_too_large {
                        "is smaller than"
                    } else {
                        "lacks"
                    }
                );
                pending(
                    "no-room",
                    "There is no room for another pod",
                    &cause,
                    format!("{APP}.resources.requests"),
                )
            }
            Unfit::TooManyPods => pending(
                "no-room",
                "There is no room for another pod",
                "runs as many pods as it may",
                String::new(),
            ),
            Unfit::Spread | Unfit::SpreadLabel => pending(
                "spread",
                "The spread constraint allows no node",
                "would break `maxSkew`, or lacks the topology label",
                format!("{POD}.topologySpreadConstraints"),
            ),
            Unfit::Affinity => pending(
                "affinity",
                "The pod's companions are missing",
                "lacks the pods that it must run beside",
                format!("{POD}.affinity.podAffinity"),
            ),
            Unfit::Taint => pending(
                "taint",
                "The nodes are tainted",
                "has a taint that it does not tolerate",
                format!("{POD}.tolerations"),
            ),
            Unfit::Selector | Unfit::NotItsNode => pending(
                "node-selector",
                "No node matches",
                "fails its `nodeSelector` or node affinity",
                format!("{POD}.nodeSelector"),
            ),
            Unfit::MissingClaim(claim) => finding(
                "claim",
                "A volume claim is missing",
                format!(
                    "The new pod is Pending: the PersistentVolumeClaim `{claim}` does not exist."
                ),
            )
            .at(format!("{POD}.volumes")),
            Unfit::Cordoned => {
                let cordoned: Vec<&str> = self
                    .cluster
                    .all_nodes()
                    .filter(|(_, node)| node.cordoned)
                    .map(|(_, node)| &*node.name)
                    .collect();
                let uncordon = Candidate::run(
                    "Uncordon the nodes",
                    Goal::Complete,
                    self.now,
                    format!("kubectl uncordon {}", cordoned.join(" ")),
                );
                pending(
                    "cordoned",
                    "The nodes are cordoned",
                    "is cordoned",
                    String::new(),
                )
                .offering([uncordon])
            }
        };
        found.offering([self.make_room(), grow])
    }

    pub(super) fn volume_busy(&self, pod: &Pod) -> Finding {
        let node = pod.node.map_or("", |node| &self.cluster[node].name);
        let cause = format!(
            "The new pod is on {node}, and an old pod on another node holds its ReadWriteOnce volume. Each waits for the other."
        );
        let recreate = Candidate::edit(
            "Use Recreate",
            Goal::Complete,
            vec![Edit::Strategy("Recreate".to_owned())],
        );
        finding("volume", "The volume is attached to another node", cause)
            .at(format!("{POD}.volumes"))
            .offering([recreate, self.make_room()])
    }
}
