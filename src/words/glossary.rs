//! What the terms mean, for the help and for wherever they appear in prose.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub name: &'static str,
    pub meaning: &'static str,
}

/// In the order in which the help lists them.
pub const TERMS: [Term; 17] = [
    Term {
        name: "Deployment",
        meaning: "Owns ReplicaSets, and moves pods from one to the next when its template changes.",
    },
    Term {
        name: "ReplicaSet",
        meaning: "Keeps a number of pods of one template running. It never updates a pod.",
    },
    Term {
        name: "StatefulSet",
        meaning: "Runs numbered pods, each with a lasting name and volume.",
    },
    Term {
        name: "DaemonSet",
        meaning: "Runs one pod on each suitable node.",
    },
    Term {
        name: "revision",
        meaning: "A numbered version of the pod template.",
    },
    Term {
        name: "replicas",
        meaning: "How many pods the workload wants.",
    },
    Term {
        name: "maxSurge",
        meaning: "How many pods may be requested beyond replicas during an update.",
    },
    Term {
        name: "maxUnavailable",
        meaning: "How many of replicas may be unavailable during an update.",
    },
    Term {
        name: "minReadySeconds",
        meaning: "How long a pod must stay Ready before it counts as available.",
    },
    Term {
        name: "partition",
        meaning: "A StatefulSet's pods with an ordinal below this keep the old revision.",
    },
    Term {
        name: "preStop",
        meaning: "A hook that runs before SIGTERM. The pod keeps serving meanwhile.",
    },
    Term {
        name: "nodes",
        meaning: "The machines that pods run on.",
    },
    Term {
        name: "floor",
        meaning: "replicas − maxUnavailable: the fewest pods that the rollout keeps available.",
    },
    Term {
        name: "ceiling",
        meaning: "replicas + maxSurge: the most pods that the rollout requests.",
    },
    Term {
        name: "Ready",
        meaning: "The pod's readiness probe passes, so it gets requests.",
    },
    Term {
        name: "Available",
        meaning: "The pod has been Ready for minReadySeconds, so the rollout counts it.",
    },
    Term {
        name: "SIGTERM",
        meaning: "The signal that asks an app to exit. SIGKILL follows when the grace period ends.",
    },
];

/// The meaning of a word, which may be plural.
pub fn meaning(word: &str) -> Option<&'static str> {
    let singular = word.strip_suffix('s');
    TERMS
        .iter()
        .find(|term| term.name == word || Some(term.name) == singular)
        .map(|term| term.meaning)
}
