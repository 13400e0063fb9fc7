//! The rows of a DXIL signature, and which elements may share one.

use std::ops::Range;

use super::{Interpolation, Interpretation, PackedAt, Varying};

pub(super) const SIGNATURE_ROWS: u32 = 32;
const COLUMNS: u8 = 4;

/// What matters of an element for its place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub interpretation: Interpretation,
    pub interpolation: Interpolation,
    pub is_16bit: bool,
    pub rows: u32,
    pub columns: u8,
}

impl Piece {
    /// `None` if the varying takes no row.
    pub fn of(varying: &Varying) -> Option<Self> {
        let (interpretation, ty) = (varying.element()?.interpretation, varying.numeric()?);
        let ((rows, columns), is_16bit) = (ty.signature_size(), ty.scalar.bits() == 16);
        let piece = Self { interpretation, interpolation: varying.interpolation, is_16bit, rows, columns };
        interpretation.is_packed().then_some(piece)
    }

    /// Within a row, ranks never fall from left to right.
    fn rank(self) -> u8 {
        match self.interpretation {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    /// An array of tessellation factors keeps to the last column, leaving the others to data.
    fn first_column(self) -> u8 {
        if self.interpretation == Interpretation::TessFactor && self.rows > 1 { COLUMNS - self.columns } else { 0 }
    }

    /// Whether its row `index` continues an array from above, and on below.
    fn links(self, index: u32) -> [bool; 2] {
        [index > 0, index + 1 < self.rows]
    }

    /// Whether the hardware needs its rows to be indexed exactly as it is itself.
    fn fixes_links(self) -> bool {
        matches!(self.interpretation, Interpretation::System | Interpretation::Generated | Interpretation::TessFactor)
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of what stands in each column.
    ranks: [Option<u8>; COLUMNS as usize],
    /// The interpolation and width that all its elements share.
    format: Option<(Interpolation, bool)>,
    /// See [`Piece::links`].
    links: [bool; 2],
    links_are_fixed: bool,
}

impl Row {
    fn joined_links(self, links: [bool; 2]) -> [bool; 2] {
        [self.links[0] || links[0], self.links[1] || links[1]]
    }

    fn admits(self, piece: Piece, index: u32, column: u8) -> bool {
        let joined = self.joined_links(piece.links(index));
        let (left, rest) = self.ranks.split_at(column.into());
        let (own, right) = rest.split_at(piece.columns.into());
        own.iter().all(Option::is_none)
            && left.iter().flatten().all(|&rank| rank <= piece.rank())
            && right.iter().flatten().all(|&rank| rank >= piece.rank())
            && self.format.is_none_or(|format| format == (piece.interpolation, piece.is_16bit))
            && (!self.links_are_fixed || joined == self.links)
            && (!piece.fixes_links() || joined == piece.links(index))
    }

    fn insert(&mut self, piece: Piece, index: u32, column: u8) {
        self.ranks[column.into()..][..piece.columns.into()].fill(Some(piece.rank()));
        self.format = Some((piece.interpolation, piece.is_16bit));
        self.links = self.joined_links(piece.links(index));
        self.links_are_fixed |= piece.fixes_links();
    }
}

#[derive(Clone)]
pub(super) struct Grid(Vec<Row>);

impl Grid {
    pub fn new(rows: u32) -> Self {
        Self(vec![Row::default(); rows as usize])
    }

    /// Puts a piece in the topmost, then leftmost, place within `rows` that admits it.
    pub fn add(&mut self, piece: Piece, rows: Range<u32>) -> Option<PackedAt> {
        let columns = piece.first_column()..=COLUMNS - piece.columns;
        let starts = rows.start..=rows.end.checked_sub(piece.rows)?;
        let at = (starts.flat_map(|row| columns.clone().map(move |column| PackedAt { row, column }))).find(|at| {
            (0..piece.rows).all(|index| self.0[(at.row + index) as usize].admits(piece, index, at.column))
        })?;
        (0..piece.rows).for_each(|index| self.0[(at.row + index) as usize].insert(piece, index, at.column));
        Some(at)
    }

    pub fn add_all(&mut self, pieces: &[Piece], rows: Range<u32>) -> Vec<Option<PackedAt>> {
        pieces.iter().map(|&piece| self.add(piece, rows.clone())).collect()
    }
}
