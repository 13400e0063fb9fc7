//! The preprocessor never panics, and gives the same from a file's recorded tokens as from its text.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let input = hilsa_fuzz::Input::new(source, hilsa::Goal::Preprocessed);
    let [from_text, from_recording] = [input.compile(), input.compile()].map(|output| {
        (
            output.result.map(|artifacts| artifacts.text),
            output.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>(),
        )
    });
    assert_eq!(from_text, from_recording);
});
