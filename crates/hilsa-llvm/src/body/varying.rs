//! Stage inputs and outputs: signature elements go through intrinsics, and payloads are external variables.

use hilsa_core::{Majorness, Scalar, VaryingId};
use hilsa_interface::{Direction, Element, Role, SystemValue, Varying, VaryingType};
use hilsa_ir::{Effect, TypeId};

use super::Body;
use super::memory::Place;
use crate::Ty;
use crate::text::Operand;

/// DXIL's numbers for `loadInput` and `storeOutput`, which the intrinsics take first.
const LOAD_INPUT: u32 = 4;
const STORE_OUTPUT: u32 = 5;

const THREAD_IDS: [(SystemValue, &str); 3] = [
    (SystemValue::DispatchThreadId, "dx.thread.id"),
    (SystemValue::GroupId, "dx.group.id"),
    (SystemValue::GroupThreadId, "dx.thread.id.in.group"),
];

fn element(varying: &Varying) -> Option<&Element> {
    if let Role::Element(element) = &varying.role { Some(element) } else { None }
}

impl Body<'_, '_> {
    pub(super) fn varying_place(&mut self, id: VaryingId, pointer: TypeId) -> Place {
        let printer = &mut *self.printer;
        let varying = &printer.interface[id];
        if element(varying).is_some() {
            return Place::Element(id, Vec::new());
        }
        if !printer.varyings.contains_key(&id) {
            let ty = printer.ty(printer.module.pool.pointee(pointer).1);
            let global = printer.add_global(&varying.name, Ty::Pointer(0), &format!("external hidden global {ty}"));
            printer.varyings.insert(id, global);
        }
        Place::Plain(printer.varyings[&id].clone())
    }

    /// The element's number in its signature, and the row, column and vertex that `path` starts at.
    pub(super) fn signature_position(&mut self, id: VaryingId, path: &[Operand]) -> [Operand; 4] {
        let interface = self.printer.interface;
        let varying = &interface[id];
        let point = |id: VaryingId| element(&interface[id]).map(|element| element.point);
        let siblings = interface.entries.iter().map(|entry| &entry.varyings).find(|varyings| varyings.contains(&id));
        let earlier = siblings.into_iter().flatten().take_while(|&&other| other != id);
        let number = Operand::i32(earlier.filter(|&&other| point(other) == point(id)).count() as u32);

        let mut path = path.iter().cloned();
        let mut next = |exists: bool| exists.then(|| path.next()).flatten().unwrap_or(Operand::i32(0));
        let vertex = if varying.count.is_some() { next(true) } else { Operand::poison(Ty::I32) };
        let (mut row, mut column) = (Operand::i32(0), Operand::i32(0));
        if let VaryingType::Numeric(ty) = &varying.ty {
            row = ty.extents.iter().fold(row, |outer, &extent| self.scaled(&outer, extent, &next(true)));
            let (mut down, mut across, mut rows) = (next(ty.rows > 1), next(ty.columns > 1), ty.rows);
            if ty.majorness == Some(Majorness::Column) {
                (down, across, rows) = (across, down, ty.columns);
            }
            (row, column) = (self.scaled(&row, rows.into(), &down), across);
        }
        let column = match column.as_u32() {
            Some(column) => Operand::new(Ty::Int(8), column as i8),
            None => self.emit(Ty::Int(8), format!("trunc {column} to i8")),
        };
        [number, row, column, vertex]
    }

    pub(super) fn load_element(&mut self, id: VaryingId, path: &[Operand], scalar: Scalar) -> Operand {
        let varying = &self.printer.interface[id];
        let system_value = element(varying).and_then(|element| element.system_value);
        let thread_id = if system_value == Some(SystemValue::GroupIndex) {
            Some(self.intrinsic("dx.flattened.thread.id.in.group", &[], Ty::I32, &[]))
        } else {
            let axis = path.first().cloned().unwrap_or(Operand::i32(0));
            let row = THREAD_IDS.iter().find(|row| Some(row.0) == system_value);
            row.map(|row| self.intrinsic(row.1, &[], Ty::I32, &[axis]))
        };
        if let Some(thread_id) = thread_id {
            return self.convert(thread_id, Scalar::U32, scalar);
        }
        let (ty, position) = (Ty::scalar(scalar), self.signature_position(id, path));
        if varying.direction != Direction::Input {
            return self.declared("load.output", ty, &position, Effect::ReadsMemory);
        }
        self.intrinsic("dx.load.input", &[&ty], ty.clone(), &[&[Operand::i32(LOAD_INPUT)], &position[..]].concat())
    }

    pub(super) fn store_element(&mut self, id: VaryingId, path: &[Operand], value: &Operand) {
        let position = self.signature_position(id, path);
        let args = [&[Operand::i32(STORE_OUTPUT)], &position[..], std::slice::from_ref(value)].concat();
        self.intrinsic("dx.store.output", &[&value.ty], Ty::Void, &args);
    }
}
