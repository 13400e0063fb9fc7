//! The types and constants of values, which carry no layout.

use hilsa_core::{Code, Id, Number, Scalar, SpecConstantId};
use hilsa_ir::{ConstId, Constant, Foreign, ForeignOperand, MemberDecoration, Object, Space, StructId, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use spirv::{Capability, Decoration, Op as Opcode, StorageClass, Word};

use super::ModuleEmitter;
use crate::writer::Words;

#[derive(Default)]
pub(super) struct TypeCache {
    types: FxHashMap<TypeId, Word>,
    /// The constants that index fields and name scopes; 0 until declared.
    small_numbers: [Word; 32],
    constants: FxHashMap<ConstId, Word>,
    spec_constants: FxHashMap<SpecConstantId, Word>,
    member_decorations: FxHashSet<MemberDecoration>,
}

/// A number as literal operands, low word first. A narrow one is extended by its own signedness.
pub(crate) fn literal(number: Number) -> SmallVec<[Word; 2]> {
    let bits = number.to_i64() as u64;
    if number.scalar().bits() == 64 { smallvec![bits as Word, (bits >> 32) as Word] } else { smallvec![bits as Word] }
}

impl ModuleEmitter<'_> {
    #[inline]
    pub fn ty(&mut self, ty: TypeId) -> Word {
        if let Some(&known) = self.types.types.get(&ty) {
            return known;
        }
        let id = self.declare_type(ty);
        self.types.types.insert(ty, id);
        id
    }

    fn declare_type(&mut self, ty: TypeId) -> Word {
        match self.pool.ty(ty) {
            Type::Void => self.out.ty(Opcode::TypeVoid, &[]),
            Type::Scalar(scalar) => self.declare_scalar(scalar),
            Type::Vector(scalar, lanes) => {
                let component = self.ty(TypeId::scalar(scalar));
                if ty.is_long_vector() {
                    self.array_type(component, lanes.into())
                } else {
                    self.out.ty(Opcode::TypeVector, &[component, lanes.into()])
                }
            }
            Type::Matrix { scalar, rows, columns } => self.matrix_type(scalar, rows, columns),
            Type::Array(element, length) => {
                let element = self.ty(element);
                self.array_type(element, length)
            }
            Type::RuntimeArray(element) => {
                let element = self.ty(element);
                self.out.ty(Opcode::TypeRuntimeArray, &[element])
            }
            Type::Struct(id) => self.declare_struct(id),
            // Only the slot of a resource is left in a struct, and nothing reads it.
            Type::Handle => self.ty(TypeId::U32),
            Type::Object(object @ (Object::Hit | Object::NodeOutput | Object::NodeRecords)) => {
                self.error(Code::NotInSpirv, format!("SPIR-V has no {}", object.description()));
                self.ty(TypeId::U32)
            }
            Type::Object(Object::RayQuery) => {
                self.require(Capability::RayQueryKHR);
                self.named_type(Opcode::TypeRayQueryKHR, &[], "rayQueryKHR")
            }
            Type::Pointer(space, pointee) => {
                let pointee = self.ty(pointee);
                self.pointer_type(class_of_space(space), pointee)
            }
            Type::Foreign(id) => self.declare_foreign_type(id),
        }
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Word {
        let capability = match scalar {
            Scalar::I16 | Scalar::U16 => Capability::Int16,
            Scalar::I64 | Scalar::U64 => Capability::Int64,
            Scalar::F16 => Capability::Float16,
            Scalar::F64 => Capability::Float64,
            _ => Capability::Shader,
        };
        self.require(capability);
        match scalar {
            Scalar::Bool => self.out.ty(Opcode::TypeBool, &[]),
            _ if scalar.is_float() => self.out.ty(Opcode::TypeFloat, &[scalar.bits()]),
            _ => self.out.ty(Opcode::TypeInt, &[scalar.bits(), scalar.is_signed().into()]),
        }
    }

    fn declare_struct(&mut self, id: StructId) -> Word {
        let definition = &self.pool.structs[id];
        let fields: Words = definition.fields.iter().map(|field| self.ty(field.ty)).collect();
        let ty = self.out.new_type(Opcode::TypeStruct, &fields);
        self.out.name(ty, hilsa_interface::declared_name(&definition.name));
        for (index, field) in (0..).zip(&definition.fields) {
            self.out.name_member(ty, index, &field.name);
            if self.is_relaxed(field.ty) {
                self.out.decorate_member(ty, index, Decoration::RelaxedPrecision, &[]);
            }
        }
        ty
    }

    fn declare_foreign_type(&mut self, id: Id<Foreign>) -> Word {
        let foreign = &self.pool.foreign[id];
        self.require_spelled(&foreign.capabilities, &foreign.extensions);
        let operands: Words = foreign.operands.iter().flat_map(|&operand| self.fixed_operand(operand)).collect();
        for decoration in &foreign.member_decorations {
            if self.types.member_decorations.insert(decoration.clone()) {
                let target = [self.ty(decoration.of), decoration.member];
                self.out.annotations.push(Opcode::MemberDecorate, &target, &decoration.words);
            }
        }
        self.out.ty(foreign.opcode, &operands)
    }

    /// An operand of inline SPIR-V that is not one of an instruction's arguments.
    pub fn fixed_operand(&mut self, operand: ForeignOperand) -> SmallVec<[Word; 2]> {
        match operand {
            ForeignOperand::Constant(constant) => smallvec![self.constant(constant)],
            ForeignOperand::Literal(constant) => self.pool.lane(constant, 0).map(literal).unwrap_or_default(),
            ForeignOperand::Type(ty) => smallvec![self.ty(ty)],
            ForeignOperand::Argument | ForeignOperand::LiteralArgument => unreachable!("an argument is not fixed"),
        }
    }

    /// As in DXC, the rows of an HLSL matrix are the columns of the SPIR-V one.
    pub(super) fn matrix_type(&mut self, scalar: Scalar, rows: u16, columns: u16) -> Word {
        let row = self.ty(TypeId::vector(scalar, columns));
        self.out.ty(Opcode::TypeMatrix, &[row, rows.into()])
    }

    /// SPIR-V has no empty array, so one gets an element that nothing uses.
    pub(super) fn array_type(&mut self, element: Word, length: u32) -> Word {
        let length = self.u32(length.max(1));
        self.out.ty(Opcode::TypeArray, &[element, length])
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.out.ty(Opcode::TypePointer, &[class as Word, pointee])
    }

    /// Whether a type is made of minimum-precision numbers.
    #[inline]
    pub fn is_relaxed(&self, ty: TypeId) -> bool {
        match self.pool.ty(ty) {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => scalar.is_min_precision(),
            Type::Array(element, _) => self.is_relaxed(element),
            _ => false,
        }
    }

    pub fn constant(&mut self, id: ConstId) -> Word {
        if let Some(&known) = self.types.constants.get(&id) {
            return known;
        }
        let ty = self.pool.constant_type(id);
        let declared = match self.pool.constant(id) {
            Constant::Scalar(number) => self.number(*number),
            Constant::Composite(parts) if !parts.is_empty() => {
                let parts: Words = parts.iter().map(|&part| self.constant(part)).collect();
                self.composite(ty, &parts)
            }
            Constant::Composite(_) | Constant::Zero => self.plain_constant(Opcode::ConstantNull, ty),
            Constant::Undef => self.undef(ty),
        };
        self.types.constants.insert(id, declared);
        declared
    }

    pub fn number(&mut self, number: Number) -> Word {
        if number.scalar() == Scalar::Bool {
            let opcode = if number.is_true() { Opcode::ConstantTrue } else { Opcode::ConstantFalse };
            return self.plain_constant(opcode, TypeId::BOOL);
        }
        let ty = self.ty(TypeId::scalar(number.scalar()));
        self.out.constant(Opcode::Constant, ty, &literal(number))
    }

    #[inline]
    pub fn u32(&mut self, value: u32) -> Word {
        match self.types.small_numbers.get(value as usize) {
            None => self.number(Number::u32(value)),
            Some(0) => {
                self.types.small_numbers[value as usize] = self.number(Number::u32(value));
                self.types.small_numbers[value as usize]
            }
            Some(&known) => known,
        }
    }

    /// An integer in every lane of a scalar or vector type, integer or not.
    pub fn splat(&mut self, ty: TypeId, value: i64) -> Word {
        let lane = self.number(Number::int(ty.component(), value));
        if ty.is_scalar() { lane } else { self.composite(ty, &[lane; 4][..ty.lanes().into()]) }
    }

    fn composite(&mut self, ty: TypeId, parts: &[Word]) -> Word {
        let ty = self.ty(ty);
        self.out.constant(Opcode::ConstantComposite, ty, parts)
    }

    pub fn undef(&mut self, ty: TypeId) -> Word {
        self.plain_constant(Opcode::Undef, ty)
    }

    fn plain_constant(&mut self, opcode: Opcode, ty: TypeId) -> Word {
        let ty = self.ty(ty);
        self.out.constant(opcode, ty, &[])
    }

    pub fn spec_constant(&mut self, id: SpecConstantId) -> Word {
        if let Some(&known) = self.types.spec_constants.get(&id) {
            return known;
        }
        let constant = &self.interface[id];
        let ty = self.ty(TypeId::scalar(constant.default.scalar()));
        let declared = match (constant.default.scalar(), constant.default.is_true()) {
            (Scalar::Bool, true) => self.out.new_global(Opcode::SpecConstantTrue, ty, &[]),
            (Scalar::Bool, false) => self.out.new_global(Opcode::SpecConstantFalse, ty, &[]),
            _ => self.out.new_global(Opcode::SpecConstant, ty, &literal(constant.default)),
        };
        self.out.name(declared, &constant.name);
        self.out.decorate(declared, Decoration::SpecId, &[constant.id]);
        self.types.spec_constants.insert(id, declared);
        declared
    }
}

/// The class of the IR's own variables. Resources and varyings choose theirs when they are declared.
pub(crate) fn class_of_space(space: Space) -> StorageClass {
    match space {
        Space::Shared => StorageClass::Workgroup,
        Space::Private | Space::Constant => StorageClass::Private,
        _ => StorageClass::Function,
    }
}
