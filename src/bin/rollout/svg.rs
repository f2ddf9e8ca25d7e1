//! `rollout svg`.

use crate::{Error, Exit, Input, Output};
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
    let story = Rc::new(input.story(input.scenario()?.shareable(&[]))?);
    if let Some(problem) = story.run().problems().first() {
        return Err(problem.clone().into());
    }

    let steps = story.steps.len();
    let text = match options.step {
        Some(step) if !(1..=steps).contains(&step) => return Err(Error::NoSuchStep { steps }),
        Some(step) => export::still(&Moment::at(story, step - 1, None)),
        None if options.chart => export::chart(&story),
        None => export::animation(&story),
    };
    Ok(Output {
        text,
        exit: Exit::Success,
    })
}
