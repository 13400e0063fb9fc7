//! Structs and binding constants for the host program, which match a shader's buffers byte for byte.
//!
//! A [`Header`] is planned once, free of syntax, and then printed in the host's language.

mod c;
mod identifiers;
mod plan;
mod rust;

use std::path::Path;

use hilsa_core::Scalar;

use crate::Reflection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HostLanguage {
    /// C11, which is also C++11.
    C,
    Rust,
}

impl HostLanguage {
    /// The language that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "h" | "hh" | "hpp" | "hxx" => Some(Self::C),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

impl Reflection {
    /// The text that `--host-header` writes.
    pub fn host_header(&self, language: HostLanguage) -> String {
        match language {
            HostLanguage::C => c::print(&plan::plan(self, c::RESERVED)),
            HostLanguage::Rust => rust::print(&plan::plan(self, rust::RESERVED)),
        }
    }
}

struct Header {
    /// The first line, without its comment marks.
    notice: String,
    /// Each after those that it holds.
    structs: Vec<Struct>,
    constants: Vec<(String, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Struct {
    name: String,
    /// Lines of comment.
    notes: Vec<String>,
    /// In order and without gaps, padding included.
    fields: Vec<Field>,
    size: u32,
    align: u32,
    /// Whether `align` is less than the host would give the fields by itself.
    is_packed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Field {
    name: String,
    ty: HostType,
    offset: u32,
    /// What it is in the shader; empty for padding.
    note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct HostType {
    element: Element,
    /// Outermost first.
    extents: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Element {
    Byte,
    Scalar(Scalar),
    /// By its position in the header.
    Struct(usize),
}

/// The C and the Rust type that hold a scalar. Neither language has a 16-bit float everywhere, so that is its bits.
fn scalar_names(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::I16 => ("int16_t", "i16"),
        Scalar::U16 | Scalar::F16 => ("uint16_t", "u16"),
        Scalar::I32 | Scalar::MinI16 => ("int32_t", "i32"),
        Scalar::U32 | Scalar::MinU16 | Scalar::Bool => ("uint32_t", "u32"),
        Scalar::I64 => ("int64_t", "i64"),
        Scalar::U64 => ("uint64_t", "u64"),
        Scalar::F32 | Scalar::MinF16 => ("float", "f32"),
        Scalar::F64 => ("double", "f64"),
    }
}
