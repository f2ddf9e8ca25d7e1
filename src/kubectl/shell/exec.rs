//! Running a pipeline: expansion, redirection, and the commands that are the shell's own.

use super::syntax::{Command, Part, Pipeline, Redirect, Word};
use crate::api::manifest::Manifest;
use crate::kubectl::{Call, Outcome, Output, Watch};
use crate::model::{limits, time};

impl Call<'_> {
    /// A command that has not ended leaves its watch in the output.
    pub fn run(&mut self, pipeline: &Pipeline) -> Output {
        let outer = (
            std::mem::take(&mut self.out),
            std::mem::take(&mut self.stdin),
        );
        let mut all = Output::default();
        for (index, command) in pipeline.iter().enumerate() {
            self.stdin = std::mem::take(&mut all.stdout);
            let outcome = self.command(command);
            self.attempt(outcome);
            if index + 1 < pipeline.len() {
                self.refuse_watch();
            }
            all.absorb(std::mem::take(&mut self.out));
            if all.skipped {
                break;
            }
        }
        ((self.out, self.stdin), self.env.exit) = (outer, all.exit);
        all
    }

    fn refuse_watch(&mut self) {
        if self.out.watch.take().is_some() {
            self.out.fail("a command that waits can't feed a pipe, a file or $(…) here; run it on a line of its own");
        }
    }

    fn command(&mut self, command: &Command) -> Outcome {
        let assigns = command.assignments().is_some();
        let mut words = Vec::new();
        for word in command.without_export() {
            words.extend(self.expand(word, !assigns)?);
        }
        let mut redirects = Vec::new();
        for (redirect, word) in &command.redirects {
            let text = self.expand(word, false)?.concat();
            match redirect {
                Redirect::Here => self.stdin = text,
                Redirect::Read => self.stdin = self.read_file(&text)?,
                _ => redirects.push((*redirect, text)),
            }
        }
        let outcome = match words.first().map(String::as_str) {
            _ if self.out.skipped => Ok(()),
            None => Ok(()),
            _ if assigns => {
                let pairs = words.iter().filter_map(|word| word.split_once('='));
                self.env
                    .variables
                    .extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
                self.out.acted = true;
                Ok(())
            }
            Some("sleep") => self.sleep(&words[1..]),
            _ => self.dispatch(&words),
        };
        self.attempt(outcome);
        if let Some(mut watch) = self.out.watch.take() {
            self.out.watch = (!watch.poll(self.cluster, &mut self.out, false)).then_some(watch);
        }
        redirects
            .into_iter()
            .try_for_each(|(redirect, name)| self.redirect(redirect, &name))
    }

    fn sleep(&mut self, words: &[String]) -> Outcome {
        let span = if let [word] = words {
            time::parse_duration(word)
        } else {
            None
        };
        let until = self
            .cluster
            .now
            .saturating_add(span.ok_or("sleep takes one duration, such as 5, 0.5 or 2m")?);
        if until > limits::SIMULATED {
            return Err(format!(
                "this sleep passes the limit of {} days of simulated time",
                limits::SIMULATED / 86_400_000
            ));
        }
        self.out.watch = Some(Watch::until(until));
        Ok(())
    }

    pub(in crate::kubectl) fn read_file(&self, name: &str) -> Outcome<String> {
        self.env
            .files
            .get(name.trim_start_matches("./"))
            .map(|file| file.text.clone())
            .ok_or(format!("{name}: no such file"))
    }

    fn redirect(&mut self, redirect: Redirect, name: &str) -> Outcome {
        let text = std::mem::take(if redirect == Redirect::Errors {
            &mut self.out.stderr
        } else {
            &mut self.out.stdout
        });
        match name {
            "/dev/null" => {}
            "&1" => self.out.stdout += &text,
            _ => {
                self.refuse_watch();
                let kept = if redirect == Redirect::Append {
                    self.read_file(name).unwrap_or_default()
                } else {
                    String::new()
                };
                self.env.files.insert(
                    name.trim_start_matches("./").to_owned(),
                    Manifest::new(bounded(kept + &text)?),
                );
                self.out.acted = true;
            }
        }
        Ok(())
    }

    /// With `splits`, unquoted expansions break into words at white space.
    fn expand(&mut self, word: &Word, splits: bool) -> Outcome<Vec<String>> {
        let (mut words, mut current) = (Vec::new(), None::<String>);
        for part in word {
            let (text, quoted) = match part {
                Part::Text(text) => (text.clone(), true),
                Part::Variable { name, quoted } if name == "?" => {
                    (self.env.exit.to_string(), *quoted)
                }
                Part::Variable { name, quoted } => (
                    self.env
                        .variables
                        .get(name)
                        .cloned()
                        .ok_or(format!("the variable {name} is not set"))?,
                    *quoted,
                ),
                Part::Output { pipeline, quoted } => {
                    let mut inner = self.run(pipeline);
                    let text = std::mem::take(&mut inner.stdout);
                    self.out.absorb(Output { exit: 0, ..inner });
                    self.refuse_watch();
                    (text.trim_end_matches('\n').to_owned(), *quoted)
                }
            };
            for (index, piece) in text
                .split(|c: char| splits && !quoted && c.is_whitespace())
                .enumerate()
            {
                words.extend(current.take_if(|_| index > 0));
                if quoted || !piece.is_empty() {
                    current = Some(bounded(current.unwrap_or_default() + piece)?);
                }
            }
        }
        words.extend(current);
        Ok(words)
    }
}

fn bounded(text: String) -> Outcome<String> {
    if text.len() > limits::TEXT_BYTES {
        Err(format!(
            "the text is over the limit of {} bytes",
            limits::TEXT_BYTES
        ))
    } else {
        Ok(text)
    }
}
