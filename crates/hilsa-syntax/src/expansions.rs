//! Where the tokens that macros produce come from.
//!
//! As in Clang, each expansion has a range of offsets of its own, above those of all files and as long as the macro's
//! definition. So a token of a macro's body has a span that no other has, and that leads both to the call and to the
//! place where the token is written.

use hilsa_core::Span;

use crate::limits;

/// No file reaches this offset.
const FIRST_OFFSET: u32 = limits::SOURCE_BYTES as u32 + 2;

/// Whether a span starts or ends with a token of a macro's body.
pub fn is_from_macro(span: Span) -> bool {
    span.start.max(span.end) >= FIRST_OFFSET
}

/// Whether an offset lies so far into those of the files, or into those of the expansions.
pub(crate) fn is_past_room(offset: u32, room: u32) -> bool {
    offset.checked_sub(FIRST_OFFSET).unwrap_or(offset) >= room
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expansion {
    start: u32,
    /// Where the macro's name stands in its `#define`.
    pub definition: u32,
    /// The macro's name where it is used, which may itself come from a macro.
    pub call: Span,
}

impl Expansion {
    /// The span that a token of the definition has in this expansion.
    #[inline]
    pub fn place(&self, token: Span) -> Span {
        if self.start == 0 {
            return self.call;
        }
        let moved = |offset: u32| offset - self.definition + self.start;
        Span { start: moved(token.start), end: moved(token.end) }
    }

    /// Where an offset of this expansion lies in the definition.
    pub fn spelling(&self, offset: u32) -> u32 {
        offset - self.start + self.definition
    }
}

#[derive(Debug, Default)]
pub(crate) struct Expansions {
    list: Vec<Expansion>,
    used: u32,
}

impl Expansions {
    /// Where the next expansion will start.
    pub fn next_offset(&self) -> u32 {
        FIRST_OFFSET + self.used
    }

    /// `definition` goes from the macro's name to the end of its body. Once the offsets have run out, tokens stand at
    /// the call.
    #[inline]
    pub fn add(&mut self, call: Span, definition: Span) -> Expansion {
        let mut expansion = Expansion { start: 0, definition: definition.start, call };
        let length = definition.end - definition.start;
        if length > 0 && self.next_offset().checked_add(length + 1).is_some() {
            expansion.start = self.next_offset();
            self.used += length + 1;
            self.list.push(expansion);
        }
        expansion
    }

    pub fn used(&self) -> u32 {
        self.used
    }

    pub fn leave_room(&mut self, room: u32) {
        self.used = self.used.max(room);
    }

    /// Those that were added after [`Self::leave_room`].
    pub fn after_room(&self, room: u32) -> Self {
        let first = self.list.partition_point(|it| !is_past_room(it.start, room));
        Self { list: self.list[first..].to_vec(), used: self.used }
    }

    /// Adds those of another compile, and finds their definitions in this one by `relocate`.
    pub fn append(&mut self, later: &Self, relocate: impl Fn(u32) -> u32) {
        self.list.extend(later.list.iter().map(|it| Expansion { definition: relocate(it.definition), ..*it }));
        self.used = later.used;
    }

    /// The expansion that holds an offset, then the one that holds its call, and so on outward.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = &Expansion> {
        let find = |offset: u32| {
            let later = (offset >= FIRST_OFFSET).then(|| self.list.partition_point(|it| it.start <= offset))?;
            self.list[..later].last()
        };
        std::iter::successors(find(offset), move |inner| find(inner.call.start))
    }

    /// The same range in a file: what a macro produced stands at its outermost call.
    pub fn in_file(&self, span: Span) -> Span {
        let start = self.around(span.start).last().map_or(span.start, |outermost| outermost.call.start);
        let end = self.around(span.end).last().map_or(span.end, |outermost| outermost.call.end);
        Span { start, end: end.max(start) }
    }
}
