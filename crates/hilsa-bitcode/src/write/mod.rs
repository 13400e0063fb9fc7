//! Writes a module as bitcode.
//!
//! Values are numbered in the order globals, functions, constants; a function's parameters and results follow.

mod function;

use hilsa_core::Id;

use crate::codes::{ATTRIBUTES, block, constant, metadata, module, ty};
use crate::module::sign_extend;
use crate::stream::{Stream, signed};
use crate::{Attribute, CastOp, Constant, DebugField, Metadata, Module, Type, Value};

impl Module {
    pub fn to_bitcode(&self) -> Vec<u8> {
        let mut writer = Writer { module: self, out: Stream::new(*b"BC\xC0\xDE"), fields: Vec::new() };
        writer.out.enter(block::MODULE);
        // Version 1 has operands relative to their instruction.
        writer.record(module::VERSION, [1]);
        writer.attributes();
        writer.types();
        writer.declarations();
        writer.constants();
        writer.metadata();
        writer.symbols();
        for (id, function) in self.functions.iter() {
            if let Some(body) = &function.body {
                writer.function(id, body);
            }
        }
        writer.out.exit();
        writer.out.finish()
    }

    /// The number of a value that belongs to no function.
    fn number(&self, value: Value) -> u64 {
        (match value {
            Value::Global(global) => global.index(),
            Value::Function(function) => self.globals.len() + function.index(),
            Value::Constant(constant) => self.globals.len() + self.functions.len() + constant.index(),
            local => panic!("{local:?} means nothing outside its function"),
        }) as u64
    }
}

struct Writer<'m> {
    module: &'m Module,
    out: Stream,
    /// The record being put together.
    fields: Vec<u64>,
}

fn index<T>(id: Id<T>) -> u64 {
    id.index() as u64
}

/// An optional reference, in which zero means none.
fn optional<T>(id: Option<Id<T>>) -> u64 {
    id.map_or(0, |id| index(id) + 1)
}

fn alignment(bytes: u32) -> u64 {
    bytes.checked_ilog2().map_or(0, |log| u64::from(log) + 1)
}

fn bytes(text: &str) -> impl Iterator<Item = u64> {
    text.bytes().map(u64::from)
}

impl Writer<'_> {
    /// Writes the fields gathered so far, and then `last`.
    fn record(&mut self, code: u32, last: impl IntoIterator<Item = u64>) {
        self.fields.extend(last);
        self.out.record(code, &self.fields);
        self.fields.clear();
    }

    /// Each list of attributes is one group, which applies to the function itself.
    fn attributes(&mut self) {
        let lists = &self.module.attributes.items;
        if lists.is_empty() {
            return;
        }
        self.out.enter(block::ATTRIBUTE_GROUPS);
        for (id, list) in lists.iter() {
            self.fields.extend([index(id) + 1, u32::MAX.into()]);
            for attribute in list {
                match attribute {
                    Attribute::Text(key, value) => {
                        self.fields.extend([4].into_iter().chain(bytes(key)).chain([0]).chain(bytes(value)).chain([0]));
                    }
                    _ => self
                        .fields
                        .extend(ATTRIBUTES.iter().filter(|row| row.0 == *attribute).flat_map(|row| [0, row.1])),
                }
            }
            self.record(module::ATTRIBUTE_GROUP, []);
        }
        self.out.exit();
        self.out.enter(block::ATTRIBUTE_LISTS);
        lists.ids().for_each(|id| self.record(module::ATTRIBUTE_LIST, [index(id) + 1]));
        self.out.exit();
    }

    fn types(&mut self) {
        let types = self.module.types.items.values();
        self.out.enter(block::TYPES);
        self.out.allow_text(1);
        self.record(ty::COUNT, [types.len() as u64]);
        for definition in types {
            match *definition {
                Type::Void => self.record(ty::VOID, []),
                Type::Half => self.record(ty::HALF, []),
                Type::Float => self.record(ty::FLOAT, []),
                Type::Double => self.record(ty::DOUBLE, []),
                Type::Int(bits) => self.record(ty::INTEGER, [bits.into()]),
                Type::Pointer(pointee, space) => self.record(ty::POINTER, [index(pointee), space.into()]),
                Type::Array(element, length) => self.record(ty::ARRAY, [length.into(), index(element)]),
                Type::Vector(element, lanes) => self.record(ty::VECTOR, [lanes.into(), index(element)]),
                Type::Struct(ref name, ref fields) => {
                    if !name.is_empty() {
                        self.out.text(&[ty::STRUCT_NAME], name);
                    }
                    let code = if name.is_empty() { ty::LITERAL_STRUCT } else { ty::NAMED_STRUCT };
                    self.record(code, [0].into_iter().chain(fields.iter().copied().map(index)));
                }
                Type::Function(result, ref params) => {
                    self.record(ty::FUNCTION, [0, index(result)].into_iter().chain(params.iter().copied().map(index)));
                }
            }
        }
        self.out.exit();
    }

    fn declarations(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        const INTERNAL: u64 = 3;
        let all = self.module;
        self.record(module::TRIPLE, bytes(&all.triple));
        self.record(module::DATA_LAYOUT, bytes(&all.data_layout));
        for (global, _) in &all.globals {
            let flags = u64::from(global.address_space) << 2 | EXPLICIT_TYPE | u64::from(global.is_constant);
            let initializer = global.initializer.map_or(0, |value| all.number(value) + 1);
            let linkage = if global.is_internal { INTERNAL } else { 0 };
            let fields = [index(global.content), flags, initializer, linkage, alignment(global.alignment), 0];
            self.record(module::GLOBAL, fields);
        }
        for function in all.functions.values() {
            let is_declaration = function.body.is_none().into();
            self.fields.extend([index(function.signature), 0, is_declaration, 0, optional(function.attributes)]);
            self.record(module::FUNCTION, [0; 10]);
        }
    }

    fn constants(&mut self) {
        let all = self.module;
        let mut current = None;
        self.out.enter(block::CONSTANTS);
        for (ty, value) in all.constants.items.values() {
            if current.replace(ty) != Some(ty) {
                self.record(constant::SET_TYPE, [index(*ty)]);
            }
            let typed = |&value: &Value| [index(all.type_of(value)), all.number(value)];
            match (value, &all.types[*ty]) {
                (Constant::Zero, _) => self.record(constant::ZERO, []),
                (Constant::Undef, _) => self.record(constant::UNDEF, []),
                (&Constant::Bits(bits), &Type::Int(width)) => {
                    self.record(constant::INTEGER, [signed(sign_extend(bits, width))]);
                }
                (&Constant::Bits(bits), _) => self.record(constant::FLOAT, [bits]),
                (Constant::Aggregate(parts), _) => {
                    self.record(constant::AGGREGATE, parts.iter().map(|&part| all.number(part)));
                }
                (Constant::Words(words), _) => self.record(constant::DATA, words.iter().map(|&word| word.into())),
                (Constant::Address(operands), _) => {
                    self.fields.push(index(all.pointee(all.type_of(operands[0]))));
                    self.record(constant::ADDRESS, operands.iter().flat_map(typed));
                }
                (Constant::Cast(pointer), _) => {
                    self.fields.push(CastOp::Bitcast as u64);
                    self.record(constant::CAST, typed(pointer));
                }
            }
        }
        self.out.exit();
    }

    fn metadata(&mut self) {
        let all = self.module;
        self.out.enter(block::METADATA);
        self.out.allow_text(1);
        for node in all.metadata.items.values() {
            match node {
                Metadata::String(text) => self.out.text(&[metadata::STRING], text),
                &Metadata::Value(value) => self.record(metadata::VALUE, [index(all.type_of(value)), all.number(value)]),
                Metadata::Node(operands) => self.record(metadata::NODE, operands.iter().copied().map(optional)),
                Metadata::Unique(itself, rest) => {
                    self.record(metadata::DISTINCT_NODE, [itself].into_iter().chain(rest).map(|&id| index(id) + 1));
                }
                Metadata::Debug(kind, fields) => self.record(
                    *kind as u32,
                    fields.iter().map(|&field| match field {
                        DebugField::Number(number) => number,
                        DebugField::Reference(id) => optional(id),
                    }),
                ),
            }
        }
        for (name, nodes) in &all.named_metadata {
            self.out.text(&[metadata::NAME], name);
            self.record(metadata::NAMED_NODE, nodes.iter().copied().map(index));
        }
        for (kind, name) in all.metadata_kinds.items.iter() {
            self.record(metadata::KIND, [index(kind)].into_iter().chain(bytes(name)));
        }
        self.out.exit();
    }

    fn symbols(&mut self) {
        let globals = self.module.globals.iter().map(|(global, _)| &global.name);
        let functions = self.module.functions.values().iter().map(|function| &function.name);
        self.out.enter(block::SYMBOLS);
        self.out.allow_text(2);
        for (number, name) in (0..).zip(globals.chain(functions)) {
            self.out.text(&[module::SYMBOL, number], name);
        }
        self.out.exit();
    }
}
