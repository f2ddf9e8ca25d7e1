//! Failures that a person causes at a moment of the run, and their repair.

use super::container::{ExitCause, Life};
use super::{kubelet, lifecycle};
use crate::cluster::{Cluster, NodeHealth, Target, Wake};
use crate::model::{App, Fact, NodeEvent, NodeId, PodId};
use std::fmt;

/// Why the pod or node can't be given that fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InjectError {
    NotRunning,
    NoReadinessProbe,
    AlreadyLost,
    NotLost,
}

/// Makes the pod's app exit with code 1, once.
pub fn crash(cluster: &mut Cluster, id: PodId) -> Result<(), InjectError> {
    if !cluster[id].is_active() || !cluster[id].main().is_running() {
        return Err(InjectError::NotRunning);
    }

    let now = cluster.now;
    let mut events = Vec::new();
    cluster.update_pod(id, &mut |pod| {
        Life::of(pod, pod.template.spec.main, now, &mut events).exit(ExitCause::Error);
        if pod.ready_since.take().is_some() {
            pod.readiness_losses += 1;
        }
        pod.available = false;
        pod.app = App::Crashed;
    });

    for event in events {
        cluster.record_pod(id, event);
    }
    cluster.agenda.wake_by(Target::Pod(id), Wake::awaited(now));
    Ok(())
}

/// From now on the pod's readiness probe fails, whatever its version does.
pub fn fail_readiness(cluster: &mut Cluster, id: PodId) -> Result<(), InjectError> {
    force_readiness(cluster, id, Readiness::Fails)
}

/// From now on the pod's readiness probe passes, whatever its version does.
pub fn pass_readiness(cluster: &mut Cluster, id: PodId) -> Result<(), InjectError> {
    force_readiness(cluster, id, Readiness::Passes)
}

#[derive(PartialEq)]
enum Readiness {
    Passes,
    Fails,
}

fn force_readiness(
    cluster: &mut Cluster,
    id: PodId,
    readiness: Readiness,
) -> Result<(), InjectError> {
    if cluster[id].template.spec.app().readiness.is_none() {
        return Err(InjectError::NoReadinessProbe);
    }

    // Probes up to now saw the old health.
    kubelet::sync(cluster, id);
    cluster.update_pod(id, &mut |pod| {
        let app = &mut pod.containers[pod.template.spec.main];
        app.forced_readiness = Some(readiness == Readiness::Passes);
        pod.readiness_losses = 0;
    });

    kubelet::sync(cluster, id);
    cluster.agenda.await_timer(Target::Pod(id));
    Ok(())
}

/// The node dies without a word. Kubernetes notices only later.
pub fn lose_node(cluster: &mut Cluster, node: NodeId) -> Result<(), InjectError> {
    if cluster[node].health != NodeHealth::Ready {
        return Err(InjectError::AlreadyLost);
    }
    cluster.record(Fact::Node {
        node,
        event: NodeEvent::Lost,
    });
    lifecycle::set_health(cluster, node, NodeHealth::Silent { since: cluster.now });
    Ok(())
}

pub fn restore_node(cluster: &mut Cluster, node: NodeId) -> Result<(), InjectError> {
    if cluster[node].health == NodeHealth::Ready {
        return Err(InjectError::NotLost);
    }
    cluster.record(Fact::Node {
        node,
        event: NodeEvent::Returned,
    });
    lifecycle::set_health(cluster, node, NodeHealth::Ready);
    Ok(())
}

impl fmt::Display for InjectError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NotRunning => "its container is not running",
            Self::NoReadinessProbe => "it has no readiness probe, so Kubernetes would never notice",
            Self::AlreadyLost => "it is lost already",
            Self::NotLost => "it is not lost",
        })
    }
}
