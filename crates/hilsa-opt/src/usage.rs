//! Which parts of the interface an optimised module still uses.

use std::collections::BTreeSet;

use hilsa_core::ResourceId;
use hilsa_ir::{Module, Op};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub resources: BTreeSet<ResourceId>,
    /// The buffers whose counter is stepped.
    pub counters: BTreeSet<ResourceId>,
}

pub fn usage(module: &Module) -> Usage {
    let mut usage = Usage::default();
    for function in module.roots().into_iter().map(|root| &module.functions[root]) {
        function.visit_insts(function.body, &mut |value| match function[value].op {
            Op::Handle(resource) | Op::AddressPointer(resource) => _ = usage.resources.insert(resource),
            Op::UpdateCounter { .. } => {
                if let Op::Handle(resource) = function[function.args(value)[0]].op {
                    usage.counters.insert(resource);
                }
            }
            _ => {}
        });
    }
    usage
}
