//! Which objects a command means: by type and name, by selector, or by file.

use super::args::Args;
use super::{Call, Outcome};
use crate::api::manifest::{Item, Manifest, Problem};
use crate::api::{FieldError, Json, Kind, Selector};
use crate::cluster::{Cluster, Ref};
use crate::model::{SetId, random};
use serde_json::Value;
use std::rc::Rc;

const ALL: &str = "pods,services,daemonsets,deployments,replicasets,statefulsets,horizontalpodautoscalers,cronjobs,jobs";

#[derive(Clone)]
pub struct Found {
    pub kind: Rc<Kind>,
    pub namespace: Rc<str>,
    pub name: String,
    /// For an EndpointSlice or Endpoints, its Service.
    pub target: Ref,
}

/// One object of a file.
#[derive(Clone)]
pub struct Source {
    pub file: Rc<str>,
    manifest: Rc<Manifest>,
    part: usize,
}

pub struct Input {
    pub kind: Rc<Kind>,
    /// With its namespace filled in.
    pub doc: Value,
    pub source: Option<Source>,
}

impl Found {
    pub fn of(cluster: &Cluster, target: Ref) -> Self {
        let (kind, namespace, name) = match target {
            Ref::Pod(pod) => (
                Kind::named("Pod"),
                cluster[pod].namespace.clone(),
                cluster[pod].name(),
            ),
            Ref::Object(id) => (
                cluster[id].kind.clone(),
                cluster[id].namespace.clone(),
                cluster[id].name.to_string(),
            ),
        };
        Self {
            kind,
            namespace,
            name,
            target,
        }
    }

    /// `deployment.apps/web`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.kind.qualified(), self.name)
    }

    pub fn set(&self, cluster: &Cluster) -> Option<SetId> {
        if let Ref::Object(id) = self.target {
            cluster[id].set()
        } else {
            None
        }
    }

    pub fn is_derived(&self) -> bool {
        is_derived(&self.kind)
    }
}

fn is_derived(kind: &Kind) -> bool {
    kind.is("EndpointSlice") || kind.is("Endpoints")
}

impl Source {
    pub fn item(&self) -> Option<&Item> {
        self.manifest.parts()[self.part].as_ref().ok()
    }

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

/// The objects of a kind, in one namespace or all, sorted by namespace and name.
pub fn list(
    cluster: &Cluster,
    kind: &Rc<Kind>,
    namespace: Option<&str>,
    selector: &Selector,
) -> Vec<Found> {
    let targets: Vec<Ref> = match kind.name.as_str() {
        "Pod" => cluster.all_pods().map(|(id, _)| Ref::Pod(id)).collect(),
        _ if is_derived(kind) => {
            let services = cluster.objects_of(&Kind::named("Service")).into_iter();
            services
                .filter(|id| cluster[*id].doc.has("spec.selector"))
                .map(Ref::Object)
                .collect()
        }
        _ => cluster
            .objects_of(kind)
            .into_iter()
            .map(Ref::Object)
            .collect(),
    };
    let mut found = Vec::new();
    for target in targets {
        let mut one = Found {
            kind: kind.clone(),
            ..Found::of(cluster, target)
        };
        let mut labels = if selector.0.is_empty() {
            Default::default()
        } else {
            cluster.labels_of(target)
        };
        if kind.is("EndpointSlice") {
            labels.insert("kubernetes.io/service-name".into(), one.name.clone());
            one.name = format!(
                "{}-{}",
                one.name,
                random::name_suffix(random::hash(&one.name), 0)
            );
        }
        if (!kind.namespaced || namespace.is_none_or(|wanted| wanted == &*one.namespace))
            && selector.matches(&labels)
        {
            found.push(one);
        }
    }
    found.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
    found
}

impl Call<'_> {
    pub(super) fn namespace(&self, args: &Args) -> String {
        args.value("namespace")
            .or(self.env.namespace.as_deref())
            .unwrap_or("default")
            .to_owned()
    }

    pub(super) fn kind_called(&self, word: &str) -> Outcome<Rc<Kind>> {
        let stored = || {
            self.cluster
                .objects
                .iter()
                .map(|object| &object.kind)
                .find(|kind| kind.answers_to(word))
                .cloned()
        };
        Kind::find(&|kind| kind.answers_to(word))
            .or_else(stored)
            .ok_or(format!(
                "the server doesn't have a resource type \"{word}\""
            ))
    }

    pub(super) fn kinds_called(&self, words: &str) -> Outcome<Vec<Rc<Kind>>> {
        let each = words
            .split(',')
            .flat_map(|word| if word == "all" { ALL } else { word }.split(','));
        each.map(|word| self.kind_called(word)).collect()
    }

    /// `lists` lets a bare type stand for all objects of that type.
    pub(super) fn targets(&mut self, args: &Args, lists: bool) -> Outcome<Vec<Found>> {
        let (namespace, mut named) = (self.namespace(args), Vec::new());
        let selector = Selector::parse(args.value("selector").unwrap_or_default())?;
        match args.words.as_slice() {
            [] if args.value("filename").is_some() => {
                for Input { kind, doc, .. } in self.inputs(args)? {
                    named.push((
                        kind,
                        doc.owned("metadata.namespace"),
                        doc.owned("metadata.name"),
                    ));
                }
            }
            [] => {
                return Err(
                    "name what to act on, such as `deployment/web`, or give a file with -f"
                        .to_owned(),
                );
            }
            [first, ..] if first.contains('/') => {
                for word in &args.words {
                    let (kind, name) = word
                        .split_once('/')
                        .ok_or("arguments in resource/name form must all have that form")?;
                    named.push((self.kind_called(kind)?, namespace.clone(), name.to_owned()));
                }
            }
            [kinds] if lists || args.on("all") || args.value("selector").is_some() => {
                let scope = (!args.on("all-namespaces")).then_some(namespace.as_str());
                return Ok(self
                    .kinds_called(kinds)?
                    .iter()
                    .flat_map(|kind| list(self.cluster, kind, scope, &selector))
                    .collect());
            }
            [kinds] => {
                return self.kinds_called(kinds).and(Err(
                    "resource(s) were provided, but no name was specified".to_owned(),
                ));
            }
            [_, names @ ..] if names.iter().any(|name| name.contains('/')) => {
                return Err("there is no need to specify a resource type as a separate argument when passing arguments in resource/name form".to_owned());
            }
            [kinds, names @ ..] => {
                for kind in self.kinds_called(kinds)? {
                    named.extend(
                        names
                            .iter()
                            .map(|name| (kind.clone(), namespace.clone(), name.clone())),
                    );
                }
            }
        }
        if !args.words.is_empty()
            && (args.value("selector").is_some() || args.on("all") || args.on("all-namespaces"))
        {
            return Err(
                "name cannot be provided when a selector, --all or --all-namespaces is specified"
                    .to_owned(),
            );
        }
        let mut found = Vec::new();
        for (kind, namespace, name) in named {
            let one = match is_derived(&kind) {
                true => list(self.cluster, &kind, Some(&namespace), &selector)
                    .into_iter()
                    .find(|one| one.name == name),
                false => self
                    .cluster
                    .find(&kind, &namespace, &name)
                    .map(|target| Found::of(self.cluster, target)),
            };
            match one {
                Some(one) => found.push(one),
                None if args.on("ignore-not-found") => {}
                None => self.out.fail(&not_found(&kind, &name)),
            }
        }
        Ok(found)
    }

    /// The objects in the files given with `-f`. A bad one is reported, and the rest are given.
    pub(super) fn inputs(&mut self, args: &Args) -> Outcome<Vec<Input>> {
        let (mut inputs, selector) = (
            Vec::new(),
            Selector::parse(args.value("selector").unwrap_or_default())?,
        );
        for (file, manifest) in self.manifests(args)? {
            for (part, parsed) in manifest.parts().iter().enumerate() {
                let source = Source {
                    file: file.clone(),
                    manifest: manifest.clone(),
                    part,
                };
                match parsed {
                    Ok(item) if !selector.matches(&item.doc.labels("metadata.labels")) => {}
                    Ok(item) => match self.input(args, item) {
                        Ok((kind, doc)) => inputs.push(Input {
                            kind,
                            doc,
                            source: Some(source),
                        }),
                        Err(FieldError {
                            path,
                            message,
                            hint,
                        }) => {
                            self.out
                                .fail(&format!("error validating \"{file}\": {message}"));
                            self.report(source.problem(&path, message, hint));
                        }
                    },
                    Err(error) => {
                        let (line, message) = (error.line, error.message.clone());
                        self.out.fail(&format!(
                            "error: error parsing {file}: yaml: line {line}: {message}"
                        ));
                        self.out.problems.push(Problem {
                            file: file.to_string(),
                            line,
                            message,
                            hint: None,
                        });
                    }
                }
            }
            if manifest.parts().is_empty() {
                self.out.fail(&format!("no objects in {file}"));
                self.out.problems.push(Problem {
                    file: file.to_string(),
                    line: 1,
                    message: "the file holds no object".into(),
                    hint: None,
                });
            }
        }
        Ok(inputs)
    }

    /// Adds our own pointer to the line, under kubectl's message.
    pub(super) fn report(&mut self, problem: Problem) {
        let hint = problem
            .hint
            .as_ref()
            .map(|hint| format!(": {hint}"))
            .unwrap_or_default();
        self.out.warn(&format!(
            "  ↳ {}, line {}{hint}",
            problem.file, problem.line
        ));
        self.out.problems.push(problem);
    }

    fn manifests(&self, args: &Args) -> Outcome<Vec<(Rc<str>, Rc<Manifest>)>> {
        let mut all = Vec::new();
        for name in args
            .all("filename")
            .iter()
            .flat_map(|names| names.split(','))
        {
            let path = name.trim_start_matches("./");
            let in_folder = |file: &str| {
                path == "."
                    || path.is_empty()
                    || file.starts_with(&format!("{}/", path.trim_end_matches('/')))
            };
            let matching = self
                .env
                .files
                .iter()
                .filter(|(file, _)| *file == path || in_folder(file));
            let before = all.len();
            all.extend(matching.map(|(file, manifest)| (file.as_str().into(), manifest.clone())));
            if name == "-" {
                all.push(("STDIN".into(), Manifest::new(self.stdin.clone())));
            } else if name.contains("://") {
                return Err(
                    "the playground fetches nothing: paste the file's text into a file or a here-document".to_owned()
                );
            } else if all.len() == before {
                let files: Vec<&str> = self
                    .env
                    .files
                    .iter()
                    .map(|(file, _)| file.as_str())
                    .collect();
                return Err(format!(
                    "the path \"{name}\" does not exist (files here: {})",
                    files.join(", ")
                ));
            }
        }
        if all.is_empty() {
            Err("must specify a file with -f".to_owned())
        } else {
            Ok(all)
        }
    }

    fn input(&self, args: &Args, item: &Item) -> Result<(Rc<Kind>, Value), FieldError> {
        let error = |path: &str, message: String, hint| FieldError {
            path: path.to_owned(),
            message,
            hint,
        };
        let (version, name) = (item.doc.text("apiVersion"), item.doc.text("kind"));
        if let Some(key) = ["apiVersion", "kind"]
            .into_iter()
            .find(|key| item.doc.text(key).is_empty())
        {
            let hint = "every object begins with `apiVersion` and `kind`".to_owned();
            return Err(error(
                "",
                format!("error validating data: {key} not set"),
                Some(hint),
            ));
        }
        let unserved = |(path, hint)| {
            error(
                path,
                format!("no matches for kind \"{name}\" in version \"{version}\""),
                hint,
            )
        };
        let (kind, mut doc) = (Kind::of(version, name).map_err(unserved)?, item.doc.clone());
        if !kind.namespaced {
            doc.take_at("metadata.namespace");
        } else if !doc.has("metadata") || doc.at("metadata").is_object() {
            doc.default_to("metadata.namespace", self.namespace(args));
        }
        match args
            .value("namespace")
            .filter(|flag| kind.namespaced && *flag != doc.text("metadata.namespace"))
        {
            Some(flag) => {
                let message = format!(
                    "the namespace from the provided object \"{}\" does not match the namespace \"{flag}\"",
                    item.namespace()
                );
                Err(error("metadata.namespace", message, None))
            }
            None => Ok((kind, doc)),
        }
    }
}

pub fn not_found(kind: &Kind, name: &str) -> String {
    format!(
        "Error from server (NotFound): {} \"{name}\" not found",
        kind.qualified_plural()
    )
}
