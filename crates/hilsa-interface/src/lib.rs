//! What a host program sees of a shader: layouts, bindings and stage signatures.
//!
//! An [`Interface`] is plain data. Both back ends, reflection and the host headers read this one answer, so they
//! cannot disagree. The rules that fill it in are pure functions here too, and know nothing of HLSL's syntax.

mod binding;
mod constant;
mod entry;
mod layout;
mod library;
mod names;
mod node;
mod resource;
mod signature;
mod vulkan;

use std::ops::{Index, IndexMut};

use hilsa_core::{EntryId, ResourceId, SpecConstantId, VaryingId};

pub use binding::*;
pub use constant::*;
pub use entry::*;
pub use layout::*;
pub use library::*;
pub use names::*;
pub use node::*;
pub use resource::*;
pub use signature::*;
pub use vulkan::*;

/// Everything that a back end or a host needs to know of a shader beside its code.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub layouts: Layouts,
    /// The rules that `layouts` follow when compiling to SPIR-V.
    pub vulkan_layout: VulkanLayout,
    /// In order of declaration, unused ones too. Heaps and device addresses come last.
    pub resources: Vec<Resource>,
    pub spec_constants: Vec<SpecConstant>,
    /// Empty unless reflection is asked for.
    pub constants: Vec<NamedConstant>,
    pub varyings: Vec<Varying>,
    pub entries: Vec<EntryPoint>,
    pub subobjects: Vec<Subobject>,
    pub payload_types: Vec<PayloadType>,
    /// The structs that amplification shaders hand to `DispatchMesh`, laid out as a mesh shader's payload is.
    pub task_payloads: Vec<LayoutId>,
}

macro_rules! lists {
    ($($list:ident: $id:ident => $item:ty, $add:ident, $all:ident;)*) => {$(
        impl Index<$id> for Interface {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Interface {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }

        impl Interface {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$list.push(item);
                $id(self.$list.len() as u32 - 1)
            }

            pub fn $all(&self) -> impl Iterator<Item = ($id, &$item)> {
                (0..).map($id).zip(&self.$list)
            }
        }
    )*};
}

lists! {
    resources: ResourceId => Resource, add_resource, all_resources;
    spec_constants: SpecConstantId => SpecConstant, add_spec_constant, all_spec_constants;
    varyings: VaryingId => Varying, add_varying, all_varyings;
    entries: EntryId => EntryPoint, add_entry, all_entries;
}

impl Interface {
    /// An entry point's inputs and outputs, in order of declaration.
    pub fn varyings_of(&self, entry: EntryId) -> impl Iterator<Item = (VaryingId, &Varying)> {
        self[entry].varyings.iter().map(|&id| (id, &self[id]))
    }
}
