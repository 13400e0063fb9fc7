//! Building regions and exits.
//!
//! A region is opened, its blocks are filled in order, and [`Builder::end`] closes it. A block that is left without an
//! exit breaks from its own region, or starts its loop again, with no values. So code that keeps its variables in
//! memory writes no exits except the shader's own `break`, `continue` and `return`:
//!
//! ```text
//! let the_loop = b.begin_loop(hint, &[]).0;
//! b.begin_if(done, Hint::None);
//! b.break_(the_loop, &[]);
//! b.end();
//! ...
//! b.end();
//! ```
//!
//! A block that a constant condition rules out is unreachable from its start.

use hilsa_core::Number;
use smallvec::SmallVec;

use super::Builder;
use crate::{
    Block, BlockId, Case, Effect, Exit, ExitKind, Hint, Op, Region, RegionId, RegionKind, TypeId, Value, Values,
};

pub(super) struct OpenRegion {
    pub(super) id: RegionId,
    pub(super) inst: Value,
    /// The block that holds the region.
    pub(super) parent: Option<BlockId>,
    /// The blocks that break from it.
    pub(super) breaks: SmallVec<[BlockId; 2]>,
    /// The blocks of its own that can be reached, so far.
    pub(super) live: SmallVec<[BlockId; 2]>,
    /// When the innermost loop around here began.
    pub(super) loop_start: usize,
    /// Whether the `else` or `default` block has been started.
    has_last_block: bool,
    /// The outermost region that an exit in here has named so far; `None` once the invocation may have ended.
    outermost_target: Option<RegionId>,
    /// Whether instructions have gone from the first arm to the parent, and are still listed in both.
    has_lifted: bool,
}

impl Builder<'_> {
    /// Whether code appended now can run. After an exit it cannot, and is dropped.
    pub fn is_reachable(&self) -> bool {
        self.block.is_some()
    }

    pub fn begin_scope(&mut self) -> RegionId {
        let body = self.new_block();
        let id = self.begin(RegionKind::Scope(body), Hint::None, &[]);
        self.enter(body, true);
        id
    }

    /// Opens an `if` and starts the block for a true condition.
    pub fn begin_if(&mut self, condition: Value, hint: Hint) -> RegionId {
        let known = self.truth(condition).or(self.function.is_undef(self.pool, condition).then_some(false));
        let condition = known.map_or(condition, |is_true| self.bool(is_true));
        let (then, otherwise) = (self.new_block(), self.new_block());
        let id = self.begin(RegionKind::If { then, otherwise }, hint, &[condition]);
        self.enter(then, known != Some(false));
        self.assume(condition, true);
        id
    }

    /// Opens a `switch`. Nothing is reachable until a case is started.
    pub fn begin_switch(&mut self, selector: Value, hint: Hint) -> RegionId {
        let default = self.new_block();
        self.begin(RegionKind::Switch { cases: Vec::new(), default }, hint, &[selector])
    }

    /// Opens a loop, and gives the value in the current iteration for each initial value.
    pub fn begin_loop(&mut self, hint: Hint, initial: &[Value]) -> (RegionId, Values) {
        let leaves = self.leaves(initial);
        let (id, body) = (self.function.regions.next_id(), self.new_block());
        let params: Values =
            leaves.iter().map(|&leaf| self.create(Op::Merged(id), self.type_of(leaf), &[], Some(body))).collect();
        self.begin(RegionKind::Loop { params: params.clone(), body }, hint, &leaves);
        self.innermost().loop_start = self.now();
        self.enter(body, true);
        let mut params = params.into_iter();
        (id, initial.iter().map(|&first| self.reassemble(self.type_of(first), &mut params)).collect())
    }

    /// Whether `value` is a parameter of an open loop that starts as a constant, as a counter does.
    pub fn is_counter(&self, value: Value) -> bool {
        let Op::Merged(id) = self.function[value].op else { return false };
        let open = self.open.binary_search_by_key(&id, |open| open.id).ok();
        let slot = self.function.regions[id].params().binary_search(&value).ok();
        open.zip(slot).is_some_and(|(at, slot)| self.as_number(self.function.args(self.open[at].inst)[slot]).is_some())
    }

    /// Starts the `else` block of the innermost open `if`, or the default of a `switch`. A default whose selector is
    /// constant must come after the cases.
    pub fn begin_otherwise(&mut self) {
        let id = self.close_block();
        self.innermost().has_last_block = true;
        let tested = self.tested_value();
        let can_run = self.as_number(tested).is_none() || self.innermost().live.is_empty();
        match self.function.regions[id].kind {
            RegionKind::If { otherwise, .. } => {
                self.enter(otherwise, can_run);
                self.assume(tested, false);
            }
            RegionKind::Switch { default, .. } => self.enter(default, can_run),
            _ => panic!("only an `if` or a `switch` has another way"),
        }
    }

    /// Starts a case of the innermost open region, which is a `switch`.
    pub fn begin_case(&mut self, labels: &[Number]) {
        let (id, body) = (self.close_block(), self.new_block());
        let RegionKind::Switch { cases, .. } = &mut self.function.regions[id].kind else {
            panic!("a case outside a switch");
        };
        cases.push(Case { labels: labels.into(), body });
        let selector = self.tested_value();
        self.enter(body, self.as_number(selector).is_none_or(|selector| labels.contains(&selector)));
    }

    /// Closes the innermost region and gives what its breaks yield: nothing if there is no break.
    pub fn end(&mut self) -> Values {
        let id = self.close_block();
        let has_two_ways = matches!(self.function.regions[id].kind, RegionKind::If { .. } | RegionKind::Switch { .. });
        if has_two_ways && !self.innermost().has_last_block {
            self.begin_otherwise();
            self.close_block();
        }
        let region = self.open.pop().expect("an open region");
        self.note_exit(region.outermost_target);
        if let (true, RegionKind::If { then, .. }) = (region.has_lifted, &self.function.regions[id].kind) {
            self.function.blocks[*then].insts.retain(|value| self.defining_blocks[value.index()] == Some(*then));
        }
        self.out_of_order(|b| b.join(region))
    }

    pub(super) fn note_exit(&mut self, target: Option<RegionId>) {
        if let Some(region) = self.open.last_mut() {
            region.outermost_target = region.outermost_target.min(target);
        }
    }

    /// Moves `twin` in front of the innermost `if`, if its first arm has it and its second now asks for it too.
    #[inline(never)]
    pub(super) fn lift_from_other_arm(&mut self, twin: Value, effect: Effect) -> bool {
        let Some(region) = self.open.last_mut() else { return false };
        let (RegionKind::If { then, otherwise }, Some(parent)) =
            (&self.function.regions[region.id].kind, region.parent)
        else {
            return false;
        };
        // After an exit, an arm may have read only what that exit guards.
        let is_harmless =
            effect == Effect::Pure || effect == Effect::ReadsConstant && region.outermost_target == Some(region.id);
        if !(is_harmless && self.fast_math)
            || self.block != Some(*otherwise)
            || self.defining_blocks[twin.index()] != Some(*then)
        {
            return false;
        }
        region.has_lifted = true;
        self.function.insts[twin].location.state = None;
        self.defining_blocks[twin.index()] = Some(parent);
        self.function.blocks[parent].insts.push(twin);
        true
    }

    /// Leaves `region`. All breaks from it give values of the same types.
    pub fn break_(&mut self, region: RegionId, values: &[Value]) {
        if let Some(block) = self.block {
            self.open_region(region).breaks.push(block);
            self.exit(Exit { kind: ExitKind::Break(region), values: values.into() });
        }
    }

    pub fn continue_(&mut self, the_loop: RegionId, values: &[Value]) {
        let values = self.leaves(values);
        self.exit(Exit { kind: ExitKind::Continue(the_loop), values });
    }

    pub fn return_(&mut self, value: Option<Value>) {
        self.exit(Exit { kind: ExitKind::Return, values: value.into_iter().collect() });
    }

    /// Ends the block where it is known that nothing gets to.
    pub fn unreachable(&mut self) {
        self.block = None;
    }

    pub(super) fn exit(&mut self, exit: Exit) {
        if let Some(block) = self.block.take() {
            self.note_exit(exit.kind.target());
            self.function.blocks[block].exit = exit;
        }
    }

    pub(super) fn open_region(&mut self, id: RegionId) -> &mut OpenRegion {
        let position = self.open.binary_search_by_key(&id, |open| open.id).expect("the region is open");
        &mut self.open[position]
    }

    /// Takes arrays and structs apart, so that a loop carries only the leaves that change and are used.
    fn leaves(&mut self, values: &[Value]) -> Values {
        let mut leaves = Values::new();
        for &value in values {
            if self.is_split_at_joins(self.type_of(value)) {
                let parts = self.parts(value);
                leaves.extend(self.leaves(&parts));
            } else {
                leaves.push(value);
            }
        }
        leaves
    }

    fn reassemble(&mut self, ty: TypeId, leaves: &mut impl Iterator<Item = Value>) -> Value {
        if !self.is_split_at_joins(ty) {
            return leaves.next().expect("a value for each leaf");
        }
        let count = self.pool.part_count(ty).unwrap_or(0);
        let parts: Values = (0..count).map(|index| self.reassemble(self.pool.part(ty, index), leaves)).collect();
        self.construct(ty, &parts)
    }

    pub(super) fn is_split_at_joins(&self, ty: TypeId) -> bool {
        self.pool.is_aggregate(ty) && !self.pool.is_large_array(ty)
    }

    fn new_block(&mut self) -> BlockId {
        self.is_visible.push(false);
        self.function.blocks.push(Block::default())
    }

    fn innermost(&mut self) -> &mut OpenRegion {
        self.open.last_mut().expect("an open region")
    }

    fn tested_value(&mut self) -> Value {
        let inst = self.innermost().inst;
        self.function.args(inst)[0]
    }

    /// The region joins its parent block only when it is closed, in whatever form is left of it.
    fn begin(&mut self, kind: RegionKind, hint: Hint, args: &[Value]) -> RegionId {
        let id = self.function.regions.push(Region { kind, results: Values::new(), hint });
        let inst = self.create(Op::Region(id), TypeId::VOID, args, self.block);
        let loop_start = self.open.last().map_or(0, |outer| outer.loop_start);
        let (breaks, live) = Default::default();
        self.open.push(OpenRegion {
            id,
            inst,
            parent: self.block.take(),
            breaks,
            live,
            loop_start,
            has_last_block: false,
            outermost_target: Some(id),
            has_lifted: false,
        });
        id
    }

    fn enter(&mut self, block: BlockId, can_run: bool) {
        if can_run && self.innermost().parent.is_some() {
            self.innermost().live.push(block);
            self.is_visible[block.index()] = true;
            self.block = Some(block);
            self.numbering.lanes_changed = self.now();
        }
    }

    /// Gives the current block of the innermost region its implied exit.
    fn close_block(&mut self) -> RegionId {
        let id = self.innermost().id;
        match self.function.regions[id].kind {
            RegionKind::Loop { .. } => self.continue_(id, &[]),
            _ => self.break_(id, &[]),
        }
        if let Some(&block) = self.innermost().live.last() {
            self.is_visible[block.index()] = false;
            self.forget_limits_of_closed_blocks();
        }
        id
    }
}
