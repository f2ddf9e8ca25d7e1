//! The page's reducer, driven by actions alone, with a host in place of the browser.

use crate::support::assert_has;
use crate::work::Memory;
use rollout::api::Amount;
use rollout::insight::Outcome;
use rollout::model::Fault;
use rollout::scenario::{Edit, Knob, Setting};
use rollout::view::page::search::Answer;
use rollout::view::page::{
    CompareAction, Dialog, Effect, Host, ImportAction, Page, PageAction, SearchAction, ShareAction,
    Visit,
};
use rollout::view::screen::faults::Preset;
use rollout::view::screen::summary::Ending;
use rollout::view::screen::{self, workload::Standing};
use rollout::view::state::{
    Action, EditorAction, Entry, LessonAction, Playback, Tab, TerminalAction,
};
use rollout::view::work::{Limit, Screen, Store};
use rollout::words::notice::Notice;
use std::cell::RefCell;
use std::rc::Rc;

const MANIFEST: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec:\n  replicas: 2\n  \
    selector: {matchLabels: {app: shop}}\n  template:\n    metadata: {labels: {app: shop}}\n    spec:\n      \
    containers:\n      - {name: app, image: 'shop:v1', args: [private-argument]}\n";

#[derive(Default)]
struct Browser {
    shared: Memory,
    own: Memory,
    fragment: RefCell<String>,
}

impl Host for Browser {
    fn shared_store(&self) -> &dyn Store {
        &self.shared
    }

    fn tab_store(&self) -> &dyn Store {
        &self.own
    }

    fn tab_id(&self) -> String {
        "tab".to_owned()
    }

    fn address(&self) -> String {
        format!("https://example.test/{}", self.fragment.borrow())
    }

    fn set_fragment(&self, fragment: &str, _: Visit) {
        self.fragment.replace(fragment.to_owned());
    }

    fn date(&self) -> u64 {
        1
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn prefers_stillness(&self) -> bool {
        false
    }
}

pub struct Visitor {
    browser: Rc<Browser>,
    pub page: Page,
}

impl Visitor {
    pub fn at(fragment: &str) -> Self {
        let browser = Rc::new(Browser::default());
        browser.set_fragment(fragment, Visit::New);
        Self::arrive(browser)
    }

    fn arrive(browser: Rc<Browser>) -> Self {
        let mut visitor = Self {
            page: Page::new(browser.clone()),
            browser,
        };
        visitor.send(PageAction::Navigate);
        visitor
    }

    pub fn reload(mut self) -> Self {
        self.send(PageAction::Leave);
        Self::arrive(self.browser)
    }

    /// Lessons arrive at once.
    pub fn send(&mut self, action: impl Into<PageAction>) {
        for effect in self.page.reduce(action.into(), 0.0) {
            if let Effect::FetchLesson(name) = effect {
                let text = std::fs::read_to_string(format!("www/lessons/{name}.yaml")).ok();
                self.send(PageAction::LessonArrived { name, text });
            }
        }
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        self.send(action.into());
    }

    pub fn type_command(&mut self, line: &str) {
        self.act(TerminalAction::Type(line.to_owned()));
        self.act(TerminalAction::Submit);
    }

    /// Fires timers until there is none.
    fn wait(&mut self) {
        while let Some(timer) = self.page.timer() {
            self.send(timer.action);
        }
    }

    fn editor(&self) -> String {
        self.page
            .playground
            .text_in(&self.page.playground.open_tab())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match screen::summary::ending(&self.page.playground) {
            Ending::Known(figures) => Some(figures.outcome),
            Ending::NoWorkload | Ending::NoVerdict(_) | Ending::Withheld => None,
        }
    }
}

#[test]
fn the_first_example_plays_to_its_end_and_goes_on_when_an_edit_adds_more() {
    let mut visitor = Visitor::at("");
    visitor.wait();
    assert!(visitor.page.playground.session.is_at_end());

    visitor.act(Action::Set(Setting::MinReadySeconds(30)));
    assert!(visitor.page.playground.player.is_playing);
}

#[test]
fn one_drag_of_a_slider_is_one_undo() {
    let mut visitor = Visitor::at("");
    for pods in 1..=3 {
        visitor.act(Action::Set(Setting::MaxSurge(Amount::Pods(pods))));
    }
    assert_has(&visitor.editor(), &["maxSurge: 3 # rounds up"]);

    visitor.act(Action::Undo);
    assert_has(&visitor.editor(), &["maxSurge: 25% # rounds up"]);
    visitor.act(Action::Redo);
    assert_has(&visitor.editor(), &["maxSurge: 3 # rounds up"]);
}

#[test]
fn a_refused_value_changes_nothing_and_says_why() {
    let mut visitor = Visitor::at("");
    let before = visitor.editor();
    visitor.act(Action::Enter(Entry::Knob(Knob::Replicas), "50%".to_owned()));

    assert_eq!(visitor.editor(), before);
    assert_eq!(
        visitor.page.playground.notice,
        Some(Notice::NotAnAmount(Knob::Replicas))
    );
}

#[test]
fn broken_text_keeps_the_last_good_run_and_survives_a_reload() {
    let mut visitor = Visitor::at("");
    let broken = visitor.editor() + "--";
    visitor.act(EditorAction::Write(broken.clone()));
    assert_eq!(visitor.outcome(), Some(Outcome::Invalid));

    visitor.act(Action::Run(
        "kubectl rollout undo deployment/web".to_owned(),
    ));
    assert_eq!(visitor.page.playground.notice, Some(Notice::Stale));

    let visitor = visitor.reload();
    assert_eq!(visitor.editor(), broken);
    assert_eq!(visitor.page.offer().unreadable, ["web.yaml"]);
}

#[test]
fn a_fault_is_diagnosed_and_its_fix_can_be_taken() {
    let mut visitor = Visitor::at("");
    visitor.act(Action::Edit(vec![Edit::Behave(
        Preset::Has(Fault::ImagePull).behaviour(&Default::default()),
    )]));
    visitor.act(Playback::GoTo(usize::MAX));
    let workload = visitor.page.playground.session.workload().unwrap();
    assert_eq!(Standing::of(workload), Standing::PastDeadline);

    let fixes = screen::findings::diagnosis(&visitor.page.playground)
        .unwrap()
        .fixes
        .unwrap();
    visitor.act(fixes[0].action());
    let playground = &visitor.page.playground;
    assert_eq!(playground.session.elapsed(), fixes[0].acts_at);
    assert!(playground.player.is_playing && !playground.session.is_at_end());

    assert_eq!(visitor.outcome(), Some(Outcome::Complete));
}

#[test]
fn the_terminal_completes_recalls_and_opens_a_draft_in_the_editor() {
    let mut visitor = Visitor::at("");
    visitor.act(TerminalAction::Type("kubectl edi".to_owned()));
    visitor.act(TerminalAction::Complete);
    assert_eq!(visitor.page.playground.prompt.text, "kubectl edit ");

    visitor.type_command("kubectl edit deploy/web");
    assert_eq!(
        visitor.page.playground.open_tab(),
        Tab::Draft("kubectl edit deployment.apps/web".to_owned())
    );
    visitor.act(TerminalAction::RecallEarlier);
    assert_eq!(
        visitor.page.playground.prompt.text,
        "kubectl edit deploy/web"
    );
}

#[test]
fn a_lesson_pauses_at_its_beats_withholds_its_ending_and_is_remembered_once_solved() {
    let mut visitor = Visitor::at("#lesson=rolling-update");
    visitor.act(LessonAction::Predict(0));
    visitor.wait();
    assert!(screen::narration::told(&visitor.page.playground).waits_at_beat);
    assert_eq!(visitor.outcome(), None);

    visitor.act(Playback::GoTo(usize::MAX));
    visitor.act(LessonAction::Solve);
    assert_eq!(visitor.page.finished_lessons()[0].name, "rolling-update");
}

#[test]
fn a_lesson_that_is_missing_says_so() {
    let visitor = Visitor::at("#lesson=nothing");
    assert_eq!(
        visitor.page.playground.notice,
        Some(Notice::LessonMissing("nothing".to_owned()))
    );
}

#[test]
fn text_in_open_yaml_survives_a_reload_until_it_is_rolled() {
    let mut visitor = Visitor::at("");
    visitor.send(ImportAction::Type(MANIFEST.to_owned()));
    let mut visitor = visitor.reload();
    assert_eq!(visitor.page.opened().pasted, MANIFEST);

    visitor.send(ImportAction::ReadPasted);
    assert_has(&visitor.editor(), &["shop:v2"]);
    assert_eq!(visitor.reload().page.opened().pasted, "");
}

#[test]
fn sending_as_written_lasts_only_as_long_as_the_dialog() {
    let mut visitor = Visitor::at("");
    visitor.send(ImportAction::Type(MANIFEST.to_owned()));
    visitor.send(ImportAction::ReadPasted);
    visitor.send(PageAction::OpenDialog(Dialog::Share));
    assert!(!visitor.page.offer().text.contains("private-argument"));

    visitor.send(ShareAction::ToggleAsWritten);
    assert_has(&visitor.page.offer().text, &["private-argument"]);

    visitor.send(PageAction::OpenDialog(Dialog::Embed));
    assert!(!visitor.page.offer().snippet.contains("private-argument"));
}

#[test]
fn a_link_from_compare_opens_paused_at_its_moment_and_names_what_stays_behind() {
    let mut sender = Visitor::at("");
    sender.send(PageAction::Show(Screen::Compare));
    sender.send(CompareAction::Change {
        index: 1,
        settings: "maxSurg=3".to_owned(),
    });
    sender.send(CompareAction::Seek(15_000));
    let offer = sender.page.offer();
    assert_eq!(offer.unreadable, ["maxSurg=3"]);
    assert_eq!(offer.variants.len(), 3);

    let link = offer.link.unwrap();
    let lanes = Visitor::at(&link[link.find('#').unwrap()..])
        .page
        .comparison
        .lanes();
    assert_eq!(lanes.time, 15_000);
    assert!(!lanes.is_playing);
}

#[test]
fn the_map_fills_between_actions_and_its_best_cell_opens_on_the_stage() {
    let mut visitor = Visitor::at("");
    visitor.send(PageAction::Show(Screen::Find));
    visitor.send(SearchAction::Limit(Limit::Available, "100%".to_owned()));
    visitor.wait();

    let Answer::Found(best) = visitor
        .page
        .search
        .form(&visitor.page.playground.session)
        .answer
    else {
        panic!("some cell keeps every pod available");
    };
    visitor.send(SearchAction::Open(best.cell));
    assert_eq!(visitor.page.screen, Screen::Watch);
    assert_has(&visitor.editor(), &["maxSurge: 6", "maxUnavailable: 0"]);
}
