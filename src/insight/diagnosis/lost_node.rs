//! A pod whose node has stopped answering.

use super::Stall;
use crate::api::placement::{Effect, PodClass, Taint, UNREACHABLE};
use crate::cluster::Pod;
use crate::insight::{Evidence, Finding, Fix, LostPod, Rule};
use crate::model::{NodeId, PodId};
use crate::scenario::POD;

impl Stall<'_> {
    pub(super) fn lost_node(&self, pod: PodId, node: NodeId) -> Finding {
        let node = self.cluster[node].name.to_string();
        let fate = fate(&self.cluster[pod]);
        let place = match fate {
            LostPod::NeverEvicted => self.place(format!("{POD}.tolerations")),
            LostPod::UsesBudget | LostPod::EvictedAfter(_) | LostPod::StaysTerminating => None,
        };

        let unavailable = self.set.allowance().unavailable;
        let fixes = [
            Fix::DeleteNode {
                at: self.now,
                node: node.clone(),
            },
            Fix::RestoreNode {
                at: self.now,
                node: node.clone(),
            },
            Fix::AllowUnavailable {
                pods: unavailable + 1,
            },
        ];

        self.finding(Rule::LostNode { pod, node, fate })
            .at(place)
            .shown_by(Evidence::Nodes)
            .offering(fixes)
    }
}

fn fate(pod: &Pod) -> LostPod {
    let is_daemon = pod.pinned.is_some();
    if is_daemon {
        return LostPod::UsesBudget;
    }
    if !pod.is_active() {
        return LostPod::StaysTerminating;
    }

    let taint = Taint::new(UNREACHABLE, Effect::NoExecute);
    let placement = &pod.template.spec.placement;
    match placement.toleration_period(&taint, PodClass::Ordinary) {
        Some(toleration) => LostPod::EvictedAfter(toleration),
        None => LostPod::NeverEvicted,
    }
}
