//! The inputs, outputs and records of a work graph's nodes.

use hilsa_core::op::{NodeOp, StageOp};

use super::vocabulary::*;

const COUNT: &[Parameter] = &[input("count", UINT)];
const INDEX: Parameter = input("index", UINT);
const SEVERAL_RECORDS: Owners = Owners::INPUT_RECORDS.union(Owners::OUTPUT_RECORDS);

const fn node(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: NodeOp) -> Row {
    Row::new(name, parameters, result, Lowering::Stage(StageOp::Node(op))).needs(feature::NODES)
}

const fn record(name: &'static str, parameters: &'static [Parameter], owners: Owners) -> Row {
    Row::new(name, parameters, Pattern::Content, Lowering::Record).on(owners).needs(feature::NODES)
}

pub(super) const NODES: &[Row] = &[
    record("Get", &[], Owners::INPUT_RECORD.union(Owners::SHARED_INPUT_RECORD)).doc("The record."),
    record("Get", &[INDEX.optional()], SEVERAL_RECORDS).doc("One of the records, by default the first."),
    record(SUBSCRIPT, &[INDEX], SEVERAL_RECORDS).doc("One of the records."),
    node("Count", &[], UINT, NodeOp::Count)
        .on(Owners::INPUT_RECORDS.union(Owners::EMPTY_INPUT))
        .doc("How many records the group has been given."),
    node("FinishedCrossGroupSharing", &[], BOOL, NodeOp::FinishedSharing)
        .on(Owners::SHARED_INPUT_RECORD)
        .check(checks::tracked_sharing)
        .doc("Says that this group is done with the record, and whether it is the last."),
    node(SUBSCRIPT, &[INDEX], Pattern::Object(Object::NodeOutput), NodeOp::Element)
        .on(Owners::OUTPUT_ARRAY)
        .doc("One of the outputs."),
    node("IsValid", &[], BOOL, NodeOp::IsValid)
        .on(Owners::NODE_OUTPUT.union(Owners::EMPTY_OUTPUT))
        .doc("Whether the graph has this node."),
    node(
        "GetThreadNodeOutputRecords",
        COUNT,
        Pattern::Object(Object::ThreadRecords),
        NodeOp::Allocate { per_thread: true },
    )
    .on(Owners::NODE_OUTPUT)
    .doc("Makes records for this thread to fill."),
    node(
        "GetGroupNodeOutputRecords",
        COUNT,
        Pattern::Object(Object::GroupRecords),
        NodeOp::Allocate { per_thread: false },
    )
    .on(Owners::NODE_OUTPUT)
    .doc("Makes records for the group to fill."),
    node("OutputComplete", &[], VOID, NodeOp::Complete)
        .on(Owners::OUTPUT_RECORDS)
        .doc("Sends the records on their way."),
    node("ThreadIncrementOutputCount", COUNT, VOID, NodeOp::Increment { per_thread: true })
        .on(Owners::EMPTY_OUTPUT)
        .doc("Sends empty records, for this thread."),
    node("GroupIncrementOutputCount", COUNT, VOID, NodeOp::Increment { per_thread: false })
        .on(Owners::EMPTY_OUTPUT)
        .doc("Sends empty records, for the group."),
    node("GetRemainingRecursionLevels", &[], UINT, NodeOp::RemainingRecursion)
        .doc("How many more times the node may launch itself."),
];
