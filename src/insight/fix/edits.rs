//! What each fix changes in a scenario.

use super::{Fix, Quota};
use crate::api::{Amount, StrategyType, quantity};
use crate::cluster::Set;
use crate::kubectl::shell::quote;
use crate::model::time::decimal_seconds;
use crate::model::{Millis, PodId, SetId};
use crate::scenario::{Edit, Focus, NamedEdit, POD, Run, Scenario, Setting};
use serde_json::{Map, Value, json};

/// The workload that a fix is for.
struct Subject<'a> {
    run: &'a Run,
    set: &'a Set,
    focus: &'a Focus,
}

impl Fix {
    /// The run's scenario with this fix in it. `None` if its text can't be changed in that way.
    pub(super) fn applied(&self, run: &Run, workload: SetId, focus: &Focus) -> Option<Scenario> {
        let set = &run.cluster()[workload];
        Subject { run, set, focus }.with(self)
    }
}

impl Subject<'_> {
    fn with(&self, fix: &Fix) -> Option<Scenario> {
        let scope = self.set.namespace_flag();
        match *fix {
            Fix::RollBack { at, to } => self.running(at, &self.undo(to)),
            Fix::RollBackAndDelete { at, to, ref pods } => {
                self.running(at, &format!("{} && {}", self.undo(to), self.delete(pods)))
            }
            Fix::DeleteStuckPods { at, ref pods } => self.running(at, &self.delete(pods)),
            Fix::DeleteNodes { at, ref nodes } => {
                self.running(at, &format!("kubectl delete node {}", nodes.join(" ")))
            }
            Fix::RestoreNodes { at, ref nodes } => {
                let commands = nodes.iter().map(|node| format!("sim restore-node {node}"));
                self.running(at, &commands.collect::<Vec<_>>().join(" && "))
            }
            Fix::Nudge { at } => {
                let workload = self.set.argument();
                self.running(
                    at,
                    &format!("kubectl annotate {workload} nudged={at} --overwrite"),
                )
            }
            Fix::Uncordon { at, ref nodes } => {
                self.running(at, &format!("kubectl uncordon {}", nodes.join(" ")))
            }
            Fix::WaitOutMinReady { at, wait } => {
                self.running(at, &format!("sleep {}", decimal_seconds(wait)))
            }

            Fix::AddNode { nodes } => self.setting(Setting::Nodes(nodes)),
            Fix::CreateServiceAccount { ref name } => self.starting_with(format!(
                "kubectl create serviceaccount {}{scope}",
                quote(name)
            )),
            Fix::DoubleQuotas(ref quotas) => {
                let patches = quotas
                    .iter()
                    .map(|quota| Edit::PrependToScript(patch_quota(quota, &scope)));
                self.edited(&patches.collect::<Vec<_>>())
            }
            Fix::FreeName { ref pod } => {
                self.starting_with(format!("kubectl delete pod {}{scope}", quote(pod)))
            }

            Fix::MakeRoom => self.named(NamedEdit::MakeRoom),
            Fix::SurgeFirst => self.named(NamedEdit::SurgeOnly),
            Fix::UseRecreate => self.edited(&[Edit::UseStrategy(StrategyType::Recreate)]),
            Fix::AddReplicas { replicas } => self.setting(Setting::Replicas(replicas)),
            Fix::AllowUnavailable { pods } => {
                self.setting(Setting::MaxUnavailable(Amount::Pods(pods)))
            }
            Fix::CatchWithMinReady { seconds } | Fix::PaceWithMinReady { seconds } => {
                self.setting(Setting::MinReadySeconds(seconds))
            }
            Fix::QuadrupleDeadline { seconds } => {
                let field = "spec.progressDeadlineSeconds".to_owned();
                self.edited(&[Edit::Field(field, seconds.into())])
            }
            Fix::RemoveReplicas { ref file } => self.without_replicas(file),

            Fix::AddReadinessProbe => self.named(NamedEdit::AddReadinessProbe),
            Fix::AddLivenessProbe => self.named(NamedEdit::AddLivenessProbe),
            Fix::AddStartupProbe {
                ref container,
                boot,
            } => {
                let container = container.clone();
                self.named(NamedEdit::AddStartupProbe { container, boot })
            }
            Fix::AddPreStop {
                seconds,
                grace_seconds,
                roll_again_at,
            } => self.with_pre_stop(seconds, grace_seconds, roll_again_at),
            Fix::SeeNextRollout => self.edited(&[Edit::StartNextRollout]),
            Fix::LengthenGrace { seconds } | Fix::ShortenGrace { seconds } => {
                self.edited(&[grace_period(seconds).in_both_manifests()])
            }
            Fix::SpreadEachVersion { label } => {
                let field = format!("{POD}.topologySpreadConstraints[0].matchLabelKeys");
                self.edited(&[Edit::Field(field, json!([label]))])
            }
        }
    }

    fn edited(&self, edits: &[Edit]) -> Option<Scenario> {
        self.run.scenario.with_edits(self.focus, edits).ok()
    }

    fn named(&self, edit: NamedEdit) -> Option<Scenario> {
        self.edited(&edit.edits(&self.run.scenario, self.focus))
    }

    fn setting(&self, setting: Setting) -> Option<Scenario> {
        self.edited(&[Edit::Set(setting)])
    }

    fn starting_with(&self, command: String) -> Option<Scenario> {
        self.edited(&[Edit::PrependToScript(command)])
    }

    fn running(&self, at: Millis, command: &str) -> Option<Scenario> {
        // With no edits, this only checks that the longer script is within the limits.
        self.run
            .with_command(at, command)
            .with_edits(self.focus, &[])
            .ok()
    }

    fn without_replicas(&self, file: &str) -> Option<Scenario> {
        let forget = format!("kubectl apply set-last-applied -f {}", quote(file));
        self.edited(&[
            Edit::Field("spec.replicas".to_owned(), Value::Null),
            Edit::PrependToScript(forget),
        ])
    }

    fn with_pre_stop(
        &self,
        seconds: u32,
        grace_seconds: Option<u32>,
        roll_again_at: Millis,
    ) -> Option<Scenario> {
        let script_end = self.run.lines.iter().map(|line| line.ended).max();
        let after = roll_again_at - script_end.unwrap_or(self.run.origin);

        let mut edits = Vec::from_iter(grace_seconds.map(grace_period));
        edits.push(Edit::Set(Setting::PreStopSeconds(seconds)));
        edits.extend(NamedEdit::RollAgain { after }.edits(&self.run.scenario, self.focus));
        self.edited(&edits)
    }

    fn undo(&self, to: Option<u32>) -> String {
        let flag = to.map_or_else(String::new, |revision| format!(" --to-revision={revision}"));
        format!("kubectl rollout undo {}{flag}", self.set.argument())
    }

    fn delete(&self, pods: &[PodId]) -> String {
        let cluster = self.run.cluster();
        let commands = pods
            .iter()
            .map(|pod| cluster.pod_command("kubectl delete pod", *pod, " --wait=false"));
        commands.collect::<Vec<_>>().join(" && ")
    }
}

fn grace_period(seconds: u32) -> Edit {
    Edit::Field(
        format!("{POD}.terminationGracePeriodSeconds"),
        seconds.into(),
    )
}

fn patch_quota(quota: &Quota, scope: &str) -> String {
    let mut hard = Map::new();
    for (resource, most) in &quota.hard {
        hard.insert(resource.clone(), quantity::of(resource, *most).into());
    }

    let patch = json!({"spec": {"hard": hard}}).to_string();
    format!(
        "kubectl patch quota {}{scope} -p {}",
        quota.name,
        quote(&patch)
    )
}
