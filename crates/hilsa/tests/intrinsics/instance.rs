//! The ways in which a row can be called: each object, length of the argument list, element type and shape.

use hilsa_core::op::{TextureOp, TextureOperands};
use hilsa_core::{ShaderModel, Stage, Stages, TextureShape};
use hilsa_sema::ScalarType::{self, *};
use hilsa_sema::builtins::Lowering;
use hilsa_sema::builtins::tables::{Element, Extent, Form, Owners, Parameter, Pattern, Row};
use hilsa_sema::{Numeric, Passing, Shape};

use crate::objects::{Object, objects};

const SCALARS: [ScalarType; 14] =
    [Float, Half, Float16, Min16Float, Double, Int, Uint, Int16, Uint16, Min16Int, Min16Uint, Int64, Uint64, Bool];

/// The common shape, and the extents `R`, `N` and `C`.
type Extents = (Shape, [u16; 3]);

const EXTENTS: [Extents; 3] =
    [(Shape::Vector(4), [2, 4, 3]), (Shape::Scalar, [1, 1, 1]), (Shape::Matrix { rows: 2, columns: 3 }, [3, 2, 4])];

/// No multiple of four, so that the last piece of a split vector is a short one.
pub const LONG: Shape = Shape::Vector(7);
const LONG_EXTENTS: Extents = (LONG, [7; 3]);

/// SPIR-V has no vector or matrix with an extent of 1, so these take paths of their own.
const NARROW_EXTENTS: [Extents; 3] = [
    (Shape::Vector(1), [1, 3, 1]),
    (Shape::Matrix { rows: 1, columns: 3 }, [4, 1, 2]),
    (Shape::Matrix { rows: 3, columns: 1 }, [3, 3, 3]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Numeric(Numeric),
    /// A struct that every shader declares.
    Record,
}

const fn vector(scalar: ScalarType, length: u16) -> Type {
    Type::Numeric(Numeric { scalar, shape: if length == 1 { Shape::Scalar } else { Shape::Vector(length) } })
}

const TEXELS: &[Type] = &[
    vector(Float, 4),
    vector(Float, 1),
    vector(Float16, 3),
    vector(Min16Float, 2),
    vector(Int, 4),
    vector(Uint, 1),
    vector(Int16, 2),
    vector(Uint64, 1),
];
const RAW_TEXELS: &[Type] = &[vector(Uint, 1), vector(Uint16, 1), vector(Uint64, 1)];
const DATA: &[Type] = &[
    Type::Record,
    vector(Uint, 1),
    vector(Float16, 3),
    vector(Float, 7),
    vector(Int16, 7),
    vector(Bool, 7),
    vector(Double, 2),
    vector(Bool, 2),
    Type::Numeric(Numeric { scalar: Float, shape: Shape::Matrix { rows: 2, columns: 3 } }),
];

/// The places that an atomic operation can work on: a declaration, and an element of what it declares.
const DESTINATIONS: [(&str, &str); 4] = [
    ("groupshared T NAME[8];", "[index]"),
    ("RWStructuredBuffer<T> NAME;", "[index]"),
    ("RWBuffer<T> NAME;", "[index]"),
    ("RWTexture2D<T> NAME;", "[index.xx]"),
];

impl Type {
    pub fn name(self) -> String {
        let Self::Numeric(Numeric { scalar, shape }) = self else { return "Record".into() };
        let element = if scalar == Float16 { "float16_t" } else { scalar.name() };
        match shape {
            Shape::Scalar => element.into(),
            Shape::Vector(length @ 5..) => format!("vector<{element}, {length}> "),
            Shape::Vector(length) => format!("{element}{length}"),
            Shape::Matrix { rows, columns } => format!("{element}{rows}x{columns}"),
        }
    }

    pub fn identifier(self) -> String {
        self.name().replace(['<', ',', ' ', '>'], "")
    }

    pub fn numeric(self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(numeric) } else { None }
    }

    pub fn scalar(self) -> Option<ScalarType> {
        self.numeric().map(|numeric| numeric.scalar)
    }
}

/// A row with all of its unknowns chosen.
#[derive(Clone)]
pub struct Instance {
    pub row: &'static Row,
    pub object: Object,
    pub parameters: Vec<&'static Parameter>,
    /// What the object holds, or the template argument.
    pub content: Type,
    pub scalar: ScalarType,
    pub destination: (&'static str, &'static str),
    extents: Extents,
}

impl Instance {
    /// Each object with each length of the argument list. The first object of each kind also gets every type.
    pub fn all(row: &'static Row) -> Vec<Self> {
        let mut instances = Vec::<Self>::new();
        for object in objects().into_iter().filter(|object| row.owners.contains(object.owner)) {
            let is_new_kind = instances.iter().all(|earlier| earlier.object.kind() != object.kind());
            let parameters: Vec<_> = row.parameters_for(object.owner).map(|(_, parameter)| parameter).collect();
            for count in (0..=parameters.len()).filter(|&count| parameters.get(count).is_none_or(|it| it.is_optional)) {
                let plain = Self {
                    row,
                    object: object.clone(),
                    parameters: parameters[..count].to_vec(),
                    content: Type::Record,
                    scalar: row.scalars.default,
                    destination: DESTINATIONS[0],
                    extents: EXTENTS[0],
                };
                instances.extend(plain.variants().into_iter().take(if is_new_kind { usize::MAX } else { 1 }));
            }
        }
        instances
    }

    fn variants(&self) -> Vec<Self> {
        let has_place = self.parameters.iter().any(|parameter| parameter.passing == Passing::Reference);
        let (mut variants, mut seen) = (Vec::new(), Vec::new());
        for content in self.contents() {
            for scalar in SCALARS.into_iter().filter(|&scalar| self.row.scalars.contains(scalar)) {
                let narrow = if matches!(scalar, Float | Int) { &NARROW_EXTENTS[..] } else { &[] };
                for &extents in EXTENTS.iter().chain(narrow).chain(self.takes_long_vectors().then_some(&LONG_EXTENTS)) {
                    for &destination in &DESTINATIONS[..if has_place { DESTINATIONS.len() } else { 1 }] {
                        let variant = Self { content, scalar, destination, extents, ..self.clone() };
                        let identity = (variant.types().collect::<Vec<_>>(), destination);
                        if !seen.contains(&identity) {
                            seen.push(identity);
                            variants.push(variant);
                        }
                    }
                }
            }
        }
        variants
    }

    /// A stage's inputs, a matrix and a texture's operands are never long.
    fn takes_long_vectors(&self) -> bool {
        let has_matrix = self.parameters.iter().any(|it| matches!(it.pattern, Pattern::Numeric(_, Form::Matrix(..))));
        self.object.owner == Owners::GLOBAL && !has_matrix && !matches!(self.row.lowering, Lowering::Interpolate(_))
    }

    pub fn has_long_vector(&self) -> bool {
        self.types().filter_map(Type::numeric).any(|ty| ty.shape == LONG)
    }

    fn contents(&self) -> Vec<Type> {
        match self.row.lowering {
            Lowering::Texture(TextureOp::GatherRaw) => RAW_TEXELS.to_vec(),
            _ if self.has_role(TextureOperands::COMPARE) => {
                TEXELS.iter().copied().filter(|texel| texel.scalar().is_some_and(ScalarType::is_float)).collect()
            }
            _ if self.object.has_texels() => TEXELS.to_vec(),
            _ if self.object.owner == Owners::STREAM => vec![Type::Record],
            _ if self.object.is_node() => vec![Type::Record],
            _ if self.object.owner == Owners::BUFFER_POINTER => {
                DATA.iter().copied().filter(|ty| ty.numeric().is_none_or(|it| it.shape != LONG)).collect()
            }
            _ => DATA.to_vec(),
        }
    }

    pub fn common_shape(&self) -> Shape {
        self.extents.0
    }

    fn has_role(&self, role: TextureOperands) -> bool {
        self.parameters.iter().any(|parameter| parameter.role.contains(role))
    }

    /// Those of the result, the parameters and the object's content, but for objects.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        let patterns = [self.row.result].into_iter().chain(self.parameters.iter().map(|parameter| parameter.pattern));
        let content = self.object.declaration.contains("<T").then_some(self.content);
        patterns.filter_map(|pattern| self.fill(pattern)).chain(content)
    }

    pub fn has_scalar(&self, scalars: &[ScalarType]) -> bool {
        self.types().filter_map(Type::scalar).any(|scalar| scalars.contains(&scalar))
    }

    pub fn needs_16_bit_types(&self) -> bool {
        self.has_scalar(&[Float16, Int16, Uint16])
    }

    /// The stages to try it in. What every stage has is tried in one.
    pub fn stages(&self) -> Vec<Stage> {
        match self.row.feature.stages {
            _ if self.object.owner == Owners::STREAM => vec![Stage::Geometry],
            Stages::ALL => vec![Stage::Compute],
            stages => Stage::all().filter(|&stage| stages.contains(stage)).collect(),
        }
    }

    /// The oldest shader model that has it in `stage`.
    pub fn model(&self, stage: Stage) -> ShaderModel {
        let (feature, lowering) = (self.row.feature, self.row.lowering);
        let has_integer_texels = self.content.scalar().is_some_and(ScalarType::is_integer);
        let needs = [
            (true, feature.model.0),
            (Stages::GROUPED.contains(stage), feature.grouped_model.0),
            (self.needs_16_bit_types(), 2),
            (self.has_long_vector(), 9),
            (stage == Stage::Node, 8),
            (matches!(stage, Stage::Mesh | Stage::Amplification), 5),
            (matches!(lowering, Lowering::Atomic(_)) && self.has_scalar(&[Int64, Uint64]), 6),
            (lowering == Lowering::Texture(TextureOp::Sample) && has_integer_texels, 7),
            (self.object.declaration.starts_with("RWTexture2DMS"), 7),
        ];
        ShaderModel(needs.into_iter().filter(|need| need.0).map(|need| need.1).max().unwrap_or(0))
    }

    /// The oldest Vulkan that has it in `stage`.
    pub fn environment(&self, stage: Stage) -> &'static str {
        let is_mesh = matches!(stage, Stage::Mesh | Stage::Amplification);
        match self.row.lowering {
            _ if is_mesh || Stages::RAY_TRACING.contains(stage) => "vulkan1.1spirv1.4",
            Lowering::Wave(_) => "vulkan1.1",
            _ => "vulkan1.0",
        }
    }

    /// The type of a pattern, unless it is an object or none.
    pub fn fill(&self, pattern: Pattern) -> Option<Type> {
        let (element, form) = match pattern {
            Pattern::Numeric(element, form) => (element, form),
            Pattern::Content | Pattern::Template => return Some(self.content),
            Pattern::Same => return Some(Type::Record),
            Pattern::Void | Pattern::Object(_) | Pattern::Computed => return None,
        };
        let scalar = match element {
            Element::Is(scalar) => scalar,
            Element::Common | Element::Follows => self.scalar,
            Element::Texel => self.content.scalar()?,
        };
        let shape = match form {
            Form::Scalar => Shape::Scalar,
            Form::Vector(length) => return Some(vector(scalar, self.extent(length))),
            Form::Matrix(rows, columns) => Shape::Matrix { rows: self.extent(rows), columns: self.extent(columns) },
            Form::Any => self.extents.0,
        };
        Some(Type::Numeric(Numeric { scalar, shape }))
    }

    pub fn extent(&self, extent: Extent) -> u16 {
        match extent {
            Extent::Exactly(length) => length,
            Extent::Least(letter) => self.extents.1[letter as usize],
            Extent::Dimensions => self.texture_shape().dimensions().into(),
            Extent::Coordinates => self.texture_shape().coordinates().into(),
            Extent::CoordinatesAndLevel => u16::from(self.texture_shape().coordinates()) + 1,
        }
    }

    fn texture_shape(&self) -> TextureShape {
        self.object.shape.unwrap_or(TextureShape::D1)
    }
}
