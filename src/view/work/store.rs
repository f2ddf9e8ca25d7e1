//! What keeping work asks of the browser.

use std::fmt;

/// Texts under keys, as in local storage. Other tabs may change them between any two calls.
pub trait Store {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, value: &str) -> Result<(), StoreError>;
    fn remove(&self, key: &str);
    fn keys(&self) -> Vec<String>;
}

/// Why a text was not stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoreError {
    Full,
    TurnedOff,
}

impl fmt::Display for StoreError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cause = match self {
            Self::Full => "full",
            Self::TurnedOff => "turned off",
        };
        write!(
            out,
            "This browser won't keep your work, as its storage is {cause}. Save it as a file from My work."
        )
    }
}
