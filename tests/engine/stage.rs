//! What the stage and the charts show, and what a pointer finds on them.

use crate::support::{Case, story, web, workload};
use rollout::insight::Story;
use rollout::scenario::Scenario;
use rollout::view::chart::{Plot, Subject};
use rollout::view::stage::{Frame, Grouping, Hit, Scene};
use rollout::view::{Moment, Shape};
use std::collections::BTreeSet;
use std::rc::Rc;

const FRAME: Frame = Frame {
    width: 900,
    height: 400,
    grouping: Grouping::Natural,
    shows_requests: true,
};

fn last_scene(story: &Rc<Story>, frame: Frame) -> Scene {
    let moment = Moment::at(story.clone(), story.steps.len() - 1, None);
    Scene::new(story, &moment.machine.cluster, moment.step, frame)
}

/// The names of the pods in the "No owner" column, at the end of the run.
fn bare_pods(story: &Rc<Story>) -> Vec<String> {
    let cluster = story.run().cluster();
    last_scene(story, FRAME)
        .cards
        .iter()
        .map(|card| &cluster[card.pod])
        .filter(|pod| pod.owner.is_none())
        .map(|pod| pod.name())
        .collect()
}

/// A command that applies one object. `rest` is its other fields, in flow style.
fn apply(kind: &str, metadata: &str, rest: &str) -> String {
    let doc = format!("{{apiVersion: v1, kind: {kind}, metadata: {{{metadata}}}, {rest}}}");
    format!("kubectl apply -f - <<EOF\n{doc}\nEOF")
}

fn bare_pod(name: &str, labels: &str) -> String {
    let metadata = format!("name: {name}, labels: {{{labels}}}");
    apply(
        "Pod",
        &metadata,
        "spec: {containers: [{name: app, image: 'tool:1'}]}",
    )
}

fn service(name: &str, selector: &str) -> String {
    let spec = format!("spec: {{selector: {{{selector}}}, ports: [{{port: 80}}]}}");
    apply("Service", &format!("name: {name}"), &spec)
}

fn find<'a>(shape: &'a Shape, class: &str) -> Option<&'a Shape> {
    if shape.attribute("class") == Some(class) {
        return Some(shape);
    }
    shape.children.iter().find_map(|child| find(child, class))
}

#[test]
fn a_bare_pod_from_the_setup_that_nothing_selects_is_left_out() {
    let case = web(2).before(&bare_pod("cache", "app: cache"));
    let story = case.story();
    assert_eq!(story.run().cluster().all_pods().count(), 3);
    assert!(bare_pods(&story).is_empty());

    let by_node = Frame {
        grouping: Grouping::ByNode,
        ..FRAME
    };
    assert_eq!(last_scene(&story, by_node).cards.len(), 3);
}

#[test]
fn a_bare_pod_from_the_script_is_shown_whatever_its_name() {
    let case = web(2).script(&bare_pod("stand-in-0-1", "app: cache"));
    assert_eq!(bare_pods(&case.story()), ["stand-in-0-1"]);
}

#[test]
fn a_bare_pod_that_the_workload_selects_is_shown() {
    let case = web(2).before(&bare_pod("stand-in-0-1", "app: web"));
    assert_eq!(bare_pods(&case.story()), ["stand-in-0-1"]);
}

#[test]
fn a_bare_pod_is_shown_for_the_workloads_service_and_no_other() {
    let case = web(2)
        .spec("template: {metadata: {labels: {tier: front}}}")
        .before(&service("web", "tier: front"))
        .before(&service("cache", "tier: back"))
        .before(&bare_pod("legacy", "tier: front"))
        .before(&bare_pod("cache", "tier: back"));
    assert_eq!(bare_pods(&case.story()), ["legacy"]);
}

#[test]
fn a_pod_that_the_workload_released_in_the_setup_is_shown() {
    let case = web(1).after_setup("sleep 30\nkubectl label pods -l app=web app=debug --overwrite");
    assert_eq!(bare_pods(&case.story()).len(), 1);
}

#[test]
fn without_a_workload_every_bare_pod_is_shown() {
    let mut scenario = Scenario::read("test", "script: sleep 1").unwrap();
    scenario.setup = bare_pod("cache", "app: cache");
    assert_eq!(bare_pods(&story(scenario)), ["cache"]);
}

#[test]
fn a_card_says_whether_its_pod_is_outdated() {
    let hits = |case: Case| {
        let scene = last_scene(&case.story(), FRAME);
        let card = &scene.cards[0];
        let hit = scene.hit(card.rect.x, card.rect.y);
        assert_eq!(hit, scene.hit_on_pod(card.pod));
        hit
    };
    let on_delete = |replicas| {
        workload("StatefulSet", replicas)
            .spec("updateStrategy: {type: OnDelete}, podManagementPolicy: Parallel")
    };

    assert!(matches!(hits(web(2)), Some(Hit::Pod(_))));
    assert!(matches!(hits(on_delete(2)), Some(Hit::OutdatedPod(_))));
    // A tile is too small to say so.
    assert!(matches!(hits(on_delete(401)), Some(Hit::Pod(_))));
}

#[test]
fn the_divider_is_hit_where_it_is_drawn_and_stands_at_the_partition() {
    let case = workload("StatefulSet", 3).spec("updateStrategy: {rollingUpdate: {partition: 2}}");
    let scene = last_scene(&case.story(), FRAME);
    let grip = find(&scene.backdrop, "grip").unwrap();
    let number = |name| grip.attribute(name).unwrap().parse::<i32>().unwrap();
    let x = number("x") + number("width") / 2;
    let y = number("y") + number("height") / 2;

    assert_eq!(scene.hit(x, y), Some(Hit::Divider));
    assert_eq!(scene.partition_at(x, y), Some(2));
}

#[test]
fn every_moving_shape_has_a_key_of_its_own() {
    let story = web(3).story();
    let first = Scene::new(&story, &story.run().start().cluster, 0, FRAME);
    let shapes = last_scene(&story, FRAME).foreground(story.end(), 0.0, Some((&first, 0.5)));

    let keys: BTreeSet<_> = shapes
        .iter()
        .filter_map(|shape| shape.key.clone())
        .collect();
    assert!(shapes.len() > 6);
    assert_eq!(keys.len(), shapes.len());
}

#[test]
fn a_chart_draws_a_band_for_each_entry_of_its_legend() {
    let plot = Plot::of(&web(3).story(), Subject::Pods);
    let drawing = plot.draw(600, 150);

    assert_eq!(plot.legend()[0].label, "v1 available");
    for entry in plot.legend() {
        let band = find(&drawing, &format!("band {}", entry.class));
        assert_eq!(band.map(|band| band.tag), Some("polygon"), "{entry:?}");
    }
}

#[test]
fn charts_on_shared_axes_agree_on_the_time_since_each_script_began() {
    let quick = web(2).story();
    let slow = web(8).spec("minReadySeconds: 20").story();
    let plots = Plot::on_shared_axes(&[&quick, &slow]);

    assert_eq!(plots[0].time_at(0, 600), quick.run().origin);
    assert_eq!(
        plots[0].time_at(300, 600) - quick.run().origin,
        plots[1].time_at(300, 600) - slow.run().origin
    );
}
