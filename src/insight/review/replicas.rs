//! An apply that undoes what an autoscaler or `kubectl scale` had set.

use super::Review;
use crate::api::Json;
use crate::insight::{Finding, Fix, Rule};
use crate::model::{Change, Fact};

impl Review<'_> {
    pub(super) fn replicas_overwritten(&self) -> Option<Finding> {
        let rule = self.first_overwrite()?;
        let file = self.focus.file()?.to_owned();
        Some(self.finding(rule).offering([Fix::RemoveReplicas { file }]))
    }

    /// The first write from a file, in the script, that lowers the count of a workload that had been scaled.
    fn first_overwrite(&self) -> Option<Rule> {
        let mut replicas = 0;
        let mut was_scaled = false;

        for (index, entry) in self.run.journal.iter().enumerate() {
            let Fact::Wrote {
                set,
                doc,
                file,
                change,
                ..
            } = &entry.fact
            else {
                continue;
            };
            if *set != Some(self.workload) {
                continue;
            }

            let written = doc.number("spec.replicas");
            let is_in_script = index >= self.run.first_entry;
            if was_scaled && is_in_script && file.is_some() && written < replicas {
                return Some(Rule::ReplicasOverwritten {
                    from: replicas,
                    to: written,
                });
            }

            replicas = written;
            was_scaled |= file.is_none() && matches!(change, Change::Scaled { .. });
        }
        None
    }
}
