//! Runs the builds of one program, and decides whose fault a failure is.

use std::fmt;

use hilsa_testkit::{Build, Compiler, Execution, Method, Result, Stage, Target, Verdict};

use crate::layout::Convention;
use crate::program::{Kind, Program, Storage};
use crate::types::{Shape, Type};
use crate::{Seed, reduce, render};

/// One program in this many is also compiled with a layout that only Vulkan has. It is prime to the turns of the kinds.
const VULKAN_LAYOUT_ODDS: u64 = 5;

/// A compiler under test.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub compiler: Compiler<'a>,
}

/// What became of one build.
pub enum Outcome {
    Right,
    /// The translator or the driver is at fault, for this reason.
    Excused(String),
    NotRun(String),
    Failed(Finding),
}

/// A build that the compiler refused, crashed on or got wrong.
pub struct Finding {
    seed: Seed,
    convention: Convention,
    pub(crate) build: Build,
    pub(crate) stage: Stage,
    message: String,
}

impl Subject<'_> {
    /// The outcome of each build of a program.
    pub(crate) fn check(self, seed: Seed) -> Result<Vec<Outcome>> {
        let program = seed.program();
        let vulkan =
            Convention::VULKAN_ONLY[(seed.number / VULKAN_LAYOUT_ODDS) as usize % Convention::VULKAN_ONLY.len()];
        let vulkan = (seed.number.is_multiple_of(VULKAN_LAYOUT_ODDS) && has_vulkan_layout(&program)).then_some(vulkan);
        let mut outcomes = Vec::new();
        for convention in [Convention::DIRECT3D].into_iter().chain(vulkan) {
            let mut execution = Execution::of_text(render(&program, convention))?;
            for build in execution.builds()? {
                outcomes.push(self.outcome(&mut execution, seed, convention, build)?);
            }
        }
        Ok(outcomes)
    }

    /// The builds of a program that fail with no excuse.
    pub fn findings(self, seed: Seed) -> Result<Vec<Finding>> {
        let finding = |outcome| if let Outcome::Failed(finding) = outcome { Some(finding) } else { None };
        Ok(self.check(seed)?.into_iter().filter_map(finding).collect())
    }

    fn outcome(self, execution: &mut Execution, seed: Seed, convention: Convention, build: Build) -> Result<Outcome> {
        let verdict = execution.judge(self.compiler, &build, Method::Run)?;
        // The translator guesses where lanes meet, and may guess right where the DXIL says otherwise.
        let interprets = match verdict {
            Verdict::Failed(stage, _) => stage >= Stage::Translator,
            _ => seed.kind == Kind::Wave,
        };
        if interprets
            && build.target() == Target::Dxil
            && let Verdict::Failed(stage, message) = execution.judge(self.compiler, &build, Method::Interpret)?
        {
            let message = format!("when interpreted:\n{message}");
            return Ok(Outcome::Failed(Finding { seed, convention, build, stage, message }));
        }
        let mut finding = match verdict {
            Verdict::Right => return Ok(Outcome::Right),
            Verdict::NotRun(reason) => return Ok(Outcome::NotRun(reason)),
            Verdict::Failed(stage, message) => Finding { seed, convention, build, stage, message },
        };
        if finding.stage >= Stage::Translator && self.is_excused(execution, &mut finding)? {
            return Ok(Outcome::Excused(format!("{} {}, as DXC's does", finding.build, finding.stage)));
        }
        Ok(Outcome::Failed(finding))
    }

    /// Whether the translator or the driver fails on DXC's output too. DXC has faults of its own, which excuse nothing.
    fn is_excused(self, execution: &mut Execution, finding: &mut Finding) -> Result<bool> {
        let build = &finding.build;
        // DXC is no witness for itself.
        if matches!(self.compiler, Compiler::Dxc) {
            return Ok(build.target() == Target::Dxil);
        }
        let Verdict::Failed(stage, message) = execution.judge(Compiler::Dxc, build, Method::Run)? else {
            return Ok(false);
        };
        let is_alike = fails_alike(build.target(), (finding.stage, &finding.message), (stage, &message));
        let is_dxil_wrong = build.target() == Target::Dxil && stage == Stage::Values;
        if is_alike && (!is_dxil_wrong || execution.judge(Compiler::Dxc, build, Method::Interpret)? == Verdict::Right) {
            return Ok(true);
        }
        finding.message += &format!("\nDXC's {stage}:\n{message}");
        Ok(false)
    }

    /// The failing test, shrunk as far as it fails in the same way. That takes a few hundred compiles.
    pub fn reduce(self, mut finding: Finding) -> String {
        let (seed, convention, wanted) = (finding.seed, finding.convention, finding.symptom());
        let program = reduce::reduce(seed.program(), |candidate| {
            let outcome = Execution::of_text(render(candidate, convention))
                .and_then(|mut execution| self.outcome(&mut execution, seed, convention, finding.build.clone()));
            match outcome {
                Ok(Outcome::Failed(smaller)) if smaller.symptom() == wanted => {
                    finding = smaller;
                    true
                }
                _ => false,
            }
        });
        let explanation = format!("{finding}\n{}", finding.message);
        explanation.lines().map(|line| format!("// {line}\n")).collect::<String>() + &render(&program, convention)
    }
}

/// Whether DXC's build fails as badly as ours, so that one fault outside both compilers can explain the two.
fn fails_alike(target: Target, ours: (Stage, &str), theirs: (Stage, &str)) -> bool {
    match (target, ours.0) {
        // Nothing else vouches for SPIR-V, so the very same values must be wrong.
        (Target::Spirv, Stage::Values) => ours == theirs,
        // A translator that loses its way writes a module that may fail in any manner.
        (Target::Dxil, Stage::Driver | Stage::Values) => theirs.0 >= Stage::Translator,
        _ => ours.0 == theirs.0,
    }
}

impl Finding {
    /// What stays the same about a failure while the program shrinks: the stage, and any complaint without its numbers.
    fn symptom(&self) -> String {
        let (ours, theirs) = self.message.split_once("\nDXC's ").unwrap_or((&self.message, ""));
        let complaint = ours.split_once("error:").or(ours.split_once("panicked")).map_or("", |(_, after)| after);
        let letters = complaint.lines().next().unwrap_or_default().chars();
        let complaint: String = letters.filter(|letter| !letter.is_ascii_digit()).take(80).collect();
        let mut symptom = self.stage.to_string();
        if ours.starts_with("when interpreted") {
            symptom += " when interpreted";
        }
        symptom.extend((!complaint.is_empty()).then(|| format!(":{complaint}")));
        theirs
            .lines()
            .next()
            .map_or(symptom.clone(), |theirs| format!("{symptom}; DXC's {}", theirs.trim_end_matches(':')))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {} {}", self.seed, self.build, self.symptom())?;
        if self.convention == Convention::DIRECT3D { Ok(()) } else { write!(f, " ({})", self.convention.arguments) }
    }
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

#[test]
fn only_a_like_failure_of_dxc_is_an_excuse() {
    use Stage::*;
    assert!(fails_alike(Target::Spirv, (Values, "value 1"), (Values, "value 1")));
    assert!(!fails_alike(Target::Spirv, (Values, "value 1"), (Values, "value 2")));
    assert!(!fails_alike(Target::Spirv, (Driver, ""), (Values, "")));
    assert!(fails_alike(Target::Dxil, (Values, "value 1"), (Translator, "")));
    assert!(!fails_alike(Target::Dxil, (Translator, ""), (Values, "")));
    assert!(!fails_alike(Target::Dxil, (Driver, ""), (Compiler, "")));
}
