//! How real time maps to the run's. Real times are in milliseconds.

use crate::model::{Millis, SECOND};
use crate::view::Session;

/// Faster than this, playback takes several steps at a time.
const SHORTEST_FRAME: f64 = 50.0;
/// A run with more steps than this hurries, so that it still plays in about two minutes.
const UNHURRIED_STEPS: f64 = 70.0;
const LONGEST_SLIDE: f64 = 800.0;
const SLIDE_WHEN_PAUSED: f64 = 700.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Speed {
    Half,
    #[default]
    Normal,
    Double,
    Quadruple,
}

#[derive(Default)]
pub struct Player {
    pub is_playing: bool,
    pub loops: bool,
    pub is_hidden: bool,
    /// Playback reached the end by itself.
    pub has_run_out: bool,
    pub speed: Speed,
    /// How much of the step's time on screen had passed at `since`, from 0 to 1.
    progress: f64,
    since: f64,
}

/// Lets a drawing work out the run's time for each frame by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    from: Millis,
    to: Millis,
    since: f64,
    /// Until the next step.
    pub remaining_millis: f64,
    pub is_running: bool,
    /// How long a card takes to slide.
    pub slide_millis: f64,
}

impl Speed {
    pub fn next(self) -> Self {
        match self {
            Self::Normal => Self::Double,
            Self::Double => Self::Quadruple,
            Self::Quadruple => Self::Half,
            Self::Half => Self::Normal,
        }
    }

    fn factor(self) -> f64 {
        match self {
            Self::Half => 0.5,
            Self::Normal => 1.0,
            Self::Double => 2.0,
            Self::Quadruple => 4.0,
        }
    }
}

impl Clock {
    pub fn still(time: Millis) -> Self {
        Self {
            from: time,
            to: time,
            since: 0.0,
            remaining_millis: 1.0,
            is_running: false,
            slide_millis: SLIDE_WHEN_PAUSED,
        }
    }

    fn share(&self, now: f64) -> f64 {
        if self.is_running {
            ((now - self.since) / self.remaining_millis).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    /// It stops just short of the next step's time.
    pub fn time(&self, now: f64) -> Millis {
        self.from + (self.to.saturating_sub(self.from + 1) as f64 * self.share(now)) as Millis
    }
}

impl Player {
    /// How long playback stays on the playhead's step.
    fn dwell(&self, session: &Session) -> f64 {
        let steps = &session.story().steps;
        let step = session.moment.step;
        let gap = steps
            .get(step + 1)
            .map_or(0, |next| next.at - steps[step].at);
        let natural = if step == 0 {
            700.0
        } else {
            1500.0 + gap.min(10 * SECOND) as f64 / 10.0
        };

        let hurry = (UNHURRIED_STEPS / steps.len() as f64).min(1.0);
        (natural * hurry).max(16.0) / self.speed.factor()
    }

    pub fn clock(&self, session: &Session) -> Clock {
        if !self.is_playing || self.is_hidden {
            return Clock::still(session.time);
        }
        let dwell = self.dwell(session).max(SHORTEST_FRAME);
        Clock {
            from: session.time,
            to: session
                .story()
                .steps
                .get(session.moment.step + 1)
                .map_or(session.time, |next| next.at),
            since: self.since,
            remaining_millis: (dwell * (1.0 - self.progress)).max(1.0),
            is_running: true,
            slide_millis: (dwell * 0.6).min(LONGEST_SLIDE),
        }
    }

    /// Moves the session's time up to now, before anything reads or changes it.
    pub fn catch_up(&mut self, session: &mut Session, now: f64) {
        let clock = self.clock(session);
        session.time = clock.time(now);
        self.progress += (1.0 - self.progress) * clock.share(now);
        self.restart_clock(now);
    }

    /// No time before `now` counts as played.
    pub fn restart_clock(&mut self, now: f64) {
        self.since = now;
    }

    pub fn begin_step(&mut self) {
        self.progress = 0.0;
    }

    /// How many steps one frame moves on.
    pub fn stride(&self, session: &Session) -> usize {
        (SHORTEST_FRAME / self.dwell(session)).ceil() as usize
    }
}
