//! Prints a header that is both C11 and C++11.

use std::fmt::Write;

use hilsa_core::{Number, Scalar};

use super::{Element, Header, HostType, Struct, scalar_names};

/// The keywords of C and C++, and the names that their headers, or Windows's, commonly take.
pub(super) const RESERVED: &str = "
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default
    delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using virtual
    void volatile wchar_t while xor xor_eq
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t ptrdiff_t std NULL EOF assert errno offsetof
    linux unix near far small interface IN OUT TRUE FALSE NEAR FAR INFINITY NAN";

pub(super) fn print(header: &Header) -> String {
    let mut text = format!("// {}\n#pragma once\n\n", header.notice);
    text += "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";
    if header.constants.iter().any(|(_, value)| !value.to_f64().is_finite()) {
        text += "#include <math.h>\n";
    }
    let mut tags = Vec::new();
    for item in &header.structs {
        // A struct that two headers share is defined once. With a prefix its tag comes from its contents, so that
        // they need not agree about it. Without one, the compiler sees both definitions if they disagree.
        let tag = if header.is_prefixed {
            format!("hilsa_{}_{:08X}", item.stem, fingerprint(&definition(item, &item.stem, &tags)))
        } else {
            item.name.clone()
        };
        let definition = definition(item, &tag, &tags);
        let guard = format!("HILSA_STRUCT_{}_{:08X}", tag.trim_end_matches('_'), fingerprint(&definition));
        _ = write!(text, "\n#ifndef {guard}\n#define {guard}\n{definition}#endif\n");
        if header.is_prefixed {
            _ = writeln!(text, "typedef struct {tag} {};", item.name);
        }
        tags.push(tag);
    }
    text += if header.constants.is_empty() { "" } else { "\n" };
    for (name, scalar) in &header.enums {
        _ = writeln!(text, "typedef {} {name};", scalar_names(*scalar).0);
    }
    for (name, value) in &header.constants {
        _ = writeln!(text, "#define {name} {}", literal(*value));
    }
    text
}

fn literal(value: Number) -> String {
    let (scalar, real) = (value.scalar(), value.to_f64());
    let suffix = match scalar {
        Scalar::F64 => "",
        Scalar::I64 => "ll",
        Scalar::U64 => "ull",
        _ if scalar.is_float() => "f",
        _ if scalar.is_signed() => "",
        _ => "u",
    };
    let text = match real {
        _ if real.is_nan() => "NAN".into(),
        f64::INFINITY => "INFINITY".into(),
        f64::NEG_INFINITY => "-INFINITY".into(),
        // The least integer of a type is no literal of that type.
        _ if scalar.is_integer() && scalar.is_signed() && value.bits() == 1 << (scalar.bits() - 1) => {
            format!("{}{suffix} - 1", value.to_i64() + 1)
        }
        _ => format!("{value}{suffix}"),
    };
    if text.starts_with('-') { format!("({text})") } else { text }
}

/// FNV-1a, which is the same on every host.
fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// `tags` are those of the header's earlier structs.
fn definition(item: &Struct, name: &str, tags: &[String]) -> String {
    let Struct { size, align, .. } = item;
    let mut text: String = item.notes.iter().map(|note| format!("// {note}\n")).collect();
    if item.is_packed {
        _ = writeln!(text, "#pragma pack(push, {align})");
    }
    _ = writeln!(text, "typedef struct {name} {{");
    for field in &item.fields {
        let note = if field.note.is_empty() { String::new() } else { format!(" // {}", field.note) };
        _ = writeln!(text, "    {};{note}", declaration(&field.ty, &field.name, tags));
    }
    _ = writeln!(text, "}} {name};");
    text += if item.is_packed { "#pragma pack(pop)\n" } else { "" };
    _ = writeln!(text, "static_assert(sizeof({name}) == {size}, \"the size differs from the shader's\");");
    for field in item.fields.iter().filter(|field| field.ty.element != Element::Byte) {
        let (field, offset) = (&field.name, field.offset);
        _ = writeln!(
            text,
            "static_assert(offsetof({name}, {field}) == {offset}, \"the offset differs from the shader's\");"
        );
    }
    text
}

fn declaration(ty: &HostType, name: &str, tags: &[String]) -> String {
    let extents: String = ty.extents.iter().map(|extent| format!("[{extent}]")).collect();
    match ty.element {
        Element::Byte => format!("uint8_t {name}{extents}"),
        Element::Scalar(scalar) => format!("{} {name}{extents}", scalar_names(scalar).0),
        // With the keyword, C++ lets a field have the name of a type.
        Element::Struct(index) => format!("struct {} {name}{extents}", tags[index]),
    }
}
