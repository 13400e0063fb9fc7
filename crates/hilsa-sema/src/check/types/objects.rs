//! The built-in types that are spelled like structs or templates: `vector`, resources, patches, Vulkan's types.

use hilsa_core::{Access, Code, Id, MAX_LANES, NodeKind, Number, ResourceKind, Span, TextureShape, feature};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::check::template::{Arguments, canonical};
use crate::check::{Checked, Checker, fail};
use crate::{
    Qualifiers, Resource, ScalarType, Shape, SpirvOperand, SpirvType, StreamTopology, SubobjectKind, TemplateArgument,
    Type, TypeId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectTemplate {
    Vector,
    Matrix,
    Resource(ResourceKind, Access),
    Handle,
    Patch {
        output: bool,
    },
    Stream(StreamTopology),
    RayQuery,
    HitObject,
    Node(NodeKind),
    Subobject(SubobjectKind),
    IsSame,
    BufferPointer,
    Spirv {
        opaque: bool,
    },
    IntegralConstant,
    Literal,
    /// `vk::ext_type`.
    DefinedSpirv,
    SpirvResult,
}

const SHAPES: [(&str, TextureShape); 11] = [
    ("1D", TextureShape::D1),
    ("1DArray", TextureShape::D1Array),
    ("2D", TextureShape::D2),
    ("2DArray", TextureShape::D2Array),
    ("2DMS", TextureShape::D2Ms),
    ("2DMSArray", TextureShape::D2MsArray),
    ("3D", TextureShape::D3),
    ("Cube", TextureShape::Cube),
    ("CubeArray", TextureShape::CubeArray),
    ("CUBE", TextureShape::Cube),
    ("CUBEArray", TextureShape::CubeArray),
];

impl ObjectTemplate {
    pub fn global(name: &str, has_vk: bool) -> Option<Self> {
        let read_only = |kind| Self::Resource(kind, Access::Read);
        let writable = |kind| Self::Resource(kind, Access::ReadWrite);
        Some(match name {
            "vector" => Self::Vector,
            "matrix" => Self::Matrix,
            "SamplerState" | "sampler" => read_only(ResourceKind::Sampler),
            "SamplerComparisonState" => read_only(ResourceKind::ComparisonSampler),
            "ConstantBuffer" => read_only(ResourceKind::ConstantBuffer),
            "TextureBuffer" => read_only(ResourceKind::TextureBuffer),
            "RaytracingAccelerationStructure" => read_only(ResourceKind::AccelerationStructure),
            "AppendStructuredBuffer" => writable(ResourceKind::AppendBuffer),
            "ConsumeStructuredBuffer" => writable(ResourceKind::ConsumeBuffer),
            "FeedbackTexture2D" => writable(ResourceKind::FeedbackTexture(TextureShape::D2)),
            "FeedbackTexture2DArray" => writable(ResourceKind::FeedbackTexture(TextureShape::D2Array)),
            "SubpassInput" | "SubpassInputMS" if has_vk => return Self::in_vk(name),
            "__hlsl_resource_t" => Self::Handle,
            "InputPatch" => Self::Patch { output: false },
            "OutputPatch" => Self::Patch { output: true },
            "RayQuery" => Self::RayQuery,
            _ => {
                return Self::view(name)
                    .or_else(|| StreamTopology::named(name).map(Self::Stream))
                    .or_else(|| NodeKind::named(name).map(Self::Node))
                    .or_else(|| SubobjectKind::named(name).map(Self::Subobject));
            }
        })
    }

    /// The buffers and textures that come in read-only, `RW` and `RasterizerOrdered` forms.
    fn view(name: &str) -> Option<Self> {
        let forms = [("RW", Access::ReadWrite), ("RasterizerOrdered", Access::Ordered), ("", Access::Read)];
        let (stem, access) = forms.iter().find_map(|&(prefix, access)| Some((name.strip_prefix(prefix)?, access)))?;
        let kind = match stem {
            "Buffer" => ResourceKind::TypedBuffer,
            "StructuredBuffer" => ResourceKind::StructuredBuffer,
            "ByteAddressBuffer" => ResourceKind::ByteBuffer,
            _ => {
                let shape = shape_named(stem.strip_prefix("Texture")?)?;
                let exists = match access {
                    Access::Read => true,
                    Access::ReadWrite => !shape.is_cube(),
                    Access::Ordered => !shape.is_cube() && !shape.is_multisampled(),
                };
                exists.then_some(ResourceKind::Texture(shape))?
            }
        };
        Some(Self::Resource(kind, access))
    }

    pub fn in_vk(name: &str) -> Option<Self> {
        let read_only = |kind| Self::Resource(kind, Access::Read);
        Some(match name {
            "SubpassInput" => read_only(ResourceKind::SubpassInput { multisampled: false }),
            "SubpassInputMS" => read_only(ResourceKind::SubpassInput { multisampled: true }),
            "BufferPointer" => Self::BufferPointer,
            "SpirvType" => Self::Spirv { opaque: false },
            "SpirvOpaqueType" => Self::Spirv { opaque: true },
            "integral_constant" => Self::IntegralConstant,
            "Literal" => Self::Literal,
            "ext_type" => Self::DefinedSpirv,
            "ext_result_id" => Self::SpirvResult,
            _ => read_only(ResourceKind::SampledTexture(shape_named(name.strip_prefix("SampledTexture")?)?)),
        })
    }

    pub fn takes_arguments(self) -> bool {
        !self.parameters().is_empty()
    }

    fn parameters(self) -> &'static [Parameter] {
        use Parameter::{Count, Element};
        use ResourceKind::*;
        match self {
            Self::Vector => &[Element(Some(TypeId::FLOAT)), Count(Some(4))],
            Self::Matrix => &[Element(Some(TypeId::FLOAT)), Count(Some(4)), Count(Some(4))],
            Self::Resource(Sampler | ComparisonSampler | ByteBuffer | AccelerationStructure, _) => &[],
            Self::Resource(FeedbackTexture(_), _) => &[Count(None)],
            Self::Resource(Texture(shape), _) if shape.is_multisampled() => &[Element(None), Count(Some(0))],
            Self::Resource(SampledTexture(shape), _) if shape.is_multisampled() => {
                &[Element(Some(TypeId::FLOAT4)), Count(Some(0))]
            }
            Self::Resource(Texture(_) | SampledTexture(_) | TypedBuffer | SubpassInput { .. }, Access::Read) => {
                &[Element(Some(TypeId::FLOAT4))]
            }
            Self::Node(kind) if kind.contains(NodeKind::EMPTY) => &[],
            Self::Resource(..) | Self::Stream(_) | Self::Node(_) | Self::Literal | Self::SpirvResult => {
                &[Element(None)]
            }
            Self::Handle | Self::HitObject | Self::Subobject(_) => &[],
            Self::Patch { .. } | Self::IntegralConstant => &[Element(None), Count(None)],
            Self::RayQuery => &[Count(None), Count(Some(0))],
            Self::IsSame => &[Element(None), Element(None)],
            Self::BufferPointer => &[Element(None), Count(Some(0))],
            Self::Spirv { opaque: true } | Self::DefinedSpirv => &[Count(None)],
            Self::Spirv { opaque: false } => &[Count(None), Count(None), Count(None)],
        }
    }
}

fn shape_named(name: &str) -> Option<TextureShape> {
    SHAPES.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// A parameter of a built-in template, with its default.
#[derive(Clone, Copy)]
enum Parameter {
    Element(Option<TypeId>),
    Count(Option<u64>),
}

/// The arguments of a built-in template, sorted by kind.
#[derive(Default)]
struct Sorted {
    types: SmallVec<[TypeId; 2]>,
    counts: SmallVec<[u64; 3]>,
}

impl Sorted {
    fn first_type(&self) -> Option<TypeId> {
        self.types.first().map(|ty| super::concrete(*ty).without(Qualifiers::CONST | Qualifiers::REFERENCE))
    }
}

#[derive(Clone, Default)]
pub struct ObjectTypes {
    known: FxHashMap<(ObjectTemplate, Arguments), TypeId>,
    origins: FxHashMap<TypeId, (ObjectTemplate, Arguments)>,
    /// The type that each number of `vk::ext_type` stands for.
    defined: FxHashMap<u64, Id<SpirvType>>,
}

impl ObjectTypes {
    /// A number that grows with every change.
    pub fn count(&self) -> usize {
        self.known.len() + self.defined.len()
    }

    /// The template and arguments that give `ty`.
    pub fn origin(&self, ty: TypeId) -> Option<(ObjectTemplate, Arguments)> {
        let Some(numeric) = ty.numeric() else { return self.origins.get(&ty.unqualified()).cloned() };
        let element = TemplateArgument::Type(TypeId::scalar(numeric.scalar));
        let extent = |extent: u16| TemplateArgument::Value(Number::i32(extent.into()));
        match numeric.shape {
            Shape::Scalar => None,
            Shape::Vector(length) => Some((ObjectTemplate::Vector, smallvec![element, extent(length)])),
            Shape::Matrix { rows, columns } => {
                Some((ObjectTemplate::Matrix, smallvec![element, extent(rows), extent(columns)]))
            }
        }
    }
}

impl Checker<'_> {
    pub fn object_type(
        &mut self,
        template: ObjectTemplate,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Checked<TypeId> {
        let sorted = self.sort_arguments(template, arguments, span)?;
        if matches!(template, ObjectTemplate::Vector | ObjectTemplate::Matrix) {
            return self.shaped_type(&sorted, span);
        }
        let mut key = (template, Arguments::from_slice(arguments));
        if arguments.is_empty() {
            key.1.extend(sorted.types.iter().copied().map(TemplateArgument::Type));
        }
        if let (ObjectTemplate::Resource(kind, _), Some(element)) = (template, sorted.first_type()) {
            self.check_element(kind, element, span)?;
        }
        if let Some(&known) = self.objects.known.get(&key) {
            return Ok(known);
        }
        let ty = self.new_object_type(template, &sorted, span)?;
        self.objects.origins.entry(ty).or_insert_with(|| key.clone());
        self.objects.known.insert(key, ty);
        Ok(ty)
    }

    fn sort_arguments(&mut self, template: ObjectTemplate, given: &[TemplateArgument], span: Span) -> Checked<Sorted> {
        let parameters = template.parameters();
        let is_variadic = matches!(template, ObjectTemplate::Spirv { .. });
        if given.len() > parameters.len() && !is_variadic {
            fail!(
                self,
                Code::TemplateArguments,
                span,
                "too many template arguments: this type takes {}",
                parameters.len()
            );
        }
        let mut sorted = Sorted::default();
        for index in 0..parameters.len().max(given.len()) {
            match (parameters.get(index).copied().unwrap_or(Parameter::Element(None)), given.get(index).copied()) {
                (Parameter::Element(_), Some(TemplateArgument::Type(ty))) | (Parameter::Element(Some(ty)), None) => {
                    sorted.types.push(ty);
                }
                (Parameter::Count(_), Some(TemplateArgument::Value(value))) => {
                    sorted.counts.push(value.to_i64() as u64)
                }
                (Parameter::Count(Some(default)), None) => sorted.counts.push(default),
                (_, None) => {
                    fail!(self, Code::TemplateArguments, span, "this type needs {} template argument(s)", index + 1)
                }
                (Parameter::Element(_), _) => {
                    fail!(self, Code::TemplateArguments, span, "template argument {} must be a type", index + 1)
                }
                (Parameter::Count(_), _) => {
                    fail!(self, Code::TemplateArguments, span, "template argument {} must be an integer", index + 1)
                }
            }
        }
        Ok(sorted)
    }

    fn shaped_type(&mut self, arguments: &Sorted, span: Span) -> Checked<TypeId> {
        let element = arguments.types[0];
        let Some(numeric) = element.numeric().filter(|numeric| numeric.shape == Shape::Scalar) else {
            fail!(self, Code::InvalidElementType, span, "a vector or matrix holds scalars, not {}", self.show(element))
        };
        let (is_vector, model) = (arguments.counts.len() == 1, feature::LONG_VECTORS.model);
        let (what, most) = if is_vector { ("a vector", MAX_LANES.into()) } else { ("a matrix", 4) };
        if let Some(&extent) = arguments.counts.iter().find(|extent| !(1..=most).contains(*extent)) {
            fail!(self, Code::TemplateArguments, span, "{what} has extents from 1 to {most}, not {}", extent as i64);
        } else if arguments.counts[0] > 4 && self.dialect.model < model {
            fail!(self, Code::ShaderModel, span, "a vector of more than 4 components needs shader model {model}");
        }
        let shape = match *arguments.counts {
            [rows, columns] => Shape::Matrix { rows: rows as u16, columns: columns as u16 },
            _ => Shape::Vector(arguments.counts[0] as u16),
        };
        Ok(TypeId::new(numeric.scalar, shape)
            .qualified(element.qualifiers() - Qualifiers::CONST - Qualifiers::REFERENCE))
    }

    fn new_object_type(&mut self, template: ObjectTemplate, arguments: &Sorted, span: Span) -> Checked<TypeId> {
        let first_type = arguments.first_type();
        let element = first_type.unwrap_or(TypeId::VOID);
        let bits = arguments.counts.first().copied().unwrap_or(0);
        let count = bits as u32;
        let ty = match template {
            ObjectTemplate::Vector | ObjectTemplate::Matrix => return self.shaped_type(arguments, span),
            ObjectTemplate::IsSame => {
                let [first, second] = [0, 1].map(|index| canonical(TemplateArgument::Type(arguments.types[index])));
                return Ok(self.truth_type(first == second));
            }
            ObjectTemplate::Resource(kind, access) => {
                Type::Resource(Resource { kind, access, element: first_type, detail: count })
            }
            ObjectTemplate::Handle => Type::Handle(None),
            ObjectTemplate::Patch { output } => Type::Patch { output, element: self.varying(element, span)?, count },
            ObjectTemplate::Stream(topology) => Type::Stream(topology, self.varying(element, span)?),
            ObjectTemplate::RayQuery => self.ray_query(count, arguments.counts[1] as u32, span)?,
            ObjectTemplate::HitObject => Type::HitObject,
            ObjectTemplate::Node(kind) => {
                Type::Node(kind, first_type.map(|it| self.node_record(it, span)).transpose()?)
            }
            ObjectTemplate::Subobject(kind) => Type::Subobject(kind),
            ObjectTemplate::BufferPointer => {
                self.complete(element, span)?;
                Type::BufferPointer { pointee: element, alignment: count }
            }
            ObjectTemplate::Spirv { .. } => Type::Spirv(self.spirv_type(arguments, span)?),
            ObjectTemplate::IntegralConstant => Type::SpirvConstant { ty: element, bits, literal: false },
            ObjectTemplate::Literal => match self.program.types.get(element) {
                Type::SpirvConstant { ty, bits, .. } => Type::SpirvConstant { ty, bits, literal: true },
                _ => fail!(
                    self,
                    Code::TemplateArguments,
                    span,
                    "`vk::Literal` takes a `vk::integral_constant`, not {}",
                    self.show(element)
                ),
            },
            ObjectTemplate::DefinedSpirv => Type::Spirv(self.defined_spirv_type(bits)),
            ObjectTemplate::SpirvResult => Type::SpirvResult(element),
        };
        Ok(self.program.types.intern(ty))
    }

    /// The element of a patch or stream.
    fn varying(&mut self, element: TypeId, span: Span) -> Checked<TypeId> {
        self.require_complete(element, span)?;
        if self.program.types.is_intangible(element) {
            fail!(self, Code::InvalidElementType, span, "{} cannot pass between stages", self.show(element));
        }
        self.refuse_long_vectors(element, "a patch or stream", span)?;
        Ok(element)
    }

    fn node_record(&mut self, record: TypeId, span: Span) -> Checked<TypeId> {
        self.require_complete(record, span)?;
        self.require_no_field_errors(record)?;
        if self.program.types.as_struct(record).is_none_or(|it| it.is_intangible || it.leaf_count == 0) {
            fail!(
                self,
                Code::InvalidElementType,
                span,
                "a node's record is a struct of one or more numbers, not {}",
                self.show(record)
            );
        }
        self.refuse_long_vectors(record, "a node's record", span)?;
        Ok(record.unqualified())
    }

    fn ray_query(&mut self, ray_flags: u32, query_flags: u32, span: Span) -> Checked<Type> {
        let model = feature::OPACITY_MICROMAPS.model;
        if query_flags != 0 && self.dialect.model < model {
            fail!(self, Code::ShaderModel, span, "the second argument of `RayQuery` needs shader model {model}");
        } else if let Some(fault) = crate::builtins::ray_flag_fault(&self.dialect, ray_flags, query_flags) {
            fail!(self, Code::TemplateArguments, span, "{fault}");
        }
        Ok(Type::RayQuery { ray_flags, query_flags })
    }

    pub fn spirv_operand(&self, ty: TypeId) -> SpirvOperand {
        let Type::SpirvConstant { ty, bits, literal } = self.program.types.get(ty) else {
            return SpirvOperand::Type(ty);
        };
        let scalar = self.program.types.arithmetic(ty).map_or(ScalarType::Uint, |numeric| numeric.scalar);
        let number = Number::int(scalar.machine(), bits as i64);
        if literal { SpirvOperand::Literal(number) } else { SpirvOperand::Constant(number) }
    }

    fn spirv_type(&mut self, arguments: &Sorted, span: Span) -> Checked<Id<SpirvType>> {
        for &operand in &arguments.types {
            self.complete(operand, span)?;
        }
        let opcode = arguments.counts[0] as u32;
        let layout =
            if let [_, size, alignment] = *arguments.counts { Some((size as u32, alignment as u32)) } else { None };
        let operands: Vec<_> = arguments.types.iter().map(|&ty| self.spirv_operand(ty)).collect();
        let known = &mut self.program.types.spirv;
        let same = known.iter().find(|(_, ty)| (ty.opcode, ty.layout, &ty.operands) == (opcode, layout, &operands));
        Ok(same
            .map(|(id, _)| id)
            .unwrap_or_else(|| known.push(SpirvType { opcode, layout, operands, ..SpirvType::default() })))
    }

    /// The type that calling the `vk::ext_type_def` function of this number fills in.
    pub fn defined_spirv_type(&mut self, number: u64) -> Id<SpirvType> {
        *self.objects.defined.entry(number).or_insert_with(|| self.program.types.spirv.push(SpirvType::default()))
    }
}
