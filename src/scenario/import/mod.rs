//! Turns somebody's manifests into a scenario: one workload, running, with a new version on its way.

mod assumption;
mod bundle;
mod companions;
mod fit;
mod nodes;
mod prerequisites;
mod skipped;
mod strays;
mod text;
mod unmodelled;

pub use assumption::{Assumption, Unmodelled, Zones};
pub use bundle::{Bundle, Candidate};
pub use skipped::Skipped;
pub use text::is_scenario;

use super::script::namespace_flag;
use super::{APP, Edit, Focus, Scenario, retagged};
use crate::api::manifest::{Item, Problem};
use crate::api::{Json, SetKind};
use crate::controllers;
use crate::kubectl::CORE;
use fit::Workload;
use serde_json::Value;

/// The file that setup applies.
pub const RUNNING: &str = "running.yaml";
/// The file that the script applies.
pub const NEXT: &str = "next.yaml";
/// The file with the Services, claims and the like.
const AROUND: &str = "around.yaml";

/// Writes a document that can't be taken from the text as it stands.
pub type Writer = fn(&Value) -> String;

/// An imported workload.
pub struct Import {
    /// Its `assumed` has a line for each of the assumptions.
    pub scenario: Scenario,
    pub assumptions: Vec<Assumption>,
}

impl Scenario {
    /// A scenario file, or manifests, of which the first workload that Kubernetes would accept is rolled.
    pub fn from_text(name: &str, text: &str, write: Writer) -> Result<Self, Problem> {
        if is_scenario(text) {
            return Self::read_with(name, text, &CORE);
        }

        let bundle = Bundle::read(name, text);
        let mut candidates = bundle.workloads.iter();
        match candidates.find(|candidate| candidate.problem.is_none()) {
            Some(candidate) => Ok(bundle.scenario(candidate, write)),
            None => Err(bundle.first_problem()),
        }
    }
}

impl Bundle {
    /// [`Bundle::import`], for those who need no typed assumptions.
    pub fn scenario(&self, candidate: &Candidate, write: Writer) -> Scenario {
        self.import(candidate, write).scenario
    }

    /// Only what bears on the workload comes along, so no Secret or ConfigMap does.
    pub fn import(&self, candidate: &Candidate, write: Writer) -> Import {
        let mut import = Import {
            scenario: Scenario {
                title: format!("{} {}", candidate.kind.name(), candidate.name),
                ..Scenario::default()
            },
            assumptions: Vec::new(),
        };
        let Some(item) = self.item(candidate) else {
            return import;
        };

        let text = self.text(item, write);
        import.scenario.set_file(RUNNING, text.as_str());
        import.scenario.set_file(NEXT, text);
        self.add_surroundings(&mut import, candidate, item, write);
        import.assumptions.extend(self.configuration(candidate));
        import.add_rollout(candidate, &item.doc);

        // What is not simulated matters most, so it comes first.
        let fitted =
            std::mem::replace(&mut import.assumptions, self.not_simulated(Some(candidate)));
        import.assumptions.extend(fitted);

        let lines = import.assumptions.iter().map(Assumption::to_string);
        import.scenario.assumed = Some(lines.collect());
        import
    }

    /// Gives the workload a cluster to run in, and the objects that it needs there.
    fn add_surroundings(
        &self,
        import: &mut Import,
        candidate: &Candidate,
        item: &Item,
        write: Writer,
    ) {
        let (companions, refused): (Vec<&Item>, Vec<&Item>) = self
            .companions(item)
            .into_iter()
            .partition(|other| admitted(other).is_some());
        for other in refused {
            import.assumptions.push(Assumption::LeftOut {
                kind: other.doc.owned("kind"),
                name: other.name().to_owned(),
            });
        }

        for service in self.strays(item) {
            import.assumptions.push(Assumption::StrayService {
                name: service.name().to_owned(),
                selector: strays::selector(service),
            });
        }

        let mut texts = Vec::new();
        if let Some(doc) = admitted(item) {
            let workload = Workload::new(self, candidate, &doc, &companions);
            fit::cluster(import, &workload);
            texts.extend(prerequisites::make(import, &workload).iter().map(write));

            let unmodelled = unmodelled::list(&workload).into_iter();
            let unmodelled = unmodelled.map(Assumption::NotModelled);
            import.assumptions.extend(unmodelled);
        }
        texts.extend(companions.iter().map(|other| self.text(other, write)));

        if !texts.is_empty() {
            let scope = namespace_flag(&candidate.namespace);
            import.scenario.set_file(AROUND, texts.join("---\n"));
            import.scenario.setup = format!("kubectl apply -f {AROUND}{scope}\n");
        }
    }
}

impl Import {
    /// Setup applies the workload as it is, and the script applies it with a new image.
    fn add_rollout(&mut self, candidate: &Candidate, doc: &Value) {
        let scenario = &mut self.scenario;
        scenario.setup += &format!("kubectl apply -f {RUNNING}\n");
        if min_ready_applies_to_old_pods(candidate.kind) {
            scenario.setup +=
                "sleep 1h # or raising minReadySeconds would find the running pods too young\n";
        }
        scenario.script = format!("kubectl apply -f {NEXT}\n");

        let focus = Focus::named(
            scenario,
            candidate.kind,
            &candidate.namespace,
            &candidate.name,
        );
        // A Deployment that is paused from birth would have no pods to update.
        if doc.flag("spec.paused") {
            let unpause = Edit::Field("spec.paused".to_owned(), Value::Null);
            self.edit_if_possible(&focus.on_running_manifest(), unpause);
        }
        let image = retagged(doc.at(APP).text("image"));
        self.edit_if_possible(&focus, Edit::Field(format!("{APP}.image"), image.into()));
    }

    fn edit_if_possible(&mut self, focus: &Focus, edit: Edit) {
        if let Ok(edited) = self.scenario.with_edits(focus, &[edit]) {
            self.scenario = edited;
        }
    }
}

/// The document with its defaults, unless Kubernetes would refuse it.
fn admitted(item: &Item) -> Option<Value> {
    controllers::admit(&*item.kind()?, &item.doc, None).ok()
}

/// Whether an update judges the running pods by the new `minReadySeconds`.
fn min_ready_applies_to_old_pods(kind: SetKind) -> bool {
    match kind {
        SetKind::StatefulSet | SetKind::DaemonSet => true,
        SetKind::Deployment | SetKind::ReplicaSet | SetKind::ControllerRevision => false,
    }
}
