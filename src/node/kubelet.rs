//! Moves one pod on: volumes, containers in their order, readiness, availability and termination.

use super::container::{self, Life};
use super::probe::NEVER;
use super::{health, volumes};
use crate::api::Role;
use crate::cluster::{Cluster, Deletion, NodeHealth, Phase, Pod, Target, Wake};
use crate::model::{App, Fault, Millis, PodEvent, PodId, SECOND};

/// After this many restarts or losses of readiness, a pod has shown what it does, and no longer keeps a run going.
const REPEATS_SHOWN: u32 = 3;
/// Flapping too brief for the probe to notice would otherwise be looked into for ever.
const FLAPPING_WATCHED: Millis = 3600 * SECOND;

/// Makes all the changes to a pod that are due, and sets its timer for the next.
pub fn sync(cluster: &mut Cluster, id: PodId) {
    let pod = &cluster[id];
    let Some(node) = pod.node.filter(|_| !pod.gone) else {
        return;
    };
    let mut sync = PodSync {
        now: cluster.now,
        node_health: cluster[node].health,
        min_ready: cluster.min_ready_of(pod),
        events: Vec::new(),
        next_wake: NEVER,
        has_terminated: false,
    };

    let is_node_up = sync.node_health == NodeHealth::Ready;
    let awaits_admission = is_node_up && pod.admitted.is_none() && pod.is_active();
    let is_admitted_now = awaits_admission && volumes::mount(cluster, id);
    cluster.update_pod(id, &mut |pod| {
        if is_admitted_now {
            pod.admitted = Some(sync.now);
        }
        if is_node_up {
            sync.move_containers(pod);
        }
        sync.update_app(pod);
        sync.update_conditions(pod);
    });

    for event in sync.events {
        cluster.record_pod(id, event);
    }
    if sync.has_terminated {
        cluster.remove_pod(id);
    } else {
        let wake = (sync.next_wake != NEVER).then(|| Wake {
            at: sync.next_wake,
            awaited: is_worth_awaiting(&cluster[id], sync.next_wake),
        });
        cluster.agenda.set(Target::Pod(id), wake);
    }
}

/// Whether a run should go on until `wake` for this pod's sake.
fn is_worth_awaiting(pod: &Pod, wake: Millis) -> bool {
    let repeats_itself = pod.restarts().max(pod.readiness_losses) >= REPEATS_SHOWN;
    let flaps_unnoticed =
        pod.main().behaviour.fault == Fault::Flapping && wake > pod.created + FLAPPING_WATCHED;
    !pod.is_active() || !(repeats_itself || flaps_unnoticed)
}

/// One pass over one pod: what it goes by, and what comes of it.
struct PodSync {
    now: Millis,
    node_health: NodeHealth,
    min_ready: Millis,

    events: Vec<PodEvent>,
    next_wake: Millis,
    has_terminated: bool,
}

impl PodSync {
    fn wake_by(&mut self, at: Millis) {
        self.next_wake = self.next_wake.min(at);
    }

    fn move_containers(&mut self, pod: &mut Pod) {
        match pod.deletion() {
            Some(deletion) => self.terminate(pod, deletion),
            None => self.run(pod),
        }
        for (state, spec) in pod.containers.iter().zip(&pod.template.spec.containers) {
            self.wake_by(container::next_wake(state, spec, self.now));
        }
    }

    /// Starts the containers in order. Each init container and sidecar holds back those after it.
    fn run(&mut self, pod: &mut Pod) {
        let mut pulling_since = pod.admitted;
        for index in 0..pod.containers.len() {
            let pulled = pulling_since.map(|since| since + pod.containers[index].behaviour.pull);
            Life::of(pod, index, self.now, &mut self.events).advance(pulled);

            let state = &pod.containers[index];
            if state.phase == Phase::Waiting {
                self.wake_by(pulled.unwrap_or(NEVER));
            }
            let lets_next_start = match pod.template.spec.containers[index].role {
                Role::Init => {
                    state.phase == Phase::Done && state.last_exit.is_some_and(|exit| exit.code == 0)
                }
                Role::Sidecar => state.startup.passing,
                Role::Regular => true,
            };
            if !lets_next_start {
                pulling_since = None;
            }
        }
    }

    /// Stops the containers of a deleted pod, sidecars last.
    fn terminate(&mut self, pod: &mut Pod, deletion: Deletion) {
        let now = self.now;
        let mut last_exit = now;
        let mut any_killed = false;
        for index in (0..pod.containers.len()).rev() {
            if pod.containers[index].phase == Phase::Running {
                let signal = match pod.template.spec.containers[index].role {
                    Role::Sidecar => last_exit,
                    Role::Init | Role::Regular => now,
                };
                Life::of(pod, index, now, &mut self.events)
                    .stop(signal, deletion.deadline.max(now));
            }

            let phase = &mut pod.containers[index].phase;
            match *phase {
                Phase::BackOff { .. } => *phase = Phase::Done,
                Phase::Stopping { exit, killed, .. } if exit <= now => {
                    *phase = Phase::Done;
                    any_killed |= killed;
                }
                Phase::Stopping { sigterm, exit, .. } => {
                    last_exit = last_exit.max(exit);
                    if index == pod.template.spec.main && sigterm == now && deletion.at < now {
                        self.events.push(PodEvent::Sigterm);
                    }
                }
                _ => {}
            }
        }

        if last_exit <= now {
            self.has_terminated = true;
            self.events.push(PodEvent::Gone {
                killed: any_killed,
                took: now - deletion.at,
            });
        }
    }

    fn update_app(&mut self, pod: &mut Pod) {
        let app = match health::app(pod.main(), self.now) {
            _ if self.node_health != NodeHealth::Ready => App::Unreachable,
            App::Crashed if !pod.is_active() => App::Stopping,
            app => app,
        };
        if app == App::Hung && pod.app != App::Hung && pod.is_active() {
            self.events.push(PodEvent::Hung);
        }
        pod.app = app;
    }

    /// Derives readiness and availability from the containers.
    fn update_conditions(&mut self, pod: &mut Pod) {
        let was_ready = pod.is_ready();
        let was_available = pod.available;
        let is_unreachable = self.node_health == NodeHealth::Unreachable;
        let is_ready = !is_unreachable && containers_are_ready(pod);

        pod.ready_since = is_ready.then(|| pod.ready_since.unwrap_or(self.now));
        let available_at = pod
            .ready_since
            .map_or(NEVER, |since| since + self.min_ready);
        pod.available = available_at <= self.now;
        if !pod.available {
            self.wake_by(available_at);
        }

        if !pod.is_active() {
            return;
        }
        if is_ready && !was_ready {
            self.events.push(PodEvent::Ready {
                probed: is_probed(pod),
                wait: self.min_ready,
            });
        } else if was_ready && !is_ready {
            pod.readiness_losses += 1;
            pod.lost_readiness = Some(self.now);
            self.events.push(if is_unreachable {
                PodEvent::NodeUnready
            } else {
                PodEvent::Unready
            });
        } else if pod.available && !was_available {
            self.events.push(PodEvent::Available {
                waited: self.min_ready,
            });
        }
    }
}

fn containers_are_ready(pod: &Pod) -> bool {
    let mut containers = pod.containers.iter().zip(&pod.template.spec.containers);
    containers.all(|(state, spec)| spec.role == Role::Init || state.is_ready())
}

/// Whether a probe has to pass before the pod is ready.
fn is_probed(pod: &Pod) -> bool {
    let mut specs = pod.template.spec.containers.iter();
    specs.any(|spec| spec.readiness.is_some() || spec.startup.is_some())
}
