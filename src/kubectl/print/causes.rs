//! Kubernetes' own messages for the causes that a run records.

use crate::api::quantity;
use crate::cluster::WriteRefusal;
use crate::model::{Excess, Misfit, PodRefusal, RefusalCause, Unfit, UnfitNodes, limits, order};
use std::collections::BTreeMap;

/// The API server's answer.
pub fn refusal(PodRefusal { pod, cause }: &PodRefusal) -> String {
    let cause = match cause {
        RefusalCause::NameTaken => return format!("pods \"{pod}\" already exists"),
        RefusalCause::TooManyPods => format!(
            "over the playground's limit of {} pods at once",
            limits::LIVE_PODS
        ),
        RefusalCause::MissingServiceAccount { namespace, account } => {
            format!(
                "error looking up service account {namespace}/{account}: \
                 serviceaccount \"{account}\" not found"
            )
        }
        RefusalCause::QuotaNeedsResources { quota, unstated } => {
            let each: Vec<String> = unstated
                .iter()
                .map(|one| format!("{} for: {}", one.resource, one.containers.join(",")))
                .collect();
            format!("failed quota: {quota}: must specify {}", each.join("; "))
        }
        RefusalCause::QuotaExceeded { quota, excesses } => {
            let requested = amounts(excesses, |one| one.requested);
            let used = amounts(excesses, |one| one.used);
            let limited = amounts(excesses, |one| one.limit);
            format!(
                "exceeded quota: {quota}, requested: {requested}, used: {used}, limited: {limited}"
            )
        }
    };
    format!("pods \"{pod}\" is forbidden: {cause}")
}

/// `pods=1,requests.cpu=500m`.
fn amounts(excesses: &[Excess], amount: fn(&Excess) -> i64) -> String {
    let pair = |one: &Excess| {
        let quantity = quantity::of(&one.resource, amount(one));
        format!("{}={quantity}", one.resource)
    };
    excesses.iter().map(pair).collect::<Vec<_>>().join(",")
}

/// Why a valid document could not be stored.
pub fn write_refusal(refused: &WriteRefusal) -> String {
    match refused {
        WriteRefusal::Pod(pod) => refusal(pod),
        WriteRefusal::TooManyNodes => {
            format!("over the playground's limit of {} nodes", limits::NODES)
        }
    }
}

/// The attach and detach controller's event.
pub fn volume_busy(claim: &str, holder: &str) -> String {
    format!(
        "Multi-Attach error for volume \"pvc-{claim}\" Volume is already used by pod(s) {holder}"
    )
}

/// The first sentence of the scheduler's message, without its full stop.
pub fn misfit_causes(misfit: &Misfit) -> String {
    if misfit.nodes == 0 {
        return "no nodes available to schedule pods".to_owned();
    }

    let causes = match misfit.reasons.as_slice() {
        [
            UnfitNodes {
                reason: reason @ Unfit::MissingClaim(_),
                ..
            },
        ] => wording(reason),
        reasons => counted(reasons.iter().map(|one| (wording(&one.reason), one.nodes))),
    };
    format!("0/{} nodes are available: {causes}", misfit.nodes)
}

/// The scheduler's whole message.
pub fn misfit(misfit: &Misfit) -> String {
    let total = misfit.nodes;
    if total == 0 {
        return misfit_causes(misfit);
    }

    let hopeless = misfit
        .reasons
        .iter()
        .filter(|one| !preemption_could_help(&one.reason));
    let hopeless = total.min(hopeless.map(|one| one.nodes).sum());
    let preemption = counted([
        (
            "Preemption is not helpful for scheduling".to_owned(),
            hopeless,
        ),
        (
            "No preemption victims found for incoming pod".to_owned(),
            total - hopeless,
        ),
    ]);
    format!(
        "{}. no new claims to deallocate, preemption: 0/{total} nodes are available: {preemption}.",
        misfit_causes(misfit)
    )
}

fn preemption_could_help(reason: &Unfit) -> bool {
    use Unfit::{AntiAffinity, HostPort, Insufficient, OthersAntiAffinity, Spread, TooManyPods};
    matches!(
        reason,
        AntiAffinity
            | OthersAntiAffinity
            | HostPort
            | Spread
            | TooManyPods
            | Insufficient {
                exceeds_whole_node: false,
                ..
            }
    )
}

/// `1 Too many pods, 2 Insufficient cpu`. The scheduler sorts these as text, numbers included.
fn counted(causes: impl IntoIterator<Item = (String, u32)>) -> String {
    let mut totals = BTreeMap::<String, u32>::new();
    for (cause, nodes) in causes.into_iter().filter(|(_, nodes)| *nodes > 0) {
        *totals.entry(cause).or_default() += nodes;
    }
    let mut items: Vec<String> = totals
        .iter()
        .map(|(cause, nodes)| format!("{nodes} {cause}"))
        .collect();
    order::sort_by(&mut items, Ord::cmp);
    items.join(", ")
}

fn wording(reason: &Unfit) -> String {
    let rest = match reason {
        Unfit::MissingClaim(claim) => {
            return format!("persistentvolumeclaim \"{claim}\" not found");
        }
        Unfit::Insufficient { resource, .. } => return format!("Insufficient {resource}"),
        Unfit::TooManyPods => return "Too many pods".to_owned(),
        Unfit::Cordoned => "were unschedulable",
        Unfit::Taint => "had untolerated taint(s)",
        Unfit::Selector => "didn't match Pod's node affinity/selector",
        Unfit::HostPort => "didn't have free ports for the requested pod ports",
        Unfit::Spread => "didn't match pod topology spread constraints",
        Unfit::SpreadLabel => {
            "didn't match pod topology spread constraints (missing required label)"
        }
        Unfit::Affinity => "didn't match pod affinity rules",
        Unfit::AntiAffinity => "didn't match pod anti-affinity rules",
        Unfit::OthersAntiAffinity => "didn't satisfy existing pods anti-affinity rules",
        Unfit::NotItsNode => "didn't satisfy plugin(s) [NodeAffinity]",
    };
    format!("node(s) {rest}")
}
