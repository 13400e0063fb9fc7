//! The methods and subscripts of textures, typed buffers and subpass inputs.

use hilsa_core::op::{TextureOp, TextureOperands as Role};
use hilsa_core::{Access, Scalar, TextureShape};
use hilsa_ir::{self as ir, TextureArgs, Value, Values};
use hilsa_sema::builtins::{BuiltinCall, Lowering};
use hilsa_sema::{Type, TypeId};

use super::values;
use crate::call::Argument;
use crate::context::Lowerer;
use crate::place::Place;

impl Lowerer<'_, '_> {
    pub(super) fn texture_method(&mut self, call: BuiltinCall, arguments: &[Argument], result: TypeId) -> Value {
        let (mut operands, status) = self.texture_operands(call, arguments);
        let op = match call.lowering() {
            Lowering::Texture(TextureOp::Fetch) if self.resource_of(&arguments[0]).access != Access::Read => {
                TextureOp::Read
            }
            Lowering::Texture(op) => op,
            _ => {
                operands = operands.with(Role::LEVEL, self.b.zero(ir::TypeId::F32));
                TextureOp::Sample
            }
        };
        self.texture_operation(op, operands, status, result)
    }

    /// Sorts the arguments by their roles. The output for a status is given apart.
    fn texture_operands<'a>(
        &mut self,
        call: BuiltinCall,
        arguments: &'a [Argument],
    ) -> (TextureArgs, Option<&'a Argument>) {
        let is_fetch = call.lowering() == Lowering::Texture(TextureOp::Fetch);
        let (mut operands, mut status, mut offsets) = (TextureArgs::new(arguments[0].value()), None, Values::new());
        for (role, argument) in call.roles().zip(&arguments[1..]) {
            if role == Role::STATUS {
                status = Some(argument);
                continue;
            }
            let value = argument.value();
            match role {
                Role::OFFSETS => offsets.push(value),
                Role::OFFSET if self.b.function.constant(value).is_some_and(|it| self.b.pool.is_zero(it)) => {}
                Role::COORDINATE if is_fetch => operands = operands.with(role, self.index(value)),
                _ if role == Role::COORDINATE | Role::LEVEL => {
                    let (both, last) = (self.index(value), self.b.type_of(value).lanes() - 1);
                    let (coordinate, level) = (self.b.truncate(both, last), self.b.extract(both, last.into()));
                    operands = operands.with(Role::COORDINATE, coordinate).with(Role::LEVEL, level);
                }
                _ => operands = operands.with(role, value),
            }
        }
        if let Some(&first) = offsets.first() {
            let ty = self.b.pool.array(self.b.function[first].ty, offsets.len() as u32);
            operands = operands.with(Role::OFFSETS, self.b.construct(ty, &offsets));
        }
        (operands, status)
    }

    fn texture_operation(
        &mut self,
        op: TextureOp,
        mut operands: TextureArgs,
        status: Option<&Argument>,
        result: TypeId,
    ) -> Value {
        let gives_texels = match op {
            TextureOp::Sample => operands.get(Role::COMPARE).is_none(),
            _ => matches!(op, TextureOp::Fetch | TextureOp::Read | TextureOp::Gather(_) | TextureOp::GatherRaw),
        };
        let wanted = self.ty(result);
        let ty = match wanted.numeric() {
            Some((Scalar::Bool, _)) => ir::TypeId::vector(Scalar::U32, 4),
            Some((scalar, _)) if gives_texels => ir::TypeId::vector(scalar, 4),
            _ => wanted,
        };
        operands.wants_status = status.is_some();
        let outcome = self.b.texture(op, ty, &operands);
        let value = status.map_or(outcome, |status| self.split_status(outcome, status));
        if ty == wanted {
            return value;
        }
        let used = self.b.truncate(value, wanted.lanes());
        self.b.convert(used, wanted.component())
    }

    pub(super) fn choose_slice(&mut self, arguments: &[Argument], result: TypeId) -> Value {
        let ty = self.ty(result);
        self.b.construct(ty, &values(arguments))
    }

    /// The subscript of a typed buffer, of a texture, or of one of its levels or samples.
    pub(super) fn texel_at(&mut self, object: &Argument, coordinate: Value, result: TypeId) -> Place {
        let (resource, coordinate) = (self.resource_of(object), self.index(coordinate));
        let (handle, slice) = match self.program.types.get(object.place.ty) {
            Type::Slices { .. } => (self.b.extract(object.value(), 0), self.b.extract(object.value(), 1)),
            _ => (object.value(), self.b.u32(0)),
        };
        let shape = resource.kind.shape();
        let sample = shape.is_some_and(TextureShape::is_multisampled).then_some(slice);
        if resource.access != Access::Read {
            return self.texel(handle, coordinate, sample, result);
        }
        let level = (shape.is_some() && sample.is_none()).then_some(slice);
        let operands = TextureArgs::new(handle)
            .with(Role::COORDINATE, coordinate)
            .with(Role::LEVEL, level)
            .with(Role::SAMPLE, sample);
        Place::value(self.texture_operation(TextureOp::Fetch, operands, None, result), result)
    }

    pub(super) fn texture_dimensions(&mut self, call: BuiltinCall, arguments: &[Argument]) {
        let texture = TextureArgs::new(arguments[0].value());
        let level = (call.roles().next() == Some(Role::LEVEL)).then(|| arguments[1].value());
        let count = self.resource_of(&arguments[0]).kind.shape().map_or(1, TextureShape::extents);
        let size = self.b.texture(
            TextureOp::Size,
            ir::TypeId::vector(Scalar::U32, count.into()),
            &texture.with(Role::LEVEL, level),
        );
        let outputs = &arguments[1 + usize::from(level.is_some())..];
        let mut answers = self.b.parts(size);
        if outputs.len() > answers.len() {
            let op = if level.is_some() { TextureOp::Levels } else { TextureOp::Samples };
            answers.push(self.b.texture(op, ir::TypeId::U32, &texture));
        }
        outputs.iter().zip(answers).for_each(|(output, answer)| self.store(&output.place, answer));
    }
}
