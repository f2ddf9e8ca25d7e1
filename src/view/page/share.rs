//! What leaves the page. A link, a file, a script, a snippet and a picture all hold the one text that is shown.

use super::course::EXAMPLES;
use super::{Effect, Page, ShareAction};
use crate::insight::{Story, variants};
use crate::scenario::{Link, LinkError, Scenario};
use crate::view::{Moment, escaped, export};
use std::rc::Rc;

/// What the Share and Embed dialogs show.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    /// The scenario, exactly as it will leave.
    pub text: String,
    pub is_as_written: bool,
    /// The text in the editor is broken, so this is the last good one.
    pub is_stale: bool,
    /// Files and variants that can't be read, and so stay behind.
    pub unreadable: Vec<String>,
    /// Compare's variants, which only a link holds.
    pub variants: Vec<String>,
    pub link: Result<String, LinkError>,
    pub snippet: String,
    /// `None` if it is too large for a link.
    pub iframe: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Scenario,
    ShellScript,
    Animation,
    Still,
    Chart,
}

impl Page {
    pub fn offer(&self) -> Offer {
        let session = &self.playground.session;
        let scenario = self.outgoing();
        let fragment = Link {
            scenario: scenario.clone(),
            view: self.saved_view().shareable(),
        }
        .fragment();

        let is_readable = |settings: &String| variants::edits(settings).is_ok();
        let (variants, unreadable_variants): (Vec<_>, Vec<_>) =
            self.comparison.own.iter().cloned().partition(is_readable);

        let address = self.host.address();
        let page = address.split(['#', '?']).next().unwrap_or_default();
        let folder = &page[..page.rfind('/').map_or(0, |at| at + 1)];
        let step = session.moment.step + 1;
        let attributes = if step == 1 || session.is_at_end() {
            " autoplay".to_owned()
        } else {
            format!(" step=\"{step}\"")
        };

        Offer {
            text: scenario.to_text(),
            is_as_written: self.shares_as_written,
            is_stale: session.stale,
            unreadable: self.unreadable_files().chain(unreadable_variants).collect(),
            variants,
            snippet: export::snippet(&scenario, folder, &attributes),
            iframe: fragment
                .as_ref()
                .ok()
                .map(|fragment| iframe(folder, step, fragment)),
            link: fragment.map(|fragment| format!("{page}#{fragment}")),
        }
    }

    pub(super) fn reduce_share(&mut self, action: ShareAction) {
        match action {
            ShareAction::ToggleAsWritten => self.shares_as_written = !self.shares_as_written,
            ShareAction::Export(export) => self.effects.push(self.export(export)),
        }
    }

    /// The scenario of the run on screen.
    fn written(&self) -> &Scenario {
        &self.playground.session.story().run().scenario
    }

    fn unreadable_files(&self) -> impl Iterator<Item = String> {
        let files = self
            .written()
            .files
            .iter()
            .filter(|_| !self.shares_as_written);
        files
            .filter(|(_, file)| file.parts().iter().any(Result::is_err))
            .map(|(name, _)| name.clone())
    }

    fn outgoing(&self) -> Scenario {
        if self.shares_as_written {
            return self.written().clone();
        }
        // The playground's own texts are nobody's secret.
        let examples = EXAMPLES
            .into_iter()
            .map(|example| Rc::new(example.scenario()));
        self.written().shareable(
            &examples
                .chain(self.published_lesson.clone())
                .collect::<Vec<_>>(),
        )
    }

    fn export(&self, export: Export) -> Effect {
        let session = &self.playground.session;
        let scenario = self.outgoing();
        let story = || {
            Rc::new(Story::new(
                Rc::new(session.story().analysis.rerun(scenario.clone())),
                session.focus(),
            ))
        };
        let download = |name, text| Effect::Download { name, text };

        match export {
            Export::Scenario => download("shared-scenario.yaml", scenario.to_text()),
            Export::ShellScript => Effect::Copy(scenario.shell_script()),
            Export::Animation => download("rollout.svg", export::animation(&story())),
            Export::Still => download(
                "moment.svg",
                export::still(&Moment::at(story(), session.moment.step, None)),
            ),
            Export::Chart => download("chart.svg", export::chart(&story())),
        }
    }
}

fn iframe(folder: &str, step: usize, fragment: &str) -> String {
    let source = format!("{}embed.html?step={step}#{fragment}", escaped(folder));
    format!(
        "<iframe src=\"{source}\" title=\"Rollout Playground\" width=\"100%\" height=\"640\"></iframe>"
    )
}
