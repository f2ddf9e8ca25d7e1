//! Stored scripts that name a version by its first-release hash, which took in text that is no longer shared.

use super::{Run, Scenario};
use crate::cluster::Cluster;
use crate::kubectl::Toolbox;
use crate::model::random;

/// A renamed line can bring about further versions, and each round of them costs a run.
const MOST_RUNS: usize = 16;

/// One version's hash, then and now.
struct Renaming {
    old: String,
    new: String,
}

impl Scenario {
    /// This scenario with today's hashes in its scripts. It is run only if they hold a word that looks like a hash.
    pub fn migrated(self, toolbox: &'static Toolbox) -> Self {
        let words = || {
            [&self.setup, &self.script]
                .into_iter()
                .flat_map(|script| script.split(is_separator))
        };
        if !words().any(random::is_template_hash) {
            return self;
        }

        let mut current = self.clone();
        for _ in 0..MOST_RUNS {
            let renamings = renamings(Run::new(current.clone(), toolbox).cluster());
            // One version's old hash can be another's new one, so only a hash that names nothing today dates a script.
            let is_outdated = |word: &str| {
                renamings.iter().any(|one| one.old == word)
                    && !renamings.iter().any(|one| one.new == word)
            };
            if !words().any(is_outdated) {
                break;
            }

            let setup = renamed(&self.setup, &renamings);
            let script = renamed(&self.script, &renamings);
            if setup == current.setup && script == current.script {
                break;
            }
            current = Self {
                setup,
                script,
                ..current
            };
        }
        current
    }
}

fn is_separator(character: char) -> bool {
    !character.is_ascii_alphanumeric()
}

fn renamed(script: &str, renamings: &[Renaming]) -> String {
    let mut text = String::new();
    for piece in script.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        text += renamings
            .iter()
            .find(|one| one.old == word)
            .map_or(word, |one| &one.new);
        text += &piece[word.len()..];
    }
    text
}

/// Names every version of a run again, oldest first, as the first release did.
fn renamings(cluster: &Cluster) -> Vec<Renaming> {
    let versions: Vec<_> = cluster.sets.iter().filter(|set| set.is_version()).collect();
    let mut all: Vec<Renaming> = Vec::new();
    for version in &versions {
        let Some((workload, new)) = version.name.rsplit_once('-') else {
            continue;
        };

        // An earlier version held its name, unless this one has taken its place.
        let is_taken = |hash: &String| {
            versions.iter().zip(&all).any(|(earlier, names)| {
                names.old == *hash
                    && names.new != new
                    && earlier.namespace == version.namespace
                    && earlier.name.strip_suffix(names.new.as_str())
                        == version.name.get(..=workload.len())
            })
        };
        let seed = version.template.first_release_name_seed();
        let mut hashes =
            (0..).map(|collisions| random::template_hash(seed.wrapping_add(collisions)));
        let old = hashes.find(|hash| !is_taken(hash)).unwrap_or_default();
        all.push(Renaming {
            old,
            new: new.to_owned(),
        });
    }
    all
}
