//! What can refuse a pod: a missing ServiceAccount, a ResourceQuota, or the playground's own limit.

use super::{Cluster, Naming, Pod, Target};
use crate::api::{Json, PodSpec, Resources, quantity};
use crate::model::{Excess, PodId, PodRefusal, RefusalCause, SetId, Unstated, limits};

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
            ("requests", resource) | ("", resource @ ("cpu" | "memory"))
                if resource != "storage" =>
            {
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
        self.usage
            .entry(pod.namespace.clone())
            .or_default()
            .add(&pod.template.spec, sign.into());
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
        self.refused
            .iter()
            .copied()
            .for_each(|set| self.agenda.await_timer(Target::Set(set)));
    }

    pub(super) fn admit_pod(&self, pod: &Pod) -> Result<(), PodRefusal> {
        if self.live_pods >= limits::LIVE_PODS {
            return Err(PodRefusal {
                pod: pod.name(),
                cause: RefusalCause::TooManyPods,
            });
        }

        let account = &pod.template.spec.service_account;
        if !account.is_empty()
            && self
                .object_named("ServiceAccount", &pod.namespace, account)
                .is_none()
        {
            let is_generated = matches!(pod.naming, Naming::Generated { .. });
            return Err(PodRefusal {
                pod: if is_generated {
                    format!("{}-", pod.stem)
                } else {
                    pod.name()
                },
                cause: RefusalCause::MissingServiceAccount {
                    namespace: pod.namespace.to_string(),
                    account: account.clone(),
                },
            });
        }

        let quotas = self.quotas.iter().map(|quota| &self[*quota]);
        let mut binding = quotas.filter(|quota| !quota.gone && quota.namespace == pod.namespace);
        let exceeded =
            binding.find_map(|quota| self.exceeds(pod, &quota.name, quota.doc.at("spec")));
        exceeded.map_or(Ok(()), |cause| {
            Err(PodRefusal {
                pod: pod.name(),
                cause,
            })
        })
    }

    fn exceeds(&self, pod: &Pod, quota: &str, spec: &serde_json::Value) -> Option<RefusalCause> {
        if spec.has("scopes") || spec.has("scopeSelector") {
            return None;
        }
        let usage = self.usage_in(&pod.namespace);
        let mut asked = Usage::default();
        asked.add(&pod.template.spec, 1);

        let mut unstated = Vec::new();
        let mut excesses = Vec::new();
        for (name, limit) in quantity::resources(spec.at("hard")).iter() {
            let (Some(requested), Some(used)) = (asked.of(name), usage.of(name)) else {
                continue;
            };
            let resource = name.rsplit('.').next().unwrap_or_default();
            let lacking = pod.template.spec.containers.iter().filter(|container| {
                let given = if name.starts_with("limits.") {
                    &container.limits
                } else {
                    &container.requests
                };
                ["cpu", "memory"].contains(&resource) && given.get(resource).is_none()
            });
            let containers: Vec<String> = lacking.map(|container| container.name.clone()).collect();
            if !containers.is_empty() {
                unstated.push(Unstated {
                    resource: name.clone(),
                    containers,
                });
            } else if requested > 0 && used.saturating_add(requested) > *limit {
                excesses.push(Excess {
                    resource: name.clone(),
                    requested,
                    used,
                    limit: *limit,
                });
            }
        }

        if !unstated.is_empty() {
            return Some(RefusalCause::QuotaNeedsResources {
                quota: quota.to_owned(),
                unstated,
            });
        }
        (!excesses.is_empty()).then(|| RefusalCause::QuotaExceeded {
            quota: quota.to_owned(),
            excesses,
        })
    }
}
