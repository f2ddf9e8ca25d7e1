//! How long a run watches. It goes by what the script changed and by its sleeps, never by what it read.

use crate::api::Json;
use crate::cluster::Cluster;
use crate::model::{App, Entry, Fact, Millis, SECOND, Standing};

/// Long enough for a failure that begins with the last change to show in the figures.
const AFTERMATH: Millis = 10 * SECOND;

/// `entries` are the script's facts until the cluster settled, and `delay` is the routers'.
pub fn watched_until(
    cluster: &Cluster,
    entries: &[Entry],
    origin: Millis,
    delay: Millis,
) -> Millis {
    let mut changes = entries.iter().filter(|entry| is_change(&entry.fact));
    let last_change = changes.clone().next_back().map_or(origin, |entry| entry.at);
    let last_rerouting = changes.clone().rfind(|entry| is_rerouting(&entry.fact));

    let ends_with_rerouting = last_rerouting.is_some_and(|entry| entry.at + delay >= last_change);
    if ends_with_rerouting || !is_sound(cluster) {
        return last_change + delay + AFTERMATH;
    }

    // Routers drop a pod when it is deleted, so as a rule its going is no news to them.
    let lists_every_pod = publishes_unready_pods(cluster);
    let last_news = changes.rfind(|entry| match entry.fact {
        Fact::Look { look, .. } => look.standing != Standing::Absent || lists_every_pod,
        _ => false,
    });
    last_news.map_or(last_change, |entry| last_change.max(entry.at + delay))
}

/// A command's own fact may be that of a read that failed. What it changed has facts too.
fn is_change(fact: &Fact) -> bool {
    !matches!(fact, Fact::Command { .. })
}

/// Whether it may send requests elsewhere, although every pod is well.
fn is_rerouting(fact: &Fact) -> bool {
    matches!(
        fact,
        Fact::Wrote { set: None, .. } | Fact::Relabelled { .. }
    )
}

/// Whether every workload has pods, as many available as it wants, and each answers every request.
fn is_sound(cluster: &Cluster) -> bool {
    let mut workloads = cluster.sets.iter().filter(|set| set.is_workload());
    let mut pods = cluster.all_pods();
    workloads.all(|set| set.tally.available >= set.replicas.max(1))
        && pods.all(|(_, pod)| pod.app == App::Serving && pod.main().behaviour.error_share == 0.0)
}

fn publishes_unready_pods(cluster: &Cluster) -> bool {
    let mut objects = cluster.objects.iter();
    objects
        .any(|object| object.kind.is("Service") && object.doc.flag("spec.publishNotReadyAddresses"))
}
