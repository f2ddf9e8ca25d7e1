//! `make record`: plays cases against a real control plane, and writes what it did beside each of them.

mod kubelet;
mod plane;
mod seeded;
mod take;
#[path = "../transcript.rs"]
mod transcript;

use clap::Parser;
use plane::ControlPlane;
use rollout::scenario::Scenario;
use std::path::PathBuf;
use std::sync::Mutex;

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

fn read(case: &PathBuf) -> Result<Scenario> {
    let name = case.file_stem().unwrap_or_default().to_string_lossy();
    if let (false, Some(seed)) = (case.exists(), name.strip_prefix("seeded-")) {
        std::fs::write(case, seeded::scenario(seed.parse()?).to_text())?;
    }
    Ok(Scenario::read(&name, &std::fs::read_to_string(case)?)
        .map_err(|problem| problem.to_string())?)
}

/// Cases with the same number of roomy nodes can't disturb each other, unless they touch the nodes themselves.
fn shared_nodes(scenario: &Scenario) -> Option<u64> {
    let text = scenario.to_text();
    let words = [
        "hostPort", "cordon", "drain", "taint", " node", "amespace", " -n ",
    ];
    scenario
        .nodes
        .as_u64()
        .filter(|_| !words.iter().any(|word| text.contains(word)))
}

fn record(
    case: &PathBuf,
    number: usize,
    takes: usize,
    shared: Option<&ControlPlane>,
) -> Result<String> {
    let play = |take: usize| {
        let scenario = read(case)?;
        let own = shared
            .is_none()
            .then(|| ControlPlane::start(&scenario.nodes))
            .transpose()?;
        let plane = shared.or(own.as_ref()).expect("a plane is shared or owned");
        // A busy machine spoils a take, and the next attempt usually holds.
        let attempt = |attempt: usize| {
            take::play(
                plane,
                &format!("case-{number}-{take}-{attempt}"),
                &scenario,
                take,
            )
        };
        attempt(0).or_else(|cause| {
            if own.is_some() {
                Err(cause)
            } else {
                attempt(1)
            }
        })
    };
    let played: Vec<Vec<String>> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..takes)
            .map(|take| scope.spawn(move || play(number * takes + take)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a take panicked"))
            .collect::<Result<_>>()
    })?;
    let is_agreed = |tick: &usize| {
        played.iter().all(|take| {
            transcript::without_errors(&take[*tick])
                == transcript::without_errors(&played[0][*tick])
        })
    };
    let agreed = (0..played[0].len()).take_while(is_agreed).count();
    if agreed > 0 {
        std::fs::write(
            case.with_extension("expected"),
            played[0][..agreed].concat(),
        )?;
    }
    Ok(format!(
        "{takes} takes agree on {agreed} of {} ticks",
        played[0].len()
    ))
}

fn main() -> Result<()> {
    let Options { cases, takes, jobs } = Options::parse();
    let mut groups = std::collections::BTreeMap::<Option<u64>, Vec<_>>::new();
    for (number, case) in cases.iter().enumerate() {
        groups
            .entry(shared_nodes(&read(case)?))
            .or_default()
            .push((number, case));
    }
    let failures = Mutex::new(0);
    for (nodes, group) in groups {
        let shared = nodes
            .map(|nodes| ControlPlane::start(&nodes.into()))
            .transpose()?;
        let (queue, workers) = (
            Mutex::new(group.into_iter()),
            if shared.is_some() { jobs / takes } else { 1 },
        );
        let next = || queue.lock().expect("no worker panics").next();
        let work = || {
            while let Some((number, case)) = next() {
                let outcome = record(case, number, takes, shared.as_ref());
                *failures.lock().expect("no worker panics") += u32::from(outcome.is_err());
                println!(
                    "{}: {}",
                    case.display(),
                    outcome.unwrap_or_else(|cause| format!("not recorded: {cause}"))
                );
            }
        };
        std::thread::scope(|scope| (0..workers.max(1)).for_each(|_| drop(scope.spawn(work))));
    }
    match failures.into_inner()? {
        0 => Ok(()),
        count => Err(format!("{count} cases were not recorded").into()),
    }
}
