//! A script's text as statements.

const DEEPEST: usize = 8;

/// One line of a script, with the lines that a backslash, a quote or a here-document adds to it.
#[derive(Clone, Debug)]
pub struct Statement {
    pub text: String,
    /// Counted from 0; the end is exclusive.
    pub lines: std::ops::Range<usize>,
    pub chain: Result<Vec<(Join, Pipeline)>, String>,
    /// It ends in `&`.
    pub background: bool,
    /// More text would complete it.
    pub unfinished: bool,
}

impl Statement {
    /// How long it sleeps, if it is one `sleep` in the foreground with a literal duration and nothing else.
    pub fn plain_sleep(&self) -> Option<crate::model::Millis> {
        let [(_, pipeline)] = self.chain.as_deref().ok()? else {
            return None;
        };
        let [command] = pipeline.as_slice() else {
            return None;
        };
        let [name, duration] = command.words.as_slice() else {
            return None;
        };
        if self.background || !command.redirects.is_empty() || super::literal(name)? != "sleep" {
            return None;
        }
        crate::model::time::parse_duration(super::literal(duration)?)
    }
}

/// When a pipeline runs, given the exit code of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Join {
    Always,
    OnSuccess,
    OnFailure,
}

pub type Pipeline = Vec<Command>;
pub type Word = Vec<Part>;

#[derive(Clone, Debug, Default)]
pub struct Command {
    pub words: Vec<Word>,
    pub redirects: Vec<(Redirect, Word)>,
}

impl Command {
    /// Its `NAME=value` words, if setting variables is all that it does.
    pub fn assignments(&self) -> Option<&[Word]> {
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let is_assignment = |word: &Word| match word.first() {
            Some(Part::Text(text)) => text.split_once('=').is_some_and(|(name, _)| is_name(name)),
            _ => false,
        };
        Some(self.without_export()).filter(|words| words.iter().all(is_assignment))
    }

    /// Its words, less a leading `export`, which changes nothing in this shell.
    pub fn without_export(&self) -> &[Word] {
        let exports = matches!(self.words[0].as_slice(), [Part::Text(word)] if word == "export");
        &self.words[usize::from(exports)..]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redirect {
    Write,
    Append,
    Errors,
    Read,
    /// The word is the document's text.
    Here,
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Variable { name: String, quoted: bool },
    Output { pipeline: Pipeline, quoted: bool },
}

pub fn parse(script: &str) -> Vec<Statement> {
    let script = script.replace("\r\n", "\n");
    let (mut rest, mut line, mut statements) = (script.as_str(), 0, Vec::new());
    while let Some(first) = rest.split_inclusive('\n').next() {
        let mut length = first.len();
        if !first.trim().is_empty() && !first.trim().starts_with('#') {
            let mut parser = Parser {
                rest: rest.trim_start().trim_start_matches("$ "),
                bodies: None,
                background: false,
                unfinished: false,
            };
            let chain = parser.chain();
            if chain.is_ok() {
                length = rest.len() - parser.bodies.unwrap_or(parser.rest).len();
            }
            let text = rest[..length].trim().to_owned();
            let lines = line..line + rest[..length].lines().count();
            statements.push(Statement {
                text,
                lines,
                chain,
                background: parser.background,
                unfinished: parser.unfinished,
            });
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    statements
}

struct Parser<'a> {
    rest: &'a str,
    /// What follows the here-documents read so far.
    bodies: Option<&'a str>,
    background: bool,
    unfinished: bool,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn next(&mut self) -> Option<char> {
        self.rest
            .chars()
            .next()
            .inspect(|c| self.rest = &self.rest[c.len_utf8()..])
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\u{a0}") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
    }

    fn unclosed<T>(&mut self, what: &str) -> Result<T, String> {
        self.unfinished = true;
        Err(format!("{what} is not closed"))
    }

    fn chain(&mut self) -> Result<Vec<(Join, Pipeline)>, String> {
        let (mut chain, mut join) = (Vec::new(), Join::Always);
        loop {
            chain.push((join, self.pipeline(0)?));
            join = if self.eat("&&") {
                Join::OnSuccess
            } else if self.eat("||") {
                Join::OnFailure
            } else {
                Join::Always
            };
            self.background = self.eat("&");
            let is_separated = join != Join::Always || !self.background && self.eat(";");
            self.skip_blanks();
            let is_at_end = self.eat("\n") || self.rest.is_empty();
            if is_at_end && join == Join::Always {
                return Ok(chain);
            } else if !is_separated {
                return Err(format!(
                    "unexpected `{}`",
                    self.rest.lines().next().unwrap_or_default()
                ));
            }
        }
    }

    fn pipeline(&mut self, depth: usize) -> Result<Pipeline, String> {
        if depth > DEEPEST {
            return Err(format!("$(…) nests past the limit of {DEEPEST} levels"));
        }
        let mut pipeline = vec![self.command(depth)?];
        while !self.rest.starts_with("||") && self.eat("|") {
            self.skip_blanks();
            self.eat("\n");
            pipeline.push(self.command(depth)?);
        }
        Ok(pipeline)
    }

    fn command(&mut self, depth: usize) -> Result<Command, String> {
        const REDIRECTS: [(&str, Redirect); 5] = [
            ("<<", Redirect::Here),
            ("<", Redirect::Read),
            ("2>", Redirect::Errors),
            (">>", Redirect::Append),
            (">", Redirect::Write),
        ];
        let mut command = Command::default();
        loop {
            self.skip_blanks();
            if self.eat("2>&1") {
                command
                    .redirects
                    .push((Redirect::Errors, vec![Part::Text("&1".to_owned())]));
            } else if let Some((token, redirect)) =
                REDIRECTS.into_iter().find(|(token, _)| self.eat(token))
            {
                let strips_tabs = redirect == Redirect::Here && self.eat("-");
                self.skip_blanks();
                let (is_quoted, word) =
                    (self.rest.starts_with(['\'', '"', '\\']), self.word(depth)?);
                match (redirect, word.as_slice()) {
                    (_, []) => return Err(format!("`{token}` needs a word after it")),
                    (Redirect::Here, [Part::Text(end)]) => command
                        .redirects
                        .push((redirect, self.here(end, is_quoted, strips_tabs, depth)?)),
                    _ => command.redirects.push((redirect, word)),
                }
            } else {
                match self.word(depth)? {
                    word if !word.is_empty() => command.words.push(word),
                    _ if command.words.is_empty() => return Err("a command is missing".to_owned()),
                    _ => return Ok(command),
                }
            }
        }
    }

    fn here(
        &mut self,
        end: &str,
        is_literal: bool,
        strips_tabs: bool,
        depth: usize,
    ) -> Result<Word, String> {
        let mut rest = self
            .bodies
            .or(self.rest.split_once('\n').map(|(_, rest)| rest))
            .unwrap_or_default();
        let mut body = String::new();
        loop {
            let Some(line) = rest.split_inclusive('\n').next() else {
                return self.unclosed(&format!("the here-document that ends at {end}"));
            };
            rest = &rest[line.len()..];
            if line.trim() == end {
                break;
            }
            body += if strips_tabs {
                line.trim_start_matches('\t')
            } else {
                line
            };
        }
        self.bodies = Some(rest);
        let mut word = vec![Part::Text(if is_literal {
            body.clone()
        } else {
            String::new()
        })];
        if !is_literal {
            Parser {
                rest: &body,
                bodies: None,
                background: false,
                unfinished: false,
            }
            .expandable(&mut word, None, depth)?;
        }
        Ok(word)
    }

    fn word(&mut self, depth: usize) -> Result<Word, String> {
        let mut word = Word::new();
        while !self.rest.starts_with(|c| " \t\n\u{a0}|&;<>)".contains(c)) {
            match self.next() {
                None => break,
                Some('\'') => {
                    let Some((text, rest)) = self.rest.split_once('\'') else {
                        return self.unclosed("a ' quote");
                    };
                    push(&mut word, text);
                    self.rest = rest;
                }
                Some('"') => self.expandable(&mut word, Some('"'), depth)?,
                Some('\\') => match self.next() {
                    None => return self.unclosed("a line that ends in \\"),
                    Some('\n') => {}
                    Some(c) => push(&mut word, c.encode_utf8(&mut [0; 4])),
                },
                Some('$') => self.dollar(&mut word, false, depth)?,
                Some('`') => return Err("backquotes are not supported: use $(…)".to_owned()),
                Some('(') => {
                    return Err("subshells are not supported; put the word in quotes if the ( is part of it".to_owned());
                }
                Some('‘' | '’' | '“' | '”') => {
                    return Err("this line has curly quotes: type plain ' or \" instead".to_owned());
                }
                Some('–' | '—') if word.is_empty() => {
                    return Err("this line has a long dash: type - or -- instead".to_owned());
                }
                Some(c) => push(&mut word, c.encode_utf8(&mut [0; 4])),
            }
        }
        Ok(word)
    }

    /// Text in which only `$` and `\` are special, up to `end` or the end of the input.
    fn expandable(
        &mut self,
        word: &mut Word,
        end: Option<char>,
        depth: usize,
    ) -> Result<(), String> {
        push(word, "");
        loop {
            match self.next() {
                next if next == end => return Ok(()),
                None => return self.unclosed("a \" quote"),
                Some('$') => self.dollar(word, true, depth)?,
                Some('\\') if self.eat("\n") => {}
                Some('\\')
                    if self
                        .rest
                        .starts_with(|c| "$\\`".contains(c) || Some(c) == end) =>
                {
                    push(
                        word,
                        self.next().unwrap_or_default().encode_utf8(&mut [0; 4]),
                    );
                }
                Some(c) => push(word, c.encode_utf8(&mut [0; 4])),
            }
        }
    }

    fn dollar(&mut self, word: &mut Word, quoted: bool, depth: usize) -> Result<(), String> {
        if self.eat("(") {
            word.push(Part::Output {
                pipeline: self.pipeline(depth + 1)?,
                quoted,
            });
            return if self.eat(")") {
                Ok(())
            } else {
                self.unclosed("a $(")
            };
        }
        let braced = self.eat("{");
        let (name, rest) = self.rest.split_at(
            self.rest
                .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                .unwrap_or(self.rest.len()),
        );
        self.rest = rest;
        match name {
            _ if braced && !self.eat("}") => {
                return Err("only plain ${NAME} is supported".to_owned());
            }
            "" if self.eat("?") => word.push(Part::Variable {
                name: "?".to_owned(),
                quoted,
            }),
            "" => push(word, "$"),
            _ => word.push(Part::Variable {
                name: name.to_owned(),
                quoted,
            }),
        }
        Ok(())
    }
}

fn push(word: &mut Word, text: &str) {
    match word.last_mut() {
        Some(Part::Text(last)) => last.push_str(text),
        _ => word.push(Part::Text(text.to_owned())),
    }
}
