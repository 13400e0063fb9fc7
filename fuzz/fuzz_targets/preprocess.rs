//! The preprocessor never panics.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    hilsa_fuzz::with_preprocessor(source, |preprocessor, _, diagnostics| drop(preprocessor.print(diagnostics)));
});
