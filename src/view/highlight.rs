//! Colours for one line of YAML or shell. It need only look right; the parsers decide what is right.

/// Classes and text, which together make up the line.
pub fn line(text: &str, is_script: bool) -> Vec<(&'static str, &str)> {
    let mut quote = None;
    let comment = text.char_indices().find(|(at, c)| {
        match quote {
            Some(open) => quote = (*c != open).then_some(open),
            None if "\"'".contains(*c)
                && text[..*at]
                    .chars()
                    .next_back()
                    .is_none_or(|before| !before.is_ascii_alphanumeric()) =>
            {
                quote = Some(*c)
            }
            None => {
                return *c == '#'
                    && text[..*at]
                        .chars()
                        .next_back()
                        .is_none_or(char::is_whitespace);
            }
        }
        false
    });
    let (code, comment) = text.split_at(comment.map_or(text.len(), |(at, _)| at));
    let (indent, rest) =
        code.split_at(code.len() - code.trim_start_matches([' ', '\t', '-']).len());
    let key_length = match is_script {
        true => rest.find(' ').or(Some(rest.len())),
        false => rest
            .find(": ")
            .or(rest.trim_end().strip_suffix(':').map(str::len)),
    };
    let (key, value) = rest.split_at(key_length.unwrap_or(0));
    let (colon, value) = value.split_at(usize::from(value.starts_with(':')));
    let is_number = !is_script && value.trim().trim_end_matches('%').parse::<u64>().is_ok();
    let parts = [
        ("", indent),
        ("key", key),
        ("", colon),
        (if is_number { "number" } else { "" }, value),
        ("comment", comment),
    ];
    parts
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .collect()
}
