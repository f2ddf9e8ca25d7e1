//! The cargo-fuzz target. `PARSER` names the parser.
#![no_main]

mod parsers;

static PARSER: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("PARSER").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|text: &str| parsers::feed(&PARSER, text));
