//! The verbs that only read: get, describe and events.

use crate::api::json::{object, plain};
use crate::api::{Json, Kind};
use crate::cluster::{Cluster, Ref};
use crate::kubectl::args::Args;
use crate::kubectl::print::table::Layout;
use crate::kubectl::print::{self, events, jsonpath, render, table};
use crate::kubectl::targets::{self, Found};
use crate::kubectl::{Call, Outcome, Poll, Watch};
use crate::model::Fact;
use serde_json::Value;
use std::collections::BTreeMap;

pub const FLAGS: &str = "filename,f= selector,l= all-namespaces,A output,o= show-labels label-columns,L= watch,w no-headers \
    sort-by= field-selector= ignore-not-found template=";

pub fn get(call: &mut Call, args: &Args) -> Outcome {
    if args
        .words
        .first()
        .is_some_and(|word| Kind::named("Event").answers_to(word))
    {
        return events(call, args);
    }
    let mut found = call.targets(args, true)?;
    if args
        .value("sort-by")
        .or(args.value("field-selector"))
        .is_some()
    {
        found = refine(args, found, &|one| render::object(call.cluster, one))?;
    }
    let is_list = args.words.len() == 1 && !args.words[0].contains('/');
    let several_kinds = args
        .words
        .first()
        .is_some_and(|word| word.contains(',') || word == "all");
    let layout = Layout::new(
        args,
        several_kinds || found.iter().any(|one| one.kind != found[0].kind),
    );
    let template = args
        .value("template")
        .map(|text| format!("{}={text}", args.value("output").unwrap_or("go-template")));
    match template
        .as_deref()
        .or(args.value("output"))
        .filter(|format| *format != "wide")
    {
        Some(_) if args.on("watch") => {
            return Err("-w works with the table formats only".to_owned());
        }
        Some("name") => found.iter().for_each(|one| call.out.say(&one.title())),
        Some(format) => {
            let mut docs: Vec<Value> = found
                .iter()
                .map(|one| render::object(call.cluster, one))
                .collect();
            match docs.pop_if(|_| found.len() == 1 && !is_list) {
                Some(only) => print::formatted(call, format, &only)?,
                None if is_list || !docs.is_empty() => print::formatted(call, format, &list(docs))?,
                None => {}
            }
        }
        None if found.is_empty() && is_list && !args.on("watch") => nothing_found(call, args),
        None => call.out.stdout += &table::tables(call.cluster, &found, &layout),
    }
    if args.on("watch") && call.out.exit == 0 {
        call.out.watch = Some(follow(call, args, &found, is_list, layout)?);
    }
    Ok(())
}

fn list(items: Vec<Value>) -> Value {
    object([
        ("apiVersion", "v1".into()),
        ("kind", "List".into()),
        ("items", items.into()),
        ("metadata.resourceVersion", "".into()),
    ])
}

fn nothing_found(call: &mut Call, args: &Args) {
    if !args.on("ignore-not-found") {
        let is_global = args.words.first().is_some_and(|word| {
            Kind::find(&|kind| kind.answers_to(word) && !kind.namespaced).is_some()
        });
        let scope = if args.on("all-namespaces") || is_global {
            String::new()
        } else {
            format!(" in {} namespace.", call.namespace(args))
        };
        call.out.warn(&format!("No resources found{scope}"));
    }
}

/// Applies `--field-selector` and `--sort-by`.
fn refine<T>(args: &Args, items: Vec<T>, render: &dyn Fn(&T) -> Value) -> Outcome<Vec<T>> {
    let mut keyed = Vec::new();
    for item in items {
        let (doc, mut matches) = (render(&item), true);
        for term in args
            .value("field-selector")
            .into_iter()
            .flat_map(|terms| terms.split(','))
        {
            let (path, value) = term.split_once('=').ok_or(format!(
                "invalid field selector \"{term}\": write path=value"
            ))?;
            matches &= (plain(doc.at(path.trim_end_matches('!'))) == value.trim_start_matches('='))
                != path.ends_with('!');
        }
        let key = args
            .value("sort-by")
            .map(|path| jsonpath::column(path, &doc))
            .transpose()?
            .unwrap_or_default();
        keyed.extend(matches.then(|| ((key.parse::<i64>().ok(), key), item)));
    }
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}

/// Prints a row again whenever it changes.
fn follow(
    call: &mut Call,
    args: &Args,
    found: &[Found],
    is_list: bool,
    layout: Layout,
) -> Outcome<Watch> {
    let kinds = if is_list {
        call.kinds_called(&args.words[0])?
    } else {
        found.iter().map(|one| one.kind.clone()).collect()
    };
    let [kind] = <[_; 1]>::try_from(kinds)
        .map_err(|_| "you may only specify a single resource type to watch")?;
    let scope = (!args.on("all-namespaces")).then(|| call.namespace(args));
    let selector = crate::api::Selector::parse(args.value("selector").unwrap_or_default())?;
    let only = found
        .first()
        .filter(|_| !is_list)
        .map(|one| one.name.clone());
    let key = |one: &Found| format!("{}/{}", one.namespace, one.name);
    let mut shown: BTreeMap<String, Vec<String>> = found
        .iter()
        .map(|one| (key(one), table::stable_cells(call.cluster, one, &layout)))
        .collect();
    let mut widths = table::Widths::of(call.cluster, found, &layout);
    let mut watch = Watch::new(None, move |cluster, out| {
        let candidates = match kind.is("Pod") {
            true => touched_pods(cluster, scope.as_deref(), &selector),
            false => targets::list(cluster, &kind, scope.as_deref(), &selector),
        };
        for one in candidates
            .iter()
            .filter(|one| only.as_ref().is_none_or(|name| *name == one.name))
        {
            let cells = table::stable_cells(cluster, one, &layout);
            if std::mem::replace(shown.entry(key(one)).or_default(), cells.clone()) != cells {
                out.stdout += &widths.row(cluster, one, &layout);
            }
        }
        Poll::Pending
    });
    watch.endless = true;
    Ok(watch.eager())
}

fn touched_pods(
    cluster: &Cluster,
    namespace: Option<&str>,
    selector: &crate::api::Selector,
) -> Vec<Found> {
    let pods = cluster.log.iter().filter_map(|entry| {
        if let Fact::Pod { pod, .. } = entry.fact {
            Some(pod)
        } else {
            None
        }
    });
    let watched = pods.filter(|pod| {
        namespace.is_none_or(|n| n == &*cluster[*pod].namespace)
            && selector.matches(&cluster[*pod].all_labels())
    });
    watched
        .map(|pod| Found::of(cluster, Ref::Pod(pod)))
        .collect()
}

pub fn events(call: &mut Call, args: &Args) -> Outcome {
    if args.on("watch") {
        return Err("events can't be watched here; the Events panel follows playback".to_owned());
    }
    let mut about = args.clone();
    about.words = args.value("for").map(str::to_owned).into_iter().collect();
    let only = if about.words.is_empty() {
        None
    } else {
        Some(
            call.targets(&about, false)?
                .pop()
                .ok_or("nothing to show events for")?
                .target,
        )
    };
    let (namespace, cluster) = (call.namespace(args), &*call.cluster);
    let mut all = events::collect(cluster, call.journal, only);
    all.retain(|event| args.on("all-namespaces") || event.namespace(cluster) == namespace);
    if args
        .value("sort-by")
        .or(args.value("field-selector"))
        .is_some()
    {
        all = refine(args, all, &|event| event.document(cluster))?;
    }
    match args.value("output").filter(|format| *format != "wide") {
        Some(format) => print::formatted(
            call,
            format,
            &list(all.iter().map(|event| event.document(cluster)).collect()),
        )?,
        None if all.is_empty() => nothing_found(call, args),
        None => call.out.stdout += &events::table(cluster, &all, !args.on("no-headers")),
    }
    Ok(())
}

pub fn describe(call: &mut Call, args: &Args) -> Outcome {
    // kubectl takes the start of a name too.
    let mut by_type = args.clone();
    let prefix = by_type
        .words
        .pop_if(|_| args.words.len() == 2 && !args.words[0].contains('/'));
    let mut found = call.targets(&by_type, true)?;
    if let Some(prefix) = &prefix {
        let is_exact = found.iter().any(|one| one.name == *prefix);
        found.retain(|one| {
            if is_exact {
                one.name == *prefix
            } else {
                one.name.starts_with(prefix)
            }
        });
        if found.is_empty() {
            return call.targets(args, true).map(drop);
        }
    }
    if found.is_empty() && call.out.exit == 0 {
        nothing_found(call, args);
    }
    let mut events = events::ByObject::new(
        call.cluster,
        call.journal,
        if let [one] = &found[..] {
            Some(one.target)
        } else {
            None
        },
    );
    let mut describe = |one: &Found| {
        let events = args.not_off("show-events").then(|| events.take(one.target));
        print::describe::object(call.cluster, one, events.as_deref())
    };
    call.out.stdout += &found
        .iter()
        .map(&mut describe)
        .collect::<Vec<_>>()
        .join("\n\n");
    Ok(())
}
