//! Every field of the modelled kinds, from the table that `tools/schema.rs` generates.
//!
//! A line is a type and its `field:shape` pairs. A shape is `s`tring, `i`nt32, `l`ong, `b`ool, `q`uantity,
//! `x` (int or string), `*` (anything), `[` list of, `{` map of, or a type's name. After it, `@key` gives a
//! list's merge key, and `!` says that a patch keeps only the keys that it names.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::BTreeSet;

const SCHEMA: &str = include_str!("schema.txt");

#[derive(Clone, Copy, Default)]
pub struct Field {
    pub name: &'static str,
    pub shape: &'static str,
    pub merge_key: Option<&'static str>,
    pub retain_keys: bool,
}

struct Type {
    line: &'static str,
    fields: OnceCell<Vec<Field>>,
}

thread_local! {
    static TYPES: BTreeMap<&'static str, Type> = SCHEMA.lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(name, line)| (name, Type { line, fields: OnceCell::new() }))
        .collect();
    static FIELD_NAMES: BTreeSet<&'static str> = SCHEMA.split_whitespace().filter_map(parse).map(|field| field.name).collect();
}

fn parse(pair: &'static str) -> Option<Field> {
    let (name, rest) = pair.trim_end_matches('!').split_once(':')?;
    let (shape, merge_key) = rest
        .split_once('@')
        .map_or((rest, None), |(shape, key)| (shape, Some(key)));
    Some(Field {
        name,
        shape,
        merge_key,
        retain_keys: pair.ends_with('!'),
    })
}

fn with_fields<T>(owner: &str, read: impl FnOnce(&[Field]) -> T) -> T {
    TYPES.with(|types| match types.get(owner) {
        Some(known) => read(
            known
                .fields
                .get_or_init(|| known.line.split(' ').filter_map(parse).collect()),
        ),
        None => read(&[]),
    })
}

pub fn fields(owner: &str) -> Vec<Field> {
    with_fields(owner, <[Field]>::to_vec)
}

pub fn field(owner: &str, name: &str) -> Option<Field> {
    with_fields(owner, |fields| {
        fields.iter().find(|field| field.name == name).copied()
    })
}

/// The table's own copy of a name, if it is that of a whole object.
pub fn kind(name: &str) -> Option<&'static str> {
    field(name, "kind").and(field(name, "metadata"))?;
    SCHEMA
        .lines()
        .filter_map(|line| line.split(' ').next())
        .find(|known| *known == name)
}

/// Whether some type has a field of this name.
pub fn is_field_name(word: &str) -> bool {
    FIELD_NAMES.with(|names| names.contains(word))
}
