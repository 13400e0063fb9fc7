//! Structs and binding constants for the host program, which match a shader's buffers byte for byte.
//!
//! A [`Header`] is planned once, free of syntax, and then printed in the host's language.

mod c;
mod constants;
mod identifiers;
mod plan;
mod rust;

use std::path::Path;

use hilsa_core::{Number, Scalar};

use crate::Reflection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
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

/// What a header is to hold, and under which names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostOptions {
    /// `--host-prefix`: starts every name, so that the headers of several shaders go together.
    pub prefix: Option<String>,
    /// `--host-constants`: adds the shader's enums and `static const` numbers.
    pub constants: bool,
}

impl Reflection {
    /// The text that `--host-header` writes.
    pub fn host_header(&self, language: HostLanguage) -> String {
        self.host_header_with(language, &HostOptions::default())
    }

    /// The same, with the options that go with it.
    pub fn host_header_with(&self, language: HostLanguage, options: &HostOptions) -> String {
        match language {
            HostLanguage::C => c::print(&plan::plan(self, options, c::RESERVED)),
            HostLanguage::Rust => rust::print(&plan::plan(self, options, rust::RESERVED)),
        }
    }
}

struct Header {
    /// The first line, without its comment marks.
    notice: String,
    /// Each after those that it holds.
    structs: Vec<Struct>,
    /// Each is another name for its integer type.
    enums: Vec<(String, Scalar)>,
    constants: Vec<(String, Number)>,
    is_prefixed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Struct {
    name: String,
    /// The name without the prefix, or anything else that depends on the rest of the header.
    stem: String,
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

/// The type of a constant. A `bool` is as in a field, and a 16-bit float keeps its value.
fn host_number(value: Number) -> Number {
    match value.scalar() {
        Scalar::Bool => value.convert(Scalar::U32),
        Scalar::F16 => value.convert(Scalar::F32),
        _ => value,
    }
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
