//! How much stack the passes over a module take. They recurse into regions, and inlining nests one function in another.

use hilsa_ir::{BlockId, Function, Module, Op};

/// For the recursions that have small limits of their own, such as through types.
const BASE_BYTES: usize = 4 << 20;
/// More than twice what any pass takes for one region or call, in a build that is not optimised.
const LEVEL_BYTES: usize = 8 << 10;

/// No function is recursive, so at worst each is called from the deepest place in another.
pub fn stack_bytes(module: &Module) -> usize {
    let levels: usize = module.functions.values().iter().map(|function| 1 + nesting(function, function.body)).sum();
    levels.saturating_mul(LEVEL_BYTES).saturating_add(BASE_BYTES)
}

fn nesting(function: &Function, body: BlockId) -> usize {
    let (mut deepest, mut pending) = (0, Vec::new());
    let mut next = Some((body, 0));
    while let Some((block, depth)) = next {
        deepest = deepest.max(depth);
        for &value in &function.blocks[block].insts {
            if let Op::Region(region) = function[value].op {
                pending.extend(function.regions[region].blocks().into_iter().map(|inner| (inner, depth + 1)));
            }
        }
        next = pending.pop();
    }
    deepest
}
