//! What a controller did, with the numbers that decided it.

use super::{Sentence, Tone};
use crate::cluster::{Cluster, Set};
use crate::insight::Story;
use crate::insight::meaning::{Autoscaled, Refused, Revised, Revision};
use crate::kubectl::print::causes;
use crate::model::SetId;
use crate::model::text::{are, count};
use crate::model::time::spoken;

/// `Revision 2`, with its workload's name when several share the stage.
pub(super) fn revision_name(story: &Story, version: SetId, revision: u32) -> String {
    let cluster = story.run().cluster();
    match cluster[version].made_by() {
        Some(origin) if story.stage.len() > 1 => {
            format!("Revision {revision} of {}", cluster[origin.workload].name)
        }
        _ => format!("Revision {revision}"),
    }
}

pub(super) fn revised(story: &Story, revised: &Revised) -> Sentence {
    let Revised {
        workload,
        version,
        revision,
        how,
    } = *revised;
    let cluster = story.run().cluster();
    let name = revision_name(story, version, revision);
    let image = cluster[version].template.image();
    let kind = cluster[version].kind.name();

    let sentence = match how {
        Revision::Reused { was } => {
            Sentence::new(format!("Revision {was} comes back as revision {revision}"))
                .brief(image)
                .detail(format!(
                    "The template matches revision {was}, so its {kind} is reused and renumbered. \
                 Number {was} leaves the history."
                ))
        }
        Revision::CreatedEmpty => Sentence::new(format!("{name} is created empty"))
            .brief("no room to surge")
            .detail("No pod may be added until an old one has gone."),
        Revision::Recorded => Sentence::new(format!("{name} is recorded"))
            .brief(image)
            .detail(format!(
                "A {kind} keeps the template, so that `kubectl rollout undo` can bring it back."
            )),
    };
    sentence
        .about(Some(version))
        .by_controller_of(&cluster[workload])
}

pub(super) fn scaled(workload: &Set, replicas: u32) -> Sentence {
    let pods = count(replicas, "pod");
    Sentence::new(format!("{} has its {pods}", workload.name))
        .brief(format!("{replicas} of {replicas} available"))
        .detail("Only the number of pods was at stake, so there was no rollout.")
        .tone(Tone::Good)
        .by_controller_of(workload)
}

pub(super) fn rolled_out(story: &Story, workload: SetId, replicas: u32) -> Sentence {
    let workload = &story.run().cluster()[workload];
    let title = if story.stage.len() > 1 {
        format!("The rollout of {} is complete", workload.name)
    } else {
        "The rollout is complete".to_owned()
    };

    Sentence::new(title)
        .brief(format!("{replicas} of {replicas} updated and available"))
        .detail(format!(
            "{} up to date and available, and no old pod is wanted. \
             Kubernetes now stops judging this version.",
            are(replicas)
        ))
        .tone(Tone::Good)
        .by_controller_of(workload)
}

pub(super) fn timed_out(workload: &Set, seconds: u32) -> Sentence {
    Sentence::new("The progress deadline passes")
        .brief("ProgressDeadlineExceeded")
        .detail(format!(
            "Nothing has progressed for {seconds} s, so the condition Progressing turns False. \
             That is only a report: nothing is rolled back, and the controller keeps trying."
        ))
        .tone(Tone::Bad)
        .by_controller_of(workload)
}

pub(super) fn pruned(story: &Story, version: SetId, revision: u32, limit: u32) -> Sentence {
    let name = revision_name(story, version, revision);
    let kept = count(limit, "old revision");
    Sentence::new(format!("{name} leaves the history"))
        .brief(format!("limit {limit}"))
        .detail(format!(
            "`revisionHistoryLimit` keeps {kept}. You can no longer roll back to this one."
        ))
        .by("Garbage collector")
}

pub(super) fn refused(cluster: &Cluster, refused: &Refused) -> Sentence {
    let message = causes::refusal(refused.refusal);
    let again = if refused.attempt == 1 {
        "It retries, waiting twice as long each time.".to_owned()
    } else {
        let wait = spoken(refused.retry);
        format!("The next try is in {wait}, even if the cause goes away sooner.")
    };

    Sentence::new("The API server refuses a new pod")
        .brief(format!("attempt {}", refused.attempt))
        .detail(format!(
            "`{message}`. There is no Pending pod to look at. {again}"
        ))
        .tone(Tone::Bad)
        .by_controller_of(&cluster[refused.set])
}

pub(super) fn autoscaled(cluster: &Cluster, autoscaled: &Autoscaled) -> Sentence {
    let Autoscaled {
        workload,
        from,
        to,
        utilisation,
        target,
    } = *autoscaled;
    let name = &cluster[workload].name;
    let pods = count(to, "pod");
    let reason = match utilisation {
        Some(percent) => format!("CPU at {percent}%, target {target}%"),
        None => "outside its bounds".to_owned(),
    };

    Sentence::new(format!("The autoscaler takes {name} from {from} to {pods}"))
        .detail(format!(
            "It writes `replicas`, as `kubectl scale` would: {reason}. \
             It scales down only to the highest count that it wanted in its stabilisation window."
        ))
        .brief(reason)
        .by("HorizontalPodAutoscaler")
}
