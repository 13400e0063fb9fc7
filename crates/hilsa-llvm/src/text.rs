//! The lexical side of LLVM's text: names, strings and operands.

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;

use crate::Ty;

/// A value with its type, which is how it prints.
#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Ty,
    pub text: String,
}

impl Operand {
    pub fn new(ty: Ty, text: impl Display) -> Self {
        Self { ty, text: text.to_string() }
    }

    pub fn i32(value: u32) -> Self {
        Self::new(Ty::I32, value as i32)
    }

    pub fn poison(ty: Ty) -> Self {
        Self::new(ty, "poison")
    }

    pub fn as_u32(&self) -> Option<u32> {
        self.text.parse::<i32>().ok().map(|value| value as u32)
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

/// Hands out distinct names. Each that is taken maps to the last number tried after it.
#[derive(Default)]
pub struct Names(FxHashMap<String, u32>);

impl Names {
    /// `wanted`, or if that is taken, the first free one of `wanted_1`, `wanted_2` and so on.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.to_owned()).and_modify(|number| *number += 1).or_default();
            name = format!("{wanted}_{number}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

/// `name` after `%` or `@`, in quotes if it needs them.
pub fn identifier(sigil: char, name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "$._".contains(c);
    if name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_plain) {
        format!("{sigil}{name}")
    } else {
        format!("{sigil}{}", quoted(name))
    }
}

pub fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

pub fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_distinct_and_quoted_where_needed() {
        let mut names = Names::default();
        assert_eq!(["a", "a_1", "a", "a"].map(|name| names.fresh(name)), ["a", "a_1", "a_2", "a_3"]);
        assert_eq!(identifier('@', "$Globals.cb"), "@$Globals.cb");
        assert_eq!(identifier('@', "a.B::ü\""), r#"@"a.B::\C3\BC\22""#);
    }
}
