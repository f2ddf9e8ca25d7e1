//! The tables of `kubectl get`. What each kind shows is in `columns` and `kinds`.

use super::events::Event;
use super::{columns, or_none, tabs};
use crate::cluster::Cluster;
use crate::kubectl::args::Args;
use crate::kubectl::flag;
use crate::kubectl::targets::Found;
use crate::model::{Millis, time};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

const PADDING: usize = 3;

#[derive(Clone)]
pub struct Layout {
    pub wide: bool,
    /// Names are written `pod/web-0`.
    pub with_kind: bool,
    pub with_namespace: bool,
    pub with_labels: bool,
    pub with_headers: bool,
    /// The labels that get a column each.
    pub label_columns: Vec<String>,
}

/// One object's cells, with their headers.
pub struct Row {
    is_wide: bool,
    cells: Vec<Cell>,
}

struct Cell {
    header: Cow<'static, str>,
    text: String,
    /// How much of the text does not change merely because time passes.
    timeless: usize,
}

impl Row {
    pub fn cell(&mut self, header: impl Into<Cow<'static, str>>, text: impl Display) {
        self.aging_cell(header.into(), text.to_string(), "");
    }

    /// A cell that only `-o wide` shows.
    pub fn wide(&mut self, header: &'static str, text: impl Display) {
        if self.is_wide {
            self.cell(header, text);
        }
    }

    pub fn age(&mut self, age: Millis) {
        self.aging_cell("AGE".into(), String::new(), &time::age(age));
    }

    /// A cell that ends in a time, whose passing is no news to a watch.
    pub fn aging_cell(&mut self, header: Cow<'static, str>, timeless: String, aging: &str) {
        self.cells.push(Cell {
            header,
            timeless: timeless.len(),
            text: timeless + aging,
        });
    }

    fn headers(&self) -> Vec<&str> {
        self.cells.iter().map(|cell| &*cell.header).collect()
    }

    fn texts(&self) -> Vec<&str> {
        self.cells.iter().map(|cell| &*cell.text).collect()
    }
}

impl Layout {
    pub fn of(args: &Args) -> Self {
        Self {
            wide: args.value(flag::OUTPUT) == Some("wide"),
            with_kind: false,
            with_namespace: args.on(flag::ALL_NAMESPACES),
            with_labels: args.on(flag::SHOW_LABELS),
            with_headers: !args.on(flag::NO_HEADERS),
            label_columns: args.items(flag::LABEL_COLUMNS).map(str::to_owned).collect(),
        }
    }

    fn row(&self, cluster: &Cluster, found: &Found) -> Row {
        let mut row = Row {
            is_wide: self.wide,
            cells: Vec::new(),
        };
        if self.with_namespace && found.kind.namespaced {
            row.cell("NAMESPACE", &found.namespace);
        }
        if self.with_kind {
            row.cell("NAME", found.title());
        } else {
            row.cell("NAME", &found.name);
        }
        columns::fill(&mut row, cluster, found);

        if self.with_labels || !self.label_columns.is_empty() {
            let labels = cluster.labels_of(found.target);
            for key in &self.label_columns {
                let unprefixed = key.rsplit('/').next().unwrap_or_default();
                row.cell(
                    unprefixed.to_ascii_uppercase(),
                    labels.value(key).unwrap_or_default(),
                );
            }
            if self.with_labels {
                row.cell("LABELS", or_none(labels.pairs().join(",")));
            }
        }
        row
    }
}

/// A table for each run of objects of one kind.
pub fn tables(cluster: &Cluster, all: &[Found], layout: &Layout) -> String {
    let table = |group: &[Found]| {
        let mut text = String::new();
        for found in group {
            let row = layout.row(cluster, found);
            if text.is_empty() && layout.with_headers {
                text += &tabbed(&row.headers());
            }
            text += &tabbed(&row.texts());
        }
        tabs::align(&text, PADDING)
    };

    let tables: Vec<String> = all.chunk_by(|a, b| a.kind == b.kind).map(table).collect();
    tables.join("\n")
}

pub fn events(cluster: &Cluster, events: &[Event], layout: &Layout) -> String {
    let mut text = String::new();
    if layout.with_headers {
        text += &tabbed(&["LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"]);
    }
    for event in events {
        let age = time::age(cluster.now - event.last);
        let subject = event.subject(cluster);
        text += &tabbed(&[&age, event.kind(), event.reason, &subject, &event.message]);
    }
    tabs::align(&text, PADDING)
}

fn tabbed(cells: &[&str]) -> String {
    cells.join("\t") + "\n"
}

/// The table of a watch. Its columns widen as they must, and never narrow.
#[derive(Clone)]
pub struct LiveTable {
    layout: Layout,
    widths: Vec<usize>,
    /// The timeless part of each object's last row, by namespace and name.
    shown: BTreeMap<String, Vec<String>>,
}

impl LiveTable {
    /// Carries on below the rows that are `printed` already.
    pub fn new(cluster: &Cluster, printed: &[Found], layout: Layout) -> Self {
        let mut table = Self {
            layout,
            widths: Vec::new(),
            shown: BTreeMap::new(),
        };
        for found in printed {
            table.update(cluster, found);
        }
        table
    }

    /// The text to print for an object: nothing, unless its row has changed.
    pub fn update(&mut self, cluster: &Cluster, found: &Found) -> String {
        let row = self.layout.row(cluster, found);
        let timeless = row.cells.iter().map(|cell| &cell.text[..cell.timeless]);
        let key = format!("{}/{}", found.namespace, found.name);
        let shown = self.shown.entry(key).or_default();
        if timeless.clone().eq(shown.iter()) {
            return String::new();
        }
        *shown = timeless.map(str::to_owned).collect();

        let is_first = self.widths.is_empty();
        self.widths.resize(row.cells.len(), PADDING);
        for (width, cell) in self.widths.iter_mut().zip(&row.cells) {
            *width = cell.header.len().max(cell.text.len()).max(*width);
        }

        let line = self.padded(&row.texts());
        if is_first && self.layout.with_headers {
            self.padded(&row.headers()) + &line
        } else {
            line
        }
    }

    fn padded(&self, cells: &[&str]) -> String {
        let mut line = String::new();
        for (cell, width) in cells.iter().zip(&self.widths) {
            line += cell;
            line += &" ".repeat(width + PADDING - cell.len());
        }
        format!("{}\n", line.trim_end())
    }
}
