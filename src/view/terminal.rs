//! The terminal: what was typed, what it printed, and watches that follow playback.

use super::drafts::Drafts;
use super::{Session, Stale};
use crate::kubectl::shell::{self, Join, Statement};
use crate::kubectl::{EditRequest, Output, Saving, Watch};
use crate::words::notice::Notice;
use std::ops::ControlFlow;

use crate::scenario::secrets::script_without_secrets;
use crate::scenario::{Machine, Point, Run};
use crate::yaml::SyntaxError;

const MOST_ENTRIES: usize = 200;
/// The one command that the terminal has and a script has not.
const CLEAR: &str = "clear";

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
            Self::Syntax(error) => write!(out, "Line {}: {}", error.line, error.cause),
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
        let text = blanked.as_deref().unwrap_or(text).trim();
        if !text.is_empty() && self.history.last().is_none_or(|last| last != text) {
            self.history.push(text.to_owned());
        }

        let mut plays = false;
        for statement in shell::parse(text) {
            if statement.text == CLEAR {
                self.entries.clear();
            } else if let Some(span) = statement.plain_sleep() {
                session.seek(session.time.saturating_add(span));
                self.note(&statement.text, Output::default());
            } else {
                plays |= self.run(session, &statement);
            }
        }

        if let (Some(_), Some(entry)) = (&blanked, self.entries.last_mut()) {
            entry.out.warn(&Notice::SecretsBlanked.to_string());
        }
        self.entries
            .drain(..self.entries.len().saturating_sub(MOST_ENTRIES));
        self.follow(session);
        plays
    }

    /// Tries the line on a copy of the cluster. If it only reads, that is its answer; if it writes, it joins the script.
    fn run(&mut self, session: &mut Session, statement: &Statement) -> bool {
        let story = session.story().clone();
        let present = story
            .run()
            .seek(session.present(), Some(&session.moment.machine));
        let mut copy = present.clone();
        copy.cluster.now = session.time;
        copy.env.exit = self.entries.last().map_or(0, |entry| entry.out.exit);
        let mut out = try_out(&mut copy, story.run(), statement);

        let has_acted = out.acted;
        let mut follower = None;
        if has_acted {
            out = add_to_script(session, statement, out);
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

        let plays = has_acted || follower.is_some();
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
        for entry in &mut self.entries {
            entry
                .follower
                .take_if(|follower| follower.catch_up(session, &mut entry.out).is_break());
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

fn try_out(machine: &mut Machine, run: &Run, statement: &Statement) -> Output {
    let mut out = Output::default();
    let chain = match &statement.chain {
        Ok(chain) => chain,
        Err(cause) => {
            out.fail(cause);
            return out;
        }
    };
    for (join, pipeline) in chain {
        if *join == Join::Always || (*join == Join::OnSuccess) == (out.exit == 0) {
            // Only the script can wait in the middle of a line.
            let had_to_wait = out.watch.take().is_some();
            out.absorb(machine.call(&run.journal).run(pipeline));
            out.acted |= had_to_wait;
        }
    }
    out
}

/// Gives what the line printed in the new run. `trial` is what it did on the copy.
fn add_to_script(session: &mut Session, statement: &Statement, trial: Output) -> Output {
    let mut line = session.cluster().with_pod_words(&statement.text);
    let is_chain = statement.chain.as_ref().is_ok_and(|chain| chain.len() > 1);
    if !statement.background && (trial.watch.is_some() || is_chain) {
        line = in_background(&line);
    }

    match session.act(&line) {
        Ok(Some(index)) => session.story().run().lines[index].out.clone(),
        // Part of it was refused, so none of it stays.
        Ok(None) => {
            session.retract();
            trial
        }
        Err(Stale) => Output {
            stderr: format!("error: {}\n", Notice::Stale),
            exit: 1,
            ..Output::default()
        },
    }
}

/// So that the script's later lines keep their times. A line that can't take an `&` stays as it is.
fn in_background(line: &str) -> String {
    let (first, rest) = line.split_at(line.find('\n').unwrap_or(line.len()));
    let marked = format!("{first} &{rest}");
    let is_taken =
        matches!(shell::parse(&marked).as_slice(), [only] if only.background && only.chain.is_ok());
    if is_taken { marked } else { line.to_owned() }
}

impl Follower {
    /// Breaks once the watch has ended.
    fn catch_up(&mut self, session: &Session, out: &mut Output) -> ControlFlow<()> {
        let run = session.story().run();
        let has_new_script = self.script != session.scenario.script;
        if self.rewrites != session.rewrites
            || has_new_script && self.machine.cluster.now > session.time
        {
            out.warn(&Notice::WatchStopped.to_string());
            return ControlFlow::Break(());
        }
        if has_new_script {
            self.move_to(run);
        }

        // The stage may have no more steps while another workload still rolls.
        let point = if session.is_at_end() {
            Point::at(session.time.max(run.end()))
        } else {
            session.present()
        };
        let watch = &mut self.watch;
        let mut has_ended = false;
        run.advance(&mut self.machine, point, &mut |machine| {
            let is_late = watch
                .deadline
                .is_some_and(|deadline| machine.cluster.now > deadline);
            has_ended = watch.poll(&mut machine.cluster, out, is_late);
            !has_ended
        });

        // Nothing more will happen, so a timeout is only a matter of time.
        if !has_ended && session.is_at_end() && watch.deadline.is_some() {
            out.fail("timed out waiting for the condition");
            has_ended = true;
        }
        if has_ended {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Takes up the same place in a run whose script has one more line.
    fn move_to(&mut self, run: &Run) {
        let seen = &self.machine.cluster;
        let same_tick = run.seek(
            Point {
                tick: seen.tick,
                time: seen.now,
            },
            None,
        );
        // The new line takes ticks of its own, and the watch must not lose what it has seen.
        let is_behind = same_tick.cluster.pods.len() < seen.pods.len()
            || same_tick.cluster.objects.len() < seen.objects.len();
        self.machine = if is_behind {
            run.seek(Point::at(seen.now), None)
        } else {
            same_tick
        };
        self.script.clone_from(&run.scenario.script);
    }
}
