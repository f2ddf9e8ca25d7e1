//! Why no node takes a pod.

use super::rules::RuleText;
use crate::api::quantity;
use crate::insight::PendingPod;
use crate::model::Unfit;

const NO_ROOM: &str = "There is no room for another pod";

pub(super) fn text(pod: &PendingPod) -> RuleText {
    let because_nodes = |title: &str, fault: &str| {
        RuleText::new(
            title,
            format!("The new pod is Pending: {} {fault}.", which_nodes(pod)),
        )
    };

    match &pod.reason {
        Unfit::AntiAffinity | Unfit::OthersAntiAffinity => {
            let near = if pod.avoids_zones {
                "is in a zone with"
            } else {
                "already holds"
            };
            because_nodes(
                "Anti-affinity leaves no node for the new pod",
                &format!("{near} a pod that it must stay away from, and old versions count too"),
            )
        }
        Unfit::HostPort => because_nodes(
            "The host port is taken",
            "has an old pod on the same `hostPort`",
        ),
        Unfit::Insufficient {
            resource,
            exceeds_whole_node,
        } => {
            let lacks = if *exceeds_whole_node {
                "is smaller than"
            } else {
                "lacks"
            };
            let request = quantity::of(resource, pod.request);
            because_nodes(
                NO_ROOM,
                &format!("{lacks} the {request} of {resource} that it requests"),
            )
        }
        Unfit::TooManyPods => because_nodes(NO_ROOM, "runs as many pods as it may"),
        Unfit::Spread | Unfit::SpreadLabel => because_nodes(
            "The spread constraint allows no node",
            "would break `maxSkew`, or lacks the topology label",
        ),
        Unfit::Affinity => because_nodes(
            "The pod's companions are missing",
            "lacks the pods that it must run beside",
        ),
        Unfit::Taint => because_nodes(
            "The nodes are tainted",
            "has a taint that it does not tolerate",
        ),
        Unfit::Selector | Unfit::NotItsNode => because_nodes(
            "No node matches",
            "fails its `nodeSelector` or node affinity",
        ),
        Unfit::Cordoned => because_nodes("The nodes are cordoned", "is cordoned"),
        Unfit::MissingClaim(claim) => RuleText::new(
            "A volume claim is missing",
            format!("The new pod is Pending: the PersistentVolumeClaim `{claim}` does not exist."),
        ),
    }
}

/// The subject of the sentence, in the singular.
fn which_nodes(pod: &PendingPod) -> String {
    let all = pod.all_nodes;
    let unfit = pod.unfit_nodes;
    match &pod.own_node {
        Some(node) => format!("its node, {node},"),
        None if all == 1 => "the only node".to_owned(),
        None if unfit == all => format!("each of the {all} nodes"),
        None => format!("each of {unfit} nodes out of {all}"),
    }
}
