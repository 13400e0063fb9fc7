//! Which inputs each output of a stage depends on, and whether on the view. Drivers use this for view instancing.
//!
//! Sources flow forward through operands, through variables, and from a condition to all that it guards. Loops and
//! variables carry them backward, so the walk is repeated until nothing grows.

use std::ops::{BitOr, BitOrAssign};

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, Effect, ExitKind, Function, Inst, Op, Pool, Region, RegionId, TypeId, Value};

use super::immediate;
use crate::ops::DxOp;
use crate::signature::{Side, Signatures};

/// The components of a signature: 32 rows of four.
const COMPONENTS: usize = 128;
/// Each walk carries sources one step backward. Past this many, every output is said to depend on all that is read.
const MAX_WALKS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sources {
    /// One bit for each component of the input signature.
    pub inputs: u128,
    /// The same for a domain shader's patch constants.
    pub patch_constants: u128,
    pub view: bool,
}

impl BitOr for Sources {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        let patch_constants = self.patch_constants | other.patch_constants;
        Self { inputs: self.inputs | other.inputs, patch_constants, view: self.view | other.view }
    }
}

impl BitOrAssign for Sources {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The sources of each component of the four output streams, and then of the [`Side::Shared`] signature.
pub(crate) struct Dependencies(Vec<[Sources; COMPONENTS]>);

impl Default for Dependencies {
    fn default() -> Self {
        Self(vec![[Sources::default(); COMPONENTS]; 5])
    }
}

impl Dependencies {
    fn table(side: Side, stream: u8) -> usize {
        if side == Side::Shared { 4 } else { stream.into() }
    }

    /// The words of a mask with a bit for each of the first `count` outputs, set if its sources are `wanted`.
    pub fn mask(
        &self,
        (side, stream): (Side, u8),
        count: u32,
        wanted: impl Fn(&Sources) -> bool,
    ) -> impl Iterator<Item = u32> {
        let outputs = &self.0[Self::table(side, stream)][..count as usize];
        outputs.chunks(32).map(move |word| crate::resources::bits(word.iter().map(&wanted)))
    }

    /// For each of the first `inputs` components of `from`, the mask of the outputs that depend on it.
    pub fn matrix(&self, from: Side, inputs: u32, to: (Side, u8), outputs: u32) -> impl Iterator<Item = u32> {
        let bits = move |sources: &Sources| if from == Side::Input { sources.inputs } else { sources.patch_constants };
        (0..inputs).flat_map(move |input| self.mask(to, outputs, move |sources| bits(sources) >> input & 1 != 0))
    }

    /// Adds what `function` stores. A hull shader's first phase must come before its second.
    pub fn trace(&mut self, pool: &Pool, function: &Function, signatures: &Signatures) {
        let mut flow = Flow {
            pool,
            function,
            signatures,
            outputs: self,
            values: SideTable::new(&function.insts, Sources::default()),
            repeats: SideTable::new(&function.regions, Sources::default()),
            open: Vec::new(),
            grew: false,
        };
        for _ in 0..MAX_WALKS {
            flow.open = vec![(None, Sources::default())];
            flow.block(function.body, Sources::default());
            if !std::mem::take(&mut flow.grew) {
                return;
            }
        }
        let everything = function.insts.ids().fold(Sources::default(), |all, value| all | flow.values[value]);
        flow.block(function.body, everything);
    }
}

struct Flow<'f> {
    pool: &'f Pool,
    function: &'f Function,
    signatures: &'f Signatures<'f>,
    outputs: &'f mut Dependencies,
    /// For a variable or a ray query, the sources of all that was put into it.
    values: SideTable<Inst, Sources>,
    /// What decides whether a loop goes round again.
    repeats: SideTable<Region, Sources>,
    /// The function and the regions around the current block, each with what decides on jumps that pass its end.
    open: Vec<(Option<RegionId>, Sources)>,
    /// Whether something grew that had already been read.
    grew: bool,
}

impl Flow<'_> {
    /// `control` is what decides whether the block runs.
    fn block(&mut self, id: BlockId, mut control: Sources) {
        let block = &self.function.blocks[id];
        for &value in &block.insts {
            match self.function[value].op {
                Op::Region(region) => control |= self.region(region, self.function.args(value), control),
                _ => self.instruction(value, control),
            }
        }
        let (target, receivers) = match block.exit.kind {
            ExitKind::Break(region) => (Some(region), &self.function.regions[region].results[..]),
            ExitKind::Continue(region) => (Some(region), self.function.regions[region].params()),
            ExitKind::Return | ExitKind::Unreachable => (None, &[][..]),
        };
        let goes_back = matches!(block.exit.kind, ExitKind::Continue(_));
        for (&receiver, &value) in receivers.iter().zip(&block.exit.values) {
            let grew = self.add(receiver, self.values[value] | control);
            self.grew |= grew && goes_back;
        }
        for (_, passing) in self.open.iter_mut().rev().take_while(|(region, _)| *region != target) {
            *passing |= control;
        }
        if let (Some(the_loop), true) = (target, goes_back) {
            let before = self.repeats[the_loop];
            self.repeats[the_loop] |= control;
            self.grew |= self.repeats[the_loop] != before;
        }
    }

    /// Gives what decides whether the code after the region runs.
    fn region(&mut self, id: RegionId, args: &[Value], control: Sources) -> Sources {
        let region = &self.function.regions[id];
        let mut inner = control | self.repeats[id];
        for (position, &arg) in args.iter().enumerate() {
            match region.params().get(position) {
                Some(&param) => _ = self.add(param, self.values[arg]),
                None => inner |= self.values[arg],
            }
        }
        self.open.push((Some(id), Sources::default()));
        for block in region.blocks() {
            self.block(block, inner);
        }
        self.open.pop().expect("the region is open").1
    }

    fn instruction(&mut self, value: Value, control: Sources) {
        let function = self.function;
        let args = function.args(value);
        let mut sources = args.iter().fold(Sources::default(), |all, &arg| all | self.values[arg]);
        let op = DxOp::of(function, value);
        sources.view |= op == Some(DxOp::ViewId);
        if let Some(side) = op.and_then(Side::of) {
            sources = self.signature_access(side, value, sources, control);
        } else if function[value].op.effect() == Effect::Writes
            && let Some(&first) = args.first()
            && (matches!(function[value].op, Op::Store | Op::Atomic(_))
                || DxOp::of(function, first) == Some(DxOp::AllocateRayQuery))
        {
            self.grew |= self.add(function.pointer_root(first), sources | control);
        }
        self.add(value, sources);
    }

    /// Gives the sources of what is loaded.
    fn signature_access(&mut self, side: Side, value: Value, mut sources: Sources, control: Sources) -> Sources {
        let (pool, function, args) = (self.pool, self.function, self.function.args(value));
        let element = &self.signatures.list(side)[immediate(pool, function, args[0]) as usize];
        let Some(at) = element.packed else { return sources };
        let row = function.number(pool, args[1]).map(|row| row.bits() as u32);
        let column = u32::from(at.column) + immediate(pool, function, args[2]);
        let outputs = &mut self.outputs.0[Dependencies::table(side, element.varying.stream)];
        for row in (0..element.rows()).filter(|&each| row.is_none_or(|row| row == each)) {
            let component = 4 * (at.row + row) + column;
            match side {
                _ if function[value].ty == TypeId::VOID => outputs[component as usize] |= sources | control,
                Side::Input => sources.inputs |= 1 << component,
                Side::Shared => sources.patch_constants |= 1 << component,
                Side::Output => sources |= outputs[component as usize],
            }
        }
        sources
    }

    /// Says whether anything was new.
    fn add(&mut self, value: Value, sources: Sources) -> bool {
        let before = self.values[value];
        self.values[value] |= sources;
        self.values[value] != before
    }
}
