//! A box that pods stand in: a ReplicaSet, an ordinal or a node.

use super::fitted;
use super::grid::Grid;
use crate::model::{NodeId, PodId, SetId};
use crate::view::{Rect, Shape};

pub const LARGEST_CARD: (i32, i32) = (132, 80);

#[derive(Clone, Default)]
pub struct Group {
    pub rect: Rect,
    pub class: &'static str,
    pub title: String,
    pub subtitle: String,
    pub count: String,
    /// A StatefulSet's volume claim.
    pub footer: String,
    /// A resource's name and how full it is, in percent.
    pub meters: Vec<(String, i32)>,
    pub pods: Vec<PodId>,
    /// Pods that it wants and has not got.
    pub missing: usize,
    /// How many cards to leave room for, so that their size holds through the run.
    pub room: usize,
    pub version: Option<SetId>,
    pub node: Option<NodeId>,
    pub slot: Option<u32>,
    pub is_column: bool,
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
            Rect {
                height: 46..,
                width: 44..,
                ..
            } => 15,
            _ => 0,
        }
    }

    pub fn grid(&self) -> Grid {
        let (
            Rect {
                x,
                y,
                width,
                height,
            },
            pad,
            header,
        ) = (self.rect, self.padding(), self.header());
        let footer = if self.is_roomy() && !self.footer.is_empty() {
            20
        } else {
            0
        };
        let area = Rect::new(
            x + pad,
            y + pad + header,
            width - 2 * pad,
            height - 2 * pad - header - footer,
        );
        Grid::fit(
            area,
            self.room.max(self.pods.len() + self.missing),
            LARGEST_CARD,
            8,
        )
    }

    /// Where `Revision 2 · web:v2` does not fit, the image's tag matters more than its name.
    fn heading(&self, width: i32) -> String {
        let whole = fitted(&self.title, width, 74);
        match self.title.split_once(" · ").filter(|_| whole != self.title) {
            Some((name, image)) => fitted(
                &format!(
                    "{name} · {}",
                    image.split([':', '@']).nth(1).unwrap_or(image)
                ),
                width,
                74,
            ),
            None => whole,
        }
    }

    pub fn shape(&self) -> Shape {
        let (rect, pad, radius) = (self.rect, self.padding(), 10.min(self.rect.width / 6));
        let (left, right, top, inner) = (
            rect.x + pad,
            rect.right() - pad,
            rect.y + pad,
            rect.width - 2 * pad,
        );
        let mut shapes = vec![Shape::rect("tint", rect, radius)];
        if self.is_column {
            let is_narrow = rect.width < 250;
            let beside = if is_narrow {
                0
            } else {
                self.count.chars().count() as i32 * 8 + 8
            };
            shapes.push(Shape::path(
                "rim",
                &format!(
                    "M{} {}q0-10 10-10h{}q10 0 10 10",
                    rect.x + 1,
                    rect.y + 11,
                    rect.width - 22
                ),
            ));
            shapes.push(Shape::label(
                "heading",
                left,
                top + 15,
                &self.heading(inner - beside),
            ));
            shapes.push(Shape::label(
                "mono faint",
                left,
                top + 33,
                &fitted(
                    self.subtitle
                        .trim_start_matches(if is_narrow { "ReplicaSet " } else { "" }),
                    inner,
                    70,
                ),
            ));
            shapes.push(if is_narrow {
                Shape::label("strong", left, top + 51, &self.count)
            } else {
                Shape::label("strong end", right, top + 15, &self.count)
            });
        } else if self.header() > 0 {
            let note = if self.is_roomy() && inner > 110 {
                self.count.as_str()
            } else {
                ""
            };
            shapes.push(Shape::label(
                if self.is_roomy() {
                    "strong"
                } else {
                    "small faint"
                },
                left,
                top + 11,
                &fitted(&self.title, inner - note.len() as i32 * 6, 66),
            ));
            shapes.push(Shape::label("small note end", right, top + 11, note));
        }
        for (row, (name, percent)) in (0..).zip(&self.meters).filter(|_| self.is_roomy()) {
            let longest = self
                .meters
                .iter()
                .map(|(name, _)| name.len() as i32 * 6 + 8)
                .max()
                .unwrap_or(0);
            let (y, words) = (
                top + 21 + 15 * row,
                if inner > longest + 24 { longest } else { 0 },
            );
            shapes.push(Shape::label(
                "small faint",
                left,
                y + 7,
                if words > 0 { name } else { "" },
            ));
            shapes.push(Shape::rect(
                "track",
                Rect::new(left + words, y, inner - words, 7),
                3,
            ));
            shapes.push(Shape::rect(
                if *percent >= 100 {
                    "meter full"
                } else {
                    "meter"
                },
                Rect::new(
                    left + words,
                    y,
                    (inner - words) * percent.min(&100) / 100,
                    7,
                ),
                3,
            ));
        }
        if self.is_roomy() && !self.footer.is_empty() {
            let y = rect.bottom() - pad - 13;
            shapes.push(Shape::path(
                "icon faint-line",
                &format!(
                    "M{left} {}a5 2 0 1 0 10 0a5 2 0 1 0-10 0v8a5 2 0 0 0 10 0v-8",
                    y + 2
                ),
            ));
            shapes.push(Shape::label(
                "mono small faint",
                left + 15,
                y + 10,
                &fitted(&self.footer, inner - 15, 64),
            ));
        }
        let group = Shape::group(
            &format!(
                "{} {}",
                if self.is_column { "column" } else { "cell" },
                self.class
            ),
            shapes,
        );
        match self.node {
            Some(node) if self.is_roomy() => group
                .numbers(&[("data-node", node.0 as i32), ("tabindex", 0)])
                .set("role", "button")
                .set("aria-label", &format!("Node {} {}", self.title, self.count)),
            _ => group,
        }
    }
}
