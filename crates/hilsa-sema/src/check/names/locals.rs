//! The names declared in the open blocks of function bodies.
//!
//! They are the most numerous and the shortest-lived, so they lie on a stack rather than in a table. All blocks of
//! one body share a scope; a body that is checked in the middle of another has its own.

use hilsa_syntax::Symbol;

use super::{Binding, ScopeId};

#[derive(Clone)]
struct Entry {
    symbol: Symbol,
    body: ScopeId,
    /// The position of the entry that it hides, plus one.
    hides: u32,
    binding: Binding,
}

#[derive(Clone, Default)]
pub struct Locals {
    entries: Vec<Entry>,
    /// By symbol, the position of its latest entry plus one.
    latest: Vec<u32>,
    /// Where the entries of the innermost block begin.
    block_start: usize,
}

/// What [`Locals::close_block`] needs to return to the block around.
#[derive(Clone, Copy)]
pub struct OuterBlock(usize);

impl Locals {
    pub fn open_block(&mut self) -> OuterBlock {
        OuterBlock(std::mem::replace(&mut self.block_start, self.entries.len()))
    }

    pub fn close_block(&mut self, outer: OuterBlock) {
        for entry in self.entries[self.block_start..].iter().rev() {
            self.latest[entry.symbol.index()] = entry.hides;
        }
        self.entries.truncate(self.block_start);
        self.block_start = outer.0;
    }

    #[inline(always)]
    pub fn bind(&mut self, body: ScopeId, symbol: Symbol, binding: Binding) -> &mut Binding {
        if self.latest.len() <= symbol.index() {
            self.latest.resize((symbol.index() + 1).next_power_of_two(), 0);
        }
        let position = self.entries.len();
        let hides = std::mem::replace(&mut self.latest[symbol.index()], position as u32 + 1);
        self.entries.push(Entry { symbol, body, hides, binding });
        &mut self.entries[position].binding
    }

    #[inline]
    fn positions(&self, symbol: Symbol) -> impl Iterator<Item = usize> {
        let position = |link: u32| (link as usize).checked_sub(1);
        let latest = self.latest.get(symbol.index()).copied().and_then(position);
        std::iter::successors(latest, move |&at| position(self.entries[at].hides))
    }

    /// What the open blocks of a body bind a name to, innermost first.
    #[inline]
    pub fn visible(&self, body: ScopeId, symbol: Symbol) -> impl Iterator<Item = &Binding> {
        self.positions(symbol)
            .map(|at| &self.entries[at])
            .filter(move |entry| entry.body == body)
            .map(|entry| &entry.binding)
    }

    /// The last binding of the name in any open block, with the body of that block.
    #[inline]
    pub fn latest(&self, symbol: Symbol) -> Option<(ScopeId, &Binding)> {
        self.positions(symbol).next().map(|at| (self.entries[at].body, &self.entries[at].binding))
    }

    #[inline]
    pub fn in_innermost_block(&self, symbol: Symbol) -> Option<&Binding> {
        self.positions(symbol).next().filter(|&at| at >= self.block_start).map(|at| &self.entries[at].binding)
    }

    pub fn symbols(&self) -> impl Iterator<Item = (ScopeId, Symbol)> {
        self.entries.iter().map(|entry| (entry.body, entry.symbol))
    }
}
