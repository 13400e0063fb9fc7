//! Source files, preprocessor and parser of the hilsa HLSL compiler.
//!
//! A [`Preprocessor`] turns files into tokens on demand. A [`Parser`] takes them one top-level declaration at a
//! time and adds it to an [`ast::Ast`], so that the checker has seen every earlier declaration by the time the
//! parser asks it what a name means.

pub mod ast;
mod digest;
mod expansions;
mod lexer;
pub mod limits;
mod literal;
mod parser;
mod preprocess;
mod render;
pub mod reuse;
mod source;
mod symbol;
#[cfg(test)]
mod testing;
mod token;
mod trace;
mod warnings;

pub use digest::Digest;
pub use expansions::is_from_macro;
pub use lexer::is_identifier;
pub use parser::{Item, NameKind, NameOracle, Parser, ParserCheckpoint};
pub use preprocess::{Options, Preprocessor};
pub use render::render;
pub use source::{FileSystem, SourceFile, SourceMap};
pub use symbol::{Symbol, Symbols, keywords, sym};
pub use trace::{MacroAction, MacroEvent, Trace};
pub use warnings::WARNINGS;
