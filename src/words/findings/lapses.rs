//! Why requests fail.

use super::rules::RuleText;
use crate::insight::{Analysis, Lapse};
use crate::model::SetId;
use crate::model::text::{count, grouped};
use crate::model::time::spoken;
use crate::scenario::Run;
use crate::traffic::{Fate, Flow};
use crate::words::narration::requests;

pub(super) fn text(
    analysis: &Analysis,
    workload: SetId,
    fate: Fate,
    failed: u64,
    lapse: &Lapse,
) -> RuleText {
    let title = format!(
        "{} requests fail: {}",
        grouped(failed),
        requests::label(fate)
    );

    let Some(flow) = analysis.flow(workload) else {
        return RuleText::new(title, "");
    };
    let cause = cause(&analysis.run, flow, fate, lapse);
    let symptom = requests::client_sees(&flow.front, fate);
    RuleText::new(title, format!("{cause} {symptom}"))
}

fn cause(run: &Run, flow: &Flow, fate: Fate, lapse: &Lapse) -> String {
    let delay = run.scenario.traffic.delay();
    let lag = spoken(delay);
    match lapse {
        Lapse::Usual => requests::cause_in(run, flow, fate),
        Lapse::PublishesUnready => "A pod gets requests before its app answers. It has a readiness \
             probe, but its Service sets `publishNotReadyAddresses`. Give clients a Service without that."
            .to_owned(),
        Lapse::Restarted => format!(
            "A container has restarted and is still booting. Its pod is not Ready, but the \
             routers need {lag} to hear of it."
        ),
        Lapse::HookIsNew => format!(
            "{} A preStop hook helps only the pods that were created with it.",
            requests::cause(fate, delay)
        ),
        Lapse::HookCutShort => format!(
            "A pod stopped before its preStop hook had run its course, and the routers need \
             {lag} to hear of it."
        ),
        Lapse::NoOtherEndpoint => "There is no other endpoint, so requests still go to the \
             terminating pods after they have stopped serving. No preStop hook can cover that."
            .to_owned(),
        Lapse::Deselected {
            service,
            selector,
            ready,
        } => format!(
            "The selector of Service {service}, `{selector}`, drops {} and matches no other that \
             is Ready. A selector changes at once, and pods only as they are replaced: select \
             on labels that every version has.",
            count(*ready, "healthy pod")
        ),
    }
}
