//! What happened to a pod's containers: pulling, starting, probes, exits and stopping.
//!
//! `container` is always an index into the pod's containers, init containers first.

use super::subject::Subject;
use super::{Sentence, Tone};
use crate::api::SetKind;
use crate::model::Millis;
use crate::model::text::count;
use crate::model::time::spoken;

const KUBELET: &str = "Kubelet";

pub fn pull_failed(subject: Subject, container: usize) -> Sentence {
    let image = &subject.pod.template.spec.containers[container].image;
    let the_pod = subject.pick("The pod", "Each pod");
    subject
        .does("can't pull its image", "can't pull their image")
        .brief("ErrImagePull, then ImagePullBackOff")
        .detail(format!(
            "The kubelet asks for `{image}` again after 10 s, then 20 s, doubling up to 5 minutes. \
             {the_pod} is not replaced, and it counts against the ceiling all the while."
        ))
        .tone(Tone::Bad)
        .by(KUBELET)
}

pub fn started(subject: Subject, container: usize) -> Sentence {
    let pod_spec = &subject.pod.template.spec;
    let spec = &pod_spec.containers[container];
    let behaviour = subject.pod.containers[container].behaviour;

    let next = if container < pod_spec.main {
        format!("`{}` runs before the app may start.", spec.name)
    } else if let Some(probe) = spec.startup.or(spec.readiness) {
        let boot = spoken(behaviour.boot);
        let period = spoken(probe.period);
        let until = subject.pick("Until that passes it", "Until that passes, a pod");
        format!(
            "The app needs {boot} to boot, and its probe asks every {period}. \
             {until} gets no requests."
        )
    } else {
        let the_pod = subject.pick("The pod", "Each pod");
        format!("{the_pod} is Ready once all its containers are.")
    };

    let pull = spoken(behaviour.pull);
    subject
        .does("starts", "start")
        .brief("Running, not Ready yet")
        .detail(format!("The image took {pull} to pull. {next}"))
        .by(KUBELET)
}

/// `owner` is the kind of set that owns the pod, if any does.
pub fn restarted(subject: Subject, restarts: u32, owner: Option<SetKind>) -> Sentence {
    let it = subject.it();
    let consequence = owner.map_or_else(String::new, |kind| {
        format!(", so its {} sees nothing to replace", kind.name())
    });
    subject
        .does("restarts", "restart")
        .brief(format!("restart {restarts}"))
        .detail(format!(
            "{it} is the same pod with a fresh container{consequence}."
        ))
        .by(KUBELET)
}

pub fn init_done(subject: Subject, container: usize) -> Sentence {
    subject
        .does("finishes an init container", "finish an init container")
        .brief(&subject.pod.template.spec.containers[container].name)
        .detail("The next container may start.")
        .by(KUBELET)
}

pub fn ready_by_probe(subject: Subject, wait: Millis) -> Sentence {
    let sentence = subject.does("turns Ready", "turn Ready");
    ready(
        sentence,
        "The probe passed, so a Service may send requests.",
        wait,
    )
}

pub fn ready_at_once(subject: Subject, wait: Millis) -> Sentence {
    let sentence = subject.does("starts and is Ready at once", "start and are Ready at once");
    let boot = spoken(subject.pod.main().behaviour.boot);
    let how = format!(
        "With no readiness probe, Ready only means that the container has started; \
         the app needs {boot} to boot."
    );
    ready(sentence, &how, wait)
}

/// `wait` is the time from Ready to Available.
fn ready(sentence: Sentence, how: &str, wait: Millis) -> Sentence {
    let sentence = sentence.by(KUBELET);
    if wait == 0 {
        return sentence
            .brief("and Available: minReadySeconds is 0")
            .detail(format!(
                "{how} `minReadySeconds` is 0, so it counts as Available straight away."
            ));
    }

    let wait = spoken(wait);
    sentence.brief(format!("Available after {wait} more")).detail(format!(
        "{how} The rollout counts it only after it has stayed Ready for {wait} (`minReadySeconds`)."
    ))
}

pub fn unready(subject: Subject) -> Sentence {
    let probe = subject.pod.template.spec.app().readiness;
    let failures = probe.map_or(1, |probe| probe.failures);
    let it = subject.it();
    subject
        .does("is no longer Ready", "are no longer Ready")
        .brief(format!("{} in a row", count(failures, "failed probe")))
        .detail(format!(
            "{it} leaves the Service and stops counting as available. \
             It is neither restarted nor replaced."
        ))
        .tone(Tone::Bad)
        .by(KUBELET)
}

pub fn hung(subject: Subject) -> Sentence {
    let its = subject.its();
    subject
        .does("hangs", "hang")
        .brief("still Ready")
        .detail(format!(
            "{its} readiness probe still passes, so it keeps getting requests. \
             Only a liveness probe would notice."
        ))
        .tone(Tone::Bad)
        .by("The app")
}

pub fn out_of_memory(subject: Subject, code: u8, back_off: Millis) -> Sentence {
    let sentence = subject.does("runs out of memory", "run out of memory");
    awaiting_restart(sentence, code, back_off)
}

/// An app that crashes exits with 1. Any other code follows a signal from the kubelet.
pub fn exited(subject: Subject, code: u8, back_off: Millis) -> Sentence {
    let sentence = match code {
        1 => subject.does("crashes", "crash"),
        _ => subject.does("is stopped for a restart", "are stopped for a restart"),
    };
    awaiting_restart(sentence, code, back_off)
}

fn awaiting_restart(sentence: Sentence, code: u8, back_off: Millis) -> Sentence {
    let sentence = sentence.tone(Tone::Bad).by(KUBELET);
    if back_off == 0 {
        return sentence.brief("restarts at once").detail(format!(
            "Exit code {code}. \
             The kubelet restarts it at once; repeated exits will cost a growing wait."
        ));
    }

    let wait = spoken(back_off);
    sentence
        .brief(format!("CrashLoopBackOff for {wait}"))
        .detail(format!(
            "Exit code {code}. The kubelet waits {wait} before the next restart. \
         The wait doubles each time, up to 5 minutes."
        ))
}

pub fn startup_failed(subject: Subject, container: usize) -> Sentence {
    let probe = subject.pod.template.spec.containers[container].startup;
    probe_failed(
        subject,
        container,
        "startup",
        probe.map_or(1, |probe| probe.failures),
    )
}

pub fn liveness_failed(subject: Subject, container: usize) -> Sentence {
    let probe = subject.pod.template.spec.containers[container].liveness;
    probe_failed(
        subject,
        container,
        "liveness",
        probe.map_or(1, |probe| probe.failures),
    )
}

fn probe_failed(subject: Subject, container: usize, probe: &str, failures: u32) -> Sentence {
    let boot = spoken(subject.pod.containers[container].behaviour.boot);
    subject
        .does(
            &format!("fails its {probe} probe"),
            &format!("fail their {probe} probe"),
        )
        .brief(format!("{} in a row", count(failures, "failure")))
        .detail(format!(
            "The kubelet stops the container and restarts it. \
             It can't tell a hung app from one that is still booting, and this one needs {boot}."
        ))
        .tone(Tone::Bad)
        .by(KUBELET)
}

pub fn sigterm(subject: Subject) -> Sentence {
    let it = subject.it();
    subject
        .does("gets SIGTERM", "get SIGTERM")
        .brief("the preStop hook is over")
        .detail(format!(
            "{it} kept serving during the hook, which gave the routers time to drop it."
        ))
        .by(KUBELET)
}

pub fn killed(subject: Subject, took: Millis) -> Sentence {
    subject
        .does("is killed", "are killed")
        .brief(format!("SIGKILL after {}", spoken(took)))
        .detail("The grace period ran out before the app exited.")
        .tone(Tone::Bad)
        .by(KUBELET)
}

pub fn stopped(subject: Subject, took: Millis) -> Sentence {
    let it = subject.pick("it", "each");
    subject
        .does("has stopped", "have stopped")
        .brief(format!("{} after deletion", spoken(took)))
        .detail(format!(
            "Until now {it} held its place on its node and in any quota, \
             although no budget counted it."
        ))
        .by(KUBELET)
}
