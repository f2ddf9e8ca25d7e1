//! `kubectl logs`: a short account of a container's simulated life.

use crate::api::{ContainerSpec, Role};
use crate::cluster::{Cluster, Container, Phase, Pod, Ref};
use crate::kubectl::args::Args;
use crate::kubectl::error::StatusReason;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, Output, Poll, Watch, flag};
use crate::model::{Fault, Millis, PodId, time};

pub fn logs(call: &mut Call, args: &Args) -> Outcome {
    // `logs POD [CONTAINER]`
    let (object, rest) = args.words.split_at(args.words.len().min(1));
    let container = rest
        .last()
        .map(String::as_str)
        .or(args.value(flag::CONTAINER));

    let mut streams = Vec::new();
    for found in call.targets(&args.with_words(object).of_type("pods"))? {
        for pod in chosen_pods(call, args, &found)? {
            for container in chosen_containers(&call.cluster[pod], args, container)? {
                streams.push(Stream {
                    pod,
                    container,
                    printed: None,
                });
            }
        }
    }

    let options = Options::of(args)?;
    let watch = Watch::new(None, move |cluster, out| {
        for stream in &mut streams {
            if let Err(error) = stream.print_news(cluster, options, out) {
                out.report(error);
                return Poll::Done;
            }
        }
        Poll::done_if(!options.follows || streams.iter().all(|stream| cluster[stream.pod].gone))
    });
    call.out.watch = Some(watch.endless());
    Ok(())
}

fn chosen_pods(call: &mut Call, args: &Args, found: &Found) -> Outcome<Vec<PodId>> {
    let cluster = &*call.cluster;
    let pods = match (found.target, found.set(cluster)) {
        (Ref::Pod(pod), _) => vec![pod],
        (_, Some(set)) => cluster.pods_of(set),
        _ => {
            return Err(Error::Inapplicable(format!(
                "cannot get the logs from {}",
                found.title()
            )));
        }
    };
    if pods.is_empty() {
        return Err(Error::Inapplicable(format!(
            "{} has no pods",
            found.title()
        )));
    }
    if pods.len() == 1 || args.on(flag::ALL_PODS) {
        return Ok(pods);
    }

    let ready = pods.iter().copied().find(|pod| cluster[*pod].is_ready());
    let chosen = ready.unwrap_or(pods[0]);
    let name = cluster[chosen].name();
    call.out
        .warn(&format!("Found {} pods, using pod/{name}", pods.len()));
    Ok(vec![chosen])
}

fn chosen_containers(pod: &Pod, args: &Args, name: Option<&str>) -> Outcome<Vec<usize>> {
    let spec = &pod.template.spec;
    if args.on(flag::ALL_CONTAINERS) {
        return Ok((0..spec.containers.len()).collect());
    }

    let name = name.unwrap_or(&spec.app().name);
    match spec.containers.iter().position(|one| one.name == name) {
        Some(index) => Ok(vec![index]),
        None => Err(Error::Inapplicable(format!(
            "container {name} is not valid for pod {}",
            pod.name()
        ))),
    }
}

#[derive(Clone, Copy)]
struct Options {
    tail: usize,
    follows: bool,
    previous: bool,
    with_prefix: bool,
    with_timestamps: bool,
}

impl Options {
    fn of(args: &Args) -> Outcome<Self> {
        let tail = args
            .number(flag::TAIL)?
            .and_then(|lines| usize::try_from(lines).ok());
        Ok(Self {
            tail: tail.unwrap_or(usize::MAX),
            follows: args.on(flag::FOLLOW),
            previous: args.on(flag::PREVIOUS),
            with_prefix: args.on(flag::PREFIX) || args.on(flag::ALL_PODS),
            with_timestamps: args.on(flag::TIMESTAMPS),
        })
    }
}

/// One container's log.
#[derive(Clone)]
struct Stream {
    pod: PodId,
    container: usize,
    printed: Option<Printed>,
}

/// How much has been printed, and of which run of the container.
#[derive(Clone, Copy)]
struct Printed {
    started: Millis,
    lines: usize,
}

struct Line {
    at: Millis,
    text: String,
}

impl Stream {
    fn print_news(&mut self, cluster: &Cluster, options: Options, out: &mut Output) -> Outcome {
        let pod = &cluster[self.pod];
        let state = &pod.containers[self.container];
        let spec = &pod.template.spec.containers[self.container];

        let Some(lines) = log(state, spec, options, cluster.now) else {
            if self.printed.is_some() {
                return Ok(());
            }
            let cause = why_no_log(pod, state, options, cluster.now);
            let message = format!(
                "container \"{}\" in pod \"{}\" {cause}",
                spec.name,
                pod.name()
            );
            return Err(Error::server(StatusReason::BadRequest, message));
        };

        let started = lines.first().map_or(0, |line| line.at);
        let skipped = match self.printed {
            Some(printed) if printed.started == started => printed.lines,
            Some(_) => 0,
            None => lines.len().saturating_sub(options.tail),
        };
        self.printed = Some(Printed {
            started,
            lines: lines.len(),
        });

        for Line { at, text } in lines.into_iter().skip(skipped) {
            let mut prefix = String::new();
            if options.with_prefix {
                prefix += &format!("[pod/{}/{}] ", pod.name(), spec.name);
            }
            if options.with_timestamps {
                prefix += &format!("{} ", time::rfc3339(at));
            }
            out.say(&format!("{prefix}[simulated] {text}"));
        }
        Ok(())
    }
}

fn why_no_log(pod: &Pod, state: &Container, options: Options, now: Millis) -> String {
    if options.previous {
        "has no previous terminated container".to_owned()
    } else if let Phase::PullFailed { .. } = state.phase {
        "is waiting to start: trying and failing to pull image".to_owned()
    } else {
        format!("is waiting to start: {}", pod.status(now))
    }
}

/// The lines of a container's present run, or else of its last. `None` if there has been no such run.
fn log(
    state: &Container,
    spec: &ContainerSpec,
    options: Options,
    now: Millis,
) -> Option<Vec<Line>> {
    let exit = state
        .last_exit
        .filter(|_| options.previous || !state.is_running());
    let started = match exit {
        Some(exit) => exit.started,
        None if options.previous => return None,
        None => state.started?,
    };

    let mut lines = startup_lines(state, spec, started);
    if let Some(exit) = exit {
        let text = format!("exited with code {} ({})", exit.code, exit.reason());
        lines.push(Line { at: exit.at, text });
    } else if let Phase::Stopping { sigterm, .. } = state.phase {
        let reply = match state.behaviour.fault {
            Fault::IgnoreSigterm => "ignoring it",
            _ => "shutting down",
        };
        let text = format!("received SIGTERM; {reply}");
        lines.push(Line { at: sigterm, text });
    }

    let end = exit.map_or(now, |exit| exit.at);
    lines.retain(|line| line.at <= end);
    Some(lines)
}

/// What a container prints if nothing stops it.
fn startup_lines(state: &Container, spec: &ContainerSpec, started: Millis) -> Vec<Line> {
    let behaviour = state.behaviour;
    let line = |after: Millis, text: &str| Line {
        at: started + after,
        text: text.to_owned(),
    };

    let once_booted = if spec.role == Role::Init {
        "running its set-up task"
    } else if behaviour.fault == Fault::NeverReady {
        "still waiting for a dependency; not ready"
    } else {
        &format!("listening after {}", time::spoken(behaviour.boot))
    };
    let mut lines = vec![
        line(0, &format!("starting {}", spec.image)),
        line(behaviour.boot, once_booted),
    ];

    let trouble = match behaviour.fault {
        Fault::Unready | Fault::Flapping => "lost a dependency; the readiness check fails",
        Fault::Hang => "waiting for a lock",
        _ => return lines,
    };
    lines.push(line(behaviour.after, trouble));
    lines
}
