//! Boxes, ranges and choices. None keeps a value of its own, beyond what is being typed.

use super::aria;
use crate::model::time::decimal_seconds;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The value of the input, select or textarea that an event came from.
pub fn value_of(event: &Event) -> String {
    let input = event
        .target()
        .map(JsCast::unchecked_into::<HtmlInputElement>);
    input.map(|input| input.value()).unwrap_or_default()
}

/// The position of the range input that an event came from.
pub fn position_of(event: &Event) -> u32 {
    value_of(event).parse().unwrap_or(0)
}

/// One button of several, of which some are pressed.
pub fn toggle(
    class: Classes,
    label: &str,
    is_pressed: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! { <button type="button" {class} aria-pressed={aria(is_pressed)} {onclick}>{ label }</button> }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {class} {onclick}>{ label }</button> }
}

#[derive(PartialEq, Properties)]
pub struct FieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    pub on_enter: Callback<String>,
}

/// A short text box that takes effect on Enter or on leaving it, and then shows its prop again.
#[component]
pub fn Field(props: &FieldProps) -> Html {
    let typed = use_state(|| None::<AttrValue>);
    let oninput = {
        let typed = typed.clone();
        move |event: InputEvent| typed.set(Some(value_of(&event).into()))
    };
    let onchange = {
        let typed = typed.clone();
        props.on_enter.reform(move |event: Event| {
            typed.set(None);
            value_of(&event)
        })
    };

    html! {
        <input
            class="field"
            aria-label={&props.label}
            autocomplete="off"
            spellcheck="false"
            placeholder={props.placeholder.clone()}
            value={typed.as_ref().unwrap_or(&props.value)}
            {oninput}
            {onchange}
        />
    }
}

/// A labelled box for a number that may be left empty.
pub fn number_field(
    label: &'static str,
    unit: &'static str,
    value: Option<f64>,
    on_enter: Callback<String>,
) -> Html {
    let value = value
        .map(|value| decimal_seconds((value * 1e3).round() as u64))
        .unwrap_or_default();
    html! {
        <label class="number"><span>{ label }</span><Field {label} {value} {on_enter} />{ unit }</label>
    }
}

/// One option of a `Select`, and what picking it does.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub label: String,
    pub is_chosen: bool,
    pub on_pick: Callback<()>,
}

impl Choice {
    pub fn new<A: Clone + 'static>(
        label: &str,
        is_chosen: bool,
        on_action: &Callback<A>,
        action: A,
    ) -> Self {
        Self {
            label: label.to_owned(),
            is_chosen,
            on_pick: on_action.reform(move |()| action.clone()),
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub label: AttrValue,
    pub choices: Vec<Choice>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    let chosen = props
        .choices
        .iter()
        .position(|choice| choice.is_chosen)
        .unwrap_or(0);
    // Once a person has picked, the `selected` attribute no longer moves a select.
    use_effect({
        let node = node.clone();
        move || {
            if let Some(select) = node.cast::<web_sys::HtmlSelectElement>() {
                select.set_selected_index(chosen as i32);
            }
        }
    });
    let choices = props.choices.clone();
    let onchange = move |event: Event| {
        if let Some(choice) = choices.get(position_of(&event) as usize) {
            choice.on_pick.emit(());
        }
    };

    html! {
        <select ref={node} aria-label={&props.label} {onchange}>
            for (index, choice) in props.choices.iter().enumerate() {
                <option value={index.to_string()}>{ &choice.label }</option>
            }
        </select>
    }
}
