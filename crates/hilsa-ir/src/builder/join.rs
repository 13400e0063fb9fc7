//! Closes a region: finds the results that it really needs, and dissolves it where straight code does the same.
//!
//! - A region with one way through is replaced by that block.
//! - A short, harmless `if` becomes `select`s.
//! - An `if` with an arm that leaves for somewhere else becomes a guard: its other arm follows it.
//! - Only leaves that differ between the breaks become results. A large array goes through a variable instead.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp, UnaryOp};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Builder;
use super::control::OpenRegion;
use crate::{BlockId, Effect, ExitKind, Hint, Op, RegionId, RegionKind, Space, TypeId, Value, Values};

/// The most work, in the units of `speculation_cost`, that is done in vain to save a branch.
const SPECULATION_BUDGET: u32 = 8;
const MAX_FLATTENED_LABELS: usize = 8;

/// What one result would be for each break, in the order of the breaks.
type Column = Values;

/// The results found so far.
struct Results<'a> {
    region: RegionId,
    parent: BlockId,
    by_column: FxHashMap<Column, Value>,
    breaks: &'a [BlockId],
}

/// How to make a yielded value once the region has ended.
enum Rematerialization {
    Ready(Value),
    Construct(TypeId, Vec<Rematerialization>),
    Load(Value),
}

impl Builder<'_> {
    pub(super) fn join(&mut self, region: OpenRegion) -> Values {
        self.block = region.parent;
        self.numbering.lanes_changed = self.now();
        let Some(parent) = region.parent else { return Values::new() };
        if let (&[only], false) =
            (&region.live[..], matches!(self.function.regions[region.id].kind, RegionKind::Loop { .. }))
        {
            if region.breaks.iter().all(|&block| block == only) {
                return self.dissolve(region.id, only);
            }
            self.function.regions[region.id].kind = RegionKind::Scope(only);
            self.function.set_args(region.inst, &[]);
        }
        if let RegionKind::If { then, otherwise } = self.function.regions[region.id].kind {
            let condition = self.function.args(region.inst)[0];
            if region.breaks[..] == [then, otherwise] && self.should_flatten(region.id, [then, otherwise]) {
                let (if_true, if_false) = (self.dissolve(region.id, then), self.dissolve(region.id, otherwise));
                return if_true.into_iter().zip(if_false).map(|(a, b)| self.select(condition, a, b)).collect();
            }
            if let Some((Op::Unary(UnaryOp::Not), [opposite])) = self.view(condition) {
                self.function.regions[region.id].kind = RegionKind::If { then: otherwise, otherwise: then };
                self.function.args_mut(region.inst)[0] = opposite;
            }
            if let Some(&onward) =
                region.breaks.first().filter(|&&arm| region.breaks.len() == 1 && [then, otherwise].contains(&arm))
            {
                self.function.blocks[parent].insts.push(region.inst);
                self.assume(condition, onward == then);
                return self.dissolve(region.id, onward);
            }
        }
        if let Some(values) = self.flatten_switch(&region) {
            return values;
        }
        let recipes = self.find_results(region.id, parent, &region.breaks);
        self.function.blocks[parent].insts.push(region.inst);
        self.block = (!region.breaks.is_empty()).then_some(parent);
        recipes.into_iter().map(|recipe| self.follow(recipe)).collect()
    }

    /// Moves a block's code to the current block. Gives its values if it breaks from `region`, else takes its exit.
    fn dissolve(&mut self, region: RegionId, block: BlockId) -> Values {
        let parent = self.block.expect("the region is reachable");
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        for &value in &insts {
            self.defining_blocks[value.index()] = Some(parent);
            if let Op::Region(inner) = self.function[value].op {
                self.function.regions[inner]
                    .results
                    .iter()
                    .for_each(|result| self.defining_blocks[result.index()] = Some(parent));
            }
        }
        match &mut self.function.blocks[parent].insts {
            earlier if earlier.is_empty() => *earlier = insts,
            earlier => earlier.extend(insts),
        }
        let exit = &mut self.function.blocks[block].exit;
        match exit.kind {
            ExitKind::Break(target) if target == region => return std::mem::take(&mut exit.values),
            ExitKind::Break(target) => {
                let breaks = &mut self.open_region(target).breaks;
                *breaks.iter_mut().rfind(|known| **known == block).expect("the break is listed") = parent;
            }
            _ => {}
        }
        let exit = std::mem::take(&mut self.function.blocks[block].exit);
        self.exit(exit);
        Values::new()
    }

    fn should_flatten(&self, region: RegionId, arms: [BlockId; 2]) -> bool {
        let [then, otherwise] = arms.map(|arm| &self.function.blocks[arm]);
        let mut differing = then.exit.values.iter().zip(&otherwise.exit.values).filter(|(a, b)| a != b).peekable();
        let budget = match self.function.regions[region].hint {
            Hint::Flatten => u32::MAX,
            Hint::Branch if differing.peek().is_some() => return false,
            _ => SPECULATION_BUDGET,
        };
        let add_cost =
            |total: u32, &value| Some(total + self.speculation_cost(value)?).filter(|&total| total <= budget);
        then.insts.iter().chain(&otherwise.insts).try_fold(0, add_cost).is_some()
            && differing.all(|(&value, _)| self.type_of(value).numeric().is_some())
    }

    /// Turns a `switch` that only picks among cheap values into `select`s.
    fn flatten_switch(&mut self, open: &OpenRegion) -> Option<Values> {
        let region = &self.function.regions[open.id];
        let RegionKind::Switch { cases, default } = &region.kind else { return None };
        let arms = region.blocks();
        let labels = cases.iter().map(|case| case.labels.len()).sum::<usize>();
        if region.hint == Hint::Branch || labels > MAX_FLATTENED_LABELS || open.breaks != arms {
            return None;
        }
        let mut insts = arms.iter().flat_map(|&arm| &self.function.blocks[arm].insts);
        let is_pure = |value: Value| self.function[value].op.effect() == Effect::Pure;
        let work = insts
            .try_fold(0, |total, &value| Some(total + self.speculation_cost(value).filter(|_| is_pure(value))?))?;
        let mut selects = 0;
        for case in cases {
            let [own, usual] = [case.body, *default].map(|arm| &self.function.blocks[arm].exit.values);
            for (&value, _) in own.iter().zip(usual).filter(|(own, usual)| own != usual) {
                selects += u32::from(self.type_of(value).numeric()?.1);
            }
        }
        // Each case saves a branch.
        if work + selects > SPECULATION_BUDGET / 2 * (cases.len() as u32 + 1) {
            return None;
        }
        let (cases, default, selector) = (cases.clone(), *default, self.function.args(open.inst)[0]);
        let given: SmallVec<[Values; 8]> = cases.iter().map(|case| self.dissolve(open.id, case.body)).collect();
        let usual = self.dissolve(open.id, default);
        let mut results = usual.clone();
        for (case, own) in cases.iter().zip(given) {
            let mut is_picked = self.bool(false);
            for &label in &case.labels {
                let label = self.number(label);
                let matches = self.compare(CompareOp::Eq, selector, label);
                is_picked = self.binary(BinaryOp::Or, is_picked, matches);
            }
            for slot in (0..own.len()).filter(|&slot| own[slot] != usual[slot]) {
                results[slot] = self.select(is_picked, own[slot], results[slot]);
            }
        }
        Some(results)
    }

    /// Roughly what it costs to run an instruction that was not asked for, or `None` if that may do harm.
    fn speculation_cost(&self, value: Value) -> Option<u32> {
        let (inst, args) = (&self.function[value], self.function.args(value));
        let each = match inst.op {
            Op::Extract(_) | Op::Shuffle(_) | Op::Construct | Op::Insert(_) | Op::Bitcast => Some(0),
            Op::Access => self.as_number(args[1]).map(|_| 0),
            // Of a buffer, the condition may tell whether it is bound, or long enough.
            Op::Load if self.pool.pointee(self.type_of(args[0])).0 == Space::Input => {
                let (root, indices) = self.function.pointer_path(args[0]);
                (self.can_see(root) && indices.iter().all(|&index| self.as_number(index).is_some())).then_some(1)
            }
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if inst.ty.component().is_integer() => {
                self.uniform_number(args[1]).filter(|divisor| divisor.to_i64() > 0).map(|_| 2)
            }
            Op::Math(MathOp::Abs | MathOp::Min | MathOp::Max | MathOp::Saturate | MathOp::Mad) => Some(1),
            Op::Math(_) | Op::Native(_, Effect::Pure) => Some(3),
            Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Convert | Op::Select => Some(1),
            _ => None,
        };
        Some(each? * inst.ty.numeric().map_or(1, |(_, lanes)| lanes.into()))
    }

    /// Gives the region its results and its breaks their values.
    fn find_results(&mut self, region: RegionId, parent: BlockId, breaks: &[BlockId]) -> Vec<Rematerialization> {
        let count = breaks.first().map_or(0, |&block| self.function.blocks[block].exit.values.len());
        if count == 0 {
            return Vec::new();
        }
        let given: SmallVec<[Values; 2]> =
            breaks.iter().map(|&block| std::mem::take(&mut self.function.blocks[block].exit.values)).collect();
        let by_column = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut results = Results { region, parent, by_column, breaks };
        let column = |slot| given.iter().map(|values: &Values| values[slot]).collect();
        (0..count).map(|slot| self.merge(&mut results, column(slot))).collect()
    }

    fn merge(&mut self, results: &mut Results, column: Column) -> Rematerialization {
        self.block = Some(results.parent);
        let mut defined = column.iter().copied().filter(|&value| !self.function.is_undef(self.pool, value));
        let first = defined.next().unwrap_or(column[0]);
        if self.can_see(first) && defined.all(|value| value == first) {
            return Rematerialization::Ready(first);
        }
        let ty = self.type_of(first);
        if self.is_split_at_joins(ty) {
            let parts = (0..self.pool.part_count(ty).unwrap_or(0)).map(|index| {
                let parts = self.at_each_break(results.breaks, &column, |b, value| b.extract(value, index));
                self.merge(results, parts)
            });
            return Rematerialization::Construct(ty, parts.collect());
        }
        if self.pool.is_large_array(ty) {
            let variable = self.local(ty);
            self.at_each_break(results.breaks, &column, |b, value| {
                b.emit_as_is(Op::Store, TypeId::VOID, &[variable, value])
            });
            return Rematerialization::Load(variable);
        }
        if let Some(&known) = results.by_column.get(&column) {
            return Rematerialization::Ready(known);
        }
        let result = self.create(Op::Merged(results.region), ty, &[], Some(results.parent));
        self.function.regions[results.region].results.push(result);
        for (&block, &value) in results.breaks.iter().zip(&column) {
            self.function.blocks[block].exit.values.push(value);
        }
        results.by_column.insert(column, result);
        Rematerialization::Ready(result)
    }

    /// Appends code to each block that breaks from the region, for the value that it gives.
    fn at_each_break(
        &mut self,
        breaks: &[BlockId],
        column: &[Value],
        build: impl Fn(&mut Self, Value) -> Value,
    ) -> Column {
        let at_break = |(&block, &value)| {
            self.block = Some(block);
            build(self, value)
        };
        breaks.iter().zip(column).map(at_break).collect()
    }

    fn follow(&mut self, recipe: Rematerialization) -> Value {
        match recipe {
            Rematerialization::Ready(value) => value,
            Rematerialization::Load(variable) => self.load(variable),
            Rematerialization::Construct(ty, parts) => {
                let parts: Values = parts.into_iter().map(|part| self.follow(part)).collect();
                self.construct(ty, &parts)
            }
        }
    }
}
