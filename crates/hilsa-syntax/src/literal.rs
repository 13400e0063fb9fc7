//! The values of number, character and string literals.

use crate::ast::{ExprKind, FloatSuffix, IntSuffix};

/// Reads the commonest numbers in one pass: those like `12`, `3u`, `0.5` and `1.0f`.
#[inline(always)]
pub fn plain_number(text: &[u8]) -> Option<ExprKind> {
    /// So many digits and their power of ten are exact in an `f64`, so that one division rounds correctly.
    const MAX_DIGITS: usize = 15;
    let (mut rest, mut value, mut scale) = (Some(text).filter(|it| it.len() <= MAX_DIGITS)?, 0, 1_i64);
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        (value, rest) = (value * 10 + u64::from(digit - b'0'), tail);
    }
    let is_octal = matches!(text, [b'0', b'0'..=b'9', ..]);
    match rest {
        [b'.', fraction @ ..] => rest = fraction,
        [] if !is_octal => return Some(ExprKind::Int { value, suffix: IntSuffix::None, decimal: true }),
        [b'u'] if !is_octal => return Some(ExprKind::Int { value, suffix: IntSuffix::Unsigned, decimal: true }),
        _ => return None,
    }
    while let [digit @ b'0'..=b'9', tail @ ..] = rest {
        (value, scale, rest) = (value * 10 + u64::from(digit - b'0'), scale * 10, tail);
    }
    let suffix = match rest {
        [] => FloatSuffix::None,
        [b'f'] => FloatSuffix::Float,
        _ => return None,
    };
    Some(ExprKind::Float { value: value as i64 as f64 / scale as f64, suffix })
}

/// Reads a number as an [`ExprKind::Int`] or [`ExprKind::Float`], or says what is wrong with it.
pub fn number(text: &str) -> Result<ExprKind, String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (whole, rest) = split_digits(digits, radix.max(10));
    match (radix, rest.as_bytes()) {
        (10, [b'.' | b'e' | b'E', ..]) => decimal_float(text, rest),
        (16, [b'.' | b'p' | b'P', ..]) => hexadecimal_float(whole, rest),
        (10, _) if whole.starts_with('0') && whole.len() > 1 => integer(whole, 8, rest),
        _ => integer(whole, radix, rest),
    }
}

#[inline]
fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<ExprKind, String> {
    let is_any = |spellings: &[&str]| spellings.iter().any(|spelling| suffix.eq_ignore_ascii_case(spelling));
    let suffix = match suffix {
        "" => IntSuffix::None,
        "u" | "U" => IntSuffix::Unsigned,
        "l" | "L" => IntSuffix::Long,
        _ if is_any(&["ll"]) => IntSuffix::LongLong,
        _ if is_any(&["ul", "lu"]) => IntSuffix::UnsignedLong,
        _ if is_any(&["ull", "llu"]) => IntSuffix::UnsignedLongLong,
        _ => return Err(format!("invalid suffix `{suffix}` on an integer literal")),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "integer literal is too large for any integer type".to_owned(),
        _ => format!("invalid digits in a base-{radix} literal"),
    })?;
    Ok(ExprKind::Int { value, suffix, decimal: radix == 10 })
}

/// `rest` is what follows the whole part of `text`.
fn decimal_float(text: &str, rest: &str) -> Result<ExprKind, String> {
    if let Some(suffix) = text.strip_prefix("1.#INF") {
        return float(f64::INFINITY, suffix);
    }
    let rest = rest.strip_prefix('.').map_or(rest, |fraction| split_digits(fraction, 10).1);
    let suffix = rest.strip_prefix(['e', 'E']).map_or(rest, |exponent| split_exponent(exponent).1);
    let value = text[..text.len() - suffix.len()].parse().map_err(|_| NO_EXPONENT)?;
    float(value, suffix)
}

const NO_EXPONENT: &str = "the exponent of this literal has no digits";

fn split_exponent(text: &str) -> (&str, &str) {
    let rest = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text), 10).1;
    text.split_at(text.len() - rest.len())
}

fn hexadecimal_float(whole: &str, rest: &str) -> Result<ExprKind, String> {
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |fraction| split_digits(fraction, 16));
    let (exponent, suffix) = split_exponent(rest.strip_prefix(['p', 'P']).ok_or(NO_EXPONENT)?);
    let exponent = exponent.parse::<f64>().map_err(|_| NO_EXPONENT)? - 4.0 * fraction.len() as f64;
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    float(libm::scalbn(mantissa, exponent as i32), suffix)
}

fn float(value: f64, suffix: &str) -> Result<ExprKind, String> {
    let suffix = match suffix {
        "" => FloatSuffix::None,
        "f" | "F" | "f32" | "F32" => FloatSuffix::Float,
        "h" | "H" | "f16" | "F16" => FloatSuffix::Half,
        "l" | "L" | "f64" | "F64" => FloatSuffix::Double,
        _ => return Err(format!("invalid suffix `{suffix}` on a floating-point literal")),
    };
    Ok(ExprKind::Float { value, suffix })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadEscape {
    Unknown(char),
    OutOfRange,
}

/// Appends the text between the quotes of `literal` with its escapes resolved. Returns a faulty one, if there is any.
pub fn unescape(literal: &str, out: &mut String) -> Option<BadEscape> {
    let mut bytes = Vec::new();
    let fault = unescape_bytes(literal, &mut bytes);
    out.push_str(&String::from_utf8_lossy(&bytes));
    fault
}

fn unescape_bytes(literal: &str, out: &mut Vec<u8>) -> Option<BadEscape> {
    const ESCAPES: [(char, char); 7] =
        [('n', '\n'), ('t', '\t'), ('r', '\r'), ('a', '\x07'), ('b', '\x08'), ('f', '\x0c'), ('v', '\x0b')];
    let mut rest = &literal[1..literal.len() - 1];
    let mut fault = None;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.extend(plain.bytes());
        let Some(first) = escape.chars().next() else { return fault };
        let (start, radix, most) = if first == 'x' { (1, 16, usize::MAX) } else { (0, 8, 3) };
        let digits = split_digits(&escape[start..], radix).0;
        let digits = &digits[..digits.len().min(most)];
        if let Ok(code) = u8::from_str_radix(digits, radix) {
            out.push(code);
            rest = &escape[start + digits.len()..];
            continue;
        } else if !digits.is_empty() {
            fault = Some(BadEscape::OutOfRange);
        }
        let known = ESCAPES.iter().find(|row| row.0 == first).map(|row| row.1);
        fault = fault.or((known.is_none() && !"\\'\"?".contains(first)).then_some(BadEscape::Unknown(first)));
        out.extend(known.unwrap_or(first).encode_utf8(&mut [0; 4]).bytes());
        rest = &escape[first.len_utf8()..];
    }
    out.extend(rest.bytes());
    fault
}

pub fn character(literal: &str) -> Result<u8, &'static str> {
    let mut bytes = Vec::new();
    unescape_bytes(literal, &mut bytes);
    if let [only] = bytes[..] { Ok(only) } else { Err("a character literal holds exactly one ASCII character") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        let texts = "0 017 0x1Fu 0b101 7LL 7llu 1.5 .5f 2.h 1e-2L 010.5 0x1.8p1 1.#INF 1.0f32 09 1f 1e 0x 1.0.0 \
                     18446744073709551616";
        let lines: Vec<_> = texts.split(' ').map(|text| format!("{text}: {:?}\n", number(text))).collect();
        expect_test::expect![[r#"
            0: Ok(Int { value: 0, suffix: None, decimal: true })
            017: Ok(Int { value: 15, suffix: None, decimal: false })
            0x1Fu: Ok(Int { value: 31, suffix: Unsigned, decimal: false })
            0b101: Ok(Int { value: 5, suffix: None, decimal: false })
            7LL: Ok(Int { value: 7, suffix: LongLong, decimal: true })
            7llu: Ok(Int { value: 7, suffix: UnsignedLongLong, decimal: true })
            1.5: Ok(Float { value: 1.5, suffix: None })
            .5f: Ok(Float { value: 0.5, suffix: Float })
            2.h: Ok(Float { value: 2.0, suffix: Half })
            1e-2L: Ok(Float { value: 0.01, suffix: Double })
            010.5: Ok(Float { value: 10.5, suffix: None })
            0x1.8p1: Ok(Float { value: 3.0, suffix: None })
            1.#INF: Ok(Float { value: inf, suffix: None })
            1.0f32: Ok(Float { value: 1.0, suffix: Float })
            09: Err("invalid digits in a base-8 literal")
            1f: Err("invalid suffix `f` on an integer literal")
            1e: Err("the exponent of this literal has no digits")
            0x: Err("invalid digits in a base-16 literal")
            1.0.0: Err("invalid suffix `.0` on a floating-point literal")
            18446744073709551616: Err("integer literal is too large for any integer type")
        "#]]
        .assert_eq(&lines.concat());
    }

    #[test]
    fn the_short_cut_for_numbers_agrees_with_the_long_way() {
        let wholes = ["0", "00", "7", "017", "123456789", "900719925474099"];
        let rests = ["", "u", "f", ".", ".f", ".1", ".3f", ".0000001", ".7182818284590", ".5h", "e1", ".1e1"];
        let texts = wholes.iter().flat_map(|whole| rests.map(|rest| format!("{whole}{rest}")));
        let taken = texts.chain([".25".into()]).filter_map(|text| Some((plain_number(text.as_bytes())?, text)));
        let agrees =
            |(short, text): &(ExprKind, String)| assert_eq!(format!("Ok({short:?})"), format!("{:?}", number(text)));
        assert!(taken.inspect(agrees).count() > 30);
    }

    #[test]
    fn escapes() {
        let mut text = String::new();
        assert_eq!(unescape(r#""a\n\x41\1012\"\\\q""#, &mut text), Some(BadEscape::Unknown('q')));
        assert_eq!(text, "a\nAA2\"\\q");
        assert_eq!(character(r"'\0'"), Ok(0));
        assert!(character("'ab'").is_err());
    }
}
