//! The boxes that take one value, and what typing in each does to the scenario.

use super::Playground;
use crate::api::{Amount, quantity};
use crate::model::BehaviourSpec;
use crate::scenario::{Edit, Knob, Scenario};
use crate::view::Gesture;
use crate::view::screen::faults::new_behaviour;
use crate::words::notice::Notice;

/// The key of `images` that stands for every image.
pub(in crate::view) const EVERY_IMAGE: &str = "*";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Knob(Knob),
    NewVersion(Timing),
    EveryContainer(Timing),
    /// Of every node.
    NodeSize(NodeResource),
    RequestRate,
    RouteDelay,
    /// The CPU that the workload's pods use together, from the playhead on.
    Load,
}

/// A number in a container's behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    Pull,
    Boot,
    Stop,
    Hook,
    After,
    ErrorShare,
    FaultShare,
    Variation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeResource {
    Cpu,
    Memory,
}

impl NodeResource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Memory => "memory",
        }
    }
}

impl Timing {
    pub fn of(self, behaviour: &BehaviourSpec) -> Option<f64> {
        *self.slot(&mut behaviour.clone())
    }

    fn slot(self, behaviour: &mut BehaviourSpec) -> &mut Option<f64> {
        match self {
            Self::Pull => &mut behaviour.pull_seconds,
            Self::Boot => &mut behaviour.boot_seconds,
            Self::Stop => &mut behaviour.stop_seconds,
            Self::Hook => &mut behaviour.hook_seconds,
            Self::After => &mut behaviour.after_seconds,
            Self::ErrorShare => &mut behaviour.error_percent,
            Self::FaultShare => &mut behaviour.fault_percent,
            Self::Variation => &mut behaviour.vary_percent,
        }
    }
}

impl Playground {
    pub(super) fn enter(&mut self, entry: Entry, text: &str) {
        if let Err(refusal) = self.try_entry(entry, text) {
            self.notice = Some(refusal);
        }
    }

    fn try_entry(&mut self, entry: Entry, text: &str) -> Result<(), Notice> {
        match entry {
            Entry::Knob(knob) => {
                let setting = Amount::parse(text).and_then(|amount| knob.with(amount));
                self.session.history.end_gesture();
                self.set(setting.ok_or(Notice::NotAnAmount(knob))?);
            }
            Entry::NewVersion(timing) => self.time_new_version(timing, number(text)?),
            Entry::EveryContainer(timing) => {
                let value = number(text)?;
                self.amend(|scenario| *timing.slot(every_container(scenario)) = value);
            }
            Entry::NodeSize(resource) => self.size_nodes(resource, text)?,
            Entry::RequestRate => {
                let value = number(text)?;
                self.amend(|scenario| scenario.traffic.requests_per_second = value);
            }
            Entry::RouteDelay => {
                let value = number(text)?;
                self.amend(|scenario| scenario.traffic.route_delay_seconds = value);
            }
            Entry::Load => {
                let millicores = (number(text)?.unwrap_or(0.0) * 1e3) as u64;
                if let Some(workload) = self.session.workload() {
                    self.run(&format!("sim load {} {millicores}m", workload.argument()));
                }
            }
        }
        Ok(())
    }

    pub(super) fn serve_after_sigterm(&mut self, serves: bool) {
        self.amend(|scenario| every_container(scenario).serves_after_sigterm = Some(serves));
    }

    fn amend(&mut self, amend: impl FnOnce(&mut Scenario)) {
        let mut scenario = Scenario::clone(&self.session.scenario);
        amend(&mut scenario);
        self.change(scenario, Gesture::Single);
    }

    fn time_new_version(&mut self, timing: Timing, value: Option<f64>) {
        let Some(focus) = self.session.focus() else {
            return;
        };
        let mut behaviour = new_behaviour(&self.session.scenario, focus);
        *timing.slot(&mut behaviour) = value;
        self.edit(&[Edit::Behave(behaviour)], Gesture::Single);
    }

    /// An empty text lifts the limit.
    fn size_nodes(&mut self, resource: NodeResource, text: &str) -> Result<(), Notice> {
        let mut groups = self.session.scenario.nodes.groups();
        for group in &mut groups {
            if text.is_empty() {
                group.size.remove(resource.name());
            } else {
                let amount =
                    quantity::thousandths(text).or(Err(Notice::NotAQuantity(resource.name())))?;
                group.size.insert(resource.name().to_owned(), amount);
            }
        }
        self.edit(&[Edit::Nodes(groups)], Gesture::Single);
        Ok(())
    }
}

fn every_container(scenario: &mut Scenario) -> &mut BehaviourSpec {
    scenario.images.entry(EVERY_IMAGE.to_owned()).or_default()
}

/// An empty text gives `None`, which is the default.
fn number(text: &str) -> Result<Option<f64>, Notice> {
    if text.is_empty() {
        return Ok(None);
    }
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number
        .map(Some)
        .ok_or_else(|| Notice::NotANumber(text.to_owned()))
}
