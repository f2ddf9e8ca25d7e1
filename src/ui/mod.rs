//! The Yew interface. It shows a session and reports edits; no rollout rule lives here.

mod app;
mod browser;
mod dom;
pub mod embed;
pub mod page;
mod parts;
mod player;
mod state;
mod surface;
