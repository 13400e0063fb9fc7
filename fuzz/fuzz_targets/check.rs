//! The parser and the checker never panic, and fail only with an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    hilsa_fuzz::with_preprocessor(source, |preprocessor, dialect, diagnostics| {
        let checked = hilsa_sema::check(preprocessor, dialect, &hilsa_sema::Options::default(), diagnostics);
        assert_eq!(checked.is_ok(), diagnostics.error_count() == 0);
    });
});
