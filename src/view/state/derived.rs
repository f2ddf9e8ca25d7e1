//! What is worked out at most once for each run, and only when something asks for it.

use crate::insight::lesson::Lesson;
use crate::insight::{Finding, Story, Summary, TriedFix};
use crate::view::chart::{Plot, Subject};
use crate::words::narration::fill;
use std::cell::{OnceCell, RefCell};

use std::ops::RangeInclusive;
use std::rc::Rc;

pub struct Derived {
    story: Rc<Story>,
    lesson: OnceCell<Option<Lesson>>,
    /// Each beat's text, by its step.
    beats: OnceCell<Vec<(usize, String)>>,
    summary: OnceCell<Option<Summary>>,
    summaries: OnceCell<Vec<Summary>>,
    findings: OnceCell<Vec<Finding>>,
    pod_plot: OnceCell<Rc<Plot>>,
    request_plot: OnceCell<Rc<Plot>>,
    trials: RefCell<Vec<Trial>>,
}

struct Trial {
    finding: Finding,
    fixes: Rc<[TriedFix]>,
}

impl Derived {
    pub(super) fn new(story: &Rc<Story>) -> Rc<Self> {
        Rc::new(Self {
            story: story.clone(),
            lesson: OnceCell::new(),
            beats: OnceCell::new(),
            summary: OnceCell::new(),
            summaries: OnceCell::new(),
            findings: OnceCell::new(),
            pod_plot: OnceCell::new(),
            request_plot: OnceCell::new(),
            trials: RefCell::default(),
        })
    }

    pub(super) fn is_of(&self, story: &Rc<Story>) -> bool {
        Rc::ptr_eq(&self.story, story)
    }

    pub fn lesson(&self) -> Option<&Lesson> {
        self.lesson
            .get_or_init(|| Lesson::read(&self.story.run().scenario)?.ok())
            .as_ref()
    }

    /// The text of each beat, with its step.
    fn beats(&self) -> &[(usize, String)] {
        self.beats.get_or_init(|| {
            let reached = self
                .lesson()
                .map(|lesson| lesson.beats(&self.story))
                .unwrap_or_default();
            reached
                .iter()
                .map(|beat| (beat.step, fill(&self.story, beat.text)))
                .collect()
        })
    }

    pub fn beat_at(&self, step: usize) -> Option<&str> {
        // Of two beats on one step, the first is told.
        let (_, text) = self.beats().iter().find(|(at, _)| *at == step)?;
        Some(text)
    }

    pub fn first_beat_in(&self, steps: RangeInclusive<usize>) -> Option<usize> {
        let all = self.beats().iter().map(|(step, _)| *step);
        all.filter(|step| steps.contains(step)).min()
    }

    /// For all that is on stage together.
    pub fn summary(&self) -> Option<&Summary> {
        self.summary.get_or_init(|| self.story.summary()).as_ref()
    }

    /// For the workloads on stage, in their order.
    pub fn summaries(&self) -> &[Summary] {
        let Story {
            stage, analysis, ..
        } = &*self.story;
        self.summaries.get_or_init(|| {
            stage
                .iter()
                .map(|workload| analysis.summary(*workload))
                .collect()
        })
    }

    pub fn plot(&self, subject: Subject) -> Rc<Plot> {
        let cell = match subject {
            Subject::Pods => &self.pod_plot,
            Subject::Requests => &self.request_plot,
        };
        cell.get_or_init(|| Rc::new(Plot::of(&self.story, subject)))
            .clone()
    }

    pub fn findings(&self) -> &[Finding] {
        let Story {
            workload, analysis, ..
        } = &*self.story;
        self.findings.get_or_init(|| {
            workload
                .map(|workload| analysis.findings(workload))
                .unwrap_or_default()
        })
    }

    /// Those of a finding's fixes that work. Each costs a run.
    pub fn fixes(&self, finding: &Finding) -> Rc<[TriedFix]> {
        let mut trials = self.trials.borrow_mut();
        if let Some(known) = trials
            .iter()
            .find(|trial| trial.finding.fixes == finding.fixes)
        {
            return known.fixes.clone();
        }

        let Story {
            workload, analysis, ..
        } = &*self.story;
        let fixes: Rc<[TriedFix]> = workload
            .map(|workload| analysis.try_fixes(workload, finding))
            .unwrap_or_default()
            .into();
        trials.push(Trial {
            finding: finding.clone(),
            fixes: fixes.clone(),
        });
        fixes
    }
}
