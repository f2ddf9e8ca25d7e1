//! SHIM: this whole file goes, once tests/engine/{properties,work}.rs are off it.

use super::FixText;
use crate::insight::sweep::Figure;
use crate::insight::{Analysis, Finding};
use crate::model::SetId;

pub struct FigureName {
    pub name: &'static str,
}

// SHIM: use Figure::ALL.map(Figure::name)
pub const FIGURES: [FigureName; 4] = [
    FigureName {
        name: Figure::Seconds.name(),
    },
    FigureName {
        name: Figure::FewestAvailable.name(),
    },
    FigureName {
        name: Figure::MostPods.name(),
    },
    FigureName {
        name: Figure::FailedRequests.name(),
    },
];

impl Analysis {
    // SHIM: use try_fixes, and words::findings::fix
    pub fn mends(&self, workload: SetId, finding: &Finding) -> Vec<FixText> {
        self.try_fixes(workload, finding)
            .iter()
            .map(super::fix)
            .collect()
    }
}
