//! A file of somebody's manifests, and the workloads in it.

use super::{Skipped, Writer, text};
use crate::api::manifest::{Item, Manifest, Problem};
use crate::api::{Json, Kind, SetKind};
use crate::controllers;
use crate::scenario::{FileProblem, Hint, problem};
use serde_json::Value;
use std::rc::Rc;

pub struct Bundle {
    file: String,
    manifest: Rc<Manifest>,
    /// Other files that are applied with this one.
    others: Vec<Rc<Manifest>>,
    /// Other files that have workloads of their own.
    peers: Vec<Rc<Manifest>>,
    pub workloads: Vec<Candidate>,
    /// Documents that could not be read at all.
    pub problems: Vec<Problem>,
    pub(super) skipped: Vec<Skipped>,
}

/// A workload that could be imported.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub kind: SetKind,
    pub namespace: String,
    pub name: String,
    /// Why Kubernetes would refuse it.
    pub problem: Option<Problem>,
    /// Its place among the file's objects.
    item: usize,
}

impl Bundle {
    /// `file` is the name that problems cite.
    pub fn read(file: &str, text: &str) -> Self {
        let manifest = Manifest::new(text);
        let mut bundle = Self {
            file: file.to_owned(),
            manifest: manifest.clone(),
            others: Vec::new(),
            peers: Vec::new(),
            workloads: Vec::new(),
            problems: Vec::new(),
            skipped: Vec::new(),
        };

        for part in manifest.parts() {
            if let Err(error) = part {
                bundle.problems.push(problem::of_syntax(file, error));
            }
        }
        for (index, item) in manifest.items().enumerate() {
            bundle.add(index, item);
        }
        bundle
    }

    fn add(&mut self, index: usize, item: &Item) {
        self.skipped
            .extend(Skipped::of(item).or_else(|| Skipped::bare_pod(item)));
        if item.kind().is_some_and(|kind| SetKind::of(&kind).is_none()) {
            return;
        }

        match SetKind::named(item.doc.text("kind")) {
            Some(kind) if is_version_of_its_owner(kind, &item.doc) => {}
            Some(kind) => self.workloads.push(Candidate {
                kind,
                namespace: item.namespace().to_owned(),
                name: item.name().to_owned(),
                problem: self.refusal(item),
                item: index,
            }),
            // Neither an outdated Ingress nor a kustomization is in a workload's way.
            None if item.doc.text("apiVersion").contains("beta") || is_kustomization(item) => {}
            None => self.problems.extend(self.refusal(item)),
        }
    }

    /// The first reason that Kubernetes would give for refusing an object.
    fn refusal(&self, item: &Item) -> Option<Problem> {
        let line = |path: &str| self.manifest.line(item, path);
        let api_version = item.doc.owned("apiVersion");
        let kind = item.doc.owned("kind");
        if api_version.is_empty() || kind.is_empty() {
            return Some(FileProblem::NoKind.at(&self.file, line("")));
        }

        let kind = match Kind::resolve(&api_version, &kind) {
            Ok(kind) => kind,
            Err(unknown) => {
                let problem = FileProblem::NoSuchKind { kind, api_version };
                return Some(Problem {
                    hint: unknown.hint(),
                    ..problem.at(&self.file, line(unknown.field()))
                });
            }
        };

        let refusal = controllers::admit(&kind, &item.doc, None).err()?;
        let first = refusal.errors.first()?;
        Some(Problem {
            file: self.file.clone(),
            line: line(&first.path),
            message: refusal.describe(first),
            hint: refusal.errors.iter().find_map(|error| error.hint.clone()),
        })
    }

    /// Lets each file's workloads see the Services, claims and the like of the files that have no workload.
    pub fn introduce(bundles: &mut [Self]) {
        let supporting: Vec<_> = bundles
            .iter()
            .filter(|bundle| bundle.workloads.is_empty())
            .map(|bundle| bundle.manifest.clone())
            .collect();

        let mut peers = Vec::new();
        for (index, bundle) in bundles.iter().enumerate() {
            if !bundle.workloads.is_empty() {
                peers.push((index, bundle.manifest.clone()));
            }
        }

        // What acts on a workload may stand in any file.
        let mut shared = Vec::new();
        for (index, bundle) in bundles.iter().enumerate() {
            let is_shared =
                |skipped: &&Skipped| bundle.workloads.is_empty() || skipped.has_targets();
            shared.extend(
                bundle
                    .skipped
                    .iter()
                    .filter(is_shared)
                    .map(|skipped| (index, skipped.clone())),
            );
        }

        for (index, bundle) in bundles.iter_mut().enumerate() {
            bundle.others.clone_from(&supporting);
            let others = peers.iter().filter(|(owner, _)| *owner != index);
            bundle.peers = others.map(|(_, manifest)| manifest.clone()).collect();

            let foreign = shared.iter().filter(|(owner, _)| *owner != index);
            bundle
                .skipped
                .extend(foreign.map(|(_, skipped)| skipped.clone()));
        }
    }

    /// What to say if no workload can be imported.
    pub fn first_problem(&self) -> Problem {
        let of_workloads = self.workloads.iter().flat_map(|one| &one.problem);
        if let Some(problem) = of_workloads.chain(&self.problems).next() {
            return problem.clone();
        }

        let mut problem = FileProblem::NoWorkload.at(&self.file, 1);
        if self.manifest.items().any(is_kustomization) {
            problem.hint = Some(Hint::RenderKustomization.to_string());
        } else {
            problem.hint = self.not_simulated(None).first().map(ToString::to_string);
        }
        problem
    }

    /// Whether it has neither a workload nor a problem.
    pub fn is_empty(&self) -> bool {
        self.workloads.is_empty() && self.problems.is_empty()
    }

    /// Where one of a workload's fields stands in the whole text.
    pub fn line(&self, candidate: &Candidate, path: &str) -> Option<usize> {
        Some(self.manifest.line(self.item(candidate)?, path))
    }

    /// The workload's own text, with its comments if it can be kept.
    pub fn text_of(&self, candidate: &Candidate, write: Writer) -> String {
        self.item(candidate)
            .map(|item| self.text(item, write))
            .unwrap_or_default()
    }

    pub(super) fn text(&self, item: &Item, write: Writer) -> String {
        let holds_it = |other: &&Rc<Manifest>| other.items().any(|own| std::ptr::eq(own, item));
        let manifest = self.others.iter().find(holds_it).unwrap_or(&self.manifest);
        text::of_item(manifest, item, write)
    }

    pub(super) fn item(&self, candidate: &Candidate) -> Option<&Item> {
        self.manifest.items().nth(candidate.item)
    }

    /// The objects of this file and of the supporting ones.
    pub(super) fn items(&self) -> impl Iterator<Item = &Item> {
        let manifests = std::iter::once(&self.manifest).chain(&self.others);
        manifests.flat_map(|manifest| manifest.items())
    }

    /// The objects of every file.
    pub(super) fn all_items(&self) -> impl Iterator<Item = &Item> {
        let of_peers = self.peers.iter().flat_map(|manifest| manifest.items());
        self.items().chain(of_peers)
    }

    pub(super) fn has_limit_range(&self) -> bool {
        self.items()
            .any(|item| item.doc.text("kind") == "LimitRange")
    }
}

/// A Deployment's own ReplicaSets come along in `kubectl get all -o yaml`.
fn is_version_of_its_owner(kind: SetKind, doc: &Value) -> bool {
    let owners = doc.list("metadata.ownerReferences").iter();
    owners
        .filter_map(|owner| SetKind::named(owner.text("kind")))
        .any(|owner| owner.profile().version_kind == Some(kind))
}

pub(super) fn is_kustomization(item: &Item) -> bool {
    item.doc.text("kind") == "Kustomization"
}
