//! The lesson as it was written, and what is worked out by holding the person's run against it.

use crate::insight::Story;
use crate::insight::lesson::{Judge, Ruling};
use crate::scenario::Scenario;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub struct Original {
    pub scenario: Rc<Scenario>,
    story: OnceCell<Rc<Story>>,
    judge: OnceCell<Option<Judge>>,
    ruling: Latest<Ruling>,
    with_its_script: Latest<Story>,
}

/// A value, kept for as long as the story that it was worked out from is on screen.
struct Latest<T>(RefCell<Option<(Rc<Story>, Rc<T>)>>);

impl<T> Latest<T> {
    fn get(&self, story: &Rc<Story>, make: impl FnOnce() -> T) -> Rc<T> {
        let mut kept = self.0.borrow_mut();
        kept.take_if(|(of, _)| !Rc::ptr_eq(of, story));
        let (_, value) = kept.get_or_insert_with(|| (story.clone(), Rc::new(make())));
        value.clone()
    }
}

impl Original {
    pub(super) fn new(scenario: Rc<Scenario>) -> Self {
        Self {
            scenario,
            story: OnceCell::new(),
            judge: OnceCell::new(),
            ruling: Latest(RefCell::new(None)),
            with_its_script: Latest(RefCell::new(None)),
        }
    }

    /// Its own run, with the commands that `current` has at hand.
    pub fn story(&self, current: &Story) -> Rc<Story> {
        let story = self.story.get_or_init(|| {
            let analysis = if current.run().scenario == self.scenario {
                current.analysis.clone()
            } else {
                Rc::new(current.analysis.rerun(Scenario::clone(&self.scenario)))
            };
            Rc::new(Story::new(analysis, None))
        });
        story.clone()
    }

    pub(super) fn has_script_of(&self, current: &Story) -> bool {
        current.run().scenario.script == self.scenario.script
    }

    pub(super) fn with_its_script(&self, current: &Rc<Story>) -> Rc<Story> {
        if self.has_script_of(current) {
            return current.clone();
        }
        self.with_its_script.get(current, || {
            let scenario = Scenario {
                script: self.scenario.script.clone(),
                ..Scenario::clone(&current.run().scenario)
            };
            Story::new(Rc::new(current.analysis.rerun(scenario)), None)
        })
    }

    pub(super) fn ruling(&self, current: &Rc<Story>) -> Option<Rc<Ruling>> {
        let judge = self.judge.get_or_init(|| Judge::new(self.story(current)));
        let judge = judge.as_ref()?;
        Some(self.ruling.get(current, || judge.rule(current)))
    }
}
