//! Variants of one scenario, on one playhead.

use super::{CompareAction, PageAction};
use crate::insight::{Story, Summary, variants};
use crate::model::Millis;
use crate::view::Moment;
use crate::view::chart::Plot;
use crate::view::screen::Same;
use crate::view::state::Timer;
use crate::view::work::SavedView;
use crate::words::narration;
use std::collections::BTreeSet;
use std::rc::Rc;

const FEWEST_VARIANTS: usize = 2;
const ADDED_VARIANT: &str = "minReadySeconds=30";
/// Playback takes about this long, and skips times rather than have more frames than `MOST_FRAMES`.
const PLAYING_MILLIS: f64 = 30_000.0;
const MOST_FRAMES: usize = 400;

#[derive(Default)]
pub struct Comparison {
    /// The person's own variants. Until there are some, the classic set is shown.
    pub(super) own: Vec<String>,
    /// Since the script began.
    pub(super) time: Millis,
    is_paused: bool,
    /// The run that `variants` were made from.
    source: Option<Same<Story>>,
    variants: Vec<Variant>,
    /// Every time at which something happens in any variant.
    times: Vec<Millis>,
}

#[derive(Clone, PartialEq)]
pub struct Variant {
    pub settings: String,
    /// Its run, or what to say in its place.
    pub lane: Result<Lane, String>,
}

#[derive(Clone, PartialEq)]
pub struct Lane {
    pub moment: Same<Moment>,
    pub plot: Same<Plot>,
    pub summary: Summary,
}

/// What the Compare screen shows.
pub struct Lanes {
    pub variants: Vec<Variant>,
    pub time: Millis,
    pub position: usize,
    pub last_position: usize,
    pub is_playing: bool,
    pub may_add: bool,
    pub may_remove: bool,
}

impl Lane {
    pub fn title(&self) -> String {
        narration::sentence(&self.moment.story, self.moment.step).title
    }

    fn new(story: Rc<Story>, plot: Plot) -> Self {
        Self {
            summary: story.summary().unwrap_or_default(),
            moment: Same(Moment::at(story, 0, None)),
            plot: Same(Rc::new(plot)),
        }
    }

    fn seek(&mut self, elapsed: Millis) {
        let story = &self.moment.story;
        let step = story.step_at(story.run().origin + elapsed);
        if step != self.moment.step {
            self.moment = Same(Moment::at(story.clone(), step, Some(&self.moment.machine)));
        }
    }
}

impl Comparison {
    /// Paused at the view's moment, if it has one.
    pub(super) fn restored(view: &SavedView) -> Self {
        Self {
            own: view.variants.clone(),
            time: view.compare_time.unwrap_or(0).into(),
            is_paused: view.compare_time.is_some(),
            ..Self::default()
        }
    }

    pub fn lanes(&self) -> Lanes {
        Lanes {
            variants: self.variants.clone(),
            time: self.time,
            position: self.position(),
            last_position: self.times.len().saturating_sub(1),
            is_playing: self.is_playing(),
            may_add: self.variants.len() < variants::MOST,
            may_remove: self.variants.len() > FEWEST_VARIANTS,
        }
    }

    pub(super) fn timer(&self) -> Option<Timer<PageAction>> {
        let delay = (PLAYING_MILLIS / self.times.len() as f64).clamp(80.0, 800.0);
        self.is_playing().then(|| Timer {
            delay,
            action: CompareAction::Advance.into(),
        })
    }

    pub(super) fn reduce(&mut self, action: CompareAction) {
        match action {
            CompareAction::Toggle => {
                self.is_paused = self.is_playing();
                if self.is_at_end() {
                    self.time = 0;
                }
            }
            CompareAction::Pause => self.is_paused = true,
            CompareAction::Advance => {
                self.time = self.time_at(self.position() + 1 + self.times.len() / MOST_FRAMES)
            }
            CompareAction::GoTo(position) => {
                self.reduce(CompareAction::Seek(self.time_at(position)))
            }
            CompareAction::Seek(time) => {
                self.time = time;
                self.is_paused = true;
            }
            CompareAction::Change { index, settings } => {
                if let Some(variant) = self.made_own().get_mut(index) {
                    *variant = settings;
                }
            }
            CompareAction::Add => self.made_own().push(ADDED_VARIANT.to_owned()),
            CompareAction::Remove(index) if index < self.variants.len() => {
                _ = self.made_own().remove(index)
            }
            CompareAction::Remove(_) => {}
            CompareAction::UseClassic => self.own.clear(),
        }
    }

    /// The variants on show, as the person's own so that they can be changed.
    fn made_own(&mut self) -> &mut Vec<String> {
        self.own = self
            .variants
            .iter()
            .map(|variant| variant.settings.clone())
            .collect();
        &mut self.own
    }

    fn position(&self) -> usize {
        self.times
            .partition_point(|time| *time <= self.time)
            .saturating_sub(1)
    }

    fn time_at(&self, position: usize) -> Millis {
        self.times
            .get(position)
            .or(self.times.last())
            .copied()
            .unwrap_or(0)
    }

    fn is_at_end(&self) -> bool {
        self.position() + 1 >= self.times.len()
    }

    fn is_playing(&self) -> bool {
        !self.is_paused && !self.is_at_end()
    }

    /// Runs the variants again if they or the scenario have changed, and brings each to the playhead.
    pub(super) fn refresh(&mut self, story: &Rc<Story>) {
        let wanted = match &story.focus {
            None => Vec::new(),
            Some(focus) if self.own.is_empty() => variants::classic(focus.kind),
            Some(_) => self.own.clone(),
        };
        let source = Some(Same(story.clone()));
        if self.source != source
            || !self
                .variants
                .iter()
                .map(|variant| &variant.settings)
                .eq(&wanted)
        {
            self.run(story, wanted);
            self.source = source;
        }

        for lane in self
            .variants
            .iter_mut()
            .flat_map(|variant| &mut variant.lane)
        {
            lane.seek(self.time);
        }
    }

    fn run(&mut self, base: &Story, wanted: Vec<String>) {
        let stories: Vec<_> = wanted
            .iter()
            .map(|settings| variant_story(base, settings))
            .collect();
        let valid: Vec<&Story> = stories.iter().flatten().map(Rc::as_ref).collect();

        let times = valid
            .iter()
            .flat_map(|story| story.steps.iter().map(|step| step.at - story.run().origin));
        self.times = times.collect::<BTreeSet<_>>().into_iter().collect();

        let mut plots = Plot::on_shared_axes(&valid).into_iter();
        let mut variant = |(settings, story): (String, Result<Rc<Story>, String>)| {
            let lane = story
                .map(|story| Lane::new(story, plots.next().expect("each valid story has a plot")));
            Variant { settings, lane }
        };
        self.variants = wanted.into_iter().zip(stories).map(&mut variant).collect();
    }
}

fn variant_story(base: &Story, settings: &str) -> Result<Rc<Story>, String> {
    let focus = base
        .focus
        .as_ref()
        .expect("variants are wanted only for a workload");
    let story =
        variants::story(&base.analysis, focus, settings).map_err(|error| error.to_string())?;
    match story.run().problems().into_iter().next() {
        Some(problem) => Err(problem.message),
        None => Ok(Rc::new(story)),
    }
}
