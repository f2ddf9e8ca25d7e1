//! The terminal: what was typed, what it printed, and watches that follow playback.

use super::Session;
use super::drafts::Drafts;
use crate::kubectl::shell::{self, Join};
use crate::kubectl::{EditRequest, Output, Saving, Watch};
use crate::model::time::parse_duration;
use crate::scenario::secrets::script_without_secrets;
use crate::scenario::{Machine, Point};
use crate::yaml::SyntaxError;

const MOST_ENTRIES: usize = 200;

#[derive(Default)]
pub struct Terminal {
    pub entries: Vec<Entry>,
    pub history: Vec<String>,
    pub drafts: Drafts,
    /// The command of a draft that has just been opened, for the editor to show.
    pub opened: Option<String>,
}

/// Why a draft stays open.
#[derive(Debug, PartialEq)]
pub enum Unsaved {
    Syntax(SyntaxError),
    /// Its object does not exist at the playhead.
    Missing,
    /// These fields were changed by something else too. The draft now starts from the latest version.
    Conflict(Vec<String>),
}

impl std::fmt::Display for Unsaved {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Syntax(error) => write!(out, "Line {}: {}", error.line, error.message),
            Self::Missing => write!(
                out,
                "This object does not exist at this step. Your draft is kept."
            ),
            Self::Conflict(paths) => write!(
                out,
                "Conflict: the object has been modified since you opened it, at `{}`. Your changes now stand in its \
                 latest version. Check them, and save again.",
                paths.join("`, `")
            ),
        }
    }
}

pub struct Entry {
    pub command: String,
    pub out: Output,
    follower: Option<Follower>,
}

struct Follower {
    watch: Watch,
    machine: Machine,
    /// The run that the machine belongs to, and how many rewrites the session had had.
    script: String,
    rewrites: u32,
}

impl Entry {
    pub fn is_watching(&self) -> bool {
        self.follower.is_some()
    }
}

impl Terminal {
    /// Whether a text needs more lines before it can run.
    pub fn is_unfinished(text: &str) -> bool {
        shell::parse(text)
            .iter()
            .any(|statement| statement.unfinished)
    }

    /// Runs what was typed. Gives whether playback should go on, to show its effect.
    pub fn submit(&mut self, session: &mut Session, text: &str) -> bool {
        let blanked = script_without_secrets(text);
        let text = blanked.as_deref().unwrap_or(text);
        self.history.extend(
            Some(text.trim().to_owned())
                .filter(|text| !text.is_empty() && self.history.last() != Some(text)),
        );
        let mut plays = false;
        for statement in shell::parse(text) {
            match statement
                .text
                .strip_prefix("sleep ")
                .and_then(parse_duration)
            {
                _ if statement.text == "clear" => self.entries.clear(),
                Some(span) => {
                    session.seek(session.time.saturating_add(span));
                    self.entries.push(Entry {
                        command: statement.text,
                        out: Output::default(),
                        follower: None,
                    });
                }
                None => plays |= self.run(session, &statement),
            }
        }
        if let (Some(_), Some(entry)) = (&blanked, self.entries.last_mut()) {
            entry
                .out
                .warn("(the Secret's values were blanked, as the playground never needs them)");
        }
        self.entries
            .drain(..self.entries.len().saturating_sub(MOST_ENTRIES));
        self.follow(session);
        plays
    }

    /// Tries the line on a copy of the cluster. If it only reads, that is its answer; if it writes, it joins the script.
    fn run(&mut self, session: &mut Session, statement: &shell::Statement) -> bool {
        let (story, mut out) = (session.story().clone(), Output::default());
        let present = story
            .run()
            .seek(session.present(), Some(&session.moment.machine));
        let mut machine = present.clone();
        (machine.cluster.now, machine.env.exit) = (
            session.time,
            self.entries.last().map_or(0, |entry| entry.out.exit),
        );
        match &statement.chain {
            Err(cause) => out.fail(cause),
            Ok(chain) => {
                for (join, pipeline) in chain {
                    if *join == Join::Always || (*join == Join::OnSuccess) == (out.exit == 0) {
                        let waiting = out.watch.take();
                        out.absorb(machine.call(&story.run().journal).run(pipeline));
                        out.acted |= waiting.is_some();
                    }
                }
            }
        }
        let (acted, mut follower) = (out.acted, None);
        if acted {
            let line = session.cluster().with_pod_words(&statement.text);
            let (first, rest) = line
                .split_once('\n')
                .map_or((line.as_str(), String::new()), |(first, rest)| {
                    (first, format!("\n{rest}"))
                });
            let blocks = !statement.background
                && (out.watch.is_some()
                    || statement.chain.as_ref().is_ok_and(|chain| chain.len() > 1));
            match session.act(
                &if blocks && !first.ends_with('\\') && !first.contains(" #") {
                    format!("{first} &{rest}")
                } else {
                    line.clone()
                },
            ) {
                Ok(Some(index)) => out = session.story().run().lines[index].out.clone(),
                // Part of it was refused, so none of it stays.
                Ok(None) => session.retract(),
                Err(cause) => (out = Output::default(), out.fail(&cause)).1,
            }
        } else if let Some(watch) = out.watch.take() {
            follower = Some(Follower {
                watch,
                machine: present,
                script: session.scenario.script.clone(),
                rewrites: session.rewrites,
            });
        }
        if let Some(request) = out.edit.take() {
            self.opened = Some(request.opening_command());
            self.drafts.open(request);
        }
        let plays = acted || follower.is_some();
        self.entries.push(Entry {
            command: statement.text.clone(),
            out,
            follower,
        });
        plays
    }

    /// The line that saves a draft, or `None` if it changes nothing.
    pub fn saving_line(
        &mut self,
        session: &Session,
        command: &str,
    ) -> Result<Option<String>, Unsaved> {
        let draft = self.drafts.get_mut(command).ok_or(Unsaved::Missing)?;
        let latest = open_again(session, command).ok_or(Unsaved::Missing)?;
        match draft
            .base
            .save(&draft.text, &latest)
            .map_err(Unsaved::Syntax)?
        {
            Saving::Unchanged => Ok(None),
            Saving::Command(line) => Ok(Some(line)),
            Saving::Conflict { paths, merged } => {
                draft.base = latest;
                draft.text = merged;
                Err(Unsaved::Conflict(paths))
            }
        }
    }

    /// Brings every watch up to the playhead.
    pub fn follow(&mut self, session: &Session) {
        // The stage may have no more steps while another workload still rolls.
        let run = session.story().run();
        let point = if session.is_at_end() {
            Point::at(session.time.max(run.end()))
        } else {
            session.present()
        };
        for Entry {
            out,
            follower: slot,
            ..
        } in &mut self.entries
        {
            let Some(Follower {
                watch,
                machine,
                script,
                rewrites,
            }) = slot
            else {
                continue;
            };
            let reached = Point {
                tick: machine.cluster.tick,
                time: machine.cluster.now,
            };
            if *rewrites != session.rewrites
                || *script != session.scenario.script && reached.time > session.time
            {
                out.warn("(stopped, because the run changed)");
                *slot = None;
                continue;
            } else if *script != session.scenario.script {
                let moved = run.seek(reached, None);
                if moved.cluster.pods.len() < machine.cluster.pods.len()
                    || moved.cluster.objects.len() < machine.cluster.objects.len()
                {
                    *machine = run.seek(Point::at(reached.time), None);
                } else {
                    *machine = moved;
                }
                script.clone_from(&session.scenario.script);
            }
            let mut ended = false;
            run.advance(machine, point, &mut |machine| {
                let is_late = watch
                    .deadline
                    .is_some_and(|deadline| machine.cluster.now > deadline);
                ended = watch.poll(&mut machine.cluster, out, is_late);
                !ended
            });
            // Nothing more will happen, so a timeout is only a matter of time.
            if !ended && session.is_at_end() && watch.deadline.is_some() {
                out.fail("timed out waiting for the condition");
                ended = true;
            }
            slot.take_if(|_| ended);
        }
    }

    /// Shows a line that a button ran.
    pub fn note(&mut self, command: &str, out: Output) {
        self.entries.push(Entry {
            command: command.to_owned(),
            out,
            follower: None,
        });
    }

    /// Ctrl+C: stops the latest watch.
    pub fn interrupt(&mut self) {
        if let Some(entry) = self.entries.iter_mut().rfind(|entry| entry.is_watching()) {
            entry.follower = None;
            entry.out.say("^C");
        }
    }
}

/// The object as it will be when a command that is typed now runs.
fn open_again(session: &Session, command: &str) -> Option<EditRequest> {
    let run = session.story().run();
    let mut machine = run.seek(
        Point::at(session.action_time()),
        Some(&session.moment.machine),
    );
    // The command names any namespace other than the default one.
    machine.env.namespace = None;
    let (_, pipeline) = shell::parse(command).pop()?.chain.ok()?.pop()?;
    machine.call(&run.journal).run(&pipeline).edit
}
