//! `kubectl delete`.

use crate::cluster::Ref;
use crate::kubectl::args::Args;
use crate::kubectl::submit::DryRun;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Outcome, Poll, Watch};
use crate::model::{Millis, Removal, SECOND};

pub fn delete(call: &mut Call, args: &Args) -> Outcome {
    let cascade = args.value("cascade").unwrap_or("background");
    if !["background", "foreground", "orphan", "true", "false"].contains(&cascade) {
        return Err(format!(
            "invalid cascade value ({cascade}). Must be \"background\", \"foreground\", or \"orphan\""
        ));
    }
    let grace = match args.number("grace-period")?.filter(|seconds| *seconds >= 0) {
        None | Some(0) if args.on("force") => Some(0),
        _ if args.on("now") => Some(SECOND),
        seconds => seconds.map(|seconds| seconds.clamp(1, i32::MAX.into()) as Millis * SECOND),
    };
    let (found, dry_run, mut awaited) = (call.targets(args, false)?, args.dry_run()?, Vec::new());
    if found.is_empty() && call.out.exit == 0 && !args.on("ignore-not-found") {
        call.out.say("No resources found");
    }
    for one in &found {
        if one.is_derived()
            || one.kind.is("Namespace")
                && ["default", "kube-system", "kube-public"].contains(&one.name.as_str())
        {
            call.out.fail(&format!(
                "Error from server (Forbidden): {} may not be deleted",
                one.title()
            ));
            continue;
        } else if dry_run == DryRun::No {
            let pods = one
                .set(call.cluster)
                .filter(|_| cascade == "foreground")
                .map(|set| call.cluster.pods_of(set));
            awaited.extend(pods.into_iter().flatten().map(Ref::Pod).chain([one.target]));
            remove(
                call,
                one,
                ["orphan", "false"].contains(&cascade),
                grace,
                Removal::ByHand,
            );
        }
        call.out.say(&match args.value("output") {
            Some("name") => one.title(),
            _ => {
                deleted(
                    one,
                    if grace == Some(0) {
                        "force deleted"
                    } else {
                        "deleted"
                    },
                ) + dry_run.suffix()
            }
        });
    }
    if args.not_off("wait") {
        call.out.watch = Some(Watch::new(
            args.deadline(call.cluster.now, "0")?,
            move |cluster, _| {
                while awaited.pop_if(|target| cluster.is_gone(*target)).is_some() {}
                if awaited.is_empty() {
                    Poll::Done
                } else {
                    Poll::Pending
                }
            },
        ));
    }
    Ok(())
}

pub fn remove(call: &mut Call, found: &Found, orphan: bool, grace: Option<Millis>, why: Removal) {
    call.out.acted = true;
    match found.target {
        _ if call.cluster.is_gone(found.target) => {}
        Ref::Pod(pod) => call.cluster.delete_pod(pod, None, why, grace),
        Ref::Object(object) => call.cluster.delete(object, orphan),
    }
}

pub fn deleted(found: &Found, done: &str) -> String {
    let from = if found.kind.namespaced {
        format!(" from {} namespace", found.namespace)
    } else {
        String::new()
    };
    format!("{} \"{}\" {done}{from}", found.kind.qualified(), found.name)
}
