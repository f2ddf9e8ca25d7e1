//! Why it is stuck at the playhead, what else the run shows, and mends that the engine has tried.

use crate::insight::mend::Finding;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};

/// In a run with more facts than this, trying mends is slow enough to wait for a click.
const TRIED_UNASKED: usize = 6000;

pub fn diagnosis(ui: &Ui) -> Option<El> {
    let (session, story) = (&ui.state.session, ui.state.session.story());
    let (workload, time) = (
        story
            .workload
            .filter(|_| !ui.state.hides_causes() && !session.stale)?,
        story.steps[session.moment.step].at,
    );
    // Within an instant, the controllers may have more to do.
    let is_settled = story
        .steps
        .get(session.moment.step + 1)
        .is_none_or(|next| next.at > time);
    let settled = (!is_settled).then(|| {
        story.run().seek(
            crate::scenario::Point::at(time),
            Some(&session.moment.machine),
        )
    });
    let finding = story.analysis.diagnose(session.cluster(), time, workload)?;
    let finding = settled.map_or(Some(finding), |machine| {
        story.analysis.diagnose(&machine.cluster, time, workload)
    })?;
    let is_asked = story.run().journal.len() < TRIED_UNASKED
        || ui.state.choices.open_finding == Some(finding.code);
    let head = el("p headline")
        .with(el("span tag bad").text("No progress"))
        .text(&format!(" {}", finding.title));
    Some(
        el("section card diagnosis")
            .label("Why is it stuck?")
            .with(head)
            .with(body(ui, &finding, is_asked)),
    )
}

fn body(ui: &Ui, finding: &Finding, tries_mends: bool) -> El {
    let (code, mut mends) = (finding.code, el("div mends"));
    if tries_mends {
        for mend in ui.state.derived().mends(finding).iter() {
            let scenario = mend.scenario.clone();
            let button = ui.button("button mend", "", move |state| {
                state.try_out(scenario.clone())
            });
            mends = mends.with(
                button
                    .with(el("b").text(&mend.label))
                    .with(el("small").text(&mend.result)),
            );
        }
    } else {
        mends = mends.with(ui.button("button small", "Try mends", move |state| {
            state.choices.open_finding = Some(code)
        }));
    }
    let command = finding
        .command
        .as_ref()
        .map(|command| el("p faint").prose(&format!("On a real cluster: `{command}`")));
    el("div explained")
        .with(el("p").prose(&finding.chain.join(" ")))
        .maybe(command)
        .with(mends)
}

pub fn findings(ui: &Ui) -> Option<El> {
    let derived = Some(ui.state.derived()).filter(|_| {
        !ui.state.hides_future() && !ui.state.hides_causes() && !ui.state.session.stale
    })?;
    let item = |finding: &Finding| {
        let (code, is_open) = (
            finding.code,
            ui.state.choices.open_finding == Some(finding.code),
        );
        let toggle = ui.button("button finding", &finding.title, move |state| {
            state.choices.open_finding = (!is_open).then_some(code)
        });
        el("li")
            .with(toggle.state("aria-expanded", is_open))
            .maybe(is_open.then(|| body(ui, finding, true)))
    };
    (!derived.findings().is_empty())
        .then(|| el("ul findings").all(derived.findings().iter().map(item)))
}
