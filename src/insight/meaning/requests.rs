//! What lies behind a failure of requests, where its fate alone would mislead.

use crate::api::pod_spec::Hook;
use crate::cluster::Pod;
use crate::model::{App, Fact, Millis, PodEvent};
use crate::scenario::Run;
use crate::traffic::{Fate, Flow};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Circumstance {
    /// A probe holds the restarted pod back, but the routers have not heard of that yet.
    Restarted,
    /// The pod has a preStop hook, which ended before the routers dropped it.
    HookEnded,
    /// The pod is terminating, and the routers have no other.
    LastEndpoint,
    /// Pods are Ready, and have been for long enough, but the Service or route leads to none of them.
    NotSelected,
    /// The routers have not heard yet of the pods that are Ready.
    NotRoutedYet,
}

impl Circumstance {
    /// As things stand when requests first meet this fate.
    pub fn of(run: &Run, flow: &Flow, fate: Fate) -> Option<Self> {
        let (at, stream) = flow.spans.iter().find_map(|(at, streams)| {
            Some((*at, streams.iter().find(|stream| stream.fate == fate)?))
        })?;
        let heard = at.saturating_sub(run.scenario.traffic.delay());
        let is_meant = |pod: &Pod| match stream.workload {
            Some(workload) => pod.workload == Some(workload),
            None => pod
                .workload
                .is_some_and(|id| flow.front.workloads.contains(&id)),
        };

        match fate {
            Fate::Lost(App::Booting) => {
                has_probed_restart(run, heard, at, &is_meant).then_some(Self::Restarted)
            }
            Fate::Lost(App::Stopping | App::Gone) => {
                let app = run.cluster()[stream.version?].template.spec.app();
                if !has_ready_pod(run, heard, &is_meant) {
                    Some(Self::LastEndpoint)
                } else {
                    (!matches!(app.pre_stop, Hook::None)).then_some(Self::HookEnded)
                }
            }
            Fate::NoEndpoint if has_ready_pod(run, at, &is_meant) => {
                Some(if has_ready_pod(run, heard, &is_meant) {
                    Self::NotSelected
                } else {
                    Self::NotRoutedYet
                })
            }
            _ => None,
        }
    }
}

fn has_probed_restart(
    run: &Run,
    from: Millis,
    to: Millis,
    is_meant: &dyn Fn(&Pod) -> bool,
) -> bool {
    let first = run.journal.partition_point(|entry| entry.at < from);
    let mut recent = run.journal[first..]
        .iter()
        .take_while(|entry| entry.at <= to);
    recent.any(|entry| match entry.fact {
        Fact::Pod {
            pod,
            event: PodEvent::Started { restarts: 1.., .. },
        } => {
            let pod = &run.cluster()[pod];
            let app = pod.template.spec.app();
            is_meant(pod) && app.readiness.or(app.startup).is_some()
        }
        _ => false,
    })
}

/// Whether a pod that is not terminating is Ready at that time.
fn has_ready_pod(run: &Run, time: Millis, is_meant: &dyn Fn(&Pod) -> bool) -> bool {
    let cluster = run.cluster();
    let mut is_ready = vec![false; cluster.pods.len()];
    for entry in run.journal.iter().take_while(|entry| entry.at <= time) {
        if let Fact::Look { pod, look } = entry.fact {
            let is_deleted = cluster[pod]
                .deletion()
                .is_some_and(|deletion| deletion.at <= time);
            is_ready[pod.index()] = look.ready && !is_deleted && is_meant(&cluster[pod]);
        }
    }
    is_ready.contains(&true)
}
