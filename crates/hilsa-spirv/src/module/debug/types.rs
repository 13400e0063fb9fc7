//! Source types, in the shapes that the code's values have: a matrix is an array of its rows, and an enum an integer.

use hilsa_core::Scalar;
use hilsa_ir::debug::{Member, SourceType, SourceTypeId, TypeKind};
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Word};

use super::{IS_PUBLIC, ModuleEmitter, Node};
use crate::writer::Words;

const ENCODING_BOOLEAN: u32 = 2;
const ENCODING_FLOAT: u32 = 3;
const ENCODING_SIGNED: u32 = 4;
const ENCODING_UNSIGNED: u32 = 6;
const TAG_CLASS: u32 = 0;
const TAG_STRUCTURE: u32 = 1;

/// A matrix with one row or column is a vector, and a vector of one a scalar.
pub(super) fn extents(kind: &TypeKind) -> (u32, u32) {
    match *kind {
        TypeKind::Matrix { rows: rows @ 2.., columns: columns @ 2.., .. } => (rows, columns),
        TypeKind::Matrix { rows, columns, .. } => (1, rows * columns),
        TypeKind::Vector(_, lanes) => (1, lanes),
        _ => (1, 1),
    }
}

impl ModuleEmitter<'_> {
    pub(super) fn describe_type(&mut self, id: SourceTypeId) -> Word {
        self.once(Node::Type(id), |this| {
            let ty = &this.pool.debug.types[id];
            match ty.kind {
                TypeKind::Scalar(scalar) => this.describe_scalar(&ty.name, scalar),
                TypeKind::Enum { underlying, .. } => this.describe_type(underlying),
                TypeKind::Vector(scalar, _) | TypeKind::Matrix { scalar, .. } => {
                    let (mut part, (rows, lanes)) = (this.describe_type(scalar), extents(&ty.kind));
                    let row = if lanes <= 4 { Info::DebugTypeVector } else { Info::DebugTypeArray };
                    for (instruction, count) in
                        [(row, lanes), (Info::DebugTypeArray, rows)].into_iter().filter(|it| it.1 > 1)
                    {
                        let count = this.u32(count);
                        part = this.global_info(instruction, &[part, count]);
                    }
                    part
                }
                TypeKind::Array(element, count @ 1..) => {
                    let operands = [this.describe_type(element), this.u32(count)];
                    this.global_info(Info::DebugTypeArray, &operands)
                }
                TypeKind::Struct(ref members) => this.describe_composite(ty, TAG_STRUCTURE, members),
                TypeKind::Array(..) | TypeKind::Opaque => this.describe_composite(ty, TAG_CLASS, &[]),
            }
        })
    }

    fn describe_scalar(&mut self, name: &str, scalar: Scalar) -> Word {
        let (encoding, bits) = match scalar.full_precision() {
            Scalar::Bool => (ENCODING_BOOLEAN, 32),
            full if full.is_float() => (ENCODING_FLOAT, full.bits()),
            full if full.is_signed() => (ENCODING_SIGNED, full.bits()),
            full => (ENCODING_UNSIGNED, full.bits()),
        };
        let operands = [self.out.string(name), self.u32(bits), self.u32(encoding), self.u32(0)];
        self.global_info(Info::DebugTypeBasic, &operands)
    }

    fn bit_count(&mut self, bits: u64) -> Word {
        self.u32(bits.try_into().unwrap_or(u32::MAX))
    }

    fn describe_composite(&mut self, ty: &SourceType, tag: u32, members: &[Member]) -> Word {
        let (name, [source, line, column]) = (self.out.string(&ty.name), self.describe_span(ty.span));
        let head = [
            name,
            self.u32(tag),
            source,
            line,
            column,
            self.describe_unit(),
            name,
            self.bit_count(ty.size),
            self.u32(IS_PUBLIC),
        ];
        let operands: Words =
            head.into_iter().chain(members.iter().map(|member| self.describe_member(member))).collect();
        self.global_info(Info::DebugTypeComposite, &operands)
    }

    /// A value cannot be given for some bits of a member, so a run of bit-fields is one, named like `low:3,high:5`.
    fn describe_member(&mut self, member: &Member) -> Word {
        let fields: Vec<_> = member.bit_fields.iter().map(|(name, _, _, width)| format!("{name}:{width}")).collect();
        let name = self.out.string(&if fields.is_empty() { member.name.to_string() } else { fields.join(",") });
        let (ty, [source, line, column]) = (self.describe_type(member.ty), self.describe_span(member.span));
        let [offset, size] = [member.offset, self.pool.debug.types[member.ty].size].map(|bits| self.bit_count(bits));
        let flags = self.u32(IS_PUBLIC);
        self.global_info(Info::DebugTypeMember, &[name, ty, source, line, column, offset, size, flags])
    }
}
