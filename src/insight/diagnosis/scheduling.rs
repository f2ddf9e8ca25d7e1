//! Root causes that keep a pod from a node or from its volume.

use super::Stall;
use crate::api::placement::{HOSTNAME, REQUIRED, Wish};
use crate::cluster::Pod;
use crate::insight::{Finding, Fix, PendingPod, Rule};
use crate::model::{Misfit, NodeId, Unfit};
use crate::scenario::{APP, POD};

impl Stall<'_> {
    /// `None` if the scheduler has yet to look at the pod.
    pub(super) fn unschedulable(&self, pod: &Pod) -> Option<Finding> {
        let pending = self.pending(pod, pod.misfit.as_ref()?);
        let place = field_at_fault(&pending.reason).and_then(|field| self.place(field));

        let mut fixes = Vec::new();
        if pending.reason == Unfit::Cordoned {
            fixes.push(self.uncordon());
        }
        fixes.extend(self.restore_nodes());
        fixes.push(Fix::MakeRoom);
        fixes.push(Fix::AddNode {
            nodes: pending.all_nodes + 1,
        });

        Some(
            self.finding(Rule::Unschedulable(pending))
                .at(place)
                .offering(fixes),
        )
    }

    fn pending(&self, pod: &Pod, misfit: &Misfit) -> PendingPod {
        let spec = &pod.template.spec;

        // A cluster with no nodes gives no reasons.
        let commonest = misfit.reasons.first();
        let reason = commonest.map_or(Unfit::Selector, |unfit| unfit.reason.clone());
        let request = match &reason {
            Unfit::Insufficient { resource, .. } => spec.requests.amount(resource),
            _ => 0,
        };
        let mut rules = spec.placement.neighbours.iter();

        PendingPod {
            reason,
            unfit_nodes: commonest.map_or(0, |unfit| unfit.nodes),
            all_nodes: self.cluster.all_nodes().count() as u32,
            own_node: pod.pinned.map(|node| self.cluster[node].name.to_string()),
            request,
            avoids_zones: rules.any(|rule| rule.wish == Wish::Apart && rule.topology != HOSTNAME),
        }
    }

    fn uncordon(&self) -> Fix {
        let cordoned = self.cluster.all_nodes().filter(|(_, node)| node.cordoned);
        Fix::Uncordon {
            at: self.now,
            nodes: cordoned.map(|(_, node)| node.name.to_string()).collect(),
        }
    }

    pub(super) fn volume_in_use(&self, node: NodeId) -> Finding {
        let node = self.cluster[node].name.to_string();
        self.finding(Rule::VolumeInUse { node })
            .at(self.place(format!("{POD}.volumes")))
            .offering([Fix::UseRecreate, Fix::MakeRoom])
    }
}

/// `None` where the cause lies with the nodes alone.
fn field_at_fault(reason: &Unfit) -> Option<String> {
    let field = match reason {
        Unfit::AntiAffinity | Unfit::OthersAntiAffinity => {
            format!("{POD}.affinity.podAntiAffinity.{REQUIRED}")
        }
        Unfit::HostPort => format!("{APP}.ports"),
        Unfit::Insufficient { .. } => format!("{APP}.resources.requests"),
        Unfit::Spread | Unfit::SpreadLabel => format!("{POD}.topologySpreadConstraints"),
        Unfit::Affinity => format!("{POD}.affinity.podAffinity"),
        Unfit::Taint => format!("{POD}.tolerations"),
        Unfit::Selector | Unfit::NotItsNode => format!("{POD}.nodeSelector"),
        Unfit::MissingClaim(_) => format!("{POD}.volumes"),
        Unfit::TooManyPods | Unfit::Cordoned => return None,
    };
    Some(field)
}
