//! Colours for one line of YAML or shell. It need only look right; the parsers decide what is right.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Yaml,
    Shell,
}

/// A stretch of one colour. Plain text has no class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece<'a> {
    pub class: Option<&'static str>,
    pub text: &'a str,
}

/// The pieces that together make up the line. None is empty.
pub fn line(text: &str, language: Language) -> Vec<Piece<'_>> {
    let (code, comment) = text.split_at(comment_start(text).unwrap_or(text.len()));
    let rest = code.trim_start_matches([' ', '\t', '-']);
    let indent = &code[..code.len() - rest.len()];
    let (key, rest) = rest.split_at(key_length(rest, language));
    let (colon, value) = rest.split_at(usize::from(rest.starts_with(':')));

    let is_number =
        language == Language::Yaml && value.trim().trim_end_matches('%').parse::<u64>().is_ok();

    [
        (None, indent),
        (Some("key"), key),
        (None, colon),
        (is_number.then_some("number"), value),
        (Some("comment"), comment),
    ]
    .into_iter()
    .filter(|(_, text)| !text.is_empty())
    .map(|(class, text)| Piece { class, text })
    .collect()
}

/// The first `#` that begins a word outside quotes. An apostrophe within a word opens no quote.
fn comment_start(text: &str) -> Option<usize> {
    let mut open_quote = None;
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        match (open_quote, character) {
            (Some(quote), _) if character == quote => open_quote = None,
            (None, '"' | '\'') if !previous.is_ascii_alphanumeric() => open_quote = Some(character),
            (None, '#') if previous.is_whitespace() => return Some(at),
            _ => {}
        }
        previous = character;
    }
    None
}

/// The length of a mapping's key, or of a command's name.
fn key_length(code: &str, language: Language) -> usize {
    match language {
        Language::Shell => code.find(' ').unwrap_or(code.len()),
        Language::Yaml => code
            .find(": ")
            .or_else(|| code.trim_end().strip_suffix(':').map(str::len))
            .unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_numbers_and_comments_are_marked() {
        let cases = [
            (
                Language::Yaml,
                "  - port: 80 # web",
                "  - <key port>:<number  80 ><comment # web>",
            ),
            (Language::Yaml, "a: 'b # c'", "<key a>: 'b # c'"),
            (Language::Yaml, "a: it's # c", "<key a>: it's <comment # c>"),
            (Language::Shell, "sleep 5", "<key sleep> 5"),
        ];
        for (language, text, expected) in cases {
            let mark = |piece: Piece| match piece.class {
                Some(class) => format!("<{class} {}>", piece.text),
                None => piece.text.to_owned(),
            };
            let marked: String = line(text, language).into_iter().map(mark).collect();
            assert_eq!(marked, expected);
        }
    }
}
