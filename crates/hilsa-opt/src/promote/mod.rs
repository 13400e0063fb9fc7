//! Turns local variables into SSA values, and unrolls loops while it is at it.
//!
//! The function is walked once with the current value of each variable, and every way out of a region carries those
//! that the region may assign. The builder keeps as results only the ones that differ.
//!
//! ```text
//! %x = local
//! store %x, 1                              %r = if %c { break 2 } else { break 1 }
//! if %c { store %x, 2 }             =>     use %r
//! use (load %x)
//! ```
//!
//! Arrays that are written at unknown indices stay in memory, as variables of their own. Handles never do.

mod contents;
mod plan;

use hilsa_core::op::CompareOp;
use hilsa_core::{Diagnostics, Number, Reported, SideTable};
use hilsa_ir::debug::Assignment;
use hilsa_ir::{Builder, Function, Op, Pool, RegionId, Rewrite, Rewriter, Space, Value, Values, rewrite};

use crate::unroll::Unroller;
use contents::Contents;
use plan::{Part, PartId, Plan, Representation};

pub(crate) struct Outcome {
    pub(crate) function: Function,
    /// Whether something was learnt too late for this round: an index became constant, say.
    pub(crate) wants_another_round: bool,
}

pub(crate) fn run(
    pool: &mut Pool,
    function: &Function,
    fast_math: bool,
    unroller: Option<Unroller>,
    diagnostics: &mut Diagnostics,
) -> Result<Outcome, Reported> {
    let plan = Plan::new(pool, function, unroller.is_none() && function.history.is_empty());
    let drops_markers = unroller.is_some();
    let variables =
        Variables { plan: &plan, current: SideTable::new(&plan.parts, None), contents: Contents::default() };
    let mut pass = Promotion { variables, unroller, drops_markers, wants_another_round: plan.has_patched };
    let function = rewrite(pool, function, fast_math, &mut pass);
    if let Some(unroller) = pass.unroller {
        unroller.finish(diagnostics)?;
    }
    Ok(Outcome { function, wants_another_round: pass.wants_another_round })
}

struct Promotion<'a> {
    variables: Variables<'a>,
    unroller: Option<Unroller>,
    drops_markers: bool,
    wants_another_round: bool,
}

impl<'f> Rewrite<'f> for Promotion<'_> {
    #[inline(always)]
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        match cx.old[value].op {
            _ if self.variables.plan.touches_variable(value) => self.variable_inst(cx, value),
            op if op.is_marker() && self.drops_markers => cx.define(value, &[cx.value(cx.old.args(value)[0])]),
            _ => _ = cx.copy(value),
        }
    }

    fn region(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        match self.unroller.as_mut().and_then(|unroller| unroller.iterations(cx, value)) {
            Some(count) => cx.peel_loop(self, value, count),
            None => cx.copy_region(self, value),
        }
    }

    fn carried(&mut self, region: RegionId, state: &mut Values) {
        state.extend(self.variables.plan.assigned[region].iter().map(|&part| self.variables.current(part)));
    }

    fn resume(&mut self, region: RegionId, state: &[Value]) {
        for (&part, &value) in self.variables.plan.assigned[region].iter().zip(state) {
            self.variables.set(part, value);
        }
    }

    fn take_assignments(&mut self) -> Vec<Assignment> {
        self.variables.contents.take()
    }
}

impl Promotion<'_> {
    #[inline(never)]
    fn variable_inst(&mut self, cx: &mut Rewriter, value: Value) {
        let (plan, args) = (self.variables.plan, cx.old.args(value));
        match cx.old[value].op {
            op @ Op::Local(_) => {
                let variable = plan.variable(value).expect("every local is planned");
                if !cx.old.history.is_empty() {
                    self.variables.contents.watch(cx.b.pool, plan, value, variable, 0);
                }
                self.variables.declare(&mut cx.b, op, variable);
                cx.define(value, &[]);
            }
            Op::Access => cx.define(value, &[]),
            Op::Load => {
                let (variable, path) = self.path(cx, args[0]);
                let loaded = self.variables.load(&mut cx.b, variable, &path);
                cx.define(value, &[loaded]);
            }
            Op::Store => {
                let ((variable, path), stored) = (self.path(cx, args[0]), cx.value(args[1]));
                self.variables.store(&mut cx.b, variable, &path, stored);
            }
            _ => {
                let args: Values = args.iter().map(|&arg| self.escaping(cx, arg)).collect();
                let new = cx.copy_with(value, &args);
                cx.define(value, &[new]);
            }
        }
    }

    /// The variable that an old pointer points into, and the new indices that lead there.
    fn path(&mut self, cx: &Rewriter, pointer: Value) -> (PartId, Values) {
        let (root, mut indices) = cx.old.pointer_path(pointer);
        for index in &mut indices {
            let old = std::mem::replace(index, cx.value(*index));
            self.wants_another_round |= cx.old.constant(old).is_none() && cx.b.as_number(*index).is_some();
        }
        (self.variables.plan.variable(root).expect("the pointer is into a variable"), indices)
    }

    fn escaping(&mut self, cx: &mut Rewriter, arg: Value) -> Value {
        if !self.variables.plan.points_into_variable(arg) {
            return cx.value(arg);
        }
        let (variable, path) = self.path(cx, arg);
        let (part, rest) = self.variables.descend(&cx.b, variable, &path);
        self.variables.pointer(&mut cx.b, part, rest)
    }
}

struct Variables<'a> {
    plan: &'a Plan,
    /// For a part in memory, the pointer to it.
    current: SideTable<Part, Option<Value>>,
    contents: Contents,
}

impl Variables<'_> {
    fn current(&self, part: PartId) -> Value {
        self.current[part].expect("a variable is declared before it is used")
    }

    #[inline]
    fn set(&mut self, part: PartId, value: Value) {
        self.current[part] = Some(value);
        self.contents.note(part, value);
    }

    fn declare(&mut self, b: &mut Builder, local: Op, part: PartId) {
        let ty = self.plan.parts[part].ty;
        match &self.plan.parts[part].representation {
            Representation::Value => self.set(part, b.undef(ty)),
            Representation::Memory => {
                let pointer = b.pool.pointer(Space::Local, ty);
                self.set(part, b.emit(local, pointer, &[]));
            }
            Representation::Split(children) => children.iter().for_each(|&child| self.declare(b, local, child)),
            Representation::Patched(fields) => {
                self.set(part, b.undef(ty));
                fields.iter().for_each(|&(_, child)| self.declare(b, local, child));
            }
        }
    }

    /// Follows the constant start of a path through split parts.
    fn descend<'p>(&self, b: &Builder, mut part: PartId, mut path: &'p [Value]) -> (PartId, &'p [Value]) {
        while let [index, rest @ ..] = path
            && let Some(child) = self.plan.parts[part].representation.child(|| b.as_number(*index).map(Number::bits))
        {
            (part, path) = (child, rest);
        }
        (part, path)
    }

    fn pointer(&self, b: &mut Builder, part: PartId, path: &[Value]) -> Value {
        path.iter().fold(self.current(part), |pointer, &index| b.access(pointer, index))
    }

    fn load(&self, b: &mut Builder, variable: PartId, path: &[Value]) -> Value {
        let (part, path) = self.descend(b, variable, path);
        let whole = match &self.plan.parts[part].representation {
            Representation::Value => self.current(part),
            Representation::Memory => {
                let pointer = self.pointer(b, part, path);
                return b.load(pointer);
            }
            Representation::Split(children) => {
                let parts: Values = children.iter().map(|&child| self.load(b, child, &[])).collect();
                b.construct(self.plan.parts[part].ty, &parts)
            }
            Representation::Patched(fields) => fields.iter().fold(self.current(part), |whole, &(index, child)| {
                let field = self.load(b, child, &[]);
                b.patch(whole, index, field)
            }),
        };
        path.iter().fold(whole, |composite, &index| part_at(b, composite, index))
    }

    fn store(&mut self, b: &mut Builder, variable: PartId, path: &[Value], value: Value) {
        let (part, path) = self.descend(b, variable, path);
        match &self.plan.parts[part].representation {
            Representation::Value => self.set(part, replace_at(b, self.current(part), path, value)),
            Representation::Memory => {
                let pointer = self.pointer(b, part, path);
                b.store(pointer, value);
            }
            Representation::Split(children) => {
                let whole = if path.is_empty() { value } else { self.load(b, part, &[]) };
                let whole = replace_at(b, whole, path, value);
                for (index, &child) in (0..).zip(children) {
                    let piece = b.extract(whole, index);
                    self.store(b, child, &[], piece);
                }
            }
            Representation::Patched(fields) => {
                debug_assert!(path.is_empty(), "every field that a path leads to has a part");
                self.set(part, value);
                for &(index, child) in fields {
                    let piece = b.extract(value, index);
                    self.store(b, child, &[], piece);
                }
            }
        }
    }
}

fn part_at(b: &mut Builder, composite: Value, index: Value) -> Value {
    match b.as_number(index) {
        Some(index) => b.extract(composite, index.bits() as u32),
        None => b.extract_dynamic(composite, index),
    }
}

/// A copy of `whole` with `value` at the end of `path`.
fn replace_at(b: &mut Builder, whole: Value, path: &[Value], value: Value) -> Value {
    let &[index, ref rest @ ..] = path else { return value };
    if b.type_of(whole).is_vector() {
        return b.insert_dynamic(whole, index, value);
    }
    if let Some(index) = b.as_number(index).map(|index| index.bits() as u32) {
        let old = b.extract(whole, index);
        let new = replace_at(b, old, rest, value);
        return b.insert(whole, index, new);
    }
    let mut parts = b.parts(whole);
    for (position, part) in (0..).zip(&mut parts) {
        let position = b.int(b.type_of(index), position);
        let (is_here, new) = (b.compare(CompareOp::Eq, index, position), replace_at(b, *part, rest, value));
        *part = b.select(is_here, new, *part);
    }
    b.construct(b.type_of(whole), &parts)
}
