//! `rollout svg`.

use crate::output::warn;
use crate::{Error, Exit, Input, Output};
use rollout::insight::{Story, check};
use rollout::view::{Moment, export};
use std::rc::Rc;

#[derive(clap::Args)]
pub struct Options {
    /// A still of this step, counted from 1
    #[arg(long, conflicts_with = "chart")]
    step: Option<usize>,
    /// The charts of pods and requests
    #[arg(long)]
    chart: bool,
}

pub fn svg(input: &Input, options: &Options) -> Result<Output, Error> {
    let written = input.story(input.scenario()?)?;
    let run = written.run();
    if let Some(problem) = run.problems().first() {
        return Err(problem.clone().into());
    }
    if let Some(reason) = written.analysis.no_verdict() {
        return Err(Error::Unjudged(reason));
    }

    // Errors quote the script as it was written. The picture has only what may be shared.
    let failures = check::failures(&written.analysis);
    let shareable = run.scenario.shareable(&[]);
    let story = Rc::new(if shareable == *run.scenario {
        written
    } else {
        let shared = written.analysis.rerun(shareable);
        Story::new(Rc::new(shared), written.focus.as_ref())
    });

    let steps = story.steps.len();
    let text = match options.step {
        Some(step) if !(1..=steps).contains(&step) => return Err(Error::NoSuchStep { steps }),
        Some(step) => export::still(&Moment::at(story, step - 1, None)),
        None if options.chart => export::chart(&story),
        None => export::animation(&story),
    };

    failures.iter().for_each(warn);
    let exit = if failures.is_empty() {
        Exit::Success
    } else {
        Exit::Failure
    };
    Ok(Output { text, exit })
}
