//! Random structs lie at the same offsets in reflection, in both host headers and in the compiled shader.
//!
//! A C program and a Rust program fill the generated structs field by field and print their bytes. Those must be the
//! bytes that reflection predicts, and a shader that is run on them must read every value back.
//! `HILSA_LAYOUT_SEEDS=N` tries more seeds than the default.

mod generate;
mod host;

use std::fs;
use std::path::Path;
use std::process::Command;

use hilsa_testkit::{Kind, Result, Test, tools};
use serde_json::Value;

use generate::{Leaf, Shader, Step};

const COMPILER: &str = env!("CARGO_BIN_EXE_hilsa");
const DEFAULT_SEEDS: u64 = 2;

#[test]
fn dxil() -> Result {
    check_seeds("")
}

#[test]
fn vulkan_relaxed() -> Result {
    check_seeds("-spirv")
}

#[test]
fn vulkan_dx() -> Result {
    check_seeds("-spirv -fvk-use-dx-layout")
}

#[test]
fn vulkan_gl() -> Result {
    check_seeds("-spirv -fvk-use-gl-layout")
}

#[test]
fn vulkan_scalar() -> Result {
    check_seeds("-spirv -fvk-use-scalar-layout")
}

fn check_seeds(flags: &str) -> Result {
    let seeds = std::env::var("HILSA_LAYOUT_SEEDS").map_or(Ok(DEFAULT_SEEDS), |text| text.parse())?;
    for seed in 0..seeds {
        let (shader, folder) = (Shader::random(seed), tempfile::tempdir()?);
        if let Err(failure) = check(&shader, flags, folder.path()) {
            eprintln!("{failure}");
            return Err(format!("seed {seed} fails; its files are in {}", folder.keep().display()).into());
        }
    }
    Ok(())
}

fn check(shader: &Shader, flags: &str, folder: &Path) -> Result {
    let environment = if flags.is_empty() { "" } else { "-fspv-target-env=vulkan1.3" };
    let arguments = format!("-T cs_6_6 -enable-16bit-types {flags} {environment}");
    let path = folder.join("shader.hlsl");
    fs::write(&path, shader.text(&[]))?;
    for header in ["shader.h", "shader.rs"] {
        let outputs = ["--reflect", "shader.json", "--host-header", header, "-Fo", "shader.bin"];
        tools::run(
            Command::new(COMPILER).current_dir(folder).args(arguments.split_whitespace()).args(outputs).arg(&path),
        )?;
    }
    let reflection: Value = serde_json::from_str(&fs::read_to_string(folder.join("shader.json"))?)?;
    let types: Vec<&Value> = (0..shader.buffers.len()).map(|index| buffer_type(&reflection, index)).collect();

    let images = host::fill(shader, &types, folder)?;
    for ((buffer, ty), image) in shader.buffers.iter().zip(&types).zip(&images) {
        let mut predicted = vec![0; image.len()];
        for leaf in &buffer.leaves {
            let (offset, bytes) = (offset_of(ty, leaf), leaf.bytes());
            predicted[offset..][..bytes.len()].copy_from_slice(&bytes);
        }
        if predicted != *image {
            return Err(format!("reflection and the host headers disagree about `{}`", buffer.name).into());
        }
    }

    let target = if flags.is_empty() { "// TARGET: dxil\n" } else { "" };
    fs::write(&path, format!("// ARGS: {arguments}\n{target}{}", shader.text(&images)))?;
    Test { kind: Kind::Execute, path }.run(Path::new(COMPILER))
}

/// The struct of a constant buffer, or of a structured buffer's elements.
fn buffer_type(reflection: &Value, index: usize) -> &Value {
    let contents = &reflection["resources"][index]["contents"];
    if contents["kind"] == "array" { &contents["element"] } else { contents }
}

fn number(value: &Value) -> usize {
    value.as_u64().expect("reflection has a number here") as usize
}

fn member<'a>(ty: &'a Value, name: &str) -> &'a Value {
    let mut members = ty["members"].as_array().into_iter().flatten();
    members.find(|member| member["name"] == name).expect("reflection lists every member")
}

/// A matrix element's index among the vectors in memory, and within its vector.
fn storage_indices(matrix: &Value, row: usize, column: usize) -> (usize, usize) {
    if matrix["majorness"] == "row" { (row, column) } else { (column, row) }
}

fn offset_of(mut ty: &Value, leaf: &Leaf) -> usize {
    let (mut offset, width) = (0, leaf.bytes().len());
    for step in &leaf.path {
        match *step {
            Step::Field(ref name) => {
                offset += number(&member(ty, name)["offset"]);
                ty = &member(ty, name)["type"];
            }
            Step::Element(index) => {
                offset += index * number(&ty["stride"]);
                ty = &ty["element"];
            }
            Step::Lane(lane) => offset += lane * width,
            Step::Cell { row, column } => {
                let (vector, lane) = storage_indices(ty, row, column);
                offset += vector * number(&ty["stride"]) + lane * width;
            }
        }
    }
    offset
}
