//! Runs of neighbouring nodes.

use std::fmt;
use std::iter::Map;
use std::ops::Range;

use hilsa_core::Id;

/// Nodes that lie next to each other in their arena. It iterates over their ids.
pub struct List<T> {
    first: Id<T>,
    len: u32,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self::new(Id::new(0), 0);

    pub const fn new(first: Id<T>, len: usize) -> Self {
        Self { first, len: len as u32 }
    }

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn get(self, index: usize) -> Option<Id<T>> {
        (index < self.len()).then(|| Id::new(self.first.index() + index))
    }

    pub fn first(self) -> Option<Id<T>> {
        self.get(0)
    }

    pub fn last(self) -> Option<Id<T>> {
        self.iter().next_back()
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + Clone {
        self.range().map(Id::new)
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.first.index()..self.first.index() + self.len()
    }
}

impl<T> IntoIterator for List<T> {
    type Item = Id<T>;
    type IntoIter = Map<Range<usize>, fn(usize) -> Id<T>>;
    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.range().map(Id::new)
    }
}

// Written out because deriving would demand each trait of `T` as well.
impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for List<T> {}
impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}
impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:?}", self.range())
    }
}
