//! The preprocessor's whole output, read ahead and then handed on as the preprocessor itself would have.

use std::collections::VecDeque;

use hilsa_core::{Diagnostic, Diagnostics};

use crate::preprocess::Context;
use crate::token::{Kind, Token};
use crate::{Preprocessor, Symbols};

/// A larger source is not worth the memory.
const MAX_TOKENS: usize = 1 << 21;
/// Enough for a large engine's headers. Room that stays unused is never touched.
const EXPECTED_TOKENS: usize = 1 << 17;

pub(super) struct Stream {
    tokens: Vec<Token>,
    handed_on: usize,
    /// Where each batch ends, and its warnings. They wait for the batch, to keep their order among the checker's.
    batches: VecDeque<(usize, Vec<Diagnostic>)>,
}

impl Stream {
    pub fn read(preprocessor: &mut Preprocessor, symbols: &mut Symbols, diagnostics: &mut Diagnostics) -> Option<Self> {
        let (mut tokens, mut batches) = (Vec::<Token>::with_capacity(EXPECTED_TOKENS), VecDeque::new());
        while tokens.last().is_none_or(|token| token.kind != Kind::End) {
            preprocessor.fill(&mut tokens, &mut Context { symbols, diagnostics });
            if diagnostics.error_count() > 0 || tokens.len() > MAX_TOKENS {
                return None;
            }
            batches.push_back((tokens.len(), diagnostics.take_warnings()));
        }
        Some(Self { tokens, handed_on: 0, batches })
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn has_warnings(&self) -> bool {
        self.batches.iter().any(|batch| !batch.1.is_empty())
    }

    pub fn fill(&mut self, tokens: &mut Vec<Token>, diagnostics: &mut Diagnostics) {
        let Some((end, warnings)) = self.batches.pop_front() else { return tokens.extend(self.tokens.last()) };
        tokens.extend_from_slice(&self.tokens[std::mem::replace(&mut self.handed_on, end)..end]);
        diagnostics.restore_warnings(warnings);
    }
}
