//! Scalar types as a GPU has them, and their values.

use std::fmt;

use half::f16;

/// The most components that a vector can have.
pub const MAX_LANES: u16 = 1024;

/// A machine type. The minimum-precision types compute like their 32-bit counterparts, but let a driver use less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    MinI16,
    I16,
    I32,
    I64,
    MinU16,
    U16,
    U32,
    U64,
    MinF16,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Self; 13] = {
        use Scalar::*;
        [Bool, MinI16, I16, I32, I64, MinU16, U16, U32, U64, MinF16, F16, F32, F64]
    };

    /// How DXC spells it within the names of types.
    pub fn hlsl_name(self) -> &'static str {
        const NAMES: [&str; Scalar::ALL.len()] = [
            "bool",
            "min16int",
            "int16_t",
            "int",
            "int64_t",
            "min16uint",
            "uint16_t",
            "uint",
            "uint64_t",
            "min16float",
            "half",
            "float",
            "double",
        ];
        NAMES[self as usize]
    }

    pub const fn name(self) -> &'static str {
        const NAMES: [&str; 13] =
            ["bool", "mi16", "i16", "i32", "i64", "mu16", "u16", "u32", "u64", "mf16", "f16", "f32", "f64"];
        NAMES[self as usize]
    }

    /// The width of a value, which for all but `Bool` is also its size in a buffer.
    pub const fn bits(self) -> u32 {
        [1, 32, 16, 32, 64, 32, 16, 32, 64, 32, 16, 32, 64][self as usize]
    }

    /// The size in a buffer, where a `Bool` takes four bytes.
    pub const fn bytes(self) -> u32 {
        if matches!(self, Self::Bool) { 4 } else { self.bits() / 8 }
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::MinI16 | Self::I16 | Self::I32 | Self::I64)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::MinU16 | Self::U16 | Self::U32 | Self::U64)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::MinF16 | Self::F16 | Self::F32 | Self::F64)
    }

    pub const fn is_min_precision(self) -> bool {
        matches!(self, Self::MinI16 | Self::MinU16 | Self::MinF16)
    }

    /// The 32-bit counterpart of a minimum-precision type; any other type itself.
    pub const fn full_precision(self) -> Self {
        match self {
            Self::MinI16 => Self::I32,
            Self::MinU16 => Self::U32,
            Self::MinF16 => Self::F32,
            other => other,
        }
    }

    /// The unsigned integer of the same width.
    pub const fn to_unsigned(self) -> Self {
        match self {
            Self::MinI16 | Self::MinU16 | Self::MinF16 => Self::MinU16,
            Self::I16 | Self::U16 | Self::F16 => Self::U16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => Self::U32,
            Self::I64 | Self::U64 | Self::F64 => Self::U64,
        }
    }

    /// The signed integer of the same width.
    pub const fn to_signed(self) -> Self {
        Self::ALL[self.to_unsigned() as usize - (Self::U32 as usize - Self::I32 as usize)]
    }
}

/// A scalar value: its bit pattern at its type's width, zero-extended.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// Twelve bytes, not sixteen, which keeps expressions small.
#[repr(C, packed(4))]
pub struct Number {
    scalar: Scalar,
    bits: u64,
}

impl Number {
    /// Keeps as many low bits as the type has.
    pub const fn from_bits(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & u64::MAX >> (64 - scalar.bits()) }
    }

    pub const fn bool(value: bool) -> Self {
        Self::from_bits(Scalar::Bool, value as u64)
    }

    pub const fn u32(value: u32) -> Self {
        Self::from_bits(Scalar::U32, value as u64)
    }

    pub const fn i32(value: i32) -> Self {
        Self::from_bits(Scalar::I32, value as u64)
    }

    /// An integer, converted to any scalar type.
    pub fn int(scalar: Scalar, value: i64) -> Self {
        Self::from_bits(Scalar::I64, value as u64).convert(scalar)
    }

    /// A real number, converted to any scalar type. Integers truncate and saturate, as on a GPU.
    pub fn float(scalar: Scalar, value: f64) -> Self {
        let bits = match scalar.full_precision() {
            Scalar::Bool => u64::from(value != 0.0),
            Scalar::F16 => f16::from_f64_const(value).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F64 => value.to_bits(),
            Scalar::I16 => value as i16 as u64,
            Scalar::I32 => value as i32 as u64,
            Scalar::I64 => value as i64 as u64,
            Scalar::U16 => (value as u16).into(),
            Scalar::U32 => (value as u32).into(),
            _ => value as u64,
        };
        Self::from_bits(scalar, bits)
    }

    pub const fn scalar(self) -> Scalar {
        self.scalar
    }

    pub const fn bits(self) -> u64 {
        self.bits
    }

    /// An integer's or Boolean's value, extended by its own signedness.
    pub const fn to_i64(self) -> i64 {
        let spare = 64 - self.scalar.bits();
        if self.scalar.is_signed() { (self.bits << spare) as i64 >> spare } else { self.bits as i64 }
    }

    pub fn to_f64(self) -> f64 {
        match self.scalar.full_precision() {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64_const(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            Scalar::U64 => self.bits as f64,
            _ => self.to_i64() as f64,
        }
    }

    pub fn is_true(self) -> bool {
        if self.scalar.is_float() { self.to_f64() != 0.0 } else { self.bits != 0 }
    }

    /// The same value in another type, as a cast gives it.
    pub fn convert(self, to: Scalar) -> Self {
        match (self.scalar, to.full_precision()) {
            (from, full) if from.full_precision() == full => Self::from_bits(to, self.bits),
            (_, Scalar::Bool) => Self::bool(self.is_true()),
            // Going through `f64` would round twice.
            (Scalar::I64, Scalar::F32) => Self::from_bits(to, (self.to_i64() as f32).to_bits().into()),
            (Scalar::U64, Scalar::F32) => Self::from_bits(to, (self.bits as f32).to_bits().into()),
            (from, _) if from.is_float() || to.is_float() => Self::float(to, self.to_f64()),
            _ => Self::from_bits(to, self.to_i64() as u64),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.scalar {
            Scalar::Bool => write!(f, "{}", self.is_true()),
            Scalar::F64 => write!(f, "{:?}", self.to_f64()),
            scalar if scalar.is_float() => write!(f, "{:?}", self.to_f64() as f32),
            scalar if scalar.is_signed() => write!(f, "{}", self.to_i64()),
            _ => write!(f, "{}", self.bits()),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self}{}", if self.scalar == Scalar::Bool { "" } else { self.scalar.name() })
    }
}
