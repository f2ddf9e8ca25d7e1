//! The verbs that wait for the cluster: `rollout status` and `wait`.

use super::rollout::workloads;
use crate::api::json::plain;
use crate::api::{Json, SetKind, Strategy};
use crate::cluster::{Cluster, Progress, Status};
use crate::kubectl::args::Args;
use crate::kubectl::print::{jsonpath, render};
use crate::kubectl::{Call, Outcome, Poll, Watch};
use crate::model::SetId;

pub fn rollout_status(call: &mut Call, args: &Args) -> Outcome {
    let (follows, revision) = (
        args.not_off("watch"),
        args.number("revision")?.filter(|revision| *revision > 0),
    );
    let mut sets: Vec<SetId> = workloads(call, args, "viewing status", None)?
        .into_iter()
        .rev()
        .map(|(_, set)| set)
        .collect();
    let mut seen: Option<(u32, Status)> = None;
    let watch = Watch::new(
        args.deadline(call.cluster.now, "0")?,
        move |cluster, out| {
            while let Some(id) = sets.last().copied() {
                let set = &cluster[id];
                if !set.gone
                    && seen.as_ref().is_some_and(|(generation, status)| {
                        *generation == set.generation && *status == set.status
                    })
                {
                    return Poll::Pending;
                }
                seen = Some((set.generation, set.status.clone()));
                match status_line(cluster, id, revision) {
                    Ok((line, false)) if follows => out.say(&line),
                    Ok((line, _)) => {
                        out.say(&line);
                        (seen, _) = (None, sets.pop());
                    }
                    Err(message) => (_, _) = (out.fail(&message), sets.clear()),
                }
            }
            Poll::Done
        },
    );
    call.out.watch = Some(watch.eager());
    Ok(())
}

/// The line to print, and whether the rollout is over.
fn status_line(cluster: &Cluster, id: SetId, revision: Option<i64>) -> Outcome<(String, bool)> {
    let set = &cluster[id];
    let (
        name,
        desired,
        Status {
            replicas,
            updated,
            ready,
            available,
            ..
        },
    ) = (&set.name, set.replicas, &set.status);
    let noun = match set.kind {
        SetKind::Deployment => "deployment",
        SetKind::DaemonSet => "daemon set",
        _ => "statefulset",
    };
    let waiting = |detail: String| {
        Ok((
            format!("Waiting for {noun} \"{name}\" rollout to finish: {detail}..."),
            false,
        ))
    };
    let pods = if set.kind == SetKind::Deployment {
        "replicas"
    } else {
        "pods"
    };
    match (set.spec.strategy, revision) {
        _ if set.gone => Err("object has been deleted".to_owned()),
        (Strategy::OnDelete, _) => {
            Err("rollout status is only available for RollingUpdate strategy type".to_owned())
        }
        (_, Some(wanted)) if wanted != i64::from(set.revision) => Err(format!(
            "desired revision ({wanted}) is different from the running revision ({})",
            set.revision
        )),
        _ if set.status.observed < set.generation => Ok((
            format!("Waiting for {noun} spec update to be observed..."),
            false,
        )),
        _ if set.status.progress() == Some(Progress::TimedOut) => Err(format!(
            "deployment \"{name}\" exceeded its progress deadline"
        )),
        (Strategy::Ordinal { .. }, _) if *ready < desired => Ok((
            format!("Waiting for {} pods to be ready...", desired - ready),
            false,
        )),
        (
            Strategy::Ordinal {
                partition: Some(partition),
            },
            _,
        ) => Ok(match desired.saturating_sub(partition) {
            due if *updated < due => (
                format!(
                    "Waiting for partitioned roll out to finish: {updated} out of {due} new pods have been updated..."
                ),
                false,
            ),
            _ => (
                format!("partitioned roll out complete: {updated} new pods have been updated..."),
                true,
            ),
        }),
        (Strategy::Ordinal { .. }, _) => {
            let newest = cluster.newest_version(id);
            let at = newest.map_or("", |version| &cluster[version].name);
            Ok(match newest == set.status.current_version {
                true => (
                    format!(
                        "statefulset rolling update complete {} pods at revision {at}...",
                        set.status.current
                    ),
                    true,
                ),
                false => (
                    format!(
                        "waiting for statefulset rolling update to complete {updated} pods at revision {at}..."
                    ),
                    false,
                ),
            })
        }
        _ if *updated < desired => waiting(format!(
            "{updated} out of {desired} new {pods} have been updated"
        )),
        _ if replicas > updated => waiting(format!(
            "{} old replicas are pending termination",
            replicas - updated
        )),
        _ if available < updated => waiting(format!(
            "{available} of {updated} updated {pods} are available"
        )),
        _ => Ok((format!("{noun} \"{name}\" successfully rolled out"), true)),
    }
}

pub fn wait(call: &mut Call, args: &Args) -> Outcome {
    let wanted = args
        .value("for")
        .ok_or("--for must be specified")?
        .to_owned();
    let (path, value) = match wanted.split_once('=') {
        None if wanted == "delete" || wanted == "create" => (String::new(), None),
        Some(("condition", condition)) => {
            let (name, status) = condition.split_once('=').unwrap_or((condition, "true"));
            (name.to_owned(), Some(status.to_owned()))
        }
        Some(("jsonpath", expression)) => match expression.rsplit_once("}=") {
            Some((path, value)) => (format!("{path}}}"), Some(value.to_owned())),
            None => (expression.to_owned(), None),
        },
        _ => {
            return Err(format!(
                "unrecognized condition: \"{wanted}\". Supported: condition=NAME, jsonpath={{…}}=VALUE, create, delete"
            ));
        }
    };
    jsonpath::expand(&path, &serde_json::Value::Null)?;
    let mut pending = call.targets(args, false)?;
    if wanted == "delete" {
        (call.out.exit, call.out.stderr) = (0, String::new());
    } else if pending.is_empty() && call.out.exit == 0 {
        return Err("no matching resources found".to_owned());
    }
    pending.reverse();
    let deadline = args
        .deadline(call.cluster.now, "30s")?
        .unwrap_or(call.cluster.now);
    call.out.watch = Some(Watch::new(Some(deadline), move |cluster, out| {
        let is_met = |found: &mut crate::kubectl::targets::Found| match (
            wanted.as_str(),
            cluster.is_gone(found.target),
        ) {
            ("delete", gone) => gone,
            (_, true) => false,
            ("create", _) => true,
            _ if wanted.starts_with("condition") => render::object(cluster, found)
                .list("status.conditions")
                .iter()
                .any(|one| {
                    one.text("type").eq_ignore_ascii_case(&path)
                        && value
                            .as_ref()
                            .is_some_and(|v| plain(&one["status"]).eq_ignore_ascii_case(v))
                }),
            _ => jsonpath::expand(&path, &render::object(cluster, found)).is_ok_and(|text| {
                value
                    .as_ref()
                    .map_or(!text.is_empty(), |value| *value == text)
            }),
        };
        while let Some(found) = pending.pop_if(is_met) {
            out.say(&format!("{} condition met", found.title()));
        }
        if pending.is_empty() {
            Poll::Done
        } else {
            Poll::Pending
        }
    }));
    Ok(())
}
