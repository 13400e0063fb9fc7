//! Gives the tokens of a file: from its text in the first compile that reads it, and then from a recording.

mod reader;
mod recording;
pub mod scan;

use std::ops::Range;
use std::sync::Arc;

use hilsa_core::Span;

use self::reader::Reader;
use self::recording::Playback;
pub use self::recording::Recorder;
use crate::token::{Flags, Kind, Token};
use crate::{SourceFile, Symbol, Symbols};

/// A position in one file. Both kinds give the same tokens.
pub enum Lexer {
    Text(Reader),
    Recorded(Playback),
}

macro_rules! either {
    ($lexer:expr, $it:ident => $action:expr) => {
        match $lexer {
            Lexer::Text($it) => $action,
            Lexer::Recorded($it) => $action,
        }
    };
}

impl Lexer {
    /// Starts a file that lies at `base` in the source map.
    pub fn open(file: &Arc<SourceFile>, base: u32) -> Self {
        file.recorder.recording().map_or_else(
            || Self::Text(Reader::new(file.clone(), base)),
            |recording| Self::Recorded(Playback::new(recording, base, base)),
        )
    }

    /// Starts in the middle of a directive, at an offset in the source map.
    pub fn resume(file: &Arc<SourceFile>, base: u32, offset: u32) -> Self {
        file.recorder.recording().map_or_else(
            || Self::Text(Reader::resume(file.clone(), base, offset)),
            |recording| Self::Recorded(Playback::new(recording, base, offset)),
        )
    }

    /// For text that lies in no file.
    pub fn of_text(text: String) -> Self {
        Self::Text(Reader::new(Arc::new(SourceFile::generated(text)), 0))
    }

    /// Must be called when the compile takes another table of symbols.
    pub fn forget_symbols(&mut self) {
        if let Self::Recorded(playback) = self {
            playback.forget_symbols();
        }
    }

    /// The position in the source map, at the end of a directive or after [`Self::skip_to_token`].
    pub fn offset(&self) -> u32 {
        either!(self, it => it.offset())
    }

    /// At the end of the file, the start of a `/*` that it does not close.
    pub fn open_comment(&self) -> Option<Span> {
        either!(self, it => it.open_comment())
    }

    /// Fills the first of `slots` with tokens, each with `flags` added, and returns how many. It stops before a
    /// directive or anything rare, and after a word that `is_special`, which it returns instead of storing it.
    #[inline(always)]
    pub fn run(
        &mut self,
        slots: &mut [Token],
        flags: Flags,
        symbols: &mut Symbols,
        is_special: impl Fn(Symbol) -> bool,
    ) -> (usize, Option<Token>) {
        either!(self, it => it.run(slots, flags, symbols, is_special))
    }

    /// The next token, or `End` at the end of the file.
    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        either!(self, it => it.next(symbols))
    }

    /// The next token of a directive, or `End` at the end of its line.
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        either!(self, it => it.next_in_line(symbols))
    }

    /// After `#include`, reads `"name"` or `<name>`, in which a backslash is an ordinary character.
    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        either!(self, it => it.header_name(symbols))
    }

    /// Moves to the next token, and tells whether there is one.
    pub fn skip_to_token(&mut self) -> bool {
        either!(self, it => it.skip_to_token())
    }

    /// Moves to the end of a directive's line, which continuations and block comments put off.
    pub fn skip_line(&mut self) {
        either!(self, it => it.skip_line())
    }

    /// Passes over the rest of this directive, every later line that is none, and then the `#` of the next.
    /// Returns the span of that `#`, or `None` at the end of the file.
    pub fn skip_to_directive(&mut self) -> Option<Span> {
        either!(self, it => it.skip_to_directive())
    }
}

impl SourceFile {
    /// The text from an offset in a directive to its end.
    pub(crate) fn rest_of_directive(self: &Arc<Self>, offset: u32) -> &str {
        let mut reader = Reader::resume(self.clone(), 0, offset);
        reader.skip_line();
        &self.text()[offset as usize..reader.offset() as usize]
    }

    /// The bytes of each token as it is written, directives and inactive regions included.
    pub fn token_ranges(self: &Arc<Self>) -> Vec<Range<u32>> {
        let (mut lexer, mut symbols) = (Lexer::open(self, 0), Symbols::default());
        let next = || Some(lexer.next(&mut symbols)).filter(|token| token.kind != Kind::End);
        std::iter::from_fn(next).map(|token| token.span.start..token.span.end).collect()
    }
}

/// Whether `text` is one word, and no keyword.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && scan::whole(text) == Some(Kind::Word) && !Symbols::default().intern(text).is_keyword()
}
