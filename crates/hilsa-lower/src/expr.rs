//! Expressions.

use hilsa_core::op::BinaryOp;
use hilsa_core::stack;
use hilsa_ir::{self as ir, Hint, Op, Space, Value};
use hilsa_sema::{ExprId, ExprKind, Type, TypeId};
use smallvec::SmallVec;

use crate::context::Lowerer;
use crate::place::{Location, Place};

impl Lowerer<'_, '_> {
    /// Evaluates an expression, and reads it if it is a place.
    pub fn value(&mut self, id: ExprId) -> Value {
        self.at(self.program[id].span, |this| {
            let place = this.place(id);
            this.load(&place)
        })
    }

    /// Evaluates an expression without reading the place that it names.
    ///
    /// Chains such as `a + b + c` and `a.b.c` lean to the left, so first operands are reached by a loop.
    pub fn place(&mut self, id: ExprId) -> Place {
        let outer = self.b.location.span;
        let mut chain = SmallVec::<[ExprId; 8]>::new();
        let mut innermost = id;
        while let Some(first) = first_operand(self.program[innermost].kind) {
            chain.push(innermost);
            innermost = first;
        }
        self.b.location.span = self.program[innermost].span;
        let mut place = self.start(innermost);
        for &link in chain.iter().rev() {
            self.b.location.span = self.program[link].span;
            place = self.extend(link, &place);
        }
        self.b.location.span = outer;
        place
    }

    /// An expression that has no [`first_operand`].
    fn start(&mut self, id: ExprId) -> Place {
        let program = self.program;
        let ty = program[id].ty;
        let value = match program[id].kind {
            ExprKind::Local(local) => match self.locals.get(&local) {
                Some(place) => return place.clone(),
                // It is read by its own initializer.
                None => self.undefined(ty),
            },
            ExprKind::Global(global) => return self.global(global),
            ExprKind::This => return self.this.clone().expect("`this` is used in a method"),
            ExprKind::Builtin(call, arguments) => return self.call_builtin(call, &program[arguments], ty),
            // A default argument brings its own nesting, and may hold another.
            ExprKind::Call(callee, arguments) => {
                stack::with_room(stack::NESTING_BYTES, || self.call(callee, &program[arguments]))
            }
            ExprKind::Constant(number) => self.b.number(number),
            ExprKind::HeapResource { index, .. } => self.heap_resource(ty, index),
            ExprKind::Conditional { .. } => self.conditional(id),
            ExprKind::Flatten(operands) => self.flatten(&program[operands], ty),
            _ => self.undefined(ty),
        };
        Place::value(value, ty)
    }

    /// An expression whose [`first_operand`] has been evaluated.
    fn extend(&mut self, id: ExprId, first: &Place) -> Place {
        let ty = self.program[id].ty;
        match self.program[id].kind {
            ExprKind::Field { slot, .. } => self.field(first, slot),
            ExprKind::BitField { slot, bits, .. } => self.bit_field(first, slot, bits, ty),
            ExprKind::Swizzle { components, .. } => self.swizzle(first, components, ty),
            ExprKind::Index { index, .. } => {
                let index = self.value(index);
                self.element(first, index)
            }
            ExprKind::Contents(_) => {
                let (handle, contents) = (self.load(first), self.ty(ty));
                Place::memory(self.buffer_pointer(handle, contents), ty)
            }
            ExprKind::Comma(_, second) => self.place(second),
            ExprKind::Ignore(_) => Place::value(self.undefined(ty), ty),
            ExprKind::Reinterpret(_) if matches!(first.location, Location::Bound(_)) => Place { ty, ..first.clone() },
            ExprKind::Reinterpret(_) if matches!(self.program.types.get(ty), Type::Array(..)) => {
                Place::value(self.gather(&Place { ty, ..first.clone() }), ty)
            }
            _ => {
                let value = self.load(first);
                Place::value(self.compute(id, value, first.ty), ty)
            }
        }
    }

    /// An expression that needs only the value of its first operand.
    fn compute(&mut self, id: ExprId, first: Value, first_ty: TypeId) -> Value {
        let ty = self.program[id].ty;
        match self.program[id].kind {
            ExprKind::Unary(op, _) => self.map_rows(&[first], |b, rows| b.unary(op, rows[0])),
            ExprKind::Binary(op, _, right) => {
                let right = self.value(right);
                self.operate(op, first, right)
            }
            ExprKind::Compare(op, _, right) => {
                let right = self.value(right);
                self.map_rows(&[first, right], |b, rows| b.compare(op, rows[0], rows[1]))
            }
            ExprKind::ShortCircuit(op, _, right) => self.short_circuit(op, first, right),
            ExprKind::Select { then, otherwise, .. } => {
                let (then, otherwise) = (self.value(then), self.value(otherwise));
                self.select(first, then, otherwise)
            }
            ExprKind::Assign { target, .. } if let ExprKind::Reinterpret(array) = self.program[target].kind => {
                let front = Place { ty, ..self.place(array) };
                self.scatter(&front, first);
                first
            }
            ExprKind::Assign { target, .. } => {
                let target = self.place(target);
                self.assign(&target, first)
            }
            ExprKind::Update { op, target, gives_old, .. } => self.update(op, target, first, first_ty, gives_old),
            ExprKind::Convert(conversion, _) => self.convert(first, first_ty, ty, conversion),
            ExprKind::Fill(_) => self.fill(first, ty),
            // `Slices` and `Reinterpret` change nothing that the IR can see.
            _ => first,
        }
    }

    /// Picks each component by a condition of the same shape, or the whole by a single one.
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.map_rows(&[condition, then, otherwise], |b, rows| b.select(rows[0], rows[1], rows[2]))
    }

    /// A pointer to what a constant or texture buffer holds.
    pub fn buffer_pointer(&mut self, handle: Value, contents: ir::TypeId) -> Value {
        let ty = self.b.pool.pointer(Space::Constant, contents);
        self.b.emit(Op::BufferPointer, ty, &[handle])
    }

    /// Stores a value, and gives it as the target holds it.
    fn assign(&mut self, target: &Place, value: Value) -> Value {
        self.effects += 1;
        self.store(target, value);
        let Location::Bits { pointer, range } = target.location else { return value };
        let empty = self.b.zero(self.b.pool.pointee(self.b.type_of(pointer)).1);
        let unit = self.insert_bits(empty, range, value);
        self.extract_bits(unit, range, target.ty)
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, operand: Value, ty: TypeId, gives_old: bool) -> Value {
        let target = self.place(target);
        let old = self.load(&target);
        let widened = self.cast(old, self.arithmetic(ty).0);
        let result = self.operate(op, widened, operand);
        let result = self.cast(result, self.arithmetic(target.ty).0);
        let new = self.assign(&target, result);
        if gives_old { old } else { new }
    }

    fn short_circuit(&mut self, op: BinaryOp, left: Value, right: ExprId) -> Value {
        let deciding = op == BinaryOp::Or;
        if let Some(known) = self.b.as_number(left) {
            return if known.is_true() == deciding { left } else { self.value(right) };
        }
        let region = self.b.begin_if(left, Hint::None);
        for taken in [true, false] {
            let result = if taken == deciding { self.b.bool(deciding) } else { self.value(right) };
            self.b.break_(region, &[result]);
            if taken {
                self.b.begin_otherwise();
            }
        }
        self.end_with_result(TypeId::BOOL)
    }

    /// Closes a region that yields one value, or none if `ty` is `void`.
    pub fn end_with_result(&mut self, ty: TypeId) -> Value {
        self.b.end().first().copied().unwrap_or_else(|| self.undefined(ty))
    }
}

/// The operand that is evaluated before anything else of an expression, where there always is one.
fn first_operand(kind: ExprKind) -> Option<ExprId> {
    use ExprKind::*;
    match kind {
        Field { base, .. } | BitField { base, .. } | Index { base, .. } | Swizzle { base, .. } => Some(base),
        Contents(only) | Slices(only) | Ignore(only) | Reinterpret(only) | Fill(only) => Some(only),
        Unary(_, only) | Convert(_, only) => Some(only),
        Binary(_, left, _) | Compare(_, left, _) | ShortCircuit(_, left, _) | Comma(left, _) => Some(left),
        Assign { value, .. } | Update { value, .. } => Some(value),
        Select { condition, .. } => Some(condition),
        _ => None,
    }
}
