//! A cluster with a script running against it, one unit of work at a time. Cloning it is a checkpoint.

use crate::cluster::Cluster;
use crate::controllers;
use crate::kubectl::shell::{Join, Statement};
use crate::kubectl::{Call, Env, Output, Toolbox, Watch};
use crate::model::{Entry, Fact, Millis};
use crate::sim;
use std::rc::Rc;

#[derive(Clone)]
pub struct Machine {
    pub cluster: Cluster,
    pub env: Env,
    pub toolbox: &'static Toolbox,
    statements: Rc<Vec<Statement>>,
    next_statement: usize,
    jobs: Vec<Job>,
}

/// What one statement did.
#[derive(Clone, Default)]
pub struct Line {
    pub started: Millis,
    pub ended: Millis,
    pub out: Output,
    /// It only read, at one instant, so a replay may pass over it.
    inert: bool,
}

#[derive(Clone)]
struct Job {
    statement: usize,
    next_pipeline: usize,
    exit: u8,
    watch: Option<Watch>,
}

/// Where a first run puts each line's result, or what a replay knows of them.
pub enum Lines<'a> {
    Recording(&'a mut Vec<Line>),
    Replaying(&'a [Line]),
}

impl Lines<'_> {
    fn update(&mut self, index: usize, now: Millis, out: Output) {
        if let Self::Recording(lines) = self {
            let line = &mut lines[index];
            (line.ended, line.inert) = (
                now,
                line.inert && !out.acted && !out.skipped && out.watch.is_none(),
            );
            line.out.absorb(Output { watch: None, ..out });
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
        }
    }

    pub(super) fn load(&mut self, statements: Rc<Vec<Statement>>) {
        (self.statements, self.next_statement, self.jobs) = (statements, 0, Vec::new());
    }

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

    /// Does one unit of work, moving the clock no further than `until`. Gives false when there is none.
    /// With `beyond_end`, endless activity goes on after the run has settled.
    pub(super) fn tick(
        &mut self,
        journal: &[Entry],
        lines: &mut Lines,
        until: Millis,
        beyond_end: bool,
    ) -> bool {
        self.cluster.log.clear();
        self.cluster.tick += 1;
        let worked = sim::work(&mut self.cluster);
        let progressed = self.poll(lines, !worked)
            || worked
            || self.run_command(journal, lines)
            || controllers::tell_waits(&mut self.cluster)
            || self.advance_clock(lines, until, beyond_end);
        self.cluster.tick -= u32::from(!progressed);
        progressed
    }

    /// Gives whether a waiting command ended or acted.
    fn poll(&mut self, lines: &mut Lines, settled: bool) -> bool {
        let (mut any_ended, facts) = (false, self.cluster.log.len());
        for job in &mut self.jobs {
            let Some(watch) = job.watch.as_mut().filter(|watch| settled || watch.eager) else {
                continue;
            };
            let mut out = Output {
                exit: job.exit,
                ..Output::default()
            };
            if watch.poll(&mut self.cluster, &mut out, settled) {
                (job.watch, any_ended) = (None, true);
            }
            job.exit = out.exit;
            if job.watch.is_none() && !self.statements[job.statement].background {
                self.env.exit = out.exit;
            }
            lines.update(job.statement, self.cluster.now, out);
        }
        any_ended || self.cluster.log.len() > facts
    }

    fn run_command(&mut self, journal: &[Entry], lines: &mut Lines) -> bool {
        let (statements, now) = (self.statements.clone(), self.cluster.now);
        let is_busy = self
            .jobs
            .iter()
            .any(|job| !statements[job.statement].background);
        let Some(position) = self
            .jobs
            .iter()
            .position(|job| job.watch.is_none())
            .or_else(|| {
                statements.get(self.next_statement).filter(|_| !is_busy)?;
                if let Lines::Recording(lines) = lines {
                    lines.push(Line {
                        started: now,
                        ended: now,
                        out: Output::default(),
                        inert: true,
                    });
                }
                self.jobs.push(Job {
                    statement: self.next_statement,
                    next_pipeline: 0,
                    exit: 0,
                    watch: None,
                });
                self.next_statement += 1;
                Some(self.jobs.len() - 1)
            })
        else {
            return false;
        };
        let Job {
            statement: index,
            next_pipeline,
            exit,
            ..
        } = self.jobs[position];
        let is_inert = matches!(lines, Lines::Replaying(lines) if lines[index].inert && lines[index].out.exit == 0);
        let (chain, mut out) = (
            statements[index].chain.as_deref(),
            Output {
                exit,
                ..Output::default()
            },
        );
        match chain.map(|chain| chain.get(next_pipeline)) {
            Err(cause) => out.fail(cause),
            Ok(Some((join, pipeline)))
                if *join == Join::Always || (*join == Join::OnSuccess) == (exit == 0) =>
            {
                if !is_inert {
                    out = self.call(journal).run(pipeline);
                }
            }
            Ok(_) => {}
        }
        if out.edit.take().is_some() {
            out.fail("a script has no editor: use `kubectl patch` or `kubectl apply`, or type this in the terminal");
        }
        out.watch.take_if(|watch| watch.endless);
        self.env.exit = out.exit;
        if out.acted && !self.cluster.log.is_empty() || out.skipped || out.exit != 0 && exit == 0 {
            self.cluster.log.insert(
                0,
                Entry {
                    tick: self.cluster.tick,
                    at: now,
                    fact: Fact::Command {
                        line: index as u32,
                        intent: out.intent,
                    },
                },
            );
        }
        self.jobs[position] = Job {
            statement: index,
            next_pipeline: next_pipeline + 1,
            exit: out.exit,
            watch: out.watch.clone(),
        };
        if out.watch.is_none() && next_pipeline + 1 >= chain.map_or(0, <[_]>::len) {
            self.jobs.remove(position);
        }
        lines.update(index, now, out);
        true
    }

    fn advance_clock(&mut self, lines: &mut Lines, until: Millis, beyond_end: bool) -> bool {
        let for_jobs = self
            .jobs
            .iter()
            .filter_map(|job| job.watch.as_ref()?.next_time())
            .min();
        let for_cluster = match for_jobs.is_some() || beyond_end && self.jobs.is_empty() {
            true => self.cluster.agenda.next_time(),
            false => sim::next_worthwhile(&mut self.cluster),
        };
        match for_jobs.into_iter().chain(for_cluster).min() {
            Some(next) if next > until => false,
            Some(next) => {
                self.cluster.now = next;
                true
            }
            None => self.abandon_job(lines),
        }
    }

    /// A command that waits for a cluster that has settled would wait for ever.
    fn abandon_job(&mut self, lines: &mut Lines) -> bool {
        let Some(job) = self.jobs.last_mut() else {
            return false;
        };
        let mut out = Output::default();
        out.fail("this command would wait for ever, so the script goes on without it");
        (job.watch, job.exit) = (None, out.exit);
        lines.update(job.statement, self.cluster.now, out);
        true
    }
}
