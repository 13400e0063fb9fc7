//! Lets ray queries that are never live together be one, since a driver sets aside a traversal stack for each.
//!
//! A query holds nothing until it traces a ray, so those that are left can all be made at the top of the function.

use hilsa_core::op::RayQueryOp;
use hilsa_ir::{Function, Op, Pool, Value};
use rustc_hash::FxHashMap;

use crate::liveness::Liveness;

const NEW_QUERY: Op = Op::RayQuery(RayQueryOp::New);

/// Needs every query to have been traced to the instruction that makes it.
pub fn share_ray_queries(pool: &Pool, function: &mut Function) {
    if !function.may_have(|op| op == NEW_QUERY) {
        return;
    }
    let liveness = Liveness::new(pool, function);
    // The queries that stay, each with the position from which it is free.
    let (mut kept, mut shared) = (Vec::<(Value, u32)>::new(), FxHashMap::default());
    function.visit_insts(function.body, &mut |value| {
        if function[value].op == NEW_QUERY {
            let (life, flags) = (liveness.values[value], function.args(value));
            match kept.iter_mut().find(|(query, free)| *free < life.start && function.args(*query) == flags) {
                Some((query, free)) => {
                    shared.insert(value, *query);
                    *free = life.end;
                }
                None => kept.push((value, life.end)),
            }
        }
    });
    if shared.is_empty() {
        return;
    }
    let mut blocks = Vec::new();
    function.visit_blocks(function.body, &mut |block| blocks.push(block));
    for block in blocks {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&value| function[value].op != NEW_QUERY);
        for &value in &insts {
            function.args_mut(value).iter_mut().for_each(|arg| *arg = *shared.get(arg).unwrap_or(arg));
        }
        function.blocks[block].insts = insts;
    }
    function.blocks[function.body].insts.splice(..0, kept.into_iter().map(|(query, _)| query));
}
