//! The HorizontalPodAutoscaler, on CPU. Upstream: `podautoscaler/horizontal.go`, `replica_calculator.go`.

mod behavior;

use crate::api::{Json, SetKind, quantity};
use crate::cluster::{Cluster, Object, Ref, ScaleEvent, Set, Target, Wake};
use crate::model::{Fact, Millis, SECOND, SetId, limits};
use serde_json::Value;
use std::ops::RangeInclusive;

const PERIOD: Millis = 15 * SECOND;
/// Ratios of load to target that are near enough to change nothing.
const TOLERANCE: RangeInclusive<f64> = 0.9..=1.1;
/// After this many, a load that never lets it rest no longer keeps the run going.
const MOST_AWAITED_EVENTS: usize = 40;

/// The workload that an autoscaler names, if it exists and can be scaled.
pub fn target_of(cluster: &Cluster, autoscaler: &Object) -> Option<SetId> {
    let reference = autoscaler.doc.at("spec.scaleTargetRef");
    let kind = SetKind::named(reference.text("kind")).filter(|kind| kind.profile().scales)?;
    cluster.set_named(kind, &autoscaler.namespace, reference.text("name"))
}

/// The `target` of an autoscaler's CPU metric, or null.
pub fn cpu_target(doc: &Value) -> &Value {
    let mut metrics = doc.list("spec.metrics").iter();
    let cpu = metrics.find(|metric| metric.text("resource.name") == "cpu");
    cpu.map_or(&Value::Null, |metric| metric.at("resource.target"))
}

/// Runs one autoscaler once, and sets its next turn.
pub fn sync(cluster: &mut Cluster, index: u32) {
    let object = cluster.autoscalers[index as usize].object;
    let is_unsettled = match target_of(cluster, &cluster[object]) {
        // A workload that was scaled to 0 is left alone.
        Some(workload) if cluster[workload].replicas > 0 => {
            autoscale(cluster, index as usize, workload)
        }
        _ => false,
    };

    let events = cluster.autoscalers[index as usize].scale_events.len();
    let wake = Wake {
        at: cluster.now + PERIOD,
        awaited: is_unsettled && events < MOST_AWAITED_EVENTS,
    };
    cluster.agenda.wake_by(Target::Autoscaler(index), wake);
}

/// Gives whether it scaled the workload, or wants to later.
fn autoscale(cluster: &mut Cluster, index: usize, workload: SetId) -> bool {
    let now = cluster.now;
    let doc = cluster[cluster.autoscalers[index].object].doc.clone();
    let behavior = doc.at("spec.behavior");
    let from = cluster[workload].replicas;
    let measurement = measure(&cluster[workload], cpu_target(&doc));
    let wanted = measurement.map(|measurement| measurement.wanted);

    let autoscaler = &mut cluster.autoscalers[index];
    autoscaler.utilisation = measurement.map(|measurement| measurement.utilisation);
    let to = match wanted {
        Some(wanted) if bounded(&doc, from) == from => bounded(
            &doc,
            behavior::restrain(autoscaler, behavior, now, from, wanted),
        ),
        _ => bounded(&doc, from),
    };

    let has_scaled = to != from && scale(cluster, index, workload, to);
    has_scaled || wanted.is_some_and(|wanted| behavior::allows(behavior, to, bounded(&doc, wanted)))
}

fn bounded(doc: &Value, replicas: u32) -> u32 {
    replicas
        .min(doc.number("spec.maxReplicas"))
        .max(doc.number("spec.minReplicas"))
        .min(limits::REPLICAS)
}

/// Gives whether the write went through.
fn scale(cluster: &mut Cluster, index: usize, workload: SetId, to: u32) -> bool {
    let from = cluster[workload].replicas;
    let event = ScaleEvent {
        at: cluster.now,
        added: i64::from(to) - i64::from(from),
    };
    cluster.autoscalers[index].scale_events.push(event);

    let autoscaler = &cluster.autoscalers[index];
    cluster.record(Fact::Autoscaled {
        autoscaler: autoscaler.object,
        workload,
        from,
        to,
        utilisation: autoscaler.utilisation,
        target: cpu_target(&cluster[autoscaler.object].doc).number("averageUtilization"),
    });

    let object = cluster[workload].object;
    let kind = cluster[object].kind.clone();
    let mut doc = cluster.document(Ref::Object(object));
    doc.put("spec.replicas", to);
    cluster
        .write(&kind, doc, Some(Ref::Object(object)), None)
        .is_ok()
}

#[derive(Clone, Copy)]
struct Measurement {
    /// In percent of the CPU request, or 0 without one.
    utilisation: u32,
    /// The replicas that would bring the load to the target.
    wanted: u32,
}

/// Ready pods share the load evenly. 4 pods at 90% against a target of 60% give a ratio of 1.5, so 6 pods.
fn measure(set: &Set, target: &Value) -> Option<Measurement> {
    let load = set.load? as f64;
    let request = set.template.spec.requests.amount("cpu") as f64;
    let ready = f64::from(set.tally.ready);
    let target_value = quantity::thousandths(target.text("averageValue"))
        .ok()
        .filter(|value| *value > 0);
    let target_percent = f64::from(target.number("averageUtilization"));
    let has_target = target_value.is_some() || (request > 0.0 && target_percent > 0.0);
    if ready == 0.0 || !has_target {
        return None;
    }

    let percent_over = |pods: f64| (100.0 * load / (request * pods)).floor();
    let ratio_over = |pods: f64| match target_value {
        Some(value) => (load / pods).floor() / value as f64,
        None => percent_over(pods) / target_percent,
    };

    // Before scaling up, pods that are not ready yet are counted as idle.
    let is_rising = ratio_over(ready) > 1.0;
    let pods = if is_rising {
        f64::from(set.tally.active)
    } else {
        ready
    };
    let ratio = ratio_over(pods);
    let wanted = (ratio * pods).ceil() as u32;

    // Counting those pods must not turn a rise into a fall.
    let is_reversed = (ratio > 1.0) != is_rising || (pods > ready && wanted < set.replicas);
    let holds = TOLERANCE.contains(&ratio) || is_reversed;
    Some(Measurement {
        utilisation: if request > 0.0 {
            percent_over(ready) as u32
        } else {
            0
        },
        wanted: if holds { set.replicas } else { wanted },
    })
}
