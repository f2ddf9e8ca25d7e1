//! Which workload `--workload` means.

use crate::Error;
use rollout::api::Kind;
use rollout::insight::Summary;
use rollout::scenario::import::Candidate;

#[derive(Clone, Copy, PartialEq)]
pub struct Identity<'a> {
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> From<&'a Candidate> for Identity<'a> {
    fn from(candidate: &'a Candidate) -> Self {
        Self {
            kind: candidate.kind.name(),
            namespace: &candidate.namespace,
            name: &candidate.name,
        }
    }
}

impl<'a> From<&'a Summary> for Identity<'a> {
    fn from(summary: &'a Summary) -> Self {
        Self {
            kind: &summary.kind,
            namespace: &summary.namespace,
            name: &summary.name,
        }
    }
}

impl Identity<'_> {
    /// A name, after its namespace, its kind or both.
    fn answers_to(&self, wanted: &str) -> bool {
        let is_kind = |word| Kind::named(self.kind).answers_to(word);
        let is_namespace = |word| word == self.namespace;
        match wanted.split('/').collect::<Vec<_>>()[..] {
            [name] => name == self.name,
            [scope, name] => name == self.name && (is_namespace(scope) || is_kind(scope)),
            [first, second, name] => {
                name == self.name
                    && ((is_namespace(first) && is_kind(second))
                        || (is_kind(first) && is_namespace(second)))
            }
            _ => false,
        }
    }

    /// The shortest way to tell it from the others.
    pub fn spelling(&self, all: &[Self]) -> String {
        let Self {
            namespace, name, ..
        } = self;
        let kind = self.kind.to_ascii_lowercase();
        let short = [
            name.to_string(),
            format!("{namespace}/{name}"),
            format!("{kind}/{name}"),
        ];
        short
            .into_iter()
            .find(|spelling| {
                all.iter()
                    .all(|other| other == self || !other.answers_to(spelling))
            })
            .unwrap_or_else(|| format!("{namespace}/{kind}/{name}"))
    }
}

/// The place of the one that is wanted. Of a workload that is there twice, it is the later.
pub fn choose(file: &str, wanted: &str, all: &[Identity]) -> Result<usize, Error> {
    let Some(index) = all.iter().rposition(|one| one.answers_to(wanted)) else {
        return Err(Error::NoSuchWorkload {
            file: file.to_owned(),
            name: wanted.to_owned(),
            choices: spellings(all.iter(), all),
        });
    };

    let matches = all.iter().filter(|one| one.answers_to(wanted));
    if matches.clone().all(|one| *one == all[index]) {
        return Ok(index);
    }
    Err(Error::AmbiguousWorkload {
        name: wanted.to_owned(),
        choices: spellings(matches, all),
    })
}

fn spellings<'a>(
    some: impl Iterator<Item = &'a Identity<'a>>,
    all: &[Identity<'a>],
) -> Vec<String> {
    const MOST: usize = 20;

    let mut spellings = Vec::new();
    for one in some.filter(|one| !one.kind.is_empty()) {
        if spellings.len() == MOST {
            spellings.push("…".to_owned());
            break;
        }
        let spelling = one.spelling(all);
        if !spellings.contains(&spelling) {
            spellings.push(spelling);
        }
    }
    spellings
}
