//! A scenario, a view and a moment, in a URL's fragment: `#v1=` and then JSON, deflated and in base64.

use super::{ContentError, FORMAT_VERSION, LinkError, Scenario};
use crate::api::Json;
use crate::kubectl::FULL;
use crate::model::limits;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::Serialize;
use serde_json::Value;

const BEST_COMPRESSION: u8 = 9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub scenario: Scenario,
    /// What the page shows of it, such as `step`, `time` and `focus`.
    pub view: Value,
}

#[derive(Serialize)]
struct Content<'a> {
    scenario: Scenario,
    view: &'a Value,
}

impl Link {
    /// The scenario and the view as they are. Nothing is left out.
    pub fn json(&self) -> String {
        Self::json_of(&self.scenario, &self.view)
    }

    /// For handing work from one module to another within a page.
    pub fn json_of(scenario: &Scenario, view: &Value) -> String {
        let scenario = scenario.with_format();
        serde_json::to_string(&Content { scenario, view }).unwrap_or_default()
    }

    /// The inverse of [`Link::json`].
    pub fn read_json(json: &str) -> Result<Self, ContentError> {
        let mut content: Value =
            serde_json::from_str(json).map_err(|error| ContentError::NotJson(error.to_string()))?;

        let scenario = content.take_at("scenario");
        let scenario = scenario.ok_or(ContentError::NoScenario)?;
        let scenario = Scenario::from_value(&scenario).map_err(ContentError::Invalid)?;
        Ok(Self {
            scenario: scenario.migrated(&FULL),
            view: content.take_at("view").unwrap_or_default(),
        })
    }

    /// Without the `#`. The scenario goes as it is: see [`Scenario::shareable`].
    pub fn fragment(&self) -> Result<String, LinkError> {
        let json = self.json();
        if json.len() > limits::LINK_BYTES {
            return Err(LinkError::TooLargeToSend);
        }

        let deflated = compress_to_vec_zlib(json.as_bytes(), BEST_COMPRESSION);
        let data = URL_SAFE_NO_PAD.encode(deflated);
        Ok(format!("v{FORMAT_VERSION}={data}"))
    }

    /// `None` if the fragment is not a link of this kind.
    pub fn read_fragment(fragment: &str) -> Option<Result<Self, LinkError>> {
        let fragment = fragment.trim_start_matches('#');
        let (format, data) = fragment.strip_prefix('v')?.split_once('=')?;
        Some(Self::unpack(format.parse().ok()?, data))
    }

    fn unpack(format: u32, data: &str) -> Result<Self, LinkError> {
        if format != FORMAT_VERSION {
            return Err(LinkError::NewerFormat(format));
        }

        // Prose around a pasted link leaves its punctuation behind.
        let data = data.split('&').next().unwrap_or_default();
        let data = data.trim_end_matches(['.', ',', ')', '>', '=', ' ']);
        let deflated = URL_SAFE_NO_PAD.decode(data).or(Err(LinkError::CutOff))?;

        let json = match decompress_to_vec_zlib_with_limit(&deflated, limits::LINK_BYTES) {
            Ok(json) => json,
            Err(error) if error.status == TINFLStatus::HasMoreOutput => {
                return Err(LinkError::TooLargeToUnpack);
            }
            Err(_) => return Err(LinkError::CutOff),
        };
        Self::read_json(&String::from_utf8_lossy(&json)).map_err(LinkError::Content)
    }
}
