//! Options as a command line again, which debug information records so that a debugger can repeat the compile.
//!
//! They are spelled from the options and not copied from a command line, so that the names of output files never change
//! a binary, and a compile through the library has them too.

use hilsa_core::{Majorness, Target};

use crate::{Binding, Denormals, FlowControl, Options, RegisterMapping, Shift, VulkanLayout};

#[derive(Default)]
struct Words(Vec<String>);

impl Words {
    fn switches(&mut self, switches: &[(bool, &str)]) {
        self.0.extend(switches.iter().filter(|switch| switch.0).map(|switch| switch.1.into()));
    }

    /// Repeats a flag for each value.
    fn each(&mut self, flag: &str, values: impl IntoIterator<Item: ToString>) {
        for value in values.into_iter().map(|value| value.to_string()) {
            if flag.ends_with('=') {
                self.0.push(format!("{flag}{value}"))
            } else {
                self.0.extend([flag.into(), value])
            }
        }
    }

    /// The same for a flag whose values are several words.
    fn each_split(&mut self, flag: &str, values: impl IntoIterator<Item = String>) {
        for values in values {
            self.0.extend([flag].into_iter().chain(values.split(' ')).map(String::from));
        }
    }
}

impl Options {
    /// The flags that make the same binary again. The input and the outputs are not among them.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = Words::default();
        words.each("-T", [self.profile]);
        words.each("-E", [&self.entry]);
        words.each("-HV", [self.language.version.name()]);
        self.spell_shared(&mut words);
        match self.target {
            Target::Dxil => self.spell_direct3d(&mut words),
            Target::Spirv => {
                self.spell_spirv(&mut words);
                self.spell_vulkan_interface(&mut words);
            }
        }
        self.spell_warnings(&mut words);
        words.each("-I", self.include_dirs.iter().map(|directory| directory.display()));
        words.each("-D", self.defines.iter().map(|(name, text)| format!("{name}={text}")));
        words.0
    }

    /// Those flags as one line, which [`split`](crate::command_line::split) takes apart.
    pub(crate) fn command_line(&self) -> String {
        crate::command_line::join(&self.arguments())
    }

    fn spell_shared(&self, words: &mut Words) {
        let Self { language, interface, .. } = self;
        let is_slim = self.dxil.slim_debug;
        words.switches(&[
            (self.debug_info && !is_slim, "-Zi"),
            (self.debug_info && is_slim, "-Zs"),
            (language.native_16bit, "-enable-16bit-types"),
            (language.majorness == Majorness::Row, "-Zpr"),
            (!self.optimize, "-Od"),
            (self.ieee_strict, "-Gis"),
            (self.flow_control == Some(FlowControl::Avoid), "-Gfa"),
            (self.flow_control == Some(FlowControl::Prefer), "-Gfp"),
            (language.writable_uniforms, "-Gec"),
            (language.strict_availability, "-fhlsl-strict-availability"),
            (language.legacy_macro_expansion, "-flegacy-macro-expansion"),
            (language.ignore_line_directives, "-ignore-line-directives"),
            (interface.payload_qualifiers == Some(true), "-enable-payload-qualifiers"),
            (interface.payload_qualifiers == Some(false), "-disable-payload-qualifiers"),
            (interface.pack_optimized, "-pack-optimized"),
            (self.bindings.reserve_unused, "-flegacy-resource-reservation"),
        ]);
        words.each("-default-linkage", language.export_by_default.then_some("external"));
        words.each("-denorm", self.denormals.map(Denormals::name));
        words.each("-auto-binding-space", self.bindings.default_space);
        words.each("-precise-output", &interface.precise_outputs);
    }

    fn spell_direct3d(&self, words: &mut Words) {
        let dxil = &self.dxil;
        words.switches(&[
            (dxil.all_resources_bound, "-all-resources-bound"),
            (dxil.resources_may_alias, "-res-may-alias"),
            (dxil.export_shaders_only, "-export-shaders-only"),
            (dxil.strip_root_signature, "-Qstrip_rootsignature"),
            (dxil.strip_reflection, "-Qstrip_reflect"),
            (dxil.hash_source, "-Zss"),
        ]);
        words.each("-rootsig-define", &dxil.root_signature_macro);
        words.each("-force-rootsig-ver", dxil.root_signature_1_0.then_some("rootsig_1_0"));
        words.each("-validator-version", dxil.validator_minor.map(|minor| format!("1.{minor}")));
        let export =
            |(name, source): &(String, String)| if name == source { name.clone() } else { format!("{name}={source}") };
        words.each("-exports", dxil.exports.iter().map(export));
    }

    fn spell_spirv(&self, words: &mut Words) {
        let (spirv, debug) = (&self.spirv, &self.spirv.debug);
        words.switches(&[
            (true, "-spirv"),
            (debug.file, "-fspv-debug=file"),
            (debug.source && !debug.non_semantic, "-fspv-debug=source"),
            (debug.line, "-fspv-debug=line"),
            (debug.tool.is_some(), "-fspv-debug=tool"),
            (debug.non_semantic && !debug.source, "-fspv-debug=vulkan"),
            (debug.non_semantic && debug.source, "-fspv-debug=vulkan-with-source"),
            (spirv.reflect, "-fspv-reflect"),
            (spirv.preserve_bindings, "-fspv-preserve-bindings"),
            (spirv.preserve_interface, "-fspv-preserve-interface"),
            (spirv.flatten_resource_arrays, "-fspv-flatten-resource-arrays"),
            (spirv.vulkan_memory_model, "-fspv-use-vulkan-memory-model"),
            (spirv.unknown_image_format, "-fspv-use-unknown-image-format"),
            (spirv.maximal_reconvergence, "-fspv-enable-maximal-reconvergence"),
            (spirv.finite_math_only, "-ffinite-math-only"),
            (spirv.invert_y, "-fvk-invert-y"),
            (spirv.dx_position_w, "-fvk-use-dx-position-w"),
            (spirv.nonzero_base_vertex, "-fvk-support-nonzero-base-vertex"),
            (spirv.nonzero_base_instance, "-fvk-support-nonzero-base-instance"),
        ]);
        words.each("-fspv-target-env=", [spirv.target_env.name()]);
        words.each("-fspv-extension=", &spirv.extensions);
        words.each("-fspv-entrypoint-name=", &spirv.entry_point_name);
    }

    fn spell_vulkan_interface(&self, words: &mut Words) {
        let Self { interface, bindings, .. } = self;
        words.switches(&[
            (interface.vulkan_layout == VulkanLayout::Dx, "-fvk-use-dx-layout"),
            (interface.vulkan_layout == VulkanLayout::Gl, "-fvk-use-gl-layout"),
            (interface.vulkan_layout == VulkanLayout::Scalar, "-fvk-use-scalar-layout"),
            (interface.row_major_byte_buffers, "-fspv-use-legacy-buffer-matrix-order"),
            (interface.alphabetical_locations, "-fvk-stage-io-order=alpha"),
            (bindings.shift_implicit, "-fvk-auto-shift-bindings"),
        ]);
        for &Shift { class, amount, space } in &bindings.shifts {
            let space = space.map_or("all".into(), |space| space.to_string());
            words.each_split(&format!("-fvk-{}-shift", class.letter()), [format!("{amount} {space}")]);
        }
        let pair = |binding: Binding| format!("{} {}", binding.slot, binding.space);
        let mapping = |it: &RegisterMapping| format!("{}{} {}", it.class.letter(), pair(it.register), pair(it.binding));
        words.each_split("-fvk-bind-register", bindings.registers.iter().map(mapping));
        words.each_split("-fvk-bind-globals", bindings.globals.map(pair));
        words.each_split("-fvk-bind-resource-heap", bindings.resource_heap.map(pair));
        words.each_split("-fvk-bind-sampler-heap", bindings.sampler_heap.map(pair));
        words.each_split("-fvk-bind-counter-heap", bindings.counter_heap.map(pair));
    }

    /// Some warnings are errors unless they are switched off.
    fn spell_warnings(&self, words: &mut Words) {
        let (policy, negation) = (&self.warnings, |is_on| if is_on { "" } else { "no-" });
        words.switches(&[(policy.silence_all, "-no-warnings"), (policy.dxc_warnings_are_errors, "-WX")]);
        words.0.extend(policy.enabled.iter().map(|(name, is_on)| format!("-W{}{name}", negation(*is_on))));
        words.0.extend(policy.promoted.iter().map(|(name, is_on)| format!("-W{}error={name}", negation(*is_on))));
    }
}
