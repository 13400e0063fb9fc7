//! The nodes of debug information, and the order of their fields in LLVM 3.7's records.

use crate::{Location, MetadataId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DebugNode {
    File {
        name: MetadataId,
        directory: MetadataId,
    },
    SubroutineType {
        types: MetadataId,
    },
    CompileUnit {
        file: MetadataId,
        producer: MetadataId,
        enums: MetadataId,
        subprograms: MetadataId,
        globals: MetadataId,
    },
    /// The definition of a function at the top level of its file.
    Subprogram {
        name: MetadataId,
        linkage_name: MetadataId,
        file: MetadataId,
        line: u32,
        ty: MetadataId,
        /// `None` if it has only been inlined.
        function: Option<MetadataId>,
    },
    LexicalBlock {
        scope: MetadataId,
        file: MetadataId,
        line: u32,
        column: u32,
    },
    /// Where a function is inlined.
    Call(Location),
    BasicType {
        name: MetadataId,
        size: u32,
        alignment: u32,
        encoding: Encoding,
    },
    Typedef(DebugType),
    /// With its offset in bits.
    Member(DebugType, u64),
    CompositeType {
        tag: TypeTag,
        common: DebugType,
        elements: MetadataId,
        template_parameters: Option<MetadataId>,
    },
    Subrange {
        count: u32,
    },
    Enumerator {
        name: MetadataId,
        value: i64,
    },
    TemplateParameter {
        name: MetadataId,
        ty: MetadataId,
        /// `None` if the parameter is the type.
        value: Option<MetadataId>,
    },
    GlobalVariable {
        name: MetadataId,
        file: MetadataId,
        line: u32,
        ty: MetadataId,
        variable: Option<MetadataId>,
    },
    LocalVariable {
        scope: MetadataId,
        name: MetadataId,
        file: MetadataId,
        line: u32,
        ty: MetadataId,
        /// A parameter's position, counted from 1.
        argument: Option<u32>,
    },
    /// The offset and size in bits of a piece of a variable, or `None` for all of it.
    Expression(Option<(u64, u64)>),
}

/// What members and composite types have in common. Size and alignment are in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugType {
    pub name: Option<MetadataId>,
    pub file: MetadataId,
    pub line: u32,
    pub base: Option<MetadataId>,
    pub size: u64,
    pub alignment: u32,
}

/// Each discriminant is DWARF's, here and below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeTag {
    Array = 0x01,
    Class = 0x02,
    Enumeration = 0x04,
    Structure = 0x13,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Boolean = 2,
    Float = 4,
    Signed = 5,
    Unsigned = 7,
}

const TAG_MEMBER: u64 = 0x0D;
const TAG_TYPEDEF: u64 = 0x16;
const TAG_BASE_TYPE: u64 = 0x24;
const TAG_TEMPLATE_VALUE: u64 = 0x30;
const TAG_AUTO_VARIABLE: u64 = 0x100;
const TAG_ARG_VARIABLE: u64 = 0x101;
const OP_BIT_PIECE: u64 = 0x9D;
const LANGUAGE_C_PLUS_PLUS: u64 = 4;
const FULL_DEBUG_INFO: u64 = 1;
const FLAG_PROTOTYPED: u64 = 1 << 8;

impl DebugNode {
    /// The record's code and its fields by name. Zero stands for false and for no node; `number` gives a node's.
    pub(crate) fn record(&self, number: impl Fn(MetadataId) -> u64) -> (u32, Vec<(&'static str, u64)>) {
        let optional = |node: Option<MetadataId>| node.map_or(0, &number);
        let of_type = |tag: u64, common: DebugType, offset: u64| {
            vec![
                ("distinct", 0),
                ("tag", tag),
                ("name", optional(common.name)),
                ("file", number(common.file)),
                ("line", common.line.into()),
                ("scope", 0),
                ("baseType", optional(common.base)),
                ("size", common.size),
                ("align", common.alignment.into()),
                ("offset", offset),
                ("flags", 0),
            ]
        };
        match *self {
            Self::File { name, directory } => {
                (16, vec![("distinct", 0), ("filename", number(name)), ("directory", number(directory))])
            }
            Self::SubroutineType { types } => (19, vec![("distinct", 0), ("flags", 0), ("types", number(types))]),
            Self::CompileUnit { file, producer, enums, subprograms, globals } => (
                20,
                vec![
                    ("distinct", 1),
                    ("language", LANGUAGE_C_PLUS_PLUS),
                    ("file", number(file)),
                    ("producer", number(producer)),
                    ("isOptimized", 0),
                    ("flags", 0),
                    ("runtimeVersion", 0),
                    ("splitDebugFilename", 0),
                    ("emissionKind", FULL_DEBUG_INFO),
                    ("enums", number(enums)),
                    ("retainedTypes", 0),
                    ("subprograms", number(subprograms)),
                    ("globals", number(globals)),
                    ("imports", 0),
                    ("dwoId", 0),
                ],
            ),
            Self::Subprogram { name, linkage_name, file, line, ty, function } => (
                21,
                vec![
                    ("distinct", 0),
                    ("scope", number(file)),
                    ("name", number(name)),
                    ("linkageName", number(linkage_name)),
                    ("file", number(file)),
                    ("line", line.into()),
                    ("type", number(ty)),
                    ("isLocal", 0),
                    ("isDefinition", 1),
                    ("scopeLine", line.into()),
                    ("containingType", 0),
                    ("virtuality", 0),
                    ("virtualIndex", 0),
                    ("flags", FLAG_PROTOTYPED),
                    ("isOptimized", 0),
                    ("function", optional(function)),
                    ("templateParams", 0),
                    ("declaration", 0),
                    ("variables", 0),
                ],
            ),
            Self::LexicalBlock { scope, file, line, column } => (
                22,
                vec![
                    ("distinct", 1),
                    ("scope", number(scope)),
                    ("file", number(file)),
                    ("line", line.into()),
                    ("column", column.into()),
                ],
            ),
            Self::Call(Location { line, column, scope, inlined_at }) => (
                7,
                vec![
                    ("distinct", 1),
                    ("line", line.into()),
                    ("column", column.into()),
                    ("scope", number(scope) - 1),
                    ("inlinedAt", optional(inlined_at)),
                ],
            ),
            Self::BasicType { name, size, alignment, encoding } => (
                15,
                vec![
                    ("distinct", 0),
                    ("tag", TAG_BASE_TYPE),
                    ("name", number(name)),
                    ("size", size.into()),
                    ("align", alignment.into()),
                    ("encoding", encoding as u64),
                ],
            ),
            Self::Typedef(common) => (17, [of_type(TAG_TYPEDEF, common, 0), vec![("extraData", 0)]].concat()),
            Self::Member(common, offset) => {
                (17, [of_type(TAG_MEMBER, common, offset), vec![("extraData", 0)]].concat())
            }
            Self::CompositeType { tag, common, elements, template_parameters } => {
                let rest = vec![
                    ("elements", number(elements)),
                    ("runtimeLang", 0),
                    ("vtableHolder", 0),
                    ("templateParams", optional(template_parameters)),
                    ("identifier", 0),
                ];
                (18, [of_type(tag as u64, common, 0), rest].concat())
            }
            Self::Subrange { count } => (13, vec![("distinct", 0), ("count", count.into()), ("lowerBound", 0)]),
            // The sign is in the lowest bit, and inverts the others.
            Self::Enumerator { name, value } => {
                (14, vec![("distinct", 0), ("value", (value << 1 ^ value >> 63) as u64), ("name", number(name))])
            }
            Self::TemplateParameter { name, ty, value: None } => {
                (25, vec![("distinct", 0), ("name", number(name)), ("type", number(ty))])
            }
            Self::TemplateParameter { name, ty, value } => (
                26,
                vec![
                    ("distinct", 0),
                    ("tag", TAG_TEMPLATE_VALUE),
                    ("name", number(name)),
                    ("type", number(ty)),
                    ("value", optional(value)),
                ],
            ),
            Self::GlobalVariable { name, file, line, ty, variable } => (
                27,
                vec![
                    ("distinct", 0),
                    ("scope", number(file)),
                    ("name", number(name)),
                    ("linkageName", 0),
                    ("file", number(file)),
                    ("line", line.into()),
                    ("type", number(ty)),
                    ("isLocal", 0),
                    ("isDefinition", 1),
                    ("variable", optional(variable)),
                    ("declaration", 0),
                ],
            ),
            Self::LocalVariable { scope, name, file, line, ty, argument } => (
                28,
                vec![
                    ("distinct", 0),
                    ("tag", if argument.is_some() { TAG_ARG_VARIABLE } else { TAG_AUTO_VARIABLE }),
                    ("scope", number(scope)),
                    ("name", number(name)),
                    ("file", number(file)),
                    ("line", line.into()),
                    ("type", number(ty)),
                    ("arg", argument.unwrap_or(0).into()),
                    ("flags", 0),
                ],
            ),
            Self::Expression(None) => (29, vec![("distinct", 0)]),
            Self::Expression(Some((offset, size))) => {
                (29, vec![("distinct", 0), ("operation", OP_BIT_PIECE), ("offset", offset), ("size", size)])
            }
        }
    }
}
