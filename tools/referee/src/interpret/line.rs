//! The words of one line of LLVM's text.

use std::iter::Peekable;
use std::vec;

use anyhow::{Context, Result};

use super::Scalar;

const BRACKETS: [char; 7] = ['(', ')', '[', ']', '{', '}', '*'];
/// Words that change nothing about values.
const IGNORED: [&str; 7] = ["", "fast", "inbounds", "nuw", "nsw", "exact", "volatile"];

#[derive(Clone)]
pub struct Line<'a>(Peekable<vec::IntoIter<&'a str>>);

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let code = text.split(';').next().unwrap_or(text);
        let pieces = code.split([' ', ',', '\n']).flat_map(|piece| piece.split_inclusive(BRACKETS));
        let words = pieces.flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(BRACKETS).len())));
        Self(words.filter(|word| !IGNORED.contains(word)).collect::<Vec<_>>().into_iter().peekable())
    }

    pub fn word(&mut self) -> Result<&'a str> {
        self.0.next().context("the line ends early")
    }

    pub fn peek(&mut self) -> &'a str {
        self.0.peek().copied().unwrap_or_default()
    }

    pub fn eat(&mut self, word: &str) -> bool {
        self.0.next_if_eq(&word).is_some()
    }

    pub fn mentions_pointer(&self) -> bool {
        self.0.clone().any(|word| word == "*")
    }

    /// The `%name` of `%name = ...`.
    pub fn result(&mut self) -> Option<&'a str> {
        self.0.next_if(|word| word.starts_with('%')).filter(|_| self.eat("="))
    }

    /// The number in `label %7`.
    pub fn label(&mut self) -> Result<&'a str> {
        self.word()?;
        Ok(&self.word()?[1..])
    }

    /// The scalar that a type is made of or points to, and how many of them.
    pub fn ty(&mut self) -> Result<(Scalar, usize)> {
        let ty = if self.eat("[") {
            let [length, _, element, _] = [self.word()?, self.word()?, self.word()?, self.word()?];
            (Scalar::named(element), length.parse()?)
        } else if self.eat("{") {
            while self.word()? != "}" {}
            (Scalar::I32, 1)
        } else {
            (Scalar::named(self.word()?), 1)
        };
        if self.eat("addrspace") {
            self.0.nth(2);
        }
        self.eat("*");
        Ok(ty)
    }
}
