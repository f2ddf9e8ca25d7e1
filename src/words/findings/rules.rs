//! A title and a cause for each rule.

use super::{lapses, pending};
use crate::insight::{Analysis, Crash, LostPod, Rule};
use crate::kubectl::print::causes;
use crate::kubectl::shell::Statement;
use crate::model::text::{count, grouped};
use crate::model::time::{decimal_seconds, spoken};
use crate::model::{Millis, PodId, PodRefusal, RefusalCause, SetId};

use crate::words::narration::waiting;

pub(super) struct RuleText {
    pub title: String,
    pub cause: String,
}

impl RuleText {
    pub(super) fn new(title: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            cause: cause.into(),
        }
    }
}

pub(super) fn text(analysis: &Analysis, workload: SetId, rule: &Rule) -> RuleText {
    let cluster = analysis.run.cluster();
    let name = |pod: &PodId| cluster[*pod].short_name();

    match rule {
        Rule::Refused(refusal) => refused(refusal),
        Rule::Unschedulable(pod) => pending::text(pod),
        Rule::VolumeInUse { node } => volume_in_use(node),
        Rule::LostNode { pod, node, fate } => lost_node(&cluster[*pod].name(), node, *fate),
        Rule::ImagePull { pod, image } => RuleText::new(
            "The image can't be pulled",
            format!("{} never starts: `{image}` can't be pulled.", name(pod)),
        ),
        Rule::ProbeKillsBoot { pod, boot } => probe_kills_boot(&name(pod), *boot),
        Rule::InitFails { pod, container } => init_fails(&name(pod), container),
        Rule::CrashLoop {
            pod,
            crash,
            lasted,
            restarts,
        } => crash_loop(&name(pod), *crash, *lasted, *restarts),
        Rule::TurnsUnready { pod } => RuleText::new(
            "The pods turn unready",
            format!(
                "{} was Ready, but now fails its readiness probe.",
                name(pod)
            ),
        ),
        Rule::NeverReady { pod } => RuleText::new(
            "The new pods never become Ready",
            format!("{} runs, but its readiness probe does not pass.", name(pod)),
        ),
        Rule::MissedTimer { pod } => missed_timer(&name(pod)),
        Rule::StuckRollback { cause } => stuck_rollback(&text(analysis, workload, cause).cause),

        Rule::Manual(wait) => {
            let sentence = waiting(cluster, workload, *wait);
            RuleText::new(sentence.title, sentence.detail)
        }
        Rule::RequestsFail {
            fate,
            requests,
            lapse,
        } => lapses::text(analysis, workload, *fate, *requests, lapse),
        Rule::Deleted { by, orphans } => deleted(
            by.and_then(|line| analysis.run.statements.get(line)),
            *orphans,
        ),
        Rule::BudgetBlocksDrain {
            budget,
            pod,
            healthy,
            needed,
        } => budget_blocks_drain(&cluster[*budget].name, &name(pod), *healthy, *needed),
        Rule::KilledAtGrace {
            pods,
            grace,
            hook,
            stop,
        } => killed_at_grace(*pods, *grace, *hook, *stop),
        Rule::MissedDeadline { seconds } => missed_deadline(*seconds),
        Rule::ReplicasOverwritten { from, to } => replicas_overwritten(*from, *to),
        Rule::IdleRetry { longest_wait } => idle_retry(*longest_wait),
        Rule::AllAtOnce { pods } => all_at_once(*pods),
        Rule::UnevenSpread {
            pods,
            skew,
            max_skew,
        } => uneven_spread(pods, *skew, *max_skew),
        Rule::BeyondCeiling { pods, ceiling } => beyond_ceiling(*pods, *ceiling),
        Rule::SmallCluster { nodes, pending, .. } => {
            small_cluster(*nodes, pending::text(pending).cause)
        }
    }
}

fn refused(refusal: &PodRefusal) -> RuleText {
    let title = match refusal.cause {
        RefusalCause::MissingServiceAccount { .. } => "The ServiceAccount does not exist",
        RefusalCause::QuotaNeedsResources { .. } => {
            "The quota needs requests or limits that the pod lacks"
        }
        RefusalCause::QuotaExceeded { .. } => "The quota has no room for another pod",
        RefusalCause::NameTaken => "Another pod has the name that the next one needs",
        RefusalCause::TooManyPods => "The playground holds no more pods",
    };
    let answer = causes::refusal(refusal);
    let cause = format!(
        "The API server refuses the next pod, so there is no Pending pod to look at: `{answer}`."
    );
    RuleText::new(title, cause)
}

fn volume_in_use(node: &str) -> RuleText {
    let cause = format!(
        "The new pod is on {node}, and an old pod on another node holds its ReadWriteOnce \
         volume. Each waits for the other."
    );
    RuleText::new("The volume is attached to another node", cause)
}

fn lost_node(pod: &str, node: &str, fate: LostPod) -> RuleText {
    let consequence = match fate {
        LostPod::UsesBudget => "Its pod can never become available, and so it uses up the budget",
        LostPod::EvictedAfter(toleration) => &format!(
            "Its pods are not replaced until their {} s toleration runs out",
            decimal_seconds(toleration)
        ),
        LostPod::NeverEvicted => {
            "The pod is never replaced, as its toleration of that has no `tolerationSeconds`"
        }
        LostPod::StaysTerminating => {
            "With no kubelet to confirm its end, the pod stays Terminating and keeps its name \
             and volumes"
        }
    };
    let cause = format!("{pod} is on {node}, which is unreachable. {consequence}.");
    RuleText::new("A node is lost", cause)
}

fn probe_kills_boot(pod: &str, boot: Millis) -> RuleText {
    let boot = spoken(boot);
    let cause =
        format!("{pod} needs {boot} to boot, and its probe kills it before that, each time.");
    RuleText::new("A probe kills the app while it boots", cause)
}

fn init_fails(pod: &str, container: &str) -> RuleText {
    let cause =
        format!("The init container `{container}` of {pod} fails, so the app never starts.");
    RuleText::new("An init container fails", cause)
}

fn crash_loop(pod: &str, crash: Crash, lasted: Millis, restarts: u32) -> RuleText {
    let crashes = match crash {
        Crash::Exit => "crashes",
        Crash::OutOfMemory => "runs out of memory",
        Crash::Hang => "hangs and is killed",
    };
    let lasted = spoken(lasted);
    let restarts = count(restarts, "restart");
    let cause = format!("{pod} {crashes} {lasted} after it starts, and has had {restarts}.");
    RuleText::new("The pods keep crashing", cause)
}

fn stuck_rollback(first_cause: &str) -> RuleText {
    let cause = format!(
        "{first_cause} The template has moved on, but under OrderedReady the controller waits \
         for this pod before it replaces any, this one included."
    );
    RuleText::new("The broken pod blocks its own replacement", cause)
}

fn missed_timer(pod: &str) -> RuleText {
    let cause = format!(
        "{pod} has been Ready for `minReadySeconds`, but nothing tells the controller so. It \
         keeps one timer, which fired for an earlier pod, and it judges each node by its oldest \
         pod, so it set no other. It sleeps until the DaemonSet, a pod of it or a node changes."
    );
    RuleText::new("The controller misses that a surge pod is available", cause)
}

fn deleted(by: Option<&Statement>, orphans: bool) -> RuleText {
    let who = match by {
        Some(statement) => format!(
            "Line {} of the script, `{}`, deletes it",
            statement.lines.start + 1,
            statement.text.lines().next().unwrap_or_default().trim()
        ),
        None => "It is deleted".to_owned(),
    };
    let pods = if orphans {
        "Its pods are left running"
    } else {
        "Its pods go with it"
    };
    RuleText::new("The workload is deleted", format!("{who}. {pods}."))
}

fn budget_blocks_drain(budget: &str, pod: &str, healthy: u32, needed: u32) -> RuleText {
    let cause = format!(
        "It needs {} and has {healthy}, so it refuses to let {pod} be evicted. A drain starts \
         no replacement first: it only asks again.",
        count(needed, "healthy pod")
    );
    RuleText::new(
        format!("PodDisruptionBudget {budget} blocks the drain"),
        cause,
    )
}

fn killed_at_grace(pods: u32, grace: Millis, hook: Millis, stop: Option<Millis>) -> RuleText {
    let slow = match stop {
        _ if hook >= grace && hook > 0 => format!("The preStop hook takes {}", spoken(hook)),
        None => "The app ignores SIGTERM".to_owned(),
        Some(stop) if hook == 0 => format!("The app needs {} to stop", spoken(stop)),
        Some(stop) => format!(
            "The preStop hook takes {} and the app {} more to stop",
            spoken(hook),
            spoken(stop)
        ),
    };
    let cause = format!(
        "{slow}, and the grace period is {} in all. So each is killed, with whatever it was \
         still doing.",
        spoken(grace)
    );
    let verb = if pods == 1 { "is" } else { "are" };
    let title = format!(
        "{} {verb} killed when the grace period ends",
        count(pods, "pod")
    );
    RuleText::new(title, cause)
}

fn missed_deadline(seconds: u32) -> RuleText {
    let cause = format!(
        "It makes no progress for {seconds} s, so `kubectl rollout status` fails, although the \
         pods come up later."
    );
    RuleText::new("The progress deadline passes on the way", cause)
}

fn replicas_overwritten(from: u32, to: u32) -> RuleText {
    RuleText::new(
        format!("The apply drops {} to {to}", count(from, "replica")),
        "An apply sets `replicas` to what the file says, whatever scaled it since. Simply \
         removing the field resets it to 1, once, so it has to leave the last-applied \
         annotation first.",
    )
}

fn idle_retry(longest_wait: Millis) -> RuleText {
    let cause = format!(
        "Terminating pods hold their quota, so new ones are refused. Each refusal doubles the \
         wait before the next try, here up to {}, and freed quota wakes nobody.",
        spoken(longest_wait)
    );
    RuleText::new("The rollout idles after quota is free", cause)
}

fn all_at_once(pods: u32) -> RuleText {
    RuleText::new(
        format!("{} are replaced at once", count(pods, "serving pod")),
        "A DaemonSet replaces every outdated pod that is not yet available, beyond any budget. \
         Pods inside `minReadySeconds` are serving, but not available.",
    )
}

fn uneven_spread(pods: &[u32], skew: u32, max_skew: u32) -> RuleText {
    let counts: Vec<String> = pods.iter().map(u32::to_string).collect();
    let cause = format!(
        "The pods end up as {}, a skew of {skew} against `maxSkew` {max_skew}. The constraint \
         counted the old pods too, and those then left.",
        counts.join(" / ")
    );
    RuleText::new("The pods end up unevenly spread", cause)
}

fn beyond_ceiling(pods: u32, ceiling: u32) -> RuleText {
    let cause = format!(
        "The ceiling is {ceiling}, but terminating pods don't count against it. They still hold \
         CPU, memory and quota."
    );
    RuleText::new(format!("{} exist at once", count(pods, "pod")), cause)
}

fn small_cluster(nodes: u32, cause: String) -> RuleText {
    let places = if nodes == 1 {
        "node or zone"
    } else {
        "nodes or zones"
    };
    let nodes = grouped(nodes.into());
    let title = format!("The update hangs on a cluster with only {nodes} eligible {places}");
    RuleText::new(title, cause)
}
