//! Structs and enums.

use hilsa_core::{Id, Number, Span};
use smol_str::SmolStr;

use super::{Attributes, Name, ScalarType, Type, TypeId, Types};

pub type StructId = Id<Struct>;
pub type EnumId = Id<Enum>;

/// A struct or class, or one instance of a template.
#[derive(Clone, Debug, Default)]
pub struct Struct {
    /// Empty if the struct has none.
    pub name: Name,
    pub span: Span,
    pub template_arguments: Box<[TemplateArgument]>,
    /// Lies in slot 0.
    pub base: Option<TypeId>,
    /// The named data members in source order, without those of the base.
    pub fields: Vec<Field>,
    /// The type of each unit of storage: the base, then the fields, with a run of bit-fields as one integer.
    pub slots: Vec<TypeId>,
    pub attributes: Attributes,
    pub builtin: Option<BuiltinStruct>,
    /// False if it was only declared, or is an instance that nothing looked into.
    pub is_complete: bool,
    /// Defined with `class`, which only a linker's name tells from `struct`.
    pub is_class: bool,
    /// One leaf, whatever its fields. No value of a checked program holds one.
    pub is_union: bool,
    /// Whether it is a union or has one among its leaves.
    pub holds_union: bool,
    pub is_intangible: bool,
    pub leaf_count: u64,
}

impl Struct {
    /// The types of the base and of each field.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        self.base.into_iter().chain(self.fields.iter().map(|field| field.ty))
    }

    /// The fields that lie in a slot: none for the base, several for a run of bit-fields.
    pub fn fields_in(&self, slot: u32) -> &[Field] {
        let start = self.fields.partition_point(|field| field.slot < slot);
        &self.fields[start..self.fields.partition_point(|field| field.slot <= slot)]
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: SmolStr,
    pub span: Span,
    pub ty: TypeId,
    pub slot: u32,
    pub bits: Option<BitRange>,
    pub attributes: Attributes,
}

/// Where a bit-field lies in its slot, counted from the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitRange {
    pub offset: u8,
    pub width: u8,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Name,
    pub span: Span,
    pub underlying: ScalarType,
    /// What it counts as beside a value of another type.
    pub promoted: ScalarType,
    /// It names no type and has no negative value, so a bit-field of it has no sign.
    pub is_natural: bool,
    /// `enum class`.
    pub is_scoped: bool,
    pub enumerators: Vec<(Box<str>, Number)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(TypeId),
    Value(Number),
    /// A template, by a number that means nothing outside the checker.
    Template(u32),
}

/// The structs that need no declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinStruct {
    RayDesc,
    TriangleIntersectionAttributes,
}

impl BuiltinStruct {
    pub(super) const COUNT: usize = 2;

    fn definition(self) -> (&'static str, &'static [(&'static str, TypeId)]) {
        const FLOAT2: TypeId = TypeId::vector(ScalarType::Float, 2);
        const FLOAT3: TypeId = TypeId::vector(ScalarType::Float, 3);
        match self {
            Self::RayDesc => (
                "RayDesc",
                &[("Origin", FLOAT3), ("TMin", TypeId::FLOAT), ("Direction", FLOAT3), ("TMax", TypeId::FLOAT)],
            ),
            Self::TriangleIntersectionAttributes => {
                ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", FLOAT2)])
            }
        }
    }
}

impl Types {
    /// The type of a built-in struct, which is made when it is first asked for.
    pub fn builtin_struct(&mut self, which: BuiltinStruct) -> TypeId {
        if let Some(known) = self.builtin_structs[which as usize] {
            return known;
        }
        let (name, members) = which.definition();
        let field = |(&(name, ty), slot): (&(&str, TypeId), u32)| Field {
            name: name.into(),
            span: Span::NONE,
            ty,
            slot,
            bits: None,
            attributes: Attributes::default(),
        };
        let id = self.structs.push(Struct {
            name: Name { scope: None, base: name.into() },
            fields: members.iter().zip(0..).map(field).collect(),
            slots: members.iter().map(|member| member.1).collect(),
            builtin: Some(which),
            is_complete: true,
            leaf_count: members.iter().map(|member| self.leaf_count(member.1)).sum(),
            ..Struct::default()
        });
        let ty = self.intern(Type::Struct(id));
        *self.builtin_structs[which as usize].insert(ty)
    }
}
