//! The Cluster tab: nodes, the cluster's faults, timings and load.

use crate::api::{Kind, quantity};
use crate::cluster::Set;
use crate::model::{Behaviour, Fact};
use crate::scenario::{Edit, NamedEdit};
use crate::view::Session;
use crate::view::state::{EVERY_IMAGE, NodeResource};

#[derive(Clone, Debug, PartialEq)]
pub struct Surroundings {
    /// What an import took for granted.
    pub assumed: Vec<String>,
    pub nodes: u32,
    /// Of the first node. Empty where it has no limit.
    pub cpu: String,
    pub memory: String,
    pub faults: Vec<ClusterFault>,
    /// Of a container that no other rule is about.
    pub behaviour: Behaviour,
    pub autoscaling: Option<Autoscaling>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClusterFault {
    pub label: &'static str,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Autoscaling {
    Absent {
        edits: Vec<Edit>,
    },
    /// With the load at the playhead.
    Present {
        cores: Option<f64>,
    },
}

pub fn surroundings(session: &Session) -> Surroundings {
    let scenario = &session.scenario;
    let groups = scenario.nodes.groups();
    let size = |resource: NodeResource| {
        let amount = groups
            .first()
            .and_then(|group| group.size.get(resource.name()));
        amount
            .map(|amount| quantity::of(resource.name(), *amount))
            .unwrap_or_default()
    };

    Surroundings {
        assumed: scenario.assumed.clone().unwrap_or_default(),
        nodes: scenario.nodes.total(),
        cpu: size(NodeResource::Cpu),
        memory: size(NodeResource::Memory),
        faults: faults(session).unwrap_or_default(),
        behaviour: Behaviour::default().with(
            &scenario
                .images
                .get(EVERY_IMAGE)
                .cloned()
                .unwrap_or_default(),
        ),
        autoscaling: autoscaling(session),
    }
}

fn cpu_request(set: &Set) -> i64 {
    set.template.spec.requests.amount("cpu")
}

fn faults(session: &Session) -> Option<Vec<ClusterFault>> {
    let focus = session.focus()?;
    let set = session.final_workload()?;
    let fault = |label, edit: NamedEdit| ClusterFault {
        label,
        edits: edit.edits(&session.scenario, focus),
    };
    Some(vec![
        fault(
            "No room to surge",
            NamedEdit::FillNodes {
                replicas: set.replicas,
                millicores: cpu_request(set),
            },
        ),
        fault(
            "A full quota",
            NamedEdit::FillQuota {
                replicas: set.replicas,
            },
        ),
        fault(
            "A missing ServiceAccount",
            NamedEdit::UseMissingServiceAccount,
        ),
    ])
}

fn autoscaling(session: &Session) -> Option<Autoscaling> {
    let set = session
        .workload()
        .filter(|set| set.kind.profile().scales && !set.gone)?;
    if !session
        .cluster()
        .objects_of(&Kind::named("HorizontalPodAutoscaler"))
        .is_empty()
    {
        return Some(Autoscaling::Present {
            cores: load(session),
        });
    }
    let add = NamedEdit::AddAutoscaler {
        replicas: set.replicas,
        millicores: cpu_request(set),
    };
    Some(Autoscaling::Absent {
        edits: add.edits(&session.scenario, session.focus()?),
    })
}

/// The CPU that the workload was last said to use.
fn load(session: &Session) -> Option<f64> {
    let story = session.story();
    let past = story
        .run()
        .journal
        .iter()
        .take_while(|entry| entry.tick <= session.cluster().tick);
    let loads = past.filter_map(|entry| match entry.fact {
        Fact::Load {
            workload,
            millicores,
        } if Some(workload) == story.workload => Some(millicores as f64 / 1e3),
        _ => None,
    });
    loads.last()
}
