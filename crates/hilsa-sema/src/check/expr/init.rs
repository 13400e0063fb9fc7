//! Initializers and constructors, which flatten their operands to leaves.

use hilsa_core::{Code, Id, Number, Span};
use hilsa_syntax::ast::{self, List};
use smallvec::SmallVec;

use super::Operands;
use super::route::Route;
use crate::check::types::concrete;
use crate::check::{Checked, Checker, Failed, fail};
use crate::{Expr, ExprId, ExprKind, ExprList, Shape, Type, TypeId};

impl Checker<'_> {
    /// The initial value of a variable of type `ty`. For an array without a length, it has one.
    pub fn initial_value(&mut self, written: Id<ast::Expr>, ty: TypeId) -> Checked<ExprId> {
        let ast::Expr { kind, span } = self.ast[written];
        let ast::ExprKind::InitList(list) = kind else {
            let value = self.expr(written)?;
            self.lint_initializer(written, ty);
            self.lint_store(written, value, ty);
            return match (self.program.types.get(ty), self.program.types.get(self.program[value].ty)) {
                (Type::Array(wanted, None), Type::Array(element, Some(_))) if wanted.unqualified() == element => {
                    Ok(value)
                }
                _ => self.convert(value, ty),
            };
        };
        let mut operands = Operands::new();
        self.list_operands(list, &mut operands)?;
        self.flatten(ty, operands, span)
    }

    /// Inner braces mean nothing.
    fn list_operands(&mut self, list: List<ast::Expr>, operands: &mut Operands) -> Checked<()> {
        let mut result = Ok(());
        for id in list {
            let added = match self.ast[id].kind {
                ast::ExprKind::InitList(inner) => self.list_operands(inner, operands),
                _ => self.expr(id).map(|operand| operands.push(operand)),
            };
            result = result.and(added);
        }
        result
    }

    /// `T(arguments)`.
    pub(super) fn construct(&mut self, ty: TypeId, written: List<ast::Expr>, span: Span) -> Checked<ExprId> {
        let operands = self.operands(written)?;
        let has_components = ty.numeric().is_some_and(|numeric| numeric.shape != Shape::Scalar);
        match *operands {
            [] if self.program.types.get(ty) == Type::HitObject => {
                let zero = self.program.number(Number::u32(0), TypeId::UINT, span);
                Ok(self.program.value(ExprKind::Fill(zero), ty, span))
            }
            [] => fail!(self, Code::InvalidInitializer, span, "{} cannot be constructed from nothing", self.show(ty)),
            [only] if self.program[only].ty == ty.unqualified() => Ok(only),
            _ if has_components => self.flatten(ty, operands, span),
            [only] => self.cast(only, ty, span),
            _ => fail!(
                self,
                Code::InvalidInitializer,
                span,
                "{} has no constructor that takes {} arguments",
                self.show(ty),
                operands.len()
            ),
        }
    }

    fn flatten(&mut self, ty: TypeId, mut operands: Operands, span: Span) -> Checked<ExprId> {
        let component_count = |ty: TypeId| ty.numeric().map(|numeric| usize::from(numeric.shape.count()));
        if let Some(numeric) = ty.numeric()
            && operands.len() > 1
            && operands.iter().map(|&id| component_count(self.program[id].ty)).sum::<Option<usize>>()
                == component_count(ty)
        {
            operands
                .iter_mut()
                .for_each(|operand| *operand = self.program.concretize(*operand, numeric.scalar.concrete()));
            let list = ExprList::new(&mut self.program, &operands);
            return Ok(self.program.value(ExprKind::Flatten(list), concrete(ty), span));
        }
        self.flatten_aggregates(concrete(ty), operands, span)
    }

    /// The general case, in which leaves may differ in type or not be numbers at all.
    fn flatten_aggregates(&mut self, ty: TypeId, mut operands: Operands, span: Span) -> Checked<ExprId> {
        self.require_no_field_errors(ty)?;
        let holds_buffers = self.program.types.is_intangible(ty);
        let mut count = 0u64;
        for operand in &mut operands {
            if self.program[*operand].ty.numeric().is_none() {
                *operand = if holds_buffers { *operand } else { self.look_through_buffer(*operand) };
                self.require_complete(self.program[*operand].ty, self.program[*operand].span)?;
                self.require_no_field_errors(self.program[*operand].ty)?;
            }
            count = count.saturating_add(self.program.types.leaf_count(self.program[*operand].ty));
        }
        let ty = self.type_with_leaves(ty, count, span)?;
        self.check_variable_size(ty, span)?;
        // The leaves of an array repeat those of one element.
        let cycle: SmallVec<[_; 16]> = self.program.types.leaves(self.program.types.innermost(ty)).collect();
        let mut position = 0;
        for operand in &mut operands {
            let leaves = self.program.types.leaf_count(self.program[*operand].ty) as usize;
            if let ([only], Some(_)) = (&cycle[..], self.program[*operand].ty.numeric())
                && let Some(leaf) = only.numeric()
            {
                *operand = self.program.concretize(*operand, leaf.scalar);
            } else if leaves > 0 {
                *operand = self.fit_leaves(*operand, &cycle, position % cycle.len())?;
            }
            position += leaves;
        }
        if let [only] = *operands
            && self.program[only].ty == ty.unqualified()
        {
            return Ok(only);
        }
        let list = ExprList::new(&mut self.program, &operands);
        Ok(self.program.value(ExprKind::Flatten(list), ty, span))
    }

    /// Checks that `ty` has `count` leaves, or gives an array the length at which it has.
    fn type_with_leaves(&mut self, mut ty: TypeId, count: u64, span: Span) -> Checked<TypeId> {
        if let Type::Array(element, None) = self.program.types.get(ty) {
            let each = self.program.types.leaf_count(element);
            if each == 0 {
                fail!(
                    self,
                    Code::InvalidArray,
                    span,
                    "no list can give the length of an array of the empty {}",
                    self.show(element)
                );
            }
            let length = u32::try_from(count.div_ceil(each).max(1)).unwrap_or(u32::MAX);
            ty = self.array_of(element, Some(length), span)?;
        }
        let expected = self.program.types.leaf_count(ty);
        if count != expected {
            let how = if count < expected { "few" } else { "many" };
            fail!(
                self,
                Code::InvalidInitializer,
                span,
                "too {how} values for {}: expected {expected}, found {count}",
                self.show(ty.unqualified())
            );
        }
        Ok(ty)
    }

    fn leaf_initializes(&self, from: TypeId, to: TypeId) -> bool {
        matches!(self.routes().implicit(from, to), Some(Route::Same | Route::Numeric(_) | Route::Reinterpret))
            && self.program.types.leaf_converts(from, to)
    }

    /// Prepares an operand for the leaves that it initialises, which are those of `cycle` from `start` on.
    fn fit_leaves(&mut self, operand: ExprId, cycle: &[TypeId], start: usize) -> Checked<ExprId> {
        let (Expr { ty, span, .. }, first) = (self.program[operand], cycle[start]);
        let types = &self.program.types;
        let mut targets = cycle[start..].iter().chain(cycle.iter().cycle()).copied();
        if let (Some(own), Some(target)) = (ty.numeric(), first.numeric())
            && targets.clone().take(own.shape.count().into()).all(|leaf| leaf == first)
        {
            return Ok(self.program.concretize(operand, target.scalar));
        } else if let Type::HeapEntry { .. } = types.get(ty) {
            return self.convert(operand, first);
        }
        let mismatch = types.leaves(ty).zip(&mut targets).find(|&(from, to)| !self.leaf_initializes(from, to));
        match mismatch {
            Some((from, _)) if from.is_error() => Err(Failed),
            Some((from, to)) => {
                fail!(self, Code::TypeMismatch, span, "cannot convert {} to {}", self.show(from), self.show(to))
            }
            None => Ok(self.program.concretize_for_leaves(operand, first)),
        }
    }
}
