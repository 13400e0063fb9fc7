//! Runs generated programs whose results are known. `HILSA_SEEDS=FIRST..END` chooses which.

use std::path::PathBuf;
use std::{env, fs};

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

    let findings = seeds.clone().filter_map(|seed| hilsa_differential::check(seed, &run).err());
    let (inconclusive, failed): (Vec<_>, Vec<_>) =
        findings.inspect(|finding| println!("{}", finding.summary())).partition(|finding| finding.is_inconclusive());
    let passed = seeds.count() - failed.len() - inconclusive.len();
    println!("{passed} passed, {} failed, {} inconclusive", failed.len(), inconclusive.len());

    let too_few_ran = passed < 4 * inconclusive.len();
    if let Some(first) = failed.into_iter().chain(inconclusive.into_iter().filter(|_| too_few_ran)).next() {
        panic!("{}", first.reduced(&run));
    }
    Ok(())
}
