use super::Scenario;
use crate::api::{Json, manifest::Problem};

impl Scenario {
    /// Fields in a file that Kubernetes accepts and then ignores.
    pub fn remarks(&self, name: &str) -> Vec<Problem> {
        const DROPPED: &str = "spec.updateStrategy.rollingUpdate.maxUnavailable";
        let Some(file) = self.files.get(name) else {
            return Vec::new();
        };
        let remark = |item| {
            Problem {
            file: name.to_owned(),
            line: file.line(item, DROPPED),
            message: "Kubernetes 1.34 silently drops a StatefulSet's `maxUnavailable`, and updates one pod at a time"
                .to_owned(),
            hint: Some("its feature gate, MaxUnavailableStatefulSet, is off by default".to_owned()),
        }
        };
        file.items()
            .filter(|item| item.doc.text("kind") == "StatefulSet" && item.doc.has(DROPPED))
            .map(remark)
            .collect()
    }

    /// The files that a script mentions, in its order.
    pub fn files_named_in(&self, script: &str) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        let lines = script
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        for word in lines
            .flat_map(|line| line.split([' ', '=', ',', '\'', '"']))
            .map(|word| word.trim_start_matches("./"))
        {
            names.extend(
                (self.files.get(word).is_some() && !names.iter().any(|name| name == word))
                    .then(|| word.to_owned()),
            );
        }
        names
    }
}
