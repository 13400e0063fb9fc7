//! Times compute kernels as hilsa and as DXC build them, for both targets, on one Vulkan device.
//!
//! A kernel is an execution test that gives the same values however often it is dispatched.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::vk;

use crate::dxc::Reference;
use crate::module::{Binary, Module};
use crate::scene::Scene;
use crate::vulkan::Gpu;

/// The arguments for SPIR-V put each register class where a scene binds it.
const TARGETS: [(&str, &str); 2] = [
    ("DXIL", "-T cs_6_6"),
    (
        "SPIR-V",
        "-T cs_6_6 -spirv -fspv-target-env=vulkan1.3 -fvk-use-dx-layout \
         -fvk-b-shift 100 all -fvk-t-shift 200 all -fvk-u-shift 300 all -fvk-s-shift 400 all",
    ),
];

/// The two builds take turns this often, so that a change of clock speed is not taken for a difference between them.
const TURNS: usize = 3;

pub fn run(compiler: &str, kernels: &[&str]) -> Result<()> {
    let (reference, gpu) = (Reference::load()?, Gpu::open()?);
    println!("{gpu}\n{:24}{:>12}{:>12}{:>8}", "", "hilsa", "DXC", "ratio");
    for (target, arguments) in TARGETS {
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        let mut product = 1.0;
        for &kernel in kernels {
            let binaries = [compile(compiler, kernel, &arguments)?, reference.compile(kernel, &arguments)?];
            let [ours, theirs] = time(&gpu, kernel, binaries).with_context(|| format!("{kernel} as {target}"))?;
            let (name, ratio) = (Path::new(kernel).file_stem().unwrap_or_default(), ours.div_duration_f64(theirs));
            println!("{target:8}{:16}{ours:>12.1?}{theirs:>12.1?}{ratio:8.2}", name.to_string_lossy());
            product *= ratio;
        }
        println!("{target:8}{:40}{:8.2}", "geometric mean", product.powf(1.0 / kernels.len() as f64));
    }
    Ok(())
}

fn compile(compiler: &str, kernel: &str, arguments: &[&str]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("kernel.bin");
    let status = Command::new(compiler).args(arguments).arg(kernel).arg("-Fo").arg(&output).status();
    ensure!(status.with_context(|| format!("cannot run {compiler}"))?.success(), "{compiler} failed on {kernel}");
    Ok(fs::read(output)?)
}

fn time(gpu: &Gpu, kernel: &str, binaries: [Vec<u8>; 2]) -> Result<[Duration; 2]> {
    let scene = Scene::parse(&fs::read_to_string(kernel)?)?;
    let [ours, theirs] = binaries.map(|bytes| Module::new(&Binary { stage: vk::ShaderStageFlags::COMPUTE, bytes }));
    let (builds, mut shortest) = ([("hilsa", [ours?]), ("DXC", [theirs?])], [Duration::MAX; 2]);
    for _ in 0..TURNS {
        for ((name, modules), shortest) in builds.iter().zip(&mut shortest) {
            *shortest = gpu.time(&scene, modules).with_context(|| format!("{name}'s build"))?.min(*shortest);
        }
    }
    Ok(shortest)
}
