//! Pods that may not go, and pods that are killed as they go.

use super::Review;
use crate::api::pod_spec::Hook;
use crate::cluster::Template;
use crate::insight::{Evidence, Finding, Fix, Rule};
use crate::model::{Fault, Millis, PodEvent, Removal, SECOND};

/// What a longer grace period leaves to spare, in seconds.
const GRACE_MARGIN: u32 = 5;

/// How long the preStop hook of a template's container takes.
pub(super) fn hook_time(template: &Template, container: usize) -> Millis {
    match template.spec.containers[container].pre_stop {
        Hook::None => 0,
        Hook::Sleep(time) => time,
        Hook::Opaque => template.behaviours[container].hook,
    }
}

impl Review<'_> {
    pub(super) fn budget_blocks_drain(&self) -> Option<Finding> {
        let mut evicted = Vec::new();
        for (_, pod, event) in self.pod_events().rev() {
            match *event {
                PodEvent::Deleted {
                    why: Removal::Evicted,
                    ..
                } => evicted.push(pod),
                PodEvent::EvictionRefused {
                    budget,
                    healthy,
                    needed,
                } if !evicted.contains(&pod) => {
                    let rule = Rule::BudgetBlocksDrain {
                        budget,
                        pod,
                        healthy,
                        needed,
                    };
                    let replicas = needed.max(self.set.replicas) + 1;
                    let finding = self.finding(rule).shown_by(Evidence::Budgets);
                    return Some(finding.offering([Fix::AddReplicas { replicas }]));
                }
                _ => {}
            }
        }
        None
    }

    /// A pod that a person gave less than its grace period does not count.
    pub(super) fn killed_at_grace(&self) -> Option<Finding> {
        let cluster = self.run.cluster();
        let mut killed = self.pod_events().filter_map(|(_, pod, event)| {
            let pod = &cluster[pod];
            let grace = pod.template.spec.grace;
            matches!(*event, PodEvent::Gone { killed: true, took } if took == grace).then_some(pod)
        });
        let pod = killed.next()?;

        let times = pod.containers.iter().enumerate().map(|(index, container)| {
            let behaviour = container.behaviour;
            let stop = (behaviour.fault != Fault::IgnoreSigterm).then_some(behaviour.stop);
            (hook_time(&pod.template, index), stop)
        });
        let (hook, stop) =
            times.max_by_key(|(hook, stop)| stop.map_or(Millis::MAX, |stop| hook + stop))?;

        let rule = Rule::KilledAtGrace {
            pods: killed.count() as u32 + 1,
            grace: pod.template.spec.grace,
            hook,
            stop,
        };
        let fix = stop.map(|stop| Fix::LengthenGrace {
            seconds: (hook + stop).div_ceil(SECOND) as u32 + GRACE_MARGIN,
        });
        Some(self.finding(rule).shown_by(Evidence::Events).offering(fix))
    }
}
