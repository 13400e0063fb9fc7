//! The expressions that convert a value to another type.

use hilsa_core::{Code, Span};

use super::route::{ADDRESS, Route, Routes, reshape};
use crate::check::types::concrete;
use crate::check::{Checked, Checker, fail};
use crate::{Conversion, Expr, ExprId, ExprKind, ExprList, Numeric, Shape, Swizzle, Type, TypeId, warnings};

impl Checker<'_> {
    pub(super) fn routes(&self) -> Routes<'_> {
        Routes { types: &self.program.types, dialect: self.dialect }
    }

    /// Converts implicitly.
    #[inline]
    pub fn convert(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        if self.program[id].ty == to.unqualified() { Ok(id) } else { self.convert_other(id, to.unqualified()) }
    }

    fn convert_other(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        if let (Some(source), Some(target)) = (self.program[id].ty.numeric(), to.numeric())
            && source.shape.count() <= target.shape.count()
            && let Some(conversion) = reshape(source.shape, target.shape)
        {
            return Ok(self.program.convert_numeric(conversion, id, to));
        }
        self.convert_by_route(id, to)
    }

    #[inline(never)]
    fn convert_by_route(&mut self, id: ExprId, to: TypeId) -> Checked<ExprId> {
        let Expr { ty: from, span, .. } = self.program[id];
        self.complete_for_conversion(from, to, span)?;
        let Some(route) = self.routes().implicit(from, to) else {
            let how = if self.routes().explicit(from, to).is_some() { " without a cast" } else { "" };
            fail!(self, Code::TypeMismatch, span, "cannot convert {} to {}{how}", self.show(from), self.show(to))
        };
        if let (Some(source), Some(target)) = (from.numeric(), to.numeric())
            && source.shape.count() > target.shape.count()
        {
            self.warn(warnings::TRUNCATION, span, format!("implicit truncation of `{source}` to `{target}`"));
        }
        self.follow(route, id, to, span)
    }

    pub fn cast(&mut self, id: ExprId, to: TypeId, span: Span) -> Checked<ExprId> {
        let (Expr { ty: from, category, .. }, to) = (self.program[id], concrete(to).unqualified());
        if to == TypeId::VOID {
            let operand = self.program.discarded(id);
            return Ok(self.program.value(ExprKind::Ignore(operand), to, span));
        }
        self.require_complete(to, span)?;
        self.complete_for_conversion(from, to, span)?;
        // Cutting a vector short leaves a place.
        if let (Some(Numeric { scalar, shape: Shape::Vector(..=4) }), true) = (from.numeric(), category.is_place())
            && let Some(target @ Numeric { shape: Shape::Scalar | Shape::Vector(2..=4), .. }) = to.numeric()
            && target.scalar == scalar
            && self.program.types.leaf_count(from) > target.shape.count().into()
        {
            return Ok(self.swizzle(id, scalar, Swizzle::new(&[0, 1, 2, 3][..target.shape.count().into()]), span));
        }
        match self.routes().implicit(from, to).or_else(|| self.routes().explicit(from, to)) {
            Some(route) => self.follow(route, id, to, span),
            None => fail!(self, Code::TypeMismatch, span, "cannot convert {} to {}", self.show(from), self.show(to)),
        }
    }

    #[inline]
    fn complete_for_conversion(&mut self, from: TypeId, to: TypeId, span: Span) -> Checked<()> {
        for ty in [from, to].into_iter().filter(|ty| ty.numeric().is_none()) {
            self.complete(ty, span)?;
            self.require_no_field_errors(ty)?;
        }
        Ok(())
    }

    fn gives_length(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.program.types;
        matches!((types.get(from), types.get(to)), (Type::Array(_, None), Type::Array(_, Some(_))))
    }

    fn follow(&mut self, route: Route, id: ExprId, to: TypeId, span: Span) -> Checked<ExprId> {
        let kind = match route {
            Route::Same if self.gives_length(self.program[id].ty, to) => ExprKind::Reinterpret(id),
            Route::Same => return Ok(id),
            Route::Numeric(conversion) => return Ok(self.program.convert_numeric(conversion, id, to)),
            Route::Base(base, _) => return self.as_base(id, base, span),
            Route::Contents => {
                let contents = self.look_through_buffer(id);
                return self.cast(contents, to, span);
            }
            Route::FromHeap => {
                self.program.retype_heap_entry(id, to);
                return Ok(id);
            }
            Route::Reinterpret => ExprKind::Reinterpret(id),
            Route::Address if self.program[id].ty == ADDRESS => ExprKind::Reinterpret(id),
            Route::Address => {
                let address = self.cast(id, ADDRESS, span)?;
                return self.cast(address, to, span);
            }
            Route::Flatten => {
                let operand = self.program.concretize_by_default(id);
                ExprKind::Flatten(ExprList::new(&mut self.program, &[operand]))
            }
            Route::Fill => {
                self.check_variable_size(to, span)?;
                let from =
                    self.program[id].ty.numeric().map_or(self.program[id].ty, |numeric| TypeId::scalar(numeric.scalar));
                let scalar = self.program.convert_numeric(Conversion::Leading, id, from);
                ExprKind::Fill(self.program.concretize_for_leaves(scalar, to))
            }
        };
        Ok(self.program.value(kind, to, span))
    }
}
