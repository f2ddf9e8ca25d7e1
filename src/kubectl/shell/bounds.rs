//! Keeps text from growing without end as it passes through variables, files and pipes.

use crate::kubectl::error::Limit;
use crate::kubectl::{Error, Outcome};
use crate::model::limits;

pub fn check_length(bytes: usize) -> Outcome {
    if bytes > limits::TEXT_BYTES {
        return Err(Error::Limit(Limit::TextLength));
    }
    Ok(())
}

/// A tool may pass on as much as kubectl printed, but may not itself make text pass the limit.
pub fn check_growth(input_bytes: usize, output_bytes: usize) -> Outcome {
    if output_bytes > input_bytes {
        check_length(output_bytes)?;
    }
    Ok(())
}

/// A command's words as they are expanded.
#[derive(Default)]
pub struct Words {
    pub finished: Vec<String>,
    current: Option<String>,
    bytes: usize,
}

impl Words {
    /// Adds to the current word, or begins one.
    pub fn extend(&mut self, text: &str) -> Outcome {
        self.bytes += text.len();
        check_length(self.bytes)?;
        if self.finished.len() >= limits::WORDS {
            return Err(Error::Limit(Limit::Words));
        }

        self.current.get_or_insert_default().push_str(text);
        Ok(())
    }

    pub fn end_word(&mut self) {
        self.finished.extend(self.current.take());
    }
}
