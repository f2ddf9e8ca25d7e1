//! Moves one pod on: volumes, containers in their order, readiness, availability and termination.

use super::container::{self, Life};
use super::probe::NEVER;
use crate::api::{Json, Role};
use crate::cluster::{Cluster, NodeHealth, Phase, Pod, Target, agenda::Wake};
use crate::model::{App, Millis, PodEvent, PodId, SECOND};

/// After this many restarts or losses of readiness, a pod has shown what it does, and no longer keeps a run going.
const REPEATS_SHOWN: u32 = 3;

pub fn sync(cluster: &mut Cluster, id: PodId) {
    let (pod, now) = (&cluster[id], cluster.now);
    let Some(node) = pod.node.filter(|_| !pod.gone) else {
        return;
    };
    let (health, min_ready) = (cluster[node].health, cluster.min_ready_of(pod));
    let is_up = health == NodeHealth::Ready;
    let admits = is_up && pod.admitted.is_none() && pod.is_active() && mount_volumes(cluster, id);
    let (mut events, mut next, mut is_over) = (Vec::new(), NEVER, false);
    cluster.update_pod(id, &mut |pod| {
        if admits {
            pod.admitted = Some(now);
        }
        if is_up {
            match pod.deleted {
                Some((since, deadline)) => {
                    is_over = terminate(pod, now, since, deadline, &mut events)
                }
                None => next = run(pod, now, &mut events),
            }
            let wakes = pod.containers.iter().zip(&pod.template.spec.containers);
            next = wakes
                .map(|(state, spec)| container::next_wake(state, spec, now))
                .fold(next, Millis::min);
        }
        next = next.min(observe(pod, now, health, min_ready, &mut events));
    });
    events
        .into_iter()
        .for_each(|event| cluster.record_pod(id, event));
    let pod = &cluster[id];
    if is_over {
        return cluster.remove_pod(id);
    }
    let is_repeating = pod.restarts().max(pod.readiness_losses) >= REPEATS_SHOWN && pod.is_active();
    // Flapping too brief for the probe to notice would otherwise be looked into for ever.
    let is_unnoticed = pod.main().behaviour.fault == crate::model::Fault::Flapping
        && next > pod.created + 3600 * SECOND;
    let awaited = !is_repeating && (!is_unnoticed || !pod.is_active());
    cluster.agenda.set(
        Target::Pod(id),
        (next != NEVER).then_some(Wake { at: next, awaited }),
    );
}

/// Attaches the pod's single-node volumes, unless a pod elsewhere holds one.
fn mount_volumes(cluster: &mut Cluster, id: PodId) -> bool {
    let pod = cluster.pods[id.index()].clone();
    let mut keys = Vec::new();
    for (index, name) in (0..).zip(&pod.template.spec.claims) {
        let claim = cluster.object_named("PersistentVolumeClaim", &pod.namespace, name);
        let modes = claim
            .map(|claim| claim.doc.texts("spec.accessModes"))
            .unwrap_or_default();
        if modes.iter().any(|mode| mode.ends_with("Many")) {
            continue;
        }
        let (key, one_pod) = (
            format!("{}/{name}", pod.namespace),
            modes.iter().any(|mode| mode.ends_with("Pod")),
        );
        let holder = cluster
            .mounts
            .get(&key)
            .and_then(|users| users.first())
            .copied();
        if let Some(holder) = holder.filter(|holder| one_pod || cluster[*holder].node != pod.node) {
            if !cluster.awaiting_volumes.contains(&id) {
                cluster.awaiting_volumes.push(id);
                cluster.record_pod(
                    id,
                    PodEvent::VolumeBusy {
                        claim: index,
                        holder,
                    },
                );
            }
            return false;
        }
        keys.push(key);
    }
    keys.into_iter()
        .for_each(|key| cluster.mounts.entry(key).or_default().push(id));
    true
}

/// Gives the time at which the next image arrives.
fn run(pod: &mut Pod, now: Millis, events: &mut Vec<PodEvent>) -> Millis {
    let (spec, mut next) = (&pod.template.spec, NEVER);
    let mut admitted = pod.admitted;
    for (index, (state, container)) in (0..).zip(pod.containers.iter_mut().zip(&spec.containers)) {
        let pulled = admitted.map(|at| at + state.behaviour.pull);
        Life {
            state,
            spec: container,
            index,
            now,
            events,
        }
        .advance(pulled, spec.grace, spec.restarts_containers);
        if let (Phase::Waiting, Some(at)) = (state.phase, pulled) {
            next = next.min(at);
        }
        let lets_next_start = match container.role {
            Role::Init => {
                state.phase == Phase::Done && state.last_exit.is_some_and(|exit| exit.code == 0)
            }
            Role::Sidecar => state.startup.passing,
            Role::Regular => true,
        };
        admitted = admitted.filter(|_| lets_next_start);
    }
    next
}

/// Stops the containers, sidecars last. Gives whether all have exited.
fn terminate(
    pod: &mut Pod,
    now: Millis,
    since: Millis,
    deadline: Millis,
    events: &mut Vec<PodEvent>,
) -> bool {
    let (spec, mut last_exit, mut killed) = (&pod.template.spec, now, false);
    for (index, (state, container)) in pod
        .containers
        .iter_mut()
        .zip(&spec.containers)
        .enumerate()
        .rev()
    {
        let signal = if container.role == Role::Sidecar {
            last_exit
        } else {
            now
        };
        match state.phase {
            Phase::Running => {
                Life {
                    state,
                    spec: container,
                    index: index as u8,
                    now,
                    events,
                }
                .stop(signal, deadline.max(now));
            }
            Phase::Stopping { .. } => {}
            _ => continue,
        }
        if let Phase::Stopping {
            sigterm,
            exit,
            killed: by_force,
        } = state.phase
        {
            last_exit = last_exit.max(exit);
            if index == spec.main && sigterm == now && since < now && exit > now {
                events.push(PodEvent::Sigterm);
            }
            if exit <= now {
                (state.phase, killed) = (Phase::Done, killed || by_force);
            }
        }
    }
    for state in pod
        .containers
        .iter_mut()
        .filter(|state| matches!(state.phase, Phase::BackOff { .. }))
    {
        state.phase = Phase::Done;
    }
    if last_exit <= now {
        events.push(PodEvent::Gone {
            killed,
            took: now - since,
        });
    }
    last_exit <= now
}

/// Derives the pod's conditions from its containers. Gives the time at which it will become available.
fn observe(
    pod: &mut Pod,
    now: Millis,
    health: NodeHealth,
    min_ready: Millis,
    events: &mut Vec<PodEvent>,
) -> Millis {
    let spec = &pod.template.spec;
    let mut serving = pod
        .containers
        .iter()
        .zip(&spec.containers)
        .filter(|(_, spec)| spec.role != Role::Init);
    let ready = health != NodeHealth::Unreachable && serving.all(|(state, _)| state.is_ready());
    let (was_ready, was_available, is_active) = (pod.is_ready(), pod.available, pod.is_active());
    pod.ready_since = ready.then(|| pod.ready_since.unwrap_or(now));
    let available_at = pod.ready_since.map_or(NEVER, |since| since + min_ready);
    pod.available = available_at <= now;
    let app = match container::app(pod.main(), now) {
        _ if health != NodeHealth::Ready => App::Unreachable,
        App::Crashed if !is_active => App::Stopping,
        app => app,
    };
    if std::mem::replace(&mut pod.app, app) != app && app == App::Hung && is_active {
        events.push(PodEvent::Hung);
    }
    match (was_ready, ready) {
        _ if !is_active => {}
        (false, true) => {
            let probed = spec
                .containers
                .iter()
                .any(|container| container.readiness.or(container.startup).is_some());
            events.push(PodEvent::Ready {
                probed,
                wait: min_ready,
            });
        }
        (true, false) => {
            (pod.readiness_losses, pod.lost_readiness) = (pod.readiness_losses + 1, Some(now));
            events.push(if health == NodeHealth::Unreachable {
                PodEvent::NodeUnready
            } else {
                PodEvent::Unready
            });
        }
        _ if pod.available && !was_available => {
            events.push(PodEvent::Available { waited: min_ready })
        }
        _ => {}
    }
    if pod.available { NEVER } else { available_at }
}
