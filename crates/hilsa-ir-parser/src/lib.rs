//! Reads the text that [`hilsa_ir::text`] describes, so that tests can be written in the IR.
//!
//! The result is exactly what is written, since no builder folds it. It may be malformed, which is for
//! [`hilsa_ir::verify_module`] to find. Values and regions may have any names, such as `%sum` and `@outer`.

mod declarations;
mod function;
mod lexer;
mod types;

use std::fmt;

use hilsa_core::Span;
use hilsa_ir::{FunctionId, GlobalId, Module, TypeId};
use rustc_hash::FxHashMap;

use crate::lexer::Lexer;

/// The first mistake in a text. Lines and columns count from one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Error {
    /// An error at the start of `span`, which is a range of bytes in `text`.
    pub fn new(text: &str, span: Span, message: impl Into<String>) -> Self {
        let before = text.get(..span.start as usize).unwrap_or(text);
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Error {}

type Result<T> = std::result::Result<T, Error>;

/// Each instruction's span is where it stands in `text`.
pub fn parse(text: &str) -> Result<Module> {
    let parser = Parser {
        lexer: Lexer::new(text)?,
        module: Module::default(),
        structs: FxHashMap::default(),
        globals: FxHashMap::default(),
        function_uses: Vec::new(),
    };
    parser.module()
}

struct Parser<'t> {
    lexer: Lexer<'t>,
    module: Module,
    structs: FxHashMap<String, TypeId>,
    globals: FxHashMap<String, GlobalId>,
    /// Checked at the end, since a function may be named before it is defined.
    function_uses: Vec<(FunctionId, Span)>,
}

impl<'t> AsMut<Lexer<'t>> for Parser<'t> {
    fn as_mut(&mut self) -> &mut Lexer<'t> {
        &mut self.lexer
    }
}
