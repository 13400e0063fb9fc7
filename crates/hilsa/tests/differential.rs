//! Runs generated programs whose results are known. docs/testing.md lists the variables that choose which, and how.

use std::env;
use std::path::PathBuf;

use hilsa_differential::{Campaign, Kind, Seed, Subject};
use hilsa_testkit::{Compiler, Execution, Result, tools};

/// Debian 12's lavapipe gets two earlier programs wrong, in loops that lanes leave at different times.
const QUICK_SEEDS: &str = "8..40";

fn compiler() -> PathBuf {
    env::var_os("HILSA_COMPILER").map_or(env!("CARGO_BIN_EXE_hilsa").into(), PathBuf::from)
}

#[test]
fn generated_programs_give_their_known_results() -> Result {
    let range = env::var("HILSA_SEEDS").unwrap_or(QUICK_SEEDS.into());
    let (first, end) = range.split_once("..").ok_or("HILSA_SEEDS must be FIRST..END")?;
    let subject = Subject { compiler: Compiler::Program(&compiler()) };
    let campaign = Campaign {
        subject,
        numbers: first.parse()?..end.parse()?,
        kind: env::var("HILSA_KIND").ok().map(|kind| kind.parse()).transpose()?,
        compares_with_dxc: env::var_os("HILSA_COMPARE_DXC").is_some(),
    };
    let summary = campaign.run()?;
    if let Some(first) = summary.findings.into_iter().next() {
        panic!("the first failure, reduced:\n{}", subject.reduce(first));
    }
    assert!(summary.disputed.is_empty(), "a program may be undefined, or its known results wrong");
    assert!(summary.not_run == 0 || !tools::is_default_device(), "every program must run on the default device");
    assert!(summary.passed > 0, "no program passed without an excuse");
    Ok(())
}

#[test]
fn the_interpreter_tells_right_values_from_wrong_ones() -> Result {
    let run = |source: String| Execution::of_text(source)?.run(Compiler::Program(&compiler()));
    for kind in [Kind::Single, Kind::Wave, Kind::Group] {
        let source = format!("// TARGET: dxil\n// INTERPRET: dxil\n{}", Seed { kind, number: 0 }.source());
        run(source.clone())?;
        let failure = run(source.replace(" 0xcdcdcdcd\n", " 0x1\n")).unwrap_err().to_string();
        assert_eq!(failure.matches("gives wrong values").count(), 2, "{failure}");
    }
    Ok(())
}
