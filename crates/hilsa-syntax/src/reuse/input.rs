//! The tokens of a compile, with what is worked out from each while it is fresh in the processor's cache.

use super::outline::Survey;
use super::stream::Stream;
use crate::Preprocessor;
use crate::digest::Coder;
use crate::preprocess::Context;
use crate::token::Flags;

/// A larger source is not worth the memory.
const MAX_TOKENS: usize = 1 << 21;
/// Enough for a large engine's headers. Room that stays unused is never touched.
const EXPECTED_TOKENS: usize = 1 << 17;

/// The compile must start over without a cache.
pub(super) struct CannotShare;

#[derive(Clone)]
pub(super) struct Input {
    pub stream: Stream,
    pub codes: Vec<[u8; 8]>,
    pub survey: Survey,
    coder: Coder,
}

impl Input {
    pub fn new() -> Self {
        let (stream, codes) = (Stream::with_capacity(EXPECTED_TOKENS), Vec::with_capacity(EXPECTED_TOKENS));
        Self { stream, codes, survey: Survey::default(), coder: Coder::default() }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Like cloning into an empty one, but keeps its room.
    pub fn start_with(&mut self, start: &Self) {
        self.stream.start_with(&start.stream);
        self.codes.extend_from_slice(&start.codes);
        (self.survey, self.coder) = (start.survey.clone(), start.coder.clone());
    }

    /// Runs the preprocessor until it stops. It fails after an error, or if the tokens are too many to keep.
    pub fn read(&mut self, preprocessor: &mut Preprocessor, cx: &mut Context) -> Result<(), CannotShare> {
        loop {
            let has_more = self.stream.read_batch(preprocessor, cx);
            let tokens = self.stream.tokens();
            if cx.diagnostics.error_count() > 0 || tokens.len() > MAX_TOKENS {
                return Err(CannotShare);
            }
            let fresh = &tokens[self.codes.len()..];
            self.codes.extend(self.coder.codes(fresh, cx.symbols, |flags| flags - Flags::AFTER_SPACE));
            self.survey.advance(tokens, cx.symbols);
            if !has_more {
                return Ok(());
            }
        }
    }
}
