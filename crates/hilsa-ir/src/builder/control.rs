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

use hilsa_core::Number;

use super::Builder;
use crate::{Block, BlockId, Case, Exit, ExitKind, Hint, Op, Region, RegionId, RegionKind, TypeId, Value, Values};

pub(super) struct OpenRegion {
    id: RegionId,
    /// The block that holds the region.
    parent: Option<BlockId>,
    /// Whether the `else` or `default` block has been started.
    has_last_block: bool,
    is_left: bool,
}

impl Builder<'_> {
    /// Whether code appended now can run. After an exit it cannot, and is dropped.
    pub fn is_reachable(&self) -> bool {
        self.block.is_some()
    }

    pub fn begin_scope(&mut self) -> RegionId {
        let body = self.new_block();
        self.begin(RegionKind::Scope(body), Hint::None, &[], Some(body))
    }

    /// Opens an `if` and starts the block for a true condition.
    pub fn begin_if(&mut self, condition: Value, hint: Hint) -> RegionId {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.begin(RegionKind::If { then, otherwise }, hint, &[condition], Some(then))
    }

    /// Opens a `switch`. Nothing is reachable until a case is started.
    pub fn begin_switch(&mut self, selector: Value, hint: Hint) -> RegionId {
        let default = self.new_block();
        self.begin(RegionKind::Switch { cases: Vec::new(), default }, hint, &[selector], None)
    }

    /// Opens a loop, and gives a parameter for each initial value.
    pub fn begin_loop(&mut self, hint: Hint, initial: &[Value]) -> (RegionId, Values) {
        let (id, body) = (self.function.regions.next_id(), self.new_block());
        let params: Values =
            initial.iter().map(|&first| self.create(Op::Merged(id), self.type_of(first), &[])).collect();
        (self.begin(RegionKind::Loop { params: params.clone(), body }, hint, initial, Some(body)), params)
    }

    /// Starts the `else` block of the innermost open `if`, or the default of a `switch`.
    pub fn begin_otherwise(&mut self) {
        let id = self.close_block();
        self.innermost().has_last_block = true;
        let last = *self.function.regions[id].blocks().last().expect("a region has a block");
        self.block = self.innermost().parent.and(Some(last));
    }

    /// Starts a case of the innermost open region, which is a `switch`.
    pub fn begin_case(&mut self, labels: &[Number]) {
        let (id, body) = (self.close_block(), self.new_block());
        let RegionKind::Switch { cases, .. } = &mut self.function.regions[id].kind else {
            panic!("a case outside a switch");
        };
        cases.push(Case { labels: labels.into(), body });
        self.block = self.innermost().parent.and(Some(body));
    }

    /// Closes the innermost region and gives its results: none if nothing breaks from it.
    pub fn end(&mut self) -> Values {
        let id = self.close_block();
        let has_two_ways = matches!(self.function.regions[id].kind, RegionKind::If { .. } | RegionKind::Switch { .. });
        if has_two_ways && !self.innermost().has_last_block {
            self.begin_otherwise();
            self.close_block();
        }
        let region = self.open.pop().expect("an open region");
        self.block = region.parent.filter(|_| region.is_left);
        self.function.regions[id].results.clone()
    }

    /// Leaves `region`. The first break decides how many results it has, and their types.
    pub fn break_(&mut self, region: RegionId, values: &[Value]) {
        if !self.is_reachable() {
            return;
        }
        let open = self.open.iter_mut().rfind(|open| open.id == region).expect("the region is open");
        if !std::mem::replace(&mut open.is_left, true) {
            let results =
                values.iter().map(|&value| self.create(Op::Merged(region), self.type_of(value), &[])).collect();
            self.function.regions[region].results = results;
        }
        self.exit(ExitKind::Break(region), values);
    }

    pub fn continue_(&mut self, the_loop: RegionId, values: &[Value]) {
        self.exit(ExitKind::Continue(the_loop), values);
    }

    pub fn return_(&mut self, value: Option<Value>) {
        self.exit(ExitKind::Return, value.as_slice());
    }

    /// Ends the block where it is known that nothing gets to.
    pub fn unreachable(&mut self) {
        self.block = None;
    }

    fn exit(&mut self, kind: ExitKind, values: &[Value]) {
        if let Some(block) = self.block.take() {
            self.function.blocks[block].exit = Exit { kind, values: values.into() };
        }
    }

    fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    fn innermost(&mut self) -> &mut OpenRegion {
        self.open.last_mut().expect("an open region")
    }

    fn begin(&mut self, kind: RegionKind, hint: Hint, args: &[Value], first: Option<BlockId>) -> RegionId {
        let id = self.function.regions.push(Region { kind, results: Values::new(), hint });
        self.append(Op::Region(id), TypeId::VOID, args);
        self.open.push(OpenRegion { id, parent: self.block, has_last_block: false, is_left: false });
        self.block = self.block.and(first);
        id
    }

    /// Gives the current block of the innermost region its implied exit.
    fn close_block(&mut self) -> RegionId {
        let id = self.innermost().id;
        match self.function.regions[id].kind {
            RegionKind::Loop { .. } => self.continue_(id, &[]),
            _ => self.break_(id, &[]),
        }
        id
    }
}
