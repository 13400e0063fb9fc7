//! What a back end may ask about the source, to write debug information.

use crate::Span;

/// A place as people name it, after `#line`. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// The files of one compile.
pub trait Sources {
    /// Where `span` starts; `None` for [`Span::NONE`].
    fn locate(&self, span: Span) -> Option<Location<'_>>;

    /// The name and text of each file that was read, the main file first.
    fn texts(&self) -> Vec<(&str, &str)>;
}
