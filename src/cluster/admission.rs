//! What can refuse a pod: a missing ServiceAccount, a ResourceQuota, or the playground's own limit.

use super::{Cluster, Naming, Pod, Target};
use crate::api::{Json, PodSpec, Resources, quantity};
use crate::model::{PodId, SetId, limits};

/// What a namespace's pods hold. Terminating ones count.
#[derive(Clone, Default)]
pub struct Usage {
    pods: i64,
    requests: Resources,
    limits: Resources,
}

impl Usage {
    fn add(&mut self, spec: &PodSpec, sign: i64) {
        self.pods += sign;
        self.requests.add(&spec.requests, sign);
        self.limits.add(&spec.limits, sign);
    }

    /// In thousandths, under a quota's name for it. `None` for what is not about pods.
    pub fn of(&self, name: &str) -> Option<i64> {
        match name.split_once('.').unwrap_or(("", name)) {
            (_, "pods" | "count/pods") => Some(self.pods * 1000),
            ("requests", resource) | ("", resource @ ("cpu" | "memory")) if resource != "storage" => {
                Some(self.requests.amount(resource))
            }
            ("limits", resource) => Some(self.limits.amount(resource)),
            _ => None,
        }
    }
}

impl Cluster {
    pub fn usage_in(&self, namespace: &str) -> Usage {
        self.usage.get(namespace).cloned().unwrap_or_default()
    }

    pub(super) fn account(&mut self, id: PodId, sign: i32) {
        let pod = &self.pods[id.index()];
        self.usage.entry(pod.namespace.clone()).or_default().add(&pod.template.spec, sign.into());
        self.live_pods = self.live_pods.wrapping_add_signed(sign);
        if sign < 0 {
            self.await_retries();
        }
    }

    pub fn note_refusal(&mut self, set: SetId, refused: bool) {
        if refused {
            self.refused.insert(set);
        } else {
            self.refused.remove(&set);
        }
    }

    /// Something was freed, so the run must see whether the next retries succeed.
    pub(super) fn await_retries(&mut self) {
        self.refused.iter().copied().for_each(|set| self.agenda.await_timer(Target::Set(set)));
    }

    pub(super) fn admit_pod(&self, pod: &Pod) -> Result<(), String> {
        let (account, namespace) = (&pod.template.spec.service_account, &pod.namespace);
        let forbidden = |name: String, cause: String| Err(format!("pods \"{name}\" is forbidden: {cause}"));
        if self.live_pods >= limits::LIVE_PODS {
            return forbidden(pod.name(), format!("over the playground's limit of {} pods at once", limits::LIVE_PODS));
        }
        if !account.is_empty() && self.object_named("ServiceAccount", namespace, account).is_none() {
            let name =
                if matches!(pod.naming, Naming::Generated { .. }) { format!("{}-", pod.stem) } else { pod.name() };
            let cause = format!("serviceaccount \"{account}\" not found");
            return forbidden(name, format!("error looking up service account {namespace}/{account}: {cause}"));
        }
        let quotas = self.quotas.iter().map(|quota| &self[*quota]);
        let mut binding = quotas.filter(|quota| !quota.gone && quota.namespace == *namespace);
        let exceeded = binding.find_map(|quota| self.exceeds(pod, &quota.name, quota.doc.at("spec")));
        exceeded.map_or(Ok(()), |cause| forbidden(pod.name(), cause))
    }

    fn exceeds(&self, pod: &Pod, quota: &str, spec: &serde_json::Value) -> Option<String> {
        if spec.has("scopes") || spec.has("scopeSelector") {
            return None;
        }
        let (used, mut asked) = (self.usage_in(&pod.namespace), Usage::default());
        asked.add(&pod.template.spec, 1);
        let (mut unspecified, mut over) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()]);
        for (name, hard) in quantity::resources(spec.at("hard")).iter() {
            let (Some(asked), Some(used)) = (asked.of(name), used.of(name)) else { continue };
            let resource = name.rsplit('.').next().unwrap_or_default();
            let lacking = pod.template.spec.containers.iter().filter(|container| {
                let given = if name.starts_with("limits.") { &container.limits } else { &container.requests };
                ["cpu", "memory"].contains(&resource) && given.get(resource).is_none()
            });
            let lacking: Vec<&str> = lacking.map(|container| container.name.as_str()).collect();
            if !lacking.is_empty() {
                unspecified.push(format!("{name} for: {}", lacking.join(",")));
            } else if asked > 0 && used.saturating_add(asked) > *hard {
                for (list, amount) in over.iter_mut().zip([asked, used, *hard]) {
                    list.push(format!("{name}={}", quantity::of(name, amount)));
                }
            }
        }
        if !unspecified.is_empty() {
            return Some(format!("failed quota: {quota}: must specify {}", unspecified.join("; ")));
        }
        let [requested, used, limited] = over.map(|list| list.join(","));
        (!requested.is_empty())
            .then(|| format!("exceeded quota: {quota}, requested: {requested}, used: {used}, limited: {limited}"))
    }
}
