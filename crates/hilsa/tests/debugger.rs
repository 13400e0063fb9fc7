//! Steps through generated programs with a debugger.

use std::env;
use std::path::Path;

use hilsa_differential::{debugger_failures, debugger_test};
use hilsa_testkit::{Compiler, Execution, Result};

const QUICK_SEEDS: &str = "0..12";

fn compiler() -> Compiler<'static> {
    Compiler::Program(Path::new(env!("CARGO_BIN_EXE_hilsa")))
}

#[test]
fn generated_programs_show_their_variables() -> Result {
    let range = env::var("HILSA_SEEDS").unwrap_or(QUICK_SEEDS.into());
    let (first, end) = range.split_once("..").ok_or("HILSA_SEEDS must be FIRST..END")?;
    assert_eq!(debugger_failures(compiler(), first.parse()?..end.parse()?)?, [""; 0]);
    Ok(())
}

/// Expecting the value from before an assignment is the same as showing it after.
#[test]
fn a_stale_value_is_caught() -> Result {
    let source = include_str!("execute/debugger/variables.hlsl").replace("i=1 sum=1", "i=1 sum=0");
    let failure = Execution::of_text(source)?.run(compiler()).unwrap_err().to_string();
    assert_eq!(failure.matches("of `sum` is").count(), 4, "{failure}");
    assert!(debugger_test(0).contains("// shows: v"));
    Ok(())
}
