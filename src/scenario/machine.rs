//! A cluster with a script running against it, one unit of work at a time. Cloning it is a checkpoint.

use crate::cluster::Cluster;
use crate::controllers::{self, Preview};
use crate::kubectl::shell::{Join, Statement};
use crate::kubectl::{Call, Env, Output, Toolbox, Watch};
use crate::model::{Entry, Fact, Millis, limits};
use crate::sim;
use std::rc::Rc;

#[derive(Clone)]
pub struct Machine {
    pub cluster: Cluster,
    pub env: Env,
    pub toolbox: &'static Toolbox,
    statements: Rc<Vec<Statement>>,
    next_statement: usize,
    /// Oldest first. At most one is in the foreground.
    jobs: Vec<Job>,
    /// When a sleep, or a write that waits, last ended.
    pub(super) waited_until: Millis,
    /// The cluster has settled, and since then the script has only read.
    pub(super) is_in_overtime: bool,
    preview: Preview,
}

/// What one statement did.
#[derive(Clone, Default)]
pub struct Line {
    pub started: Millis,
    pub ended: Millis,
    pub out: Output,
    /// It only read, at one instant, so a replay may pass over it.
    only_read: bool,
}

/// What a script's statements have done so far.
#[derive(Default)]
pub(super) struct Transcript {
    pub lines: Vec<Line>,
    pub printed_bytes: usize,
}

/// A statement that has started and not ended.
#[derive(Clone)]
struct Job {
    statement: usize,
    next_pipeline: usize,
    /// The exit code of its last pipeline.
    exit: u8,
    /// What it waits for. Without one it is ready to go on.
    watch: Option<Watch>,
}

/// Whether a script runs for the first time.
pub(super) enum Pass<'a> {
    /// Goes on until the cluster has settled, and puts each statement's result here.
    Recording(&'a mut Transcript),
    /// Goes no further than `until`, but keeps up endless activity, such as a crash loop, until then.
    Replaying { lines: &'a [Line], until: Millis },
}

/// Whether the cluster has more to do at this instant.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Working,
    Settled,
}

impl Pass<'_> {
    fn start_line(&mut self, now: Millis) {
        if let Self::Recording(transcript) = self {
            transcript.lines.push(Line {
                started: now,
                ended: now,
                out: Output::default(),
                only_read: true,
            });
        }
    }

    fn add_to_line(&mut self, index: usize, now: Millis, out: Output) {
        if let Self::Recording(transcript) = self {
            transcript.printed_bytes += out.printed_bytes();

            let line = &mut transcript.lines[index];
            line.ended = now;
            line.only_read &= !out.acted && !out.skipped && out.watch.is_none();
            line.out.absorb(Output { watch: None, ..out });
        }
    }

    fn may_skip_line(&self, index: usize) -> bool {
        match self {
            Self::Recording(_) => false,
            Self::Replaying { lines, .. } => lines[index].only_read && lines[index].out.exit == 0,
        }
    }

    fn latest_time(&self) -> Millis {
        match self {
            Self::Recording(_) => limits::SIMULATED,
            Self::Replaying { until, .. } => *until,
        }
    }
}

impl Machine {
    pub fn new(cluster: Cluster, env: Env, toolbox: &'static Toolbox) -> Self {
        Self {
            cluster,
            env,
            toolbox,
            statements: Rc::default(),
            next_statement: 0,
            jobs: Vec::new(),
            waited_until: 0,
            is_in_overtime: false,
            preview: Preview::default(),
        }
    }

    /// Starts on another script.
    pub(super) fn load(&mut self, statements: Rc<Vec<Statement>>) {
        self.statements = statements;
        self.next_statement = 0;
        self.jobs.clear();
        self.is_in_overtime = false;
    }

    /// Whether all that is left of the script is reads that wait, with nothing after them.
    pub(super) fn has_only_reads_left(&self) -> bool {
        let is_last_read = |job: &Job| {
            let pipelines = self.statements[job.statement]
                .chain
                .as_ref()
                .map_or(0, Vec::len);
            job.next_pipeline >= pipelines
                && job.watch.as_ref().is_none_or(|watch| watch.only_reads)
        };
        self.next_statement == self.statements.len() && self.jobs.iter().all(is_last_read)
    }

    /// Brings statuses level with the pods, until the next unit of work.
    pub(super) fn preview_statuses(&mut self) {
        self.preview.undo(&mut self.cluster);
        self.preview.show(&mut self.cluster);
    }

    /// For running a command against the cluster as it is now.
    pub fn call<'a>(&'a mut self, journal: &'a [Entry]) -> Call<'a> {
        Call {
            cluster: &mut self.cluster,
            env: &mut self.env,
            journal,
            toolbox: self.toolbox,
            stdin: String::new(),
            out: Output::default(),
        }
    }

    /// Does one unit of work, and leaves its facts in the cluster's log. Gives false when there is none.
    pub(super) fn tick(&mut self, journal: &[Entry], pass: &mut Pass) -> bool {
        self.preview.undo(&mut self.cluster);
        self.cluster.log.clear();
        self.cluster.tick += 1;

        let activity = if sim::work(&mut self.cluster) {
            Activity::Working
        } else {
            Activity::Settled
        };
        // In order of urgency: a command runs only on a settled cluster, and the clock moves last.
        let progressed = self.poll_watches(pass, activity)
            || activity == Activity::Working
            || self.run_command(journal, pass)
            || controllers::record_waits(&mut self.cluster)
            || self.advance_clock(pass);

        if !progressed {
            self.cluster.tick -= 1;
        }
        progressed
    }

    /// Gives whether a waiting command ended or acted.
    fn poll_watches(&mut self, pass: &mut Pass, activity: Activity) -> bool {
        let is_settled = activity == Activity::Settled;
        let facts_before = self.cluster.log.len();
        let mut any_ended = false;

        for job in &mut self.jobs {
            let Some(watch) = job.watch.as_mut().filter(|watch| is_settled || watch.eager) else {
                continue;
            };

            let mut out = silent(job.exit);
            if watch.poll(&mut self.cluster, &mut out, is_settled) {
                if !watch.only_reads {
                    self.waited_until = self.cluster.now;
                }
                job.watch = None;
                any_ended = true;
                if !self.statements[job.statement].background {
                    self.env.exit = out.exit;
                }
            }
            job.exit = out.exit;
            pass.add_to_line(job.statement, self.cluster.now, out);
        }
        any_ended || self.cluster.log.len() > facts_before
    }

    /// Runs one pipeline. Gives false if every job waits and no statement can start.
    fn run_command(&mut self, journal: &[Entry], pass: &mut Pass) -> bool {
        let ready = self.jobs.iter().position(|job| job.watch.is_none());
        let Some(position) = ready.or_else(|| self.start_statement(pass)) else {
            return false;
        };
        let job = self.jobs[position].clone();

        let out = self.run_pipeline(&job, journal, pass);
        self.env.exit = out.exit;
        if !self.cluster.log.is_empty() || out.watch.as_ref().is_some_and(|watch| !watch.only_reads)
        {
            self.is_in_overtime = false;
        }
        self.record_command(&job, &out);

        let chain = self.statements[job.statement].chain.as_ref();
        let next_pipeline = job.next_pipeline + 1;
        if out.watch.is_none() && next_pipeline >= chain.map_or(0, Vec::len) {
            self.jobs.remove(position);
        } else {
            self.jobs[position] = Job {
                statement: job.statement,
                next_pipeline,
                exit: out.exit,
                watch: out.watch.clone(),
            };
        }
        pass.add_to_line(job.statement, self.cluster.now, out);
        true
    }

    /// Gives the new job's position, unless the script is over or a foreground job holds it up.
    fn start_statement(&mut self, pass: &mut Pass) -> Option<usize> {
        let is_in_foreground = |job: &Job| !self.statements[job.statement].background;
        if self.next_statement == self.statements.len() || self.jobs.iter().any(is_in_foreground) {
            return None;
        }

        pass.start_line(self.cluster.now);
        self.jobs.push(Job {
            statement: self.next_statement,
            next_pipeline: 0,
            exit: 0,
            watch: None,
        });
        self.next_statement += 1;
        Some(self.jobs.len() - 1)
    }

    fn run_pipeline(&mut self, job: &Job, journal: &[Entry], pass: &Pass) -> Output {
        let statements = self.statements.clone();
        let mut out = silent(job.exit);
        match &statements[job.statement].chain {
            Err(cause) => out.fail(cause),
            Ok(chain) => {
                if let Some((join, pipeline)) = chain.get(job.next_pipeline)
                    && runs_after(*join, job.exit)
                    && !pass.may_skip_line(job.statement)
                {
                    out = self.call(journal).run(pipeline);
                }
            }
        }

        if out.edit.take().is_some() {
            out.fail(
                "a script has no editor: use `kubectl patch` or `kubectl apply`, \
                 or type this in the terminal",
            );
        }
        // A script can't press Ctrl-C, so it does not wait for a `--watch`.
        out.watch.take_if(|watch| watch.endless);
        out
    }

    /// Puts a command that mattered into the log, ahead of the facts that it caused.
    fn record_command(&mut self, job: &Job, out: &Output) {
        let changed_something = out.acted && !self.cluster.log.is_empty();
        let newly_failed = out.exit != 0 && job.exit == 0;
        if !changed_something && !out.skipped && !newly_failed {
            return;
        }

        let entry = Entry {
            tick: self.cluster.tick,
            at: self.cluster.now,
            fact: Fact::Command {
                line: job.statement as u32,
                intent: out.intent,
            },
        };
        self.cluster.log.insert(0, entry);
    }

    fn advance_clock(&mut self, pass: &mut Pass) -> bool {
        let for_reads = self.next_time_of_jobs(|watch| watch.only_reads);
        let for_others = self.next_time_of_jobs(|watch| !watch.only_reads);

        // Endless activity counts only while somebody is there to see it.
        let replays_past_script = matches!(pass, Pass::Replaying { .. }) && self.jobs.is_empty();
        let is_watched = for_others.is_some()
            || replays_past_script
            || self.is_in_overtime && for_reads.is_some() && self.hopeless_job().is_none();
        let for_cluster = if is_watched {
            self.cluster.agenda.next_time()
        } else {
            sim::next_worthwhile(&mut self.cluster)
        };

        if !is_watched && for_cluster.is_none() {
            return self.go_on_when_settled(pass);
        }
        match [for_reads, for_others, for_cluster]
            .into_iter()
            .flatten()
            .min()
        {
            Some(next) if next <= pass.latest_time() => {
                debug_assert!(next >= self.cluster.now, "time runs forward");
                self.cluster.now = next;
                true
            }
            _ => false,
        }
    }

    fn next_time_of_jobs(&self, counts: fn(&Watch) -> bool) -> Option<Millis> {
        let watches = self.jobs.iter().filter_map(|job| job.watch.as_ref());
        watches
            .filter(|watch| counts(watch))
            .filter_map(Watch::next_time)
            .min()
    }

    /// The last job with no timeout, unless a line in the foreground has one and so the script may yet act.
    fn hopeless_job(&self) -> Option<usize> {
        let has_timeout = |job: &Job| job.watch.as_ref().and_then(Watch::next_time).is_some();
        let last = self.jobs.last()?;
        if has_timeout(last) && !self.statements[last.statement].background {
            return None;
        }
        self.jobs.iter().rposition(|job| !has_timeout(job))
    }

    fn go_on_when_settled(&mut self, pass: &mut Pass) -> bool {
        match self.hopeless_job() {
            Some(position) => self.abandon_job(position, pass),
            None if self.jobs.is_empty() => return false,
            None => self.is_in_overtime = true,
        }
        true
    }

    /// A command that waits for a cluster that has settled would wait for ever.
    fn abandon_job(&mut self, position: usize, pass: &mut Pass) {
        let job = &mut self.jobs[position];
        let mut out = Output::default();
        out.fail("this command would wait for ever, so the script goes on without it");
        job.watch = None;
        job.exit = out.exit;
        pass.add_to_line(job.statement, self.cluster.now, out);
    }
}

/// An output that only passes on an exit code.
fn silent(exit: u8) -> Output {
    Output {
        exit,
        ..Output::default()
    }
}

fn runs_after(join: Join, exit: u8) -> bool {
    match join {
        Join::Always => true,
        Join::OnSuccess => exit == 0,
        Join::OnFailure => exit != 0,
    }
}
