//! Reading and writing JSON by dotted paths. Keys that hold dots are reached by indexing.

use crate::model::Labels;
use crate::model::order;
use serde_json::{Map, Value};

/// A path is such as `spec.containers[0].image`, and the empty path is the value itself.
/// Where a value is absent or of another type, a reader gives an empty one.
pub trait Json {
    /// Null where the path leads nowhere.
    fn at(&self, path: &str) -> &Value;

    /// Makes the maps along the path, replacing whatever else is in the way.
    fn slot(&mut self, path: &str) -> &mut Value;

    /// Becomes an empty map first, if it is anything else.
    fn map_mut(&mut self) -> &mut Map<String, Value>;

    /// Removes the last key of the path.
    fn take_at(&mut self, path: &str) -> Option<Value>;

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// As [`Json::text`], copied.
    fn owned(&self, path: &str) -> String {
        self.text(path).to_owned()
    }

    /// Whether there is a value other than null.
    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    fn flag(&self, path: &str) -> bool {
        self.at(path).as_bool() == Some(true)
    }

    /// A whole number from 0 up to the greatest of Kubernetes' `int32`.
    fn number(&self, path: &str) -> u32 {
        self.at(path)
            .as_u64()
            .map_or(0, |number| number.min(i32::MAX as u64) as u32)
    }

    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// A list's items, each as [`plain`] gives it.
    fn texts(&self, path: &str) -> Vec<String> {
        self.list(path).iter().map(plain).collect()
    }

    /// A map's pairs, in the order of their keys.
    fn entries(&self, path: &str) -> Vec<(&String, &Value)> {
        self.at(path).as_object().into_iter().flatten().collect()
    }

    /// A map, with its values as [`plain`] gives them.
    fn labels(&self, path: &str) -> Labels {
        self.entries(path)
            .into_iter()
            .map(|(key, value)| (key.clone(), plain(value)))
            .collect()
    }

    /// Sets a value, making the maps that lead to it.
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

    /// Sets a value that is absent or an empty string.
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

/// The keys and indexes of a path. It goes by bytes, since splitting by characters took a tenth of a small run's time.
fn keys(path: &str) -> impl Iterator<Item = &str> {
    let is_separator = |byte: u8| matches!(byte, b'.' | b'[' | b']');
    let mut rest = path;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let end = rest.bytes().position(is_separator).unwrap_or(rest.len());
            let key = &rest[..end];
            rest = rest.get(end + 1..).unwrap_or_default();
            if !key.is_empty() {
                return Some(key);
            }
        }
        None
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

/// Builds a map from paths and values. Unlike `json!`, it leaves out the nulls, as the API server does.
pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let mut built = Value::Object(Map::new());
    for (path, value) in fields {
        if !value.is_null() {
            built.put(path, value);
        }
    }
    built
}

/// Null if there are none, so that [`object`] leaves them out.
pub fn from_labels(labels: &Labels) -> Value {
    if labels.is_empty() {
        return Value::Null;
    }
    let pairs = labels
        .iter()
        .map(|(key, value)| (key.clone(), value.as_str().into()));
    Value::Object(order::inserted(pairs))
}
