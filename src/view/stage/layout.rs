//! Which groups the stage shows, and where: columns of versions, ordinals or nodes.

use super::grid::Grid;
use super::group::{Group, LARGEST_CARD};
use super::{colour_class, fitted};
use crate::api::{SetKind, Strategy, quantity};
use crate::cluster::{Cluster, NodeHealth, agenda::grown};
use crate::insight::{Source, Story};
use crate::model::{Fact, NodeId, PodId, SetId};
use crate::view::{Rect, Shape};

const MOST_COLUMNS: usize = 6;

/// The groups, and whatever else is drawn among them.
pub fn arrange(
    story: &Story,
    cluster: &Cluster,
    step: usize,
    area: Rect,
    by_node: bool,
) -> (Vec<Group>, Vec<Shape>) {
    let workloads: Vec<SetId> = story
        .stage
        .iter()
        .copied()
        .filter(|set| set.index() < cluster.sets.len())
        .collect();
    let only = if let [only] = workloads[..] {
        Some((only, cluster[only].kind))
    } else {
        None
    };
    match only {
        Some((set, SetKind::DaemonSet)) => (
            in_grid(nodes(story, cluster, &workloads, Some(set), by_node), area),
            Vec::new(),
        ),
        _ if by_node => (
            in_grid(nodes(story, cluster, &workloads, None, true), area),
            Vec::new(),
        ),
        Some((set, SetKind::StatefulSet)) => ordinals(story, cluster, set, area),
        _ => columns(story, cluster, step, &workloads, area),
    }
}

fn most_wanted(story: &Story, workload: SetId) -> usize {
    story
        .analysis
        .track(workload)
        .samples
        .iter()
        .map(|sample| sample.budget.desired)
        .max()
        .unwrap_or(0) as usize
}

fn in_grid(mut groups: Vec<Group>, area: Rect) -> Vec<Group> {
    let room = groups
        .iter()
        .map(|group| group.room.max(group.pods.len()))
        .max()
        .unwrap_or(1)
        .max(1);
    let (across, meters) = (
        room.isqrt() + usize::from(room.isqrt().pow(2) < room),
        groups.first().map_or(0, |group| group.meters.len() as i32),
    );
    let (rows, footer) = (
        room.div_ceil(across) as i32,
        if groups.iter().any(|group| !group.footer.is_empty()) {
            20
        } else {
            0
        },
    );
    let largest = (
        across as i32 * (LARGEST_CARD.0 + 8) + 16,
        rows * (LARGEST_CARD.1 + 8) + 38 + 15 * meters + footer,
    );
    let grid = Grid::fit(area, groups.len(), largest, 14).centred(area, groups.len());
    for (index, group) in groups.iter_mut().enumerate() {
        (group.rect, group.room) = (grid.cell(index), room);
    }
    groups
}

fn columns(
    story: &Story,
    cluster: &Cluster,
    step: usize,
    workloads: &[SetId],
    mut area: Rect,
) -> (Vec<Group>, Vec<Shape>) {
    let mut by_version: Vec<Vec<PodId>> = Vec::new();
    let mut strays = Vec::new();
    for (id, pod) in cluster.all_pods() {
        match pod.version {
            Some(version) => grown(&mut by_version, version.index()).push(id),
            None if pod.owner.is_none() && !pod.stem.starts_with("stand-in-") => strays.push(id),
            None => {}
        }
    }
    let is_staged = |id: &SetId| {
        let (set, top) = (&cluster[*id], cluster.workload_of(*id));
        let is_near = workloads.contains(&top)
            || set.owner.is_none()
                && set
                    .origin
                    .is_some_and(|(maker, _)| workloads.contains(&maker));
        is_near
            && (set.origin.is_some() || set.kind == SetKind::ReplicaSet)
            && (!set.gone || set.tally.terminating > 0)
    };
    let versions: Vec<SetId> = (0..cluster.sets.len())
        .map(SetId::at)
        .filter(is_staged)
        .collect();
    let is_busy = |id: &SetId| {
        cluster[*id].replicas + cluster[*id].tally.active + cluster[*id].tally.terminating > 0
            || cluster.newest_version(cluster.workload_of(*id)) == Some(*id)
    };
    let (mut shown, mut folded): (Vec<SetId>, Vec<SetId>) = versions.into_iter().partition(is_busy);
    folded.extend(shown.drain(..shown.len().saturating_sub(MOST_COLUMNS)));
    // A second column keeps the first from jumping: the revision to come, or else the one just emptied.
    let final_sets =
        &story.run().cluster().sets[cluster.sets.len().min(story.run().cluster().sets.len())..];
    let is_expecting = shown.len() == 1
        && final_sets.iter().any(|set| {
            set.origin
                .is_some_and(|(maker, _)| story.stage.contains(&maker))
        });
    if let Some(index) = (0..folded.len())
        .max_by_key(|index| cluster[folded[*index]].revision)
        .filter(|_| shown.len() == 1 && !is_expecting)
    {
        shown.insert(usize::from(shown[0] < folded[index]), folded.remove(index));
    }
    let room = workloads
        .iter()
        .map(|workload| most_wanted(story, *workload))
        .max()
        .unwrap_or(0);
    let column = |title: &str, subtitle: &str| Group {
        class: "neutral",
        title: title.to_owned(),
        subtitle: subtitle.to_owned(),
        room,
        is_column: true,
        ..Group::default()
    };
    let mut groups = Vec::new();
    for id in shown {
        let (set, pods) = (
            &cluster[id],
            std::mem::take(grown(&mut by_version, id.index())),
        );
        let name = match set.owner {
            Some(owner) if story.stage.len() > 1 => {
                format!("{} #{}", cluster[owner].name, set.revision)
            }
            _ if set.revision > 0 => format!("Revision {}", set.revision),
            _ => set.name.to_string(),
        };
        let count = match story.steps[step].source {
            Source::Fact(index)
                if let Fact::Resized { set, from, to, .. } = story.run().journal[index].fact
                    && set == id =>
            {
                format!("{from} → {to} wanted")
            }
            _ if set.gone => "deleted".to_owned(),
            _ if set.kind != SetKind::ReplicaSet => String::new(),
            _ => format!("{} wanted", set.replicas),
        };
        let (image, missing) = (
            set.template.image().rsplit('/').next().unwrap_or_default(),
            if set.gone {
                0
            } else {
                set.replicas.saturating_sub(set.tally.active) as usize
            },
        );
        let plain = column(
            &format!("{name} · {image}"),
            &format!("{} {}", set.kind.name(), set.name),
        );
        groups.push(Group {
            class: colour_class(story.analysis.colour(Some(id))),
            count,
            pods,
            missing,
            version: Some(id),
            ..plain
        });
    }
    groups.extend(is_expecting.then(|| Group {
        class: "neutral empty",
        ..column("Next revision", "not created yet")
    }));
    groups.extend((!strays.is_empty()).then(|| Group {
        pods: strays,
        ..column("No owner", "nothing replaces these")
    }));
    groups.extend(groups.is_empty().then(|| Group {
        class: "neutral empty",
        ..column("Nothing is running", "")
    }));
    let mut shapes = Vec::new();
    if !folded.is_empty() {
        area.height -= 22;
        let names: Vec<String> = folded
            .iter()
            .map(|id| {
                format!(
                    "revision {} ({})",
                    cluster[*id].revision,
                    cluster[*id].template.tag()
                )
            })
            .collect();
        shapes.push(Shape::label(
            "small faint",
            2,
            area.bottom() + 16,
            &fitted(
                &format!("Kept for undo: {}", names.join(", ")),
                area.width,
                58,
            ),
        ));
    }
    let (count, gap) = (
        groups.len() as i32,
        (area.width / (10 * groups.len() as i32)).clamp(8, 36),
    );
    for (index, group) in (0..).zip(&mut groups) {
        let width = (area.width + gap) / count - gap;
        group.rect = Rect::new(area.x + index * (width + gap), area.y, width, area.height);
    }
    (groups, shapes)
}

fn ordinals(story: &Story, cluster: &Cluster, id: SetId, area: Rect) -> (Vec<Group>, Vec<Shape>) {
    let (set, mut slots) = (&cluster[id], Vec::<Vec<PodId>>::new());
    let count = most_wanted(story, id).max(set.replicas as usize);
    slots.resize(count, Vec::new());
    for pod in set.pods.iter().copied() {
        let slot = cluster[pod]
            .ordinal()
            .and_then(|ordinal| ordinal.checked_sub(set.spec.first_ordinal))
            .filter(|slot| (*slot as usize) < count);
        grown(&mut slots, slot.map_or(count, |slot| slot as usize)).push(pod);
    }
    let group = |(slot, pods): (u32, Vec<PodId>)| {
        let name = format!("{}-{}", set.name, set.spec.first_ordinal + slot);
        let claim = if count <= 60 {
            cluster.claims_of(id, &name).into_iter().next()
        } else {
            None
        };
        let footer = claim
            .filter(|claim| {
                cluster
                    .object_named("PersistentVolumeClaim", &set.namespace, claim)
                    .is_some()
            })
            .unwrap_or_default();
        let (class, missing) = (
            if slot < set.replicas {
                "neutral"
            } else {
                "neutral empty"
            },
            usize::from(pods.is_empty() && slot < set.replicas),
        );
        Group {
            class,
            title: format!("ordinal {}", set.spec.first_ordinal + slot),
            footer,
            missing,
            pods,
            slot: Some(slot),
            ..Group::default()
        }
    };
    let (is_rolling, area) = (
        matches!(set.spec.strategy, Strategy::Ordinal { .. }),
        Rect::new(area.x + 6, area.y, area.width - 12, area.height - 24),
    );
    let groups = in_grid((0..).zip(slots).map(group).collect(), area);
    let partition = if let Strategy::Ordinal {
        partition: Some(partition),
    } = set.spec.strategy
    {
        partition as usize
    } else {
        0
    };
    let divider = groups
        .get(partition)
        .map(|group| (group.rect.x - 4, group.rect))
        .or(groups
            .last()
            .map(|group| (group.rect.right() + 4, group.rect)));
    let divider = divider.filter(|_| is_rolling).map(|(x, rect)| {
        let left = (x - 48).clamp(0, (area.right() - 92).max(0));
        Shape::group(
            "divider",
            vec![
                Shape::rect(
                    "grip",
                    Rect::new(x - 10, rect.y - 4, 20, rect.height + 8),
                    0,
                ),
                Shape::path("mark", &format!("M{x} {}v{}", rect.y - 4, rect.height + 8)),
                Shape::rect("handle", Rect::new(left, rect.bottom() + 3, 96, 19), 9),
                Shape::label(
                    "small inverse middle",
                    left + 48,
                    rect.bottom() + 16,
                    &format!("‹ partition {partition} ›"),
                ),
            ],
        )
    });
    (groups, divider.into_iter().collect())
}

fn nodes(
    story: &Story,
    cluster: &Cluster,
    workloads: &[SetId],
    daemon: Option<SetId>,
    with_meters: bool,
) -> Vec<Group> {
    let (mut placed, mut unplaced) = (vec![Vec::new(); cluster.nodes.len()], Vec::new());
    for (id, pod) in cluster.all_pods().filter(|(_, pod)| {
        pod.workload
            .is_none_or(|workload| workloads.contains(&workload))
    }) {
        pod.node
            .or(pod.pinned)
            .map_or(&mut unplaced, |node| &mut placed[node.index()])
            .push(id);
    }
    let peak: u32 = workloads
        .iter()
        .filter_map(|workload| {
            story
                .analysis
                .track(*workload)
                .samples
                .iter()
                .map(|sample| sample.pods())
                .max()
        })
        .sum();
    let room = (peak as usize).div_ceil(cluster.all_nodes().count().max(1));
    let group = |(id, node): (NodeId, &crate::cluster::Node)| {
        let meter = |name: &str| {
            let (used, size) = (
                node.requested.amount(name),
                node.capacity(name)
                    .filter(|size| *size > 0 && with_meters)?,
            );
            Some((
                format!(
                    "{name} {}/{}",
                    quantity::of(name, used),
                    quantity::of(name, size)
                )
                .replace("memory", "mem"),
                (used as f64 * 100.0 / size as f64) as i32,
            ))
        };
        let (class, count) = match node.health {
            NodeHealth::Silent { .. } => ("bad", "dead"),
            NodeHealth::Unreachable => ("bad", "NotReady"),
            _ if daemon
                .is_some_and(|set| !crate::controllers::wants_node(&cluster[set], node).0) =>
            {
                ("neutral empty", "not wanted")
            }
            _ if node.cordoned => ("warn", "cordoned"),
            _ if !node.taints.is_empty() => ("warn", "tainted"),
            _ => ("neutral", ""),
        };
        let (meters, pods) = (
            ["cpu", "memory"].into_iter().filter_map(meter).collect(),
            std::mem::take(&mut placed[id.index()]),
        );
        Group {
            class,
            title: node.name.to_string(),
            count: count.to_owned(),
            meters,
            pods,
            room,
            node: Some(id),
            ..Group::default()
        }
    };
    let mut groups: Vec<Group> = cluster.all_nodes().map(group).collect();
    groups.extend((!unplaced.is_empty()).then(|| Group {
        class: "warn empty",
        title: "No node".to_owned(),
        pods: unplaced,
        ..Group::default()
    }));
    groups
}
