//! The script's commands that are still to come after the playhead.

use crate::model::Millis;
use crate::view::state::Playground;

const MOST_LISTED: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Upcoming {
    /// The soonest, in order.
    pub listed: Vec<UpcomingCommand>,
    pub unlisted: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UpcomingCommand {
    /// Its index among the script's statements.
    pub statement: usize,
    pub at: Millis,
    /// Since the script began.
    pub elapsed: Millis,
    /// Its first line.
    pub text: String,
}

/// `None` if there are none. A lesson's own commands are part of its puzzle, so they are not listed.
pub fn upcoming(state: &Playground) -> Option<Upcoming> {
    let session = &state.session;
    if session.stale {
        return None;
    }

    let run = session.story().run();
    let mut commands = run.commands_after(session.time);
    if state.derived().lesson().is_some() {
        let added = run.statements_beyond(&state.original.scenario.script);
        commands.retain(|command| added.contains(&command.statement));
    }

    let listed = commands.iter().take(MOST_LISTED).map(|command| {
        let text = &run.statements[command.statement].text;
        UpcomingCommand {
            statement: command.statement,
            at: command.at,
            elapsed: command.at - run.origin,
            text: text.lines().next().unwrap_or_default().to_owned(),
        }
    });
    (!commands.is_empty()).then(|| Upcoming {
        listed: listed.collect(),
        unlisted: commands.len().saturating_sub(MOST_LISTED),
    })
}
