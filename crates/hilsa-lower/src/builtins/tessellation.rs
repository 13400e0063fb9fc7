//! The `Process...TessFactors` helpers, which bring factors into the form that the partitioning takes.

use hilsa_core::op::{BinaryOp, CompareOp, MathOp};
use hilsa_core::{Code, Scalar};
use hilsa_interface::{Partitioning, StageSettings};
use hilsa_ir::{Builder, Value};
use hilsa_sema::builtins::{Combine, Tessellation};

use crate::call::Argument;
use crate::context::Lowerer;

/// Under odd partitioning, a patch whose inside factor is below this has no interior to speak of.
const MIN_ODD_INTERIOR: f64 = 3.0;

impl Lowerer<'_, '_> {
    pub(super) fn tessellation_factors(&mut self, helper: Tessellation, arguments: &[Argument]) {
        let Some(partitioning) = self.partitioning() else {
            return self
                .error(Code::StageAttribute, "this needs to be called from hull shaders with one `partitioning`");
        };
        let (inputs, outputs) = arguments.split_at(2);
        let (first, second) = (inputs[0].value(), inputs[1].value());
        let mut factors = Factors { b: &mut self.b, partitioning };
        let (limited, second) = match helper {
            Tessellation::Isoline => (factors.limit(first), factors.limit(second)),
            Tessellation::Uniform(how) => (factors.limit(first), factors.inside(first, second, how, 1)),
            Tessellation::PerAxis(how) => (factors.limit(first), factors.inside(first, second, how, 2)),
        };
        let results = [factors.round_up(limited), factors.round_up(second), second];
        for (output, result) in outputs.iter().zip(results) {
            let is_single = self.b.type_of(result).is_scalar();
            let result = if is_single { self.broadcast(result, self.arithmetic(output.place.ty).1) } else { result };
            self.store(&output.place, result);
        }
    }

    /// That of the hull shaders whose patch-constant function this is, or else of all, if they agree.
    fn partitioning(&self) -> Option<Partitioning> {
        let entries = self.program.entries.iter().zip(&self.cx.description.interface.entries);
        let is_own = self.program.entries.iter().any(|entry| entry.patch_constants == self.source);
        let mut all = entries.filter_map(|(source, entry)| match &entry.settings {
            StageSettings::Hull(hull) if !is_own || source.patch_constants == self.source => Some(hull.partitioning),
            _ => None,
        });
        all.next().filter(|&first| all.all(|other| other == first))
    }
}

struct Factors<'b, 'p> {
    b: &'b mut Builder<'p>,
    partitioning: Partitioning,
}

impl Factors<'_, '_> {
    fn with_real(&mut self, op: MathOp, factors: Value, real: f64) -> Value {
        let real = self.b.float(self.b.type_of(factors), real);
        self.b.math(op, &[factors, real])
    }

    fn limit(&mut self, factors: Value) -> Value {
        let (least, most) = match self.partitioning {
            Partitioning::Integer | Partitioning::Pow2 => (1.0, 64.0),
            Partitioning::FractionalOdd => (1.0, 63.0),
            Partitioning::FractionalEven => (2.0, 64.0),
        };
        let raised = self.with_real(MathOp::Max, factors, least);
        self.with_real(MathOp::Min, raised, most)
    }

    fn round_up(&mut self, factors: Value) -> Value {
        const MANTISSA_BITS: i64 = 0x7F_FFFF;
        let ty = self.b.type_of(factors);
        match self.partitioning {
            Partitioning::Integer => self.b.math(MathOp::Ceil, &[factors]),
            Partitioning::Pow2 => {
                // Any bit of the mantissa carries into the exponent.
                let bits = self.b.bitcast(factors, ty.with_component(Scalar::U32));
                let carried = self.b.binary_int(BinaryOp::Add, bits, MANTISSA_BITS);
                let power = self.b.binary_int(BinaryOp::And, carried, !MANTISSA_BITS);
                self.b.bitcast(power, ty)
            }
            Partitioning::FractionalOdd | Partitioning::FractionalEven => factors,
        }
    }

    /// The unrounded inside factor of each axis.
    fn inside(&mut self, edges: Value, scale: Value, how: Combine, axes: usize) -> Value {
        let edges = self.with_real(MathOp::Max, edges, 1.0);
        let (combined, scale) = (self.combine(edges, how, axes), self.b.math(MathOp::Saturate, &[scale]));
        let scaled = self.b.binary(BinaryOp::Mul, combined, scale);
        let inside = self.limit(scaled);
        if self.partitioning != Partitioning::FractionalOdd {
            return inside;
        }
        let unscaled = self.combine(edges, if how == Combine::Max { how } else { Combine::Average }, axes);
        let inside = self.replace_small(inside, unscaled);
        if axes == 1 {
            return inside;
        }
        let greater = self.combine(inside, Combine::Max, 1);
        let greater = self.b.splat(greater, 2);
        self.replace_small(inside, greater)
    }

    /// Puts a stand-in, no greater than the least interior, for each factor that is below that.
    fn replace_small(&mut self, factors: Value, stand_in: Value) -> Value {
        let least = self.b.float(self.b.type_of(factors), MIN_ODD_INTERIOR);
        let (is_small, stand_in) =
            (self.b.compare(CompareOp::Lt, factors, least), self.b.math(MathOp::Min, &[stand_in, least]));
        self.b.select(is_small, stand_in, factors)
    }

    /// Divides the edges, in order, among the axes and combines those of each.
    fn combine(&mut self, edges: Value, how: Combine, axes: usize) -> Value {
        let edges = self.b.parts(edges);
        let of_axis = |edges: &[Value]| {
            let total = edges[1..].iter().fold(edges[0], |so_far, &edge| match how {
                Combine::Average => self.b.binary(BinaryOp::Add, so_far, edge),
                Combine::Min => self.b.math(MathOp::Min, &[so_far, edge]),
                Combine::Max => self.b.math(MathOp::Max, &[so_far, edge]),
            });
            if how != Combine::Average {
                return total;
            }
            let share = self.b.float(self.b.type_of(total), 1.0 / edges.len() as f64);
            self.b.binary(BinaryOp::Mul, total, share)
        };
        let combined: hilsa_ir::Values = edges.chunks(edges.len() / axes).map(of_axis).collect();
        self.b.vector(&combined)
    }
}
