//! What must hold for any scenario, tried on seeded ones of every kind.

use crate::support::*;
use rollout::api::SetKind;
use rollout::cluster::{Cluster, Tally};
use rollout::kubectl::FULL;
use rollout::model::{Fact, Resize};
use rollout::scenario::{Link, Point};
use rollout::view::stage::{Frame, Grouping, Scene};
use rollout::view::{Session, export};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn picture(cluster: &Cluster) -> String {
    let pods: Vec<_> = cluster
        .all_pods()
        .map(|(_, pod)| (pod.name(), pod.look(), pod.node, pod.restarts()))
        .collect();
    format!(
        "{} {} {pods:?} {:?}",
        cluster.now,
        cluster.tick,
        cluster
            .sets
            .iter()
            .map(|set| (set.replicas, &set.status))
            .collect::<Vec<_>>()
    )
}

#[test]
fn counters_equal_a_recount() {
    for seed in seeds(300) {
        let story = Dice(seed).case().story();
        assert_eq!(story.run().cut, None, "seed {seed}");
        story.run().advance(
            &mut story.run().start().clone(),
            Point::at(story.run().end()),
            &mut |machine| {
                let cluster = &machine.cluster;
                for (id, set) in cluster.all_sets() {
                    let own = || {
                        cluster
                            .all_pods()
                            .map(|(_, pod)| pod)
                            .filter(|pod| pod.workload == Some(id) || pod.version == Some(id))
                    };
                    let count = |active: bool, test: fn(&rollout::cluster::Pod) -> bool| {
                        own()
                            .filter(|pod| pod.is_active() == active && test(pod))
                            .count() as u32
                    };
                    let [
                        [active, ready, available],
                        [terminating, terminating_ready, terminating_available],
                    ] = [true, false].map(|active| {
                        [
                            count(active, |_| true),
                            count(active, |pod| pod.is_ready()),
                            count(active, |pod| pod.available),
                        ]
                    });
                    assert_eq!(
                        set.tally,
                        Tally {
                            active,
                            ready,
                            available,
                            terminating,
                            terminating_ready,
                            terminating_available
                        },
                        "seed {seed}"
                    );
                }
                for (id, node) in cluster.all_nodes() {
                    assert_eq!(
                        node.pod_count as usize,
                        cluster
                            .all_pods()
                            .filter(|(_, pod)| pod.node == Some(id))
                            .count(),
                        "seed {seed}"
                    );
                }
                true
            },
        );
    }
}

#[test]
fn controllers_keep_their_budgets() {
    for seed in seeds(300) {
        let case = Dice(seed).case().script("kubectl apply -f web.yaml");
        let (story, is_healthy) = (
            case.story(),
            case.scenario().versions["web.yaml"].fault == Some(rollout::model::Fault::None),
        );
        let workload = story.workload.unwrap();
        let was_killed = story.run().journal.iter().any(|entry| {
            matches!(
                entry.fact,
                Fact::Pod {
                    event: rollout::model::PodEvent::ProbeKill { .. },
                    ..
                }
            )
        });
        for sample in &story.analysis.track(workload).samples {
            assert!(
                sample.all_available() + sample.not_available <= sample.budget.ceiling
                    || story.run().cluster()[workload].kind == SetKind::DaemonSet && !is_healthy,
                "seed {seed}"
            );
            assert!(
                sample.all_available() >= sample.budget.floor || !is_healthy || was_killed,
                "seed {seed}"
            );
        }
        for entry in story.run().entries() {
            if let Fact::Resized {
                from,
                to,
                why:
                    Resize::SpareAvailability {
                        available,
                        desired,
                        unavailable,
                    },
                ..
            } = entry.fact
            {
                assert!(
                    available - (from - to) >= desired - unavailable,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn seeking_equals_running_through() {
    let large = web(400)
        .spec(SURGE_ONLY)
        .script("kubectl get pods\nkubectl apply -f web.yaml\nkubectl rollout status deploy/web");
    for (seed, case) in seeds(100)
        .map(|seed| (seed, Dice(seed).case()))
        .chain([(0, large)])
    {
        let story = case.story();
        let (run, mut walker, mut journal) = (story.run(), story.run().start().clone(), Vec::new());
        for step in story.steps.iter().step_by(1 + story.steps.len() / 12) {
            run.advance(&mut walker, step.point(), &mut |machine| {
                (journal.extend(machine.cluster.log.iter().cloned()), true).1
            });
            assert_eq!(
                picture(&run.seek(step.point(), None).cluster),
                picture(&walker.cluster),
                "seed {seed}"
            );
        }
        // A last step about requests may come after the run's end, and a crash loop goes on until then.
        journal.retain(|entry| entry.at <= run.end());
        assert!(run.entries().starts_with(&journal), "seed {seed}");
    }
}

#[test]
fn every_step_can_be_told_drawn_and_diagnosed() {
    for seed in seeds(120) {
        let mut session = Session::new(Dice(seed).case().scenario(), &FULL, None);
        let story = session.story().clone();
        for step in (0..story.steps.len()).step_by(1 + story.steps.len() / 30) {
            session.go_to(step);
            let sentence = story.sentence(step);
            assert!(
                !sentence.title.is_empty() && !sentence.actor.is_empty(),
                "seed {seed}, step {step}"
            );
            let frame = Frame {
                width: [40, 330, 900][step % 3],
                height: [30, 400][step % 2],
                grouping: if step % 5 == 0 {
                    Grouping::ByNode
                } else {
                    Grouping::Natural
                },
                shows_requests: true,
            };
            let scene = Scene::new(&story, session.cluster(), step, frame);
            assert_eq!(
                scene
                    .foreground(session.time, 0.5, Some((&scene, 0.5)))
                    .len(),
                scene.cards.len() + 1
            );
            story
                .analysis
                .diagnose(session.cluster(), session.time, story.workload.unwrap());
        }
        for finding in story.analysis.findings(story.workload.unwrap()) {
            assert!(
                story
                    .analysis
                    .mends(story.workload.unwrap(), &finding)
                    .iter()
                    .all(|mend| !mend.result.is_empty())
            );
        }
        assert!(export::chart(&story).ends_with("</svg>\n"));
    }
}

#[test]
fn links_and_files_round_trip() {
    for seed in seeds(100) {
        let scenario = rollout::scenario::Scenario {
            format: Some(1),
            ..Dice(seed).case().scenario()
        };
        let link = Link {
            scenario: scenario.clone(),
            view: serde_json::json!({"step": seed}),
        };
        assert_eq!(
            Link::from_fragment(&link.to_fragment().unwrap()),
            Some(Ok(link))
        );
        assert_eq!(
            rollout::scenario::Scenario::read("file", &scenario.to_text()),
            Ok(scenario)
        );
    }
}
