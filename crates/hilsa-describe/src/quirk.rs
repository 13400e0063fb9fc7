//! What may surprise about a layout.

use hilsa_core::{Diagnostic, Span};

use crate::warnings::{LAYOUT_DIFFERS, LEGACY_LAYOUT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    EmptyStructStartsRow,
    ResourcesStartNoRow,
    StructuredBufferTakesNoRoom,
    ElementMajorness,
    BareMatrixLoad,
    ByteBufferMajorness,
    MixedBitFields,
}

const IN_A_STRUCT: &str = "put the matrix in a struct, where both compilers honour `row_major` and `column_major`";

/// Where hilsa and DXC disagree: what happens, and a spelling on which they agree.
const QUIRKS: [(Quirk, &str, &str); 6] = [
    (
        Quirk::ResourcesStartNoRow,
        "this struct or array of resources takes no room, but DXC starts a new row at it",
        "make it the last field",
    ),
    (
        Quirk::StructuredBufferTakesNoRoom,
        "a structured buffer takes no room among constants, but DXC gives it some",
        "declare the buffer by itself, outside any struct or buffer block",
    ),
    (Quirk::ElementMajorness, "these matrices are stored as declared, but DXC's DXIL has them transposed", IN_A_STRUCT),
    (
        Quirk::BareMatrixLoad,
        "this matrix is read by columns, as it is stored, but DXC's DXIL reads it by rows",
        IN_A_STRUCT,
    ),
    (
        Quirk::ByteBufferMajorness,
        "these matrices are stored as declared, but DXC's SPIR-V has them transposed in a byte-address buffer",
        "store an array of vectors, and make the matrix of those",
    ),
    (
        Quirk::MixedBitFields,
        "this bit-field shares a unit with the one before, but not in DXC's SPIR-V",
        "give neighbouring bit-fields one type, and cast their values",
    ),
];

impl Quirk {
    pub fn diagnostic(self, span: Span) -> Diagnostic {
        match QUIRKS.iter().find(|row| row.0 == self) {
            Some(&(_, message, help)) => Diagnostic::warning(LAYOUT_DIFFERS, span, message).help(help),
            None => {
                Diagnostic::warning(LEGACY_LAYOUT, span, "this empty struct starts a new row; in HLSL 202x it does not")
            }
        }
    }
}
