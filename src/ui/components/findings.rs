//! Why it is stuck at the playhead, what else the run shows, and fixes that the engine has tried.

use super::inputs::button;
use super::text::prose;
use super::{aria, sends};
use crate::view::screen::findings::{Explained, Listed};
use crate::view::state::{Action, ToolAction};
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct DiagnosisProps {
    pub finding: Explained,
    pub on_action: Callback<Action>,
}

#[component]
pub fn Diagnosis(DiagnosisProps { finding, on_action }: &DiagnosisProps) -> Html {
    html! {
        <section class="card diagnosis" aria-label="Why is it stuck?">
            <p class="headline"><span class="tag bad">{ "No progress" }</span>{ " " }{ &finding.text.title }</p>
            { explanation(finding, on_action) }
        </section>
    }
}

#[derive(PartialEq, Properties)]
pub struct FindingListProps {
    pub findings: Vec<Listed>,
    pub on_action: Callback<Action>,
}

#[component]
pub fn FindingList(
    FindingListProps {
        findings,
        on_action,
    }: &FindingListProps,
) -> Html {
    let item = |Listed { finding, is_open }: &Listed| {
        let onclick = sends(
            on_action,
            ToolAction::OpenFinding((!is_open).then_some(finding.rule)),
        );
        html! {
            <li>
                <button type="button" class="finding" aria-expanded={aria(*is_open)} {onclick}>{ &finding.text.title }</button>
                if *is_open {
                    { explanation(finding, on_action) }
                }
            </li>
        }
    };
    html! {
        if !findings.is_empty() {
            <ul class="findings">{ for findings.iter().map(item) }</ul>
        }
    }
}

fn explanation(finding: &Explained, on_action: &Callback<Action>) -> Html {
    html! {
        <div class="explained">
            <p>{ prose(&finding.text.explanation) }</p>
            if let Some(command) = &finding.text.command {
                <p class="faint">{ prose(&format!("On a real cluster: `{command}`")) }</p>
            }
            <div class="fixes">
                if let Some(fixes) = &finding.fixes {
                    for fix in fixes {
                        <button type="button" class="fix" onclick={sends(on_action, fix.action())}>
                            <b>{ &fix.label }</b>
                            <small>{ &fix.result }</small>
                        </button>
                    }
                } else {
                    { button("small", "Try fixes", sends(on_action, ToolAction::OpenFinding(Some(finding.rule)))) }
                }
            </div>
        </div>
    }
}
