//! Compiles the shader, and writes Rust structs that match its buffers.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use hilsa::reflect::HostLanguage;
use hilsa::{Disk, Options, Target};

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::new("shaders/fall.hlsl", "cs_6_0".parse()?, Target::Spirv);
    options.reflect = true;
    let output = hilsa::compile(&options, &Disk::default());
    for path in &output.dependencies {
        println!("cargo::rerun-if-changed={path}");
    }
    for line in output.diagnostics.iter().map(ToString::to_string).collect::<String>().lines() {
        println!("cargo::warning={line}");
    }
    let shader = output.into_result()?;
    let reflection = shader.reflection.ok_or("no reflection")?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("fall.spv"), shader.binary)?;
    fs::write(out.join("fall.rs"), reflection.host_header(HostLanguage::Rust))?;
    Ok(())
}
