//! What an import took for granted. A scenario stores these lines, so each has to stand without a heading.

use crate::api::quantity;
use crate::model::Labels;
use crate::model::text::count;
use crate::model::time::spoken;
use crate::scenario::import::{Assumption, Skipped, Unmodelled, Zones};
use std::fmt::{Display, Formatter, Result};

const MOST_NAMES: usize = 50;

/// `Job migrate`, or `Rollout web (argoproj.io)`.
impl Display for Skipped {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "{} {}", self.kind, self.name)?;
        if !self.group.is_empty() {
            write!(out, " ({})", self.group)?;
        }
        Ok(())
    }
}

impl Display for Assumption {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let label = match self {
            Self::NotModelled(_)
            | Self::SkippedController(_)
            | Self::SkippedWorkloads(_)
            | Self::SkippedResources(_) => "Not modelled",
            Self::LeftOut { .. } | Self::Configuration { .. } => "Left out",
            _ => "Assumed",
        };
        write!(out, "{label}: {}", sentence(self))
    }
}

fn sentence(assumption: &Assumption) -> String {
    match assumption {
        Assumption::Nodes {
            count,
            labels,
            zones,
        } => nodes(*count, labels, zones.as_ref()),
        Assumption::ExtendedResource { name, thousandths } => format!(
            "Each node has {} of {name}, enough to surge. \
             With none to spare, a surge pod stays Pending.",
            quantity::of(name, *thousandths)
        ),
        Assumption::LocalVolume => "Its volume is local, which keeps its pods on one node.".into(),
        Assumption::SharedReadWriteOnce => {
            "Its pods share a ReadWriteOnce volume, so they are on one node. \
             On any cluster that spreads them, those on other nodes never start."
                .into()
        }
        Assumption::SurgeWithReadWriteOnce => {
            "It has a ReadWriteOnce volume. A surging update hangs on any cluster \
             where the new pod lands on another node, and works on a single node."
                .into()
        }
        Assumption::Timings { pull, boot, stop } => format!(
            "An image pulls in {}, and an app boots in {} and stops serving at SIGTERM, \
             then exits in {}.",
            spoken(*pull),
            spoken(*boot),
            spoken(*stop)
        ),
        Assumption::PreStopHook { container, takes } => format!(
            "The preStop hook of {container} takes {}, and the app serves meanwhile.",
            spoken(*takes)
        ),
        Assumption::MisnamedPort(port) => format!(
            "The new version is never Ready: \
             its probe asks for a port named {port}, and there is none."
        ),
        Assumption::ImpliedService => "A Service sends it 100 requests/s. \
             If it serves none, the failed requests mean nothing."
            .into(),
        Assumption::StrayService { name, selector } => {
            format!("Service {name} selects none of the pods: its selector is `{selector}`.")
        }
        Assumption::NamespaceExists(name) => format!("The namespace {name} exists."),
        Assumption::ServiceAccountExists(name) => format!("The ServiceAccount {name} exists."),
        Assumption::ClaimExists(name) => format!(
            "The claim {name} exists and is ReadWriteMany. If it is ReadWriteOnce, \
             a surging update hangs whenever the new pod lands on another node."
        ),
        Assumption::NeighbourOnEveryNode(selector) => {
            format!("Every node runs a pod that matches {selector}, as its pod affinity requires.")
        }
        Assumption::LeftOut { kind, name } => format!("Kubernetes would refuse {kind} {name}."),
        Assumption::Configuration {
            config_maps,
            secrets,
        } => {
            let config_maps = config_maps.iter().map(|name| format!("ConfigMap {name}"));
            let secrets = secrets.iter().map(|name| format!("Secret {name}"));
            format!(
                "{}. An import takes no ConfigMap or Secret.",
                names(&mut config_maps.chain(secrets))
            )
        }
        Assumption::NotModelled(thing) => format!("{}.", unmodelled(*thing)),
        Assumption::SkippedController(skipped) => format!(
            "{skipped}, which acts on this workload. It is not simulated, \
             so the real rollout may go quite differently."
        ),
        Assumption::SkippedWorkloads(all) => format!(
            "{}. Such workloads are not simulated, and no verdict covers them.",
            names(&mut all.iter().map(Skipped::to_string))
        ),
        Assumption::SkippedResources(all) => format!(
            "{}. Custom resources are not simulated.",
            names(&mut all.iter().map(Skipped::to_string))
        ),
    }
}

fn names(all: &mut dyn Iterator<Item = String>) -> String {
    let shown: Vec<String> = (&mut *all).take(MOST_NAMES).collect();
    match all.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

fn nodes(number: u32, labels: &Labels, zones: Option<&Zones>) -> String {
    let mut text = count(number, "node") + " with CPU and memory to spare";
    if !labels.is_empty() {
        text += &format!(", labelled {}", labels.pairs().join(", "));
    }
    if let Some(zones) = zones {
        text += &format!(
            ", in {} ({})",
            count(zones.count, "zone"),
            zones.topology_key
        );
    }
    text + "."
}

/// What it is, and in brackets how it matters.
fn unmodelled(thing: Unmodelled) -> &'static str {
    use Unmodelled::*;
    match thing {
        ReadinessGates => "readinessGates (something outside the pod can hold back Ready)",
        SchedulingGates => "schedulingGates (pods wait until something lifts the gate)",
        PriorityClass => "priorityClassName (a pod may preempt others to get a node)",
        RuntimeClass => "runtimeClassName (it may add overhead and limit the choice of nodes)",
        ResourceClaims => "resourceClaims (devices may be scarce)",
        Overhead => "overhead (it adds to the pod's requests)",
        OperatingSystem => "os (nodes of that system are taken for granted)",
        Scheduler => "schedulerName (the default scheduler's rules are used)",
        PostStartHook => "postStart (the hook takes no time here)",
        ProbeGracePeriod => "a probe's terminationGracePeriodSeconds (the pod's is used)",
        ConfigMapsAndSecrets => {
            "references to ConfigMaps and Secrets (a missing one would keep the pod from starting)"
        }
        VolumeProvisioning => "volume provisioning and attaching (it takes no time here)",
        InjectedSidecars => "injected sidecars (add them to the manifest to see their effect)",
        MetricsBeyondCpu => "autoscaling on anything but CPU (those metrics are ignored)",
        LocalTrafficPolicy => "a Local traffic policy (requests spread over all nodes)",
        SessionAffinity => "sessionAffinity (requests spread evenly)",
        QuotaScopes => "a quota with scopes (it is ignored)",
        HeaderPatterns => "matching headers by pattern (only exact values match)",
        LimitRange => "LimitRange (its defaults are not added, so quotas are left out too)",
    }
}
