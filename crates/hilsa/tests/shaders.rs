//! Runs each `.hlsl` file in the folders beside this one as a test. docs/testing.md describes them.

use std::env;
use std::path::{self, PathBuf};

use hilsa_testkit::{Result, Test};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result {
    // Another compiler, such as DXC, can stand in to give a second opinion on a test.
    let compiler = env::var_os("HILSA_COMPILER").map_or(env!("CARGO_BIN_EXE_hilsa").into(), PathBuf::from);
    let root = path::absolute("tests")?;
    let mut trials = Vec::new();
    for test in Test::find_all(&root)? {
        let (name, compiler) = (test.path.strip_prefix(&root)?.display().to_string(), compiler.clone());
        trials.push(Trial::test(name, move || Ok(test.run(&compiler)?)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
