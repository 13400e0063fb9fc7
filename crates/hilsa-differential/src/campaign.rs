//! Runs many programs on all cores, and counts what became of them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Mutex;
use std::{fmt, thread};

use hilsa_testkit::{Compiler, Result, Stage, Target, tools};

use crate::judge::{Finding, Outcome, Subject};
use crate::{Kind, Seed};

/// Unless one is chosen, the kinds take these turns.
const TURNS: [Kind; 4] = [Kind::Wave, Kind::Single, Kind::Wave, Kind::Group];

pub struct Campaign<'a> {
    pub subject: Subject<'a>,
    pub numbers: Range<u64>,
    pub kind: Option<Kind>,
    /// Whether DXC's builds of every program run as well.
    pub compares_with_dxc: bool,
}

#[derive(Default)]
pub struct Summary {
    pub passed: usize,
    excused: usize,
    pub not_run: usize,
    /// The first of each program that failed.
    pub findings: Vec<Finding>,
    /// The programs for which DXC's values are not the known ones on either target. The generator is the suspect.
    pub disputed: Vec<Seed>,
    /// How often DXC's builds had each outcome.
    dxc: BTreeMap<String, usize>,
}

/// Unlike `println!`, this shows even from a test that passes.
pub(crate) fn report(line: impl fmt::Display) {
    writeln!(io::stdout(), "{line}").expect("the output is open");
}

impl Campaign<'_> {
    /// Prints the device, a line for each build that does not simply pass, and the summary.
    pub fn run(&self) -> Result<Summary> {
        report(format_args!("device: {}", tools::device()?));
        let (numbers, summary) = (Mutex::new(self.numbers.clone()), Mutex::new(Summary::default()));
        let next = || numbers.lock().expect("no thread panics while it counts").next();
        let work = || -> Result {
            while let Some(number) = next() {
                let seed = Seed { kind: self.kind.unwrap_or(TURNS[number as usize % TURNS.len()]), number };
                let check = |subject: Subject| subject.check(seed).map_err(|error| format!("{seed}: {error}"));
                let theirs = self.compares_with_dxc.then(|| check(Subject { compiler: Compiler::Dxc })).transpose()?;
                let ours = check(self.subject)?;
                let mut summary = summary.lock().expect("no thread panics while it counts");
                summary.add(seed, ours);
                summary.add_dxc(seed, &theirs.unwrap_or_default());
            }
            Ok(())
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..thread::available_parallelism()?.get()).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().map_err(|_| "the generator panicked")?)
        })?;
        let summary = summary.into_inner().expect("no thread panics while it counts");
        report(&summary);
        Ok(summary)
    }
}

impl Summary {
    fn add(&mut self, seed: Seed, outcomes: Vec<Outcome>) {
        let (mut is_excused, mut lack, mut first) = (false, None, None);
        for outcome in outcomes {
            match outcome {
                Outcome::Right => {}
                Outcome::Excused(reason) => {
                    report(format_args!("excused {seed}: {reason}"));
                    is_excused = true;
                }
                Outcome::NotRun(reason) => lack = Some(reason),
                Outcome::Failed(finding) => {
                    report(format_args!("FAILED {finding}"));
                    first = first.or(Some(finding));
                }
            }
        }
        match (first, lack) {
            (Some(finding), _) => self.findings.push(finding),
            (_, Some(reason)) => {
                report(format_args!("not run {seed}: {reason}"));
                self.not_run += 1;
            }
            _ if is_excused => self.excused += 1,
            _ => self.passed += 1,
        }
    }

    fn add_dxc(&mut self, seed: Seed, outcomes: &[Outcome]) {
        let (mut is_confirmed, mut wrong_targets) = (false, Vec::new());
        for outcome in outcomes {
            let name = match outcome {
                Outcome::Right => "gives the known values".into(),
                Outcome::Excused(_) => "gives the known values only when interpreted".into(),
                Outcome::NotRun(_) => "is not run".into(),
                Outcome::Failed(finding) => {
                    report(format_args!("DXC {finding}"));
                    wrong_targets.extend((finding.stage == Stage::Values).then(|| finding.build.target()));
                    finding.stage.to_string()
                }
            };
            is_confirmed |= matches!(outcome, Outcome::Right | Outcome::Excused(_));
            *self.dxc.entry(name).or_default() += 1;
        }
        if !is_confirmed && [Target::Spirv, Target::Dxil].iter().all(|target| wrong_targets.contains(target)) {
            report(format_args!("DISPUTED {seed}: DXC gives other values on both targets"));
            self.disputed.push(seed);
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { passed, excused, not_run, .. } = self;
        write!(f, "{passed} programs passed, {excused} excused, {not_run} not run, {} failed", self.findings.len())?;
        if !self.dxc.is_empty() {
            write!(f, ", {} disputed by DXC", self.disputed.len())?;
        }
        self.dxc.iter().try_for_each(|(outcome, count)| write!(f, "\n{count:6} times, DXC's build {outcome}"))
    }
}
