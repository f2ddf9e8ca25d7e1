//! The verbs that only read: get, describe and events.

use crate::api::json::plain;
use crate::api::{Json, Kind, Selector};
use crate::cluster::{Cluster, Ref};
use crate::kubectl::args::Args;
use crate::kubectl::print::table::{self, Layout, LiveTable};
use crate::kubectl::print::{describe, events, jsonpath, render};
use crate::kubectl::targets::{self, Found, bare_types};
use crate::kubectl::{Call, Error, Outcome, Output, Poll, Watch, flag};
use crate::model::Fact;
use serde_json::{Value, json};
use std::rc::Rc;

pub fn get(call: &mut Call, args: &Args) -> Outcome {
    let types = args.words.first().map_or("", String::as_str);
    if Kind::named("Event").answers_to(types) {
        return events(call, args);
    }

    let all = call.targets_or_all(args)?;
    let all = refine(args, all, &|found| render::object(call.cluster, found))?;
    let watches = args.on(flag::WATCH);
    if let Some(format) = document_format(args) {
        if watches {
            return Err(Error::unsupported("-w works with the table formats only"));
        }
        return print_documents(call, args, &all, &format);
    }

    let asks_for_several = types.contains(',') || types == "all";
    let has_several = all.iter().any(|found| found.kind != all[0].kind);
    let layout = Layout {
        with_kind: asks_for_several || has_several,
        ..Layout::of(args)
    };
    if all.is_empty() && bare_types(args).is_some() && !watches {
        nothing_found(call, args);
    }
    call.out.stdout += &table::tables(call.cluster, &all, &layout);

    if watches && !call.out.has_failed() {
        let mut follower = Follower::new(call, args, &all, layout)?;
        let watch = Watch::new(None, move |cluster, out| follower.poll(cluster, out));
        call.out.watch = Some(watch.eager().endless());
    }
    Ok(())
}

/// The output format, unless it is a table.
fn document_format(args: &Args) -> Option<String> {
    match (args.value(flag::OUTPUT), args.value(flag::TEMPLATE)) {
        (format, Some(template)) => Some(format!("{}={template}", format.unwrap_or("go-template"))),
        (None | Some("wide"), None) => None,
        (Some(format), None) => Some(format.to_owned()),
    }
}

fn print_documents(call: &mut Call, args: &Args, all: &[Found], format: &str) -> Outcome {
    if format == "name" {
        for found in all {
            call.out.say(&found.title());
        }
        return Ok(());
    }

    let render = |found| render::object(call.cluster, found);
    let doc = match (all, bare_types(args)) {
        ([], None) => return Ok(()),
        ([only], None) => render(only),
        _ => list(all.iter().map(render).collect()),
    };
    call.print(format, &doc)
}

fn list(items: Vec<Value>) -> Value {
    let mut list = json!({"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}});
    // `json!` would copy them.
    list.put("items", items);
    list
}

fn nothing_found(call: &mut Call, args: &Args) {
    if args.on(flag::IGNORE_NOT_FOUND) {
        return;
    }

    let types = args.words.first().map_or("", String::as_str);
    let is_cluster_scoped =
        Kind::find(&|kind| kind.answers_to(types) && !kind.namespaced).is_some();
    call.out.warn(&match call.scope(args) {
        Some(namespace) if !is_cluster_scoped => {
            format!("No resources found in {namespace} namespace.")
        }
        _ => "No resources found".to_owned(),
    });
}

/// Applies `--field-selector` and `--sort-by`.
fn refine<T>(args: &Args, items: Vec<T>, render: &dyn Fn(&T) -> Value) -> Outcome<Vec<T>> {
    if !args.has(flag::FIELD_SELECTOR) && !args.has(flag::SORT_BY) {
        return Ok(items);
    }

    let mut keyed = Vec::new();
    for item in items {
        let doc = render(&item);
        let is_selected = match args.value(flag::FIELD_SELECTOR) {
            Some(selector) => fields_match(selector, &doc)?,
            None => true,
        };
        let key = match args.value(flag::SORT_BY) {
            Some(path) => jsonpath::column(path, &doc)?,
            None => String::new(),
        };
        if is_selected {
            keyed.push((key, item));
        }
    }

    // Numbers sort by their value.
    keyed.sort_by_cached_key(|(key, _)| (key.parse::<i64>().ok(), key.clone()));
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}

/// Each term is `path=value`, `path==value` or `path!=value`.
fn fields_match(selector: &str, doc: &Value) -> Outcome<bool> {
    let mut all_match = true;
    for term in selector.split(',') {
        let Some((path, value)) = term.split_once('=') else {
            return Err(Error::Usage(format!(
                "invalid field selector \"{term}\": write path=value"
            )));
        };
        let is_negated = path.ends_with('!');
        let is_equal = plain(doc.at(path.trim_end_matches('!'))) == value.trim_start_matches('=');
        all_match &= is_equal != is_negated;
    }
    Ok(all_match)
}

/// `get -w`: prints a row again whenever it changes.
#[derive(Clone)]
struct Follower {
    kind: Rc<Kind>,
    namespace: Option<String>,
    selector: Selector,
    /// The one object to follow, if the command named it.
    name: Option<String>,
    table: LiveTable,
}

impl Follower {
    fn new(call: &Call, args: &Args, printed: &[Found], layout: Layout) -> Outcome<Self> {
        let kinds = match bare_types(args) {
            Some(types) => call.kinds_called(types)?,
            None => printed.iter().map(|found| found.kind.clone()).collect(),
        };
        let [kind] = kinds.as_slice() else {
            return Err(Error::usage(
                "you may only specify a single resource type to watch",
            ));
        };

        let named = printed.first().filter(|_| bare_types(args).is_none());
        Ok(Self {
            kind: kind.clone(),
            namespace: call.scope(args),
            selector: targets::selector(args)?,
            name: named.map(|found| found.name.clone()),
            table: LiveTable::new(call.cluster, printed, layout),
        })
    }

    fn poll(&mut self, cluster: &Cluster, out: &mut Output) -> Poll {
        let candidates = if self.kind.is("Pod") {
            self.touched_pods(cluster)
        } else {
            targets::list(
                cluster,
                &self.kind,
                self.namespace.as_deref(),
                &self.selector,
            )
        };

        for found in candidates {
            if self.name.as_ref().is_none_or(|name| *name == found.name) {
                out.stdout += &self.table.update(cluster, &found);
            }
        }
        Poll::Pending
    }

    /// Pods are too many to list at each poll, so only those in the latest facts are looked at.
    fn touched_pods(&self, cluster: &Cluster) -> Vec<Found> {
        let mut touched = Vec::new();
        for entry in &cluster.log {
            if let Fact::Pod { pod, .. } = entry.fact
                && self
                    .namespace
                    .as_deref()
                    .is_none_or(|wanted| wanted == &*cluster[pod].namespace)
                && self.selector.matches(&cluster[pod].all_labels())
            {
                touched.push(Found::of(cluster, Ref::Pod(pod)));
            }
        }
        touched
    }
}

pub fn events(call: &mut Call, args: &Args) -> Outcome {
    if args.on(flag::WATCH) {
        return Err(Error::unsupported(
            "events can't be watched here; the Events panel follows playback",
        ));
    }
    let mut about = None;
    if let Some(object) = args.value(flag::FOR) {
        let found = call.targets(&args.with_words(&[object.to_owned()]))?.pop();
        let found = found.ok_or_else(|| Error::inapplicable("nothing to show events for"))?;
        about = Some(found.target);
    }

    let cluster = &*call.cluster;
    let mut all = events::collect(cluster, call.journal, about);
    if let Some(namespace) = call.scope(args) {
        all.retain(|event| event.namespace(cluster) == namespace);
    }
    let all = refine(args, all, &|event| event.document(cluster))?;

    match args.value(flag::OUTPUT) {
        None | Some("wide") if all.is_empty() => nothing_found(call, args),
        None | Some("wide") => call.out.stdout += &table::events(cluster, &all, &Layout::of(args)),
        Some(format) => {
            let docs = all.iter().map(|event| event.document(cluster)).collect();
            call.print(format, &list(docs))?;
        }
    }
    Ok(())
}

pub fn describe(call: &mut Call, args: &Args) -> Outcome {
    let all = described(call, args)?;
    if all.is_empty() && !call.out.has_failed() {
        nothing_found(call, args);
    }

    let only = match all.as_slice() {
        [only] => Some(only.target),
        _ => None,
    };
    let mut recorder = events::Recorder::replay(call.cluster, call.journal, only);
    let mut sheets = Vec::new();
    for found in &all {
        let events = (!args.off(flag::SHOW_EVENTS)).then(|| recorder.take(found.target));
        sheets.push(describe::object(call.cluster, found, events.as_deref()));
    }
    call.out.stdout += &sheets.join("\n\n");
    Ok(())
}

/// In `describe TYPE NAME`, the start of a name will do.
fn described(call: &mut Call, args: &Args) -> Outcome<Vec<Found>> {
    let prefix = match args.words.as_slice() {
        [types, prefix] if !types.contains('/') => prefix,
        _ => return call.targets_or_all(args),
    };

    let mut all = call.targets_or_all(&args.with_words(&args.words[..1]))?;
    if all.iter().any(|found| found.name == *prefix) {
        all.retain(|found| found.name == *prefix);
    } else {
        all.retain(|found| found.name.starts_with(prefix));
    }

    if all.is_empty() {
        // Asking by name reports what is missing.
        return call.targets(args);
    }
    Ok(all)
}
