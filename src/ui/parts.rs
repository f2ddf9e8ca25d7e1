//! Gives each shared component its props. Only the layouts of the page and the element call this.

use super::components::chart::ChartBox;
use super::components::editor::Editor;
use super::components::faults::Faults;
use super::components::findings::{Diagnosis, FindingList};
use super::components::lesson::LessonCard;
use super::components::narration::Narration;
use super::components::panels::Panels;
use super::components::settings::{self, StrategySwitch};
use super::components::stage::Stage;
use super::components::summary::SummaryCard;
use super::components::terminal::Terminal;
use super::components::transport::Transport;
use super::components::upcoming::upcoming;
use super::components::workload::{self, GroupingSwitch, WorkloadButtons};
use crate::scenario::Knob;
use crate::view::screen::faults::Preset;
use crate::view::screen::{self, Same};
use crate::view::state::{Action, Panel, Playground};
use yew::prelude::*;

#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub state: &'a Playground,
    pub on_action: &'a Callback<Action>,
}

impl Parts<'_> {
    pub fn heading(self, beside: Option<Html>) -> Html {
        workload::heading(&screen::workload::heading(&self.state.session), beside)
    }

    pub fn switcher(self) -> Option<Html> {
        screen::workload::offstage(&self.state.session)
            .map(|all| workload::switcher(&all, self.on_action))
    }

    pub fn buttons(self) -> Option<Html> {
        let commands = screen::workload::commands(&self.state.session)?;
        Some(html! { <WorkloadButtons {commands} on_action={self.on_action} /> })
    }

    pub fn stage(self, shows_requests: bool) -> Html {
        html! {
            <Stage
                moment={Same(self.state.session.moment.clone())}
                clock={self.state.clock()}
                grouping={self.state.grouping}
                {shows_requests}
                on_action={self.on_action}
            />
        }
    }

    pub fn narration(self) -> Html {
        html! { <Narration told={screen::narration::told(self.state)} on_action={self.on_action} /> }
    }

    /// `beside` follows the controls.
    pub fn transport(self, beside: Option<Html>) -> Html {
        html! { <Transport position={screen::Position::of(self.state)} on_action={self.on_action}>{ beside }</Transport> }
    }

    pub fn grouping(self) -> Html {
        let has_columns = screen::workload::has_columns(&self.state.session);
        html! { <GroupingSwitch grouping={self.state.grouping} {has_columns} on_action={self.on_action} /> }
    }

    pub fn strategy(self) -> Option<Html> {
        let strategies = screen::settings::strategies(&self.state.session)?;
        Some(html! { <StrategySwitch {strategies} on_action={self.on_action} /> })
    }

    /// `None` if the workload has none of these settings.
    pub fn sliders(self, knobs: &[Knob]) -> Option<Html> {
        let sliders = screen::settings::sliders(&self.state.session, knobs);
        (!sliders.is_empty()).then(|| settings::sliders(sliders, self.on_action))
    }

    /// An empty list offers every fault.
    pub fn faults(self, only: &[Preset]) -> Option<Html> {
        let version = screen::faults::new_version(&self.state.session)?;
        Some(html! { <Faults {version} only={only.to_vec()} on_action={self.on_action} /> })
    }

    pub fn chart(self) -> Html {
        let subject = self.state.chart;
        html! {
            <ChartBox
                {subject}
                plot={Same(self.state.derived().plot(subject))}
                clock={self.state.clock()}
                future={self.state.future()}
                on_action={self.on_action}
            />
        }
    }

    pub fn upcoming(self) -> Option<Html> {
        screen::upcoming::upcoming(self.state).map(|commands| upcoming(&commands, self.on_action))
    }

    pub fn diagnosis(self) -> Option<Html> {
        let finding = screen::findings::diagnosis(self.state)?;
        Some(html! { <Diagnosis {finding} on_action={self.on_action} /> })
    }

    pub fn summary(self) -> Html {
        html! {
            <SummaryCard ending={screen::summary::ending(self.state)} on_action={self.on_action}>
                <FindingList findings={screen::findings::listed(self.state)} on_action={self.on_action} />
            </SummaryCard>
        }
    }

    pub fn editor(self) -> Html {
        html! { <Editor files={screen::editor::files(self.state)} on_action={self.on_action} /> }
    }

    pub fn panels(self, offered: &[Panel]) -> Html {
        html! { <Panels details={screen::panels::details(self.state, offered)} on_action={self.on_action} /> }
    }

    pub fn terminal(self) -> Html {
        html! { <Terminal screen={screen::terminal::screen(self.state)} on_action={self.on_action} /> }
    }

    /// `next` is a link to the following lesson.
    pub fn lesson(self, next: Option<Html>) -> Option<Html> {
        let sheet = screen::lesson::sheet(self.state)?;
        Some(html! { <LessonCard {sheet} on_action={self.on_action}>{ next }</LessonCard> })
    }
}
