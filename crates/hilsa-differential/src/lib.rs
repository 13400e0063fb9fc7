//! Tests an HLSL compiler with random programs whose results are known.
//!
//! A seed gives a well-defined program. An interpreter of this crate's own works out what it must write, and the two
//! together make an execution test, which runs on lavapipe as SPIR-V and as DXIL, at `-Od` and at `-O3`.

mod evaluate;
mod generate;
mod layout;
mod number;
mod print;
mod program;
mod reduce;
mod types;

use std::fmt;

use crate::layout::Convention;
use crate::program::{Program, Storage};
use crate::types::{Shape, Type};

/// One program in this many is also compiled with a layout that only Vulkan has.
const VULKAN_LAYOUT_ODDS: u64 = 4;

/// Has the harness interpret a test's DXIL, and not translate it for lavapipe.
pub const INTERPRET_DXIL: &str = "// INTERPRET: dxil\n";

/// How a program came to give its known results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    OnLavapipe,
    /// dxil-spirv failed on its DXIL or changed the results, which the DXIL itself has right.
    Interpreted,
}

/// A program that the compiler refused, crashed on or got wrong.
pub struct Finding {
    pub seed: u64,
    pub message: String,
    program: Box<Program>,
    convention: Convention,
}

/// The execution test for a seed.
pub fn source(seed: u64) -> String {
    render(&generate::generate(seed), Convention::DIRECT3D)
}

/// Runs the text of an execution test, and says what went wrong.
pub trait Runner: Fn(&str) -> Result<(), String> {}
impl<F: Fn(&str) -> Result<(), String>> Runner for F {}

/// Runs the program of a seed.
pub fn check(seed: u64, run: &impl Runner) -> Result<Pass, Finding> {
    let program = generate::generate(seed);
    let vulkan = Convention::VULKAN_ONLY[(seed / VULKAN_LAYOUT_ODDS) as usize % Convention::VULKAN_ONLY.len()];
    let vulkan = (seed.is_multiple_of(VULKAN_LAYOUT_ODDS) && has_vulkan_layout(&program)).then_some(vulkan);
    let mut pass = Pass::OnLavapipe;
    for convention in [Convention::DIRECT3D].into_iter().chain(vulkan) {
        if run(&render(&program, convention)).is_ok() {
            continue;
        }
        if let Err(message) = run(&interpreted(&program, convention)) {
            return Err(Finding { seed, message, program: program.into(), convention });
        }
        pass = Pass::Interpreted;
    }
    Ok(pass)
}

impl Finding {
    /// One line with the seed and the kind of failure.
    pub fn summary(&self) -> String {
        format!("seed {} fails: {}", self.seed, symptom(&self.message))
    }

    /// Shrinks the program as far as it fails in the same way. That takes a few hundred compiles.
    #[must_use]
    pub fn reduced(mut self, run: &impl Runner) -> Self {
        let wanted = symptom(&self.message);
        *self.program = reduce::reduce(*self.program, |candidate| {
            let failure = run(&interpreted(candidate, self.convention)).err();
            failure.filter(|message| symptom(message) == wanted).map(|message| self.message = message).is_some()
        });
        self
    }

    /// The failing execution test.
    pub fn source(&self) -> String {
        interpreted(&self.program, self.convention)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} fails:\n{}\n\n{}", self.seed, self.message.trim_end(), self.source())
    }
}

/// What stays the same about a failure while the program shrinks: the first build with a wrong value, or else the
/// first complaint without its numbers.
fn symptom(message: &str) -> String {
    if let Some((before, _)) = message.split_once(": expected") {
        let build = before.lines().rfind(|line| line.starts_with("build"));
        return format!("{} a wrong value", build.unwrap_or_default());
    }
    let complaint = message.split_once("error").map(|(_, after)| after).or(message.lines().rev().nth(1));
    let first_line = complaint.and_then(|text| text.lines().next()).unwrap_or_default();
    first_line.chars().filter(|letter| !letter.is_ascii_digit()).take(80).collect()
}

fn render(program: &Program, convention: Convention) -> String {
    let Ok(outcome) = evaluate::run(program) else { panic!("generating and reducing keep a program well-defined") };
    print::print(program, &outcome, convention)
}

fn interpreted(program: &Program, convention: Convention) -> String {
    INTERPRET_DXIL.to_owned() + &render(program, convention)
}

/// Vulkan's rules speak only of the matrices that SPIR-V has: floating-point, and at least two by two.
fn has_vulkan_layout(program: &Program) -> bool {
    let is_unruled = |ty: &Type| match *ty {
        Type::Numeric(scalar, Shape::Matrix(rows, columns)) => !scalar.is_float() || rows == 1 || columns == 1,
        _ => false,
    };
    let in_buffers = program
        .variables
        .iter()
        .filter(|it| !matches!(it.storage, Storage::Local | Storage::Static { .. } | Storage::Shared));
    in_buffers.into_iter().all(|variable| !variable.ty.contains(&is_unruled))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_program() {
        assert_eq!(source(7), source(7));
        assert_ne!(source(7), source(8));
    }

    #[test]
    fn programs_cover_the_language() {
        let text: String = (0..60).map(|seed| render(&generate::generate(seed), Convention::VULKAN_ONLY[0])).collect();
        let features = [
            "switch (",
            "continue;",
            "do {",
            "[unroll]",
            "inout ",
            "template <",
            "::f",
            "row_major ",
            "._m",
            "groupshared ",
            "cbuffer ",
            "ConstantBuffer<",
            "RWStructuredBuffer<S",
            ".Store<",
            "RWBuffer<",
            "tbuffer ",
            "TextureBuffer<",
            ".Append(",
            ".Consume(",
            "Interlocked",
            "int16_t",
            "uint64_t",
        ];
        assert_eq!(features.into_iter().filter(|feature| !text.contains(feature)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn reducing_keeps_little_but_what_fails() {
        let has_switch = |program: &Program| render(program, Convention::DIRECT3D).contains("switch (");
        let program = (0..).map(generate::generate).find(has_switch).expect("some seed has a switch");
        let before = render(&program, Convention::DIRECT3D);
        let reduced = reduce::reduce(program, has_switch);
        assert!(has_switch(&reduced));
        assert!(render(&reduced, Convention::DIRECT3D).len() * 4 < before.len());
    }
}
