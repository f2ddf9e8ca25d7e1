//! The objects in the files that `-f` names.

use super::args::Args;
use super::shell::check_length;
use super::targets::selector;
use super::{Call, Error, Outcome, flag};
use crate::api::manifest::{Item, Manifest, Problem};
use crate::api::{FieldError, Json, Kind};
use serde_json::Value;
use std::rc::Rc;

/// A document on its way to the API server.
pub struct Input {
    pub kind: Rc<Kind>,
    /// With its namespace filled in.
    pub doc: Value,
    pub source: Option<Source>,
}

/// One object of a file.
#[derive(Clone)]
pub struct Source {
    pub file: Rc<str>,
    manifest: Rc<Manifest>,
    part: usize,
}

struct File {
    name: Rc<str>,
    manifest: Rc<Manifest>,
}

impl Input {
    /// One that comes from no file.
    pub fn generated(kind: Rc<Kind>, doc: Value) -> Self {
        Self {
            kind,
            doc,
            source: None,
        }
    }

    pub fn name(&self) -> &str {
        self.doc.text("metadata.name")
    }

    pub fn namespace(&self) -> &str {
        self.doc.text("metadata.namespace")
    }
}

impl Source {
    /// The object as it is written.
    pub fn item(&self) -> Option<&Item> {
        self.manifest.parts()[self.part].as_ref().ok()
    }

    /// A problem at the line of the field `path`.
    pub fn problem(&self, path: &str, message: String, hint: Option<String>) -> Problem {
        let line = self.item().map_or(1, |item| self.manifest.line(item, path));
        Problem {
            file: self.file.to_string(),
            line,
            message,
            hint,
        }
    }
}

impl File {
    fn problem(&self, line: usize, message: &str) -> Problem {
        Problem {
            file: self.name.to_string(),
            line,
            message: message.to_owned(),
            hint: None,
        }
    }
}

impl Call<'_> {
    /// A bad object is reported, and the rest are given.
    pub(super) fn inputs(&mut self, args: &Args) -> Outcome<Vec<Input>> {
        let selector = selector(args)?;
        let mut inputs = Vec::new();

        let files = self.files(args)?;
        let sizes = files.iter().map(|file| file.manifest.text.len());
        check_length(sizes.fold(0, usize::saturating_add))?;

        for file in files {
            let parts = file.manifest.parts();
            if parts.is_empty() {
                self.out
                    .report(Error::Usage(format!("no objects in {}", file.name)));
                self.out
                    .problems
                    .push(file.problem(1, "the file holds no object"));
            }

            for (part, parsed) in parts.iter().enumerate() {
                match parsed {
                    Ok(item) if selector.matches(&item.doc.labels("metadata.labels")) => {
                        let source = Source {
                            file: file.name.clone(),
                            manifest: file.manifest.clone(),
                            part,
                        };
                        inputs.extend(self.checked_input(args, item, source));
                    }
                    Ok(_) => {}
                    Err(error) => {
                        self.out
                            .problems
                            .push(file.problem(error.line, &error.to_string()));
                        self.out.report(Error::Yaml {
                            file: file.name.clone(),
                            error: error.clone(),
                        });
                    }
                }
            }
        }
        Ok(inputs)
    }

    /// Adds our own pointer to the line, under kubectl's message.
    pub(super) fn point_to(&mut self, problem: Problem) {
        let mut pointer = format!("  ↳ {}, line {}", problem.file, problem.line);
        if let Some(hint) = &problem.hint {
            pointer += &format!(": {hint}");
        }
        self.out.warn(&pointer);
        self.out.problems.push(problem);
    }

    fn files(&self, args: &Args) -> Outcome<Vec<File>> {
        let mut all = Vec::new();
        for name in args.items(flag::FILENAME) {
            all.extend(self.files_at(name)?);
        }

        if all.is_empty() {
            return Err(Error::usage("must specify a file with -f"));
        }
        Ok(all)
    }

    /// A file, the files of a folder, or standard input.
    fn files_at(&self, name: &str) -> Outcome<Vec<File>> {
        if name == "-" {
            let manifest = Manifest::new(self.stdin.clone());
            return Ok(vec![File {
                name: "STDIN".into(),
                manifest,
            }]);
        }
        if name.contains("://") {
            return Err(Error::unsupported(
                "the playground fetches nothing: \
                 paste the file's text into a file or a here-document",
            ));
        }

        let path = name.trim_start_matches("./");
        let folder = format!("{}/", path.trim_end_matches('/'));
        let is_root = path == "." || path.is_empty();
        let files: Vec<File> = self
            .env
            .files
            .iter()
            .filter(|(file, _)| is_root || *file == path || file.starts_with(&folder))
            .map(|(file, manifest)| File {
                name: file.as_str().into(),
                manifest: manifest.clone(),
            })
            .collect();

        if files.is_empty() {
            let here: Vec<&str> = self.env.files.keys().map(String::as_str).collect();
            let here = here.join(", ");
            return Err(Error::Usage(format!(
                "the path \"{name}\" does not exist (files here: {here})"
            )));
        }
        Ok(files)
    }

    /// Reports an object that kubectl would not even send.
    fn checked_input(&mut self, args: &Args, item: &Item, source: Source) -> Option<Input> {
        match self.input(args, item) {
            Ok(input) => Some(Input {
                source: Some(source),
                ..input
            }),
            Err(FieldError {
                path,
                message,
                hint,
            }) => {
                self.out.report(Error::Validation {
                    file: source.file.clone(),
                    message: message.clone(),
                });
                self.point_to(source.problem(&path, message, hint));
                None
            }
        }
    }

    fn input(&self, args: &Args, item: &Item) -> Result<Input, FieldError> {
        let kind = kind_of(&item.doc)?;
        let mut doc = item.doc.clone();
        if !kind.namespaced {
            doc.take_at("metadata.namespace");
            return Ok(Input::generated(kind, doc));
        }

        if !doc.has("metadata") || doc.at("metadata").is_object() {
            doc.default_to("metadata.namespace", self.namespace(args));
        }
        if let Some(wanted) = args.value(flag::NAMESPACE)
            && wanted != doc.text("metadata.namespace")
        {
            let own = item.namespace();
            let message = format!(
                "the namespace from the provided object \"{own}\" \
                 does not match the namespace \"{wanted}\""
            );
            return Err(FieldError {
                path: "metadata.namespace".to_owned(),
                message,
                hint: None,
            });
        }
        Ok(Input::generated(kind, doc))
    }
}

fn kind_of(doc: &Value) -> Result<Rc<Kind>, FieldError> {
    for key in ["apiVersion", "kind"] {
        if doc.text(key).is_empty() {
            return Err(FieldError {
                path: String::new(),
                message: format!("error validating data: {key} not set"),
                hint: Some("every object begins with `apiVersion` and `kind`".to_owned()),
            });
        }
    }

    let version = doc.text("apiVersion");
    let name = doc.text("kind");
    Kind::resolve(version, name).map_err(|unknown| FieldError {
        path: unknown.field().to_owned(),
        message: format!("no matches for kind \"{name}\" in version \"{version}\""),
        hint: unknown.hint(),
    })
}
