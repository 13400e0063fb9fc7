//! Inline SPIR-V: functions that stand for an instruction, and the decorations of fields.

use hilsa_ir::{self as ir, Foreign, ForeignOperand, MemberDecoration, Op, Pool, Value, Values};
use hilsa_sema::{
    Attribute, Attributes, DecorationOperands, FunctionId, Instruction, Modifiers, Passing, TypeId, attributes,
};
use rustc_hash::FxHashSet;

use crate::call::Argument;
use crate::context::{Context, Lowerer};

impl Context<'_> {
    /// Gathers each `vk::ext_decorate` on a field of `ty`, at any depth.
    pub fn add_member_decorations(&mut self, pool: &mut Pool, ty: TypeId, all: &mut Vec<MemberDecoration>) {
        let types = &self.program.types;
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop().map(|ty| types.innermost(ty).unqualified()) {
            let Some(definition) = types.as_struct(ty).filter(|_| seen.insert(ty)) else { continue };
            pending.extend(&definition.slots);
            let of = self.facts(pool, ty).ir;
            for field in &definition.fields {
                for (attribute, _) in &field.attributes.list {
                    if let Attribute::VkExtDecorate { decoration, operands: DecorationOperands::Literals(rest) } =
                        attribute
                    {
                        let words = [*decoration].into_iter().chain(rest.iter().map(|it| it.bits() as u32)).collect();
                        all.push(MemberDecoration { of, member: field.slot, words });
                    }
                }
            }
        }
    }
}

impl Lowerer<'_, '_> {
    pub fn is_foreign(&self, function: FunctionId) -> bool {
        let function = &self.program[function];
        function.instruction().is_some()
            || attributes!(function.attributes, Attribute::VkExtTypeDef { .. } => ()).next().is_some()
    }

    pub fn foreign_call(&mut self, callee: FunctionId, arguments: &[Argument]) -> Value {
        let program = self.program;
        let function = &program[callee];
        // The checker has already made a type of a call to a `vk::ext_type_def` function.
        let Some(written @ Instruction { opcode, set, type_operand }) = function.instruction() else {
            return self.undefined(function.result);
        };
        let mut operands = Vec::from_iter(type_operand.map(|ty| ForeignOperand::Type(self.ty(ty))));
        let instruction =
            Foreign { opcode, set: set.map(Box::from), interpolates: written.interpolates(), ..Foreign::default() };
        let mut values = Values::new();
        for (parameter, argument) in function.parameters.iter().zip(&arguments[function.this.is_some().into()..]) {
            let is_literal = program[parameter.local].attributes.has(Modifiers::VK_EXT_LITERAL);
            operands.push(if is_literal { ForeignOperand::LiteralArgument } else { ForeignOperand::Argument });
            let is_by_pointer = parameter.passing != Passing::In && !is_literal && !instruction.interpolates;
            let pointer = argument.place.pointer().filter(|_| is_by_pointer);
            values.push(pointer.unwrap_or_else(|| self.load(&argument.place)));
        }
        let result = self.ty(function.result);
        self.foreign(Foreign { operands, ..instruction }, result, &values)
    }

    /// Has the module declare the capabilities and extensions that these attributes name.
    pub fn require_capabilities(&mut self, attributes: &Attributes) {
        let capabilities: Vec<_> =
            attributes!(attributes, Attribute::VkExtCapability(it) => *it).map(|it| it.0).collect();
        let extensions: Vec<_> =
            attributes!(attributes, Attribute::VkExtExtension(it) => it.clone()).map(|it| it.0).collect();
        if !capabilities.is_empty() || !extensions.is_empty() {
            self.foreign(Foreign { capabilities, extensions, ..Foreign::default() }, ir::TypeId::VOID, &[]);
        }
    }

    pub fn foreign(&mut self, instruction: Foreign, result: ir::TypeId, arguments: &[Value]) -> Value {
        let id = self.b.pool.foreign.push(instruction);
        self.b.emit(Op::Foreign(id), result, arguments)
    }
}
