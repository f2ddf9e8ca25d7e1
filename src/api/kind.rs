//! The kinds that a cluster serves, and the names that kubectl knows them by.

use crate::model::text::nearest;
use std::rc::Rc;

/// Kind, apiVersions (the preferred one first), short name, and `cluster` if it has no namespace.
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
    pub group: String,
    pub versions: Vec<String>,
    pub plural: String,
    pub short: String,
    pub namespaced: bool,
}

thread_local! {
    static KINDS: Vec<Rc<Kind>> = SERVED.lines().map(|line| {
        let mut words = line.split(' ');
        let mut word = || words.next().unwrap_or_default();
        Rc::new(Kind::new(word(), word(), word(), word().is_empty()))
    }).collect();
}

impl Kind {
    fn new(name: &str, versions: &str, short: &str, namespaced: bool) -> Self {
        let singular = name.to_ascii_lowercase();
        let plural = match singular.strip_suffix("cy") {
            Some(stem) => format!("{stem}cies"),
            None if singular.ends_with("ss") => singular + "es",
            None if singular.ends_with('s') => singular,
            None => singular + "s",
        };
        let group = versions
            .split_once('/')
            .map_or("", |(group, _)| group)
            .to_owned();
        let versions = versions.split(',').map(str::to_owned).collect();
        Self {
            name: name.to_owned(),
            group,
            versions,
            plural,
            short: short.to_owned(),
            namespaced,
        }
    }

    /// A kind that the engine itself names.
    pub fn named(name: &str) -> Rc<Self> {
        Self::find(&|kind| kind.name == name)
            .unwrap_or_else(|| Rc::new(Self::new(name, "v1", "", true)))
    }

    pub fn find(test: &dyn Fn(&Self) -> bool) -> Option<Rc<Self>> {
        KINDS.with(|kinds| kinds.iter().find(|kind| test(kind)).cloned())
    }

    /// The kind of a document. One from an unknown group counts as a custom resource.
    /// The error is the field at fault and the likely mend.
    pub fn of(api_version: &str, name: &str) -> Result<Rc<Self>, (&'static str, Option<String>)> {
        if let Some(kind) =
            Self::find(&|kind| kind.name == name && kind.versions.iter().any(|v| v == api_version))
        {
            return Ok(kind);
        }
        let custom = Self::new(name, api_version, "", true);
        match Self::find(&|kind| kind.name == name) {
            Some(kind) if kind.group == custom.group || !custom.group.contains('.') => Err((
                "apiVersion",
                Some(format!(
                    "Kubernetes 1.34 serves {name} as `{}`",
                    kind.versions[0]
                )),
            )),
            _ if custom.group.contains('.') => Ok(Rc::new(custom)),
            _ => {
                let known = nearest(
                    name,
                    &mut SERVED.lines().filter_map(|line| line.split(' ').next()),
                );
                Err((
                    "kind",
                    known.map(|known| format!("did you mean `{known}`?")),
                ))
            }
        }
    }

    /// Whether a command line's `deploy`, `deployments` or `deployment.apps` means this kind.
    pub fn answers_to(&self, word: &str) -> bool {
        let (name, group) = word.split_once('.').unwrap_or((word, &self.group));
        let is_named = [&self.name, &self.plural, &self.short]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name));
        is_named && !["", "-"].contains(&name) && group.trim_start_matches("v1.") == self.group
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name && !self.short.is_empty()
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
