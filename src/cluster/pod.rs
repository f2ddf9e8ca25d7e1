//! Pods: small rows that share their template.

use super::{Container, Phase, Template};
use crate::api::Role;
use crate::model::{App, Labels, Look, Millis, Misfit, NodeId, SetId, Standing, random};
use std::rc::Rc;

#[derive(Clone)]
pub struct Pod {
    pub namespace: Rc<str>,
    /// Its name, without what `naming` adds.
    pub stem: Rc<str>,
    pub naming: Naming,
    pub template: Rc<Template>,
    pub labels: Rc<Labels>,
    /// Set once they differ from the template's.
    pub annotations: Option<Rc<Labels>>,
    pub deletion_cost: i32,

    pub owner: Option<SetId>,
    pub version: Option<SetId>,
    pub workload: Option<SetId>,
    pub(super) birth: Option<Birth>,
    /// A deleted pod made room for it.
    pub replaces: bool,

    /// A daemon's pod can run on this node only.
    pub pinned: Option<NodeId>,
    pub node: Option<NodeId>,
    /// Why it has no node.
    pub misfit: Option<Rc<Misfit>>,
    /// When it had its node and its volumes, and began to pull.
    pub admitted: Option<Millis>,

    /// In the template's order.
    pub containers: Vec<Container>,
    pub ready_since: Option<Millis>,
    pub readiness_losses: u32,
    /// When it last stopped being Ready.
    pub lost_readiness: Option<Millis>,
    pub available: bool,
    pub app: App,

    pub created: Millis,
    pub(super) deleted: Option<Deletion>,
    pub gone: bool,
}

/// How a pod's name follows from its stem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    Exact,
    Generated { seed: u64, serial: u32 },
    Ordinal(u32),
}

/// The version that a pod was made from. It stays the same when the pod changes owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Birth {
    pub version: SetId,
    /// How many pods that version had made before.
    pub serial: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deletion {
    pub at: Millis,
    /// When the grace period ends.
    pub deadline: Millis,
}

/// The cost that a pod's annotations give it. A shrinking ReplicaSet deletes cheaper pods first.
pub(super) fn deletion_cost(annotations: &Labels) -> i32 {
    let cost = annotations.value("controller.kubernetes.io/pod-deletion-cost");
    cost.and_then(|cost| cost.parse().ok()).unwrap_or(0)
}

impl Pod {
    /// A pod with no owner and no node, whose name is `stem`.
    pub fn new(
        namespace: Rc<str>,
        stem: Rc<str>,
        template: Rc<Template>,
        labels: Rc<Labels>,
        now: Millis,
    ) -> Self {
        let behaviours = template.behaviours.iter().copied();
        Self {
            namespace,
            stem,
            naming: Naming::Exact,
            deletion_cost: template.deletion_cost,
            containers: behaviours.map(Container::new).collect(),
            template,
            labels,
            annotations: None,
            owner: None,
            version: None,
            workload: None,
            birth: None,
            replaces: false,
            pinned: None,
            node: None,
            misfit: None,
            admitted: None,
            ready_since: None,
            readiness_losses: 0,
            lost_readiness: None,
            available: false,
            app: App::Booting,
            created: now,
            deleted: None,
            gone: false,
        }
    }

    /// `None` for a pod that a person created.
    pub fn made_from(&self) -> Option<Birth> {
        self.birth
    }

    /// `Some` from the moment that it is terminating.
    pub fn deletion(&self) -> Option<Deletion> {
        self.deleted
    }

    pub fn name(&self) -> String {
        match self.naming {
            Naming::Exact => self.stem.to_string(),
            Naming::Generated { .. } => format!("{}-{}", self.stem, self.short_name()),
            Naming::Ordinal(ordinal) => format!("{}-{ordinal}", self.stem),
        }
    }

    /// The part that tells it from its siblings.
    pub fn short_name(&self) -> String {
        match self.naming {
            Naming::Generated { seed, serial } => random::name_suffix(seed, serial),
            Naming::Exact | Naming::Ordinal(_) => self.name(),
        }
    }

    pub fn ordinal(&self) -> Option<u32> {
        match self.naming {
            Naming::Ordinal(ordinal) => Some(ordinal),
            Naming::Exact | Naming::Generated { .. } => None,
        }
    }

    /// With those that follow from its ordinal.
    pub fn all_labels(&self) -> Labels {
        let mut labels = (*self.labels).clone();
        if let Some(ordinal) = self.ordinal() {
            labels.insert("statefulset.kubernetes.io/pod-name".into(), self.name());
            labels.insert("apps.kubernetes.io/pod-index".into(), ordinal.to_string());
        }
        labels
    }

    /// Neither terminating nor gone.
    pub fn is_active(&self) -> bool {
        !self.gone && self.deleted.is_none()
    }

    pub fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    /// Whether its phase has left Pending: every regular container has run.
    pub fn has_started(&self) -> bool {
        self.regular_containers()
            .iter()
            .all(|container| container.started.is_some())
    }

    /// The first regular container, which stands for the app.
    pub fn main(&self) -> &Container {
        &self.containers[self.template.spec.main]
    }

    fn regular_containers(&self) -> &[Container] {
        &self.containers[self.template.spec.main..]
    }

    pub fn restarts(&self) -> u32 {
        self.containers
            .iter()
            .map(|container| container.restarts)
            .sum()
    }

    /// The first init container or sidecar that holds the others back.
    pub fn initialising(&self) -> Option<usize> {
        if self.main().started.is_some() {
            return None;
        }

        let spec = &self.template.spec;
        (0..spec.main).find(|&index| match spec.containers[index].role {
            Role::Init => self.containers[index].phase != Phase::Done,
            _ => !self.containers[index].startup.passing,
        })
    }

    /// The STATUS column of `kubectl get pods`.
    pub fn status(&self, now: Millis) -> String {
        if self.deleted.is_some() {
            return "Terminating".to_owned();
        }
        if self.node.is_none() {
            return "Pending".to_owned();
        }

        let init_containers = self.template.spec.main;
        if let Some(index) = self.initialising() {
            return match self.containers[index].trouble(now) {
                Some(reason) => format!("Init:{reason}"),
                None => format!("Init:{index}/{init_containers}"),
            };
        }

        let mut regular = self.regular_containers().iter();
        let status = match regular.find_map(|container| container.trouble(now)) {
            Some(reason) => reason,
            None if self.has_started() => "Running",
            None if init_containers > 0 => "PodInitializing",
            None => "ContainerCreating",
        };
        status.to_owned()
    }

    /// All that charts and traffic need to know of it.
    pub fn look(&self) -> Look {
        let standing = if self.gone {
            Standing::Absent
        } else if self.deleted.is_some() {
            Standing::Terminating
        } else if self.available {
            Standing::Available
        } else {
            Standing::NotAvailable
        };

        Look {
            workload: self.workload,
            version: self.version,
            standing,
            ready: self.is_ready() && !self.gone,
            app: if self.gone { App::Gone } else { self.app },
        }
    }
}
