//! Reading and writing JSON by dotted paths. Keys that hold dots are reached by indexing.

use crate::model::Labels;
use serde_json::{Map, Value};

pub trait Json {
    /// Null where the path leads nowhere.
    fn at(&self, path: &str) -> &Value;
    /// Makes the maps along the path, replacing whatever else is in the way.
    fn slot(&mut self, path: &str) -> &mut Value;
    fn map_mut(&mut self) -> &mut Map<String, Value>;
    fn take_at(&mut self, path: &str) -> Option<Value>;

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    fn owned(&self, path: &str) -> String {
        self.text(path).to_owned()
    }

    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    fn flag(&self, path: &str) -> bool {
        self.at(path).as_bool() == Some(true)
    }

    fn number(&self, path: &str) -> u32 {
        self.at(path)
            .as_u64()
            .map_or(0, |number| number.min(i32::MAX as u64) as u32)
    }

    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    fn texts(&self, path: &str) -> Vec<String> {
        self.list(path).iter().map(plain).collect()
    }

    fn entries(&self, path: &str) -> Vec<(&String, &Value)> {
        self.at(path).as_object().into_iter().flatten().collect()
    }

    fn labels(&self, path: &str) -> Labels {
        self.entries(path)
            .into_iter()
            .map(|(key, value)| (key.clone(), plain(value)))
            .collect()
    }

    fn put(&mut self, path: &str, value: impl Into<Value>) {
        *self.slot(path) = value.into();
    }

    /// Sets a key, which may hold dots, in the map at `path`.
    fn put_key(&mut self, path: &str, key: &str, value: impl Into<Value>) {
        self.slot(path)
            .map_mut()
            .insert(key.to_owned(), value.into());
    }

    /// Removes a key from the map at `path`, and the map too if that empties it.
    fn take_key(&mut self, path: &str, key: &str) -> Option<Value> {
        let map = self.slot(path).map_mut();
        let taken = map.remove(key);
        if map.is_empty() {
            self.take_at(path);
        }
        taken
    }

    fn default_to(&mut self, path: &str, value: impl Into<Value>) {
        if !self.has(path) || *self.at(path) == "" {
            self.put(path, value);
        }
    }

    fn list_mut(&mut self, path: &str) -> &mut [Value] {
        if self.list(path).is_empty() {
            return &mut [];
        }
        self.slot(path)
            .as_array_mut()
            .map_or(&mut [], Vec::as_mut_slice)
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        keys(path).fold(self, |value, key| match value {
            Value::Array(items) => key
                .parse()
                .ok()
                .and_then(|index: usize| items.get(index))
                .unwrap_or(&Value::Null),
            _ => &value[key],
        })
    }

    fn slot(&mut self, path: &str) -> &mut Value {
        keys(path).fold(self, |value, key| {
            value.map_mut().entry(key).or_insert(Value::Null)
        })
    }

    fn map_mut(&mut self) -> &mut Map<String, Value> {
        match self {
            Value::Object(map) => map,
            other => {
                *other = Map::new().into();
                other.map_mut()
            }
        }
    }

    fn take_at(&mut self, path: &str) -> Option<Value> {
        let (parent, last) = path.rsplit_once('.').unwrap_or(("", path));
        keys(parent)
            .try_fold(self, |value, key| value.get_mut(key))?
            .as_object_mut()?
            .remove(last)
    }
}

fn keys(path: &str) -> impl Iterator<Item = &str> {
    // By bytes: splitting by characters took a tenth of a small run's time.
    let mut rest = path;
    std::iter::from_fn(move || {
        loop {
            let end = rest
                .bytes()
                .position(|byte| matches!(byte, b'.' | b'[' | b']'))
                .unwrap_or(rest.len());
            let key = &rest[..end];
            rest = rest.get(end + 1..).unwrap_or_default();
            if !key.is_empty() || rest.is_empty() {
                return Some(key).filter(|key| !key.is_empty());
            }
        }
    })
}

/// A string as it is, null as nothing, anything else as JSON.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Builds a map from paths and values, leaving out the nulls. Far smaller in wasm than `json!`.
pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fn fill(fields: &mut [(&str, Value)]) -> Value {
        let mut built = Value::Object(Map::new());
        for (path, value) in fields.iter_mut().filter(|(_, value)| !value.is_null()) {
            built.put(path, value.take());
        }
        built
    }
    fill(&mut { fields })
}

pub fn from_labels(labels: &Labels) -> Value {
    let mut map = Value::Null;
    labels
        .iter()
        .for_each(|(key, value)| map.put_key("", key, value.as_str()));
    map
}
