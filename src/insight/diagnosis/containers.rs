//! Root causes inside a pod, and the settings that would have contained them.

use super::{Case, finding};
use crate::api::json::object;
use crate::api::{Amount, ContainerSpec, Role};
use crate::cluster::{Container, Phase, Pod};
use crate::insight::mend::{Candidate, Finding, Goal};
use crate::model::text::count;
use crate::model::time::spoken;
use crate::model::{Fault, Millis, SECOND};
use crate::scenario::{Edit, Knob, POD};

impl Case<'_> {
    pub(super) fn of_containers(&self, pod: &Pod) -> Option<Finding> {
        pod.containers
            .iter()
            .zip(&pod.template.spec.containers)
            .find_map(|(state, spec)| self.of_container(pod, state, spec))
    }

    fn of_container(&self, pod: &Pod, state: &Container, spec: &ContainerSpec) -> Option<Finding> {
        let (name, field, behaviour) = (
            pod.short_name(),
            |key: &str| format!("{POD}.{}.{key}", spec.path),
            state.behaviour,
        );
        let logs = Some(format!(
            "kubectl logs {} -c {} --previous{}",
            pod.name(),
            spec.name,
            self.set.namespace_flag()
        ));
        let has_booted = state
            .started
            .is_some_and(|at| at + behaviour.boot <= self.now);
        let failed = state.last_exit.filter(|exit| {
            (exit.code != 0 || exit.probed)
                && (state.phase != Phase::Done || !pod.template.spec.restarts_containers)
        });
        Some(match failed {
            _ if matches!(state.phase, Phase::PullFailed { .. }) => finding(
                "image-pull",
                "The image can't be pulled",
                format!("{name} never starts: `{}` can't be pulled.", spec.image),
            )
            .at(field("image")),
            Some(exit)
                if exit.probed && exit.at - exit.started <= behaviour.boot + behaviour.stop =>
            {
                let cause = format!(
                    "{name} needs {} to boot, and its probe kills it before that, each time.",
                    spoken(behaviour.boot)
                );
                let patience = object([
                    ("periodSeconds", 5.into()),
                    (
                        "failureThreshold",
                        (behaviour.boot / (5 * SECOND) + 3).into(),
                    ),
                ]);
                let mut startup = Edit::probe(
                    self.focus.doc(&self.analysis.run.scenario),
                    "startupProbe",
                    patience,
                );
                if let Edit::Field(path, _) = &mut startup {
                    *path = field("startupProbe");
                }
                finding("probe-kill", "A probe kills the app while it boots", cause)
                    .at(field(if spec.startup.is_some() {
                        "startupProbe"
                    } else {
                        "livenessProbe"
                    }))
                    .offering([Candidate::edit(
                        "Add a startup probe that outlasts the boot",
                        Goal::Complete,
                        vec![startup],
                    )])
            }
            Some(_) if spec.role == Role::Init => {
                let cause = format!(
                    "The init container `{}` of {name} fails, so the app never starts.",
                    spec.name
                );
                Finding {
                    command: logs,
                    ..finding("init", "An init container fails", cause).at(field("name"))
                }
            }
            Some(exit) => {
                let how = if exit.out_of_memory {
                    "runs out of memory"
                } else if exit.probed {
                    "hangs and is killed"
                } else {
                    "crashes"
                };
                let cause = format!(
                    "{name} {how} {} after it starts, and has had {}.",
                    spoken(exit.at - exit.started),
                    count(state.restarts, "restart")
                );
                Finding {
                    command: logs,
                    ..finding("crash-loop", "The pods keep crashing", cause)
                        .offering(self.airbag(exit.at - exit.started))
                }
            }
            None if state.phase == Phase::Running
                && has_booted
                && is_failing_readiness(state, pod) =>
            {
                match pod.lost_readiness.zip(state.started) {
                    Some((lost, started)) => finding(
                        "unready",
                        "The pods turn unready",
                        format!("{name} was Ready, but now fails its readiness probe."),
                    )
                    .offering(self.airbag(lost.saturating_sub(started))),
                    None => finding(
                        "never-ready",
                        "The new pods never become Ready",
                        format!("{name} runs, but its readiness probe does not pass."),
                    ),
                }
                .at(field("readinessProbe"))
            }
            None => return None,
        })
    }

    /// Makes the rollout wait for longer than a bad pod lasts.
    fn airbag(&self, lasts: Millis) -> Vec<Candidate> {
        let seconds = (lasts.min(3000 * SECOND) / SECOND / 5 * 5 + 5) as u32;
        let edit = Edit::Turn(Knob::MinReadySeconds, Amount::Pods(seconds));
        vec![Candidate::edit(
            &format!("Catch it with minReadySeconds {seconds}"),
            Goal::Contain,
            vec![edit],
        )]
    }
}

/// Not merely waiting for the probe's next tick.
fn is_failing_readiness(state: &Container, pod: &Pod) -> bool {
    let is_faulty = matches!(
        state.behaviour.fault,
        Fault::NeverReady | Fault::Unready | Fault::Flapping
    ) && state.forced_readiness.is_none();
    let has_turned = state.behaviour.fault == Fault::NeverReady || pod.lost_readiness.is_some();
    state.forced_readiness == Some(false) && !state.readiness.passing || is_faulty && has_turned
}
