//! Decides which loops to unroll.
//!
//! A loop is unrolled if the shader asks for it, if it must be for a texel offset to become constant, if it goes round
//! once, or if it is short and unrolling frees an array from memory. The count only guides the copying: were it too
//! low, the remaining iterations would stay a loop.
//!
//! Drivers find no count for `for (i = thread; i < 100; i += 64)`, with which a group fills its shared memory. The
//! range of `thread` gives one, and the copies then need no mask of lanes, and share their address arithmetic.

mod count;

use hilsa_core::op::{TextureOp, TextureOperands};
use hilsa_core::{Code, Diagnostic, Diagnostics, Reported, SideTable, Span};
use hilsa_ir::{BlockId, ExitKind, Function, Hint, Op, Region, RegionKind, Rewriter, TextureArgs, Value};

use self::count::Counter;
use crate::Options;

/// A loop with more iterations stays a loop, whatever its attribute says.
pub const MAX_UNROLLED_ITERATIONS: u32 = 4096;
/// The most instructions that unrolling may add to an entry point.
pub const MAX_UNROLLED_INSTRUCTIONS: usize = 2_000_000;
/// Unasked, a loop is unrolled only into this many instructions; more if that frees an array.
const SMALL_LOOP: usize = 24;
const SMALL_LOOP_OVER_ARRAY: usize = 160;
/// The same for a loop that each thread starts at its own index, and how often such a loop may go round.
const STRIDED_LOOP: usize = 160;
const MAX_STRIDES: usize = 4;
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
        let is_hinted = matches!(region.hint, Hint::Unroll(_));
        let is_asked = is_hinted || content.has_variable_offset;
        let is_allowed = self.optimize && region.hint != Hint::DontUnroll;
        let weight = (content.size + content.accesses * ACCESS_WEIGHT).max(1);
        let budget = if content.indexes_array { SMALL_LOOP_OVER_ARRAY } else { SMALL_LOOP };
        let strides = if content.has_loop { 0 } else { MAX_STRIDES.min(STRIDED_LOOP / weight) };
        // The last entry into the body only finds that the loop is done.
        let [most, most_strided] = [budget / weight, strides]
            .map(|copies| if is_asked { MAX_UNROLLED_ITERATIONS } else { u32::from(is_allowed) * copies as u32 + 1 });
        let firsts = cx.args(value);
        let counter = Counter {
            cx,
            the_loop: value,
            params,
            firsts: &firsts,
            nexts: &cx.old.blocks[latch].exit.values,
            tests: count::exit_tests(cx.old, *body),
            allows_once: is_allowed,
            uses_bounds: self.optimize && is_hinted,
        };
        let count = counter.of_constants(most).or_else(|| counter.of_ranges(is_allowed.then_some(most_strided)?))?;
        // The copies' tests must fold, however far back the range of a start was found.
        firsts.iter().for_each(|&first| cx.b.remember_bits(first));
        self.added += if is_asked || count > count::ONCE { count as usize * content.size } else { 0 };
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
