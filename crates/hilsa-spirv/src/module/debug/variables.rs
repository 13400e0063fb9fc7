//! Variables, and what holds each part of one. A part is named by its indices, and must be held by one whole value.

use hilsa_core::Number;
use hilsa_ir::debug::{DebugInfo, Detail, Holder, SourceTypeId, TypeKind, Update};
use hilsa_ir::{Function, Pool, Type, TypeId, Value};
use smallvec::SmallVec;
use spirv::{Capability, NonsemanticShaderDebuginfo100Op as Info, Word};

use super::types::extents;
use super::{ModuleEmitter, Node};
use crate::writer::Words;

const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

/// A part of a variable.
#[derive(Clone)]
struct Part {
    indices: SmallVec<[u32; 4]>,
    first: u32,
    count: u32,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// With its rows and lanes.
    Numeric(u32, u32),
    Other(SourceTypeId),
}

impl Part {
    fn of(debug: &DebugInfo, ty: SourceTypeId, indices: SmallVec<[u32; 4]>, first: u32) -> Self {
        let shape = match &debug.types[ty].kind {
            TypeKind::Array(..) | TypeKind::Struct(_) | TypeKind::Opaque => Shape::Other(ty),
            kind => Shape::Numeric(extents(kind).0, extents(kind).1),
        };
        Self { indices, first, count: debug.types[ty].components, shape }
    }

    /// Those of its own parts that hold any of the components `from..to`.
    fn inner(&self, debug: &DebugInfo, from: u32, to: u32) -> Vec<Self> {
        let path = |index: u32| self.indices.iter().copied().chain([index]).collect();
        let (from, to) = (from.saturating_sub(self.first), (to - self.first).min(self.count));
        let evenly = |each: u32| (from / each..to.div_ceil(each)).map(move |index| (index, self.first + index * each));
        let numbers = |lanes: u32| {
            let part =
                |(index, first)| Self { indices: path(index), first, count: lanes, shape: Shape::Numeric(1, lanes) };
            evenly(lanes).map(part).collect()
        };
        match self.shape {
            Shape::Numeric(1, 1) => Vec::new(),
            Shape::Numeric(1, _) => numbers(1),
            Shape::Numeric(_, lanes) => numbers(lanes),
            Shape::Other(ty) => match debug.types[ty].kind {
                TypeKind::Array(element, _) => evenly(debug.types[element].components)
                    .map(|(index, first)| Self::of(debug, element, path(index), first))
                    .collect(),
                TypeKind::Struct(ref members) => {
                    let start = members.partition_point(|member| member.first_component <= from) - 1;
                    let touched =
                        (start as u32..).zip(&members[start..]).take_while(|(_, member)| member.first_component < to);
                    let parts =
                        touched.map(|(index, it)| Self::of(debug, it.ty, path(index), self.first + it.first_component));
                    parts.filter(|part| part.count > 0).collect()
                }
                _ => Vec::new(),
            },
        }
    }

    /// Whether something of this type, with as many components, can stand for the part.
    fn fits(&self, pool: &Pool, ty: TypeId) -> bool {
        match (self.shape, pool.ty(ty)) {
            (Shape::Numeric(rows, _), Type::Scalar(_) | Type::Vector(..)) => rows == 1,
            (Shape::Numeric(rows, _), _) => rows > 1 && pool.part_count(ty) == Some(rows),
            (Shape::Other(own), Type::Array(_, length)) => {
                matches!(pool.debug.types[own].kind, TypeKind::Array(_, it) if it == length)
            }
            (Shape::Other(own), other) => {
                matches!((&pool.debug.types[own].kind, other), (TypeKind::Struct(_), Type::Struct(_)))
            }
        }
    }
}

impl ModuleEmitter<'_> {
    pub(super) fn write_update(&mut self, function: &Function, update: &Update, id_of: &dyn Fn(Value) -> Option<Word>) {
        let (pool, from, to) = (self.pool, update.first, update.first + update.count);
        let whole = |value: Value, ty: TypeId| {
            id_of(value).filter(|_| pool.component_count(ty) == Some(update.count)).zip(Some(ty))
        };
        let (instruction, held) = match update.holder {
            Holder::Number(number) => {
                (Info::DebugValue, self.known_number(number).zip(Some(TypeId::scalar(number.scalar()))))
            }
            Holder::Value(value, _) => (Info::DebugValue, whole(value, function[value].ty)),
            Holder::Memory(local, _) => (Info::DebugDeclare, whole(local, pool.pointee(function[local].ty).1)),
            Holder::Nothing => (Info::DebugValue, None),
        };
        let root = Part::of(&pool.debug, pool.debug.declaration(update.variable).ty, SmallVec::new(), 0);
        let only_inner = |part: &Part| <[Part; 1]>::try_from(part.inner(&pool.debug, from, to)).ok().map(|[only]| only);
        let mut around = std::iter::successors(Some(root.clone()), only_inner);
        if let Some((id, ty)) = held
            && let Some(part) =
                around.find(|part| (part.first, part.count) == (from, update.count) && part.fits(pool, ty))
        {
            return self.write_value(instruction, update, &part, id);
        }
        let mut pending = vec![root];
        while let Some(part) = pending.pop() {
            if from <= part.first && part.first + part.count <= to {
                let undefined = self.undef(TypeId::U32);
                self.write_value(Info::DebugValue, update, &part, undefined);
            } else {
                pending.extend(part.inner(&pool.debug, from, to).into_iter().rev());
            }
        }
    }

    /// A constant that only a debugger wants must not ask more of the device.
    fn known_number(&mut self, number: Number) -> Option<Word> {
        let scalar = number.scalar().full_precision();
        let capability = match (scalar.bits(), scalar.is_float()) {
            (16, true) => Capability::Float16,
            (16, false) => Capability::Int16,
            (64, true) => Capability::Float64,
            (64, false) => Capability::Int64,
            _ => Capability::Shader,
        };
        (self.pool.debug.detail == Detail::Complete || self.out.has_capability(capability)).then(|| self.number(number))
    }

    fn write_value(&mut self, instruction: Info, update: &Update, part: &Part, holder: Word) {
        let expression = self.once(Node::EmptyExpression, |this| this.global_info(Info::DebugExpression, &[]));
        let mut operands = Words::from_slice(&[self.describe_variable(update), holder, expression]);
        operands.extend(part.indices.iter().map(|&index| self.u32(index)));
        self.local_info(instruction, &operands);
    }

    fn describe_variable(&mut self, &Update { variable, context, .. }: &Update) -> Word {
        self.once(Node::Variable(variable, context.scope), |this| {
            let declaration = this.pool.debug.declaration(variable);
            let (name, ty) = (this.out.string(&declaration.name), this.describe_type(declaration.ty));
            let ([source, line, column], parent) =
                (this.describe_span(declaration.span), this.describe_scope(context.scope));
            let mut operands = Words::from_slice(&[name, ty, source, line, column, parent, this.u32(IS_LOCAL)]);
            operands.extend(declaration.argument.map(|position| this.u32(position)));
            this.global_info(Info::DebugLocalVariable, &operands)
        })
    }

    /// Resources and uniforms have their names and types in the module itself.
    pub(super) fn describe_globals(&mut self) {
        for global in &self.pool.debug.globals {
            let Some(memory) = global.memory.and_then(|id| self.globals.get(&id)).map(|variable| variable.id) else {
                continue;
            };
            let (name, ty, [source, line, column]) =
                (self.out.string(&global.name), self.describe_type(global.ty), self.describe_span(global.span));
            let operands =
                [name, ty, source, line, column, self.describe_unit(), name, memory, self.u32(IS_DEFINITION)];
            self.global_info(Info::DebugGlobalVariable, &operands);
        }
    }
}
