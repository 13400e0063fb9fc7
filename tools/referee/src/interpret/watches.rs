//! What a test says that a debugger must show, and whether one does.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Context, Result};

use super::arithmetic::{Number, Scalar};

const KEY: &str = "// shows:";
const MISTAKES_SHOWN: usize = 8;

/// The scalars of a variable in the order of their declaration, each `None` if it is unavailable.
pub type Shown = Vec<Option<Number>>;

#[derive(Clone)]
pub struct Watches {
    /// For each line, what each stop there that is still to come must show.
    stops: BTreeMap<usize, VecDeque<String>>,
    /// Whether no value may be unavailable.
    pub is_complete: bool,
    mistakes: Vec<String>,
    /// How many scalars were right, and how many were unavailable.
    pub counts: [usize; 2],
}

impl Watches {
    pub fn new(source: &str, is_complete: bool) -> Self {
        let lists = (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, line.split_once(KEY)?.1)));
        let stops = lists.map(|(number, list)| (number, list.split('|').map(String::from).collect())).collect();
        Self { stops, is_complete, mistakes: Vec::new(), counts: [0; 2] }
    }

    /// Stops at a line. `look_up` gives the variable that a name means there.
    pub fn stop(&mut self, line: usize, look_up: impl Fn(&str) -> Result<Option<Shown>>) -> Result<()> {
        let Some(stops) = self.stops.get_mut(&line) else { return Ok(()) };
        let watched = stops.pop_front().with_context(|| format!("line {line} is reached too often"))?;
        for watch in watched.split_whitespace() {
            let (name, values) = watch.split_once('=').context("a watch is NAME=VALUE,VALUE")?;
            let (name, is_optional) = name.strip_suffix('?').map_or((name, false), |name| (name, true));
            let expected: Vec<&str> = values.split(',').collect();
            let Some(shown) = look_up(name)?.or((!is_optional).then(|| vec![None; expected.len()])) else { continue };
            if shown.len() != expected.len() {
                self.mistakes.push(format!("line {line}: `{name}` has {} scalars", shown.len()));
            }
            for (position, (shown, expected)) in shown.into_iter().zip(expected).enumerate().filter(|it| it.1.1 != "_")
            {
                self.counts[usize::from(shown.is_none())] += 1;
                let fault = match shown {
                    None if self.is_complete => "unavailable".into(),
                    Some(shown) if !is_equal(shown, expected) => format!("{shown:?}"),
                    _ => continue,
                };
                self.mistakes.push(format!("line {line}: scalar {position} of `{name}` is {fault}, not {expected}"));
            }
        }
        Ok(())
    }

    pub fn mistakes(&self) -> Vec<String> {
        let missed = self.stops.iter().filter(|(_, stops)| !stops.is_empty());
        let missed = missed.map(|(line, stops)| format!("line {line}: {} stops are missing", stops.len()));
        self.mistakes.iter().cloned().chain(missed).take(MISTAKES_SHOWN).collect()
    }
}

/// A floating-point literal has a point, and matches only a floating-point number.
fn is_equal(shown: Number, literal: &str) -> bool {
    match shown.scalar.is_float {
        true => literal.contains('.') && literal.parse() == Ok(shown.real()),
        false => Number::parse(shown.scalar, literal).is_ok_and(|expected| expected.bits == shown.bits),
    }
}

/// Some bits of an integer.
pub fn bit_field(unit: Number, start: u32, width: u32) -> Number {
    Number::new(Scalar { width, is_float: false }, unit.bits >> start)
}
