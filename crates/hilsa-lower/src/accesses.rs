//! Which variables an expression or a function may read and write.

use std::rc::Rc;

use hilsa_core::op::{HitOp, RayQueryOp, StageOp};
use hilsa_core::stack;
use hilsa_sema::builtins::{BufferMethod, Lowering};
use hilsa_sema::{ExprId, ExprKind, FunctionId, GlobalId, LocalId, Passing, Program, Storage};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::context::Context;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Local(LocalId),
    Global(GlobalId),
    This,
}

/// A variable, or the field that these slots lead to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Path {
    variable: Variable,
    slots: SmallVec<[u32; 4]>,
}

impl Path {
    /// The smallest that holds a place, if that is in a variable.
    fn of(program: &Program, mut place: ExprId) -> Option<Self> {
        let mut slots = SmallVec::<[u32; 4]>::new();
        let variable = loop {
            place = match program[place].kind {
                ExprKind::Local(local) => break Variable::Local(local),
                ExprKind::Global(global) => break Variable::Global(global),
                ExprKind::This => break Variable::This,
                ExprKind::Field { base, slot } | ExprKind::BitField { base, slot, .. } => {
                    slots.push(slot);
                    base
                }
                ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Reinterpret(base) => {
                    slots.clear();
                    base
                }
                _ => return None,
            };
        };
        slots.reverse();
        Some(Self { variable, slots })
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.variable == other.variable && self.slots.iter().zip(&other.slots).all(|(a, b)| a == b)
    }
}

/// Of a function that reaches more, none is listed, so that a long chain of calls takes linear time.
const MAX_PATHS: usize = 128;

/// Leaves out the globals that nothing writes. Whatever is written counts as read too.
#[derive(Default)]
pub struct Accesses {
    reads: FxHashSet<Path>,
    writes: FxHashSet<Path>,
    is_incomplete: bool,
}

impl Accesses {
    pub fn touches(&self, variable: Variable) -> bool {
        self.is_incomplete || self.reads.iter().any(|path| path.variable == variable)
    }

    /// A variable that one of the two writes and the other uses.
    pub fn conflict(&self, other: &Self) -> Option<Variable> {
        let written = [(self, other), (other, self)].into_iter().flat_map(|(writer, reader)| {
            writer.writes.iter().filter(|&path| reader.reads.iter().any(|read| read.overlaps(path)))
        });
        written.map(|path| path.variable).min()
    }

    pub fn absorb(&mut self, other: Self) {
        self.reads.extend(other.reads);
        self.writes.extend(other.writes);
        self.is_incomplete |= other.is_incomplete;
    }

    fn write(&mut self, path: Option<Path>) {
        self.reads.extend(path.clone());
        self.writes.extend(path);
    }
}

impl Context<'_> {
    /// What a call reaches without being given it as an argument: globals, and a method's object.
    pub fn accesses_of(&mut self, function: FunctionId) -> Rc<Accesses> {
        if let Some(known) = self.accesses.get(&function) {
            return known.clone();
        }
        let roots = self.program.outermost_expressions(function).collect();
        let mut all = stack::with_room(stack::STEP_BYTES, || self.accesses_in(roots));
        for paths in [&mut all.reads, &mut all.writes] {
            paths.retain(|path| !matches!(path.variable, Variable::Local(_)));
        }
        if all.reads.len() > MAX_PATHS {
            all = Accesses { is_incomplete: true, ..Accesses::default() };
        }
        self.accesses.entry(function).or_insert(Rc::new(all)).clone()
    }

    pub fn accesses_in(&mut self, mut pending: Vec<ExprId>) -> Accesses {
        let (program, mut all, mut lazy_statics) = (self.program, Accesses::default(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if let Some(path) = Path::of(program, id) {
                pending.extend(indices(program, id));
                match path.variable {
                    // Its initializer runs inside the function.
                    Variable::Global(global) if program[global].storage == Storage::LazyStatic => {
                        pending.extend(program[global].initializer.filter(|_| lazy_statics.insert(global)));
                    }
                    Variable::Global(global) if !program[global].is_written => continue,
                    _ => {}
                }
                all.reads.insert(path);
                continue;
            }
            let mut operands = program.operands(id);
            match program[id].kind {
                ExprKind::Assign { target, .. }
                | ExprKind::Update { target, .. }
                | ExprKind::Output { place: target, .. } => {
                    all.write(Path::of(program, target));
                }
                ExprKind::Builtin(call, _) if changes_first_operand(call.lowering()) => {
                    all.write(Path::of(program, operands[0]))
                }
                ExprKind::Call(callee, _) => {
                    let object = program[callee].this.and_then(|_| Path::of(program, operands[0]));
                    self.add_call(&mut all, callee, object.as_ref(), &operands);
                    if object.is_some() {
                        pending.extend(indices(program, operands.remove(0)));
                    }
                }
                _ => {}
            }
            pending.extend(operands);
        }
        all
    }

    fn add_call(&mut self, all: &mut Accesses, callee: FunctionId, object: Option<&Path>, operands: &[ExprId]) {
        let (program, inner) = (self.program, self.accesses_of(callee));
        let seen_from_caller = |path: &Path| match path.variable {
            Variable::This => {
                object.map(|object| Path { slots: [&object.slots[..], &path.slots].concat().into(), ..*object })
            }
            _ => Some(path.clone()),
        };
        all.is_incomplete |= inner.is_incomplete;
        all.reads.extend(inner.reads.iter().filter_map(seen_from_caller));
        all.writes.extend(inner.writes.iter().filter_map(seen_from_caller));
        for (&operand, parameter) in operands.iter().rev().zip(program[callee].parameters.iter().rev()) {
            if parameter.passing == Passing::Reference {
                all.write(Path::of(program, operand));
            }
        }
    }
}

/// The subscripts on the way to a place.
fn indices(program: &Program, place: ExprId) -> impl Iterator<Item = ExprId> {
    let outer = |&id: &ExprId| program.operands(id).first().copied();
    std::iter::successors(Some(place), outer).filter_map(|id| program.operands(id).get(1).copied())
}

pub fn changes_first_operand(lowering: Lowering) -> bool {
    use BufferMethod::{Append, Consume, Decrement, Increment, Step};
    matches!(
        lowering,
        Lowering::Atomic(_)
            | Lowering::RayQuery(RayQueryOp::Proceed)
            | Lowering::Stage(StageOp::Hit(HitOp::SetShaderTableIndex))
            | Lowering::Buffer(Append | Consume | Decrement | Increment | Step)
    )
}
