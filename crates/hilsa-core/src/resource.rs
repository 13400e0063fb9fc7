//! The kinds of resource, and the indices by which the IR refers to a shader's interface.

/// A position in the interface's list of resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId(pub u32);

/// A position in the interface's list of stage inputs and outputs, over all entry points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VaryingId(pub u32);

/// A position in the interface's list of specialisation constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpecConstantId(pub u32);

/// A position in the interface's list of entry points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ResourceClass {
    Srv,
    Uav,
    CBuffer,
    Sampler,
}

impl ResourceClass {
    pub const ALL: [Self; 4] = [Self::Srv, Self::Uav, Self::CBuffer, Self::Sampler];

    /// The letter of its registers.
    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
    /// Read and written in rasteriser order.
    Ordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureShape {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Ms,
    D2MsArray,
    D3,
    Cube,
    CubeArray,
}

impl TextureShape {
    /// The number of coordinates, without the array layer.
    pub const fn dimensions(self) -> u8 {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array | Self::D2Ms | Self::D2MsArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// The number of coordinates, with the array layer.
    pub const fn coordinates(self) -> u8 {
        self.dimensions() + self.is_arrayed() as u8
    }

    /// The number of extents that a size query gives, with the layer count.
    pub const fn extents(self) -> u8 {
        self.coordinates() - self.is_cube() as u8
    }

    pub const fn is_arrayed(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MsArray | Self::CubeArray)
    }

    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Ms | Self::D2MsArray)
    }

    pub const fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Texture(TextureShape),
    /// Vulkan's combined image and sampler.
    SampledTexture(TextureShape),
    FeedbackTexture(TextureShape),
    SubpassInput {
        multisampled: bool,
    },
    TypedBuffer,
    StructuredBuffer,
    AppendBuffer,
    ConsumeBuffer,
    ByteBuffer,
    ConstantBuffer,
    TextureBuffer,
    Sampler,
    ComparisonSampler,
    AccelerationStructure,
}

impl ResourceKind {
    pub fn class(self, access: Access) -> ResourceClass {
        match self {
            Self::ConstantBuffer => ResourceClass::CBuffer,
            Self::Sampler | Self::ComparisonSampler => ResourceClass::Sampler,
            _ if access == Access::Read => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        }
    }

    pub fn shape(self) -> Option<TextureShape> {
        match self {
            Self::Texture(shape) | Self::SampledTexture(shape) | Self::FeedbackTexture(shape) => Some(shape),
            _ => None,
        }
    }

    pub fn is_structured(self) -> bool {
        matches!(self, Self::StructuredBuffer | Self::AppendBuffer | Self::ConsumeBuffer)
    }
}
