//! Moving the playhead.

use super::{Action, Clock, Playback, Playground, Timer};

impl Playground {
    pub fn clock(&self) -> Clock {
        self.player.clock(&self.session)
    }

    pub fn timer(&self) -> Option<Timer<Action>> {
        let clock = self.clock();
        clock.is_running.then(|| Timer {
            delay: clock.remaining_millis,
            action: Playback::Advance.into(),
        })
    }

    pub(super) fn control(&mut self, playback: Playback) {
        match playback {
            Playback::Toggle if self.player.is_playing => self.player.is_playing = false,
            Playback::Play | Playback::Toggle => self.play(),
            Playback::Pause => self.player.is_playing = false,
            Playback::GoTo(step) => self.go_to(step),
            Playback::StepBy(steps) => {
                self.go_to(self.session.moment.step.saturating_add_signed(steps))
            }
            Playback::Seek(time) => {
                self.go_to(self.session.story().step_at(time));
                self.session.seek(time);
            }
            Playback::NextSpeed => self.player.speed = self.player.speed.next(),
            Playback::Advance => self.advance(),
            Playback::SetVisible(is_visible) => self.player.is_hidden = !is_visible,
        }
    }

    /// Pauses there.
    pub fn go_to(&mut self, step: usize) {
        self.session.go_to(step);
        self.player.is_playing = false;
        self.player.has_run_out = false;
        self.player.begin_step();
    }

    /// From the start, if it is at the end.
    pub fn play(&mut self) {
        if self.session.is_at_end() {
            self.go_to(0);
        }
        self.player.is_playing = true;
    }

    fn advance(&mut self) {
        if self.session.is_at_end() && self.player.loops {
            return self.play();
        }

        let step = self.session.moment.step;
        let next = step + self.player.stride(&self.session);
        let beat = self
            .derived()
            .first_beat_in(step + 1..=next)
            .filter(|_| self.hides_future() && self.follows_lesson());
        self.go_to(beat.unwrap_or(next));

        self.player.has_run_out = self.session.is_at_end() && !self.player.loops;
        self.player.is_playing = beat.is_none() && !self.player.has_run_out;
    }
}
