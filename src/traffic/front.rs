//! Where a workload's requests enter: a route, a Service, or a Service that is only implied.

use super::routing::{self, Rule};
use crate::api::{Json, Selector};
use crate::cluster::{Cluster, Object};
use crate::model::{Entry, Fact, Millis, SetId};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Front {
    pub gate: Gate,
    pub namespace: Rc<str>,
    pub name: String,
    pub(super) services: Vec<String>,
    /// Those that it reaches at some time of the run.
    pub workloads: Vec<SetId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gate {
    Implied(Selector),
    Service,
    Route { kind: String, address: String },
}

struct Known {
    namespace: Rc<str>,
    name: Rc<str>,
    kind: String,
    selector: Selector,
    is_headless: bool,
    rules: Vec<Rule>,
}

impl Front {
    /// One front for each workload, in the same order.
    pub fn of_each(cluster: &Cluster, journal: &[Entry], workloads: &[SetId]) -> Vec<Self> {
        let mut known = Vec::new();
        for entry in journal {
            let Fact::Wrote {
                object,
                set: None,
                doc,
                ..
            } = &entry.fact
            else {
                continue;
            };
            let (object, is_service) = (&cluster[*object], cluster[*object].kind.is("Service"));
            known.push(Known {
                namespace: object.namespace.clone(),
                name: object.name.clone(),
                kind: object.kind.name.clone(),
                selector: if is_service {
                    Selector::from_map(doc.at("spec.selector"))
                } else {
                    Selector::default()
                },
                is_headless: doc.text("spec.clusterIP") == "None",
                rules: routing::rules(doc),
            });
        }
        let selects = |service: &Known, workload: SetId| {
            let set = &cluster[workload];
            let mut labels = set
                .versions
                .iter()
                .map(|version| &cluster[*version].pod_labels)
                .chain([&set.pod_labels]);
            !service.selector.0.is_empty()
                && service.namespace == set.namespace
                && labels.any(|labels| service.selector.matches(labels))
        };
        let front = |workload: &SetId| {
            let (set, services) = (
                &cluster[*workload],
                known
                    .iter()
                    .filter(|service| selects(service, *workload))
                    .collect::<Vec<_>>(),
            );
            let routes = || {
                known
                    .iter()
                    .filter(|route| route.namespace == set.namespace)
                    .flat_map(|route| route.rules.iter().map(move |rule| (route, rule)))
            };
            let reaching = routes().find(|(_, rule)| {
                rule.services()
                    .any(|name| services.iter().any(|service| *service.name == **name))
            });
            let (gate, name, names) = match (
                reaching,
                services.iter().min_by_key(|service| service.is_headless),
            ) {
                (Some((route, rule)), _) => {
                    let rivals = || {
                        routes().filter(|(other, rival)| {
                            other.kind == route.kind && rival.address == rule.address
                        })
                    };
                    let main = rivals()
                        .find(|(_, rival)| !rival.is_canary)
                        .map_or(route, |(main, _)| main);
                    let names: BTreeSet<&String> =
                        rivals().flat_map(|(_, rival)| rival.services()).collect();
                    (
                        Gate::Route {
                            kind: route.kind.clone(),
                            address: rule.address.clone(),
                        },
                        &main.name,
                        names.into_iter().cloned().collect(),
                    )
                }
                (None, Some(service)) => {
                    (Gate::Service, &service.name, vec![service.name.to_string()])
                }
                (None, None) => (
                    Gate::Implied(set.spec.selector.clone()),
                    &set.name,
                    vec![set.name.to_string()],
                ),
            };
            let behind: Vec<&Known> = known
                .iter()
                .filter(|service| {
                    service.namespace == set.namespace
                        && names.iter().any(|name| **name == *service.name)
                })
                .collect();
            let is_reached = |other: &SetId| {
                other == workload
                    || !matches!(gate, Gate::Implied(_))
                        && behind.iter().any(|service| selects(service, *other))
            };
            let workloads = workloads.iter().copied().filter(is_reached).collect();
            Self {
                gate,
                namespace: set.namespace.clone(),
                name: name.to_string(),
                services: names,
                workloads,
            }
        };
        workloads.iter().map(front).collect()
    }

    /// When it was deleted for good, after which nobody calls it. An implied Service goes with its workload.
    pub fn closed(&self, cluster: &Cluster, facts: &[Entry]) -> Option<Millis> {
        let kind = match &self.gate {
            Gate::Implied(_) => cluster[*self.workloads.first()?].kind.name(),
            Gate::Service => "Service",
            Gate::Route { kind, .. } => kind,
        };
        let is_it = |object: &Object| {
            *object.name == *self.name
                && object.namespace == self.namespace
                && object.kind.name == kind
        };
        if cluster
            .objects
            .iter()
            .any(|object| !object.gone && is_it(object))
        {
            return None;
        }
        facts
            .iter()
            .rfind(
                |entry| matches!(entry.fact, Fact::Wrote { object, .. } if is_it(&cluster[object])),
            )
            .map(|entry| entry.at)
    }

    /// `Service web`.
    pub fn title(&self) -> String {
        match &self.gate {
            Gate::Implied(_) => "Implied Service".to_owned(),
            Gate::Service => format!("Service {}", self.name),
            Gate::Route { kind, .. } => format!("{kind} {}", self.name),
        }
    }
}
