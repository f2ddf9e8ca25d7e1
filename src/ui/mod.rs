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

/// Smaller and quicker than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
