//! What is worth knowing about a whole run, the worst first.

use super::mend::{Candidate, Finding, Goal, same_cause};
use super::narration::requests;
use super::{Analysis, Outcome};
use crate::api::json::object;
use crate::api::placement::Wish;
use crate::api::pod_spec::Hook;
use crate::api::{Amount, Json, SetKind};
use crate::model::text::{count, grouped};
use crate::model::time::{decimal_seconds, spoken};
use crate::model::{App, Change, Fact, PodEvent, Removal, SECOND, SetId};
use crate::scenario::{Edit, Focus, Knob, POD, Point};
use crate::traffic::Fate;
use std::collections::BTreeMap;

struct Review<'a> {
    analysis: &'a Analysis,
    workload: SetId,
    focus: Focus,
}

fn note(code: &'static str, title: String, text: String, candidates: Vec<Candidate>) -> Finding {
    Finding {
        code,
        title,
        chain: vec![text],
        candidates,
        ..Finding::default()
    }
}

impl Analysis {
    pub fn findings(&self, workload: SetId) -> Vec<Finding> {
        let review = Review {
            analysis: self,
            workload,
            focus: Focus::of(&self.run.scenario, &self.run.cluster()[workload]),
        };
        let mut all: Vec<Finding> = review.ending().into_iter().collect();
        all.extend(review.failed_requests());
        all.extend(
            [
                review.missed_deadline(),
                review.replicas_trap(),
                review.idle_retry(),
                review.all_at_once(),
                review.uneven_spread(),
                review.beyond_ceiling(),
            ]
            .into_iter()
            .flatten(),
        );
        all
    }
}

impl Review<'_> {
    fn facts(&self) -> impl Iterator<Item = (u64, &Fact)> {
        self.analysis
            .run
            .entries()
            .iter()
            .map(|entry| (entry.at, &entry.fact))
    }

    fn ending(&self) -> Option<Finding> {
        let (analysis, track) = (self.analysis, self.analysis.track(self.workload));
        let at = |time| {
            analysis.diagnose(
                &analysis.run.seek(Point::at(time), None).cluster,
                time,
                self.workload,
            )
        };
        let last = || analysis.diagnose(analysis.run.cluster(), analysis.end(), self.workload);
        match analysis.summary(self.workload).outcome {
            Outcome::Stuck => last(),
            Outcome::Manual => {
                let cluster = analysis.run.cluster();
                let told = super::narration::waiting(
                    cluster,
                    self.workload,
                    cluster[self.workload].notes.wait?,
                );
                Some(note("manual", told.title, told.detail, Vec::new()))
            }
            Outcome::Degraded => last().or_else(|| {
                at(track
                    .samples
                    .iter()
                    .filter(|sample| Some(sample.at) >= track.degraded)
                    .min_by_key(|sample| sample.all_available())?
                    .at)
            }),
            _ => None,
        }
    }

    fn failed_requests(&self) -> Vec<Finding> {
        let (analysis, mut all) = (self.analysis, Vec::new());
        let Some(flow) = analysis.flow(self.workload) else {
            return all;
        };
        let lost = [
            App::Stopping,
            App::Booting,
            App::Crashed,
            App::Hung,
            App::Unreachable,
        ]
        .map(Fate::Lost);
        for fate in [Fate::NoEndpoint, Fate::Error].into_iter().chain(lost) {
            let failed =
                analysis.failed_requests(self.workload, 0, &|stream| same_cause(stream.fate, fate));
            if failed > 0 {
                let (code, candidates, remark) = self.remedies(fate);
                let text = format!(
                    "{} {}{remark}",
                    requests::cause(fate, analysis.run.scenario.traffic.delay()),
                    requests::client_sees(&flow.front, fate)
                );
                all.push(note(
                    code,
                    format!(
                        "{} requests fail: {}",
                        grouped(failed),
                        requests::label(fate)
                    ),
                    text,
                    candidates,
                ));
            }
        }
        all
    }

    fn remedies(&self, fate: Fate) -> (&'static str, Vec<Candidate>, &'static str) {
        let (analysis, run) = (self.analysis, &self.analysis.run);
        let (set, doc, goal) = (
            &run.cluster()[self.workload],
            self.focus.doc(&run.scenario),
            Goal::Serve(fate, 0),
        );
        let surge_first = vec![
            Edit::Strategy("RollingUpdate".into()),
            Edit::Turn(Knob::MaxSurge, Amount::Pods(1)),
            Edit::Turn(Knob::MaxUnavailable, Amount::Pods(0)),
        ];
        let lists_unready = || {
            run.cluster()
                .objects
                .iter()
                .any(|object| object.doc.flag("spec.publishNotReadyAddresses"))
        };
        match fate {
            Fate::Lost(App::Booting)
                if set.template.spec.app().readiness.is_some() && lists_unready() =>
            {
                (
                    "requests-booting",
                    Vec::new(),
                    " It has a readiness probe, but its Service sets `publishNotReadyAddresses`. Give clients a Service without that.",
                )
            }
            Fate::Lost(App::Booting) => (
                "requests-booting",
                vec![Candidate::edit(
                    "Add a readiness probe",
                    goal,
                    vec![Edit::readiness_probe(doc)],
                )],
                "",
            ),
            Fate::Lost(App::Stopping) => {
                let delay = run.scenario.traffic.delay();
                if matches!(set.template.spec.app().pre_stop, Hook::Sleep(sleep) if sleep >= delay)
                {
                    let promote = Candidate::edit(
                        "See the rollout after this one",
                        goal,
                        vec![Edit::Promote],
                    );
                    return (
                        "requests-stopping",
                        vec![promote],
                        " A preStop hook helps only the pods that were created with it.",
                    );
                }
                let (seconds, again) = (
                    (delay / SECOND + 2).max(5) as u32,
                    analysis.end().next_multiple_of(SECOND) + 5 * SECOND + delay,
                );
                let ended = run
                    .lines
                    .iter()
                    .map(|line| line.ended)
                    .max()
                    .unwrap_or(run.origin);
                let second = format!(
                    "sleep {}\nkubectl rollout restart {}",
                    decimal_seconds(again - ended),
                    set.argument()
                );
                let edits = vec![
                    Edit::Turn(Knob::PreStop, Amount::Pods(seconds)),
                    Edit::Last(second),
                ];
                (
                    "requests-stopping",
                    vec![Candidate::edit(
                        &format!("Add a {seconds} s preStop sleep, and roll again"),
                        Goal::Serve(fate, again),
                        edits,
                    )],
                    "",
                )
            }
            Fate::Lost(App::Hung) => {
                let liveness = Edit::probe(
                    doc,
                    "livenessProbe",
                    object([
                        ("periodSeconds", 2.into()),
                        ("initialDelaySeconds", 10.into()),
                    ]),
                );
                (
                    "requests-hung",
                    vec![Candidate::edit(
                        "Add a liveness probe",
                        Goal::Clear("requests-hung"),
                        vec![liveness],
                    )],
                    "",
                )
            }
            Fate::NoEndpoint => (
                "requests-no-endpoint",
                vec![Candidate::edit(
                    "Start a new pod before an old one goes",
                    goal,
                    surge_first,
                )],
                "",
            ),
            Fate::Error => ("requests-errors", Vec::new(), ""),
            _ => ("requests-lost", Vec::new(), ""),
        }
    }

    /// A rollout that is only slow, and that a pipeline would give up on.
    fn missed_deadline(&self) -> Option<Finding> {
        self.analysis.track(self.workload).completed?;
        let is_own = |(_, fact): &(u64, &Fact)| matches!(fact, Fact::TimedOut { workload, .. } if *workload == self.workload);
        let (at, Fact::TimedOut { seconds, .. }) = self.facts().find(is_own)? else {
            return None;
        };
        let text = format!(
            "It makes no progress for {seconds} s, so `kubectl rollout status` fails, although the pods come up later."
        );
        let longer = Edit::Field(
            "spec.progressDeadlineSeconds".into(),
            seconds.saturating_mul(4).into(),
        );
        let mend = Candidate::edit(
            "Allow four times as long",
            Goal::Clear("deadline"),
            vec![longer],
        );
        let is_unaided = !self
            .facts()
            .any(|(later, fact)| later > at && matches!(fact, Fact::Command { .. }));
        is_unaided.then(|| {
            note(
                "deadline",
                "The progress deadline passes on the way".into(),
                text,
                vec![mend],
            )
        })
    }

    /// An apply that undoes what an autoscaler or `kubectl scale` had set.
    fn replicas_trap(&self) -> Option<Finding> {
        let run = &self.analysis.run;
        let (mut live, mut was_scaled, mut overwritten) = (None, false, None);
        for (index, entry) in run.journal.iter().enumerate() {
            let Fact::Wrote {
                set,
                doc,
                file,
                change,
                ..
            } = &entry.fact
            else {
                continue;
            };
            if *set == Some(self.workload) {
                let (from, to) = (
                    live.replace(doc.number("spec.replicas")),
                    doc.number("spec.replicas"),
                );
                overwritten = overwritten.or(from
                    .filter(|from| {
                        to < *from && was_scaled && file.is_some() && index >= run.first_entry
                    })
                    .zip(Some(to)));
                was_scaled |= file.is_none() && matches!(change, Change::Scaled { .. });
            }
        }
        let ((from, to), file) = (
            overwritten?,
            crate::kubectl::shell::quote(self.focus.file()?),
        );
        let text = "An apply sets `replicas` to what the file says, whatever scaled it since. Simply removing the field resets it to 1, once, so it has to leave the last-applied annotation first.";
        let edits = vec![
            Edit::Field("spec.replicas".into(), serde_json::Value::Null),
            Edit::First(format!("kubectl apply set-last-applied -f {file}")),
        ];
        let mend = Candidate::edit(
            "Take replicas out of the file, safely",
            Goal::Clear("replicas-trap"),
            edits,
        );
        Some(note(
            "replicas-trap",
            format!("The apply drops {} to {to}", count(from, "replica")),
            text.to_owned(),
            vec![mend],
        ))
    }

    fn idle_retry(&self) -> Option<Finding> {
        let (run, track) = (&self.analysis.run, self.analysis.track(self.workload));
        let is_own = |set: &SetId| run.cluster().workload_of(*set) == self.workload;
        let retries = self.facts().filter_map(|(at, fact)| match fact {
            Fact::CreateRefused { set, retry, .. }
                if is_own(set)
                    && *retry >= 10 * SECOND
                    && track
                        .moves
                        .iter()
                        .any(|moved| (at + 1..=at + retry).contains(moved)) =>
            {
                Some(*retry)
            }
            _ => None,
        });
        let longest = retries.max().filter(|_| track.completed.is_some())?;
        let text = format!(
            "Terminating pods hold their quota, so new ones are refused. Each refusal doubles the wait before the next try, here up to {}, and freed quota wakes nobody.",
            spoken(longest)
        );
        let shorter = Edit::Already(
            Edit::Field(format!("{POD}.terminationGracePeriodSeconds"), 5.into()).into(),
        );
        let mut candidates = vec![Candidate::edit(
            "Cut the grace period to 5 s",
            Goal::Sooner,
            vec![shorter],
        )];
        candidates.insert(
            0,
            Candidate::edit(
                "Double the quota first",
                Goal::Sooner,
                super::diagnosis::doubled_quotas(run.cluster(), &run.cluster()[self.workload]),
            ),
        );
        Some(Finding {
            command: Some("kubectl get events".to_owned()),
            ..note(
                "idle-retry",
                "The rollout idles after quota is free".into(),
                text,
                candidates,
            )
        })
    }

    /// A DaemonSet that is updated again while its pods are inside minReadySeconds.
    fn all_at_once(&self) -> Option<Finding> {
        let (run, set) = (
            &self.analysis.run,
            &self.analysis.run.cluster()[self.workload],
        );
        let was_ready = |pod: crate::model::PodId| {
            run.cluster()[pod].workload == Some(self.workload)
                && run.cluster()[pod].main().readiness.passing
                && run.cluster()[pod].has_started()
        };
        let hits = self.facts().filter(|(_, fact)| matches!(fact, Fact::Pod { pod, event: PodEvent::Deleted { why: Removal::OutdatedAndUnavailable, .. } } if was_ready(*pod)));
        let times: Vec<u64> = hits.map(|(at, _)| at).collect();
        let at = *times
            .first()
            .filter(|_| times.len() > 1 && set.spec.min_ready > 0)?;
        let text = "A DaemonSet replaces every outdated pod that is not yet available, beyond any budget. Pods inside `minReadySeconds` are serving, but not available.";
        let mend = Candidate::run(
            "Wait out minReadySeconds before the second update",
            Goal::Clear("all-at-once"),
            at - 1,
            format!("sleep {}", decimal_seconds(set.spec.min_ready)),
        );
        Some(note(
            "all-at-once",
            format!(
                "{} are replaced at once",
                count(times.len() as u32, "serving pod")
            ),
            text.to_owned(),
            vec![mend],
        ))
    }

    fn uneven_spread(&self) -> Option<Finding> {
        let (cluster, set) = (
            self.analysis.run.cluster(),
            &self.analysis.run.cluster()[self.workload],
        );
        let spreads = set
            .template
            .spec
            .placement
            .neighbours
            .iter()
            .filter(|rule| matches!(rule.wish, Wish::Spread { .. }));
        let (rule, mut domains) = (
            spreads
                .into_iter()
                .next()
                .filter(|_| set.notes.wait.is_none())?,
            BTreeMap::<&str, u32>::default(),
        );
        for (id, node) in cluster.all_nodes().filter(|(_, node)| {
            set.template
                .spec
                .placement
                .selects(&node.name, &node.labels)
        }) {
            *domains
                .entry(node.labels.value(&rule.topology)?)
                .or_default() += set.crowd.get(id.index()).copied().unwrap_or(0);
        }
        let counts = || domains.iter().map(|(_, pods)| *pods);
        let (Wish::Spread { max_skew, .. }, skew) = (rule.wish, counts().max()? - counts().min()?)
        else {
            return None;
        };
        let text = format!(
            "The pods end up as {}, a skew of {skew} against `maxSkew` {max_skew}. The constraint counted the old pods too, and those then left.",
            counts()
                .map(|pods| pods.to_string())
                .collect::<Vec<_>>()
                .join(" / ")
        );
        let label = if set.kind == SetKind::Deployment {
            "pod-template-hash"
        } else {
            "controller-revision-hash"
        };
        let edit = Edit::Field(
            format!("{POD}.topologySpreadConstraints[0].matchLabelKeys"),
            vec![label].into(),
        );
        (skew > max_skew).then(|| {
            note(
                "uneven-spread",
                "The pods end up unevenly spread".into(),
                text,
                vec![Candidate::edit(
                    "Count each version alone (matchLabelKeys)",
                    Goal::Clear("uneven-spread"),
                    vec![edit],
                )],
            )
        })
    }

    fn beyond_ceiling(&self) -> Option<Finding> {
        let samples = self.analysis.track(self.workload).samples.iter();
        // After scaling down, pods outnumber the ceiling for no fault of a rollout.
        let highest = samples.clone().map(|sample| sample.budget.ceiling).max()?;
        let peak = samples
            .filter(|sample| sample.pods() > highest && sample.budget.ceiling > 0)
            .max_by_key(|sample| sample.pods())?;
        let text = format!(
            "The ceiling is {}, but terminating pods don't count against it. They still hold CPU, memory and quota.",
            peak.budget.ceiling
        );
        let edits = vec![Edit::Turn(
            Knob::MinReadySeconds,
            Amount::Pods(
                (self.analysis.run.cluster()[self.workload]
                    .template
                    .spec
                    .grace
                    / SECOND)
                    .min(500) as u32,
            ),
        )];
        let title = format!("{} exist at once", count(peak.pods(), "pod"));
        let is_piling_up = peak.terminating > peak.budget.ceiling - peak.budget.floor;
        is_piling_up.then(|| {
            note(
                "beyond-ceiling",
                title,
                text,
                vec![Candidate::edit(
                    "Pace it with minReadySeconds",
                    Goal::Clear("beyond-ceiling"),
                    edits,
                )],
            )
        })
    }
}
