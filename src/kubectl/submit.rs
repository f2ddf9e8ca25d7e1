//! Sending a document to the API server, and saying what came of it.

use super::args::Args;
use super::targets::{Found, Input};
use super::{Call, Outcome};
use crate::api::{self, Json};
use crate::cluster::Ref;
use crate::model::Change;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum DryRun {
    No,
    Client,
    Server,
}

impl Args {
    pub fn dry_run(&self) -> Outcome<DryRun> {
        match self.value("dry-run") {
            None | Some("none" | "false") => Ok(DryRun::No),
            Some("client" | "true") => Ok(DryRun::Client),
            Some("server") => Ok(DryRun::Server),
            Some(other) => Err(format!(
                "Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\"."
            )),
        }
    }
}

impl Call<'_> {
    pub(super) fn live(&self, input: &Input) -> Option<Ref> {
        self.cluster.find(
            &input.kind,
            input.doc.text("metadata.namespace"),
            input.doc.text("metadata.name"),
        )
    }

    /// Admits and stores a document, then prints `done`: the first word if it changed anything, else the second.
    pub(super) fn submit(
        &mut self,
        args: &Args,
        input: &Input,
        live: Option<Ref>,
        done: [&str; 2],
    ) -> Outcome {
        let (Input { kind, doc, source }, dry_run) = (input, args.dry_run()?);
        if kind.is("EndpointSlice") || kind.is("Event") {
            return Err(format!(
                "the playground derives {} and they can't be written",
                kind.plural
            ));
        }
        let verb = if live.is_some() {
            "updating"
        } else {
            "creating"
        };
        let doing = source
            .as_ref()
            .map(|source| format!("error when {verb} \"{}\": ", source.file))
            .unwrap_or_default();
        let namespace = doc.text("metadata.namespace");
        let before = live.map(|live| self.cluster.document(live));
        let admitted = match api::admit(kind, doc, before.as_ref()) {
            _ if dry_run == DryRun::Client => doc.clone(),
            Ok(admitted) => admitted,
            Err(refusal) => {
                self.out.fail(&refusal.printed(&doing));
                for error in &refusal.errors {
                    match (source, &error.hint) {
                        (Some(source), _) => self.report(source.problem(
                            &error.path,
                            refusal.describe(error),
                            error.hint.clone(),
                        )),
                        (None, Some(hint)) => self.out.warn(&format!("  ↳ {hint}")),
                        (None, None) => {}
                    }
                }
                return Ok(());
            }
        };
        if kind.namespaced
            && dry_run != DryRun::Client
            && self
                .cluster
                .object_named("Namespace", "", namespace)
                .is_none()
        {
            let message = format!("namespaces \"{namespace}\" not found");
            let hint = Some(format!(
                "create it first: `kubectl create namespace {namespace}`"
            ));
            self.out.problems.extend(
                source.iter().map(|source| {
                    source.problem("metadata.namespace", message.clone(), hint.clone())
                }),
            );
            return Err(format!("Error from server (NotFound): {doing}{message}"));
        }
        let shown = args.value("output").map(|_| admitted.clone());
        let mut is_changed = before.as_ref() != Some(&admitted);
        if dry_run == DryRun::No {
            let written = self.cluster.write(
                kind,
                admitted,
                live,
                source.as_ref().map(|source| &source.file),
            );
            is_changed = written.map_err(|cause| {
                format!(
                    "Error from server (Forbidden): {doing}{}",
                    super::print::causes::write_refusal(&cause)
                )
            })? != Change::Unchanged;
            self.out.acted = true;
        }
        let title = format!("{}/{}", kind.qualified(), doc.text("metadata.name"));
        match (
            args.value("output").zip(shown),
            done[usize::from(!is_changed)],
        ) {
            (Some(("name", _)), _) => self.out.say(&title),
            (Some((format, shown)), _) => (self.toolbox.print)(self, format, &shown)?,
            (None, "") => {}
            (None, done) => self.out.say(&format!("{title} {done}{}", dry_run.suffix())),
        }
        Ok(())
    }

    /// Reads an object, lets `change` edit it, and writes it back.
    pub(super) fn modify(
        &mut self,
        args: &Args,
        found: &Found,
        done: [&str; 2],
        change: &dyn Fn(&mut Value) -> Outcome,
    ) {
        let mut doc = self.cluster.document(found.target);
        let identity = |doc: &Value| {
            ["kind", "metadata.name", "metadata.namespace"].map(|path| doc.owned(path))
        };
        let before = identity(&doc);
        let outcome = change(&mut doc).and_then(|()| match () {
            _ if found.is_derived() => Err(format!(
                "{} follow their Service's selector",
                found.kind.plural
            )),
            _ if identity(&doc) != before => {
                Err("an object's kind, name and namespace can't be changed".to_owned())
            }
            _ => self.submit(
                args,
                &Input {
                    kind: found.kind.clone(),
                    doc,
                    source: None,
                },
                Some(found.target),
                done,
            ),
        });
        self.attempt(outcome);
    }
}

impl DryRun {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::No => "",
            Self::Client => " (dry run)",
            Self::Server => " (server dry run)",
        }
    }
}
