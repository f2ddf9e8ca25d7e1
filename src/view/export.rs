//! Self-contained SVG files, drawn from the same shapes as the stage, and the snippet that embeds a scenario.

use super::chart::{Axis, Series, Subject};
use super::stage::{Frame, Pose, Scene};
use super::{Moment, Rect, Shape, escaped};
use crate::insight::Story;
use crate::model::text::clipped;
use crate::model::time::{decimal_seconds, spoken};
use crate::scenario::Scenario;
use std::rc::Rc;

const THEME: &str = include_str!("../../www/styles/theme.css");
const STAGE: &str = include_str!("../../www/styles/stage.css");
const WIDTH: i32 = 760;
const MARGIN: i32 = 20;
const FRAME: Frame = Frame {
    width: WIDTH - 2 * MARGIN,
    height: 310,
    by_node: false,
    traffic: true,
};
const HEIGHT: i32 = FRAME.height + 150;
/// A longer run is shown by an even sample of its steps.
const MOST_FRAMES: usize = 80;
const FRAME_MILLIS: u64 = 1600;

/// The pattern that `.hatched` refers to.
pub fn definitions() -> Shape {
    let pattern = Shape::new("pattern", "")
        .set("id", "hatch")
        .numbers(&[("width", 10), ("height", 10)])
        .set("patternUnits", "userSpaceOnUse")
        .set("patternTransform", "rotate(40)");
    Shape::new("defs", "").with(pattern.with(Shape::rect("hatch", Rect::new(0, 0, 4, 10), 0)))
}

/// The stylesheet with its variables filled in, as slide programs know none.
fn style() -> String {
    let resolved = |is_dark: bool| {
        let variables = THEME
            .split(';')
            .filter_map(|line| line.rsplit_once("\n  --")?.1.split_once(':'));
        variables.fold(STAGE.to_owned(), |css, (name, value)| {
            let value = value
                .trim()
                .strip_prefix("var(")
                .and_then(|rest| rest.split_once(',')?.1.trim().strip_suffix(')'))
                .unwrap_or(value)
                .trim();
            let pair = value
                .strip_prefix("light-dark(")
                .and_then(|pair| pair.strip_suffix(')')?.split_once(", "));
            css.replace(
                &format!("var(--{name})"),
                pair.map_or(value, |(light, dark)| if is_dark { dark } else { light }),
            )
        })
    };
    format!(
        "{}@media (prefers-color-scheme: dark) {{{}}}",
        resolved(false),
        resolved(true)
    )
}

fn document(story: &Story, height: i32, body: &str) -> String {
    let mut head = String::new();
    let (title, paper) = (
        Shape::new("title", "").saying(&heading(story)),
        Shape::rect("paper", Rect::new(1, 1, WIDTH - 2, height - 2), 12),
    );
    [
        title,
        Shape::new("style", "").saying(&style()),
        definitions(),
        paper,
    ]
    .iter()
    .for_each(|shape| shape.write(&mut head));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"drawing\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">{head}{body}</svg>\n"
    )
}

fn heading(story: &Story) -> String {
    story
        .focus
        .as_ref()
        .map_or(story.run().scenario.title.clone(), |focus| {
            format!("{} {}", focus.kind.name(), focus.name)
        })
}

/// Breaks text into lines of about `width` characters.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.replace('`', "").split(' ') {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < width)
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(clipped(word, width)),
        }
    }
    lines
}

/// `animate` may add to each card the motion that brings it to its place.
fn picture(
    moment: &Moment,
    scene: &Scene,
    animate: &dyn Fn(&super::stage::Card, Shape) -> Shape,
) -> Shape {
    let (story, time) = (&moment.story, moment.story.steps[moment.step].at);
    let cards = scene
        .poses(None)
        .into_iter()
        .map(|(card, pose): (_, Pose)| animate(card, card.shape(time, pose)));
    let stage = Shape::group(
        "",
        [scene.backdrop.clone(), scene.requests(time, 0.15)]
            .into_iter()
            .chain(cards)
            .collect(),
    );
    let (sentence, top) = (story.sentence(moment.step), FRAME.height + 72);
    let place = format!(
        "Step {} of {} · {} · {}",
        moment.step + 1,
        story.steps.len(),
        spoken(time - story.run().origin),
        sentence.actor
    );
    let mut shapes = vec![
        Shape::label("title", MARGIN, 32, &clipped(&heading(story), 50)),
        Shape::label("faint end", WIDTH - MARGIN, 31, &clipped(&place, 60)),
        stage.set("transform", &format!("translate({MARGIN} 44)")),
        Shape::label("title", MARGIN, top + 8, &clipped(&sentence.title, 80)),
    ];
    shapes.extend(
        (0..3)
            .zip(wrapped(&sentence.detail, 112))
            .map(|(row, line)| Shape::label("", MARGIN, top + 29 + 17 * row, &line)),
    );
    Shape::group("", shapes)
}

pub fn still(moment: &Moment) -> String {
    let mut body = String::new();
    picture(
        moment,
        &Scene::new(&moment.story, &moment.machine.cluster, moment.step, FRAME),
        &|_, shape| shape,
    )
    .write(&mut body);
    document(&moment.story, HEIGHT, &body)
}

pub fn animation(story: &Rc<Story>) -> String {
    let frames = story.steps.len().min(MOST_FRAMES);
    // The last frame stays for twice as long.
    let (total, mut body) = ((frames as u64 + 1) * FRAME_MILLIS, String::new());
    let key = |time: u64| format!("{}.{:05}", time / total, time % total * 100_000 / total);
    let looping = |tag, attribute: &str| {
        Shape::new(tag, "")
            .set("attributeName", attribute)
            .set("dur", &format!("{}s", decimal_seconds(total)))
            .set("repeatCount", "indefinite")
    };
    let mut previous: Option<(Rc<Moment>, Scene)> = None;
    for frame in 0..frames {
        let moment = Moment::at(
            story.clone(),
            frame * (story.steps.len() - 1) / (frames - 1).max(1),
            previous.as_ref().map(|(moment, _)| &moment.machine),
        );
        let (scene, from) = (
            Scene::new(story, &moment.machine.cluster, moment.step, FRAME),
            frame as u64 * FRAME_MILLIS,
        );
        let starts = scene.poses(previous.as_ref().map(|(_, scene)| (scene, 0.0)));
        let slide = |card: &super::stage::Card, shape: Shape| match starts
            .iter()
            .find(|(other, pose)| other.pod == card.pod && pose.rect != card.rect)
        {
            Some((_, Pose { rect: start, .. })) => {
                let values = format!(
                    "{0} {1};{0} {1};{2} {3};{2} {3}",
                    start.x, start.y, card.rect.x, card.rect.y
                );
                shape.with(
                    looping("animateTransform", "transform")
                        .set("type", "translate")
                        .set("values", &values)
                        .set(
                            "keyTimes",
                            &format!("0;{};{};1", key(from), key(from + 700)),
                        ),
                )
            }
            None => shape,
        };
        let until = if frame + 1 == frames {
            total
        } else {
            from + FRAME_MILLIS
        };
        let shown = looping("animate", "display")
            .set("calcMode", "discrete")
            .set("values", "none;inline;none")
            .set("keyTimes", &format!("0;{};{}", key(from), key(until)));
        // A viewer that plays no animation shows one frame from the middle.
        picture(&moment, &scene, &slide)
            .set(
                "display",
                if frame == frames / 3 {
                    "inline"
                } else {
                    "none"
                },
            )
            .with(shown)
            .write(&mut body);
        drop(starts);
        previous = Some((moment, scene));
    }
    document(story, HEIGHT, &body)
}

pub fn chart(story: &Story) -> String {
    let (axis, mut body) = (Axis::of(&[story]), String::new());
    for (top, subject, title) in [
        (0, Subject::Pods, "pods"),
        (210, Subject::Requests, "requests a second"),
    ] {
        let (series, mut x) = (Series::of(story, subject), MARGIN + super::chart::LEFT);
        Shape::label(
            "title",
            MARGIN,
            top + 32,
            &format!("{}: {title}", clipped(&heading(story), 50)),
        )
        .write(&mut body);
        for (class, words) in &series.bands {
            Shape::group(
                "",
                vec![
                    Shape::rect(&format!("band {class}"), Rect::new(x, top + 44, 9, 9), 2),
                    Shape::label("small faint", x + 13, top + 53, words),
                ],
            )
            .write(&mut body);
            x += 30 + words.chars().count() as i32 * 6;
        }
        body += &format!(
            "<g transform=\"translate({MARGIN} {})\">{}</g>",
            top + 58,
            series.draw(&axis, FRAME.width, 150, series.highest())
        );
    }
    document(story, 432, &body)
}

/// The HTML that embeds a scenario. `base` is where the playground is served, with its last slash.
pub fn snippet(scenario: &Scenario, base: &str, attributes: &str) -> String {
    let text = scenario.to_text();
    // A script element can't escape its content, so text that could end one goes in a code block instead.
    let content = match text.contains('<') {
        true => format!("<pre><code>{}</code></pre>", escaped(&text)),
        false => format!("<script type=\"text/yaml\">\n{text}</script>"),
    };
    format!(
        "<script type=\"module\" src=\"{}embed.js\"></script>\n<rollout-playground{attributes}>\n{content}\n</rollout-playground>\n",
        escaped(base)
    )
}
