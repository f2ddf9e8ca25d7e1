//! Output templates: JSONPath, Go templates and custom columns. Their fields stay, and their literals are free text.

use super::stand_ins::{StandIns, is_stand_in};

/// A template in which code stands between braces.
pub fn rewrite(stand_ins: &mut StandIns, template: &str) -> String {
    let mut shared = String::new();
    let mut rest = template;
    while !rest.is_empty() {
        let (text, tail) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
        // `kubectl wait` puts the wanted value after an `=`.
        let value = text.strip_prefix('=').unwrap_or(text);
        shared += &text[..text.len() - value.len()];
        shared += &stand_ins.phrase(value);

        let (action, tail) = tail.split_at(action_length(tail));
        shared += &code(stand_ins, action);
        rest = tail;
    }
    shared
}

/// Paths, filters and quoted strings.
pub fn code(stand_ins: &mut StandIns, text: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let mut shared = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = if ['"', '\''].contains(&first) {
            let inside = rest[1..].split(first).next().unwrap_or_default();
            let length = (inside.len() + 2).min(rest.len());
            shared += &[
                &rest[..1],
                &stand_ins.phrase(inside),
                &rest[1 + inside.len()..length],
            ]
            .concat();
            length
        } else if in_word(first) {
            let word = rest.split(|c| !in_word(c)).next().unwrap_or_default();
            let is_field = shared.ends_with(['.', '$', '/']) && !is_stand_in(word);
            shared += &if is_field {
                word.to_owned()
            } else {
                stand_ins.phrase(word)
            };
            word.len()
        } else {
            shared.push(first);
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    shared
}

/// Up to and with the first closing brace outside quotes.
fn action_length(text: &str) -> usize {
    let mut quote = None;
    for (at, character) in text.char_indices() {
        match quote {
            Some(open) if open == character => quote = None,
            None if ['"', '\''].contains(&character) => quote = Some(character),
            None if character == '}' => {
                return text.len() - text[at..].trim_start_matches('}').len();
            }
            _ => {}
        }
    }
    text.len()
}
