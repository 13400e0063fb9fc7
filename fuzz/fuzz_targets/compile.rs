//! The whole compiler never panics, and whatever it compiles passes the target's validator.

#![no_main]

use std::cell::RefCell;
use std::collections::HashSet;

use hilsa::{Goal, Target};
use hilsa_fuzz::{Input, holds};
use hilsa_testkit::tools;

thread_local! {
    /// Most changes to a source leave its binary alone, and a validator is a slow outside program.
    static VALIDATED: RefCell<HashSet<Vec<u8>>> = RefCell::default();
}

fn validate(binary: &[u8], target: Target) -> hilsa_testkit::Result {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, binary)?;
    match target {
        Target::Dxil => tools::check_dxil(file.path()).map(drop),
        Target::Spirv => tools::check_spirv(file.path(), &[]),
    }
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    hilsa_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let input = Input::new(source, Goal::Binary);
    // Inline SPIR-V is written out as given, so its validity is the shader's own affair.
    let is_ours = !["ext_", "vk::Spirv", "vk::spv"].iter().any(|mark| holds(source, mark));
    if let Ok(shader) = input.compile().result
        && is_ours
        && VALIDATED.with_borrow_mut(|seen| seen.insert(shader.binary.clone()))
    {
        validate(&shader.binary, input.options.target).unwrap_or_else(|fault| panic!("{fault}\n{:?}", input.options));
    }
});
