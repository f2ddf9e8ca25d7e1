//! Sending a document to the API server, and saying what came of it.

use super::args::Args;
use super::error::{Request, StatusReason};
use super::files::Input;
use super::print::causes;
use super::targets::Found;
use super::{Call, Error, Outcome, flag};
use crate::api::{Json, Refusal};
use crate::cluster::Ref;
use crate::controllers::admit;
use crate::model::Change;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum DryRun {
    No,
    Client,
    Server,
}

impl DryRun {
    pub fn of(args: &Args) -> Outcome<Self> {
        match args.value(flag::DRY_RUN) {
            None | Some("none" | "false") => Ok(Self::No),
            Some("client" | "true") => Ok(Self::Client),
            Some("server") => Ok(Self::Server),
            Some(other) => Err(Error::Usage(format!(
                "Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\"."
            ))),
        }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::No => "",
            Self::Client => " (dry run)",
            Self::Server => " (server dry run)",
        }
    }
}

/// What kubectl prints after an object's name once it has written it.
#[derive(Clone, Copy)]
pub struct Done {
    pub changed: &'static str,
    /// `None` prints no line.
    pub unchanged: Option<&'static str>,
}

impl Done {
    pub fn always(word: &'static str) -> Self {
        Self {
            changed: word,
            unchanged: Some(word),
        }
    }

    pub fn if_changed(word: &'static str) -> Self {
        Self {
            changed: word,
            unchanged: None,
        }
    }

    pub fn or_else(self, unchanged: &'static str) -> Self {
        Self {
            unchanged: Some(unchanged),
            ..self
        }
    }
}

/// Changes a document in place, or says why it can't.
pub type Edit<'a> = &'a dyn Fn(&mut Value) -> Outcome;

impl Call<'_> {
    /// The stored object that a document describes.
    pub(super) fn live(&self, input: &Input) -> Option<Ref> {
        self.cluster
            .find(&input.kind, input.namespace(), input.name())
    }

    /// Admits a document and stores it, as a new object or over `live`.
    pub(super) fn submit(
        &mut self,
        args: &Args,
        input: &Input,
        live: Option<Ref>,
        done: Done,
    ) -> Outcome {
        let Input { kind, doc, source } = input;
        let dry_run = DryRun::of(args)?;
        if kind.is("EndpointSlice") || kind.is("Event") {
            let plural = &kind.plural;
            return Err(Error::Unsupported(format!(
                "the playground derives {plural} and they can't be written"
            )));
        }

        let file = source.as_ref().map(|source| &source.file);
        let request = file.cloned().map(if live.is_some() {
            Request::Update
        } else {
            Request::Create
        });
        let before = live.map(|live| self.cluster.document(live));
        let admitted = if dry_run == DryRun::Client {
            doc.clone()
        } else {
            match admit(kind, doc, before.as_ref()) {
                Ok(admitted) => {
                    self.require_namespace(input, &request)?;
                    admitted
                }
                Err(refusal) => {
                    self.report_refusal(input, refusal, request);
                    return Ok(());
                }
            }
        };

        let shown = args.has(flag::OUTPUT).then(|| admitted.clone());
        let is_changed = if dry_run == DryRun::No {
            let written = self.cluster.write(kind, admitted, live, file);
            let change = written.map_err(|cause| Error::Server {
                reason: StatusReason::Forbidden,
                request,
                message: causes::write_refusal(&cause),
            })?;
            self.out.acted = true;
            change != Change::Unchanged
        } else {
            before != Some(admitted)
        };

        let word = if is_changed {
            Some(done.changed)
        } else {
            done.unchanged
        };
        self.acknowledge(args, input, shown, word)
    }

    /// Reads an object, edits it, and writes it back. A failure is reported, so that the next object gets its turn.
    pub(super) fn modify(&mut self, args: &Args, found: &Found, done: Done, edit: Edit) {
        let outcome = self
            .edited(found, edit)
            .and_then(|input| self.submit(args, &input, Some(found.target), done));
        self.out.attempt(outcome);
    }

    fn edited(&self, found: &Found, edit: Edit) -> Outcome<Input> {
        let identity = |doc: &Value| {
            ["kind", "metadata.name", "metadata.namespace"].map(|path| doc.owned(path))
        };

        let mut doc = self.cluster.document(found.target);
        let before = identity(&doc);
        edit(&mut doc)?;

        if found.is_derived() {
            let plural = &found.kind.plural;
            return Err(Error::Unsupported(format!(
                "{plural} follow their Service's selector"
            )));
        }
        if identity(&doc) != before {
            return Err(Error::usage(
                "an object's kind, name and namespace can't be changed",
            ));
        }
        Ok(Input::generated(found.kind.clone(), doc))
    }

    fn require_namespace(&mut self, input: &Input, request: &Option<Request>) -> Outcome {
        let namespace = input.namespace();
        if !input.kind.namespaced
            || self
                .cluster
                .object_named("Namespace", "", namespace)
                .is_some()
        {
            return Ok(());
        }

        let message = format!("namespaces \"{namespace}\" not found");
        if let Some(source) = &input.source {
            let hint = format!("create it first: `kubectl create namespace {namespace}`");
            let problem = source.problem("metadata.namespace", message.clone(), Some(hint));
            self.out.problems.push(problem);
        }
        Err(Error::Server {
            reason: StatusReason::NotFound,
            request: request.clone(),
            message,
        })
    }

    /// Prints the server's message, and under it where each error is and how to fix it.
    fn report_refusal(&mut self, input: &Input, refusal: Refusal, request: Option<Request>) {
        self.out.report(Error::Invalid {
            refusal: refusal.clone(),
            request,
        });

        for error in &refusal.errors {
            if let Some(source) = &input.source {
                self.point_to(source.problem(
                    &error.path,
                    refusal.describe(error),
                    error.hint.clone(),
                ));
            } else if let Some(hint) = &error.hint {
                self.out.warn(&format!("  ↳ {hint}"));
            }
        }
    }

    /// Prints the document if `-o` asks for it, and otherwise its name and `word`.
    fn acknowledge(
        &mut self,
        args: &Args,
        input: &Input,
        shown: Option<Value>,
        word: Option<&str>,
    ) -> Outcome {
        let title = format!("{}/{}", input.kind.qualified(), input.name());
        match (args.value(flag::OUTPUT).zip(shown), word) {
            (Some(("name", _)), _) => self.out.say(&title),
            (Some((format, doc)), _) => self.print(format, &doc)?,
            (None, Some(word)) => {
                let suffix = DryRun::of(args)?.suffix();
                self.out.say(&format!("{title} {word}{suffix}"));
            }
            (None, None) => {}
        }
        Ok(())
    }
}
