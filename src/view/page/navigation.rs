//! Opening what an address names, and reading back what is on screen.

use super::course::Example;
use super::search::Search;
use super::{Comparison, Effect, Page, Visit};
use crate::kubectl::FULL;
use crate::scenario::Scenario;
use crate::view::Session;
use crate::view::chart::Subject;
use crate::view::stage::Grouping;
use crate::view::state::{Playground, Tools};
use crate::view::work::{Address, Library, SavedView, Screen, Work, Workload};
use crate::words::notice::Notice;
use std::rc::Rc;

impl Page {
    pub(super) fn address(&self) -> Address {
        Address::parse(
            self.host
                .address()
                .split_once('#')
                .map_or("", |(_, fragment)| fragment),
        )
    }

    pub(super) fn navigate(&mut self) {
        self.leave();
        match self.address() {
            Address::Bare => match self.library().latest() {
                Some(id) => {
                    // Another tab may change which piece is the latest before this one reloads.
                    self.host.set_fragment(&Address::of_work(&id), Visit::Same);
                    self.open_work(&id);
                }
                None => self.open_example(""),
            },
            Address::Work(id) => self.open_work(&id),
            Address::Lesson { name, .. } if SavedView::is_lesson_name(&name) => {
                self.effects.push(Effect::FetchLesson(name))
            }
            Address::Lesson { name, .. } => self.fall_back(Notice::LessonMissing(name)),
            Address::Example(name) => self.open_example(&name),
            Address::Shared(link) => match *link {
                Ok(link) => self.visit(link.into()),
                Err(error) => self.fall_back(Notice::failure(error)),
            },
        }
    }

    /// A lesson is fetched to be opened, or to know the original of work that began from it.
    pub(super) fn take_lesson(&mut self, name: &str, text: Option<&str>) {
        let scenario = text
            .and_then(|text| Scenario::read(name, text).ok())
            .map(Rc::new);
        match (self.address(), scenario) {
            (Address::Lesson { name: wanted, beat }, Some(scenario)) if wanted == name => {
                self.open_lesson(wanted, scenario, beat)
            }
            (Address::Lesson { name: wanted, .. }, None) if wanted == name => {
                self.fall_back(Notice::LessonMissing(wanted))
            }
            (_, scenario) if self.lesson_name.as_deref() == Some(name) => {
                if let Some(published) = &scenario {
                    self.playground.set_original(published.clone());
                }
                self.published_lesson = scenario
            }
            _ => {}
        }
    }

    /// `beat` counts from 1.
    fn open_lesson(&mut self, name: String, scenario: Rc<Scenario>, beat: Option<usize>) {
        self.lesson_name = Some(name.clone());
        self.published_lesson = Some(scenario.clone());
        self.visit(Work {
            scenario,
            view: SavedView {
                lesson: Some(name),
                ..SavedView::default()
            },
            ..Work::default()
        });

        let derived = self.playground.derived();
        let beats = derived
            .lesson()
            .map(|lesson| lesson.beats(self.playground.session.story()))
            .unwrap_or_default();
        if let Some(reached) = beat.and_then(|beat| beats.get(beat.checked_sub(1)?)) {
            self.playground.go_to(reached.step);
        }
    }

    fn open_example(&mut self, name: &str) {
        self.visit(Work::new(Example::named(name).scenario()));
    }

    fn open_work(&mut self, id: &str) {
        match self
            .keeper
            .open(Library(self.host.shared_store()), self.host.tab_store(), id)
        {
            Ok(work) => {
                self.show(work);
                // Only Watch has an editor to fix the text in.
                if !self.playground.session.problems.is_empty() {
                    self.screen = Screen::Watch;
                }
            }
            Err(error) => self.fall_back(Notice::failure(error)),
        }
    }

    fn fall_back(&mut self, notice: Notice) {
        self.open_example("");
        self.notify(notice);
    }

    /// Opens something that is not stored until it is edited.
    fn visit(&mut self, work: Work) {
        self.keeper.visit(&work);
        self.show(work);
    }

    pub(super) fn show(
        &mut self,
        Work {
            scenario,
            view,
            drafts,
            original,
        }: Work,
    ) {
        let session = Session::new(
            Scenario::clone(&scenario),
            &FULL,
            view.focus_in(&scenario).as_ref(),
        );
        let mut playground = Playground::new(session, &Tools::ALL);
        playground.prompt.text = std::mem::take(&mut self.playground.prompt.text);
        playground.player.speed = self.playground.player.speed;
        playground.player.is_hidden = self.playground.player.is_hidden;
        if let Some(original) = original {
            playground.set_original(original);
        }
        playground.terminal.drafts = drafts;
        playground.grouping = if view.by_node {
            Grouping::ByNode
        } else {
            Grouping::Natural
        };
        playground.chart = if view.charts_requests {
            Subject::Requests
        } else {
            Subject::Pods
        };
        playground.panel = view.panel;

        playground.begin_lesson();
        view.place_playhead(&mut playground.session);
        playground.progress.has_watched = view.has_watched;
        playground.player.is_playing =
            view.step.is_none() && !playground.progress.is_guided && !self.host.prefers_stillness();

        self.playground = playground;
        self.screen = view.screen;
        self.comparison = Comparison::restored(&view);
        self.search = Search::with(view.search);
        self.news = None;
        self.close_dialog();
        self.note_lesson(view.lesson);
        if let Some(published) = &self.published_lesson {
            self.playground.set_original(published.clone());
        }
    }

    fn note_lesson(&mut self, name: Option<String>) {
        if name != self.lesson_name {
            self.published_lesson = None;
            self.effects.extend(name.clone().map(Effect::FetchLesson));
            self.lesson_name = name;
        }
    }

    pub(super) fn work(&self) -> Work {
        Work {
            scenario: self.playground.session.scenario.clone(),
            view: self.saved_view(),
            drafts: self.playground.terminal.drafts.clone(),
            original: self.playground.edited_lesson(),
        }
    }

    pub(super) fn saved_view(&self) -> SavedView {
        let playground = &self.playground;
        let session = &playground.session;
        SavedView {
            step: Some(session.moment.step),
            time: SavedView::time_of(session.elapsed()),
            compare_time: (self.screen == Screen::Compare)
                .then(|| SavedView::time_of(self.comparison.time)),
            focus: session.focus().map(Workload::from),
            screen: self.screen,
            by_node: playground.grouping == Grouping::ByNode,
            charts_requests: playground.chart == Subject::Requests,
            panel: playground.panel,
            variants: self.comparison.own.clone(),
            search: self.search.settings(),
            lesson: self.lesson_name.clone(),
            has_watched: playground.progress.has_watched,
        }
    }
}
