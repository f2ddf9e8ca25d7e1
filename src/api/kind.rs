//! The kinds that a cluster serves, and the names that kubectl knows them by.

use crate::model::text::nearest;
use std::rc::Rc;

/// Kind, apiVersions (the preferred one first), short name or `-`, and `cluster` if it has no namespace.
const SERVED: &str = "\
Pod v1 po
Service v1 svc
Deployment apps/v1 deploy
ReplicaSet apps/v1 rs
StatefulSet apps/v1 sts
DaemonSet apps/v1 ds
ControllerRevision apps/v1 -
EndpointSlice discovery.k8s.io/v1 -
Endpoints v1 ep
Event v1 ev
Node v1 no cluster
Namespace v1 ns cluster
ConfigMap v1 cm
Secret v1 -
ServiceAccount v1 sa
ResourceQuota v1 quota
LimitRange v1 limits
PersistentVolumeClaim v1 pvc
PersistentVolume v1 pv cluster
ReplicationController v1 rc
PodTemplate v1 -
HorizontalPodAutoscaler autoscaling/v2,autoscaling/v1 hpa
PodDisruptionBudget policy/v1 pdb
Ingress networking.k8s.io/v1 ing
IngressClass networking.k8s.io/v1 - cluster
NetworkPolicy networking.k8s.io/v1 netpol
HTTPRoute gateway.networking.k8s.io/v1,gateway.networking.k8s.io/v1beta1 -
Job batch/v1 -
CronJob batch/v1 cj
Role rbac.authorization.k8s.io/v1 -
RoleBinding rbac.authorization.k8s.io/v1 -
ClusterRole rbac.authorization.k8s.io/v1 - cluster
ClusterRoleBinding rbac.authorization.k8s.io/v1 - cluster
StorageClass storage.k8s.io/v1 sc cluster
CSIDriver storage.k8s.io/v1 - cluster
PriorityClass scheduling.k8s.io/v1 pc cluster
CustomResourceDefinition apiextensions.k8s.io/v1 crd cluster
APIService apiregistration.k8s.io/v1 - cluster
MutatingWebhookConfiguration admissionregistration.k8s.io/v1 - cluster
ValidatingWebhookConfiguration admissionregistration.k8s.io/v1 - cluster";

#[derive(Debug, PartialEq)]
pub struct Kind {
    pub name: String,
    /// Empty for the core group.
    pub group: String,
    /// Whole apiVersions, the preferred one first.
    pub versions: Vec<String>,
    pub plural: String,
    short: Option<&'static str>,
    pub namespaced: bool,
    built_in: bool,
}

/// Why a document's `apiVersion` and `kind` name nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum UnknownKind {
    /// The kind exists, under another apiVersion.
    WrongVersion(Rc<Kind>),
    /// Probably a misspelling of this kind.
    Misspelt(&'static str),
    NoMatch,
}

thread_local! {
    static KINDS: Vec<Rc<Kind>> = SERVED.lines().map(Kind::from_table).map(Rc::new).collect();
}

impl Kind {
    fn from_table(line: &'static str) -> Self {
        let columns: Vec<&str> = line.split(' ').collect();
        Self {
            short: Some(columns[2]).filter(|short| *short != "-"),
            namespaced: columns.get(3) != Some(&"cluster"),
            built_in: true,
            ..Self::custom(columns[0], columns[1])
        }
    }

    fn custom(name: &str, versions: &str) -> Self {
        let group = versions.split_once('/').map_or("", |(group, _)| group);
        Self {
            name: name.to_owned(),
            group: group.to_owned(),
            versions: versions.split(',').map(str::to_owned).collect(),
            plural: plural(name),
            short: None,
            namespaced: true,
            built_in: false,
        }
    }

    /// A kind that the engine itself names.
    pub fn named(name: &str) -> Rc<Self> {
        Self::find(&|kind| kind.name == name).unwrap_or_else(|| Rc::new(Self::custom(name, "v1")))
    }

    /// The first built-in kind that passes a test.
    pub fn find(test: &dyn Fn(&Self) -> bool) -> Option<Rc<Self>> {
        KINDS.with(|kinds| kinds.iter().find(|kind| test(kind)).cloned())
    }

    /// The kind of a document. One from an unknown group counts as a custom resource.
    pub fn resolve(api_version: &str, name: &str) -> Result<Rc<Self>, UnknownKind> {
        let namesake = Self::find(&|kind| kind.name == name);
        if let Some(kind) = &namesake
            && kind.versions.iter().any(|version| version == api_version)
        {
            return Ok(kind.clone());
        }

        // A custom resource's group always has a dot in it.
        let custom = Self::custom(name, api_version);
        let may_be_custom = custom.group.contains('.');
        match namesake {
            Some(kind) if kind.group == custom.group || !may_be_custom => {
                Err(UnknownKind::WrongVersion(kind))
            }
            _ if may_be_custom => Ok(Rc::new(custom)),
            _ => {
                let names = SERVED.lines().filter_map(|line| line.split(' ').next());
                Err(nearest(name, names).map_or(UnknownKind::NoMatch, UnknownKind::Misspelt))
            }
        }
    }

    /// Whether a command line's `deploy`, `deployments` or `deployment.apps` means this kind.
    pub fn answers_to(&self, word: &str) -> bool {
        let (name, group) = word.split_once('.').unwrap_or((word, &self.group));
        let mut own_names = [self.name.as_str(), &self.plural]
            .into_iter()
            .chain(self.short);
        own_names.any(|own| own.eq_ignore_ascii_case(name))
            && group.trim_start_matches("v1.") == self.group
    }

    /// Whether it is the built-in kind of that name, and not a custom resource that is called the same.
    pub fn is(&self, name: &str) -> bool {
        self.built_in && self.name == name
    }

    pub fn is_built_in(&self) -> bool {
        self.built_in
    }

    /// `deployment.apps`.
    pub fn qualified(&self) -> String {
        self.with_group(&self.name.to_ascii_lowercase())
    }

    /// `deployments.apps`.
    pub fn qualified_plural(&self) -> String {
        self.with_group(&self.plural)
    }

    fn with_group(&self, word: &str) -> String {
        if self.group.is_empty() {
            word.to_owned()
        } else {
            format!("{word}.{}", self.group)
        }
    }
}

fn plural(name: &str) -> String {
    let singular = name.to_ascii_lowercase();
    match singular.strip_suffix("cy") {
        Some(stem) => format!("{stem}cies"),
        None if singular.ends_with("ss") => singular + "es",
        None if singular.ends_with('s') => singular,
        None => singular + "s",
    }
}

impl UnknownKind {
    /// The document's key that is at fault.
    pub fn field(&self) -> &'static str {
        match self {
            Self::WrongVersion(_) => "apiVersion",
            Self::Misspelt(_) | Self::NoMatch => "kind",
        }
    }

    /// The likely fix.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::WrongVersion(kind) => Some(format!(
                "Kubernetes 1.34 serves {} as `{}`",
                kind.name, kind.versions[0]
            )),
            Self::Misspelt(name) => Some(format!("did you mean `{name}`?")),
            Self::NoMatch => None,
        }
    }
}
