//! Keeping what is on screen as a piece of work, and the list of those pieces.

use super::{Effect, Page, Visit, WorkAction};
use crate::scenario::Scenario;
use crate::view::Gesture;
use crate::view::work::{Address, Entry, Library, Outcome, StoreError, Work};

/// In the tab's own store, so that a reload loses no half-typed command.
pub(super) const PROMPT: &str = "rollout-playground.prompt";

/// Something that happened to the open piece. It stays until it is dismissed, unlike a notice.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Forked { name: String },
    Deleted,
}

/// What My work shows. Pieces go by their ids.
#[derive(Clone, Debug, PartialEq)]
pub struct Shelf {
    pub entries: Vec<Entry>,
    pub open: Option<String>,
    pub renaming: Option<String>,
}

impl Page {
    pub fn shelf(&self) -> Shelf {
        Shelf {
            entries: self.library().entries(),
            open: self.keeper.open_id().map(str::to_owned),
            renaming: self.renaming.clone(),
        }
    }

    pub(super) fn reduce_work(&mut self, action: WorkAction) {
        match action {
            WorkAction::StartRenaming(id) => self.renaming = Some(id),
            WorkAction::StopRenaming => self.stop_renaming(),
            WorkAction::Rename { id, name } => match self.library().rename(&id, &name) {
                Ok(()) => self.stop_renaming(),
                Err(error) => self.playground.fail(error),
            },
            WorkAction::Delete(id) => {
                self.library().delete(&id);
                self.follow();
            }
            WorkAction::SaveFile => {
                let text = self.playground.session.scenario.to_text();
                self.effects.push(Effect::Download {
                    name: "scenario.yaml",
                    text,
                });
            }
            WorkAction::DismissNews => self.news = None,
        }
    }

    fn stop_renaming(&mut self) {
        self.renaming = None;
        self.playground.notice = None;
    }

    /// Opens a person's own scenario as a new piece of work.
    pub(super) fn adopt(&mut self, scenario: Scenario) {
        self.leave();
        self.show(Work::new(scenario));

        let work = self.work();
        let outcome = self
            .keeper
            .adopt(Library(self.host.shared_store()), &work, self.host.date());
        self.act_on(outcome);
    }

    /// Stores an edit, if there has been one, and notes a finished lesson.
    pub(super) fn keep(&mut self) {
        if let Some(name) = self
            .lesson_name
            .as_ref()
            .filter(|_| self.playground.has_finished_lesson())
        {
            self.library().mark_done(name);
        }

        let work = self.work();
        let outcome = self
            .keeper
            .keep(Library(self.host.shared_store()), work, self.host.date());
        self.act_on(outcome);
    }

    /// Catches up with the store, after something other than an edit in this tab has changed it.
    pub(super) fn follow(&mut self) {
        let outcome = self
            .keeper
            .follow(Library(self.host.shared_store()), self.host.date());
        self.act_on(outcome);
    }

    /// Notes the playhead, and what is at the prompt and in Open YAML, for this tab alone.
    pub(super) fn leave(&self) {
        let typed = &self.playground.prompt.text;
        self.host.tab_store().remove(PROMPT);
        if !typed.is_empty() {
            _ = self.host.tab_store().set(PROMPT, typed);
        }

        self.import.leave(self.host.tab_store());
        self.keeper.leave(self.host.tab_store(), &self.saved_view());
    }

    fn act_on(&mut self, outcome: Result<Outcome, StoreError>) {
        match outcome {
            Ok(Outcome::Settled) => {}
            Ok(Outcome::Started(entry)) => {
                // Back would return to the bare address, which now opens this very piece.
                let visit = if self.address() == Address::Bare {
                    Visit::Same
                } else {
                    Visit::New
                };
                self.host.set_fragment(&Address::of_work(&entry.id), visit);
                self.news = None;
            }
            Ok(Outcome::Forked(entry)) => {
                self.host
                    .set_fragment(&Address::of_work(&entry.id), Visit::Same);
                self.news = Some(News::Forked { name: entry.name });
            }
            Ok(Outcome::Followed(work)) => {
                self.playground
                    .session
                    .change(Scenario::clone(&work.scenario), Gesture::OtherTab);
                self.playground.terminal.drafts = work.drafts;
                self.comparison.own = work.view.variants;
                self.search.choose(work.view.search);
            }
            Ok(Outcome::Deleted) => self.news = Some(News::Deleted),
            Err(error) => self.playground.fail(error),
        }
    }
}
