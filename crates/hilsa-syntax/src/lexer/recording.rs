//! The tokens of a whole file, kept for every compile that reads it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use hilsa_core::Span;

use super::reader::Reader;
use crate::digest::Coder;
use crate::token::{Flags, Kind, Token};
use crate::{Digest, SourceFile, Symbol, Symbols, sym};

/// Records a file when a second compile uses it. A lone compile is quicker on the text, since it makes no
/// tokens of inactive regions and unused macros.
#[derive(Debug, Default)]
pub struct Recorder {
    was_used: AtomicBool,
    recording: OnceLock<Arc<Recording>>,
}

impl Recorder {
    /// Each compile that finds `file` calls this once.
    pub(crate) fn note_use(&self, file: &Arc<SourceFile>) {
        if self.was_used.swap(true, Ordering::Relaxed) {
            self.record(file);
        }
    }

    /// `None` for a huge file.
    fn record(&self, file: &Arc<SourceFile>) -> Option<&Recording> {
        let is_small = file.text().len() <= Recording::MAX_BYTES;
        is_small.then(|| &**self.recording.get_or_init(|| Arc::new(Recording::new(file))))
    }

    /// The spellings of all tokens, in directives and inactive regions too.
    pub(crate) fn spellings(&self, file: &Arc<SourceFile>) -> Option<&Symbols> {
        self.record(file).map(|recording| &recording.symbols)
    }

    /// Stands for all that a [`Playback`] gives, but for places.
    pub(crate) fn digest(&self, file: &Arc<SourceFile>) -> Option<Digest> {
        let Recording { tokens, symbols, open_comment, .. } = self.record(file)?;
        // Only `-P` tells an indented line from another.
        let unindented = |flags: Flags| flags - Flags::AFTER_SPACE.only_if(flags.contains(Flags::STARTS_LINE));
        let codes = Vec::from_iter(Coder::default().codes(tokens, symbols, unindented));
        Some(Digest::of(codes.as_flattened()).with([u8::from(open_comment.is_some())]))
    }

    pub(super) fn recording(&self) -> Option<Arc<Recording>> {
        self.recording.get().cloned()
    }
}

#[derive(Debug)]
pub(super) struct Recording {
    /// Their spans count from the start of the file. An `End` follows each directive, and another the whole.
    tokens: Vec<Token>,
    symbols: Symbols,
    /// The position among the tokens of each directive's `#`.
    directives: Vec<u32>,
    open_comment: Option<Span>,
}

impl Recording {
    /// Tokens take several times the room of their text, which is too much to keep of a huge generated table.
    const MAX_BYTES: usize = 8 << 20;

    fn new(file: &Arc<SourceFile>) -> Self {
        let (mut reader, mut symbols) = (Reader::new(file.clone(), 0), Symbols::default());
        let (mut tokens, mut directives, mut slots) = (Vec::new(), Vec::new(), [Token::default(); 256]);
        loop {
            let (count, _) = reader.run(&mut slots, Flags::empty(), &mut symbols, |_| false);
            tokens.extend_from_slice(&slots[..count]);
            let mut token = reader.next(&mut symbols);
            tokens.push(token);
            if token.kind == Kind::End {
                tokens.shrink_to_fit();
                return Self { tokens, symbols, directives, open_comment: reader.open_comment() };
            }
            if !token.starts_directive() {
                continue;
            }
            directives.push(tokens.len() as u32 - 1);
            token = reader.next_in_line(&mut symbols);
            tokens.push(token);
            if token.symbol == sym::INCLUDE {
                tokens.extend(reader.header_name(&mut symbols));
            }
            while token.kind != Kind::End {
                token = reader.next_in_line(&mut symbols);
                tokens.push(token);
            }
        }
    }
}

/// The [`Lexer`](super::Lexer) that works on a recording.
pub struct Playback {
    recording: Arc<Recording>,
    /// Where the file starts in the source map.
    base: u32,
    at: usize,
    /// The compile's symbol for each of the recording's that [`Self::run`] has met.
    translations: Vec<Option<Symbol>>,
}

impl Playback {
    pub(super) fn new(recording: Arc<Recording>, base: u32, offset: u32) -> Self {
        let at = recording.tokens.partition_point(|token| token.span.start < offset - base);
        Self { recording, base, at, translations: Vec::new() }
    }

    pub fn forget_symbols(&mut self) {
        self.translations.clear();
    }

    pub fn offset(&self) -> u32 {
        self.base + self.peek().span.start
    }

    pub fn open_comment(&self) -> Option<Span> {
        self.recording.open_comment.map(|span| shift(span, self.base))
    }

    #[inline(always)]
    pub fn run(
        &mut self,
        slots: &mut [Token],
        flags: Flags,
        symbols: &mut Symbols,
        is_special: impl Fn(Symbol) -> bool,
    ) -> (usize, Option<Token>) {
        self.skip_to_token();
        let recording = &*self.recording;
        if self.translations.is_empty() {
            self.translations = vec![None; recording.symbols.count()];
        }
        let (translations, base) = (&mut self.translations[..], self.base);
        let (mut count, mut special) = (0, None);
        for (slot, recorded) in slots.iter_mut().zip(&recording.tokens[self.at..]) {
            if matches!(recorded.kind, Kind::Hash | Kind::End) {
                break;
            }
            let translate = || symbols.import(&recording.symbols, recorded.symbol);
            let symbol = *translations[recorded.symbol.index()].get_or_insert_with(translate);
            let token = Token { symbol, span: shift(recorded.span, base), ..*recorded };
            if is_special(symbol) {
                special = Some(token);
                break;
            }
            *slot = Token { flags: token.flags | flags, ..token };
            count += 1;
        }
        self.at += count + usize::from(special.is_some());
        (count, special)
    }

    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_to_token();
        self.next_in_line(symbols)
    }

    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        let symbol = symbols.import(&self.recording.symbols, token.symbol);
        Token { symbol, span: shift(token.span, self.base), ..token }
    }

    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        (self.peek().kind == Kind::HeaderName).then(|| self.next_in_line(symbols))
    }

    pub fn skip_to_token(&mut self) -> bool {
        self.at += usize::from(self.peek().kind == Kind::End && self.at + 1 < self.recording.tokens.len());
        self.peek().kind != Kind::End
    }

    pub fn skip_line(&mut self) {
        self.at += self.recording.tokens[self.at..].iter().take_while(|token| token.kind != Kind::End).count();
    }

    pub fn skip_to_directive(&mut self) -> Option<Span> {
        let Recording { tokens, directives, .. } = &*self.recording;
        let next = directives.get(directives.partition_point(|&hash| (hash as usize) < self.at));
        self.at = next.map_or(tokens.len() - 1, |&hash| hash as usize + 1);
        next.map(|&hash| shift(tokens[hash as usize].span, self.base))
    }

    fn peek(&self) -> Token {
        self.recording.tokens[self.at]
    }
}

#[inline]
fn shift(span: Span, base: u32) -> Span {
    Span { start: base + span.start, end: base + span.end }
}
