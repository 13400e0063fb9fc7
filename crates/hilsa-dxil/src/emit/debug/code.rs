//! Adds places and variables to a function's finished code.

use hilsa_bitcode as ll;
use hilsa_ir::debug::{CodeBlock, track};

use crate::emit::function::FunctionEmitter;
use crate::program::Unit;

impl FunctionEmitter<'_, '_> {
    pub fn describe_code(&mut self, unit: &Unit) {
        let Some(mut info) = self.out.debug.take() else { return };
        info.begin_function(&mut self.out.module, unit, self.id);
        let steps = track(&self.out.program.pool, self.function, &self.code_blocks());
        let origins = std::mem::take(&mut self.origins);
        let (mut steps, mut location) = (origins.into_iter().zip(steps).peekable(), None);
        // What `location` was found for. The scalars of a vector share it.
        let mut located = None;
        for inst in self.body.instructions().ids() {
            while let Some(((_, value), step)) = steps.next_if(|((start, _), _)| *start == inst) {
                for updates in step.updates.chunk_by(|one, next| one.variable == next.variable) {
                    self.describe_variable(&mut info, inst, updates);
                }
                // Code without a place of its own keeps that of the code before it in its block.
                let span = self.function[value].location.span;
                if let Some(context) =
                    step.context.filter(|&context| location.is_none() || located != Some((span, context)))
                    && let Some(at) = info.sources.locate(span)
                {
                    (location, located) =
                        (Some(info.location(&mut self.out.module, at, context)), Some((span, context)));
                }
            }
            location.into_iter().for_each(|location| self.body.locate(inst, location));
            location = location.filter(|_| !self.body.instructions()[inst].opcode.is_terminator());
        }
        self.out.debug = Some(info);
    }

    fn code_blocks(&self) -> Vec<CodeBlock> {
        let (mut blocks, mut block, mut origins) = (Vec::new(), CodeBlock::default(), self.origins.iter().peekable());
        for (id, inst) in self.body.instructions().iter() {
            block.insts.extend(std::iter::from_fn(|| origins.next_if(|origin| origin.0 == id)).map(|origin| origin.1));
            if inst.opcode.is_terminator() {
                let target = |operand: &ll::Value| match *operand {
                    ll::Value::Label(label) => Some(self.body.block_of(label) as usize),
                    _ => None,
                };
                block.successors.extend(self.body.operands(inst).iter().filter_map(target));
                blocks.push(std::mem::take(&mut block));
            }
        }
        blocks
    }
}
