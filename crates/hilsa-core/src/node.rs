//! The vocabulary of work graphs: how a node is launched, and the objects through which records pass.

use bitflags::bitflags;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum NodeLaunch {
    /// A grid of thread groups shares one record.
    #[default]
    Broadcasting,
    /// One thread group takes several records.
    Coalescing,
    /// One thread takes one record.
    Thread,
}

impl NodeLaunch {
    pub const ALL: [Self; 3] = [Self::Broadcasting, Self::Coalescing, Self::Thread];

    /// As `[NodeLaunch]` spells it.
    pub fn name(self) -> &'static str {
        ["broadcasting", "coalescing", "thread"][self as usize]
    }
}

bitflags! {
    /// What a node object is. The bits are those of Direct3D 12.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct NodeKind: u8 {
        const INPUT = 1;
        const OUTPUT = 1 << 1;
        const WRITABLE = 1 << 2;
        const EMPTY = 1 << 3;
        const ARRAY = 1 << 4;
        /// With the next, says who shares the records: a thread, a group, or with both a whole dispatch.
        const THREAD = 1 << 5;
        const GROUP = 1 << 6;
    }
}

impl NodeKind {
    const DISPATCH: Self = Self::THREAD.union(Self::GROUP);
    pub const DISPATCH_INPUT: Self = Self::INPUT.union(Self::DISPATCH);
    pub const RW_DISPATCH_INPUT: Self = Self::DISPATCH_INPUT.union(Self::WRITABLE);
    pub const GROUP_INPUT: Self = Self::INPUT.union(Self::GROUP);
    pub const THREAD_INPUT: Self = Self::INPUT.union(Self::THREAD);
    pub const EMPTY_INPUT: Self = Self::INPUT.union(Self::EMPTY);
    pub const NODE_OUTPUT: Self = Self::OUTPUT.union(Self::WRITABLE);
    pub const EMPTY_OUTPUT: Self = Self::OUTPUT.union(Self::EMPTY);
    pub const GROUP_OUTPUT_RECORDS: Self = Self::NODE_OUTPUT.union(Self::GROUP);
    pub const THREAD_OUTPUT_RECORDS: Self = Self::NODE_OUTPUT.union(Self::THREAD);

    const NAMES: [(Self, &str); 13] = [
        (Self::DISPATCH_INPUT, "DispatchNodeInputRecord"),
        (Self::RW_DISPATCH_INPUT, "RWDispatchNodeInputRecord"),
        (Self::GROUP_INPUT, "GroupNodeInputRecords"),
        (Self::GROUP_INPUT.union(Self::WRITABLE), "RWGroupNodeInputRecords"),
        (Self::THREAD_INPUT, "ThreadNodeInputRecord"),
        (Self::THREAD_INPUT.union(Self::WRITABLE), "RWThreadNodeInputRecord"),
        (Self::EMPTY_INPUT, "EmptyNodeInput"),
        (Self::NODE_OUTPUT, "NodeOutput"),
        (Self::NODE_OUTPUT.union(Self::ARRAY), "NodeOutputArray"),
        (Self::EMPTY_OUTPUT, "EmptyNodeOutput"),
        (Self::EMPTY_OUTPUT.union(Self::ARRAY), "EmptyNodeOutputArray"),
        (Self::GROUP_OUTPUT_RECORDS, "GroupNodeOutputRecords"),
        (Self::THREAD_OUTPUT_RECORDS, "ThreadNodeOutputRecords"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The name of the type in HLSL.
    pub fn type_name(self) -> &'static str {
        Self::NAMES.iter().find(|row| row.0 == self).expect("one of the kinds that HLSL has").1
    }

    /// Whether it leads to other nodes, as opposed to holding records.
    pub fn is_output(self) -> bool {
        self.contains(Self::OUTPUT) && !self.intersects(Self::DISPATCH)
    }

    /// The launch mode whose threads share it, which is the only one that can have it as its input.
    pub fn launch(self) -> NodeLaunch {
        match (self.contains(Self::THREAD), self.contains(Self::GROUP)) {
            (true, true) => NodeLaunch::Broadcasting,
            (true, false) => NodeLaunch::Thread,
            (false, _) => NodeLaunch::Coalescing,
        }
    }
}
