//! How the run ends, with the assumptions behind its count of requests.

use super::faults::number_field;
use crate::insight::{Outcome, Summary};
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::traffic::TrafficSpec;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};

pub fn outcome(outcome: Outcome) -> El {
    let (class, meaning) = match outcome {
        Outcome::Complete => ("good", "Every pod is updated and available."),
        Outcome::Manual => (
            "info",
            "It waits for a person: paused, partitioned or OnDelete.",
        ),
        Outcome::Degraded => ("bad", "It completed, and then lost availability."),
        Outcome::Stuck => ("bad", "It never completes."),
        Outcome::Invalid => ("bad", "Kubernetes refuses the manifest."),
    };
    super::badge((class, outcome.word()))
        .class("outcome")
        .set("title", meaning)
}

pub fn summary(ui: &Ui) -> El {
    let (session, derived) = (&ui.state.session, ui.state.derived());
    let (story, card) = (
        session.story(),
        el("section card summary").label("How this rollout ends"),
    );
    let own = story
        .stage
        .iter()
        .position(|workload| Some(*workload) == story.workload)
        .map(|index| &derived.summaries()[index]);
    let head = el("div row").with(el("h2 grow").text("How this rollout ends"));
    let Some(own) = own.filter(|_| !ui.state.hides_future()) else {
        return card.with(head).with(el("p faint").text(if own.is_some() {
            "Play it to the end to find out."
        } else {
            "There is no workload."
        }));
    };
    let figure = |value: String, words: &str| {
        el("div figure")
            .with(el("b").text(&value))
            .with(el("span").text(words))
    };
    let figures = el("div figures").class_if(session.stale, "stale").all([
        figure(own.duration.map_or("never".to_owned(), spoken), "to finish"),
        figure(
            format!(
                "{} of {}",
                grouped(own.fewest_available.into()),
                grouped(own.replicas.into())
            ),
            "fewest available",
        ),
        figure(grouped(own.most_pods.into()), "most pods at once"),
        figure(grouped(own.failed_requests), "failed requests").class(if own.failed_requests > 0 {
            "bad"
        } else {
            "good"
        }),
        figure(spoken(own.outage), "of outage").class("minor"),
        figure(spoken(own.mixed), "on two versions").class("minor"),
    ]);
    let other = |other: &Summary| {
        el("p row")
            .with(el("span grow").text(&format!(
                "{}: {} failed requests",
                other.name,
                grouped(other.failed_requests)
            )))
            .with(outcome(other.outcome))
    };
    let cut =
        story.run().cut.as_ref().map(|limit| {
            el("p bad").text(&format!("The run was cut off at the limit of {limit}."))
        });
    let card = card
        .with(head.with(outcome(if session.stale {
            Outcome::Invalid
        } else {
            own.outcome
        })))
        .with(figures);
    card.with(
        el("div").all(
            derived
                .summaries()
                .iter()
                .filter(|one| *one != own)
                .map(other),
        ),
    )
    .maybe(cut)
    .with(assumptions(ui))
}

fn assumptions(ui: &Ui) -> El {
    let traffic = &ui.state.session.scenario.traffic;
    let field = |label, unit, value, pick: fn(&mut TrafficSpec) -> &mut Option<f64>| {
        number_field(ui, label, unit, Some(value), move |state, value| {
            state.amend(&|scenario| *pick(&mut scenario.traffic) = value)
        })
    };
    el("div row wrap numbers")
        .with(field("requests", "/s", traffic.rate(), |traffic| {
            &mut traffic.requests_per_second
        }))
        .with(
            field(
                "route delay",
                "s",
                traffic.delay() as f64 / 1e3,
                |traffic| &mut traffic.route_delay_seconds,
            )
            .set(
                "title",
                "How long a change of endpoints takes to reach the routers.",
            ),
        )
}
