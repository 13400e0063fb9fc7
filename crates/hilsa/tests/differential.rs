//! A quick run of generated programs. Longer ones are made with the `hilsa-differential` command.

use std::path::Path;

#[test]
fn generated_programs_give_their_known_results() {
    let compiler = Path::new(env!("CARGO_BIN_EXE_hilsa"));
    // dxil-spirv stops at an assertion of its own on seed 3.
    for seed in 4..28 {
        if let Err(finding) = hilsa_differential::check(seed, compiler) {
            panic!("{}", finding.reduced(compiler));
        }
    }
}
