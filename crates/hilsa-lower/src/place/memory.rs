//! Places behind a pointer, and components of them.

use hilsa_core::{Code, op::BinaryOp};
use hilsa_ir::{Op, Space, Value, Values};
use hilsa_sema::{Shape, Swizzle};

use crate::context::Lowerer;
use crate::numeric::row_length;

impl Lowerer<'_, '_> {
    pub fn space(&self, pointer: Value) -> Space {
        self.b.pool.pointee(self.b.type_of(pointer)).0
    }

    /// The checker cannot refuse all stores to constants, since any method may be called on a constant object.
    pub(super) fn store_through(&mut self, pointer: Value, value: Value) {
        if self.space(pointer).is_read_only() {
            return self.error(Code::NotAssignable, "cannot assign to an object in a read-only buffer");
        }
        self.b.store(pointer, value);
    }

    /// A pointer to the component at a position, which counts a matrix by rows.
    pub(super) fn component_pointer(&mut self, pointer: Value, whole: Shape, position: Value) -> Value {
        let length = row_length(whole);
        if length == whole.count() {
            return self.b.access(pointer, position);
        }
        let row = self.b.binary_int(BinaryOp::Div, position, length.into());
        let column = self.b.binary_int(BinaryOp::Rem, position, length.into());
        let row = self.b.access(pointer, row);
        self.b.access(row, column)
    }

    fn component_pointers(&mut self, pointer: Value, whole: Shape, positions: Swizzle) -> Values {
        let to_component = |&position: &u8| {
            let position = self.b.u32(position.into());
            self.component_pointer(pointer, whole, position)
        };
        positions.positions().iter().map(to_component).collect()
    }

    pub(super) fn load_components(&mut self, pointer: Value, whole: Shape, positions: Swizzle) -> Value {
        if row_length(whole) == whole.count() {
            let vector = self.b.load(pointer);
            return self.b.swizzle(vector, positions.positions());
        }
        let pointers = self.component_pointers(pointer, whole, positions);
        let components: Values = pointers.into_iter().map(|pointer| self.b.load(pointer)).collect();
        self.b.vector(&components)
    }

    /// Where other threads may be writing the remaining components, these must not be touched.
    pub(super) fn store_components(&mut self, pointer: Value, whole: Shape, positions: Swizzle, value: Value) {
        let is_vector = row_length(whole) == whole.count();
        let is_complete = positions.positions().len() == usize::from(whole.count());
        if is_vector && (is_complete || matches!(self.space(pointer), Space::Local | Space::Private)) {
            let merged = self.merge_lanes(|this| this.b.load(pointer), whole.count(), positions, value);
            return self.store_through(pointer, merged);
        }
        for (index, target) in (0..).zip(self.component_pointers(pointer, whole, positions)) {
            let component = self.b.extract(value, index);
            self.store_through(target, component);
        }
    }

    /// A vector with `value` in some of its lanes. The `old` vector is only asked for if other lanes remain.
    pub(super) fn merge_lanes(
        &mut self,
        old: impl FnOnce(&mut Self) -> Value,
        lanes: u16,
        positions: Swizzle,
        value: Value,
    ) -> Value {
        let (mut picks, lanes) = ([0; 4], lanes as u8);
        for lane in 0..lanes {
            let source = positions.positions().iter().position(|&position| position == lane);
            picks[usize::from(lane)] = source.map_or(lane, |source| lanes + source as u8);
        }
        if positions.positions().len() == usize::from(lanes) {
            return self.b.swizzle(value, &picks.map(|pick| pick.saturating_sub(lanes))[..lanes.into()]);
        }
        let old = old(self);
        match *positions.positions() {
            [only] => self.b.insert(old, only.into(), value),
            _ => self.b.emit(Op::Shuffle(picks), self.b.type_of(old), &[old, value]),
        }
    }
}
