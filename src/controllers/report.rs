//! What every controller records about its own progress, and how it retries a refused pod.

use crate::api::SetKind;
use crate::cluster::{Cluster, Condition, Target};
use crate::model::{Budget, Fact, Millis, PodRefusal, SECOND, SetId, Wait};

/// Notes where a workload stands after a sync. Without a wait, it is complete.
pub fn standing(cluster: &mut Cluster, workload: SetId, budget: Budget, wait: Option<Wait>) {
    if cluster[workload].notes.budget.replace(budget) != Some(budget) {
        cluster.record(Fact::Budget { workload, budget });
    }
    let set = &mut cluster[workload];
    let (revision, was_rolling) = (set.revision, set.notes.rolling);
    set.notes.wait = wait;
    if wait.is_none() {
        (set.notes.rolling, set.notes.vacancies) = (false, 0);
    }
    if was_rolling && wait.is_none() {
        cluster.record(Fact::Completed {
            workload,
            revision,
            replicas: budget.desired,
        });
    } else if was_rolling && cluster.untold.last() != Some(&workload) {
        cluster.untold.push(workload);
    }
}

/// Records the waits that outlast the instant. Gives whether there was any to look at.
pub fn tell_waits(cluster: &mut Cluster) -> bool {
    let had_any = !cluster.untold.is_empty();
    for index in 0..cluster.untold.len() {
        let workload = cluster.untold[index];
        let notes = &mut cluster[workload].notes;
        if let Some(why) = notes
            .wait
            .filter(|why| notes.told.replace(*why) != Some(*why))
        {
            cluster.record(Fact::Waiting { workload, why });
        }
    }
    cluster.untold.clear();
    had_any
}

/// After a sync: a refusal sets ReplicaFailure and a retry that backs off; success clears both.
pub fn creation(cluster: &mut Cluster, id: SetId, outcome: Result<(), PodRefusal>) {
    let (now, written, set) = (cluster.now, cluster.tick, &mut cluster[id]);
    let Err(refusal) = outcome else {
        if std::mem::take(&mut set.notes.failed_syncs) > 0 {
            set.status.failure = None;
            cluster.note_refusal(id, false);
        }
        return;
    };
    let retry: Millis = (5 << set.notes.failed_syncs.min(20)).min(1000 * SECOND);
    set.notes.failed_syncs += 1;
    let (attempt, refusal) = (set.notes.failed_syncs, std::rc::Rc::new(refusal));
    set.status.failure.get_or_insert(Condition {
        state: refusal.clone(),
        updated: now,
        transitioned: now,
        written,
    });
    cluster.note_refusal(id, true);
    cluster.record(Fact::CreateRefused {
        set: id,
        refusal,
        retry,
        attempt,
    });
    cluster
        .agenda
        .no_later_than(Target::Set(id), now + retry, false);
}

/// A StatefulSet or DaemonSet with unavailable pods looks again after a whole minReadySeconds, not the remainder.
pub fn recheck_availability(cluster: &mut Cluster, id: SetId) {
    let (set, now) = (&cluster[id], cluster.now);
    let expected = if set.kind == SetKind::DaemonSet {
        set.status.ready
    } else {
        set.status.replicas
    };
    if set.spec.min_ready > 0 && set.status.available != expected {
        // Pods that are Ready will become available; it is pointless to wait for others, or for ever.
        let hopeful = set.status.ready > set.status.available
            && now < set.notes.last_move + 2 * set.spec.min_ready + 600 * SECOND;
        cluster
            .agenda
            .no_later_than(Target::Set(id), now + cluster[id].spec.min_ready, hopeful);
    }
}
