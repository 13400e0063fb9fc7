//! Prints the execution test for a seed.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).ok_or("usage: hilsa-differential SEED")?;
    print!("{}", hilsa_differential::source(seed.parse()?));
    Ok(())
}
