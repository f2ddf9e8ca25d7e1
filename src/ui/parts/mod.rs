//! The pieces that the page and the element are put together from.

pub mod chart;
pub mod cluster;
pub mod editor;
pub mod faults;
pub mod findings;
pub mod history;
pub mod inspector;
pub mod lesson;
pub mod narration;
pub mod panels;
pub mod sliders;
pub mod stage;
pub mod summary;
pub mod terminal;
pub mod transport;
pub mod workload;

use super::dom::{El, el};

fn badge((class, word): (&str, &str)) -> El {
    el("span tag").class(class).text(word)
}

fn table(headers: &[&str], rows: impl IntoIterator<Item = Vec<El>>) -> El {
    let head = el("thead").with(
        el("tr").all(
            headers
                .iter()
                .map(|header| el("th").set("scope", "col").text(header)),
        ),
    );
    el("table").with(head).with(
        el("tbody").all(
            rows.into_iter()
                .map(|cells| el("tr").all(cells.into_iter().map(|cell| el("td").with(cell)))),
        ),
    )
}

fn words(text: &str) -> El {
    el("span").text(text)
}

fn pairs(rows: &[(&str, String)]) -> El {
    el("dl pairs").all(
        rows.iter()
            .flat_map(|(name, value)| [el("dt").text(name), el("dd").text(value)]),
    )
}
