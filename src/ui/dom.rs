//! A builder for Yew's virtual elements. It weighs far less in wasm than `html!`, which inlines every tag.

use crate::view::Shape;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement};
use yew::virtual_dom::{Listener, ListenerKind, VTag, VText};
use yew::{AttrValue, Html};

pub struct El(VTag);

struct Handler(ListenerKind, Rc<dyn Fn(Event)>);

impl Listener for Handler {
    fn kind(&self) -> ListenerKind {
        self.0.clone()
    }

    fn handle(&self, event: Event) {
        (self.1)(event);
    }

    fn passive(&self) -> bool {
        false
    }
}

/// From a tag and its classes: `div card wide`.
pub fn el(spec: &'static str) -> El {
    match spec.split_once(' ') {
        Some((tag, class)) => El(VTag::new(tag)).fixed("class", class),
        None => El(VTag::new(spec)),
    }
}

/// Keeps its place among its siblings, so that those after it keep their elements.
pub fn nothing() -> Html {
    Html::default()
}

impl El {
    fn fixed(mut self, name: &'static str, value: &'static str) -> Self {
        self.0.add_attribute(name, value);
        self
    }

    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.0.add_attribute(name, AttrValue::Rc(value.into()));
        self
    }

    pub fn number(self, name: &'static str, value: usize) -> Self {
        self.set(name, &value.to_string())
    }

    pub fn class(self, more: &str) -> Self {
        let own = self
            .0
            .attributes
            .iter()
            .find(|(name, _)| *name == "class")
            .map_or(more.to_owned(), |(_, own)| format!("{own} {more}"));
        self.set("class", &own)
    }

    pub fn class_if(self, is_on: bool, more: &str) -> Self {
        if is_on { self.class(more) } else { self }
    }

    pub fn label(self, words: &str) -> Self {
        self.set("aria-label", words)
    }

    pub fn state(self, name: &'static str, is_on: bool) -> Self {
        self.fixed(name, if is_on { "true" } else { "false" })
    }

    pub fn flag(self, name: &'static str, is_on: bool) -> Self {
        if is_on { self.fixed(name, "") } else { self }
    }

    /// What a form control holds. `None` leaves it to the person typing.
    pub fn value(mut self, value: Option<&str>) -> Self {
        self.0
            .set_value(value.map(|value| AttrValue::Rc(value.into())));
        self
    }

    /// What an input holds until the person types in it.
    pub fn node_default(mut self, value: &str) -> Self {
        self.0.add_property("defaultValue", value);
        self
    }

    pub fn text(self, text: &str) -> Self {
        self.with(VText::new(AttrValue::Rc(text.into())))
    }

    /// Text in which backquotes mark code.
    pub fn prose(self, text: &str) -> Self {
        text.split('`')
            .enumerate()
            .fold(self, |parent, (index, piece)| {
                if index % 2 == 1 {
                    parent.with(el("code").defining(piece))
                } else {
                    parent.defining(piece)
                }
            })
    }

    /// Text in which each term of the glossary explains itself on hover.
    fn defining(mut self, text: &str) -> Self {
        let (mut plain, mut at) = (0, 0);
        for word in text.split_inclusive(|c: char| !c.is_ascii_alphabetic()) {
            let term = word.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
            if let Some(meaning) = crate::view::glossary::meaning(term) {
                self = self
                    .text(&text[plain..at])
                    .with(el("dfn").fixed("title", meaning).text(term));
                plain = at + term.len();
            }
            at += word.len();
        }
        self.text(&text[plain..])
    }

    pub fn with(mut self, child: impl Into<Html>) -> Self {
        self.0.add_child(child.into());
        self
    }

    pub fn maybe(self, child: Option<Self>) -> Self {
        self.with(child.map_or_else(nothing, Html::from))
    }

    pub fn all(self, children: impl IntoIterator<Item = Self>) -> Self {
        children.into_iter().fold(self, Self::with)
    }

    pub fn on(mut self, kind: ListenerKind, handler: Rc<dyn Fn(Event)>) -> Self {
        self.0.add_listener(Rc::new(Handler(kind, handler)));
        self
    }

    pub fn node_ref(mut self, node: &yew::NodeRef) -> Self {
        self.0.node_ref = node.clone();
        self
    }

    /// A new key gives a fresh element, with nothing typed in it.
    pub fn key(mut self, key: &str) -> Self {
        self.0.key = Some(key.into());
        self
    }
}

impl From<El> for Html {
    fn from(element: El) -> Self {
        element.0.into()
    }
}

impl From<&Shape> for El {
    fn from(shape: &Shape) -> Self {
        let mut element = Self(VTag::new(shape.tag));
        shape
            .attributes
            .iter()
            .for_each(|(name, value)| element.0.add_attribute(name, AttrValue::Rc(value.clone())));
        if shape.text.is_empty() {
            element
        } else {
            element.text(&shape.text)
        }
        .all(shape.children.iter().map(Self::from))
    }
}

/// The value of the input, select or textarea that an event came from.
pub fn value_of(event: &Event) -> String {
    event
        .target()
        .map(|target| target.unchecked_into::<HtmlInputElement>().value())
        .unwrap_or_default()
}

pub fn icon(outline: &'static str) -> El {
    el("svg glyph")
        .fixed("viewBox", "0 0 12 12")
        .fixed("aria-hidden", "true")
        .with(el("path").fixed("d", outline))
}
