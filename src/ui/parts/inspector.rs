//! The pod or node that was clicked, and what can be done to it.

use super::pairs;
use crate::api::quantity;
use crate::cluster::NodeHealth;
use crate::kubectl::shell::quote;
use crate::model::{NodeId, PodId};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::view::stage::Hit;

/// A title, facts, and buttons' words with their lines.
type Sheet = (
    String,
    Vec<(&'static str, String)>,
    Vec<(&'static str, String)>,
);

pub fn inspector(ui: &Ui) -> Option<El> {
    let (title, facts, actions) = match ui.state.choices.selected? {
        Hit::Pod(id) => pod(ui, id)?,
        Hit::Node(id) => node(ui, id)?,
    };
    let button = |(words, line): (&str, String)| {
        ui.button("button small", words, {
            let line = line.clone();
            move |state| state.act(&line)
        })
        .set("title", &line)
    };
    let head = el("div row")
        .with(el("h3 grow").text(&title))
        .with(ui.button("button link", "Close", |state| {
            state.choices.selected = None
        }));
    Some(
        el("div pane inspector")
            .with(head)
            .with(el("div row wrap").all(actions.into_iter().map(button)))
            .with(pairs(&facts)),
    )
}

fn pod(ui: &Ui, id: PodId) -> Option<Sheet> {
    let cluster = ui.state.session.cluster();
    let (pod, none) = (cluster.pods.get(id.index())?, || "none".to_owned());
    let conditions = [
        ("PodScheduled", pod.node.is_some()),
        (
            "Initialized",
            pod.node.is_some() && pod.initialising().is_none(),
        ),
        ("Ready", pod.is_ready()),
    ];
    let facts = vec![
        (
            "Status",
            if pod.gone {
                "gone".to_owned()
            } else {
                pod.status(ui.state.session.time)
            },
        ),
        ("Image", pod.template.image().to_owned()),
        (
            "Owner",
            pod.owner.map_or_else(none, |owner| {
                format!("{} {}", cluster[owner].kind.name(), cluster[owner].name)
            }),
        ),
        (
            "Node",
            pod.node
                .map_or_else(none, |node| cluster[node].name.to_string()),
        ),
        ("Labels", pod.all_labels().pairs().join("\n")),
        (
            "Conditions",
            conditions
                .map(|(name, holds)| format!("{name}: {}", if holds { "True" } else { "False" }))
                .join("\n"),
        ),
        ("Restarts", pod.restarts().to_string()),
        ("Created", super::panels::when(ui, pod.created)),
    ];
    let line = |verb, rest: &str| cluster.pod_command(verb, id, rest);
    let mut actions = vec![
        ("Delete pod", line("kubectl delete pod", " --wait=false")),
        ("Crash it", line("sim crash", "")),
    ];
    actions.push(if pod.is_ready() {
        ("Fail its readiness", line("sim unready", ""))
    } else {
        ("Mend its readiness", line("sim ready", ""))
    });
    let selected_by = pod
        .workload
        .and_then(|workload| cluster[workload].spec.selector.0.first());
    actions.extend(selected_by.map(|requirement| {
        (
            "Take out of the selector",
            line(
                "kubectl label pod",
                &format!(" {}-", quote(&requirement.key)),
            ),
        )
    }));
    actions.extend(
        pod.node
            .filter(|node| cluster[*node].health == NodeHealth::Ready)
            .map(|node| {
                (
                    "Lose its node",
                    format!("sim lose-node {}", cluster[node].name),
                )
            }),
    );
    Some((
        pod.name(),
        facts,
        if pod.is_active() { actions } else { Vec::new() },
    ))
}

fn node(ui: &Ui, id: NodeId) -> Option<Sheet> {
    let cluster = ui.state.session.cluster();
    let node = cluster.nodes.get(id.index()).filter(|node| !node.gone)?;
    let usage = |name| {
        format!(
            "{} of {}",
            quantity::of(name, node.requested.amount(name)),
            node.capacity(name)
                .map_or("unlimited".to_owned(), |size| quantity::of(name, size))
        )
    };
    let facts = vec![
        (
            "Status",
            if node.health == NodeHealth::Unreachable {
                "NotReady"
            } else {
                "Ready"
            }
            .to_owned(),
        ),
        ("Pods", node.pod_count.to_string()),
        ("CPU", usage("cpu")),
        ("Memory", usage("memory")),
        ("Labels", node.labels.pairs().join("\n")),
        (
            "Taints",
            node.taints
                .iter()
                .map(|(taint, _)| taint.to_string())
                .collect::<Vec<_>>()
                .join("\n"),
        ),
    ];
    let name = &node.name;
    let actions = vec![
        if node.health == NodeHealth::Ready {
            ("Lose the node", format!("sim lose-node {name}"))
        } else {
            ("Bring it back", format!("sim restore-node {name}"))
        },
        if node.cordoned {
            ("Uncordon", format!("kubectl uncordon {name}"))
        } else {
            ("Cordon", format!("kubectl cordon {name}"))
        },
        (
            "Drain",
            format!("kubectl drain {name} --ignore-daemonsets &"),
        ),
        ("Remove it", format!("kubectl delete node {name}")),
        (
            "Add another",
            format!("sim add-node node-{}", cluster.nodes.len() + 1),
        ),
    ];
    Some((name.to_string(), facts, actions))
}
