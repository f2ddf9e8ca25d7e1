//! What a person has to do, and in which order, to get a cell's figures.

use super::baseline::Baseline;
use super::patch::Patch;
use crate::api::Json;
use crate::insight::{Analysis, Summary};
use crate::scenario::{APP, Edit, EditError, Focus, Scenario, Setting};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    UseNodes(u32),
    /// Run it, and let the workload settle.
    PatchFirst {
        command: String,
    },
    /// The same, for a patch that replaces every pod. The summary is of that rollout.
    RollFirst {
        command: String,
        summary: Summary,
    },
    /// Make this change, and release the result.
    Release(FileChange),
    /// The release applies no file of its own, so the change only keeps the manifest in step.
    Record(FileChange),
    /// The release brings the same settings, and would undo the patch if its file lacked them.
    MayPatch {
        command: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileChange {
    pub file: String,
    pub old: String,
    pub new: String,
}

impl Step {
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::PatchFirst { command }
            | Self::RollFirst { command, .. }
            | Self::MayPatch { command } => Some(command),
            Self::UseNodes(_) | Self::Release(_) | Self::Record(_) => None,
        }
    }

    pub fn change(&self) -> Option<&FileChange> {
        match self {
            Self::Release(change) | Self::Record(change) => Some(change),
            _ => None,
        }
    }
}

impl Baseline {
    /// The steps that lead to [`Baseline::following`]. Empty if the settings hold already.
    pub fn advice(&self, settings: &[Setting]) -> Result<Vec<Step>, EditError> {
        let edited = self.edited(settings)?;

        let mut steps = Vec::new();
        if edited.nodes.total() != self.scenario.nodes.total() {
            steps.push(Step::UseNodes(edited.nodes.total()));
        }

        let mut last = None;
        if let Some(patch) = self.patch(&edited, settings) {
            let command = patch.command(&self.focus);
            if patch.rolls() {
                let summary = self.first_rollout(&edited, &patch);
                steps.push(Step::RollFirst { command, summary });
            } else if self.must_come_first(&patch) || !self.releases_file() {
                steps.push(Step::PatchFirst { command });
            } else {
                last = Some(Step::MayPatch { command });
            }
        }

        let change = self.file_change(&edited);
        steps.extend(match self.focus.next {
            Some(_) => change.map(Step::Release),
            None => change.map(Step::Record),
        });
        steps.extend(last);
        Ok(steps)
    }

    fn first_rollout(&self, edited: &Scenario, patch: &Patch) -> Summary {
        let scenario = Scenario {
            script: patch.command(&self.focus),
            nodes: edited.nodes.clone(),
            ..(*self.scenario).clone()
        };
        let analysis = Analysis::new(scenario, self.toolbox);
        let workload = analysis.find(&self.focus);
        workload.map_or_else(Summary::default, |workload| analysis.summary(workload))
    }

    /// From a file with what is running to the file to release. `None` if they are the same.
    fn file_change(&self, edited: &Scenario) -> Option<FileChange> {
        let released = self.focus.file()?;
        let running = self.focus.running.as_deref().unwrap_or(released);
        let as_running = self.with_running_image(&self.scenario);
        let is_only_new_image = as_running.file(released) == self.scenario.file(running);

        // An import made up the next image, which has no place in the person's own file.
        let (file, after) = if self.scenario.assumed.is_some() {
            (running, self.with_running_image(edited))
        } else if is_only_new_image {
            (released, edited.clone())
        } else {
            (running, edited.clone())
        };

        let change = FileChange {
            file: file.to_owned(),
            old: self.scenario.file(file).to_owned(),
            new: after.file(released).to_owned(),
        };
        (change.old != change.new).then_some(change)
    }

    fn with_running_image(&self, scenario: &Scenario) -> Scenario {
        let running = Focus {
            next: None,
            ..self.focus.clone()
        };
        let image = running.doc(&self.scenario).at(APP).at("image");
        let edit = Edit::Field(format!("{APP}.image"), image.clone());

        let edited = scenario.with_edits(&self.focus, &[edit]).ok();
        let kept = edited.filter(|_| !image.is_null());
        kept.unwrap_or_else(|| scenario.clone())
    }
}
