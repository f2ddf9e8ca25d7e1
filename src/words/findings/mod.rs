//! Findings, fixes, reports and sweeps, in words.

mod fixes;
mod lapses;
mod pending;
mod report;
mod rules;
pub mod sweep;

pub use fixes::{FixText, fix};
pub use report::{EntryText, ReportText, report};

use super::narration::waiting;
use crate::api::SetKind;
use crate::cluster::Cluster;
use crate::insight::{Analysis, Evidence, Finding, Rule, Symptom};
use crate::model::SetId;

#[derive(Clone, Debug, PartialEq)]
pub struct FindingText {
    /// With no full stop.
    pub title: String,
    /// Whole sentences, from the symptom to the root cause.
    pub explanation: String,
    /// What would reveal it on a real cluster.
    pub command: Option<String>,
}

/// `analysis` is the one that gave the finding.
pub fn finding(analysis: &Analysis, finding: &Finding) -> FindingText {
    let cluster = analysis.run.cluster();
    let rule = rules::text(analysis, finding.workload, &finding.rule);

    let mut sentences = Vec::new();
    if let Some(symptom) = finding.symptom {
        sentences.push(symptom_text(cluster, finding.workload, symptom));
    }
    if finding.is_foreseen {
        sentences.push("The cause shows later in this run.".to_owned());
    }
    match finding.place.as_ref().and_then(|place| place.line) {
        Some(line) => sentences.push(format!(
            "{} (line {line}).",
            rule.cause.trim_end_matches('.')
        )),
        None => sentences.push(rule.cause),
    }
    if let Rule::SmallCluster { helps, .. } = &finding.rule {
        let labels: Vec<String> = helps.iter().map(fixes::label).collect();
        sentences.push(format!(
            "The first install works there, and every update hangs. What helps: {}.",
            labels.join("; ")
        ));
    }

    let evidence = finding.evidence.as_ref();
    FindingText {
        title: rule.title,
        explanation: sentences.join(" "),
        command: evidence.map(|evidence| command(cluster, finding.workload, evidence)),
    }
}

fn symptom_text(cluster: &Cluster, workload: SetId, symptom: Symptom) -> String {
    match symptom {
        Symptom::Waiting(wait) => waiting(cluster, workload, wait).detail,
        Symptom::Degraded {
            available,
            replicas,
        } => {
            let consequence = match cluster[workload].kind {
                SetKind::Deployment => ", so no deadline runs",
                _ => "",
            };
            format!(
                "The rollout had completed{consequence}. {available} of {replicas} are available."
            )
        }
    }
}

fn command(cluster: &Cluster, workload: SetId, evidence: &Evidence) -> String {
    let scope = cluster[workload].namespace_flag();
    match evidence {
        Evidence::Pod(pod) => format!("kubectl describe pod {}{scope}", cluster[*pod].name()),
        Evidence::PreviousLogs { pod, container } => {
            let pod = cluster[*pod].name();
            format!("kubectl logs {pod} -c {container} --previous{scope}")
        }
        Evidence::Set(set) => format!("kubectl describe {}", cluster[*set].argument()),
        Evidence::Nodes => "kubectl get nodes".to_owned(),
        Evidence::Budgets => format!("kubectl get pdb{scope}"),
        Evidence::Events => "kubectl get events".to_owned(),
    }
}
