//! Makes one access of those to neighbouring words of a raw or structured buffer, up to the four that one can hold.
//!
//! ```text
//! %a = rawBufferLoad %lights, %i, 0      ; three lanes used
//! %b = rawBufferLoad %lights, %i, 12     ; one               =>     lane 3 of %a
//! ```
//!
//! Accesses merge only within a stretch of code that has no region, and no other access to memory that they could
//! affect or be affected by. No word is read that the shader does not read.

use hilsa_core::op::BinaryOp;
use hilsa_core::{Number, ResourceKind, SideTable};
use hilsa_interface::Interface;
use hilsa_ir::{BlockId, Effect, Function, Inst, Location, Op, Pool, Value, Values};
use smallvec::SmallVec;

use crate::analysis::resource_of;
use crate::ops::DxOp;

/// How many of the latest accesses a new one is compared with.
const WINDOW: usize = 8;
const LANES: u32 = 4;
const WORD_BYTES: u32 = 4;
/// Positions among a call's operands.
const FIRST_VALUE: usize = 3;
const STORE_MASK: usize = 7;

#[derive(Clone, Copy)]
struct Access {
    inst: Value,
    /// The element of a structured buffer, or the part of a byte offset that is not constant.
    base: Option<Value>,
    start: u32,
    lanes: u32,
    /// Which operand is the byte offset.
    offset_operand: usize,
}

struct Merger<'a> {
    interface: &'a Interface,
    pool: &'a mut Pool,
    function: &'a mut Function,
    /// For a load, how many of its fields there are up to the last that is used.
    fields: SideTable<Inst, u32>,
    /// The access that one has become a part of, and its first lane there.
    merged: SideTable<Inst, Option<(Value, u32)>>,
    /// How far a load's own lanes have moved up, to make room for those before them.
    shifts: SideTable<Inst, u32>,
    has_merged: bool,
}

pub(super) fn merge_accesses(interface: &Interface, pool: &mut Pool, function: &mut Function) {
    if !function.may_have(|op| is_load(op) || is_store(op)) {
        return;
    }
    let (mut fields, mut extracts, mut blocks) = (SideTable::new(&function.insts, 0), Vec::new(), Vec::new());
    function.visit_blocks(function.body, &mut |block| {
        let mut accesses = 0;
        for &value in &function.blocks[block].insts {
            match (function[value].op, function.args(value)) {
                (Op::Extract(field), &[load]) if is_load(function[load].op) => {
                    fields[load] = (field + 1).max(fields[load]);
                    extracts.push((value, field));
                }
                (op, _) => accesses += u32::from(is_load(op) || is_store(op)),
            }
        }
        blocks.extend((accesses > 1).then_some(block));
    });
    let (merged, shifts) = (SideTable::new(&function.insts, None), SideTable::new(&function.insts, 0));
    let mut merger = Merger { interface, pool, function, fields, merged, shifts, has_merged: false };
    blocks.into_iter().for_each(|block| merger.block(block));
    if !merger.has_merged {
        return;
    }
    for (extract, field) in extracts {
        let load = merger.function.args(extract)[0];
        let (load, first) = merger.merged[load].unwrap_or((load, 0));
        merger.function.insts[extract].op = Op::Extract(field.wrapping_add(first).wrapping_add(merger.shifts[load]));
        merger.function.args_mut(extract)[0] = load;
    }
    hilsa_opt::tidy(pool, function);
}

fn is_load(op: Op) -> bool {
    matches!(op, Op::Native(code, _) if code == DxOp::RawBufferLoad as u16 || code == DxOp::BufferLoad as u16)
}

fn is_store(op: Op) -> bool {
    matches!(op, Op::Native(code, _) if code == DxOp::RawBufferStore as u16 || code == DxOp::BufferStore as u16)
}

impl Merger<'_> {
    fn block(&mut self, block: BlockId) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        let (mut loads, mut store) = (SmallVec::<[Access; WINDOW]>::new(), None);
        for &value in &insts {
            let op = self.function[value].op;
            let is_candidate = (is_load(op) || is_store(op)) && self.is_raw(self.function.args(value)[0]);
            let (access, effect) = (is_candidate.then(|| self.describe(value)).flatten(), op.effect());
            if effect == Effect::Writes {
                // A discard or a region may guard even what is never written.
                loads.retain(|load| is_store(op) && self.function[load.inst].op.effect() == Effect::ReadsConstant);
            }
            let earlier_store = if effect > Effect::ReadsConstant { store.take() } else { None };
            match access {
                Some(access) if is_store(op) => {
                    store = earlier_store.and_then(|earlier| self.join_stores(earlier, access)).or(Some(access));
                }
                Some(access) if !loads.iter_mut().rev().any(|earlier| self.join_loads(earlier, access)) => {
                    if loads.len() == WINDOW {
                        loads.remove(0);
                    }
                    loads.push(access);
                }
                _ => {}
            }
        }
        insts.retain(|&value| self.merged[value].is_none());
        self.function.blocks[block].insts = insts;
    }

    /// The same calls read and write typed buffers.
    fn is_raw(&self, handle: Value) -> bool {
        resource_of(self.function, handle).is_some_and(|id| {
            use ResourceKind::*;
            matches!(self.interface[id].kind, ByteBuffer | StructuredBuffer | AppendBuffer | ConsumeBuffer)
        })
    }

    fn number(&self, value: Value) -> Option<u32> {
        self.function.number(self.pool, value).map(|number| number.bits() as u32)
    }

    fn describe(&self, inst: Value) -> Option<Access> {
        let (function, args) = (&*self.function, self.function.args(inst));
        let (ty, lanes) = if is_load(function[inst].op) {
            (self.pool.part(function[inst].ty, 0), self.fields[inst])
        } else {
            (function[args[FIRST_VALUE]].ty, self.number(args[STORE_MASK])?.trailing_ones())
        };
        let offset_operand = if function.is_undef(self.pool, args[2]) { 1 } else { 2 };
        let (base, start) = match (self.number(args[offset_operand]), function[args[1]].op, function.args(args[1])) {
            (start, ..) if offset_operand == 2 => (Some(args[1]), start?),
            (Some(start), ..) => (None, start),
            (_, Op::Binary(BinaryOp::Add), &[base, start]) if self.number(start).is_some() => {
                (Some(base), self.number(start)?)
            }
            _ => (Some(args[1]), 0),
        };
        let is_partial = ty.component().bits() == u32::BITS && (1..LANES).contains(&lanes);
        is_partial.then_some(Access { inst, base, start, lanes, offset_operand })
    }

    /// The two in the order of their offsets, if they are neighbours that fit in one access.
    fn in_order(&self, a: Access, b: Access) -> Option<[Access; 2]> {
        let form = |access: Access| {
            let (inst, args) = (&self.function[access.inst], self.function.args(access.inst));
            (inst.op, inst.ty, args[0], access.base, args.get(FIRST_VALUE).map(|&value| self.function[value].ty))
        };
        let [low, high] = if a.start < b.start { [a, b] } else { [b, a] };
        let is_next = high.start - low.start == low.lanes * WORD_BYTES && a.lanes + b.lanes <= LANES;
        (is_next && form(a) == form(b)).then_some([low, high])
    }

    /// Widens the earlier load, if it can serve for both.
    fn join_loads(&mut self, earlier: &mut Access, later: Access) -> bool {
        let Some([low, high]) = self.in_order(*earlier, later) else { return false };
        let mut first = low.lanes;
        if low.inst == later.inst {
            let offset = self.function.args(later.inst)[later.offset_operand];
            // Any other may not have been computed yet.
            if self.number(offset).is_none() && Some(offset) != later.base {
                return false;
            }
            self.function.args_mut(earlier.inst)[earlier.offset_operand] = offset;
            self.shifts[earlier.inst] += low.lanes;
            first = 0;
        }
        self.merged[later.inst] = Some((earlier.inst, first.wrapping_sub(self.shifts[earlier.inst])));
        (earlier.start, earlier.lanes, self.has_merged) = (low.start, low.lanes + high.lanes, true);
        true
    }

    /// Widens the later store, if it can serve for both.
    fn join_stores(&mut self, earlier: Access, later: Access) -> Option<Access> {
        let [low, high] = self.in_order(earlier, later)?;
        let (lanes, mut args) = (low.lanes + high.lanes, Values::from_slice(self.function.args(low.inst)));
        let added = &self.function.args(high.inst)[FIRST_VALUE..][..high.lanes as usize];
        args[FIRST_VALUE..][low.lanes as usize..lanes as usize].copy_from_slice(added);
        let mask = self.pool.number(Number::u32((1 << lanes) - 1));
        args[STORE_MASK] =
            self.function.create(Op::Const(mask), self.pool.constant_type(mask), Location::default(), &[]);
        self.function.set_args(later.inst, &args);
        (self.merged[earlier.inst], self.has_merged) = (Some((later.inst, 0)), true);
        Some(Access { inst: later.inst, lanes, ..low })
    }
}
