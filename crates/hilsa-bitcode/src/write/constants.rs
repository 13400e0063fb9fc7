//! Numbers and writes constants.
//!
//! As in LLVM, the module holds only those that its globals and metadata use, and each function the rest of its own.
//! Readers rely on that: vkd3d turns a constant address into an instruction of the function that it is reading.

use super::{Writer, index};
use crate::codes::{block, constant};
use crate::module::{ConstantId, sign_extend};
use crate::stream::signed;
use crate::{CastOp, Constant, Module, Type, Value};

/// The numbers of the values that are neither parameters nor results.
pub(super) struct Numbers {
    first_function: u32,
    constants: Vec<Option<u32>>,
    /// The first number that is free.
    pub next: u32,
}

impl Numbers {
    pub fn new(module: &Module) -> Self {
        let first_function = module.globals.len() as u32;
        let constants = vec![None; module.constants.items.len()];
        Self { first_function, constants, next: first_function + module.functions.len() as u32 }
    }

    pub fn of(&self, value: Value) -> u64 {
        match value {
            Value::Global(global) => index(global),
            Value::Function(function) => u64::from(self.first_function) + index(function),
            Value::Constant(constant) => self.constants[constant.index()].expect("the constant has a number").into(),
            local => panic!("{local:?} means nothing outside its function"),
        }
    }

    /// Numbers the constants in and among `values` that have no number yet, and lists them in that order: integers
    /// first, then type by type. A type comes after its parts, so nothing refers forward.
    pub fn add(&mut self, module: &Module, values: impl Iterator<Item = Value>) -> Vec<ConstantId> {
        let mut added = Vec::new();
        values.for_each(|value| self.claim(value, &mut added));
        let mut searched = 0;
        while let Some(&id) = added.get(searched) {
            module.constants[id].1.parts().iter().for_each(|&part| self.claim(part, &mut added));
            searched += 1;
        }
        added.sort_unstable_by_key(|&id| {
            let ty = module.constants[id].0;
            (!matches!(module.types[ty], Type::Int(_)), ty, id)
        });
        for id in &added {
            self.constants[id.index()] = Some(self.next);
            self.next += 1;
        }
        added
    }

    fn claim(&mut self, value: Value, added: &mut Vec<ConstantId>) {
        if let Value::Constant(id) = value
            && let slot @ None = &mut self.constants[id.index()]
        {
            *slot = Some(0);
            added.push(id);
        }
    }

    /// Frees a function's numbers, which start at `first`.
    pub fn release(&mut self, first: u32, constants: &[ConstantId]) {
        constants.iter().for_each(|id| self.constants[id.index()] = None);
        self.next = first;
    }
}

impl Writer<'_> {
    pub(super) fn constants(&mut self, numbers: &Numbers, list: &[ConstantId]) {
        if list.is_empty() {
            return;
        }
        let (all, mut current) = (self.module, None);
        self.out.enter(block::CONSTANTS);
        for (ty, value) in list.iter().map(|&id| &all.constants[id]) {
            if current.replace(ty) != Some(ty) {
                self.record(constant::SET_TYPE, [index(*ty)]);
            }
            let typed = |&value: &Value| [index(all.type_of(value)), numbers.of(value)];
            match (value, &all.types[*ty]) {
                (Constant::Zero, _) => self.record(constant::ZERO, []),
                (Constant::Undef, _) => self.record(constant::UNDEF, []),
                (&Constant::Bits(bits), &Type::Int(width)) => {
                    self.record(constant::INTEGER, [signed(sign_extend(bits, width))]);
                }
                (&Constant::Bits(bits), _) => self.record(constant::FLOAT, [bits]),
                (Constant::Aggregate(parts), _) => {
                    self.record(constant::AGGREGATE, parts.iter().map(|&part| numbers.of(part)));
                }
                (Constant::Data(elements), _) => self.out.record(constant::DATA, elements),
                (Constant::Address(operands), _) => {
                    self.fields.push(index(all.pointee(all.type_of(operands[0]))));
                    self.record(constant::ADDRESS, operands.iter().flat_map(typed));
                }
                (Constant::Cast(pointer), _) => {
                    self.fields.push(CastOp::Bitcast as u64);
                    self.record(constant::CAST, typed(pointer));
                }
            }
        }
        self.out.exit();
    }
}
