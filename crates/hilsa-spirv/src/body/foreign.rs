//! What runs outside the shader's own code: inline SPIR-V and `printf`.

use hilsa_core::{Code, Id, Scalar};
use hilsa_ir::{Foreign, ForeignOperand, TypeId, Value};
use spirv::{Capability, NonsemanticDebugprintfOp, Op as Opcode, Word};

use super::{Body, NO_RESULT};
use crate::module::{Extension, literal};
use crate::writer::Words;

/// The instructions whose place is outside all functions.
const GLOBAL_VALUES: [Opcode; 7] = {
    use Opcode::*;
    [ConstantTrue, ConstantFalse, Constant, ConstantComposite, ConstantNull, SpecConstantComposite, SpecConstantOp]
};

impl Body<'_, '_> {
    pub(super) fn foreign(&mut self, id: Id<Foreign>, ty: TypeId, args: &[Value]) -> Word {
        let foreign = &self.module.pool.foreign[id];
        self.module.require_spelled(&foreign.capabilities, &foreign.extensions);
        let operands = self.foreign_operands(foreign, args);
        if foreign.interpolates {
            self.module.require(Capability::InterpolationFunction);
        }
        if let Some(set) = &foreign.set {
            return self.extended(set, foreign.opcode, ty, &operands);
        }
        self.module.require_opcode(foreign.opcode);
        match (Opcode::from_u32(foreign.opcode), operands.split_first()) {
            (Some(Opcode::Nop), _) => {}
            (Some(opcode @ (Opcode::ExecutionMode | Opcode::ExecutionModeId)), Some((&mode, operands))) => {
                self.module.spelled_mode(opcode, mode, operands);
            }
            (Some(opcode @ (Opcode::Kill | Opcode::TerminateInvocation | Opcode::Unreachable)), _) => {
                self.terminate(opcode, &operands);
            }
            (Some(opcode), _) if GLOBAL_VALUES.contains(&opcode) => {
                let ty = self.module.ty(ty);
                return self.module.out.constant(opcode, ty, &operands);
            }
            _ if foreign.opcode > 0xFFFF => return self.refuse(ty, "an opcode of SPIR-V has 16 bits"),
            _ if ty == TypeId::VOID => self.statement(foreign.opcode, &operands),
            _ => return self.effect(foreign.opcode, ty, &operands),
        }
        if ty == TypeId::VOID { NO_RESULT } else { self.refuse(ty, "this instruction has no result") }
    }

    fn foreign_operands(&mut self, foreign: &Foreign, args: &[Value]) -> Words {
        let (mut words, mut args) = (Words::new(), args.iter());
        let mut next = || *args.next().expect("an argument for each operand that takes one");
        for &operand in &foreign.operands {
            match operand {
                ForeignOperand::Argument => words.push(self.id(next())),
                ForeignOperand::LiteralArgument => match self.function.number(self.module.pool, next()) {
                    Some(number) => words.extend(literal(number)),
                    None => self.module.error(
                        Code::NotConstant,
                        "the argument for a `vk::ext_literal` parameter must be a constant scalar",
                    ),
                },
                fixed => words.extend(self.module.fixed_operand(fixed)),
            }
        }
        words
    }

    fn extended(&mut self, set: &str, instruction: Word, ty: TypeId, operands: &[Word]) -> Word {
        if set.starts_with("NonSemantic.") {
            self.module.require_extension(Extension::NON_SEMANTIC_INFO);
        }
        let mut all = Words::from_slice(&[self.module.out.instruction_set(set), instruction]);
        all.extend_from_slice(operands);
        self.effect(Opcode::ExtInst, ty, &all)
    }

    pub(super) fn printf(&mut self, format: Id<Box<str>>, args: &[Value]) -> Word {
        let mut operands = Words::from_slice(&[self.module.out.string(&self.module.pool.strings[format])]);
        for &arg in args {
            let is_boolean = self.type_of(arg).numeric().is_some_and(|(scalar, _)| scalar == Scalar::Bool);
            operands.push(if is_boolean {
                self.convert_value(arg, self.type_of(arg).with_component(Scalar::U32))
            } else {
                self.id(arg)
            });
        }
        self.extended("NonSemantic.DebugPrintf", NonsemanticDebugprintfOp::DebugPrintf as Word, TypeId::VOID, &operands)
    }
}
