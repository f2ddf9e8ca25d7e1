//! Naming a pod in a script. A pod's name changes with its template, so an edit would break a line that used it.

use super::script::{commands, namespace_flag};
use crate::api::Kind;
use crate::cluster::{Birth, Cluster, Origin, Ref};
use crate::kubectl::shell::{self, Redirect};
use crate::model::PodId;

const SEPARATORS: [char; 3] = [' ', '/', '\n'];

impl Cluster {
    /// A shell word for a pod's name that still finds the pod after an edit has renamed it.
    pub fn pod_word(&self, id: PodId) -> String {
        self.pod_lookup(id)
            .unwrap_or_else(|| shell::quote(&self[id].name()))
    }

    /// `None` if the pod's name is stable, or if its workload is gone.
    fn pod_lookup(&self, id: PodId) -> Option<String> {
        let pod = &self[id];
        let Birth { version, serial } = pod.made_from()?;
        // A ReplicaSet that stands alone is its own workload, and has no revisions.
        let alone = Origin {
            workload: version,
            revision: 0,
        };
        let Origin { workload, revision } = self[version].made_by().unwrap_or(alone);
        if pod.ordinal().is_some() || self[workload].gone {
            return None;
        }

        let workload = self[workload].argument();
        Some(format!("$(sim pod {workload} {revision} {})", serial + 1))
    }

    /// A line that does something to one pod. `rest` follows the pod's name directly.
    pub fn pod_command(&self, verb: &str, id: PodId, rest: &str) -> String {
        let scope = namespace_flag(&self[id].namespace);
        format!("{verb} {}{rest}{scope}", self.pod_word(id))
    }

    /// A typed command, with each pod's name in it replaced by a [`Cluster::pod_word`].
    pub fn with_pod_words(&self, command: &str) -> String {
        // A here-document may be quoted, and then expands nothing.
        if has_here_document(command) {
            return command.to_owned();
        }

        let mut text = String::new();
        for piece in command.split_inclusive(SEPARATORS) {
            let word = piece.trim_end_matches(SEPARATORS);
            match self.pod_in_any_namespace(word) {
                Some(pod) => text += &self.pod_word(pod),
                None => text += word,
            }
            text += &piece[word.len()..];
        }
        text
    }

    fn pod_in_any_namespace(&self, name: &str) -> Option<PodId> {
        let pod = Kind::named("Pod");
        let namespaces = self.objects_of(&Kind::named("Namespace"));
        namespaces.into_iter().find_map(|namespace| {
            match self.find(&pod, &self[namespace].name, name)? {
                Ref::Pod(id) => Some(id),
                _ => None,
            }
        })
    }
}

fn has_here_document(script: &str) -> bool {
    shell::parse(script)
        .iter()
        .flat_map(commands)
        .flat_map(|command| &command.redirects)
        .any(|(redirect, _)| *redirect == Redirect::Here)
}
