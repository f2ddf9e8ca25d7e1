//! A cell for each node, and one for the pods that have none.

use super::{Arrangement, Stage, place_in_grid};
use crate::api::quantity;
use crate::cluster::{Node, NodeHealth, Set};
use crate::controllers::node_fit;
use crate::model::SetId;
use crate::view::stage::Grouping;
use crate::view::stage::cell::{Cell, Meter, Place};
use crate::view::stage::group::{Form, Group};
use crate::view::stage::style::Tint;
use crate::words::stage::{self as words, CellTitle, NodeState};
use std::mem::take;

/// `daemon_set` is the workload on stage, if it runs a pod on each node that suits it.
pub(super) fn arrange(stage: &Stage, daemon_set: Option<SetId>, grouping: Grouping) -> Arrangement {
    let cluster = stage.cluster;
    let mut by_node = vec![Vec::new(); cluster.nodes.len()];
    let mut unscheduled = Vec::new();
    for (id, pod) in cluster.all_pods() {
        if pod
            .workload
            .is_some_and(|workload| !stage.workloads.contains(&workload))
        {
            continue;
        }
        match pod.node.or(pod.pinned) {
            Some(node) => by_node[node.index()].push(id),
            None => unscheduled.push(id),
        }
    }

    let room = most_pods(stage).div_ceil(cluster.all_nodes().count().max(1));
    let mut groups = Vec::new();
    for (id, node) in cluster.all_nodes() {
        let state = state(node, daemon_set.map(|set| &cluster[set]));
        let cell = Cell {
            place: Place::Node(id),
            title: CellTitle::Node {
                name: node.name.to_string(),
                state,
            },
            meters: match grouping {
                Grouping::ByNode => meters(node),
                Grouping::Natural => Vec::new(),
            },
            claim: None,
        };
        let pods = take(&mut by_node[id.index()]);
        groups.push(Group {
            room,
            ..Group::new(Form::Cell(cell), tint(state), pods)
        });
    }
    if !unscheduled.is_empty() {
        groups.push(Group::new(
            Form::Cell(unscheduled_cell()),
            Tint::EmptyWarning,
            unscheduled,
        ));
    }

    place_in_grid(&mut groups, stage.area);
    Arrangement {
        groups,
        ..Arrangement::default()
    }
}

fn unscheduled_cell() -> Cell {
    Cell {
        place: Place::Unscheduled,
        title: CellTitle::NoNode,
        meters: Vec::new(),
        claim: None,
    }
}

/// The sum of each workload's peak.
fn most_pods(stage: &Stage) -> usize {
    let peak = |workload: &SetId| {
        let samples = &stage.story.analysis.track(*workload).samples;
        samples.iter().map(|sample| sample.pods() as usize).max()
    };
    stage.workloads.iter().filter_map(peak).sum()
}

fn state(node: &Node, daemon_set: Option<&Set>) -> NodeState {
    match node.health {
        NodeHealth::Silent { .. } => NodeState::Dead,
        NodeHealth::Unreachable => NodeState::NotReady,
        _ if daemon_set.is_some_and(|set| !node_fit(set, node).should_run) => NodeState::NotWanted,
        _ if node.cordoned => NodeState::Cordoned,
        _ if node.taints().next().is_some() => NodeState::Tainted,
        _ => NodeState::Healthy,
    }
}

fn tint(state: NodeState) -> Tint {
    match state {
        NodeState::Dead | NodeState::NotReady => Tint::Bad,
        NodeState::NotWanted => Tint::Empty,
        NodeState::Cordoned | NodeState::Tainted => Tint::Warning,
        NodeState::Healthy => Tint::Neutral,
    }
}

/// For the resources of which the node has a limited amount.
fn meters(node: &Node) -> Vec<Meter> {
    let meter = |resource: &str, label: fn(&str, &str) -> String| {
        let capacity = node.capacity(resource).filter(|capacity| *capacity > 0)?;
        let requested = node.requested.amount(resource);
        Some(Meter {
            label: label(
                &quantity::of(resource, requested),
                &quantity::of(resource, capacity),
            ),
            percent: (requested as f64 * 100.0 / capacity as f64) as i32,
        })
    };
    let cpu = meter("cpu", words::cpu_meter);
    let memory = meter("memory", words::memory_meter);
    cpu.into_iter().chain(memory).collect()
}
