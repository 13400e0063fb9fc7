//! Linked shaders are validated, and must give the values in their comments.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use hilsa_differential::{Kind, Seed};
use hilsa_testkit::{Compiler, Execution, Method, Result, Test, Verdict};

const SEEDS: std::ops::Range<u64> = 0..3;

fn hilsa() -> PathBuf {
    env::var_os("HILSA_COMPILER").map_or(env!("CARGO_BIN_EXE_hilsa").into(), PathBuf::from)
}

/// Describes the builds that fail.
fn failure(name: &str, mut execution: Execution, compilers: &[Compiler]) -> Option<String> {
    let outcome = execution.run(Compiler::Linking { compilers, linker: &hilsa() });
    outcome.err().map(|failure| format!("{name} from {compilers:?}: {failure}\n"))
}

fn file_failure(path: &Path, compilers: &[Compiler]) -> Option<String> {
    failure(&path.display().to_string(), Execution::of_file(path).unwrap(), compilers)
}

#[test]
fn functions_of_either_compiler_call_those_of_the_other() -> Result {
    let (hilsa, mut failures) = (hilsa(), String::new());
    let [ours, theirs] = [Compiler::Program(&hilsa), Compiler::Dxc];
    for file in fs::read_dir(path::absolute("tests/link/shaders")?)? {
        let pairs = [[ours, ours], [ours, theirs], [theirs, ours], [theirs, theirs]];
        let path = file?.path();
        failures.extend(pairs.iter().filter_map(|pair| file_failure(&path, pair)));
    }
    assert!(failures.is_empty(), "{failures}");
    Ok(())
}

#[test]
fn the_execution_tests_pass_by_way_of_a_library() -> Result {
    let mut tests = Test::find_all(&path::absolute("tests")?)?;
    tests.retain(|test| test.kind == hilsa_testkit::Kind::Execute);
    let failures: String =
        tests.iter().filter_map(|test| file_failure(&test.path, &[Compiler::Program(&hilsa())])).collect();
    assert!(!tests.is_empty() && failures.is_empty(), "{failures}");
    Ok(())
}

/// These are interpreted, which shows where lanes meet more strictly than a driver does.
#[test]
fn generated_programs_give_their_known_results() -> Result {
    let seeds = match env::var("HILSA_SEEDS") {
        Ok(range) => range
            .split_once("..")
            .map(|(first, end)| Result::Ok(first.parse()?..end.parse()?))
            .ok_or("FIRST..END")??,
        Err(_) => SEEDS,
    };
    let (hilsa, mut failures, mut from_dxc) = (hilsa(), String::new(), 0);
    for (number, kind) in seeds.flat_map(|number| [Kind::Single, Kind::Wave, Kind::Group].map(|kind| (number, kind))) {
        let source = format!("// TARGET: dxil\n// INTERPRET: dxil\n{}", Seed { kind, number }.source());
        let name = format!("{kind:?} {number}");
        failures.extend(failure(&name, Execution::of_text(source.clone())?, &[Compiler::Program(&hilsa)]));
        // DXC takes minutes over some of these at `-Od`, and what it gets wrong by itself it gets wrong in a library.
        let mut execution = Execution::of_text(source)?;
        let build = execution.builds()?.into_iter().find(|build| build.level == "-O3").ok_or("no optimised build")?;
        if execution.judge(Compiler::Dxc, &build, Method::Interpret)? == Verdict::Right {
            let linking = Compiler::Linking { compilers: &[Compiler::Dxc], linker: &hilsa };
            match execution.judge(linking, &build, Method::Interpret)? {
                Verdict::Right => from_dxc += 1,
                verdict => failures += &format!("{name} from DXC: {verdict:?}\n"),
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(from_dxc > 0, "DXC got no program right");
    println!("{from_dxc} programs were linked from DXC's libraries");
    Ok(())
}
