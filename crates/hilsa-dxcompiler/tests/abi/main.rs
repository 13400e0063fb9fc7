//! Tests of the shared library as programs use it: loaded at run time, and called through its tables of methods.

mod containers;
mod conventions;
mod databases;
mod engines;
mod handler;
mod hassle;
mod host;
mod linking;
mod objects;
mod raw;
mod reflection;
#[cfg(windows)]
mod windows;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

/// Cargo does not build a shared library for its own tests, so they do. Under an emulator it must be built beforehand.
fn our_library() -> PathBuf {
    static BUILD: Once = Once::new();
    let program = std::env::current_exe().unwrap();
    let folder = program.parent().and_then(Path::parent).unwrap();
    if std::env::var_os("HILSA_LIBRARY_IS_BUILT").is_none() {
        BUILD.call_once(|| {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.args(["build", "--package", env!("CARGO_PKG_NAME"), "--target-dir"]).arg(folder.parent().unwrap());
            hilsa_testkit::tools::run(cargo.args(folder.ends_with("release").then_some("--release"))).unwrap();
        });
    }
    folder.join(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
}

const SHADER: &str = "\
cbuffer Settings : register(b0) { float4 Tint; };
RWStructuredBuffer<float4> Out : register(u1);
[RootSignature(\"CBV(b0), UAV(u1)\")] [numthreads(8, 4, 2)]
void main(uint id : SV_GroupIndex) {
    for (uint i = 0; i < id; ++i)
        Out[i] = Tint * VALUE;
}
";

/// What the `hilsa` crate makes of [`SHADER`].
fn expected(target: hilsa::Target) -> Vec<u8> {
    let options = hilsa::Options::new("a.hlsl", "cs_6_0".parse().unwrap(), target).define("VALUE", "2");
    hilsa::compile(&options, &hilsa::Memory::from_iter([("a.hlsl", SHADER)])).into_result().unwrap().binary
}
