//! Moves replicas between ReplicaSets. It sees their sizes and status, not their pods.
//! Upstream: `pkg/controller/deployment`.

mod progress;
mod recreate;
mod rolling;
mod scaling;

use super::history;
use crate::api::StrategyType;
use crate::api::{SetKind, Strategy};
use crate::cluster::{Cluster, Progress, Set};
use crate::controllers::{Layout, Pacing, Profile};
use crate::model::{Fact, Resize, SetId};
use std::rc::Rc;

pub(super) static PROFILE: Profile = Profile {
    version_kind: Some(SetKind::ReplicaSet),
    version_label: Some(crate::cluster::HASH_LABEL),
    scales: true,
    pauses: true,
    has_deadline: true,
    strategies: &[StrategyType::RollingUpdate, StrategyType::Recreate],
    pacing: Pacing::SurgeAndUnavailable,
    default_strategy: Some(crate::api::Strategy::Rolling {
        surge: crate::api::Amount::Percent(25),
        unavailable: crate::api::Amount::Percent(25),
    }),
    unavailable_rounding: crate::controllers::Rounding::Down,
    layout: Layout::Versions,
};

/// One sync's view of a Deployment.
struct Rollout<'a> {
    cluster: &'a mut Cluster,
    id: SetId,
    desired: u32,
    surge: u32,
    unavailable: u32,
    new_set: Option<SetId>,
}

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let (desired, spec) = (cluster[id].replicas, cluster[id].spec.clone());
    let (surge, unavailable) = spec.strategy.allowance(SetKind::Deployment, desired);
    let new_set = history::find_newest(cluster, id);
    let mut rollout = Rollout {
        cluster,
        id,
        desired,
        surge,
        unavailable,
        new_set,
    };
    let before = rollout.deployment().status.clone();
    rollout.note_pause();
    if spec.deadline.is_some()
        && new_set.is_some()
        && rollout.deployment().status.progressing.is_none()
    {
        rollout.set_progress(Progress::Found);
    }
    if spec.paused || rollout.is_scaling_event() {
        rollout.scale();
        if spec.paused {
            history::prune(rollout.cluster, id, new_set);
        }
        rollout.update_counts();
    } else {
        let resized = if spec.strategy == Strategy::Recreate {
            rollout.recreate()
        } else {
            rollout.roll()
        };
        if !resized && rollout.is_complete() {
            history::prune(rollout.cluster, id, rollout.new_set);
        }
        rollout.update_counts();
        rollout.update_progress(&before);
    }
    rollout.report();
    if cluster[id].status != before {
        cluster.agenda.enqueue(id);
    }
}

impl Rollout<'_> {
    fn deployment(&self) -> &Set {
        &self.cluster[self.id]
    }

    /// Oldest first.
    fn sets(&self) -> Rc<Vec<SetId>> {
        self.deployment().versions.clone()
    }

    fn sum(&self, of: impl Fn(&Set) -> u32) -> u32 {
        self.deployment()
            .versions
            .iter()
            .fold(0, |sum, set| sum.saturating_add(of(&self.cluster[*set])))
    }

    fn requested(&self) -> u32 {
        self.sum(|set| set.replicas)
    }

    fn floor(&self) -> u32 {
        self.desired - self.unavailable
    }

    fn ceiling(&self) -> u32 {
        self.desired + self.surge
    }

    fn is_active_old(&self, set: SetId) -> bool {
        Some(set) != self.new_set && self.cluster[set].replicas > 0
    }

    /// Sets a ReplicaSet's size, and stamps it with what the Deployment wanted at the time.
    fn resize(&mut self, id: SetId, to: u32, why: Resize) {
        let stamp = Some((self.desired, self.ceiling()));
        let set = &mut self.cluster[id];
        let (from, revision) = (std::mem::replace(&mut set.replicas, to), set.revision);
        let restamped = std::mem::replace(&mut set.sized_for, stamp) != stamp;
        if from != to {
            set.generation += 1;
            self.cluster.record(Fact::Resized {
                set: id,
                revision,
                from,
                to,
                why,
            });
            self.cluster.agenda.enqueue(id);
        }
        if from != to || restamped {
            self.cluster.agenda.enqueue(self.id);
        }
    }

    fn create_new_set(&mut self) -> SetId {
        let set = history::create_newest(self.cluster, self.id);
        self.cluster[set].sized_for = Some((self.desired, self.ceiling()));
        self.cluster.agenda.enqueue(set);
        self.new_set = Some(set);
        if self.deployment().spec.deadline.is_some() {
            self.set_progress(Progress::Created);
        }
        set
    }
}
