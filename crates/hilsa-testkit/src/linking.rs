//! Builds a test's shader by way of libraries and the linker.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use crate::{Case, Compiler, Result, tools};

const STAGES: [(&str, &str); 6] =
    [("cs", "compute"), ("vs", "vertex"), ("hs", "hull"), ("ds", "domain"), ("gs", "geometry"), ("ps", "pixel")];

/// The first shader model that has libraries.
const FIRST_MODEL: &str = "6_3";

impl Case<'_> {
    /// Each of `compilers` makes one library, with its position as the macro `LIBRARY`.
    pub(crate) fn write_linked(&self, compilers: &[Compiler], arguments: &[String], output: &Path) -> Result {
        let value_of = |name: &str| arguments.windows(2).rfind(|pair| pair[0] == name).map(|pair| pair[1].as_str());
        let (entry, profile) = (value_of("-E").unwrap_or("main"), value_of("-T").ok_or("the build has no profile")?);
        let (prefix, model) = profile.split_once('_').ok_or("the profile has no model")?;
        let stage = STAGES.iter().find(|row| row.0 == prefix).ok_or("the stage cannot be run")?.1;

        let mut libraries = Vec::new();
        for (position, &compiler) in compilers.iter().enumerate() {
            let [source, library] = ["hlsl", "dxil"].map(|kind| output.with_extension(format!("{position}.{kind}")));
            tools::run(self.command(arguments).arg(format!("-DLIBRARY={position}")).args(["-P", "-Fi"]).arg(&source))?;
            fs::write(&source, with_attribute(&fs::read_to_string(&source)?, entry, stage))?;
            let mut command = compiler.command();
            command.args(arguments).args(["-T", &format!("lib_{}", model.max(FIRST_MODEL))]);
            tools::run(command.arg("-Fo").arg(&library).arg(&source))?;
            libraries.push(library.into_os_string());
        }
        let mut link = self.compiler.command();
        link.args(["-link", "-T", profile, "-E", entry]).args(arguments.iter().filter(|it| it.starts_with("-O")));
        tools::run(link.arg(libraries.join(OsStr::new(";"))).arg("-Fo").arg(output)).map(drop)
    }
}

/// Puts `[shader]` before the line that defines the entry point, if one does.
fn with_attribute(source: &str, entry: &str, stage: &str) -> String {
    let Some(name) = source.rfind(&format!(" {entry}(")) else { return source.into() };
    let (before, definition) = source.split_at(source[..name].rfind('\n').map_or(0, |end| end + 1));
    format!("{before}[shader(\"{stage}\")] {definition}")
}
