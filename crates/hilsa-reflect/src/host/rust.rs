//! Prints Rust items. They need no crate and no inner attribute, so the file works with `include!` and as a module.

use std::fmt::Write;

use super::{Element, Header, HostType, Struct, scalar_names};

/// Rust's keywords, and the names that the printed items rely on.
pub(super) const RESERVED: &str = "
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
    impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try
    type typeof unsafe unsized use virtual where while yield
    bool f32 f64 i16 i32 i64 u8 u16 u32 u64 usize";

pub(super) fn print(header: &Header) -> String {
    let mut text = format!("// {}\n", header.notice);
    for item in &header.structs {
        text += &definition(header, item);
        text += &checks(item);
    }
    text += if header.constants.is_empty() { "" } else { "\n" };
    for (name, scalar) in &header.enums {
        _ = writeln!(text, "#[allow(dead_code, non_camel_case_types)]\npub type {name} = {};", scalar_names(*scalar).1);
    }
    for (name, value) in &header.constants {
        let (ty, real) = (scalar_names(value.scalar()).1, value.to_f64());
        let lints = if value.scalar().is_float() { ", clippy::approx_constant" } else { "" };
        let literal = match real {
            _ if real.is_nan() => format!("{ty}::NAN"),
            f64::INFINITY => format!("{ty}::INFINITY"),
            f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
            _ => value.to_string(),
        };
        _ = writeln!(text, "#[allow(dead_code{lints})]\npub const {name}: {ty} = {literal};");
    }
    text
}

fn definition(header: &Header, item: &Struct) -> String {
    let name = &item.name;
    let notes: String = item.notes.iter().map(|note| format!("/// {note}\n")).collect();
    let packed = if item.is_packed { format!(", packed({})", item.align) } else { String::new() };
    let mut text = format!("\n{notes}#[repr(C{packed})]\n#[derive(Clone, Copy, Debug, PartialEq)]\n");
    _ = writeln!(text, "#[allow(dead_code, non_camel_case_types, non_snake_case)]\npub struct {name} {{");
    for field in &item.fields {
        if !field.note.is_empty() {
            _ = writeln!(text, "    /// `{}`", field.note);
        }
        _ = writeln!(text, "    pub {}: {},", field.name, spell(header, &field.ty).0);
    }
    _ = writeln!(
        text,
        "}}\n\nimpl ::core::default::Default for {name} {{\n    fn default() -> Self {{\n        Self {{"
    );
    for field in &item.fields {
        _ = writeln!(text, "            {}: {},", field.name, spell(header, &field.ty).1);
    }
    text + "        }\n    }\n}\n"
}

fn checks(item: &Struct) -> String {
    let Struct { name, size, .. } = item;
    let mut text = format!("\nconst _: () = {{\n    assert!(::core::mem::size_of::<{name}>() == {size});\n");
    for field in item.fields.iter().filter(|field| field.ty.element != Element::Byte) {
        _ = writeln!(text, "    assert!(::core::mem::offset_of!({name}, {}) == {});", field.name, field.offset);
    }
    text + "};\n"
}

/// A type, and its value of all zeros.
fn spell(header: &Header, ty: &HostType) -> (String, String) {
    let (element, zero) = match ty.element {
        Element::Byte => ("u8", "0".into()),
        Element::Scalar(scalar) => {
            let name = scalar_names(scalar).1;
            (name, if name.starts_with('f') { "0.0" } else { "0" }.into())
        }
        Element::Struct(index) => {
            let name = header.structs[index].name.as_str();
            (name, format!("<{name} as ::core::default::Default>::default()"))
        }
    };
    let wrap = |inner: String| ty.extents.iter().rfold(inner, |inner, extent| format!("[{inner}; {extent}]"));
    (wrap(element.into()), wrap(zero))
}
