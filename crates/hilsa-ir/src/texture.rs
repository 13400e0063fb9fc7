//! The operands of a texture operation, by name.

use hilsa_core::op::TextureOperands;

use crate::{Value, Values};

/// The operands of an [`Op::Texture`](crate::Op::Texture); [`TextureOperands`] describes each.
#[derive(Clone, Copy, Debug)]
pub struct TextureArgs {
    pub texture: Value,
    /// One place for each flag that stands for an operand.
    optional: [Option<Value>; 12],
    pub wants_status: bool,
}

fn place(operand: TextureOperands) -> usize {
    operand.bits().trailing_zeros() as usize
}

impl TextureArgs {
    pub fn new(texture: Value) -> Self {
        Self { texture, optional: [None; 12], wants_status: false }
    }

    pub fn decode(present: TextureOperands, args: &[Value]) -> Self {
        let empty = Self { wants_status: present.contains(TextureOperands::STATUS), ..Self::new(args[0]) };
        present.iter().zip(&args[1..]).fold(empty, |all, (operand, &value)| all.with(operand, value))
    }

    pub fn encode(&self) -> (TextureOperands, Values) {
        let operands = TextureOperands::all().difference(TextureOperands::STATUS);
        let mut present: TextureOperands = operands.iter().filter(|&operand| self.get(operand).is_some()).collect();
        present.set(TextureOperands::STATUS, self.wants_status);
        (present, std::iter::once(self.texture).chain(self.optional.into_iter().flatten()).collect())
    }

    pub fn get(&self, operand: TextureOperands) -> Option<Value> {
        self.optional[place(operand)]
    }

    #[must_use]
    pub fn with(mut self, operand: TextureOperands, value: impl Into<Option<Value>>) -> Self {
        self.optional[place(operand)] = value.into();
        self
    }
}
