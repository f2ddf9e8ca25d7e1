//! What a test can claim about a finding.

use crate::support::*;
use rollout::insight::{Finding, Fix, Outcome, RuleId, Story, TriedFix};
use rollout::scenario::POD;
use rollout::words;
use std::rc::Rc;

pub struct Found {
    pub story: Rc<Story>,
    pub finding: Finding,
}

pub fn find(story: &Story, rule: RuleId) -> Option<Finding> {
    findings(story)
        .into_iter()
        .find(|finding| finding.rule.id() == rule)
}

fn findings(story: &Story) -> Vec<Finding> {
    story.analysis.findings(story.workload.unwrap())
}

#[track_caller]
pub fn found(case: Case, rule: RuleId) -> Found {
    Found::in_story(case.story(), rule)
}

impl Found {
    #[track_caller]
    pub fn in_story(story: Rc<Story>, rule: RuleId) -> Self {
        let Some(finding) = find(&story, rule) else {
            panic!("no {rule:?} in {:#?}", findings(&story));
        };
        Self { story, finding }
    }

    /// Its place is this field of the pod's spec, and its line is the one on which that field is written.
    #[track_caller]
    pub fn in_pod(self, field: &str) -> Self {
        let place = self.finding.place.as_ref().expect("it has a place");
        assert_eq!(place.field, format!("{POD}.{field}"));

        let text = self.story.run().scenario.file(&place.file);
        let line = text.lines().nth(place.line.unwrap() - 1).unwrap();
        let key = field.rsplit('.').next().unwrap();
        assert_has(line, &[key]);
        self
    }

    #[track_caller]
    pub fn in_app(self, field: &str) -> Self {
        self.in_pod(&format!("containers[0].{field}"))
    }

    #[track_caller]
    pub fn has_no_place(self) -> Self {
        assert_eq!(self.finding.place, None);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        let text = words::findings::finding(&self.story.analysis, &self.finding);
        assert_has(&format!("{} {}", text.title, text.explanation), &[part]);
        self
    }

    #[track_caller]
    pub fn has_no_fix(&self) {
        assert_eq!(self.offered(), []);
    }

    /// With such a fix the rollout completes, and the rule no longer applies.
    #[track_caller]
    pub fn is_fixed_by(&self, is_it: fn(&Fix) -> bool) {
        let after = self.after(is_it);
        assert_eq!(summary(&after).outcome, Outcome::Complete);
        assert_eq!(find(&after, self.finding.rule.id()), None);
    }

    /// The story with such a fix, which must be on offer.
    #[track_caller]
    pub fn after(&self, is_it: fn(&Fix) -> bool) -> Rc<Story> {
        let offered = self.offered();
        let Some(tried) = offered.iter().find(|tried| is_it(&tried.fix)) else {
            let fixes: Vec<&Fix> = offered.iter().map(|tried| &tried.fix).collect();
            panic!("no such fix in {fixes:?}");
        };
        story(tried.scenario.clone())
    }

    pub fn offered(&self) -> Vec<TriedFix> {
        self.story
            .analysis
            .try_fixes(self.finding.workload, &self.finding)
    }
}
