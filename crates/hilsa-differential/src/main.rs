//! Prints the execution test for a seed, whole or reduced to what a compiler gets wrong.

use std::path;

use hilsa_differential::{Seed, Subject};
use hilsa_testkit::{Compiler, Result};

const USAGE: &str = "usage: hilsa-differential KIND SEED [COMPILER [BUILD]]";

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [kind, number, rest @ ..] = arguments.as_slice() else { return Err(USAGE.into()) };
    let seed = Seed { kind: kind.parse()?, number: number.parse()? };
    let Some(compiler) = rest.first() else {
        print!("{}", seed.source());
        return Ok(());
    };
    let program = path::absolute(compiler)?;
    let subject = Subject { compiler: if compiler == "dxc" { Compiler::Dxc } else { Compiler::Program(&program) } };
    let wanted = rest.get(1).map_or("", String::as_str);
    let finding = subject.findings(seed)?.into_iter().find(|finding| finding.to_string().contains(wanted));
    print!("{}", subject.reduce(finding.ok_or("no such build fails")?));
    Ok(())
}
