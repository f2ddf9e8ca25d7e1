//! The Yew interface. Components get plain data as props and send actions up; `view::state` does the rest.

mod browser;
mod components;
pub mod embed;
mod hooks;
mod keys;
pub mod page;
mod parts;
mod root;

/// Quicker than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
