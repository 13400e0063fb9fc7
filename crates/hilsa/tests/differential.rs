//! Runs generated programs whose results are known. `HILSA_SEEDS=FIRST..END` chooses which.

use std::path::PathBuf;
use std::{env, fs};

use hilsa_differential::{INTERPRET_DXIL, Pass};
use hilsa_testkit::{Kind, Result, Test};

const QUICK_SEEDS: &str = "0..24";

fn execute(source: &str) -> Result {
    let compiler = env::var_os("HILSA_COMPILER").map_or(env!("CARGO_BIN_EXE_hilsa").into(), PathBuf::from);
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("generated.hlsl");
    fs::write(&path, source)?;
    Test { kind: Kind::Execute, path }.run(&compiler)
}

#[test]
fn generated_programs_give_their_known_results() -> Result {
    let range = env::var("HILSA_SEEDS").unwrap_or(QUICK_SEEDS.into());
    let (first, end) = range.split_once("..").ok_or("HILSA_SEEDS must be FIRST..END")?;
    let seeds = first.parse::<u64>()?..end.parse()?;
    let run = |source: &str| execute(source).map_err(|failure| failure.to_string());

    let (mut on_lavapipe, mut interpreted, mut findings) = (0, 0, Vec::new());
    for seed in seeds {
        match hilsa_differential::check(seed, &run) {
            Ok(Pass::OnLavapipe) => on_lavapipe += 1,
            Ok(Pass::Interpreted) => interpreted += 1,
            Err(finding) => {
                println!("{}", finding.summary());
                findings.push(finding);
            }
        }
    }
    println!("{on_lavapipe} passed, {interpreted} passed with their DXIL interpreted, {} failed", findings.len());
    if let Some(first) = findings.into_iter().next() {
        panic!("{}", first.reduced(&run));
    }
    assert!(interpreted <= 1 + on_lavapipe / 4, "too much DXIL fails on lavapipe for the translator to be at fault");
    Ok(())
}

#[test]
fn the_interpreter_tells_right_values_from_wrong_ones() -> Result {
    let source = INTERPRET_DXIL.to_owned() + &hilsa_differential::source(0);
    execute(&source)?;
    let failure = execute(&source.replace(" 0xCDCDCDCD", " 0x1")).unwrap_err().to_string();
    assert!(failure.contains("4 of 4 builds gave wrong values"), "{failure}");
    Ok(())
}
