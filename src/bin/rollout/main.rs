//! The `rollout` command: the playground's engine in a terminal or CI.

mod check;
mod run;
mod sweep;

use clap::{Args, Parser};
use rollout::api::Amount;
use rollout::insight::sweep::Limits;
use rollout::insight::{Analysis, Story};
use rollout::kubectl::FULL;
use rollout::model::limits;
use rollout::scenario::import::{self, Bundle};
use rollout::scenario::{Focus, Scenario};
use rollout::view::{Moment, export};
use std::io::{Read, Write};
use std::process::ExitCode;
use std::rc::Rc;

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
    /// Run a scenario or a manifest. Exits 1 if a line fails, and 2 if the file can't be read
    #[command(
        after_help = "Examples:\n  rollout run web.yaml\n  rollout run scenario.yaml --summary"
    )]
    Run {
        #[command(flatten)]
        input: Input,
        /// Print one JSON object for each script line
        #[arg(long, conflicts_with = "summary")]
        json: bool,
        /// Print one JSON object for each workload
        #[arg(long)]
        summary: bool,
    },
    /// Roll every workload in the files. Exits 1 if one is stuck, degraded or breaks a limit, and 2 if input is invalid
    #[command(
        after_help = "Examples:\n  rollout check deploy/*.yaml\n  kubectl kustomize . | rollout check - --min-available 90% --json"
    )]
    Check {
        /// Manifests or scenarios; - is standard input
        #[arg(required = true)]
        files: Vec<String>,
        /// Print one JSON object for each workload
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Map the outcome over two settings. Exits 1 if no cell meets the limits
    #[command(
        after_help = "Examples:\n  rollout sweep web.yaml --min-available 90% --max-extra 2\n  rollout sweep web.yaml --axes minReadySeconds,preStop --show failedRequests"
    )]
    Sweep {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: sweep::Options,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Print the run as an animated SVG
    #[command(
        after_help = "Examples:\n  rollout svg scenario.yaml > rollout.svg\n  rollout svg web.yaml --step 5 > still.svg"
    )]
    Svg {
        #[command(flatten)]
        input: Input,
        /// A still of this step, counted from 1
        #[arg(long, conflicts_with = "chart")]
        step: Option<usize>,
        /// The charts of pods and requests
        #[arg(long)]
        chart: bool,
    },
}

#[derive(Args)]
struct Input {
    /// A scenario or manifests; - is standard input
    file: String,
    /// Which workload, if there are several
    #[arg(long, value_name = "NAME")]
    workload: Option<String>,
}

#[derive(Args)]
struct LimitFlags {
    /// Keep at least this many pods available, such as 5 or 90%
    #[arg(long, value_name = "PODS", value_parser = amount)]
    min_available: Option<Amount>,
    /// Run at most this many pods beyond replicas, terminating ones included
    #[arg(long, value_name = "PODS", value_parser = amount)]
    max_extra: Option<Amount>,
    /// Fail at most this many requests
    #[arg(long, value_name = "REQUESTS")]
    max_failed: Option<u64>,
    /// Finish within this time
    #[arg(long, value_name = "SECONDS")]
    max_seconds: Option<u32>,
    /// A version that crashes after this time must not get past the first batch
    #[arg(long, value_name = "SECONDS")]
    catch_crash: Option<u32>,
}

/// What to print, and the exit code. An error exits 2.
type Outcome = Result<(String, u8), String>;

fn amount(text: &str) -> Result<Amount, &'static str> {
    Amount::parse(text).ok_or("write a whole number or a percentage")
}

impl From<LimitFlags> for Limits {
    fn from(flags: LimitFlags) -> Self {
        Self {
            least_available: flags.min_available,
            most_extra_pods: flags.max_extra,
            most_failed_requests: flags.max_failed,
            most_seconds: flags.max_seconds,
            catches_crash_after: flags.catch_crash,
        }
    }
}

fn read(file: &str) -> Result<String, String> {
    let source: Box<dyn Read> = if file == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(file).map_err(|error| format!("{file}: {error}"))?)
    };
    let mut text = String::new();
    let mut decoded =
        encoding_rs_io::DecodeReaderBytes::new(source).take(limits::TEXT_BYTES as u64 + 4);
    decoded
        .read_to_string(&mut text)
        .map_err(|error| format!("{file}: {error}; save it as UTF-8"))?;
    Ok(text)
}

impl Input {
    fn scenario(&self) -> Result<Scenario, String> {
        let text = read(&self.file)?;
        let Some(name) = self
            .workload
            .as_ref()
            .filter(|_| !import::is_scenario(&text))
        else {
            return Scenario::from_text(&self.file, &text, rollout::yaml::to_text)
                .map(|scenario| scenario.migrated(&FULL))
                .map_err(|problem| problem.to_string());
        };
        let bundle = Bundle::read(&self.file, &text);
        let chosen = bundle
            .workloads
            .iter()
            .find(|candidate| candidate.name == *name)
            .ok_or_else(|| self.no_such_workload())?;
        chosen.problem.as_ref().map_or_else(
            || Ok(bundle.scenario(chosen, rollout::yaml::to_text)),
            |problem| Err(problem.to_string()),
        )
    }

    fn no_such_workload(&self) -> String {
        format!(
            "{} has no workload called {}",
            self.file,
            self.workload.as_deref().unwrap_or_default()
        )
    }

    fn story(&self, scenario: Scenario) -> Result<Rc<Story>, String> {
        let analysis = Rc::new(Analysis::new(scenario, &FULL));
        let named = |name: &String| {
            let set = analysis
                .workloads
                .iter()
                .map(|id| &analysis.run.cluster()[*id])
                .find(|set| *set.name == **name);
            set.map(|set| Focus::of(&analysis.run.scenario, set))
                .ok_or_else(|| self.no_such_workload())
        };
        let focus = self.workload.as_ref().map(named).transpose()?;
        Ok(Rc::new(Story::new(analysis, focus.as_ref())))
    }
}

fn svg(input: &Input, step: Option<usize>, chart: bool) -> Outcome {
    let story = input.story(input.scenario()?.shareable(&[]))?;
    let text = match (step, story.run().problems().first()) {
        (_, Some(problem)) => return Err(problem.to_string()),
        (Some(step), _) if !(1..=story.steps.len()).contains(&step) => {
            return Err(format!("this run has steps 1 to {}", story.steps.len()));
        }
        (Some(step), _) => export::still(&Moment::at(story, step - 1, None)),
        _ if chart => export::chart(&story),
        _ => export::animation(&story),
    };
    Ok((text, 0))
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run {
            input,
            json,
            summary,
        } => run::run(&input, json, summary),
        Command::Check {
            files,
            json,
            limits,
        } => check::check(&files, json, &limits.into()),
        Command::Sweep {
            input,
            options,
            limits,
        } => sweep::sweep(&input, &options, limits.into()),
        Command::Svg { input, step, chart } => svg(&input, step, chart),
    };
    match outcome {
        Ok((text, code)) => {
            // A reader that stops early, such as `head`, is no error.
            _ = std::io::stdout().write_all(text.as_bytes());
            code.into()
        }
        Err(cause) => {
            eprintln!("rollout: {cause}");
            2.into()
        }
    }
}

fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

/// A scenario may come from a stranger, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && c != '\n' && c != '\t',
        "\u{fffd}",
    )
}
