//! Bringing in a person's own YAML.

use super::{Dialog, ImportAction, Page, TextFile};
use crate::api::manifest::Problem;
use crate::scenario::import::{self, Assumption, Bundle, Candidate};
use crate::scenario::{Scenario, secrets};
use crate::view::Gesture;
use crate::view::work::Store;
use crate::words::notice::Notice;
use crate::yaml::to_text;

const MOST_PROBLEMS: usize = 20;

/// In the tab's own store, so that a reload loses nothing that was pasted.
const PASTED: &str = "rollout-playground.pasted";

#[derive(Default)]
pub(super) struct Import {
    pasted: String,
    /// Kept while there is a workload to choose, or a problem to read.
    bundle: Option<Bundle>,
}

/// What the Open YAML dialog shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub pasted: String,
    pub workloads: Vec<Found>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub candidate: Candidate,
    /// It is a further version of the imported workload on stage.
    pub is_running: bool,
}

impl Import {
    pub(super) fn restored(tab_store: &dyn Store) -> Self {
        Self {
            pasted: tab_store.get(PASTED).unwrap_or_default(),
            bundle: None,
        }
    }

    pub(super) fn leave(&self, tab_store: &dyn Store) {
        tab_store.remove(PASTED);
        if !self.pasted.is_empty() {
            // A text that is too large for the store is one that its owner has in a file.
            _ = tab_store.set(PASTED, &self.pasted);
        }
    }
}

impl Page {
    pub fn opened(&self) -> Opened {
        let bundle = self.import.bundle.iter();
        let found = |candidate: &Candidate| Found {
            candidate: candidate.clone(),
            is_running: self.is_running(candidate),
        };
        Opened {
            pasted: self.import.pasted.clone(),
            workloads: bundle
                .clone()
                .flat_map(|bundle| &bundle.workloads)
                .map(found)
                .collect(),
            problems: bundle
                .flat_map(|bundle| &bundle.problems)
                .take(MOST_PROBLEMS)
                .cloned()
                .collect(),
        }
    }

    pub(super) fn reduce_import(&mut self, action: ImportAction) {
        match action {
            ImportAction::Type(text) => self.type_in(text),
            ImportAction::ReadPasted => self.read("the pasted text", &self.import.pasted.clone()),
            ImportAction::ReadFiles(files) => self.read_files(&files),
            ImportAction::Unreadable(name) => self.notify(Notice::FileUnreadable(name)),
            ImportAction::Roll(index) => self.roll(index),
            ImportAction::UseAsNext(index) => self.use_as_next(index),
        }
    }

    fn type_in(&mut self, text: String) {
        let blanked = secrets::without_secrets(&text);
        if blanked.is_some() {
            self.notify(Notice::SecretsBlanked);
        }
        self.import.pasted = blanked.unwrap_or(text);
    }

    fn read_files(&mut self, files: &[TextFile]) {
        let name = match files {
            [] => return,
            [only] => &only.name,
            _ => "the files, joined",
        };
        let texts: Vec<&str> = files.iter().map(|file| file.text.as_str()).collect();
        let text = texts.join("\n---\n");
        self.read(name, &secrets::without_secrets(&text).unwrap_or(text));
    }

    /// The Secrets among `text`'s own documents are blanked already.
    fn read(&mut self, name: &str, text: &str) {
        self.import.bundle = None;
        self.playground.notice = None;
        if import::is_scenario(text) {
            return self.read_scenario(name, text);
        }

        let bundle = Bundle::read(name, text);
        if bundle.is_empty() {
            return self.playground.fail(bundle.first_problem());
        }

        let leaves_no_choice = match bundle.workloads.as_slice() {
            [only] => {
                only.problem.is_none() && bundle.problems.is_empty() && !self.is_running(only)
            }
            _ => false,
        };
        self.import.bundle = Some(bundle);
        if leaves_no_choice {
            self.roll(0);
            self.import = Import::default();
        } else {
            self.dialog = Some(Dialog::Open);
        }
    }

    fn read_scenario(&mut self, name: &str, text: &str) {
        let scenario = match Scenario::read(name, text) {
            Ok(scenario) => scenario,
            Err(problem) => return self.playground.fail(problem),
        };
        let blanked = scenario.without_secrets();
        let had_secrets = blanked.is_some();

        self.adopt(blanked.unwrap_or(scenario));
        self.import = Import::default();
        if had_secrets {
            self.notify(Notice::SecretsBlanked);
        }
    }

    fn is_running(&self, candidate: &Candidate) -> bool {
        let session = &self.playground.session;
        let imported = session
            .focus()
            .filter(|focus| session.scenario.assumed.is_some() && focus.next.is_some());
        imported.is_some_and(|focus| {
            focus.kind == candidate.kind
                && focus.name == candidate.name
                && focus.namespace == candidate.namespace
        })
    }

    fn roll(&mut self, index: usize) {
        let Some(bundle) = &self.import.bundle else {
            return;
        };
        let Some(candidate) = bundle.workloads.get(index) else {
            return;
        };
        let scenario = bundle.scenario(candidate, to_text);
        let assumptions = scenario.assumed.as_ref().map_or(0, Vec::len);

        let notice = match bundle.not_simulated(Some(candidate)).into_iter().next() {
            None | Some(Assumption::SkippedResources(_)) => Notice::Imported { assumptions },
            Some(gravest) => Notice::ImportedInPart(gravest.into()),
        };

        self.adopt(scenario);
        self.playground.notice.get_or_insert(notice);
    }

    fn use_as_next(&mut self, index: usize) {
        let Some(bundle) = &self.import.bundle else {
            return;
        };
        let session = &self.playground.session;
        let next = session.focus().and_then(|focus| focus.next.as_deref());
        let (Some(candidate), Some(next)) = (bundle.workloads.get(index), next) else {
            return;
        };

        let mut scenario = Scenario::clone(&session.scenario);
        scenario.set_file(next, bundle.text_of(candidate, to_text));
        self.playground.change(scenario, Gesture::Single);
        self.close_dialog();
    }
}
