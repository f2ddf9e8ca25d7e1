//! One playing of a case in real time. In each tick pods move, then commands run, then the cluster is sampled.

use crate::Result;
use crate::kubelet::Kubelet;
use crate::plane::ControlPlane;
use crate::transcript::{self, TICK};
use rollout::scenario::Scenario;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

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

/// Kubernetes keeps times in whole seconds, so a tick begins just after one. `turn` spreads takes over the tick.
fn first_tick(turn: usize) -> Result<Instant> {
    let (now, tick) = (
        SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as u64,
        TICK * 1000,
    );
    let wanted = turn as u64 % TICK * 1000 + 50;
    Ok(Instant::now() + Duration::from_millis((tick + wanted - now % tick) % tick))
}

/// Gives the transcript's block for each tick.
pub fn play(
    plane: &ControlPlane,
    namespace: &str,
    scenario: &Scenario,
    turn: usize,
) -> Result<Vec<String>> {
    plane.add_namespace(namespace)?;
    let (folder, kubeconfig) = (tempfile::tempdir()?, plane.kubeconfig(namespace)?);
    for (name, file) in scenario.files.iter() {
        std::fs::write(folder.path().join(name), &file.text)?;
    }
    let answer = |command: &str| -> Result<String> {
        let mut shell = Command::new("bash");
        shell.args(["-c", command]).current_dir(&folder);
        let output = shell
            .env("KUBECONFIG", &kubeconfig)
            .env("KUBECACHEDIR", plane.kubectl_cache())
            .output()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(namespace, "default");
        Ok(transcript::answer(
            command,
            &text(&output.stdout),
            &text(&output.stderr),
            output.status.code().unwrap_or(1),
        ))
    };
    let (ticks, start) = (transcript::ticks(&scenario.script), first_tick(turn)?);
    let (mut kubelet, mut blocks) = (Kubelet::new(plane, namespace, scenario), Vec::new());
    for (now, commands) in (0..).step_by(TICK as usize * 1000).zip(&ticks) {
        let at = |offset: u64| start + Duration::from_millis(now + offset);
        let on_time = |offset| {
            (ticks.len() == 1 || Instant::now() <= at(offset))
                .then_some(())
                .ok_or("the machine is too busy to keep time")
        };
        sleep(at(0).saturating_duration_since(Instant::now()));
        kubelet.sweep(now)?;
        sleep(SETTLE);
        let mut answers = String::new();
        for command in commands {
            kubelet.sweep(now)?;
            sleep(SETTLE);
            answers += &answer(command)?;
        }
        on_time(3400)?;
        for offset in (700..=3700).step_by(500) {
            sleep(at(offset).saturating_duration_since(Instant::now()));
            kubelet.sweep(now)?;
        }
        sleep(SETTLE);
        let lists = SAMPLED
            .iter()
            .map(|(group, plural)| plane.list(group, namespace, plural));
        let items = lists.collect::<Result<Vec<_>>>()?.concat();
        on_time(4900)?;
        blocks.push((
            answers,
            transcript::state(&serde_json::json!({"items": items}).to_string()),
        ));
    }
    Ok(transcript::blocks(&blocks))
}
