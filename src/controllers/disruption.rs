//! PodDisruptionBudgets, which restrain evictions and nothing else. Upstream: `disruption.go`, `eviction.go`.

use crate::api::{Amount, Json, Kind, Selector};
use crate::cluster::{Cluster, Object, Pod};
use crate::model::{ObjectId, PodId, SetId};
use std::collections::BTreeSet;

/// A budget's status.
pub struct Allowance {
    /// `expectedPods`.
    pub expected: u32,
    /// `currentHealthy`.
    pub healthy: u32,
    /// `desiredHealthy`.
    pub needed: u32,
}

impl Allowance {
    /// `disruptionsAllowed`.
    pub fn disruptions(&self) -> u32 {
        if self.expected == 0 {
            0
        } else {
            self.healthy.saturating_sub(self.needed)
        }
    }
}

/// The API server's answer to an eviction.
pub enum Verdict {
    Allowed,
    /// By this budget, which stands as given.
    Refused(ObjectId, Allowance),
    /// More than one budget covers the pod.
    TooManyBudgets,
}

/// A test for the pods under a budget. Without a selector there are none.
fn coverage(budget: &Object) -> impl Fn(&Pod) -> bool {
    let has_selector = budget.doc.has("spec.selector");
    let selector = Selector::read(budget.doc.at("spec.selector"));
    move |pod| has_selector && pod.namespace == budget.namespace && selector.matches(&pod.labels)
}

pub fn allowance(cluster: &Cluster, id: ObjectId) -> Allowance {
    let budget = &cluster[id];
    let covers = coverage(budget);

    let mut covered = 0;
    let mut healthy = 0;
    let mut workloads: BTreeSet<SetId> = BTreeSet::new();
    for (_, pod) in cluster.all_pods().filter(|(_, pod)| covers(pod)) {
        covered += 1;
        healthy += u32::from(pod.is_active() && pod.is_ready());
        workloads.extend(pod.workload);
    }

    // Only a plain `minAvailable` is judged without asking how many pods the workloads want.
    let wanted: u32 = workloads
        .iter()
        .map(|workload| cluster[*workload].replicas)
        .sum();
    let min_available = Amount::read(budget.doc.at("spec.minAvailable"));
    let max_unavailable = Amount::read(budget.doc.at("spec.maxUnavailable"));
    let (expected, needed) = match (min_available, max_unavailable) {
        (Some(Amount::Pods(least)), _) => (covered, least),
        (Some(share), _) => (wanted, share.rounded_up(wanted)),
        (None, Some(most)) => (wanted, wanted.saturating_sub(most.rounded_up(wanted))),
        (None, None) => (covered, 0),
    };
    Allowance {
        expected,
        healthy,
        needed,
    }
}

pub fn may_evict(cluster: &Cluster, id: PodId) -> Verdict {
    let pod = &cluster[id];
    if !pod.is_active() || !pod.has_started() {
        return Verdict::Allowed;
    }

    let mut budgets = cluster.objects_of(&Kind::named("PodDisruptionBudget"));
    budgets.retain(|budget| coverage(&cluster[*budget])(pod));
    let budget = match budgets[..] {
        [] => return Verdict::Allowed,
        [only] => only,
        _ => return Verdict::TooManyBudgets,
    };

    let allowance = allowance(cluster, budget);
    let policy = cluster[budget].doc.text("spec.unhealthyPodEvictionPolicy");
    let is_met = allowance.needed > 0 && allowance.healthy >= allowance.needed;
    let costs_nothing = !pod.is_ready() && (is_met || policy == "AlwaysAllow");
    if costs_nothing || allowance.disruptions() > 0 {
        Verdict::Allowed
    } else {
        Verdict::Refused(budget, allowance)
    }
}
