//! The tabs beside the stage. They show only what Kubernetes itself would say at the playhead.

use super::{badge, history, inspector, narration, pairs, table, words};
use crate::api::SetKind;
use crate::cluster::Set;
use crate::kubectl::print::{events, render};
use crate::model::text::count;
use crate::model::time::spoken;
use crate::model::{Millis, SetId};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::view::history::{badge as state_of, health};

pub const ALL: [&str; 5] = ["Steps", "Status", "History", "Objects", "Events"];
const MOST_ROWS: usize = 100;

pub fn panels(ui: &Ui, offered: &[&'static str]) -> El {
    let (state, card) = (ui.state, el("section card panels").label("Details"));
    let open = state
        .choices
        .panel
        .filter(|panel| offered.contains(panel))
        .or(offered.first().copied())
        .unwrap_or_default();
    let (inspected, names) = (inspector::inspector(ui), offered.to_vec());
    let chosen = offered
        .iter()
        .position(|panel| *panel == open)
        .filter(|_| inspected.is_none());
    let tabs = ui.choice(
        "div tabs",
        "Panels",
        offered,
        chosen,
        move |state, index| {
            (state.choices.panel, state.choices.selected) = (Some(names[index]), None)
        },
    );
    let workload = state
        .session
        .story()
        .workload
        .filter(|workload| workload.index() < state.session.cluster().sets.len());
    // Each gets a box of its own, so that none opens where another was scrolled to.
    let shown = if inspected.is_some() {
        "Inspector"
    } else {
        open
    };
    let body = inspected.unwrap_or_else(|| match (open, workload) {
        ("Steps", _) => narration::steps(ui),
        ("Objects", _) => objects(ui),
        ("Events", _) => event_list(ui),
        (_, None) => el("p pane faint").text("The workload does not exist at this step."),
        ("Status", Some(workload)) => status(ui, workload),
        (_, Some(workload)) => history::history(ui, workload),
    });
    card.with(tabs).with(
        el("div scroll")
            .key(shown)
            .set("tabindex", "0")
            .set("role", "group")
            .label(shown)
            .with(body),
    )
}

pub fn when(ui: &Ui, at: Millis) -> String {
    at.checked_sub(ui.state.session.story().run().origin)
        .map_or("before".to_owned(), spoken)
}

fn version_name(ui: &Ui, id: SetId) -> El {
    let set = &ui.state.session.cluster()[id];
    el("span")
        .with(el("i swatch").class(
            &format!("c{}", ui.state.session.story().analysis.colour(Some(id)).unwrap_or(0)),
        ))
        .with(el("code").text(&set.name))
}

fn status(ui: &Ui, id: SetId) -> El {
    let cluster = ui.state.session.cluster();
    let (set, status) = (&cluster[id], &cluster[id].status);
    let share = (status.updated * 100)
        .checked_div(set.replicas)
        .unwrap_or(100)
        .min(100);
    let counts = [
        ("Desired", set.replicas),
        ("Updated", status.updated),
        ("Ready", status.ready),
        ("Available", status.available),
        ("Unavailable", status.unavailable),
    ];
    let condition = |shown: render::Shown| {
        let class = if (shown.status == "True") != (shown.kind == "ReplicaFailure") {
            "good"
        } else if shown.status == "Unknown" {
            "info"
        } else {
            "bad"
        };
        let head = el("div row")
            .with(el("b").text(shown.kind))
            .with(badge((class, shown.status)))
            .with(el("span grow"))
            .with(el("time faint").text(&when(ui, shown.updated)));
        el("li")
            .with(head)
            .with(el("code").text(shown.reason))
            .with(el("p faint").text(&shown.message))
    };
    let generation = |version: &SetId| {
        let (own, is_new) = (
            &cluster[*version],
            cluster[*version].template.hash == set.template.hash,
        );
        let head = el("div row")
            .with(version_name(ui, *version).class("grow"))
            .with(badge(if is_new { ("good", "New") } else { ("", "Old") }));
        let pods = cluster
            .all_pods()
            .filter(|(_, pod)| pod.version == Some(*version))
            .take(12)
            .map(|(_, pod)| {
                el("code").text(&format!(
                    "{} {} ",
                    pod.short_name(),
                    pod.status(ui.state.session.time)
                ))
            });
        let counts = format!(
            "{}, {} available, {} terminating",
            count(own.tally.active, "pod"),
            own.tally.available,
            own.tally.terminating
        );
        (is_new || own.tally.active + own.tally.terminating > 0).then(|| {
            el("li")
                .with(head)
                .with(el("p faint").text(&counts))
                .with(el("div row wrap").all(pods))
        })
    };
    el("div pane status")
        .with(
            el("div row")
                .with(badge(state_of(set)))
                .with(
                    el("progress grow")
                        .label("Share updated")
                        .number("max", 100)
                        .number("value", share as usize),
                )
                .text(&format!("{share}% updated")),
        )
        .with(el("div counts").all(counts.map(|(name, number)| {
            el("div figure")
                .with(el("b").text(&number.to_string()))
                .with(el("span").text(name))
        })))
        .with(el("ul entries").all(render::conditions(cluster, id).into_iter().map(condition)))
        .with(el("ul entries").all(set.versions.iter().rev().filter_map(generation)))
}

fn objects(ui: &Ui) -> El {
    let (session, cluster) = (&ui.state.session, ui.state.session.cluster());
    let workload = |(id, set): (SetId, &Set)| {
        let is_focus = session.story().workload == Some(id);
        let name = ui.button(
            "button link",
            &format!("{} {}", set.kind.name(), set.name),
            move |state| state.session.show_workload(id),
        );
        vec![
            name.state("aria-pressed", is_focus),
            words(&format!("{}/{}", set.status.ready, set.replicas)),
            badge(health(set)),
        ]
    };
    let replica_set = |(id, set): (SetId, &Set)| {
        let owner = set.owner.map_or("no owner".to_owned(), |owner| {
            format!(
                "Deployment {}, revision {}",
                cluster[owner].name, set.revision
            )
        });
        vec![
            version_name(ui, id).with(el("small").text(&owner)),
            words(&format!("{}/{}", set.status.ready, set.replicas)),
        ]
    };
    el("div pane")
        .with(table(
            &["Workload", "Ready", "State"],
            cluster
                .all_sets()
                .filter(|(_, set)| set.is_workload() && set.origin.is_none())
                .take(MOST_ROWS)
                .map(workload),
        ))
        .with(
            table(
                &["ReplicaSet", "Ready"],
                cluster
                    .all_sets()
                    .filter(|(_, set)| set.kind == SetKind::ReplicaSet)
                    .take(MOST_ROWS)
                    .map(replica_set),
            )
            .class("replica-sets"),
        )
}

fn event_list(ui: &Ui) -> El {
    let (cluster, journal) = (
        ui.state.session.cluster(),
        &ui.state.session.story().run().journal,
    );
    // The latest facts are enough for the latest events.
    let recent = &journal[journal
        .partition_point(|entry| entry.tick <= cluster.tick)
        .saturating_sub(30 * MOST_ROWS)..];
    let event = |event: &events::Event| {
        let head = el("div row")
            .with(
                el("b grow")
                    .class_if(event.kind() == "Warning", "bad")
                    .text(event.reason),
            )
            .with(el("time faint").text(&when(ui, event.last)));
        let repeats = if event.count > 1 {
            format!(" (×{})", event.count)
        } else {
            String::new()
        };
        el("li")
            .with(head)
            .with(el("code faint").text(&event.subject(cluster)))
            .with(el("p").text(&event.message).text(&repeats))
    };
    let all = events::collect(cluster, recent, None);
    el("div pane")
        .with(el("ul entries").all(all.iter().rev().take(MOST_ROWS).map(event)))
        .maybe(
            all.is_empty()
                .then(|| pairs(&[("Events", "none".to_owned())])),
        )
}
