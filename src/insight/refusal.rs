//! Which workload a manifest's problem is about.

use super::{Analysis, Summary};
use crate::api::manifest::Problem;
use crate::api::{Json, SetKind};
use crate::yaml::line_at;

impl Analysis {
    /// Workloads that were refused, and documents that could not be read at all.
    pub(super) fn refusals(&self) -> impl Iterator<Item = Summary> {
        self.run
            .problems()
            .into_iter()
            .filter_map(|problem| self.refusal(&problem))
    }

    /// `None` if the problem is with an object that is no workload.
    fn refusal(&self, problem: &Problem) -> Option<Summary> {
        let file = self.run.last.env.files.get(&problem.file)?;

        // The items of a List share their document's span, so take the last that starts in time.
        let candidates = file.items().filter(|item| {
            let first_line = line_at(&file.text, item.span.start);
            let last_line = line_at(&file.text, item.span.end - 1);
            (first_line..=last_line).contains(&problem.line) && file.line(item, "") <= problem.line
        });
        let Some(item) = candidates.last() else {
            return Some(Summary::invalid("", "", "", problem));
        };

        let kind = SetKind::named(item.doc.text("kind"))?;
        Some(Summary::invalid(
            kind.name(),
            item.namespace(),
            item.name(),
            problem,
        ))
    }
}
