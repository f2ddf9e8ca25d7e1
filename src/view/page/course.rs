//! The lessons and examples that come with the playground.

use super::Page;
use crate::scenario::Scenario;

/// `# Heading` lines, and `name: Title` lines under them.
const INDEX: &str = include_str!("../../../www/lessons/index.txt");

pub const EXAMPLES: [Example; 3] = [
    Example {
        name: "deployment",
        title: "Deployment",
        text: include_str!("../../../www/examples/deployment.yaml"),
    },
    Example {
        name: "statefulset",
        title: "StatefulSet",
        text: include_str!("../../../www/examples/statefulset.yaml"),
    },
    Example {
        name: "daemonset",
        title: "DaemonSet",
        text: include_str!("../../../www/examples/daemonset.yaml"),
    },
];

#[derive(Clone, Copy)]
pub struct Example {
    name: &'static str,
    pub title: &'static str,
    text: &'static str,
}

pub struct Chapter {
    pub title: &'static str,
    pub lessons: Vec<Listing>,
}

/// A lesson in the index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listing {
    pub name: &'static str,
    pub title: &'static str,
}

impl Example {
    /// The first, if none has that name.
    pub fn named(name: &str) -> Self {
        EXAMPLES
            .into_iter()
            .find(|example| example.name == name)
            .unwrap_or(EXAMPLES[0])
    }

    pub fn address(self) -> String {
        format!("#example={}", self.name)
    }

    pub fn scenario(self) -> Scenario {
        Scenario::read(self.name, self.text).unwrap_or_default()
    }
}

impl Listing {
    pub fn address(self) -> String {
        format!("#lesson={}", self.name)
    }
}

pub fn chapters() -> Vec<Chapter> {
    let mut chapters: Vec<Chapter> = Vec::new();
    for line in INDEX.lines() {
        if let Some(title) = line.strip_prefix("# ") {
            chapters.push(Chapter {
                title,
                lessons: Vec::new(),
            });
        } else if let (Some((name, title)), Some(chapter)) =
            (line.split_once(": "), chapters.last_mut())
        {
            chapter.lessons.push(Listing { name, title });
        }
    }
    chapters
}

fn lessons() -> impl Iterator<Item = Listing> {
    chapters().into_iter().flat_map(|chapter| chapter.lessons)
}

impl Page {
    /// The one after the lesson that is open.
    pub fn next_lesson(&self) -> Option<Listing> {
        let current = self.lesson_name.as_deref()?;
        lessons().skip_while(|lesson| lesson.name != current).nth(1)
    }

    pub fn finished_lessons(&self) -> Vec<Listing> {
        lessons()
            .filter(|lesson| self.library().is_done(lesson.name))
            .collect()
    }
}
