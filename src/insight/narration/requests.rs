//! Why requests fail, and what the client sees.

use super::{Sentence, Tone, say};
use crate::insight::Story;
use crate::model::time::spoken;
use crate::model::{App, Millis, SetId, text::grouped};
use crate::scenario::APP;
use crate::traffic::{Fate, Front, Gate};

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

pub fn cause(fate: Fate, delay: Millis) -> String {
    let lag = format!("the routers need {} to hear of it", spoken(delay));
    match fate {
        Fate::Served | Fate::Lost(App::Serving) => String::new(),
        Fate::Error => {
            "The pod is Ready, but answers some requests with errors. No probe and no controller notices that."
                .to_owned()
        }
        Fate::NoEndpoint => "No pod is Ready, so there is nowhere to send them.".to_owned(),
        Fate::Lost(App::Booting) => {
            "A pod gets requests before its app answers, as no readiness check holds them back.".to_owned()
        }
        Fate::Lost(App::Crashed) => format!("A container has crashed, and {lag}."),
        Fate::Lost(App::Hung) => "A hung pod is still Ready, so it keeps its share.".to_owned(),
        Fate::Lost(App::Stopping | App::Gone) if delay == 0 => {
            "A pod has had SIGTERM, and still gets requests because no other is Ready.".to_owned()
        }
        Fate::Lost(App::Stopping | App::Gone) => {
            format!("A deleted pod has stopped serving, and {lag}. Nothing makes SIGTERM wait for them.")
        }
        Fate::Lost(App::Unreachable) => "A pod's node is dead, and Kubernetes takes 50 s to notice.".to_owned(),
    }
}

pub fn client_sees(front: &Front, fate: Fate) -> &'static str {
    match (fate, matches!(front.gate, Gate::Route { .. })) {
        (Fate::Error, _) => "The client sees the app's own 500.",
        (Fate::NoEndpoint, true) => "The client sees 503 Service Unavailable.",
        (Fate::Lost(App::Hung | App::Unreachable), true) => {
            "The client sees 504 after a long wait."
        }
        (Fate::Lost(App::Hung | App::Unreachable), false) => "The client's request times out.",
        (_, true) => "The client sees 502 or 503, unless the proxy retries.",
        (_, false) => "The client sees a refused connection.",
    }
}

pub(super) fn routed(story: &Story, at: Millis) -> Sentence {
    let Some(flow) = story.flow() else {
        return Sentence::default();
    };
    let traffic = &story.run().scenario.traffic;
    let share = |((mirrored, version), rate): (&(bool, SetId), &f64)| {
        let (percent, tag) = (
            (rate * 100.0 / traffic.rate()).round_ties_even() as u32,
            story.run().cluster()[*version].template.tag(),
        );
        format!(
            "{}{percent}% to {tag}",
            if *mirrored { "a copy of " } else { "" }
        )
    };
    let (shares, delay) = (
        flow.split(at).iter().map(share).collect::<Vec<_>>(),
        spoken(traffic.delay()),
    );
    say(
        "routed",
        format!("Requests now go {}", shares.join(" and ")),
        format!("the route delay is {delay}"),
        format!(
            "The routers needed {delay} to hear of the change. Sending requests elsewhere starts and stops no pod."
        ),
    )
    .by(&flow.front.title())
}

pub(super) fn step(story: &Story, at: Millis, fate: Fate, mirrored: bool) -> Sentence {
    let Some(flow) = story.flow() else {
        return Sentence::default();
    };
    let rate: f64 = flow
        .at(at)
        .iter()
        .filter(|stream| (stream.fate, stream.mirrored) == (fate, mirrored))
        .map(|stream| stream.per_second)
        .sum();
    let (brief, why) = (
        format!("{} a second: {}", grouped(rate.ceil() as u64), label(fate)),
        cause(fate, story.run().scenario.traffic.delay()),
    );
    match mirrored {
        true => say(
            "shadow",
            "The shadow's copies fail".into(),
            brief,
            format!("{why} The shadow's answers are thrown away, so no user sees this."),
        ),
        false => {
            let is_alone = story.analysis.workloads.len() == 1;
            let title = if is_alone {
                "Requests fail".to_owned()
            } else {
                format!("Requests to {} fail", flow.front.name)
            };
            say(
                "failure",
                title,
                &brief,
                format!("{brief}. {why} {}", client_sees(&flow.front, fate)),
            )
            .toned(Tone::Bad)
        }
    }
    .citing(format!(
        "{APP}.{}",
        if fate == Fate::Lost(App::Booting) {
            "readinessProbe"
        } else {
            "lifecycle"
        }
    ))
    .by(&flow.front.title())
}
