//! Reads DXIL's debug information as LLVM defines it: a piece of a variable is what the last call that ran says of it.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::arithmetic::{Number, Scalar};
use super::line::Line;
use super::watches::{Shown, Watches, bit_field};
use super::{Machine, Value};

/// A variable's node, and that of the call in whose inlined code it is.
type Instance<'a> = (&'a str, Option<&'a str>);

enum Piece {
    Unavailable,
    Number(Number),
    Element { scalar: Scalar, variable: usize, index: usize },
}

pub struct Debugger<'a> {
    nodes: HashMap<&'a str, &'a str>,
    /// By their offsets in bits.
    pieces: HashMap<Instance<'a>, BTreeMap<u32, Piece>>,
}

/// Makes comments of the attachments that follow an instruction.
pub fn without_attachments(disassembly: &str) -> String {
    let plain =
        |line: &str| if line.starts_with("  ],") { "  ]".into() } else { line.replacen(", !dbg ", " ; !dbg ", 1) };
    disassembly.lines().map(|line| plain(line) + "\n").collect()
}

/// Moves each `llvm.dbg.value` to where PIX's instrumentation carries it out: right after the instruction that makes
/// the value. It has no effect if the value is a constant or a bit.
pub fn as_instrumented(disassembly: &str) -> String {
    let holder = |line| str::split_once(line, "@llvm.dbg.value(metadata ")?.1.split(',').next()?.split_once(' ');
    let mut calls = HashMap::<&str, Vec<&str>>::new();
    for (line, (_, value)) in
        disassembly.lines().filter_map(|line| Some((line, holder(line).filter(|it| it.0 != "i1")?)))
    {
        calls.entry(value).or_default().push(line);
    }
    let (mut lines, mut waiting) = (Vec::new(), Vec::new());
    for line in disassembly.lines().filter(|line| holder(line).is_none()) {
        if !line.contains(" = phi ") {
            lines.append(&mut waiting);
        }
        lines.push(line);
        waiting
            .extend(line.trim_start().split_once(" = ").and_then(|(name, _)| calls.remove(name)).into_iter().flatten());
    }
    lines.join("\n") + "\n"
}

fn attachment<'a>(instruction: &'a str, kind: &str) -> Option<&'a str> {
    instruction.split_once(kind)?.1.split([' ', ',']).nth(1)
}

impl<'a> Debugger<'a> {
    pub fn new(disassembly: &'a str) -> Self {
        let nodes = disassembly.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
        Self { nodes: nodes.collect(), pieces: HashMap::new() }
    }

    fn field(&self, node: &str, name: &str) -> Option<&'a str> {
        let text = self.nodes.get(node)?;
        let (_, rest) = text.split_once(&format!("({name}: ")).or_else(|| text.split_once(&format!(" {name}: ")))?;
        rest.split([',', ')']).next()
    }

    fn number(&self, node: &str, name: &str) -> u32 {
        self.field(node, name).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    /// The operands of a list or of an expression.
    fn items(&self, node: &str) -> Vec<&'a str> {
        let inside = self.nodes.get(node).and_then(|text| text.split(['{', '}', '(', ')']).nth(1));
        inside.into_iter().flat_map(|text| text.split(", ")).filter(|item| !item.is_empty()).collect()
    }

    fn numbers(&self, node: &str) -> Vec<u32> {
        self.items(node).iter().filter_map(|item| item.trim_start_matches("i32 ").parse().ok()).collect()
    }

    /// Lists the offset and the type of each scalar, and gives the size of the whole.
    fn scalars(&self, ty: &str, start: u32, found: &mut Vec<(u32, Scalar)>) -> Result<u32> {
        let (size, base) = (self.number(ty, "size"), || self.field(ty, "baseType").context("the type has no base"));
        let elements = self.items(self.field(ty, "elements").unwrap_or_default());
        match self.field(ty, "tag") {
            None => found
                .push((start, Scalar { width: size, is_float: self.field(ty, "encoding") == Some("DW_ATE_float") })),
            Some("DW_TAG_typedef" | "DW_TAG_enumeration_type") => return self.scalars(base()?, start, found),
            Some("DW_TAG_member") => {
                let whole = self.scalars(base()?, start + self.number(ty, "offset"), found)?;
                found.last_mut().filter(|_| size < whole).into_iter().for_each(|field| field.1.width = size);
            }
            Some("DW_TAG_array_type") => {
                let count: u32 = elements.iter().map(|range| self.number(range, "count")).product();
                (0..count)
                    .try_for_each(|index| self.scalars(base()?, start + index * (size / count), found).map(drop))?;
            }
            Some(_) => elements.iter().try_for_each(|member| self.scalars(member, start, found).map(drop))?,
        }
        Ok(size)
    }

    /// The innermost variable of that name in the function of `location`, or else a static.
    fn find(&self, location: &str, name: &str) -> Option<Instance<'a>> {
        let call = self.field(location, "inlinedAt");
        let is_named =
            |variable: &str, name: &str| self.field(variable, "name").map(|it| it.trim_matches('"')) == Some(name);
        let mut scopes = std::iter::successors(self.field(location, "scope"), |scope| self.field(scope, "scope"));
        let local = scopes.find_map(|scope| {
            self.pieces
                .keys()
                .find(|it| it.1 == call && self.field(it.0, "scope") == Some(scope) && is_named(it.0, name))
        });
        local.or_else(|| self.pieces.keys().find(|it| is_named(it.0, &format!("global.{name}")))).copied()
    }

    fn show(&self, instance: Instance<'a>, memory: &[Vec<u64>]) -> Result<Shown> {
        let mut scalars = Vec::new();
        self.scalars(self.field(instance.0, "type").context("the variable has no type")?, 0, &mut scalars)?;
        let read = |(offset, scalar): (u32, Scalar)| {
            let piece = self.pieces[&instance].range(..=offset).next_back();
            let (start, unit) = match piece {
                Some((&start, &Piece::Number(number))) => (start, number),
                Some((&start, &Piece::Element { scalar, variable, index })) => {
                    (start, Number::new(scalar, memory[variable][index]))
                }
                _ => return Ok(None),
            };
            if offset - start >= unit.scalar.width {
                return Ok(None);
            }
            ensure!(unit.scalar.is_float == scalar.is_float, "{unit:?} holds a {scalar:?}");
            Ok(Some(if scalar.is_float { unit } else { bit_field(unit, offset - start, scalar.width) }))
        };
        scalars.into_iter().map(read).collect()
    }

    /// Checks the watches of the line of an instruction that has just run.
    pub fn stop(&self, instruction: &str, memory: &[Vec<u64>], watches: &mut Watches) -> Result<()> {
        let Some(location) = attachment(instruction, "!dbg") else { return Ok(()) };
        let look_up = |name: &str| self.find(location, name).map(|instance| self.show(instance, memory)).transpose();
        watches.stop(self.number(location, "line") as usize, look_up)
    }
}

impl<'a> Machine<'a> {
    /// Carries out a call of `llvm.dbg.value` or `llvm.dbg.declare`.
    pub(super) fn debug_call(&mut self, call: &'a str) -> Result<()> {
        let [_, holder, variable, expression] = call.split("metadata ").collect::<Vec<_>>()[..] else {
            bail!("the call lacks an operand")
        };
        let (held, (scalar, length)) = (self.typed(&mut Line::new(holder))?, Line::new(holder).ty()?);
        let Some(debugger) = &mut self.debugger else { return Ok(()) };
        let [variable, expression] = [variable, expression].map(|text| text.split([',', ')']).next().unwrap_or(text));
        let instance = (variable, attachment(call, "!dbg").and_then(|at| debugger.field(at, "inlinedAt")));
        let start = debugger.numbers(expression).first().copied().unwrap_or(0);
        let layout = attachment(call, "!dx.dbg.varlayout")
            .map_or(vec![start, scalar.width, length as u32], |it| debugger.numbers(it));
        let pieces = debugger.pieces.entry(instance).or_default();
        let Value::Pointer { variable, .. } = held else {
            pieces.insert(
                start,
                if holder.contains(" undef") { Piece::Unavailable } else { Piece::Number(held.number()?) },
            );
            return Ok(());
        };
        let offsets = layout[1..].chunks(2).fold(vec![layout[0]], |outer, level| {
            outer.into_iter().flat_map(|start| (0..level[1]).map(move |index| start + index * level[0])).collect()
        });
        pieces.extend(offsets.into_iter().zip((0..).map(|index| Piece::Element { scalar, variable, index })));
        Ok(())
    }
}
