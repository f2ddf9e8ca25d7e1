//! Reading the files that a person picks or drops. They stay in the browser.

use crate::ui::browser;
use crate::view::page::{ImportAction, PageAction, TextFile};
use web_sys::{DragEvent, FileList};
use yew::Callback;

pub fn dropped(event: &DragEvent, on_action: Callback<PageAction>) {
    let files = event.data_transfer().and_then(|transfer| transfer.files());
    if let Some(files) = files.filter(|files| files.length() > 0) {
        event.prevent_default();
        read(&files, on_action);
    }
}

pub fn read(list: &FileList, on_action: Callback<PageAction>) {
    let files: Vec<_> = (0..list.length())
        .filter_map(|index| list.item(index))
        .collect();
    wasm_bindgen_futures::spawn_local(async move {
        let mut texts = Vec::new();
        for file in files {
            match browser::read_file(&file).await {
                Ok(text) => texts.push(TextFile {
                    name: file.name(),
                    text,
                }),
                Err(_) => return on_action.emit(ImportAction::Unreadable(file.name()).into()),
            }
        }
        on_action.emit(ImportAction::ReadFiles(texts).into());
    });
}
