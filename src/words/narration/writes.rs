//! A script line's write to a workload, or to another object.

use super::Sentence;
use crate::api::Json;
use crate::cluster::{Object, Set};
use crate::insight::meaning::{ObjectRole, TemplateCause, TemplateResult, WorkloadChange};
use crate::model::Change;
use crate::model::text::count;

const NO_ROLLOUT: &str =
    "Only a change under `spec.template` starts a rollout, and the template is the same.";

pub(super) fn workload(set: &Set, change: &WorkloadChange) -> Sentence {
    let name = &set.name;
    let kind = set.kind.name();

    match *change {
        WorkloadChange::Created { image } => Sentence::new(format!("You create {kind} {name}"))
            .detail(format!("It asks for pods of `{image}`.")),
        WorkloadChange::Template {
            image,
            cause,
            result,
        } => {
            Sentence::new(template_title(name, image, cause)).detail(template_detail(cause, result))
        }
        WorkloadChange::Scaled { from, to, by_apply } => {
            let detail = if by_apply {
                "An apply sets `replicas` to what the file says, \
                 or back to 1 when the field has just left the file."
            } else {
                "Scaling makes no new revision."
            };
            let pods = count(to, "pod");
            Sentence::new(format!("You scale {name} from {from} to {pods}")).detail(detail)
        }
        WorkloadChange::Paused => Sentence::new(format!("You pause {name}")).detail(
            "Pods that are starting carry on, but no further step is taken. \
             Scaling still works, and the deadline stops counting.",
        ),
        WorkloadChange::Resumed => Sentence::new(format!("You resume {name}"))
            .detail("The rollout goes on from where it stood, and the deadline starts afresh."),
        WorkloadChange::Settings => {
            Sentence::new(format!("You change {name}, but not its pod template")).detail(NO_ROLLOUT)
        }
        WorkloadChange::Unchanged => {
            Sentence::new(format!("Nothing changes in {name}")).detail(NO_ROLLOUT)
        }
        WorkloadChange::Deleted => Sentence::new(format!("You delete {kind} {name}"))
            .detail("The garbage collector deletes everything that it owns."),
        WorkloadChange::Orphaned => {
            Sentence::new(format!("You delete {kind} {name}, but not what it owns")).detail(
                "What it owned runs on without an owner, \
                 until something with a matching selector adopts it.",
            )
        }
    }
}

fn template_title(name: &str, image: &str, cause: TemplateCause) -> String {
    match cause {
        TemplateCause::Undo => format!("You roll {name} back to {image}"),
        TemplateCause::Restart => format!("You restart {name}"),
        TemplateCause::NewImage => format!("You set the image to {image}"),
        TemplateCause::Other => format!("You change the pod template of {name}"),
    }
}

fn template_detail(cause: TemplateCause, result: TemplateResult) -> &'static str {
    match (result, cause) {
        (TemplateResult::OnlyNewPods, _) => {
            "A ReplicaSet only counts pods. \
             The running ones keep the old template, and only new ones get this one."
        }
        (TemplateResult::HeldByStrategy, _) => {
            "The template changed, but this update strategy replaces no running pod."
        }
        (TemplateResult::HeldByPause, _) => {
            "The Deployment is paused, so the change waits. \
             Resuming rolls out all waiting changes as one revision."
        }
        (TemplateResult::Rollout, TemplateCause::Undo) => {
            "Undo copies the earlier template back. What follows is an ordinary rollout."
        }
        (TemplateResult::Rollout, TemplateCause::Restart) => {
            "Restart stamps the template with the time, \
             and any change to the template starts a rollout."
        }
        (TemplateResult::Rollout, TemplateCause::NewImage | TemplateCause::Other) => {
            "The pod template changed, so a rollout starts. \
             Pods are never updated or moved: each is replaced by a new one."
        }
    }
}

pub(super) fn object(object: &Object, change: Change, role: &ObjectRole) -> Sentence {
    let you =
        |verb: &str| Sentence::new(format!("You {verb} {} {}", object.kind.name, object.name));
    match change {
        Change::Deleted | Change::Orphaned => you("delete").detail("It is gone at once."),
        Change::Created => you("create").detail(consequence(role)),
        Change::Unchanged => you("reapply").detail(consequence(role)),
        _ => you("change").detail(consequence(role)),
    }
}

fn consequence(role: &ObjectRole) -> String {
    let text = match role {
        ObjectRole::Service { selector } => {
            let labels = selector.labels("").pairs().join(",");
            return format!(
                "Requests go to the Ready pods that match `{labels}`. No pod is started or stopped."
            );
        }
        ObjectRole::Route => {
            "The routers follow the new rules after the route delay. No pod is started or stopped."
        }
        ObjectRole::Configuration => {
            "No rollout starts, because no pod template changed. \
             To make pods read it again, use `kubectl rollout restart`."
        }
        ObjectRole::CordonedNode => {
            "It is cordoned: its pods stay, and the scheduler adds no more."
        }
        ObjectRole::Node => "The scheduler and every DaemonSet look at it again.",
        ObjectRole::DisruptionBudget => {
            "It restrains evictions, such as a drain's. It does not slow a rollout."
        }
        ObjectRole::Other => "No pod template changed, so no rollout starts.",
    };
    text.to_owned()
}
