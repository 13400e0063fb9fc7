//! Derives a shader's host interface from a checked HLSL program.
//!
//! This is where the resource model is applied: which globals are resources and which are constants, what each
//! `register` and `packoffset` means, and what an entry point takes and gives. The rules that need no knowledge of
//! the language are those of [`hilsa_interface`].

mod block;
mod constants;
mod description;
mod entry;
mod globals;
mod instance;
mod layout;
mod library;
mod mangle;
mod packoffset;
mod payload_use;
mod quirk;
mod register;
mod resource;
mod vulkan;
mod warnings;

use hilsa_core::{Diagnostics, Dialect, Legacy, Majorness, Reported, SideTable};
use hilsa_interface::{Interface, LayoutRules, RootSignatureText, VulkanLayout};
use hilsa_sema::{GlobalId, Program};

pub use description::*;
use layout::Layouter;
pub use layout::check_load;
pub use mangle::mangle;
pub use warnings::WARNINGS;

/// What the command line says about the interface. Its say in bindings is [`hilsa_interface::BindingOptions`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `-fvk-use-dx-layout`, `-fvk-use-gl-layout` or `-fvk-use-scalar-layout`.
    pub vulkan_layout: VulkanLayout,
    /// `-fspv-use-legacy-buffer-matrix-order`.
    pub row_major_byte_buffers: bool,
    /// `-pack-optimized`.
    pub pack_optimized: bool,
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical_locations: bool,
    /// `-Gec`: Direct3D 9's `COLOR`, `DEPTH`, `POSITION` and `VPOS` stand for their system values.
    pub legacy_semantics: bool,
    /// `-precise-output`, each a semantic with its index.
    pub precise_outputs: Vec<String>,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`. By default they count from shader model 6.7 on.
    pub payload_qualifiers: Option<bool>,
}

/// Builds the interface. Slots are assigned later, by [`Interface::assign_bindings`].
///
/// `root_signature` is that of `-rootsig-define`, which wins over the entry point's attribute. A library does not use it.
pub fn describe(
    program: &Program,
    dialect: Dialect,
    options: &Options,
    root_signature: Option<RootSignatureText>,
    diagnostics: &mut Diagnostics,
) -> Result<Description, Reported> {
    let mut describer = Describer::new(program, dialect, options, diagnostics);
    describer.describe_declarations()?;
    describer.describe_entries();
    describer.describe_library();
    describer.out.interface.constants = constants::named_constants(program);
    if let (Some(_), Some(_), [entry]) = (&root_signature, dialect.stage, &mut describer.out.interface.entries[..]) {
        entry.root_signature = root_signature;
    }
    describer.diagnostics.check().map(|()| describer.out)
}

/// Reports the faults in the registers, layouts and attributes of a program that has other errors, so that one run shows all.
pub fn check_declarations(program: &Program, dialect: Dialect, options: &Options, diagnostics: &mut Diagnostics) {
    _ = Describer::new(program, dialect, options, diagnostics).describe_declarations();
}

struct Describer<'a> {
    program: &'a Program,
    dialect: Dialect,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    out: Description,
    /// Uniforms whose type contains a structured buffer, to which DXC gives room among the constants.
    holders_of_structured_buffers: Vec<GlobalId>,
}

impl<'a> Describer<'a> {
    fn new(program: &'a Program, dialect: Dialect, options: &'a Options, diagnostics: &'a mut Diagnostics) -> Self {
        let rules = if dialect.target.info().has_vulkan_extensions {
            LayoutRules::vulkan(options.vulkan_layout)
        } else {
            LayoutRules::DIRECT3D
        };
        let majorness = if options.row_major_byte_buffers {
            Majorness::Row
        } else if dialect.has(Legacy::ByteBuffersIgnoreZpr) {
            Majorness::Column
        } else {
            dialect.majorness
        };
        let out = Description {
            interface: Interface { vulkan_layout: options.vulkan_layout, ..Interface::default() },
            storage: SideTable::new(&program.globals, GlobalStorage::Shader),
            block_members: Default::default(),
            entries: Vec::new(),
            layouter: Layouter::new(dialect, rules),
            undeclared: Default::default(),
            byte_layouter: Layouter::for_bytes(Dialect { majorness, ..dialect }, rules),
        };
        Self { program, dialect, options, diagnostics, out, holders_of_structured_buffers: Vec::new() }
    }

    fn describe_declarations(&mut self) -> Result<(), Reported> {
        self.describe_globals()?;
        self.check_ignored_registers();
        self.check_layouts();
        self.check_function_attributes();
        Ok(())
    }
}
