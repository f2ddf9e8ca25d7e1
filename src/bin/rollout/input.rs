//! From a file's name to a scenario and its story.

use crate::Error;
use crate::choice::{Identity, choose};
use crate::output::warn;
use encoding_rs_io::DecodeReaderBytes;
use rollout::insight::{Analysis, Story};
use rollout::kubectl::FULL;
use rollout::model::limits;
use rollout::scenario::import::{self, Bundle, Candidate};
use rollout::scenario::{Focus, Scenario};
use rollout::yaml;
use std::fs::File;
use std::io::{self, Read};
use std::rc::Rc;

#[derive(clap::Args)]
pub struct Input {
    /// A scenario or manifests; - is standard input
    file: String,
    /// Which workload, if there are several: web, prod/web, deployment/web or prod/deployment/web
    #[arg(long, value_name = "NAME")]
    pub workload: Option<String>,
}

pub enum Contents {
    Scenario(Box<Scenario>),
    Manifests(Box<Bundle>),
}

impl Contents {
    pub fn read(file: &str) -> Result<Self, Error> {
        let text = read(file)?;
        if import::is_scenario(&text) {
            Ok(Self::Scenario(Scenario::read(file, &text)?.into()))
        } else {
            Ok(Self::Manifests(Bundle::read(file, &text).into()))
        }
    }
}

impl Input {
    /// The file. Of manifests, only the chosen workload is left, if one is chosen.
    pub fn contents(&self) -> Result<Contents, Error> {
        let mut contents = Contents::read(&self.file)?;
        if let Contents::Manifests(bundle) = &mut contents {
            if bundle.workloads.is_empty() {
                return Err(bundle.first_problem().into());
            }

            let all: Vec<Identity> = bundle.workloads.iter().map(Identity::from).collect();
            if let Some(index) = self.choose(&all)? {
                bundle.workloads = vec![bundle.workloads.swap_remove(index)];
                bundle.problems.clear();
            }
        }
        Ok(contents)
    }

    /// The file's scenario, or one that updates a workload in its manifests. It warns of what that leaves out.
    pub fn scenario(&self) -> Result<Scenario, Error> {
        Ok(self.scenario_and_source()?.0)
    }

    /// The same, with the file's name if it holds manifests.
    pub fn scenario_and_source(&self) -> Result<(Scenario, Option<&str>), Error> {
        let bundle = match self.contents()? {
            Contents::Scenario(scenario) => {
                warn_of_skipped(&scenario);
                return Ok((*scenario, None));
            }
            Contents::Manifests(bundle) => bundle,
        };

        let mut candidates = bundle.workloads.iter();
        let chosen = candidates
            .find(|candidate| candidate.problem.is_none())
            .ok_or_else(|| bundle.first_problem())?;
        warn_of_the_rest(&bundle, chosen);
        Ok((bundle.scenario(chosen, yaml::to_text), Some(&self.file)))
    }

    /// Runs a scenario, and follows the chosen workload or else the main one.
    pub fn story(&self, scenario: Scenario) -> Result<Story, Error> {
        let analysis = Rc::new(Analysis::new(scenario, &FULL));
        let Some(index) = self.chosen_in(&analysis)? else {
            return Ok(Story::new(analysis, None));
        };

        let run = &analysis.run;
        let Some(workload) = analysis.workloads.get(index) else {
            // It was refused, so it never ran.
            let problem = run.problems().into_iter().next();
            return Err(problem.map_or(Error::NoWorkload, Error::Invalid));
        };
        let focus = Focus::of(&run.scenario, &run.cluster()[*workload]);
        Ok(Story::new(analysis, Some(&focus)))
    }

    /// The chosen workload's place among a run's summaries.
    pub fn chosen_in(&self, analysis: &Analysis) -> Result<Option<usize>, Error> {
        if self.workload.is_none() {
            return Ok(None);
        }

        let summaries = analysis.summaries();
        let all: Vec<Identity> = summaries.iter().map(Identity::from).collect();
        match (self.choose(&all), analysis.no_verdict()) {
            // The run may have ended before the workload was made.
            (Err(Error::NoSuchWorkload { .. }), Some(reason)) => Err(Error::Unjudged(reason)),
            (chosen, _) => chosen,
        }
    }

    fn choose(&self, all: &[Identity]) -> Result<Option<usize>, Error> {
        let wanted = self.workload.as_deref();
        wanted
            .map(|wanted| choose(&self.file, wanted, all))
            .transpose()
    }
}

pub fn warn_of_skipped(scenario: &Scenario) {
    scenario.not_simulated("", "", "").iter().for_each(warn);
}

fn warn_of_the_rest(bundle: &Bundle, chosen: &Candidate) {
    let refusals = bundle.workloads.iter().flat_map(|one| &one.problem);
    refusals.chain(&bundle.problems).for_each(warn);
    bundle.not_simulated(Some(chosen)).iter().for_each(warn);

    let all: Vec<Identity> = bundle.workloads.iter().map(Identity::from).collect();
    if all.len() > 1 {
        let name = Identity::from(chosen).spelling(&all);
        warn(format!(
            "of {} workloads, only {name} is rolled; --workload chooses another",
            all.len()
        ));
    }
}

/// Reads UTF-8, or UTF-16 with a byte order mark. `-` is standard input.
fn read(file: &str) -> Result<String, Error> {
    let source = open(file).map_err(|cause| Error::Open {
        file: file.to_owned(),
        cause,
    })?;

    // One character past the limit is enough for the text to be refused as too long.
    let mut decoded = DecodeReaderBytes::new(source).take(limits::TEXT_BYTES as u64 + 4);
    let mut text = String::new();
    match decoded.read_to_string(&mut text) {
        Ok(_) => Ok(text),
        Err(cause) => Err(Error::Decode {
            file: file.to_owned(),
            cause,
        }),
    }
}

fn open(file: &str) -> io::Result<Box<dyn Read>> {
    if file == "-" {
        Ok(Box::new(io::stdin()))
    } else {
        Ok(Box::new(File::open(file)?))
    }
}
