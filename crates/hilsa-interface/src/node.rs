//! The nodes of a work graph, and the records that pass between them.

use hilsa_core::{NodeKind, NodeLaunch, Scalar};

use crate::LayoutId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSettings {
    pub launch: NodeLaunch,
    pub id: NodeId,
    pub is_program_entry: bool,
    /// The node's row in the table of local root arguments.
    pub local_root_arguments: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    /// A broadcasting node has exactly one of this and the next.
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    pub max_recursion_depth: u32,
    pub input: Option<NodePort>,
    pub outputs: Vec<NodePort>,
}

/// A node's name in its graph, and its position among the nodes of that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeId {
    pub name: Box<str>,
    pub index: u32,
}

/// An input or an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodePort {
    pub kind: NodeKind,
    /// The node that an output leads to; of an array, the first.
    pub target: Option<NodeId>,
    pub record: Option<NodeRecord>,
    /// Zero if the source does not say.
    pub max_records: u32,
    /// The position of the output whose `max_records` this one counts against.
    pub shares_max_records_with: Option<u32>,
    /// Zero for what is no array, and all ones for an array without a bound.
    pub array_size: u32,
    /// Whether the graph may lack some of the nodes.
    pub allows_sparse: bool,
    pub globally_coherent: bool,
}

impl NodePort {
    /// One of which the source says nothing more.
    pub fn new(kind: NodeKind, record: Option<NodeRecord>) -> Self {
        Self {
            kind,
            target: None,
            record,
            max_records: 0,
            shares_max_records_with: None,
            array_size: 0,
            allows_sparse: false,
            globally_coherent: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeRecord {
    pub layout: LayoutId,
    /// `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
    pub dispatch_grid: Option<DispatchGridField>,
}

/// Where a record has its `SV_DispatchGrid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DispatchGridField {
    pub offset: u32,
    pub scalar: Scalar,
    pub components: u32,
}
