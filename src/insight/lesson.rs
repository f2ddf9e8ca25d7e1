//! A lesson: prose tied to moments of a run, a prediction and a challenge. `docs/lessons.md` describes the format.

use super::{Source, Story};
use crate::api::{Json, SetKind};
use crate::model::text::{decimal, grouped};
use crate::model::time::decimal_seconds;
use crate::model::{Fact, PodEvent};
use crate::scenario::{Edit, Knob, Scenario};
use serde_json::Value;

const KEYS: [&str; 7] = [
    "intro",
    "controls",
    "predict",
    "beats",
    "challenge",
    "commands",
    "incident",
];

/// A view of the scenario's `lesson` key.
#[derive(Clone, Copy)]
pub struct Lesson<'a>(pub &'a Value);

impl<'a> Lesson<'a> {
    pub fn of(scenario: &'a Scenario) -> Option<Self> {
        scenario
            .lesson
            .is_object()
            .then_some(Self(&scenario.lesson))
    }

    /// Each beat that the run reaches: its step, and its text.
    pub fn beats(self, story: &Story) -> Vec<(usize, &'a str)> {
        let (beats, mut reached) = (self.0.list("beats"), Vec::new());
        let kinds: Vec<&str> = (0..story
            .steps
            .len()
            .min(if beats.is_empty() { 0 } else { 2000 }))
            .map(|step| story.sentence(step).kind)
            .collect();
        for beat in beats {
            let (kind, nth) = beat
                .text("at")
                .split_once(' ')
                .unwrap_or((beat.text("at"), "1"));
            let mut steps = (0..kinds.len()).filter(|step| kinds[*step] == kind);
            let step = if nth == "last" {
                steps.next_back()
            } else {
                nth.parse::<usize>()
                    .ok()
                    .and_then(|nth| steps.nth(nth.checked_sub(1)?))
            };
            reached.extend(step.map(|step| (step, beat.text("text"))));
        }
        reached
    }

    /// The first option whose conditions the run meets.
    pub fn answer(self, story: &Story) -> Option<usize> {
        self.0.list("predict.options").iter().position(|option| {
            option
                .texts("when")
                .iter()
                .all(|condition| story.meets(condition) == Ok(true))
        })
    }

    /// Each of the challenge's goals in words, and whether the run meets it.
    pub fn goals(self, story: &Story) -> Vec<(String, bool)> {
        self.0
            .list("challenge.goals")
            .iter()
            .map(|goal| {
                (
                    goal.owned("text"),
                    goal.texts("when")
                        .iter()
                        .all(|condition| story.meets(condition) == Ok(true)),
                )
            })
            .collect()
    }

    /// The scenario with the stored solution in it.
    pub fn solved(self, story: &Story) -> Result<Scenario, String> {
        let (solution, run) = (self.0.at("challenge.solution"), story.run());
        let focus = story.focus.as_ref().ok_or("the lesson has no workload")?;
        let mut edits = solution
            .text("set")
            .split_whitespace()
            .map(|word| Edit::parse(word).ok_or(format!("`{word}` is not a setting")))
            .collect::<Result<Vec<_>, _>>()?;
        edits.extend(
            solution
                .entries("fields")
                .into_iter()
                .map(|(path, value)| Edit::Field(path.clone(), value.clone())),
        );
        edits.extend(solution.flag("promote").then_some(Edit::Promote));
        edits.extend(
            solution["first"]
                .as_str()
                .map(|lines| Edit::First(lines.to_owned())),
        );
        let mut base = match solution.text("run") {
            "" => (*run.scenario).clone(),
            lines => run.with_command(
                run.origin + u64::from(solution.number("at")) * 1000,
                lines.trim_end(),
            ),
        };
        if let Some(swap) = solution.get("replace") {
            base.set_file(
                swap.text("file"),
                base.file(swap.text("file"))
                    .replace(swap.text("old"), swap.text("new")),
            );
        }
        base.edited(focus, &edits)
    }

    /// What is wrong with the way it is written.
    pub fn check(self, story: &Story) -> Result<(), String> {
        if let Some((key, _)) = self
            .0
            .entries("")
            .into_iter()
            .find(|(key, _)| !KEYS.contains(&key.as_str()))
        {
            return Err(format!(
                "lesson.{key}: unknown key; expected one of {}",
                KEYS.join(", ")
            ));
        }
        let judged = self
            .0
            .list("predict.options")
            .iter()
            .chain(self.0.list("challenge.goals"));
        for one in judged {
            if !one["when"].is_array() {
                return Err(format!(
                    "lesson: \"{}\" needs `when`, a list of conditions",
                    one.text("text")
                ));
            }
            one.texts("when").iter().try_for_each(|condition| {
                story
                    .meets(condition)
                    .map(drop)
                    .map_err(|cause| format!("lesson: {cause}"))
            })?;
        }
        Ok(())
    }
}

impl Story {
    /// Puts the run's figures in place of `{seconds}` and the like.
    pub fn fill(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |filled, piece| {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.figure(name)?, rest)))
            {
                Some((figure, rest)) => filled + &figure.parse().map_or(figure, grouped) + rest,
                None => filled + "{" + piece,
            }
        })
    }

    /// A condition such as `seconds <= 60`, `outcome == stuck` or `fewestAvailable >= replicas`.
    pub fn meets(&self, condition: &str) -> Result<bool, String> {
        let [name, operator, other] = condition.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("write `{condition}` as FIGURE OPERATOR VALUE"));
        };
        let left = self
            .figure(name)
            .ok_or(format!("there is no figure called `{name}`"))?;
        let right = self.figure(other).unwrap_or(other.to_owned());
        let order = decimal(&left)
            .zip(decimal(&right))
            .and_then(|(left, right)| left.partial_cmp(&right));
        match operator {
            "==" | "!=" => Ok((left == right) == (operator == "==")),
            "<" => Ok(order.is_some_and(|order| order.is_lt())),
            "<=" => Ok(order.is_some_and(|order| order.is_le())),
            ">" => Ok(order.is_some_and(|order| order.is_gt())),
            ">=" => Ok(order.is_some_and(|order| order.is_ge())),
            _ => Err(format!("`{operator}` is not one of == != < <= > >=")),
        }
    }

    /// `name` may begin with a workload's name and a dot.
    fn figure(&self, name: &str) -> Option<String> {
        let (analysis, cluster) = (&self.analysis, self.run().cluster());
        let (workload, name) = match name
            .rsplit_once('.')
            .filter(|(_, figure)| figure.starts_with(|c: char| c.is_ascii_alphabetic()))
        {
            Some((owner, figure)) => (
                analysis
                    .workloads
                    .iter()
                    .copied()
                    .rfind(|id| &*cluster[*id].name == owner)?,
                figure,
            ),
            None => (self.workload?, name),
        };
        let (set, track, traffic) = (
            &cluster[workload],
            analysis.track(workload),
            &self.run().scenario.traffic,
        );
        let (last, behaviour) = (
            track.samples.last().copied().unwrap_or_default(),
            set.template.behaviours[set.template.spec.main],
        );
        let (surge, unavailable) = set.spec.strategy.allowance(set.kind, set.replicas);
        let events = |counts: &dyn Fn(&PodEvent) -> bool| {
            self.run()
                .entries()
                .iter()
                .filter(|entry| matches!(&entry.fact, Fact::Pod { event, .. } if counts(event)))
                .count() as u32
        };
        let serving = |mirrored: bool| {
            let streams = analysis
                .flow(workload)
                .map_or(&[][..], |flow| flow.at(flow.end))
                .iter()
                .filter(|stream| stream.mirrored == mirrored);
            let own = streams.filter(|stream| {
                stream
                    .version
                    .is_some_and(|version| cluster[version].template.tag() == set.template.tag())
                    && stream.workload == Some(workload)
            });
            (own.map(|stream| stream.per_second).sum::<f64>() * 100.0 / traffic.rate().max(1e-9))
                .round() as u32
        };
        let number = match name {
            "image" => return Some(set.template.image().to_owned()),
            "strategy" => {
                return Some(
                    cluster[set.object]
                        .doc
                        .at(set.kind.strategy_path())
                        .owned("type"),
                );
            }
            "bootSeconds" => return Some(decimal_seconds(behaviour.boot)),
            "afterSeconds" => return Some(decimal_seconds(behaviour.after)),
            "routeDelaySeconds" => return Some(decimal_seconds(traffic.delay())),
            "surge" => surge,
            "unavailable" => unavailable,
            "floor" => last.budget.floor,
            "ceiling" => last.budget.ceiling,
            "available" => last.all_available(),
            "pods" => last.pods(),
            "updated" => {
                if set.gone {
                    0
                } else {
                    set.status.updated
                }
            }
            "oldPods" => set.tally.active.saturating_sub(set.status.updated),
            "revision" => set.revision,
            "replicaSets" => set.versions.len() as u32 * u32::from(set.kind == SetKind::Deployment),
            "orphans" => cluster.orphans.len() as u32,
            "created" => events(&|event| matches!(event, PodEvent::Created { .. })),
            "deleted" => events(&|event| matches!(event, PodEvent::Deleted { .. })),
            "adopted" => events(&|event| matches!(event, PodEvent::Adopted(_))),
            "restarts" => events(&|event| matches!(event, PodEvent::Started { restarts: 1.., .. })),
            "sharePercent" => serving(false),
            "mirroredPercent" => serving(true),
            "shadowFailures" => analysis.flow(workload)?.requests(0, u64::MAX, &|stream| {
                stream.mirrored && stream.fate != crate::traffic::Fate::Served
            }) as u32,
            "failedCommands" => self
                .steps
                .iter()
                .enumerate()
                .filter(|(index, step)| {
                    step.source != Source::Start && self.sentence(*index).kind == "error"
                })
                .count() as u32,
            _ => {
                let knob = || {
                    Some(
                        Knob::named(name)
                            .filter(|knob| *knob != Knob::Replicas)?
                            .read(&self.run().scenario, self.focus.as_ref()?)?
                            .to_string(),
                    )
                };
                let summary = || {
                    let figures = serde_json::to_value(analysis.summary(workload)).ok()?;
                    figures.get(name).map(|value| {
                        if value.is_null() {
                            "never".to_owned()
                        } else {
                            crate::api::json::plain(value)
                        }
                    })
                };
                return knob().or_else(summary);
            }
        };
        Some(number.to_string())
    }
}
