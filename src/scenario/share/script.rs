//! Scripts, written afresh from their parsed form.
//!
//! A variable that holds plain text is put in where it is used, since only its use says whether the text may stay.

use super::manifest;
use super::stand_ins::{HOLES, StandIns, is_hole};
use crate::api::allowed::Place;
use crate::kubectl::shell::{
    self, Command, Dialect, Join, Part, Pipeline, Redirect, Statement, Word, Writer,
};
use crate::model::limits;
use crate::scenario::Scenario;
use std::collections::BTreeMap;

pub struct Rewriter<'a> {
    pub scenario: &'a Scenario,
    pub stand_ins: &'a mut StandIns,
    /// The files that are used as patches, each with the root of what it changes.
    pub patch_files: BTreeMap<String, Place>,
    /// The variables whose text is known without a run.
    variables: BTreeMap<String, String>,
    /// Bounded, since a script can double a variable on every line.
    inlined_bytes: usize,
}

/// What only the run can expand in one command. In its words, a character of [`HOLES`] stands for each.
#[derive(Default)]
pub struct Holes(Vec<Part>);

impl Holes {
    fn add(&mut self, part: &Part) -> Option<char> {
        let mut all = HOLES;
        let hole = all.nth(self.0.len())?;
        self.0.push(part.clone());
        Some(hole)
    }

    pub fn get(&self, hole: char) -> Option<&Part> {
        self.0
            .get(u32::from(hole).checked_sub(u32::from(*HOLES.start()))? as usize)
    }
}

/// Whether a command is sure to have run before the next one.
#[derive(Clone, Copy, PartialEq)]
enum Runs {
    Always,
    Perhaps,
}

/// Whether an unquoted variable breaks into words at white space.
#[derive(Clone, Copy, PartialEq)]
enum Splitting {
    Words,
    None,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        scenario: &'a Scenario,
        stand_ins: &'a mut StandIns,
        patch_files: BTreeMap<String, Place>,
    ) -> Self {
        Self {
            scenario,
            stand_ins,
            patch_files,
            variables: BTreeMap::new(),
            inlined_bytes: 0,
        }
    }

    /// Setup must come before the script, which sees its variables.
    pub fn script(&mut self, text: &str) -> String {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let mut shared = String::new();
        let mut next = 0;
        for statement in shell::parse(text) {
            shared += &self.between_statements(&lines[next..statement.lines.start]);
            shared += &self.statement(&statement, &lines[statement.lines.clone()].concat());
            next = statement.lines.end;
        }
        shared += &self.between_statements(&lines[next..]);

        if !text.ends_with('\n') {
            shared.truncate(shared.trim_end_matches('\n').len());
        }
        shared
    }

    /// Blank lines and published comments.
    fn between_statements(&mut self, lines: &[&str]) -> String {
        let stays =
            |line: &&str| line.trim().is_empty() || self.stand_ins.is_published(line.trim());
        lines.iter().copied().filter(stays).collect()
    }

    fn statement(&mut self, statement: &Statement, written: &str) -> String {
        let Ok(chain) = &statement.chain else {
            // A subshell fails to parse, as the line did.
            return format!("({})\n", self.stand_ins.stand_in(&statement.text));
        };
        let hidden_before = self.stand_ins.hidden;
        let inlined_before = self.inlined_bytes;

        let rewrite = |(join, pipeline): &(Join, Pipeline)| {
            let runs = if *join == Join::Always {
                Runs::Always
            } else {
                Runs::Perhaps
            };
            (*join, self.pipeline(pipeline, runs))
        };
        let chain: Vec<_> = chain.iter().map(rewrite).collect();

        let is_intact =
            self.stand_ins.hidden == hidden_before && self.inlined_bytes == inlined_before;
        if is_intact && self.stand_ins.is_published(&statement.text) {
            return written.to_owned();
        }
        Writer::new(Dialect::Playground).statement(&chain, statement.background)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, runs: Runs) -> Pipeline {
        // What a pipeline's first command is given ends up in the file that its last one writes.
        let redirects = pipeline
            .last()
            .into_iter()
            .flat_map(|command| &command.redirects);
        let mut files = redirects.filter_map(|(_, target)| shell::literal(target));
        let content =
            files.find_map(|name| self.patch_files.get(name.trim_start_matches("./")).copied());
        pipeline
            .iter()
            .map(|command| self.command(command, content.unwrap_or(Place::DOCUMENT), runs))
            .collect()
    }

    /// `content` is the place of any YAML that the command is given.
    fn command(&mut self, command: &Command, content: Place, runs: Runs) -> Command {
        let mut holes = Holes::default();
        let assignments = command.assignments();
        let splitting = if assignments.is_some() {
            Splitting::None
        } else {
            Splitting::Words
        };
        let words: Vec<String> = command
            .words
            .iter()
            .flat_map(|word| self.flatten(word, splitting, &mut holes))
            .collect();

        let words = match assignments {
            Some(assignments) => {
                let (export, assignments) =
                    words.split_at(words.len().saturating_sub(assignments.len()));
                export
                    .iter()
                    .cloned()
                    .chain(assignments.iter().map(|word| self.assign(word, runs)))
                    .collect()
            }
            None => self.command_words(words, content, &holes),
        };
        let words = words.iter().map(|word| self.fill(word, &holes)).collect();

        let mut redirects = Vec::new();
        for (redirect, target) in &command.redirects {
            let text = self.flatten(target, Splitting::None, &mut holes).concat();
            let shared = match redirect {
                Redirect::Here => manifest::rewrite(self.stand_ins, &text, content),
                Redirect::Errors if text == "&1" => text,
                _ => self.file_name(&text),
            };
            redirects.push((*redirect, self.fill(&shared, &holes)));
        }
        Command { words, redirects }
    }

    fn assign(&mut self, assignment: &str, runs: Runs) -> String {
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
        if runs == Runs::Always && !value.contains(is_hole) {
            self.variables.insert(name.to_owned(), value.to_owned());
        } else {
            self.variables.remove(name);
        }
        format!("{name}={}", self.stand_ins.phrase(value))
    }

    /// A word's text, with known variables put in and a hole for every other expansion.
    fn flatten(&mut self, word: &Word, splitting: Splitting, holes: &mut Holes) -> Vec<String> {
        let mut words = Vec::new();
        let mut current = None::<String>;
        for part in word {
            match part {
                Part::Text(text) => current.get_or_insert_default().push_str(text),
                Part::Variable { name, quoted } if let Some(value) = self.inline(name) => {
                    let splits = splitting == Splitting::Words && !quoted;
                    for (index, piece) in value
                        .split(|c: char| splits && c.is_whitespace())
                        .enumerate()
                    {
                        words.extend(current.take_if(|_| index > 0));
                        if !piece.is_empty() {
                            current.get_or_insert_default().push_str(piece);
                        }
                    }
                }
                _ => current.get_or_insert_default().extend(holes.add(part)),
            }
        }
        words.extend(current);
        words
    }

    fn inline(&mut self, name: &str) -> Option<String> {
        let value = self
            .variables
            .get(name)
            .filter(|_| self.inlined_bytes < limits::LINK_BYTES)?;
        self.inlined_bytes += name.len() + value.len();
        Some(value.clone())
    }

    /// Puts the expansions back into their holes, each rewritten in its turn.
    fn fill(&mut self, text: &str, holes: &Holes) -> Word {
        let mut word = vec![Part::Text(String::new())];
        for character in text.chars() {
            match (holes.get(character), word.last_mut()) {
                (Some(Part::Output { pipeline, quoted }), _) => {
                    word.push(Part::Output {
                        pipeline: self.pipeline(pipeline, Runs::Perhaps),
                        quoted: *quoted,
                    });
                }
                (Some(variable), _) => word.push(variable.clone()),
                (None, Some(Part::Text(last))) => last.push(character),
                (None, _) => word.push(Part::Text(character.to_string())),
            }
        }
        word
    }
}
