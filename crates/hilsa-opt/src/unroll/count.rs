//! Counts how often a loop's body is entered, by running its counters at compile time.

use hilsa_core::op::{BinaryOp, CompareOp};
use hilsa_core::{Number, Scalar, eval, stack};
use hilsa_ir::{BlockId, Builder, ExitKind, Function, Op, RegionKind, Rewriter, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::SMALL_LOOP;

/// The entries of a loop that goes round once.
pub(super) const ONCE: u32 = 2;
/// The most entries where the bound is not constant but has a limit.
const MAX_BOUNDED_ENTRIES: u32 = 16;
const MAX_GROUP_SIZE: u32 = 1024;

pub(super) struct Counter<'a, 'f, 'p> {
    pub cx: &'a Rewriter<'f, 'p>,
    pub the_loop: Value,
    pub params: &'a [Value],
    /// What the parameters start as, in the new function, and what an iteration makes of them, in the old.
    pub firsts: &'a [Value],
    pub nexts: &'a [Value],
    pub tests: Vec<ExitTest>,
    /// However large, a loop that goes round once does not grow, if the next entry ends early.
    pub allows_once: bool,
    /// Whether to count to the greatest value of a bound that is not constant.
    pub uses_bounds: bool,
}

impl Counter<'_, '_, '_> {
    /// The count that the constant starts give, if it is at most `most`.
    pub fn of_constants(&self, most: u32) -> Option<u32> {
        self.count(most, |first| self.cx.b.as_number(first))
    }

    /// The greater of the counts from either end of the starts' ranges.
    pub fn of_ranges(&self, most: u32) -> Option<u32> {
        let b = &self.cx.b;
        self.firsts.iter().find_map(|&first| narrow_range(b, first))?;
        let from =
            |end: usize| self.count(most, |first| b.as_number(first).or_else(|| Some(narrow_range(b, first)?[end])));
        Some(from(0)?.max(from(1)?))
    }

    fn count(&self, most: u32, start: impl Fn(Value) -> Option<Number>) -> Option<u32> {
        let known = self.params.iter().zip(self.firsts).map(|(&param, &first)| (param, start(first))).collect();
        let mut run = Simulation { counter: self, known, has_bound: false };
        for count in 1..=if self.allows_once { most.max(ONCE) } else { most } {
            let tests = self.tests.iter().filter(|test| test.is_early || count <= most);
            let mut outcomes = tests.filter_map(|test| Some(run.evaluate(test.condition)?.is_true() == test.leaves_if));
            match outcomes.next().map(|leaves| leaves || outcomes.any(|leaves| leaves)) {
                Some(true) => return Some(count),
                None if !run.has_bound || count > MAX_BOUNDED_ENTRIES => return None,
                _ => {}
            }
            let values: SmallVec<[_; 8]> = self.nexts.iter().map(|&value| run.evaluate(value)).collect();
            run.known.clear();
            run.known.extend(self.params.iter().copied().zip(values));
        }
        None
    }
}

/// The least and the greatest value of an integer that is no constant, if a group's threads could span them.
fn narrow_range(b: &Builder, value: Value) -> Option<[Number; 2]> {
    let ty = b.type_of(value);
    let [min, max] = b.known_bits(value).filter(|_| ty.is_scalar())?.natural_range()?;
    (1..MAX_GROUP_SIZE)
        .contains(&max.wrapping_sub(min))
        .then(|| [min, max].map(|end| Number::int(ty.component(), end.into())))
}

/// A condition that every iteration tests, and that is enough to end the loop.
pub(super) struct ExitTest {
    condition: Value,
    leaves_if: bool,
    /// Whether only a little straight code comes before it.
    is_early: bool,
}

pub(super) fn exit_tests(function: &Function, body: BlockId) -> Vec<ExitTest> {
    let (mut tests, mut is_first) = (Vec::new(), true);
    for (position, &value) in function.blocks[body].insts.iter().enumerate() {
        let Op::Region(id) = function[value].op else { continue };
        let is_early = std::mem::take(&mut is_first) && position <= SMALL_LOOP;
        let RegionKind::If { then, otherwise } = function.regions[id].kind else { continue };
        for (arm, leaves_if, either) in [(then, true, BinaryOp::Or), (otherwise, false, BinaryOp::And)] {
            let exit = function.blocks[arm].exit.kind;
            let leaves = exit == ExitKind::Return || matches!(exit, ExitKind::Break(target) if target != id);
            // In `i < 4 && unknown` the counter alone sets the most iterations.
            let mut parts = SmallVec::<[Value; 4]>::from_iter(leaves.then(|| function.args(value)[0]));
            let mut seen = FxHashSet::default();
            while let Some(condition) = parts.pop() {
                if function[condition].op != Op::Binary(either) {
                    tests.push(ExitTest { condition, leaves_if, is_early });
                } else if seen.insert(condition) {
                    parts.extend_from_slice(function.args(condition));
                }
            }
        }
    }
    tests
}

/// Runs as much of a loop as is constant.
struct Simulation<'a, 'f, 'p> {
    counter: &'a Counter<'a, 'f, 'p>,
    /// The parameters in this iteration, and what has been worked out from them.
    known: FxHashMap<Value, Option<Number>>,
    /// Whether a test has had a bound that is not constant.
    has_bound: bool,
}

impl Simulation<'_, '_, '_> {
    fn evaluate(&mut self, value: Value) -> Option<Number> {
        let Counter { cx, the_loop, .. } = *self.counter;
        let old = cx.old;
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        if old[value].op.is_floating() || !old[value].ty.is_scalar() {
            return old.number(cx.b.pool, value);
        }
        // The builder numbers instructions in order, so an earlier one is outside the loop and has been copied.
        if value < the_loop {
            return cx.b.as_number(*cx.lookup(value)?.first()?);
        }
        let result = stack::with_room(stack::STEP_BYTES, || self.compute(value));
        self.known.insert(value, result);
        result
    }

    /// Compares a counter with a bound from before the loop, of which only the range is known.
    fn compare_with_range(&mut self, op: CompareOp, bound: Value, counter: Number) -> Option<Number> {
        let Counter { cx, the_loop, uses_bounds, .. } = *self.counter;
        let bound = *cx.lookup(bound).filter(|_| uses_bounds && bound < the_loop)?.first()?;
        self.has_bound = true;
        cx.b.known_bits(bound)?.compare(op, counter).map(Number::bool)
    }

    fn compute(&mut self, value: Value) -> Option<Number> {
        let old = self.counter.cx.old;
        match (old[value].op, old.args(value)) {
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[a, b]) if old[value].ty.component() == Scalar::Bool => {
                let (decisive, a, b) = (Some(Number::bool(op == BinaryOp::Or)), self.evaluate(a), self.evaluate(b));
                if a == decisive || b == decisive { decisive } else { a.and(b) }
            }
            (Op::Binary(op), &[a, b]) => eval::binary(op, self.evaluate(a)?, self.evaluate(b)?),
            (Op::Compare(op), &[a, b]) => match (self.evaluate(a), self.evaluate(b)) {
                (Some(a), Some(b)) => Some(Number::bool(eval::compare(op, a, b))),
                (Some(counter), None) => self.compare_with_range(op.swapped(), b, counter),
                (None, Some(counter)) => self.compare_with_range(op, a, counter),
                (None, None) => None,
            },
            (Op::Unary(op), &[a]) => Some(eval::unary(op, self.evaluate(a)?)),
            (Op::Convert, &[a]) => Some(self.evaluate(a)?.convert(old[value].ty.component())),
            (Op::Select, &[test, a, b]) => {
                let chosen = if self.evaluate(test)?.is_true() { a } else { b };
                self.evaluate(chosen)
            }
            (Op::Math(op), args) => {
                eval::math(op, &args.iter().map(|&arg| self.evaluate(arg)).collect::<Option<SmallVec<[_; 3]>>>()?)
            }
            _ => None,
        }
    }
}
