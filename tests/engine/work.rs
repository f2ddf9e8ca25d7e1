//! Work that is kept in the browser, with maps for its stores.

use rollout::insight::sweep::Figure;
use rollout::scenario::{Knob, Link, Scenario};
use rollout::view::state::Panel;
use rollout::view::work::{
    Address, Keeper, Library, Limit, OpenError, Outcome, RenameError, SavedView, Screen, Store,
    StoreError, Work,
};
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

const FORMAT_1: &str = include_str!("../fixtures/format-1/work.json");

#[derive(Clone, Default)]
pub struct Memory {
    texts: RefCell<BTreeMap<String, String>>,
    is_full: Cell<bool>,
}

impl Store for Memory {
    fn get(&self, key: &str) -> Option<String> {
        self.texts.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        if self.is_full.get() {
            return Err(StoreError::Full);
        }
        self.texts
            .borrow_mut()
            .insert(key.to_owned(), value.to_owned());
        Ok(())
    }

    fn remove(&self, key: &str) {
        self.texts.borrow_mut().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.texts.borrow().keys().cloned().collect()
    }
}

struct Tab {
    keeper: Keeper,
    own_store: Memory,
    work: Work,
}

impl Tab {
    fn on_example(name: &str) -> Self {
        let scenario = Scenario::read(
            "example",
            include_str!("../../www/examples/deployment.yaml"),
        )
        .unwrap();
        let mut tab = Self {
            keeper: Keeper::new(name.to_owned()),
            own_store: Memory::default(),
            work: Work::new(scenario),
        };
        tab.keeper.visit(&tab.work);
        tab
    }

    fn on_piece(name: &str, store: &Memory, id: &str) -> Self {
        let mut tab = Self::on_example(name);
        tab.work = tab.keeper.open(Library(store), &tab.own_store, id).unwrap();
        tab
    }

    fn keep(&mut self, store: &Memory, now: u64) -> Result<Outcome, StoreError> {
        self.keeper.keep(Library(store), self.work.clone(), now)
    }

    fn write(&mut self, store: &Memory, text: &str, now: u64) -> Result<Outcome, StoreError> {
        Rc::make_mut(&mut self.work.scenario).set_file("web.yaml", text);
        self.keep(store, now)
    }

    fn follow(&mut self, store: &Memory, now: u64) -> Outcome {
        let outcome = self.keeper.follow(Library(store), now).unwrap();
        if let Outcome::Followed(work) = &outcome {
            self.work = Work::clone(work);
        }
        outcome
    }
}

/// Both have piece 1 open, whose web.yaml is `start`.
fn two_tabs(store: &Memory) -> [Tab; 2] {
    let mut first = Tab::on_example("first");
    first.write(store, "start", 1).unwrap();
    [first, Tab::on_piece("second", store, "1")]
}

/// Each piece as `name: its web.yaml`, the last edited first.
fn pieces(store: &Memory) -> Vec<String> {
    let text = |id: &str| {
        Tab::on_piece("reader", store, id)
            .work
            .scenario
            .file("web.yaml")
            .to_owned()
    };
    Library(store)
        .entries()
        .iter()
        .map(|entry| format!("{}: {}", entry.name, text(&entry.id)))
        .collect()
}

#[test]
fn text_is_stored_as_it_is_written() {
    for text in [
        "a: 1\n---\napiVersion: v1\nkind: Secret",
        "kind: Secret\ndata: {a: b} # c\n",
        "a: [\r\n\t\"",
        "",
    ] {
        let store = Memory::default();
        Tab::on_example("tab").write(&store, text, 1).unwrap();
        assert_eq!(pieces(&store), [format!("A rolling update: {text}")]);
    }
}

#[test]
fn looking_around_writes_nothing_that_another_tab_sees() {
    let store = Memory::default();
    let [mut first, mut second] = two_tabs(&store);
    first.write(&store, "edited", 2).unwrap();
    let before = store.texts.clone();

    second.work.view.step = Some(7);
    second.work.view.screen = Screen::Compare;
    second.keep(&store, 3).unwrap();
    second.keeper.leave(&second.own_store, &second.work.view);
    assert_eq!(store.texts, before);

    let reloaded = second
        .keeper
        .open(Library(&store), &second.own_store, "1")
        .unwrap();
    assert_eq!(reloaded.scenario.file("web.yaml"), "edited");
    assert_eq!(reloaded.view.step, Some(7));
}

#[test]
fn tabs_that_take_turns_share_one_piece() {
    let store = Memory::default();
    let [mut first, mut second] = two_tabs(&store);

    first.write(&store, "one", 2).unwrap();
    second.follow(&store, 3);
    assert_eq!(second.work.scenario.file("web.yaml"), "one");

    second.write(&store, "two", 4).unwrap();
    first.follow(&store, 5);
    first.keep(&store, 6).unwrap();
    assert_eq!(first.work.scenario.file("web.yaml"), "two");
    assert_eq!(pieces(&store), ["A rolling update: two"]);
    assert_eq!(Library(&store).entries()[0].edited, 4);
}

#[test]
fn an_edit_over_one_that_was_not_seen_keeps_both() {
    let store = Memory::default();
    let [mut first, mut second] = two_tabs(&store);
    first.write(&store, "one", 2).unwrap();

    assert!(matches!(
        second.write(&store, "two", 3),
        Ok(Outcome::Forked(_))
    ));
    assert_eq!(
        pieces(&store),
        ["A rolling update (copy): two", "A rolling update: one"]
    );
}

#[test]
fn the_same_edit_in_both_tabs_is_no_conflict() {
    let store = Memory::default();
    let [mut first, mut second] = two_tabs(&store);
    first.write(&store, "same", 2).unwrap();
    second.write(&store, "same", 3).unwrap();
    second.write(&store, "further", 4).unwrap();

    assert!(matches!(first.follow(&store, 5), Outcome::Followed(_)));
    assert_eq!(pieces(&store), ["A rolling update: further"]);
}

#[test]
fn writes_that_cross_keep_both() {
    let store = Memory::default();
    let [mut first, mut second] = two_tabs(&store);
    first.write(&store.clone(), "overwritten", 2).unwrap();
    second.write(&store, "last", 3).unwrap();

    assert!(matches!(first.follow(&store, 4), Outcome::Forked(_)));
    assert_eq!(
        pieces(&store),
        [
            "A rolling update (copy): overwritten",
            "A rolling update: last"
        ]
    );
}

#[test]
fn an_edit_that_the_store_refused_is_reported_and_not_followed_away() {
    let store = Memory::default();
    let [mut first, mut second] = two_tabs(&store);
    store.is_full.set(true);
    assert_eq!(
        second.write(&store, "refused", 2).unwrap_err(),
        StoreError::Full
    );

    store.is_full.set(false);
    first.write(&store, "stored", 3).unwrap();
    second.follow(&store, 4);
    assert_eq!(
        pieces(&store),
        [
            "A rolling update (copy): refused",
            "A rolling update: stored"
        ]
    );
}

#[test]
fn variants_and_limits_are_edits() {
    let edits: [fn(&mut SavedView); 2] = [
        |view| view.variants = vec!["half typed".to_owned()],
        |view| view.search.set(Limit::Extra, "50%").unwrap(),
    ];
    for edit in edits {
        let store = Memory::default();
        let mut tab = Tab::on_example("tab");
        tab.keep(&store, 1).unwrap();
        assert!(store.keys().is_empty());

        edit(&mut tab.work.view);
        tab.keep(&store, 2).unwrap();
        assert_eq!(Tab::on_piece("later", &store, "2").work.view, tab.work.view);
    }
}

#[test]
fn deleted_work_stays_deleted_and_an_edit_starts_a_new_piece() {
    let store = Memory::default();
    let library = Library(&store);
    let [mut first, mut second] = two_tabs(&store);
    library.delete("1");

    assert!(matches!(first.follow(&store, 2), Outcome::Deleted));
    first.keep(&store, 3).unwrap();
    assert_eq!(library.latest(), None);

    assert!(matches!(
        second.write(&store, "again", 4),
        Ok(Outcome::Started(_))
    ));
    assert_eq!(pieces(&store), ["A rolling update: again"]);
    assert_eq!(
        first
            .keeper
            .open(library, &first.own_store, "1")
            .unwrap_err(),
        OpenError::Missing
    );
}

#[test]
fn names_are_distinct_and_renaming_is_no_edit() {
    let store = Memory::default();
    let library = Library(&store);
    let mut tab = Tab::on_example("first");
    tab.write(&store, "one", 1).unwrap();
    Tab::on_example("second").write(&store, "two", 1).unwrap();

    assert_eq!(
        library.rename("1", "A rolling update 2"),
        Err(RenameError::Taken("A rolling update 2".to_owned()))
    );
    assert_eq!(library.rename("1", " "), Err(RenameError::Empty));
    library.rename("1", " Mine ").unwrap();
    tab.write(&store, "three", 3).unwrap();
    assert_eq!(pieces(&store), ["Mine: three", "A rolling update 2: two"]);
}

#[test]
fn work_in_format_1_is_listed_and_opens_whole() {
    let store = Memory::default();
    let library = Library(&store);
    store.set("rollout-playground.work.100", FORMAT_1).unwrap();
    store.set("rollout-playground.work.200", FORMAT_1).unwrap();
    store.set("rollout-playground.latest", "200").unwrap();
    store.set("rollout-playground.done.surge", "1").unwrap();

    let work = Tab::on_piece("tab", &store, &library.latest().unwrap()).work;
    assert_eq!(*work.scenario, Link::read_json(FORMAT_1).unwrap().scenario);
    assert_eq!(work.view.step, Some(4));
    assert_eq!(work.view.panel, Some(Panel::Status));
    assert_eq!(work.view.focus.unwrap().name, "web");
    assert!(work.view.has_watched && library.is_done("surge"));

    library.delete("100");
    assert_eq!(library.name("200").unwrap(), "Every key of format 1 2");
}

#[test]
fn damaged_work_says_so_and_is_still_listed() {
    let store = Memory::default();
    store.set("rollout-playground.work.1", "{").unwrap();

    assert!(matches!(
        Keeper::default().open(Library(&store), &Memory::default(), "1"),
        Err(OpenError::Damaged(_))
    ));
    assert_eq!(Library(&store).name("1").unwrap(), "Untitled");
}

#[test]
fn a_bad_value_in_a_view_costs_only_itself() {
    let search = json!({"available": "100%", "extra": "", "seconds": [], "across": "preStop", "figure": "mostPods"});
    let view = SavedView::read(
        &json!({"step": -1, "view": 2, "focus": ["Job"], "panel": 3, "search": search}),
    );

    let mut expected = SavedView {
        screen: Screen::Find,
        ..SavedView::default()
    };
    expected.search.set(Limit::Available, "100%").unwrap();
    expected.search.across = Some(Knob::PreStop);
    expected.search.figure = Figure::MostPods;
    assert_eq!(view, expected);
    assert_eq!(json!(Figure::ALL), json!(Figure::ALL.map(Figure::name)));
}

#[test]
fn a_shared_view_holds_no_free_text() {
    let view = SavedView::read(&json!({
        "compareTime": 30000,
        "variants": ["maxSurge=1 Recreate", "maxSurge=MARKER", "MARKER"],
        "search": {"extra": "MARKER", "down": "MARKER", "figure": "MARKER", "MARKER": "1"},
        "lesson": "a MARKER",
        "drafts": "MARKER",
    }));
    let shared = view.shareable();

    assert!(!shared.to_string().contains("MARKER"), "{shared}");
    assert_eq!(shared["variants"], json!(["maxSurge=1 Recreate"]));
    assert_eq!(shared["compareTime"], 30000);
}

#[test]
fn an_address_names_what_to_open() {
    assert_eq!(Address::parse("#"), Address::Bare);
    assert_eq!(
        Address::parse(&Address::of_work("7")),
        Address::Work("7".to_owned())
    );
    assert_eq!(
        Address::parse("#beat=2&lesson=surge"),
        Address::Lesson {
            name: "surge".to_owned(),
            beat: Some(2)
        }
    );
    assert_eq!(Address::parse("#nonsense"), Address::Example(String::new()));

    let link = include_str!("../fixtures/format-1/link.txt").trim();
    assert_eq!(
        Address::parse(link),
        Address::Shared(Box::new(Ok(Link::read_json(FORMAT_1).unwrap())))
    );
}
