//! Random ways from a variable to a part of it.

use super::{DxcFault, Generator};
use crate::number::{Operator, Scalar};
use crate::program::{BufferKind, Expr, ExprKind, Storage};
use crate::types::{Shape, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Read,
    /// Any use as a place.
    Write,
    /// The target of a plain assignment.
    Replace,
}

/// Whether some chain of fields, subscripts and swizzles leads from one type to the other.
fn leads_to(from: &Type, to: &Type, purpose: Purpose) -> bool {
    from.contains(&|part| match (part, to) {
        _ if part == to => true,
        (Type::Numeric(own, shape), Type::Numeric(wanted, Shape::Vector(length @ 2..))) => {
            own == wanted
                && (purpose == Purpose::Read && !matches!(shape, Shape::Matrix(..)) || *length <= shape.count())
        }
        (Type::Numeric(own, _), Type::Numeric(wanted, Shape::Scalar)) => own == wanted,
        _ => false,
    })
}

pub fn remainder(value: Expr, limit: usize) -> Expr {
    Expr::new(ExprKind::Binary(Operator::Rem), Type::UINT, [value, Expr::literal(Scalar::UINT, limit as i128)])
}

impl Generator {
    /// The variables that may serve the purpose, and `this`.
    fn roots(&self, purpose: Purpose) -> Vec<Expr> {
        let is_usable = |&&(id, is_writable): &&(usize, bool)| match self.program.variables[id].storage {
            _ if purpose == Purpose::Read => true,
            Storage::Local => is_writable,
            Storage::Buffer { kind: BufferKind::Bytes, .. } if purpose == Purpose::Write => false,
            _ => is_writable && !self.summary.is_pure,
        };
        let this = self.function.this.clone().filter(|_| purpose == Purpose::Read || !self.summary.is_pure);
        let variables = self.visible.iter().filter(is_usable).map(|&(id, _)| self.variable(id));
        this.map(|this| Expr::new(ExprKind::This, Type::Struct(this), [])).into_iter().chain(variables).collect()
    }

    pub(super) fn variable(&self, id: usize) -> Expr {
        Expr::new(ExprKind::Variable(id), self.program.variables[id].ty.clone(), [])
    }

    pub(super) fn storage(&self, expr: &Expr) -> Storage {
        if let ExprKind::Variable(id) = expr.kind { self.program.variables[id].storage } else { Storage::Local }
    }

    /// Whether it is never used as a whole.
    fn is_buffer(&self, expr: &Expr) -> bool {
        matches!(self.storage(expr), Storage::Buffer { .. } | Storage::Constants { .. })
            || self.is_slotted(expr)
            || matches!(expr.kind, ExprKind::This) && self.avoids(DxcFault::WholeThis)
    }

    fn is_slotted(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Variable(id) if self.slotted.contains(&id))
    }

    /// Recent variables are likelier.
    fn pick_root(&mut self, mut roots: Vec<Expr>) -> Option<Expr> {
        let last = roots.len().checked_sub(1)?;
        let first = if self.rng.bool() { last.saturating_sub(3) } else { 0 };
        Some(roots.swap_remove(self.rng.usize(first..=last)))
    }

    /// A part of some variable that has exactly this type.
    pub(super) fn access(&mut self, ty: &Type, purpose: Purpose, depth: u32) -> Option<Expr> {
        let mut roots = self.roots(purpose);
        roots.retain(|root| leads_to(&root.ty, ty, purpose) && !(self.is_buffer(root) && root.ty == *ty));
        let root = self.pick_root(roots)?;
        Some(self.reach(root, ty, purpose, depth))
    }

    /// A part of some variable, of any type.
    pub(super) fn any_access(&mut self, purpose: Purpose, depth: u32) -> Option<Expr> {
        let mut expr = self.pick_root(self.roots(purpose))?;
        let is_bytes = matches!(self.storage(&expr), Storage::Buffer { kind: BufferKind::Bytes, .. });
        if is_bytes && purpose == Purpose::Replace {
            return Some(self.descend(expr, purpose, depth));
        }
        let is_leaf = |ty: &Type| matches!(ty, Type::Numeric(_, Shape::Scalar) | Type::Enum(_));
        while self.is_buffer(&expr) || !is_leaf(&expr.ty) && !self.is_last_step(&expr) && !self.one_in(3) {
            expr = self.descend(expr, purpose, depth);
        }
        Some(expr)
    }

    /// A random scalar of a value.
    pub(super) fn leaf(&mut self, mut expr: Expr, depth: u32) -> Expr {
        while !matches!(expr.ty, Type::Numeric(_, Shape::Scalar)) {
            let first = Type::scalar(expr.ty.leaves()[0]);
            expr = if self.is_last_step(&expr) { expr.cast(first) } else { self.descend(expr, Purpose::Read, depth) };
        }
        expr
    }

    pub(super) fn reach(&mut self, mut expr: Expr, ty: &Type, purpose: Purpose, depth: u32) -> Expr {
        while expr.ty != *ty {
            if let (Type::Numeric(..), Type::Numeric(_, shape)) = (&expr.ty, ty)
                && self.rng.bool()
            {
                return self.swizzle(expr, shape.count(), purpose);
            }
            let part = match expr.ty {
                Type::Numeric(_, Shape::Scalar) => continue,
                _ => self.descend(expr.clone(), purpose, depth),
            };
            if leads_to(&part.ty, ty, purpose) && (part.ty == *ty || !self.is_last_step(&part)) {
                expr = part;
            }
        }
        expr
    }

    pub(super) fn is_last_step(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Swizzle(_)) && self.avoids(DxcFault::NestedSwizzles)
    }

    fn is_in_texel(&self, expr: &Expr) -> bool {
        matches!(
            self.storage(expr.root()),
            Storage::Buffer { kind: BufferKind::Typed | BufferKind::Texture { .. }, .. }
        )
    }

    /// Whether a place may only be assigned to, and neither stepped nor passed as an output.
    pub(super) fn is_only_assigned(&self, place: &Expr) -> bool {
        (matches!(place.kind, ExprKind::Swizzle(_)) || self.is_in_texel(place))
            && self.avoids(DxcFault::ComponentStores)
    }

    fn descend(&mut self, base: Expr, purpose: Purpose, depth: u32) -> Expr {
        let can_subscript = purpose == Purpose::Read || !self.is_only_assigned(&base);
        match (&base.ty, base.ty.elements()) {
            _ if self.is_slotted(&base) => self.own_slot(base),
            (&Type::Enum(definition), _) => base.cast(Type::scalar(definition.integer())),
            (Type::Struct(definition), _) => {
                let index = self.rng.usize(..definition.all_fields().len());
                Expr::new(ExprKind::Field(index), definition.all_fields()[index].ty.clone(), [base])
            }
            (_, Some((element, length))) if base.ty.numeric().is_none() || self.rng.bool() && can_subscript => {
                let index = self.below(length, depth);
                Expr::new(ExprKind::Index, element, [base, index])
            }
            _ => {
                let length = self.rng.usize(1..=base.ty.leaf_count().min(4));
                self.swizzle(base, length, purpose)
            }
        }
    }

    fn swizzle(&mut self, base: Expr, length: usize, purpose: Purpose) -> Expr {
        let mut positions: Vec<_> = (0..base.ty.leaf_count()).collect();
        if purpose == Purpose::Read {
            positions = positions.repeat(4);
        }
        self.rng.shuffle(&mut positions);
        positions.truncate(length);
        let ty = Type::Numeric(base.ty.leaves()[0], if length == 1 { Shape::Scalar } else { Shape::Vector(length) });
        if matches!(base.ty, Type::Numeric(_, Shape::Scalar)) && self.avoids(DxcFault::NestedSwizzles) {
            return base.cast(ty);
        }
        let base = if base.is_bit_field() { base.clone().cast(base.ty) } else { base };
        Expr::new(ExprKind::Swizzle(positions), ty, [base])
    }

    /// A `uint` below `limit`.
    pub(super) fn below(&mut self, limit: usize, depth: u32) -> Expr {
        if depth == 0 || self.rng.bool() {
            return Expr::literal(Scalar::UINT, self.rng.usize(..limit) as i128);
        }
        remainder(self.expression(&Type::UINT, depth - 1), limit)
    }

    /// The same, for a choice of path. It most often differs between threads.
    pub(super) fn divergent_below(&mut self, limit: usize, depth: u32) -> Expr {
        if self.has_threads() && !self.one_in(3) { remainder(self.varying(), limit) } else { self.below(limit, depth) }
    }
}
