//! How the run ends, with the assumptions behind its count of requests.

use super::inputs::number_field;
use super::text::mood_class;
use crate::insight::{Outcome, Summary};
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::view::screen::summary::{self, Ending, Figures};
use crate::view::state::{Action, Entry};
use crate::words::verdict;
use yew::prelude::*;

pub fn outcome_tag(outcome: Outcome) -> Html {
    let class = classes!("tag", "outcome", mood_class(summary::mood(outcome)));
    html! { <span {class} title={verdict::meaning(outcome)}>{ outcome.word() }</span> }
}

pub fn duration(summary: &Summary) -> String {
    summary.duration.map_or("never".to_owned(), spoken)
}

pub fn fewest_available(summary: &Summary) -> String {
    format!(
        "{} of {}",
        grouped(summary.fewest_available.into()),
        grouped(summary.replicas.into())
    )
}

pub fn figure(class: Option<&'static str>, value: String, label: &'static str) -> Html {
    html! { <div class={classes!("figure", class)}><b>{ value }</b><span>{ label }</span></div> }
}

#[derive(PartialEq, Properties)]
pub struct SummaryCardProps {
    pub ending: Ending,
    pub on_action: Callback<Action>,
    /// The findings.
    pub children: Html,
}

#[component]
pub fn SummaryCard(props: &SummaryCardProps) -> Html {
    let body = match &props.ending {
        Ending::NoWorkload => html! { <p class="faint">{ "There is no workload." }</p> },
        Ending::Withheld => html! { <p class="faint">{ "Play it to the end to find out." }</p> },
        Ending::Known(known) => figures(known, &props.on_action),
    };
    html! {
        <section class="card summary" aria-label="How this rollout ends">
            <div class="row">
                <h2 class="grow">{ "How this rollout ends" }</h2>
                if let Ending::Known(known) = &props.ending {
                    { outcome_tag(known.outcome) }
                }
            </div>
            { body }
            { props.children.clone() }
        </section>
    }
}

fn figures(known: &Figures, on_action: &Callback<Action>) -> Html {
    let own = &known.own;
    let entered = |entry: Entry| on_action.reform(move |text| Action::Enter(entry, text));
    html! {
        <>
            <div class={classes!("figures", known.is_stale.then_some("stale"))}>
                { figure(None, duration(own), "to finish") }
                { figure(None, fewest_available(own), "fewest available") }
                { figure(None, grouped(own.most_pods.into()), "most pods at once") }
                { figure(Some(if own.failed_requests > 0 { "bad" } else { "good" }), grouped(own.failed_requests), "failed requests") }
                { figure(Some("minor"), spoken(own.outage), "of outage") }
                { figure(Some("minor"), spoken(own.mixed), "on two versions") }
            </div>
            for other in &known.others {
                <p class="row">
                    <span class="grow">{ format!("{}: {} failed requests", other.name, grouped(other.failed_requests)) }</span>
                    { outcome_tag(other.outcome) }
                </p>
            }
            if let Some(limit) = &known.cut {
                <p class="bad">{ format!("The run was cut off at the limit of {limit}.") }</p>
            }
            <div class="row wrap numbers">
                { number_field("requests", "/s", Some(known.requests_per_second), entered(Entry::RequestRate)) }
                <span title="How long a change of endpoints takes to reach the routers.">
                    { number_field("route delay", "s", Some(known.route_delay_seconds), entered(Entry::RouteDelay)) }
                </span>
            </div>
        </>
    }
}
