//! What DXC 1.8 refuses, crashes on or gets wrong, though the language allows it.
//!
//! DXC's output is the only witness to a fault of the translator or the driver, and with all of these it gets few
//! programs right. So programs with threads avoid them, and those of one thread have them all.

use super::Generator;

#[derive(Clone, Copy)]
pub enum DxcFault {
    /// Matrices that SPIR-V lacks, and vectors of one component.
    OddShapes,
    /// `select` and wave operations on matrices.
    MatrixOperands,
    /// Casts from structs, arrays and matrices to other shapes, and lists of anything but plain scalars.
    FlatteningCasts,
    /// Filling enums and bit-fields with a cast, a list or a byte-address buffer.
    SpecialLeaves,
    /// A subscript or swizzle of a swizzle, and a swizzle of a scalar.
    NestedSwizzles,
    /// A store to a subscript of a texel; `++`, `--` and `out` arguments on a swizzle or a texel.
    ComponentStores,
    /// `<` and its kin on `bool` and on scoped enums.
    Ordering,
    /// An enum as a template's argument, or as a `switch`'s constant selector.
    EnumOperands,
    /// A static struct or array that is assigned to itself, on which it never finishes.
    SelfAssignment,
    /// A cast to a shorter vector or matrix straight from group-shared memory.
    SharedTruncation,
    /// An `out` argument that holds a `bool` and lies in a buffer.
    BufferOutputs,
    /// Matrices in a byte-address buffer, which it may transpose.
    ByteMatrices,
    /// Structs, matrices and numbers of 16 or 64 bits among constants, which it may misplace.
    PackedConstants,
    /// `this` as a value.
    WholeThis,
}

impl Generator {
    pub(super) fn avoids(&self, _: DxcFault) -> bool {
        self.has_threads()
    }
}
