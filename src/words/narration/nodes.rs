//! A node that Kubernetes has given up on, and what that means for its pods.

use super::{Sentence, Tone};
use crate::cluster::Node;
use crate::insight::meaning::Tolerance;
use crate::model::SECOND;
use crate::model::text::count;
use std::collections::BTreeMap;

pub(super) fn unreachable(node: &Node, tolerations: &BTreeMap<Tolerance, u32>) -> Sentence {
    let detail = if tolerations.is_empty() {
        "It has no pods, so none is lost.".to_owned()
    } else {
        let eviction = eviction(tolerations);
        format!("Its pods stop being Ready and leave the Service. {eviction}")
    };

    Sentence::new(format!("Kubernetes marks {} unreachable", node.name))
        .brief("50 s without a heartbeat")
        .detail(detail)
        .tone(Tone::Bad)
        .by("Node controller")
}

fn eviction(tolerations: &BTreeMap<Tolerance, u32>) -> String {
    const NEVER: &str =
        "They tolerate an unreachable node for ever, so nothing deletes or replaces them.";

    let distinct: Vec<Tolerance> = tolerations.keys().copied().collect();
    let when = match distinct[..] {
        [Tolerance::Forever] => return NEVER.to_owned(),
        [only] => limit(only),
        _ => {
            let mut groups = Vec::new();
            for (tolerance, pods) in tolerations {
                groups.push(format!("{} for {}", limit(*tolerance), count(*pods, "pod")));
            }
            groups.join(", ")
        }
    };
    format!("They are deleted, and so replaced, only when their toleration runs out: {when}.")
}

/// In seconds, as `tolerationSeconds` is.
fn limit(tolerance: Tolerance) -> String {
    match tolerance {
        Tolerance::For(time) => format!("{} s", time / SECOND),
        Tolerance::ByDefault(time) => format!("{} s by default", time / SECOND),
        Tolerance::Forever => "never".to_owned(),
    }
}
