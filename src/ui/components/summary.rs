//! How the run ends, with the assumptions behind its count of requests.

use super::inputs::number_field;
use super::text::{mood_class, prose};
use crate::insight::{Ongoing, Outcome, Rollout, Summary};
use crate::model::text::grouped;
use crate::model::time::spoken;
use crate::view::screen::Mood;
use crate::view::screen::summary::{self, Ending, Figures};
use crate::view::state::{Action, Entry};
use crate::words::verdict;
use yew::prelude::*;

/// A script can fail on every line, or roll out without end.
const MOST_FAILED_LINES: usize = 3;
const MOST_ROLLOUTS: usize = 20;

fn tag(word: &'static str, meaning: &'static str, mood: Mood) -> Html {
    html! { <span class={classes!("tag", "outcome", mood_class(mood))} title={meaning}>{ word }</span> }
}

pub fn outcome_tag(outcome: Outcome) -> Html {
    tag(
        outcome.word(),
        verdict::meaning(outcome),
        summary::mood(outcome),
    )
}

pub fn summary_tag(summary: &Summary) -> Html {
    let meaning = verdict::ongoing_harm(summary).unwrap_or(verdict::meaning(summary.outcome));
    tag(summary.outcome.word(), meaning, summary::mood_of(summary))
}

pub fn duration(summary: &Summary) -> String {
    match summary.duration {
        Some(took) => spoken(took),
        None if summary.outcome == Outcome::Deleted => "–".to_owned(),
        None => "never".to_owned(),
    }
}

pub fn fewest_available(summary: &Summary) -> String {
    out_of(summary.fewest_available, summary.replicas)
}

fn out_of(available: u32, owed: u32) -> String {
    format!("{} of {}", grouped(available.into()), grouped(owed.into()))
}

pub fn failed_requests(summary: &Summary) -> String {
    let more = if summary.ends_failing() { "+" } else { "" };
    grouped(summary.failed_requests) + more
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
        Ending::NoVerdict(reason) => html! { <p class="bad">{ prose(&verdict::none(reason)) }</p> },
        Ending::Known(known) => details(known, &props.on_action),
    };
    let outcome = match &props.ending {
        Ending::NoWorkload | Ending::Withheld => Html::default(),
        Ending::NoVerdict(_) => outcome_tag(Outcome::Unknown),
        Ending::Known(known) => tag(
            known.outcome.word(),
            verdict::meaning(known.outcome),
            known.mood(),
        ),
    };
    html! {
        <section class="card summary" aria-label="How this rollout ends">
            <div class="row">
                <h2 class="grow">{ "How this rollout ends" }</h2>
                { outcome }
            </div>
            { body }
            { props.children.clone() }
        </section>
    }
}

fn details(known: &Figures, on_action: &Callback<Action>) -> Html {
    let whole = &known.whole;
    let unnamed = known.failed_lines.len().saturating_sub(MOST_FAILED_LINES);
    let entered = |entry: Entry| on_action.reform(move |text| Action::Enter(entry, text));
    html! {
        <>
            if !known.parts.is_empty() {
                <p class="faint">{ format!("For all the pods behind {} {}.", whole.kind, whole.name) }</p>
            }
            { figures(known) }
            if let Some(harm) = verdict::ongoing_harm(whole) {
                <p class="bad">{ harm }</p>
            }
            for line in known.failed_lines.iter().take(MOST_FAILED_LINES) {
                <p class="bad">{ prose(&line.to_string()) }</p>
            }
            if unnamed > 0 {
                <p class="bad">{ format!("{unnamed} more failed.") }</p>
            }
            for part in &known.parts {
                <p class="row">
                    <span class="grow">{ format!("{}: {} failed requests", part.name, failed_requests(part)) }</span>
                    { summary_tag(part) }
                </p>
            }
            if !known.rollouts.is_empty() {
                { rollouts(&known.rollouts) }
            }
            if !known.assumed.is_empty() {
                <details>
                    <summary>{ format!("Assumed, or not simulated ({})", known.assumed.len()) }</summary>
                    <ul class="bullets">{ for known.assumed.iter().map(|line| html! { <li>{ line }</li> }) }</ul>
                </details>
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

fn figures(known: &Figures) -> Html {
    let whole = &known.whole;
    let lasting = |time, what| verdict::lasting(time, whole.ongoing.contains(&what));
    let requests_class = if whole.failed_requests > 0 || whole.ends_failing() {
        Some("bad")
    } else {
        (known.mood() == Mood::Good).then_some("good")
    };
    html! {
        <div class={classes!("figures", known.is_stale.then_some("stale"))}>
            { figure(None, duration(whole), "to finish") }
            { figure(None, fewest_available(whole), "fewest available") }
            { figure(None, grouped(whole.most_pods.into()), "most pods at once") }
            { figure(requests_class, failed_requests(whole), "failed requests") }
            { figure(Some("minor"), lasting(whole.outage, Ongoing::Outage), "of outage") }
            { figure(Some("minor"), lasting(whole.mixed, Ongoing::Mixed), "on two versions") }
        </div>
    }
}

fn rollouts(all: &[Rollout]) -> Html {
    let earlier = all.len().saturating_sub(MOST_ROLLOUTS);
    html! {
        <ol class="rollouts" aria-label="Rollouts">
            if earlier > 0 {
                <li class="faint">{ format!("{earlier} earlier, then:") }</li>
            }
            { for all[earlier..].iter().map(rollout) }
        </ol>
    }
}

fn rollout(rollout: &Rollout) -> Html {
    let outcome = rollout.outcome;
    let took = rollout.end.map(|end| spoken(end - rollout.start) + ", ");
    let figures = format!(
        "{}{} available, {} pods at most, {} failed",
        took.unwrap_or_default(),
        out_of(rollout.fewest_available, rollout.replicas),
        grouped(rollout.most_pods.into()),
        grouped(rollout.failed_requests),
    );
    html! {
        <li>
            <div class="row">
                <span class="grow">{ verdict::rollout_title(rollout) }</span>
                { tag(outcome.word(), verdict::rollout_meaning(outcome), summary::rollout_mood(outcome)) }
            </div>
            <span class="faint">{ figures }</span>
        </li>
    }
}
