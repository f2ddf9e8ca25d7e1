//! PodDisruptionBudgets, which restrain evictions and nothing else. Upstream: `disruption.go`, `eviction.go`.

use crate::api::{Amount, Json, Kind, Selector};
use crate::cluster::{Cluster, Object, Pod};
use crate::model::{ObjectId, PodId, SetId};
use std::collections::BTreeSet;

pub struct Allowance {
    pub expected: u32,
    pub healthy: u32,
    pub needed: u32,
}

impl Allowance {
    pub fn disruptions(&self) -> u32 {
        if self.expected == 0 {
            0
        } else {
            self.healthy.saturating_sub(self.needed)
        }
    }
}

pub enum Verdict {
    Allowed,
    Refused(ObjectId, Allowance),
    TooManyBudgets,
}

fn covers(budget: &Object) -> impl Fn(&Pod) -> bool {
    let selector = budget
        .doc
        .has("spec.selector")
        .then(|| Selector::read(budget.doc.at("spec.selector")));
    move |pod| {
        pod.namespace == budget.namespace
            && selector
                .as_ref()
                .is_some_and(|selector| selector.matches(&pod.labels))
    }
}

pub fn allowance(cluster: &Cluster, id: ObjectId) -> Allowance {
    let (budget, covers) = (&cluster[id], covers(&cluster[id]));
    let (mut matching, mut healthy, mut owners) = (0, 0, BTreeSet::<SetId>::default());
    for (_, pod) in cluster.all_pods().filter(|(_, pod)| covers(pod)) {
        matching += 1;
        healthy += u32::from(pod.is_active() && pod.is_ready());
        owners.extend(pod.workload);
    }
    let wanted = owners
        .iter()
        .copied()
        .map(|workload| cluster[workload].replicas)
        .sum();
    let amount = |key| Amount::read(budget.doc.at(key));
    let (expected, needed) = match (amount("spec.minAvailable"), amount("spec.maxUnavailable")) {
        (Some(Amount::Pods(least)), _) => (matching, least),
        (Some(share), _) => (wanted, share.rounded_up(wanted)),
        (_, Some(most)) => (wanted, wanted.saturating_sub(most.rounded_up(wanted))),
        _ => (matching, 0),
    };
    Allowance {
        expected,
        healthy,
        needed,
    }
}

pub fn may_evict(cluster: &Cluster, id: PodId) -> Verdict {
    let pod = &cluster[id];
    let mut budgets = cluster.objects_of(&Kind::named("PodDisruptionBudget"));
    budgets.retain(|budget| pod.is_active() && pod.has_started() && covers(&cluster[*budget])(pod));
    let [budget] = budgets[..] else {
        return if budgets.is_empty() {
            Verdict::Allowed
        } else {
            Verdict::TooManyBudgets
        };
    };
    let allowance = allowance(cluster, budget);
    let always = cluster[budget].doc.text("spec.unhealthyPodEvictionPolicy") == "AlwaysAllow";
    let is_free = !pod.is_ready()
        && (always || allowance.healthy >= allowance.needed && allowance.needed > 0);
    if is_free || allowance.disruptions() > 0 {
        Verdict::Allowed
    } else {
        Verdict::Refused(budget, allowance)
    }
}
