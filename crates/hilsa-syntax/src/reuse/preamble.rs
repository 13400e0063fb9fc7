//! Shares the header that many shaders include before anything else, as a precompiled header would.
//!
//! A header is recorded when compiles keep reading it. That compile checks all of its tokens, and leaves a
//! checkpoint. Later ones start from there.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::input::{CannotShare, Input};
use crate::preprocess::{Context, Inclusion};
use crate::token::Kind;
use crate::{Digest, Preprocessor, Symbols};

/// Of all preambles together. With its checkpoint, a token takes about 100 bytes.
const MAX_TOKENS: usize = 1 << 18;
const MAX_PREAMBLES: usize = 16;
const MAX_LEADING_HEADERS: usize = 8;
/// Many headers are read just twice, and recording one takes about as long as reading it.
const MIN_MISSES: u32 = 3;
const MIN_MISSES_OF_VARIANT: u32 = 2;
const MAX_COUNTS: usize = 2048;

/// The preambles of a cache, for any number of threads. `T` is the checker's state after one.
pub struct Preambles<T>(Mutex<Store<T>>);

struct Store<T> {
    /// The last to be used comes first.
    preambles: VecDeque<Arc<Preamble<T>>>,
    /// How many compiles have entered each header, and how many have found no preamble under each key.
    counts: FxHashMap<Digest, u32>,
}

pub struct Preamble<T> {
    /// Stands for the settings and the header itself, but not for those that it includes.
    key: Digest,
    inclusion: Inclusion,
    input: Input,
    symbols: Symbols,
    is_claimed: AtomicBool,
    /// Its symbols extend the preamble's own.
    checked: OnceLock<(Symbols, T)>,
}

/// A compile's use of a preamble.
pub struct Start<T> {
    preamble: Arc<Preamble<T>>,
    /// Whether the compile has the symbols of the checkpoint.
    is_checked: bool,
}

impl<T> Default for Preambles<T> {
    fn default() -> Self {
        Self(Mutex::new(Store { preambles: VecDeque::new(), counts: FxHashMap::default() }))
    }
}

impl<T> Preambles<T> {
    /// Reads the start of a compile into an empty `input`.
    pub(super) fn read(
        &self,
        settings: Digest,
        input: &mut Input,
        preprocessor: &mut Preprocessor,
        cx: &mut Context,
    ) -> Result<Option<Start<T>>, CannotShare> {
        // Each header that is passed over leads to the next, inside it or after it.
        for _ in 0..MAX_LEADING_HEADERS {
            let Some(header) = preprocessor.enter_leading_header(cx) else { break };
            // The context takes a pass over the header, which is not worth it the first time.
            let is_known = self.store().count(header) > 1;
            let Some(context) = is_known.then(|| preprocessor.leading_context(cx)).flatten() else { continue };
            let key = settings.then(header).then(context);
            let candidates = Vec::from_iter(self.store().preambles.iter().filter(|it| it.key == key).cloned());
            let fits = |it: &&Arc<Preamble<T>>| preprocessor.would_repeat(&it.inclusion, &it.symbols, cx.symbols);
            if let Some(preamble) = candidates.iter().find(fits) {
                return Ok(Some(self.repeat(preamble.clone(), input, preprocessor, cx)));
            }
            // Another variant of the header tells which macros matter, and so which compiles would share a new one.
            let (variant, least) = match candidates.first() {
                Some(other) => {
                    let macros = preprocessor.outer_macros(&other.inclusion, &other.symbols, cx.symbols);
                    (key.then(macros), MIN_MISSES_OF_VARIANT)
                }
                None => (key, MIN_MISSES),
            };
            // Recording ever more seldom wastes little on a header that each compile changes.
            let misses = self.store().count(variant);
            if misses.is_multiple_of(least) && (misses / least).is_power_of_two() {
                let recorded = self.record(key, input, preprocessor, cx)?;
                return Ok(recorded.map(|preamble| Start { preamble, is_checked: false }));
            }
        }
        Ok(None)
    }

    fn repeat(
        &self,
        preamble: Arc<Preamble<T>>,
        input: &mut Input,
        preprocessor: &mut Preprocessor,
        cx: &mut Context,
    ) -> Start<T> {
        let checked = preamble.checked.get();
        let symbols = checked.map_or(&preamble.symbols, |checked| &checked.0);
        preprocessor.repeat(&preamble.inclusion, preamble.input.len(), symbols.clone(), cx);
        input.start_with(&preamble.input);
        self.store().put_first(preamble.clone());
        Start { is_checked: checked.is_some(), preamble }
    }

    fn record(
        &self,
        key: Digest,
        input: &mut Input,
        preprocessor: &mut Preprocessor,
        cx: &mut Context,
    ) -> Result<Option<Arc<Preamble<T>>>, CannotShare> {
        let mut outcome = Err(CannotShare);
        let inclusion = preprocessor.record_header(cx, |preprocessor, cx| outcome = input.read(preprocessor, cx));
        outcome?;
        match (inclusion, input.stream.tokens().last()) {
            // It may be a macro, whose arguments follow the header.
            (_, Some(last)) if last.kind == Kind::Word => Err(CannotShare),
            (Some(inclusion), Some(_)) if !input.stream.has_warnings() => {
                let (input, symbols, (is_claimed, checked)) = (input.clone(), cx.symbols.clone(), Default::default());
                let preamble = Arc::new(Preamble { key, inclusion, input, symbols, is_claimed, checked });
                self.store().put_first(preamble.clone());
                Ok(Some(preamble))
            }
            _ => Ok(None),
        }
    }

    fn store(&self) -> MutexGuard<'_, Store<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Store<T> {
    fn count(&mut self, key: Digest) -> u32 {
        if self.counts.len() == MAX_COUNTS {
            self.counts.clear();
        }
        *self.counts.entry(key).and_modify(|count| *count = count.saturating_add(1)).or_insert(1)
    }

    fn put_first(&mut self, preamble: Arc<Preamble<T>>) {
        self.preambles.retain(|other| !Arc::ptr_eq(other, &preamble));
        self.preambles.push_front(preamble);
        self.preambles.truncate(MAX_PREAMBLES);
        while self.preambles.iter().map(|it| it.input.len()).sum::<usize>() > MAX_TOKENS {
            self.preambles.pop_back();
        }
    }
}

impl<T> Start<T> {
    pub(super) fn has_pragmas(&self) -> bool {
        self.preamble.inclusion.has_pragmas()
    }

    /// The state to go on from.
    pub fn checkpoint(&self) -> Option<&T> {
        self.preamble.checked.get().filter(|_| self.is_checked).map(|checked| &checked.1)
    }

    /// For only one compile, how many tokens it is to check before it calls [`Self::keep`].
    pub fn claim(&self) -> Option<usize> {
        let tokens = self.preamble.input.stream.tokens();
        // A `;` after a block or a body is no item.
        let last = tokens.iter().rposition(|token| token.kind != Kind::Semicolon)?;
        (!self.preamble.is_claimed.swap(true, Ordering::Relaxed)).then_some(last + 1)
    }

    /// Whether an item that ends before this token is complete whatever follows the preamble.
    pub fn is_boundary(&self, position: usize) -> bool {
        let last = position.checked_sub(1).and_then(|last| self.preamble.input.stream.tokens().get(last));
        last.is_some_and(|token| matches!(token.kind, Kind::Semicolon | Kind::CloseBrace))
    }

    pub fn keep(&self, symbols: Symbols, checkpoint: T) {
        _ = self.preamble.checked.set((symbols, checkpoint));
    }
}
