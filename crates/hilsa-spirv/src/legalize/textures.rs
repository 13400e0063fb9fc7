//! The texture operations that take more than one SPIR-V instruction.

use hilsa_core::op::{BinaryOp, CompareOp, TextureOp, TextureOperands as With};
use hilsa_core::{Number, Scalar};
use hilsa_ir::{Builder, Global, GlobalId, Op, Space, TextureArgs, TypeId, Value, Values};

/// The standard sample positions in sixteenths of a pixel. Those for `n` samples start at index `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// Vulkan cannot be asked, so this assumes the standard pattern. Past the last sample it gives zero.
pub(super) fn sample_position(b: &mut Builder, args: &TextureArgs, table: &mut Option<GlobalId>) -> Value {
    let table = *table.get_or_insert_with(|| declare_sample_positions(b));
    let count = b.texture(TextureOp::Samples, TypeId::U32, &TextureArgs::new(args.texture));
    let sample = b.convert(args.get(With::SAMPLE).expect("a sample"), Scalar::U32);
    // More than sixteen samples have no standard pattern.
    let start = b.binary_int(BinaryOp::And, count, 31);
    let (exists, index, none) =
        (b.compare(CompareOp::Lt, sample, start), b.binary(BinaryOp::Add, start, sample), b.u32(0));
    let (index, table) = (b.select(exists, index, none), b.global(table));
    let pointer = b.access(table, index);
    b.load(pointer)
}

fn declare_sample_positions(b: &mut Builder) -> GlobalId {
    let (pool, position) = (&mut *b.pool, TypeId::vector(Scalar::F32, 2));
    let positions = SAMPLE_POSITIONS.map(|sixteenths| {
        let lanes = sixteenths.map(|lane| pool.number(Number::float(Scalar::F32, f64::from(lane) / 16.0)));
        pool.composite(position, &lanes)
    });
    let ty = pool.array(position, positions.len() as u32);
    let initializer = Some(pool.composite(ty, &positions));
    pool.globals.push(Global {
        name: "sample.positions".into(),
        space: Space::Constant,
        ty,
        initializer,
        span: b.location.span,
    })
}

/// One gather for each offset, each giving one lane. The status is the first that is not resident.
pub(super) fn separate_gathers(b: &mut Builder, component: u8, ty: TypeId, args: TextureArgs) -> Value {
    let offsets = b.parts(args.get(With::OFFSETS).expect("four offsets"));
    let texels = if args.wants_status { b.pool.part(ty, 0) } else { ty };
    let (mut lanes, mut status) = (Values::new(), None);
    for (lane, offset) in (0..).zip(offsets) {
        let one = args.with(With::OFFSETS, None).with(With::OFFSET, offset);
        let mut gathered = b.texture(TextureOp::Gather(component), texels, &one);
        if args.wants_status {
            let own = b.extract(gathered, 1);
            status = Some(status.map_or(own, |earlier| {
                let was_resident = b.emit(Op::IsResident, TypeId::BOOL, &[earlier]);
                b.select(was_resident, own, earlier)
            }));
            gathered = b.extract(gathered, 0);
        }
        lanes.push(b.extract(gathered, lane));
    }
    let gathered = b.vector(&lanes);
    status.map_or(gathered, |status| b.construct(ty, &[gathered, status]))
}

pub(super) fn with_added_offset(b: &mut Builder, op: TextureOp, ty: TypeId, args: TextureArgs) -> Value {
    let [coordinate, offset] = [With::COORDINATE, With::OFFSET].map(|which| args.get(which).expect("the load has it"));
    let coordinate_type = b.type_of(coordinate);
    let mut parts = Values::from_slice(&[b.convert(offset, coordinate_type.component())]);
    // An array's layer is not moved.
    if b.type_of(offset).lanes() < coordinate_type.lanes() {
        parts.push(b.zero(TypeId::scalar(coordinate_type.component())));
    }
    let offset = b.vector(&parts);
    let moved = args.with(With::COORDINATE, b.binary(BinaryOp::Add, coordinate, offset)).with(With::OFFSET, None);
    let (present, operands) = moved.encode();
    b.emit(Op::Texture(op, present), ty, &operands)
}
