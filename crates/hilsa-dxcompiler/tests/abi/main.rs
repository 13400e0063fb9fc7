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
use std::path::PathBuf;

/// Cargo puts the library beside the test program.
fn our_library() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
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
