//! Where requests go, why they fail, and what the client sees.

use super::{Sentence, Tone};
use crate::insight::Story;
use crate::insight::meaning::Circumstance;
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::model::{App, Millis};
use crate::scenario::Run;
use crate::traffic::{Fate, Flow, Front, Gate, Stream};

/// `Service web`.
pub fn front_title(front: &Front) -> String {
    match &front.gate {
        Gate::Implied(_) => "Implied Service".to_owned(),
        Gate::Service => format!("Service {}", front.name),
        Gate::Route { kind, .. } => format!("{kind} {}", front.name),
    }
}

/// A few words for a legend.
pub fn label(fate: Fate) -> &'static str {
    match fate {
        Fate::Served | Fate::Lost(App::Serving) => "served",
        Fate::Error => "app errors",
        Fate::NoEndpoint => "no endpoint",
        Fate::Lost(App::Booting) => "still booting",
        Fate::Lost(App::Crashed) => "crashed",
        Fate::Lost(App::Hung) => "hung",
        Fate::Lost(App::Stopping) => "after SIGTERM",
        Fate::Lost(App::Gone) => "pod gone",
        Fate::Lost(App::Unreachable) => "node lost",
    }
}

/// Why requests first meet this fate in a run.
pub fn cause_in(run: &Run, flow: &Flow, fate: Fate) -> String {
    let delay = run.scenario.traffic.delay();
    let lag = format!("the routers need {} to hear of it", spoken(delay));
    match Circumstance::of(run, flow, fate) {
        None => cause(fate, delay),
        Some(Circumstance::Restarted) => format!(
            "A container has restarted, and its app is booting again. The pod is not Ready, but {lag}."
        ),
        Some(Circumstance::HookEnded) => format!(
            "A deleted pod has stopped serving, and {lag}. Its preStop hook is over sooner than that."
        ),
        Some(Circumstance::LastEndpoint) => {
            "A pod has had SIGTERM, and still gets requests because the routers know of no other that is Ready.".to_owned()
        }
        Some(Circumstance::NotSelected) => {
            "Pods are Ready, but no Service that gets these requests selects them.".to_owned()
        }
        Some(Circumstance::NotRoutedYet) => format!("A pod has just turned Ready, and {lag}."),
    }
}

/// The usual reason why requests meet this fate, given the route delay. Empty for those that are served.
pub fn cause(fate: Fate, delay: Millis) -> String {
    let lag = format!("the routers need {} to hear of it", spoken(delay));
    let text = match fate {
        Fate::Served | Fate::Lost(App::Serving) => "",
        Fate::Error => {
            "The pod is Ready, but answers some requests with errors. \
             No probe and no controller notices that."
        }
        Fate::NoEndpoint => "No pod is Ready, so there is nowhere to send them.",
        Fate::Lost(App::Booting) => {
            "A pod gets requests before its app answers, as no readiness check holds them back."
        }
        Fate::Lost(App::Crashed) => &format!("A container has crashed, and {lag}."),
        Fate::Lost(App::Hung) => "A hung pod is still Ready, so it keeps its share.",
        Fate::Lost(App::Stopping | App::Gone) if delay == 0 => {
            "A pod has had SIGTERM, and still gets requests because no other is Ready."
        }
        Fate::Lost(App::Stopping | App::Gone) => &format!(
            "A deleted pod has stopped serving, and {lag}. Nothing makes SIGTERM wait for them."
        ),
        Fate::Lost(App::Unreachable) => {
            "A pod's node is dead, and Kubernetes takes 50 s to notice."
        }
    };
    text.to_owned()
}

/// How a failed request looks from outside.
pub fn client_sees(front: &Front, fate: Fate) -> &'static str {
    let has_proxy = matches!(front.gate, Gate::Route { .. });
    match fate {
        Fate::Error => "The client sees the app's own 500.",
        Fate::NoEndpoint if has_proxy => "The client sees 503 Service Unavailable.",
        Fate::Lost(App::Hung | App::Unreachable) if has_proxy => {
            "The client sees 504 after a long wait."
        }
        Fate::Lost(App::Hung | App::Unreachable) => "The client's request times out.",
        _ if has_proxy => "The client sees 502 or 503, unless the proxy retries.",
        _ => "The client sees a refused connection.",
    }
}

pub(super) fn routed(story: &Story, flow: &Flow, at: Millis) -> Sentence {
    let cluster = story.run().cluster();
    let traffic = &story.run().scenario.traffic;

    let mut shares = Vec::new();
    for ((mirrored, version), per_second) in flow.split(at) {
        let percent = (per_second * 100.0 / traffic.rate()).round_ties_even() as u32;
        let copy = if mirrored { "a copy of " } else { "" };
        let tag = cluster[version].template.tag();
        shares.push(format!("{copy}{percent}% to {tag}"));
    }

    let delay = spoken(traffic.delay());
    Sentence::new(format!("Requests now go {}", shares.join(" and ")))
        .brief(format!("the route delay is {delay}"))
        .detail(format!(
            "The routers needed {delay} to hear of the change. \
             Sending requests elsewhere starts and stops no pod."
        ))
        .by(front_title(&flow.front))
}

pub(super) fn requests_fail(story: &Story, flow: &Flow, at: Millis, fate: Fate) -> Sentence {
    let title = if story.analysis.workloads.len() == 1 {
        "Requests fail".to_owned()
    } else {
        format!("Requests to {} fail", flow.front.name)
    };
    let rate = rate(flow.at(at).iter().filter(|stream| !stream.mirrored), fate);
    let cause = cause_in(story.run(), flow, fate);
    let symptom = client_sees(&flow.front, fate);

    Sentence::new(title)
        .detail(format!("{rate}. {cause} {symptom}"))
        .brief(rate)
        .tone(Tone::Bad)
        .by(front_title(&flow.front))
}

pub(super) fn copies_fail(story: &Story, flow: &Flow, at: Millis, fate: Fate) -> Sentence {
    let rate = rate(flow.at(at).iter().filter(|stream| stream.mirrored), fate);
    let cause = cause_in(story.run(), flow, fate);

    Sentence::new("The shadow's copies fail")
        .brief(rate)
        .detail(format!(
            "{cause} The shadow's answers are thrown away, so no user sees this."
        ))
        .by(front_title(&flow.front))
}

pub(super) fn counted(flow: &Flow, at: Millis) -> Sentence {
    let failed = grouped(flow.requests(0, at, &Stream::fails_users));
    let of_users = flow.at(at).iter().filter(|stream| !stream.mirrored);

    let sentence = match flow.at(at).iter().find(|stream| stream.fails_users()) {
        Some(failing) => Sentence::new("Requests go on failing")
            .brief(format!("{failed} so far"))
            .detail(format!(
                "{}. The run stops watching here, with {failed} failed so far.",
                rate(of_users, failing.fate)
            ))
            .tone(Tone::Bad),
        None => Sentence::new("Requests no longer fail")
            .brief(format!("{failed} in all"))
            .detail(format!("{failed} failed in all.")),
    };
    sentence.by(front_title(&flow.front))
}

/// `25 a second: still booting`.
fn rate<'a>(streams: impl Iterator<Item = &'a Stream>, fate: Fate) -> String {
    let alike = streams.filter(|stream| stream.fate == fate);
    let per_second: f64 = alike.map(|stream| stream.per_second).sum();
    format!(
        "{} a second: {}",
        grouped(per_second.ceil() as u64),
        label(fate)
    )
}
