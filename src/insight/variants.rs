//! One scenario under several settings, to compare.

use super::{Analysis, Story};
use crate::api::SetKind;
use crate::scenario::{Edit, Focus};
use std::rc::Rc;

pub const MOST: usize = 4;

/// The usual candidates for a kind, as `Edit::parse` reads them.
pub fn classic(kind: SetKind) -> Vec<String> {
    let variants: &[&str] = match kind {
        SetKind::Deployment => &[
            "maxSurge=0 maxUnavailable=1",
            "maxSurge=1 maxUnavailable=0",
            "maxSurge=1 maxUnavailable=1",
            "Recreate",
        ],
        SetKind::DaemonSet => &[
            "maxSurge=0 maxUnavailable=1",
            "maxSurge=1 maxUnavailable=0",
            "maxSurge=0 maxUnavailable=50%",
        ],
        _ => &["minReadySeconds=0", "minReadySeconds=10"],
    };
    variants
        .iter()
        .map(|variant| (*variant).to_owned())
        .collect()
}

/// Settings such as `maxSurge=1 maxUnavailable=0`, as edits.
pub fn edits(settings: &str) -> Result<Vec<Edit>, String> {
    let read = |word: &str| {
        Edit::parse(word).ok_or_else(|| {
            format!("`{word}` is not a setting such as maxSurge=1, minReadySeconds=10 or Recreate")
        })
    };
    Ok(settings
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .map(read)
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flat_map(as_policy)
        .collect())
}

/// A setting as it would stand in everyday use: with the strategy that it belongs to, and a hook on the old pods too.
pub fn as_policy(edit: Edit) -> Vec<Edit> {
    use crate::scenario::Knob::{MaxSurge, MaxUnavailable, Partition, PreStop};
    match edit {
        Edit::Turn(MaxSurge | MaxUnavailable | Partition, _) => {
            vec![Edit::Strategy("RollingUpdate".to_owned()), edit]
        }
        Edit::Turn(PreStop, _) => vec![Edit::Already(edit.into())],
        _ => vec![edit],
    }
}

pub fn story(base: &Analysis, focus: &Focus, settings: &str) -> Result<Story, String> {
    let scenario = base.run.scenario.edited(focus, &edits(settings)?)?;
    Ok(Story::new(Rc::new(base.rerun(scenario)), Some(focus)))
}
