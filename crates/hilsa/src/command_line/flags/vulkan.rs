//! The flags that matter only for SPIR-V.

use hilsa_core::ResourceClass;

use crate::command_line::Draft;
use crate::command_line::flag::{Checked, Flag, choice, number, parsed, switch, text};
use crate::{Binding, RegisterMapping, Shift, SpirvDebugOptions, TargetEnv, VulkanLayout};

type SetDebug = fn(&mut SpirvDebugOptions);

/// The `rich` kinds ask for OpenCL's instruction set, which Vulkan does not take, and come down to lines.
const DEBUG_KINDS: &[(&str, SetDebug)] = &[
    ("file", |debug| debug.file = true),
    ("source", |debug| debug.source = true),
    ("line", |debug| debug.line = true),
    ("tool", |debug| debug.tool = Some(format!("hilsa {}", crate::VERSION))),
    ("rich", |debug| debug.line = true),
    ("rich-with-source", |debug| debug.line = true),
    ("vulkan", |debug| debug.non_semantic = true),
    ("vulkan-with-source", |debug| (debug.non_semantic, debug.source) = (true, true)),
];

pub const FLAGS: &[Flag] = &[
    parsed(
        &["-fspv-target-env="],
        "ENV",
        "`vulkan1.0` (the default) to `vulkan1.3`, `vulkan1.1spirv1.4` or `universal1.5`.",
        |draft, values| {
            let choices: Vec<_> = TargetEnv::all().map(|env| (env.name(), env)).collect();
            choice(values[0], &choices).map(|env| draft.options().spirv.target_env = env)
        },
    ),
    parsed(
        &["-fspv-extension="],
        "NAME",
        "Allows only the extensions so named. `KHR` stands for all of Khronos's.",
        |draft, values| {
            draft.options().spirv.extensions.push(values[0].into());
            if hilsa_spirv::is_known_extension(values[0]) {
                Ok(())
            } else {
                Err(format!("unknown extension `{}`", values[0]))
            }
        },
    ),
    parsed(
        &["-fspv-debug="],
        "KIND",
        "Adds `file`, `source`, `line`, `tool`, `vulkan` or `vulkan-with-source`. The `rich` kinds mean `line`.",
        |draft, values| choice(values[0], DEBUG_KINDS).map(|set| set(&mut draft.options().spirv.debug)),
    ),
    text(&["-fspv-entrypoint-name="], "NAME", "The entry point's name in the module.", |draft, name| {
        draft.options().spirv.entry_point_name = Some(name.into());
    }),
    switch(&["-fspv-reflect"], "Decorates variables with their HLSL semantics, types and counters.", |draft| {
        draft.options().spirv.reflect = true
    }),
    switch(&["-fspv-preserve-bindings"], "Keeps resources that are not used.", |draft| {
        draft.options().spirv.preserve_bindings = true
    }),
    switch(&["-fspv-preserve-interface"], "Keeps stage inputs that are not used.", |draft| {
        draft.options().spirv.preserve_interface = true
    }),
    switch(&["-fspv-use-vulkan-memory-model"], "Uses Vulkan's memory model instead of GLSL's.", |draft| {
        draft.options().spirv.vulkan_memory_model = true
    }),
    switch(
        &["-fspv-use-unknown-image-format"],
        "Does not guess a storage image's format from its element type.",
        |draft| {
            draft.options().spirv.unknown_image_format = true;
        },
    ),
    switch(&["-fspv-enable-maximal-reconvergence"], "Asks for lanes to reconverge as early as they can.", |draft| {
        draft.options().spirv.maximal_reconvergence = true;
    }),
    switch(&["-ffinite-math-only"], "Assumes that no value is NaN or infinite.", |draft| {
        draft.options().spirv.finite_math_only = true
    }),
    switch(&["-fno-finite-math-only"], "Does not assume that, as by default.", |draft| {
        draft.options().spirv.finite_math_only = false
    }),
    switch(&["-fvk-invert-y"], "Negates `SV_Position.y` on output.", |draft| draft.options().spirv.invert_y = true),
    switch(&["-fvk-use-dx-position-w"], "A pixel shader reads `SV_Position.w` as it does in Direct3D.", |draft| {
        draft.options().spirv.dx_position_w = true
    }),
    switch(&["-fvk-support-nonzero-base-vertex"], "`SV_VertexID` counts from the draw's first vertex.", |draft| {
        draft.options().spirv.nonzero_base_vertex = true;
    }),
    switch(
        &["-fvk-support-nonzero-base-instance"],
        "`SV_InstanceID` counts from the draw's first instance.",
        |draft| {
            draft.options().spirv.nonzero_base_instance = true;
        },
    ),
];

pub const INTERFACE: &[Flag] = &[
    switch(&["-fvk-use-dx-layout"], "Lays buffers out as Direct3D does.", |draft| {
        draft.options().interface.vulkan_layout = VulkanLayout::Dx
    }),
    switch(
        &["-Vd"],
        "Means `-Wno-vk-block-layout`. No validator runs after hilsa, and its other checks always do.",
        |draft| {
            draft.options().warnings.enabled.push((hilsa_spirv::BLOCK_LAYOUT.name.into(), false));
        },
    ),
    switch(&["-fvk-use-gl-layout"], "Lays buffers out as strict std140 and std430.", |draft| {
        draft.options().interface.vulkan_layout = VulkanLayout::Gl
    }),
    switch(&["-fvk-use-scalar-layout"], "Aligns each member only to its scalars.", |draft| {
        draft.options().interface.vulkan_layout = VulkanLayout::Scalar
    }),
    switch(&["-fspv-use-legacy-buffer-matrix-order"], "Matrices in byte-address buffers lie row by row.", |draft| {
        draft.options().interface.row_major_byte_buffers = true
    }),
    parsed(
        &["-fvk-stage-io-order="],
        "ORDER",
        "Assigns locations in `decl` (the default) or `alpha` order.",
        |draft, values| {
            choice(values[0], &[("decl", false), ("alpha", true)])
                .map(|alpha| draft.options().interface.alphabetical_locations = alpha)
        },
    ),
    parsed(
        &["-fvk-b-shift"],
        "SHIFT SPACE",
        "Adds to the binding of each `b` register in a space, or in `all`.",
        |draft, values| shift(draft, ResourceClass::CBuffer, values),
    ),
    parsed(&["-fvk-t-shift"], "SHIFT SPACE", "The same for `t` registers.", |draft, values| {
        shift(draft, ResourceClass::Srv, values)
    }),
    parsed(&["-fvk-u-shift"], "SHIFT SPACE", "The same for `u` registers.", |draft, values| {
        shift(draft, ResourceClass::Uav, values)
    }),
    parsed(&["-fvk-s-shift"], "SHIFT SPACE", "The same for `s` registers.", |draft, values| {
        shift(draft, ResourceClass::Sampler, values)
    }),
    switch(&["-fvk-auto-shift-bindings"], "The shifts apply to resources without a register too.", |draft| {
        draft.options().bindings.shift_implicit = true
    }),
    parsed(
        &["-fvk-bind-register", "-vkbr"],
        "REGISTER SPACE BINDING SET",
        "Binds one register, such as `t3`. Then every resource needs this.",
        bind_register,
    ),
    parsed(&["-fvk-bind-globals"], "BINDING SET", "Binds `$Globals`.", |draft, values| {
        binding(values).map(|binding| draft.options().bindings.globals = Some(binding))
    }),
    parsed(&["-fvk-bind-resource-heap"], "BINDING SET", "Binds `ResourceDescriptorHeap`.", |draft, values| {
        binding(values).map(|binding| draft.options().bindings.resource_heap = Some(binding))
    }),
    parsed(&["-fvk-bind-sampler-heap"], "BINDING SET", "Binds `SamplerDescriptorHeap`.", |draft, values| {
        binding(values).map(|binding| draft.options().bindings.sampler_heap = Some(binding))
    }),
    parsed(
        &["-fvk-bind-counter-heap"],
        "BINDING SET",
        "Binds the counters of buffers from the heap.",
        |draft, values| binding(values).map(|binding| draft.options().bindings.counter_heap = Some(binding)),
    ),
    switch(
        &["-fspv-flatten-resource-arrays"],
        "Each element of an array of resources gets a binding of its own.",
        |draft| {
            draft.options().bindings.flatten_arrays = true;
            draft.options().spirv.flatten_resource_arrays = true;
        },
    ),
];

fn binding(values: &[&str]) -> Result<Binding, String> {
    Ok(Binding { slot: number(values[0])?, space: number(values[1])? })
}

fn shift(draft: &mut Draft, class: ResourceClass, values: &[&str]) -> Checked {
    let space = if values[1].eq_ignore_ascii_case("all") { None } else { Some(number(values[1])?) };
    draft.options().bindings.shifts.push(Shift { class, amount: number(values[0])?, space });
    Ok(())
}

fn bind_register(draft: &mut Draft, values: &[&str]) -> Checked {
    let split = |class: ResourceClass| Some((class, values[0].strip_prefix(class.letter())?));
    let found = ResourceClass::ALL.into_iter().find_map(split);
    let (class, slot) = found.ok_or_else(|| format!("expected a register such as `t3`, found `{}`", values[0]))?;
    let mapping = RegisterMapping { class, register: binding(&[slot, values[1]])?, binding: binding(&values[2..])? };
    draft.options().bindings.registers.push(mapping);
    Ok(())
}
