//! The scalars of a value that nothing has written, as runs, so that a large array costs no more than a scalar.

use std::fmt::Write;
use std::ops::Range;

use hilsa_core::Span;
use hilsa_ir::{Pool, Type, TypeId, Value};
use smallvec::{SmallVec, smallvec};

#[derive(Clone)]
pub(super) struct Gap {
    pub scalars: Range<u32>,
    /// The variable, and the scalar of it, that the first of them comes from.
    pub origin: (Value, u32),
    /// Where something was first computed from it, unless it has only been copied.
    pub computed_at: Option<Span>,
}

impl Gap {
    pub fn within(&self, bounds: &Range<u32>) -> Option<Self> {
        let scalars = self.scalars.start.max(bounds.start)..self.scalars.end.min(bounds.end);
        let skipped = if self.computed_at.is_some() { 0 } else { scalars.start - self.scalars.start };
        (!scalars.is_empty()).then(|| Self {
            scalars,
            origin: (self.origin.0, self.origin.1.saturating_add(skipped)),
            ..*self
        })
    }
}

/// More runs are forgotten, which bounds the work for each instruction.
const MAX_RUNS: usize = 16;

/// In order, and apart.
#[derive(Clone, Default)]
pub(super) struct Gaps(SmallVec<[Gap; 1]>);

impl Gaps {
    pub fn whole(gap: Gap) -> Self {
        if gap.scalars.is_empty() { Self::default() } else { Self(smallvec![gap]) }
    }

    pub fn iter(&self) -> impl Iterator<Item = Gap> {
        self.0.iter().cloned()
    }

    pub fn first(&self) -> Option<Gap> {
        self.iter().next()
    }

    pub fn push(&mut self, gap: Gap) {
        if self.0.len() < MAX_RUNS {
            self.0.push(gap);
        }
    }

    /// Adds the gaps of a part that starts at a scalar.
    pub fn append(&mut self, part: &Self, start: u32) {
        for gap in part.iter() {
            self.push(Gap {
                scalars: gap.scalars.start.saturating_add(start)..gap.scalars.end.saturating_add(start),
                ..gap
            });
        }
    }

    /// Those of the part that has these scalars.
    pub fn slice(&self, part: Range<u32>) -> Self {
        let moved = |gap: Gap| Gap { scalars: gap.scalars.start - part.start..gap.scalars.end - part.start, ..gap };
        Self(self.0.iter().filter_map(|gap| gap.within(&part)).map(moved).collect())
    }

    /// What is left when a part is replaced.
    pub fn with(&self, scalars: Range<u32>, part: &Self) -> Self {
        let mut whole = self.slice(0..scalars.start);
        whole.append(part, scalars.start);
        whole.append(&self.slice(scalars.end..u32::MAX), scalars.end);
        whole
    }
}

pub(super) fn part_scalars(pool: &Pool, whole: TypeId, index: u32) -> Range<u32> {
    let size = pool.scalar_count(pool.part(whole, index));
    let start = match pool.ty(whole) {
        Type::Struct(_) => {
            (0..index).map(|earlier| pool.scalar_count(pool.part(whole, earlier))).fold(0, u32::saturating_add)
        }
        _ => index.saturating_mul(size),
    };
    start..start.saturating_add(size)
}

/// What follows a variable's name to reach one of its scalars, such as `.lights[2].z`.
pub(super) fn path_to(pool: &Pool, mut ty: TypeId, mut scalar: u32) -> String {
    let mut path = String::new();
    while let Some((index, part)) = (0..pool.part_count(ty).unwrap_or(0))
        .map(|index| (index, part_scalars(pool, ty, index)))
        .find(|(_, part)| part.contains(&scalar))
    {
        _ = match pool.ty(ty) {
            Type::Struct(id) if pool.structs[id].fields[index as usize].name.is_empty() => Ok(()),
            Type::Struct(id) => write!(path, ".{}", pool.structs[id].fields[index as usize].name),
            _ if ty.is_vector() => write!(path, ".{}", ['x', 'y', 'z', 'w'][index as usize]),
            _ => write!(path, "[{index}]"),
        };
        (ty, scalar) = (pool.part(ty, index), scalar - part.start);
    }
    path
}
