//! Attaching claims that only one node, or one pod, may use at a time.

use crate::api::Json;
use crate::cluster::Cluster;
use crate::model::{PodEvent, PodId};

/// Who may use a claim at once.
#[derive(PartialEq)]
enum Access {
    ManyNodes,
    OneNode,
    OnePod,
}

/// Attaches all the pod's claims, or none if another pod holds one. Gives whether it did.
pub fn mount(cluster: &mut Cluster, id: PodId) -> bool {
    let pod = &cluster[id];
    let mut keys = Vec::new();
    for (claim, name) in (0..).zip(&pod.template.spec.claims) {
        let access = access(cluster, &pod.namespace, name);
        if access == Access::ManyNodes {
            continue;
        }

        let key = format!("{}/{name}", pod.namespace);
        if let Some(&holder) = cluster.mounts.get(&key).and_then(|users| users.first())
            && (access == Access::OnePod || cluster[holder].node != pod.node)
        {
            if !cluster.awaiting_volumes.contains(&id) {
                cluster.awaiting_volumes.push(id);
                cluster.record_pod(id, PodEvent::VolumeBusy { claim, holder });
            }
            return false;
        }
        keys.push(key);
    }

    for key in keys {
        cluster.mounts.entry(key).or_default().push(id);
    }
    true
}

fn access(cluster: &Cluster, namespace: &str, name: &str) -> Access {
    let claim = cluster.object_named("PersistentVolumeClaim", namespace, name);
    let modes = claim.map_or(&[][..], |claim| claim.doc.list("spec.accessModes"));
    let allows = |wanted: &str| modes.iter().any(|mode| mode == wanted);

    if allows("ReadWriteMany") || allows("ReadOnlyMany") {
        Access::ManyNodes
    } else if allows("ReadWriteOncePod") {
        Access::OnePod
    } else {
        Access::OneNode
    }
}
