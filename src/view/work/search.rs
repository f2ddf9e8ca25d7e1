//! What a person has chosen in Find settings.

use super::saved_view::or_default;
use crate::api::Amount;
use crate::insight::sweep::{Figure, Limits};
use crate::scenario::Knob;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The limits, the map's axes and its colour. An axis that is `None` is the usual one for the workload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SearchSettings {
    #[serde(with = "amount_text")]
    available: Option<Amount>,
    #[serde(with = "amount_text")]
    extra: Option<Amount>,
    #[serde(with = "amount_text")]
    failed: Option<Amount>,
    #[serde(with = "amount_text")]
    seconds: Option<Amount>,
    #[serde(with = "amount_text")]
    crash: Option<Amount>,
    #[serde(with = "knob_name")]
    pub across: Option<Knob>,
    #[serde(with = "knob_name")]
    pub down: Option<Knob>,
    #[serde(deserialize_with = "or_default")]
    pub figure: Figure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Available,
    Extra,
    Failed,
    Seconds,
    Crash,
}

/// What was typed for this limit is not an amount that it takes.
#[derive(Debug, PartialEq)]
pub struct LimitError(Limit);

impl SearchSettings {
    /// A limit as its box shows it: empty if there is none.
    pub fn text(mut self, limit: Limit) -> String {
        self.slot(limit)
            .map(|amount| amount.to_string())
            .unwrap_or_default()
    }

    /// Sets a limit from what was typed. An empty text lifts it.
    pub fn set(&mut self, limit: Limit, text: &str) -> Result<(), LimitError> {
        *self.slot(limit) = match Amount::parse(text) {
            Some(Amount::Percent(_)) if !limit.takes_percent() => return Err(LimitError(limit)),
            None if !text.trim().is_empty() => return Err(LimitError(limit)),
            amount => amount,
        };
        Ok(())
    }

    pub fn limits(&self) -> Limits {
        let number = |amount: Option<Amount>| amount.map(|amount| amount.rounded_up(100));
        Limits {
            least_available: self.available,
            most_extra_pods: self.extra,
            most_failed_requests: number(self.failed).map(u64::from),
            most_seconds: number(self.seconds),
            catches_crash_after: number(self.crash),
        }
    }

    fn slot(&mut self, limit: Limit) -> &mut Option<Amount> {
        match limit {
            Limit::Available => &mut self.available,
            Limit::Extra => &mut self.extra,
            Limit::Failed => &mut self.failed,
            Limit::Seconds => &mut self.seconds,
            Limit::Crash => &mut self.crash,
        }
    }
}

impl Limit {
    pub const ALL: [Self; 5] = [
        Self::Available,
        Self::Extra,
        Self::Failed,
        Self::Seconds,
        Self::Crash,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Available => "Keep available at least",
            Self::Extra => "Extra pods at most",
            Self::Failed => "Failed requests at most",
            Self::Seconds => "Finish within",
            Self::Crash => "Catch a version that crashes after",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Available | Self::Extra => "pods or %",
            Self::Failed => "",
            Self::Seconds | Self::Crash => "s",
        }
    }

    fn takes_percent(self) -> bool {
        matches!(self, Self::Available | Self::Extra)
    }
}

impl fmt::Display for LimitError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let or_percent = if self.0.takes_percent() {
            " or a percentage"
        } else {
            ""
        };
        write!(
            out,
            "“{}” takes a whole number{or_percent}.",
            self.0.label()
        )
    }
}

mod amount_text {
    use super::{Amount, or_default};
    use serde::{Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(amount: &Option<Amount>, out: S) -> Result<S::Ok, S::Error> {
        amount.map(|amount| amount.to_string()).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Amount>, D::Error> {
        or_default(input).map(|text: String| Amount::parse(&text))
    }
}

mod knob_name {
    use super::{Knob, or_default};
    use serde::{Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(knob: &Option<Knob>, out: S) -> Result<S::Ok, S::Error> {
        knob.map(Knob::name).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Knob>, D::Error> {
        or_default(input).map(|name: String| Knob::named(&name))
    }
}
