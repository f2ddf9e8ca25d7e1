//! The text of `kubectl describe`. Lines are written with tabs, and aligned at the end.

use super::or_none;
use crate::api::Json;
use crate::api::json::plain;
use crate::cluster::LAST_APPLIED;
use serde_json::Value;
use std::fmt::Display;

#[derive(Default)]
pub struct Sheet {
    pub text: String,
}

impl Sheet {
    pub fn line(&mut self, text: &str) {
        self.text += text;
        self.text.push('\n');
    }

    pub fn field(&mut self, name: &str, value: impl Display) {
        self.line(&format!("{name}:\t{value}"));
    }

    /// One value on each line, or `<none>`.
    pub fn list(&mut self, name: &str, values: &[String]) {
        self.field(name, or_none(values.join("\n\t")));
    }

    /// The line above some items, which says `<none>` if there are none.
    pub fn heading(&mut self, name: &str, items: &[Value]) {
        if items.is_empty() {
            self.field(name, "<none>");
        } else {
            self.line(&format!("{name}:"));
        }
    }

    /// An indented row of a table.
    pub fn row(&mut self, cells: &[&str]) {
        self.line(&format!("  {}", cells.join("\t")));
    }

    pub fn annotations(&mut self, name: &str, map: &Value) {
        let lines: Vec<String> = map
            .entries("")
            .into_iter()
            .filter(|(key, _)| *key != LAST_APPLIED)
            .map(|(key, value)| format!("{key}: {}", plain(value).replace('\n', " ")))
            .collect();
        self.list(name, &lines);
    }

    pub fn labels_and_annotations(&mut self, doc: &Value) {
        self.list("Labels", &doc.labels("metadata.labels").pairs());
        self.annotations("Annotations", doc.at("metadata.annotations"));
    }

    pub fn owner(&mut self, doc: &Value) {
        for owner in doc.list("metadata.ownerReferences") {
            let title = format!("{}/{}", owner.text("kind"), owner.text("name"));
            self.field("Controlled By", title);
        }
    }

    pub fn conditions(&mut self, doc: &Value) {
        if !doc.has("status.conditions") {
            return;
        }

        self.line("Conditions:");
        self.row(&["Type", "Status", "Reason"]);
        self.row(&["----", "------", "------"]);
        for one in doc.list("status.conditions") {
            self.row(&[one.text("type"), one.text("status"), one.text("reason")]);
        }
    }

    /// For a kind that has no layout of its own.
    pub fn whole_document(&mut self, doc: &Value) {
        self.labels_and_annotations(doc);

        let mut body = doc.clone();
        for key in ["apiVersion", "kind", "metadata"] {
            body.take_at(key);
        }
        if !body.map_mut().is_empty() {
            self.text += &crate::yaml::to_text(&body);
        }
    }
}
