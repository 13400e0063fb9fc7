//! Judges compiled shaders for hilsa's tests, using nothing of hilsa's.
//!
//! It is a process of its own so that a driver or translator that crashes fails one test, not the run.

mod dxc;
mod module;
mod scene;
mod translate;
mod values;
mod vulkan;

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::module::Module;
use crate::scene::Scene;

const USAGE: &str = "\
usage: referee check FILE          validate DXIL with the library at $DXC_LIB, and print its disassembly
       referee run TEST FOLDER...  run each folder's shaders (cs.bin, vs.bin, ...) on the data in TEST's comments";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check", file] => print!("{}", dxc::check(&fs::read(file)?)?),
        ["run", test, ref folders @ ..] if !folders.is_empty() => run(Path::new(test), folders)?,
        _ => bail!(USAGE),
    }
    Ok(())
}

fn run(test: &Path, folders: &[&str]) -> Result<()> {
    let scene = Scene::parse(&String::from_utf8_lossy(&fs::read(test)?))?;
    let gpu = vulkan::Gpu::open()?;
    let mut wrong = 0;
    for folder in folders.iter().map(Path::new) {
        // Printed first, so that a crash shows which build caused it.
        eprintln!("{}:", folder.file_name().context("a folder has no name")?.display());
        let mistakes = gpu.run(&scene, &Module::load_all(folder)?)?;
        mistakes.iter().for_each(|mistake| eprintln!("  {mistake}"));
        wrong += usize::from(!mistakes.is_empty());
    }
    ensure!(wrong == 0, "{wrong} of {} builds gave wrong values", folders.len());
    Ok(())
}
