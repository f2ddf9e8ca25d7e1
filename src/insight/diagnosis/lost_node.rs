//! A pod whose node has stopped answering.

use super::Stall;
use crate::api::placement::{Effect, PodClass, Taint, UNREACHABLE};
use crate::cluster::{NodeHealth, Pod};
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
        let mut fixes = vec![Fix::DeleteNodes {
            at: self.now,
            nodes: self.lost_nodes(),
        }];
        fixes.extend(self.restore_nodes());
        fixes.push(Fix::AllowUnavailable {
            pods: unavailable + 1,
        });

        self.finding(Rule::LostNode { pod, node, fate })
            .at(place)
            .shown_by(Evidence::Nodes)
            .offering(fixes)
    }

    pub(super) fn restore_nodes(&self) -> Option<Fix> {
        let at = self.now;
        let nodes = self.lost_nodes();
        (!nodes.is_empty()).then_some(Fix::RestoreNodes { at, nodes })
    }

    fn lost_nodes(&self) -> Vec<String> {
        let nodes = self.cluster.all_nodes();
        let lost = nodes.filter(|(_, node)| node.health != NodeHealth::Ready);
        lost.map(|(_, node)| node.name.to_string()).collect()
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
