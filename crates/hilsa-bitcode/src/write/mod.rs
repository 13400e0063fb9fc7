//! Writes a module as bitcode.
//!
//! Values are numbered in the order globals, functions, constants; a function's parameters, constants and results follow.

mod constants;
mod debug;
mod function;

use hilsa_core::Id;

use self::constants::Numbers;
use crate::codes::{ATTRIBUTES, block, metadata, module, ty};
use crate::stream::Stream;
use crate::{Attribute, Metadata, Module, Type, Value};

impl Module {
    pub fn to_bitcode(&self) -> Vec<u8> {
        let mut writer = Writer { module: self, out: Stream::new(*b"BC\xC0\xDE"), fields: Vec::new() };
        writer.out.enter(block::MODULE);
        // Version 1 has operands relative to their instruction.
        writer.record(module::VERSION, [1]);
        writer.attributes();
        writer.types();
        let mut numbers = Numbers::new(self);
        let constants = numbers.add(self, self.shared_values());
        writer.declarations(&numbers);
        writer.constants(&numbers, &constants);
        writer.metadata(&numbers);
        writer.metadata_kinds();
        writer.symbols();
        for (id, function) in self.functions.iter() {
            if let Some(body) = &function.body {
                writer.function(&mut numbers, id, body);
            }
        }
        writer.out.exit();
        writer.out.finish()
    }

    /// The values that are used outside any function.
    fn shared_values(&self) -> impl Iterator<Item = Value> {
        let in_metadata = |node: &Metadata| if let Metadata::Value(value) = *node { Some(value) } else { None };
        let initializers = self.globals.iter().filter_map(|(global, _)| global.initializer);
        initializers.chain(self.metadata.items.values().iter().filter_map(in_metadata))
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
        // Nothing may name these two, but LLVM lists them and readers look for them.
        let has_code = self.module.functions.values().iter().any(|function| function.body.is_some());
        let implicit =
            &[ty::METADATA, ty::LABEL][usize::from(types.contains(&Type::Metadata))..1 + usize::from(has_code)];
        self.record(ty::COUNT, [(types.len() + implicit.len()) as u64]);
        for definition in types {
            match *definition {
                Type::Void => self.record(ty::VOID, []),
                Type::Metadata => self.record(ty::METADATA, []),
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
        implicit.iter().for_each(|&code| self.record(code, []));
        self.out.exit();
    }

    fn declarations(&mut self, numbers: &Numbers) {
        const EXPLICIT_TYPE: u64 = 2;
        const INTERNAL: u64 = 3;
        let all = self.module;
        self.record(module::TRIPLE, bytes(&all.triple));
        self.record(module::DATA_LAYOUT, bytes(&all.data_layout));
        for (global, _) in &all.globals {
            let flags = u64::from(global.address_space) << 2 | EXPLICIT_TYPE | u64::from(global.is_constant);
            let initializer = global.initializer.map_or(0, |value| numbers.of(value) + 1);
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

    fn metadata(&mut self, numbers: &Numbers) {
        let all = self.module;
        self.out.enter(block::METADATA);
        self.out.allow_text(1);
        for node in all.metadata.items.values() {
            match node {
                Metadata::String(text) => self.out.text(&[metadata::STRING], text),
                &Metadata::Value(value) => self.record(metadata::VALUE, [index(all.type_of(value)), numbers.of(value)]),
                Metadata::Node(operands) => self.record(metadata::NODE, operands.iter().copied().map(optional)),
                Metadata::Unique(itself, rest) => {
                    self.record(metadata::DISTINCT_NODE, [itself].into_iter().chain(rest).map(|&id| index(id) + 1));
                }
                Metadata::Debug(node) => {
                    let (code, fields) = node.record(|id| optional(Some(id)));
                    self.record(code, fields.into_iter().map(|(_name, value)| value));
                }
            }
        }
        for (name, nodes) in &all.named_metadata {
            self.out.text(&[metadata::NAME], name);
            self.record(metadata::NAMED_NODE, nodes.iter().copied().map(index));
        }
        self.out.exit();
    }

    fn metadata_kinds(&mut self) {
        self.out.enter(block::METADATA);
        self.out.allow_text(2);
        for (kind, name) in self.module.metadata_kinds.items.iter() {
            self.out.text(&[metadata::KIND, kind.index() as u32], name);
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
