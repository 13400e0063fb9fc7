//! Moves between a value or a piece of memory, and the list of its scalars.
//!
//! In registers, minimum precision has exactly 16 bits, as LLVM folds it. In memory it keeps the type that takes 32.

use hilsa_core::Scalar;
use hilsa_core::op::BinaryOp;
use hilsa_ir::{Builder, Pool, Type, TypeId, Value, Values};
use smallvec::{SmallVec, smallvec};

use crate::legalize::{scalar_count, scalars_before};
use crate::link::fault::{Fault, Result, require};

/// The most scalars that one instruction may move.
const MAX_SCALARS: usize = 1 << 16;

pub(super) type ScalarTypes = SmallVec<[TypeId; 4]>;

/// LLVM may look at memory as any type. Here it has one, so such a view is a count of scalars from a part's start.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub base: Value,
    pub offset: Option<Value>,
}

impl From<Value> for Pointer {
    fn from(base: Value) -> Self {
        Self { base, offset: None }
    }
}

fn in_register(ty: TypeId) -> TypeId {
    match ty.numeric() {
        Some((Scalar::MinF16, _)) => TypeId::scalar(Scalar::F16),
        Some((Scalar::MinU16, _)) => TypeId::scalar(Scalar::U16),
        _ => ty,
    }
}

/// The type in a register of each scalar or handle in `ty`.
pub(super) fn scalar_types(pool: &Pool, ty: TypeId) -> Result<ScalarTypes> {
    fn gather(pool: &Pool, ty: TypeId, all: &mut ScalarTypes) {
        match pool.part_count(ty) {
            Some(count) => (0..count).for_each(|part| gather(pool, pool.part(ty, part), all)),
            None => all.extend((ty != TypeId::VOID).then(|| in_register(ty))),
        }
    }
    if matches!(pool.ty(ty), Type::Pointer(..)) {
        return Err(Fault::unsupported("a pointer that is used as a value"));
    }
    if scalar_count(pool, ty) > MAX_SCALARS {
        return Err(Fault::unsupported(format!("a value of more than {MAX_SCALARS} scalars")));
    }
    let mut all = ScalarTypes::new();
    gather(pool, ty, &mut all);
    Ok(all)
}

pub(super) fn have_types(b: &Builder, scalars: &[Value], types: &[TypeId]) -> bool {
    scalars.iter().map(|&scalar| b.type_of(scalar)).eq(types.iter().copied())
}

/// The same bits as another type of that width.
pub(super) fn reinterpret(b: &mut Builder, scalar: Value, to: TypeId) -> Result<Value> {
    let from = b.type_of(scalar);
    if from == to {
        return Ok(scalar);
    }
    let width = |ty| in_register(ty).numeric().map(|(scalar, _)| scalar.bits());
    if width(from).is_none() || width(from) != width(to) {
        return Err(Fault::unsupported("memory that is used with scalars of different widths"));
    }
    let exact = b.convert(scalar, in_register(from).component());
    let cast = b.bitcast(exact, in_register(to));
    Ok(b.convert(cast, to.component()))
}

pub(super) fn assemble(b: &mut Builder, ty: TypeId, scalars: &[Value]) -> Result<Value> {
    fn build(b: &mut Builder, ty: TypeId, scalars: &mut &[Value]) -> Result<Value> {
        let Some(count) = b.pool.part_count(ty) else {
            let scalar = *scalars.split_off_first().ok_or(Fault::Damaged)?;
            require(b.type_of(scalar) == in_register(ty))?;
            return reinterpret(b, scalar, ty);
        };
        let parts = (0..count).map(|part| build(b, b.pool.part(ty, part), scalars)).collect::<Result<Values>>()?;
        Ok(b.construct(ty, &parts))
    }
    let mut rest = scalars;
    build(b, ty, &mut rest).and_then(|whole| require(rest.is_empty()).and(Ok(whole)))
}

pub(super) fn take_apart(b: &mut Builder, value: Value) -> Values {
    match b.type_of(value) {
        TypeId::VOID => Values::new(),
        ty if ty.is_scalar() => smallvec![b.convert(value, in_register(ty).component())],
        ty if b.pool.part_count(ty).is_none() => smallvec![value],
        _ => b.parts(value).into_iter().flat_map(|part| take_apart(b, part)).collect(),
    }
}

impl Pointer {
    /// Whether it points at a whole part of this type.
    pub fn points_at(self, b: &Builder, ty: TypeId) -> bool {
        self.offset.is_none() && b.pool.pointee(b.type_of(self.base)).1 == ty
    }

    /// Moves on by so many scalars.
    pub fn advance(self, b: &mut Builder, count: Value) -> Self {
        Self { offset: Some(self.offset.map_or(count, |offset| b.binary(BinaryOp::Add, offset, count))), ..self }
    }

    /// The IR's pointer to the scalar at a distance from this one.
    pub fn scalar(self, b: &mut Builder, distance: usize) -> Result<Value> {
        let distance = b.u32(distance as u32);
        let (mut pointer, mut offset) = (self.base, self.advance(b, distance).offset.unwrap_or(distance));
        loop {
            let (ty, known) = (b.pool.pointee(b.type_of(pointer)).1, b.as_number(offset).map(|it| it.bits() as usize));
            let is_within = known.is_none_or(|known| known < scalar_count(b.pool, ty));
            let index = match (b.pool.part_count(ty), b.pool.ty(ty), known) {
                (None, _, Some(0)) => return Ok(pointer),
                (Some(1..), Type::Array(..) | Type::Vector(..) | Type::Matrix { .. }, _) if is_within => {
                    let stride = scalar_count(b.pool, b.pool.part(ty, 0)) as i64;
                    let index = b.binary_int(BinaryOp::Div, offset, stride);
                    offset = b.binary_int(BinaryOp::Rem, offset, stride);
                    index
                }
                (Some(count), Type::Struct(_), Some(known)) if is_within => {
                    let mut starts = (0..count).rev().map(|field| (field, scalars_before(b.pool, ty, field)));
                    let (field, start) = starts.find(|&(_, start)| start <= known).ok_or(Fault::Damaged)?;
                    offset = b.u32((known - start) as u32);
                    b.u32(field)
                }
                _ => {
                    return Err(Fault::unsupported("an address that leads from one member of a variable into another"));
                }
            };
            pointer = b.access(pointer, index);
        }
    }

    pub fn load(self, b: &mut Builder, types: &[TypeId]) -> Result<Values> {
        let load = |(distance, &ty)| {
            let pointer = self.scalar(b, distance)?;
            let loaded = b.load(pointer);
            reinterpret(b, loaded, ty)
        };
        types.iter().enumerate().map(load).collect()
    }

    pub fn store(self, b: &mut Builder, scalars: &[Value]) -> Result<()> {
        for (distance, &scalar) in scalars.iter().enumerate() {
            let pointer = self.scalar(b, distance)?;
            let stored = reinterpret(b, scalar, b.pool.pointee(b.type_of(pointer)).1)?;
            b.store(pointer, stored);
        }
        Ok(())
    }
}
