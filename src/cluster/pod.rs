//! Pods: small rows that share their template.

use super::Template;
use crate::api::Role;
use crate::model::Misfit;
use crate::model::{App, Behaviour, Labels, Look, Millis, NodeId, SECOND, SetId, Standing, random};
use std::rc::Rc;

pub const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

#[derive(Clone)]
pub struct Pod {
    pub namespace: Rc<str>,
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
    /// The version that it was made from, and how many pods that had made before.
    // SHIM: use made_from()
    pub birth: Option<(SetId, u32)>,
    /// A deleted pod made room for it.
    pub replaces: bool,
    /// A daemon's pod can run on this node only.
    pub pinned: Option<NodeId>,

    pub node: Option<NodeId>,
    pub misfit: Option<Rc<Misfit>>,
    /// When it had its node and its volumes, and began to pull.
    pub admitted: Option<Millis>,
    pub containers: Vec<Container>,
    pub ready_since: Option<Millis>,
    pub readiness_losses: u32,
    pub lost_readiness: Option<Millis>,
    pub available: bool,
    pub app: App,

    pub created: Millis,
    /// When it was deleted, and when its grace period ends.
    // SHIM: use deletion()
    pub deleted: Option<(Millis, Millis)>,
    pub gone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    Exact,
    Generated { seed: u64, serial: u32 },
    Ordinal(u32),
}

#[derive(Clone)]
pub struct Container {
    pub behaviour: Behaviour,
    pub phase: Phase,
    pub started: Option<Millis>,
    pub restarts: u32,
    /// The wait that its next exit will cost.
    pub back_off: Millis,
    pub last_exit: Option<Exit>,
    pub startup: Prober,
    pub readiness: Prober,
    /// Runs the startup probe's failure count until that has passed, then the liveness probe's.
    pub liveness: Prober,
    /// A person failed or mended its readiness.
    pub forced_readiness: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Waiting,
    PullFailed {
        since: Millis,
    },
    Running,
    Stopping {
        sigterm: Millis,
        exit: Millis,
        killed: bool,
    },
    BackOff {
        until: Millis,
    },
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub started: Millis,
    pub at: Millis,
    pub code: u8,
    pub out_of_memory: bool,
    /// A failing startup or liveness probe caused it.
    pub probed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prober {
    pub next: Millis,
    /// Results in a row that differ from `passing`.
    pub streak: u32,
    pub passing: bool,
}

impl Container {
    pub fn new(behaviour: Behaviour) -> Self {
        let idle = Prober::default();
        Self {
            behaviour,
            phase: Phase::Waiting,
            started: None,
            restarts: 0,
            back_off: 0,
            last_exit: None,
            startup: idle,
            readiness: idle,
            liveness: idle,
            forced_readiness: None,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Stopping { .. })
    }

    pub fn is_ready(&self) -> bool {
        self.is_running() && self.startup.passing && self.readiness.passing
    }

    /// The reason that kubectl shows for a container that is not running.
    pub fn trouble(&self, now: Millis) -> Option<&'static str> {
        match (self.phase, self.last_exit) {
            (Phase::PullFailed { since }, _) if now < since + 2 * SECOND => Some("ErrImagePull"),
            (Phase::PullFailed { .. }, _) => Some("ImagePullBackOff"),
            (Phase::BackOff { .. }, Some(exit)) if now >= exit.at + 2 * SECOND => {
                Some("CrashLoopBackOff")
            }
            (Phase::BackOff { .. } | Phase::Done, Some(exit)) => Some(exit.reason()),
            _ => None,
        }
    }
}

impl Exit {
    pub fn reason(self) -> &'static str {
        match (self.out_of_memory, self.code) {
            (true, _) => "OOMKilled",
            (_, 0) => "Completed",
            _ => "Error",
        }
    }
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

impl Pod {
    /// `None` for a pod that a person created.
    pub fn made_from(&self) -> Option<Birth> {
        self.birth
            .map(|(version, serial)| Birth { version, serial })
    }

    pub fn deletion(&self) -> Option<Deletion> {
        self.deleted.map(|(at, deadline)| Deletion { at, deadline })
    }

    pub fn new(
        namespace: Rc<str>,
        stem: Rc<str>,
        template: Rc<Template>,
        labels: Rc<Labels>,
        now: Millis,
    ) -> Self {
        Self {
            namespace,
            stem,
            naming: Naming::Exact,
            deletion_cost: template.deletion_cost,
            containers: template
                .behaviours
                .iter()
                .copied()
                .map(Container::new)
                .collect(),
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
            _ => self.name(),
        }
    }

    pub fn ordinal(&self) -> Option<u32> {
        if let Naming::Ordinal(ordinal) = self.naming {
            Some(ordinal)
        } else {
            None
        }
    }

    /// With those that a StatefulSet gives each pod of its own.
    pub fn all_labels(&self) -> Labels {
        let mut labels = (*self.labels).clone();
        if let Some(ordinal) = self.ordinal() {
            labels.insert("statefulset.kubernetes.io/pod-name".into(), self.name());
            labels.insert("apps.kubernetes.io/pod-index".into(), ordinal.to_string());
        }
        labels
    }

    pub fn is_active(&self) -> bool {
        !self.gone && self.deleted.is_none()
    }

    pub fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    /// Whether its phase has left Pending: every regular container has run.
    pub fn has_started(&self) -> bool {
        self.containers[self.template.spec.main..]
            .iter()
            .all(|container| container.started.is_some())
    }

    pub fn main(&self) -> &Container {
        &self.containers[self.template.spec.main]
    }

    pub fn restarts(&self) -> u32 {
        self.containers
            .iter()
            .map(|container| container.restarts)
            .sum()
    }

    /// The first init container or sidecar that holds the others back.
    pub fn initialising(&self) -> Option<usize> {
        let holds = |index: &usize| match self.template.spec.containers[*index].role {
            Role::Init => self.containers[*index].phase != Phase::Done,
            _ => !self.containers[*index].startup.passing,
        };
        (0..self.template.spec.main)
            .find(holds)
            .filter(|_| self.main().started.is_none())
    }

    /// The STATUS column of `kubectl get pods`.
    pub fn status(&self, now: Millis) -> String {
        let main = self.template.spec.main;
        let trouble = self.containers[main..]
            .iter()
            .find_map(|container| container.trouble(now));
        match (self.initialising(), trouble) {
            _ if self.deleted.is_some() => "Terminating".to_owned(),
            _ if self.node.is_none() => "Pending".to_owned(),
            (Some(index), _) => match self.containers[index].trouble(now) {
                Some(reason) => format!("Init:{reason}"),
                None => format!("Init:{index}/{main}"),
            },
            (_, Some(reason)) => reason.to_owned(),
            _ if self.has_started() => "Running".to_owned(),
            _ => if main > 0 {
                "PodInitializing"
            } else {
                "ContainerCreating"
            }
            .to_owned(),
        }
    }

    pub fn look(&self) -> Look {
        let standing = match self {
            Self { gone: true, .. } => Standing::Absent,
            Self {
                deleted: Some(_), ..
            } => Standing::Terminating,
            Self {
                available: true, ..
            } => Standing::Available,
            _ => Standing::NotAvailable,
        };
        let app = if self.gone { App::Gone } else { self.app };
        Look {
            workload: self.workload,
            version: self.version,
            standing,
            ready: self.is_ready() && !self.gone,
            app,
        }
    }
}
