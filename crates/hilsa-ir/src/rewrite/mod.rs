//! Copies a function through a [`Builder`], letting a pass replace each instruction on the way.
//!
//! An old value stands for any number of new ones, so a pass may take values apart. Regions and exits are copied for
//! the pass, and carry whatever their values now stand for.

mod loops;
mod states;

use hilsa_core::SideTable;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::debug::{Assignment, Detail, Replay, Witnesses};
use crate::{
    BlockId, Builder, Exit, ExitKind, Function, Inst, Location, Op, Pool, Region, RegionId, RegionKind, Scope, ScopeId,
    TypeId, Value, Values,
};

/// A pass over a function that lives for `'f`. Every method has a default that changes nothing.
pub trait Rewrite<'f>: Sized {
    /// Whether the function is to return in one place only, at its end.
    const MERGES_RETURNS: bool = false;
    /// Whether, with complete debug information, each scalar that a variable is given gets an [`Op::Witness`] there.
    const ADDS_WITNESSES: bool = false;

    /// Builds what `value` becomes and [defines](Rewriter::define) it. Its operands have been through here already,
    /// the floating ones too. The builder has its location and flags.
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        cx.copy(value);
    }

    /// The same for an instruction that runs a region.
    fn region(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        cx.copy_region(self, value);
    }

    /// About how many instructions the pass makes of `old`.
    fn expected_size(&self, old: &Function) -> usize {
        old.insts.len()
    }

    /// What the function returns, given the new values of its old result.
    fn result(&mut self, b: &mut Builder, values: &[Value]) -> Option<Value> {
        Some(b.function.result).filter(|&ty| ty != TypeId::VOID).map(|ty| b.construct(ty, values))
    }

    /// The state of the pass's own that the old `region` may change. Every way into and out of it carries that.
    fn carried(&mut self, _region: RegionId, _state: &mut Values) {}

    /// Takes up the state that has been carried to the start of one of the region's blocks, or past its end.
    fn resume(&mut self, _region: RegionId, _state: &[Value]) {}

    /// What has come to hold the parts of dissolved variables since the last call. Only a debugger wants to know, and
    /// is told that a variable is unavailable if the pass says nothing.
    fn take_assignments(&mut self) -> Vec<Assignment> {
        Vec::new()
    }
}

/// Rewrites a whole function. `fast_math` is the builder's.
pub fn rewrite<'f, P: Rewrite<'f>>(pool: &mut Pool, old: &'f Function, fast_math: bool, pass: &mut P) -> Function {
    let mut b = Builder::new(pool, old.blank(pass.expected_size(old)));
    b.fast_math = fast_math;
    let returns_early = || old.blocks.iter().any(|(id, block)| id != old.body && block.exit.kind == ExitKind::Return);
    let scope = (P::MERGES_RETURNS && returns_early()).then(|| b.begin_scope());
    let mut frame = Frame::new(&mut b, old, None, scope);
    if P::ADDS_WITNESSES && b.pool.debug.detail == Detail::Complete {
        frame.replay.iter_mut().for_each(|replay| replay.witnesses = Some(Witnesses::default()));
    }
    let mut cx = Rewriter { old, b, frame, lists: Vec::new() };
    cx.copy_block(pass, old.body);
    if scope.is_some() {
        let values = cx.b.end();
        if cx.b.is_reachable() {
            cx.return_(pass, &values);
        }
    }
    cx.b.finish()
}

pub struct Rewriter<'f, 'p> {
    /// The function being read: while a call is being inlined, the callee.
    pub old: &'f Function,
    pub b: Builder<'p>,
    frame: Frame,
    lists: Vec<Value>,
}

/// What has become of one function's values and regions.
struct Frame {
    values: SideTable<Inst, Option<Replacement>>,
    regions: SideTable<Region, Option<Target>>,
    call: Option<Call>,
    /// What a return breaks from, if it is not to be a return or simply the end of an inlined body.
    return_scope: Option<RegionId>,
    /// That of the call being inlined, if any.
    scope: Option<ScopeId>,
    /// The copies, within `scope`, of the calls that had been inlined into the callee before.
    nested_scopes: FxHashMap<ScopeId, ScopeId>,
    /// `None` without debug information.
    replay: Option<Box<Replay>>,
}

#[derive(Clone, Copy)]
enum Replacement {
    One(Value),
    /// A range of the rewriter's `lists`.
    Several(u32, u32),
}

struct Call {
    args: SmallVec<[Option<Replacement>; 4]>,
    result: Values,
}

type Widths = SmallVec<[u32; 4]>;

#[derive(Clone)]
struct Target {
    new: RegionId,
    /// While a loop is being peeled or rotated, the scope of the current iteration.
    iteration: Option<RegionId>,
    /// How many new values stand for each result.
    widths: Widths,
}

impl Frame {
    fn new(b: &mut Builder, function: &Function, call: Option<Call>, return_scope: Option<RegionId>) -> Self {
        let (values, regions) = (SideTable::new(&function.insts, None), SideTable::new(&function.regions, None));
        let replay = Replay::new(b, function);
        Self { values, regions, call, return_scope, scope: None, nested_scopes: FxHashMap::default(), replay }
    }

    #[inline]
    fn lookup<'a>(&'a self, lists: &'a [Value], old: Value) -> Option<&'a [Value]> {
        Some(match self.values[old].as_ref()? {
            Replacement::One(new) => std::slice::from_ref(new),
            &Replacement::Several(start, end) => &lists[start as usize..end as usize],
        })
    }
}

impl<'f, 'p> Rewriter<'f, 'p> {
    /// The new values that an old one stands for.
    #[track_caller]
    pub fn values(&self, old: Value) -> &[Value] {
        self.lookup(old).expect("a value is defined before it is used")
    }

    /// The same, or `None` for a value that has not been reached.
    pub fn lookup(&self, old: Value) -> Option<&[Value]> {
        self.frame.lookup(&self.lists, old)
    }

    /// The one new value that an old one stands for.
    #[track_caller]
    pub fn value(&self, old: Value) -> Value {
        let values = self.values(old);
        debug_assert_eq!(values.len(), 1, "{:?} stands for several values", self.old[old].op);
        values[0]
    }

    /// The new values of each of an old instruction's operands, beside the builder that will use them.
    #[inline]
    pub fn operands(&mut self, old: Value) -> (SmallVec<[&[Value]; 4]>, &mut Builder<'p>) {
        let mut operands = SmallVec::new();
        for &arg in self.old.args(old) {
            operands.push(self.frame.lookup(&self.lists, arg).expect("a value is defined before it is used"));
        }
        (operands, &mut self.b)
    }

    /// The new values of an old instruction's operands, end to end.
    pub fn args(&self, old: Value) -> Values {
        self.all(self.old.args(old))
    }

    #[inline]
    pub fn define(&mut self, old: Value, new: &[Value]) {
        self.frame.values[old] = Some(if let &[one] = new {
            Replacement::One(one)
        } else {
            self.lists.extend_from_slice(new);
            Replacement::Several((self.lists.len() - new.len()) as u32, self.lists.len() as u32)
        });
    }

    /// Copies an instruction as it is.
    pub fn copy(&mut self, old: Value) -> Value {
        let single = |arg| if let Some(Replacement::One(new)) = self.frame.values[arg] { Some(new) } else { None };
        let few = match *self.old.args(old) {
            [] => Some(([old; 2], 0)),
            [only] => single(only).map(|only| ([only; 2], 1)),
            [left, right] => single(left).zip(single(right)).map(|pair| (pair.into(), 2)),
            _ => None,
        };
        let new = match few {
            Some((args, count)) => self.copy_with(old, &args[..count]),
            None => self.copy_with(old, &self.args(old)),
        };
        self.define(old, &[new]);
        new
    }

    /// Builds an old instruction again on other operands, without defining it.
    #[inline(always)]
    pub fn copy_with(&mut self, old: Value, args: &[Value]) -> Value {
        match self.old[old] {
            // A pointer that came as an argument may be in another space than the parameter said.
            Inst { op: Op::Access, .. } if self.b.type_of(args[0]) != self.old[self.old.args(old)[0]].ty => {
                self.b.access(args[0], args[1])
            }
            Inst { op, ty, .. } => self.b.emit(op, ty, args),
        }
    }

    fn all(&self, old: &[Value]) -> Values {
        let mut new = Values::new();
        for &value in old {
            match self.values(value) {
                &[one] => new.push(one),
                several => several.iter().for_each(|&value| new.push(value)),
            }
        }
        new
    }

    /// Floating values are in no block, so each is defined where it is first used.
    #[inline(always)]
    fn define_floating(&mut self, pass: &mut impl Rewrite<'f>, operands: &[Value]) {
        for &operand in operands {
            if self.frame.values[operand].is_none() {
                self.first_use(pass, operand);
            }
        }
    }

    #[inline(never)]
    fn first_use(&mut self, pass: &mut impl Rewrite<'f>, value: Value) {
        match (self.old[value].op, &self.frame.call) {
            (Op::Param(index), Some(call)) => self.frame.values[value] = call.args[index as usize],
            (op, _) if op.is_floating() => pass.inst(self, value),
            _ => {}
        }
    }

    fn copy_block(&mut self, pass: &mut impl Rewrite<'f>, block: BlockId) {
        let block = &self.old.blocks[block];
        self.copy_insts(pass, &block.insts);
        self.copy_exit(pass, &block.exit);
    }

    fn copy_insts(&mut self, pass: &mut impl Rewrite<'f>, insts: &[Value]) {
        let old = self.old;
        for &value in insts {
            if !self.b.is_reachable() {
                return;
            }
            self.define_floating(pass, old.args(value));
            (self.b.location, self.b.flags) = (self.location_of(value), old[value].flags);
            if self.frame.replay.is_some() {
                self.copy_state(pass.take_assignments(), old[value].location.state);
            }
            match old[value].op {
                Op::Region(_) => pass.region(self, value),
                _ => pass.inst(self, value),
            }
        }
    }

    #[inline(never)]
    fn copy_exit(&mut self, pass: &mut impl Rewrite<'f>, exit: &Exit) {
        if !self.b.is_reachable() {
            return;
        }
        self.define_floating(pass, &exit.values);
        let mut values = self.all(&exit.values);
        match exit.kind {
            ExitKind::Break(region) => {
                pass.carried(region, &mut values);
                let widths = self.widths(&exit.values);
                let target = self.target(region);
                target.widths = widths;
                let new = target.new;
                self.b.break_(new, &values);
            }
            ExitKind::Continue(region) => {
                pass.carried(region, &mut values);
                match *self.target(region) {
                    Target { iteration: Some(scope), .. } => self.b.break_(scope, &values),
                    Target { new, .. } => self.b.continue_(new, &values),
                }
            }
            ExitKind::Return => match (self.frame.return_scope, &mut self.frame.call) {
                (Some(scope), _) => self.b.break_(scope, &values),
                (None, Some(call)) => call.result = values,
                (None, None) => self.return_(pass, &values),
            },
            ExitKind::Unreachable => self.b.unreachable(),
        }
    }

    fn return_(&mut self, pass: &mut impl Rewrite<'f>, values: &[Value]) {
        let value = pass.result(&mut self.b, values);
        self.b.return_(value);
    }

    fn target(&mut self, region: RegionId) -> &mut Target {
        self.frame.regions[region].as_mut().expect("an exit is inside its region")
    }

    /// Makes exits from the old `region` leave the `new` one.
    fn redirect(&mut self, region: RegionId, new: RegionId) {
        self.frame.regions[region] = Some(Target { new, iteration: None, widths: Widths::new() });
    }

    fn widths(&self, old: &[Value]) -> Widths {
        old.iter().map(|&value| self.values(value).len() as u32).collect()
    }

    /// Divides new values among a region's old results or parameters, and gives the rest to the pass.
    fn define_merged(
        &mut self,
        pass: &mut impl Rewrite<'f>,
        region: RegionId,
        old: &[Value],
        widths: &[u32],
        mut new: &[Value],
    ) {
        for (&value, &width) in old.iter().zip(widths) {
            let own;
            (own, new) = new.split_at(width as usize);
            self.define(value, own);
        }
        pass.resume(region, new);
    }

    /// Closes the new region that the old one's breaks leave.
    fn end(&mut self, pass: &mut impl Rewrite<'f>, region: RegionId) {
        let results = self.b.end();
        if self.b.is_reachable() {
            let widths = std::mem::take(&mut self.target(region).widths);
            self.define_merged(pass, region, &self.old.regions[region].results, &widths, &results);
        }
    }

    /// Copies a region with all its content.
    #[inline(never)]
    pub fn copy_region(&mut self, pass: &mut impl Rewrite<'f>, value: Value) {
        let Op::Region(id) = self.old[value].op else { panic!("not a region") };
        let (region, mut args) = (&self.old.regions[id], self.args(value));
        let mut entry_state = Values::new();
        pass.carried(id, &mut entry_state);
        match &region.kind {
            &RegionKind::Scope(body) => {
                let new = self.b.begin_scope();
                self.redirect(id, new);
                self.copy_block(pass, body);
            }
            &RegionKind::If { then, otherwise } => {
                let new = self.b.begin_if(args[0], region.hint);
                self.redirect(id, new);
                self.copy_block(pass, then);
                self.b.begin_otherwise();
                pass.resume(id, &entry_state);
                self.copy_block(pass, otherwise);
            }
            RegionKind::Switch { cases, default } => {
                let new = self.b.begin_switch(args[0], region.hint);
                self.redirect(id, new);
                for case in cases {
                    self.b.begin_case(&case.labels);
                    self.copy_block(pass, case.body);
                    pass.resume(id, &entry_state);
                }
                self.b.begin_otherwise();
                self.copy_block(pass, *default);
            }
            RegionKind::Loop { params, body } => {
                args.extend(entry_state);
                let (new, current) = self.b.begin_loop(region.hint, &args);
                self.redirect(id, new);
                self.define_merged(pass, id, params, &self.widths(self.old.args(value)), &current);
                self.copy_block(pass, *body);
            }
        }
        self.b.location = self.location_of(value);
        self.end(pass, id);
    }

    /// Copies the body of `callee` in place of the call `value`.
    #[inline(never)]
    pub fn inline(&mut self, pass: &mut impl Rewrite<'f>, value: Value, callee: &'f Function, returns_early: bool) {
        let args = self.old.args(value).iter().map(|&arg| self.frame.values[arg]).collect();
        let scope = returns_early.then(|| self.b.begin_scope());
        let mut frame = Frame::new(&mut self.b, callee, Some(Call { args, result: Values::new() }), scope);
        let call = self.location_of(value);
        frame.scope = Some(self.b.pool.scopes.push(Scope { callee: callee.span, call }));
        let caller = (std::mem::replace(&mut self.old, callee), std::mem::replace(&mut self.frame, frame));
        self.copy_block(pass, callee.body);
        self.copy_last_states();
        let call = self.frame.call.take().expect("the frame is the call's");
        (self.old, self.frame) = caller;
        self.frame.replay.iter_mut().for_each(|replay| replay.update_checkpoint(&self.b));
        let result = if returns_early { self.b.end() } else { call.result };
        self.define(value, &result);
    }

    /// The location that the copy of an old instruction gets, but for its state.
    pub fn location_of(&mut self, value: Value) -> Location {
        self.relocate(self.old[value].location)
    }

    fn relocate(&mut self, location: Location) -> Location {
        let scope = match (self.frame.scope, location.scope) {
            (Some(_), Some(nested)) => Some(self.copy_scope(nested)),
            (outer, own) => own.or(outer),
        };
        Location { span: location.span, scope, state: None }
    }

    #[cold]
    fn copy_scope(&mut self, id: ScopeId) -> ScopeId {
        if let Some(&known) = self.frame.nested_scopes.get(&id) {
            return known;
        }
        let old = self.b.pool.scopes[id];
        let call = self.relocate(old.call);
        let new = self.b.pool.scopes.push(Scope { call, ..old });
        self.frame.nested_scopes.insert(id, new);
        new
    }
}
