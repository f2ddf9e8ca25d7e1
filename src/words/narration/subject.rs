//! The grammar of a step that is about one pod, or about several alike.

use super::Sentence;
use crate::cluster::Pod;
use crate::model::text::count;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The first of them.
    pub pod: &'a Pod,
    pub pods: u32,
}

impl Subject<'_> {
    /// A sentence with the title `x7k2p is Ready`, or `3 pods of v2 are Ready`.
    pub fn does(self, singular: &str, plural: &str) -> Sentence {
        Sentence::new(format!("{} {}", self.name(), self.pick(singular, plural)))
    }

    pub fn pick<T>(self, for_one: T, for_several: T) -> T {
        if self.pods > 1 { for_several } else { for_one }
    }

    /// Opens a sentence.
    pub fn it(self) -> &'static str {
        self.pick("It", "Each")
    }

    /// Opens a sentence.
    pub fn its(self) -> &'static str {
        self.pick("Its", "Each one's")
    }

    fn name(self) -> String {
        if self.pods <= 1 {
            return self.pod.short_name();
        }

        let pods = count(self.pods, "pod");
        match self.pod.made_from() {
            Some(_) => format!("{pods} of {}", self.pod.template.tag()),
            None => pods,
        }
    }
}
