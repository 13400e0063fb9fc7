//! The tests that compile to a binary: each build is validated, then run or searched for text.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::directives::{Configuration, Target};
use crate::{Case, Result, tools};

pub const DEFAULT_PROFILE: &str = "-T cs_6_6";
const LEVELS: [&str; 2] = ["-Od", "-O3"];
const GRAPHICS_STAGES: [&str; 5] = ["vs", "hs", "ds", "gs", "ps"];

/// Puts each register class where the referee binds it.
const SHIFTS: &str = "-fvk-b-shift 100 all -fvk-t-shift 200 all -fvk-u-shift 300 all -fvk-s-shift 400 all";
const LAYOUTS: [&str; 3] = ["-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"];

impl Case<'_> {
    /// The compiler, run in the test's folder so that messages hold no path.
    pub(crate) fn command(&self, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Command {
        let mut command = Command::new(self.compiler);
        command.current_dir(self.path.parent().unwrap_or(Path::new("."))).args(arguments).args(self.path.file_name());
        command
    }

    /// Compiles, and validates SPIR-V. The referee validates whatever DXIL it is given.
    fn build(&self, configuration: &Configuration, output: &Path) -> Result {
        let arguments = &configuration.arguments;
        let built =
            tools::run(self.command(arguments).arg("-Fo").arg(output)).and_then(|_| match configuration.target {
                Target::Spirv => tools::check_spirv(output, arguments),
                Target::Dxil => Ok(()),
            });
        built.map_err(|failure| configuration.blame(&failure))
    }

    /// Compiles and validates, and returns the reference disassembly.
    fn disassembly(&self, configuration: &Configuration) -> Result<String> {
        let output = self.scratch.join("shader.bin");
        self.build(configuration, &output)?;
        match configuration.target {
            Target::Spirv => tools::disassemble_spirv(&output),
            Target::Dxil => tools::check_dxil(&output).map_err(|failure| configuration.blame(&failure)),
        }
    }

    pub(crate) fn compile(&self) -> Result {
        let configurations = self.directives.configurations()?;
        for target in [Target::Spirv, Target::Dxil] {
            let name = target.directive();
            if self.directives.all(name).next().is_some() && configurations.iter().all(|it| it.target != target) {
                return Err(format!("the test has {name} lines, but is never compiled for that target").into());
            }
        }
        for configuration in configurations {
            let configuration = configuration.or_else("-T", DEFAULT_PROFILE);
            if !configuration.has("-O") {
                self.disassembly(&configuration.clone().with("-Od"))?;
            }
            self.search(configuration.target, &self.disassembly(&configuration)?)?;
        }
        Ok(())
    }

    fn search(&self, target: Target, disassembly: &str) -> Result {
        let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let lines: Vec<String> = disassembly.lines().map(squeeze).collect();
        let is_found = |pattern: &str| lines.iter().any(|line| matches_line(&squeeze(pattern), line));
        let (wanted, banned) = (target.directive(), format!("{}-NOT", target.directive()));
        let missing = self.directives.all(wanted).filter(|it| !is_found(it)).map(|it| format!("missing: {it}\n"));
        let present = self.directives.all(&banned).filter(|it| is_found(it)).map(|it| format!("present: {it}\n"));
        let mistakes: String = missing.chain(present).collect();
        if mistakes.is_empty() { Ok(()) } else { Err(format!("{disassembly}\n{mistakes}").into()) }
    }

    pub(crate) fn execute(&self) -> Result {
        let mut referee = tools::referee();
        referee.arg("run").arg(self.path);
        for (index, mut configuration) in self.directives.configurations()?.into_iter().enumerate() {
            if configuration.target == Target::Spirv {
                configuration = configuration.with(SHIFTS);
                // One list of bytes must suit both targets. A line that says `-spirv` itself keeps the default.
                let is_spirv_only = self.directives.argument_lines().iter().any(|line| line.contains("-spirv"));
                if !is_spirv_only && !LAYOUTS.iter().any(|layout| configuration.has(layout)) {
                    configuration = configuration.with(LAYOUTS[0]);
                }
            }
            for level in LEVELS {
                let folder = self.scratch.join(format!("build {}, {:?} at {level}", index + 1, configuration.target));
                fs::create_dir(&folder)?;
                self.build_stages(configuration.clone().with(level), &folder)?;
                referee.arg(folder);
            }
        }
        tools::run(&mut referee).map(drop)
    }

    /// A draw has one entry point for each stage, such as `vs_main`.
    fn build_stages(&self, configuration: Configuration, folder: &Path) -> Result {
        if self.directives.all("DRAW").next().is_none() {
            return self.build(&configuration.or_else("-T", DEFAULT_PROFILE), &folder.join("cs.bin"));
        }
        for stage in GRAPHICS_STAGES.iter().filter(|stage| self.directives.source.contains(&format!(" {stage}_main(")))
        {
            let configuration = configuration.clone().with(&format!("-T {stage}_6_6 -E {stage}_main"));
            self.build(&configuration, &folder.join(format!("{stage}.bin")))?;
        }
        Ok(())
    }
}

/// Whether `line` holds the pieces of `pattern` in order, where `...` stands for any text.
pub fn matches_line(pattern: &str, line: &str) -> bool {
    pattern.split("...").try_fold(line, |rest, piece| rest.split_once(piece.trim()).map(|(_, after)| after)).is_some()
}

#[test]
fn pieces_must_come_in_order() {
    assert!(matches_line("OpLoad ... Volatile", "%1 = OpLoad %float %p Volatile"));
    assert!(!matches_line("Volatile ... OpLoad", "%1 = OpLoad %float %p Volatile"));
}
