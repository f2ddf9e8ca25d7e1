//! Where a workload's requests enter: a route, a Service, or a Service that is only implied.

use super::routing::{self, Rule};
use crate::api::{Json, Selector};
use crate::cluster::{Cluster, Object};
use crate::model::{Entry, Fact, Millis, SetId, order};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The outermost object that users call. Several workloads may share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Front {
    pub gate: Gate,
    pub namespace: Rc<str>,
    pub name: String,
    /// The names of the Services behind it, or its own if it is one.
    pub services: Vec<String>,
    /// Those that it reaches at some time of the run.
    pub workloads: Vec<SetId>,
    /// Its Service is meant for the workload, and never selects it.
    pub is_stray: bool,
}

/// What sort of object a front is.
#[derive(Clone, Debug, PartialEq)]
pub enum Gate {
    /// No Service selects the workload, so one with the workload's own selector is assumed.
    Implied(Selector),
    Service,
    /// One host and path of an Ingress or an HTTPRoute.
    Route {
        kind: String,
        address: String,
    },
}

impl Front {
    /// One front for each workload, in the same order.
    pub fn of_each(cluster: &Cluster, journal: &[Entry], workloads: &[SetId]) -> Vec<Self> {
        let network = Network::read(cluster, journal);
        workloads
            .iter()
            .map(|workload| network.front(*workload, workloads))
            .collect()
    }

    /// When it was deleted for good, after which nobody calls it. An implied Service goes with its workload.
    pub fn closed(&self, cluster: &Cluster, facts: &[Entry]) -> Option<Millis> {
        let kind = match &self.gate {
            Gate::Implied(_) => cluster[*self.workloads.first()?].kind.name(),
            Gate::Service => "Service",
            Gate::Route { kind, .. } => kind,
        };
        let is_front = |object: &Object| {
            *object.name == *self.name
                && object.namespace == self.namespace
                && object.kind.name == kind
        };
        if cluster
            .objects
            .iter()
            .any(|object| !object.gone && is_front(object))
        {
            return None;
        }

        let last_write = facts.iter().rfind(|entry| match entry.fact {
            Fact::Wrote { object, .. } => is_front(&cluster[object]),
            _ => false,
        });
        last_write.map(|entry| entry.at)
    }
}

/// Every form that a Service or a route had at any time of a run, in the order of the writes.
struct Network<'a> {
    cluster: &'a Cluster,
    services: Vec<WrittenService<'a>>,
    rules: Vec<WrittenRule<'a>>,
}

struct WrittenService<'a> {
    object: &'a Object,
    selector: Selector,
    is_headless: bool,
}

struct WrittenRule<'a> {
    route: &'a Object,
    rule: Rule,
}

impl<'a> Network<'a> {
    fn read(cluster: &'a Cluster, journal: &[Entry]) -> Self {
        let mut services = Vec::new();
        let mut rules = Vec::new();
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
            let object = &cluster[*object];
            if object.kind.is("Service") {
                services.push(WrittenService {
                    object,
                    selector: Selector::from_map(doc.at("spec.selector")),
                    is_headless: doc.text("spec.clusterIP") == "None",
                });
            }
            for rule in routing::rules(doc) {
                rules.push(WrittenRule {
                    route: object,
                    rule,
                });
            }
        }
        Self {
            cluster,
            services,
            rules,
        }
    }

    /// A route if one leads to the workload, or else a Service, and for choice one that is not headless.
    fn front(&self, workload: SetId, all_workloads: &[SetId]) -> Front {
        let set = &self.cluster[workload];
        let mut services: Vec<&WrittenService> = self
            .services
            .iter()
            .filter(|service| self.selects(service, workload))
            .collect();
        if services.is_empty() {
            services.extend(self.stray(workload, all_workloads));
        }

        let leads_here = |name: &str| services.iter().any(|service| *service.object.name == *name);
        let reaching = self.rules.iter().find(|written| {
            written.route.namespace == set.namespace && written.rule.services().any(leads_here)
        });
        let service_front = |gate, name: &str| Front {
            gate,
            namespace: set.namespace.clone(),
            name: name.to_owned(),
            services: vec![name.to_owned()],
            workloads: vec![workload],
            is_stray: false,
        };

        let mut front = if let Some(rule) = reaching {
            self.route_front(rule)
        } else if let Some(service) = services.iter().min_by_key(|service| service.is_headless) {
            service_front(Gate::Service, &service.object.name)
        } else {
            return service_front(Gate::Implied(set.selector().clone()), &set.name);
        };
        front.workloads = self.reached(&front, all_workloads);
        if !front.workloads.contains(&workload) {
            front.is_stray = front.workloads.is_empty();
            front.workloads.push(workload);
        }
        front
    }

    /// A Service with the workload's name whose selector never matches any workload: it is meant for this one.
    fn stray(&self, workload: SetId, all_workloads: &[SetId]) -> Option<&WrittenService<'a>> {
        let set = &self.cluster[workload];
        let mut forms = self.services.iter().filter(|service| {
            service.object.namespace == set.namespace && *service.object.name == *set.name
        });
        let is_in_use = |service: &WrittenService| {
            let mut pods = self.cluster.all_pods();
            service.selector.is_empty()
                || all_workloads
                    .iter()
                    .any(|other| self.selects(service, *other))
                || pods.any(|(_, pod)| {
                    pod.namespace == set.namespace && service.selector.matches(&pod.all_labels())
                })
        };
        if forms.clone().any(is_in_use) {
            None
        } else {
            forms.next()
        }
    }

    /// All the routes for a rule's address make one front, named after the one that is no canary.
    /// Its workloads are left to fill in.
    fn route_front(&self, reaching: &WrittenRule) -> Front {
        let WrittenRule { route, rule } = reaching;
        let rivals = self.rules.iter().filter(|other| {
            other.route.namespace == route.namespace
                && other.route.kind.name == route.kind.name
                && other.rule.address == rule.address
        });
        let main = rivals.clone().find(|rival| !rival.rule.is_canary);
        let services: BTreeSet<&str> =
            order::inserted(rivals.flat_map(|rival| rival.rule.services()));

        Front {
            gate: Gate::Route {
                kind: route.kind.name.clone(),
                address: rule.address.clone(),
            },
            namespace: route.namespace.clone(),
            name: main.unwrap_or(reaching).route.name.to_string(),
            services: services.into_iter().map(str::to_owned).collect(),
            workloads: Vec::new(),
            is_stray: false,
        }
    }

    /// Those of `workloads` that a Service behind the front selects.
    fn reached(&self, front: &Front, workloads: &[SetId]) -> Vec<SetId> {
        let is_behind = |service: &&WrittenService| {
            let Object {
                namespace, name, ..
            } = service.object;
            *namespace == front.namespace && front.services.iter().any(|own| **own == **name)
        };
        let behind: Vec<&WrittenService> = self.services.iter().filter(is_behind).collect();

        let is_reached = |workload: &SetId| {
            behind
                .iter()
                .any(|service| self.selects(service, *workload))
        };
        workloads.iter().copied().filter(is_reached).collect()
    }

    /// Whether a Service selects the pods of any version of a workload.
    fn selects(&self, service: &WrittenService, workload: SetId) -> bool {
        let set = &self.cluster[workload];
        let mut versions = set.versions.iter().chain([&workload]);
        !service.selector.is_empty()
            && service.object.namespace == set.namespace
            && versions.any(|version| service.selector.matches(&self.cluster[*version].pod_labels))
    }
}
