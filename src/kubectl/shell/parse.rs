//! A script's text as statements.

use super::syntax::{
    Command, DEEPEST, Join, Part, Pipeline, Redirect, Statement, SyntaxError, Unclosed, Word,
    is_name_character, literal,
};

type Parsed<T = ()> = Result<T, SyntaxError>;

/// An operator comes before any that it begins with.
const REDIRECTS: [(&str, Redirect); 5] = [
    ("<<", Redirect::Here),
    ("<", Redirect::Read),
    ("2>", Redirect::Errors),
    (">>", Redirect::Append),
    (">", Redirect::Write),
];

/// A statement with an error takes up one line, so the lines after it still run.
pub fn parse(script: &str) -> Vec<Statement> {
    let script = script.replace("\r\n", "\n");
    let mut rest = script.as_str();
    let mut line = 0;
    let mut statements = Vec::new();

    while let Some(first_line) = rest.split_inclusive('\n').next() {
        let mut taken = first_line;
        let content = first_line.trim();
        if !content.is_empty() && !content.starts_with('#') {
            // A line copied from a tutorial may begin with the prompt.
            let mut parser = Parser::new(rest.trim_start().trim_start_matches("$ "), 0);
            let chain = parser.chain();
            if chain.is_ok() {
                let unread = parser.after_bodies.unwrap_or(parser.rest);
                taken = &rest[..rest.len() - unread.len()];
            }
            statements.push(Statement {
                text: taken.trim().to_owned(),
                lines: line..line + taken.lines().count(),
                chain,
                background: parser.background,
                unfinished: parser.unfinished,
            });
        }

        line += taken.matches('\n').count();
        rest = &rest[taken.len()..];
    }
    statements
}

struct Parser<'a> {
    rest: &'a str,
    /// What follows the here-documents read so far.
    after_bodies: Option<&'a str>,
    /// How many `$(` are open.
    depth: usize,
    background: bool,
    unfinished: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Quoted,
}

/// What the operator and the word after it say about a here-document.
struct HereDocument<'a> {
    end: &'a str,
    /// The end word is quoted, so nothing in the body expands.
    is_literal: bool,
    /// `<<-`.
    strips_tabs: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, depth: usize) -> Self {
        Self {
            rest: text,
            after_bodies: None,
            depth,
            background: false,
            unfinished: false,
        }
    }

    /// Moves past `token`, if it comes next.
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|c| !test(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\u{a0}") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_while(|c| c != '\n');
        }
    }

    fn unclosed<T>(&mut self, what: Unclosed) -> Parsed<T> {
        self.unfinished = true;
        Err(SyntaxError::Unclosed(what))
    }

    fn chain(&mut self) -> Parsed<Vec<(Join, Pipeline)>> {
        let mut chain = Vec::new();
        let mut join = Join::Always;
        loop {
            chain.push((join, self.pipeline()?));

            join = if self.eat("&&") {
                Join::OnSuccess
            } else if self.eat("||") {
                Join::OnFailure
            } else {
                Join::Always
            };
            self.background = self.eat("&");
            let is_separated = join != Join::Always || (!self.background && self.eat(";"));

            self.skip_blanks();
            let is_at_end = self.eat("\n") || self.rest.is_empty();
            if is_at_end && join == Join::Always {
                return Ok(chain);
            }
            if !is_separated {
                let rest = self.rest.lines().next().unwrap_or_default();
                return Err(SyntaxError::Unexpected(rest.to_owned()));
            }
        }
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut pipeline = vec![self.command()?];
        while !self.rest.starts_with("||") && self.eat("|") {
            self.skip_blanks();
            self.eat("\n");
            pipeline.push(self.command()?);
        }
        Ok(pipeline)
    }

    fn command(&mut self) -> Parsed<Command> {
        let mut command = Command::default();
        loop {
            self.skip_blanks();
            if let Some(redirect) = self.redirect()? {
                command.redirects.push(redirect);
                continue;
            }

            let word = self.word()?;
            if word.is_empty() {
                break;
            }
            command.words.push(word);
        }

        if command.words.is_empty() {
            return Err(SyntaxError::MissingCommand);
        }
        Ok(command)
    }

    fn redirect(&mut self) -> Parsed<Option<(Redirect, Word)>> {
        if self.eat("2>&1") {
            return Ok(Some((Redirect::Errors, vec![Part::Text("&1".to_owned())])));
        }
        let Some((operator, redirect)) = REDIRECTS
            .into_iter()
            .find(|(operator, _)| self.eat(operator))
        else {
            return Ok(None);
        };

        let strips_tabs = redirect == Redirect::Here && self.eat("-");
        self.skip_blanks();
        let is_literal = self.rest.starts_with(['\'', '"', '\\']);
        let target = self.word()?;
        if target.is_empty() {
            return Err(SyntaxError::MissingTarget { operator });
        }

        let word = match (redirect, literal(&target)) {
            (Redirect::Here, Some(end)) => self.here_document(HereDocument {
                end,
                is_literal,
                strips_tabs,
            })?,
            _ => target,
        };
        Ok(Some((redirect, word)))
    }

    /// Reads a body from below the current line, or below the last body.
    fn here_document(&mut self, document: HereDocument) -> Parsed<Word> {
        let next_line = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
        let mut rest = self.after_bodies.unwrap_or(next_line);
        let mut body = String::new();
        loop {
            let Some(line) = rest.split_inclusive('\n').next() else {
                let end = document.end.to_owned();
                return self.unclosed(Unclosed::HereDocument { end });
            };
            rest = &rest[line.len()..];
            if line.trim() == document.end {
                break;
            }
            body += if document.strips_tabs {
                line.trim_start_matches('\t')
            } else {
                line
            };
        }
        self.after_bodies = Some(rest);

        if document.is_literal {
            return Ok(vec![Part::Text(body)]);
        }
        let mut word = Word::new();
        Parser::new(&body, self.depth).expandable(&mut word, None)?;
        Ok(word)
    }

    /// Empty if no word comes next.
    fn word(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        while !self.rest.starts_with(|c| " \t\n\u{a0}|&;<>)".contains(c)) {
            match self.next() {
                None => break,
                Some('\'') => {
                    let Some((text, rest)) = self.rest.split_once('\'') else {
                        return self.unclosed(Unclosed::SingleQuote);
                    };
                    push_text(&mut word, text);
                    self.rest = rest;
                }
                Some('"') => self.expandable(&mut word, Some('"'))?,
                Some('\\') => match self.next() {
                    None => return self.unclosed(Unclosed::Backslash),
                    Some('\n') => {}
                    Some(c) => push_char(&mut word, c),
                },
                Some('$') => self.expansion(&mut word, Quoting::Bare)?,
                Some('`') => return Err(SyntaxError::Backquote),
                Some('(') => return Err(SyntaxError::Subshell),
                Some('‘' | '’' | '“' | '”') => return Err(SyntaxError::CurlyQuote),
                Some('–' | '—') if word.is_empty() => return Err(SyntaxError::LongDash),
                Some(c) => push_char(&mut word, c),
            }
        }
        Ok(word)
    }

    /// Text in which only `$` and `\` are special, up to `end` or the end of the input.
    fn expandable(&mut self, word: &mut Word, end: Option<char>) -> Parsed {
        let can_be_escaped = |c| "$\\`".contains(c) || Some(c) == end;

        // Even `""` is a word.
        push_text(word, "");
        loop {
            match self.next() {
                next if next == end => return Ok(()),
                None => return self.unclosed(Unclosed::DoubleQuote),
                Some('$') => self.expansion(word, Quoting::Quoted)?,
                Some('\\') if self.eat("\n") => {}
                Some('\\') if self.rest.starts_with(can_be_escaped) => {
                    push_char(word, self.next().unwrap_or_default());
                }
                Some(c) => push_char(word, c),
            }
        }
    }

    /// What follows a `$`.
    fn expansion(&mut self, word: &mut Word, quoting: Quoting) -> Parsed {
        let quoted = quoting == Quoting::Quoted;
        if self.eat("(") {
            let pipeline = self.substitution()?;
            word.push(Part::Output { pipeline, quoted });
            return Ok(());
        }

        let is_braced = self.eat("{");
        let name = self.take_while(is_name_character);
        if is_braced && !self.eat("}") {
            return Err(SyntaxError::ParameterExpansion);
        }

        let name = if name.is_empty() && self.eat("?") {
            "?"
        } else {
            name
        };
        if name.is_empty() {
            push_char(word, '$');
        } else {
            let name = name.to_owned();
            word.push(Part::Variable { name, quoted });
        }
        Ok(())
    }

    /// What follows a `$(`.
    fn substitution(&mut self) -> Parsed<Pipeline> {
        if self.depth == DEEPEST {
            return Err(SyntaxError::TooDeep);
        }
        self.depth += 1;
        let pipeline = self.pipeline()?;
        self.depth -= 1;

        if !self.eat(")") {
            return self.unclosed(Unclosed::Substitution);
        }
        Ok(pipeline)
    }
}

fn push_text(word: &mut Word, text: &str) {
    match word.last_mut() {
        Some(Part::Text(last)) => last.push_str(text),
        _ => word.push(Part::Text(text.to_owned())),
    }
}

fn push_char(word: &mut Word, c: char) {
    push_text(word, c.encode_utf8(&mut [0; 4]));
}
