//! Writing to places: assignments, increments, and `out` arguments.

use hilsa_core::{Code, op::BinaryOp};
use hilsa_core::{Diagnostic, Id, Number, Span};
use hilsa_syntax::ast;

use super::operator::{Class, classify};
use crate::check::{Checked, Checker, fail};
use crate::{Category, Expr, ExprId, ExprKind, Numeric, ScalarType, Shape, Storage, Swizzle, Type, TypeId};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn assignment(
        &mut self,
        op: Option<ast::BinaryOp>,
        target: Id<ast::Expr>,
        value: Id<ast::Expr>,
        span: Span,
    ) -> Checked<ExprId> {
        let (written, target, value) = (value, self.expr(target), self.expr(value));
        let (mut target, mut value) = (self.as_place(target?), value?);
        if op.is_none()
            && let Some(inner) = self.place_under_cast(target)
        {
            value = self.convert(value, self.program[target].ty)?;
            (target, value) = (inner, self.cast(value, self.program[inner].ty, span)?);
        }
        self.write_to(target)?;
        let ty = self.program[target].ty;
        match op {
            Some(op) => self.compound_assignment(op, target, value, span),
            None if matches!(self.program.types.get(ty), Type::Array(_, None)) => {
                fail!(self, Code::MissingArrayLength, span, "an array without a length cannot be assigned to")
            }
            None => {
                self.lint_store(written, value, ty);
                let value = self.convert(value, ty)?;
                Ok(self.program.value(ExprKind::Assign { target, value }, ty, span))
            }
        }
    }

    /// The part of a place that an element-wise cast keeps, which DXC lets be assigned to.
    fn place_under_cast(&mut self, id: ExprId) -> Option<ExprId> {
        let Expr { kind: ExprKind::Flatten(operands), ty, span, .. } = self.program[id] else { return None };
        let [mut place] = self.program[operands] else { return None };
        let (wanted, category) = (self.program.types.leaf_count(ty), self.program[place].category);
        while category.is_place() && wanted > 0 && self.program.types.leaf_count(self.program[place].ty) > wanted {
            let types = &mut self.program.types;
            let (kind, part) = match types.get(self.program.exprs[place].ty) {
                Type::Array(element, _) if types.leaf_count(element) < wanted => {
                    let each = types.leaf_count(element);
                    if !wanted.is_multiple_of(each) {
                        return None;
                    }
                    (ExprKind::Reinterpret(place), types.array(element, (wanted / each) as u32))
                }
                Type::Array(element, _) => (
                    ExprKind::Index { base: place, index: self.program.number(Number::u32(0), TypeId::UINT, span) },
                    element,
                ),
                Type::Numeric(Numeric { scalar, shape: Shape::Vector(..=4) }) => {
                    place = self.swizzle(place, scalar, Swizzle::new(&[0, 1, 2][..wanted as usize]), span);
                    continue;
                }
                Type::Struct(id) if types.structs[id].fields.iter().all(|field| field.bits.is_none()) => {
                    (ExprKind::Field { base: place, slot: 0 }, types.structs[id].slots[0])
                }
                _ => return None,
            };
            place = self.program.push(kind, part, category, span);
        }
        (category.is_place() && self.program.types.leaf_count(self.program[place].ty) == wanted).then_some(place)
    }

    fn compound_assignment(
        &mut self,
        written: ast::BinaryOp,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (ty, spelling) = (self.program[target].ty, written.spelling());
        let (own, other) = (self.operand_type(target, spelling, span)?, self.operand_type(value, spelling, span)?);
        let op = match classify(written) {
            Class::Bitwise(op) => op,
            Class::Arithmetic(op) | Class::Shift(op) if own.scalar != ScalarType::Bool => op,
            _ => fail!(self, Code::InvalidOperands, span, "`{spelling}=` cannot be applied to {}", self.show(ty)),
        };
        if ty.numeric().is_none() && self.program[value].ty != ty {
            fail!(
                self,
                Code::TypeMismatch,
                span,
                "cannot convert {} to {} without a cast",
                self.show(self.program[value].ty),
                self.show(ty)
            );
        }
        let scalar = self.operation_scalar(written, (target, own.scalar), (value, other.scalar), span)?;
        let value = self.convert_operand(value, TypeId::new(scalar, own.shape))?;
        Ok(self.program.value(ExprKind::Update { op, target, value, gives_old: false }, ty, span))
    }

    pub(super) fn increment(&mut self, written: ast::UnaryOp, target: ExprId, span: Span) -> Checked<ExprId> {
        use ast::UnaryOp::{PostDecrement, PostIncrement, PreIncrement};
        let target = self.as_place(target);
        let ty = self.program[target].ty;
        let Some(numeric) = ty.numeric().filter(|numeric| numeric.scalar != ScalarType::Bool) else {
            fail!(self, Code::InvalidOperands, span, "`{}` cannot be applied to {}", written.spelling(), self.show(ty))
        };
        self.write_to(target)?;
        let one = self.program.number(Number::int(numeric.scalar.machine(), 1), TypeId::scalar(numeric.scalar), span);
        let value = self.convert(one, ty)?;
        let op = if matches!(written, PreIncrement | PostIncrement) { BinaryOp::Add } else { BinaryOp::Sub };
        let gives_old = matches!(written, PostIncrement | PostDecrement);
        Ok(self.program.value(ExprKind::Update { op, target, value, gives_old }, ty, span))
    }

    /// An assignment or prefix increment is its target, where a place is wanted and naming that twice is harmless.
    pub(super) fn as_place(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, ty, span, .. } = self.program[id];
        let (ExprKind::Assign { mut target, .. } | ExprKind::Update { mut target, gives_old: false, .. }) = kind else {
            return id;
        };
        if let ExprKind::Comma(_, inner) = self.program[target].kind {
            target = inner;
        }
        if self.is_plain_place(target) {
            self.program.push(ExprKind::Comma(id, target), ty, Category::Writable, span)
        } else {
            id
        }
    }

    pub(super) fn is_writable(&self, id: ExprId) -> bool {
        let Expr { kind, category, .. } = self.program[id];
        category == Category::Writable
            || matches!(kind, ExprKind::Assign { .. } | ExprKind::Update { gives_old: false, .. })
    }

    /// Whether finding the place has no effects.
    pub(super) fn is_plain_place(&self, id: ExprId) -> bool {
        match self.program[id].kind {
            ExprKind::Field { base, .. } | ExprKind::BitField { base, .. } | ExprKind::Swizzle { base, .. } => {
                self.is_plain_place(base)
            }
            ExprKind::Contents(base) => self.is_plain_place(base),
            ExprKind::Index { base, index } => self.is_plain_place(base) && self.is_plain_place(index),
            kind => matches!(kind, ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Constant(_)),
        }
    }

    fn is_within_const_field(&self, place: ExprId) -> bool {
        match self.program[place].kind {
            ExprKind::Field { base, .. } | ExprKind::BitField { base, .. }
                if self.program[base].category == Category::Writable =>
            {
                true
            }
            ExprKind::Field { base, .. } | ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => {
                self.is_within_const_field(base)
            }
            _ => false,
        }
    }

    pub(super) fn mark_written(&mut self, place: ExprId) {
        match self.program[self.program.root_of(place)].kind {
            _ if self.context.unevaluated || self.program[place].category != Category::Writable => {}
            ExprKind::Local(id) => self.program.locals[id].is_written = true,
            ExprKind::Global(id) if !self.program[id].is_written => {
                self.program.globals[id].is_written = true;
                self.note_change();
            }
            _ => {}
        }
    }

    pub(super) fn write_to(&mut self, place: ExprId) -> Checked<()> {
        if self.program[place].category == Category::Writable {
            self.mark_written(place);
            return Ok(());
        }
        let (span, root) = (self.program[place].span, self.program[self.program.root_of(place)]);
        let error = |reason: &str| Diagnostic::error(Code::NotAssignable, span, format!("cannot write to {reason}"));
        let error = match (root.kind, root.category) {
            (ExprKind::Constant(_), _) => error("a constant"),
            (_, Category::Value) => error("a temporary value"),
            (ExprKind::Local(id), _) if matches!(self.program.types.get(root.ty), Type::Patch { .. }) => {
                error(&format!("the patch `{}`", self.program[id].name))
            }
            _ if self.is_within_const_field(place) => error("a `const` field"),
            (_, Category::Writable) => error("a swizzle that repeats a component"),
            (ExprKind::Local(id), _) => error(&format!("`{}`, which is `const`", self.program[id].name)),
            (ExprKind::Global(id), _) if self.program[id].storage == Storage::Uniform => {
                error(&format!("`{}`, which the host provides", self.program[id].name))
                    .help("declare it `static` to make it a variable of the shader")
            }
            (ExprKind::Global(id), _) => error(&format!("`{}`, which is `const`", self.program[id].name)),
            (ExprKind::This, _) => error("the object of a `const` method"),
            _ => error("a read-only resource"),
        };
        Err(self.report(error))
    }
}
