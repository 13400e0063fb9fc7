//! Finds one formula for all elements of an array that was put together from buffer loads, so that an element at a
//! run-time index can be loaded alone.
//!
//! ```text
//! %all = construct (load %base + 16), (load %base + 32), ...
//! %one = extractdynamic %all, %i                                =>     %one = load %base + (%i * 16 + 16)
//! ```
//!
//! `ByteAddressBuffer.Load<T>` makes such arrays, and so does casting a constant buffer's `float4[N]` to `float[4 * N]`.

use hilsa_core::op::{BinaryOp, MathOp};
use hilsa_core::{Number, Scalar};
use hilsa_ir::{Builder, Effect, Op, Space, Type, Value, Values};

/// The most operations in a formula.
const MAX_SIZE: u32 = 256;

/// An element in terms of its index.
pub(super) enum Formula {
    Same(Value),
    /// `first + index * step`.
    Linear {
        first: Number,
        step: i64,
    },
    /// The operation of `model`, on other operands.
    Like {
        model: Value,
        operands: Vec<Formula>,
    },
    /// Component `index % lanes` of vector `index / lanes`.
    Component {
        lanes: u16,
        vectors: Box<Formula>,
    },
}

impl Formula {
    pub(super) fn of_array(b: &mut Builder, array: Value) -> Option<Self> {
        let elements = Values::from_slice(b.function.args(array));
        let mut search = Search { b, budget: MAX_SIZE, has_load: false };
        let is_built = search.b.function[array].op == Op::Construct && elements.len() > 1;
        is_built.then(|| search.find(&elements))?.filter(|_| search.has_load)
    }

    /// `index` is a `u32`.
    pub(super) fn element(&self, b: &mut Builder, index: Value) -> Value {
        match self {
            &Self::Same(value) => value,
            &Self::Linear { first, step } => {
                let index = b.convert(index, first.scalar());
                let distance = b.binary_int(BinaryOp::Mul, index, step);
                b.binary_int(BinaryOp::Add, distance, first.to_i64())
            }
            Self::Like { model, operands } => {
                // With the constant added last, the loads of one element show that they are neighbours.
                if let (Op::Binary(BinaryOp::Add), [base, Self::Linear { first, step }]) =
                    (b.function[*model].op, &operands[..])
                {
                    let from_zero = Self::Linear { first: Number::int(first.scalar(), 0), step: *step };
                    let (base, distance) = (base.element(b, index), from_zero.element(b, index));
                    let start = b.binary(BinaryOp::Add, base, distance);
                    return b.binary_int(BinaryOp::Add, start, first.to_i64());
                }
                let operands: Values = operands.iter().map(|operand| operand.element(b, index)).collect();
                b.emit(b.function[*model].op, b.type_of(*model), &operands)
            }
            Self::Component { lanes, vectors } => {
                let [row, lane] = [BinaryOp::Div, BinaryOp::Rem].map(|op| b.binary_int(op, index, (*lanes).into()));
                let vector = vectors.element(b, row);
                b.extract_dynamic(vector, lane)
            }
        }
    }
}

struct Search<'b, 'p> {
    b: &'b mut Builder<'p>,
    budget: u32,
    has_load: bool,
}

impl Search<'_, '_> {
    /// `column` has the same part of each element.
    fn find(&mut self, column: &[Value]) -> Option<Formula> {
        self.budget = self.budget.checked_sub(1)?;
        let (function, last) = (&self.b.function, *column.last()?);
        if column.iter().all(|&value| value == last) {
            return Some(Formula::Same(last));
        }
        match function[last].op {
            Op::Const(_) => self.linear(column),
            Op::Extract(_) if column.iter().any(|&value| function[value].op != function[last].op) => {
                self.components(column)
            }
            _ => self.like(column, last),
        }
    }

    fn linear(&self, column: &[Value]) -> Option<Formula> {
        let number = |value| self.b.as_number(value).filter(|it| matches!(it.scalar(), Scalar::I32 | Scalar::U32));
        let first = number(column[0])?;
        let step = number(column[1])?.to_i64() - first.to_i64();
        let is_in_step = |(index, &value)| number(value).map(Number::to_i64) == Some(first.to_i64() + index * step);
        (0i64..).zip(column).all(is_in_step).then_some(Formula::Linear { first, step })
    }

    fn components(&mut self, column: &[Value]) -> Option<Formula> {
        let function = &self.b.function;
        let source = |value| function.args(value).first().copied();
        let Type::Vector(_, lanes) = self.b.pool.ty(function[source(column[0])?].ty) else { return None };
        let vector_of = |run: &[Value]| {
            let is_in_place =
                |(lane, &value)| function[value].op == Op::Extract(lane) && source(value) == source(run[0]);
            source(run[0]).filter(|_| (0..).zip(run).all(is_in_place))
        };
        let vectors: Values = column.chunks(lanes.into()).map(vector_of).collect::<Option<_>>()?;
        Some(Formula::Component { lanes, vectors: Box::new(self.find(&vectors)?) })
    }

    fn like(&mut self, column: &[Value], model: Value) -> Option<Formula> {
        let (inst, args) = (self.b.function[model], Values::from_slice(self.b.function.args(model)));
        let is_data_flow = match inst.op {
            Op::Load => self.b.function.effect(self.b.pool, model) == Effect::ReadsConstant,
            Op::Binary(BinaryOp::Add) => inst.ty.component().is_integer(),
            Op::Access | Op::BytePointer | Op::Convert | Op::Bitcast => true,
            Op::Construct | Op::Extract(_) | Op::Shuffle(_) | Op::Math(MathOp::Transpose) => true,
            Op::Compare(_) => self.b.type_of(args[0]).component().is_integer(),
            _ => false,
        };
        let zero = (is_data_flow && inst.op == Op::Binary(BinaryOp::Add)).then(|| self.b.zero(inst.ty));
        let function = &self.b.function;
        let operands_of = |&value: &Value| match zero {
            // Adding nothing has been folded away.
            Some(zero) if value == args[0] => Some(Values::from_slice(&[value, zero])),
            _ => Some(Values::from_slice(function.args(value))).filter(|own| {
                let is_alike = |(&own, &other): (&Value, &Value)| function[own].ty == function[other].ty;
                (function[value].op, function[value].ty, own.len()) == (inst.op, inst.ty, args.len())
                    && own.iter().zip(&args).all(is_alike)
            }),
        };
        let rows: Vec<Values> = is_data_flow.then(|| column.iter().map(operands_of).collect::<Option<_>>())??;
        let operand = |position| self.find(&rows.iter().map(|row| row[position]).collect::<Values>());
        let operands: Vec<Formula> = (0..args.len()).map(operand).collect::<Option<_>>()?;
        if inst.op == Op::Access && !matches!(operands[1], Formula::Same(_)) {
            let (space, whole) = self.b.pool.pointee(self.b.type_of(args[0]));
            // Neither a field nor a stage input can be picked at run time.
            if space != Space::Constant || !matches!(self.b.pool.ty(whole), Type::Array(..) | Type::RuntimeArray(_)) {
                return None;
            }
        }
        self.has_load |= inst.op == Op::Load;
        Some(Formula::Like { model, operands })
    }
}
