//! Judges compiled shaders for hilsa's tests, using nothing of hilsa's.
//!
//! It is a process of its own so that a driver or translator that crashes fails one test, not the run.

mod benchmark;
mod dxc;
mod interpret;
mod judge;
mod module;
mod scene;
mod translate;
mod values;
mod vulkan;

use std::path::Path;
use std::{env, fs, io};

use anyhow::{Result, bail, ensure};

use crate::dxc::Reference;
use crate::judge::{Judge, Method, with_deadline};
use crate::vulkan::{Gpu, Unsupported};

const USAGE: &str = "\
usage: referee check FILE          validate DXIL with the library at $DXC_LIB, and print its disassembly
       referee dxc ARGUMENT...     compile with that library; the last three arguments are -Fo OUTPUT SOURCE
       referee device              name the Vulkan device that $HILSA_DEVICE chooses
       referee run TEST FOLDER...  validate any DXIL among each folder's shaders (cs.bin, vs.bin, ...), then
                                   run them on the data in TEST's comments
       referee serve               do the same for each line `METHOD TEST FOLDER` of the input, with tabs between
                                   the words; METHOD is `run`, `interpret`, `debug` or `debug-all`
       referee time HILSA KERNEL...  time compute shaders as the compiler HILSA and as DXC build them";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", file] => {
            let reference = Reference::load()?;
            print!("{}", reference.disassemble(&reference.validate(&fs::read(file)?)?)?);
        }
        ["dxc", ref options @ .., "-Fo", output, source] => {
            fs::write(output, with_deadline(|| Reference::load()?.compile(source, options))?)?;
        }
        ["device"] => println!("{}", Gpu::open()?),
        ["run", test, ref folders @ ..] if !folders.is_empty() => run(Path::new(test), folders)?,
        ["time", compiler, ref kernels @ ..] if !kernels.is_empty() => benchmark::run(compiler, kernels)?,
        ["serve"] => serve()?,
        _ => bail!(USAGE),
    }
    Ok(())
}

fn run(test: &Path, folders: &[&str]) -> Result<()> {
    let (judge, mut wrong) = (Judge::new(|_| {})?, 0);
    for folder in folders {
        // Printed first, so that a crash shows which build caused it.
        eprintln!("{folder}:");
        let mistakes = judge.mistakes(Method::Run, test, Path::new(folder))?;
        mistakes.iter().for_each(|mistake| eprintln!("  {mistake}"));
        wrong += usize::from(!mistakes.is_empty());
    }
    ensure!(wrong == 0, "{wrong} of {} builds gave wrong values", folders.len());
    Ok(())
}

/// Loading DXC and the driver takes longer than most shaders, so one process judges many.
///
/// For each request it prints the name of each stage as it begins, so that a crash shows where it happened. The last
/// line is `right`, `wrong`, `unsupported` or `error`, with the lines of a message after it, between tabs.
fn serve() -> Result<()> {
    let judge = Judge::new(|stage| println!("{stage}"))?;
    for request in io::stdin().lines() {
        let mistakes = match request?.split('\t').collect::<Vec<_>>()[..] {
            ["run", test, folder] => judge.mistakes(Method::Run, Path::new(test), Path::new(folder)),
            ["interpret", test, folder] => judge.mistakes(Method::Interpret, Path::new(test), Path::new(folder)),
            [method @ ("debug" | "debug-all"), test, folder] => {
                judge.mistakes(Method::Debug { is_complete: method == "debug-all" }, Path::new(test), Path::new(folder))
            }
            _ => bail!(USAGE),
        };
        let (verdict, message) = match mistakes {
            Ok(mistakes) => (if mistakes.is_empty() { "right" } else { "wrong" }, mistakes.join("\n")),
            Err(error) => (if error.is::<Unsupported>() { "unsupported" } else { "error" }, format!("{error:#}")),
        };
        println!("{verdict}\t{}", message.replace('\n', "\t"));
    }
    Ok(())
}
