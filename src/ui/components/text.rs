//! Prose, badges and lists of facts.

use crate::view::screen::{Badge, Mood};
use crate::words::glossary;
use yew::prelude::*;

/// Text in which backquotes mark code, and each term of the glossary explains itself on hover.
pub fn prose(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{ with_terms(piece) }</code> }
        } else {
            with_terms(piece)
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

/// A paragraph for each line.
pub fn paragraphs(text: &str) -> Html {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    html! { <div class="prose">{ for lines.map(|line| html! { <p>{ prose(line) }</p> }) }</div> }
}

fn with_terms(text: &str) -> Html {
    let is_boundary = |c: char| !c.is_ascii_alphabetic();
    let mut pieces: Vec<Html> = Vec::new();
    let mut plain_from = 0;
    let mut at = 0;
    for word in text.split_inclusive(is_boundary) {
        let term = word.trim_end_matches(is_boundary);
        if let Some(meaning) = glossary::meaning(term) {
            pieces.push(text[plain_from..at].into());
            pieces.push(html! { <dfn title={meaning}>{ term }</dfn> });
            plain_from = at + term.len();
        }
        at += word.len();
    }
    pieces.push(text[plain_from..].into());
    pieces.into_iter().collect()
}

pub fn mood_class(mood: Mood) -> Option<&'static str> {
    match mood {
        Mood::Neutral => None,
        Mood::Good => Some("good"),
        Mood::Info => Some("info"),
        Mood::Warning => Some("warn"),
        Mood::Bad => Some("bad"),
    }
}

pub fn tag(badge: Badge) -> Html {
    html! { <span class={classes!("tag", mood_class(badge.mood))}>{ badge.text }</span> }
}

/// A term and its description, for a `<dl>`.
pub fn pair(name: &str, value: &str) -> Html {
    html! { <><dt>{ name }</dt><dd>{ value }</dd></> }
}

pub fn column_heads(heads: &[&'static str]) -> Html {
    html! { <thead><tr>{ for heads.iter().map(|head| html! { <th scope="col">{ *head }</th> }) }</tr></thead> }
}

/// The class that gives a version its colour.
pub fn colour_class(colour: u8) -> String {
    format!("c{colour}")
}
