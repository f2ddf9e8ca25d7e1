//! What the terms mean, for the help and for wherever they appear in prose.

pub const TERMS: [(&str, &str); 17] = [
    (
        "Deployment",
        "Owns ReplicaSets, and moves pods from one to the next when its template changes.",
    ),
    (
        "ReplicaSet",
        "Keeps a number of pods of one template running. It never updates a pod.",
    ),
    (
        "StatefulSet",
        "Runs numbered pods, each with a lasting name and volume.",
    ),
    ("DaemonSet", "Runs one pod on each suitable node."),
    ("revision", "A numbered version of the pod template."),
    ("replicas", "How many pods the workload wants."),
    (
        "maxSurge",
        "How many pods may be requested beyond replicas during an update.",
    ),
    (
        "maxUnavailable",
        "How many of replicas may be unavailable during an update.",
    ),
    (
        "minReadySeconds",
        "How long a pod must stay Ready before it counts as available.",
    ),
    (
        "partition",
        "A StatefulSet's pods with an ordinal below this keep the old revision.",
    ),
    (
        "preStop",
        "A hook that runs before SIGTERM. The pod keeps serving meanwhile.",
    ),
    ("nodes", "The machines that pods run on."),
    (
        "floor",
        "replicas − maxUnavailable: the fewest pods that the rollout keeps available.",
    ),
    (
        "ceiling",
        "replicas + maxSurge: the most pods that the rollout requests.",
    ),
    (
        "Ready",
        "The pod's readiness probe passes, so it gets requests.",
    ),
    (
        "Available",
        "The pod has been Ready for minReadySeconds, so the rollout counts it.",
    ),
    (
        "SIGTERM",
        "The signal that asks an app to exit. SIGKILL follows when the grace period ends.",
    ),
];

/// The meaning of a word, which may be plural.
pub fn meaning(word: &str) -> Option<&'static str> {
    TERMS
        .iter()
        .find(|(term, _)| *term == word || word.strip_suffix('s') == Some(term))
        .map(|(_, meaning)| *meaning)
}
