//! Why a workload makes no progress: from the budget that holds it to the root cause.

mod containers;
mod scheduling;

use super::mend::{Candidate, Finding, Goal};
use super::{Analysis, narration};
use crate::api::json::{from_labels, object};
use crate::api::{Amount, Json, Kind, SetKind, quantity};
use crate::cluster::{Cluster, NodeHealth, Set};
use crate::kubectl::shell::quote;
use crate::model::text::count;
use crate::model::{Fact, Millis, PodId, SECOND, SetId, Wait};
use crate::scenario::{Edit, Focus, Knob, POD};

/// A wait that ends by itself within this time is no stall.
const BRIEF: Millis = 30 * SECOND;

/// One workload at one moment of a run.
struct Case<'a> {
    analysis: &'a Analysis,
    cluster: &'a Cluster,
    id: SetId,
    set: &'a Set,
    focus: Focus,
    /// When a mend that is a command runs.
    now: Millis,
}

impl Analysis {
    /// `cluster` is this run's, at `time`.
    pub fn diagnose(&self, cluster: &Cluster, time: Millis, workload: SetId) -> Option<Finding> {
        let set = cluster.sets.get(workload.index())?;
        let wait = set.notes.wait.filter(|wait| !wait.is_manual())?;
        if self.resumes_by_itself(workload, time) {
            return None;
        }
        let case = Case {
            analysis: self,
            cluster,
            id: workload,
            set,
            focus: Focus::of(&self.run.scenario, set),
            now: time.next_multiple_of(SECOND),
        };
        let mut finding = case.root_cause(wait)?;
        if !matches!(wait, Wait::LastPods { .. }) {
            finding
                .chain
                .insert(0, narration::waiting(cluster, workload, wait).detail);
        } else if !set.notes.rolling {
            finding.chain.insert(
                0,
                format!(
                    "The rollout had completed, so no deadline runs. {} of {} are available.",
                    set.tally.available, set.replicas
                ),
            );
        }
        let line = case
            .focus
            .file()
            .zip(finding.field.as_ref())
            .and_then(|(file, field)| case.focus.line(&self.run.scenario, file, field));
        if let Some((line, last)) = line.zip(finding.chain.last_mut()) {
            *last = format!("{} (line {line}).", last.trim_end_matches('.'));
        }
        Some(finding)
    }

    fn resumes_by_itself(&self, workload: SetId, time: Millis) -> bool {
        let (track, journal) = (self.track(workload), &self.run.journal);
        let next_move = track
            .moves
            .get(track.moves.partition_point(|at| *at <= time))
            .copied();
        let Some(next) = next_move
            .into_iter()
            .chain(track.completed.filter(|at| *at > time))
            .min()
            .filter(|next| *next <= time + BRIEF)
        else {
            return false;
        };
        let until_then = journal[journal.partition_point(|entry| entry.at <= time)..]
            .iter()
            .take_while(|entry| entry.at <= next);
        !until_then
            .into_iter()
            .any(|entry| matches!(entry.fact, Fact::Command { .. }))
    }
}

fn finding(code: &'static str, title: &str, cause: String) -> Finding {
    Finding {
        code,
        title: title.to_owned(),
        chain: vec![cause],
        ..Finding::default()
    }
}

impl Finding {
    fn at(self, field: String) -> Self {
        Self {
            field: Some(field),
            ..self
        }
    }

    fn offering(mut self, candidates: impl IntoIterator<Item = Candidate>) -> Self {
        self.candidates.extend(candidates);
        self
    }
}

impl Case<'_> {
    fn root_cause(&self, wait: Wait) -> Option<Finding> {
        if let Some(refusal) = self.refusal() {
            return Some(refusal.offering(self.undo(None)));
        }
        let mut suspects = self.cluster.pods_of(self.id);
        suspects.retain(|pod| !self.cluster[*pod].available || !self.cluster[*pod].is_active());
        suspects.extend(if let Wait::Pod { pod, .. } = wait {
            Some(pod)
        } else {
            None
        });
        let (pod, mut found) = suspects
            .into_iter()
            .rev()
            .find_map(|pod| Some((pod, self.of_pod(pod)?)))?;
        found.command.get_or_insert(format!(
            "kubectl describe pod {}{}",
            self.cluster[pod].name(),
            self.set.namespace_flag()
        ));
        let is_outdated = self.cluster[pod].template.hash != self.set.template.hash;
        if self.set.kind == SetKind::StatefulSet
            && is_outdated
            && self.cluster[pod].is_active()
            && found.code != "lost-node"
        {
            found.chain.push("The template has moved on, but under OrderedReady the controller waits for this pod before it replaces any, this one included.".to_owned());
            (found.code, found.title, found.field) = (
                "stuck-rollback",
                "The broken pod blocks its own replacement".to_owned(),
                None,
            );
            found.candidates = vec![Candidate::run(
                "Delete the stuck pod",
                Goal::Complete,
                self.now,
                self.deletion(pod),
            )];
            return Some(found);
        }
        Some(found.offering(self.undo(Some(pod))))
    }

    fn of_pod(&self, id: PodId) -> Option<Finding> {
        let pod = &self.cluster[id];
        match pod.node.map(|node| &self.cluster[node]) {
            Some(node) if node.health == NodeHealth::Unreachable => {
                Some(self.lost_node(id, &node.name))
            }
            _ if !pod.is_active() => None,
            None => Some(self.unschedulable(pod, pod.misfit.as_ref()?)),
            Some(_) if self.cluster.awaiting_volumes.contains(&id) => Some(self.volume_busy(pod)),
            Some(_) => self.of_containers(pod),
        }
    }

    fn deletion(&self, pod: PodId) -> String {
        self.cluster
            .pod_command("kubectl delete pod", pod, " --wait=false")
    }

    fn undo(&self, stuck: Option<PodId>) -> Vec<Candidate> {
        let undo = format!("kubectl rollout undo {}", self.set.argument());
        match stuck.filter(|_| self.set.kind == SetKind::StatefulSet && !self.set.spec.parallel) {
            _ if self.set.versions.len() < 2 => Vec::new(),
            Some(pod) => vec![Candidate::run(
                "Roll back, and delete the stuck pod",
                Goal::Complete,
                self.now,
                format!("{undo} && {}", self.deletion(pod)),
            )],
            None => vec![Candidate::run("Roll back", Goal::Complete, self.now, undo)],
        }
    }

    /// Lets an old pod go before its replacement has to fit.
    fn make_room(&self) -> Candidate {
        let edits = vec![
            Edit::Turn(Knob::MaxSurge, Amount::Pods(0)),
            Edit::Turn(Knob::MaxUnavailable, Amount::Pods(1)),
        ];
        Candidate::edit("Use maxSurge 0, maxUnavailable 1", Goal::Complete, edits)
    }

    fn refusal(&self) -> Option<Finding> {
        let mut sets = self
            .set
            .versions
            .iter()
            .chain([&self.id])
            .map(|set| &self.cluster[*set]);
        let (set, failure) =
            sets.find_map(|set| Some((set, &set.status.failure.as_ref()?.state)))?;
        let (cause, scope) = (
            format!(
                "The API server refuses the next pod, so there is no Pending pod to look at: `{}`.",
                crate::kubectl::print::causes::refusal(failure)
            ),
            set.namespace_flag(),
        );
        let account = &set.template.spec.service_account;
        let found = if !account.is_empty()
            && self
                .cluster
                .object_named("ServiceAccount", &set.namespace, account)
                .is_none()
        {
            let create = Edit::First(format!(
                "kubectl create serviceaccount {}{scope}",
                quote(account)
            ));
            finding(
                "service-account",
                "The ServiceAccount does not exist",
                cause,
            )
            .at(format!("{POD}.serviceAccountName"))
            .offering([Candidate::edit(
                "Create it first",
                Goal::Complete,
                vec![create],
            )])
        } else if matches!(
            failure.cause,
            crate::model::RefusalCause::QuotaNeedsResources { .. }
        ) {
            finding(
                "quota",
                "The quota needs requests or limits that the pod lacks",
                cause,
            )
        } else {
            finding("quota", "The quota has no room for another pod", cause).offering([
                self.make_room(),
                Candidate::edit(
                    "Double the quota first",
                    Goal::Complete,
                    doubled_quotas(self.cluster, set),
                ),
            ])
        };
        Some(Finding {
            command: Some(format!("kubectl describe {}", set.argument())),
            ..found
        })
    }

    fn lost_node(&self, id: PodId, node: &str) -> Finding {
        let pod = &self.cluster[id];
        let fate = match (pod.is_active(), self.set.kind) {
            (_, SetKind::DaemonSet) => {
                "Its pod can never become available, and so it uses up the budget"
            }
            (true, _) => "Its pods are not replaced until their 300 s toleration runs out",
            (false, _) => {
                "With no kubelet to confirm its end, the pod stays Terminating and keeps its name and volumes"
            }
        };
        let wider = Amount::Pods(
            self.set
                .spec
                .strategy
                .allowance(self.set.kind, self.set.replicas)
                .1
                + 1,
        );
        let found = finding(
            "lost-node",
            "A node is lost",
            format!("{} is on {node}, which is unreachable. {fate}.", pod.name()),
        )
        .offering([
            Candidate::run(
                "Delete the dead node",
                Goal::Sooner,
                self.now,
                format!("kubectl delete node {node}"),
            ),
            Candidate::run(
                "Bring the node back",
                Goal::Sooner,
                self.now,
                format!("sim restore-node {node}"),
            ),
            Candidate::edit(
                &format!("Allow {}", count(wider.rounded_up(0), "unavailable pod")),
                Goal::Complete,
                vec![Edit::Turn(Knob::MaxUnavailable, wider)],
            ),
        ]);
        Finding {
            command: Some("kubectl get nodes".to_owned()),
            ..found
        }
    }
}

/// Lines that double every quota in a set's namespace.
pub(super) fn doubled_quotas(cluster: &Cluster, set: &Set) -> Vec<Edit> {
    let quotas = cluster
        .objects_of(&Kind::named("ResourceQuota"))
        .into_iter()
        .map(|quota| &cluster[quota]);
    let doubled = quotas
        .filter(|quota| quota.namespace == set.namespace)
        .map(|quota| {
            let hard = quantity::resources(quota.doc.at("spec.hard"));
            let hard = hard
                .iter()
                .map(|(name, most)| (name.clone(), quantity::of(name, most.saturating_mul(2))));
            let patch = object([("spec.hard", from_labels(&hard.collect()))]).to_string();
            Edit::First(format!(
                "kubectl patch quota {}{} -p {}",
                quota.name,
                set.namespace_flag(),
                quote(&patch)
            ))
        });
    doubled.collect()
}
