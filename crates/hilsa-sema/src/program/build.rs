//! Adding expressions to a program, once the checker has found them to be right.

use hilsa_core::{Number, Span};

use super::{Category, Conversion, Expr, ExprId, ExprKind, Program, Shape, TypeId};

impl Program {
    #[inline(always)]
    pub(crate) fn push(&mut self, kind: ExprKind, ty: TypeId, category: Category, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, ty: ty.unqualified(), category, span })
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.push(kind, ty, Category::Value, span)
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, number: Number, ty: TypeId, span: Span) -> ExprId {
        self.value(ExprKind::Constant(number), ty, span)
    }

    /// Between numeric and enum types.
    pub(crate) fn convert_numeric(&mut self, conversion: Conversion, mut id: ExprId, to: TypeId) -> ExprId {
        let Some(target) = self.types.arithmetic(to).filter(|_| self[id].ty != to) else { return id };
        if !target.scalar.is_literal() {
            id = self.concretize(id, target.scalar);
        }
        let Expr { kind, ty, span, .. } = self[id];
        match kind {
            _ if ty == to => id,
            ExprKind::Constant(number) if target.shape == Shape::Scalar => {
                self.number(number.convert(target.scalar.machine()), to, span)
            }
            _ => self.value(ExprKind::Convert(conversion, id), to, span),
        }
    }

    /// Gives an element of a descriptor heap the resource type that it is used as.
    pub(crate) fn retype_heap_entry(&mut self, id: ExprId, ty: TypeId) {
        self.exprs[id].ty = ty;
        match self[id].kind {
            ExprKind::Conditional { then, otherwise, .. } | ExprKind::Select { then, otherwise, .. } => {
                self.retype_heap_entry(then, ty);
                self.retype_heap_entry(otherwise, ty);
            }
            ExprKind::Comma(_, value) => self.retype_heap_entry(value, ty),
            _ => {}
        }
    }
}
