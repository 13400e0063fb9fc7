//! The outside programs that judge the compiler's output. `tools/setup` installs them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt};

use crate::Result;

/// Names a program that takes `--check FILE`, validates that with DXC 1.9 and prints its disassembly.
const VALIDATOR_1_9: &str = "HILSA_VALIDATOR_1_9";
const VECTOR_WIDTH: &str = "LP_NATIVE_VECTOR_WIDTH";

/// Where `tools/setup` keeps what it builds and downloads.
fn home() -> PathBuf {
    let cache = || {
        env::var_os("XDG_CACHE_HOME").map_or_else(|| env::home_dir().unwrap_or_default().join(".cache"), PathBuf::from)
    };
    env::var_os("HILSA_TEST_TOOLS").map_or_else(|| cache().join("hilsa-test-tools"), PathBuf::from)
}

/// The program in tools/referee, which validates DXIL and runs shaders.
pub fn referee() -> Command {
    let mut command = Command::new(home().join("target/debug/referee"));
    command.env("DXC_LIB", dxc_library()).env("RUST_LIB_BACKTRACE", "0");
    // Lavapipe sizes its waves by the host's vectors. This makes them eight lanes everywhere, unless asked otherwise.
    command.env(VECTOR_WIDTH, env::var_os(VECTOR_WIDTH).unwrap_or("256".into()));
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    // Optimising a shader that runs once takes longer than all the rest of a test.
    command.env("GALLIVM_PERF", "nopt");
    command
}

/// The name, driver and wave size of the device that tests run on.
pub fn device() -> Result<String> {
    Ok(run(referee().arg("device"))?.trim().to_owned())
}

/// Whether that is lavapipe with eight lanes. Every test must run there, so that none goes unrun on all devices.
pub fn is_default_device() -> bool {
    ["HILSA_DEVICE", VECTOR_WIDTH].iter().all(|name| env::var_os(name).is_none())
}

/// The real `libdxcompiler`.
pub fn dxc_library() -> PathBuf {
    let (variable, name) = if cfg!(windows) { ("DXC_DLL", "dxcompiler.dll") } else { ("DXC_LIB", "libdxcompiler.so") };
    env::var_os(variable).map_or_else(|| home().join(name), PathBuf::from)
}

/// Runs a program that must succeed, and returns its standard output.
pub fn run(command: &mut Command) -> Result<String> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let output = command.output().map_err(|error| format!("cannot run {name}: {error}; tools/setup installs it"))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    if output.status.success() {
        Ok(stdout.into_owned())
    } else {
        Err(format!("{stdout}{stderr}{name}: {}", output.status).into())
    }
}

/// Validates a DXIL container with DXC's validator, and returns DXC's disassembly.
pub fn check_dxil(binary: &Path) -> Result<String> {
    run(referee().arg("check").arg(binary))
}

/// The failure of a test whose other builds all passed, when nothing here can validate shader model 6.9.
#[derive(Debug)]
pub struct NoValidator;

impl fmt::Display for NoValidator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "shader model 6.9 was not validated, since {VALIDATOR_1_9} is not set")
    }
}

impl std::error::Error for NoValidator {}

/// The same for shader model 6.9, if a validator is named. The referee's library is too old for that.
pub fn check_dxil_1_9(binary: &Path) -> Option<Result<String>> {
    env::var_os(VALIDATOR_1_9).map(|program| run(Command::new(program).arg("--check").arg(binary)))
}

/// Validates a SPIR-V module under the rules that the compiler's `arguments` chose.
pub fn check_spirv(binary: &Path, arguments: &[String]) -> Result {
    let environment = match arguments.iter().rev().find_map(|argument| argument.strip_prefix("-fspv-target-env=")) {
        None => "vulkan1.0",
        Some("vulkan1.1spirv1.4") => "vulkan1.1spv1.4",
        Some("universal1.5") => "spv1.5",
        Some(same) => same,
    };
    let layout = arguments.iter().rev().find_map(|argument| match argument.as_str() {
        "-fvk-use-dx-layout" | "-fvk-use-scalar-layout" => Some(Some("--scalar-block-layout")),
        "-fvk-use-gl-layout" => Some(None),
        _ => None,
    });
    let layout = layout.unwrap_or(Some("--relax-block-layout"));
    run(Command::new("spirv-val").args(["--target-env", environment]).args(layout).arg(binary)).map(drop)
}

pub fn disassemble_spirv(binary: &Path) -> Result<String> {
    run(Command::new("spirv-dis").arg(binary))
}
