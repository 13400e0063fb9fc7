//! Places the elements of DXIL signatures in rows of four components.
//!
//! Two stages link only if both place each element alike, so the result is DXC's to the component.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hilsa_core::{Code, Diagnostics, EntryId, VaryingId};

use super::grid::{Grid, Piece, SIGNATURE_ROWS};
use super::{Interpretation, PackedAt, SignaturePoint};
use crate::Interface;

/// Clip and cull distances together may touch no more rows than this.
const DISTANCE_ROWS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    /// In order of declaration, so that appending an element moves none.
    #[default]
    PrefixStable,
    /// `-pack-optimized`: as few rows as may be.
    Optimized,
}

/// Where each piece went, if there was room.
type Places = Vec<Option<PackedAt>>;

impl Interface {
    /// Sets `packed` on each of an entry point's varyings that has a row.
    pub fn pack_signatures(&mut self, entry: EntryId, packing: Packing, diagnostics: &mut Diagnostics) {
        let mut signatures: BTreeMap<_, (Vec<VaryingId>, Vec<Piece>)> = BTreeMap::new();
        for (id, varying) in self.varyings_of(entry) {
            if let (Some(element), Some(piece)) = (varying.element(), Piece::of(varying)) {
                let (ids, pieces) = signatures.entry((element.point, varying.stream)).or_default();
                ids.push(id);
                pieces.push(piece);
            }
        }
        for ((point, _), (ids, pieces)) in signatures {
            let places = match (point, packing) {
                (SignaturePoint::VertexIn, _) => one_after_another(&pieces),
                (SignaturePoint::PixelOut, _) => ids.iter().map(|&id| self.render_target(id)).collect(),
                (_, Packing::PrefixStable) => in_order(&pieces),
                (_, Packing::Optimized) => tightly(&pieces),
            };
            if let Some(first) = places.iter().position(Option::is_none) {
                let varying = &self[ids[first]];
                let room = match pieces[first].interpretation {
                    Interpretation::ClipCull => format!("clip and cull distances share {DISTANCE_ROWS} rows"),
                    _ => format!("it has {SIGNATURE_ROWS} rows"),
                };
                diagnostics.error(
                    Code::SignatureOverflow,
                    varying.span,
                    format!("`{}` does not fit in the signature: {room}", varying.name),
                );
            }
            ids.into_iter().zip(places).for_each(|(id, place)| self[id].packed = place);
        }
        let rows =
            self.rows_at(entry, SignaturePoint::MeshVertexOut) + self.rows_at(entry, SignaturePoint::MeshPrimitiveOut);
        if rows > SIGNATURE_ROWS {
            let message =
                format!("a mesh shader's vertex and primitive outputs share {SIGNATURE_ROWS} rows, but take {rows}");
            diagnostics.error(Code::SignatureOverflow, self[entry].span, message);
        }
    }

    /// The height of a packed signature.
    fn rows_at(&self, entry: EntryId, point: SignaturePoint) -> u32 {
        let members =
            self.varyings_of(entry).filter(|(_, it)| it.element().is_some_and(|element| element.point == point));
        members.filter_map(|(_, it)| Some(it.packed?.row + it.numeric()?.signature_size().0)).max().unwrap_or(0)
    }

    fn render_target(&self, id: VaryingId) -> Option<PackedAt> {
        self[id].element().map(|element| PackedAt { row: element.indices[0], column: 0 })
    }
}

fn one_after_another(pieces: &[Piece]) -> Places {
    let mut end: u32 = 0;
    let place = |piece: &Piece| {
        let row = end;
        end = end.saturating_add(piece.rows);
        (end <= SIGNATURE_ROWS).then_some(PackedAt { row, column: 0 })
    };
    pieces.iter().map(place).collect()
}

fn in_order(pieces: &[Piece]) -> Places {
    let (mut grid, mut distances) = (Grid::new(SIGNATURE_ROWS), ReservedDistances::new());
    let place = |&piece: &Piece| match piece.interpretation {
        Interpretation::ClipCull => distances.add(&mut grid, piece),
        _ => grid.add(piece, 0..SIGNATURE_ROWS),
    };
    pieces.iter().map(place).collect()
}

/// Whole rows kept for clip and cull distances, since more of those may follow.
struct ReservedDistances {
    contents: Grid,
    /// Where each row of `contents` lies in the signature.
    rows: Vec<u32>,
}

impl ReservedDistances {
    fn new() -> Self {
        Self { contents: Grid::new(DISTANCE_ROWS), rows: Vec::new() }
    }

    fn add(&mut self, signature: &mut Grid, piece: Piece) -> Option<PackedAt> {
        let at = self.contents.add(piece, 0..DISTANCE_ROWS)?;
        let missing = (at.row + piece.rows).saturating_sub(self.rows.len() as u32);
        if missing > 0 {
            let floor = self.rows.last().filter(|_| piece.rows > 1).map_or(0, |last| last + 1);
            let first = signature.add(Piece { rows: missing, columns: 4, ..piece }, floor..SIGNATURE_ROWS)?.row;
            self.rows.extend(first..first + missing);
        }
        let adjacent = piece.rows == 1 || self.rows[0] + 1 == self.rows[1];
        adjacent.then(|| PackedAt { row: self.rows[at.row as usize], ..at })
    }
}

/// The order in which optimised packing takes the pieces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    FullRows,
    TessFactorArrays,
    Arbitrary,
    System,
    Distances,
    Generated,
}

fn turn(piece: Piece) -> Turn {
    match piece.interpretation {
        Interpretation::Arbitrary | Interpretation::System if piece.columns == 4 => Turn::FullRows,
        Interpretation::TessFactor if piece.rows > 1 => Turn::TessFactorArrays,
        Interpretation::Arbitrary => Turn::Arbitrary,
        Interpretation::ClipCull => Turn::Distances,
        Interpretation::Generated => Turn::Generated,
        _ => Turn::System,
    }
}

fn tightly(pieces: &[Piece]) -> Places {
    let mut queue: Vec<_> = pieces.iter().copied().enumerate().collect();
    queue.sort_by_key(|&(_, piece)| (turn(piece), piece.interpolation, Reverse((piece.rows, piece.columns))));
    let (mut grid, mut places) = (Grid::new(SIGNATURE_ROWS), vec![None; pieces.len()]);
    for group in queue.chunk_by(|a, b| turn(a.1) == turn(b.1)) {
        let members: Vec<_> = group.iter().map(|&(_, piece)| piece).collect();
        let found = match turn(members[0]) {
            Turn::Distances if members.iter().any(|piece| piece.rows > 1) => in_adjacent_rows(&mut grid, &members),
            Turn::Distances => in_any_two_rows(&mut grid, &members),
            _ => grid.add_all(&members, 0..SIGNATURE_ROWS),
        };
        group.iter().zip(found).for_each(|(&(index, _), place)| places[index] = place);
    }
    places
}

fn in_adjacent_rows(grid: &mut Grid, pieces: &[Piece]) -> Places {
    let pairs = (0..=SIGNATURE_ROWS - DISTANCE_ROWS).map(|first| first..first + DISTANCE_ROWS);
    let mut roomy = pairs.filter(|rows| grid.clone().add_all(pieces, rows.clone()).iter().all(Option::is_some));
    let rows = roomy.next().unwrap_or(0..0);
    grid.add_all(pieces, rows)
}

/// Packs the pieces into two rows of their own, then moves each of those as one block into the signature.
fn in_any_two_rows(grid: &mut Grid, pieces: &[Piece]) -> Places {
    let apart = Grid::new(DISTANCE_ROWS).add_all(pieces, 0..DISTANCE_ROWS);
    let mut move_row = |row| {
        let members = || pieces.iter().zip(&apart).filter(|(_, at)| at.is_some_and(|at| at.row == row));
        let columns = members().map(|(piece, _)| piece.columns).sum();
        grid.add(Piece { columns, ..*members().next()?.0 }, 0..SIGNATURE_ROWS)
    };
    let blocks: Places = (0..DISTANCE_ROWS).map(&mut move_row).collect();
    let follow = |at: PackedAt| blocks[at.row as usize].map(|to| PackedAt { column: to.column + at.column, ..to });
    apart.iter().map(|at| at.and_then(follow)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Interpolation;

    fn piece(interpretation: Interpretation, rows: u32, columns: u8) -> Piece {
        Piece { interpretation, interpolation: Interpolation::Linear, is_16bit: false, rows, columns }
    }

    fn spell(places: Places) -> String {
        let one = |at: Option<PackedAt>| at.map_or("-".into(), |at| format!("{}.{}", at.row, at.column));
        places.into_iter().map(one).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn later_elements_fill_earlier_rows() {
        let pieces = [2, 3, 2, 1].map(|columns| piece(Interpretation::Arbitrary, 1, columns));
        assert_eq!(spell(in_order(&pieces)), "0.0 1.0 0.2 1.3");
        assert_eq!(spell(tightly(&pieces)), "1.0 0.0 1.2 0.3");
    }

    #[test]
    fn data_never_stands_right_of_a_system_value() {
        let pieces = [piece(Interpretation::System, 1, 1), piece(Interpretation::Arbitrary, 1, 1)];
        assert_eq!(spell(in_order(&pieces)), "0.0 1.0");
        assert_eq!(spell(tightly(&pieces)), "0.1 0.0");
    }

    #[test]
    fn distances_share_at_most_two_rows() {
        let distance = |columns| piece(Interpretation::ClipCull, 1, columns);
        let pieces = [distance(3), piece(Interpretation::Arbitrary, 1, 1), distance(3), distance(1), distance(2)];
        assert_eq!(spell(in_order(&pieces)), "0.0 1.0 2.0 0.3 -");
    }

    #[test]
    fn tessellation_factors_keep_to_the_right() {
        let factors = |rows| piece(Interpretation::TessFactor, rows, 1);
        let pieces = [factors(3), factors(1), piece(Interpretation::Arbitrary, 1, 3)];
        assert_eq!(spell(in_order(&pieces)), "0.3 3.0 0.0");
    }
}
