//! Prints a header that is both C11 and C++11.

use std::fmt::Write;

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
    linux unix near far small interface IN OUT TRUE FALSE";

pub(super) fn print(header: &Header) -> String {
    let mut text = format!("// {}\n#pragma once\n\n", header.notice);
    text += "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";
    for item in &header.structs {
        // The headers of two shaders may share a struct. If they disagree about it, the compiler sees both.
        let definition = definition(header, item);
        let guard = format!("HILSA_STRUCT_{}_{:08X}", item.name.trim_end_matches('_'), fingerprint(&definition));
        _ = write!(text, "\n#ifndef {guard}\n#define {guard}\n{definition}#endif\n");
    }
    text += if header.constants.is_empty() { "" } else { "\n" };
    for (name, value) in &header.constants {
        _ = writeln!(text, "#define {name} {value}u");
    }
    text
}

/// FNV-1a, which is the same on every host.
fn fingerprint(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn definition(header: &Header, item: &Struct) -> String {
    let Struct { name, size, align, .. } = item;
    let mut text: String = item.notes.iter().map(|note| format!("// {note}\n")).collect();
    if item.is_packed {
        _ = writeln!(text, "#pragma pack(push, {align})");
    }
    _ = writeln!(text, "typedef struct {name} {{");
    for field in &item.fields {
        let note = if field.note.is_empty() { String::new() } else { format!(" // {}", field.note) };
        _ = writeln!(text, "    {};{note}", declaration(header, &field.ty, &field.name));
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

fn declaration(header: &Header, ty: &HostType, name: &str) -> String {
    let extents: String = ty.extents.iter().map(|extent| format!("[{extent}]")).collect();
    match ty.element {
        Element::Byte => format!("uint8_t {name}{extents}"),
        Element::Scalar(scalar) => format!("{} {name}{extents}", scalar_names(scalar).0),
        // With the keyword, C++ lets a field have the name of a type.
        Element::Struct(index) => format!("struct {} {name}{extents}", header.structs[index].name),
    }
}
