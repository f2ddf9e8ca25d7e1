//! The rules that all workloads share. Each kind's own are beside its controller.

use super::{Check, pod};
use crate::api::{Json, Selector, SetKind};
use crate::model::limits;
use crate::model::text::grouped;
use serde_json::Value;

const SELECTOR: &str = "spec.selector";
const POD_LABELS: &str = "spec.template.metadata.labels";
const KUSTOMIZE_HINT: &str =
    "if this is a Kustomize base or patch, use the output of `kubectl kustomize` instead";

impl Check<'_> {
    /// A workload's counts, selector and pod template.
    pub fn workload(&mut self, kind: SetKind) {
        self.counts();
        self.workload_selector(kind);
        self.pod_template(kind);
    }

    /// `live` is the stored document, for an update.
    pub fn selector_is_unchanged(&mut self, live: Option<&Value>) {
        if live.is_some_and(|live| live.at(SELECTOR) != self.doc.at(SELECTOR)) {
            self.invalid(SELECTOR, "field is immutable");
            self.hint("keep the running selector, or delete the object and create it again");
        }
    }

    fn counts(&mut self) {
        self.not_negative("spec.replicas");
        self.not_negative("spec.minReadySeconds");
        self.not_negative("spec.revisionHistoryLimit");
        self.not_negative("spec.ordinals.start");

        if self.doc.number("spec.replicas") > limits::REPLICAS {
            let limit = grouped(limits::REPLICAS.into());
            let rule = format!("over the playground's limit of {limit} replicas");
            self.invalid("spec.replicas", &rule);
        }
    }

    fn workload_selector(&mut self, kind: SetKind) {
        const MISMATCH: &str = "`selector` does not match template `labels`";

        if !self.doc.has(SELECTOR) {
            self.required(SELECTOR, "");
            self.hint(if self.doc.has(POD_LABELS) {
                "add `selector.matchLabels` with the template's labels"
            } else {
                KUSTOMIZE_HINT
            });
            self.invalid(POD_LABELS, MISMATCH);
            return;
        }

        self.selector(SELECTOR);
        let selector = Selector::read(self.doc.at(SELECTOR));
        if selector.0.is_empty() {
            let kind = kind.name().to_ascii_lowercase();
            self.invalid(SELECTOR, &format!("empty selector is invalid for {kind}"));
        }
        if !selector.matches(&self.doc.labels(POD_LABELS)) {
            self.invalid(POD_LABELS, MISMATCH);
            self.hint(&format!("the template's labels must satisfy `{selector}`"));
        }
    }

    /// Its pods must be meant to run for ever.
    fn pod_template(&mut self, kind: SetKind) {
        const ACTIVE_DEADLINE: &str = "spec.template.spec.activeDeadlineSeconds";

        self.labels(POD_LABELS);
        pod::check_spec(self, "spec.template.spec");
        self.one_of("spec.template.spec.restartPolicy", &["Always"]);
        if self.doc.has(ACTIVE_DEADLINE) {
            let rule = format!("activeDeadlineSeconds in {} is not Supported", kind.name());
            self.forbidden(ACTIVE_DEADLINE, &rule);
        }
    }
}
