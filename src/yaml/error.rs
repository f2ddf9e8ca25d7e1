//! Why a text is not YAML, put in terms of the mistake that its author most likely made.

use crate::model::{limits, text::grouped};
use std::fmt;
use std::ops::Range;

/// Its `Display` gives the cause without the line.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    /// Counted from 1.
    pub line: usize,
    pub cause: SyntaxCause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SyntaxCause {
    /// An object was expected, and the text has no document.
    Empty,
    TooLong,
    TooDeep,
    AliasesTooLarge,
    RecursiveAlias,
    MissingSeparator,
    EndsEarly,
    KeyIsCollection,
    MergeOfNonMap,
    UnrenderedTemplate,
    MarkdownFence,
    NoBreakSpaceAfterColon,
    NoBreakSpaceIndent,
    TabIndent,
    KeyWithoutColon,
    /// The parser's own account.
    Parser(String),
}

impl SyntaxError {
    pub fn new(line: usize, cause: SyntaxCause) -> Self {
        Self { line, cause }
    }

    /// The error for a failure at byte `offset`. A common slip in the document is blamed in place of `cause`.
    pub(super) fn explain(
        text: &str,
        document: Range<usize>,
        offset: usize,
        cause: SyntaxCause,
    ) -> Self {
        let at = |offset, cause| Self::new(line_at(text, offset), cause);
        let source = &text[document.clone()];
        let offset = offset.min(document.start + source.trim_end().len());

        let line_start = text[..offset].rfind('\n').map_or(0, |index| index + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];

        if let Some(action) = template_action(source) {
            at(document.start + action, SyntaxCause::UnrenderedTemplate)
        } else if line.starts_with("```") {
            at(offset, SyntaxCause::MarkdownFence)
        } else if let Some(colon) = source.find(":\u{a0}") {
            at(document.start + colon, SyntaxCause::NoBreakSpaceAfterColon)
        } else if indent.contains('\t') {
            at(offset, SyntaxCause::TabIndent)
        } else if indent.contains('\u{a0}') {
            at(offset, SyntaxCause::NoBreakSpaceIndent)
        } else if cause.is_about_a_key()
            && let Some(key) = half_typed_key(text, document.start..line_start + line.len())
        {
            at(key, SyntaxCause::KeyWithoutColon)
        } else {
            at(offset, cause)
        }
    }
}

impl SyntaxCause {
    /// saphyr's errors have no kinds, so its message is all that there is to go by.
    fn is_about_a_key(&self) -> bool {
        let Self::Parser(message) = self else {
            return false;
        };
        message.contains("simple key") || message.contains("mapping values")
    }
}

/// The line, counted from 1, that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    1 + before.filter(|byte| *byte == b'\n').count()
}

/// A `{{` that opens a line or a value, which is how Helm's actions stand in a manifest.
fn template_action(text: &str) -> Option<usize> {
    let mut openings = text.match_indices("{{").map(|(index, _)| index);
    openings.find(|index| {
        let before = text[..*index].trim_end_matches(' ');
        before.is_empty() || before.ends_with(['\n', ':', '-'])
    })
}

/// A half-typed key makes the parser stumble on the line after it. Finds the start of the key's own line.
fn half_typed_key(text: &str, parsed: Range<usize>) -> Option<usize> {
    let mut start = parsed.end;
    let lines = text.get(parsed)?.split_inclusive('\n').rev().map(|line| {
        start -= line.len();
        (start, line.trim())
    });

    lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .take(2)
        .find(|(_, line)| !line.contains(": ") && !line.ends_with(':') && !line.starts_with('-'))
        .map(|(start, _)| start)
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.cause.fmt(out)
    }
}

impl fmt::Display for SyntaxCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => out.write_str("the text holds no object"),
            Self::TooLong => {
                let limit = grouped(limits::TEXT_BYTES as u64);
                write!(out, "the text is over the limit of {limit} bytes")
            }
            Self::TooDeep => write!(
                out,
                "nesting is over the limit of {} levels",
                limits::NESTING
            ),
            Self::AliasesTooLarge => {
                let limit = grouped(limits::ALIAS_BYTES as u64);
                write!(out, "aliases expand past the limit of {limit} bytes")
            }
            Self::RecursiveAlias => out.write_str("an alias holds itself"),
            Self::MissingSeparator => out.write_str("expected `---` before this"),
            Self::EndsEarly => out.write_str("the document ends too early"),
            Self::KeyIsCollection => out.write_str("a key must be plain text"),
            Self::MergeOfNonMap => out.write_str("`<<` needs a map or a list of maps"),
            Self::UnrenderedTemplate => out.write_str(
                "this is an unrendered template ({{ … }}). \
                 Render it first, such as with `helm template`",
            ),
            Self::MarkdownFence => {
                out.write_str("this is a Markdown fence. Leave out the lines of backquotes")
            }
            Self::NoBreakSpaceAfterColon => out
                .write_str("a no-break space follows the colon, and YAML allows only a plain one"),
            Self::NoBreakSpaceIndent => out
                .write_str("a no-break space indents this line, and YAML allows only plain spaces"),
            Self::TabIndent => {
                out.write_str("a tab indents this line, and YAML allows only spaces")
            }
            Self::KeyWithoutColon => {
                out.write_str("this line needs the form `key: value`, with a space after the colon")
            }
            Self::Parser(message) => out.write_str(message),
        }
    }
}
