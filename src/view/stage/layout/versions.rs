//! A column for each version, oldest first.

use super::{Arrangement, Stage, bare_pods};
use crate::insight::Source;
use crate::model::{Fact, PodId, SetId, order};
use crate::view::stage::column::Column;
use crate::view::stage::group::{Form, Group};
use crate::view::stage::is_own_version;
use crate::view::stage::style::{Pitch, Tint};
use crate::view::{Rect, Shape};
use crate::words::stage::{self as words, ColumnTitle, VersionSize, VersionTitle};

const MOST_COLUMNS: usize = 6;
const NARROWEST_GAP: i32 = 8;
const WIDEST_GAP: i32 = 36;
const FOOTNOTE_HEIGHT: i32 = 22;
const FOOTNOTE_BASELINE: i32 = 16;

/// Which versions get a column.
struct Choice {
    shown: Vec<SetId>,
    /// Those that the footnote names instead.
    folded: Vec<SetId>,
    /// A column is kept for a version that is still to come.
    awaits_next: bool,
}

pub(super) fn arrange(stage: &Stage) -> Arrangement {
    let choice = choose(stage);

    let mut groups = version_columns(stage, &choice.shown);
    if choice.awaits_next {
        groups.push(plain_column(
            ColumnTitle::NextRevision,
            Tint::Empty,
            Vec::new(),
        ));
    }
    let bare_pods = bare_pods::worth_showing(stage);
    if !bare_pods.is_empty() {
        groups.push(plain_column(ColumnTitle::NoOwner, Tint::Neutral, bare_pods));
    }
    if groups.is_empty() {
        groups.push(plain_column(
            ColumnTitle::NothingRunning,
            Tint::Empty,
            Vec::new(),
        ));
    }

    let mut area = stage.area;
    let mut footnote = None;
    if !choice.folded.is_empty() {
        area.height -= FOOTNOTE_HEIGHT;
        let text = words::kept_for_undo(choice.folded.iter().map(|id| &stage.cluster[*id]));
        let text = Pitch::FOOTNOTE.fit(&text, area.width);
        footnote = Some(Shape::label(
            "small faint",
            2,
            area.bottom() + FOOTNOTE_BASELINE,
            &text,
        ));
    }

    let wanted = stage
        .workloads
        .iter()
        .map(|workload| stage.most_wanted(*workload));
    place_side_by_side(&mut groups, area, wanted.max().unwrap_or(0));
    Arrangement {
        groups,
        footnote,
        divider: None,
    }
}

fn choose(stage: &Stage) -> Choice {
    let cluster = stage.cluster;
    let (mut shown, mut folded): (Vec<SetId>, Vec<SetId>) = (0..cluster.sets.len())
        .map(SetId::at)
        .filter(|id| is_staged_version(stage, *id))
        .partition(|id| is_in_use(stage, *id));
    let excess = shown.len().saturating_sub(MOST_COLUMNS);
    folded.extend(shown.drain(..excess));

    // A second column keeps the first from jumping: the version to come, or else the one just emptied.
    let is_alone = shown.len() == 1;
    let awaits_next = is_alone && is_another_version_coming(stage);
    if is_alone && !awaits_next {
        let latest = (0..folded.len()).max_by_key(|index| cluster[folded[*index]].revision);
        if let Some(index) = latest {
            shown.push(folded.remove(index));
            order::sort_by(&mut shown, Ord::cmp);
        }
    }
    Choice {
        shown,
        folded,
        awaits_next,
    }
}

fn is_staged_version(stage: &Stage, id: SetId) -> bool {
    let set = &stage.cluster[id];
    let maker = set.made_by().map(|origin| origin.workload);
    let is_version = set.is_version() || is_own_version(set);

    let is_owned = stage.workloads.contains(&stage.cluster.workload_of(id));
    let is_orphaned =
        set.owner.is_none() && maker.is_some_and(|maker| stage.workloads.contains(&maker));
    let is_present = !set.gone || set.tally.terminating > 0;
    is_version && (is_owned || is_orphaned) && is_present
}

fn is_in_use(stage: &Stage, id: SetId) -> bool {
    let cluster = stage.cluster;
    let set = &cluster[id];
    set.replicas + set.tally.active + set.tally.terminating > 0
        || cluster.newest_version(cluster.workload_of(id)) == Some(id)
}

fn is_another_version_coming(stage: &Stage) -> bool {
    let at_the_end = &stage.story.run().cluster().sets;
    at_the_end
        .iter()
        .skip(stage.cluster.sets.len())
        .filter_map(|set| set.made_by())
        .any(|origin| stage.story.stage.contains(&origin.workload))
}

fn plain_column(title: ColumnTitle, tint: Tint, pods: Vec<PodId>) -> Group {
    Group::new(
        Form::Column(Column {
            title,
            version: None,
        }),
        tint,
        pods,
    )
}

fn version_columns(stage: &Stage, versions: &[SetId]) -> Vec<Group> {
    let mut groups: Vec<Group> = versions.iter().map(|id| empty_column(stage, *id)).collect();
    for (id, pod) in stage.cluster.all_pods() {
        if let Some(index) = versions
            .iter()
            .position(|version| pod.version == Some(*version))
        {
            groups[index].pods.push(id);
        }
    }
    groups
}

fn empty_column(stage: &Stage, id: SetId) -> Group {
    let set = &stage.cluster[id];
    let shares_the_stage = stage.story.stage.len() > 1;
    let workload = set.owner.filter(|_| shares_the_stage);
    let image = set.template.image();
    let title = VersionTitle {
        workload: workload.map(|owner| stage.cluster[owner].name.to_string()),
        revision: set.revision,
        kind: set.kind.name(),
        name: set.name.to_string(),
        image: image.rsplit('/').next().unwrap_or(image).to_owned(),
        tag: set.template.tag().to_owned(),
        size: size(stage, id),
    };

    let column = Column {
        title: ColumnTitle::Version(Box::new(title)),
        version: Some(id),
    };
    let tint = Tint::Version(stage.story.analysis.colour(Some(id)));
    let mut group = Group::new(Form::Column(column), tint, Vec::new());
    if !set.gone {
        group.missing = set.replicas.saturating_sub(set.tally.active) as usize;
    }
    group
}

fn size(stage: &Stage, id: SetId) -> VersionSize {
    if let Source::Fact(index) = stage.story.steps[stage.step].source
        && let Fact::Resized { set, from, to, .. } = stage.story.run().journal[index].fact
        && set == id
    {
        return VersionSize::Scaled { from, to };
    }

    let set = &stage.cluster[id];
    if set.gone {
        VersionSize::Deleted
    } else if set.kind.profile().scales {
        VersionSize::Wanted(set.replicas)
    } else {
        VersionSize::None
    }
}

fn place_side_by_side(groups: &mut [Group], area: Rect, room: usize) {
    let count = groups.len() as i32;
    let gap = (area.width / (10 * count)).clamp(NARROWEST_GAP, WIDEST_GAP);
    let width = (area.width + gap) / count - gap;
    for (index, group) in (0..).zip(groups) {
        group.rect = Rect::new(area.x + index * (width + gap), area.y, width, area.height);
        group.room = room;
    }
}
