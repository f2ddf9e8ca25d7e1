//! One scenario under several settings, to compare.
//!
//! A variant is written as a person types it, such as `maxSurge=1 maxUnavailable=0` or `Recreate`.

use super::{Analysis, Story};
use crate::api::SetKind;
use crate::controllers::Pacing;
use crate::scenario::{Edit, EditError, Focus, catalogue};
use std::rc::Rc;

/// The most variants in one comparison.
pub const MOST: usize = 4;

/// The usual variants for a kind.
pub fn classic(kind: SetKind) -> Vec<String> {
    let variants: &[&str] = match kind.profile().pacing {
        Pacing::SurgeAndUnavailable => &[
            "maxSurge=0 maxUnavailable=1",
            "maxSurge=1 maxUnavailable=0",
            "maxSurge=1 maxUnavailable=1",
            "Recreate",
        ],
        Pacing::SurgeOrUnavailable => &[
            "maxSurge=0 maxUnavailable=1",
            "maxSurge=1 maxUnavailable=0",
            "maxSurge=0 maxUnavailable=50%",
        ],
        Pacing::Partition | Pacing::None => &["minReadySeconds=0", "minReadySeconds=10"],
    };
    variants.iter().map(|variant| variant.to_string()).collect()
}

/// Reads a variant, whose settings stand between spaces or commas.
pub fn edits(variant: &str) -> Result<Vec<Edit>, EditError> {
    let mut edits = Vec::new();
    for setting in variant.split([' ', ',']).filter(|word| !word.is_empty()) {
        edits.extend(catalogue::as_policy(setting.parse()?));
    }
    Ok(edits)
}

/// Runs the scenario of `base` as a variant has it.
pub fn story(base: &Analysis, focus: &Focus, variant: &str) -> Result<Story, EditError> {
    let scenario = base.run.scenario.with_edits(focus, &edits(variant)?)?;
    Ok(Story::new(Rc::new(base.rerun(scenario)), Some(focus)))
}
