//! The tests that only compile: each build is validated, then searched for text.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::directives::{Configuration, Target};
use crate::tools::NoValidator;
use crate::{Case, Result, expectations, tools};

pub const DEFAULT_PROFILE: &str = "-T cs_6_6";
const BINARY: &str = "shader.bin";

impl Case<'_> {
    /// The compiler, run in the test's folder so that messages hold no path.
    pub(crate) fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = self.compiler.command();
        command.current_dir(self.path.parent().unwrap_or(Path::new("."))).args(arguments).args(self.path.file_name());
        command
    }

    pub(crate) fn write_binary(&self, arguments: &[String], output: &Path) -> Result {
        let mut words: Vec<&OsStr> = arguments.iter().map(OsStr::new).collect();
        words.extend([OsStr::new("-Fo"), output.as_os_str()]);
        tools::run(&mut self.command(&words)).map(drop)
    }

    /// Compiles and validates, and returns the reference disassembly. Fails with [`NoValidator`] if it can only compile.
    fn disassembly(&self, configuration: &Configuration) -> Result<String> {
        let (arguments, output) = (&configuration.arguments, self.scratch.join(BINARY));
        self.write_binary(arguments, &output).map_err(|failure| configuration.blame(&failure))?;
        let text = match configuration.target {
            Target::Spirv => tools::check_spirv(&output, arguments).and_then(|()| tools::disassemble_spirv(&output)),
            Target::Dxil if configuration.needs_validator_1_9() => tools::check_dxil_1_9(&output).ok_or(NoValidator)?,
            Target::Dxil => tools::check_dxil(&output),
        };
        text.map_err(|failure| configuration.blame(&failure))
    }

    pub(crate) fn containers(&self, arguments: &str) -> Result<Vec<(Vec<u8>, String)>> {
        let mut containers = Vec::new();
        for configuration in self
            .directives
            .configurations()?
            .into_iter()
            .filter(|it| it.target == Target::Dxil && !it.needs_validator_1_9())
        {
            if let Ok(text) = self.disassembly(&configuration.or_else("-T", DEFAULT_PROFILE).with(arguments)) {
                containers.push((fs::read(self.scratch.join(BINARY))?, text));
            }
        }
        Ok(containers)
    }

    pub(crate) fn compile(&self) -> Result {
        let configurations = self.directives.configurations()?;
        for target in [Target::Spirv, Target::Dxil] {
            let name = target.directive();
            if self.directives.expectations(target).next().is_some()
                && configurations.iter().all(|it| it.target != target)
            {
                return Err(format!("the test has {name} lines, but is never compiled for that target").into());
            }
        }
        let mut outcome = Ok(());
        for configuration in configurations {
            match self.check(configuration.or_else("-T", DEFAULT_PROFILE)) {
                Err(failure) if failure.is::<NoValidator>() => outcome = Err(failure),
                other => other?,
            }
        }
        outcome
    }

    fn check(&self, configuration: Configuration) -> Result {
        if !configuration.has("-O") {
            self.disassembly(&configuration.clone().with("-Od"))?;
        }
        self.search(configuration.target, &self.disassembly(&configuration)?)
    }

    fn search(&self, target: Target, disassembly: &str) -> Result {
        let mistakes = expectations::mistakes(self.directives.expectations(target), disassembly)?;
        if mistakes.is_empty() { Ok(()) } else { Err(format!("{disassembly}\n{mistakes}").into()) }
    }
}
