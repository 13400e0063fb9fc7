//! Connects an entry point's parameters and result to the inputs and outputs of its stage.

use hilsa_core::VaryingId;
use hilsa_core::op::{MathOp, StageOp};
use hilsa_describe::{Leaf, Port, PortKind, Step, Wiring};
use hilsa_interface::{Interface, SystemValue, VulkanSlot};
use hilsa_ir::{Op, Pool, Value};
use hilsa_sema::{ExprId, FunctionId, Passing, TypeId};

use crate::context::Lowerer;
use crate::place::Place;

/// A function that the pipeline runs: an entry point, or a hull shader's second phase.
pub struct Phase<'w> {
    pub function: FunctionId,
    pub wiring: &'w Wiring,
    /// The input that tells a hull shader its control point.
    pub control_point: Option<VaryingId>,
    pub clip_planes: &'w [(ExprId, VaryingId)],
}

/// What `numthreads` says of the inputs that number a group's threads.
pub fn input_maxima(interface: &Interface, pool: &Pool) -> Vec<(VaryingId, [u32; 3])> {
    let mut maxima = Vec::new();
    for entry in &interface.entries {
        // Inline SPIR-V can give a group another size.
        let has_inline_spirv = !pool.foreign.is_empty() || !entry.vulkan.execution_modes.is_empty();
        let Some(threads) = entry.threads.filter(|_| !has_inline_spirv) else { continue };
        for &id in &entry.varyings {
            let counts = match interface[id].system_value() {
                _ if interface[id].vulkan != VulkanSlot::Implied => continue,
                Some(SystemValue::GroupThreadId) => threads,
                Some(SystemValue::GroupIndex) => [threads.into_iter().fold(1, u32::saturating_mul); 3],
                _ => continue,
            };
            maxima.push((id, counts.map(|count| count.wrapping_sub(1))));
        }
    }
    maxima
}

impl Lowerer<'_, '_> {
    pub fn run_phase(&mut self, phase: &Phase) {
        let program = self.program;
        let function = &program[phase.function];
        let ports = || function.parameters.iter().zip(&phase.wiring.parameters);
        let places: Vec<_> = ports()
            .map(|(parameter, port)| {
                let local = &program[parameter.local];
                self.at(local.span, |this| this.connect(port, parameter.passing, local.ty))
            })
            .collect();
        let result = self.invoke(phase.function, places.iter());
        // Its variables are gone, and no one line of it is where all its returns lead.
        self.b.location.state = None;
        self.write_outputs(phase, &phase.wiring.result, &Place::value(result, function.result));
        for ((_, port), place) in ports().zip(&places) {
            self.write_outputs(phase, port, place);
        }
    }

    /// The place that the function gets for a parameter.
    fn connect(&mut self, port: &Port, passing: Passing, ty: TypeId) -> Place {
        let place = match port.kind {
            PortKind::Record(varying) => self.whole_varying(varying, ty),
            PortKind::Node(op) => {
                let object = self.ty(ty);
                Place::value(self.b.emit(Op::Stage(StageOp::Node(op)), object, &[]), ty)
            }
            PortKind::Stream(_) | PortKind::MeshOutput => return self.varyings(&port.outputs, None, ty),
            PortKind::Value | PortKind::ControlPoint if passing == Passing::In => self.varyings(&port.inputs, None, ty),
            PortKind::Value | PortKind::ControlPoint => {
                let variable = self.temporary(ty);
                if !port.inputs.is_empty() {
                    let inputs = self.varyings(&port.inputs, None, ty);
                    let value = self.load(&inputs);
                    self.store(&variable, value);
                }
                variable
            }
        };
        if passing != Passing::In || self.is_shared_not_copied(&place) {
            place
        } else {
            Place::value(self.load(&place), ty)
        }
    }

    fn write_outputs(&mut self, phase: &Phase, port: &Port, source: &Place) {
        let vertex = match port.kind {
            _ if port.outputs.is_empty() => return,
            PortKind::Value => None,
            PortKind::ControlPoint => phase.control_point.map(|input| {
                let pointer = self.varying_pointer(input);
                self.b.load(pointer)
            }),
            PortKind::Stream(_) | PortKind::MeshOutput | PortKind::Record(_) | PortKind::Node(_) => return,
        };
        let (outputs, value) = (self.varyings(&port.outputs, vertex, source.ty), self.load(source));
        self.store(&outputs, value);
        if !phase.clip_planes.is_empty() {
            self.write_clip_distances(phase.clip_planes, &port.outputs, value);
        }
    }

    /// If the position is among these outputs, writes its distance from each plane.
    fn write_clip_distances(&mut self, planes: &[(ExprId, VaryingId)], outputs: &[Leaf], value: Value) {
        let interface = &self.cx.description.interface;
        let Some(leaf) =
            outputs.iter().find(|leaf| interface[leaf.varying].system_value() == Some(SystemValue::Position))
        else {
            return;
        };
        let position = leaf.path.iter().fold(value, |whole, step| match *step {
            Step::Part(slot) => self.b.extract(whole, slot),
            Step::Each(_) => self.b.extract(whole, 0),
        });
        for &(plane, output) in planes {
            let plane = self.value(plane);
            let position = self.b.convert(position, self.b.type_of(plane).component());
            let distance = self.b.math(MathOp::Dot, &[position, plane]);
            let target = self.varying_pointer(output);
            self.b.store(target, distance);
        }
    }
}
