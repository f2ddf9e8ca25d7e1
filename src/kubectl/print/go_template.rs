//! The Go templates that tutorials use (fields, strings and `range`), rewritten as JSONPath.

use crate::kubectl::Outcome;

pub fn as_jsonpath(template: &str) -> Outcome<String> {
    let literal = |text: &str| {
        if text.is_empty() {
            String::new()
        } else {
            format!("{{{}}}", serde_json::Value::from(text))
        }
    };
    let mut pieces = template.split("{{");
    let mut jsonpath = literal(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (action, text) = piece
            .split_once("}}")
            .ok_or("the template has an unclosed {{")?;
        let action = action.trim();
        jsonpath += &match action.split_whitespace().collect::<Vec<_>>()[..] {
            _ if action.starts_with('"') || action == "end" => format!("{{{action}}}"),
            ["range", .., ":=", list] | ["range", list] if list.contains('.') => {
                format!("{{range {}[*]}}", field(list))
            }
            [path] if path.contains('.') => format!("{{{}}}", field(path)),
            _ => {
                return Err(format!(
                    "{{{{{action}}}}} is not supported. Supported: fields, strings, range and end"
                ));
            }
        };
        jsonpath += &literal(text);
    }
    Ok(jsonpath)
}

/// A variable stands for the item of the innermost `range`.
fn field(path: &str) -> &str {
    &path[path.find('.').unwrap_or(0)..]
}
