//! The linker: what linked shaders compute, what they declare, and what is refused.

mod damage;
mod errors;
mod execution;
mod results;

use std::fs;

use hilsa::{Artifacts, CommandLine, Error, Library, Memory, Options};
use hilsa_testkit::tools;

#[derive(Clone, Copy, Debug)]
enum Maker {
    Hilsa,
    Dxc,
}

const MAKERS: [Maker; 2] = [Maker::Hilsa, Maker::Dxc];

fn options(arguments: &str) -> Options {
    let words: Vec<_> = arguments.split(' ').chain(["source.hlsl"]).collect();
    CommandLine::parse(&words, &Memory::default()).unwrap().options
}

impl Maker {
    fn compile(self, arguments: &str, source: &str) -> Vec<u8> {
        if let Self::Hilsa = self {
            let files = Memory::from_iter([("source.hlsl", source)]);
            return hilsa::compile(&options(arguments), &files).into_result().unwrap().binary;
        }
        let folder = tempfile::tempdir().unwrap();
        let [input, output] = ["source.hlsl", "library.dxil"].map(|name| folder.path().join(name));
        fs::write(&input, source).unwrap();
        tools::run(tools::referee().arg("dxc").args(arguments.split(' ')).arg("-Fo").args([&output, &input])).unwrap();
        fs::read(output).unwrap()
    }

    /// Compiles each source as a library, and links them.
    fn link(self, arguments: &str, sources: &[&str]) -> Result<Artifacts, Error> {
        link(arguments, &Vec::from_iter(sources.iter().map(|source| self.compile("-T lib_6_6", source))))
    }
}

/// The libraries are named `a`, `b` and so on.
fn link(arguments: &str, containers: &[Vec<u8>]) -> Result<Artifacts, Error> {
    let libraries = ('a'..).zip(containers).map(|(name, bytes)| Library::parse(&name.to_string(), bytes));
    hilsa::link(&options(arguments), &libraries.collect::<Result<Vec<_>, _>>()?).into_result()
}

/// DXC's disassembly of a container that its validator takes.
fn validated(container: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, container).unwrap();
    tools::check_dxil(file.path()).unwrap()
}
