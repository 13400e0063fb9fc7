//! Flat storage addressed by typed 32-bit indices.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// A position in an [`Arena<T>`], stored with its top bit set so that `Option<Id<T>>` is four bytes too.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    const MARK: u32 = 1 << 31;

    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(NonZeroU32::new(index as u32 | Self::MARK).expect("a bit is set"), PhantomData)
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() & !Self::MARK) as usize
    }
}

// Written out because deriving would demand each trait of `T` as well.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Id<T> {}
impl<T> PartialEq for Id<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Eq for Id<T> {}
impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}
impl<T> Hash for Id<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.index())
    }
}

/// A vector whose items never move, so that its [`Id`]s stay valid.
#[derive(Debug)]
pub struct Arena<T>(Vec<T>);

/// A copy has some room, or adding to it would copy it again.
impl<T: Clone> Clone for Arena<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::with_capacity(2 * self.len());
        copy.extend_from_slice(&self.0);
        copy
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Arena<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Id<T> {
        let id = self.next_id();
        // A loop, so that the push knows that there is room.
        while self.0.len() == self.0.capacity() {
            self.grow();
        }
        self.0.push(item);
        id
    }

    /// Grows fourfold while that wastes little, since an arena that doubles copies as much as it ever holds.
    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        const MAX_SPARE_BYTES: usize = 1 << 20;
        self.0.reserve((3 * self.len()).min(MAX_SPARE_BYTES / size_of::<T>()).max(8));
    }

    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T])
    where
        T: Clone,
    {
        self.0.extend_from_slice(items);
    }

    /// The id that the next [`push`](Self::push) returns.
    pub fn next_id(&self) -> Id<T> {
        Id::new(self.0.len())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    /// Forgets all but the first `len` items. Their ids will be given out again.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + use<T> {
        (0..self.0.len()).map(Id::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> + ExactSizeIterator {
        self.ids().zip(&self.0)
    }

    pub fn values(&self) -> &[T] {
        &self.0
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// One `V` for each item that an [`Arena<K>`] held when the table was made.
#[derive(Clone, Debug)]
pub struct SideTable<K, V>(Vec<V>, PhantomData<fn() -> K>);

impl<K, V: Clone> SideTable<K, V> {
    pub fn new(arena: &Arena<K>, fill: V) -> Self {
        Self(vec![fill; arena.len()], PhantomData)
    }
}

impl<K, V> Index<Id<K>> for SideTable<K, V> {
    type Output = V;
    #[inline]
    fn index(&self, id: Id<K>) -> &V {
        &self.0[id.index()]
    }
}

impl<K, V> IndexMut<Id<K>> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, id: Id<K>) -> &mut V {
        &mut self.0[id.index()]
    }
}
