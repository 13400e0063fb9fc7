//! The properties of a work graph's node.

use hilsa_bitcode::MetadataId;
use hilsa_interface::{NodeId, NodePort, NodeRecord, NodeSettings};

use super::tagged;
use super::tags::{entry, port, record};
use crate::emit::Emitter;
use crate::signature::component_type;
use crate::stage::{launch, port_flags};

/// Keeps the tags that have a value.
fn present<const N: usize>(pairs: [(u32, Option<MetadataId>); N]) -> impl Iterator<Item = (u32, MetadataId)> {
    pairs.into_iter().filter_map(|(tag, value)| Some((tag, value?)))
}

fn unless_zero(out: &mut Emitter, number: u32) -> Option<MetadataId> {
    (number != 0).then(|| out.module.md_i32(number))
}

fn id(out: &mut Emitter, id: &NodeId) -> MetadataId {
    let operands = [out.module.md_string(&id.name), out.module.md_i32(id.index)];
    out.module.md_node(operands)
}

pub(super) fn properties(out: &mut Emitter, node: &NodeSettings) -> Vec<(u32, MetadataId)> {
    present([
        (entry::NODE_LAUNCH, Some(out.module.md_i32(launch(node)))),
        (entry::NODE_IS_PROGRAM_ENTRY, node.is_program_entry.then(|| out.module.md_int(1, 1))),
        (entry::NODE_ID, Some(id(out, &node.id))),
        (entry::NODE_LOCAL_ROOT_ARGUMENTS, Some(out.module.md_i32(node.local_root_arguments.unwrap_or(u32::MAX)))),
        (entry::NODE_SHARES_INPUT_OF, node.shares_input_of.as_ref().map(|other| id(out, other))),
        (entry::NODE_DISPATCH_GRID, node.dispatch_grid.map(|grid| out.module.md_i32s(&grid))),
        (entry::NODE_MAX_DISPATCH_GRID, node.max_dispatch_grid.map(|grid| out.module.md_i32s(&grid))),
        (entry::NODE_MAX_RECURSION_DEPTH, unless_zero(out, node.max_recursion_depth)),
        (entry::NODE_INPUTS, ports(out, node.input.as_slice())),
        (entry::NODE_OUTPUTS, ports(out, &node.outputs)),
    ])
    .collect()
}

fn ports(out: &mut Emitter, ports: &[NodePort]) -> Option<MetadataId> {
    let describe = |it: &NodePort| {
        let pairs = present([
            (port::FLAGS, Some(out.module.md_i32(port_flags(it, it.globally_coherent)))),
            (port::RECORD, it.record.and_then(|record| record_type(out, record))),
            (
                port::MAX_RECORDS,
                (it.kind.is_output() || it.max_records != 0).then(|| out.module.md_i32(it.max_records)),
            ),
            (port::ARRAY_SIZE, unless_zero(out, it.array_size)),
            (port::SHARES_MAX_RECORDS_WITH, it.shares_max_records_with.map(|other| out.module.md_i32(other))),
            (port::ALLOWS_SPARSE, it.allows_sparse.then(|| out.module.md_int(1, 1))),
            (port::TARGET, it.target.as_ref().map(|target| id(out, target))),
        ]);
        tagged(out, pairs)
    };
    let described: Vec<_> = ports.iter().map(describe).collect();
    (!described.is_empty()).then(|| out.module.md_node(described))
}

fn record_type(out: &mut Emitter, it: NodeRecord) -> Option<MetadataId> {
    let layout = &out.program.interface.layouts[it.layout];
    let grid = it.dispatch_grid.map(|field| [field.offset, component_type(field.scalar).into(), field.components]);
    let pairs = present([
        (record::SIZE, Some(out.module.md_i32(layout.size))),
        (record::DISPATCH_GRID, grid.map(|words| out.module.md_i32s(&words))),
        (record::ALIGNMENT, Some(out.module.md_i32(layout.align))),
    ]);
    tagged(out, pairs)
}
