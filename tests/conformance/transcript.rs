//! The text that a recording holds: for each 5 s tick, the commands' answers and then the cluster's state.

use regex_lite::Regex;
use rollout::api::Json;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const TICK: u64 = 5;

static GENERATED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b").unwrap());

/// The commands of each tick, up to the script's end.
pub fn ticks(script: &str) -> Vec<Vec<&str>> {
    let mut ticks = vec![Vec::new()];
    for line in script
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        match line.strip_prefix("sleep ") {
            Some(seconds) => ticks.resize(
                ticks.len() + (seconds.parse::<u64>().unwrap() / TICK) as usize,
                Vec::new(),
            ),
            None => ticks.last_mut().unwrap().push(line),
        }
    }
    ticks
}

fn masked(text: &str) -> String {
    GENERATED
        .replace_all(text, |found: &regex_lite::Captures| {
            if found[0].len() == 6 {
                "-RANDOM"
            } else {
                "-HASH"
            }
        })
        .into_owned()
}

/// A table's ages and row order are left out. Errors stand on `!` lines.
pub fn answer(command: &str, stdout: &str, stderr: &str, exit: i32) -> String {
    let mut rows: Vec<Vec<String>> = masked(stdout)
        .lines()
        .map(|row| row.split_whitespace().map(str::to_owned).collect())
        .collect();
    rows.retain(|row| !row.is_empty());
    if rows
        .first()
        .is_some_and(|header| header[0] == "NAME" && header.last().unwrap() == "AGE")
    {
        rows.iter_mut().for_each(|row| drop(row.pop()));
        rows[1..].sort();
    }
    let mut text = format!("$ {command}\n");
    text.extend(rows.iter().map(|row| format!("> {}\n", row.join(" "))));
    text.extend(
        masked(stderr)
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("! {line}\n")),
    );
    text + &if exit == 0 {
        String::new()
    } else {
        format!("exit {exit}\n")
    }
}

pub fn without_errors(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with("! "))
        .collect()
}

fn title(item: &Value) -> String {
    let revision = item.at("metadata.annotations")["deployment.kubernetes.io/revision"]
        .as_str()
        .map(|number| format!("#{number}"));
    format!(
        "{}/{}{}",
        item.text("kind"),
        masked(item.text("metadata.name")),
        revision.unwrap_or_default()
    )
}

fn workload(item: &Value) -> Option<String> {
    let counts = match item.text("kind") {
        "Deployment" => {
            "replicas updatedReplicas readyReplicas availableReplicas unavailableReplicas"
        }
        "ReplicaSet" => "replicas readyReplicas availableReplicas",
        "StatefulSet" => "replicas currentReplicas updatedReplicas readyReplicas availableReplicas",
        "DaemonSet" => {
            "desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberReady numberAvailable"
        }
        _ => return None,
    };
    let mut words = vec![
        title(item),
        item.owned("spec.template.spec.containers[0].image"),
    ];
    words.extend(
        item["spec"]
            .get("replicas")
            .map(|replicas| format!("spec.replicas={replicas}")),
    );
    words.extend(
        counts
            .split(' ')
            .map(|name| format!("{name}={}", item["status"].number(name))),
    );
    let condition = |condition: &Value| {
        // Which of these a real rollout shows at first is a race.
        let races = [
            "NewReplicaSetCreated",
            "FoundNewReplicaSet",
            "ReplicaSetUpdated",
        ]
        .contains(&condition.text("reason"));
        format!(
            "{}={}/{}",
            condition.text("type"),
            condition.text("status"),
            if races {
                "(under way)"
            } else {
                condition.text("reason")
            }
        )
    };
    let mut conditions: Vec<String> = item
        .list("status.conditions")
        .iter()
        .map(condition)
        .collect();
    conditions.sort();
    Some([words, conditions].concat().join(" "))
}

fn pod_state(pod: &Value) -> &'static str {
    match pod.text("status.phase") {
        _ if pod.has("metadata.deletionTimestamp") => "Terminating",
        _ if !pod.has("spec.nodeName") => "Unscheduled",
        _ if pod
            .list("status.conditions")
            .iter()
            .any(|one| one["type"] == "Ready" && one["status"] == "True") =>
        {
            "Ready"
        }
        "Running" => "NotReady",
        _ => "NotStarted",
    }
}

/// From a JSON list of the workloads, pods and EndpointSlices.
pub fn state(json: &str) -> String {
    let list: Value = serde_json::from_str(json).unwrap();
    let (items, image) = (list.list("items"), |pod: &Value| {
        pod.owned("spec.containers[0].image")
    });
    let of_kind = |kind: &'static str| items.iter().filter(move |item| item["kind"] == kind);
    let mut groups = BTreeMap::<String, BTreeMap<String, u32>>::new();
    for pod in of_kind("Pod") {
        let group = match items
            .iter()
            .find(|item| item.at("metadata.uid") == pod.at("metadata.ownerReferences[0].uid"))
        {
            Some(owner) if owner["kind"] == "StatefulSet" => {
                format!("Pod/{}", pod.text("metadata.name"))
            }
            owner => format!("Pods of {}", owner.map_or("nothing".to_owned(), title)),
        };
        *groups
            .entry(format!("{group} {}", image(pod)))
            .or_default()
            .entry(pod_state(pod).to_owned())
            .or_default() += 1;
    }
    for slice in of_kind("EndpointSlice").filter(|slice| slice.at("metadata.name") != "kubernetes")
    {
        let counts = groups
            .entry(format!(
                "Service/{} ready endpoints",
                slice.at("metadata.labels")["kubernetes.io/service-name"].text("")
            ))
            .or_default();
        for endpoint in slice
            .list("endpoints")
            .iter()
            .filter(|endpoint| endpoint.flag("conditions.ready"))
        {
            *counts
                .entry(image(
                    of_kind("Pod")
                        .find(|pod| pod.at("metadata.name") == endpoint.at("targetRef.name"))
                        .unwrap(),
                ))
                .or_default() += 1;
        }
    }
    let mut lines: Vec<String> = items.iter().filter_map(workload).collect();
    lines.extend(groups.into_iter().map(|(group, counts)| {
        counts.iter().fold(group, |line, (name, count)| {
            format!("{line} {name}={count}")
        })
    }));
    lines.sort();
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

/// One text for each tick, from its answers and its state.
pub fn blocks(ticks: &[(String, String)]) -> Vec<String> {
    let block = |(index, (answers, state)): (usize, &(String, String))| {
        let is_unchanged = index > 0 && ticks[index - 1].1 == *state;
        format!(
            "@ {}s\n{answers}{}",
            index as u64 * TICK,
            if is_unchanged { "  unchanged\n" } else { state }
        )
    };
    ticks.iter().enumerate().map(block).collect()
}
