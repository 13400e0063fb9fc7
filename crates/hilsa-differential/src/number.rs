//! Scalar types and their exact arithmetic.
//!
//! Every number is an `i128`; a floating-point one counts sixteenths. A result that a float could only round to, or
//! that is too large to survive a compiler's reassociation, is `None`, like one that the language leaves undefined.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
    /// An enum with no underlying type. Beyond this range its values depend on the target.
    Bounded(i8, i8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub name: &'static str,
    pub class: Class,
    /// Of a bit-field, its width.
    pub bits: u32,
}

/// The number that stands for 1.0.
pub const ONE: i128 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"][self as usize]
    }
}

impl Scalar {
    pub const BOOL: Self = Self { name: "bool", class: Class::Bool, bits: 32 };
    pub const INT: Self = Self { name: "int", class: Class::Signed, bits: 32 };
    pub const UINT: Self = Self { name: "uint", class: Class::Unsigned, bits: 32 };
    pub const FLOAT: Self = Self { name: "float", class: Class::Float, bits: 32 };
    pub const OTHER_WIDTHS: [Self; 6] = [
        Self { name: "int16_t", class: Class::Signed, bits: 16 },
        Self { name: "uint16_t", class: Class::Unsigned, bits: 16 },
        Self { name: "int64_t", class: Class::Signed, bits: 64 },
        Self { name: "uint64_t", class: Class::Unsigned, bits: 64 },
        Self { name: "half", class: Class::Float, bits: 16 },
        Self { name: "double", class: Class::Float, bits: 64 },
    ];

    pub fn is_integer(self) -> bool {
        matches!(self.class, Class::Signed | Class::Unsigned | Class::Bounded(..))
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    pub fn one(self) -> i128 {
        if self.is_float() { ONE } else { 1 }
    }

    /// Brings a mathematical result into the type.
    pub fn fit(self, value: i128) -> Option<i128> {
        let spare = 128 - self.bits;
        match self.class {
            Class::Bool => Some((value != 0).into()),
            Class::Signed => Some(value << spare >> spare),
            Class::Unsigned => Some(value & ((1 << self.bits) - 1)),
            Class::Bounded(least, greatest) => (least.into()..=greatest.into()).contains(&value).then_some(value),
            Class::Float => (value.abs() <= if self.bits == 16 { 1 << 9 } else { 1 << 20 }).then_some(value),
        }
    }

    pub fn convert(self, from: Self, value: i128) -> Option<i128> {
        if from.is_float() && self.is_integer() {
            let whole = value / ONE;
            return self.fit(whole).filter(|&fitted| fitted == whole && (value >= 0 || self.class == Class::Signed));
        }
        self.fit(if self.is_float() && !from.is_float() { value * ONE } else { value })
    }

    pub fn apply(self, operator: Operator, left: i128, right: i128) -> Option<i128> {
        let amount = right as u32 % self.bits;
        self.fit(match operator {
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mul if self.is_float() => (left * right % ONE == 0).then_some(left * right / ONE)?,
            Operator::Mul => left.wrapping_mul(right),
            Operator::Div | Operator::Rem => {
                let quotient = left.checked_div(right).filter(|&quotient| self.fit(quotient) == Some(quotient))?;
                if operator == Operator::Div { quotient } else { left % right }
            }
            Operator::And => left & right,
            Operator::Or => left | right,
            Operator::Xor => left ^ right,
            Operator::Shl => left << amount,
            Operator::Shr => left >> amount,
        })
    }
}

/// An intrinsic that works on each component.
#[derive(Debug)]
pub struct Intrinsic {
    pub name: &'static str,
    pub arity: usize,
    pub takes: fn(Scalar) -> bool,
    pub apply: fn(Scalar, &[i128]) -> Option<i128>,
}

const fn intrinsic(
    name: &'static str,
    arity: usize,
    takes: fn(Scalar) -> bool,
    apply: fn(Scalar, &[i128]) -> Option<i128>,
) -> Intrinsic {
    Intrinsic { name, arity, takes, apply }
}

fn is_number(scalar: Scalar) -> bool {
    scalar != Scalar::BOOL
}

fn is_short_float(scalar: Scalar) -> bool {
    scalar.is_float() && scalar.bits < 64
}

pub static INTRINSICS: [Intrinsic; 14] = [
    intrinsic("min", 2, is_number, |_, x| Some(x[0].min(x[1]))),
    intrinsic("max", 2, is_number, |_, x| Some(x[0].max(x[1]))),
    intrinsic("mad", 3, is_number, |s, x| s.apply(Operator::Add, s.apply(Operator::Mul, x[0], x[1])?, x[2])),
    intrinsic("abs", 1, |s| matches!(s.class, Class::Signed | Class::Float), |s, x| s.fit(x[0].abs())),
    intrinsic("saturate", 1, Scalar::is_float, |_, x| Some(x[0].clamp(0, ONE))),
    intrinsic("floor", 1, is_short_float, |_, x| Some(x[0] - x[0].rem_euclid(ONE))),
    intrinsic("ceil", 1, is_short_float, |_, x| Some(x[0] + (-x[0]).rem_euclid(ONE))),
    intrinsic("trunc", 1, is_short_float, |_, x| Some(x[0] / ONE * ONE)),
    intrinsic("frac", 1, is_short_float, |_, x| Some(x[0].rem_euclid(ONE))),
    intrinsic("step", 2, is_short_float, |_, x| Some(if x[1] >= x[0] { ONE } else { 0 })),
    intrinsic("countbits", 1, |s| s == Scalar::UINT, |_, x| Some(x[0].count_ones().into())),
    intrinsic("reversebits", 1, |s| s == Scalar::UINT, |_, x| Some((x[0] as u32).reverse_bits().into())),
    intrinsic("and", 2, |s| s == Scalar::BOOL, |_, x| Some(x[0] & x[1])),
    intrinsic("or", 2, |s| s == Scalar::BOOL, |_, x| Some(x[0] | x[1])),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_wrap_and_shifts_mask() {
        assert_eq!(Scalar::INT.apply(Operator::Add, i32::MAX.into(), 1), Some(i32::MIN.into()));
        assert_eq!(Scalar::UINT.apply(Operator::Shl, 3, 63), Some(1 << 31));
        assert_eq!(Scalar::INT.apply(Operator::Shr, -8, -31), Some(-4));
    }

    #[test]
    fn what_is_undefined_or_inexact_has_no_result() {
        assert_eq!(Scalar::INT.apply(Operator::Rem, i32::MIN.into(), -1), None);
        assert_eq!(Scalar::UINT.apply(Operator::Div, 1, 0), None);
        assert_eq!(Scalar::FLOAT.apply(Operator::Mul, 1, 1), None);
        assert_eq!(Scalar::UINT.convert(Scalar::FLOAT, -ONE), None);
    }
}
