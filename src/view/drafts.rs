//! The texts that `kubectl edit` has opened. Each belongs to its object until it is saved or cancelled.

use crate::kubectl::EditRequest;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Drafts(Vec<Draft>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The object as it was when the draft began.
    pub base: EditRequest,
    pub text: String,
}

impl Draft {
    /// The command that opens it, which also tells it from the others.
    pub fn command(&self) -> String {
        self.base.opening_command()
    }
}

impl Drafts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Draft> {
        self.0.iter()
    }

    pub fn get(&self, command: &str) -> Option<&Draft> {
        self.0.iter().find(|draft| draft.command() == command)
    }

    pub fn get_mut(&mut self, command: &str) -> Option<&mut Draft> {
        self.0.iter_mut().find(|draft| draft.command() == command)
    }

    /// Starts a draft of the object, unless there is one that has been typed in.
    pub fn open(&mut self, request: EditRequest) {
        let command = request.opening_command();
        let fresh = Draft {
            text: request.text.clone(),
            base: request,
        };
        match self.get_mut(&command) {
            Some(draft) if draft.text == draft.base.text => *draft = fresh,
            Some(_) => {}
            None => self.0.push(fresh),
        }
    }

    pub fn close(&mut self, command: &str) {
        self.0.retain(|draft| draft.command() != command);
    }
}
