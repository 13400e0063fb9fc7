//! Judges compiled shaders for hilsa's tests, using nothing of hilsa's.
//!
//! It is a process of its own so that a driver or translator that crashes fails one test, not the run.

mod dxc;
mod interpret;
mod module;
mod scene;
mod translate;
mod values;
mod vulkan;

use std::path::Path;
use std::time::Duration;
use std::{env, fs, process, thread};

use anyhow::{Context, Result, bail, ensure};

use crate::dxc::Reference;
use crate::module::{Binary, Module};
use crate::scene::Scene;

const USAGE: &str = "\
usage: referee check FILE          validate DXIL with the library at $DXC_LIB, and print its disassembly
       referee run TEST FOLDER...  validate any DXIL among each folder's shaders (cs.bin, vs.bin, ...), then
                                   run them on the data in TEST's comments";

/// A miscompiled loop may never end.
const PATIENCE: Duration = Duration::from_secs(300);

fn main() -> Result<()> {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        eprintln!("error: the shader has not finished after {PATIENCE:?}");
        process::abort();
    });
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", file] => {
            let reference = Reference::load()?;
            print!("{}", reference.disassemble(&reference.validate(&fs::read(file)?)?)?);
        }
        ["run", test, ref folders @ ..] if !folders.is_empty() => run(Path::new(test), folders)?,
        _ => bail!(USAGE),
    }
    Ok(())
}

fn run(test: &Path, folders: &[&str]) -> Result<()> {
    let scene = Scene::parse(&String::from_utf8_lossy(&fs::read(test)?))?;
    let builds = folders
        .iter()
        .map(Path::new)
        .map(|folder| Ok((folder.file_name().context("a folder has no name")?.display(), Binary::read_all(folder)?)));
    let builds = builds.collect::<Result<Vec<_>>>()?;
    // All are validated before any runs, so that a crash of the translator hides no invalid one.
    let reference = Reference::load()?;
    for (name, binaries) in &builds {
        for binary in binaries.iter().filter(|binary| binary.is_dxil()) {
            reference.validate(&binary.bytes).with_context(|| format!("{name} is invalid"))?;
        }
    }
    let gpu = vulkan::Gpu::open()?;
    let mut verdicts = Vec::new();
    for (name, binaries) in &builds {
        // Printed first, so that a crash shows which build caused it.
        eprintln!("{name}:");
        // Optimising often changes nothing.
        let twin = builds[..verdicts.len()].iter().position(|earlier| earlier.1 == *binaries);
        let mistakes: Vec<_> = match (twin, &binaries[..]) {
            (Some(twin), _) => Vec::clone(&verdicts[twin]),
            (_, [only]) if scene.interprets_dxil && only.is_dxil() => {
                interpret::run(&scene, &reference.disassemble(&reference.validate(&only.bytes)?)?)?
            }
            (_, all) => gpu.run(&scene, &all.iter().map(Module::new).collect::<Result<Vec<_>>>()?)?,
        };
        mistakes.iter().for_each(|mistake| eprintln!("  {mistake}"));
        verdicts.push(mistakes);
    }
    let wrong = verdicts.iter().filter(|mistakes| !mistakes.is_empty()).count();
    ensure!(wrong == 0, "{wrong} of {} builds gave wrong values", folders.len());
    Ok(())
}
