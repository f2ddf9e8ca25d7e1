//! The `rollout` command: the playground's engine in a terminal or CI.

mod check;
mod choice;
mod error;
mod input;
mod limits;
mod output;
mod run;
mod svg;
mod sweep;
mod table;

use clap::Parser;
use error::Error;
use input::Input;
use limits::LimitFlags;
use output::{Exit, Output, printable, warn};
use std::io::Write;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  rollout run scenario.yaml                    tell the story of a run
  rollout check deploy/*.yaml                  roll every workload, and report what goes wrong
  helm template . | rollout check - --min-available 90% --max-failed 0
  rollout sweep web.yaml --max-extra 2         find the fastest settings within limits
  rollout svg scenario.yaml > rollout.svg      draw an animation for a README";

/// Simulates Kubernetes 1.34 rollouts. It never contacts a cluster.
#[derive(Parser)]
#[command(name = "rollout", version, after_help = EXAMPLES)]
enum Command {
    /// Run a scenario or a manifest. Exits 1 if a line fails or the run is cut off, and 2 if input is invalid
    #[command(after_help = "\
Examples:
  rollout run web.yaml
  rollout run scenario.yaml --summary")]
    Run {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: run::Options,
    },
    /// Roll every workload in the files. Exits 1 if one ends badly, breaks a limit or a line fails, and 2 if input is invalid or there is no verdict
    #[command(after_help = "\
Examples:
  rollout check deploy/*.yaml
  kubectl kustomize . | rollout check - --min-available 90% --json")]
    Check {
        #[command(flatten)]
        options: check::Options,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Map the outcome over two settings. Exits 1 if no cell meets the limits
    #[command(after_help = "\
Examples:
  rollout sweep web.yaml --min-available 90% --max-extra 2
  rollout sweep web.yaml --axes minReadySeconds,preStop --show failedRequests")]
    Sweep {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: sweep::Options,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Print the run as an animated SVG. Exits 1 if a line fails, and 2 if there is no verdict
    #[command(after_help = "\
Examples:
  rollout svg scenario.yaml > rollout.svg
  rollout svg web.yaml --step 5 > still.svg")]
    Svg {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: svg::Options,
    },
}

fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        // It quotes the argument that it refuses.
        Err(error) if error.use_stderr() => {
            eprint!("{}", printable(&error.to_string()));
            return Exit::InvalidInput.into();
        }
        Err(help) => help.exit(),
    };

    match execute(command) {
        Ok(output) => {
            // A reader that stops early, such as `head`, is no error.
            _ = std::io::stdout().write_all(printable(&output.text).as_bytes());
            output.exit.into()
        }
        Err(error) => {
            warn(error);
            Exit::InvalidInput.into()
        }
    }
}

fn execute(command: Command) -> Result<Output, Error> {
    match command {
        Command::Run { input, options } => run::run(&input, &options),
        Command::Check { options, limits } => Ok(check::check(&options, &limits.into())),
        Command::Sweep {
            input,
            options,
            limits,
        } => sweep::sweep(&input, &options, limits.into()),
        Command::Svg { input, options } => svg::svg(&input, &options),
    }
}
