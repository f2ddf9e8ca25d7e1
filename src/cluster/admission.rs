//! What can refuse a pod: a missing ServiceAccount, a ResourceQuota, or the playground's own limit.

use super::tally::Count;
use super::{Cluster, Naming, Object, Pod, Target};
use crate::api::{Json, PodSpec, Resources, quantity};
use crate::model::{Excess, PodId, PodRefusal, RefusalCause, SetId, Unstated, limits};

/// What a namespace's pods hold. Terminating ones count.
#[derive(Clone, Default)]
pub struct Usage {
    pods: u32,
    requests: Resources,
    limits: Resources,
}

impl Usage {
    fn count(&mut self, spec: &PodSpec, count: Count) {
        count.apply(&mut self.pods);
        self.requests.add(&spec.requests, count.sign());
        self.limits.add(&spec.limits, count.sign());
    }

    /// In thousandths, under a quota's name for it. `None` for what is not about pods.
    pub fn of(&self, name: &str) -> Option<i64> {
        match name.split_once('.').unwrap_or(("", name)) {
            (_, "pods" | "count/pods") => Some(i64::from(self.pods) * 1000),
            ("requests", "storage") => None,
            ("requests", resource) | ("", resource @ ("cpu" | "memory")) => {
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

    pub(super) fn count_usage(&mut self, id: PodId, count: Count) {
        let pod = &self.pods[id.index()];
        let usage = self.usage.entry(pod.namespace.clone()).or_default();
        usage.count(&pod.template.spec, count);
        count.apply(&mut self.live_pods);

        if count == Count::Out {
            self.await_retries();
        }
    }

    /// Notes that a set is retrying a refused pod, so that the run waits for it once there is hope.
    pub fn note_refusal(&mut self, set: SetId) {
        self.refused.insert(set);
    }

    pub fn clear_refusal(&mut self, set: SetId) {
        self.refused.remove(&set);
    }

    /// Something was freed, so the run must see whether the next retries succeed.
    pub(super) fn await_retries(&mut self) {
        for set in &self.refused {
            self.agenda.await_timer(Target::Set(*set));
        }
    }

    pub(super) fn admit_pod(&self, pod: &Pod) -> Result<(), PodRefusal> {
        if self.live_pods >= limits::LIVE_PODS {
            return Err(PodRefusal {
                pod: pod.name(),
                cause: RefusalCause::TooManyPods,
            });
        }
        self.check_account(pod)?;

        let cause = self
            .quotas
            .iter()
            .map(|quota| &self[*quota])
            .filter(|quota| !quota.gone && quota.namespace == pod.namespace)
            .find_map(|quota| self.quota_refusal(pod, quota));
        match cause {
            Some(cause) => Err(PodRefusal {
                pod: pod.name(),
                cause,
            }),
            None => Ok(()),
        }
    }

    fn check_account(&self, pod: &Pod) -> Result<(), PodRefusal> {
        let account = &pod.template.spec.service_account;
        if account.is_empty()
            || self
                .object_named("ServiceAccount", &pod.namespace, account)
                .is_some()
        {
            return Ok(());
        }

        // The API server checks this before it generates a name.
        let name = match pod.naming {
            Naming::Generated { .. } => format!("{}-", pod.stem),
            Naming::Exact | Naming::Ordinal(_) => pod.name(),
        };
        Err(PodRefusal {
            pod: name,
            cause: RefusalCause::MissingServiceAccount {
                namespace: pod.namespace.to_string(),
                account: account.clone(),
            },
        })
    }

    fn quota_refusal(&self, pod: &Pod, quota: &Object) -> Option<RefusalCause> {
        // Scoped quotas are not simulated.
        if quota.doc.has("spec.scopes") || quota.doc.has("spec.scopeSelector") {
            return None;
        }

        let usage = self.usage_in(&pod.namespace);
        let mut asked = Usage::default();
        asked.count(&pod.template.spec, Count::In);

        let mut unstated = Vec::new();
        let mut excesses = Vec::new();
        for (name, &limit) in quantity::resources(quota.doc.at("spec.hard")).iter() {
            let Some((requested, used)) = asked.of(name).zip(usage.of(name)) else {
                continue;
            };
            let resource = name.clone();
            let containers = containers_without(&pod.template.spec, name);
            if !containers.is_empty() {
                unstated.push(Unstated {
                    resource,
                    containers,
                });
            } else if requested > 0 && used.saturating_add(requested) > limit {
                excesses.push(Excess {
                    resource,
                    requested,
                    used,
                    limit,
                });
            }
        }

        let quota = quota.name.to_string();
        if !unstated.is_empty() {
            Some(RefusalCause::QuotaNeedsResources { quota, unstated })
        } else if !excesses.is_empty() {
            Some(RefusalCause::QuotaExceeded { quota, excesses })
        } else {
            None
        }
    }
}

/// The containers that don't state what a quota counts. Only CPU and memory must be stated.
fn containers_without(spec: &PodSpec, counted: &str) -> Vec<String> {
    let resource = counted.rsplit('.').next().unwrap_or_default();
    if !["cpu", "memory"].contains(&resource) {
        return Vec::new();
    }

    let mut names = Vec::new();
    for container in &spec.containers {
        let stated = if counted.starts_with("limits.") {
            &container.limits
        } else {
            &container.requests
        };
        if stated.get(resource).is_none() {
            names.push(container.name.clone());
        }
    }
    names
}
