//! Runs a range of seeds through a compiler, and prints each failure with its reduced program.

use std::process::ExitCode;

const USAGE: &str = "usage: hilsa-differential COMPILER FIRST_SEED COUNT [--no-reduce]
       hilsa-differential --print SEED";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(mistake) => {
            eprintln!("{mistake}");
            ExitCode::from(2)
        }
    }
}

/// Gives the number of programs that failed.
fn run(arguments: &[&str]) -> hilsa_testkit::Result<usize> {
    let (compiler, first, count, reduces) = match *arguments {
        ["--print", seed] => {
            print!("{}", hilsa_differential::source(seed.parse()?));
            return Ok(0);
        }
        [compiler, first, count] => (compiler, first, count, true),
        [compiler, first, count, "--no-reduce"] => (compiler, first, count, false),
        _ => return Err(USAGE.into()),
    };
    let (compiler, first, count) = (std::path::absolute(compiler)?, first.parse::<u64>()?, count.parse()?);
    let findings = (first..).take(count).filter_map(|seed| hilsa_differential::check(seed, &compiler).err());
    let (mut failed, mut inconclusive) = (0, 0);
    for finding in findings {
        if finding.is_inconclusive() {
            println!("seed {} is inconclusive: dxil-spirv cannot translate it", finding.seed);
            inconclusive += 1;
        } else {
            println!("{}", if reduces { finding.reduced(&compiler) } else { finding });
            failed += 1;
        }
    }
    println!("{} passed, {failed} failed, {inconclusive} inconclusive", count - failed - inconclusive);
    Ok(failed)
}
