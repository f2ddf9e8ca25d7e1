//! Which groups the stage shows, and where. Each `Layout` of a kind's profile has a file here.

mod bare_pods;
mod nodes;
mod ordinals;
mod versions;

pub use ordinals::Divider;

use super::Grouping;
use super::grid::{Grid, Size};
use super::group::{Group, LARGEST_CARD, WIDEST_CARD_GAP, WIDEST_PADDING};
use crate::cluster::Cluster;
use crate::controllers::Layout;
use crate::insight::Story;
use crate::model::SetId;
use crate::view::{Rect, Shape};

const WIDEST_CELL_GAP: i32 = 14;

#[derive(Default)]
pub struct Arrangement {
    pub groups: Vec<Group>,
    pub divider: Option<Divider>,
    /// A line of text below the groups.
    pub footnote: Option<Shape>,
}

/// What every layout works from.
struct Stage<'a> {
    story: &'a Story,
    cluster: &'a Cluster,
    step: usize,
    /// Those of the story's that exist by this step.
    workloads: Vec<SetId>,
    area: Rect,
}

pub fn arrange(
    story: &Story,
    cluster: &Cluster,
    step: usize,
    area: Rect,
    grouping: Grouping,
) -> Arrangement {
    let exists = |workload: &SetId| workload.index() < cluster.sets.len();
    let workloads = story.stage.iter().copied().filter(exists).collect();
    let stage = Stage {
        story,
        cluster,
        step,
        workloads,
        area,
    };

    // Several workloads can share the stage only as columns, or on nodes.
    let [workload] = stage.workloads[..] else {
        return match grouping {
            Grouping::Natural => versions::arrange(&stage),
            Grouping::ByNode => nodes::arrange(&stage, None, grouping),
        };
    };
    match (cluster[workload].kind.profile().layout, grouping) {
        (Layout::Versions, Grouping::Natural) => versions::arrange(&stage),
        (Layout::Ordinals, Grouping::Natural) => ordinals::arrange(&stage, workload),
        (Layout::Nodes, _) => nodes::arrange(&stage, Some(workload), grouping),
        (Layout::Versions | Layout::Ordinals, Grouping::ByNode) => {
            nodes::arrange(&stage, None, grouping)
        }
    }
}

impl Stage<'_> {
    /// The most replicas that a workload wants at any time of the run.
    fn most_wanted(&self, workload: SetId) -> usize {
        let samples = &self.story.analysis.track(workload).samples;
        let most = samples.iter().map(|sample| sample.budget.desired).max();
        most.unwrap_or(0) as usize
    }
}

/// Places cells in a grid, all as large as the fullest needs.
fn place_in_grid(groups: &mut [Group], area: Rect) {
    let needs = groups.iter().map(|group| group.room.max(group.pods.len()));
    let room = needs.max().unwrap_or(0).max(1);
    let trims = groups
        .iter()
        .filter_map(Group::cell)
        .map(|cell| cell.full_trim_height());
    let trim_height = trims.max().unwrap_or(0);

    // Ideally a cell's cards are of the largest size, and stand in a square.
    let columns = (room - 1).isqrt() + 1;
    let rows = room.div_ceil(columns);
    let span = |cards: usize, each: i32| {
        cards as i32 * (each + WIDEST_CARD_GAP) - WIDEST_CARD_GAP + 2 * WIDEST_PADDING
    };
    let ideal = Size {
        width: span(columns, LARGEST_CARD.width),
        height: span(rows, LARGEST_CARD.height) + trim_height,
    };

    let grid = Grid::fit(area, groups.len(), ideal, WIDEST_CELL_GAP).centred(area, groups.len());
    for (index, group) in groups.iter_mut().enumerate() {
        group.rect = grid.cell(index);
        group.room = room;
    }
}
