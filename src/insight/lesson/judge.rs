//! Whether a run solves a challenge.

use super::{Goal, Harm, Lesson};
use crate::api::SetKind;
use crate::insight::Story;
use std::rc::Rc;

/// Holds a learner's run against the lesson as it is written.
pub struct Judge {
    lesson: Lesson,
    written: Rc<Story>,
    /// What is wrong before the learner has done anything.
    given: Vec<Harm>,
    /// What the stored solution does. `None` if it does not meet the goals.
    needed: Option<Vec<Harm>>,
}

pub struct Ruling {
    /// The run, told of the lesson's own workload whichever is on stage.
    pub story: Rc<Story>,
    pub goals: Vec<Goal>,
    /// Why the run can't count. What the lesson starts with is named only once the goals are met.
    pub harm: Option<Harm>,
}

impl Ruling {
    pub fn is_solved(&self) -> bool {
        self.harm.is_none() && are_met(&self.goals)
    }
}

fn are_met(goals: &[Goal]) -> bool {
    goals.iter().all(|goal| goal.is_met)
}

impl Judge {
    /// `None` if the story is of no lesson with a challenge.
    pub fn new(written: Rc<Story>) -> Option<Self> {
        let lesson = Lesson::read(&written.run().scenario)?.ok()?;
        lesson.challenge.as_ref()?;

        let needed = lesson
            .solved(&written)
            .ok()
            .filter(|solved| *solved != *written.run().scenario)
            .map(|solved| Rc::new(written.analysis.rerun(solved)))
            .map(|solved| Story::new(solved, written.focus.as_ref()))
            .filter(|solved| are_met(&lesson.goals(solved)))
            .map(|solved| Harm::all(&solved.analysis, &written.analysis));

        Some(Self {
            given: Harm::all(&written.analysis, &written.analysis),
            needed,
            lesson,
            written,
        })
    }

    pub fn rule(&self, story: &Rc<Story>) -> Ruling {
        let focus = self.written.focus.as_ref();
        let story = match focus.and_then(|focus| story.analysis.find(focus)) {
            own @ Some(_) if own != story.workload => {
                Rc::new(Story::new(story.analysis.clone(), focus))
            }
            _ => story.clone(),
        };

        let goals = self.lesson.goals(&story);
        let harm = Harm::all(&story.analysis, &self.written.analysis)
            .into_iter()
            .filter(|harm| !self.allows(harm))
            .find(|harm| are_met(&goals) || !self.is_given(harm));
        Ruling { story, goals, harm }
    }

    fn is_given(&self, harm: &Harm) -> bool {
        self.given.iter().any(|given| given.covers(harm))
    }

    fn allows(&self, harm: &Harm) -> bool {
        let is_unavoidable = match (&self.needed, harm) {
            (Some(needed), _) => needed.iter().any(|needed| needed.covers(harm)),
            // Without a solution, nothing shows that the task can be done with no gap at all.
            (None, Harm::Outage(_)) => true,
            (None, Harm::Removed { .. }) => self.is_given(harm),
            (None, _) => false,
        };
        is_unavoidable || self.is_asked_for(harm)
    }

    fn is_asked_for(&self, harm: &Harm) -> bool {
        let goals = self.lesson.challenge.iter().flat_map(|task| &task.goals);
        let conditions = || goals.clone().flat_map(|goal| goal.when.iter().flatten());
        let own = self.written.focus.as_ref().map_or("", |focus| &focus.name);
        let is_to_stop = |name: &Rc<str>| conditions().any(|when| when.stops(name, own));

        match harm {
            Harm::NoVerdict(_) | Harm::NoRequests | Harm::Unmounted { .. } => false,
            Harm::Removed { kind, .. } if SetKind::named(kind).is_none() => false,
            Harm::Down(_) | Harm::Outage(_) | Harm::OutageGoesOn(_)
                if conditions().any(|when| when.wants_outage()) =>
            {
                true
            }
            _ => harm.victims().iter().all(is_to_stop),
        }
    }
}
