//! Bringing in a person's own YAML: pasted, picked or dropped.

use crate::ui::components::inputs::{button, value_of};
use crate::ui::components::sends;
use crate::ui::components::text::prose;
use crate::ui::hooks::use_initial_focus;
use crate::ui::page::files;
use crate::view::page::import::{Found, Opened};
use crate::view::page::{ImportAction, PageAction};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct OpenYamlProps {
    pub opened: Opened,
    pub on_action: Callback<PageAction>,
}

#[component]
pub fn OpenYaml(OpenYamlProps { opened, on_action }: &OpenYamlProps) -> Html {
    let area = use_initial_focus();
    let oninput = on_action.reform(|event: InputEvent| ImportAction::Type(value_of(&event)).into());
    let onchange = {
        let on_action = on_action.clone();
        move |event: Event| {
            if let Some(picked) = event.target_unchecked_into::<HtmlInputElement>().files() {
                files::read(&picked, on_action.clone());
            }
        }
    };

    html! {
        <div class="stack">
            <p class="faint">
                { "Paste it, pick files, or drop them anywhere on the page. " }
                { "Nothing leaves your browser, and the values of Secrets are blanked at once." }
            </p>
            <textarea
                class="paste"
                ref={area}
                aria-label="Your YAML"
                spellcheck="false"
                placeholder="Manifests, Helm or Kustomize output, kubectl get -o yaml, JSON, or a scenario file"
                value={opened.pasted.clone()}
                {oninput}
            />
            <div class="row wrap">
                { button("primary", "Roll it", sends(on_action, ImportAction::ReadPasted)) }
                <input type="file" multiple=true aria-label="Pick files" {onchange} />
            </div>
            if !opened.workloads.is_empty() || !opened.problems.is_empty() {
                <div role="status">
                    <h3>{ "What it holds" }</h3>
                    <ul class="entries candidates">
                        { for opened.workloads.iter().enumerate().map(|(index, found)| workload(index, found, on_action)) }
                        { for opened.problems.iter().map(|problem| html! { <li class="bad">{ prose(&problem.to_string()) }</li> }) }
                    </ul>
                </div>
            }
        </div>
    }
}

fn workload(
    index: usize,
    Found {
        candidate,
        is_running,
    }: &Found,
    on_action: &Callback<PageAction>,
) -> Html {
    let name = html! {
        <span class="grow">
            <b>{ format!("{} {}", candidate.kind.name(), candidate.name) }</b>
            <span class="faint">{ format!(" in {}", candidate.namespace) }</span>
        </span>
    };
    if let Some(problem) = &candidate.problem {
        return html! {
            <li>
                <div class="row">{ name }<span class="tag bad">{ "invalid" }</span></div>
                <p class="bad">{ prose(&problem.to_string()) }</p>
            </li>
        };
    }

    html! {
        <li class="row wrap">
            { name }
            if *is_running {
                { button("primary small", "Use as the next version", sends(on_action, ImportAction::UseAsNext(index))) }
            }
            <button
                type="button"
                class="small"
                aria-label={format!("Roll {}", candidate.name)}
                onclick={sends(on_action, ImportAction::Roll(index))}
            >
                { "Roll" }
            </button>
        </li>
    }
}
