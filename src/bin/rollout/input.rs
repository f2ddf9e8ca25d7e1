//! From a file's name to a scenario and its story.

use crate::Error;
use encoding_rs_io::DecodeReaderBytes;
use rollout::insight::{Analysis, Story};
use rollout::kubectl::FULL;
use rollout::model::limits;
use rollout::scenario::import::{self, Bundle};
use rollout::scenario::{Focus, Scenario};
use rollout::yaml;
use std::fs::File;
use std::io::{self, Read};
use std::rc::Rc;

#[derive(clap::Args)]
pub struct Input {
    /// A scenario or manifests; - is standard input
    file: String,
    /// Which workload, if there are several
    #[arg(long, value_name = "NAME")]
    pub workload: Option<String>,
}

impl Input {
    /// The file's scenario, or one that updates a workload in its manifests.
    pub fn scenario(&self) -> Result<Scenario, Error> {
        let text = read(&self.file)?;
        if let Some(name) = &self.workload
            && !import::is_scenario(&text)
        {
            return self.import(&text, name);
        }

        let scenario = Scenario::from_text(&self.file, &text, yaml::to_text)?;
        Ok(scenario.migrated(&FULL))
    }

    /// Runs a scenario, and follows the chosen workload or else the main one.
    pub fn story(&self, scenario: Scenario) -> Result<Story, Error> {
        let analysis = Rc::new(Analysis::new(scenario, &FULL));
        let Some(name) = &self.workload else {
            return Ok(Story::new(analysis, None));
        };

        let mut sets = analysis
            .workloads
            .iter()
            .map(|id| &analysis.run.cluster()[*id]);
        let set = sets
            .find(|set| *set.name == **name)
            .ok_or_else(|| self.no_such_workload(name))?;
        let focus = Focus::of(&analysis.run.scenario, set);
        Ok(Story::new(analysis, Some(&focus)))
    }

    fn import(&self, text: &str, name: &str) -> Result<Scenario, Error> {
        let bundle = Bundle::read(&self.file, text);
        let mut candidates = bundle.workloads.iter();
        let chosen = candidates
            .find(|candidate| candidate.name == name)
            .ok_or_else(|| self.no_such_workload(name))?;

        match &chosen.problem {
            Some(problem) => Err(problem.clone().into()),
            None => Ok(bundle.scenario(chosen, yaml::to_text)),
        }
    }

    fn no_such_workload(&self, name: &str) -> Error {
        Error::NoSuchWorkload {
            file: self.file.clone(),
            name: name.to_owned(),
        }
    }
}

/// Reads UTF-8, or UTF-16 with a byte order mark. `-` is standard input.
pub fn read(file: &str) -> Result<String, Error> {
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
