//! The one table of hidden values. Equal values get equal stand-ins and different ones different, so the same
//! templates differ as before. An earlier stand-in is a value like any other, so it can't collide with a new one.

use crate::api::is_field_name;
use crate::model::random;
use serde_json::{Number, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

const PREFIX: &str = "redacted-";

/// Private-use characters. Within a command's text, each marks a variable or a `$(…)` that only the run can expand.
pub const HOLES: RangeInclusive<char> = '\u{e000}'..='\u{f8ff}';

/// What kubectl prints and its templates say, beyond the schema's field names. In lower case.
const OWN_WORDS: &str = "age available backoff complete completed condition conditions container containercreating \
    controlled crashloopbackoff created current daemonset date deadline deployment desired end error errimagepull \
    events evicted failed failedcreate failedscheduling false imagepullbackoff init initialized ip killing new \
    newreplicaset node none normal notready old oldreplicasets pending pod podinitializing podscheduled print \
    progressdeadlineexceeded progressing pulled pulling range ready reason replicafailure replicaset restarts \
    rollingupdatestrategy rollout running scaled scalingreplicaset scheduled schedulingdisabled started state \
    statefulset strategytype succeeded successfully terminating to true unavailable unhealthy unknown up updated \
    waiting warning";

#[derive(Default)]
pub struct StandIns {
    /// While it is set, all that is asked about counts as published.
    is_learning: bool,
    published: BTreeSet<String>,
    numbers: BTreeMap<String, u64>,
    last_number: u64,
    /// The words, in lower case, of the names that have stayed so far.
    words: BTreeSet<String>,
    /// How many times something was hidden.
    pub hidden: usize,
}

impl StandIns {
    /// A table to pass published scenarios through.
    pub fn learning() -> Self {
        Self {
            is_learning: true,
            ..Self::default()
        }
    }

    /// An empty table that lets through what this one has learnt.
    pub fn into_hiding(self) -> Self {
        Self {
            published: self.published,
            ..Self::default()
        }
    }

    pub fn is_published(&mut self, text: &str) -> bool {
        if self.is_learning {
            // A published stand-in stays, so its number is taken.
            let numbers = text
                .split(PREFIX)
                .skip(1)
                .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
            self.published
                .extend(numbers.map(|number| format!("{PREFIX}{number}")));
            self.published.insert(text.to_owned());
        }
        self.published.contains(text)
    }

    /// Free text: its stand-in, or itself if it is published.
    pub fn text(&mut self, text: &str) -> String {
        around_holes(text, |piece| {
            if self.is_published(piece) {
                piece.to_owned()
            } else {
                self.stand_in(piece)
            }
        })
    }

    /// A Secret's value: its stand-in, published or not.
    pub fn secret(&mut self, text: &str) -> String {
        around_holes(text, |piece| self.stand_in(piece))
    }

    /// A number where free text belongs. It stays a number, so that a field that refused it still does.
    pub fn number(&mut self, number: &Number) -> Value {
        let key = number_key(number);
        if self.is_published(&key) {
            number.clone().into()
        } else {
            self.number_for(&key).into()
        }
    }

    /// A name, which stays. From now on its words give nothing away.
    pub fn keep(&mut self, name: &str) -> String {
        self.words.extend(words(name).map(str::to_lowercase));
        name.to_owned()
    }

    /// Text that is compared with what kubectl prints. It stays if each word is kubectl's own or leaves anyway.
    pub fn phrase(&mut self, text: &str) -> String {
        let unescaped = ["\\n", "\\t", "\\s", "\\b", "\\d", "\\w"]
            .iter()
            .fold(text.to_owned(), |text, escape| text.replace(escape, " "));
        let stays = !text.contains(PREFIX) && words(&unescaped).all(|word| self.is_known(word));
        if stays {
            text.to_owned()
        } else {
            self.text(text)
        }
    }

    pub fn stand_in(&mut self, text: &str) -> String {
        format!("{PREFIX}{}", self.number_for(text))
    }

    fn is_known(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        let is_small_number = word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit());
        is_small_number
            || self.words.contains(&lower)
            || OWN_WORDS.split(' ').any(|own| own == lower)
            || is_field_name(word)
            || is_field_name(&lower)
            || random::is_template_hash(word)
    }

    fn number_for(&mut self, key: &str) -> u64 {
        self.hidden += 1;
        if let Some(number) = self.numbers.get(key) {
            return *number;
        }

        let is_taken = |number: u64| {
            self.published.contains(&format!("{PREFIX}{number}"))
                || self.published.contains(&number_key(&number.into()))
        };
        let mut number = self.last_number + 1;
        while is_taken(number) {
            number += 1;
        }
        self.last_number = number;
        self.numbers.insert(key.to_owned(), number);
        number
    }
}

/// Whether text has the form of a stand-in.
pub fn is_stand_in(text: &str) -> bool {
    text.starts_with(PREFIX)
}

pub fn holds_stand_in(text: &str) -> bool {
    text.split(PREFIX)
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

pub fn is_hole(character: char) -> bool {
    HOLES.contains(&character)
}

/// Keeps the number 5 apart from the text `5`.
fn number_key(number: &Number) -> String {
    format!("\0{number}")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn around_holes(text: &str, mut hide: impl FnMut(&str) -> String) -> String {
    let mut hidden = String::new();
    for piece in text.split_inclusive(is_hole) {
        let own = piece.trim_end_matches(is_hole);
        if !own.is_empty() {
            hidden += &hide(own);
        }
        hidden += &piece[own.len()..];
    }
    hidden
}
