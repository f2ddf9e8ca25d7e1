//! Unpacks the light module. As LZMA it is a fifth smaller than by gzip, which is all that most static hosts offer.
#![no_main]

use lzma_rust2::{LzmaReader, Read};
use wasm_bindgen::prelude::*;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut reader = LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?;
    let (mut module, mut chunk) = (Vec::new(), [0; 1 << 16]);
    loop {
        match reader.read(&mut chunk).ok()? {
            0 => return Some(module),
            length => module.extend_from_slice(&chunk[..length]),
        }
    }
}
