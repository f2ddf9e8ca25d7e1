//! Running a pipeline: expansion, redirection, and the commands that are the shell's own.

use super::bounds::{Words, check_length};
use super::syntax::{Command, Part, Pipeline, Redirect, Word};
use crate::api::manifest::Manifest;
use crate::kubectl::error::Limit;
use crate::kubectl::{Call, Error, Outcome, Output, Watch};
use crate::model::{limits, time};
use std::mem::take;

/// A redirection of output, which waits until the command has printed.
struct Destination {
    redirect: Redirect,
    name: String,
}

impl Call<'_> {
    /// A command that has not ended leaves its watch in the output.
    pub fn run(&mut self, pipeline: &Pipeline) -> Output {
        // This may be a `$(…)` inside another command.
        let outer_out = take(&mut self.out);
        let outer_stdin = take(&mut self.stdin);

        let mut all = Output::default();
        for (index, command) in pipeline.iter().enumerate() {
            self.stdin = take(&mut all.stdout);
            let outcome = self.command(command);
            self.out.attempt(outcome);
            if index + 1 < pipeline.len() {
                self.refuse_watch();
            }

            all.absorb(take(&mut self.out));
            if let Err(error) = check_length(all.stderr.len()) {
                all.report(error);
                break;
            }
            if all.skipped {
                break;
            }
        }

        self.out = outer_out;
        self.stdin = outer_stdin;
        self.env.exit = all.exit;
        all
    }

    pub(super) fn read_file(&self, name: &str) -> Outcome<String> {
        match self.env.files.get(name.trim_start_matches("./")) {
            Some(file) => Ok(file.text.clone()),
            None => Err(Error::Usage(format!("{name}: no such file"))),
        }
    }

    fn refuse_watch(&mut self) {
        if self.out.watch.take().is_some() {
            self.out.report(Error::unsupported(
                "a command that waits can't feed a pipe, a file or $(…) here; \
                 run it on a line of its own",
            ));
        }
    }

    fn command(&mut self, command: &Command) -> Outcome {
        let assigns = command.assignments().is_some();
        let mut words = Words::default();
        for word in command.without_export() {
            if assigns {
                words.extend(&self.expand_whole(word)?)?;
            } else {
                self.expand_and_split(word, &mut words)?;
            }
            words.end_word();
        }
        let words = words.finished;
        let destinations = self.redirect_input(command)?;

        if !self.out.skipped && !words.is_empty() {
            if assigns {
                self.assign(&words)?;
            } else {
                self.execute(&words);
            }
        }

        if let Some(mut watch) = self.out.watch.take()
            && !watch.poll(self.cluster, &mut self.out, false)
        {
            self.out.watch = Some(watch);
        }
        for destination in destinations {
            self.redirect_output(&destination)?;
        }
        Ok(())
    }

    fn assign(&mut self, words: &[String]) -> Outcome {
        self.count_stored(words.iter().map(String::len).sum())?;
        for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
            self.env.variables.insert(name.to_owned(), value.to_owned());
        }
        Ok(())
    }

    /// Comes before each write to a variable or a file.
    fn count_stored(&mut self, bytes: usize) -> Outcome {
        if self.env.stored_bytes + bytes > limits::STORED_BYTES {
            return Err(Error::Limit(Limit::Stored));
        }
        self.env.stored_bytes += bytes;
        self.out.acted = true;
        Ok(())
    }

    fn execute(&mut self, words: &[String]) {
        let outcome = match words {
            [name, operands @ ..] if name == "sleep" => self.sleep(operands),
            _ => self.dispatch(words),
        };
        self.out.attempt(outcome);
    }

    fn sleep(&mut self, operands: &[String]) -> Outcome {
        let span = match operands {
            [duration] => time::parse_duration(duration),
            _ => None,
        };
        let span =
            span.ok_or_else(|| Error::usage("sleep takes one duration, such as 5, 0.5 or 2m"))?;

        let until = self.cluster.now.saturating_add(span);
        if until > limits::SIMULATED {
            return Err(Error::Limit(Limit::SimulatedTime));
        }
        self.out.watch = Some(Watch::until(until));
        Ok(())
    }

    /// Sets standard input, and gives the redirections that are left.
    fn redirect_input(&mut self, command: &Command) -> Outcome<Vec<Destination>> {
        let mut destinations = Vec::new();
        let mut bytes = 0;
        for &(redirect, ref word) in &command.redirects {
            let text = self.expand_whole(word)?;
            bytes += text.len();
            check_length(bytes)?;

            match redirect {
                Redirect::Here => self.stdin = text,
                Redirect::Read => self.stdin = self.read_file(&text)?,
                Redirect::Write | Redirect::Append | Redirect::Errors => {
                    destinations.push(Destination {
                        redirect,
                        name: text,
                    });
                }
            }
        }
        Ok(destinations)
    }

    fn redirect_output(&mut self, Destination { redirect, name }: &Destination) -> Outcome {
        let mut text = match redirect {
            Redirect::Errors => take(&mut self.out.stderr),
            _ => take(&mut self.out.stdout),
        };

        match name.as_str() {
            "/dev/null" => {}
            "&1" => self.out.stdout += &text,
            _ => {
                self.refuse_watch();
                let added = name.len() + text.len();
                if *redirect == Redirect::Append {
                    text.insert_str(0, &self.read_file(name).unwrap_or_default());
                }
                check_length(text.len())?;
                self.count_stored(added)?;

                let name = name.trim_start_matches("./").to_owned();
                self.env.files.insert(name, Manifest::new(text));
            }
        }
        Ok(())
    }

    fn expand_whole(&mut self, word: &Word) -> Outcome<String> {
        let mut text = String::new();
        for part in word {
            text += &self.expand_part(part)?;
            check_length(text.len())?;
        }
        Ok(text)
    }

    /// Unquoted expansions break into words at white space. If `$X` is `1 2`, `a$X"b"` gives `a1` and `2b`.
    fn expand_and_split(&mut self, word: &Word, words: &mut Words) -> Outcome {
        for part in word {
            let text = self.expand_part(part)?;
            let splits = match part {
                Part::Text(_) => false,
                Part::Variable { quoted, .. } | Part::Output { quoted, .. } => !quoted,
            };

            for (index, piece) in text
                .split(|c: char| splits && c.is_whitespace())
                .enumerate()
            {
                if index > 0 {
                    words.end_word();
                }
                if !splits || !piece.is_empty() {
                    words.extend(piece)?;
                }
            }
        }
        Ok(())
    }

    fn expand_part(&mut self, part: &Part) -> Outcome<String> {
        match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Variable { name, .. } if name == "?" => Ok(self.env.exit.to_string()),
            Part::Variable { name, .. } => match self.env.variables.get(name) {
                Some(value) => Ok(value.clone()),
                None => Err(Error::Usage(format!("the variable {name} is not set"))),
            },
            Part::Output { pipeline, .. } => {
                let mut inner = self.run(pipeline);
                let text = take(&mut inner.stdout);
                self.out.absorb(Output { exit: 0, ..inner });
                self.refuse_watch();
                check_length(self.out.stderr.len())?;
                Ok(text.trim_end_matches('\n').to_owned())
            }
        }
    }
}
