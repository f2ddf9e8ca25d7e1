//! A box that pods stand in: a column for a version, or a cell for an ordinal or a node.

use super::cell::{Cell, Place};
use super::column::Column;
use super::grid::{Grid, Size};
use super::style::Tint;
use crate::model::{NodeId, PodId, SetId};
use crate::view::{Rect, Shape};

pub const LARGEST_CARD: Size = Size::new(132, 80);
pub const WIDEST_CARD_GAP: i32 = 8;
pub const WIDEST_PADDING: i32 = 12;
const LARGEST_RADIUS: i32 = 10;
const LARGEST_VACANCY_RADIUS: i32 = 8;

pub struct Group {
    pub rect: Rect,
    pub form: Form,
    pub tint: Tint,
    pub pods: Vec<PodId>,
    /// Pods that it wants and has not got.
    pub missing: usize,
    /// How many cards to leave room for, so that their size holds through the run.
    pub room: usize,
}

pub enum Form {
    Column(Column),
    Cell(Cell),
}

/// The space between a group's edge and what is in it.
pub fn padding(rect: Rect) -> i32 {
    (rect.width.min(rect.height) / 13).clamp(1, WIDEST_PADDING)
}

pub fn background(rect: Rect) -> Shape {
    Shape::rect("tint", rect, LARGEST_RADIUS.min(rect.width / 6))
}

impl Group {
    /// A group that has yet to be given its place.
    pub fn new(form: Form, tint: Tint, pods: Vec<PodId>) -> Self {
        Self {
            rect: Rect::default(),
            form,
            tint,
            pods,
            missing: 0,
            room: 0,
        }
    }

    pub fn version(&self) -> Option<SetId> {
        match &self.form {
            Form::Column(column) => column.version,
            Form::Cell(_) => None,
        }
    }

    pub fn cell(&self) -> Option<&Cell> {
        match &self.form {
            Form::Column(_) => None,
            Form::Cell(cell) => Some(cell),
        }
    }

    pub fn node(&self) -> Option<NodeId> {
        match self.cell()?.place {
            Place::Node(node) => Some(node),
            Place::Slot(_) | Place::Unscheduled => None,
        }
    }

    pub fn slot(&self) -> Option<u32> {
        match self.cell()?.place {
            Place::Slot(slot) => Some(slot),
            Place::Node(_) | Place::Unscheduled => None,
        }
    }

    /// The places for its cards.
    pub fn grid(&self) -> Grid {
        let rect = self.rect;
        let padding = padding(rect);
        let header = match &self.form {
            Form::Column(_) => Column::header_height(rect),
            Form::Cell(cell) => cell.header_height(rect),
        };
        let footer = self.cell().map_or(0, |cell| cell.footer_height(rect));

        let area = Rect::new(
            rect.x + padding,
            rect.y + padding + header,
            rect.width - 2 * padding,
            rect.height - 2 * padding - header - footer,
        );
        let count = self.room.max(self.pods.len() + self.missing);
        Grid::fit(area, count, LARGEST_CARD, WIDEST_CARD_GAP)
    }

    /// The box and its labels, without its cards.
    pub fn shape(&self) -> Shape {
        match &self.form {
            Form::Column(column) => column.shape(self.rect, self.tint),
            Form::Cell(cell) => cell.shape(self.rect, self.tint),
        }
    }

    /// An outline for each missing pod.
    pub fn vacancies(&self, grid: Grid) -> impl Iterator<Item = Shape> {
        let first = self.pods.len();
        (first..first + self.missing).map(move |index| {
            let rect = grid.cell(index);
            let class = format!("vacancy {}", self.tint.class());
            Shape::rect(&class, rect, LARGEST_VACANCY_RADIUS.min(rect.width / 4))
        })
    }
}
