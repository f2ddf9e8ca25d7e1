//! The browser's two stores, its address bar and its clocks, as the page's state needs them.

use crate::ui::browser;
use crate::view::page::{Host, Visit};
use crate::view::work::{Store, StoreError};
use wasm_bindgen::JsValue;

pub struct Browser;

impl Host for Browser {
    fn shared_store(&self) -> &dyn Store {
        &WebStorage::Local
    }

    fn tab_store(&self) -> &dyn Store {
        &WebStorage::Session
    }

    fn tab_id(&self) -> String {
        format!(
            "{:x}",
            (js_sys::Math::random() * f64::from(u32::MAX)) as u32
        )
    }

    fn address(&self) -> String {
        browser::window().location().href().unwrap_or_default()
    }

    fn set_fragment(&self, fragment: &str, visit: Visit) {
        let Ok(history) = browser::window().history() else {
            return;
        };
        _ = match visit {
            Visit::New => history.push_state_with_url(&JsValue::NULL, "", Some(fragment)),
            Visit::Same => history.replace_state_with_url(&JsValue::NULL, "", Some(fragment)),
        };
    }

    fn date(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    fn now(&self) -> f64 {
        browser::now()
    }

    fn prefers_stillness(&self) -> bool {
        browser::prefers_stillness()
    }
}

enum WebStorage {
    Local,
    /// Belongs to one tab, and lasts through a reload.
    Session,
}

impl WebStorage {
    fn storage(&self) -> Option<web_sys::Storage> {
        match self {
            Self::Local => browser::window().local_storage().ok()?,
            Self::Session => browser::window().session_storage().ok()?,
        }
    }
}

impl Store for WebStorage {
    fn get(&self, key: &str) -> Option<String> {
        self.storage()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreError> {
        self.storage()
            .ok_or(StoreError::TurnedOff)?
            .set_item(key, value)
            .map_err(|_| StoreError::Full)
    }

    fn remove(&self, key: &str) {
        if let Some(storage) = self.storage() {
            _ = storage.remove_item(key);
        }
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = self.storage() else {
            return Vec::new();
        };
        (0..storage.length().unwrap_or(0))
            .filter_map(|index| storage.key(index).ok()?)
            .collect()
    }
}
