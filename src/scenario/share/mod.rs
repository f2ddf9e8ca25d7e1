//! What may leave the page: only what the run depends on. All other text is dropped, or gets a stand-in.
//!
//! The shared scenario runs as the written one does, and sharing it again changes nothing.

mod command;
mod hook;
mod manifest;
mod script;
mod stand_ins;
mod template;
mod verbatim;

pub(super) use stand_ins::holds_stand_in;

use super::Scenario;
use crate::api::allowed::Place;
use script::Rewriter;
use stand_ins::StandIns;
use std::collections::BTreeMap;
use std::rc::Rc;

impl Scenario {
    /// This scenario without its free text. `published` are those that the work began from: a comment or a value
    /// that stands verbatim in one of them is not the user's, and stays.
    pub fn shareable(&self, published: &[Rc<Self>]) -> Self {
        let mut stand_ins = StandIns::learning();
        for known in published {
            known.rewritten(&mut stand_ins);
        }
        self.rewritten(&mut stand_ins.into_hiding())
    }

    fn rewritten(&self, stand_ins: &mut StandIns) -> Self {
        let patch_files = self.patch_files();
        let mut shared = self.clone();
        for (name, file) in self.files.iter() {
            let place = patch_files.get(name).copied().unwrap_or(Place::DOCUMENT);
            shared.set_file(name, manifest::rewrite(stand_ins, &file.text, place));
        }

        let mut rewriter = Rewriter::new(self, stand_ins, patch_files);
        shared.setup = rewriter.script(&self.setup);
        shared.script = rewriter.script(&self.script);
        shared
    }

    /// Only the command that uses a patch says what kind it is for, so the scripts are read once beforehand.
    fn patch_files(&self) -> BTreeMap<String, Place> {
        let mut unused = StandIns::default();
        let mut rewriter = Rewriter::new(self, &mut unused, BTreeMap::new());
        rewriter.script(&self.setup);
        rewriter.script(&self.script);
        rewriter.patch_files
    }
}
