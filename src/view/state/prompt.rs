//! What is being typed in the terminal: recalling earlier lines, and completing a word.

use super::{Playground, Tab, TerminalAction};
use crate::kubectl::completions;
use crate::view::typing;

const MOST_COMPLETIONS: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub text: String,
    /// What the last word could become, after Tab has found several.
    pub completions: Vec<String>,
    /// How far back in the history the text is. 0 is a fresh line.
    recalled: usize,
}

impl Prompt {
    pub fn is_recalled(&self) -> bool {
        self.recalled > 0
    }

    fn recall(&mut self, history: &[String], back: isize) {
        self.recalled = self.recalled.saturating_add_signed(back).min(history.len());
        self.text = history
            .get(history.len() - self.recalled)
            .cloned()
            .unwrap_or_default();
    }

    /// Extends the last word by as much as all the options share.
    fn complete(&mut self, mut options: Vec<String>) {
        let Some(first) = options.first() else { return };
        let shared = options
            .iter()
            .map(|option| typing::changed_range(first, option).start)
            .min()
            .unwrap_or(0);
        let before_word = self.text.trim_end_matches(|c| !" |(;&".contains(c));
        self.text = format!("{before_word}{}", &first[..shared]);

        if options.len() > 1 {
            options.truncate(MOST_COMPLETIONS);
            self.completions = options;
        } else if !first.ends_with('=') {
            self.text.push(' ');
        }
    }
}

impl Playground {
    pub(super) fn reduce_terminal(&mut self, action: TerminalAction) {
        self.prompt.completions.clear();
        match action {
            TerminalAction::Type(text) => self.prompt.text = text,
            TerminalAction::Submit => self.submit(),
            TerminalAction::RecallEarlier => self.prompt.recall(&self.terminal.history, 1),
            TerminalAction::RecallLater => self.prompt.recall(&self.terminal.history, -1),
            TerminalAction::Complete => {
                let options = completions(
                    self.session.cluster(),
                    &self.session.moment.machine.env,
                    &self.prompt.text,
                );
                self.prompt.complete(options);
            }
            TerminalAction::StopWatching => self.terminal.interrupt(),
            TerminalAction::Interrupt => {
                self.terminal.interrupt();
                self.prompt = Prompt::default();
            }
            TerminalAction::Clear => self.terminal.entries.clear(),
        }
    }

    fn submit(&mut self) {
        let Prompt { text, .. } = std::mem::take(&mut self.prompt);
        let has_effect = self.terminal.submit(&mut self.session, &text);
        self.player.is_playing =
            (self.player.is_playing || has_effect) && !self.session.is_at_end();

        if let Some(command) = self.terminal.opened.take() {
            self.tab = Some(Tab::Draft(command));
        }
    }
}
