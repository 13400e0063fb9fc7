//! The image types of textures, typed buffers and subpass inputs.

use hilsa_core::{Access, Code, ResourceKind, Scalar, TextureShape};
use hilsa_interface::{Resource, Texel};
use hilsa_ir::TypeId;
use spirv::{Capability, Dim, ImageFormat as Format, Op as Opcode, Word};

use super::{ModuleEmitter, names};

#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub ty: Word,
    /// The component type of what instructions read and write.
    pub scalar: Scalar,
    pub dim: Dim,
    pub format: Format,
    pub is_multisampled: bool,
    /// Whether it is read without a sampler's help: a writable image or a subpass input.
    pub is_storage: bool,
    /// Whether the descriptor holds a sampler too.
    pub is_combined: bool,
}

impl Image {
    pub fn has_levels(self) -> bool {
        !self.is_storage && !self.is_multisampled && self.dim != Dim::DimBuffer
    }

    /// How many components a write must give.
    pub fn channels(self) -> u16 {
        format_row(self.format).map_or(1, |row| row.channels)
    }
}

struct FormatRow {
    scalar: Scalar,
    channels: u16,
    formats: &'static [Format],
}

/// Every format but `Unknown`, by the component type that it is read as.
const FORMATS: [FormatRow; 12] = {
    use Format::*;
    use Scalar::{F32, I32, I64, U32, U64};
    const fn row(scalar: Scalar, channels: u16, formats: &'static [Format]) -> FormatRow {
        FormatRow { scalar, channels, formats }
    }
    [
        row(F32, 1, &[R32f, R16f, R16, R8, R16Snorm, R8Snorm]),
        row(F32, 2, &[Rg32f, Rg16f, Rg16, Rg8, Rg16Snorm, Rg8Snorm]),
        row(F32, 3, &[R11fG11fB10f]),
        row(F32, 4, &[Rgba32f, Rgba16f, Rgba16, Rgba8, Rgba16Snorm, Rgba8Snorm, Rgb10A2]),
        row(I32, 1, &[R32i, R16i, R8i]),
        row(I32, 2, &[Rg32i, Rg16i, Rg8i]),
        row(I32, 4, &[Rgba32i, Rgba16i, Rgba8i]),
        row(U32, 1, &[R32ui, R16ui, R8ui]),
        row(U32, 2, &[Rg32ui, Rg16ui, Rg8ui]),
        row(U32, 4, &[Rgba32ui, Rgba16ui, Rgba8ui, Rgb10a2ui]),
        row(I64, 1, &[R64i]),
        row(U64, 1, &[R64ui]),
    ]
};

/// The formats that need no capability.
const BASIC_FORMATS: [Format; 14] = {
    use Format::*;
    [
        Unknown, Rgba32f, Rgba16f, R32f, Rgba8, Rgba8Snorm, Rgba32i, Rgba16i, Rgba8i, R32i, Rgba32ui, Rgba16ui,
        Rgba8ui, R32ui,
    ]
};

fn format_row(format: Format) -> Option<&'static FormatRow> {
    FORMATS.iter().find(|row| row.formats.contains(&format))
}

/// The format that DXC infers from an element type: the first of its row, or the second for a type that only asks
/// for 16 bits. It infers none for three components, for Booleans or for true 16-bit types.
fn inferred_format(texel: Texel) -> Format {
    let is_narrow = texel.is_half || texel.scalar.is_min_precision();
    let fits = |row: &&FormatRow| row.scalar == texel.scalar.full_precision() && row.channels == texel.lanes;
    FORMATS
        .iter()
        .find(fits)
        .filter(|_| texel.lanes != 3)
        .map_or(Format::Unknown, |row| row.formats[usize::from(is_narrow)])
}

/// Vulkan reads images as 32-bit numbers or as 64-bit integers.
fn sampled_scalar(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I64 | Scalar::U64 => scalar,
        _ if scalar.is_float() => Scalar::F32,
        _ if scalar.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    }
}

fn dim_of(kind: ResourceKind) -> Dim {
    match (kind, kind.shape()) {
        (ResourceKind::SubpassInput { .. }, _) => Dim::DimSubpassData,
        (_, None) => Dim::DimBuffer,
        (_, Some(shape)) if shape.is_cube() => Dim::DimCube,
        (_, Some(shape)) => [Dim::Dim1D, Dim::Dim2D, Dim::Dim3D][usize::from(shape.dimensions()) - 1],
    }
}

impl ModuleEmitter<'_> {
    pub(super) fn declare_image(&mut self, resource: &Resource, texel: Texel) -> Image {
        /// Whether a texture holds depth is not known until it is sampled.
        const UNKNOWN_DEPTH: Word = 2;
        if texel.scalar == Scalar::F64 {
            self.error(Code::NotInSpirv, format!("Vulkan has no images of `double`, which `{}` holds", resource.name));
        }
        let (dim, shape) = (dim_of(resource.kind), resource.kind.shape());
        let is_arrayed = shape.is_some_and(TextureShape::is_arrayed);
        let is_multisampled = shape.is_some_and(TextureShape::is_multisampled)
            || resource.kind == ResourceKind::SubpassInput { multisampled: true };
        let is_storage = resource.access != Access::Read || dim == Dim::DimSubpassData;
        let is_combined = resource.vulkan.combined || matches!(resource.kind, ResourceKind::SampledTexture(_));
        let (scalar, format) = (sampled_scalar(texel.scalar), self.image_format(resource, texel));

        let component = self.ty(TypeId::scalar(scalar));
        let flags = [is_arrayed.into(), is_multisampled.into(), 1 + Word::from(is_storage)];
        let operands = [component, dim as Word, UNKNOWN_DEPTH, flags[0], flags[1], flags[2], format as Word];
        let ty = self.named_type(Opcode::TypeImage, &operands, &names::image(dim, is_arrayed));
        let image = Image { ty, scalar, dim, format, is_multisampled, is_storage, is_combined };
        self.require_image(image, is_arrayed);
        image
    }

    fn image_format(&self, resource: &Resource, texel: Texel) -> Format {
        let Some(stated) = resource.vulkan.format else {
            let has_format = resource.access != Access::Read || resource.kind == ResourceKind::TypedBuffer;
            let infers = has_format && !self.options.unknown_image_format;
            return if infers { inferred_format(texel) } else { Format::Unknown };
        };
        Format::from_u32(stated.enumerant()).expect("the interface names SPIR-V's formats")
    }

    fn require_image(&mut self, image: Image, is_arrayed: bool) {
        let (is_wide, is_writable) = (image.scalar.bits() == 64, image.is_storage && image.dim != Dim::DimSubpassData);
        let by_use = |sampled, storage| if is_writable { storage } else { sampled };
        let needs = [
            (image.dim == Dim::Dim1D, by_use(Capability::Sampled1D, Capability::Image1D)),
            (image.dim == Dim::DimBuffer, by_use(Capability::SampledBuffer, Capability::ImageBuffer)),
            (image.dim == Dim::DimCube && is_arrayed, Capability::SampledCubeArray),
            (image.dim == Dim::DimSubpassData, Capability::InputAttachment),
            (is_writable && image.is_multisampled, Capability::StorageImageMultisample),
            (is_writable && image.is_multisampled && is_arrayed, Capability::ImageMSArray),
            (is_wide, Capability::Int64ImageEXT),
            (!is_wide && !BASIC_FORMATS.contains(&image.format), Capability::StorageImageExtendedFormats),
        ];
        needs.into_iter().filter(|need| need.0).for_each(|need| self.require(need.1));
    }

    pub fn sampled_image_type(&mut self, image: Image) -> Word {
        self.named_type(Opcode::TypeSampledImage, &[image.ty], "type.sampled.image")
    }
}
