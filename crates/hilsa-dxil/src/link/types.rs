//! The IR's types for LLVM's. An integer is unsigned until an instruction says otherwise.

use hilsa_bitcode as ll;
use hilsa_core::{Code, Scalar};
use hilsa_ir::{Field, Pool, Space, Struct, TypeId};
use rustc_hash::FxHashMap;

use super::Library;
use super::fault::{Fault, Result};
use crate::emit::SHARED_ADDRESS_SPACE;

/// The most parts that a type may have, at all levels together. Passes walk them.
const MAX_PARTS: u32 = 1 << 20;

pub(super) struct Types {
    /// That of the output.
    is_native_16bit: bool,
    /// By library, each with the count of its parts.
    known: FxHashMap<(usize, ll::TypeId), (TypeId, u32)>,
    /// Libraries that declare the same struct get the same type.
    structs: FxHashMap<Struct, TypeId>,
}

impl Types {
    pub fn new(is_native_16bit: bool) -> Self {
        Self { is_native_16bit, known: FxHashMap::default(), structs: FxHashMap::default() }
    }

    /// The type of a variable or a parameter. `position` is the library's among the inputs.
    pub fn raise(&mut self, pool: &mut Pool, (position, library): (usize, &Library), ty: ll::TypeId) -> Result<TypeId> {
        match *library.code.definition(ty) {
            ll::Type::Void => Ok(TypeId::VOID),
            ll::Type::Pointer(pointee, space) => {
                let (pointee, _) = self.data(pool, (position, library), pointee)?;
                Ok(pool.pointer(if space == SHARED_ADDRESS_SPACE { Space::Shared } else { Space::Local }, pointee))
            }
            _ => Ok(self.data(pool, (position, library), ty)?.0),
        }
    }

    fn data(&mut self, pool: &mut Pool, input: (usize, &Library), ty: ll::TypeId) -> Result<(TypeId, u32)> {
        if let Some(&known) = self.known.get(&(input.0, ty)) {
            return Ok(known);
        }
        let (library, module) = (input.1, &input.1.code);
        let (raised, parts) = match (module.definition(ty), matrix_size(module, ty)) {
            (_, Some((component, rows, columns))) => {
                (pool.matrix(self.scalar(library, component)?, rows as u16, columns as u16), rows * columns)
            }
            (&ll::Type::Vector(component, lanes @ 1..=4), _) => {
                (TypeId::vector(self.scalar(library, component)?, lanes), lanes.into())
            }
            (&ll::Type::Vector(component, lanes), _) => {
                (pool.array(TypeId::scalar(self.scalar(library, component)?), lanes.into()), lanes.into())
            }
            (&ll::Type::Array(element, length), _) => {
                let (element, parts) = self.data(pool, input, element)?;
                (pool.array(element, length), parts.saturating_mul(length))
            }
            (ll::Type::Struct(name, _), _) if name.starts_with("dx.types.Handle") => (TypeId::HANDLE, 0),
            (ll::Type::Struct(name, fields), _) => {
                let fields = fields.iter().map(|&field| self.data(pool, input, field)).collect::<Result<Vec<_>>>()?;
                let field = |&(ty, _): &_| Field { name: "".into(), ty, is_column_major: false };
                let definition = Struct { name: source_name(name).into(), fields: fields.iter().map(field).collect() };
                let raised = self.structs.entry(definition).or_insert_with_key(|it| pool.new_struct(it.clone()));
                (*raised, fields.iter().map(|field| field.1).fold(0, u32::saturating_add))
            }
            _ => (TypeId::scalar(self.scalar(library, ty)?), 0),
        };
        if parts >= MAX_PARTS {
            return Err(Fault::unsupported(format!("a type of more than {MAX_PARTS} parts")));
        }
        self.known.insert((input.0, ty), (raised, parts + 1));
        Ok((raised, parts + 1))
    }

    fn scalar(&self, library: &Library, ty: ll::TypeId) -> Result<Scalar> {
        let definition = library.code.definition(ty);
        if matches!(definition, ll::Type::Half | ll::Type::Int(16))
            && library.has_native_16bit() != self.is_native_16bit
        {
            let message = "libraries with 16-bit types and with minimum precision cannot be linked together";
            return Err(Fault::Error(Code::LinkConflict, message.into()));
        }
        stored_scalar(definition, self.is_native_16bit).ok_or_else(|| match definition {
            ll::Type::Int(bits) => Fault::unsupported(format!("an integer of {bits} bits")),
            ll::Type::Pointer(..) => Fault::unsupported("a pointer that is used as a value"),
            _ => Fault::Damaged,
        })
    }
}

pub(super) fn stored_scalar(ty: &ll::Type, is_native_16bit: bool) -> Option<Scalar> {
    Some(match (ty, is_native_16bit) {
        (ll::Type::Int(1), _) => Scalar::Bool,
        (ll::Type::Int(16), true) => Scalar::U16,
        (ll::Type::Int(16), false) => Scalar::MinU16,
        (ll::Type::Int(32), _) => Scalar::U32,
        (ll::Type::Int(64), _) => Scalar::U64,
        (ll::Type::Half, true) => Scalar::F16,
        (ll::Type::Half, false) => Scalar::MinF16,
        (ll::Type::Float, _) => Scalar::F32,
        (ll::Type::Double, _) => Scalar::F64,
        _ => return None,
    })
}

/// The component type, rows and columns of the struct that stands for a matrix.
pub(super) fn matrix_size(module: &ll::Module, ty: ll::TypeId) -> Option<(ll::TypeId, u32, u32)> {
    if let ll::Type::Struct(name, fields) = module.definition(ty)
        && name.starts_with("class.matrix.")
        && let [all] = **fields
        && let ll::Type::Array(row, rows @ 1..=4) = *module.definition(all)
        && let ll::Type::Vector(component, columns @ 1..=4) = *module.definition(row)
    {
        return Some((component, rows, columns.into()));
    }
    None
}

/// A struct's name without LLVM's prefixes, and without the number that tells it from its namesakes.
pub(super) fn source_name(name: &str) -> &str {
    let prefixes = ["hostlayout.", "struct.", "class."];
    let name = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    name.rsplit_once('.').filter(|(_, suffix)| suffix.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}
