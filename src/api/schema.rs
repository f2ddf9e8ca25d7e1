//! Every field of the modelled kinds, from the table that `tools/schema.rs` generates.
//!
//! A line is a type and its `field:shape` pairs. A shape is `s`tring, `i`nt32, `l`ong, `b`ool, `q`uantity,
//! `x` (int or string), `*` (anything), `[` list of, `{` map of, or a type's name. After it, `@key` gives a
//! list's merge key, and `!` says that a patch keeps only the keys that it names.

use std::collections::{BTreeSet, HashMap};
use std::sync::{LazyLock, OnceLock};

const SCHEMA: &str = include_str!("schema.txt");

static TYPES: LazyLock<HashMap<&str, Type>> = LazyLock::new(|| {
    let lines = SCHEMA.lines().filter_map(|line| line.split_once(' '));
    lines.map(|(name, line)| (name, Type::new(line))).collect()
});

static FIELD_NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let fields = SCHEMA.split_whitespace().filter_map(Field::parse);
    fields.map(|field| field.name).collect()
});

/// A line of the table, which is parsed when it is first needed.
struct Type {
    line: &'static str,
    fields: OnceLock<Vec<Field>>,
}

impl Type {
    fn new(line: &'static str) -> Self {
        Self {
            line,
            fields: OnceLock::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    /// In the table's notation.
    pub shape: &'static str,
    pub merge_key: Option<&'static str>,
    pub retain_keys: bool,
}

/// The outermost layer of a shape. Lists and maps hold the notation for what is in them.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Any,
    String,
    Int32,
    Int64,
    Bool,
    Quantity,
    IntOrString,
    List(&'static str),
    Map(&'static str),
    /// A type of the table, by name.
    Object(&'static str),
}

impl Shape {
    pub fn parse(notation: &'static str) -> Self {
        match notation.as_bytes() {
            b"*" => Self::Any,
            b"s" => Self::String,
            b"i" => Self::Int32,
            b"l" => Self::Int64,
            b"b" => Self::Bool,
            b"q" => Self::Quantity,
            b"x" => Self::IntOrString,
            [b'[', ..] => Self::List(&notation[1..]),
            [b'{', ..] => Self::Map(&notation[1..]),
            _ => Self::Object(notation),
        }
    }
}

impl Field {
    /// Stands for a field that the table lacks.
    pub const UNTYPED: Self = Self {
        name: "",
        shape: "*",
        merge_key: None,
        retain_keys: false,
    };

    fn parse(pair: &'static str) -> Option<Self> {
        let (name, rest) = pair.trim_end_matches('!').split_once(':')?;
        let (shape, merge_key) = match rest.split_once('@') {
            Some((shape, key)) => (shape, Some(key)),
            None => (rest, None),
        };
        Some(Self {
            name,
            shape,
            merge_key,
            retain_keys: pair.ends_with('!'),
        })
    }

    /// The shape of its items if it is a list, and otherwise its own.
    pub fn item_shape(self) -> &'static str {
        self.shape.trim_start_matches('[')
    }
}

/// The fields of a type. A type that the table lacks has none.
pub fn fields(owner: &str) -> &'static [Field] {
    let Some(Type { line, fields }) = TYPES.get(owner) else {
        return &[];
    };
    fields.get_or_init(|| line.split(' ').filter_map(Field::parse).collect())
}

pub fn field(owner: &str, name: &str) -> Option<Field> {
    fields(owner)
        .iter()
        .find(|field| field.name == name)
        .copied()
}

/// The table's own copy of a name, if it is that of a whole object.
pub fn kind(name: &str) -> Option<&'static str> {
    let (known, _) = TYPES.get_key_value(name)?;
    let is_object = field(name, "kind").is_some() && field(name, "metadata").is_some();
    is_object.then_some(known)
}

/// Whether some type has a field of this name.
pub fn is_field_name(word: &str) -> bool {
    FIELD_NAMES.contains(word)
}
