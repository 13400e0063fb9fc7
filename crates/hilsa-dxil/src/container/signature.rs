//! The parts that list a signature: ISG1, OSG1 and PSG1.

use hilsa_core::{Scalar, Stage};
use hilsa_interface::{Domain, StageSettings, SystemValue};

use super::{Fields, Strings};
use crate::program::{Entry, Program};
use crate::signature::{Element, Side};
use crate::validator::Validator;

const HEADER_BYTES: u32 = 8;
const RECORD_WORDS: usize = 8;

/// Direct3D's number for a component type, which unlike DXIL's has no Boolean.
pub(super) fn register_type(scalar: Scalar) -> u8 {
    [1, 5, 5, 2, 8, 4, 4, 1, 7, 6, 6, 3, 9][scalar as usize]
}

/// Direct3D's number for the system value in one row of an element.
fn system_value(value: Option<SystemValue>, domain: Option<Domain>, row: u32) -> u32 {
    use SystemValue::*;
    const NUMBERS: [(SystemValue, u32); 20] = [
        (Position, 1),
        (ClipDistance, 2),
        (CullDistance, 3),
        (RenderTargetArrayIndex, 4),
        (ViewportArrayIndex, 5),
        (VertexId, 6),
        (PrimitiveId, 7),
        (InstanceId, 8),
        (IsFrontFace, 9),
        (SampleIndex, 10),
        (Barycentrics, 23),
        (ShadingRate, 24),
        (CullPrimitive, 25),
        (Target, 64),
        (Depth, 65),
        (Coverage, 66),
        (DepthGreaterEqual, 67),
        (DepthLessEqual, 68),
        (StencilRef, 69),
        (InnerCoverage, 70),
    ];
    match (value, domain) {
        (Some(TessFactor), Some(Domain::Quad)) => 11,
        (Some(InsideTessFactor), Some(Domain::Quad)) => 12,
        (Some(TessFactor), Some(Domain::Triangle)) => 13,
        (Some(InsideTessFactor), Some(Domain::Triangle)) => 14,
        // A line's density, then its detail.
        (Some(TessFactor), Some(Domain::Isoline)) => 16 - row.min(1),
        _ => NUMBERS.iter().find(|known| Some(known.0) == value).map_or(0, |known| known.1),
    }
}

pub(super) fn part(program: &Program, entry: &Entry, side: Side) -> Vec<u8> {
    // Validator 1.6 shares only the names of system values, and does not pad the part.
    let is_compact = program.validator() >= Validator::V1_7;
    let elements = entry.signatures.list(side);
    let is_input = side == Side::Input || side == Side::Shared && entry.point.stage == Stage::Domain;
    let domain = match &entry.point.settings {
        StageSettings::Hull(hull) => Some(hull.domain),
        StageSettings::Domain(domain) => Some(domain.domain),
        _ => None,
    };
    let count: u32 = elements.iter().map(Element::rows).sum();
    let (names_start, mut names) = (HEADER_BYTES + count * 4 * RECORD_WORDS as u32, Strings::default());
    let mut records: Vec<[u32; RECORD_WORDS]> = Vec::new();
    for element in elements {
        let is_shared = is_compact || element.system_value.is_some();
        let name = names_start + if is_shared { names.insert(element.name) } else { names.push(element.name) };
        let (all, used) = (element.all_columns() << element.first_column(), element.used << element.first_column());
        let masks = u32::from_le_bytes([all, if is_input { used } else { !used & 0b1111 }, 0, 0]);
        let precision = match element.scalar {
            _ if program.dialect.native_16bit => 0,
            Scalar::MinF16 => 1,
            Scalar::MinI16 => 4,
            Scalar::MinU16 => 5,
            _ => 0,
        };
        records.extend((0..).zip(element.indices).map(|(row, &index)| {
            let (value, ty) = (system_value(element.system_value, domain, row), register_type(element.scalar).into());
            let register = element.packed.map_or(u32::MAX, |at| at.row + row);
            [element.varying.stream.into(), name, index, value, ty, register, masks, precision]
        }));
    }
    sort_like_dxc(&mut records, |&[stream, name, _, _, _, register, ..]| (stream, register, name));
    let mut out = Vec::new();
    out.words([count, HEADER_BYTES].into_iter().chain(records.into_iter().flatten()));
    out.extend(names.bytes);
    if is_compact {
        out.align();
    }
    out
}

/// The validator compares these parts byte for byte, and orders equal keys as its C++ library's `sort` happens to:
/// partitions around a median of three until at most 16 items are left, and then a stable sort.
fn sort_like_dxc<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    partition(items, key);
    items.sort_by_key(key);
}

fn partition<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    if items.len() <= 16 {
        return;
    }
    let [a, b, c] = [1, items.len() / 2, items.len() - 1];
    let is_less = |x: usize, y: usize| key(&items[x]) < key(&items[y]);
    let median = match (is_less(a, b), is_less(b, c), is_less(a, c)) {
        (true, true, _) | (false, false, false) => b,
        (true, false, true) | (false, true, false) => c,
        (true, false, false) | (false, _, true) => a,
    };
    items.swap(0, median);
    let (pivot, mut low, mut high) = (key(&items[0]), 0, items.len());
    loop {
        low += 1 + items[low + 1..].iter().take_while(|item| key(item) < pivot).count();
        high -= 1 + items[..high].iter().rev().take_while(|item| pivot < key(item)).count();
        if low >= high {
            break;
        }
        items.swap(low, high);
    }
    let (below, above) = items.split_at_mut(low);
    partition(below, key);
    partition(above, key);
}
