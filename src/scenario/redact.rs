//! What must not leave the page, or stay in the browser's storage.

use super::Scenario;
use crate::api::Json;
use crate::api::json::plain;
use crate::cluster::holds_a_copy;
use crate::kubectl::shell;
use crate::yaml::{self, Node};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// The browser's storage, which keeps everything but Secrets' values.
    Storage,
    /// A link, a snippet or an export, which also leaves out imported settings.
    Elsewhere,
}

/// An imported argument with one of these in it is taken to be private, and so is the value after such a flag.
const PRIVATE_WORDS: [&str; 6] = ["passw", "token", "secret", "credential", "api-key", "apikey"];

struct Redactor {
    hides_settings: bool,
    /// Equal values get equal stand-ins and different ones different, so the same templates differ as before.
    hidden: Vec<String>,
}

impl Scenario {
    pub fn redacted(&self, destination: Destination) -> Self {
        let mut redactor = Redactor {
            hides_settings: destination == Destination::Elsewhere && self.assumed.is_some(),
            hidden: Vec::new(),
        };
        let mut scenario = self.clone();
        for (name, file) in self.files.iter() {
            scenario.set_file(name, redactor.manifests(&file.text));
        }
        (scenario.setup, scenario.script) = (redactor.script(&self.setup), redactor.script(&self.script));
        scenario
    }
}

impl Redactor {
    fn stand_in(&mut self, value: String) -> String {
        let index = self.hidden.iter().position(|known| *known == value).unwrap_or_else(|| {
            self.hidden.push(value);
            self.hidden.len() - 1
        });
        format!("redacted-{}", index + 1)
    }

    fn manifests(&mut self, text: &str) -> String {
        let mut cuts: Vec<(Range<usize>, String)> = Vec::new();
        for document in yaml::documents(text) {
            let own = &text[document.span.clone()];
            match &document.root {
                Ok(root) => self.walk(root, "", false, text, &mut cuts),
                // Where its values are can't be known, so none of it goes.
                Err(_)
                    if self.hides_settings
                        || own.lines().any(|line| line.contains("kind") && line.contains("Secret")) =>
                {
                    let separator = if own.starts_with("---") { "---\n" } else { "" };
                    cuts.push((
                        document.span,
                        format!("{separator}# A document that did not parse is left out, as it may hold secrets.\n"),
                    ));
                }
                Err(_) => {}
            }
        }
        crate::model::sorted::sort_by(&mut cuts, |a, b| a.0.start.cmp(&b.0.start));
        let (mut kept, mut from) = (String::new(), 0);
        for (span, with) in cuts {
            if span.start >= from {
                kept += &[&text[from..span.start], &with].concat();
                from = span.end;
            }
        }
        kept + &text[from..]
    }

    /// `key` is the one that leads to `node`, or to the list that holds it.
    fn walk(&mut self, node: &Node, key: &str, in_secret: bool, text: &str, cuts: &mut Vec<(Range<usize>, String)>) {
        let field = |name: &str| {
            let pair = node.pairs().iter().find(|pair| pair.key == name);
            pair.map(|pair| pair.value.value().owned("")).unwrap_or_default()
        };
        let (kind, group) = (field("kind"), field("apiVersion"));
        let in_secret = in_secret || kind == "Secret";
        if kind == "Secret" || self.hides_settings && (kind == "ConfigMap" || key == "env" && !node.items().is_empty())
        {
            cuts.extend(comments(node, text).into_iter().map(|comment| (comment, String::new())));
        }
        if self.hides_settings && ["args", "command"].contains(&key) {
            self.cut_arguments(node, text, cuts);
        }
        // Nothing acts on a custom resource, and its spec could hold anything.
        let is_foreign =
            self.hides_settings && group.contains('.') && !group.contains(".k8s.io/") && key != "ownerReferences";
        for pair in node.pairs() {
            let is_data = ["data", "stringData", "binaryData"].contains(&pair.key.as_str())
                && (kind == "Secret" || kind == "ConfigMap" && self.hides_settings);
            let is_setting = self.hides_settings && ["env", "httpHeaders"].contains(&key) && pair.key == "value";
            let is_copy = key == "annotations"
                && (in_secret || self.hides_settings && holds_a_copy(&pair.key, &pair.value.value()));
            if is_data && pair.value.depth > 0 {
                pair.value
                    .pairs()
                    .iter()
                    .for_each(|entry| self.cut(&entry.value, (kind == "Secret").then_some(""), text, cuts));
            } else if is_data || is_copy || is_foreign && pair.key == "spec" {
                self.cut(&pair.value, Some(""), text, cuts);
            } else if is_setting {
                self.cut(&pair.value, None, text, cuts);
            } else {
                self.walk(&pair.value, &pair.key, in_secret, text, cuts);
            }
        }
        node.items().iter().for_each(|item| self.walk(item, key, in_secret, text, cuts));
    }

    fn cut_arguments(&mut self, list: &Node, text: &str, cuts: &mut Vec<(Range<usize>, String)>) {
        let mut follows_flag = false;
        for item in list.items() {
            let word = plain(&item.value()).to_ascii_lowercase();
            // A script that sleeps may be a preStop hook, whose time the run depends on.
            let is_private = PRIVATE_WORDS.iter().any(|private| word.contains(private)) && !word.contains("sleep ");
            let is_flag = word.starts_with('-') && !word.contains('=');
            if !is_flag && (is_private || follows_flag) {
                self.cut(item, None, text, cuts);
            }
            follows_flag = is_flag && is_private;
        }
    }

    fn cut(&mut self, node: &Node, fixed: Option<&str>, text: &str, cuts: &mut Vec<(Range<usize>, String)>) {
        let (value, span) = (plain(&node.value()), node.origin.clone());
        if value.is_empty() || value.starts_with("redacted-") && fixed.is_none() {
            return self.hidden.extend((!value.is_empty() && !self.hidden.contains(&value)).then_some(value));
        }
        let with = fixed.map_or_else(|| self.stand_in(value), str::to_owned);
        // A block scalar's span begins after its `|` line.
        let head = text[..span.start].trim_end().trim_end_matches(['-', '+']);
        let start = if head.ends_with(['|', '>']) { head.len() - 1 } else { span.start };
        cuts.push((start..span.end, format!("\"{with}\"")));
    }

    /// Here-documents are manifests too, and a patch from `kubectl edit` repeats a container's `env`.
    fn script(&mut self, script: &str) -> String {
        let mut redacted = script.replace("\r\n", "\n");
        for statement in shell::parse(script) {
            let body = statement
                .text
                .split_once('\n')
                .filter(|(first, _)| first.contains("<<"))
                .and_then(|(_, rest)| Some(rest.rsplit_once('\n')?.0));
            let quoted = statement
                .text
                .split('\'')
                .skip(1)
                .step_by(2)
                .filter(|text| text.starts_with('{') && !yaml::documents(text).iter().any(|one| one.root.is_err()));
            for embedded in body.into_iter().chain(quoted) {
                redacted = redacted.replace(embedded, self.manifests(embedded).trim_end_matches('\n'));
            }
            if statement.text.contains("create secret") {
                redacted = redacted.replace(&statement.text, "# A `kubectl create secret` line is left out.");
            }
        }
        for (index, value) in self.hidden.iter().enumerate().filter(|(_, value)| value.contains('\'')) {
            let written = serde_json::Value::from(value.as_str()).to_string().replace('\'', "'\\''");
            redacted = redacted.replace(&written, &format!("\"redacted-{}\"", index + 1));
        }
        redacted
    }
}

/// The comments from a node's first line to its last, which often hold an earlier value.
fn comments(node: &Node, text: &str) -> Vec<Range<usize>> {
    fn scalars(node: &Node, all: &mut Vec<Range<usize>>) {
        all.extend((node.depth == 0).then(|| node.span.clone()));
        if node.span == node.origin {
            node.pairs()
                .iter()
                .filter(|pair| !pair.merged)
                .for_each(|pair| (all.push(pair.key_span.clone()), scalars(&pair.value, all)).1);
            node.items().iter().for_each(|item| scalars(item, all));
        }
    }
    let line_end = |from: usize| from + text[from..].find(['\r', '\n']).unwrap_or(text.len() - from);
    let (mut written, mut found, mut from) = (Vec::new(), Vec::new(), node.span.start);
    scalars(node, &mut written);
    for span in written.into_iter().chain(std::iter::once(line_end(node.span.end)..text.len())) {
        while let Some(hash) = text.get(from..span.start).and_then(|gap| gap.find(['#', '"', '\''])).map(|at| from + at)
        {
            from = line_end(hash);
            found.extend(text[hash..].starts_with('#').then_some(hash..from));
        }
        from = from.max(span.end);
    }
    found
}
