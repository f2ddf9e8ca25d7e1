//! `kubectl logs`: a short account of a container's simulated life.

use crate::cluster::{Cluster, Phase, Ref};
use crate::kubectl::args::Args;
use crate::kubectl::{Call, Outcome, Poll, Watch};
use crate::model::{Fault, Millis, PodId, time};

pub fn logs(call: &mut Call, args: &Args) -> Outcome {
    let mut named = args.clone();
    let container = named
        .words
        .split_off(args.words.len().min(1))
        .pop()
        .or(args.value("container").map(str::to_owned));
    let mut streams = Vec::new();
    for found in call.targets(&named.of_type("pods"), false)? {
        let cluster = &*call.cluster;
        let mut pods = match (found.target, found.set(cluster)) {
            (Ref::Pod(pod), _) => vec![pod],
            (_, Some(set)) => cluster.pods_of(set),
            _ => return Err(format!("cannot get the logs from {}", found.title())),
        };
        if pods.len() > 1 && !args.on("all-pods") {
            let chosen = pods
                .iter()
                .copied()
                .find(|pod| cluster[*pod].is_ready())
                .unwrap_or(pods[0]);
            call.out.warn(&format!(
                "Found {} pods, using pod/{}",
                pods.len(),
                cluster[chosen].name()
            ));
            pods = vec![chosen];
        } else if pods.is_empty() {
            return Err(format!("{} has no pods", found.title()));
        }
        for pod in pods {
            let spec = &cluster[pod].template.spec;
            let wanted = container.as_ref().unwrap_or(&spec.app().name);
            let chosen = (0..spec.containers.len())
                .filter(|at| args.on("all-containers") || spec.containers[*at].name == *wanted);
            let before = streams.len();
            streams.extend(chosen.map(|index| (pod, index, None::<(Millis, usize)>)));
            if streams.len() == before {
                return Err(format!(
                    "container {wanted} is not valid for pod {}",
                    cluster[pod].name()
                ));
            }
        }
    }
    let (args, tail) = (
        args.clone(),
        args.number("tail")?
            .and_then(|lines| usize::try_from(lines).ok()),
    );
    let follows = args.on("follow");
    let mut watch = Watch::new(None, move |cluster, out| {
        for (pod, index, shown) in &mut streams {
            let (name, container) = (
                cluster[*pod].name(),
                &cluster[*pod].template.spec.containers[*index].name,
            );
            let lines = match life(cluster, *pod, *index, args.on("previous")) {
                Ok(lines) => lines,
                Err(_) if shown.is_some() => continue,
                Err(cause) => {
                    out.fail(&format!(
                        "Error from server (BadRequest): container \"{container}\" in pod \"{name}\" {cause}"
                    ));
                    return Poll::Done;
                }
            };
            let started = lines.first().map_or(0, |(at, _)| *at);
            let skipped = match shown.replace((started, lines.len())) {
                Some((earlier, count)) => {
                    if earlier == started {
                        count
                    } else {
                        0
                    }
                }
                None => lines.len().saturating_sub(tail.unwrap_or(usize::MAX)),
            };
            for (at, line) in lines.into_iter().skip(skipped) {
                let source = if args.on("prefix") || args.on("all-pods") {
                    format!("[pod/{name}/{container}] ")
                } else {
                    String::new()
                };
                let stamp = if args.on("timestamps") {
                    time::rfc3339(at) + " "
                } else {
                    String::new()
                };
                out.say(&format!("{source}{stamp}[simulated] {line}"));
            }
        }
        if follows && streams.iter().any(|(pod, ..)| !cluster[*pod].gone) {
            Poll::Pending
        } else {
            Poll::Done
        }
    });
    watch.endless = true;
    call.out.watch = Some(watch);
    Ok(())
}

fn life(
    cluster: &Cluster,
    id: PodId,
    index: usize,
    previous: bool,
) -> Outcome<Vec<(Millis, String)>> {
    let (pod, now) = (&cluster[id], cluster.now);
    let (state, spec) = (&pod.containers[index], &pod.template.spec.containers[index]);
    let behaviour = state.behaviour;
    let exit = state.last_exit.filter(|_| previous || !state.is_running());
    let (started, end) = match (state.started, exit) {
        (_, Some(exit)) => (exit.started, exit.at),
        _ if previous => return Err("has no previous terminated container".to_owned()),
        (Some(started), _) => (started, now),
        (None, _) if matches!(state.phase, Phase::PullFailed { .. }) => {
            return Err("is waiting to start: trying and failing to pull image".to_owned());
        }
        (None, _) => return Err(format!("is waiting to start: {}", pod.status(now))),
    };
    let (booted, turned) = (started + behaviour.boot, started + behaviour.after);
    let mut lines = vec![(started, format!("starting {}", spec.image))];
    lines.push(match behaviour.fault {
        _ if spec.role == crate::api::Role::Init => (booted, "running its set-up task".to_owned()),
        Fault::NeverReady => (
            booted,
            "still waiting for a dependency; not ready".to_owned(),
        ),
        _ => (
            booted,
            format!("listening after {}", time::spoken(behaviour.boot)),
        ),
    });
    match behaviour.fault {
        Fault::Unready | Fault::Flapping => lines.push((
            turned,
            "lost a dependency; the readiness check fails".to_owned(),
        )),
        Fault::Hang => lines.push((turned, "waiting for a lock".to_owned())),
        _ => {}
    }
    if let (Phase::Stopping { sigterm, .. }, None) = (state.phase, exit) {
        let reply = if behaviour.fault == Fault::IgnoreSigterm {
            "ignoring it"
        } else {
            "shutting down"
        };
        lines.push((sigterm, format!("received SIGTERM; {reply}")));
    }
    lines.extend(exit.map(|exit| {
        (
            exit.at,
            format!("exited with code {} ({})", exit.code, exit.reason()),
        )
    }));
    lines.retain(|(at, _)| *at <= end);
    Ok(lines)
}
