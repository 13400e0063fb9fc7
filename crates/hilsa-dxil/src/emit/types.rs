//! LLVM's types and constants for those of the IR, and the struct types of DXIL itself.

use hilsa_bitcode as ll;
use hilsa_core::{Number, Scalar};
use hilsa_ir::{ConstId, Constant, Space, Type, TypeId};
use smallvec::{SmallVec, smallvec};

use super::Emitter;
use crate::analysis::ShaderFlags;
use crate::ops::Slot;

pub(crate) const SHARED_ADDRESS_SPACE: u8 = 3;
const RECORD_ADDRESS_SPACE: u8 = 6;

pub(super) fn address_space(space: Space) -> u8 {
    match space {
        Space::Shared => SHARED_ADDRESS_SPACE,
        Space::Record => RECORD_ADDRESS_SPACE,
        _ => 0,
    }
}

/// The width of LLVM's type, in which minimum precision is 16 bits.
pub(super) fn width(scalar: Scalar) -> u8 {
    if scalar.is_min_precision() { 16 } else { scalar.bits() as u8 }
}

/// What an instruction needs that has a value of this type.
pub(super) fn feature_of(ty: &ll::Type) -> ShaderFlags {
    match ty {
        ll::Type::Double => ShaderFlags::DOUBLES,
        ll::Type::Half | ll::Type::Int(16) => ShaderFlags::LOW_PRECISION,
        ll::Type::Int(64) => ShaderFlags::INT64,
        _ => ShaderFlags::empty(),
    }
}

/// Memory holds a Boolean as a 32-bit integer.
fn stored(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

impl Emitter<'_> {
    pub(crate) fn scalar_type(&mut self, scalar: Scalar) -> ll::TypeId {
        *self.scalars[scalar as usize].get_or_insert_with(|| {
            let ty = match (scalar.is_float(), width(scalar)) {
                (true, 16) => ll::Type::Half,
                (true, 32) => ll::Type::Float,
                (true, _) => ll::Type::Double,
                (false, bits) => ll::Type::Int(bits),
            };
            self.widths |= feature_of(&ty);
            self.module.ty(ty)
        })
    }

    pub(crate) fn vector_type(&mut self, scalar: Scalar, lanes: u16) -> ll::TypeId {
        let component = self.scalar_type(scalar);
        self.module.ty(ll::Type::Vector(component, lanes))
    }

    pub(super) fn value_type(&mut self, ty: TypeId) -> ll::TypeId {
        match self.program.pool.ty(ty) {
            Type::Void => self.module.ty(ll::Type::Void),
            Type::Scalar(scalar) => self.scalar_type(scalar),
            Type::Vector(scalar, lanes) => self.vector_type(scalar, lanes),
            Type::Handle => self.slot_type(Slot::Handle, None),
            Type::Object(object) => {
                self.slot_type([Slot::I32, Slot::Hit, Slot::NodeOutput, Slot::NodeRecords][object as usize], None)
            }
            Type::Pointer(space, pointee) => self.pointer_type(space, pointee),
            _ => self.memory_type(ty),
        }
    }

    pub(super) fn pointer_type(&mut self, space: Space, pointee: TypeId) -> ll::TypeId {
        let pointee = self.memory_type(pointee);
        self.module.ty(ll::Type::Pointer(pointee, address_space(space)))
    }

    pub(super) fn memory_type(&mut self, ty: TypeId) -> ll::TypeId {
        if let Some(&known) = self.memory_types.get(&ty) {
            return known;
        }
        let pool = &self.program.pool;
        let translated = match pool.ty(ty) {
            Type::Scalar(scalar) => self.scalar_type(stored(scalar)),
            // Only a library may hold short vectors.
            Type::Vector(scalar, lanes) if self.program.is_library() || ty.is_long_vector() => {
                self.vector_type(stored(scalar), lanes)
            }
            Type::Vector(..) | Type::Array(..) => self.array_type(ty),
            Type::Matrix { scalar, rows, columns } => {
                let name = format!("class.matrix.{}.{rows}.{columns}", crate::metadata::scalar_name(scalar));
                let rows = self.array_type(ty);
                self.named_struct(&name, &[rows], "")
            }
            Type::Struct(id) => {
                let definition = &pool.structs[id];
                let fields: Vec<_> = definition.fields.iter().map(|field| self.memory_type(field.ty)).collect();
                let name = if definition.name.is_empty() { "anon" } else { &definition.name };
                let translated = self.named_struct(&format!("struct.{name}"), &fields, "");
                self.structs.push((name, translated));
                translated
            }
            _ => self.module.struct_type("", &[]),
        };
        self.memory_types.insert(ty, translated);
        translated
    }

    fn array_type(&mut self, ty: TypeId) -> ll::TypeId {
        let pool = &self.program.pool;
        let element = self.memory_type(pool.part(ty, 0));
        self.module.ty(ll::Type::Array(element, pool.part_count(ty).expect("a composite")))
    }

    /// A struct with this name, or with a number after it if the name is that of a struct with other fields or
    /// another `identity`.
    pub(crate) fn named_struct(&mut self, name: &str, fields: &[ll::TypeId], identity: &str) -> ll::TypeId {
        let namesakes = self.struct_names.entry(name.into()).or_default();
        let position = namesakes.iter().position(|it| (&*it.0, &*it.1) == (fields, identity)).unwrap_or_else(|| {
            namesakes.push((fields.into(), identity.into()));
            namesakes.len() - 1
        });
        match position {
            0 => self.module.struct_type(name, fields),
            _ => self.module.struct_type(&format!("{name}.{}", position - 1), fields),
        }
    }

    /// The type that a slot of a `dx.op` signature stands for.
    pub(super) fn slot_type(&mut self, slot: Slot, overload: Option<ll::TypeId>) -> ll::TypeId {
        let word = self.scalar_type(Scalar::U32);
        let overload = overload.unwrap_or(word);
        let (name, fields): (String, SmallVec<[ll::TypeId; 8]>) = match slot {
            Slot::Void => return self.module.ty(ll::Type::Void),
            Slot::T => return overload,
            Slot::I1 => return self.module.int_type(1),
            Slot::I8 => return self.module.int_type(8),
            Slot::I32 | Slot::Offset => return word,
            Slot::F16 => return self.scalar_type(Scalar::F16),
            Slot::F32 => return self.scalar_type(Scalar::F32),
            Slot::Component => return self.vector_parts(overload).map_or(overload, |(component, _)| component),
            Slot::Handle => return self.opaque_type("dx.types.Handle"),
            Slot::Hit => return self.opaque_type("dx.types.HitObject"),
            Slot::NodeOutput => return self.opaque_type("dx.types.NodeHandle"),
            Slot::NodeRecords => return self.opaque_type("dx.types.NodeRecordHandle"),
            Slot::NodeOutputInfo => ("dx.types.NodeInfo".into(), smallvec![word; 2]),
            Slot::NodeRecordsInfo => ("dx.types.NodeRecordInfo".into(), smallvec![word; 2]),
            Slot::Binding => ("dx.types.ResBind".into(), [word, word, word, self.module.int_type(8)][..].into()),
            Slot::Ballot => ("dx.types.fouri32".into(), smallvec![word; 4]),
            Slot::Properties => ("dx.types.ResourceProperties".into(), smallvec![word; 2]),
            Slot::Dimensions => ("dx.types.Dimensions".into(), smallvec![word; 4]),
            Slot::SamplePosition => ("dx.types.SamplePos".into(), smallvec![self.scalar_type(Scalar::F32); 2]),
            Slot::SplitDouble => ("dx.types.splitdouble".into(), smallvec![word; 2]),
            Slot::Four => (format!("dx.types.four{}", self.overload_name(overload)), SmallVec::from_elem(overload, 4)),
            Slot::Texels => {
                let name = format!("dx.types.ResRet.{}", self.overload_name(overload));
                let count = if self.vector_parts(overload).is_some() { 1 } else { 4 };
                (name, std::iter::repeat_n(overload, count).chain([word]).collect())
            }
            Slot::ConstantRow => {
                let suffix = self.overload_name(overload);
                let (count, mark) = match &suffix[1..] {
                    "64" => (2, ""),
                    "16" if self.program.dialect.native_16bit => (8, ".8"),
                    _ => (4, ""),
                };
                (format!("dx.types.CBufRet.{suffix}{mark}"), SmallVec::from_elem(overload, count))
            }
        };
        self.module.struct_type(&name, &fields)
    }

    fn opaque_type(&mut self, name: &str) -> ll::TypeId {
        let byte = self.module.int_type(8);
        let pointer = self.module.ty(ll::Type::Pointer(byte, 0));
        self.module.struct_type(name, &[pointer])
    }

    /// The component type and count of a vector.
    pub(super) fn vector_parts(&self, ty: ll::TypeId) -> Option<(ll::TypeId, u16)> {
        if let &ll::Type::Vector(component, lanes) = self.module.definition(ty) {
            Some((component, lanes))
        } else {
            None
        }
    }

    /// What ends the name of a function that is overloaded on `ty`.
    pub(super) fn overload_name(&self, ty: ll::TypeId) -> String {
        match self.module.definition(ty) {
            ll::Type::Half => "f16".into(),
            ll::Type::Float => "f32".into(),
            ll::Type::Double => "f64".into(),
            ll::Type::Int(bits) => format!("i{bits}"),
            ll::Type::Pointer(pointee, _) => self.overload_name(*pointee),
            ll::Type::Vector(component, lanes) => format!("v{lanes}{}", self.overload_name(*component)),
            ll::Type::Struct(name, _) => name.to_string(),
            other => unreachable!("an overload on {other:?}"),
        }
    }

    pub(crate) fn number(&mut self, number: Number) -> ll::Value {
        let scalar = number.scalar();
        let bits = if scalar == Scalar::MinF16 { number.convert(Scalar::F16).bits() } else { number.bits() };
        let ty = self.scalar_type(scalar);
        self.module.constant(ty, ll::Constant::Bits(bits & u64::MAX >> (64 - width(scalar))))
    }

    /// A number in every lane of a scalar or vector type.
    pub(super) fn splat(&mut self, number: Number, lanes: u16) -> ll::Value {
        let lane = self.number(number);
        if lanes == 1 {
            return lane;
        }
        let ty = self.vector_type(number.scalar(), lanes);
        self.module.constant(ty, ll::Constant::Aggregate(vec![lane; lanes.into()].into()))
    }

    /// The validator lets next to nothing read an undefined value, so that becomes zero.
    pub(super) fn constant(&mut self, id: ConstId, in_memory: bool) -> ll::Value {
        let pool = &self.program.pool;
        let ty = pool.constant_type(id);
        let translate = |emitter: &mut Self| if in_memory { emitter.memory_type(ty) } else { emitter.value_type(ty) };
        match pool.constant(id) {
            &Constant::Scalar(number) if in_memory => self.number(number.convert(stored(number.scalar()))),
            &Constant::Scalar(number) => self.number(number),
            Constant::Zero | Constant::Undef => {
                let ty = translate(self);
                self.module.constant(ty, ll::Constant::Zero)
            }
            Constant::Composite(parts) => {
                let mut parts: Box<[_]> = parts.iter().map(|&part| self.constant(part, in_memory)).collect();
                if let Type::Matrix { .. } = pool.ty(ty) {
                    let rows = self.array_type(ty);
                    parts = [self.module.constant(rows, ll::Constant::Aggregate(parts))].into();
                }
                let ty = translate(self);
                self.module.constant(ty, ll::Constant::Aggregate(parts))
            }
        }
    }
}
