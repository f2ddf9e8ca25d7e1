//! The text that a recording holds: for each 5 s tick, the commands' answers and then the cluster's state.

use regex_lite::{Captures, Regex};
use rollout::api::Json;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const TICK_SECONDS: u64 = 5;

/// A pod's random suffix, or a template's hash.
static GENERATED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b").unwrap());

/// Which of these a real rollout shows at first is a race.
const UNDER_WAY: [&str; 3] = [
    "NewReplicaSetCreated",
    "FoundNewReplicaSet",
    "ReplicaSetUpdated",
];

/// What was seen in one tick.
pub struct Tick {
    /// From [`answer`], for each command.
    pub answers: String,
    /// From [`state`].
    pub state: String,
}

/// The commands of each tick, up to the script's end.
pub fn commands_by_tick(script: &str) -> Vec<Vec<&str>> {
    let mut ticks = vec![Vec::new()];
    for line in script.lines().map(str::trim) {
        if let Some(seconds) = line.strip_prefix("sleep ") {
            let slept = seconds.parse::<u64>().unwrap() / TICK_SECONDS;
            ticks.resize(ticks.len() + slept as usize, Vec::new());
        } else if !line.is_empty() && !line.starts_with('#') {
            ticks.last_mut().unwrap().push(line);
        }
    }
    ticks
}

/// The text of each tick, as it stands in a recording.
pub fn blocks(ticks: &[Tick]) -> Vec<String> {
    let mut blocks = Vec::new();
    for (index, Tick { answers, state }) in ticks.iter().enumerate() {
        let seconds = index as u64 * TICK_SECONDS;
        let is_unchanged = index > 0 && ticks[index - 1].state == *state;
        let state = if is_unchanged { "  unchanged\n" } else { state };
        blocks.push(format!("@ {seconds}s\n{answers}{state}"));
    }
    blocks
}

/// The command on a `$` line, its output on `>` lines, and its errors on `!` lines.
pub fn answer(command: &str, stdout: &str, stderr: &str, exit: i32) -> String {
    let mut text = format!("$ {command}\n");
    for row in rows(&masked(stdout)) {
        text += &format!("> {}\n", row.join(" "));
    }
    for line in masked(stderr).lines() {
        if !line.trim().is_empty() {
            text += &format!("! {line}\n");
        }
    }
    if exit != 0 {
        text += &format!("exit {exit}\n");
    }
    text
}

pub fn without_errors(block: &str) -> String {
    block
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("! "))
        .collect()
}

/// The words of each line. A table's ages and the order of its rows are left out.
fn rows(output: &str) -> Vec<Vec<&str>> {
    let mut rows: Vec<Vec<&str>> = output
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    rows.retain(|row| !row.is_empty());

    if let Some(["NAME", .., "AGE"]) = rows.first().map(Vec::as_slice) {
        for row in &mut rows {
            row.pop();
        }
        rows[1..].sort();
    }
    rows
}

/// Without the parts of names that differ from run to run.
fn masked(text: &str) -> String {
    let mask = |found: &Captures| {
        if found[0].len() == "-abcde".len() {
            "-RANDOM"
        } else {
            "-HASH"
        }
    };
    GENERATED.replace_all(text, mask).into_owned()
}

/// From a JSON list of the workloads, pods and EndpointSlices.
pub fn state(json: &str) -> String {
    let list: Value = serde_json::from_str(json).unwrap();
    let items = list.list("items");

    let mut lines: Vec<String> = items.iter().filter_map(workload_line).collect();
    for (mut line, counts) in pod_counts(items).into_iter().chain(endpoint_counts(items)) {
        for (name, count) in counts {
            line += &format!(" {name}={count}");
        }
        lines.push(line);
    }

    lines.sort();
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

/// `ReplicaSet/web-HASH#2`, where 2 is its revision.
fn title(item: &Value) -> String {
    let title = format!(
        "{}/{}",
        item.text("kind"),
        masked(item.text("metadata.name"))
    );
    match item.at("metadata.annotations")["deployment.kubernetes.io/revision"].as_str() {
        Some(revision) => format!("{title}#{revision}"),
        None => title,
    }
}

/// The fields of a kind's status that are recorded. `None` if it is no workload.
fn status_fields(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind {
        "Deployment" => &[
            "replicas",
            "updatedReplicas",
            "readyReplicas",
            "availableReplicas",
            "unavailableReplicas",
        ],
        "ReplicaSet" => &["replicas", "readyReplicas", "availableReplicas"],
        "StatefulSet" => &[
            "replicas",
            "currentReplicas",
            "updatedReplicas",
            "readyReplicas",
            "availableReplicas",
        ],
        "DaemonSet" => &[
            "desiredNumberScheduled",
            "currentNumberScheduled",
            "updatedNumberScheduled",
            "numberReady",
            "numberAvailable",
        ],
        _ => return None,
    })
}

fn workload_line(item: &Value) -> Option<String> {
    let fields = status_fields(item.text("kind"))?;
    let mut words = vec![title(item), image(item.at("spec.template"))];
    if let Some(replicas) = item["spec"].get("replicas") {
        words.push(format!("spec.replicas={replicas}"));
    }
    for field in fields {
        words.push(format!("{field}={}", item["status"].number(field)));
    }

    let mut conditions: Vec<String> = item
        .list("status.conditions")
        .iter()
        .map(condition)
        .collect();
    conditions.sort();
    words.extend(conditions);
    Some(words.join(" "))
}

fn condition(condition: &Value) -> String {
    let reason = match condition.text("reason") {
        reason if UNDER_WAY.contains(&reason) => "(under way)",
        reason => reason,
    };
    format!(
        "{}={}/{reason}",
        condition.text("type"),
        condition.text("status")
    )
}

fn image(pod: &Value) -> String {
    pod.owned("spec.containers[0].image")
}

fn of_kind<'a>(items: &'a [Value], kind: &str) -> impl Iterator<Item = &'a Value> {
    items.iter().filter(move |item| item["kind"] == kind)
}

/// By the heading of a line, and then by what is counted on it.
type Counts = BTreeMap<String, BTreeMap<String, u32>>;

/// Pods by owner and image, and then by state. Only a StatefulSet's have names that mean something.
fn pod_counts(items: &[Value]) -> Counts {
    let mut counts = Counts::new();
    for pod in of_kind(items, "Pod") {
        let owner_uid = pod.at("metadata.ownerReferences[0].uid");
        let owner = items
            .iter()
            .find(|item| item.at("metadata.uid") == owner_uid);
        let group = match owner {
            Some(owner) if owner["kind"] == "StatefulSet" => {
                format!("Pod/{}", pod.text("metadata.name"))
            }
            Some(owner) => format!("Pods of {}", title(owner)),
            None => "Pods of nothing".to_owned(),
        };

        let states = counts.entry(format!("{group} {}", image(pod))).or_default();
        *states.entry(pod_state(pod).to_owned()).or_default() += 1;
    }
    counts
}

fn pod_state(pod: &Value) -> &'static str {
    let says_ready =
        |condition: &Value| condition["type"] == "Ready" && condition["status"] == "True";
    if pod.has("metadata.deletionTimestamp") {
        "Terminating"
    } else if !pod.has("spec.nodeName") {
        "Unscheduled"
    } else if pod.list("status.conditions").iter().any(says_ready) {
        "Ready"
    } else if pod.text("status.phase") == "Running" {
        "NotReady"
    } else {
        "NotStarted"
    }
}

/// Ready endpoints by Service, and then by image.
fn endpoint_counts(items: &[Value]) -> Counts {
    let mut counts = Counts::new();
    for slice in of_kind(items, "EndpointSlice") {
        // The API server's own.
        if slice.text("metadata.name") == "kubernetes" {
            continue;
        }
        let service = slice.at("metadata.labels")["kubernetes.io/service-name"].text("");
        let images = counts
            .entry(format!("Service/{service} ready endpoints"))
            .or_default();

        for endpoint in slice.list("endpoints") {
            if endpoint.flag("conditions.ready") {
                let name = endpoint.at("targetRef.name");
                let pod = of_kind(items, "Pod").find(|pod| pod.at("metadata.name") == name);
                *images.entry(image(pod.unwrap())).or_default() += 1;
            }
        }
    }
    counts
}
