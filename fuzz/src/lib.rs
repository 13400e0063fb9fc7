//! What the fuzz targets share. An input is a plain source file, so any shader is a seed.

mod mutate;

use hilsa::LanguageVersion::{V202x, V2016, V2021};
use hilsa::{Failure, Goal, Memory, Options, Output, Target};

const MAIN: &str = "main.hlsl";
/// The first word that a source holds picks its profile.
const PROFILES: [(&str, &str); 8] = [
    ("[shader", "lib_6_8"),
    ("outputtopology(\"triangle\")", "ms_6_8"),
    ("DispatchMesh", "as_6_8"),
    ("numthreads", "cs_6_8"),
    ("maxvertexcount", "gs_6_8"),
    ("patchconstantfunc", "hs_6_8"),
    ("SV_DomainLocation", "ds_6_8"),
    ("SV_Target", "ps_6_8"),
];

/// A source file, and how to compile it.
pub struct Input {
    pub options: Options,
    files: Memory,
}

impl Input {
    pub fn new(source: &[u8], goal: Goal) -> Self {
        let profile = PROFILES.iter().find(|row| holds(source, row.0)).map_or("vs_6_8", |row| row.1);
        let mut options = Options::new(MAIN, profile.parse().unwrap(), choose(source, [Target::Dxil, Target::Spirv]));
        options.goal = goal;
        options.optimize = choose(source, [true, true, false]);
        options.language.version = choose(source, [V2021, V2021, V2021, V202x, V2016]);
        options.language.native_16bit = choose(source, [true, true, true, false, false, false, false]);
        Self { options, files: Memory::from_iter([(MAIN, source)]) }
    }

    /// The compile must not panic, and must fail exactly if it reports an error.
    pub fn compile(&self) -> Output {
        let output = hilsa::compile(&self.options, &self.files);
        assert_ne!(output.result.as_ref().err(), Some(&Failure::Internal));
        assert_eq!(output.result.is_err(), output.diagnostics.iter().any(|it| it.severity == hilsa::Severity::Error));
        output
    }
}

/// For `fuzz_mutator!`: changes a word as often as it lets libFuzzer change bytes.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let source = str::from_utf8(&data[..size]).ok().filter(|_| seed.is_multiple_of(2));
    match source.and_then(|source| mutate::mutate(source, seed)).filter(|changed| changed.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

pub fn holds(source: &[u8], text: &str) -> bool {
    source.windows(text.len()).any(|window| window == text.as_bytes())
}

/// Picks by the input's length, which leaves all its bytes to the source. Lists of coprime lengths give every mix.
fn choose<T: Copy, const N: usize>(source: &[u8], choices: [T; N]) -> T {
    choices[source.len() % N]
}
