//! What must hold for any scenario, tried on seeded ones of every kind.

use crate::support::*;
use rollout::cluster::{Cluster, Pod, Tally};
use rollout::controllers::Layout;
use rollout::insight::Story;
use rollout::kubectl::FULL;
use rollout::model::{Fact, Fault, PodEvent, Resize, SetId};
use rollout::scenario::{Link, Point, Scenario};
use rollout::view::stage::{Frame, Grouping, Scene};
use rollout::view::{Session, export};
use rollout::words::findings::fix;
use rollout::words::narration::sentence;

/// The variable `SEEDS` overrides the usual number.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// About `count` of a story's steps, evenly spread.
fn some_steps(story: &Story, count: usize) -> impl Iterator<Item = usize> {
    (0..story.steps.len()).step_by(1 + story.steps.len() / count)
}

fn pods(cluster: &Cluster) -> impl Iterator<Item = &Pod> {
    cluster.all_pods().map(|(_, pod)| pod)
}

#[test]
fn counters_equal_a_recount() {
    for seed in seeds(300) {
        let story = Dice(seed).case().story();
        let run = story.run();
        assert_eq!(run.cut_by, None, "seed {seed}");

        run.advance(
            &mut run.start().clone(),
            Point::at(run.end()),
            &mut |machine| {
                check_counters(&machine.cluster, seed);
                true
            },
        );
    }
}

fn check_counters(cluster: &Cluster, seed: u64) {
    for (id, set) in cluster.all_sets() {
        assert_eq!(set.tally, recount(cluster, id), "seed {seed}");
    }
    for (id, node) in cluster.all_nodes() {
        let residents = pods(cluster).filter(|pod| pod.node == Some(id));
        assert_eq!(node.pod_count as usize, residents.count(), "seed {seed}");
    }
}

fn recount(cluster: &Cluster, set: SetId) -> Tally {
    let mut tally = Tally::default();
    for pod in pods(cluster).filter(|pod| pod.workload == Some(set) || pod.version == Some(set)) {
        if pod.is_active() {
            tally.active += 1;
            tally.ready += u32::from(pod.is_ready());
            tally.available += u32::from(pod.available);
        } else {
            tally.terminating += 1;
            tally.terminating_ready += u32::from(pod.is_ready());
            tally.terminating_available += u32::from(pod.available);
        }
    }
    tally
}

#[test]
fn controllers_keep_their_budgets() {
    for seed in seeds(300) {
        let story = Dice(seed)
            .case()
            .script("kubectl apply -f web.yaml")
            .story();
        check_floor_and_ceiling(&story, seed);

        for entry in story.run().entries() {
            if let Fact::Resized { from, to, why, .. } = entry.fact
                && let Resize::SpareAvailability {
                    available,
                    desired,
                    unavailable,
                } = why
            {
                assert!(
                    available - (from - to) >= desired - unavailable,
                    "seed {seed}"
                );
            }
        }
    }
}

fn check_floor_and_ceiling(story: &Story, seed: u64) {
    let run = story.run();
    let workload = story.workload.unwrap();
    let is_healthy = run.scenario.versions["web.yaml"].fault == Some(Fault::None);
    let was_killed = run.journal.iter().any(|entry| match &entry.fact {
        Fact::Pod { event, .. } => matches!(event, PodEvent::ProbeKill { .. }),
        _ => false,
    });

    // A DaemonSet replaces pods that are not available beyond any budget.
    let is_per_node = run.cluster()[workload].kind.profile().layout == Layout::Nodes;
    let keeps_ceiling = is_healthy || !is_per_node;
    let keeps_floor = is_healthy && !was_killed;

    for sample in &story.analysis.track(workload).samples {
        let available = sample.all_available();
        if keeps_ceiling {
            assert!(
                available + sample.not_available <= sample.budget.ceiling,
                "seed {seed}"
            );
        }
        if keeps_floor {
            assert!(available >= sample.budget.floor, "seed {seed}");
        }
    }
}

#[test]
fn seeking_equals_running_through() {
    for seed in seeds(100) {
        check_seeking(&Dice(seed).case().story(), &format!("seed {seed}"));
    }

    let script = "kubectl get pods\nkubectl apply -f web.yaml\nkubectl rollout status deploy/web";
    let large = web(400).spec(SURGE_ONLY).script(script);
    check_seeking(&large.story(), "400 pods");
}

fn check_seeking(story: &Story, case: &str) {
    let run = story.run();
    let mut walker = run.start().clone();
    let mut journal = Vec::new();

    for step in some_steps(story, 12) {
        let point = story.steps[step].point();
        run.advance(&mut walker, point, &mut |machine| {
            journal.extend(machine.cluster.log.iter().cloned());
            true
        });
        let sought = run.seek(point, None);
        assert_eq!(picture(&sought.cluster), picture(&walker.cluster), "{case}");
    }

    // A last step about requests may come after the run's end, and a crash loop goes on until then.
    journal.retain(|entry| entry.at <= run.end());
    assert!(run.entries().starts_with(&journal), "{case}");
}

/// Enough of a cluster to tell it from any other moment of its run.
fn picture(cluster: &Cluster) -> String {
    let mut picture = format!("{} {}\n", cluster.now, cluster.tick);
    for pod in pods(cluster) {
        let look = pod.look();
        picture += &format!(
            "{} {look:?} {:?} {}\n",
            pod.name(),
            pod.node,
            pod.restarts()
        );
    }
    for set in cluster.sets.iter() {
        picture += &format!("{} {:?}\n", set.replicas, set.status_snapshot());
    }
    picture
}

#[test]
fn every_step_can_be_told_drawn_and_diagnosed() {
    for seed in seeds(120) {
        let mut session = Session::new(Dice(seed).case().scenario(), &FULL, None);
        let story = session.story().clone();
        let analysis = &story.analysis;
        let workload = story.workload.unwrap();

        for step in some_steps(&story, 30) {
            let sentence = sentence(&story, step);
            assert!(!sentence.title.is_empty(), "seed {seed}, step {step}");
            assert!(!sentence.actor.is_empty(), "seed {seed}, step {step}");

            session.go_to(step);
            check_drawing(&session, step);
            analysis.diagnose(session.cluster(), session.time, workload);
        }

        for finding in analysis.findings(workload) {
            for tried in analysis.try_fixes(workload, &finding) {
                assert!(!fix(&tried).result.is_empty(), "seed {seed}");
            }
        }
        assert!(export::chart(&story).ends_with("</svg>\n"));
    }
}

/// Each step gets a frame of another shape.
fn check_drawing(session: &Session, step: usize) {
    let frame = Frame {
        width: [40, 330, 900][step % 3],
        height: [30, 400][step % 2],
        grouping: if step.is_multiple_of(5) {
            Grouping::ByNode
        } else {
            Grouping::Natural
        },
        shows_requests: true,
    };
    let scene = Scene::new(session.story(), session.cluster(), step, frame);
    let shapes = scene.foreground(session.time, 0.5, Some((&scene, 0.5)));
    assert_eq!(shapes.len(), scene.cards.len() + 1);
}

#[test]
fn links_and_files_round_trip() {
    for seed in seeds(100) {
        let scenario = Scenario {
            format: Some(1),
            ..Dice(seed).case().scenario()
        };
        let link = Link {
            scenario: scenario.clone(),
            view: serde_json::json!({"step": seed}),
        };

        assert_eq!(
            Link::read_fragment(&link.fragment().unwrap()),
            Some(Ok(link))
        );
        assert_eq!(Scenario::read("file", &scenario.to_text()), Ok(scenario));
    }
}
