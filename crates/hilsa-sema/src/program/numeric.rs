//! Scalars, vectors and matrices as the language has them.

use hilsa_core::Scalar;

/// An element type. Some differ from their [`canonical`](Self::canonical) type only for overloading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScalarType {
    Bool,
    /// An unsuffixed integer before HLSL 202x: 64 bits wide until its context gives it a type.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    /// `min12int` with 16-bit types; the other `Native` types are alike.
    NativeMin12Int,
    NativeMin16Int,
    Int16,
    NativeMin16Uint,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    /// `int8_t4_packed`.
    PackedInt8,
    /// `uint8_t4_packed`.
    PackedUint8,
    LiteralFloat,
    Min10Float,
    Min16Float,
    /// `half` without 16-bit types: a type of its own, 32 bits wide.
    Half,
    NativeMin10Float,
    NativeMin16Float,
    Float16,
    Float,
    Double,
}

/// Each element type with its name and machine type, in the order of the enum.
const SCALARS: [(ScalarType, &str, Scalar); 25] = [
    (ScalarType::Bool, "bool", Scalar::Bool),
    (ScalarType::LiteralInt, "literal int", Scalar::I64),
    (ScalarType::Min12Int, "min12int", Scalar::MinI16),
    (ScalarType::Min16Int, "min16int", Scalar::MinI16),
    (ScalarType::Min16Uint, "min16uint", Scalar::MinU16),
    (ScalarType::NativeMin12Int, "min12int", Scalar::I16),
    (ScalarType::NativeMin16Int, "min16int", Scalar::I16),
    (ScalarType::Int16, "int16_t", Scalar::I16),
    (ScalarType::NativeMin16Uint, "min16uint", Scalar::U16),
    (ScalarType::Uint16, "uint16_t", Scalar::U16),
    (ScalarType::Int, "int", Scalar::I32),
    (ScalarType::Uint, "uint", Scalar::U32),
    (ScalarType::Int64, "int64_t", Scalar::I64),
    (ScalarType::Uint64, "uint64_t", Scalar::U64),
    (ScalarType::PackedInt8, "int8_t4_packed", Scalar::U32),
    (ScalarType::PackedUint8, "uint8_t4_packed", Scalar::U32),
    (ScalarType::LiteralFloat, "literal float", Scalar::F64),
    (ScalarType::Min10Float, "min10float", Scalar::MinF16),
    (ScalarType::Min16Float, "min16float", Scalar::MinF16),
    (ScalarType::Half, "half", Scalar::F32),
    (ScalarType::NativeMin10Float, "min10float", Scalar::F16),
    (ScalarType::NativeMin16Float, "min16float", Scalar::F16),
    (ScalarType::Float16, "half", Scalar::F16),
    (ScalarType::Float, "float", Scalar::F32),
    (ScalarType::Double, "double", Scalar::F64),
];

impl ScalarType {
    pub const COUNT: usize = SCALARS.len();

    /// The inverse of `as usize`.
    pub const fn from_index(index: usize) -> Self {
        SCALARS[index].0
    }

    pub const fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    pub const fn machine(self) -> Scalar {
        SCALARS[self as usize].2
    }

    /// The plainest type that behaves like this one.
    pub const fn canonical(self) -> Self {
        match self {
            Self::Min12Int => Self::Min16Int,
            Self::Min10Float => Self::Min16Float,
            Self::NativeMin12Int | Self::NativeMin16Int => Self::Int16,
            Self::NativeMin16Uint => Self::Uint16,
            Self::NativeMin10Float | Self::NativeMin16Float => Self::Float16,
            other => other,
        }
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub const fn is_float(self) -> bool {
        self as u8 >= Self::LiteralFloat as u8
    }

    /// Not true of `bool`.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    pub const fn is_unsigned(self) -> bool {
        self.machine().is_unsigned()
    }

    /// The type of a literal that no context has a say in; any other type itself.
    pub const fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            other => other,
        }
    }

    /// The type in which a binary operator combines two operands.
    pub fn common(self, other: Self) -> Self {
        let (low, high) = (self.unpacked().min(other.unpacked()), self.unpacked().max(other.unpacked()));
        match (low, high) {
            _ if self == other => self,
            (Self::Bool, Self::LiteralInt) => Self::Int,
            (Self::LiteralInt, Self::LiteralFloat) => Self::LiteralFloat,
            (_, Self::LiteralFloat) => Self::Float,
            _ => high,
        }
    }

    /// Like [`common`](Self::common), but by DXC's rules: unsigned if either integer is, whatever their widths, and a
    /// 32-bit `half` gives way to `float` beside anything but a literal or a `bool`.
    pub fn legacy_common(self, other: Self) -> Self {
        let is_weak = |scalar: Self| scalar.is_literal() || matches!(scalar, Self::Bool | Self::Half);
        match self.common(other) {
            Self::Half if !is_weak(self) || !is_weak(other) => Self::Float,
            common if self.is_unsigned() || other.is_unsigned() => common.to_unsigned().unwrap_or(common),
            common => common,
        }
    }

    /// The unsigned integer of the same width as an integer.
    pub const fn to_unsigned(self) -> Option<Self> {
        match self {
            Self::Min12Int | Self::Min16Int => Some(Self::Min16Uint),
            Self::NativeMin12Int | Self::NativeMin16Int => Some(Self::NativeMin16Uint),
            Self::Int16 => Some(Self::Uint16),
            Self::Int => Some(Self::Uint),
            Self::Int64 => Some(Self::Uint64),
            _ if self.is_unsigned() => Some(self),
            _ => None,
        }
    }

    const fn unpacked(self) -> Self {
        if matches!(self, Self::PackedInt8 | Self::PackedUint8) { Self::Uint } else { self }
    }
}

/// A vector has up to [`MAX_LANES`](hilsa_core::MAX_LANES) components, a matrix up to four rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u16),
    Matrix { rows: u16, columns: u16 },
}

impl Shape {
    /// Rows and columns; a vector is one row.
    pub const fn extents(self) -> (u16, u16) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix { rows, columns } => (rows, columns),
        }
    }

    /// The number of components.
    pub const fn count(self) -> u16 {
        self.extents().0 * self.extents().1
    }

    pub const fn is_matrix(self) -> bool {
        matches!(self, Self::Matrix { .. })
    }
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: ScalarType,
    pub shape: Shape,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all() -> impl Iterator<Item = ScalarType> {
        (0..ScalarType::COUNT).map(ScalarType::from_index)
    }

    #[test]
    fn the_table_follows_the_enum() {
        assert!(all().enumerate().all(|(index, scalar)| scalar as usize == index));
    }

    #[test]
    fn the_common_type_ignores_order_and_prefers_floating_point() {
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            assert_eq!((a.common(b), a.legacy_common(b)), (b.common(a), b.legacy_common(a)), "{a:?} and {b:?}");
            assert_eq!(a.common(b).is_float(), a.is_float() || b.is_float(), "{a:?} and {b:?}");
            assert_eq!(a.common(b).is_literal(), a.is_literal() && b.is_literal(), "{a:?} and {b:?}");
        }
    }
}
