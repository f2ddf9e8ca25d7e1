//! Which pods without an owner belong in the story.

use super::Stage;
use crate::api::{Json, Kind, Selector};
use crate::cluster::Pod;
use crate::model::{Fact, PodId, SetId, order};
use std::collections::BTreeSet;

/// Selects pods in one namespace.
struct Scope<'a> {
    namespace: &'a str,
    selector: Selector,
}

impl Scope<'_> {
    fn has(&self, pod: &Pod) -> bool {
        *pod.namespace == *self.namespace && self.selector.matches(&pod.labels)
    }
}

/// The bare pods, but for mere scenery, such as those that a setup makes to satisfy a pod affinity.
///
/// A pod is scenery if it was made before 0 s, never belonged to a workload on stage, and is
/// selected neither by such a workload nor by its Service.
pub(super) fn worth_showing(stage: &Stage) -> Vec<PodId> {
    let cluster = stage.cluster;
    let mut bare: Vec<PodId> = cluster
        .all_pods()
        .filter(|(_, pod)| pod.owner.is_none() && pod.version.is_none())
        .map(|(id, _)| id)
        .collect();

    // Without a workload, bare pods are all that there is to see.
    if bare.is_empty() || stage.story.stage.is_empty() {
        return bare;
    }

    let made_in_setup = stage.story.run().start().cluster.pods.len();
    let scopes = scopes(stage);
    let unrelated = bare
        .iter()
        .copied()
        .filter(|id| id.index() < made_in_setup)
        .filter(|id| !scopes.iter().any(|scope| scope.has(&cluster[*id])));
    let mut scenery: BTreeSet<PodId> = order::inserted(unrelated);
    remove_sometime_members(stage, &mut scenery);

    bare.retain(|id| !scenery.contains(id));
    bare
}

/// What the workloads on stage select, and what their Services do.
fn scopes<'a>(stage: &Stage<'a>) -> Vec<Scope<'a>> {
    // The run's last cluster also has the workloads that are still to be created.
    let last = stage.story.run().cluster();
    let mut scopes = Vec::new();
    for &workload in &stage.story.stage {
        scopes.push(Scope {
            namespace: &last[workload].namespace,
            selector: last[workload].selector().clone(),
        });
    }

    for id in stage.cluster.objects_of(&Kind::named("Service")) {
        let service = &stage.cluster[id];
        let scope = Scope {
            namespace: &service.namespace,
            selector: Selector::from_map(service.doc.at("spec.selector")),
        };
        let selects = |set: &SetId| {
            *last[*set].namespace == *scope.namespace
                && scope.selector.matches(&last[*set].pod_labels)
        };
        let serves =
            |workload: &SetId| selects(workload) || last[*workload].versions.iter().any(selects);

        // A Service without a selector selects nothing.
        if !scope.selector.0.is_empty() && stage.story.stage.iter().any(serves) {
            scopes.push(scope);
        }
    }
    scopes
}

/// Takes out the pods that belong to a workload on stage at some time of the run.
fn remove_sometime_members(stage: &Stage, pods: &mut BTreeSet<PodId>) {
    if pods.is_empty() {
        return;
    }
    for entry in &stage.story.run().journal {
        if let Fact::Look { pod, look } = &entry.fact
            && let Some(workload) = look.workload
            && pods.contains(pod)
            && stage.story.stage.contains(&workload)
        {
            pods.remove(pod);
        }
    }
}
