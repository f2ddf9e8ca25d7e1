//! Root causes that keep a pod from being created at all.

use super::Stall;
use crate::api::{Json, Kind, quantity};
use crate::cluster::Cluster;
use crate::insight::{Evidence, Finding, Fix, Quota, Rule};
use crate::model::{PodRefusal, RefusalCause, SetId};
use crate::scenario::POD;

impl Stall<'_> {
    /// The API server's refusal of the next pod, whether the workload asked for it or one of its versions.
    pub(super) fn refusal(&self) -> Option<Finding> {
        let mut creators = self.set.versions.iter().chain([&self.workload]);
        creators.find_map(|creator| {
            let refusal = self.cluster[*creator].refusal()?;
            Some(self.refused(*creator, refusal))
        })
    }

    fn refused(&self, creator: SetId, refusal: &PodRefusal) -> Finding {
        let finding = self
            .finding(Rule::Refused(refusal.clone()))
            .shown_by(Evidence::Set(creator));

        match &refusal.cause {
            RefusalCause::MissingServiceAccount { account, .. } => finding
                .at(self.place(format!("{POD}.serviceAccountName")))
                .offering([Fix::CreateServiceAccount {
                    name: account.clone(),
                }]),
            RefusalCause::QuotaExceeded { .. } => {
                let double = double_quotas(self.cluster, &self.set.namespace);
                finding.offering([Fix::MakeRoom, double])
            }
            RefusalCause::NameTaken => finding.offering([Fix::FreeName {
                pod: refusal.pod.clone(),
            }]),
            RefusalCause::TooManyPods => finding.offering([Fix::MakeRoom]),
            RefusalCause::QuotaNeedsResources { .. } => finding,
        }
    }
}

/// The fix that doubles every quota in a namespace.
pub fn double_quotas(cluster: &Cluster, namespace: &str) -> Fix {
    let mut quotas = Vec::new();
    for id in cluster.objects_of(&Kind::named("ResourceQuota")) {
        let quota = &cluster[id];
        if *quota.namespace != *namespace {
            continue;
        }

        let hard = quantity::resources(quota.doc.at("spec.hard"));
        let doubled = hard
            .iter()
            .map(|(resource, most)| (resource.clone(), most.saturating_mul(2)));
        quotas.push(Quota {
            name: quota.name.to_string(),
            hard: doubled.collect(),
        });
    }
    Fix::DoubleQuotas(quotas)
}
