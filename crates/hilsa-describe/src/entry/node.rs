//! What a node of a work graph says of itself, of its input and of its outputs.

use hilsa_core::{Code, Diagnostic, NodeKind, NodeLaunch, Scalar, Span, Stage, feature};
use hilsa_interface::{
    DispatchGridField, LayoutId, LayoutRule, NodeId, NodePort, NodeRecord, NodeSettings, Shape, SystemValue,
};
use hilsa_sema::{Attribute, Attributes, Field, Function, Local, Modifiers, NodeAttribute, Type, TypeId, attributes};

use super::Entry;
use crate::Describer;

const MAX_GRID_EXTENT: u32 = (1 << 16) - 1;
const MAX_GRID_GROUPS: u64 = (1 << 24) - 1;
const MAX_RECURSION_DEPTH: u32 = 32;
const UNBOUNDED: u32 = u32::MAX;

/// The system values that the nodes of each launch mode may take.
const THREAD_IDS: [&[SystemValue]; 3] = {
    use SystemValue::{DispatchThreadId, GroupId, GroupIndex, GroupThreadId};
    [&[DispatchThreadId, GroupId, GroupIndex, GroupThreadId], &[GroupIndex, GroupThreadId], &[]]
};

fn node_attributes(attributes: &Attributes) -> impl DoubleEndedIterator<Item = (&NodeAttribute, Span)> {
    attributes!(attributes, Attribute::Node(it) => it)
}

fn grid_fault(grid: [u32; 3], launch: NodeLaunch) -> Option<String> {
    if launch != NodeLaunch::Broadcasting {
        Some("only a broadcasting node has a dispatch grid".into())
    } else if grid.iter().any(|extent| !(1..=MAX_GRID_EXTENT).contains(extent)) {
        Some(format!("each extent of a dispatch grid must be from 1 to {MAX_GRID_EXTENT}"))
    } else {
        let groups: u64 = grid.into_iter().map(u64::from).product();
        (groups > MAX_GRID_GROUPS)
            .then(|| format!("a dispatch grid has at most {MAX_GRID_GROUPS} groups, not {groups}"))
    }
}

/// What is wrong with an attribute on a parameter that is a node object of this kind, or none.
fn port_fault(attribute: &NodeAttribute, kind: Option<NodeKind>) -> Option<&'static str> {
    let is_output = kind.is_some_and(NodeKind::is_output);
    match attribute {
        NodeAttribute::MaxRecords(_) if is_output || kind.is_some_and(|it| it.launch() == NodeLaunch::Coalescing) => {
            None
        }
        NodeAttribute::MaxRecords(_) => Some("`MaxRecords` belongs on an output, or on the input of a coalescing node"),
        _ if !is_output => Some("this attribute belongs on the output of a node"),
        NodeAttribute::ArraySize(_) | NodeAttribute::UnboundedSparse if !kind?.contains(NodeKind::ARRAY) => {
            Some("this attribute belongs on a `NodeOutputArray` or an `EmptyNodeOutputArray`")
        }
        _ => None,
    }
}

impl Describer<'_> {
    pub(super) fn check_node_attributes(&mut self, function: &Function) {
        if attributes!(function.attributes, Attribute::Shader(Stage::Node) => ()).next().is_none() {
            for (_, span) in node_attributes(&function.attributes) {
                self.diagnostics.error(Code::StageAttribute, span, "this attribute needs `[shader(\"node\")]`");
            }
        }
    }
}

impl Entry<'_, '_> {
    /// `None` for any other stage.
    pub(super) fn launch(&self) -> Option<NodeLaunch> {
        let mut written = attributes!(self.function.attributes, &Attribute::Node(NodeAttribute::Launch(it)) => it);
        (self.stage == Stage::Node).then(|| written.next().map(|(launch, _)| launch).unwrap_or_default())
    }

    pub(super) fn node(&mut self) -> NodeSettings {
        let (function, launch) = (self.function, self.launch().unwrap_or_default());
        if !feature::NODES.exists_on(self.cx.dialect.target) {
            self.error(Code::NotInSpirv, function.span, "Vulkan has no work graphs");
        } else if self.cx.dialect.model < feature::NODES.model {
            self.error(Code::ShaderModel, function.span, format!("a node needs shader model {}", feature::NODES.model));
        }
        let mut node = NodeSettings {
            launch,
            id: NodeId { name: function.name.base.as_str().into(), index: 0 },
            is_program_entry: false,
            local_root_arguments: None,
            shares_input_of: None,
            dispatch_grid: None,
            max_dispatch_grid: None,
            max_recursion_depth: 0,
            input: None,
            outputs: Vec::new(),
        };
        for (attribute, span) in node_attributes(&function.attributes) {
            if let Some(fault) = apply(&mut node, attribute) {
                self.error(Code::StageAttribute, span, fault);
            }
        }
        self.add_ports(&mut node);
        self.check_grid(&node);
        let is_foreign = |value| !THREAD_IDS[launch as usize].contains(&value);
        let foreign =
            self.all().filter_map(|(_, it)| Some((it.system_value().filter(|&value| is_foreign(value))?, it.span)));
        for (value, span) in foreign.collect::<Vec<_>>() {
            self.error(
                Code::InvalidSemantic,
                span,
                format!("`{}` is no input of a {} node", value.name(), launch.name()),
            );
        }
        node
    }

    fn check_grid(&mut self, node: &NodeSettings) {
        let has_field =
            node.input.as_ref().and_then(|input| input.record).is_some_and(|record| record.dispatch_grid.is_some());
        let fault = match (node.dispatch_grid, node.max_dispatch_grid) {
            _ if node.launch != NodeLaunch::Broadcasting => return,
            (None, None) | (Some(_), Some(_)) => "needs exactly one of `NodeDispatchGrid` and `NodeMaxDispatchGrid`",
            (None, Some(_)) if !has_field => {
                "has `NodeMaxDispatchGrid`, so its input needs a field with `SV_DispatchGrid`"
            }
            _ => return,
        };
        self.error(
            Code::StageAttribute,
            self.function.span,
            format!("the broadcasting node `{}` {fault}", self.function.name),
        );
    }

    fn add_ports(&mut self, node: &mut NodeSettings) {
        let types = &self.cx.program.types;
        let object = |local: &Local| match types.get(local.ty) {
            Type::Node(kind, record) => Some((kind, record)),
            _ => None,
        };
        let outputs: Vec<_> =
            self.parameters().filter(|it| object(it).is_some_and(|(kind, _)| kind.is_output())).collect();

        for local in self.parameters() {
            for (attribute, span) in node_attributes(&local.attributes) {
                if let Some(fault) = port_fault(attribute, object(local).map(|(kind, _)| kind)) {
                    self.error(Code::StageAttribute, span, fault);
                }
            }
            let Some((kind, record)) = object(local) else { continue };
            let record = record.map(|record| self.node_record(record));
            let port = self.read_port(local, NodePort::new(kind, record), &outputs);
            if kind.is_output() {
                node.outputs.push(port);
            } else if kind.contains(NodeKind::INPUT) {
                self.check_input(local, &port, node.launch, node.input.is_some());
                node.input = Some(port);
            }
        }
    }

    fn check_input(&mut self, local: &Local, input: &NodePort, launch: NodeLaunch, is_second: bool) {
        let fault = if is_second {
            "is a second input, but a node has only one".into()
        } else if input.kind.launch() != launch {
            format!("is a `{}`, which a {} node cannot take", input.kind.type_name(), launch.name())
        } else if input.record.is_some_and(|it| it.tracks_sharing) && input.kind != NodeKind::RW_DISPATCH_INPUT {
            "holds a struct with `[NodeTrackRWInputSharing]`, so it must be a `RWDispatchNodeInputRecord`".into()
        } else {
            return;
        };
        self.error(Code::StageParameter, local.span, format!("`{}` {fault}", local.name));
    }

    /// Adds what a parameter's attributes say.
    fn read_port(&mut self, local: &Local, mut port: NodePort, outputs: &[&Local]) -> NodePort {
        port.globally_coherent = local.attributes.has(Modifiers::GLOBALLY_COHERENT);
        port.target = port.kind.is_output().then(|| NodeId { name: local.name.as_str().into(), index: 0 });
        let mut has_limit = false;
        for (attribute, span) in node_attributes(&local.attributes) {
            let mut fault = None;
            match *attribute {
                NodeAttribute::MaxRecords(_) | NodeAttribute::MaxRecordsSharedWith(_)
                    if std::mem::replace(&mut has_limit, true) =>
                {
                    fault = Some("a parameter takes one `MaxRecords` or one `MaxRecordsSharedWith`");
                }
                NodeAttribute::MaxRecords(count) => port.max_records = count,
                NodeAttribute::MaxRecordsSharedWith(ref name) => {
                    let other = outputs.iter().position(|it| *it.name == **name && it.name != local.name);
                    port.shares_max_records_with = other.map(|position| position as u32);
                    fault = other.is_none().then_some("`MaxRecordsSharedWith` must name another output of the node");
                }
                NodeAttribute::Id(ref name, index) => port.target = Some(NodeId { name: name.clone(), index }),
                NodeAttribute::AllowSparse => port.allows_sparse = true,
                NodeAttribute::ArraySize(_) | NodeAttribute::UnboundedSparse => {
                    let size = if let NodeAttribute::ArraySize(size) = *attribute { size } else { UNBOUNDED };
                    port.allows_sparse |= *attribute == NodeAttribute::UnboundedSparse;
                    fault = (port.array_size != 0 && port.array_size != size)
                        .then_some("the array has another size already");
                    port.array_size = size;
                }
                _ => {}
            }
            fault.into_iter().for_each(|fault| self.error(Code::StageAttribute, span, fault));
        }
        port
    }

    fn node_record(&mut self, ty: TypeId) -> NodeRecord {
        let types = &self.cx.program.types;
        let layout = self.cx.out.contents(types, ty, LayoutRule::Natural);
        let tracks_sharing = types.as_struct(ty).is_some_and(|it| it.attributes.has(Modifiers::TRACKS_SHARING));
        let mut found = None;
        self.find_dispatch_grid(ty, layout, 0, &mut found);
        NodeRecord { layout, tracks_sharing, dispatch_grid: found.and_then(|(field, _)| field) }
    }

    /// Looks through a struct that lies at `start`, its base and the structs in it.
    fn find_dispatch_grid(
        &mut self,
        ty: TypeId,
        layout: LayoutId,
        start: u32,
        found: &mut Option<(Option<DispatchGridField>, Span)>,
    ) {
        let Some(record) = self.cx.program.types.as_struct(ty) else { return };
        let members: Vec<_> =
            self.cx.out.interface.layouts[layout].members().map(|(slot, it)| (slot, it.layout, it.offset)).collect();
        let is_grid = |field: &&Field| {
            field.attributes.semantic().is_some_and(|(name, _)| name.eq_ignore_ascii_case("SV_DispatchGrid"))
        };
        for (slot, layout, offset) in members {
            match (record.fields_in(slot).iter().find(is_grid), *found) {
                (None, _) => self.find_dispatch_grid(record.slots[slot as usize], layout, start + offset, found),
                (Some(field), None) => *found = Some((self.dispatch_grid(field, layout, start + offset), field.span)),
                (Some(field), Some((_, first))) => {
                    let error = Diagnostic::error(
                        Code::DuplicateSemantic,
                        field.span,
                        "a record has only one `SV_DispatchGrid`",
                    );
                    self.cx.diagnostics.report(error.related(first, "the first one is here"));
                }
            }
        }
    }

    fn dispatch_grid(&mut self, field: &Field, layout: LayoutId, offset: u32) -> Option<DispatchGridField> {
        let layouts = &self.cx.out.interface.layouts;
        let (element, components) = match layouts[layout].shape {
            Shape::Array { element, length: Some(length), .. }
                if matches!(layouts[element].shape, Shape::Scalar(_)) =>
            {
                (element, length)
            }
            Shape::Vector(_, lanes) => (layout, lanes.into()),
            _ => (layout, 1),
        };
        if let (
            Shape::Scalar(scalar @ (Scalar::U32 | Scalar::U16))
            | Shape::Vector(scalar @ (Scalar::U32 | Scalar::U16), _),
            ..=3,
        ) = (&layouts[element].shape, components)
        {
            return Some(DispatchGridField { offset, scalar: *scalar, components });
        }
        self.error(Code::InvalidSemantic, field.span, "`SV_DispatchGrid` is one to three of `uint` or `uint16_t`");
        None
    }
}

/// Adds what an attribute of the function says, and tells what is wrong with it.
fn apply(node: &mut NodeSettings, attribute: &NodeAttribute) -> Option<String> {
    match *attribute {
        NodeAttribute::IsProgramEntry => node.is_program_entry = true,
        NodeAttribute::Id(ref name, index) => node.id = NodeId { name: name.clone(), index },
        NodeAttribute::LocalRootArguments(row) => node.local_root_arguments = Some(row),
        NodeAttribute::ShareInputOf(ref name, index) => {
            node.shares_input_of = Some(NodeId { name: name.clone(), index })
        }
        NodeAttribute::DispatchGrid(grid) => return grid_fault(*node.dispatch_grid.insert(grid), node.launch),
        NodeAttribute::MaxDispatchGrid(grid) => return grid_fault(*node.max_dispatch_grid.insert(grid), node.launch),
        NodeAttribute::MaxRecursionDepth(depth @ ..=MAX_RECURSION_DEPTH) => node.max_recursion_depth = depth,
        NodeAttribute::MaxRecursionDepth(_) => {
            return Some(format!("`NodeMaxRecursionDepth` is at most {MAX_RECURSION_DEPTH}"));
        }
        _ => {}
    }
    None
}
