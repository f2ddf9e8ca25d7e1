//! The Go templates that tutorials use (fields, strings and `range`), rewritten as JSONPath.

use crate::kubectl::{Error, Outcome};
use serde_json::Value;

/// `{{range .items}}<{{.name}}{{end}}` becomes `{range .items[*]}{"<"}{.name}{end}`.
pub fn as_jsonpath(template: &str) -> Outcome<String> {
    let mut pieces = template.split("{{");
    let mut jsonpath = literal(pieces.next().unwrap_or_default());
    for piece in pieces {
        let Some((go_action, text)) = piece.split_once("}}") else {
            return Err(Error::usage("the template has an unclosed {{"));
        };
        jsonpath += &format!("{{{}}}", action(go_action.trim())?);
        jsonpath += &literal(text);
    }
    Ok(jsonpath)
}

fn literal(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("{{{}}}", Value::from(text))
}

fn action(action: &str) -> Outcome<String> {
    if action.starts_with('"') || action == "end" {
        return Ok(action.to_owned());
    }

    let words: Vec<&str> = action.split_whitespace().collect();
    let translated = match words[..] {
        ["range", .., ":=", list] | ["range", list] => {
            field(list).map(|list| format!("range {list}[*]"))
        }
        [path] => field(path).map(str::to_owned),
        _ => None,
    };
    translated.ok_or_else(|| {
        Error::Unsupported(format!(
            "{{{{{action}}}}} is not supported. Supported: fields, strings, range and end"
        ))
    })
}

/// A variable stands for the item of the innermost `range`, so `$c.image` is `.image`.
fn field(path: &str) -> Option<&str> {
    Some(&path[path.find('.')?..])
}
