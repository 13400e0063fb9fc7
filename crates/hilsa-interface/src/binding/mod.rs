//! Gives each resource its slot, once it is known which ones the optimised code uses.

mod direct3d;
mod occupancy;
mod vulkan;

use std::collections::BTreeSet;

use hilsa_core::{BindingModel, Diagnostics, Dialect, Reported, ResourceClass, ResourceId};

use crate::{Binding, Interface};

/// The name of the constant buffer that holds the globals outside any block.
pub const GLOBALS_NAME: &str = "$Globals";

/// The command line's say in binding assignment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BindingOptions {
    /// `-auto-binding-space`.
    pub default_space: Option<u32>,
    /// `-flegacy-resource-reservation`: unused resources keep their explicit registers from implicit ones.
    pub reserve_unused: bool,
    /// `-fvk-{b,s,t,u}-shift`; the last one for a class and space wins.
    pub shifts: Vec<Shift>,
    /// `-fvk-auto-shift-bindings`: the shifts apply to implicit bindings too.
    pub shift_implicit: bool,
    /// `-fvk-bind-register`. With any of these, every resource needs one.
    pub registers: Vec<RegisterMapping>,
    /// `-fvk-bind-globals`.
    pub globals: Option<Binding>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<Binding>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<Binding>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<Binding>,
    /// `-fspv-flatten-resource-arrays`: an array takes one binding for each element.
    pub flatten_arrays: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    pub class: ResourceClass,
    pub amount: u32,
    /// `None` for `all`.
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterMapping {
    pub class: ResourceClass,
    pub register: Binding,
    pub binding: Binding,
}

impl Interface {
    /// Sets each resource's `used`, `binding` and `counter`. `counters` are the buffers whose counter is stepped.
    ///
    /// In a DXIL library, resources without a register stay unbound unless `-auto-binding-space` is given.
    pub fn assign_bindings(
        &mut self,
        used: &BTreeSet<ResourceId>,
        counters: &BTreeSet<ResourceId>,
        dialect: Dialect,
        options: &BindingOptions,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Reported> {
        for &id in used {
            self[id].used = true;
        }
        match dialect.target.info().binding {
            BindingModel::Registers => {
                let default_space = options.default_space.or(dialect.stage.map(|_| 0));
                direct3d::assign(&mut self.resources, default_space, options.reserve_unused, diagnostics);
                direct3d::check_sizes(self, diagnostics);
                for &id in counters {
                    self[id].counter = self[id].binding;
                }
            }
            BindingModel::DescriptorSets => vulkan::assign(&mut self.resources, counters, options, diagnostics),
        }
        diagnostics.check()
    }
}
