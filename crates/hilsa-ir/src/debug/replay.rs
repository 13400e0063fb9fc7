//! Carries states from a function to its copy, in terms of the copy's values.
//!
//! A state is translated when the first instruction that has it is copied, by which time its values have been. Where
//! an instruction's state lies behind the last one's, as in the next iteration of an unrolled loop, translation starts
//! again from a checkpoint.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history::Bindings;
use super::{Binding, CallId, Change, Context, InlinedCall, Origin, ScopeId, StateId, Variable, VariableId, Witnesses};
use crate::{Builder, Function, Op, Type, Value, Values};

/// What a pass that dissolves the variable `local` of the old function says of a part of it.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub local: Value,
    /// The part's components.
    pub first: u32,
    pub count: u32,
    /// In the new function.
    pub origin: Origin,
    pub skip: u32,
}

#[derive(Clone, Copy)]
struct Checkpoint {
    old: Option<StateId>,
    new: Option<StateId>,
    /// How many of the assignments the new state has.
    assignments: usize,
}

pub(crate) struct Replay {
    /// Each is an earlier state of the next, and the last is that of the latest instruction.
    checkpoints: Vec<Checkpoint>,
    /// The call being inlined, and the context of code that has none.
    call: Option<CallId>,
    outer: Option<Context>,
    /// The old locals that some variable names, each with its cell once it has one.
    cells: FxHashMap<Value, Option<VariableId>>,
    assignments: Vec<Binding>,
    pub(crate) witnesses: Option<Witnesses>,
    /// The scopes that end, and the components that are bound again, before the next instruction.
    ending: FxHashSet<ScopeId>,
    rebound: FxHashSet<(VariableId, u32, u32)>,
    /// The changes up to the next instruction that leave a trace, the last first.
    changes: Vec<Change>,
}

impl Replay {
    /// For copying `old` to where the builder is, which is a call if the builder is inside a function.
    pub(crate) fn new(b: &mut Builder, old: &Function) -> Option<Box<Self>> {
        b.function.history.opening = b.function.history.opening.or(old.history.opening);
        let states = old.history.states.values();
        states.first()?;
        let (outer, own) = (b.context(), states.iter().find_map(|state| state.context));
        // The wrapper of an entry point is in the scope of the function that it calls.
        let call = match outer.zip(own) {
            Some((caller, own)) if caller.scope != own.scope => {
                Some(b.pool.debug.calls.push(InlinedCall { span: b.location.span, caller }))
            }
            _ => outer.and_then(|outer| outer.call),
        };
        let locals = old.history.holders().filter(|&value| matches!(old[value].op, Op::Local(_)));
        Some(Box::new(Self {
            checkpoints: vec![Checkpoint { old: None, new: b.function.history.latest, assignments: 0 }],
            call,
            outer,
            cells: locals.map(|local| (local, None)).collect(),
            assignments: Vec::new(),
            witnesses: None,
            ending: FxHashSet::default(),
            rebound: FxHashSet::default(),
            changes: Vec::new(),
        }))
    }

    /// The old state that has been reached.
    pub(crate) fn position(&self) -> Option<StateId> {
        self.checkpoints.last().and_then(|checkpoint| checkpoint.old)
    }

    /// Forgets the translation of all states after `position`.
    #[inline]
    pub(crate) fn rewind(&mut self, b: &mut Builder, position: Option<StateId>) {
        if self.position() > position {
            self.go_back(b, position);
        }
    }

    fn go_back(&mut self, b: &mut Builder, position: Option<StateId>) {
        self.checkpoints.truncate(self.checkpoints.partition_point(|checkpoint| checkpoint.old <= position));
        let checkpoint = *self.checkpoints.last().expect("the start is before every state");
        b.function.history.latest = checkpoint.new;
        // Dissolved memory does not go back: it holds what was last stored.
        let mut undone = self.assignments.split_off(checkpoint.assignments);
        let mut seen = FxHashSet::default();
        undone.reverse();
        undone.retain(|binding| seen.insert((binding.variable, binding.first)));
        undone.into_iter().for_each(|binding| self.assign_cell(b, binding));
    }

    pub(crate) fn assign(&mut self, b: &mut Builder, old: &Function, assignment: Assignment) {
        let Assignment { local, first, count, origin, skip } = assignment;
        if let Some(variable) = self.cell(b, old, local) {
            self.assign_cell(b, Binding { variable, first, count, origin, skip });
        }
    }

    fn assign_cell(&mut self, b: &mut Builder, binding: Binding) {
        b.record_binding(b.context(), binding);
        self.assignments.push(binding);
        self.update_checkpoint(b);
    }

    /// Counts what has been recorded since the last checkpoint, such as an inlined call, as part of it.
    pub(crate) fn update_checkpoint(&mut self, b: &Builder) {
        let last = self.checkpoints.last_mut().expect("the start stays");
        (last.new, last.assignments) = (b.function.history.latest, self.assignments.len());
    }

    fn cell(&mut self, b: &mut Builder, old: &Function, local: Value) -> Option<VariableId> {
        let cell = self.cells.get_mut(&local)?;
        if cell.is_none() {
            let components = b.pool.component_count(b.pool.pointee(old[local].ty).1)?;
            *cell = Some(b.pool.debug.variables.push(Variable { components, declaration: None }));
        }
        *cell
    }

    /// Makes the builder's state that of the old `target`. `lookup` gives what an old value has become.
    pub(crate) fn advance(
        &mut self,
        b: &mut Builder,
        old: &Function,
        target: StateId,
        lookup: &dyn Fn(Value) -> Option<Values>,
    ) {
        if self.position() != Some(target) {
            self.find_changes(b, old, target);
        }
        let own = old.history.states[target].context;
        let context = own.map(|own| Context { call: own.call.or(self.call), ..own }).or(self.outer);
        while let Some(change) = self.changes.pop() {
            match change {
                Change::Bind(binding) => self.translate(b, old, context, binding, lookup),
                other => {
                    if let (Change::Leave(scope), Some(witnesses)) = (other, &mut self.witnesses) {
                        witnesses.leave(b, scope);
                    }
                    b.record(context, other);
                }
            }
        }
        if b.context() != context || b.function.history.latest.is_none() {
            b.record(context, Change::None);
        }
        if self.position() != Some(target) {
            self.checkpoints.push(Checkpoint { old: Some(target), new: None, assignments: 0 });
        }
        self.update_checkpoint(b);
        b.location.state = b.function.history.latest;
    }

    /// Translates the states that follow the last instruction.
    pub(crate) fn finish(&mut self, b: &mut Builder, old: &Function, lookup: &dyn Fn(Value) -> Option<Values>) {
        old.history.latest.into_iter().for_each(|last| self.advance(b, old, last, lookup));
    }

    /// Goes back to a checkpoint before `target`, and lists the changes from there.
    fn find_changes(&mut self, b: &mut Builder, old: &Function, target: StateId) {
        let mut next = Some(target);
        loop {
            self.rewind(b, next);
            let Some(state) = next.filter(|_| next != self.position()).map(|id| old.history.states[id]) else {
                break;
            };
            // Most runs have one change, which then hides none.
            let is_alone = self.changes.is_empty() && state.previous == self.position();
            let matters = match state.change {
                Change::None => false,
                _ if is_alone => true,
                Change::Leave(scope) => self.ending.insert(scope),
                Change::Bind(Binding { variable, first, count, .. }) => {
                    let scope = b.pool.debug.variables[variable].declaration.as_ref().and_then(|it| it.scope);
                    scope.is_none_or(|scope| !self.ending.contains(&scope))
                        && self.rebound.insert((variable, first, count))
                }
            };
            if matters {
                self.changes.push(state.change);
            }
            next = state.previous;
        }
        self.ending.clear();
        self.rebound.clear();
    }

    fn record(&mut self, b: &mut Builder, context: Option<Context>, binding: Binding) {
        match &mut self.witnesses {
            Some(witnesses) => witnesses.record(b, context, binding),
            None => b.record_binding(context, binding),
        }
    }

    fn translate(
        &mut self,
        b: &mut Builder,
        old: &Function,
        context: Option<Context>,
        binding: Binding,
        lookup: &dyn Fn(Value) -> Option<Values>,
    ) {
        let (mut first, mut pending) = (Some(binding), Bindings::new());
        while let Some(binding) = first.take().or_else(|| pending.pop()) {
            match binding.origin {
                Origin::Value(value) => match lookup(value) {
                    Some(new) => {
                        for &share in binding.among(b.pool, &b.function, &new).as_slice() {
                            self.record(b, context, share);
                        }
                    }
                    None => pending.extend(binding.without(b.pool, old, value)),
                },
                Origin::Memory(pointer) => {
                    let origin = match lookup(pointer).as_deref() {
                        Some(&[new]) if matches!(b.pool.ty(b.type_of(new)), Type::Pointer(..)) => {
                            Some(Origin::Memory(new))
                        }
                        Some([]) => self.cell(b, old, pointer).map(Origin::Cell),
                        _ => None,
                    };
                    b.record_binding(context, binding.with(origin.unwrap_or(Origin::Unavailable)));
                }
                _ => self.record(b, context, binding),
            }
        }
    }
}
