//! Tracks writes, to know when an earlier load or store still says what is in memory.
//!
//! Time is the position of an instruction in the function's arena. Any write since then counts, on whatever path, and
//! so does the start of a loop that is still open, since its body may write later on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use crate::{Function, Op, Pool, Space, Type, Value};

/// A piece of memory that overlaps no other, `Unknown` aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// A local or static variable, by the pointer to it.
    Variable(Value),
    /// Everything that other threads or the pipeline can see. Resources may alias each other.
    External,
    /// The lane's place in its wave, which changes only when another shader is called.
    Wave,
    /// What a parameter points to, or a call reaches.
    Unknown,
}

impl Memory {
    /// What an instruction that reads or writes memory may touch.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn touched_by(pool: &Pool, function: &Function, value: Value) -> Self {
        use Op::*;
        let space = |pointer: Value| {
            if let Type::Pointer(space, _) = pool.ty(function[pointer].ty) { Some(space) } else { None }
        };
        let args = function.args(value);
        match function[value].op {
            Load | Store | Atomic(_) => {
                let root = function.pointer_root(args[0]);
                match (function[root].op, space(root)) {
                    (Param(_), _) => Self::Unknown,
                    (Local(_) | Global(_), Some(Space::Local | Space::Private)) => Self::Variable(root),
                    (_, Some(Space::Local | Space::Private)) => Self::Unknown,
                    _ => Self::External,
                }
            }
            Call(_) => Self::Unknown,
            Wave(_) | Statement => Self::Wave,
            // A type of inline SPIR-V may be a pointer to any variable that has been given to such an instruction.
            Foreign(_) if args.iter().any(|&arg| function[arg].ty.numeric().is_none()) => Self::Unknown,
            Foreign(_)
            | Native(..)
            | Stage(_)
            | RayQuery(_)
            | Texture(..)
            | LoadWithStatus
            | UpdateCounter { .. }
            | Barrier(_)
            | Printf(_)
            | Region(_) => {
                if args.iter().any(|&arg| space(arg).is_some()) {
                    Self::Unknown
                } else {
                    Self::External
                }
            }
            // These touch nothing that may be written, so the cautious answer costs nothing.
            Const(_) | Param(_) | Global(_) | Varying(_) | SpecConstant(_) | Merged(_) | Local(_) => Self::Unknown,
            Unary(_) | Binary(_) | Compare(_) | Math(_) | Convert | Bitcast | Select | Derivative(_) => Self::Unknown,
            Construct | Extract(_) | Insert(_) | ExtractDynamic | InsertDynamic | Shuffle(_) => Self::Unknown,
            Access | Handle(_) | BufferPointer | BytePointer | TexelPointer | AddressPointer(_) => Self::Unknown,
            Witness | BufferLength | IsResident | Interpolate(_) => Self::Unknown,
            Precise | NonUniform | Coherent | ReorderCoherent => Self::Unknown,
        }
    }
}

#[derive(Default)]
pub(super) struct Writes {
    /// The time just after the last write to each piece of memory.
    last: FxHashMap<Memory, usize>,
    last_of_any: usize,
    last_unknown: usize,
    /// The last store through each pointer.
    stores: FxHashMap<Value, Value>,
    lasting: FxHashSet<Value>,
}

impl Builder<'_> {
    /// Loads a composite from memory that the caller promises not to change while the value is in use. Each part that is
    /// taken from the value is then loaded where it is needed.
    pub fn lasting_load(&mut self, pointer: Value) -> Value {
        // Never merged with another load, for which the promise may not hold.
        let load = self.append(Op::Load, self.pool.pointee(self.type_of(pointer)).1, &[pointer]);
        self.writes.lasting.insert(load);
        load
    }

    #[inline(never)]
    pub(super) fn note_write(&mut self, write: Value) {
        let now = self.now();
        match Memory::touched_by(self.pool, &self.function, write) {
            Memory::Unknown => self.writes.last_unknown = now,
            memory => _ = self.writes.last.insert(memory, now),
        }
        self.writes.last_of_any = now;
        let op = self.function[write].op;
        if op == Op::Store {
            self.writes.stores.insert(self.function.args(write)[0], write);
        } else if op.may_change_lanes() {
            self.numbering.lanes_changed = now;
            self.note_exit(None);
        }
    }

    /// Whether nothing since `access` may have written the memory that it touched.
    #[inline(never)]
    pub(super) fn is_current(&self, access: Value) -> bool {
        let last_write = match Memory::touched_by(self.pool, &self.function, access) {
            Memory::Unknown => self.writes.last_of_any,
            memory => self.writes.last.get(&memory).map_or(0, |&time| time).max(self.writes.last_unknown),
        };
        let loop_start = self.open.last().map_or(0, |region| region.loop_start);
        // Code at the entry runs before writes that were built earlier.
        let is_in_order =
            self.defining_blocks[access.index()] != Some(self.prologue) || self.block == Some(self.prologue);
        is_in_order && last_write <= access.index() + 1 && loop_start <= access.index()
    }

    /// What a load from `pointer` would give, if a store says so. A store to a resource may be out of bounds, and lost.
    #[inline(never)]
    pub(super) fn stored_value(&self, pointer: Value) -> Option<Value> {
        let store = *self.writes.stores.get(&pointer)?;
        let is_kept = self.pool.pointee(self.type_of(pointer)).0 != Space::Device;
        (is_kept && self.can_see(store) && self.is_current(store)).then(|| self.function.args(store)[1])
    }

    /// Whether a variable already holds the value that is to be stored in it.
    #[inline(never)]
    pub(super) fn changes_nothing(&self, pointer: Value, value: Value) -> bool {
        self.view(value) == Some((Op::Load, [pointer]))
            && matches!(Memory::touched_by(self.pool, &self.function, value), Memory::Variable(_))
            && self.is_current(value)
    }

    /// Loads one part of what `composite` loaded as a whole, if that gives the same.
    pub(super) fn narrow_load(&mut self, composite: Value, index: Value) -> Option<Value> {
        let (Op::Load, [pointer]) = self.view(composite)? else { return None };
        let is_lasting = self.writes.lasting.contains(&composite);
        let is_read_only = self.pool.pointee(self.type_of(pointer)).0.is_read_only();
        if !(is_read_only || is_lasting || self.is_current(composite)) {
            return None;
        }
        // Drivers move a load into the branch that needs it, but never out of a loop. So it stays where the whole was.
        if is_read_only
            && self.as_number(index).is_some()
            && self.is_reachable()
            && let Some(home) = self.defining_blocks[composite.index()].filter(|&home| self.is_around(home))
        {
            return Some(self.within(home, |b| {
                let part = b.access(pointer, index);
                b.load(part)
            }));
        }
        let part = self.access(pointer, index);
        let is_leaf = !self.pool.is_aggregate(self.pool.pointee(self.type_of(part)).1);
        Some(if is_lasting && !is_leaf { self.lasting_load(part) } else { self.load(part) })
    }
}
