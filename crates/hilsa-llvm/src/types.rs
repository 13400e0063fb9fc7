//! LLVM's types, and which of them the IR's types are.

use std::fmt::{self, Display};
use std::rc::Rc;

use hilsa_core::Scalar;
use hilsa_ir::{Object, Space, Type, TypeId};

use crate::Printer;
use crate::text::{commas, identifier};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    Int(u32),
    Float(u32),
    Vector(Rc<Ty>, u16),
    Array(Rc<Ty>, u32),
    /// Into this address space.
    Pointer(u32),
    Named(Rc<str>),
    Struct {
        packed: bool,
        fields: Rc<[Ty]>,
    },
    Target(&'static str, Option<Rc<Ty>>, Rc<[u32]>),
}

impl Ty {
    pub const I1: Self = Self::Int(1);
    pub const I32: Self = Self::Int(32);

    /// A minimum-precision type is its 32-bit counterpart.
    pub fn scalar(scalar: Scalar) -> Self {
        if scalar.is_float() { Self::Float(scalar.bits()) } else { Self::Int(scalar.bits()) }
    }

    /// A scalar as a buffer holds it.
    pub fn stored(scalar: Scalar) -> Self {
        if scalar == Scalar::Bool { Self::I32 } else { Self::scalar(scalar) }
    }

    pub fn pointer(space: Space) -> Self {
        Self::Pointer(match space {
            Space::Constant => 2,
            Space::Shared => 3,
            _ => 0,
        })
    }

    /// A vector of this type, or itself for one lane.
    pub fn lanes(self, lanes: u16) -> Self {
        if lanes == 1 { self } else { Self::Vector(self.into(), lanes) }
    }

    pub fn array(self, length: u32) -> Self {
        Self::Array(self.into(), length)
    }

    /// How the type shows in the name of an overloaded function.
    pub fn mangled(&self) -> String {
        match self {
            Self::Void => "isVoid".into(),
            Self::Int(bits) => format!("i{bits}"),
            Self::Float(bits) => format!("f{bits}"),
            Self::Vector(element, lanes) => format!("v{lanes}{}", element.mangled()),
            Self::Array(element, length) => format!("a{length}{}", element.mangled()),
            Self::Pointer(space) => format!("p{space}"),
            Self::Named(name) => format!("s_{name}s"),
            Self::Struct { fields, .. } => format!("sl_{}s", fields.iter().map(Self::mangled).collect::<String>()),
            Self::Target(name, element, numbers) => {
                let parameters = element.iter().map(|ty| ty.mangled()).chain(numbers.iter().map(u32::to_string));
                format!("t{name}{}t", parameters.map(|parameter| format!("_{parameter}")).collect::<String>())
            }
        }
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(16) => f.write_str("half"),
            Self::Float(32) => f.write_str("float"),
            Self::Float(_) => f.write_str("double"),
            Self::Vector(element, lanes) => write!(f, "<{lanes} x {element}>"),
            Self::Array(element, length) => write!(f, "[{length} x {element}]"),
            Self::Pointer(0) => f.write_str("ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Named(name) => f.write_str(&identifier('%', name)),
            Self::Struct { packed: true, fields } => write!(f, "<{{ {} }}>", commas(fields.iter())),
            Self::Struct { packed: false, fields } => write!(f, "{{ {} }}", commas(fields.iter())),
            Self::Target(name, element, numbers) => {
                let parameters = element.iter().map(Rc::to_string).chain(numbers.iter().map(u32::to_string));
                write!(f, "target({})", commas(std::iter::once(format!("\"{name}\"")).chain(parameters)))
            }
        }
    }
}

impl Printer<'_> {
    pub(crate) fn name_type(&mut self, wanted: &str, body: &Ty) -> Ty {
        let ty = Ty::Named(self.type_names.fresh(wanted).into());
        self.type_lines.push(format!("{ty} = type {body}"));
        ty
    }

    /// A matrix is an array of its rows. A resource's slot in a struct holds nothing.
    pub(crate) fn ty(&mut self, id: TypeId) -> Ty {
        let pool = &self.module.pool;
        match pool.ty(id) {
            Type::Void => Ty::Void,
            Type::Scalar(scalar) => Ty::scalar(scalar),
            Type::Vector(scalar, lanes) => Ty::scalar(scalar).lanes(lanes),
            Type::Matrix { scalar, rows, columns } => Ty::scalar(scalar).lanes(columns).array(rows.into()),
            Type::Array(element, length) => self.ty(element).array(length),
            Type::RuntimeArray(element) => self.ty(element).array(0),
            Type::Pointer(space, _) => Ty::pointer(space),
            Type::Object(Object::RayQuery) => Ty::I32,
            Type::Handle | Type::Object(_) | Type::Foreign(_) => Ty::Struct { packed: false, fields: [].into() },
            Type::Struct(id) if self.structs.contains_key(&id) => self.structs[&id].clone(),
            Type::Struct(id) => {
                let definition = &pool.structs[id];
                let fields = definition.fields.iter().map(|field| self.ty(field.ty)).collect();
                let mut ty = Ty::Struct { packed: false, fields };
                if !definition.name.is_empty() {
                    ty = self.name_type(&format!("value.{}", definition.name), &ty);
                }
                self.structs.entry(id).or_insert(ty).clone()
            }
        }
    }
}
