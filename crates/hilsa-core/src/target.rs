//! What each target can do. The crates that both targets share ask this, and never which target it is.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Dxil,
    Spirv,
}

/// How the host names the place of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingModel {
    /// A register of the resource's class, in a space.
    Registers,
    DescriptorSets,
}

/// How values pass from one stage to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Rows of four 32-bit components. They are matched by semantic, whatever its case, and each states its
    /// interpolation. The validator holds system values to their exact shapes.
    Signatures,
    /// Whole variables, matched by location.
    Locations,
}

#[derive(Clone, Copy, Debug)]
pub struct TargetInfo {
    pub binding: BindingModel,
    pub linkage: Linkage,
    /// The `vk` namespace and its attributes, subpass inputs, `printf`, and the choice of Vulkan's buffer layouts.
    pub has_vulkan_extensions: bool,
    /// Otherwise a module states the capabilities that it needs, and the shader model forbids nothing.
    pub has_shader_models: bool,
    /// Libraries import functions, mangle the names that they export, and hold state subobjects.
    pub links_libraries: bool,
    pub has_root_signatures: bool,
    /// The API fixes the limits on threads, vertices and buffer sizes, and does not leave them to the device.
    pub has_fixed_limits: bool,
    pub has_wave_size: bool,
    pub has_clip_planes: bool,
    pub has_payload_qualifiers: bool,
    pub has_mesh_points: bool,
    /// Whether structured and byte-address buffers report residency, as textures do.
    pub has_buffer_residency: bool,
    /// `Barrier` keeps its memory types and scopes, and can name one resource.
    pub has_scoped_barriers: bool,
    /// Samplers have a descriptor heap of their own.
    pub separates_heaps: bool,
    /// Whether DXC has a validator look at its output, which refuses what DXC lets pass for the other target.
    pub is_validated: bool,
}

const DXIL: TargetInfo = TargetInfo {
    binding: BindingModel::Registers,
    linkage: Linkage::Signatures,
    has_vulkan_extensions: false,
    has_shader_models: true,
    links_libraries: true,
    has_root_signatures: true,
    has_fixed_limits: true,
    has_wave_size: true,
    has_clip_planes: true,
    has_payload_qualifiers: true,
    has_mesh_points: false,
    has_buffer_residency: true,
    has_scoped_barriers: true,
    separates_heaps: true,
    is_validated: true,
};

const SPIRV: TargetInfo = TargetInfo {
    binding: BindingModel::DescriptorSets,
    linkage: Linkage::Locations,
    has_vulkan_extensions: true,
    has_shader_models: false,
    links_libraries: false,
    has_root_signatures: false,
    has_fixed_limits: false,
    has_wave_size: false,
    has_clip_planes: false,
    has_payload_qualifiers: false,
    has_mesh_points: true,
    has_buffer_residency: false,
    has_scoped_barriers: false,
    separates_heaps: false,
    is_validated: false,
};

impl Target {
    pub const fn info(self) -> &'static TargetInfo {
        match self {
            Self::Dxil => &DXIL,
            Self::Spirv => &SPIRV,
        }
    }
}
