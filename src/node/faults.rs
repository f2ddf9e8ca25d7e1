// SHIM: use `node::inject`, whose errors are an enum with `Display`.

use super::inject::{self, InjectError};
use crate::cluster::Cluster;
use crate::model::{NodeId, PodId};

fn text(error: InjectError) -> &'static str {
    match error {
        InjectError::NotRunning => "its container is not running",
        InjectError::NoReadinessProbe => {
            "it has no readiness probe, so Kubernetes would never notice"
        }
        InjectError::AlreadyLost => "it is lost already",
        InjectError::NotLost => "it is not lost",
    }
}

pub fn crash(cluster: &mut Cluster, id: PodId) -> Result<(), &'static str> {
    inject::crash(cluster, id).map_err(text)
}

pub fn force_readiness(cluster: &mut Cluster, id: PodId, passes: bool) -> Result<(), &'static str> {
    let force = if passes {
        inject::pass_readiness
    } else {
        inject::fail_readiness
    };
    force(cluster, id).map_err(text)
}

pub fn lose_node(cluster: &mut Cluster, node: NodeId) -> Result<(), &'static str> {
    inject::lose_node(cluster, node).map_err(text)
}

pub fn restore_node(cluster: &mut Cluster, node: NodeId) -> Result<(), &'static str> {
    inject::restore_node(cluster, node).map_err(text)
}
