//! Reads bitcode back into a [`Module`].
//!
//! It takes all that the writer writes, and the part of LLVM 3.7 that DXIL has. Debug information and the attributes
//! of parameters are dropped. The input is not trusted: whatever is damaged or has no place in a `Module` gives `None`.
//! Operands are not checked against their instructions' types.

mod function;
mod stream;

use hilsa_core::Id;
use rustc_hash::FxHashMap;

use self::stream::{Entry, unsigned};
use crate::codes::{ATTRIBUTES, block, constant, metadata, module, ty};
use crate::{Attribute, Constant, FunctionId, Global, Metadata, MetadataId, MetadataKind, Module, Type, TypeId, Value};

/// How deep types and constants may nest, so that whoever walks them needs little stack.
const MAX_NESTING: u32 = 256;
/// How many attributes a function may have. Each function gets a copy of its list.
const MAX_ATTRIBUTES: usize = 32;

/// In place of a parameter's position, says that attributes are the function's own.
const OF_FUNCTION: u64 = u32::MAX as u64;

impl Module {
    /// The whole module.
    pub fn from_bitcode(bytes: &[u8]) -> Option<Self> {
        Reader::read(bytes, true)
    }

    /// The module without the code of its functions.
    pub fn declarations_from_bitcode(bytes: &[u8]) -> Option<Self> {
        Reader::read(bytes, false)
    }
}

/// Each list maps the numbers that the bitcode uses to what they have become.
#[derive(Default)]
struct Reader {
    module: Module,
    types: Vec<TypeId>,
    values: Vec<Value>,
    /// `None` for debug information.
    nodes: Vec<Option<MetadataId>>,
    kinds: Vec<(u64, MetadataKind)>,
    attribute_groups: FxHashMap<u64, Vec<Attribute>>,
    attribute_lists: Vec<Vec<Attribute>>,
    /// Each global that has one, with the number of its first value.
    initializers: Vec<(Id<Global>, u64)>,
    /// The functions whose code is still to come, in order.
    undefined: std::collections::VecDeque<FunctionId>,
}

fn at<T: Copy>(list: &[T], number: u64) -> Option<T> {
    list.get(usize::try_from(number).ok()?).copied()
}

fn text(fields: &[u64]) -> Box<str> {
    String::from_utf8_lossy(&fields.iter().map(|&byte| byte as u8).collect::<Vec<_>>()).into()
}

/// The text before a zero, and the fields after it.
fn terminated_text(fields: &[u64]) -> Option<(Box<str>, &[u64])> {
    let end = fields.iter().position(|&field| field == 0)?;
    Some((text(&fields[..end]), &fields[end + 1..]))
}

fn records(entries: &[Entry]) -> impl Iterator<Item = (u32, &[u64])> {
    entries
        .iter()
        .filter_map(|entry| if let Entry::Record(code, fields) = entry { Some((*code, &fields[..])) } else { None })
}

/// From a power of two plus one, where zero means none.
fn alignment(field: u64) -> u32 {
    (1 << (field & 31)) >> 1
}

impl Reader {
    fn read(bytes: &[u8], with_code: bool) -> Option<Module> {
        let Entry::Block(block::MODULE, entries) = stream::first_block(bytes, *b"BC\xC0\xDE")? else { return None };
        let mut reader = Self::default();
        for entry in &entries {
            match entry {
                Entry::Record(code, fields) => reader.declaration(*code, fields)?,
                Entry::Block(block::ATTRIBUTE_GROUPS | block::ATTRIBUTE_LISTS, inner) => reader.attributes(inner)?,
                Entry::Block(block::TYPES, inner) => reader.types(inner)?,
                Entry::Block(block::CONSTANTS, inner) => reader.constants(inner)?,
                Entry::Block(block::METADATA, inner) => reader.metadata(inner)?,
                Entry::Block(block::SYMBOLS, inner) => reader.symbols(inner)?,
                Entry::Block(block::FUNCTION, inner) if with_code => reader.function(inner)?,
                Entry::Block(..) => {}
            }
        }
        for (global, number) in reader.initializers {
            reader.module.globals[global.index()].0.initializer = Some(at(&reader.values, number)?);
        }
        Some(reader.module)
    }

    fn attributes(&mut self, entries: &[Entry]) -> Option<()> {
        for record in records(entries) {
            match record {
                (module::ATTRIBUTE_GROUP, &[id, OF_FUNCTION, ref fields @ ..]) => {
                    self.attribute_groups.insert(id, attribute_group(fields).filter(|it| it.len() <= MAX_ATTRIBUTES)?);
                }
                (module::ATTRIBUTE_GROUP, _) => {}
                (module::ATTRIBUTE_LIST, ids) => {
                    // A list has one group for the function itself.
                    let group = ids.iter().find_map(|id| self.attribute_groups.get(id));
                    self.attribute_lists.push(group.cloned().unwrap_or_default());
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn types(&mut self, entries: &[Entry]) -> Option<()> {
        let (mut name, mut depths) = (Box::<str>::default(), Vec::new());
        for record in records(entries) {
            let mut depth = 0;
            let mut part = |&number: &u64| {
                depth = depth.max(at(&depths, number).filter(|&inner| inner < MAX_NESTING)? + 1);
                at(&self.types, number)
            };
            let definition = match record {
                (ty::COUNT, _) => continue,
                (ty::STRUCT_NAME, fields) => {
                    name = text(fields);
                    continue;
                }
                (ty::VOID | ty::LABEL | ty::METADATA, _) => Type::Void,
                (ty::HALF, _) => Type::Half,
                (ty::FLOAT, _) => Type::Float,
                (ty::DOUBLE, _) => Type::Double,
                (ty::INTEGER, &[bits @ 1..=64]) => Type::Int(bits as u8),
                (ty::POINTER, [pointee, space]) => Type::Pointer(part(pointee)?, (*space).try_into().ok()?),
                (ty::ARRAY, [length, element]) => Type::Array(part(element)?, (*length).try_into().ok()?),
                (ty::VECTOR, [lanes, element]) => Type::Vector(part(element)?, (*lanes).try_into().ok()?),
                (ty::LITERAL_STRUCT | ty::NAMED_STRUCT | ty::OPAQUE, [_, fields @ ..]) => {
                    Type::Struct(std::mem::take(&mut name), fields.iter().map(part).collect::<Option<_>>()?)
                }
                (ty::FUNCTION, [_, result, params @ ..]) => {
                    Type::Function(part(result)?, params.iter().map(part).collect::<Option<_>>()?)
                }
                _ => return None,
            };
            depths.push(depth);
            self.types.push(self.module.ty(definition));
        }
        Some(())
    }

    fn declaration(&mut self, code: u32, fields: &[u64]) -> Option<()> {
        match (code, fields) {
            (module::TRIPLE, _) => self.module.triple = text(fields),
            (module::DATA_LAYOUT, _) => self.module.data_layout = text(fields),
            (module::GLOBAL, &[content, flags, initializer, linkage, align, ..]) => {
                self.initializers
                    .extend(initializer.checked_sub(1).map(|number| (Id::new(self.module.globals.len()), number)));
                self.values.push(self.module.add_global(Global {
                    name: Box::default(),
                    content: at(&self.types, content)?,
                    address_space: (flags >> 2).try_into().ok()?,
                    is_constant: flags & 1 != 0,
                    is_internal: linkage != 0,
                    initializer: None,
                    alignment: alignment(align),
                }));
            }
            (module::FUNCTION, &[signature, _, is_declaration, linkage, attributes, ..]) => {
                let Type::Function(result, params) = self.module.types[at(&self.types, signature)?].clone() else {
                    return None;
                };
                let attributes = attributes
                    .checked_sub(1)
                    .map_or(Some(&Vec::new()), |list| self.attribute_lists.get(list as usize))?
                    .clone();
                let function = self.module.declare("", result, &params, &attributes);
                self.module.functions[function].is_internal = linkage != 0;
                self.values.push(Value::Function(function));
                self.undefined.extend((is_declaration == 0).then_some(function));
            }
            (module::GLOBAL | module::FUNCTION, _) => return None,
            _ => {}
        }
        Some(())
    }

    /// A constant may be made of later ones, so each round makes those whose parts are there.
    fn constants(&mut self, entries: &[Entry]) -> Option<()> {
        let (mut waiting, mut current) = (Vec::new(), self.module.int_type(32));
        for (code, fields) in records(entries) {
            match code {
                constant::SET_TYPE => current = at(&self.types, *fields.first()?)?,
                _ => waiting.push((self.values.len() + waiting.len(), current, code, fields)),
            }
        }
        let mut known: Vec<_> = self.values.iter().copied().map(Some).chain(waiting.iter().map(|_| None)).collect();
        for _ in 0..MAX_NESTING {
            let mut made = Vec::new();
            waiting.retain(|&(number, ty, code, fields)| {
                let constant = self.constant(ty, code, fields, &known);
                made.extend(constant.map(|constant| (number, self.module.constant(ty, constant))));
                made.last().is_none_or(|last| last.0 != number)
            });
            if made.is_empty() {
                break;
            }
            made.into_iter().for_each(|(number, value)| known[number] = Some(value));
        }
        self.values = known.into_iter().collect::<Option<_>>()?;
        Some(())
    }

    fn constant(&self, ty: TypeId, code: u32, fields: &[u64], known: &[Option<Value>]) -> Option<Constant> {
        let value = |&number: &u64| at(known, number)?.filter(|part| !matches!(part, Value::Param(_)));
        Some(match (code, fields, &self.module.types[ty]) {
            (constant::ZERO, ..) => Constant::Zero,
            (constant::UNDEF, ..) => Constant::Undef,
            (constant::INTEGER, &[field], &Type::Int(width)) => {
                Constant::Bits(unsigned(field) as u64 & u64::MAX >> (64 - width))
            }
            (constant::FLOAT, &[bits], _) => Constant::Bits(bits),
            (constant::AGGREGATE, ..) => Constant::Aggregate(fields.iter().map(value).collect::<Option<_>>()?),
            (constant::DATA | constant::STRING, _, Type::Array(..) | Type::Vector(..)) => Constant::Data(fields.into()),
            (constant::C_STRING, _, Type::Array(..)) => Constant::Data(fields.iter().copied().chain([0]).collect()),
            (constant::ADDRESS | constant::UNBOUNDED_ADDRESS, [_, _, _, ..], _) => {
                Constant::Address(fields[2..].iter().step_by(2).map(value).collect::<Option<_>>()?)
            }
            // LLVM folds all floating-point arithmetic but that on undefined values.
            (constant::BINARY, _, Type::Half | Type::Float | Type::Double) => Constant::Undef,
            (constant::CAST, [_, _, pointer], _) => Constant::Cast(value(pointer)?),
            _ => return None,
        })
    }

    fn metadata(&mut self, entries: &[Entry]) -> Option<()> {
        let mut name = Box::<str>::default();
        for record in records(entries) {
            let operand = |&field: &u64| at(&self.nodes, field.checked_sub(1)?)?;
            let node = match record {
                (metadata::STRING, fields) => Some(Metadata::String(text(fields).into())),
                (metadata::VALUE, &[_, number]) => Some(Metadata::Value(at(&self.values, number)?)),
                (metadata::NODE, fields) => Some(Metadata::Node(fields.iter().map(operand).collect())),
                (metadata::DISTINCT_NODE, fields) => Some(Metadata::Unique(
                    self.module.metadata.items.next_id(),
                    fields.iter().filter_map(operand).collect(),
                )),
                (metadata::NAME, fields) => {
                    name = text(fields);
                    continue;
                }
                (metadata::NAMED_NODE, fields) => {
                    if let Some(nodes) =
                        fields.iter().map(|&number| at(&self.nodes, number)?).collect::<Option<Vec<_>>>()
                    {
                        self.module.name_metadata(&name, &nodes);
                    }
                    continue;
                }
                (metadata::KIND, [number, fields @ ..]) => {
                    self.kinds.push((*number, self.module.md_kind(&text(fields))));
                    continue;
                }
                _ => None,
            };
            self.nodes.push(node.map(|node| self.module.metadata(node)));
        }
        Some(())
    }

    fn symbols(&mut self, entries: &[Entry]) -> Option<()> {
        for (_, fields) in records(entries) {
            let (&number, name) = fields.split_first()?;
            match at(&self.values, number)? {
                Value::Global(global) => self.module.globals[global.index()].0.name = text(name),
                Value::Function(function) => self.module.functions[function].name = text(name),
                _ => return None,
            }
        }
        Some(())
    }
}

/// Leaves out the attributes that a `Module` has no name for.
fn attribute_group(mut fields: &[u64]) -> Option<Vec<Attribute>> {
    const PLAIN: u64 = 0;
    const NUMBER: u64 = 1;
    const KEY: u64 = 3;
    const KEY_AND_VALUE: u64 = 4;
    let mut attributes = Vec::new();
    loop {
        fields = match fields {
            [] => return Some(attributes),
            [PLAIN, code, rest @ ..] => {
                attributes.extend(ATTRIBUTES.iter().find(|row| row.1 == *code).map(|row| row.0.clone()));
                rest
            }
            [NUMBER, _, _, rest @ ..] => rest,
            &[kind @ (KEY | KEY_AND_VALUE), ref rest @ ..] => {
                let (key, rest) = terminated_text(rest)?;
                let (value, rest) = if kind == KEY { ("".into(), rest) } else { terminated_text(rest)? };
                attributes.push(Attribute::Text(key.into(), value.into()));
                rest
            }
            _ => return None,
        };
    }
}
