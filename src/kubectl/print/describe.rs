//! `kubectl describe`. Lines are written with tabs, and aligned at the end.

use super::events::Event;
use super::{describe_pod, or_none, render, render_pod, tabs};
use crate::api::json::plain;
use crate::api::placement::Taint;
use crate::api::{Json, Selector, SetKind, Strategy, quantity};
use crate::cluster::{Cluster, LAST_APPLIED, Ref, Row};
use crate::kubectl::targets::Found;
use crate::model::{NodeId, ObjectId, SetId, time};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Sheet(pub String);

impl Sheet {
    pub fn line(&mut self, text: &str) {
        self.0 += text;
        self.0.push('\n');
    }

    pub fn field(&mut self, name: &str, value: &str) {
        self.line(&format!("{name}:\t{value}"));
    }

    /// One value on each line, or `<none>`.
    pub fn list(&mut self, name: &str, values: &[String]) {
        self.field(name, &or_none(values.join("\n\t")));
    }

    pub fn annotations(&mut self, name: &str, map: &Value) {
        let shown = map
            .entries("")
            .into_iter()
            .filter(|(key, _)| *key != LAST_APPLIED);
        self.list(
            name,
            &shown
                .map(|(key, value)| format!("{key}: {}", plain(value).replace('\n', " ")))
                .collect::<Vec<_>>(),
        );
    }

    pub fn labels_and_annotations(&mut self, doc: &Value) {
        self.list("Labels", &doc.labels("metadata.labels").pairs());
        self.annotations("Annotations", doc.at("metadata.annotations"));
    }

    pub fn owner(&mut self, doc: &Value) {
        for owner in doc.list("metadata.ownerReferences") {
            self.field(
                "Controlled By",
                &format!("{}/{}", owner.text("kind"), owner.text("name")),
            );
        }
    }

    fn conditions(&mut self, doc: &Value) {
        if doc.has("status.conditions") {
            self.line("Conditions:\n  Type\tStatus\tReason\n  ----\t------\t------");
        }
        for one in doc.list("status.conditions") {
            self.line(&format!(
                "  {}\t{}\t{}",
                one.text("type"),
                one.text("status"),
                one.text("reason")
            ));
        }
    }
}

pub(in crate::kubectl) fn object(
    cluster: &Cluster,
    found: &Found,
    events: Option<&[Event]>,
) -> String {
    let (doc, mut sheet) = (render::object(cluster, found), Sheet::default());
    sheet.field("Name", &found.name);
    if found.kind.namespaced {
        sheet.field("Namespace", &found.namespace);
    }
    match found.target {
        Ref::Pod(pod) => describe_pod::pod(&mut sheet, &cluster[pod], &doc),
        Ref::Object(id) => match cluster[id].row {
            Row::Set(set) if cluster[set].kind != SetKind::ControllerRevision => {
                workload(&mut sheet, cluster, set, &doc)
            }
            Row::Node(node) => self::node(&mut sheet, cluster, node, &doc),
            _ if found.kind.is("Service") => service(&mut sheet, cluster, id, &doc),
            _ if found.kind.is("HorizontalPodAutoscaler") => autoscaler(&mut sheet, &doc),
            _ if found.kind.is("ResourceQuota") => {
                sheet.line("Resource\tUsed\tHard\n--------\t----\t----");
                for (name, hard) in doc.entries("status.hard") {
                    sheet.line(&format!(
                        "{name}\t{}\t{}",
                        plain(&doc.at("status.used")[name]),
                        plain(hard)
                    ));
                }
                return tabs::align(&sheet.0, 2);
            }
            _ => {
                sheet.labels_and_annotations(&doc);
                let mut body = doc.clone();
                let is_secret = found.kind.is("Secret");
                body.map_mut().retain(|key, _| {
                    !["apiVersion", "kind", "metadata"].contains(&key.as_str())
                        && (!is_secret || key == "type")
                });
                sheet.0 += crate::yaml::to_text(&body).trim_start_matches("{}\n");
            }
        },
    }
    match events {
        Some([]) => sheet.field("Events", "<none>"),
        Some(events) => {
            sheet.line(
                "Events:\n  Type\tReason\tAge\tFrom\tMessage\n  ----\t------\t----\t----\t-------",
            );
            for event in events {
                sheet.line(&format!(
                    "  {}\t{}\t{}\t{}\t{}",
                    event.kind(),
                    event.reason,
                    event.age(cluster.now),
                    event.source,
                    event.message
                ));
            }
        }
        None => {}
    }
    tabs::align(&sheet.0, 2)
}

/// Unaligned, as `rollout history --revision` prints it.
pub fn template(template: &Value) -> String {
    let mut sheet = Sheet::default();
    describe_pod::template(&mut sheet, template);
    sheet.0
}

fn workload(sheet: &mut Sheet, cluster: &Cluster, id: SetId, doc: &Value) {
    let (set, status) = (&cluster[id], &cluster[id].status);
    let (selector, desired) = (set.spec.selector.to_string(), set.replicas);
    let running = set
        .pods
        .iter()
        .copied()
        .filter(|pod| cluster[*pod].has_started())
        .count();
    let phases = format!(
        "{running} Running / {} Waiting / 0 Succeeded / 0 Failed",
        set.pods.len() - running
    );
    if matches!(set.kind, SetKind::Deployment | SetKind::StatefulSet) {
        sheet.field(
            "CreationTimestamp",
            &time::rfc1123(cluster[set.object].created),
        );
    }
    if set.kind != SetKind::Deployment {
        sheet.field("Selector", &selector);
    }
    if set.kind == SetKind::DaemonSet {
        sheet.field(
            "Node-Selector",
            &set.template.spec.placement.node_selector.to_string(),
        );
    }
    sheet.labels_and_annotations(doc);
    sheet.owner(doc);
    match set.kind {
        SetKind::Deployment => {
            let counts = [
                (desired, "desired"),
                (status.updated, "updated"),
                (status.replicas, "total"),
                (status.available, "available"),
                (status.unavailable, "unavailable"),
            ];
            sheet.field("Selector", &selector);
            sheet.field(
                "Replicas",
                &counts
                    .map(|(count, word)| format!("{count} {word}"))
                    .join(" | "),
            );
            sheet.field("StrategyType", doc.text("spec.strategy.type"));
            sheet.field(
                "MinReadySeconds",
                &doc.number("spec.minReadySeconds").to_string(),
            );
            if let Strategy::Rolling { surge, unavailable } = set.spec.strategy {
                sheet.field(
                    "RollingUpdateStrategy",
                    &format!("{unavailable} max unavailable, {surge} max surge"),
                );
            }
        }
        SetKind::StatefulSet => {
            sheet.field(
                "Replicas",
                &format!("{desired} desired | {} total", status.replicas),
            );
            sheet.field("Update Strategy", doc.text("spec.updateStrategy.type"));
            if let Strategy::Ordinal {
                partition: Some(partition),
            } = set.spec.strategy
            {
                sheet.field("  Partition", &partition.to_string());
            }
        }
        SetKind::DaemonSet => {
            sheet.line(&format!(
                "Desired Number of Nodes Scheduled: {desired}\nCurrent Number of Nodes Scheduled: {}",
                status.replicas
            ));
            sheet.line(&format!(
                "Number of Nodes Scheduled with Up-to-date Pods: {}",
                status.updated
            ));
            sheet.line(&format!(
                "Number of Nodes Scheduled with Available Pods: {}",
                status.available
            ));
            sheet.line(&format!(
                "Number of Nodes Misscheduled: {}",
                status.misscheduled
            ));
        }
        _ => sheet.field(
            "Replicas",
            &format!("{} current / {desired} desired", status.replicas),
        ),
    }
    if set.kind != SetKind::Deployment {
        sheet.field("Pods Status", &phases);
    }
    describe_pod::template(sheet, doc.at("spec.template"));
    sheet.conditions(doc);
    if set.kind == SetKind::Deployment {
        let newest = cluster.newest_version(id);
        for (name, is_new) in [("OldReplicaSets", false), ("NewReplicaSet", true)] {
            let sets = set
                .versions
                .iter()
                .filter(|version| (Some(**version) == newest) == is_new)
                .map(|version| &cluster[*version]);
            let sets: Vec<String> = sets
                .map(|set| {
                    format!(
                        "{} ({}/{} replicas created)",
                        set.name, set.status.replicas, set.replicas
                    )
                })
                .collect();
            sheet.field(name, &or_none(sets.join(", ")));
        }
    } else if set.kind == SetKind::StatefulSet {
        let claims = doc.list("spec.volumeClaimTemplates");
        sheet.line(if claims.is_empty() {
            "Volume Claims:\t<none>"
        } else {
            "Volume Claims:"
        });
        for claim in claims {
            sheet.field("  Name", claim.text("metadata.name"));
            sheet.field("  StorageClass", claim.text("spec.storageClassName"));
            sheet.list("  Labels", &claim.labels("metadata.labels").pairs());
            sheet.annotations("  Annotations", claim.at("metadata.annotations"));
            sheet.field("  Capacity", claim.text("spec.resources.requests.storage"));
            sheet.field(
                "  Access Modes",
                &format!("[{}]", claim.texts("spec.accessModes").join(" ")),
            );
        }
    }
}

fn autoscaler(sheet: &mut Sheet, doc: &Value) {
    let (kind, (current, wanted)) = (
        doc.text("spec.scaleTargetRef.kind"),
        super::cpu_figures(doc),
    );
    sheet.labels_and_annotations(doc);
    sheet.field(
        "Reference",
        &format!("{kind}/{}", doc.text("spec.scaleTargetRef.name")),
    );
    sheet.field("Metrics", "( current / target )");
    sheet.field(
        "  resource cpu on pods  (as a percentage of request)",
        &format!("{current} / {wanted}"),
    );
    sheet.field("Min replicas", &plain(doc.at("spec.minReplicas")));
    sheet.field("Max replicas", &plain(doc.at("spec.maxReplicas")));
    let [now, next] =
        ["status.currentReplicas", "status.desiredReplicas"].map(|path| doc.number(path));
    sheet.field(
        &format!("{kind} pods"),
        &format!("{now} current / {next} desired"),
    );
}

fn service(sheet: &mut Sheet, cluster: &Cluster, id: ObjectId, doc: &Value) {
    sheet.labels_and_annotations(doc);
    sheet.field(
        "Selector",
        &Selector::from_map(doc.at("spec.selector")).to_string(),
    );
    let fields = [
        ("Type", "spec.type"),
        ("IP Family Policy", "spec.ipFamilyPolicy"),
        ("IP Families", "spec.ipFamilies[0]"),
        ("IP", "spec.clusterIP"),
        ("IPs", "spec.clusterIP"),
        ("LoadBalancer Ingress", "status.loadBalancer.ingress[0].ip"),
    ];
    fields
        .into_iter()
        .filter(|(_, path)| doc.has(path))
        .for_each(|(name, path)| sheet.field(name, doc.text(path)));
    let ready: Vec<_> = render::listed_pods(cluster, id)
        .into_iter()
        .filter(|(_, ready)| *ready)
        .collect();
    for port in doc.list("spec.ports") {
        let (name, protocol, target) = (
            port["name"].as_str().unwrap_or("<unset>"),
            port.text("protocol"),
            plain(&port["targetPort"]),
        );
        sheet.field("Port", &format!("{name}\t{}/{protocol}", port["port"]));
        sheet.field("TargetPort", &format!("{target}/{protocol}"));
        if port.has("nodePort") {
            sheet.field(
                "NodePort",
                &format!("{name}\t{}/{protocol}", port["nodePort"]),
            );
        }
        let addresses: Vec<String> = ready
            .iter()
            .map(|(pod, _)| format!("{}:{target}", render_pod::address(*pod)))
            .collect();
        sheet.field("Endpoints", &super::first_few(&addresses));
    }
    sheet.field("Session Affinity", doc.text("spec.sessionAffinity"));
    sheet.field(
        "Internal Traffic Policy",
        doc.text("spec.internalTrafficPolicy"),
    );
}

fn node(sheet: &mut Sheet, cluster: &Cluster, id: NodeId, doc: &Value) {
    let node = &cluster[id];
    sheet.labels_and_annotations(doc);
    sheet.list(
        "Taints",
        &doc.list("spec.taints")
            .iter()
            .map(|taint| Taint::read(taint).to_string())
            .collect::<Vec<_>>(),
    );
    sheet.field("Unschedulable", &node.cordoned.to_string());
    sheet.conditions(doc);
    sheet.line(&format!(
        "Non-terminated Pods:\t({} in total)\n  Namespace\tName\tCPU Requests\tMemory Requests",
        node.pod_count
    ));
    for pod in crate::node::lifecycle::pods_on(cluster, id)
        .into_iter()
        .map(|pod| &cluster[pod])
    {
        let [cpu, memory] = ["cpu", "memory"]
            .map(|name| quantity::of(name, pod.template.spec.requests.amount(name)));
        sheet.line(&format!(
            "  {}\t{}\t{cpu}\t{memory}",
            pod.namespace,
            pod.name()
        ));
    }
    sheet.line("Allocated resources:\n  Resource\tRequests\tAllocatable");
    for name in ["cpu", "memory"] {
        let size = node
            .capacity(name)
            .map_or("unlimited".to_owned(), |size| quantity::of(name, size));
        sheet.line(&format!(
            "  {name}\t{}\t{size}",
            quantity::of(name, node.requested.amount(name))
        ));
    }
}
