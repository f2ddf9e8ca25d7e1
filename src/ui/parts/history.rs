//! The History panel: revisions, rolling back, and the difference between any two.

use super::badge;
use crate::model::SetId;
use crate::model::time::spoken;
use crate::ui::app::Ui;
use crate::ui::dom::{El, el};
use crate::view::diff;
use crate::view::history::{self, Revision};

pub fn history(ui: &Ui, workload: SetId) -> El {
    let revisions = history::revisions(&ui.state.session, workload);
    let row = |revision: &Revision| {
        let number = revision.number;
        let when = revision
            .began
            .map_or("before 0 s".to_owned(), |at| format!("at {}", spoken(at)))
            + &revision
                .took
                .map(|took| format!(", took {}", spoken(took)))
                .unwrap_or_default();
        let state = badge(if revision.is_current {
            ("good", "Current")
        } else {
            ("", "Superseded")
        });
        let roll_back = (number != revisions[0].number).then(|| {
            ui.button("button link", "Roll back", move |state| {
                state.choices.rolling_back = Some(number)
            })
        });
        let head = el("div row")
            .with(el("b").text(&format!("Revision {number}")))
            .with(state)
            .with(el("span grow"))
            .maybe(roll_back);
        let confirmation = (ui.state.choices.rolling_back == Some(number))
            .then(|| confirm(ui, workload, revision, revisions[0].number + 1));
        el("li")
            .with(head)
            .with(
                el("p")
                    .with(el("code").text(&revision.image))
                    .with(el("span faint").text(&format!(" {when}"))),
            )
            .with(el("p").text(&revision.cause))
            .maybe(confirmation)
    };
    el("div pane history")
        .with(el("ul entries").all(revisions.iter().map(row)))
        .with(comparison(ui, &revisions))
}

fn confirm(ui: &Ui, workload: SetId, revision: &Revision, next: u32) -> El {
    let (cancel, number) = (
        ui.button("button small", "Cancel", |state| {
            state.choices.rolling_back = None
        }),
        revision.number,
    );
    if revision.is_current {
        return el("div need")
            .with(el("p").text(&format!("Revision {number} is already running.")))
            .with(cancel);
    }
    let line = format!(
        "kubectl rollout undo {} --to-revision={number}",
        ui.state.session.cluster()[workload].argument()
    );
    let go = ui.button("button primary small", "Roll back now", move |state| {
        state.choices.rolling_back = None;
        state.act(&line);
    });
    el("div need")
        .with(el("p").prose(&format!(
            "Roll back to `{}`? It becomes a new revision, {next}.",
            revision.image
        )))
        .with(el("div row").with(go).with(cancel))
}

fn comparison(ui: &Ui, revisions: &[Revision]) -> El {
    if revisions.len() < 2 {
        return el("p faint").text("There is only one revision, so nothing to compare.");
    }
    let (names, numbers): (Vec<String>, Vec<u32>) = revisions
        .iter()
        .map(|one| (format!("Revision {}", one.number), one.number))
        .unzip();
    let picked = [0, 1].map(|side| {
        numbers
            .iter()
            .position(|number| Some(*number) == ui.state.choices.compared[side])
            .unwrap_or(1 - side)
    });
    let select = |side: usize| {
        let numbers = numbers.clone();
        el("span grow").with(ui.select(
            ["Compare from", "Compare to"][side],
            &names,
            picked[side],
            move |state, index| state.choices.compared[side] = numbers.get(index).copied(),
        ))
    };
    let [old, new] = picked
        .map(|index| history::canonical(&ui.state.session.cluster()[revisions[index].version]));
    let (left, right): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let side = |line: Option<&str>, class: &str, is_changed: bool| {
        el(if is_changed {
            if class == "old" { "del" } else { "ins" }
        } else {
            "span"
        })
        .text(line.unwrap_or_default())
    };
    let rows = diff::rows(&old, &new).into_iter().flat_map(|row| {
        [
            side(row.old.map(|at| left[at]), "old", row.changed),
            side(row.new.map(|at| right[at]), "new", row.changed),
        ]
    });
    let body = if old == new {
        el("p faint").text("These two templates are the same.")
    } else {
        el("div diff").all(rows)
    };
    el("div")
        .with(el("h3").text("Compare templates"))
        .with(el("div row").with(select(0)).text("→").with(select(1)))
        .with(body)
}
