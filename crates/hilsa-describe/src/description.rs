//! The interface, and how a program's variables and parameters map onto it.

use hilsa_core::op::NodeOp;
use hilsa_core::{ResourceId, SideTable, SpecConstantId, VaryingId};
use hilsa_interface::Interface;
use hilsa_sema::{ExprId, Global, GlobalId};
use rustc_hash::FxHashMap;

use crate::layout::Layouter;
use crate::resource::ViewKey;

#[derive(Debug)]
pub struct Description {
    pub interface: Interface,
    pub storage: SideTable<Global, GlobalStorage>,
    /// For each buffer block and `$Globals`, the variable in each slot of its struct.
    pub block_members: FxHashMap<ResourceId, Vec<GlobalId>>,
    /// In the order of the interface's entry points, which is the program's.
    pub entries: Vec<EntryWiring>,
    pub(crate) layouter: Layouter,
    /// The resources that only function bodies mention.
    pub(crate) undeclared: FxHashMap<ViewKey, ResourceId>,
    /// For byte-address buffers, whose matrices have a default majorness of their own.
    pub(crate) byte_layouter: Layouter,
}

/// Where a global's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalStorage {
    /// The host has no part in it.
    Shader,
    Uniform {
        /// `None` if nothing of it takes room in a buffer.
        constants: Option<Constants>,
        /// Its [`resource_count`](Description::resource_count) resources follow from this one on, depth first.
        first_resource: ResourceId,
    },
    SpecConstant(SpecConstantId),
    BuiltIn(VaryingId),
}

/// Where the numeric part of a uniform lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constants {
    Member {
        buffer: ResourceId,
        slot: u32,
    },
    /// A struct that is a buffer of its own: push constants or a shader record.
    Whole(ResourceId),
}

#[derive(Clone, Debug, Default)]
pub struct EntryWiring {
    pub main: Wiring,
    pub patch_constants: Option<Wiring>,
    /// For `[clipplanes]`: each `float4` plane, with the output that its distance to `SV_Position` goes to.
    pub clip_planes: Vec<(ExprId, VaryingId)>,
}

/// How a function's parameters and result connect to varyings.
#[derive(Clone, Debug, Default)]
pub struct Wiring {
    pub parameters: Vec<Port>,
    pub result: Port,
}

#[derive(Clone, Debug, Default)]
pub struct Port {
    pub kind: PortKind,
    /// What the value is made of when the function starts. For a patch-constant function's `OutputPatch`, these
    /// are outputs of the hull shader.
    pub inputs: Vec<Leaf>,
    pub outputs: Vec<Leaf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PortKind {
    /// Read before the function runs, and written after it.
    #[default]
    Value,
    /// Like `Value`, but the outputs are arrays, to be written at the hull shader's own control point. Their paths
    /// have no step for that.
    ControlPoint,
    /// Written by each `Append`; the paths start at the element type.
    Stream(u8),
    /// A mesh shader's vertices, primitives or indices, which each store writes at once.
    MeshOutput,
    /// This varying itself: a payload, hit attributes or callable data.
    Record(VaryingId),
    /// The input or output of a node that this operation gives.
    Node(NodeOp),
}

/// A part of a parameter that is one varying.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub varying: VaryingId,
    /// The way from the parameter to that part.
    pub path: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A struct's slot. In DXIL also one element of an array of render targets, since each is a varying of its own.
    Part(u32),
    /// Each element of an array or patch of this length. The same index steps into the varying's outermost
    /// array that is left.
    Each(u32),
}
