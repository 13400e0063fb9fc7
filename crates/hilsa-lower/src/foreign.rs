//! Functions that stand for a SPIR-V instruction.

use hilsa_ir::{self as ir, Foreign, ForeignOperand, Op, Value, Values};
use hilsa_sema::{Attribute, Attributes, FunctionId, Modifiers, Passing, attributes};

use crate::call::Argument;
use crate::context::Lowerer;

impl Lowerer<'_, '_> {
    pub fn is_foreign(&self, function: FunctionId) -> bool {
        let attributes = &self.program[function].attributes.list;
        attributes
            .iter()
            .any(|(it, _)| matches!(it, Attribute::VkExtInstruction { .. } | Attribute::VkExtTypeDef { .. }))
    }

    pub fn foreign_call(&mut self, callee: FunctionId, arguments: &[Argument]) -> Value {
        let program = self.program;
        let function = &program[callee];
        let instruction =
            attributes!(function.attributes, Attribute::VkExtInstruction { opcode, set } => (*opcode, set));
        // The checker has already made a type of a call to a `vk::ext_type_def` function.
        let Some(((opcode, set), _)) = instruction.last() else { return self.undefined(function.result) };
        let (mut operands, mut values) = (Vec::new(), Values::new());
        for (parameter, argument) in function.parameters.iter().zip(&arguments[function.this.is_some().into()..]) {
            let is_literal = program[parameter.local].attributes.has(Modifiers::VK_EXT_LITERAL);
            operands.push(if is_literal { ForeignOperand::LiteralArgument } else { ForeignOperand::Argument });
            let pointer = argument.place.pointer().filter(|_| parameter.passing != Passing::In && !is_literal);
            values.push(pointer.unwrap_or_else(|| self.load(&argument.place)));
        }
        let result = self.ty(function.result);
        self.foreign(Foreign { opcode, set: set.clone(), operands, ..Foreign::default() }, result, &values)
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
