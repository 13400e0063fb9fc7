//! Generates shader tests from the tables of intrinsics, so that no row is without one.
//!
//! Every form of every row is compiled and validated for both targets, and the arithmetic ones are run. The shaders
//! are left in `target/tmp/intrinsics`, under the names of their tests.

mod coverage;
mod exceptions;
mod execution;
mod instance;
mod objects;
mod reference;
mod shader;
#[path = "../support/trials.rs"]
mod trials;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hilsa_core::{Stage, Target};
use hilsa_sema::builtins::tables::{TABLES, Table};
use hilsa_testkit::{Kind, Result, Test};
use libtest_mimic::{Arguments, Trial};

use crate::exceptions::HAND_WRITTEN;
use crate::execution::Operands;
use crate::instance::Instance;
use crate::shader::{Setting, Shader};

const COMPILER: &str = env!("CARGO_BIN_EXE_hilsa");

/// A call and its error. It has a shader to itself, since one error can hide another.
type Refusal = (Shader, &'static str);

fn main() -> Result {
    let (mut trials, mut all_shaders) = (Vec::new(), Vec::new());
    for table in TABLES {
        let topic = table.title.to_lowercase().replace(',', "").replace(' ', "-");
        let (shaders, refusals) = calls(table);
        for (number, shader) in shaders.iter().enumerate() {
            let Setting { target, stage, .. } = shader.setting;
            let name = format!("{topic}-{number}-{stage}-{target:?}").to_lowercase();
            trials.push(Trial::ignorable_test(name.clone(), {
                let source = shader.source();
                move || trials::completion(run(&name, Kind::Compile, &source))
            }));
        }
        all_shaders.extend(shaders);
        for (operands, suffix) in
            [(Operands::Loaded, "values"), (Operands::Constant, "folded-values"), (Operands::Long, "long-values")]
        {
            if !execution::instances(table, operands).is_empty() {
                let name = format!("{topic}-{suffix}");
                trials.push(Trial::ignorable_test(name.clone(), move || {
                    trials::completion(execution::check(table, operands, |source| run(&name, Kind::Execute, source)))
                }));
            }
        }
        if !refusals.is_empty() {
            let name = format!("{topic}-refused");
            all_shaders.extend(refusals.iter().map(|refusal| refusal.0.clone()));
            trials.push(Trial::test(name.clone(), move || Ok(check_refusals(&name, &refusals)?)));
        }
    }
    trials.push(Trial::test("every-row-is-called", move || Ok(coverage::every_row_is_called(&all_shaders)?)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn write(name: &str, source: &str) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("intrinsics");
    let path = folder.join(format!("{name}.hlsl"));
    fs::create_dir_all(folder)?;
    fs::write(&path, source)?;
    Ok(path)
}

fn run(name: &str, kind: Kind, source: &str) -> Result {
    Test { kind, path: write(name, source)? }.run(Path::new(COMPILER))
}

fn check_refusals(name: &str, refusals: &[Refusal]) -> Result {
    let mut faults = String::new();
    for (shader, error) in refusals {
        let (setting, source) = (&shader.setting, shader.source());
        let target = if setting.target == Target::Spirv { "-spirv -fspv-target-env=vulkan1.3" } else { "" };
        let arguments = format!("{} {target}", setting.arguments(setting.model));
        let output = Command::new(COMPILER).args(arguments.split_whitespace()).arg(write(name, &source)?).output()?;
        let printed = String::from_utf8_lossy(&output.stderr);
        let has_error = printed.lines().any(|line| line.split_once(": error: ").is_some_and(|it| it.1.contains(error)));
        if output.status.code() != Some(1) || !has_error {
            faults += &format!("missing: {error}\n{source}{printed}\n");
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.into()) }
}

/// All calls of a table's rows: the valid ones in as few shaders as their settings allow, and the others.
fn calls(table: &Table) -> (Vec<Shader>, Vec<Refusal>) {
    let (mut shaders, mut refusals) = (Vec::<Shader>::new(), Vec::new());
    let rows = table.rows.iter().filter(|row| HAND_WRITTEN.iter().all(|entry| entry.0 != row.name));
    for row in rows.filter(|row| !exceptions::is_part_of_others(row)) {
        for (number, instance) in Instance::all(row).iter().enumerate() {
            // The forms of a row do not differ between stages, so one of them stands for all in the later stages.
            let stages = instance.stages().into_iter().take(if number == 0 { usize::MAX } else { 1 });
            for (stage, target) in stages.flat_map(|stage| [(stage, Target::Dxil), (stage, Target::Spirv)]) {
                if exceptions::is_too_new(row, target, stage)
                    || target == Target::Spirv && stage == Stage::Node && row.feature.in_spirv
                {
                    continue;
                }
                let setting = Setting::of(instance, target, stage);
                if let Some(error) = exceptions::error(instance, target, stage) {
                    refusals.push((Shader::new(setting, instance), error));
                } else if let Some(shader) = shaders.iter_mut().find(|shader| shader.setting == setting) {
                    shader.add(instance);
                } else {
                    shaders.push(Shader::new(setting, instance));
                }
            }
        }
    }
    (shaders, refusals)
}
