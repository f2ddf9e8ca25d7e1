//! Which objects a command means: by type and name, by selector, or by file.

use super::args::Args;
use super::{Call, Error, Outcome, flag};
use crate::api::{Json, Kind, Selector};
use crate::cluster::{Cluster, Ref};
use crate::model::{SetId, order, random};
use std::rc::Rc;

/// What `kubectl get all` lists.
const ALL: [&str; 9] = [
    "pods",
    "services",
    "daemonsets",
    "deployments",
    "replicasets",
    "statefulsets",
    "horizontalpodautoscalers",
    "cronjobs",
    "jobs",
];

/// The label that ties an EndpointSlice to its Service.
pub const SERVICE_NAME: &str = "kubernetes.io/service-name";

/// An object that a command names.
#[derive(Clone)]
pub struct Found {
    pub kind: Rc<Kind>,
    pub namespace: Rc<str>,
    pub name: String,
    /// For an EndpointSlice or Endpoints, its Service.
    pub target: Ref,
}

/// An object that is asked for by name, and may not exist.
struct Wanted {
    kind: Rc<Kind>,
    namespace: String,
    name: String,
}

impl Found {
    pub fn of(cluster: &Cluster, target: Ref) -> Self {
        match target {
            Ref::Pod(id) => Self {
                kind: Kind::named("Pod"),
                namespace: cluster[id].namespace.clone(),
                name: cluster[id].name(),
                target,
            },
            Ref::Object(id) => Self {
                kind: cluster[id].kind.clone(),
                namespace: cluster[id].namespace.clone(),
                name: cluster[id].name.to_string(),
                target,
            },
        }
    }

    /// `deployment.apps/web`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.kind.qualified(), self.name)
    }

    pub fn set(&self, cluster: &Cluster) -> Option<SetId> {
        match self.target {
            Ref::Object(id) => cluster[id].set(),
            Ref::Pod(_) => None,
        }
    }

    /// Whether it is worked out from a Service rather than stored.
    pub fn is_derived(&self) -> bool {
        is_derived(&self.kind)
    }
}

fn is_derived(kind: &Kind) -> bool {
    kind.is("EndpointSlice") || kind.is("Endpoints")
}

/// The value of `-l`. Without one, everything matches.
pub fn selector(args: &Args) -> Outcome<Selector> {
    Selector::parse(args.value(flag::SELECTOR).unwrap_or_default()).map_err(Error::usage)
}

/// The objects of a kind, in one namespace or all, sorted by namespace and name.
pub fn list(
    cluster: &Cluster,
    kind: &Rc<Kind>,
    namespace: Option<&str>,
    selector: &Selector,
) -> Vec<Found> {
    let mut all = Vec::new();
    for target in stored(cluster, kind) {
        let mut found = Found {
            kind: kind.clone(),
            ..Found::of(cluster, target)
        };
        let mut labels = if selector.0.is_empty() {
            Default::default()
        } else {
            cluster.labels_of(target)
        };
        if kind.is("EndpointSlice") {
            labels.insert(SERVICE_NAME.into(), found.name.clone());
            let suffix = random::name_suffix(random::hash(&found.name), 0);
            found.name = format!("{}-{suffix}", found.name);
        }

        let is_in_scope =
            !kind.namespaced || namespace.is_none_or(|wanted| wanted == &*found.namespace);
        if is_in_scope && selector.matches(&labels) {
            all.push(found);
        }
    }

    order::sort_by(&mut all, |a, b| {
        (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name))
    });
    all
}

/// What the store holds for the objects of a kind.
fn stored(cluster: &Cluster, kind: &Kind) -> Vec<Ref> {
    if kind.name == "Pod" {
        return cluster.all_pods().map(|(id, _)| Ref::Pod(id)).collect();
    }

    let objects = if is_derived(kind) {
        let mut services = cluster.objects_of(&Kind::named("Service"));
        services.retain(|id| cluster[*id].doc.has("spec.selector"));
        services
    } else {
        cluster.objects_of(kind)
    };
    objects.into_iter().map(Ref::Object).collect()
}

/// The operand of a command like `get pods`, which gives types and no name.
pub fn bare_types(args: &Args) -> Option<&str> {
    match args.words.as_slice() {
        [types] if !types.contains('/') => Some(types),
        _ => None,
    }
}

impl Call<'_> {
    pub(super) fn namespace(&self, args: &Args) -> String {
        args.value(flag::NAMESPACE)
            .or(self.env.namespace.as_deref())
            .unwrap_or("default")
            .to_owned()
    }

    /// The namespace to list, or `None` for all.
    pub(super) fn scope(&self, args: &Args) -> Option<String> {
        (!args.on(flag::ALL_NAMESPACES)).then(|| self.namespace(args))
    }

    /// The kinds in `deploy,rs` or `all`.
    pub(super) fn kinds_called(&self, types: &str) -> Outcome<Vec<Rc<Kind>>> {
        let mut words = Vec::new();
        for word in types.split(',') {
            match word {
                "all" => words.extend(ALL),
                _ => words.push(word),
            }
        }
        words
            .into_iter()
            .map(|word| self.kind_called(word))
            .collect()
    }

    fn kind_called(&self, word: &str) -> Outcome<Rc<Kind>> {
        let custom = || {
            let mut kinds = self.cluster.objects.iter().map(|object| &object.kind);
            kinds.find(|kind| kind.answers_to(word)).cloned()
        };
        Kind::find(&|kind| kind.answers_to(word))
            .or_else(custom)
            .ok_or_else(|| {
                Error::Usage(format!(
                    "the server doesn't have a resource type \"{word}\""
                ))
            })
    }

    /// As [`Self::targets`], but a bare type stands for all objects of that type.
    pub(super) fn targets_or_all(&mut self, args: &Args) -> Outcome<Vec<Found>> {
        match bare_types(args) {
            Some(types) => self.listed(args, types),
            None => self.targets(args),
        }
    }

    /// The objects that a command names. A missing one is reported, and the rest are given.
    pub(super) fn targets(&mut self, args: &Args) -> Outcome<Vec<Found>> {
        let selector = selector(args)?;
        let selects = args.on(flag::ALL) || args.has(flag::SELECTOR);
        if let Some(types) = bare_types(args)
            && selects
        {
            return self.listed(args, types);
        }

        let wanted = if args.words.is_empty() && args.has(flag::FILENAME) {
            self.wanted_by_file(args)?
        } else {
            self.wanted_by_name(args)?
        };
        if !args.words.is_empty() && (selects || args.on(flag::ALL_NAMESPACES)) {
            return Err(Error::usage(
                "name cannot be provided when a selector, --all or --all-namespaces is specified",
            ));
        }

        let mut all = Vec::new();
        for one in wanted {
            match self.look_up(&one, &selector) {
                Some(found) => all.push(found),
                None if args.on(flag::IGNORE_NOT_FOUND) => {}
                None => self.out.report(Error::not_found(&one.kind, &one.name)),
            }
        }
        Ok(all)
    }

    fn listed(&self, args: &Args, types: &str) -> Outcome<Vec<Found>> {
        let selector = selector(args)?;
        let scope = self.scope(args);
        let kinds = self.kinds_called(types)?;
        let each = kinds
            .iter()
            .flat_map(|kind| list(self.cluster, kind, scope.as_deref(), &selector));
        Ok(each.collect())
    }

    fn wanted_by_file(&mut self, args: &Args) -> Outcome<Vec<Wanted>> {
        let each = self.inputs(args)?.into_iter().map(|input| Wanted {
            namespace: input.namespace().to_owned(),
            name: input.name().to_owned(),
            kind: input.kind,
        });
        Ok(each.collect())
    }

    /// From `TYPE/NAME…` or `TYPE NAME…`.
    fn wanted_by_name(&self, args: &Args) -> Outcome<Vec<Wanted>> {
        let wanted = |kind: Rc<Kind>, name: &str| Wanted {
            kind,
            namespace: self.namespace(args),
            name: name.to_owned(),
        };
        let Some((first, names)) = args.words.split_first() else {
            return Err(Error::usage(
                "name what to act on, such as `deployment/web`, or give a file with -f",
            ));
        };

        let mut all = Vec::new();
        if first.contains('/') {
            for word in &args.words {
                let Some((kind, name)) = word.split_once('/') else {
                    return Err(Error::usage(
                        "arguments in resource/name form must all have that form",
                    ));
                };
                all.push(wanted(self.kind_called(kind)?, name));
            }
            return Ok(all);
        }

        if names.iter().any(|name| name.contains('/')) {
            return Err(Error::usage(
                "there is no need to specify a resource type as a separate argument \
                 when passing arguments in resource/name form",
            ));
        }
        for kind in self.kinds_called(first)? {
            all.extend(names.iter().map(|name| wanted(kind.clone(), name)));
        }
        if names.is_empty() {
            return Err(Error::usage(
                "resource(s) were provided, but no name was specified",
            ));
        }
        Ok(all)
    }

    fn look_up(&self, wanted: &Wanted, selector: &Selector) -> Option<Found> {
        let Wanted {
            kind,
            namespace,
            name,
        } = wanted;
        if is_derived(kind) {
            let all = list(self.cluster, kind, Some(namespace), selector);
            return all.into_iter().find(|found| found.name == *name);
        }
        let target = self.cluster.find(kind, namespace, name)?;
        Some(Found::of(self.cluster, target))
    }
}
