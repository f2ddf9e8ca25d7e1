//! The engine's tests, through the same interfaces that the page and the command line use.

mod advice;
mod catalogue;
mod challenges;
mod command_line;
mod command_verdicts;
mod comparing;
mod diagnosis;
mod docs;
mod editing;
mod exporting;
mod horizon;
mod import;
mod kubectl;
mod layers;
mod lessons;
mod limits;
mod narration;
#[path = "../fuzz/parsers.rs"]
mod parsers;
mod pods;
mod properties;
mod reducer;
mod sharing;
mod stage;
mod stored;
mod story;
mod stray_services;
mod support;
mod surprises;
mod traffic;
mod upcoming;
mod verdicts;
mod work;
