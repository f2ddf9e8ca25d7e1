//! `sim`: what kubectl can't do to a cluster, and a way to name a pod that survives edits.

use super::apply::create_one;
use super::pairs;
use crate::api::json::{from_labels, object};
use crate::api::placement::HOSTNAME;
use crate::api::{Kind, quantity};
use crate::cluster::{Birth, Cluster, Origin, Ref, Target};
use crate::kubectl::args::Args;
use crate::kubectl::files::Input;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome};
use crate::model::{Fact, NodeId, PodId, SetId};
use crate::node::inject::{self, InjectError};

/// Prints the name of the n-th pod made from the version that was created as a given revision.
pub fn pod(call: &mut Call, args: &Args) -> Outcome {
    let workload = first_workload(call, args)?;
    let numbers: Vec<u32> = args
        .words
        .iter()
        .skip(1)
        .filter_map(|word| word.parse().ok())
        .collect();
    let [revision, nth] = numbers[..] else {
        return Err(Error::usage("use `sim pod KIND/NAME REVISION NTH`"));
    };

    let cluster = &*call.cluster;
    let wanted = workload.map(|workload| Origin { workload, revision });
    let is_wanted = |Birth { version, serial }| {
        // A ReplicaSet that a person made is its own revision 0.
        let origin = cluster[version].made_by().unwrap_or(Origin {
            workload: version,
            revision: 0,
        });
        serial + 1 == nth && Some(origin) == wanted
    };
    match cluster
        .all_pods()
        .find(|(_, pod)| pod.made_from().is_some_and(is_wanted))
    {
        Some((_, pod)) => call.out.say(&pod.name()),
        None => call.out.skipped = true,
    }
    Ok(())
}

pub fn crash(call: &mut Call, args: &Args) -> Outcome {
    on_pods(call, args, "crashed", inject::crash)
}

pub fn unready(call: &mut Call, args: &Args) -> Outcome {
    on_pods(
        call,
        args,
        "now fails its readiness probe",
        inject::fail_readiness,
    )
}

pub fn ready(call: &mut Call, args: &Args) -> Outcome {
    on_pods(
        call,
        args,
        "now passes its readiness probe",
        inject::pass_readiness,
    )
}

pub fn lose_node(call: &mut Call, args: &Args) -> Outcome {
    on_nodes(call, args, "lost", inject::lose_node)
}

pub fn restore_node(call: &mut Call, args: &Args) -> Outcome {
    on_nodes(call, args, "restored", inject::restore_node)
}

/// The new node is sized like the last one.
pub fn add_node(call: &mut Call, args: &Args) -> Outcome {
    let Some((name, given)) = args.words.split_first() else {
        return Err(Error::usage("use `sim add-node NAME [LABEL=VALUE…]`"));
    };
    let hostname = format!("{HOSTNAME}={name}");
    let standard = [hostname.as_str(), "kubernetes.io/os=linux"];
    let given = given.iter().flat_map(|list| list.split(','));
    let labels = pairs(standard.into_iter().chain(given))?;

    let last = call.cluster.nodes.last();
    let status = last.map(|node| call.cluster.document(Ref::Object(node.object))["status"].take());
    let doc = object([
        ("apiVersion", "v1".into()),
        ("kind", "Node".into()),
        ("metadata.name", name.as_str().into()),
        ("metadata.labels", from_labels(&labels)),
        ("status", status.into()),
    ]);
    create_one(
        call,
        args,
        Input::generated(Kind::named("Node"), doc),
        "joined",
    )
}

/// Sets the CPU that a workload's pods use, for an autoscaler to see.
pub fn load(call: &mut Call, args: &Args) -> Outcome {
    let workload = first_workload(call, args)?;
    let amount = args
        .words
        .get(1)
        .and_then(|amount| quantity::thousandths(amount).ok());
    let (Some(workload), Some(amount @ 0..)) = (workload, amount) else {
        return Err(Error::usage(
            "use `sim load KIND/NAME CPU`, with the CPU of all its pods together, such as 1500m",
        ));
    };

    let cluster = &mut *call.cluster;
    let millicores = amount.unsigned_abs();
    cluster.set_load(workload, millicores);
    cluster.record(Fact::Load {
        workload,
        millicores,
    });
    for index in 0..cluster.autoscalers.len() {
        cluster.agenda.await_timer(Target::Autoscaler(index as u32));
    }

    let name = cluster[workload].argument();
    let cpu = quantity::of("cpu", amount);
    call.out.acted = true;
    call.out.say(&format!("{name} now uses {cpu} CPU in all"));
    Ok(())
}

/// The workload that the first operand names.
fn first_workload(call: &mut Call, args: &Args) -> Outcome<Option<SetId>> {
    let first = args.words.get(..1).unwrap_or_default();
    let all = call.targets(&args.with_words(first))?;
    Ok(all.first().and_then(|found| found.set(call.cluster)))
}

fn on_pods(
    call: &mut Call,
    args: &Args,
    done: &str,
    act: fn(&mut Cluster, PodId) -> Result<(), InjectError>,
) -> Outcome {
    for found in call.targets(&args.of_type("pods"))? {
        let Ref::Pod(pod) = found.target else {
            return Err(Error::Usage(format!("{} is not a pod", found.title())));
        };
        let result = act(call.cluster, pod);
        announce(call, &found, done, result)?;
    }
    Ok(())
}

fn on_nodes(
    call: &mut Call,
    args: &Args,
    done: &str,
    act: fn(&mut Cluster, NodeId) -> Result<(), InjectError>,
) -> Outcome {
    for found in call.targets(&args.of_type("nodes"))? {
        let Some(node) = call.cluster.node_named(&found.name) else {
            return Err(Error::Usage(format!("{} is not a node", found.title())));
        };
        let result = act(call.cluster, node);
        announce(call, &found, done, result)?;
    }
    Ok(())
}

fn announce(
    call: &mut Call,
    found: &Found,
    done: &str,
    result: Result<(), InjectError>,
) -> Outcome {
    let title = found.title();
    result.map_err(|cause| Error::Inapplicable(format!("{title}: {cause}")))?;
    call.out.acted = true;
    call.out.say(&format!("{title} {done}"));
    Ok(())
}
