//! One sync of a Deployment: which of scaling, rolling and recreating it does. Upstream: `syncDeployment`.

use super::{PROFILE, Spec, State, state, versions};
use crate::api::{Allowance, Strategy};
use crate::cluster::{Cluster, Set};
use crate::controllers::Progress;
use crate::controllers::replica_set::{self, SizedFor};
use crate::model::{Fact, Resize, SetId};
use std::rc::Rc;

/// One sync's view of a Deployment.
pub struct Rollout<'a> {
    pub cluster: &'a mut Cluster,
    pub id: SetId,
    pub spec: Spec,
    pub desired: u32,
    pub allowance: Allowance,
    /// The ReplicaSet for its template, once there is one.
    pub new_set: Option<SetId>,
}

pub fn sync(cluster: &mut Cluster, id: SetId) {
    let before = cluster[id].status_snapshot();
    let mut rollout = Rollout::new(cluster, id);

    rollout.note_pause();
    rollout.note_found_set();
    if rollout.spec.paused || rollout.is_scaling_event() {
        rollout.scale_only();
    } else {
        rollout.advance();
    }
    rollout.report();

    // It watches its own status, so a change there brings another sync.
    if cluster[id].status_snapshot() != before {
        cluster.agenda.enqueue(id);
    }
}

pub fn recount(cluster: &mut Cluster, id: SetId) {
    Rollout::new(cluster, id).update_counts();
}

impl<'a> Rollout<'a> {
    fn new(cluster: &'a mut Cluster, id: SetId) -> Self {
        let spec = state(&cluster[id]).spec;
        let desired = cluster[id].replicas;
        Self {
            new_set: versions::find_new_set(cluster, id),
            cluster,
            id,
            spec,
            desired,
            allowance: PROFILE.allowance(spec.strategy, desired),
        }
    }

    fn scale_only(&mut self) {
        self.scale();
        if self.spec.paused {
            self.prune();
        }
        self.update_counts();
    }

    fn advance(&mut self) {
        let before = self.deployment().status.clone();
        let is_busy = if self.spec.strategy == Strategy::Recreate {
            self.recreate()
        } else {
            self.roll()
        };
        if !is_busy && self.is_complete() {
            self.prune();
        }

        self.update_counts();
        self.copy_failure();
        self.update_progress(&before);
    }

    fn prune(&mut self) {
        versions::prune(self.cluster, self.id, self.new_set, self.spec.history_limit);
    }

    pub fn deployment(&self) -> &Set {
        &self.cluster[self.id]
    }

    pub fn state_mut(&mut self) -> &mut State {
        self.cluster[self.id].state_mut()
    }

    /// Its ReplicaSets, oldest first.
    pub fn sets(&self) -> Rc<Vec<SetId>> {
        self.deployment().versions.clone()
    }

    /// Adds something up over its ReplicaSets.
    pub fn sum(&self, of: impl Fn(&Set) -> u32) -> u32 {
        let sets = self.deployment().versions.iter();
        sets.map(|set| of(&self.cluster[*set]))
            .fold(0, u32::saturating_add)
    }

    /// The sum of its ReplicaSets' sizes.
    pub fn requested(&self) -> u32 {
        self.sum(|set| set.replicas)
    }

    /// The fewest pods that must stay available.
    pub fn floor(&self) -> u32 {
        self.desired - self.allowance.unavailable
    }

    /// The most pods that may be requested.
    pub fn ceiling(&self) -> u32 {
        self.desired + self.allowance.surge
    }

    pub fn is_active_old(&self, set: SetId) -> bool {
        Some(set) != self.new_set && self.cluster[set].replicas > 0
    }

    /// Sets a ReplicaSet's size, and stamps it with what the Deployment wants now.
    pub fn resize(&mut self, id: SetId, to: u32, why: Resize) {
        let stamp_before = replica_set::sized_for(&self.cluster[id]);
        self.stamp(id);

        let set = &mut self.cluster[id];
        let is_restamped = replica_set::sized_for(set) != stamp_before;
        let from = set.replicas;
        if from != to {
            set.replicas = to;
            set.generation += 1;
            let revision = set.revision;
            self.cluster.record(Fact::Resized {
                set: id,
                revision,
                from,
                to,
                why,
            });
            self.cluster.agenda.enqueue(id);
        }
        if from != to || is_restamped {
            self.cluster.agenda.enqueue(self.id);
        }
    }

    fn stamp(&mut self, set: SetId) {
        let sized_for = SizedFor {
            desired: self.desired,
            ceiling: self.ceiling(),
        };
        self.cluster[set]
            .state_mut::<replica_set::State>()
            .sized_for = Some(sized_for);
    }

    pub fn find_or_create_new_set(&mut self) -> SetId {
        if let Some(set) = self.new_set {
            return set;
        }

        let set = versions::create_new_set(self.cluster, self.id);
        self.new_set = Some(set);
        self.stamp(set);
        self.cluster.agenda.enqueue(set);
        if self.spec.deadline.is_some() {
            self.set_progress(Progress::Created);
        }
        set
    }
}
