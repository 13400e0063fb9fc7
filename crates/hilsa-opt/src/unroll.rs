//! Decides which loops to unroll, by running their counters at compile time.
//!
//! A loop is unrolled if the shader asks for it, if it must be for a texel offset to become constant, if it goes round
//! once, or if it is short and unrolling frees an array from memory. The count only guides the copying: were it too low,
//! the remaining iterations would stay a loop.
//!
//! Drivers find no count for `for (i = thread; i < 100; i += 64)`, with which a group fills its shared memory. The range
//! of `thread` gives one, and the copies then need no mask of lanes, and share their address arithmetic.

use hilsa_core::{
    Code,
    op::{BinaryOp, CompareOp, TextureOp, TextureOperands},
};
use hilsa_core::{Diagnostic, Diagnostics, Number, Reported, Scalar, SideTable, Span, eval, stack};
use hilsa_ir::{BlockId, Builder, ExitKind, Function, Hint, Op, Region, RegionKind, Rewriter, TextureArgs, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Options;

/// A loop with more iterations stays a loop, whatever its attribute says.
pub const MAX_UNROLLED_ITERATIONS: u32 = 4096;
/// The most instructions that unrolling may add to an entry point.
pub const MAX_UNROLLED_INSTRUCTIONS: usize = 2_000_000;
/// The same, where the count is not constant but has a limit.
const MAX_BOUNDED_ITERATIONS: u32 = 16;
/// Unasked, a loop is unrolled only into this many instructions; more if that frees an array.
const SMALL_LOOP: usize = 24;
const SMALL_LOOP_OVER_ARRAY: usize = 160;
/// The same for a loop that each thread starts at its own index, and how often such a loop may go round.
const STRIDED_LOOP: usize = 160;
const MAX_STRIDES: usize = 4;
const MAX_GROUP_SIZE: u32 = 1024;
/// What an access to a resource or an output adds to a loop's size, since a target spells it in many instructions.
const ACCESS_WEIGHT: usize = 10;

#[derive(Clone, Copy, Default)]
struct Content {
    size: usize,
    accesses: usize,
    indexes_array: bool,
    has_variable_offset: bool,
    has_loop: bool,
    /// For a loop, the blocks that start it again: how many, and the last.
    continues: (u32, Option<BlockId>),
}

pub(crate) struct Unroller {
    contents: SideTable<Region, Content>,
    optimize: bool,
    added: usize,
    too_large: Option<Span>,
}

impl Unroller {
    pub(crate) fn new(function: &Function, options: &Options) -> Self {
        let contents = SideTable::new(&function.regions, Content::default());
        let mut unroller = Self { contents, optimize: options.optimize, added: 0, too_large: None };
        if function.may_have_loop() {
            unroller.analyze(function, function.body, &mut Content::default());
        }
        unroller
    }

    fn analyze(&mut self, function: &Function, block: BlockId, total: &mut Content) {
        let is_variable = |value| function.constant(value).is_none();
        for &value in &function.blocks[block].insts {
            total.size += 1;
            total.accesses += usize::from(matches!(function[value].op, Op::Texture(..) | Op::Stage(_)));
            match (function[value].op, function.args(value)) {
                (Op::Region(region), _) => {
                    let mut inner = Content::default();
                    function.regions[region]
                        .blocks()
                        .into_iter()
                        .for_each(|block| self.analyze(function, block, &mut inner));
                    self.contents[region] = Content { continues: self.contents[region].continues, ..inner };
                    total.size += inner.size;
                    total.accesses += inner.accesses;
                    total.has_loop |=
                        inner.has_loop || matches!(function.regions[region].kind, RegionKind::Loop { .. });
                    total.indexes_array |= inner.indexes_array;
                    total.has_variable_offset |= inner.has_variable_offset;
                }
                (Op::Access, &[base, index]) if is_variable(index) => {
                    total.indexes_array |= matches!(function[function.pointer_root(base)].op, Op::Local(_));
                }
                // A constant table costs no registers.
                (Op::ExtractDynamic | Op::InsertDynamic, args) => total.indexes_array |= is_variable(args[0]),
                (Op::Texture(TextureOp::Sample | TextureOp::Fetch, with), args) => {
                    let offset = TextureArgs::decode(with, args).get(TextureOperands::OFFSET);
                    total.has_variable_offset |= offset.is_some_and(is_variable);
                }
                _ => {}
            }
        }
        if let ExitKind::Continue(region) = function.blocks[block].exit.kind {
            self.contents[region].continues = (self.contents[region].continues.0 + 1, Some(block));
        }
    }

    /// How many copies of its body a region should become, if it is a loop to be unrolled.
    pub(crate) fn iterations(&mut self, cx: &mut Rewriter, value: Value) -> Option<u32> {
        let Op::Region(id) = cx.old[value].op else { return None };
        let (region, content) = (&cx.old.regions[id], self.contents[id]);
        let (RegionKind::Loop { params, body }, (1, Some(latch))) = (&region.kind, content.continues) else {
            return None;
        };
        let is_asked = matches!(region.hint, Hint::Unroll(_)) || content.has_variable_offset;
        let is_allowed = self.optimize && region.hint != Hint::DontUnroll;
        let weight = (content.size + content.accesses * ACCESS_WEIGHT).max(1);
        let (firsts, tests) = (cx.args(value), exit_tests(cx.old, *body));
        let simulate = |tests: &[ExitTest], start: &dyn Fn(Value) -> Option<Number>, copies: usize| {
            // The last entry into the body only finds that the loop is done.
            let most = if is_asked { MAX_UNROLLED_ITERATIONS } else { u32::from(is_allowed) * copies as u32 + 1 };
            let known = params.iter().zip(&firsts).map(|(&param, &first)| (param, start(first))).collect();
            let uses_ranges = self.optimize && matches!(region.hint, Hint::Unroll(_));
            Simulation { cx, the_loop: value, known, uses_ranges, has_range: false }.count(params, tests, latch, most)
        };
        let count = |tests: &[ExitTest], copies: usize, strides: usize| {
            simulate(tests, &|first| cx.b.as_number(first), copies).or_else(|| {
                firsts.iter().find_map(|&first| narrow_range(&cx.b, first)).filter(|_| is_allowed)?;
                let [from_least, from_greatest] = [0, 1].map(|end| {
                    let start = |first| cx.b.as_number(first).or_else(|| Some(narrow_range(&cx.b, first)?[end]));
                    simulate(tests, &start, strides)
                });
                Some(from_least?.max(from_greatest?))
            })
        };
        // However large, a loop that goes round once does not grow, if the next entry ends at once.
        let early = &tests[..tests.partition_point(|test| test.is_early)];
        let once = (is_allowed && !is_asked).then(|| count(early, 1, 1)).flatten();
        let budget = if content.indexes_array { SMALL_LOOP_OVER_ARRAY } else { SMALL_LOOP };
        let strides = if content.has_loop { 0 } else { MAX_STRIDES.min(STRIDED_LOOP / weight) };
        let count = once.or_else(|| count(&tests, budget / weight, strides))?;
        // The copies' tests must fold, however far back the range of a start was found.
        firsts.iter().for_each(|&first| cx.b.remember_bits(first));
        self.added += if once.is_some() { 0 } else { count as usize * content.size };
        if self.added > MAX_UNROLLED_INSTRUCTIONS {
            self.too_large.get_or_insert(cx.old[value].location.span);
        }
        self.too_large.is_none().then_some(count)
    }

    pub(crate) fn finish(self, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
        let Some(span) = self.too_large else { return Ok(()) };
        let message = format!("unrolling this loop passes the limit of {MAX_UNROLLED_INSTRUCTIONS} instructions");
        Err(diagnostics.fail(
            Diagnostic::error(Code::CodeTooLarge, span, message)
                .help("remove `[unroll]` from it or from a loop around it"),
        ))
    }
}

/// The least and the greatest value of an integer that is no constant, if they are no further apart than a group's threads.
fn narrow_range(b: &Builder, value: Value) -> Option<[Number; 2]> {
    let ty = b.type_of(value);
    let [min, max] = b.known_bits(value).filter(|_| ty.is_scalar())?.natural_range()?;
    (1..MAX_GROUP_SIZE)
        .contains(&max.wrapping_sub(min))
        .then(|| [min, max].map(|end| Number::int(ty.component(), end.into())))
}

/// A condition that every iteration tests, and that is enough to end the loop.
struct ExitTest {
    condition: Value,
    leaves_if: bool,
    /// Whether only a little straight code comes before it.
    is_early: bool,
}

fn exit_tests(function: &Function, body: BlockId) -> Vec<ExitTest> {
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
    cx: &'a Rewriter<'f, 'p>,
    the_loop: Value,
    /// The parameters in this iteration, and what has been worked out from them.
    known: FxHashMap<Value, Option<Number>>,
    /// Whether to count to the greatest value of a bound that is not constant, and whether there has been one.
    uses_ranges: bool,
    has_range: bool,
}

impl Simulation<'_, '_, '_> {
    /// How often the body is entered, if that is at most `most`.
    fn count(mut self, params: &[Value], tests: &[ExitTest], latch: BlockId, most: u32) -> Option<u32> {
        let next = &self.cx.old.blocks[latch].exit.values;
        for count in 1..=most {
            let mut outcomes =
                tests.iter().filter_map(|test| Some(self.evaluate(test.condition)?.is_true() == test.leaves_if));
            match outcomes.next().map(|leaves| leaves || outcomes.any(|leaves| leaves)) {
                Some(true) => return Some(count),
                None if !self.has_range || count > MAX_BOUNDED_ITERATIONS => return None,
                _ => {}
            }
            let values: SmallVec<[_; 8]> = next.iter().map(|&value| self.evaluate(value)).collect();
            self.known.clear();
            self.known.extend(params.iter().copied().zip(values));
        }
        None
    }

    fn evaluate(&mut self, value: Value) -> Option<Number> {
        let old = self.cx.old;
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        if old[value].op.is_floating() || !old[value].ty.is_scalar() {
            return old.number(self.cx.b.pool, value);
        }
        // The builder numbers instructions in order, so an earlier one is outside the loop and has been copied.
        if value < self.the_loop {
            return self.cx.b.as_number(*self.cx.lookup(value)?.first()?);
        }
        let result = stack::with_room(stack::STEP_BYTES, || self.compute(value));
        self.known.insert(value, result);
        result
    }

    /// Compares a counter with a bound from before the loop, of which only the range is known.
    fn compare_with_range(&mut self, op: CompareOp, bound: Value, counter: Number) -> Option<Number> {
        let bound = *self.cx.lookup(bound).filter(|_| self.uses_ranges && bound < self.the_loop)?.first()?;
        self.has_range = true;
        self.cx.b.known_bits(bound)?.compare(op, counter).map(Number::bool)
    }

    fn compute(&mut self, value: Value) -> Option<Number> {
        let old = self.cx.old;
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
