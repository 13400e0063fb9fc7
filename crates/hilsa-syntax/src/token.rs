//! Tokens, as the lexer makes them and the preprocessor hands them on.

use bitflags::bitflags;
use hilsa_core::{Majorness, Span};

use crate::ast::BinaryOp;
use crate::{Symbol, Symbols, sym};

/// A token from a macro's body has the span of the macro's name where it was used.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub flags: Flags,
    /// The spelling, quotes included, of anything but a punctuator.
    pub symbol: Symbol,
    pub span: Span,
}

impl Default for Token {
    /// An `End` that is nowhere.
    fn default() -> Self {
        Self::marker(Kind::End, Span::NONE)
    }
}

impl Token {
    pub fn new(kind: Kind, symbol: Symbol, span: Span) -> Self {
        Self { kind, flags: Flags::empty(), symbol, span }
    }

    pub fn marker(kind: Kind, span: Span) -> Self {
        Self::new(kind, sym::EMPTY, span)
    }

    pub fn spelling(self, symbols: &Symbols) -> &str {
        self.kind.punctuation().unwrap_or_else(|| &symbols[self.symbol])
    }

    /// Whether this is an identifier that is no keyword.
    #[inline]
    pub fn is_name(self) -> bool {
        self.kind == Kind::Word && !self.symbol.is_keyword()
    }

    pub fn starts_directive(self) -> bool {
        self.kind == Kind::Hash && self.flags.contains(Flags::STARTS_LINE)
    }

    pub fn pack_matrix(self) -> Option<Majorness> {
        let row = self.flags.contains(Flags::ROW_MAJOR).then_some(Majorness::Row);
        row.or(self.flags.contains(Flags::COLUMN_MAJOR).then_some(Majorness::Column))
    }
}

/// The tokens' text, with one space wherever the source had any.
pub fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if !text.is_empty() && token.flags.intersects(Flags::SPACING) {
            text.push(' ');
        }
        text.push_str(token.spelling(symbols));
    }
    text
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u8 {
        const STARTS_LINE = 1 << 0;
        const AFTER_SPACE = 1 << 1;
        /// A macro's name that was met during its own expansion, and so is never expanded.
        const NO_EXPAND = 1 << 2;
        /// The `#pragma pack_matrix` in force.
        const ROW_MAJOR = 1 << 3;
        const COLUMN_MAJOR = 1 << 4;

        const SPACING = Self::STARTS_LINE.bits() | Self::AFTER_SPACE.bits();
    }
}

impl Flags {
    #[inline]
    pub fn only_if(self, holds: bool) -> Self {
        Self::from_bits_retain(self.bits() * u8::from(holds))
    }
}

macro_rules! kinds {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($name,)*
            /// An identifier or keyword.
            Word,
            Number,
            String,
            Char,
            /// What an `#include` names, with its quotes or angle brackets.
            HeaderName,
            /// A character that starts no token, or a literal that its line does not close.
            Invalid,
            /// A whole `#pragma` line, kept only for `-P`.
            Pragma,
            /// Where the expansion of the macro `symbol` ends. It never leaves the preprocessor.
            EndOfMacro,
            /// The end of the input, of a directive or of a macro's argument.
            End,
        }

        impl Kind {
            pub const PUNCTUATORS: &[(Self, &str)] = &[$((Self::$name, $text)),*];
        }
    };
}

kinds! {
    OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
    Comma "," Semicolon ";" Colon ":" ColonColon "::" Question "?" Dot "." Ellipsis "..." Arrow "->"
    Hash "#" HashHash "##"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Pipe "|" Caret "^" Shl "<<" Shr ">>"
    PlusEq "+=" MinusEq "-=" StarEq "*=" SlashEq "/=" PercentEq "%=" AmpEq "&=" PipeEq "|=" CaretEq "^="
    ShlEq "<<=" ShrEq ">>="
    Eq "=" EqEq "==" BangEq "!=" Less "<" LessEq "<=" Greater ">" GreaterEq ">="
    AmpAmp "&&" PipePipe "||" Bang "!" Tilde "~" PlusPlus "++" MinusMinus "--"
}

impl Kind {
    pub fn punctuation(self) -> Option<&'static str> {
        Self::PUNCTUATORS.get(self as usize).map(|row| row.1)
    }

    #[inline]
    pub fn is_punctuation(self) -> bool {
        (self as u8) < Self::Word as u8
    }

    #[inline]
    pub fn binary_op(self) -> Option<BinaryOp> {
        use BinaryOp as Op;
        Some(match self {
            Self::Star => Op::Mul,
            Self::Slash => Op::Div,
            Self::Percent => Op::Rem,
            Self::Plus => Op::Add,
            Self::Minus => Op::Sub,
            Self::Shl => Op::Shl,
            Self::Shr => Op::Shr,
            Self::Less => Op::Lt,
            Self::LessEq => Op::Le,
            Self::Greater => Op::Gt,
            Self::GreaterEq => Op::Ge,
            Self::EqEq => Op::Eq,
            Self::BangEq => Op::Ne,
            Self::Amp => Op::BitAnd,
            Self::Caret => Op::BitXor,
            Self::Pipe => Op::BitOr,
            Self::AmpAmp => Op::And,
            Self::PipePipe => Op::Or,
            _ => return None,
        })
    }

    /// The `+` of `+=`.
    #[inline]
    pub fn compound_op(self) -> Option<BinaryOp> {
        use Kind::*;
        const PLAIN: [Kind; 10] = [Plus, Minus, Star, Slash, Percent, Amp, Pipe, Caret, Shl, Shr];
        PLAIN.get((self as usize).wrapping_sub(PlusEq as usize))?.binary_op()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_token_is_sixteen_bytes() {
        assert_eq!(size_of::<super::Token>(), 16);
    }
}
