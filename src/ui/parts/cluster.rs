//! The cluster around the workload: its nodes, its faults, timings, load, and what an import assumed.

use super::faults::{Number, number_field};
use crate::api::{Amount, Kind, SetKind, quantity};
use crate::model::Behaviour;
use crate::scenario::{APP, Edit, Knob, NodeGroup};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::view::controls;

pub fn cluster(ui: &Ui) -> El {
    let session = &ui.state.session;
    let assumed = session
        .scenario
        .assumed
        .as_ref()
        .filter(|lines| !lines.is_empty());
    let assumed = assumed.map(|lines| {
        el("div")
            .with(el("h3").text("Assumed on import"))
            .with(el("ul bullets").all(lines.iter().map(|line| el("li").text(line))))
    });
    let fault = |(words, edits): (&str, Vec<Edit>)| {
        ui.button("button chip", words, move |state| state.edit(&edits, ""))
    };
    el("div scroll pane")
        .maybe(assumed)
        .with(el("h3").text("Nodes"))
        .with(nodes(ui))
        .with(el("h3").text("Give the cluster…"))
        .with(el("div row wrap").all(controls::cluster_faults(session).into_iter().map(fault)))
        .with(el("h3").text("Every container"))
        .with(timings(ui))
        .maybe(autoscaling(ui))
}

fn nodes(ui: &Ui) -> El {
    let groups = NodeGroup::all(&ui.state.session.scenario.nodes);
    let count = number_field(
        ui,
        "nodes",
        "",
        Some(NodeGroup::total(&groups).into()),
        |state, count| {
            state.edit(
                &[Edit::Turn(
                    Knob::Nodes,
                    Amount::Pods(count.unwrap_or(1.0) as u32),
                )],
                "",
            )
        },
    );
    let size = |resource: &'static str| {
        let (shown, groups) = (
            groups
                .first()
                .and_then(|group| group.size.get(resource))
                .map(|amount| quantity::of(resource, *amount)),
            groups.clone(),
        );
        let field = ui.field(resource, &shown.unwrap_or_default(), move |state, text| {
            let (mut groups, amount) = (groups.clone(), quantity::parse(&text));
            if amount.is_none() && !text.trim().is_empty() {
                return state.fail(format!(
                    "Write {resource} like 2, 500m or 4Gi, or leave it empty for no limit."
                ));
            }
            for group in &mut groups {
                match amount {
                    Some(amount) => _ = group.size.insert(resource.to_owned(), amount),
                    None => _ = group.size.remove(&resource.to_owned()),
                }
            }
            state.edit(&[Edit::Nodes(groups)], "");
        });
        el("label number")
            .text(resource)
            .with(el("span").with(field.set("placeholder", "∞")))
    };
    el("div row wrap numbers")
        .with(count)
        .with(size("cpu"))
        .with(size("memory"))
}

fn timings(ui: &Ui) -> El {
    let general = Behaviour::default().with(
        &ui.state
            .session
            .scenario
            .images
            .get("*")
            .cloned()
            .unwrap_or_default(),
    );
    let fields: [(&'static str, u64, Number); 4] = [
        ("pulls in", general.pull, |spec| &mut spec.pull_seconds),
        ("boots in", general.boot, |spec| &mut spec.boot_seconds),
        ("stops in", general.stop, |spec| &mut spec.stop_seconds),
        ("an exec preStop takes", general.hook, |spec| {
            &mut spec.hook_seconds
        }),
    ];
    let field = |(label, time, pick): (&'static str, u64, Number)| {
        number_field(
            ui,
            label,
            "s",
            Some(time as f64 / 1e3),
            move |state, value| {
                state.amend(&|scenario| {
                    *pick(scenario.images.entry("*".to_owned()).or_default()) = value
                })
            },
        )
    };
    let goes_on = general.serves_after_sigterm;
    let serves = ui.button("button chip", "serves until it exits", move |state| {
        state.amend(&|scenario| {
            scenario
                .images
                .entry("*".to_owned())
                .or_default()
                .serves_after_sigterm = Some(!goes_on)
        })
    });
    el("div row wrap numbers")
        .all(fields.map(field))
        .with(serves.state("aria-pressed", goes_on))
}

fn autoscaling(ui: &Ui) -> Option<El> {
    let (session, cluster) = (&ui.state.session, ui.state.session.cluster());
    let set = cluster
        .sets
        .get(session.story().workload?.index())
        .filter(|set| set.kind != SetKind::DaemonSet && !set.gone)?;
    let (argument, section) = (set.argument(), el("div").with(el("h3").text("Autoscaling")));
    if cluster
        .objects_of(&Kind::named("HorizontalPodAutoscaler"))
        .is_empty()
    {
        let request = (set.template.spec.requests.amount("cpu") == 0).then(|| {
            Edit::Already(
                Edit::Field(format!("{APP}.resources.requests.cpu"), "500m".into()).into(),
            )
        });
        let autoscale = Edit::Setup(format!(
            "kubectl autoscale {argument} --min={} --max={} --cpu=50%",
            set.replicas.max(1),
            4 * set.replicas.max(1)
        ));
        let edits: Vec<Edit> = request.into_iter().chain([autoscale]).collect();
        return Some(section.with(
            ui.button("button small", "Add an autoscaler", move |state| {
                state.edit(&edits, "")
            }),
        ));
    }
    let load = set.notes.load.map(|millicores| millicores as f64 / 1e3);
    let field = number_field(
        ui,
        "from the playhead, all pods use",
        "CPU",
        load,
        move |state, cores| {
            state.act(&format!(
                "sim load {argument} {}m",
                (cores.unwrap_or(0.0) * 1e3) as u64
            ))
        },
    );
    Some(section.with(field))
}
