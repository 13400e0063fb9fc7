//! What the runtime is told of a node, from which it builds the work graph.

use hilsa_interface::{EntryPoint, NodeId, NodePort, NodeSettings};

use super::{Data, Section};
use crate::program::{Program, Unit};
use crate::signature::component_type;
use crate::stage::{launch, port_flags};

#[derive(Clone, Copy)]
enum NodeAttribute {
    Id = 1,
    Threads,
    SharesInputOf,
    DispatchGrid,
    MaxRecursionDepth,
    LocalRootArguments,
    MaxDispatchGrid,
}

#[derive(Clone, Copy)]
enum PortAttribute {
    Target = 1,
    MaxRecords,
    SharesMaxRecordsWith,
    RecordSize,
    DispatchGrid,
    ArraySize,
    AllowsSparse,
    RecordAlignment,
}

fn unless_zero(number: u32) -> Option<u32> {
    Some(number).filter(|&number| number != 0)
}

impl<'p> Data<'p> {
    pub(super) fn node(&mut self, program: &Program, unit: &Unit, point: &EntryPoint, node: &'p NodeSettings) -> u32 {
        use NodeAttribute::*;
        let attributes = [
            (Id, Some(self.node_id(&node.id))),
            (Threads, point.threads.map(|threads| self.list(threads.into()))),
            (LocalRootArguments, node.local_root_arguments.filter(|&row| row as i32 >= 0)),
            (SharesInputOf, node.shares_input_of.as_ref().map(|other| self.node_id(other))),
            (DispatchGrid, node.dispatch_grid.map(|grid| self.list(grid.into()))),
            (MaxRecursionDepth, unless_zero(node.max_recursion_depth)),
            (MaxDispatchGrid, node.max_dispatch_grid.map(|grid| self.list(grid.into()))),
        ];
        let attributes =
            self.attributes(Section::NodeAttributes, &attributes.map(|(kind, value)| (kind as u32, value)));
        let [inputs, outputs] = [node.input.as_slice(), &node.outputs].map(|ports| {
            let ports = ports.iter().map(|port| self.port(program, port)).collect();
            self.list(ports)
        });
        self.record(Section::Nodes, &[launch(node), unit.facts.shared_bytes(program), attributes, outputs, inputs])
    }

    fn port(&mut self, program: &Program, port: &'p NodePort) -> u32 {
        use PortAttribute::*;
        let layout = port.record.map(|record| &program.interface.layouts[record.layout]);
        let grid = port.record.and_then(|record| record.dispatch_grid);
        let attributes = [
            (Target, port.target.as_ref().map(|target| self.node_id(target))),
            (ArraySize, port.kind.is_output().then_some(port.array_size)),
            (MaxRecords, unless_zero(port.max_records)),
            (SharesMaxRecordsWith, port.shares_max_records_with),
            (AllowsSparse, port.allows_sparse.then_some(1)),
            (RecordSize, layout.map(|layout| layout.size)),
            (
                DispatchGrid,
                grid.map(|it| it.offset & 0xFFFF | (it.components | u32::from(component_type(it.scalar)) << 2) << 16),
            ),
            (RecordAlignment, layout.map(|layout| layout.align)),
        ];
        let attributes =
            self.attributes(Section::PortAttributes, &attributes.map(|(kind, value)| (kind as u32, value)));
        self.record(Section::Ports, &[port_flags(port, port.globally_coherent), attributes])
    }

    fn node_id(&mut self, id: &'p NodeId) -> u32 {
        let name = self.strings.insert(&id.name);
        self.record(Section::NodeIds, &[name, id.index])
    }

    /// A list of those that have a value.
    fn attributes(&mut self, section: Section, all: &[(u32, Option<u32>)]) -> u32 {
        let records = all.iter().filter_map(|&(kind, value)| Some(self.record(section, &[kind, value?]))).collect();
        self.list(records)
    }
}
