//! The tables of `kubectl get`.

use super::{first_few, or_none, render, render_pod, tabs};
use crate::api::json::plain;
use crate::api::{Json, Role, Selector, SetKind};
use crate::cluster::{Cluster, Ref};
use crate::kubectl::args::Args;
use crate::kubectl::targets::Found;
use crate::model::{PodId, SetId, time::age};
use serde_json::Value;

/// A header and its cell. Those after `AGE` appear only with `-o wide`.
type Cells = Vec<(&'static str, String)>;

#[derive(Clone)]
pub(in crate::kubectl) struct Layout {
    wide: bool,
    with_kind: bool,
    with_namespace: bool,
    with_labels: bool,
    headers: bool,
    label_columns: Vec<String>,
}

impl Layout {
    pub fn new(args: &Args, with_kind: bool) -> Self {
        Self {
            wide: args.value("output") == Some("wide"),
            with_kind,
            with_namespace: args.on("all-namespaces"),
            with_labels: args.on("show-labels"),
            headers: !args.on("no-headers"),
            label_columns: args
                .all("label-columns")
                .iter()
                .flat_map(|keys| keys.split(','))
                .map(str::to_owned)
                .collect(),
        }
    }

    /// The headers and the cells.
    fn row(&self, cluster: &Cluster, found: &Found) -> (Vec<String>, Vec<String>) {
        let mut row: Cells = Vec::new();
        row.extend(
            (self.with_namespace && found.kind.namespaced)
                .then(|| ("NAMESPACE", found.namespace.to_string())),
        );
        row.push((
            "NAME",
            if self.with_kind {
                found.title()
            } else {
                found.name.clone()
            },
        ));
        row.extend(cells(cluster, found));
        if !self.wide {
            let last = ["VERSION", "LIMIT", "AGE"]
                .iter()
                .filter_map(|last| row.iter().position(|(header, _)| header == last))
                .max();
            row.truncate(last.map_or(row.len(), |last| last + 1));
        }
        let mut row: Vec<(String, String)> = row
            .into_iter()
            .map(|(header, cell)| (header.to_owned(), cell))
            .collect();
        if self.with_labels || !self.label_columns.is_empty() {
            let labels = cluster.labels_of(found.target);
            let header = |key: &str| {
                key.rsplit('/')
                    .next()
                    .unwrap_or_default()
                    .to_ascii_uppercase()
            };
            row.extend(self.label_columns.iter().map(|key| {
                (
                    header(key),
                    labels.value(key).unwrap_or_default().to_owned(),
                )
            }));
            row.extend(
                self.with_labels
                    .then(|| ("LABELS".to_owned(), or_none(labels.pairs().join(",")))),
            );
        }
        row.into_iter().unzip()
    }
}

pub(in crate::kubectl) fn tables(cluster: &Cluster, found: &[Found], layout: &Layout) -> String {
    let table = |group: &[Found]| {
        let mut text = String::new();
        for (headers, cells) in group.iter().map(|one| layout.row(cluster, one)) {
            if text.is_empty() && layout.headers {
                text = headers.join("\t") + "\n";
            }
            text += &(cells.join("\t") + "\n");
        }
        tabs::align(&text, 3)
    };
    found
        .chunk_by(|a, b| a.kind == b.kind)
        .map(table)
        .collect::<Vec<_>>()
        .join("\n")
}

/// A row without what changes merely because time passes.
pub(in crate::kubectl) fn stable_cells(
    cluster: &Cluster,
    found: &Found,
    layout: &Layout,
) -> Vec<String> {
    let (headers, cells) = layout.row(cluster, found);
    let timeless = headers
        .into_iter()
        .zip(cells)
        .filter(|(header, _)| header != "AGE");
    timeless
        .map(|(_, cell)| cell.split(" (").next().unwrap_or_default().to_owned())
        .collect()
}

/// A watch's columns, which widen as they must and never narrow.
#[derive(Clone, Default)]
pub(in crate::kubectl) struct Widths(Vec<usize>);

impl Widths {
    pub fn of(cluster: &Cluster, found: &[Found], layout: &Layout) -> Self {
        let mut widths = Self::default();
        found
            .iter()
            .for_each(|one| drop(widths.row(cluster, one, layout)));
        widths
    }

    pub fn row(&mut self, cluster: &Cluster, found: &Found, layout: &Layout) -> String {
        let ((headers, cells), is_first) = (layout.row(cluster, found), self.0.is_empty());
        self.0.resize(cells.len(), 3);
        for (width, (header, cell)) in self.0.iter_mut().zip(headers.iter().zip(&cells)) {
            *width = header.len().max(cell.len()).max(*width);
        }
        let line = |cells: &[String]| {
            let padded = cells
                .iter()
                .zip(&self.0)
                .map(|(cell, width)| cell.clone() + &" ".repeat(width + 3 - cell.len()));
            padded.collect::<String>().trim_end().to_owned() + "\n"
        };
        (if is_first && layout.headers {
            line(&headers)
        } else {
            String::new()
        }) + &line(&cells)
    }
}

fn cells(cluster: &Cluster, found: &Found) -> Cells {
    let id = match found.target {
        Ref::Pod(pod) => return pod_cells(cluster, pod),
        Ref::Object(id) => id,
    };
    let since = ("AGE", age(cluster.now - cluster[id].created));
    if let Some(set) = cluster[id].set() {
        return set_cells(cluster, set, since);
    }
    let doc = render::object(cluster, found);
    let (text, or_na) = (
        |path: &str| plain(doc.at(path)),
        |path: &str| {
            if doc.has(path) {
                plain(doc.at(path))
            } else {
                "N/A".into()
            }
        },
    );
    let each = |path: &str, show: &dyn Fn(&Value) -> String| {
        doc.list(path).iter().map(show).collect::<Vec<_>>()
    };
    match found.kind.name.as_str() {
        "Service" => {
            let node_port = |port: &Value| {
                if port.has("nodePort") {
                    format!(":{}", port["nodePort"])
                } else {
                    String::new()
                }
            };
            vec![
                ("TYPE", text("spec.type")),
                ("CLUSTER-IP", or_none(text("spec.clusterIP"))),
                (
                    "EXTERNAL-IP",
                    or_none(text("status.loadBalancer.ingress[0].ip") + &text("spec.externalName")),
                ),
                (
                    "PORT(S)",
                    or_none(
                        each("spec.ports", &|port| {
                            format!(
                                "{}{}/{}",
                                port["port"],
                                node_port(port),
                                port.text("protocol")
                            )
                        })
                        .join(","),
                    ),
                ),
                since,
                (
                    "SELECTOR",
                    Selector::from_map(doc.at("spec.selector")).to_string(),
                ),
            ]
        }
        "EndpointSlice" => {
            let addresses = first_few(&each("endpoints", &|endpoint| {
                endpoint.owned("addresses[0]")
            }));
            let ports = each("ports", &|port| plain(&port["port"])).join(",");
            vec![
                ("ADDRESSTYPE", text("addressType")),
                ("PORTS", ports),
                (
                    "ENDPOINTS",
                    if addresses.is_empty() {
                        "<unset>".into()
                    } else {
                        addresses
                    },
                ),
                since,
            ]
        }
        "Endpoints" => {
            let addresses = each("subsets[0].addresses", &|one| {
                format!("{}:{}", one.text("ip"), text("subsets[0].ports[0].port"))
            });
            vec![("ENDPOINTS", or_none(first_few(&addresses))), since]
        }
        "Node" => {
            let status = if text("status.conditions[0].status") == "True" {
                "Ready"
            } else {
                "NotReady"
            };
            let cordon = if doc.flag("spec.unschedulable") {
                ",SchedulingDisabled"
            } else {
                ""
            };
            vec![
                ("STATUS", format!("{status}{cordon}")),
                ("ROLES", "<none>".into()),
                since,
                ("VERSION", "v1.34.3".into()),
                ("INTERNAL-IP", "<none>".into()),
                ("EXTERNAL-IP", "<none>".into()),
                ("OS-IMAGE", "<unknown>".into()),
                ("KERNEL-VERSION", "<unknown>".into()),
                ("CONTAINER-RUNTIME", "<unknown>".into()),
            ]
        }
        "HorizontalPodAutoscaler" => {
            let (current, target) = super::cpu_figures(&doc);
            vec![
                (
                    "REFERENCE",
                    format!(
                        "{}/{}",
                        text("spec.scaleTargetRef.kind"),
                        text("spec.scaleTargetRef.name")
                    ),
                ),
                ("TARGETS", format!("cpu: {current}/{target}")),
                ("MINPODS", text("spec.minReplicas")),
                ("MAXPODS", text("spec.maxReplicas")),
                ("REPLICAS", text("status.currentReplicas")),
                since,
            ]
        }
        "PodDisruptionBudget" => vec![
            ("MIN AVAILABLE", or_na("spec.minAvailable")),
            ("MAX UNAVAILABLE", or_na("spec.maxUnavailable")),
            ("ALLOWED DISRUPTIONS", text("status.disruptionsAllowed")),
            since,
        ],
        "ResourceQuota" => {
            let listed = |limits: bool| {
                let hard = doc
                    .entries("status.hard")
                    .into_iter()
                    .filter(|(name, _)| name.starts_with("limits.") == limits);
                hard.map(|(name, most)| {
                    format!(
                        "{name}: {}/{}",
                        plain(&doc.at("status.used")[name]),
                        plain(most)
                    )
                })
                .collect::<Vec<_>>()
                .join(", ")
            };
            vec![("REQUEST", listed(false)), ("LIMIT", listed(true)), since]
        }
        "PersistentVolumeClaim" => {
            let mode = |mode: &Value| {
                mode.text("")
                    .replace("Many", "X")
                    .chars()
                    .filter(char::is_ascii_uppercase)
                    .collect()
            };
            vec![
                ("STATUS", text("status.phase")),
                ("VOLUME", format!("pvc-{}", found.name)),
                ("CAPACITY", text("spec.resources.requests.storage")),
                ("ACCESS MODES", each("spec.accessModes", &mode).join(",")),
                ("STORAGECLASS", text("spec.storageClassName")),
                ("VOLUMEATTRIBUTESCLASS", "<unset>".into()),
                since,
            ]
        }
        "Namespace" => vec![("STATUS", text("status.phase")), since],
        "ConfigMap" | "Secret" => {
            vec![
                (
                    "DATA",
                    (doc.entries("data").len() + doc.entries("stringData").len()).to_string(),
                ),
                since,
            ]
        }
        _ => vec![since],
    }
}

fn pod_cells(cluster: &Cluster, id: PodId) -> Cells {
    let (pod, now) = (&cluster[id], cluster.now);
    let counted = || {
        pod.containers
            .iter()
            .zip(&pod.template.spec.containers)
            .filter(|(_, spec)| spec.role != Role::Init)
    };
    let last_exit = pod
        .containers
        .iter()
        .filter_map(|container| container.last_exit)
        .map(|exit| exit.at)
        .max();
    let ago = last_exit
        .filter(|_| pod.restarts() > 0)
        .map(|at| format!(" ({} ago)", age(now - at)));
    // A deleted pod's last word is how its container ended.
    let killed = pod.deleted.is_some_and(|(_, deadline)| deadline <= now);
    let status = if pod.gone && pod.has_started() {
        if killed { "Error" } else { "Completed" }.to_owned()
    } else {
        pod.status(now)
    };
    vec![
        (
            "READY",
            format!(
                "{}/{}",
                counted().filter(|(state, _)| state.is_ready()).count(),
                counted().count()
            ),
        ),
        ("STATUS", status),
        (
            "RESTARTS",
            format!("{}{}", pod.restarts(), ago.unwrap_or_default()),
        ),
        ("AGE", age(now - pod.created)),
        (
            "IP",
            or_none(if render_pod::has_address(pod) {
                render_pod::address(id)
            } else {
                String::new()
            }),
        ),
        (
            "NODE",
            or_none(
                pod.node
                    .map(|node| cluster[node].name.to_string())
                    .unwrap_or_default(),
            ),
        ),
        ("NOMINATED NODE", "<none>".into()),
        ("READINESS GATES", "<none>".into()),
    ]
}

fn set_cells(cluster: &Cluster, id: SetId, since: (&'static str, String)) -> Cells {
    let (set, status) = (&cluster[id], &cluster[id].status);
    let counts = |counts: &[(&'static str, u32)]| {
        counts
            .iter()
            .map(|(header, count)| (*header, count.to_string()))
            .collect::<Cells>()
    };
    let (ready, rolled) = (
        vec![("READY", format!("{}/{}", status.ready, set.replicas))],
        counts(&[
            ("UP-TO-DATE", status.updated),
            ("AVAILABLE", status.available),
        ]),
    );
    let sizes = counts(&[
        ("DESIRED", set.replicas),
        ("CURRENT", status.replicas),
        ("READY", status.ready),
    ]);
    let mut cells = match set.kind {
        SetKind::Deployment => [ready, rolled].concat(),
        SetKind::ReplicaSet => sizes,
        SetKind::StatefulSet => ready,
        SetKind::DaemonSet => [
            sizes,
            rolled,
            vec![(
                "NODE SELECTOR",
                set.template.spec.placement.node_selector.to_string(),
            )],
        ]
        .concat(),
        SetKind::ControllerRevision => {
            let owner = set
                .owner
                .map(|owner| Found::of(cluster, Ref::Object(cluster[owner].object)).title());
            return vec![
                ("CONTROLLER", or_none(owner.unwrap_or_default())),
                ("REVISION", set.revision.to_string()),
                since,
            ];
        }
    };
    let containers = &set.template.spec.containers[set.template.spec.main..];
    cells.push(since);
    cells.push((
        "CONTAINERS",
        containers
            .iter()
            .map(|one| one.name.as_str())
            .collect::<Vec<_>>()
            .join(","),
    ));
    cells.push((
        "IMAGES",
        containers
            .iter()
            .map(|one| one.image.as_str())
            .collect::<Vec<_>>()
            .join(","),
    ));
    cells.extend(
        (set.kind != SetKind::StatefulSet).then(|| ("SELECTOR", set.spec.selector.to_string())),
    );
    cells
}
