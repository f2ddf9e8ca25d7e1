//! Faults that a person causes at a moment of the run.

use super::container::Life;
use super::kubelet;
use crate::cluster::{Cluster, NodeHealth, Target};
use crate::model::{Fact, NodeEvent, NodeId, PodId};

/// Makes the pod's app exit with code 1, once.
pub fn crash(cluster: &mut Cluster, id: PodId) -> Result<(), &'static str> {
    if !cluster[id].is_active() || !cluster[id].main().is_running() {
        return Err("its container is not running");
    }
    let (now, mut events) = (cluster.now, Vec::new());
    cluster.update_pod(id, &mut |pod| {
        let spec = &pod.template.spec;
        let mut life = Life {
            state: &mut pod.containers[spec.main],
            spec: spec.app(),
            index: spec.main as u8,
            now,
            events: &mut events,
        };
        life.exit(1, false, spec.restarts_containers);
        pod.readiness_losses += u32::from(pod.ready_since.take().is_some());
        (pod.available, pod.app) = (false, crate::model::App::Crashed);
    });
    events
        .into_iter()
        .for_each(|event| cluster.record_pod(id, event));
    cluster.agenda.no_later_than(Target::Pod(id), now, true);
    Ok(())
}

/// From now on the pod's readiness probe fails, or passes, whatever its version does.
pub fn force_readiness(cluster: &mut Cluster, id: PodId, passes: bool) -> Result<(), &'static str> {
    if cluster[id].template.spec.app().readiness.is_none() {
        return Err("it has no readiness probe, so Kubernetes would never notice");
    }
    // Probes up to now saw the old health.
    kubelet::sync(cluster, id);
    cluster.update_pod(id, &mut |pod| {
        pod.containers[pod.template.spec.main].forced_readiness = Some(passes);
        pod.readiness_losses = 0;
    });
    kubelet::sync(cluster, id);
    cluster.agenda.await_timer(Target::Pod(id));
    Ok(())
}

pub fn lose_node(cluster: &mut Cluster, node: NodeId) -> Result<(), &'static str> {
    if cluster[node].health != NodeHealth::Ready {
        return Err("it is lost already");
    }
    cluster.record(Fact::Node {
        node,
        event: NodeEvent::Lost,
    });
    super::lifecycle::set_health(cluster, node, NodeHealth::Silent { since: cluster.now });
    Ok(())
}

pub fn restore_node(cluster: &mut Cluster, node: NodeId) -> Result<(), &'static str> {
    if cluster[node].health == NodeHealth::Ready {
        return Err("it is not lost");
    }
    cluster.record(Fact::Node {
        node,
        event: NodeEvent::Returned,
    });
    super::lifecycle::set_health(cluster, node, NodeHealth::Ready);
    Ok(())
}
