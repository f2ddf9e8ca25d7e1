//! The verbs for nodes: cordon, uncordon, taint and drain.

use crate::api::placement::Taint;
use crate::api::{Json, SetKind};
use crate::cluster::{Cluster, Pod};
use crate::controllers::disruption::{self, Verdict};
use crate::kubectl::args::Args;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Outcome, Output, Poll, Watch};
use crate::model::{PodEvent, PodId, Removal, SECOND};
use crate::node::lifecycle::pods_on;

pub const DRAIN_FLAGS: &str = "selector,l= ignore-daemonsets delete-emptydir-data force disable-eviction grace-period= timeout=";

pub fn cordon(call: &mut Call, args: &Args) -> Outcome {
    set_cordon(call, args, true).map(drop)
}

pub fn uncordon(call: &mut Call, args: &Args) -> Outcome {
    set_cordon(call, args, false).map(drop)
}

fn set_cordon(call: &mut Call, args: &Args, cordoned: bool) -> Outcome<Vec<Found>> {
    let nodes = call.targets(&args.of_type("nodes"), false)?;
    let done = if cordoned {
        ["cordoned", "already cordoned"]
    } else {
        ["uncordoned", "already uncordoned"]
    };
    for node in &nodes {
        call.modify(args, node, done, &|doc| {
            match cordoned {
                true => doc.put("spec.unschedulable", true),
                false => drop(doc.take_at("spec.unschedulable")),
            }
            Ok(())
        });
    }
    Ok(nodes)
}

pub fn taint(call: &mut Call, args: &Args) -> Outcome {
    let (args, changes) = args.split_assignments();
    if changes.is_empty() {
        return Err(
            "at least one taint update is required, as key=value:Effect or key-".to_owned(),
        );
    }
    let done = if changes.iter().all(|change| change.ends_with('-')) {
        "untainted"
    } else {
        "tainted"
    };
    for node in call.targets(&args, false)? {
        call.modify(&args, &node, [done; 2], &|doc| {
            let mut taints: Vec<Taint> = doc.list("spec.taints").iter().map(Taint::read).collect();
            for change in &changes {
                let (new, removes, before) =
                    (Taint::parse(change.trim_end_matches('-')), change.ends_with('-'), taints.len());
                taints.retain(|old| old.key != new.key || !new.effect.is_empty() && old.effect != new.effect);
                match (removes, taints.len() < before) {
                    (true, false) => return Err(format!("taint \"{new}\" not found")),
                    (false, true) if !args.on("overwrite") => {
                        return Err(format!(
                            "node {} already has {} taint(s) with same effect(s) and --overwrite is false",
                            node.name, new.key
                        ));
                    }
                    _ => taints.extend((!removes).then_some(new)),
                }
            }
            doc.put("spec.taints", taints.iter().map(Taint::value).collect::<Vec<_>>());
            Ok(())
        });
    }
    Ok(())
}

pub fn drain(call: &mut Call, args: &Args) -> Outcome {
    call.out.intent = crate::model::Intent::Drain;
    let nodes = set_cordon(call, args, true)?;
    let cluster = &*call.cluster;
    let on_nodes = nodes
        .iter()
        .filter_map(|node| cluster.node_named(&node.name))
        .flat_map(|node| pods_on(cluster, node));
    let is_daemon = |pod: &Pod| {
        pod.owner
            .is_some_and(|owner| cluster[owner].kind == SetKind::DaemonSet)
    };
    let has_local_data = |pod: &Pod| {
        pod.template
            .doc
            .list("spec.volumes")
            .iter()
            .any(|volume| volume.has("emptyDir"))
    };
    let mut pods: Vec<PodId> = on_nodes.collect();
    let obstacles = [
        (
            "DaemonSet-managed Pods",
            "ignore-daemonsets",
            &is_daemon as &dyn Fn(&Pod) -> bool,
        ),
        ("Pods that declare no controller", "force", &|pod| {
            pod.owner.is_none()
        }),
        ("Pods with local storage", "delete-emptydir-data", &|pod| {
            has_local_data(pod) && !is_daemon(pod)
        }),
    ];
    for (what, flag, test) in obstacles {
        let names: Vec<String> = pods
            .iter()
            .filter(|pod| test(&cluster[**pod]))
            .map(|pod| path(cluster, *pod))
            .collect();
        if !names.is_empty() && !args.on(flag) {
            return Err(format!(
                "unable to drain: cannot delete {what} (use --{flag} to override): {}",
                names.join(", ")
            ));
        } else if !names.is_empty() && flag == "ignore-daemonsets" {
            call.out
                .warn(&format!("Warning: ignoring {what}: {}", names.join(", ")));
        }
    }
    pods.retain(|pod| !is_daemon(&cluster[*pod]));
    let grace = args
        .number("grace-period")?
        .and_then(|seconds| Some(u64::from(u32::try_from(seconds).ok()?) * SECOND));
    let (forced, mut next_round, mut is_hopeful) =
        (args.on("disable-eviction"), cluster.now, false);
    call.out.watch = Some(Watch::new(
        args.deadline(cluster.now, "0")?,
        move |cluster, out| {
            for pod in pods.extract_if(.., |pod| cluster[*pod].gone) {
                out.say(&format!("pod/{} evicted", cluster[pod].name()));
            }
            let active: Vec<PodId> = pods
                .iter()
                .copied()
                .filter(|pod| cluster[*pod].is_active())
                .collect();
            if next_round <= cluster.now {
                active
                    .iter()
                    .for_each(|pod| evict(cluster, out, *pod, grace, forced));
                (next_round, is_hopeful) = (cluster.now + 5 * SECOND, false);
            }
            // Once nothing more is expected to happen, trying again would go on for ever.
            is_hopeful |= cluster.agenda.is_awaiting();
            if pods.is_empty() {
                nodes
                    .iter()
                    .for_each(|node| out.say(&format!("{} drained", node.title())));
                return Poll::Done;
            }
            if is_hopeful && !active.is_empty() {
                Poll::RetryAt(next_round)
            } else {
                Poll::Pending
            }
        },
    ));
    Ok(())
}

fn path(cluster: &Cluster, pod: PodId) -> String {
    format!("{}/{}", cluster[pod].namespace, cluster[pod].name())
}

fn evict(cluster: &mut Cluster, out: &mut Output, pod: PodId, grace: Option<u64>, forced: bool) {
    out.say(&format!("evicting pod {}", path(cluster, pod)));
    let cause = match disruption::may_evict(cluster, pod) {
        Verdict::Refused(budget, allowance) if !forced => {
            cluster.record_pod(
                pod,
                PodEvent::EvictionRefused {
                    budget,
                    healthy: allowance.healthy,
                    needed: allowance.needed,
                },
            );
            "Cannot evict pod as it would violate the pod's disruption budget."
        }
        Verdict::TooManyBudgets if !forced => {
            "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
        }
        _ => {
            return cluster.delete_pod(
                pod,
                None,
                if forced {
                    Removal::ByHand
                } else {
                    Removal::Evicted
                },
                grace,
            );
        }
    };
    out.warn(&format!(
        "error when evicting pods/\"{}\" -n \"{}\" (will retry after 5s): {cause}",
        cluster[pod].name(),
        cluster[pod].namespace
    ));
}
