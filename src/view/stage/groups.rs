//! The boxes that pods stand in: ReplicaSets, ordinals or nodes.

use super::grid::Grid;
use super::{colour_class, fitted};
use crate::api::{SetKind, Strategy, quantity};
use crate::cluster::{Cluster, NodeHealth, agenda::grown};
use crate::insight::{Source, Story};
use crate::model::{Fact, NodeId, PodId, SetId};
use crate::view::{Rect, Shape};

const LARGEST_CARD: (i32, i32) = (132, 80);
const MOST_COLUMNS: usize = 6;

#[derive(Clone, Default)]
pub struct Group {
    pub rect: Rect,
    pub class: &'static str,
    title: String,
    subtitle: String,
    count: String,
    /// A StatefulSet's volume claim.
    footer: String,
    /// A resource's name and how full it is, in percent.
    meters: Vec<(String, i32)>,
    pub pods: Vec<PodId>,
    /// Pods that it wants and has not got.
    pub missing: usize,
    /// How many cards to leave room for, so that their size holds through the run.
    room: usize,
    pub version: Option<SetId>,
    pub node: Option<NodeId>,
    pub slot: Option<u32>,
    is_column: bool,
}

impl Group {
    fn padding(&self) -> i32 {
        (self.rect.width.min(self.rect.height) / 13).clamp(1, 12)
    }

    fn is_roomy(&self) -> bool {
        self.is_column || self.rect.height >= 96 && self.rect.width >= 72
    }

    fn header(&self) -> i32 {
        match self.rect {
            _ if self.is_column => {
                if self.rect.width < 250 {
                    62
                } else {
                    46
                }
            }
            _ if self.is_roomy() => 22 + 15 * self.meters.len() as i32,
            Rect { height: 46.., width: 44.., .. } => 15,
            _ => 0,
        }
    }

    pub fn grid(&self) -> Grid {
        let (Rect { x, y, width, height }, pad, header) = (self.rect, self.padding(), self.header());
        let footer = if self.is_roomy() && !self.footer.is_empty() { 20 } else { 0 };
        let area = Rect::new(x + pad, y + pad + header, width - 2 * pad, height - 2 * pad - header - footer);
        Grid::fit(area, self.room.max(self.pods.len() + self.missing), LARGEST_CARD, 8)
    }

    pub fn shape(&self) -> Shape {
        let (rect, pad, radius) = (self.rect, self.padding(), 10.min(self.rect.width / 6));
        let (left, right, top, inner) = (rect.x + pad, rect.right() - pad, rect.y + pad, rect.width - 2 * pad);
        let mut shapes = vec![Shape::rect("tint", rect, radius)];
        if self.is_column {
            let is_narrow = rect.width < 250;
            let beside = if is_narrow { 0 } else { self.count.chars().count() as i32 * 8 + 8 };
            shapes.push(Shape::path(
                "rim",
                &format!("M{} {}q0-10 10-10h{}q10 0 10 10", rect.x + 1, rect.y + 11, rect.width - 22),
            ));
            shapes.push(Shape::label("heading", left, top + 15, &fitted(&self.title, inner - beside, 74)));
            shapes.push(Shape::label(
                "mono faint",
                left,
                top + 33,
                &fitted(self.subtitle.trim_start_matches(if is_narrow { "ReplicaSet " } else { "" }), inner, 70),
            ));
            shapes.push(if is_narrow {
                Shape::label("strong", left, top + 51, &self.count)
            } else {
                Shape::label("strong end", right, top + 15, &self.count)
            });
        } else if self.header() > 0 {
            let note = if self.is_roomy() && inner > 110 { self.count.as_str() } else { "" };
            shapes.push(Shape::label(
                if self.is_roomy() { "strong" } else { "small faint" },
                left,
                top + 11,
                &fitted(&self.title, inner - note.len() as i32 * 6, 66),
            ));
            shapes.push(Shape::label("small note end", right, top + 11, note));
        }
        for (row, (name, percent)) in (0..).zip(&self.meters).filter(|_| self.is_roomy()) {
            let (y, words) = (top + 21 + 15 * row, if inner > 150 { 96 } else { 0 });
            shapes.push(Shape::label("small faint", left, y + 7, if words > 0 { name } else { "" }));
            shapes.push(Shape::rect("track", Rect::new(left + words, y, inner - words, 7), 3));
            shapes.push(Shape::rect(
                if *percent >= 100 { "meter full" } else { "meter" },
                Rect::new(left + words, y, (inner - words) * percent.min(&100) / 100, 7),
                3,
            ));
        }
        if self.is_roomy() && !self.footer.is_empty() {
            let y = rect.bottom() - pad - 13;
            shapes.push(Shape::path(
                "icon faint-line",
                &format!("M{left} {}a5 2 0 1 0 10 0a5 2 0 1 0-10 0v8a5 2 0 0 0 10 0v-8", y + 2),
            ));
            shapes.push(Shape::label("mono small faint", left + 15, y + 10, &fitted(&self.footer, inner - 15, 64)));
        }
        let group = Shape::group(&format!("{} {}", if self.is_column { "column" } else { "cell" }, self.class), shapes);
        match self.node {
            Some(node) if self.is_roomy() => group
                .numbers(&[("data-node", node.0 as i32), ("tabindex", 0)])
                .set("role", "button")
                .set("aria-label", &format!("Node {} {}", self.title, self.count)),
            _ => group,
        }
    }
}

/// The groups, and whatever else is drawn among them.
pub fn arrange(story: &Story, cluster: &Cluster, step: usize, area: Rect, by_node: bool) -> (Vec<Group>, Vec<Shape>) {
    let workloads: Vec<SetId> = story.stage.iter().copied().filter(|set| set.index() < cluster.sets.len()).collect();
    let only = if let [only] = workloads[..] { Some((only, cluster[only].kind)) } else { None };
    match only {
        Some((set, SetKind::DaemonSet)) => {
            (in_grid(nodes(story, cluster, &workloads, Some(set), by_node), area), Vec::new())
        }
        _ if by_node => (in_grid(nodes(story, cluster, &workloads, None, true), area), Vec::new()),
        Some((set, SetKind::StatefulSet)) => ordinals(story, cluster, set, area),
        _ => columns(story, cluster, step, &workloads, area),
    }
}

fn most_wanted(story: &Story, workload: SetId) -> usize {
    story.analysis.track(workload).samples.iter().map(|sample| sample.budget.desired).max().unwrap_or(0) as usize
}

fn in_grid(mut groups: Vec<Group>, area: Rect) -> Vec<Group> {
    let room = groups.iter().map(|group| group.room.max(group.pods.len())).max().unwrap_or(1).max(1);
    let (across, meters) = (
        room.isqrt() + usize::from(room.isqrt().pow(2) < room),
        groups.first().map_or(0, |group| group.meters.len() as i32),
    );
    let (rows, footer) =
        (room.div_ceil(across) as i32, if groups.iter().any(|group| !group.footer.is_empty()) { 20 } else { 0 });
    let largest = (across as i32 * (LARGEST_CARD.0 + 8) + 16, rows * (LARGEST_CARD.1 + 8) + 38 + 15 * meters + footer);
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
            || set.owner.is_none() && set.origin.is_some_and(|(maker, _)| workloads.contains(&maker));
        is_near && (set.origin.is_some() || set.kind == SetKind::ReplicaSet) && (!set.gone || set.tally.terminating > 0)
    };
    let versions: Vec<SetId> = (0..cluster.sets.len()).map(SetId::at).filter(is_staged).collect();
    let is_busy = |id: &SetId| {
        cluster[*id].replicas + cluster[*id].tally.active + cluster[*id].tally.terminating > 0
            || cluster.newest_version(cluster.workload_of(*id)) == Some(*id)
    };
    let (mut shown, mut folded): (Vec<SetId>, Vec<SetId>) = versions.into_iter().partition(is_busy);
    folded.extend(shown.drain(..shown.len().saturating_sub(MOST_COLUMNS)));
    // A second column keeps the first from jumping: the revision to come, or else the one just emptied.
    let final_sets = &story.run().cluster().sets[cluster.sets.len().min(story.run().cluster().sets.len())..];
    let is_expecting = shown.len() == 1
        && final_sets.iter().any(|set| set.origin.is_some_and(|(maker, _)| story.stage.contains(&maker)));
    if let Some(index) = (0..folded.len())
        .max_by_key(|index| cluster[folded[*index]].revision)
        .filter(|_| shown.len() == 1 && !is_expecting)
    {
        shown.insert(usize::from(shown[0] < folded[index]), folded.remove(index));
    }
    let room = workloads.iter().map(|workload| most_wanted(story, *workload)).max().unwrap_or(0);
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
        let (set, pods) = (&cluster[id], std::mem::take(grown(&mut by_version, id.index())));
        let name = match set.owner {
            Some(owner) if story.stage.len() > 1 => format!("{} #{}", cluster[owner].name, set.revision),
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
            if set.gone { 0 } else { set.replicas.saturating_sub(set.tally.active) as usize },
        );
        let plain = column(&format!("{name} · {image}"), &format!("{} {}", set.kind.name(), set.name));
        groups.push(Group {
            class: colour_class(story.analysis.colour(Some(id))),
            count,
            pods,
            missing,
            version: Some(id),
            ..plain
        });
    }
    groups.extend(is_expecting.then(|| Group { class: "neutral empty", ..column("Next revision", "not created yet") }));
    groups.extend((!strays.is_empty()).then(|| Group { pods: strays, ..column("No owner", "nothing replaces these") }));
    groups.extend(groups.is_empty().then(|| Group { class: "neutral empty", ..column("Nothing is running", "") }));
    let mut shapes = Vec::new();
    if !folded.is_empty() {
        area.height -= 22;
        let names: Vec<String> = folded
            .iter()
            .map(|id| format!("revision {} ({})", cluster[*id].revision, cluster[*id].template.tag()))
            .collect();
        shapes.push(Shape::label(
            "small faint",
            2,
            area.bottom() + 16,
            &fitted(&format!("Kept for undo: {}", names.join(", ")), area.width, 58),
        ));
    }
    let (count, gap) = (groups.len() as i32, (area.width / (10 * groups.len() as i32)).clamp(8, 36));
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
    for pod in set.pods.keys() {
        let slot = cluster[pod]
            .ordinal()
            .and_then(|ordinal| ordinal.checked_sub(set.spec.first_ordinal))
            .filter(|slot| (*slot as usize) < count);
        grown(&mut slots, slot.map_or(count, |slot| slot as usize)).push(pod);
    }
    let group = |(slot, pods): (u32, Vec<PodId>)| {
        let name = format!("{}-{}", set.name, set.spec.first_ordinal + slot);
        let claim = if count <= 60 { cluster.claims_of(id, &name).into_iter().next() } else { None };
        let footer = claim
            .filter(|claim| cluster.object_named("PersistentVolumeClaim", &set.namespace, claim).is_some())
            .unwrap_or_default();
        let (class, missing) = (
            if slot < set.replicas { "neutral" } else { "neutral empty" },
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
        Rect::new(area.x + 6, area.y + 22, area.width - 12, area.height - 22),
    );
    let groups = in_grid((0..).zip(slots).map(group).collect(), area);
    let partition =
        if let Strategy::Ordinal { partition: Some(partition) } = set.spec.strategy { partition as usize } else { 0 };
    let divider = groups
        .get(partition)
        .map(|group| (group.rect.x - 4, group.rect))
        .or(groups.last().map(|group| (group.rect.right() + 4, group.rect)));
    let divider = divider.filter(|_| is_rolling).map(|(x, rect)| {
        let left = (x - 48).clamp(0, (area.right() - 92).max(0));
        Shape::group(
            "divider",
            vec![
                Shape::rect("grip", Rect::new(x - 10, rect.y - 4, 20, rect.height + 8), 0),
                Shape::path("mark", &format!("M{x} {}v{}", rect.y - 4, rect.height + 8)),
                Shape::rect("handle", Rect::new(left, rect.y - 22, 96, 19), 9),
                Shape::label("small inverse middle", left + 48, rect.y - 9, &format!("‹ partition {partition} ›")),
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
    for (id, pod) in
        cluster.all_pods().filter(|(_, pod)| pod.workload.is_none_or(|workload| workloads.contains(&workload)))
    {
        pod.node.or(pod.pinned).map_or(&mut unplaced, |node| &mut placed[node.index()]).push(id);
    }
    let peak: u32 = workloads
        .iter()
        .filter_map(|workload| story.analysis.track(*workload).samples.iter().map(|sample| sample.pods()).max())
        .sum();
    let room = (peak as usize).div_ceil(cluster.all_nodes().count().max(1));
    let group = |(id, node): (NodeId, &crate::cluster::Node)| {
        let meter = |name: &str| {
            let (used, size) =
                (node.requested.amount(name), node.capacity(name).filter(|size| *size > 0 && with_meters)?);
            Some((
                format!("{name} {}/{}", quantity::of(name, used), quantity::of(name, size)).replace("memory", "mem"),
                (used as f64 * 100.0 / size as f64) as i32,
            ))
        };
        let (class, count) = match node.health {
            NodeHealth::Silent { .. } => ("bad", "dead"),
            NodeHealth::Unreachable => ("bad", "NotReady"),
            _ if daemon.is_some_and(|set| !crate::controllers::wants_node(&cluster[set], node).0) => {
                ("neutral empty", "not wanted")
            }
            _ if node.cordoned => ("warn", "cordoned"),
            _ if !node.taints.is_empty() => ("warn", "tainted"),
            _ => ("neutral", ""),
        };
        let (meters, pods) =
            (["cpu", "memory"].into_iter().filter_map(meter).collect(), std::mem::take(&mut placed[id.index()]));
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
