//! The nodes of debug information, and the order of their fields in LLVM 3.7's records.

use crate::MetadataId;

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
    },
    /// The definition of a function at the top level of its file.
    Subprogram {
        name: MetadataId,
        linkage_name: MetadataId,
        file: MetadataId,
        line: u32,
        ty: MetadataId,
        function: MetadataId,
    },
    LexicalBlock {
        scope: MetadataId,
        file: MetadataId,
        line: u32,
        column: u32,
    },
}

const LANGUAGE_C_PLUS_PLUS: u64 = 4;
const FULL_DEBUG_INFO: u64 = 1;
const FLAG_PROTOTYPED: u64 = 1 << 8;

impl DebugNode {
    /// The record's code and its fields by name. Zero stands for false and for no node; `number` gives a node's.
    pub(crate) fn record(&self, number: impl Fn(MetadataId) -> u64) -> (u32, Vec<(&'static str, u64)>) {
        match *self {
            Self::File { name, directory } => {
                (16, vec![("distinct", 0), ("filename", number(name)), ("directory", number(directory))])
            }
            Self::SubroutineType { types } => (19, vec![("distinct", 0), ("flags", 0), ("types", number(types))]),
            Self::CompileUnit { file, producer, enums, subprograms } => (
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
                    ("globals", 0),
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
                    ("function", number(function)),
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
        }
    }
}
