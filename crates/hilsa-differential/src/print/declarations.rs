//! Types and global variables, with their data.

use std::rc::Rc;

use super::Printer;
use crate::evaluate::Outcome;
use crate::layout::{Convention, Rule};
use crate::program::{BufferKind, Kind, Storage, TextureShape, Variable, VariableId};
use crate::types::{Enum, Field, Shape, Struct, Type};

pub fn enumeration(definition: &Enum) -> String {
    let Enum { name, is_scoped, underlying, values } = definition;
    let (class, base) = (if *is_scoped { "class " } else { "" }, underlying.map(|it| format!(" : {}", it.name)));
    let enumerators: Vec<_> =
        values.iter().enumerate().map(|(index, value)| format!("{name}_{index} = {value}")).collect();
    format!("enum {class}{name}{} {{ {} }};\n\n", base.unwrap_or_default(), enumerators.join(", "))
}

/// What tells the harness the size of a texture with so many elements.
fn texture_size(shape: &TextureShape, length: usize) -> String {
    let extents: String = shape.extents.iter().map(|extent| format!(" {extent}")).collect();
    let key = if shape.name.ends_with("Array") { " layers:" } else { "" };
    format!(" size:{extents}{key} {}", length / shape.extents.iter().product::<usize>())
}

impl Printer<'_> {
    fn declarator(&mut self, ty: &Type, name: &str) -> String {
        let base = match ty {
            _ if self.generic == Some(ty) => "T".into(),
            Type::Array(element, length) => return self.declarator(element, &format!("{name}[{length}]")),
            Type::Numeric(scalar, Shape::Scalar) => scalar.name.into(),
            Type::Numeric(scalar, Shape::Vector(length)) => format!("{}{length}", scalar.name),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => format!("{}{rows}x{columns}", scalar.name),
            Type::Enum(definition) => {
                self.used_types.insert(definition.name.into());
                definition.name.into()
            }
            Type::Struct(definition) => {
                self.used_types.insert(definition.name.clone());
                definition.name.clone()
            }
        };
        if name.starts_with('v') || name.starts_with('m') { format!("{base} {name}") } else { base + name }
    }

    pub(super) fn ty(&mut self, ty: &Type) -> String {
        self.declarator(ty, "")
    }

    pub(super) fn variable(&mut self, id: VariableId) -> String {
        let Variable { ty, is_precise, .. } = &self.program.variables[id];
        format!("{}{}", if *is_precise { "precise " } else { "" }, self.declarator(ty, &format!("v{id}")))
    }

    fn fields(&mut self, fields: &[Field]) -> String {
        let field = |field: &Field| {
            let width = field.width.map(|width| format!(" : {width}")).unwrap_or_default();
            let majorness = if field.row_major { "row_major " } else { "" };
            format!("    {majorness}{}{width};\n", self.declarator(&field.ty, &field.name))
        };
        fields.iter().map(field).collect()
    }

    pub(super) fn structure(&mut self, definition: &Rc<Struct>) -> String {
        let base =
            definition.base.clone().map(|base| format!(" : {}", self.ty(&Type::Struct(base)))).unwrap_or_default();
        let mut members = self.fields(&definition.fields);
        for id in self.used_functions.clone() {
            if self.program.functions[id].this.as_ref() == Some(definition) {
                members += &format!("    {};\n", self.signature(id, ""));
            }
        }
        format!("struct {}{base} {{\n{members}}};\n\n{}", definition.name, self.filler(definition))
    }

    /// Whether a function stands in for the cast of a number to this type, which DXC gets wrong.
    pub(super) fn has_filler(&self, ty: &Type) -> bool {
        self.program.kind != Kind::Single && matches!(ty, Type::Struct(_)) && (ty.has_enum() || ty.has_bit_field())
    }

    /// Gives its name.
    pub(super) fn use_filler(&mut self, ty: &Type) -> String {
        let Type::Struct(definition) = ty else { unreachable!("only structs have fillers") };
        let name = format!("Fill{}", definition.name);
        self.used_types.extend([definition.name.clone(), name.clone()]);
        name
    }

    fn filler(&mut self, definition: &Struct) -> String {
        let name = &definition.name;
        if !self.used_types.contains(&format!("Fill{name}")) {
            return String::new();
        }
        let store = |field: &Field| match self.has_filler(&field.ty) {
            true => format!("    s.{} = {}(x);\n", field.name, self.use_filler(&field.ty)),
            false => format!("    s.{} = ({})x;\n", field.name, self.ty(&field.ty)),
        };
        let stores: String = definition.all_fields().into_iter().map(store).collect();
        format!("{name} Fill{name}(uint x) {{\n    {name} s;\n{stores}    return s;\n}}\n\n")
    }

    pub(super) fn global(&mut self, id: VariableId, outcome: &Outcome, convention: Convention) -> String {
        let Variable { ty, storage, initial, is_alias, .. } = &self.program.variables[id];
        match (*storage, ty) {
            _ if *is_alias => String::new(),
            (Storage::Shared, _) => format!("groupshared {};\n", self.variable(id)),
            (Storage::Static { .. }, _) if initial.iter().all(|&leaf| leaf == 0) => {
                format!("static {};\n", self.variable(id))
            }
            (Storage::Static { writable }, _) => {
                let leaves: Vec<_> =
                    ty.leaf_types().iter().zip(initial).map(|(leaf, &it)| self.literal(leaf, it)).collect();
                format!(
                    "static {}{} = {{ {} }};\n",
                    if writable { "" } else { "const " },
                    self.variable(id),
                    leaves.join(", ")
                )
            }
            (Storage::Constants { is_block, is_texture }, Type::Struct(definition)) => {
                let (keyword, template, class, rule) = match convention.texture_constants.filter(|_| is_texture) {
                    Some(rule) => ("tbuffer", "TextureBuffer", 't', rule),
                    None => ("cbuffer", "ConstantBuffer", 'b', convention.constants),
                };
                let (name, data) = (format!("v{id} : register({class}{id})"), rule.inputs(ty, initial));
                if is_block {
                    format!("{keyword} {name} {{ // in:{data}\n{}}};\n", self.fields(&definition.fields))
                } else {
                    format!("{template}<{}> {name}; // in:{data}\n", self.ty(ty))
                }
            }
            (Storage::Stack { grows }, Type::Array(element, length)) => {
                let (moved, rule) = (outcome.moved[id], convention.storage);
                let (kind, first, last) =
                    if grows { ("Append", 0, moved) } else { ("Consume", *length, length - moved) };
                let (data, expected) = (rule.inputs(ty, initial), rule.contents(ty, &outcome.memory[id]));
                format!(
                    "{kind}StructuredBuffer<{}> v{id} : register(u{}); // in:{data}\n\
                    // out:{expected} counter-in: {first} counter-out: {last}\n",
                    self.ty(element),
                    id + 1
                )
            }
            (Storage::Buffer { kind, writable }, Type::Array(element, length)) => {
                let name = self.buffer_type(kind, writable, element);
                let rule = if kind == BufferKind::Structured { convention.storage } else { Rule::Natural };
                let mut data = rule.inputs(ty, initial);
                if let BufferKind::Texture { shape, .. } = kind {
                    data += &texture_size(shape, *length);
                }
                if writable {
                    let expected = rule.contents(ty, &outcome.memory[id]);
                    format!("{name} v{id} : register(u{}); // in:{data}\n// out:{expected}\n", id + 1)
                } else {
                    format!("{name} v{id} : register(t{id}); // in:{data}\n")
                }
            }
            _ => String::new(),
        }
    }

    pub(super) fn buffer_type(&mut self, kind: BufferKind, writable: bool, element: &Type) -> String {
        let access = if writable { "RW" } else { "" };
        match kind {
            BufferKind::Structured => format!("{access}StructuredBuffer<{}>", self.ty(element)),
            BufferKind::Typed => format!("{access}Buffer<{}>", self.ty(element)),
            BufferKind::Texture { shape, .. } => format!("{access}{}<{}>", shape.name, self.ty(element)),
            BufferKind::Bytes => format!("{access}ByteAddressBuffer"),
        }
    }
}
