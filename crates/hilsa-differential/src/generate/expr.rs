//! Random expressions of a given type.

use super::access::{Purpose, remainder};
use super::{DxcFault, Generator, MAX_WORK};
use crate::number::{Class, INTRINSICS, Operator, Scalar};
use crate::program::{Expr, ExprKind, FunctionId, Passing, Storage};
use crate::types::{Enum, Shape, Type};

const COMPARISONS: [ExprKind; 6] = [
    ExprKind::Compare("==", i128::eq),
    ExprKind::Compare("!=", i128::ne),
    ExprKind::Compare("<", i128::lt),
    ExprKind::Compare("<=", i128::le),
    ExprKind::Compare(">", i128::gt),
    ExprKind::Compare(">=", i128::ge),
];

/// Makes an expression of a type from operands of at most a depth, if the type suits it.
type Production = fn(&mut Generator, &Type, u32) -> Option<Expr>;

/// Each with its weight.
const PRODUCTIONS: [(usize, Production); 13] = [
    (4, Generator::read),
    (3, Generator::cast),
    (6, Generator::binary),
    (1, Generator::unary),
    (8, Generator::test),
    (1, Generator::choice),
    (2, Generator::componentwise),
    (2, Generator::linear_algebra),
    (2, Generator::constructor),
    (3, |this, ty, depth| this.call(Some(ty), true, depth)),
    (1, Generator::swizzled),
    (8, Generator::enumerated),
    (3, Generator::wave_operation),
];

/// Whether a binary operator converts an operand of the first type to the second.
fn yields_to(lesser: Scalar, greater: Scalar) -> bool {
    let rank = |scalar: Scalar| (scalar.is_float(), scalar.bits, scalar.class == Class::Unsigned);
    // C makes a narrow unsigned operand signed, but DXC makes the wide one unsigned.
    let is_disputed = lesser.class == Class::Unsigned && greater.class == Class::Signed;
    greater.bits >= 32 && !is_disputed && (lesser == Scalar::BOOL || rank(lesser) <= rank(greater))
}

impl Generator {
    /// An expression without side effects.
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> Expr {
        if depth == 0 && self.has_threads() && self.one_in(5) {
            let value = self.varying();
            return if *ty == Type::UINT { value } else { remainder(value, 4).cast(ty.clone()) };
        }
        if depth == 0 {
            let read = if self.one_in(5) { None } else { self.read(ty, 0).or_else(|| self.cast(ty, 0)) };
            return read.unwrap_or_else(|| self.constant(ty));
        }
        let choices: Vec<_> = PRODUCTIONS.iter().flat_map(|&(weight, production)| vec![production; weight]).collect();
        loop {
            if let Some(expr) = self.pick(&choices)(self, ty, depth - 1) {
                return expr;
            }
        }
    }

    /// An expression for a place where the language converts by itself.
    pub(super) fn converted(&mut self, ty: &Type, depth: u32) -> Expr {
        match *ty {
            Type::Numeric(_, shape) if self.one_in(5) => {
                let shape = if self.one_in(4) { Shape::Scalar } else { shape };
                let from = self.shaped(shape);
                Expr::new(ExprKind::Cast { is_written: false }, ty.clone(), [self.expression(&from, depth)])
            }
            Type::Numeric(scalar, Shape::Scalar) if scalar.is_integer() => match self.enum_type(6) {
                Some(from @ Type::Enum(definition)) if !definition.is_scoped => {
                    Expr::new(ExprKind::Cast { is_written: false }, ty.clone(), [self.expression(&from, depth)])
                }
                _ => self.expression(ty, depth),
            },
            _ => self.expression(ty, depth),
        }
    }

    /// An expression whose side effects, if it has any, come in an order that the language fixes.
    pub(super) fn sequenced(&mut self, ty: &Type, depth: u32) -> Expr {
        let expr = match self.rng.u8(..8) {
            0..3 => self.call(Some(ty), false, depth),
            3 if depth > 0 && *ty == Type::BOOL => {
                let operands = [self.sequenced(ty, depth - 1), self.sequenced(ty, depth - 1)];
                Some(Expr::new(ExprKind::ShortCircuit { decided_by: self.rng.bool() }, Type::BOOL, operands))
            }
            4 if depth > 0 && ty.numeric().is_some() => {
                let operands = [&Type::BOOL, ty, ty].map(|ty| self.sequenced(ty, depth - 1));
                Some(Expr::new(ExprKind::Conditional, ty.clone(), operands))
            }
            5 => self.access(ty, Purpose::Write, 1).map(|target| self.modification(target).cast(ty.clone())),
            _ => None,
        };
        expr.unwrap_or_else(|| self.expression(ty, depth))
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Expr {
        let mut literal = |scalar| Expr::literal(scalar, self.number(scalar));
        match *ty {
            Type::Numeric(scalar, Shape::Scalar) => literal(scalar),
            Type::Numeric(..) => {
                Expr::new(ExprKind::Construct, ty.clone(), ty.leaves().into_iter().map(literal).collect::<Vec<_>>())
            }
            _ => literal(Scalar::UINT).cast(ty.clone()),
        }
    }

    fn enumerated(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let Type::Enum(definition) = ty else { return None };
        Some(match self.rng.bool() {
            true => Expr::new(ExprKind::Literal(self.pick(&definition.values)), ty.clone(), []),
            false => remainder(self.expression(&Type::UINT, depth), 4).cast(ty.clone()),
        })
    }

    fn read(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        // Left alone, a narrow unsigned bit-field would be promoted to `int`.
        self.access(ty, Purpose::Read, depth).map(|expr| if expr.is_bit_field() { expr.cast(ty.clone()) } else { expr })
    }

    fn swizzled(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (scalar, Shape::Scalar | Shape::Vector(2..)) = ty.numeric()? else { return None };
        let whole = Type::Numeric(scalar, Shape::Vector(self.extent()));
        let base = self.expression(&whole, depth);
        (!self.is_last_step(&base)).then(|| self.reach(base, ty, Purpose::Read, depth))
    }

    fn cast(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let source = match (self.rng.u8(..3), ty) {
            (0, &Type::Numeric(_, shape)) if depth > 0 => {
                let from = self.shaped(shape);
                self.expression(&from, depth)
            }
            _ => self.any_access(Purpose::Read, depth)?,
        };
        let is_shared = self.storage(source.root()) == Storage::Shared;
        let fits = match (source.ty.numeric(), ty.numeric()) {
            (Some((_, Shape::Scalar)), _) => true,
            _ if is_shared && source.ty.leaf_count() > ty.leaf_count() && self.avoids(DxcFault::SharedTruncation) => {
                false
            }
            (Some((_, Shape::Matrix(rows, columns))), Some((_, Shape::Matrix(r, c)))) => r <= rows && c <= columns,
            (Some((_, Shape::Vector(length))), Some((_, Shape::Scalar | Shape::Vector(_)))) => {
                length >= ty.leaf_count()
            }
            _ if self.avoids(DxcFault::FlatteningCasts) => false,
            (Some((_, Shape::Matrix(..))), Some((_, Shape::Vector(_)))) | (Some(_), Some((_, Shape::Matrix(..)))) => {
                source.ty.leaf_count() == ty.leaf_count()
            }
            _ => source.ty.leaf_count() >= ty.leaf_count(),
        };
        let source = if fits { source } else { self.leaf(source, depth) };
        let is_splat = ty.numeric().is_none() && self.avoids(DxcFault::FlatteningCasts);
        Some(if is_splat { remainder(source.cast(Type::UINT), 4) } else { source }.cast(ty.clone()))
    }

    pub(super) fn operator(&mut self, scalar: Scalar) -> Option<Operator> {
        use Operator::*;
        match scalar {
            Scalar::BOOL => None,
            _ if scalar.is_float() => Some(self.pick(&[Add, Sub, Mul])),
            _ => Some(self.pick(&[Add, Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr])),
        }
    }

    /// A divisor is never zero, since DXIL forbids a constant zero even in code that does not run.
    pub(super) fn right_operand(&mut self, operator: Operator, ty: &Type, depth: u32) -> Expr {
        if self.one_in(4) {
            let value = self.pick(&[1, 2, 3, 4, 7, 8, 16, 31, 32, 255]);
            return Expr::new(
                ExprKind::Unsuffixed(value * ty.leaves()[0].one() / self.pick(&[1, ty.leaves()[0].one().min(4)])),
                ty.clone(),
                [],
            );
        }
        let operand = self.expression(ty, depth);
        match operator {
            Operator::Div | Operator::Rem => {
                Expr::new(ExprKind::Binary(Operator::Or), ty.clone(), [operand, Expr::ones(ty)])
            }
            _ => operand,
        }
    }

    fn binary(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let operator = self.operator(ty.numeric()?.0)?;
        let right = self.right_operand(operator, ty, depth);
        let (scalar, shape) = ty.numeric()?;
        let lesser = self.shaped(shape).leaves()[0];
        let is_shift = matches!(operator, Operator::Shl | Operator::Shr);
        let left = if yields_to(lesser, scalar)
            && !is_shift
            && !matches!(right.kind, ExprKind::Unsuffixed(_))
            && self.rng.bool()
        {
            let from = Type::Numeric(lesser, if shape.count() == 1 || self.rng.bool() { shape } else { Shape::Scalar });
            Expr::new(ExprKind::Cast { is_written: false }, ty.clone(), [self.expression(&from, depth)])
        } else {
            self.expression(ty, depth)
        };
        let operands = [left, right];
        Some(Expr::new(ExprKind::Binary(operator), ty.clone(), operands))
    }

    fn unary(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (scalar, _) = ty.numeric()?;
        let negates = scalar.is_float() || scalar.is_integer() && self.rng.bool();
        Some(Expr::new(
            if negates { ExprKind::Negate } else { ExprKind::Not },
            ty.clone(),
            [self.expression(ty, depth)],
        ))
    }

    fn test(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (Scalar::BOOL, shape) = ty.numeric()? else { return None };
        let (kind, operands) = match self.rng.u8(..5) {
            0 if shape == Shape::Scalar => {
                (ExprKind::ShortCircuit { decided_by: self.rng.bool() }, vec![Type::BOOL; 2])
            }
            1 if shape == Shape::Scalar => (self.pick(&[ExprKind::Any, ExprKind::All]), vec![self.numeric_type()]),
            _ => {
                let compared = self.enum_type(4).filter(|_| shape == Shape::Scalar);
                let compared = compared.unwrap_or(Type::Numeric(self.scalar(), shape));
                let is_unordered =
                    matches!(compared, Type::Numeric(Scalar::BOOL, _) | Type::Enum(Enum { is_scoped: true, .. }));
                let count = if is_unordered && self.avoids(DxcFault::Ordering) { 2 } else { COMPARISONS.len() };
                (self.pick(&COMPARISONS[..count]), vec![compared; 2])
            }
        };
        Some(self.operation(kind, ty, &operands, depth))
    }

    fn choice(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (_, shape) = ty.numeric()?;
        let (kind, shape) = if self.rng.bool() && !self.avoids_as_operand(shape) {
            (ExprKind::Select, shape)
        } else {
            (ExprKind::Conditional, Shape::Scalar)
        };
        Some(self.operation(kind, ty, &[Type::Numeric(Scalar::BOOL, shape), ty.clone(), ty.clone()], depth))
    }

    pub(super) fn avoids_as_operand(&self, shape: Shape) -> bool {
        matches!(shape, Shape::Matrix(..)) && self.avoids(DxcFault::MatrixOperands)
    }

    fn componentwise(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (scalar, _) = ty.numeric()?;
        let intrinsic = self.pick(&INTRINSICS.iter().filter(|it| (it.takes)(scalar)).collect::<Vec<_>>());
        Some(self.operation(ExprKind::Componentwise(intrinsic), ty, &vec![ty.clone(); intrinsic.arity], depth))
    }

    fn linear_algebra(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (scalar, shape) = ty.numeric()?;
        let inner = self.extent();
        let (kind, shapes) = match shape {
            Shape::Matrix(rows, columns) if self.rng.bool() => {
                (ExprKind::Transpose, vec![Shape::Matrix(columns, rows)])
            }
            Shape::Vector(_) if !scalar.is_float() && self.avoids(DxcFault::OddShapes) => return None,
            _ if scalar == Scalar::BOOL || scalar.is_float() && scalar.bits == 64 => return None,
            Shape::Scalar => (ExprKind::Dot, vec![Shape::Vector(inner); 2]),
            Shape::Vector(length) if self.rng.bool() => {
                (ExprKind::Product, vec![Shape::Vector(inner), Shape::Matrix(inner, length)])
            }
            Shape::Vector(length) => (ExprKind::Product, vec![Shape::Matrix(length, inner), Shape::Vector(inner)]),
            Shape::Matrix(rows, columns) => {
                (ExprKind::Product, vec![Shape::Matrix(rows, inner), Shape::Matrix(inner, columns)])
            }
        };
        let operands: Vec<_> = shapes.into_iter().map(|shape| Type::Numeric(scalar, shape)).collect();
        Some(self.operation(kind, ty, &operands, depth))
    }

    fn operation(&mut self, kind: ExprKind, ty: &Type, operands: &[Type], depth: u32) -> Expr {
        Expr::new(kind, ty.clone(), operands.iter().map(|ty| self.expression(ty, depth)).collect::<Vec<_>>())
    }

    fn constructor(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (scalar, Shape::Vector(_) | Shape::Matrix(..)) = ty.numeric()? else { return None };
        Some(Expr::new(ExprKind::Construct, ty.clone(), self.pieces(ty, Some(scalar), depth.min(1))))
    }

    /// Values that have as many leaves together as `ty`, mostly of the `usual` scalar.
    pub(super) fn pieces(&mut self, ty: &Type, usual: Option<Scalar>, depth: u32) -> Vec<Expr> {
        let (mut pieces, mut missing) = (Vec::new(), ty.leaf_count());
        while missing > 0 {
            let piece = match usual.filter(|_| !self.one_in(6)) {
                Some(scalar) => Type::Numeric(scalar, self.pick(&[Shape::Scalar, Shape::Vector(2), Shape::Vector(3)])),
                None if usual.is_some() => self.numeric_type(),
                None => self.any_type(),
            };
            let is_flat = matches!(piece, Type::Numeric(_, Shape::Scalar | Shape::Vector(_)));
            let piece = if !is_flat && self.avoids(DxcFault::FlatteningCasts) { Type::UINT } else { piece };
            if let Some(rest) = missing.checked_sub(piece.leaf_count()).filter(|_| !piece.has_enum()) {
                pieces.push(self.expression(&piece, depth));
                missing = rest;
            }
        }
        pieces
    }

    /// A call that is converted to `result`, if one is wanted.
    pub(super) fn call(&mut self, result: Option<&Type>, must_be_pure: bool, depth: u32) -> Option<Expr> {
        let converts = |own: &Type, wanted: &Type| {
            let is_plain =
                matches!(own, Type::Numeric(_, Shape::Scalar | Shape::Vector(_))) && wanted.numeric().is_some();
            wanted.leaf_count() == 1 && (is_plain || !self.avoids(DxcFault::FlatteningCasts))
        };
        let suits = |&id: &FunctionId| {
            let own = self.program.functions[id].result.as_ref();
            (self.summaries[id].is_pure || !must_be_pure)
                && self.can_call(id)
                && result.is_none_or(|wanted| own == Some(wanted) || own.is_some_and(|own| converts(own, wanted)))
        };
        let candidates: Vec<_> = (0..self.summaries.len()).filter(suits).collect();
        let id = (!candidates.is_empty()).then(|| self.pick(&candidates))?;
        let call = self.call_of(id, None, depth)?;
        Some(match result {
            Some(wanted) if *wanted != call.ty => call.cast(wanted.clone()),
            _ => call,
        })
    }

    pub(super) fn can_call(&self, id: FunctionId) -> bool {
        let callee = self.summaries[id];
        (callee.is_pure || !self.summary.is_pure)
            && (self.is_uniform || !callee.has_barrier)
            && self.summary.work + callee.work * self.repeats <= MAX_WORK
    }

    /// A method's object is chosen at random, unless it is given.
    pub(super) fn call_of(&mut self, id: FunctionId, object: Option<Expr>, depth: u32) -> Option<Expr> {
        self.summary.work += self.summaries[id].work * self.repeats;
        self.summary.has_barrier |= self.summaries[id].has_barrier;
        let callee = &self.program.functions[id];
        let (this, parameters, own) = (callee.this.clone(), callee.parameters.clone(), callee.result.clone());
        let mut operands = Vec::new();
        if let Some(this) = this {
            let is_pure = self.summaries[id].is_pure;
            let purpose = if is_pure && self.one_in(2) { Purpose::Read } else { Purpose::Write };
            operands.push(object.or_else(|| self.access(&Type::Struct(this), purpose, 1))?);
        }
        for (parameter, passing) in parameters {
            operands.push(self.argument(&self.program.variables[parameter].ty.clone(), passing, depth)?);
        }
        Some(Expr::new(ExprKind::Call(id), own.unwrap_or(Type::BOOL), operands))
    }

    fn argument(&mut self, ty: &Type, passing: Passing, depth: u32) -> Option<Expr> {
        if passing == Passing::In {
            return Some(self.converted(ty, depth));
        }
        let other = ty.numeric().map(|(_, shape)| self.shaped(shape)).filter(|_| self.one_in(4));
        let converted = other.and_then(|other| self.access(&other, Purpose::Write, 1));
        let argument = converted.or_else(|| self.access(ty, Purpose::Write, 1));
        let argument = argument.filter(|argument| !argument.is_bit_field() && !self.is_only_assigned(argument))?;
        let is_in_buffer = matches!(self.storage(argument.root()), Storage::Buffer { .. });
        let is_avoided =
            is_in_buffer && argument.ty.leaves().contains(&Scalar::BOOL) && self.avoids(DxcFault::BufferOutputs);
        (!is_avoided).then_some(argument)
    }
}
