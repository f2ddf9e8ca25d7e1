//! Statements back to text. Every word is quoted afresh, and comments are gone.

use super::quote;
use super::syntax::{Command, Join, Part, Pipeline, Redirect, Word, literal};

/// The shell that will read the text.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Playground,
    /// Takes here-strings, which no content can end early.
    Bash,
}

/// Writes one statement.
pub struct Writer {
    dialect: Dialect,
    /// The here-documents that must follow the line.
    bodies: String,
}

impl Writer {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            bodies: String::new(),
        }
    }

    /// A whole statement, with its last newline.
    pub fn statement(mut self, chain: &[(Join, Pipeline)], background: bool) -> String {
        let mut line = String::new();
        for (join, pipeline) in chain {
            line += match join {
                _ if line.is_empty() => "",
                Join::Always => "; ",
                Join::OnSuccess => " && ",
                Join::OnFailure => " || ",
            };
            line += &self.pipeline(pipeline);
        }

        line += if background { " &\n" } else { "\n" };
        line + &self.bodies
    }

    pub fn word(&mut self, word: &Word) -> String {
        let part = |part: &Part| match part {
            Part::Text(text) if text.is_empty() && word.len() > 1 => String::new(),
            Part::Text(text) => quote(text),
            Part::Variable { quoted: true, .. } | Part::Output { quoted: true, .. } => {
                format!("\"{}\"", self.expandable(part))
            }
            _ => self.expandable(part),
        };
        word.iter().map(part).collect()
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> String {
        pipeline
            .iter()
            .map(|command| self.command(command))
            .collect::<Vec<_>>()
            .join(" | ")
    }

    fn command(&mut self, command: &Command) -> String {
        let mut words: Vec<String> = command.words.iter().map(|word| self.word(word)).collect();
        if let Some(name) = words.first_mut().filter(|name| *name == "k") {
            *name = "kubectl".to_owned();
        }

        for (redirect, target) in &command.redirects {
            words.push(match redirect {
                Redirect::Here if self.dialect == Dialect::Playground => self.here_document(target),
                Redirect::Here => format!("<<< {}", self.word(target)),
                Redirect::Read => format!("< {}", self.word(target)),
                Redirect::Write => format!("> {}", self.word(target)),
                Redirect::Append => format!(">> {}", self.word(target)),
                Redirect::Errors if literal(target) == Some("&1") => "2>&1".to_owned(),
                Redirect::Errors => format!("2>{}", self.word(target)),
            });
        }
        words.join(" ")
    }

    /// A part as it is written where only `$` and `\` are special.
    fn expandable(&mut self, part: &Part) -> String {
        match part {
            Part::Text(text) => text
                .replace('\\', "\\\\")
                .replace('$', "\\$")
                .replace('`', "\\`"),
            Part::Variable { name, .. } if name == "?" => "$?".to_owned(),
            Part::Variable { name, .. } => format!("${{{name}}}"),
            Part::Output { pipeline, .. } => format!("$({})", self.pipeline(pipeline)),
        }
    }

    /// Queues the body, and gives the operator that reads it.
    fn here_document(&mut self, content: &Word) -> String {
        let mut body = match literal(content) {
            Some(text) => text.to_owned(),
            None => content.iter().map(|part| self.expandable(part)).collect(),
        };
        if !body.is_empty() && !body.ends_with('\n') {
            body.push('\n');
        }

        let mut end = "EOF".to_owned();
        while body.lines().any(|line| line.trim() == end) {
            end.push('_');
        }
        self.bodies += &format!("{body}{end}\n");
        if literal(content).is_some() {
            format!("<<'{end}'")
        } else {
            format!("<<{end}")
        }
    }
}
