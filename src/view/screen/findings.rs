//! The diagnosis at the playhead, and the findings about the whole run.

use crate::insight::{Finding, RuleId, TriedFix};
use crate::model::Millis;
use crate::scenario::Scenario;
use crate::view::screen::Same;
use crate::view::state::{Action, Playground};
use crate::words::findings::{self, FindingText, FixText};

/// In a run with more facts than this, trying fixes is slow enough to wait for a click.
const TRIED_UNASKED: usize = 6000;

#[derive(Clone, PartialEq)]
pub struct Explained {
    pub rule: RuleId,
    pub text: FindingText,
    /// `None` until they have been tried.
    pub fixes: Option<Vec<OfferedFix>>,
}

#[derive(Clone, PartialEq)]
pub struct OfferedFix {
    pub label: String,
    pub result: String,
    /// When it first acts, since the script began.
    pub acts_at: Millis,
    pub scenario: Same<Scenario>,
}

impl OfferedFix {
    pub fn action(&self) -> Action {
        Action::Take {
            scenario: self.scenario.0.clone(),
            acts_at: self.acts_at,
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Listed {
    pub finding: Explained,
    pub is_open: bool,
}

pub fn diagnosis(state: &Playground) -> Option<Explained> {
    if state.hides_causes() || state.session.stale {
        return None;
    }
    let moment = &state.session.moment;
    let finding = moment.story.diagnosis_at(moment.step, &moment.machine)?;

    if finding.is_foreseen && state.hides_future() {
        return None;
    }

    let mut explained = explained(state, &finding);
    if moment.story.run().journal.len() < TRIED_UNASKED {
        explained.fixes = Some(fixes(state, &finding));
    }
    Some(explained)
}

pub fn listed(state: &Playground) -> Vec<Listed> {
    if state.hides_future() || state.hides_causes() || state.session.stale {
        return Vec::new();
    }
    let listed = |finding: &Finding| Listed {
        finding: explained(state, finding),
        is_open: is_open(state, finding),
    };
    state.derived().findings().iter().map(listed).collect()
}

fn is_open(state: &Playground, finding: &Finding) -> bool {
    state.open_finding == Some(finding.rule.id())
}

fn explained(state: &Playground, finding: &Finding) -> Explained {
    Explained {
        rule: finding.rule.id(),
        text: findings::finding(&state.session.story().analysis, finding),
        fixes: is_open(state, finding).then(|| fixes(state, finding)),
    }
}

fn fixes(state: &Playground, finding: &Finding) -> Vec<OfferedFix> {
    let offered = |tried: &TriedFix| {
        let FixText { label, result } = findings::fix(tried);
        OfferedFix {
            label,
            result,
            acts_at: tried.acts_at,
            scenario: Same(tried.scenario.clone().into()),
        }
    };
    state.derived().fixes(finding).iter().map(offered).collect()
}
