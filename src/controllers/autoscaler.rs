//! The HorizontalPodAutoscaler, on CPU. Upstream: `podautoscaler/horizontal.go`, `replica_calculator.go`.

use crate::api::{Json, SetKind, quantity};
use crate::cluster::{Autoscaler, Cluster, Object, Ref, Set, Target};
use crate::model::{Fact, Millis, SECOND, SetId, limits};
use serde_json::Value;

const PERIOD: Millis = 15 * SECOND;
const LONGEST_WINDOW: Millis = 3600 * SECOND;

pub fn target_of(cluster: &Cluster, autoscaler: &Object) -> Option<SetId> {
    let reference = autoscaler.doc.at("spec.scaleTargetRef");
    let kind = SetKind::named(reference.text("kind")).filter(|kind| *kind != SetKind::DaemonSet)?;
    cluster.set_named(kind, &autoscaler.namespace, reference.text("name"))
}

pub fn cpu_target(doc: &Value) -> &Value {
    let metric = doc
        .list("spec.metrics")
        .iter()
        .find(|metric| metric.text("resource.name") == "cpu");
    metric.map_or(&Value::Null, |metric| metric.at("resource.target"))
}

pub fn sync(cluster: &mut Cluster, index: u32) {
    let (now, id) = (cluster.now, cluster.autoscalers[index as usize].object);
    let mut is_pending = false;
    if let Some(workload) =
        target_of(cluster, &cluster[id]).filter(|set| cluster[*set].replicas > 0)
    {
        let (doc, from) = (cluster[id].doc.clone(), cluster[workload].replicas);
        let bounded = |replicas: u32| {
            replicas
                .min(doc.number("spec.maxReplicas"))
                .max(doc.number("spec.minReplicas"))
                .min(limits::REPLICAS)
        };
        let (utilisation, wanted) = recommend(&cluster[workload], cpu_target(&doc)).unzip();
        let state = &mut cluster.autoscalers[index as usize];
        state.utilisation = utilisation;
        let to = match wanted {
            Some(wanted) if bounded(from) == from => {
                bounded(restrain(state, doc.at("spec.behavior"), now, from, wanted))
            }
            _ => bounded(from),
        };
        let is_disabled =
            |way: &str| doc.at("spec.behavior").at(way).text("selectPolicy") == "Disabled";
        is_pending = wanted.map(bounded).is_some_and(|wanted| {
            wanted != to && !is_disabled(if wanted > to { "scaleUp" } else { "scaleDown" })
        });
        if to != from {
            state.changes.push((now, i64::from(to) - i64::from(from)));
            let target = cpu_target(&doc).number("averageUtilization");
            cluster.record(Fact::Autoscaled {
                autoscaler: id,
                workload,
                from,
                to,
                utilisation,
                target,
            });
            let (object, kind) = (
                cluster[workload].object,
                cluster[cluster[workload].object].kind.clone(),
            );
            let mut scaled = cluster.document(Ref::Object(object));
            scaled.put("spec.replicas", to);
            is_pending |= cluster
                .write(&kind, scaled, Some(Ref::Object(object)), None)
                .is_ok();
        }
        // A load that never lets it rest must not keep the run going.
        is_pending &= cluster.autoscalers[index as usize].changes.len() < 40;
    }
    cluster
        .agenda
        .no_later_than(Target::Autoscaler(index), now + PERIOD, is_pending);
}

/// The utilisation, and the replicas that would bring it to the target. Ready pods share the load evenly.
fn recommend(set: &Set, target: &Value) -> Option<(u32, u32)> {
    let (load, request) = (
        set.notes.load? as f64,
        set.template.spec.requests.amount("cpu") as f64,
    );
    let (ready, all) = (f64::from(set.tally.ready), f64::from(set.tally.active));
    let percent_over = |pods: f64| (100.0 * load / (request * pods)).floor();
    let average = quantity::parse(target.text("averageValue")).filter(|value| *value > 0);
    let ratio_over = |pods: f64| match average {
        Some(value) => (load / pods).floor() / value as f64,
        None => percent_over(pods) / f64::from(target.number("averageUtilization")),
    };
    if ready == 0.0
        || average.is_none() && (request <= 0.0 || target.number("averageUtilization") == 0)
    {
        return None;
    }
    // Before scaling up, pods that are not ready yet are counted as idle.
    let rising = ratio_over(ready) > 1.0;
    let pods = if rising { all } else { ready };
    let (ratio, current) = (ratio_over(pods), set.replicas);
    let wanted = (ratio * pods).ceil() as u32;
    let holds =
        (0.9..=1.1).contains(&ratio) || (ratio > 1.0) != rising || pods > ready && wanted < current;
    Some((
        if request > 0.0 {
            percent_over(ready) as u32
        } else {
            0
        },
        if holds { current } else { wanted },
    ))
}

/// Applies the stabilisation windows and the limits on the rate of change.
fn restrain(
    state: &mut Autoscaler,
    behavior: &Value,
    now: Millis,
    current: u32,
    wanted: u32,
) -> u32 {
    if state.recommendations.is_empty() {
        state.recommendations.push((now, current));
    }
    state
        .recommendations
        .retain(|(at, _)| at + LONGEST_WINDOW > now);
    state
        .changes
        .retain(|(at, _)| at + 24 * LONGEST_WINDOW > now);
    let within = |rules: &Value, default: u64| {
        let window = rules
            .at("stabilizationWindowSeconds")
            .as_u64()
            .unwrap_or(default)
            * SECOND;
        state
            .recommendations
            .iter()
            .filter(move |(at, _)| at + window > now)
            .map(|(_, replicas)| *replicas)
    };
    let (up, down) = (behavior.at("scaleUp"), behavior.at("scaleDown"));
    let highest = within(down, 300).fold(wanted, u32::max);
    let stable = current
        .max(within(up, 0).fold(wanted, u32::min))
        .min(highest);
    state.recommendations.push((now, wanted));
    match behavior {
        Value::Null => highest.min((2 * current).max(4)),
        _ if stable > current => stable.min(rate_limit(state, up, now, current, 1).max(current)),
        _ => stable.max(rate_limit(state, down, now, current, -1).min(current)),
    }
}

fn rate_limit(state: &Autoscaler, rules: &Value, now: Millis, current: u32, sign: i64) -> u32 {
    let written = rules.list("policies").iter().map(|p| {
        (
            p.text("type") == "Pods",
            p.number("value"),
            p.number("periodSeconds"),
        )
    });
    let policies: Vec<_> = if rules.has("policies") {
        written.collect()
    } else {
        vec![(true, 4, 15), (false, 100, 15)]
    };
    let reaches = policies.into_iter().map(|(in_pods, value, period)| {
        let recent = state
            .changes
            .iter()
            .filter(|(at, _)| at + u64::from(period) * SECOND > now);
        let start = i64::from(current) - recent.map(|(_, change)| change).sum::<i64>();
        sign * start
            + if in_pods {
                value.into()
            } else {
                (start * i64::from(value) + 99) / 100
            }
    });
    let reach = match rules.text("selectPolicy") {
        "Disabled" => None,
        "Min" => reaches.min(),
        _ => reaches.max(),
    };
    reach.map_or(current, |reach| {
        (sign * reach).clamp(0, limits::REPLICAS.into()) as u32
    })
}
