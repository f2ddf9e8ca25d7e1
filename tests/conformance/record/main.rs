//! `make record`: plays cases against a real control plane, and writes what it did beside each of them.

mod kubelet;
mod plane;
mod seeded;
mod take;
#[path = "../transcript.rs"]
mod transcript;

use clap::Parser;
use plane::ControlPlane;
use rollout::scenario::{Nodes, Scenario};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use transcript::without_errors;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
struct Options {
    /// Scenario files. A missing `seeded-N.yaml` is made from its number
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// How often each case is played. Only the ticks on which all takes agree are kept
    #[arg(long, default_value_t = 3)]
    takes: usize,
    /// How many takes are played at once
    #[arg(long, default_value_t = 9)]
    jobs: usize,
}

struct Case<'a> {
    /// Its place on the command line, which keeps its namespaces apart from the others'.
    number: usize,
    path: &'a Path,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut by_nodes: BTreeMap<Option<u32>, Vec<Case>> = BTreeMap::new();
    for (number, path) in options.cases.iter().enumerate() {
        let nodes = shared_nodes(&read(path)?);
        by_nodes
            .entry(nodes)
            .or_default()
            .push(Case { number, path });
    }

    let mut failures = 0;
    for (nodes, cases) in by_nodes {
        let shared = match nodes {
            Some(count) => Some(ControlPlane::start(&Nodes::Count(count))?),
            None => None,
        };
        failures += record_all(&cases, &options, shared.as_ref());
    }

    if failures > 0 {
        return Err(format!("{failures} cases were not recorded").into());
    }
    Ok(())
}

fn read(path: &Path) -> Result<Scenario> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    if let Some(seed) = name.strip_prefix("seeded-")
        && !path.exists()
    {
        std::fs::write(path, seeded::scenario(seed.parse()?).to_text())?;
    }

    let text = std::fs::read_to_string(path)?;
    Scenario::read(&name, &text).map_err(|problem| problem.to_string().into())
}

/// The number of nodes, if the case can share a control plane with others that have as many.
/// Cases on roomy nodes can't disturb each other, unless they touch nodes or namespaces. The search
/// errs on the safe side: a false alarm costs only time.
fn shared_nodes(scenario: &Scenario) -> Option<u32> {
    let signs = [
        "hostPort", "cordon", "drain", "taint", " node", "amespace", " -n ",
    ];
    let text = scenario.to_text();
    if signs.iter().any(|sign| text.contains(sign)) {
        return None;
    }
    match scenario.nodes {
        Nodes::Count(count) => Some(count),
        Nodes::Default | Nodes::List(_) => None,
    }
}

/// Records several cases at once if they share a control plane. Gives the number that failed.
fn record_all(cases: &[Case], options: &Options, shared: Option<&ControlPlane>) -> usize {
    let queue = Mutex::new(cases.iter());
    let next_case = || queue.lock().expect("no worker panics").next();
    let work = || {
        let mut failures = 0;
        while let Some(case) = next_case() {
            if let Err(cause) = record(case, options.takes, shared) {
                println!("{}: not recorded: {cause}", case.path.display());
                failures += 1;
            }
        }
        failures
    };

    let workers = match shared {
        Some(_) => (options.jobs / options.takes).max(1),
        None => 1,
    };
    in_parallel(workers, |_| work()).into_iter().sum()
}

/// Plays a case several times at once, and writes the ticks before the first on which the takes differ.
fn record(case: &Case, takes: usize, shared: Option<&ControlPlane>) -> Result<()> {
    let played = in_parallel(takes, |take| play(case, case.number * takes + take, shared));
    let played: Vec<Vec<String>> = played.into_iter().collect::<Result<_>>()?;

    let first = &played[0];
    let is_agreed = |tick: &usize| {
        let expected = without_errors(&first[*tick]);
        played
            .iter()
            .all(|take| without_errors(&take[*tick]) == expected)
    };
    let agreed = (0..first.len()).take_while(is_agreed).count();
    if agreed > 0 {
        std::fs::write(
            case.path.with_extension("expected"),
            first[..agreed].concat(),
        )?;
    }

    println!(
        "{}: {takes} takes agree on {agreed} of {} ticks",
        case.path.display(),
        first.len()
    );
    Ok(())
}

/// One take, on a control plane of its own unless it is given one.
fn play(case: &Case, turn: usize, shared: Option<&ControlPlane>) -> Result<Vec<String>> {
    let scenario = read(case.path)?;
    let attempt = |plane: &ControlPlane, attempt: u32| {
        let namespace = format!("case-{}-{turn}-{attempt}", case.number);
        take::play(plane, &namespace, &scenario, turn)
    };

    match shared {
        // A busy machine spoils a take, and the next attempt usually holds.
        Some(plane) => attempt(plane, 0).or_else(|_| attempt(plane, 1)),
        None => attempt(&ControlPlane::start(&scenario.nodes)?, 0),
    }
}

/// Runs `work` on `count` threads, giving each its number.
fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let work = &work;
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count)
            .map(|number| scope.spawn(move || work(number)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("no worker panics"))
            .collect()
    })
}
