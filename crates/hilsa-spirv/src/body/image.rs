//! Sampling, reading, writing and querying images.

use hilsa_core::{
    Code,
    op::{TextureOp, TextureOperands as With},
};
use hilsa_core::{Number, ResourceKind, Scalar, Stage, Stages};
use hilsa_ir::{TextureArgs, TypeId, Value};
use spirv::{Capability, Dim, ImageFormat, ImageOperands as Operand, Op as Opcode, Scope, StorageClass, Word};

use super::memory::Place;
use super::{Body, Marks, NO_RESULT};
use crate::module::{Facet, Form, Image, Variable, is_coherent};
use crate::writer::Words;

/// Each instruction that reads texels, with its twin that also reports residency.
const SPARSE: [(Opcode, Opcode); 8] = {
    use Opcode::*;
    [
        (ImageSampleImplicitLod, ImageSparseSampleImplicitLod),
        (ImageSampleExplicitLod, ImageSparseSampleExplicitLod),
        (ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod),
        (ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod),
        (ImageGather, ImageSparseGather),
        (ImageDrefGather, ImageSparseDrefGather),
        (ImageFetch, ImageSparseFetch),
        (ImageRead, ImageSparseRead),
    ]
};

/// The ways to say which level of detail to sample.
const LEVEL_OPERANDS: [(Operand, &[With]); 3] = [
    (Operand::BIAS, &[With::BIAS]),
    (Operand::LOD, &[With::LEVEL]),
    (Operand::GRAD, &[With::GRADIENT_X, With::GRADIENT_Y]),
];

/// The operands of an image instruction. Optional ones must be added in the order of their bits.
struct Operands {
    words: Words,
    mask_at: usize,
}

impl Operands {
    fn new(required: &[Word]) -> Self {
        Self { words: Words::from_slice(required), mask_at: required.len() }
    }

    fn add(&mut self, operand: Operand, ids: &[Word]) {
        if self.words.len() == self.mask_at {
            self.words.push(0);
        }
        self.words[self.mask_at] |= operand.bits();
        self.words.extend_from_slice(ids);
    }
}

impl Body<'_, '_> {
    pub(super) fn texture(&mut self, value: Value, op: TextureOp, present: With) -> Word {
        let (ty, args) = (self.type_of(value), TextureArgs::decode(present, self.function.args(value)));
        // Declaring a feedback map has reported it.
        let Some(image) = self.descriptor(args.texture, Facet::Main).0.image else { return self.module.undef(ty) };
        let (opcode, operands) = match op {
            TextureOp::Gather(1..) if present.contains(With::COMPARE) => {
                return self.refuse(ty, "Vulkan can gather comparisons of the red component only");
            }
            TextureOp::GatherRaw => return self.refuse(ty, "Vulkan cannot gather raw texels"),
            TextureOp::Sample => self.sample(&args),
            TextureOp::Gather(component) => self.gather(&args, component),
            TextureOp::Fetch | TextureOp::Read => self.read(&args, image),
            TextureOp::Write => return self.write(&args, image),
            _ => return self.query(op, ty, &args, image),
        };
        let seen = if args.wants_status { self.module.pool.part(ty, 0) } else { ty };
        let lanes = if op == TextureOp::Sample && present.contains(With::COMPARE) { 1 } else { 4 };
        let is_as_seen = seen.component().full_precision() == image.scalar;
        let texel_type = TypeId::vector(if is_as_seen { seen.component() } else { image.scalar }, lanes);
        if !args.wants_status {
            let texel = self.op(opcode, texel_type, &operands.words);
            return self.adapt(texel, texel_type, seen);
        }
        let [texel, status] = self.sparse(opcode, texel_type, &operands);
        let parts = [self.adapt(texel, texel_type, seen), status];
        self.assemble(ty, Words::from_slice(&parts))
    }

    /// Gives the texel and the status.
    fn sparse(&mut self, plain: Opcode, texel: TypeId, operands: &Operands) -> [Word; 2] {
        self.module.require(Capability::SparseResidency);
        let (_, opcode) = *SPARSE.iter().find(|row| row.0 == plain).expect("every read has a sparse twin");
        let members = [self.module.ty(TypeId::U32), self.module.ty(texel)];
        let pair = self.module.out.ty(Opcode::TypeStruct, &members);
        let both = self.marked(opcode, pair, &operands.words, Marks::REMOVABLE);
        [
            self.op(Opcode::CompositeExtract, texel, &[both, 1]),
            self.op(Opcode::CompositeExtract, TypeId::U32, &[both, 0]),
        ]
    }

    /// Only a buffer, of which Vulkan reports no residency, has a constant status.
    pub(super) fn is_resident(&mut self, status: Value) -> Word {
        if self.function.number(self.module.pool, status).is_some() {
            return self.module.number(Number::bool(true));
        }
        self.module.require(Capability::SparseResidency);
        self.with_args(Opcode::ImageSparseTexelsResident, TypeId::BOOL, &[status])
    }

    /// The image of a texture without any sampler, and the marks for what is made of it.
    fn bare_image(&mut self, texture: Value) -> (Word, Marks) {
        match self.load_descriptor(texture) {
            (descriptor, id, marks) if descriptor.image.is_some_and(|image| image.is_combined) => {
                let ty = descriptor.image.map_or(descriptor.ty, |image| image.ty);
                (self.once(Opcode::Image, ty, &[id], marks), marks)
            }
            (_, id, marks) => (id, marks),
        }
    }

    fn sampled_image(&mut self, args: &TextureArgs) -> Word {
        let (texture, (descriptor, loaded, _)) = (self.resource(args.texture), self.load_descriptor(args.texture));
        let (Some(sampler), Some(image)) = (args.get(With::SAMPLER), descriptor.image) else { return loaded };
        if self.resource(sampler).vulkan.combined {
            if !image.is_combined || self.resource(sampler).binding != texture.binding {
                self.module.error(
                    Code::InvalidResourceUse,
                    "a combined sampler can only sample the texture at its own binding",
                );
            }
            return loaded;
        }
        let ((image_id, image_marks), (_, sampler, sampler_marks)) =
            (self.bare_image(args.texture), self.load_descriptor(sampler));
        let ty = self.module.sampled_image_type(image);
        self.once(Opcode::SampledImage, ty, &[image_id, sampler], image_marks | sampler_marks)
    }

    fn operand(&mut self, args: &TextureArgs, which: With) -> Option<Word> {
        args.get(which).map(|value| self.bits(value))
    }

    fn coordinate(&mut self, args: &TextureArgs) -> Word {
        // A subpass input is read relative to the current pixel.
        self.operand(args, With::COORDINATE).unwrap_or_else(|| self.module.splat(TypeId::vector(Scalar::I32, 2), 0))
    }

    fn sample(&mut self, args: &TextureArgs) -> (Opcode, Operands) {
        let compare = self.operand(args, With::COMPARE);
        let required: Words = [self.sampled_image(args), self.coordinate(args)].into_iter().chain(compare).collect();
        let mut operands = Operands::new(&required);
        for (operand, parts) in LEVEL_OPERANDS {
            let ids: Words = parts.iter().filter_map(|&part| self.operand(args, part)).collect();
            if !ids.is_empty() {
                operands.add(operand, &ids);
            }
        }
        if !self.add_constant_offset(args, &mut operands) {
            self.module
                .error(Code::NotConstant, "in Vulkan, only a gather or a load may have an offset that is not constant");
        }
        if let Some(min_level) = self.operand(args, With::MIN_LEVEL) {
            self.module.require(Capability::MinLod);
            operands.add(Operand::MIN_LOD, &[min_level]);
        }
        let is_explicit = args.get(With::LEVEL).or(args.get(With::GRADIENT_X)).is_some();
        if !is_explicit {
            self.module.require_derivatives();
        }
        let opcode = match (compare.is_some(), is_explicit) {
            (false, false) => Opcode::ImageSampleImplicitLod,
            (false, true) => Opcode::ImageSampleExplicitLod,
            (true, false) => Opcode::ImageSampleDrefImplicitLod,
            (true, true) => Opcode::ImageSampleDrefExplicitLod,
        };
        (opcode, operands)
    }

    /// Returns false if there is an offset that is not constant.
    fn add_constant_offset(&mut self, args: &TextureArgs, operands: &mut Operands) -> bool {
        let Some(offset) = args.get(With::OFFSET) else { return true };
        let Some(constant) = self.function.constant(offset) else { return false };
        if !self.module.pool.is_zero(constant) && !self.function.is_undef(self.module.pool, offset) {
            operands.add(Operand::CONST_OFFSET, &[self.id(offset)]);
        }
        true
    }

    fn gather(&mut self, args: &TextureArgs, component: u8) -> (Opcode, Operands) {
        let (opcode, third) = match self.operand(args, With::COMPARE) {
            Some(reference) => (Opcode::ImageDrefGather, reference),
            None => (Opcode::ImageGather, self.module.u32(component.into())),
        };
        let mut operands = Operands::new(&[self.sampled_image(args), self.coordinate(args), third]);
        let extended = match self.add_constant_offset(args, &mut operands) {
            true => args.get(With::OFFSETS).map(|offsets| (Operand::CONST_OFFSETS, offsets)),
            false => args.get(With::OFFSET).map(|offset| (Operand::OFFSET, offset)),
        };
        if let Some((operand, value)) = extended {
            self.module.require(Capability::ImageGatherExtended);
            operands.add(operand, &[self.id(value)]);
        }
        (opcode, operands)
    }

    fn read(&mut self, args: &TextureArgs, image: Image) -> (Opcode, Operands) {
        let mut operands = Operands::new(&[self.bare_image(args.texture).0, self.coordinate(args)]);
        if image.has_levels() {
            operands.add(Operand::LOD, &[self.level(args)]);
        }
        if !self.add_constant_offset(args, &mut operands) {
            self.module.error(Code::NotConstant, "the offset of a load must be constant before shader model 6.7");
        }
        self.add_sample(args, image, &mut operands);
        if !image.is_storage {
            return (Opcode::ImageFetch, operands);
        }
        if image.dim != Dim::DimSubpassData {
            self.storage_access(args, image, false, &mut operands);
        } else if self.module.entry.is_outside(Stages::of(&[Stage::Pixel])) {
            self.module.error(Code::WrongStage, "only a pixel shader can read a subpass input");
        }
        (Opcode::ImageRead, operands)
    }

    fn level(&mut self, args: &TextureArgs) -> Word {
        self.operand(args, With::LEVEL).unwrap_or_else(|| self.module.u32(0))
    }

    fn add_sample(&mut self, args: &TextureArgs, image: Image, operands: &mut Operands) {
        if image.is_multisampled {
            operands.add(Operand::SAMPLE, &[self.operand(args, With::SAMPLE).unwrap_or_else(|| self.module.u32(0))]);
        }
    }

    fn write(&mut self, args: &TextureArgs, image: Image) -> Word {
        let value = args.get(With::VALUE).expect("a write has a value");
        let (ty, id) = (self.type_of(value), self.id(value));
        let texel = self.adapt(id, ty, TypeId::vector(image.scalar, ty.lanes().max(image.channels())));
        let mut operands = Operands::new(&[self.bare_image(args.texture).0, self.coordinate(args), texel]);
        self.add_sample(args, image, &mut operands);
        self.storage_access(args, image, true, &mut operands);
        self.statement(Opcode::ImageWrite, &operands.words);
        NO_RESULT
    }

    /// What reading or writing a writable image needs beyond the instruction itself.
    fn storage_access(&mut self, args: &TextureArgs, image: Image, writes: bool, operands: &mut Operands) {
        let (without_format, publish) = match writes {
            true => (Capability::StorageImageWriteWithoutFormat, Operand::MAKE_TEXEL_AVAILABLE),
            false => (Capability::StorageImageReadWithoutFormat, Operand::MAKE_TEXEL_VISIBLE),
        };
        if image.format == ImageFormat::Unknown {
            self.module.require(without_format);
        }
        if self.module.has_vulkan_memory_model() {
            if is_coherent(self.resource(args.texture)) {
                operands.add(publish, &[self.module.u32(Scope::QueueFamily as u32)]);
            }
            operands.add(Operand::NON_PRIVATE_TEXEL, &[]);
        }
    }

    fn query(&mut self, op: TextureOp, ty: TypeId, args: &TextureArgs, image: Image) -> Word {
        self.module.require(Capability::ImageQuery);
        if let TextureOp::Lod { clamped } = op {
            self.module.require_derivatives();
            let operands = [self.sampled_image(args), self.coordinate(args)];
            let both = self.op(Opcode::ImageQueryLod, TypeId::vector(Scalar::F32, 2), &operands);
            return self.op(Opcode::CompositeExtract, ty, &[both, (!clamped).into()]);
        }
        let (id, _) = self.bare_image(args.texture);
        match op {
            TextureOp::Size if image.has_levels() => {
                let level = self.level(args);
                self.op(Opcode::ImageQuerySizeLod, ty, &[id, level])
            }
            TextureOp::Size => self.op(Opcode::ImageQuerySize, ty, &[id]),
            TextureOp::Levels if image.has_levels() => self.op(Opcode::ImageQueryLevels, ty, &[id]),
            TextureOp::Samples if image.is_multisampled => self.op(Opcode::ImageQuerySamples, ty, &[id]),
            TextureOp::Levels | TextureOp::Samples => self.module.splat(ty, 1),
            _ => unreachable!("{op:?} is gone before translation"),
        }
    }

    pub(super) fn texel_pointer(&mut self, args: &[Value]) -> Word {
        use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        let (descriptor, place) = self.descriptor(args[0], Facet::Main);
        let Some(image) = descriptor.image.filter(|image| [R32f, R32i, R32ui, R64i, R64ui].contains(&image.format))
        else {
            let kind = if self.resource(args[0]).kind == ResourceKind::TypedBuffer { "buffer" } else { "texture" };
            let message = format!("an atomic operation needs a {kind} whose format is one 32- or 64-bit number");
            return self.refuse(TypeId::U32, message);
        };
        let sample = args.get(2).map(|&sample| self.bits(sample)).unwrap_or_else(|| self.module.u32(0));
        let operands = [self.address(&place, descriptor.ty), self.bits(args[1]), sample];
        let component = self.module.ty(TypeId::scalar(image.scalar));
        let ty = self.module.pointer_type(StorageClass::Image, component);
        self.marked(Opcode::ImageTexelPointer, ty, &operands, place.marks() | Marks::REMOVABLE)
    }

    pub(super) fn texel_place(&mut self, pointer: Value) -> Place {
        let (seen, (descriptor, _)) =
            (self.pointee(pointer), self.descriptor(self.function.args(pointer)[0], Facet::Main));
        let stored = descriptor.image.map_or(seen, |image| TypeId::scalar(image.scalar));
        Place::new(
            Variable { id: self.id(pointer), class: StorageClass::Image, form: Form::stored_as(stored, seen) },
            seen,
        )
    }
}
