//! Constant buffers, which are read a row at a time, and raw ones, which move four scalars or a long vector at once.

use hilsa_core::op::AtomicOp;
use hilsa_core::{ResourceKind, Scalar};
use hilsa_interface::{Interface, ROW_BYTES, Resource, View};
use hilsa_ir::{Builder, TypeId, Value, Values};
use smallvec::{SmallVec, smallvec};

use super::call::{Args, call, padded, perform, unused};
use super::memory::{Index, Path};
use super::offset::Offset;
use super::{Legalizer, bits, texture};
use crate::ops::DxOp;
use crate::resources::data_bytes;

/// Something laid out in a buffer.
#[derive(Clone)]
pub(super) struct Buffer {
    handle: Value,
    /// The element of a structured buffer.
    element: Option<Index>,
    start: Offset,
    view: View,
}

/// Adjacent scalars of one type in a raw buffer, or one long vector.
struct Run {
    ty: TypeId,
    offset: Offset,
    /// The position of each among the scalars of the whole access.
    members: SmallVec<[usize; 4]>,
}

impl Buffer {
    pub fn bytes(b: &mut Builder, handle: Value, offset: Value, ty: TypeId) -> Self {
        let (scalar, mut start) = (ty.component(), Offset::default());
        start.add(b.as_number(offset).map_or(Index::Dynamic(offset), |known| Index::Fixed(known.bits() as u32)), 1);
        let vector = View::Vector { scalar, lanes: ty.lanes(), stride: scalar.bytes() };
        Self { handle, element: None, start, view: if ty.is_scalar() { View::Scalar(scalar) } else { vector } }
    }

    /// Takes the index of a structured buffer's element off `path`.
    pub fn laid_out(interface: &Interface, resource: &Resource, handle: Value, path: &mut Path) -> Self {
        let (element, view) = match interface.layouts.view(resource.layout().expect("a buffer with a layout")) {
            View::Array { element, length: None, .. } => (Some(path.remove(0)), interface.layouts.view(element)),
            view => (None, view),
        };
        Self { handle, element, start: Offset::default(), view }
    }

    /// The type and offset of the scalar or long vector at the end of `path`, or `None` if it takes no room.
    pub fn locate(&self, interface: &Interface, path: &Path) -> Option<(TypeId, Offset)> {
        let (mut view, mut offset) = (self.view, self.start.clone());
        for &index in path {
            let (part, distance) = interface.layouts.part(view, index.field())?;
            offset.add(Index::Fixed(distance), 1);
            if let Index::Dynamic(_) = index {
                offset.add(index, view.stride()?);
            }
            view = part;
        }
        match view {
            View::Scalar(scalar) => Some((TypeId::scalar(scalar), offset)),
            View::Vector { scalar, lanes, .. } => Some((TypeId::vector(scalar, lanes), offset)),
            _ => None,
        }
    }

    /// The position of the first run-time index that steps by less than whole rows, and how far it can go.
    pub fn index_within_row(&self, interface: &Interface, path: &Path) -> Option<(usize, u32)> {
        let mut view = self.view;
        for (position, &index) in path.iter().enumerate() {
            if matches!(index, Index::Dynamic(_)) && view.stride()? % ROW_BYTES != 0 {
                return match view {
                    View::Vector { lanes: count, .. } => Some((position, count.into())),
                    View::Matrix(matrix) => Some((position, matrix.rows.into())),
                    View::Array { length, .. } => Some((position, length?)),
                    View::Scalar(_) | View::Struct(_) => None,
                };
            }
            view = interface.layouts.part(view, index.field())?.0;
        }
        None
    }

    /// The handle and the two coordinates of a raw access.
    pub fn coordinates(&self, b: &mut Builder, offset: &Offset) -> [Value; 3] {
        let offset = offset.build(b, 1);
        match self.element {
            Some(element) => [self.handle, element.value(b), offset],
            None => [self.handle, offset, unused(b)],
        }
    }

    /// Byte-address buffers promise no more than words.
    fn alignment(&self, b: &mut Builder, scalar: Scalar) -> Value {
        b.u32(if self.element.is_some() { scalar.bytes() } else { scalar.bytes().min(4) })
    }
}

/// The type that a buffer holds for `scalar`.
fn stored(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar.full_precision() }
}

impl Legalizer<'_, '_> {
    pub(super) fn load_constant(&mut self, b: &mut Builder, buffer: &Buffer, path: &Path) -> Value {
        let (id, resource) = self.resource(b, buffer.handle);
        let Some((ty, offset)) = buffer.locate(self.context.interface, path) else { return unused(b) };
        let scalar = ty.component();
        self.context.constants_read.insert((id, offset.constant));
        let (row, byte) = (offset.build(b, ROW_BYTES), offset.constant % ROW_BYTES);
        let rows = data_bytes(self.context.interface, resource).div_ceil(ROW_BYTES);
        // The validator refuses the load, so this is what it would give.
        if b.as_number(row).is_some_and(|row| row.bits() >= rows.into()) {
            return b.zero(TypeId::scalar(scalar));
        }
        let is_texture = resource.kind == ResourceKind::TextureBuffer;
        // A `packoffset` can put a 64-bit value where no 64-bit lane starts.
        let loaded = if is_texture || !byte.is_multiple_of(scalar.bytes()) {
            let args = [buffer.handle, row, unused(b)];
            let (op, args) =
                if is_texture { (DxOp::BufferLoad, &args[..]) } else { (DxOp::CBufferLoadLegacy, &args[..2]) };
            let texels = self.read(b, op, (Scalar::U32, 4), args);
            let words: Values =
                (byte / 4..(byte + scalar.bytes()).div_ceil(4)).map(|word| b.extract(texels, word)).collect();
            bits::reinterpret(b, &words, stored(scalar))[(byte % 4 / 2) as usize]
        } else {
            // Signedness is no part of the call, so rows of both kinds are the same.
            let overload = if scalar.is_float() { scalar } else { scalar.to_unsigned() };
            let lanes = (ROW_BYTES / scalar.bytes()) as usize;
            let values = self.read(b, DxOp::CBufferLoadLegacy, (overload, lanes), &[buffer.handle, row]);
            b.extract(values, byte / scalar.bytes())
        };
        b.convert(loaded, scalar)
    }

    /// The type in which a raw buffer's scalars travel. Before shader model 6.3, 64 bits go as two words.
    fn carrier(&self, scalar: Scalar) -> Scalar {
        if scalar.bits() == 64 && self.model() < 3 { Scalar::U32 } else { stored(scalar) }
    }

    fn runs(&self, buffer: &Buffer, paths: &[Path]) -> SmallVec<[Run; 1]> {
        let locate = |(member, path)| Some((member, buffer.locate(self.context.interface, path)?));
        let mut scalars: SmallVec<[_; 4]> = paths.iter().enumerate().filter_map(locate).collect();
        scalars.sort_by_key(|(_, (_, offset))| offset.constant);
        let mut runs = SmallVec::<[Run; 1]>::new();
        for (member, (ty, offset)) in scalars {
            let scalar = ty.component();
            let most = 4 * self.carrier(scalar).bytes();
            match runs.last_mut().map(|run| (run.members.len() as u32 * scalar.bytes(), run)) {
                Some((bytes, run))
                    if run.ty == ty
                        && ty.is_scalar()
                        && bytes < most
                        && run.offset.constant.wrapping_add(bytes) == offset.constant =>
                {
                    run.members.push(member);
                }
                _ => runs.push(Run { ty, offset, members: smallvec![member] }),
            }
        }
        runs
    }

    /// With `wants_status`, the residency status follows the scalars.
    pub(super) fn load_raw(&mut self, b: &mut Builder, buffer: &Buffer, paths: &[Path], wants_status: bool) -> Values {
        let (mut scalars, mut loads): (Values, Values) = (smallvec![unused(b); paths.len()], Values::new());
        for run in self.runs(buffer, paths) {
            let (scalar, carrier) = (run.ty.component(), self.carrier(run.ty.component()));
            let mut args = Args::from_slice(&buffer.coordinates(b, &run.offset));
            if run.ty.is_long_vector() {
                args.push(buffer.alignment(b, carrier));
                let load = self.read_values(b, DxOp::RawBufferVectorLoad, (run.ty.with_component(carrier), 1), &args);
                let vector = b.extract(load, 0);
                scalars[run.members[0]] = b.convert(vector, scalar);
                loads.push(load);
                continue;
            }
            let op = if self.model() < 2 { DxOp::BufferLoad } else { DxOp::RawBufferLoad };
            if op == DxOp::RawBufferLoad {
                // The mask is filled in once it is known which lanes are used.
                args.extend([unused(b), buffer.alignment(b, carrier)]);
            }
            let load = self.read(b, op, (carrier, 4), &args);
            let lanes = run.members.len() as u32 * scalar.bytes() / carrier.bytes();
            let lanes: Values = (0..lanes).map(|lane| b.extract(load, lane)).collect();
            for (&member, value) in run.members.iter().zip(bits::reinterpret(b, &lanes, stored(scalar))) {
                scalars[member] = b.convert(value, scalar);
            }
            loads.push(load);
        }
        scalars.extend(wants_status.then(|| texture::status(b, &loads)));
        scalars
    }

    pub(super) fn store_raw(&mut self, b: &mut Builder, buffer: &Buffer, paths: &[Path], scalars: &[Value]) {
        for run in self.runs(buffer, paths) {
            let (scalar, carrier) = (run.ty.component(), self.carrier(run.ty.component()));
            let values: Values = run.members.iter().map(|&member| b.convert(scalars[member], stored(scalar))).collect();
            let lanes = bits::reinterpret(b, &values, carrier);
            let mut args = Args::from_slice(&buffer.coordinates(b, &run.offset));
            if run.ty.is_long_vector() {
                args.extend([lanes[0], buffer.alignment(b, carrier)]);
                perform(b, DxOp::RawBufferVectorStore, &args);
                continue;
            }
            args.extend(padded(b, &lanes, 4));
            args.push(b.u32((1 << lanes.len()) - 1));
            if self.model() < 2 {
                perform(b, DxOp::BufferStore, &args);
            } else {
                args.push(buffer.alignment(b, carrier));
                perform(b, DxOp::RawBufferStore, &args);
            }
        }
    }

    pub(super) fn buffer_length(&self, b: &mut Builder, handle: Value) -> Value {
        let level = unused(b);
        texture::dimensions(b, handle, level)[0]
    }
}

/// `place` is a handle and its coordinates.
pub(super) fn atomic(b: &mut Builder, op: AtomicOp, place: &[Value], operands: &[Value]) -> Value {
    let ty = b.type_of(operands[0]);
    let mut args = padded(b, place, 4);
    args.extend_from_slice(operands);
    let for_unsigned = if ty.component().is_signed() { 0 } else { 2 };
    let code = match op {
        AtomicOp::CompareExchange => return call(b, DxOp::AtomicCompareExchange, ty, &args),
        AtomicOp::Add | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor => op as u32,
        AtomicOp::Min => 4 + for_unsigned,
        AtomicOp::Max => 5 + for_unsigned,
        AtomicOp::Exchange => 8,
    };
    args.insert(1, b.u32(code));
    call(b, DxOp::AtomicBinOp, ty, &args)
}
