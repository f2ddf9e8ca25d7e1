//! The editor: a transparent textarea over highlighted lines, for each file and the script.

use super::cluster;
use crate::api::manifest::Problem;
use crate::scenario::{Scenario, secrets};
use crate::ui::app::Ui;
use crate::ui::dom::{El, el, value_of};
use crate::ui::state::State;
use crate::view::drafts::Draft;
use crate::view::{diff, highlight, typing};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlTextAreaElement, KeyboardEvent};
use yew::virtual_dom::ListenerKind;

// Tabs that are not files. No file's name begins with a slash.
const SCRIPT: &str = "/Script";
const SETUP: &str = "/Setup";
const CLUSTER: &str = "/Cluster";

pub const SECRETS_BLANKED: &str =
    "The values of Secrets were blanked, as the playground never needs them.";
/// A longer text is shown without colours, to keep typing quick.
const MOST_HIGHLIGHTED: usize = 1200;

/// A class for a line, counted from 1.
type Mark = (usize, &'static str);

pub fn editor(ui: &Ui) -> El {
    let (state, scenario) = (ui.state, &ui.state.session.scenario);
    let focus = state.session.focus();
    let (next, running) = focus
        .map(|focus| (focus.next.clone(), focus.running.clone()))
        .unwrap_or_default();
    let applied = next.or_else(|| scenario.files_named_in(&scenario.script).into_iter().next());
    let mut tabs: Vec<String> = applied.into_iter().chain(running).collect();
    tabs.dedup();
    tabs.extend(
        scenario
            .files
            .iter()
            .map(|(name, _)| name.clone())
            .filter(|name| !tabs.contains(name))
            .collect::<Vec<_>>(),
    );
    tabs.extend([SCRIPT, CLUSTER].map(str::to_owned));
    tabs.extend(
        state
            .terminal
            .drafts
            .iter()
            .map(|draft| draft_tab(&draft.command())),
    );
    let wanted = state
        .choices
        .file
        .clone()
        .filter(|name| tabs.contains(name) || name == SETUP);
    // A file that does not parse names no workload, so it would not come first.
    let broken = || {
        state
            .session
            .problems
            .iter()
            .map(|problem| problem.file.clone())
            .find(|file| tabs.contains(file))
    };
    let open = wanted.or_else(broken).unwrap_or(tabs[0].clone());
    let tab = |name: &String| {
        let (own, is_faulty) = (
            name.clone(),
            !problems(state, name).is_empty()
                || name == SCRIPT && !problems(state, SETUP).is_empty(),
        );
        let button = ui.button("button", name.trim_start_matches('/'), move |state| {
            state.choices.file = Some(own.clone())
        });
        button.class_if(is_faulty, "faulty").state(
            "aria-pressed",
            *name == open || name == SCRIPT && open == SETUP,
        )
    };
    let card = el("section card files")
        .label("Files")
        .with(el("div tabs").all(tabs.iter().map(tab)));
    if open == CLUSTER {
        return card.with(cluster::cluster(ui));
    }
    let problems = problems(state, &open);
    let message = |problem: &Problem| {
        el("p")
            .with(el("b").text(&format!("Line {}: ", problem.line)))
            .prose(&problem.message)
            .maybe(
                problem
                    .hint
                    .as_ref()
                    .map(|hint| el("span hint").prose(hint)),
            )
    };
    let mut marks: Vec<Mark> = problems
        .iter()
        .map(|problem| (problem.line, "error"))
        .collect();
    marks.extend(other_marks(state, &open));
    let messages = el("div problems")
        .set("role", "alert")
        .all(problems.iter().take(4).map(message));
    card.with(caption(ui, &open))
        .with(
            el("div editor scroll")
                .key(&open)
                .with(code(ui, &open, &marks)),
        )
        .with(messages)
}

pub fn draft_tab(command: &str) -> String {
    format!("/{command}")
}

fn draft<'a>(state: &'a State, tab: &str) -> Option<&'a Draft> {
    state.terminal.drafts.get(tab.strip_prefix('/')?)
}

fn text_of(state: &State, name: &str) -> String {
    let scenario = &state.session.scenario;
    let text = match name {
        SCRIPT => &scenario.script,
        SETUP => &scenario.setup,
        _ if let Some(draft) = draft(state, name) => &draft.text,
        _ => scenario.file(name),
    };
    text.replace("\r\n", "\n")
}

fn write(state: &mut State, name: &str, text: String, source: &str) {
    let mut scenario = Scenario::clone(&state.session.scenario);
    match name {
        _ if let Some(draft) = name
            .strip_prefix('/')
            .and_then(|command| state.terminal.drafts.get_mut(command)) =>
        {
            return draft.text = text;
        }
        SCRIPT => scenario.script = text,
        SETUP => scenario.setup = text,
        _ => scenario.set_file(name, text),
    }
    // The tab must stay when this edit mends the file.
    state.choices.file = Some(name.to_owned());
    match scenario.check() {
        Ok(()) => state.change(scenario, source),
        Err((path, cause)) => state.fail(format!("{path}: {cause}")),
    }
}

fn problems(state: &State, name: &str) -> Vec<Problem> {
    let (session, run) = (&state.session, &state.session.latest.run);
    let failed =
        |(statement, line): (&crate::kubectl::shell::Statement, &crate::scenario::Line)| {
            let message = if line.out.skipped {
                "skipped: its pod does not exist in this run"
            } else {
                line.out
                    .stderr
                    .lines()
                    .next()
                    .unwrap_or("it exits with code 1")
            };
            (line.out.exit != 0 || line.out.skipped).then(|| Problem {
                file: String::new(),
                line: statement.lines.start + 1,
                message: message.to_owned(),
                hint: None,
            })
        };
    match name {
        SCRIPT => run
            .statements
            .iter()
            .zip(&run.lines)
            .filter_map(failed)
            .collect(),
        SETUP => run
            .setup
            .iter()
            .map(|(statement, line)| (statement, line))
            .filter_map(failed)
            .collect(),

        _ => session
            .problems
            .iter()
            .filter(|problem| problem.file == name)
            .cloned()
            .chain(session.scenario.remarks(name))
            .collect(),
    }
}

/// The lines that decided this step, and those that differ from the running manifest.
fn other_marks(state: &State, name: &str) -> Vec<Mark> {
    let (session, scenario) = (&state.session, &state.session.scenario);
    let Some(focus) = session.focus().filter(|focus| focus.file() == Some(name)) else {
        return Vec::new();
    };
    let fields = if state.hides_causes() {
        Vec::new()
    } else {
        session.story().sentence(session.moment.step).fields
    };
    let mut marks: Vec<Mark> = fields
        .iter()
        .filter_map(|field| Some((focus.line(scenario, name, field)?, "lit")))
        .collect();
    let rows = focus
        .running
        .as_ref()
        .map(|running| diff::rows(scenario.file(running), scenario.file(name)));
    marks.extend(
        rows.into_iter()
            .flatten()
            .filter(|row| row.changed)
            .filter_map(|row| Some((row.new? + 1, "differs"))),
    );
    marks
}

fn caption(ui: &Ui, name: &str) -> El {
    let (state, row) = (ui.state, el("div row caption"));
    let (focus, say) = (state.session.focus(), |text: &str| {
        el("span grow").text(text)
    });
    let undo = |words, redo, can: bool| {
        ui.button("button link", words, move |state| state.session.undo(redo))
            .flag("disabled", !can)
    };
    let history = [
        undo("Undo edit", false, state.session.can_undo().0),
        undo("Redo", true, state.session.can_undo().1),
    ];
    match name {
        _ if let Some(draft) = draft(state, name) => {
            let saved = draft.command();
            let cancelled = draft.command();
            row.with(say("Not saved yet"))
                .with(ui.button("button primary small", "Save", move |state| {
                    save_draft(state, &saved)
                }))
                .with(ui.button("button small", "Cancel", move |state| {
                    state.terminal.drafts.close(&cancelled)
                }))
        }
        SCRIPT | SETUP => {
            let pick = |state: &mut State, index: usize| {
                state.choices.file = Some([SETUP, SCRIPT][index].to_owned())
            };
            row.with(ui.choice(
                "div segmented small",
                "Part of the script",
                &["Before 0 s", "From 0 s"],
                Some(usize::from(name == SCRIPT)),
                pick,
            ))
            .with(say(""))
            .all(history)
        }
        _ if focus.is_some_and(|focus| {
            focus.next.as_deref() == Some(name)
                && focus.running.is_some()
                && focus.running != focus.next
        }) =>
        {
            let promote = ui.button("button link", "Make it running", promote);
            row.with(say("Next"))
                .with(promote.set(
                    "title",
                    "This becomes the running manifest, and a further version rolls out.",
                ))
                .all(history)
        }
        _ if state
            .session
            .scenario
            .files_named_in(&state.session.scenario.setup)
            .iter()
            .any(|file| file == name) =>
        {
            row.with(say("Running before 0 s")).all(history)
        }
        _ => row.with(say("")).all(history),
    }
}

fn promote(state: &mut State) {
    let had_more_lines = state.session.story().run().statements.len() > 1;
    state.edit(&[crate::scenario::Edit::Promote], "");
    if had_more_lines && state.notice.is_none() {
        let words =
            "The script starts afresh. Its earlier lines are kept in the Script tab, as comments.";
        state.notice = Some((false, words.to_owned()));
    }
}

fn save_draft(state: &mut State, command: &str) {
    match state.terminal.saving_line(&state.session, command) {
        Err(cause) => state.fail(cause.to_string()),
        Ok(None) => state.terminal.drafts.close(command),
        Ok(Some(line)) => {
            state.act(&line);
            if state.notice.as_ref().is_some_and(|(is_error, _)| !is_error) {
                state.terminal.drafts.close(command);
            }
        }
    }
}

/// Takes in what was pasted, with the values of any whole Secret in it blanked.
fn paste(state: &mut State, name: &str, text: &str) {
    let blank = if name == SCRIPT || name == SETUP {
        secrets::script_without_secrets
    } else {
        secrets::without_secrets
    };
    let Some(blanked) = blank(text).filter(|_| blank(&text_of(state, name)).is_none()) else {
        return write(state, name, text.to_owned(), "");
    };
    write(state, name, blanked, "");
    state.notice = Some((false, SECRETS_BLANKED.to_owned()));
}

fn code(ui: &Ui, name: &str, marks: &[Mark]) -> El {
    let text = text_of(ui.state, name);
    let (is_script, count) = (name == SCRIPT || name == SETUP, text.split('\n').count());
    let revealed = marks
        .iter()
        .find(|(_, class)| *class != "differs")
        .map(|(line, _)| *line);
    let line = |(index, text): (usize, &str)| {
        let line = marks
            .iter()
            .filter(|(line, _)| *line == index + 1)
            .fold(el("div line"), |line, (_, class)| line.class(class));
        let line = if revealed == Some(index + 1) {
            line.number("data-reveal", index)
        } else {
            line
        };
        highlight::line(text, is_script)
            .into_iter()
            .fold(line, |line, (class, piece)| {
                if class.is_empty() {
                    line.text(piece)
                } else {
                    line.with(el("span").set("class", class).text(piece))
                }
            })
    };
    let lines = if count > MOST_HIGHLIGHTED {
        el("div lines plain").text(&text).text("\n")
    } else {
        el("div lines").all(text.split('\n').enumerate().map(line))
    };
    let area = el("textarea")
        .label(name.trim_start_matches('/'))
        .set("wrap", "off")
        .set("spellcheck", "false")
        .set("autocapitalize", "off")
        .set(
            "aria-description",
            "Tab indents. Press Escape first to leave with Tab.",
        );
    let (typed, keyed) = (name.to_owned(), name.to_owned());
    let area = ui.on(
        area.value(Some(&text)),
        ListenerKind::oninput,
        move |state, event| {
            let (text, before) = (value_of(event), text_of(state, &typed));
            let (start, added) = typing::difference(&before, &text);
            if text == before {
                return;
            } else if added.trim().contains('\n') {
                return paste(state, &typed, &text);
            }
            let line = crate::yaml::line_at(&text, start);
            write(state, &typed, text, &format!("{typed} {line}"));
        },
    );
    el("div code")
        .with(lines.state("aria-hidden", true))
        .with(ui.on(area, ListenerKind::onkeydown, move |state, event| {
            key(state, &keyed, event)
        }))
}

fn key(state: &mut State, name: &str, event: &Event) {
    let (Some(area), event) = (
        event
            .target()
            .map(JsCast::unchecked_into::<HtmlTextAreaElement>),
        event.unchecked_ref::<KeyboardEvent>(),
    ) else {
        return;
    };
    let (text, key) = (area.value(), event.key().to_ascii_lowercase());
    let selection = [area.selection_start(), area.selection_end()]
        .map(|at| typing::byte_offset(&text, at.ok().flatten().unwrap_or(0)));
    let was_escaped = state.choices.escaped;
    state.choices.escaped = key == "escape" || key == "shift" && was_escaped;
    let (text, selection) = match key.as_str() {
        "z" | "y" if (event.ctrl_key() || event.meta_key()) && draft(state, name).is_none() => {
            state.session.undo(key == "y" || event.shift_key());
            let restored = text_of(state, name);
            let (at, added) = typing::difference(&text, &restored);
            let caret = if text == restored {
                selection[0]
            } else {
                at + added.len()
            };
            (restored, [caret; 2])
        }
        "tab" if !was_escaped => typing::indent(&text, selection, event.shift_key()),
        "enter" if !event.is_composing() => typing::new_line(&text, selection),
        _ => return,
    };
    event.prevent_default();
    area.set_value(&text);
    _ = area.set_selection_range(
        typing::utf16_offset(&text, selection[0]),
        typing::utf16_offset(&text, selection[1]),
    );
    if text != text_of(state, name) {
        write(state, name, text, "");
    }
}
