//! Fuzzes the target that `TARGET` names. One binary serves all, since each would link the whole
//! library.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<opsmith_fuzz::Target> = LazyLock::new(|| {
    let name = std::env::var("TARGET").unwrap_or_default();
    opsmith_fuzz::named(&name).expect("TARGET names one of opsmith_fuzz::TARGETS")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));
