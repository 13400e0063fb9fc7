//! Entry points: their attributes, and the varyings that their parameters and results are made of.

mod attributes;
mod flatten;
mod interpolation;
mod node;
mod ports;
mod semantics;
mod settings;
mod signatures;
mod vulkan_slot;

use hilsa_core::{Code, Diagnostic, Linkage, Span, Stage, Stages, TargetInfo, VaryingId};
use hilsa_interface::{EntryPoint, LocationOrder, Packing, StageSettings, Varying, VulkanEntry};
use hilsa_sema::{Function, FunctionId, Modifiers};
use rustc_hash::FxHashMap;

use crate::{Describer, EntryWiring, Wiring, mangle, vulkan};

/// Describes one entry point.
struct Entry<'d, 'a> {
    cx: &'d mut Describer<'a>,
    stage: Stage,
    function: &'a Function,
    varyings: Vec<VaryingId>,
    vulkan: VulkanEntry,
}

impl Describer<'_> {
    pub(crate) fn describe_entries(&mut self) {
        let program = self.program;
        let mut of_globals = VulkanEntry::default();
        program.globals.values().iter().for_each(|it| vulkan::add_requirements(&mut of_globals, &it.attributes));
        for &point in &program.entries {
            let (stage, function) = (point.stage, &program[point.function]);
            Entry { cx: self, stage, function, varyings: Vec::new(), vulkan: of_globals.clone() }
                .describe(point.function, point.patch_constants);
        }
        self.check_entry_names();
    }

    /// A host finds an entry point by its plain name, so overloads cannot both be one.
    fn check_entry_names(&mut self) {
        let mut seen = FxHashMap::default();
        for entry in &self.out.interface.entries {
            if let Some(earlier) = seen.insert(&entry.name, entry.span) {
                let error = Diagnostic::error(
                    Code::InvalidEntryPoint,
                    entry.span,
                    format!("there are two entry points named `{}`", entry.name),
                );
                self.diagnostics.report(error.related(earlier, "the first one is here"));
            }
        }
    }
}

impl Entry<'_, '_> {
    fn describe(mut self, id: FunctionId, patch_constants: Option<FunctionId>) {
        let errors_before = self.cx.diagnostics.error_count();
        self.check_attributes();
        let (threads, wave_size) = (self.threads(), self.wave_size());
        let mut wiring = EntryWiring { main: self.wire_main(), ..EntryWiring::default() };
        if self.cx.diagnostics.error_count() == errors_before {
            wiring.patch_constants = patch_constants.map(|function| self.wire(&self.cx.program[function], true));
            wiring.clip_planes = self.clip_planes();
        }
        let settings = self.settings(patch_constants).unwrap_or(StageSettings::None);
        self.check_signatures(&settings);
        self.add_vulkan_modes();
        let root_signature = self.root_signature();

        let Self { cx, stage, function, varyings, vulkan } = self;
        let is_mangled = cx.dialect.target.info().links_libraries && Stages::RAY_TRACING.contains(stage);
        let entry = cx.out.interface.add_entry(EntryPoint {
            name: function.name.base.as_str().into(),
            symbol: if is_mangled { mangle(cx.program, id).into() } else { function.name.base.as_str().into() },
            stage,
            settings,
            threads,
            wave_size,
            varyings,
            root_signature,
            waves_include_helpers: stage == Stage::Pixel
                && function.attributes.has(Modifiers::WAVE_OPS_INCLUDE_HELPER_LANES),
            vulkan,
            span: function.span,
        });
        cx.out.entries.push(wiring);
        if cx.diagnostics.error_count() > errors_before {
            return;
        }
        let (interface, options) = (&mut cx.out.interface, cx.options);
        match cx.dialect.target.info().linkage {
            Linkage::Signatures => {
                let packing = if options.pack_optimized { Packing::Optimized } else { Packing::PrefixStable };
                interface.pack_signatures(entry, packing, cx.diagnostics);
            }
            Linkage::Locations => {
                let order = match (options.alphabetical_locations, options.pack_optimized) {
                    (true, _) => LocationOrder::Alphabetical,
                    (_, true) => LocationOrder::Packed,
                    _ => LocationOrder::Declaration,
                };
                interface.assign_locations(entry, order, cx.diagnostics);
            }
        }
    }

    fn target(&self) -> &'static TargetInfo {
        self.cx.dialect.target.info()
    }

    fn has_signatures(&self) -> bool {
        self.target().linkage == Linkage::Signatures
    }

    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.cx.diagnostics.error(code, span, message);
    }

    fn add(&mut self, varying: Varying) -> VaryingId {
        let id = self.cx.out.interface.add_varying(varying);
        self.varyings.push(id);
        id
    }

    /// The varyings so far.
    fn all(&self) -> impl Iterator<Item = (VaryingId, &Varying)> {
        self.varyings.iter().map(|&id| (id, &self.cx.out.interface[id]))
    }

    fn wire_main(&mut self) -> Wiring {
        if Stages::RAY_TRACING.contains(self.stage) { self.wire_ray_stage() } else { self.wire(self.function, false) }
    }
}
