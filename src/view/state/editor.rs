//! The editor's tabs, and what typing in them does.

use super::{EditorAction, Playground};
use crate::scenario::{Edit, Scenario, secrets};
use crate::view::{Gesture, typing};
use crate::words::notice::Notice;
use crate::yaml;

#[derive(Clone, Debug, PartialEq)]
pub enum Tab {
    File(String),
    Setup,
    Script,
    Cluster,
    /// Holds the command that opened it.
    Draft(String),
}

impl Playground {
    /// In the order in which they are offered. Setup is reached through the script's tab.
    pub fn tabs(&self) -> Vec<Tab> {
        let scenario = &self.session.scenario;
        let focus = self.session.focus();
        let next = focus.and_then(|focus| focus.next.clone());
        let applied = next.or_else(|| scenario.files_named_in(&scenario.script).into_iter().next());
        let running = focus.and_then(|focus| focus.running.clone());

        let mut tabs = Vec::new();
        for name in applied
            .into_iter()
            .chain(running)
            .chain(scenario.files.keys().cloned())
        {
            let tab = Tab::File(name);
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
        }
        tabs.extend([Tab::Script, Tab::Cluster]);
        tabs.extend(
            self.terminal
                .drafts
                .iter()
                .map(|draft| Tab::Draft(draft.command())),
        );
        tabs
    }

    pub fn open_tab(&self) -> Tab {
        let mut tabs = self.tabs();
        let chosen = self
            .tab
            .clone()
            .filter(|tab| *tab == Tab::Setup || tabs.contains(tab));
        // A file that does not parse names no workload, so it would not come first.
        let mut broken = self
            .session
            .problems
            .iter()
            .map(|problem| Tab::File(problem.file.clone()));
        chosen
            .or_else(|| broken.find(|tab| tabs.contains(tab)))
            .unwrap_or_else(|| tabs.remove(0))
    }

    /// With plain line ends, as a textarea holds it.
    pub fn text_in(&self, tab: &Tab) -> String {
        let scenario = &self.session.scenario;
        let text = match tab {
            Tab::File(name) => scenario.file(name),
            Tab::Setup => &scenario.setup,
            Tab::Script => &scenario.script,
            Tab::Draft(command) => self
                .terminal
                .drafts
                .get(command)
                .map_or("", |draft| &draft.text),
            Tab::Cluster => "",
        };
        text.replace("\r\n", "\n")
    }

    pub(super) fn reduce_editor(&mut self, action: EditorAction) {
        match action {
            EditorAction::Open(tab) => {
                self.tab = Some(tab);
                self.session.history.end_gesture();
            }
            EditorAction::Write(text) => self.write(text),
            EditorAction::StartNextRollout => self.start_next_rollout(),
            EditorAction::SaveDraft(command) => self.save_draft(&command),
            EditorAction::DropDraft(command) => self.terminal.drafts.close(&command),
        }
    }

    fn write(&mut self, text: String) {
        let tab = self.open_tab();
        let before = self.text_in(&tab);
        if text == before {
            return;
        }
        // The tab must stay when this edit fixes the file.
        self.tab = Some(tab.clone());

        let changed = typing::changed_range(&before, &text);
        let is_paste = text[changed.clone()].trim().contains('\n');
        if !is_paste {
            let gesture = Gesture::TypingOnLine(yaml::line_at(&text, changed.start));
            return self.store(&tab, text, gesture);
        }

        // Only a Secret that comes in whole is blanked, never one that the person has been typing.
        match without_secrets(&tab, &text).filter(|_| without_secrets(&tab, &before).is_none()) {
            Some(blanked) => {
                self.store(&tab, blanked, Gesture::Single);
                self.notice.get_or_insert(Notice::SecretsBlanked);
            }
            None => self.store(&tab, text, Gesture::Single),
        }
    }

    fn store(&mut self, tab: &Tab, text: String, gesture: Gesture) {
        let mut scenario = Scenario::clone(&self.session.scenario);
        match tab {
            Tab::File(name) => scenario.set_file(name, text),
            Tab::Setup => scenario.setup = text,
            Tab::Script => scenario.script = text,
            Tab::Cluster => return,
            Tab::Draft(command) => {
                if let Some(draft) = self.terminal.drafts.get_mut(command) {
                    draft.text = text;
                }
                return;
            }
        }
        self.change(scenario, gesture);
    }

    fn start_next_rollout(&mut self) {
        let had_further_lines = self.session.story().run().statements.len() > 1;
        self.edit(&[Edit::StartNextRollout], Gesture::Single);
        if had_further_lines {
            self.notice.get_or_insert(Notice::ScriptRestarted);
        }
    }

    fn save_draft(&mut self, command: &str) {
        let is_saved = match self.terminal.saving_line(&self.session, command) {
            Ok(Some(line)) => self.run(&line),
            Ok(None) => true,
            Err(error) => return self.fail(error),
        };
        if is_saved {
            self.terminal.drafts.close(command);
        }
    }
}

fn without_secrets(tab: &Tab, text: &str) -> Option<String> {
    match tab {
        Tab::File(_) | Tab::Draft(_) => secrets::without_secrets(text),
        Tab::Setup | Tab::Script => secrets::script_without_secrets(text),
        Tab::Cluster => None,
    }
}
