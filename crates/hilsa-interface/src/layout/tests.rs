use hilsa_core::{Majorness, Scalar, Span};

use super::*;

/// The offsets of `float; float3; float[2]; float; float2x3; float2; double3`, and the struct's size.
fn offsets(rule: LayoutRule) -> ([u32; 7], u32) {
    let mut layouts = Layouts::default();
    let float = layouts.scalar("float", Scalar::F32);
    let types = [
        float,
        layouts.vector(rule, "float3", Scalar::F32, 3),
        layouts.array(rule, float, Some(2)),
        float,
        layouts.matrix(rule, "float2x3", Scalar::F32, (2, 3), Majorness::Column),
        layouts.vector(rule, "float2", Scalar::F32, 2),
        layouts.vector(rule, "double3", Scalar::F64, 3),
    ];
    let mut cursor = Cursor::new(rule);
    let offsets = types.map(|ty| cursor.place(&layouts, ty));
    let member =
        |(layout, offset)| Some(Member { name: "".into(), layout, offset, kind: MemberKind::Field, span: Span::NONE });
    let whole = layouts.structure(rule, "", types.into_iter().zip(offsets).map(member).collect(), 0);
    assert!(layouts.is_regular(rule, whole));
    (offsets, layouts[whole].size)
}

#[test]
fn each_rule_gives_its_own_offsets() {
    assert_eq!(offsets(LayoutRule::Rows), ([0, 4, 16, 36, 48, 88, 96], 120));
    assert_eq!(offsets(LayoutRule::Natural), ([0, 4, 16, 24, 28, 52, 64], 88));
    assert_eq!(offsets(LayoutRule::Std140), ([0, 16, 32, 64, 80, 128, 160], 192));
    assert_eq!(offsets(LayoutRule::Std430), ([0, 16, 28, 36, 40, 64, 96], 128));
    assert_eq!(offsets(LayoutRule::RelaxedStd140), ([0, 4, 16, 48, 64, 112, 128], 160));
    assert_eq!(offsets(LayoutRule::RelaxedStd430), ([0, 4, 16, 24, 32, 56, 64], 96));
}

#[test]
fn a_row_of_a_column_major_matrix_is_scattered() {
    let mut layouts = Layouts::default();
    let matrix = layouts.matrix(LayoutRule::Rows, "float2x3", Scalar::F32, (2, 3), Majorness::Column);
    let (row, start) = layouts.part(layouts.view(matrix), 1).unwrap();
    assert_eq!((row, start), (View::Vector { scalar: Scalar::F32, lanes: 3, stride: 16 }, 4));
    assert_eq!(layouts.part(row, 2), Some((View::Scalar(Scalar::F32), 32)));
    assert_eq!([4, 8, 36, 40].map(|byte| layouts.holds_value(matrix, byte)), [true, false, true, false]);
}

#[test]
fn sizes_saturate() {
    let mut layouts = Layouts::default();
    let float = layouts.scalar("float", Scalar::F32);
    let huge = layouts.array(LayoutRule::Std140, float, Some(1 << 28));
    let larger = layouts.array(LayoutRule::Std140, huge, Some(2));
    assert_eq!((layouts[huge].size, layouts[larger].size), (u32::MAX, u32::MAX));
}
