//! The pod or node that was clicked, and what can be done to it.

use super::panels::since_start;
use super::workload::Command;
use crate::api::quantity;
use crate::cluster::{Cluster, Node, NodeHealth, Pod};
use crate::kubectl::print::pod_conditions;
use crate::kubectl::shell::quote;
use crate::model::PodId;
use crate::model::time::spoken;
use crate::view::Session;
use crate::view::state::Selected;

#[derive(Clone, Debug, PartialEq)]
pub struct Inspected {
    pub name: String,
    pub facts: Vec<Detail>,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Detail {
    pub name: &'static str,
    pub value: String,
}

/// `None` if it does not exist at the playhead.
pub fn inspect(session: &Session, selected: Selected) -> Option<Inspected> {
    let cluster = session.cluster();
    Some(match selected {
        Selected::Pod(id) => {
            let pod = cluster.pods.get(id.index())?;
            let commands = if pod.is_active() {
                pod_commands(cluster, id)
            } else {
                Vec::new()
            };
            Inspected {
                name: pod.name(),
                facts: pod_details(session, id, pod),
                commands,
            }
        }
        Selected::Node(id) => {
            let node = cluster.nodes.get(id.index()).filter(|node| !node.gone)?;
            Inspected {
                name: node.name.to_string(),
                facts: node_details(node),
                commands: node_commands(cluster, node),
            }
        }
    })
}

/// The line that deletes a pod without holding up the script.
pub fn deletion(cluster: &Cluster, pod: PodId) -> String {
    cluster.pod_command("kubectl delete pod", pod, " --wait=false")
}

fn detail(name: &'static str, value: impl Into<String>) -> Detail {
    Detail {
        name,
        value: value.into(),
    }
}

fn pod_details(session: &Session, id: PodId, pod: &Pod) -> Vec<Detail> {
    let cluster = session.cluster();
    let owner = pod
        .owner
        .map(|owner| format!("{} {}", cluster[owner].kind.name(), cluster[owner].name));
    let conditions = pod_conditions(cluster, id)
        .into_iter()
        .map(|one| format!("{}: {}", one.kind, one.status));
    vec![
        detail(
            "Status",
            if pod.gone {
                "gone".to_owned()
            } else {
                pod.status(session.time)
            },
        ),
        detail("Image", pod.template.image()),
        detail("Owner", owner.as_deref().unwrap_or("none")),
        detail("Node", pod.node.map_or("none", |node| &cluster[node].name)),
        detail("Labels", pod.all_labels().pairs().join("\n")),
        detail("Conditions", conditions.collect::<Vec<_>>().join("\n")),
        detail("Restarts", pod.restarts().to_string()),
        detail(
            "Created",
            since_start(session, pod.created).map_or("before".to_owned(), spoken),
        ),
    ]
}

fn pod_commands(cluster: &Cluster, id: PodId) -> Vec<Command> {
    let pod = &cluster[id];
    let simulated = |label, verb| Command::new(label, cluster.pod_command(verb, id, ""));
    let mut commands = vec![
        Command::new("Delete pod", deletion(cluster, id)),
        simulated("Crash it", "sim crash"),
        if pod.is_ready() {
            simulated("Fail its readiness", "sim unready")
        } else {
            simulated("Pass its readiness", "sim ready")
        },
    ];

    if let Some(requirement) = pod
        .workload
        .and_then(|workload| cluster[workload].selector().0.first())
    {
        let removal = format!(" {}-", quote(&requirement.key));
        commands.push(Command::new(
            "Take out of the selector",
            cluster.pod_command("kubectl label pod", id, &removal),
        ));
    }
    if let Some(node) = pod
        .node
        .map(|node| &cluster[node])
        .filter(|node| node.health == NodeHealth::Ready)
    {
        commands.push(Command::new(
            "Lose its node",
            format!("sim lose-node {}", node.name),
        ));
    }
    commands
}

fn node_details(node: &Node) -> Vec<Detail> {
    let usage = |resource| {
        let capacity = node
            .capacity(resource)
            .map_or("unlimited".to_owned(), |size| quantity::of(resource, size));
        format!(
            "{} of {capacity}",
            quantity::of(resource, node.requested.amount(resource))
        )
    };
    let taints: Vec<String> = node.taints().map(ToString::to_string).collect();
    vec![
        detail(
            "Status",
            if node.health == NodeHealth::Unreachable {
                "NotReady"
            } else {
                "Ready"
            },
        ),
        detail("Pods", node.pod_count.to_string()),
        detail("CPU", usage("cpu")),
        detail("Memory", usage("memory")),
        detail("Labels", node.labels.pairs().join("\n")),
        detail("Taints", taints.join("\n")),
    ]
}

fn node_commands(cluster: &Cluster, node: &Node) -> Vec<Command> {
    let on_node = |label, verb: &str| Command::new(label, format!("{verb} {}", node.name));
    vec![
        if node.health == NodeHealth::Ready {
            on_node("Lose the node", "sim lose-node")
        } else {
            on_node("Bring it back", "sim restore-node")
        },
        if node.cordoned {
            on_node("Uncordon", "kubectl uncordon")
        } else {
            on_node("Cordon", "kubectl cordon")
        },
        Command::new(
            "Drain",
            format!("kubectl drain {} --ignore-daemonsets &", node.name),
        ),
        on_node("Remove it", "kubectl delete node"),
        Command::new(
            "Add another",
            format!("sim add-node node-{}", cluster.nodes.len() + 1),
        ),
    ]
}
