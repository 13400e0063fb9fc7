//! The tests that run: each build is compiled, validated, and must give the values in the comments.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use tempfile::TempDir;

use crate::binaries::DEFAULT_PROFILE;
use crate::directives::{Configuration, Directives, Target};
use crate::referee::{self, Method, Stage, Verdict};
use crate::{Case, Compiler, Result, tools};

const LEVELS: [&str; 2] = ["-Od", "-O3"];
const GRAPHICS_STAGES: [&str; 5] = ["vs", "hs", "ds", "gs", "ps"];

/// Puts each register class where the referee binds it.
const SHIFTS: &str = "-fvk-b-shift 100 all -fvk-t-shift 200 all -fvk-u-shift 300 all -fvk-s-shift 400 all";
const LAYOUTS: [&str; 3] = ["-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"];

/// The failure of a test that the device cannot run, though all its builds are valid and none gave a wrong value.
#[derive(Debug)]
pub struct NotRun(pub String);

impl fmt::Display for NotRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "not run: {}", self.0)
    }
}

impl std::error::Error for NotRun {}

/// One `ARGS` line, for one target and at one level of optimisation.
#[derive(Clone, Debug)]
pub struct Build {
    pub level: &'static str,
    configuration: Configuration,
}

impl Build {
    pub fn target(&self) -> Target {
        self.configuration.target
    }

    /// How to judge its debug information.
    pub fn debugging(&self) -> Method {
        Method::Debug { is_complete: self.level == LEVELS[0] }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}", if self.target() == Target::Spirv { "SPIR-V" } else { "DXIL" }, self.level)
    }
}

/// An execution test, whose builds can be judged one at a time.
pub struct Execution {
    path: PathBuf,
    source: String,
    scratch: TempDir,
    /// Optimising often changes nothing, and the same binaries need not run again.
    verdicts: Vec<(Method, Vec<Vec<u8>>, Verdict)>,
}

impl Execution {
    pub fn of_file(path: &Path) -> Result<Self> {
        let source = String::from_utf8_lossy(&fs::read(path)?).into_owned();
        Ok(Self { path: path.into(), source, scratch: tempfile::tempdir()?, verdicts: Vec::new() })
    }

    pub fn of_text(source: String) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let path = scratch.path().join("shader.hlsl");
        fs::write(&path, &source)?;
        Ok(Self { path, source, scratch, verdicts: Vec::new() })
    }

    pub fn builds(&self) -> Result<Vec<Build>> {
        let directives = Directives::parse(&self.source)?;
        let mut builds = Vec::new();
        for mut configuration in directives.configurations()? {
            if directives.all("DEBUGGER").next().is_some() {
                let is_spirv = configuration.target == Target::Spirv;
                configuration = configuration.with(if is_spirv { "-fspv-debug=vulkan-with-source" } else { "-Zi" });
            }
            if configuration.target == Target::Spirv {
                configuration = configuration.with(SHIFTS);
                // One list of bytes must suit both targets. A line that says `-spirv` itself keeps the default.
                let is_spirv_only = directives.argument_lines().iter().any(|line| line.contains("-spirv"));
                if !is_spirv_only && !LAYOUTS.iter().any(|layout| configuration.has(layout)) {
                    configuration = configuration.with(LAYOUTS[0]);
                }
            }
            builds.extend(LEVELS.map(|level| Build { level, configuration: configuration.clone().with(level) }));
        }
        Ok(builds)
    }

    /// Judges every build, and describes all that fail.
    pub fn run(&mut self, compiler: Compiler) -> Result {
        let interprets = Directives::parse(&self.source)?.all("INTERPRET").any(|target| target == "dxil");
        // The linker keeps no debug information.
        let is_linking = matches!(compiler, Compiler::Linking { .. });
        let debugs = !is_linking && Directives::parse(&self.source)?.all("DEBUGGER").next().is_some();
        let (mut failures, mut lack) = (String::new(), None);
        let can_build = |build: &Build| build.target() == Target::Dxil || !is_linking;
        for build in self.builds()?.into_iter().filter(can_build) {
            let method = if interprets && build.target() == Target::Dxil { Method::Interpret } else { Method::Run };
            let mut verdict = self.judge(compiler, &build, method)?;
            if debugs && verdict == Verdict::Right {
                verdict = self.judge(compiler, &build, build.debugging())?;
            }
            match verdict {
                Verdict::Right => {}
                Verdict::NotRun(reason) => lack = Some(NotRun(reason)),
                Verdict::Failed(stage, message) => {
                    failures += &format!("{build} {stage}, {}\n", build.configuration.blame(&message.into()));
                }
            }
        }
        if failures.is_empty() { lack.map_or(Ok(()), |lack| Err(lack.into())) } else { Err(failures.into()) }
    }

    pub fn judge(&mut self, compiler: Compiler, build: &Build, method: Method) -> Result<Verdict> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        let directives = Directives::parse(&self.source)?;
        let case = Case { compiler, path: &self.path, directives, scratch: folder.path() };
        let mut binaries = Vec::new();
        for (stage, configuration) in case.stages(&build.configuration) {
            let (arguments, output) = (&configuration.arguments, folder.path().join(format!("{stage}.bin")));
            let written = match compiler {
                Compiler::Linking { compilers, .. } => case.write_linked(compilers, arguments, &output),
                _ => case.write_binary(arguments, &output),
            };
            if let Err(failure) = written {
                return Ok(Verdict::Failed(Stage::Compiler, failure.to_string()));
            }
            if build.target() == Target::Spirv
                && let Err(failure) = tools::check_spirv(&output, arguments)
            {
                return Ok(Verdict::Failed(Stage::Validator, failure.to_string()));
            }
            binaries.push(fs::read(output)?);
        }
        if let Some((.., verdict)) = self.verdicts.iter().find(|row| row.0 == method && row.1 == binaries) {
            return Ok(verdict.clone());
        }
        let verdict = referee::judge(method, &self.path, folder.path())?;
        self.verdicts.push((method, binaries, verdict.clone()));
        Ok(verdict)
    }
}

impl Case<'_> {
    /// A draw has one entry point for each stage, such as `vs_main`.
    fn stages(&self, configuration: &Configuration) -> Vec<(&'static str, Configuration)> {
        if self.directives.all("DRAW").next().is_none() {
            return vec![("cs", configuration.clone().or_else("-T", DEFAULT_PROFILE))];
        }
        let present =
            GRAPHICS_STAGES.into_iter().filter(|stage| self.directives.source.contains(&format!(" {stage}_main(")));
        present.map(|stage| (stage, configuration.clone().with(&format!("-T {stage}_6_6 -E {stage}_main")))).collect()
    }
}
