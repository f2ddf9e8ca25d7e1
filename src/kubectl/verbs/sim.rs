//! `sim`: what kubectl can't do to a cluster, and a way to name a pod that survives edits.

use super::create::pairs;
use crate::api::json::{from_labels, object};
use crate::api::placement::HOSTNAME;
use crate::api::{Kind, quantity};
use crate::cluster::{Cluster, Ref, Target};
use crate::kubectl::args::Args;
use crate::kubectl::targets::Input;
use crate::kubectl::{Call, Outcome};
use crate::model::{Fact, NodeId, PodId, SetId};
use crate::node::faults;

/// The workload that the first word names, and the other words.
fn workload<'a>(call: &mut Call, args: &'a Args) -> Outcome<(Option<SetId>, &'a [String])> {
    let mut first = args.clone();
    first.words.truncate(1);
    let found = call.targets(&first, false)?;
    Ok((
        found.first().and_then(|found| found.set(call.cluster)),
        args.words.get(1..).unwrap_or_default(),
    ))
}

/// Prints the name of the n-th pod made from the version that was created as a given revision.
pub fn pod(call: &mut Call, args: &Args) -> Outcome {
    let (workload, numbers) = workload(call, args)?;
    let numbers: Vec<u32> = numbers
        .iter()
        .filter_map(|word| word.parse().ok())
        .collect();
    let [revision, nth] = numbers[..] else {
        return Err("use `sim pod KIND/NAME REVISION NTH`".to_owned());
    };
    let cluster = &*call.cluster;
    let is_it = |(version, serial): (SetId, u32)| {
        serial + 1 == nth
            && Some(cluster[version].origin.unwrap_or((version, 0)))
                == workload.map(|workload| (workload, revision))
    };
    match cluster
        .all_pods()
        .find(|(_, pod)| pod.birth.is_some_and(is_it))
    {
        Some((_, pod)) => call.out.say(&pod.name()),
        None => call.out.skipped = true,
    }
    Ok(())
}

fn on_pods(
    call: &mut Call,
    args: &Args,
    done: &str,
    act: &dyn Fn(&mut Cluster, PodId) -> Result<(), &'static str>,
) -> Outcome {
    for found in call.targets(&args.of_type("pods"), false)? {
        let Ref::Pod(pod) = found.target else {
            return Err(format!("{} is not a pod", found.title()));
        };
        act(call.cluster, pod).map_err(|cause| format!("{}: {cause}", found.title()))?;
        call.out.acted = true;
        call.out.say(&format!("{} {done}", found.title()));
    }
    Ok(())
}

pub fn crash(call: &mut Call, args: &Args) -> Outcome {
    on_pods(call, args, "crashed", &faults::crash)
}

pub fn unready(call: &mut Call, args: &Args) -> Outcome {
    on_pods(
        call,
        args,
        "now fails its readiness probe",
        &|cluster, pod| faults::force_readiness(cluster, pod, false),
    )
}

pub fn ready(call: &mut Call, args: &Args) -> Outcome {
    on_pods(
        call,
        args,
        "now passes its readiness probe",
        &|cluster, pod| faults::force_readiness(cluster, pod, true),
    )
}

fn on_nodes(
    call: &mut Call,
    args: &Args,
    done: &str,
    act: fn(&mut Cluster, NodeId) -> Result<(), &'static str>,
) -> Outcome {
    for found in call.targets(&args.of_type("nodes"), false)? {
        let node = call
            .cluster
            .node_named(&found.name)
            .ok_or(format!("{} is not a node", found.title()))?;
        act(call.cluster, node).map_err(|cause| format!("{}: {cause}", found.title()))?;
        call.out.acted = true;
        call.out.say(&format!("{} {done}", found.title()));
    }
    Ok(())
}

pub fn lose_node(call: &mut Call, args: &Args) -> Outcome {
    on_nodes(call, args, "lost", faults::lose_node)
}

pub fn restore_node(call: &mut Call, args: &Args) -> Outcome {
    on_nodes(call, args, "restored", faults::restore_node)
}

/// The new node is sized like the last one.
pub fn add_node(call: &mut Call, args: &Args) -> Outcome {
    let (name, labels) = args
        .words
        .split_first()
        .ok_or("use `sim add-node NAME [LABEL=VALUE…]`")?;
    let (own, given) = (
        format!("{HOSTNAME}={name},kubernetes.io/os=linux"),
        labels.iter().map(String::as_str),
    );
    let labels = pairs(&[own.as_str()].into_iter().chain(given).collect::<Vec<_>>())?;
    let like = call
        .cluster
        .nodes
        .last()
        .map(|node| call.cluster.document(Ref::Object(node.object))["status"].take());
    let doc = object([
        ("apiVersion", "v1".into()),
        ("kind", "Node".into()),
        ("metadata.name", name.as_str().into()),
        ("metadata.labels", from_labels(&labels)),
        ("status", like.into()),
    ]);
    super::apply::create_as(
        call,
        args,
        Input {
            kind: Kind::named("Node"),
            doc,
            source: None,
        },
        "joined",
    )
}

pub fn load(call: &mut Call, args: &Args) -> Outcome {
    let (workload, rest) = workload(call, args)?;
    let amount = rest
        .first()
        .and_then(|amount| u64::try_from(quantity::parse(amount)?).ok());
    let (workload, millicores) = workload.zip(amount).ok_or(
        "use `sim load KIND/NAME CPU`, with the CPU of all its pods together, such as 1500m",
    )?;
    call.cluster[workload].notes.load = Some(millicores);
    call.cluster.record(Fact::Load {
        workload,
        millicores,
    });
    (0..call.cluster.autoscalers.len()).for_each(|index| {
        call.cluster
            .agenda
            .await_timer(Target::Autoscaler(index as u32))
    });
    call.out.acted = true;
    call.out.say(&format!(
        "{} now uses {} CPU in all",
        call.cluster[workload].argument(),
        quantity::of("cpu", millicores as i64)
    ));
    Ok(())
}
