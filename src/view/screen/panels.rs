//! Which panel is open, and the two that list the whole cluster.

use super::Badge;
use super::history::{self, Revision};
use super::inspector::{self, Inspected};
use super::narration::{self, Steps};
use super::status::{self, Status};
use super::workload::Standing;
use crate::api::SetKind;
use crate::cluster::Set;
use crate::kubectl::print::events;
use crate::model::{Millis, SetId, order};
use crate::view::Session;
use crate::view::state::{Panel, Playground};

const MOST_ROWS: usize = 100;
/// The latest facts are enough for the latest events.
const FACTS_READ: usize = 30 * MOST_ROWS;

#[derive(Clone, PartialEq)]
pub struct Details {
    pub offered: Vec<Panel>,
    /// `None` while the inspector is in its place.
    pub open: Option<Panel>,
    pub body: Body,
}

#[derive(Clone, PartialEq)]
pub enum Body {
    Inspector(Inspected),
    Steps(Steps),
    Status(Status),
    History(Vec<Revision>),
    Objects(Objects),
    Events(Vec<Event>),
    NoWorkload,
}

#[derive(Clone, PartialEq)]
pub struct Objects {
    pub workloads: Vec<WorkloadRow>,
    pub replica_sets: Vec<ReplicaSetRow>,
}

#[derive(Clone, PartialEq)]
pub struct WorkloadRow {
    pub id: SetId,
    pub title: String,
    pub is_shown: bool,
    pub ready: String,
    pub health: Badge,
}

#[derive(Clone, PartialEq)]
pub struct ReplicaSetRow {
    pub name: String,
    pub colour: u8,
    pub owner: Option<String>,
    pub ready: String,
}

#[derive(Clone, PartialEq)]
pub struct Event {
    pub reason: &'static str,
    pub is_warning: bool,
    /// Since the script began. `None` is before that.
    pub last: Option<Millis>,
    pub subject: String,
    pub message: String,
    pub count: u32,
}

pub fn details(state: &Playground, offered: &[Panel]) -> Details {
    let session = &state.session;
    if let Some(inspected) = state
        .selected
        .and_then(|selected| inspector::inspect(session, selected))
    {
        return Details {
            offered: offered.to_vec(),
            open: None,
            body: Body::Inspector(inspected),
        };
    }

    let open = state
        .panel
        .filter(|panel| offered.contains(panel))
        .or(offered.first().copied());
    let workload = session
        .story()
        .workload
        .filter(|_| session.workload().is_some());
    let body = match open.unwrap_or(Panel::Steps) {
        Panel::Steps => Body::Steps(narration::steps(state)),
        Panel::Status => workload.map_or(Body::NoWorkload, |id| {
            Body::Status(status::status(session, id))
        }),
        Panel::History => workload.map_or(Body::NoWorkload, |id| {
            Body::History(history::revisions(session, id))
        }),
        Panel::Objects => Body::Objects(objects(session)),
        Panel::Events => Body::Events(latest_events(session)),
    };
    Details {
        offered: offered.to_vec(),
        open,
        body,
    }
}

/// `None` for a time before the script began.
pub(super) fn since_start(session: &Session, at: Millis) -> Option<Millis> {
    at.checked_sub(session.story().run().origin)
}

fn objects(session: &Session) -> Objects {
    let cluster = session.cluster();
    let ready = |set: &Set| format!("{}/{}", set.status.ready, set.replicas);

    let workloads = cluster
        .all_sets()
        .filter(|(_, set)| set.is_workload() && !set.is_version());
    let workloads = workloads.take(MOST_ROWS).map(|(id, set)| WorkloadRow {
        id,
        title: format!("{} {}", set.kind.name(), set.name),
        is_shown: session.story().workload == Some(id),
        ready: ready(set),
        health: Standing::of(set).badge(),
    });

    let replica_sets = cluster.objects_of(&crate::api::Kind::named(SetKind::ReplicaSet.name()));
    let mut replica_sets: Vec<SetId> = replica_sets
        .into_iter()
        .filter_map(|object| cluster[object].set())
        .collect();
    order::sort_by(&mut replica_sets, Ord::cmp);
    let replica_sets = replica_sets.into_iter().take(MOST_ROWS).map(|id| {
        let set = &cluster[id];
        let owner = set.owner.map(|owner| &cluster[owner]);
        ReplicaSetRow {
            name: set.name.to_string(),
            colour: session.story().analysis.colour(Some(id)).unwrap_or(0),
            owner: owner.map(|owner| {
                format!(
                    "{} {}, revision {}",
                    owner.kind.name(),
                    owner.name,
                    set.revision
                )
            }),
            ready: ready(set),
        }
    });
    Objects {
        workloads: workloads.collect(),
        replica_sets: replica_sets.collect(),
    }
}

fn latest_events(session: &Session) -> Vec<Event> {
    let cluster = session.cluster();
    let journal = &session.story().run().journal;
    let present = journal.partition_point(|entry| entry.tick <= cluster.tick);
    let all = events::collect(
        cluster,
        &journal[present.saturating_sub(FACTS_READ)..],
        None,
    );

    let shown = |event: events::Event| Event {
        reason: event.reason,
        is_warning: event.is_warning(),
        last: since_start(session, event.last),
        subject: event.subject(cluster),
        count: event.count,
        message: event.message,
    };
    all.into_iter().rev().take(MOST_ROWS).map(shown).collect()
}
