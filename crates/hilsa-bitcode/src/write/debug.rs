//! Writes the debug information that stands among a function's instructions.

use rustc_hash::FxHashMap;

use super::function::{EXPLICIT_CALL_TYPE, Numbering};
use super::{Writer, index, optional};
use crate::codes::{block, inst, metadata};
use crate::{Body, DebugCall, Location, Value};

/// The numbers, as metadata, of the function's own values. They follow those of the module's metadata.
pub(super) struct LocalMetadata(FxHashMap<Value, u32>);

impl LocalMetadata {
    pub fn write(writer: &mut Writer, numbers: &Numbering, body: &Body) -> Self {
        let mut local = FxHashMap::default();
        for value in body.debug_calls.iter().filter_map(|call| call.holder.ok()) {
            if local.is_empty() {
                writer.out.enter(block::METADATA);
            }
            let next = (writer.module.metadata.items.len() + local.len()) as u32;
            local.entry(value).or_insert_with(|| {
                writer.record(metadata::VALUE, [index(numbers.type_of(value)), numbers.absolute(value)]);
                next
            });
        }
        if !local.is_empty() {
            writer.out.exit();
        }
        Self(local)
    }
}

impl Writer<'_> {
    /// Gives the instruction just written its place.
    pub(super) fn location(&mut self, at: Location, last: Option<Location>) {
        if last == Some(at) {
            return self.record(inst::SAME_LOCATION, []);
        }
        self.record(inst::LOCATION, [at.line.into(), at.column.into(), index(at.scope) + 1, optional(at.inlined_at)]);
    }

    /// Metadata is counted back from `here` like any operand, though it has numbers of its own.
    pub(super) fn debug_call(&mut self, numbers: &Numbering, local: &LocalMetadata, here: u32, call: &DebugCall) {
        let [callee, offset] =
            [Some(Value::Function(call.callee)), call.offset].map(|it| Some(numbers.absolute(it?) as u32));
        let holder = call.holder.map_or_else(|constant| constant.index() as u32, |value| local.0[&value]);
        let [variable, expression] = [call.variable, call.expression].map(|node| Some(node.index() as u32));
        self.fields.extend([0, EXPLICIT_CALL_TYPE, index(self.module.functions[call.callee].signature)]);
        let operands = [callee, Some(holder), offset, variable, expression].into_iter().flatten();
        self.record(inst::CALL, operands.map(|number| here.wrapping_sub(number).into()));
    }
}
