//! What every controller records about its own progress, and how it retries a refused pod.

use super::{PATIENCE, conditions};
use crate::cluster::{Cluster, Target, Wake};
use crate::model::{Budget, Fact, Millis, PodRefusal, SECOND, SetId, Wait};
use std::rc::Rc;

const FIRST_RETRY: Millis = 5;
const LONGEST_RETRY: Millis = 1000 * SECOND;

/// Notes where a workload stands after a sync. Without a wait, it is complete.
pub fn standing(cluster: &mut Cluster, workload: SetId, budget: Budget, wait: Option<Wait>) {
    if cluster[workload].budget() != Some(budget) {
        cluster[workload].sync.budget = Some(budget);
        cluster.record(Fact::Budget { workload, budget });
    }

    let set = &mut cluster[workload];
    let was_rolling = set.is_rolling();
    set.sync.wait = wait;
    if wait.is_some() {
        if was_rolling && cluster.pending_waits.last() != Some(&workload) {
            cluster.pending_waits.push(workload);
        }
        return;
    }

    set.sync.is_rolling = false;
    set.sync.vacancies = 0;
    if was_rolling {
        let revision = set.revision;
        cluster.record(Fact::Completed {
            workload,
            revision,
            replicas: budget.desired,
        });
    }
}

/// Records the waits that outlast the instant. Gives whether there was any to look at.
pub fn record_waits(cluster: &mut Cluster) -> bool {
    let pending = std::mem::take(&mut cluster.pending_waits);
    for &workload in &pending {
        let sync = &mut cluster[workload].sync;
        if let Some(why) = sync.wait
            && sync.recorded_wait != Some(why)
        {
            sync.recorded_wait = Some(why);
            cluster.record(Fact::Waiting { workload, why });
        }
    }
    !pending.is_empty()
}

/// After a sync: a refusal sets ReplicaFailure and a retry that backs off; success clears both.
pub fn creation(cluster: &mut Cluster, id: SetId, outcome: Result<(), PodRefusal>) {
    match outcome {
        Err(refusal) => retry_later(cluster, id, Rc::new(refusal)),
        Ok(()) if cluster[id].sync.failures > 0 => {
            cluster[id].sync.failures = 0;
            cluster[id].status.failure = None;
            cluster.clear_refusal(id);
        }
        Ok(()) => {}
    }
}

/// The wait doubles with each failure: 5 ms, 10 ms, 20 ms and so on, up to 1,000 s.
fn retry_later(cluster: &mut Cluster, id: SetId, refusal: Rc<PodRefusal>) {
    let failure = conditions::starting_now(cluster, refusal.clone());
    let set = &mut cluster[id];
    let factor = Millis::saturating_pow(2, set.sync.failures);
    let retry = FIRST_RETRY.saturating_mul(factor).min(LONGEST_RETRY);
    set.sync.failures += 1;
    set.status.failure.get_or_insert(failure);

    let attempt = set.sync.failures;
    cluster.note_refusal(id);
    cluster.record(Fact::CreateRefused {
        set: id,
        refusal,
        retry,
        attempt,
    });

    let wake = Wake {
        at: cluster.now + retry,
        awaited: false,
    };
    cluster.agenda.wake_by(Target::Set(id), wake);
}

/// With other than `expected` pods available, looks again after a whole minReadySeconds, not the remainder.
pub fn recheck_availability(cluster: &mut Cluster, id: SetId, expected: u32) {
    let set = &cluster[id];
    let min_ready = set.min_ready();
    if min_ready == 0 || set.status.available == expected {
        return;
    }

    // Pods that are Ready will become available; it is pointless to wait for others, or for ever.
    let gives_up = set.sync.last_move + 2 * min_ready + PATIENCE;
    let wake = Wake {
        at: cluster.now + min_ready,
        awaited: set.status.ready > set.status.available && cluster.now < gives_up,
    };
    cluster.agenda.wake_by(Target::Set(id), wake);
}
