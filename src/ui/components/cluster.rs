//! The cluster around the workload: its nodes, its faults, timings, load, and what an import assumed.

use super::inputs::{Field, button, number_field, toggle};
use super::sends;
use crate::scenario::Knob;
use crate::view::screen::cluster::{Autoscaling, Surroundings};
use crate::view::state::{Action, Entry, NodeResource, Timing};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct ClusterPaneProps {
    pub cluster: Surroundings,
    pub on_action: Callback<Action>,
}

#[component]
pub fn ClusterPane(ClusterPaneProps { cluster, on_action }: &ClusterPaneProps) -> Html {
    let entered = |entry: Entry| on_action.reform(move |text| Action::Enter(entry, text));
    let size = |resource: NodeResource, value: &str| {
        html! {
            <label class="number">
                { resource.name() }
                <Field label={resource.name()} value={value.to_owned()} placeholder="∞" on_enter={entered(Entry::NodeSize(resource))} />
            </label>
        }
    };
    let timing = |label, timing, millis: u64| {
        number_field(
            label,
            "s",
            Some(millis as f64 / 1e3),
            entered(Entry::EveryContainer(timing)),
        )
    };
    let behaviour = &cluster.behaviour;
    let keep_serving = sends(
        on_action,
        Action::ServeAfterSigterm(!behaviour.serves_after_sigterm),
    );

    html! {
        <div class="scroll pane">
            if !cluster.assumed.is_empty() {
                <div>
                    <h3>{ "Assumed on import" }</h3>
                    <ul class="bullets">{ for cluster.assumed.iter().map(|line| html! { <li>{ line }</li> }) }</ul>
                </div>
            }
            <h3>{ "Nodes" }</h3>
            <div class="row wrap numbers">
                { number_field("nodes", "", Some(cluster.nodes.into()), entered(Entry::Knob(Knob::Nodes))) }
                { size(NodeResource::Cpu, &cluster.cpu) }
                { size(NodeResource::Memory, &cluster.memory) }
            </div>
            <h3>{ "Give the cluster…" }</h3>
            <div class="row wrap">
                for fault in &cluster.faults {
                    { button("chip", fault.label, sends(on_action, Action::Edit(fault.edits.clone()))) }
                }
            </div>
            <h3>{ "Every container" }</h3>
            <div class="row wrap numbers">
                { timing("pulls in", Timing::Pull, behaviour.pull) }
                { timing("boots in", Timing::Boot, behaviour.boot) }
                { timing("stops in", Timing::Stop, behaviour.stop) }
                { timing("an exec preStop takes", Timing::Hook, behaviour.hook) }
                { toggle(classes!("chip"), "serves until it exits", behaviour.serves_after_sigterm, keep_serving) }
            </div>
            if let Some(autoscaling) = &cluster.autoscaling {
                <div>
                    <h3>{ "Autoscaling" }</h3>
                    {
                        match autoscaling {
                            Autoscaling::Absent { edits } => {
                                button("small", "Add an autoscaler", sends(on_action, Action::Edit(edits.clone())))
                            }
                            Autoscaling::Present { cores } => {
                                number_field("from the playhead, all pods use", "CPU", *cores, entered(Entry::Load))
                            }
                        }
                    }
                </div>
            }
        </div>
    }
}
