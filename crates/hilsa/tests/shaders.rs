//! Runs each `.hlsl` file in the folders beside this one as a test. docs/testing.md describes them.

#[path = "support/trials.rs"]
mod trials;

use std::env;
use std::path::{self, PathBuf};

use hilsa_testkit::{Kind, Result, Test, tools};
use libtest_mimic::{Arguments, Trial};

fn main() -> Result {
    // Another compiler, such as DXC, can stand in to give a second opinion on a test.
    let compiler = env::var_os("HILSA_COMPILER").map_or(env!("CARGO_BIN_EXE_hilsa").into(), PathBuf::from);
    let root = path::absolute("tests")?;
    let (arguments, mut trials, mut needs_device) = (Arguments::from_args(), Vec::new(), false);
    for test in Test::find_all(&root)? {
        let (name, compiler) = (test.path.strip_prefix(&root)?.display().to_string(), compiler.clone());
        let kind = test.kind;
        let trial = Trial::ignorable_test(name, move || trials::completion(test.run(&compiler)));
        needs_device |= kind == Kind::Execute && !arguments.is_filtered_out(&trial);
        trials.push(trial);
    }
    if needs_device && !arguments.list {
        println!("device: {}", tools::device()?);
    }
    libtest_mimic::run(&arguments, trials).exit()
}
