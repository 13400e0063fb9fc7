//! Lists of numbers as tests write them, such as `1 -2 0xFF 0.5 ~3.14 nan _ 0*16 b16 1.5`.

use anyhow::{Context, Result, ensure};
use half::f16;

/// What `~` allows, relative to the expected value or to 1 if that is more.
const TOLERANCE: f64 = 2e-3;

/// Fills memory that a test gives no value, so that a missing store does not pass for a stored zero.
pub const POISON: u8 = 0xCD;

#[derive(Clone, Copy, Debug)]
enum Number {
    Any,
    Integer(i128),
    Real(f64),
    Near(f64),
}

#[derive(Clone, Copy, Debug)]
struct Value {
    number: Number,
    /// In bytes.
    width: usize,
}

impl Value {
    fn bits(self) -> u64 {
        match self.number {
            Number::Any => u64::from_le_bytes([POISON; 8]),
            Number::Integer(integer) => integer as u64,
            Number::Real(real) | Number::Near(real) => match self.width {
                2 => f16::from_f64(real).to_bits().into(),
                4 => (real as f32).to_bits().into(),
                _ => real.to_bits(),
            },
        }
    }

    /// Says what is wrong with `found`, if it is not this value.
    fn mismatch(self, found: &[u8]) -> Option<String> {
        let bits = found.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let real = match self.width {
            2 => f16::from_bits(bits as u16).to_f64(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        let same_bits = found == &self.bits().to_le_bytes()[..self.width];
        match self.number {
            Number::Integer(expected) if !same_bits => Some(format!("expected {expected}, found {bits} ({bits:#x})")),
            Number::Real(expected) if !(same_bits || expected.is_nan() && real.is_nan()) => {
                Some(format!("expected {expected:?}, found {real:?} ({bits:#x})"))
            }
            Number::Near(expected)
                if real.is_nan() || (real - expected).abs() > TOLERANCE * expected.abs().max(1.0) =>
            {
                Some(format!("expected about {expected:?}, found {real:?}"))
            }
            _ => None,
        }
    }
}

/// Values that lie end to end in memory.
#[derive(Clone, Debug, Default)]
pub struct Values(Vec<Value>);

impl Values {
    /// A width (`b16`, `b32` or `b64`) holds for the numbers after it. Their spelling says whether they are floats.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut values, mut width) = (Vec::new(), 4);
        for word in text.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
            match word {
                "b16" => width = 2,
                "b32" => width = 4,
                "b64" => width = 8,
                _ => {
                    let (number, count) = word.split_once('*').unwrap_or((word, "1"));
                    let number = parse_number(number).with_context(|| format!("`{word}` is not a number"))?;
                    if let Number::Integer(integer) = number {
                        let end = 1 << (8 * width);
                        ensure!((-end / 2..end).contains(&integer), "`{word}` does not fit in {width} bytes");
                    }
                    values.extend(std::iter::repeat_n(Value { number, width }, count.parse()?));
                }
            }
        }
        Ok(Self(values))
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|value| value.width).sum()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|value| value.bits().to_le_bytes().into_iter().take(value.width)).collect()
    }

    /// Describes each value that `memory` does not hold.
    pub fn mismatches(&self, mut memory: &[u8]) -> Vec<String> {
        let mut mismatches = Vec::new();
        for (index, value) in self.0.iter().enumerate() {
            let (found, rest) = memory.split_at(value.width);
            mismatches.extend(value.mismatch(found).map(|mismatch| format!("value {index}: {mismatch}")));
            memory = rest;
        }
        mismatches
    }
}

fn parse_number(word: &str) -> Option<Number> {
    if word == "_" {
        Some(Number::Any)
    } else if let Some(real) = word.strip_prefix('~') {
        real.parse().ok().map(Number::Near)
    } else if let Some(digits) = word.strip_prefix("0x") {
        i128::from_str_radix(digits, 16).ok().map(Number::Integer)
    } else {
        word.parse().map(Number::Integer).or_else(|_| word.parse().map(Number::Real)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mismatches(expected: &str, found: &str) -> usize {
        Values::parse(expected).unwrap().mismatches(&Values::parse(found).unwrap().to_bytes()).len()
    }

    #[test]
    fn equal_values_match() {
        assert_eq!(mismatches("-1 1.0 ~2.0 nan _ 7*2 b16 1.0 2", "0xFFFFFFFF 0x3F800000 2.001 -nan 5 7 7 0x23C00"), 0);
    }

    #[test]
    fn each_wrong_value_is_reported() {
        assert_eq!(mismatches("1 0.0 ~2.0 ~2.0 nan 0 b64 1", "1.0 -0.0 2.1 nan inf _ 1 1"), 7);
    }
}
