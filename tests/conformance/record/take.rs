//! One playing of a case in real time. In each tick pods move, then commands run, then the cluster is sampled.

use crate::Result;
use crate::kubelet::Kubelet;
use crate::plane::ControlPlane;
use crate::transcript::{self, TICK_SECONDS, Tick};
use rollout::model::{Millis, SECOND};
use rollout::scenario::Scenario;
use serde_json::json;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};
use tempfile::TempDir;

/// Each resource that is sampled, under the path of its API group.
const SAMPLED: [(&str, &str); 6] = [
    ("/apis/apps/v1", "deployments"),
    ("/apis/apps/v1", "replicasets"),
    ("/apis/apps/v1", "statefulsets"),
    ("/apis/apps/v1", "daemonsets"),
    ("/api/v1", "pods"),
    ("/apis/discovery.k8s.io/v1", "endpointslices"),
];
/// Time for the controllers to answer a change.
const SETTLE: Duration = Duration::from_millis(350);

const TICK: Millis = TICK_SECONDS * SECOND;
/// When in a tick the kubelet looks again, for pods that the controllers have made since.
const SWEEPS: [Millis; 7] = [700, 1200, 1700, 2200, 2700, 3200, 3700];
/// How far into a tick its commands must have ended, and its sample have been taken.
const COMMANDS_DUE: Millis = 3400;
const SAMPLE_DUE: Millis = 4900;

/// Gives the transcript's block for each tick. `turn` spreads takes over the seconds of a tick.
pub fn play(
    plane: &ControlPlane,
    namespace: &str,
    scenario: &Scenario,
    turn: usize,
) -> Result<Vec<String>> {
    plane.add_namespace(namespace)?;
    let folder = tempfile::tempdir()?;
    for (name, file) in &scenario.files {
        std::fs::write(folder.path().join(name), &file.text)?;
    }

    let script = transcript::commands_by_tick(&scenario.script);
    let mut take = Take {
        plane,
        namespace,
        folder,
        kubeconfig: plane.kubeconfig(namespace)?,
        kubelet: Kubelet::new(plane, namespace, scenario),
        start: first_tick(turn)?,
        keeps_time: script.len() > 1,
    };

    let mut ticks = Vec::new();
    for (number, commands) in (0..).zip(&script) {
        ticks.push(take.tick(number * TICK, commands)?);
    }
    Ok(transcript::blocks(&ticks))
}

/// Kubernetes keeps times in whole seconds, so a tick begins just after one.
fn first_tick(turn: usize) -> Result<Instant> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as Millis;
    let wanted = (turn as u64 % TICK_SECONDS) * SECOND + 50;
    let wait = (TICK + wanted - now % TICK) % TICK;
    Ok(Instant::now() + Duration::from_millis(wait))
}

struct Take<'a> {
    plane: &'a ControlPlane,
    namespace: &'a str,
    /// Holds the case's files, and is where its commands run.
    folder: TempDir,
    kubeconfig: PathBuf,
    kubelet: Kubelet<'a>,
    start: Instant,
    /// A case of one tick may take as long as it likes.
    keeps_time: bool,
}

impl Take<'_> {
    /// `now` is the case's time, which stands still throughout a tick.
    fn tick(&mut self, now: Millis, commands: &[&str]) -> Result<Tick> {
        self.sleep_until(now);
        self.kubelet.sweep(now)?;
        sleep(SETTLE);

        let mut answers = String::new();
        for command in commands {
            self.kubelet.sweep(now)?;
            sleep(SETTLE);
            answers += &self.answer(command)?;
        }
        self.check_time(now + COMMANDS_DUE)?;

        for offset in SWEEPS {
            self.sleep_until(now + offset);
            self.kubelet.sweep(now)?;
        }
        sleep(SETTLE);

        let mut items = Vec::new();
        for (group, plural) in SAMPLED {
            items.extend(self.plane.list(group, self.namespace, plural)?);
        }
        self.check_time(now + SAMPLE_DUE)?;

        let state = transcript::state(&json!({"items": items}).to_string());
        Ok(Tick { answers, state })
    }

    fn answer(&self, command: &str) -> Result<String> {
        let output = Command::new("bash")
            .args(["-c", command])
            .current_dir(&self.folder)
            .env("KUBECONFIG", &self.kubeconfig)
            .env("KUBECACHEDIR", self.plane.kubectl_cache())
            .output()?;

        let text = |bytes| String::from_utf8_lossy(bytes).replace(self.namespace, "default");
        let exit = output.status.code().unwrap_or(1);
        Ok(transcript::answer(
            command,
            &text(&output.stdout),
            &text(&output.stderr),
            exit,
        ))
    }

    fn sleep_until(&self, time: Millis) {
        sleep(self.instant(time).saturating_duration_since(Instant::now()));
    }

    fn check_time(&self, due: Millis) -> Result<()> {
        if self.keeps_time && Instant::now() > self.instant(due) {
            return Err("the machine is too busy to keep time".into());
        }
        Ok(())
    }

    fn instant(&self, time: Millis) -> Instant {
        self.start + Duration::from_millis(time)
    }
}
