//! Pieces of manifests that lead to findings.

use super::found::find;
use crate::support::*;
use rollout::insight::RuleId;

pub const APART: &str = "affinity: {podAntiAffinity: {\
    requiredDuringSchedulingIgnoredDuringExecution: [{\
    topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}";

pub const SPREAD: &str = "topologySpreadConstraints: [{\
    maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, \
    labelSelector: {matchLabels: {app: web}}}]";

pub const LIVENESS: &str = "livenessProbe: {httpGet: {port: 80}, periodSeconds: 5}";

pub const MOUNTS_DATA: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

pub const CREATE_DATA: &str = "echo '{apiVersion: v1, kind: PersistentVolumeClaim, \
    metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}' | kubectl apply -f -";

/// Which sizes end up uneven depends on how ties are broken, so this looks for one.
pub fn unevenly_spread() -> Case {
    for nodes in 2..=4 {
        for replicas in 3..=9 {
            let case = web(replicas).with(&format!("nodes: {nodes}")).pod(SPREAD);
            if find(&case.story(), RuleId::UnevenSpread).is_some() {
                return case;
            }
        }
    }
    panic!("no size ends up uneven");
}
