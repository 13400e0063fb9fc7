//! Everything in a module outside its functions. Each declaration is made when it is first asked for.

mod buffers;
mod builtins;
mod debug;
mod entry;
mod features;
mod images;
mod modes;
mod names;
mod offsets;
mod payloads;
mod resources;
mod storage;
mod system_values;
mod types;
mod varyings;

use hilsa_core::{Arena, Code, Diagnostics, Dialect, Reported, Sources, Span};
use hilsa_interface::Interface;
use hilsa_ir::{Function, GlobalId, Module, Pool};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Capability, ExecutionModel, Scope, Word};

pub(crate) use features::Extension;
pub use features::is_known_extension;
pub(crate) use images::Image;
pub use offsets::BLOCK_LAYOUT;
pub(crate) use resources::{Descriptor, DescriptorKey, Facet, is_coherent};
pub(crate) use storage::{Composite, Form, Index, Variable};
pub(crate) use types::{class_of_space, literal};

use crate::writer::{MAX_INSTRUCTION_WORDS, Writer};
use crate::{FloatControls, Options};

/// What a compile gives the back end, beside the code.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub interface: &'a Interface,
    pub dialect: Dialect,
    pub options: &'a Options,
    pub floats: FloatControls,
    pub sources: &'a dyn Sources,
}

pub(crate) struct ModuleEmitter<'a> {
    pub pool: &'a Pool,
    pub functions: &'a Arena<Function>,
    pub interface: &'a Interface,
    pub options: &'a Options,
    pub floats: FloatControls,
    pub diagnostics: &'a mut Diagnostics,
    /// Where an error is reported: the instruction or declaration being translated.
    pub span: Span,
    pub out: Writer,
    /// The entry point being translated.
    pub entry: entry::EntryState<'a>,
    pub composites: Arena<Composite>,
    types: types::TypeCache,
    layouts: buffers::LayoutCache,
    descriptors: resources::DescriptorCache,
    globals: FxHashMap<GlobalId, Variable>,
    entry_names: FxHashSet<(ExecutionModel, &'a str)>,
    files: debug::Files<'a>,
}

impl<'a> ModuleEmitter<'a> {
    pub fn new(module: &'a Module, input: Input<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        let mut emitter = Self {
            pool: &module.pool,
            functions: &module.functions,
            interface: input.interface,
            options: input.options,
            floats: input.floats,
            diagnostics,
            span: Span::NONE,
            out: Writer::default(),
            entry: entry::EntryState::default(),
            composites: Arena::default(),
            types: types::TypeCache::default(),
            layouts: buffers::LayoutCache::default(),
            descriptors: resources::DescriptorCache::default(),
            globals: FxHashMap::default(),
            entry_names: FxHashSet::default(),
            files: debug::Files::new(input.sources, input.dialect.model, &input.options.debug),
        };
        emitter.require(Capability::Shader);
        emitter.choose_memory_model();
        emitter
    }

    /// The model decides how every access is written, so it cannot wait for the instruction that asks for it.
    fn choose_memory_model(&mut self) {
        let of_code = self.pool.foreign.values().iter().map(|foreign| &foreign.capabilities);
        let mut spelled = of_code.chain(self.interface.entries.iter().map(|entry| &entry.vulkan.capabilities));
        let capability = Capability::VulkanMemoryModel as Word;
        if self.options.vulkan_memory_model || spelled.any(|list| list.contains(&capability)) {
            self.check_environment(Capability::VulkanMemoryModel);
            self.require_spelled(&[capability], &[]);
        }
    }

    pub fn has_vulkan_memory_model(&self) -> bool {
        self.out.has_capability(Capability::VulkanMemoryModel)
    }

    /// The scope of all invocations on the device. Vulkan's model calls that a queue family.
    pub fn device_scope(&self) -> Scope {
        if self.has_vulkan_memory_model() { Scope::QueueFamily } else { Scope::Device }
    }

    /// Whether the module is SPIR-V 1.`minor` or later.
    pub fn has_version(&self, minor: u8) -> bool {
        self.options.target_env.minor_version() >= minor
    }

    /// Reports an error at the current place. Translation goes on, to find others.
    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        self.diagnostics.error(code, self.span, message);
    }

    /// Runs `declare` with errors reported at `span`.
    fn at<T>(&mut self, span: Span, declare: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = declare(self);
        self.span = outer;
        result
    }

    pub fn finish(mut self) -> Result<Vec<Word>, Reported> {
        /// The bound on ids that every consumer of SPIR-V must accept.
        const MAX_BOUND: Word = 0x3F_FFFF;
        self.decorate_aliases();
        self.describe_sources();
        self.diagnostics.check()?;
        if self.out.bound() > MAX_BOUND {
            let message = format!("the shader needs more than SPIR-V's limit of {MAX_BOUND} ids");
            return Err(self.diagnostics.error(Code::CodeTooLarge, self.span, message));
        }
        self.out.finish(self.options.target_env.minor_version()).ok_or_else(|| {
            let message = format!("a table, struct or name exceeds SPIR-V's limit of {MAX_INSTRUCTION_WORDS} words");
            self.diagnostics.error(Code::CodeTooLarge, self.span, message)
        })
    }
}
