//! Playback: how real time maps to the run's.

use crate::model::Millis;
use crate::view::Session;

/// Faster than this, playback takes several steps at a time.
const SHORTEST_FRAME: f64 = 50.0;
pub const SPEEDS: [(f64, &str); 4] = [(1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (0.5, "½×")];

#[derive(Default)]
pub struct Player {
    pub playing: bool,
    pub looping: bool,
    pub off_screen: bool,
    /// Playback reached the end by itself, so it goes on if an edit adds more.
    pub ran_out: bool,
    pub speed: usize,
    /// How much of the step's time on screen had passed at `since`.
    progress: f64,
    since: f64,
}

/// Lets a drawing work out the run's time for each frame by itself.
#[derive(Clone, Copy)]
pub struct Clock {
    from: Millis,
    to: Millis,
    since: f64,
    pub remaining: f64,
    pub running: bool,
    /// How long a card takes to slide.
    pub slide: f64,
}

impl Clock {
    pub fn still(time: Millis) -> Self {
        Self {
            from: time,
            to: time,
            since: 0.0,
            remaining: 1.0,
            running: false,
            slide: 600.0,
        }
    }

    fn share(&self, now: f64) -> f64 {
        if self.running {
            ((now - self.since) / self.remaining).clamp(0.0, 1.0)
        } else {
            0.0
        }
    }

    pub fn time(&self, now: f64) -> Millis {
        self.from + (self.to.saturating_sub(self.from + 1) as f64 * self.share(now)) as Millis
    }
}

impl Player {
    fn dwell(&self, session: &Session) -> f64 {
        session.dwell() / SPEEDS[self.speed].0
    }

    pub fn clock(&self, session: &Session) -> Clock {
        let next = session
            .story()
            .steps
            .get(session.moment.step + 1)
            .map_or(session.time, |step| step.at);
        let (dwell, running) = (
            self.dwell(session).max(SHORTEST_FRAME),
            self.playing && !self.off_screen,
        );
        let slide = if running {
            (dwell * 0.6).min(800.0)
        } else {
            700.0
        };
        Clock {
            from: session.time,
            to: next,
            since: self.since,
            remaining: (dwell * (1.0 - self.progress)).max(1.0),
            running,
            slide,
        }
    }

    /// Moves the session's time up to now, before anything reads or changes it.
    pub fn catch_up(&mut self, session: &mut Session, now: f64) {
        let clock = self.clock(session);
        session.time = clock.time(now);
        (self.progress, self.since) = (
            self.progress + (1.0 - self.progress) * clock.share(now),
            now,
        );
    }

    pub fn begin_step(&mut self) {
        self.progress = 0.0;
    }

    pub fn stride(&self, session: &Session) -> usize {
        (SHORTEST_FRAME / self.dwell(session)).ceil() as usize
    }
}
