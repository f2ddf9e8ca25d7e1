//! A node that Kubernetes has given up on, and what that means for its pods.

use super::{Sentence, Tone};
use crate::cluster::Node;
use crate::insight::meaning::Tolerance;
use crate::model::SECOND;
use crate::model::text::count;
use crate::model::time::spoken;
use std::collections::BTreeMap;

/// What a pod gets when its manifest says nothing.
const DEFAULT: Tolerance = Tolerance::For(300 * SECOND);

pub(super) fn unreachable(node: &Node, tolerations: &BTreeMap<Tolerance, u32>) -> Sentence {
    let eviction = eviction(tolerations);
    Sentence::new(format!("Kubernetes marks {} unreachable", node.name))
        .brief("50 s without a heartbeat")
        .detail(format!(
            "Its pods stop being Ready and leave the Service. {eviction}"
        ))
        .tone(Tone::Bad)
        .by("Node controller")
}

fn eviction(tolerations: &BTreeMap<Tolerance, u32>) -> String {
    let distinct: Vec<Tolerance> = tolerations.keys().copied().collect();
    let when = match distinct[..] {
        [Tolerance::Forever] => {
            return "They tolerate an unreachable node for ever, \
                    so nothing deletes or replaces them."
                .to_owned();
        }
        [] | [DEFAULT] => "300 s by default".to_owned(),
        [only] => limit(only),
        _ => {
            let groups: Vec<String> = tolerations
                .iter()
                .map(|(tolerance, pods)| {
                    format!("{} for {}", limit(*tolerance), count(*pods, "pod"))
                })
                .collect();
            groups.join(", ")
        }
    };
    format!("They are deleted, and so replaced, only when their toleration runs out: {when}.")
}

fn limit(tolerance: Tolerance) -> String {
    match tolerance {
        Tolerance::For(time) => format!("after {}", spoken(time)),
        Tolerance::Forever => "never".to_owned(),
    }
}
