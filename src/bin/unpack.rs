//! Unpacks the light module. As LZMA it is a fifth smaller than by gzip, which is all that most static hosts offer.
#![no_main]

use wasm_bindgen::prelude::*;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn unpack(mut packed: &[u8]) -> Option<Vec<u8>> {
    let mut module = Vec::new();
    lzma_rs::lzma_decompress(&mut packed, &mut module).ok()?;
    Some(module)
}
