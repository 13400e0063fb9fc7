//! The whole compiler never panics, and whatever it compiles passes the target's validator.

#![no_main]

use std::cell::RefCell;
use std::collections::HashSet;

use hilsa::{Failure, Memory, Options, Target};
use hilsa_fuzz::{MAIN, choose};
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

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let has = |text: &str| source.windows(text.len()).any(|window| window == text.as_bytes());
    let profiles = [("[shader", "lib_6_8"), ("numthreads", "cs_6_8"), ("SV_Target", "ps_6_8")];
    let profile = profiles.iter().find(|row| has(row.0)).map_or("vs_6_8", |row| row.1);
    let target = choose(source, &[Target::Dxil, Target::Spirv]);
    let mut options = Options::new(MAIN, profile.parse().unwrap(), target);
    options.optimize = choose(source, &[true, true, false]);
    // Inline SPIR-V is written out as given, so its validity is the shader's own affair.
    let is_ours = !has("vk::ext_") && !has("vk::Spirv");
    match hilsa::compile(&options, &Memory::from_iter([(MAIN, source)])).result {
        Ok(shader) if is_ours && VALIDATED.with_borrow_mut(|seen| seen.insert(shader.binary.clone())) => {
            validate(&shader.binary, target).unwrap_or_else(|fault| panic!("{profile} {target:?}: {fault}"));
        }
        result => assert_ne!(result.err(), Some(Failure::Internal)),
    }
});
