//! From a document's value to a scenario. Every error names the path of the key at fault.

use super::{FORMAT_VERSION, Scenario};
use crate::api::Json;
use crate::api::json::plain;
use crate::api::manifest::Manifest;
use crate::model::text::nearest;
use crate::model::{BehaviourSpec, Fault};
use crate::traffic::{TrafficSpec, UserGroup};
use serde_json::Value;
use std::collections::BTreeMap;

/// A path and a message.
pub type Mistake = (String, String);

/// Reads the keys of one map. It keeps the first mistake, and gives defaults after that.
struct Keys<'a> {
    map: &'a Value,
    path: String,
    known: Vec<&'static str>,
    mistake: &'a mut Option<Mistake>,
}

impl Keys<'_> {
    fn path_of(&self, key: &str) -> String {
        format!("{}.{key}", self.path).trim_matches('.').to_owned()
    }

    fn fail(&mut self, key: &str, cause: &str) {
        let path = self.path_of(key);
        self.mistake.get_or_insert((path, cause.to_owned()));
    }

    /// A key with nothing after it is as good as absent.
    fn take(&mut self, key: &'static str, wanted: &str, fits: fn(&Value) -> bool) -> Value {
        self.known.push(key);
        let value = &self.map[key];
        if value.is_null() || fits(value) {
            return value.clone();
        }
        self.fail(key, &format!("must be {wanted}"));
        Value::Null
    }

    fn any(&mut self, key: &'static str) -> Value {
        self.take(key, "", |_| true)
    }

    fn text(&mut self, key: &'static str) -> String {
        plain(&self.take(key, "text", |value| !value.is_array() && !value.is_object()))
    }

    fn number(&mut self, key: &'static str) -> Option<f64> {
        self.take(key, "a plain number, such as 5 or 0.5", Value::is_number)
            .as_f64()
    }

    fn whole(&mut self, key: &'static str) -> Option<u32> {
        let fits = |value: &Value| {
            value
                .as_u64()
                .is_some_and(|number| number <= u32::MAX.into())
        };
        self.take(key, "a whole number", fits)
            .as_u64()
            .map(|number| number as u32)
    }

    fn map(&mut self, key: &'static str) -> Value {
        self.take(
            key,
            "`key: value` lines, indented beneath it",
            Value::is_object,
        )
    }

    fn within<T>(&mut self, key: &str, map: &Value, read: fn(&mut Keys) -> T) -> T {
        let mut inner = Keys {
            map,
            path: self.path_of(key),
            known: Vec::new(),
            mistake: self.mistake,
        };
        let made = read(&mut inner);
        inner.refuse_the_rest();
        made
    }

    fn refuse_the_rest(&mut self) {
        let (map, expected) = (self.map, self.known.join(", "));
        if !map.is_object() && !map.is_null() {
            self.fail(
                "",
                &format!("must be `key: value` lines, with keys among {expected}"),
            );
        } else if let Some((key, _)) = map
            .entries("")
            .into_iter()
            .find(|(key, _)| !self.known.contains(&key.as_str()))
        {
            let advice = nearest(key, &mut self.known.iter().copied())
                .map(|name| format!("did you mean `{name}`?"));
            self.fail(
                key,
                &format!(
                    "unknown key; {}",
                    advice.unwrap_or(format!("expected one of {expected}"))
                ),
            );
        }
    }

    fn behaviours(&mut self, key: &'static str) -> BTreeMap<String, BehaviourSpec> {
        let rules = self.map(key);
        let rule = |(name, rule): (&String, _)| {
            (
                name.clone(),
                self.within(&format!("{key}.{name}"), rule, behaviour),
            )
        };
        rules.entries("").into_iter().map(rule).collect()
    }
}

pub fn scenario(value: &Value) -> Result<Scenario, Mistake> {
    if value.number("format") > FORMAT_VERSION {
        let newer = &value["format"];
        let cause = format!(
            "this is format {newer}, from a newer playground; this one reads format {FORMAT_VERSION}"
        );
        return Err(("format".to_owned(), cause));
    }
    let mut mistake = None;
    let scenario = Keys {
        map: value,
        path: String::new(),
        known: Vec::new(),
        mistake: &mut mistake,
    }
    .within("", value, top);
    mistake.map_or(Ok(scenario), Err)
}

fn top(keys: &mut Keys) -> Scenario {
    let (files, requests) = (keys.map("files"), keys.map("traffic"));
    if let Some((name, _)) = files
        .entries("")
        .into_iter()
        .find(|(_, text)| !text.is_string())
    {
        keys.fail(
            &format!("files.{name}"),
            "must be the file's text: put a `|` after its name",
        );
    }
    let assumed = keys.take("assumed", "a list", Value::is_array);
    Scenario {
        format: keys.whole("format"),
        title: keys.text("title"),
        nodes: keys.any("nodes"),
        seed: keys.whole("seed"),
        images: keys.behaviours("images"),
        versions: keys.behaviours("versions"),
        traffic: keys.within("traffic", &requests, traffic),
        assumed: assumed.is_array().then(|| assumed.texts("")),
        files: files
            .entries("")
            .into_iter()
            .map(|(name, text)| (name.clone(), Manifest::new(plain(text))))
            .collect(),
        setup: keys.text("setup"),
        script: keys.text("script"),
        lesson: keys.map("lesson"),
    }
}

fn behaviour(keys: &mut Keys) -> BehaviourSpec {
    let name = keys.text("fault");
    let fault = Fault::NAMES
        .iter()
        .find(|(_, known)| *known == name)
        .map(|(fault, _)| *fault);
    if fault.is_none() && !name.is_empty() {
        keys.fail(
            "fault",
            &format!(
                "must be one of {}",
                Fault::NAMES.map(|(_, name)| name).join(", ")
            ),
        );
    }
    BehaviourSpec {
        container: Some(keys.text("container")).filter(|name| !name.is_empty()),
        pull_seconds: keys.number("pullSeconds"),
        boot_seconds: keys.number("bootSeconds"),
        stop_seconds: keys.number("stopSeconds"),
        hook_seconds: keys.number("hookSeconds"),
        fault,
        after_seconds: keys.number("afterSeconds"),
        fault_percent: keys.number("faultPercent"),
        vary_percent: keys.number("varyPercent"),
        error_percent: keys.number("errorPercent"),
        serves_after_sigterm: keys
            .take("servesAfterSigterm", "true or false", Value::is_boolean)
            .as_bool(),
    }
}

fn traffic(keys: &mut Keys) -> TrafficSpec {
    let groups = keys.take("groups", "a list", Value::is_array);
    let group = |(index, group)| keys.within(&format!("groups[{index}]"), group, user_group);
    TrafficSpec {
        groups: groups.list("").iter().enumerate().map(group).collect(),
        requests_per_second: keys.number("requestsPerSecond"),
        route_delay_seconds: keys.number("routeDelaySeconds"),
    }
}

fn user_group(keys: &mut Keys) -> UserGroup {
    let (name, percent) = (keys.text("name"), keys.number("percent").unwrap_or(0.0));
    UserGroup {
        name,
        percent,
        headers: keys.map("headers"),
        cookies: keys.map("cookies"),
    }
}
