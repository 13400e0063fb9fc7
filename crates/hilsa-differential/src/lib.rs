//! Tests an HLSL compiler with random programs whose results are known.
//!
//! A seed gives a well-defined program. An interpreter of this crate's own works out what it must write, and the two
//! together make an execution test, which runs as SPIR-V and as DXIL, at `-Od` and at `-O3`.

mod campaign;
mod debugging;
mod evaluate;
mod generate;
mod judge;
mod layout;
mod number;
mod print;
mod program;
mod reduce;
mod threads;
mod types;

use std::fmt;
use std::str::FromStr;

pub use crate::campaign::{Campaign, Summary};
pub use crate::debugging::{debugger_failures, debugger_test};
pub use crate::judge::{Finding, Subject};
use crate::layout::Convention;
pub use crate::program::Kind;
use crate::program::Program;

const KINDS: [(&str, Kind); 3] = [("single", Kind::Single), ("wave", Kind::Wave), ("group", Kind::Group)];

impl FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let kind = KINDS.iter().find(|row| row.0 == name).map(|row| row.1);
        kind.ok_or_else(|| format!("a kind of program is one of {:?}, not `{name}`", KINDS.map(|row| row.0)))
    }
}

/// Names a program.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub kind: Kind,
    pub number: u64,
}

impl Seed {
    /// The program's execution test.
    pub fn source(self) -> String {
        render(&self.program(), Convention::DIRECT3D)
    }

    fn program(self) -> Program {
        generate::generate(self.kind, self.number)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", KINDS[self.kind as usize].0, self.number)
    }
}

fn render(program: &Program, convention: Convention) -> String {
    let Ok(outcome) = evaluate::run(program) else { panic!("generating and reducing keep a program well-defined") };
    print::print(program, &outcome, convention)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::threads::{ATOMICS, BARRIERS, WAVE_OPERATIONS};

    #[test]
    fn a_seed_always_gives_the_same_program() {
        let source = |number| Seed { kind: Kind::Wave, number }.source();
        assert_eq!(source(7), source(7));
        assert_ne!(source(7), source(8));
    }

    #[test]
    fn programs_cover_the_language() {
        let seeds = KINDS.iter().flat_map(|&(_, kind)| (0..60).map(move |number| Seed { kind, number }));
        let text: String = seeds.map(|seed| render(&seed.program(), Convention::VULKAN_ONLY[0])).collect();
        let features = "switch (, continue;, do {, [unroll], inout , template <, ::f, row_major , ._m, groupshared , \
            cbuffer , ConstantBuffer<, RWStructuredBuffer<S, .Store<, RWBuffer<, tbuffer , TextureBuffer<, .Append(, \
            .Consume(, .Interlocked, int16_t, uint64_t, enum class , case E, precise S, RWTexture2D<, .Load(int";
        let names = WAVE_OPERATIONS.iter().map(|it| it.name).chain(ATOMICS.iter().map(|it| it.name));
        let features = features.split(", ").chain(names).chain(BARRIERS.map(|it| it.name));
        assert_eq!(features.filter(|feature| !text.contains(feature)).collect::<Vec<_>>(), [""; 0]);
        assert!(text.lines().any(|line| line.starts_with("    E0 m") && line.ends_with(" : 2;")));
    }

    #[test]
    fn reducing_keeps_little_but_what_fails() {
        let text = |program: &Program| render(program, Convention::DIRECT3D);
        for (kind, feature) in [(Kind::Single, "switch ("), (Kind::Wave, "WavePrefix"), (Kind::Group, "Interlocked")] {
            let has_feature = |program: &Program| text(program).contains(feature);
            let program =
                (0..).map(|number| Seed { kind, number }.program()).find(has_feature).expect("some seed has it");
            let before = text(&program);
            let reduced = reduce::reduce(program, has_feature);
            assert!(has_feature(&reduced));
            assert!(text(&reduced).len() * 4 < before.len(), "{}", text(&reduced));
        }
    }
}
