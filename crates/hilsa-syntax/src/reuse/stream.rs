//! The preprocessor's whole output, read ahead and then handed on as the preprocessor itself would have.

use std::collections::VecDeque;

use hilsa_core::{Diagnostic, Diagnostics};

use crate::Preprocessor;
use crate::preprocess::{BATCH, Context};
use crate::token::Token;

#[derive(Clone, Default)]
pub(super) struct Stream {
    tokens: Vec<Token>,
    handed_on: usize,
    /// Each with the number of its batch. They wait for that, to keep their order among the checker's.
    warnings: VecDeque<(usize, Vec<Diagnostic>)>,
}

impl Stream {
    pub fn with_capacity(tokens: usize) -> Self {
        Self { tokens: Vec::with_capacity(tokens), ..Self::default() }
    }

    pub fn start_with(&mut self, start: &Self) {
        self.tokens.extend_from_slice(&start.tokens);
    }

    /// Reads to the end of a batch, and tells whether the preprocessor has more.
    pub fn read_batch(&mut self, preprocessor: &mut Preprocessor, cx: &mut Context) -> bool {
        let batch = self.tokens.len() / BATCH;
        let has_more = preprocessor.fill(&mut self.tokens, cx);
        if cx.diagnostics.error_count() == 0 && !cx.diagnostics.shown().is_empty() {
            self.warnings.push_back((batch, cx.diagnostics.take_warnings()));
        }
        has_more
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    /// Goes on with the batch that holds a token, and tells where that starts.
    pub fn seek(&mut self, position: usize) -> usize {
        self.handed_on = position - position % BATCH;
        self.handed_on
    }

    pub fn fill(&mut self, tokens: &mut Vec<Token>, diagnostics: &mut Diagnostics) {
        let (batch, end) = (self.handed_on / BATCH, self.tokens.len().min(self.handed_on + BATCH));
        // `End` follows `End`.
        tokens.extend_from_slice(&self.tokens[std::mem::replace(&mut self.handed_on, end).min(end - 1)..end]);
        let due = self.warnings.partition_point(|warnings| warnings.0 <= batch);
        self.warnings.drain(..due).for_each(|(_, warnings)| diagnostics.restore_warnings(warnings));
    }
}
