//! `kubectl rollout`, apart from `status`.

use crate::api::{Json, SetKind};
use crate::cluster::{CHANGE_CAUSE, Cluster, is_bookkeeping};
use crate::kubectl::args::Args;
use crate::kubectl::print::{describe, tabs};
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Outcome};
use crate::model::{SetId, time};

const RESTARTED_AT: &str = "kubectl.kubernetes.io/restartedAt";

/// The workloads that a command names. `doing` is for the refusal of other kinds.
pub fn workloads(
    call: &mut Call,
    args: &Args,
    doing: &str,
    only: Option<SetKind>,
) -> Outcome<Vec<(Found, SetId)>> {
    let mut all = Vec::new();
    for found in call.targets(args, true)? {
        let rolls = |kind: SetKind| {
            only.map_or(
                !matches!(kind, SetKind::ReplicaSet | SetKind::ControllerRevision),
                |only| kind == only,
            )
        };
        match found
            .set(call.cluster)
            .filter(|set| rolls(call.cluster[*set].kind))
        {
            Some(set) => all.push((found, set)),
            None => call
                .out
                .fail(&format!("{} {doing} is not supported", subject(&found))),
        }
    }
    if all.is_empty() && call.out.exit == 0 {
        call.out.warn(&format!(
            "No resources found in {} namespace.",
            call.namespace(args)
        ));
    }
    Ok(all)
}

fn subject(found: &Found) -> String {
    format!("{} \"{}\"", found.kind.qualified_plural(), found.name)
}

fn by_revision(cluster: &Cluster, workload: SetId) -> Vec<SetId> {
    let mut versions = cluster[workload].versions.to_vec();
    versions.sort_by_key(|item| cluster[*item].revision);
    versions
}

pub fn history(call: &mut Call, args: &Args) -> Outcome {
    let wanted = args.number("revision")?.filter(|revision| *revision != 0);
    for (found, workload) in workloads(call, args, "viewing history", None)? {
        let cluster = &*call.cluster;
        let versions = by_revision(cluster, workload);
        let cause = |version: SetId| {
            cluster[cluster[version].object]
                .doc
                .at("metadata.annotations")[CHANGE_CAUSE]
                .as_str()
        };
        let text = match wanted {
            _ if versions.is_empty() => format!("{} \nNo rollout history found.", found.title()),
            Some(revision) => {
                let version = versions
                    .into_iter()
                    .find(|version| i64::from(cluster[*version].revision) == revision);
                let version = version.ok_or("unable to find the specified revision")?;
                let mut template = cluster[version].template.doc.clone();
                template.put(
                    "metadata.labels",
                    crate::api::json::from_labels(&cluster[version].pod_labels),
                );
                cause(version).into_iter().for_each(|cause| {
                    template.put_key("metadata.annotations", CHANGE_CAUSE, cause)
                });
                format!(
                    "{} with revision #{revision}\n{}",
                    found.title(),
                    describe::template(&template)
                )
            }
            None => {
                let rows = versions.iter().map(|v| {
                    format!(
                        "{}\t{}\n",
                        cluster[*v].revision,
                        cause(*v).unwrap_or("<none>")
                    )
                });
                format!(
                    "{} \n{}",
                    found.title(),
                    tabs::align(
                        &format!("REVISION\tCHANGE-CAUSE\n{}", rows.collect::<String>()),
                        2
                    )
                )
            }
        };
        call.out.say(&text);
    }
    Ok(())
}

pub fn undo(call: &mut Call, args: &Args) -> Outcome {
    call.out.intent = crate::model::Intent::Undo;
    let revision = args.number("to-revision")?.unwrap_or(0);
    for (found, workload) in workloads(call, args, "rolling back", None)? {
        let (cluster, versions) = (&*call.cluster, by_revision(call.cluster, workload));
        let is_deployment = cluster[workload].kind == SetKind::Deployment;
        let version = match revision {
            0 => versions
                .iter()
                .nth_back(1)
                .ok_or_else(|| match is_deployment {
                    true => format!("no rollout history found for deployment \"{}\"", found.name),
                    false => "no last revision to roll back to".to_owned(),
                }),
            _ => (versions
                .iter()
                .find(|version| i64::from(cluster[**version].revision) == revision))
            .ok_or_else(|| format!("unable to find specified revision {revision} in history")),
        }?;
        let (template, stored) = (
            cluster[*version].template.clone(),
            cluster[cluster[*version].object].doc.clone(),
        );
        if cluster[workload].spec.paused {
            return Err(
                "you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again"
                    .into(),
            );
        } else if template.hash == cluster[workload].template.hash {
            call.out.say(&format!(
                "{} skipped rollback (current template already matches revision {revision})",
                found.title()
            ));
            continue;
        }
        call.modify(args, &found, ["rolled back"; 2], &|doc| {
            doc.put("spec.template", template.doc.clone());
            if is_deployment {
                doc.slot("metadata.annotations")
                    .map_mut()
                    .retain(|key, _| is_bookkeeping(key));
                for (key, value) in stored
                    .entries("metadata.annotations")
                    .into_iter()
                    .filter(|(key, _)| !is_bookkeeping(key))
                {
                    doc.put_key("metadata.annotations", key, value.clone());
                }
            }
            Ok(())
        });
    }
    Ok(())
}

pub fn pause(call: &mut Call, args: &Args) -> Outcome {
    set_paused(call, args, true, ["pausing", "paused", "is already paused"])
}

pub fn resume(call: &mut Call, args: &Args) -> Outcome {
    set_paused(call, args, false, ["resuming", "resumed", "is not paused"])
}

fn set_paused(
    call: &mut Call,
    args: &Args,
    paused: bool,
    [doing, done, needless]: [&str; 3],
) -> Outcome {
    for (found, _) in workloads(call, args, doing, Some(SetKind::Deployment))? {
        call.modify(args, &found, [done; 2], &|doc| {
            if doc.flag("spec.paused") == paused {
                return Err(format!("{} {needless}", subject(&found)));
            }
            doc.put("spec.paused", paused);
            Ok(())
        });
    }
    Ok(())
}

pub fn restart(call: &mut Call, args: &Args) -> Outcome {
    call.out.intent = crate::model::Intent::Restart;
    let (now, path) = (
        time::rfc3339(call.cluster.now),
        "spec.template.metadata.annotations",
    );
    for (found, _) in workloads(call, args, "restarting", None)? {
        call.modify(args, &found, ["restarted"; 2], &|doc| {
            if doc.flag("spec.paused") {
                return Err(format!("{} can't restart paused deployment (run rollout resume first)", subject(&found)));
            } else if doc.at(path)[RESTARTED_AT] == now {
                let cause = "if restart has already been triggered within the past second, please wait before attempting to trigger another";
                return Err(format!("failed to create patch for {}: {cause}", found.name));
            }
            doc.put_key(path, RESTARTED_AT, now.as_str());
            Ok(())
        });
    }
    Ok(())
}
