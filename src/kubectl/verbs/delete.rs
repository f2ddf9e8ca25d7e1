//! `kubectl delete`.

use crate::cluster::{self, Ref};
use crate::kubectl::args::Args;
use crate::kubectl::error::StatusReason;
use crate::kubectl::submit::DryRun;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, Poll, Watch, flag};
use crate::model::{Millis, Removal, SECOND};

const PROTECTED_NAMESPACES: [&str; 3] = ["default", "kube-system", "kube-public"];

/// How to delete an object.
#[derive(Clone, Copy, Default)]
pub struct Deletion {
    cascade: Cascade,
    /// In place of a pod's own grace period.
    grace: Option<Millis>,
}

/// What becomes of an object's dependents.
#[derive(Clone, Copy, Default, PartialEq)]
enum Cascade {
    #[default]
    Background,
    /// The command waits for them too.
    Foreground,
    Orphan,
}

impl Deletion {
    fn of(args: &Args) -> Outcome<Self> {
        let cascade = match args.value(flag::CASCADE) {
            None | Some("background" | "true") => Cascade::Background,
            Some("foreground") => Cascade::Foreground,
            Some("orphan" | "false") => Cascade::Orphan,
            Some(other) => {
                return Err(Error::Usage(format!(
                    "invalid cascade value ({other}). \
                     Must be \"background\", \"foreground\", or \"orphan\""
                )));
            }
        };

        // Only `--force` gives a grace period of zero. Without it, zero means one second.
        let seconds = args
            .number(flag::GRACE_PERIOD)?
            .filter(|seconds| *seconds >= 0);
        let grace = match seconds {
            None | Some(0) if args.on(flag::FORCE) => Some(0),
            _ if args.on(flag::NOW) => Some(SECOND),
            Some(seconds) => Some(seconds.clamp(1, i32::MAX.into()) as Millis * SECOND),
            None => None,
        };
        Ok(Self { cascade, grace })
    }

    /// `pod "web-0" deleted from default namespace`.
    pub fn message(self, found: &Found) -> String {
        let done = if self.grace == Some(0) {
            "force deleted"
        } else {
            "deleted"
        };
        let mut message = format!("{} \"{}\" {done}", found.kind.qualified(), found.name);
        if found.kind.namespaced {
            message += &format!(" from {} namespace", found.namespace);
        }
        message
    }
}

pub fn delete(call: &mut Call, args: &Args) -> Outcome {
    let deletion = Deletion::of(args)?;
    let all = call.targets(args)?;
    let dry_run = DryRun::of(args)?;
    if all.is_empty() && !call.out.has_failed() && !args.on(flag::IGNORE_NOT_FOUND) {
        call.out.say("No resources found");
    }

    let mut awaited = Vec::new();
    for found in &all {
        if is_protected(found) {
            let message = format!("{} may not be deleted", found.title());
            call.out
                .report(Error::server(StatusReason::Forbidden, message));
            continue;
        }

        if dry_run == DryRun::No {
            if deletion.cascade == Cascade::Foreground
                && let Some(set) = found.set(call.cluster)
            {
                awaited.extend(call.cluster.pods_of(set).into_iter().map(Ref::Pod));
            }
            awaited.push(found.target);
            remove(call, found, deletion);
        }
        call.out.say(&match args.value(flag::OUTPUT) {
            Some("name") => found.title(),
            _ => deletion.message(found) + dry_run.suffix(),
        });
    }

    if !args.off(flag::WAIT) {
        call.out.watch = Some(until_gone(awaited, args.deadline(call.cluster.now)?));
    }
    Ok(())
}

pub fn remove(call: &mut Call, found: &Found, deletion: Deletion) {
    call.out.acted = true;
    // It may have gone with an owner that the same command deleted.
    if call.cluster.is_gone(found.target) {
        return;
    }

    match found.target {
        Ref::Pod(pod) => call
            .cluster
            .delete_pod(pod, None, Removal::ByHand, deletion.grace),
        Ref::Object(object) => {
            let cascade = match deletion.cascade {
                Cascade::Background | Cascade::Foreground => cluster::Cascade::Delete,
                Cascade::Orphan => cluster::Cascade::Orphan,
            };
            call.cluster.delete_object(object, cascade);
        }
    }
}

fn is_protected(found: &Found) -> bool {
    found.is_derived()
        || (found.kind.is("Namespace") && PROTECTED_NAMESPACES.contains(&found.name.as_str()))
}

fn until_gone(mut awaited: Vec<Ref>, deadline: Option<Millis>) -> Watch {
    Watch::new(deadline, move |cluster, _| {
        // Looking only at the last keeps each poll short, however many there are.
        while awaited.pop_if(|target| cluster.is_gone(*target)).is_some() {}
        Poll::done_if(awaited.is_empty())
    })
}
