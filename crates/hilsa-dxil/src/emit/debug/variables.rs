//! Says what holds a variable: `llvm.dbg.value` for each scalar, and `llvm.dbg.declare` for each array in memory.

use std::collections::BTreeMap;
use std::ops::Range;

use hilsa_bitcode::{self as ll, DebugCall, DebugNode, MetadataId};
use hilsa_core::Scalar;
use hilsa_ir::debug::{Holder, SourceTypeId, TypeKind, Update};
use hilsa_ir::{Op, Type, Value};

use super::{DebugInfo, node};
use crate::emit::function::FunctionEmitter;
use crate::emit::types::width;

/// What all calls about one variable at one point have in common.
#[derive(Clone, Copy)]
struct Subject {
    before: ll::InstId,
    variable: MetadataId,
    location: ll::Location,
    ty: SourceTypeId,
}

#[derive(Clone, Copy)]
enum Intrinsic {
    Value,
    Declare,
}

impl<'s> DebugInfo<'s> {
    /// A static is a variable of the root, with DXC's prefix.
    fn subject(&mut self, module: &mut ll::Module, before: ll::InstId, update: &Update) -> Subject {
        let declaration = self.source.declaration(update.variable);
        let (variable, location) =
            self.variables.get(&(update.variable, update.context)).copied().unwrap_or_else(|| {
                let (prefix, scope) =
                    (if declaration.scope.is_some() { "" } else { "global." }, self.scope(module, update.context).0);
                let (at, name) =
                    (self.place(declaration.span), module.md_string(&[prefix, &declaration.name].concat()));
                let (file, ty) = (self.file(module, at.file), self.ty(module, declaration.ty));
                let variable = node(
                    module,
                    DebugNode::LocalVariable { scope, name, file, line: at.line, ty, argument: declaration.argument },
                );
                let described = (variable, self.location(module, at, update.context));
                self.variables.insert((update.variable, update.context), described);
                described
            });
        Subject { before, variable, location, ty: declaration.ty }
    }

    fn intrinsic(&mut self, module: &mut ll::Module, which: Intrinsic) -> ll::FunctionId {
        *self.intrinsics[which as usize].get_or_insert_with(|| {
            let [void, metadata, offset] =
                [ll::Type::Void, ll::Type::Metadata, ll::Type::Int(64)].map(|ty| module.ty(ty));
            let (name, params): (_, &[_]) = match which {
                Intrinsic::Value => ("llvm.dbg.value", &[metadata, offset, metadata, metadata]),
                Intrinsic::Declare => ("llvm.dbg.declare", &[metadata; 3]),
            };
            module.declare(name, void, params, &[ll::Attribute::NoUnwind, ll::Attribute::ReadNone])
        })
    }

    /// Whether the type has a matrix, whose order in a payload's memory need not be that of its rows.
    fn holds_matrix(&self, ty: SourceTypeId) -> bool {
        match &self.source.types[ty].kind {
            TypeKind::Matrix { .. } => true,
            &TypeKind::Array(element, _) => self.holds_matrix(element),
            TypeKind::Struct(members) => members.iter().any(|member| self.holds_matrix(member.ty)),
            _ => false,
        }
    }
}

impl<'p> FunctionEmitter<'_, 'p> {
    /// The updates are all of one variable.
    pub(super) fn describe_variable(&mut self, info: &mut DebugInfo<'p>, before: ll::InstId, updates: &[Update]) {
        let subject = info.subject(&mut self.out.module, before, &updates[0]);
        // For each local, which of its elements hold which components.
        let mut in_memory = BTreeMap::<Value, Vec<(u32, u32)>>::new();
        for &Update { first, count, holder, .. } in updates {
            match holder {
                Holder::Memory(local, skip) => {
                    in_memory.entry(local).or_default().extend((skip..).zip(first..first + count))
                }
                Holder::Value(value, 0) if self.describe_long_vector(info, subject, value, first..first + count) => {}
                _ => {
                    (first..first + count).for_each(|component| self.describe_scalar(info, subject, component, holder))
                }
            }
        }
        for (local, elements) in in_memory {
            if !self.declare_local(info, subject, local, &elements) {
                elements
                    .iter()
                    .for_each(|&(_, component)| self.describe_scalar(info, subject, component, Holder::Nothing));
            }
        }
    }

    /// A long vector stays whole. It can stand for its components if they lie side by side as in it.
    fn describe_long_vector(
        &mut self,
        info: &mut DebugInfo<'p>,
        subject: Subject,
        value: Value,
        components: Range<u32>,
    ) -> bool {
        let ty = self.function[value].ty;
        let (true, Some(held)) = (ty.is_long_vector(), self.values[self.source(value)]) else { return false };
        let [start, last] = [components.start, components.end - 1].map(|it| info.source.component(subject.ty, it).0);
        let each = u64::from(width(ty.component()));
        let fits = components.len() == ty.lanes().into() && last + each - start == each * u64::from(ty.lanes());
        if fits {
            self.push_debug_call(info, subject, Intrinsic::Value, held, (start, last + each - start));
        }
        fits
    }

    fn describe_scalar(&mut self, info: &mut DebugInfo<'p>, subject: Subject, component: u32, holder: Holder) {
        let (offset, Some(scalar)) = info.source.component(subject.ty, component) else { return };
        // A Boolean is a word, unless the code has it only as a bit.
        let stored = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
        let types = [stored, scalar].map(|scalar| self.out.scalar_type(scalar));
        let held = match holder {
            Holder::Number(number) => Some(self.out.number(number.convert(stored))),
            Holder::Value(value, _) => match self.function[value].op {
                Op::Param(position) => Some(ll::Value::Param(position)),
                _ if self.function.constant(self.source(value)).is_some() => Some(self.value(value)),
                _ => self.values[self.source(value)],
            },
            Holder::Nothing | Holder::Memory(..) => None,
        };
        let held = held.filter(|&held| types.contains(&self.out.module.operand_type(self.id, &self.body, held)));
        let held = held.unwrap_or_else(|| self.out.module.undef(types[0]));
        self.push_debug_call(info, subject, Intrinsic::Value, held, (offset, piece_size(scalar)));
    }

    /// Fails unless all of the local belongs to the variable, and in the variable's own order.
    fn declare_local(
        &mut self,
        info: &mut DebugInfo<'p>,
        subject: Subject,
        local: Value,
        elements: &[(u32, u32)],
    ) -> bool {
        let (pool, whole) = (&self.out.program.pool, &info.source.types[subject.ty]);
        let (ty, Some(pointer)) = (pool.pointee(self.function[local].ty).1, self.values[local]) else { return false };
        if !elements.iter().map(|element| element.0).eq(0..pool.component_count(ty).unwrap_or(0)) {
            return false;
        }
        let scalar = if let Type::Array(element, _) = pool.ty(ty) { element } else { ty };
        if scalar.numeric().is_none() {
            let is_alike = elements.len() == whole.components as usize && !info.holds_matrix(subject.ty);
            if is_alike {
                self.push_debug_call(info, subject, Intrinsic::Declare, pointer, (0, whole.size));
            }
            return is_alike;
        }
        let offsets: Vec<u64> = elements.iter().map(|element| info.source.component(subject.ty, element.1).0).collect();
        let (size, dimensions) = (piece_size(scalar.component()), dimensions(&offsets));
        let is_dense = dimensions.iter().all(|&(stride, _)| stride == size);
        let piece = (offsets[0], if is_dense { size * offsets.len() as u64 } else { size });
        self.push_debug_call(info, subject, Intrinsic::Declare, pointer, piece);
        if let Some(call) = self.body.debug_calls.last_mut().filter(|_| !is_dense) {
            let layout = dimensions.iter().flat_map(|&(stride, count)| [stride as u32, count as u32]);
            let layout = self.out.module.md_i32s(&[piece.0 as u32].into_iter().chain(layout).collect::<Vec<_>>());
            call.attachment = Some((self.out.module.md_kind("dx.dbg.varlayout"), layout));
        }
        true
    }

    /// `piece` is an offset and a size in bits.
    fn push_debug_call(
        &mut self,
        info: &mut DebugInfo<'p>,
        subject: Subject,
        which: Intrinsic,
        held: ll::Value,
        piece: (u64, u64),
    ) {
        let (module, Subject { before, variable, location, ty }) = (&mut self.out.module, subject);
        let piece = Some(piece).filter(|&piece| piece != (0, info.source.types[ty].size));
        let expression = *info.expressions.entry(piece).or_insert_with(|| node(module, DebugNode::Expression(piece)));
        let holder =
            if let ll::Value::Inst(_) | ll::Value::Param(_) = held { Ok(held) } else { Err(module.md_value(held)) };
        let (callee, offset) =
            (info.intrinsic(module, which), matches!(which, Intrinsic::Value).then(|| module.int(64, 0)));
        self.body.debug_calls.push(DebugCall {
            before,
            callee,
            holder,
            offset,
            variable,
            expression,
            location,
            attachment: None,
        });
    }
}

/// The bits that a scalar takes in a variable.
fn piece_size(scalar: Scalar) -> u64 {
    if scalar == Scalar::Bool { 32 } else { width(scalar).into() }
}

/// The stride and length of each level of the arrays in which elements have these offsets, the outermost first.
fn dimensions(offsets: &[u64]) -> Vec<(u64, usize)> {
    let &[first, second, ..] = offsets else { return Vec::new() };
    let count = 1 + offsets.windows(2).take_while(|pair| pair[1] - pair[0] == second - first).count();
    let mut outer = dimensions(&offsets.iter().copied().step_by(count).collect::<Vec<_>>());
    outer.push((second - first, count));
    outer
}

#[test]
fn nested_arrays_are_told_from_their_offsets() {
    assert_eq!(dimensions(&[32]), []);
    assert_eq!(dimensions(&[0, 32, 64]), [(32, 3)]);
    assert_eq!(dimensions(&[32, 96, 192, 256, 352, 416]), [(160, 3), (64, 2)]);
}
