//! A scenario, a view and a moment, in a URL's fragment: `#v1=` and then JSON, deflated and in base64.

use super::{FORMAT_VERSION, Scenario};
use crate::api::Json;
use crate::kubectl::FULL;
use crate::model::{limits, text::grouped};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub scenario: Scenario,
    /// What the page shows of it, such as `step`, `time` and `focus`.
    pub view: Value,
}

impl Link {
    /// The scenario and the view as they are. Nothing is left out.
    pub fn json(&self) -> String {
        Self::json_of(&self.scenario, &self.view)
    }

    /// For handing work from one module to another within a page.
    pub fn json_of(scenario: &Scenario, view: &Value) -> String {
        let scenario = serde_json::to_string(&Scenario {
            format: Some(FORMAT_VERSION),
            ..scenario.clone()
        });
        format!(
            "{{\"scenario\":{},\"view\":{view}}}",
            scenario.unwrap_or_default()
        )
    }

    pub fn from_json(json: &str) -> Result<Self, String> {
        let mut value: Value = serde_json::from_str(json)
            .map_err(|error| format!("its content is damaged: {error}"))?;
        let scenario = value.take_at("scenario").ok_or("it holds no scenario")?;
        let scenario = Scenario::from_value(&scenario)
            .map_err(|(_, cause)| cause)?
            .migrated(&FULL);
        Ok(Self {
            scenario,
            view: value.take_at("view").unwrap_or_default(),
        })
    }

    /// Without the `#`. The scenario goes as it is: see [`Scenario::shareable`].
    pub fn to_fragment(&self) -> Result<String, String> {
        let json = self.json();
        if json.len() > limits::LINK_BYTES {
            return Err(format!(
                "This scenario is over a link's limit of {} bytes. Save it as a file instead.",
                grouped(limits::LINK_BYTES as u64)
            ));
        }
        Ok(format!(
            "v1={}",
            URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(
                json.as_bytes(),
                9
            ))
        ))
    }

    /// `None` if the fragment is not a link of this kind.
    pub fn from_fragment(fragment: &str) -> Option<Result<Self, String>> {
        let (version, data) = fragment
            .trim_start_matches('#')
            .strip_prefix('v')?
            .split_once('=')?;
        if version.parse::<u32>().ok()? != 1 {
            return Some(Err(format!(
                "This link is of format {version}, from a newer playground. This one reads format 1."
            )));
        }
        // Prose around a pasted link leaves its punctuation behind.
        let data = data
            .split('&')
            .next()
            .unwrap_or_default()
            .trim_end_matches(['.', ',', ')', '>', '=', ' ']);
        let cut_off = || {
            "This link is cut off or damaged. Ask for it again, or for the scenario as a file."
                .to_owned()
        };
        let json = URL_SAFE_NO_PAD
            .decode(data)
            .map_err(|_| cut_off())
            .and_then(|bytes| {
                decompress_to_vec_zlib_with_limit(&bytes, limits::LINK_BYTES).map_err(|error| {
                    match error.status {
                        TINFLStatus::HasMoreOutput => {
                            format!(
                                "This link unpacks to more than the limit of {} bytes.",
                                grouped(limits::LINK_BYTES as u64)
                            )
                        }
                        _ => cut_off(),
                    }
                })
            });
        Some(json.and_then(|json| {
            Self::from_json(&String::from_utf8_lossy(&json))
                .map_err(|cause| format!("This link can't be opened: {cause}."))
        }))
    }
}
