//! The verbs that wait for the cluster: `rollout status` and `wait`.

use super::rollout::{Action, workloads};
use crate::api::json::plain;
use crate::api::{Json, Strategy};
use crate::cluster::Cluster;
use crate::controllers::StatusSnapshot;
use crate::kubectl::args::Args;
use crate::kubectl::print::kinds::{RolloutStatus, Workload};
use crate::kubectl::print::{jsonpath, render};
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, Output, Poll, Watch, flag};
use crate::model::{Millis, SECOND, SetId};
use serde_json::Value;
use std::collections::VecDeque;

const DEFAULT_WAIT: Millis = 30 * SECOND;

pub fn rollout_status(call: &mut Call, args: &Args) -> Outcome {
    let revision = args
        .number(flag::REVISION)?
        .filter(|revision| *revision > 0);
    let all = workloads(call, args, Action::Status)?;
    let mut viewer = StatusViewer {
        queue: all.iter().map(|workload| workload.set).collect(),
        revision,
        follows: !args.off(flag::WATCH),
        reported: None,
    };

    let deadline = args.deadline(call.cluster.now)?;
    let watch = Watch::new(deadline, move |cluster, out| viewer.poll(cluster, out));
    call.out.watch = Some(watch.eager().reading());
    Ok(())
}

/// Follows each workload in turn, and prints a line whenever its status is written.
#[derive(Clone)]
struct StatusViewer {
    queue: VecDeque<SetId>,
    /// The revision that must be the running one.
    revision: Option<i64>,
    follows: bool,
    reported: Option<StatusSnapshot>,
}

impl StatusViewer {
    fn poll(&mut self, cluster: &Cluster, out: &mut Output) -> Poll {
        while let Some(&id) = self.queue.front() {
            let snapshot = Some(cluster[id].status_snapshot());
            if !cluster[id].gone && self.reported == snapshot {
                return Poll::Pending;
            }

            match self.status(cluster, id) {
                Ok(RolloutStatus::Waiting(line)) if self.follows => {
                    out.say(&line);
                    self.reported = snapshot;
                    return Poll::Pending;
                }
                Ok(RolloutStatus::Waiting(line) | RolloutStatus::Complete(line)) => out.say(&line),
                Err(error) => {
                    out.report(error);
                    break;
                }
            }
            self.queue.pop_front();
            self.reported = None;
        }
        Poll::Done
    }

    fn status(&self, cluster: &Cluster, id: SetId) -> Outcome<RolloutStatus> {
        let set = &cluster[id];
        if set.gone {
            return Err(Error::inapplicable("object has been deleted"));
        }
        if set.strategy() == Some(Strategy::OnDelete) {
            return Err(Error::inapplicable(
                "rollout status is only available for RollingUpdate strategy type",
            ));
        }
        let running = set.revision;
        if let Some(wanted) = self.revision
            && wanted != i64::from(running)
        {
            return Err(Error::Inapplicable(format!(
                "desired revision ({wanted}) is different from the running revision ({running})"
            )));
        }

        let workload = Workload::of(cluster, id);
        workload.printer().rollout_status(workload)
    }
}

/// The value of `--for`.
#[derive(Clone, PartialEq)]
enum Goal {
    Created,
    Deleted,
    Condition {
        name: String,
        status: String,
    },
    /// Without a value, any will do.
    Field {
        template: String,
        value: Option<String>,
    },
}

impl Goal {
    fn parse(text: &str) -> Outcome<Self> {
        match text.split_once('=') {
            None if text == "create" => Ok(Self::Created),
            None if text == "delete" => Ok(Self::Deleted),
            Some(("condition", condition)) => {
                let (name, status) = condition.split_once('=').unwrap_or((condition, "true"));
                Ok(Self::Condition {
                    name: name.to_owned(),
                    status: status.to_owned(),
                })
            }
            Some(("jsonpath", expression)) => {
                let (template, value) = match expression.rsplit_once("}=") {
                    Some((path, value)) => (format!("{path}}}"), Some(value.to_owned())),
                    None => (expression.to_owned(), None),
                };
                // A malformed path is refused now, not waited for.
                jsonpath::expand(&template, &Value::Null)?;
                Ok(Self::Field { template, value })
            }
            _ => Err(Error::Usage(format!(
                "unrecognized condition: \"{text}\". \
                 Supported: condition=NAME, jsonpath={{…}}=VALUE, create, delete"
            ))),
        }
    }

    fn is_met(&self, cluster: &Cluster, found: &Found) -> bool {
        if cluster.is_gone(found.target) {
            return *self == Self::Deleted;
        }

        match self {
            Self::Created => true,
            Self::Deleted => false,
            Self::Condition { name, status } => {
                let doc = render::object(cluster, found);
                doc.list("status.conditions").iter().any(|condition| {
                    condition.text("type").eq_ignore_ascii_case(name)
                        && plain(&condition["status"]).eq_ignore_ascii_case(status)
                })
            }
            Self::Field { template, value } => {
                let text = jsonpath::expand(template, &render::object(cluster, found));
                text.is_ok_and(|text| match value {
                    Some(value) => text == *value,
                    None => !text.is_empty(),
                })
            }
        }
    }
}

pub fn wait(call: &mut Call, args: &Args) -> Outcome {
    let goal = args
        .value(flag::FOR)
        .ok_or_else(|| Error::usage("--for must be specified"))?;
    let goal = Goal::parse(goal)?;

    let mut pending = VecDeque::from(call.targets(args)?);
    if goal == Goal::Deleted {
        // What was not found has been deleted already.
        call.out.exit = 0;
        call.out.stderr.clear();
    } else if pending.is_empty() && !call.out.has_failed() {
        return Err(Error::inapplicable("no matching resources found"));
    }

    // Here a timeout of zero means "look once".
    let timeout = args.timeout()?.unwrap_or(DEFAULT_WAIT);
    let deadline = call.cluster.now.saturating_add(timeout);
    let watch = Watch::new(Some(deadline), move |cluster, out| {
        while let Some(found) = pending.pop_front_if(|found| goal.is_met(cluster, found)) {
            out.say(&format!("{} condition met", found.title()));
        }
        Poll::done_if(pending.is_empty())
    });
    call.out.watch = Some(watch.reading());
    Ok(())
}
