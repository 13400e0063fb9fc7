//! The parser.

use hilsa_core::{Diagnostics, Id};

use crate::ast::{Ast, BufferHead, Decl, Ident};
use crate::{Preprocessor, Symbol, Symbols};

/// One step through a file. Every `Open` is matched by a `Close`, whatever the errors.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    Decl(Id<Decl>),
    /// The name of an unnamed namespace is `sym::EMPTY`. `namespace a::b {` opens two.
    OpenNamespace {
        name: Ident,
        inline: bool,
    },
    CloseNamespace,
    OpenBuffer(BufferHead),
    CloseBuffer,
}

/// What a name means, as far as the grammar cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// A class or alias template, built-in ones such as `vector` and `Texture2D` included.
    TypeTemplate,
    /// A variable template, or functions of which at least one is a template.
    ValueTemplate,
    Value,
    /// Undeclared, a namespace, or not to be told without instantiating. The parser then goes by the tokens around it.
    Unknown,
}

/// Answers the parser's one question, about the names that earlier [`Item`]s declared and the built-in ones.
pub trait NameOracle {
    /// Looks up `a::b::c` from the namespace that is open, or from the outermost one if `global`.
    /// Template arguments are left out of `path`, so the primary template answers for its members.
    fn classify(&mut self, symbols: &Symbols, global: bool, path: &[Symbol]) -> NameKind;
}

/// Reads a file one [`Item`] at a time.
pub struct Parser<'p, 'f> {
    _preprocessor: &'p mut Preprocessor<'f>,
}

impl<'p, 'f> Parser<'p, 'f> {
    pub fn new(preprocessor: &'p mut Preprocessor<'f>) -> Self {
        Self { _preprocessor: preprocessor }
    }

    /// Parses the next item into `ast`, which must be the same on every call. Syntax errors are reported and skipped.
    pub fn next_item(&mut self, _ast: &mut Ast, _oracle: &mut dyn NameOracle, _: &mut Diagnostics) -> Option<Item> {
        None
    }
}
