//! The states of one function, and how a builder records them.

use hilsa_core::{Arena, Id};
use smallvec::SmallVec;

use super::{Context, DebugInfo, Detail, ScopeId, VariableId};
use crate::{Builder, ConstId, Function, Op, Pool, Space, Value};

/// A larger array or struct is not taken apart for the sake of its variable.
const MAX_KEPT_COMPONENTS: u32 = 256;

pub type StateId = Id<State>;

/// Empty without debug information.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub states: Arena<State>,
    /// The one that the next builds on.
    pub(super) latest: Option<StateId>,
    /// The first context of the function, or of the one that it is a copy of. It outlasts all code that had a state.
    pub(super) opening: Option<Context>,
}

/// What holds each variable at a point of the source: as in an earlier state, but for one change.
///
/// Where paths part or meet, whatever differs between them is bound anew. So it does not matter along which of them
/// the earlier states lie.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub previous: Option<StateId>,
    /// `None` in code that belongs to whatever calls it, such as a static's initializer.
    pub context: Option<Context>,
    pub change: Change,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    None,
    Bind(Binding),
    /// The scope's variables have no values any more.
    Leave(ScopeId),
}

/// The `count` components of a variable from `first` on are those of `origin` from `skip` on.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub variable: VariableId,
    pub first: u32,
    pub count: u32,
    pub origin: Origin,
    pub skip: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Unavailable,
    Constant(ConstId),
    Value(Value),
    /// Whatever the variable behind this pointer holds at the time.
    Memory(Value),
    /// Whatever this cell holds at the time.
    Cell(VariableId),
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// The context of the function itself, if it is described.
    pub fn root(&self, debug: &DebugInfo) -> Option<Context> {
        debug.enclosing(self.opening?).last()
    }

    /// The values and pointers that hold a variable at some point.
    pub fn holders(&self) -> impl Iterator<Item = Value> {
        self.states.values().iter().filter_map(|state| match state.change {
            Change::Bind(Binding { origin: Origin::Value(value) | Origin::Memory(value), .. }) => Some(value),
            _ => None,
        })
    }

    /// Lets variables follow values that are replaced by equal ones in place.
    pub fn replace_values(&mut self, replacement: impl Fn(Value) -> Value) {
        for state in self.states.values_mut() {
            if let Change::Bind(Binding { origin: Origin::Value(value), .. }) = &mut state.change {
                *value = replacement(*value);
            }
        }
    }

    pub(super) fn context(&self) -> Option<Context> {
        self.states[self.latest?].context
    }
}

pub(super) type Bindings = SmallVec<[Binding; 4]>;

impl Binding {
    pub(super) fn with(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The share of this binding that lies in `count` components of its origin from `start` on, if `part` holds those.
    pub(super) fn share(self, start: u32, count: u32, part: Origin) -> Option<Self> {
        let (from, to) = (self.skip.max(start), (self.skip + self.count).min(start + count));
        let first = self.first + (from - self.skip);
        (from < to).then(|| Self { first, count: to - from, origin: part, skip: from - start, ..self })
    }

    /// Divides a binding among values that are laid end to end.
    pub(super) fn among(self, pool: &Pool, function: &Function, parts: &[Value]) -> Bindings {
        let (mut shares, mut start) = (Bindings::new(), 0);
        for &part in parts {
            let count = pool.component_count(function[part].ty).unwrap_or(0);
            if let Some(share) = self.share(start, count, Origin::Value(part)) {
                shares.push(share);
            }
            start += count;
        }
        if start < self.skip + self.count { [self.with(Origin::Unavailable)][..].into() } else { shares }
    }

    /// Says the same without `value`, which is gone. That can be done if it only moved components about.
    pub(super) fn without(self, pool: &Pool, function: &Function, value: Value) -> Bindings {
        let (ty, args) = (function[value].ty, function.args(value));
        let operand = |position: usize| Origin::Value(args[position]);
        let from = |shift: u32, share: Self| Self { skip: share.skip + shift, ..share };
        let width =
            |value: Value| Some(function[value].ty.component()).filter(|it| it.is_integer()).map(|it| it.bits());
        let one = |binding: Self| Bindings::from_slice(&[binding]);
        match function[value].op {
            Op::Const(constant) => one(self.with(Origin::Constant(constant))),
            Op::Construct => self.among(pool, function, args),
            Op::Extract(index) if pool.is_numeric(function[args[0]].ty) => {
                one(from(pool.components_before(function[args[0]].ty, index), self.with(operand(0))))
            }
            Op::Insert(lane) if ty.is_vector() => {
                let after = self.share(lane + 1, ty.lanes().into(), operand(0)).map(|share| from(lane + 1, share));
                [self.share(0, lane, operand(0)), self.share(lane, 1, operand(1)), after]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            Op::Shuffle(picks) => {
                let first_lanes = u32::from(function[args[0]].ty.lanes());
                let of_lane = |(lane, pick): (u32, u8)| {
                    let (source, pick) =
                        u32::from(pick).checked_sub(first_lanes).map_or((0, pick.into()), |it| (1, it));
                    Some(from(pick, self.share(lane, 1, operand(source))?))
                };
                (0..ty.lanes().into()).zip(picks).filter_map(of_lane).collect()
            }
            Op::Convert if width(value).is_some() && width(value) == width(args[0]) => one(self.with(operand(0))),
            op if op.is_marker() => one(self.with(operand(0))),
            _ => one(self.with(Origin::Unavailable)),
        }
    }
}

impl Builder<'_> {
    /// The scope that code is being built in, if variables are described.
    pub fn context(&self) -> Option<Context> {
        self.function.history.context()
    }

    /// Starts a state, which new instructions get.
    pub fn record(&mut self, context: Option<Context>, change: Change) {
        let history = &mut self.function.history;
        history.opening = history.opening.or(context);
        history.latest = Some(history.states.push(State { previous: history.latest, context, change }));
        self.location.state = history.latest;
    }

    /// Says that `origin` holds all of a variable from here on.
    pub fn bind(&mut self, variable: VariableId, origin: Origin) {
        let count = self.pool.debug.variables[variable].components;
        self.record_binding(self.context(), Binding { variable, first: 0, count, origin, skip: 0 });
    }

    /// Builds code that has no place among the states, since it does not stand where its source does.
    pub(crate) fn out_of_order<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let state = self.location.state.take();
        let result = build(self);
        self.location.state = state;
        result
    }

    pub(super) fn record_binding(&mut self, context: Option<Context>, binding: Binding) {
        let binding = match binding.origin {
            Origin::Value(value) => match self.function.constant(value) {
                Some(constant) => binding.with(Origin::Constant(constant)),
                None if !self.can_see(value) || !self.is_reachable() => binding.with(Origin::Unavailable),
                None if self.keeps_parts(value) => {
                    let parts = self.out_of_order(|b| b.parts(value));
                    let shares = binding.among(self.pool, &self.function, &parts);
                    return shares.into_iter().for_each(|share| self.record_binding(context, share));
                }
                None => binding,
            },
            Origin::Memory(pointer) => self.rooted(binding, pointer).unwrap_or(binding.with(Origin::Unavailable)),
            _ => binding,
        };
        self.record(context, Change::Bind(binding));
    }

    /// Only numbers can be kept for a debugger, since no array or struct outlasts optimisation.
    fn keeps_parts(&self, value: Value) -> bool {
        let ty = self.type_of(value);
        let is_small = || self.pool.component_count(ty).is_some_and(|count| count <= MAX_KEPT_COMPONENTS);
        self.pool.debug.detail == Detail::Complete
            && self.pool.is_aggregate(ty)
            && (self.function[value].op == Op::Construct || is_small())
    }

    /// The same binding in terms of a whole variable, if the pointer leads to a fixed part of one.
    fn rooted(&self, mut binding: Binding, pointer: Value) -> Option<Binding> {
        let (root, indices) = self.function.pointer_path(pointer);
        let (Space::Local | Space::Private, mut ty) = self.pool.pointee(self.type_of(root)) else { return None };
        self.pool.component_count(ty)?;
        for index in indices {
            let index =
                u32::try_from(self.as_number(index)?.bits()).ok().filter(|&it| Some(it) < self.pool.part_count(ty))?;
            binding.skip += self.pool.components_before(ty, index);
            ty = self.pool.part(ty, index);
        }
        Some(binding.with(Origin::Memory(root)))
    }
}
