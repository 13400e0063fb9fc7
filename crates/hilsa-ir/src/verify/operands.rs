//! The operands and the result that each operation must have.

use hilsa_core::Scalar;
use hilsa_core::op::AtomicOp;
use smallvec::SmallVec;

use crate::{Foreign, ForeignOperand, Function, Op, Pool, RegionId, RegionKind, Space, Type, TypeId, Value};

pub(super) fn fit(pool: &Pool, function: &Function, value: Value) -> bool {
    let values = function.args(value);
    let args: SmallVec<[_; 8]> = values.iter().map(|&arg| function[arg].ty).collect();
    Signature { pool, function, values, args: &args, result: function[value].ty }.fits(function[value].op)
}

/// What an instruction takes and gives.
pub(super) struct Signature<'a> {
    pub(super) pool: &'a Pool,
    function: &'a Function,
    values: &'a [Value],
    pub(super) args: &'a [TypeId],
    pub(super) result: TypeId,
}

pub(super) fn lanes(ty: TypeId) -> Option<u16> {
    ty.numeric().map(|(_, lanes)| lanes)
}

/// Whether the type is a scalar or vector whose components pass `test`.
pub(super) fn is_of(ty: TypeId, test: impl Fn(Scalar) -> bool) -> bool {
    ty.numeric().is_some_and(|(scalar, _)| test(scalar))
}

/// The scalar or vector of the same length with other components.
pub(super) fn as_many(ty: TypeId, scalar: Scalar) -> Option<TypeId> {
    lanes(ty).map(|lanes| TypeId::vector(scalar, lanes))
}

pub(super) fn is_index(ty: TypeId) -> bool {
    ty.is_scalar() && ty.component().is_integer()
}

impl Signature<'_> {
    pub(super) fn is(&self, args: &[TypeId], result: TypeId) -> bool {
        self.args == args && self.result == result
    }

    /// Whether there are so many operands, all of the result's type.
    pub(super) fn is_uniform(&self, count: usize) -> bool {
        self.args.len() == count && self.args.iter().all(|&arg| arg == self.result)
    }

    pub(super) fn pointer(&self, ty: TypeId) -> Option<(Space, TypeId)> {
        if let Type::Pointer(space, pointee) = self.pool.ty(ty) { Some((space, pointee)) } else { None }
    }

    pub(super) fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        self.pointer(ty).map(|(_, pointee)| pointee)
    }

    /// The usual result of an access that gives a residency status too.
    pub(super) fn without_status(&self) -> Option<TypeId> {
        let has_status = self.pool.is_aggregate(self.result) && self.pool.part_count(self.result) == Some(2);
        self.part(self.result, 0).filter(|_| has_status && self.part(self.result, 1) == Some(TypeId::U32))
    }

    pub(super) fn is_constant(&self, position: usize) -> bool {
        self.function.constant(self.values[position]).is_some()
    }

    fn part(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        self.pool.part_count(ty).filter(|&count| index < count).map(|_| self.pool.part(ty, index))
    }

    /// The type of a part that is chosen at run time.
    fn element(&self, ty: TypeId) -> Option<TypeId> {
        let is_indexed = matches!(
            self.pool.ty(ty),
            Type::Vector(..) | Type::Matrix { .. } | Type::Array(..) | Type::RuntimeArray(_)
        );
        is_indexed.then(|| self.pool.part(ty, 0))
    }

    /// Whether the result points into a resource, at something that passes `test`.
    fn points_into_resource(&self, test: impl Fn(TypeId) -> bool) -> bool {
        matches!(self.pointer(self.result), Some((Space::Constant | Space::Device, pointee)) if test(pointee))
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn fits(&self, op: Op) -> bool {
        let Self { pool, args, result, .. } = *self;
        let bits = |ty: TypeId| ty.numeric().map(|(scalar, lanes)| scalar.bits() * u32::from(lanes));
        match op {
            Op::Const(constant) => self.is(&[], pool.constant_type(constant)),
            Op::Param(position) => self.function.params.get(position as usize).is_some_and(|&ty| self.is(&[], ty)),
            Op::Global(id) => self.pointer(result) == Some((pool.globals[id].space, pool.globals[id].ty)),
            Op::Varying(_) => matches!(self.pointer(result), Some((Space::Input | Space::Output | Space::Payload, _))),
            Op::SpecConstant(_) => result.is_scalar(),

            Op::Region(id) => result == TypeId::VOID && self.region(id),
            Op::Merged(_) => false,
            // Only the module knows a callee, and only its back end a native operation.
            Op::Call(_) | Op::Native(..) => true,

            Op::Unary(op) => self.unary(op),
            Op::Binary(op) => self.binary(op),
            Op::Compare(op) => self.compare(op),
            Op::Math(op) => self.math(op),
            Op::Convert => matches!(*args, [from] if lanes(from).is_some() && lanes(from) == lanes(result)),
            Op::Bitcast => matches!(*args, [from] if bits(from).is_some() && bits(from) == bits(result)),
            Op::Select => {
                let is_condition = |ty| ty == TypeId::BOOL || Some(ty) == as_many(result, Scalar::Bool);
                matches!(*args, [condition, a, b] if is_condition(condition) && [a, b] == [result; 2])
            }

            Op::Construct if result.is_short_vector() => self.joined_lanes() == Some(result.lanes().into()),
            Op::Construct => {
                pool.part_count(result) == Some(args.len() as u32)
                    && (0..).zip(args).all(|(index, &part)| self.part(result, index) == Some(part))
            }
            Op::Extract(index) => matches!(*args, [whole] if self.part(whole, index) == Some(result)),
            Op::Insert(index) => self.part(result, index).is_some_and(|part| args == [result, part]),
            Op::ExtractDynamic => matches!(*args, [whole, at] if self.element(whole) == Some(result) && is_index(at)),
            Op::InsertDynamic => {
                matches!(*args, [whole, part, at] if whole == result && self.element(whole) == Some(part) && is_index(at))
            }
            Op::Shuffle(picks) => self.shuffle(&picks),

            Op::Local(_) => args.is_empty() && matches!(self.pointer(result), Some((Space::Local, _))),
            Op::Access => self.access(),
            Op::Load => matches!(*args, [pointer] if self.pointee(pointer) == Some(result)),
            Op::LoadWithStatus => {
                self.without_status().is_some_and(|ty| matches!(*args, [from] if self.pointee(from) == Some(ty)))
            }
            Op::Store => {
                let takes = |pointer, value| {
                    self.pointer(pointer).is_some_and(|(space, ty)| ty == value && !space.is_read_only())
                };
                result == TypeId::VOID && matches!(*args, [pointer, value] if takes(pointer, value))
            }
            Op::Atomic(op) => self.atomic(op),
            Op::Witness => self.result.is_scalar() && (self.is_uniform(1) || self.is(&[TypeId::BOOL], TypeId::U32)),
            Op::Barrier(_) | Op::Statement => self.is(&[], TypeId::VOID),

            Op::Handle(_) => result == TypeId::HANDLE && args.len() <= 1 && args.iter().copied().all(is_index),
            Op::BufferPointer => args == [TypeId::HANDLE] && self.points_into_resource(|_| true),
            Op::BytePointer => {
                args == [TypeId::HANDLE, TypeId::U32]
                    && self.points_into_resource(|ty| is_of(ty, |scalar| scalar != Scalar::Bool))
            }
            Op::TexelPointer => {
                let is_place = match *args {
                    [TypeId::HANDLE, coordinate] => is_of(coordinate, Scalar::is_integer),
                    [TypeId::HANDLE, coordinate, sample] => is_of(coordinate, Scalar::is_integer) && is_index(sample),
                    _ => false,
                };
                is_place && self.points_into_resource(TypeId::is_scalar)
            }
            Op::AddressPointer(_) => {
                args == [TypeId::scalar(Scalar::U64), TypeId::U32]
                    && self.is_constant(1)
                    && self.points_into_resource(|_| true)
            }
            Op::BufferLength | Op::UpdateCounter { .. } => self.is(&[TypeId::HANDLE], TypeId::U32),
            Op::Texture(op, operands) => self.texture(op, operands),
            Op::IsResident => self.is(&[TypeId::U32], TypeId::BOOL),

            Op::Derivative(_) => self.is_uniform(1) && is_of(result, Scalar::is_float),
            Op::Wave(op) => self.wave(op),
            Op::Interpolate(op) => self.interpolate(op),
            Op::Stage(op) => self.stage(op),
            Op::RayQuery(op) => self.ray_query(op),
            Op::Printf(_) => result == TypeId::VOID && !args.contains(&TypeId::VOID),
            Op::Foreign(id) => args.len() == argument_count(&pool.foreign[id]),
            Op::Precise | Op::NonUniform | Op::Coherent | Op::ReorderCoherent => self.is_uniform(1),
        }
    }

    fn region(&self, id: RegionId) -> bool {
        match &self.function.regions[id].kind {
            RegionKind::Scope(_) => self.args.is_empty(),
            RegionKind::If { .. } => self.args == [TypeId::BOOL],
            RegionKind::Switch { cases, .. } => {
                let mut labels = cases.iter().flat_map(|case| &case.labels);
                matches!(*self.args, [ty] if is_index(ty) && labels.all(|label| label.scalar() == ty.component()))
            }
            RegionKind::Loop { params, .. } => params.iter().map(|&param| &self.function[param].ty).eq(self.args),
        }
    }

    /// The lanes of all operands, if they have the components of the resulting vector.
    fn joined_lanes(&self) -> Option<usize> {
        let width = |part: &TypeId| part.numeric().filter(|found| found.0 == self.result.component());
        self.args.iter().map(|part| width(part).map(|(_, lanes)| usize::from(lanes))).sum()
    }

    fn shuffle(&self, picks: &[u8]) -> bool {
        matches!(self.args.len(), 1 | 2)
            && self.args.iter().chain([&self.result]).all(|ty| ty.is_short_vector())
            && self.joined_lanes().is_some_and(|count| {
                let (used, spare) = picks.split_at(self.result.lanes().into());
                used.iter().all(|&pick| usize::from(pick) < count) && spare.iter().all(|&pick| pick == 0)
            })
    }

    fn access(&self) -> bool {
        let [base, index] = *self.args else { return false };
        let Some((space, whole)) = self.pointer(base) else { return false };
        let field = || self.part(whole, self.function.number(self.pool, self.values[1])?.bits().try_into().ok()?);
        let part = self.element(whole).or_else(field);
        is_index(index) && part.is_some_and(|part| self.pointer(self.result) == Some((space, part)))
    }

    fn atomic(&self, op: AtomicOp) -> bool {
        let (count, takes_floats) = match op {
            AtomicOp::Add | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor | AtomicOp::Min | AtomicOp::Max => (1, false),
            AtomicOp::Exchange => (1, true),
            AtomicOp::CompareExchange => (2, true),
        };
        let [pointer, ref values @ ..] = *self.args else { return false };
        let Some((Space::Shared | Space::Device | Space::Record, pointee)) = self.pointer(pointer) else {
            return false;
        };
        (is_index(self.result) || takes_floats && self.result.is_scalar() && self.result != TypeId::BOOL)
            && pointee.is_scalar()
            && pointee.component().bits() == self.result.component().bits()
            && values == &[self.result; 2][..count]
    }
}

fn argument_count(form: &Foreign) -> usize {
    let is_argument = |operand: &&_| matches!(operand, ForeignOperand::Argument | ForeignOperand::LiteralArgument);
    form.operands.iter().filter(is_argument).count()
}
