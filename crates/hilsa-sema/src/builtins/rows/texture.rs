//! The methods of textures. One row stands for every shape and every length of its optional tail.

use hilsa_core::op::{TextureOp, TextureOperands as Role};

use super::vocabulary::*;

const READ_ONLY: Owners = Owners::TEXTURE.union(Owners::COMBINED_TEXTURE);
const ANY_ACCESS: Owners = READ_ONLY.union(Owners::RW_TEXTURE);
const MIPPED: Owners = READ_ONLY.union(Owners::SHAPES).difference(Owners::MULTISAMPLED);
const COMPARABLE: Owners = MIPPED.difference(Owners::D3);
const FLAT: Owners = Owners::D2.union(Owners::D2_ARRAY);
const ADDRESSABLE: Owners = Owners::SHAPES.difference(Owners::CUBES);

const SAMPLER: Parameter = object("sampler", Object::Sampler).role(Role::SAMPLER).except(Owners::COMBINED_TEXTURE);
const COMPARER: Parameter = Parameter { pattern: Pattern::Object(Object::ComparisonSampler), ..SAMPLER };
const LOCATION: Parameter = input("location", vector_of(Float, Extent::Coordinates)).role(Role::COORDINATE);
const UNLAYERED: Parameter = Parameter { pattern: vector_of(Float, Extent::Dimensions), ..LOCATION };
const REFERENCE: Parameter = input("reference", FLOAT).role(Role::COMPARE);
const BIAS: Parameter = input("bias", FLOAT).role(Role::BIAS);
const LEVEL: Parameter = input("level", FLOAT).role(Role::LEVEL);
const DDX: Parameter = input("ddx", vector_of(Float, Extent::Dimensions)).role(Role::GRADIENT_X);
const DDY: Parameter = input("ddy", vector_of(Float, Extent::Dimensions)).role(Role::GRADIENT_Y);
const OFFSET: Parameter =
    input("offset", vector_of(Int, Extent::Dimensions)).role(Role::OFFSET).except(Owners::CUBES).optional();
const CLAMP: Parameter = input("min_level", FLOAT).role(Role::MIN_LEVEL).optional();

const fn sample(name: &'static str, parameters: &'static [Parameter]) -> Row {
    Row::new(name, parameters, Pattern::Content, Lowering::Texture(TextureOp::Sample))
        .on(MIPPED)
        .check(checks::filterable)
}

const fn compare(name: &'static str, parameters: &'static [Parameter]) -> Row {
    Row { result: FLOAT, ..sample(name, parameters).on(COMPARABLE) }
}

const fn level_of_detail(parameters: &'static [Parameter], clamped: bool) -> Row {
    let (name, doc) = if clamped {
        ("CalculateLevelOfDetail", "The mip level that `Sample` would use.")
    } else {
        ("CalculateLevelOfDetailUnclamped", "That level before it is limited to those that exist.")
    };
    Row::new(name, parameters, FLOAT, Lowering::Texture(TextureOp::Lod { clamped }))
        .on(MIPPED)
        .needs(feature::DERIVATIVES)
        .doc(doc)
}

pub(super) const SAMPLING: &[Row] = &[
    sample("Sample", &[SAMPLER, LOCATION, OFFSET, CLAMP, STATUS])
        .needs(feature::DERIVATIVES)
        .doc("Filters the texture at the mip level that the neighbouring lanes imply."),
    sample("SampleBias", &[SAMPLER, LOCATION, BIAS, OFFSET, CLAMP, STATUS])
        .needs(feature::DERIVATIVES)
        .doc("Samples with a bias added to that level."),
    sample("SampleLevel", &[SAMPLER, LOCATION, LEVEL, OFFSET, STATUS]).doc("Samples at a given level."),
    sample("SampleGrad", &[SAMPLER, LOCATION, DDX, DDY, OFFSET, CLAMP, STATUS]).doc("Samples with given gradients."),
    compare("SampleCmp", &[COMPARER, LOCATION, REFERENCE, OFFSET, CLAMP, STATUS])
        .needs(feature::DERIVATIVES)
        .doc("Compares texels with a reference and filters the outcomes."),
    compare("SampleCmpBias", &[COMPARER, LOCATION, REFERENCE, BIAS, OFFSET, CLAMP, STATUS])
        .needs(feature::COMPARISON_DERIVATIVES)
        .doc("Compares with a bias added to the level."),
    Row {
        lowering: Lowering::SampleLevelZero,
        ..compare("SampleCmpLevelZero", &[COMPARER, LOCATION, REFERENCE, OFFSET, STATUS]).doc("Compares at level 0.")
    },
    compare("SampleCmpLevel", &[COMPARER, LOCATION, REFERENCE, LEVEL, OFFSET, STATUS])
        .needs(feature::ADVANCED_TEXTURE_OPS)
        .doc("Compares at a given level."),
    compare("SampleCmpGrad", &[COMPARER, LOCATION, REFERENCE, DDX, DDY, OFFSET, CLAMP, STATUS])
        .needs(feature::COMPARISON_GRADIENTS)
        .doc("Compares with given gradients."),
    level_of_detail(&[SAMPLER, UNLAYERED], true),
    level_of_detail(&[COMPARER, UNLAYERED], true).needs(feature::COMPARISON_DERIVATIVES),
    level_of_detail(&[SAMPLER, UNLAYERED], false),
    level_of_detail(&[COMPARER, UNLAYERED], false).needs(feature::COMPARISON_DERIVATIVES),
];

const FOUR_TEXELS: Pattern = Pattern::Numeric(Element::Texel, Form::Vector(Extent::Exactly(4)));
const CORNER: Parameter = input("offset", vector(Int, 2)).role(Role::OFFSETS);
const PLAIN: &[Parameter] = &[SAMPLER, LOCATION, OFFSET, STATUS];
const COMPARED: &[Parameter] = &[COMPARER, LOCATION, REFERENCE, OFFSET, STATUS];
const PLAIN_CORNERS: &[Parameter] = &[SAMPLER, LOCATION, CORNER, CORNER, CORNER, CORNER, STATUS];
const COMPARED_CORNERS: &[Parameter] = &[COMPARER, LOCATION, REFERENCE, CORNER, CORNER, CORNER, CORNER, STATUS];

const fn gather(name: &'static str, parameters: &'static [Parameter], component: u8) -> Row {
    Row::new(name, parameters, FOUR_TEXELS, Lowering::Texture(TextureOp::Gather(component)))
        .on(READ_ONLY.union(FLAT).union(Owners::CUBES))
        .doc("One component of each of the four texels that filtering would use.")
}

const fn gather_compared(name: &'static str, component: u8) -> Row {
    gather(name, COMPARED, component).doc("Compares that component of each texel with a reference.")
}

const fn corners(name: &'static str, parameters: &'static [Parameter], component: u8) -> Row {
    gather(name, parameters, component).on(READ_ONLY.union(FLAT)).doc("The same, with an offset for each texel.")
}

pub(super) const GATHERING: &[Row] = &[
    gather("Gather", PLAIN, 0),
    gather("GatherRed", PLAIN, 0),
    corners("GatherRed", PLAIN_CORNERS, 0),
    gather("GatherGreen", PLAIN, 1),
    corners("GatherGreen", PLAIN_CORNERS, 1),
    gather("GatherBlue", PLAIN, 2),
    corners("GatherBlue", PLAIN_CORNERS, 2),
    gather("GatherAlpha", PLAIN, 3),
    corners("GatherAlpha", PLAIN_CORNERS, 3),
    gather_compared("GatherCmp", 0),
    gather_compared("GatherCmpRed", 0),
    corners("GatherCmpRed", COMPARED_CORNERS, 0),
    gather_compared("GatherCmpGreen", 1).needs(feature::GATHER_COMPARE_CHANNELS),
    corners("GatherCmpGreen", COMPARED_CORNERS, 1).needs(feature::GATHER_COMPARE_CHANNELS),
    gather_compared("GatherCmpBlue", 2).needs(feature::GATHER_COMPARE_CHANNELS),
    corners("GatherCmpBlue", COMPARED_CORNERS, 2).needs(feature::GATHER_COMPARE_CHANNELS),
    gather_compared("GatherCmpAlpha", 3).needs(feature::GATHER_COMPARE_CHANNELS),
    corners("GatherCmpAlpha", COMPARED_CORNERS, 3).needs(feature::GATHER_COMPARE_CHANNELS),
    Row::new("GatherRaw", PLAIN, FOUR_TEXELS, Lowering::Texture(TextureOp::GatherRaw))
        .on(READ_ONLY.union(FLAT))
        .needs(feature::RAW_GATHER)
        .check(checks::raw_texel)
        .doc("The unconverted bits of those four texels."),
];

const POSITION: Parameter = input("position", vector_of(Int, Extent::Coordinates)).role(Role::COORDINATE);
const POSITION_AND_LEVEL: Parameter =
    input("position_and_level", vector_of(Int, Extent::CoordinatesAndLevel)).role(Role::COORDINATE.union(Role::LEVEL));
const SUBSCRIPT_POSITION: &[Parameter] = &[input("position", vector_of(Uint, Extent::Coordinates))];
const SAMPLE_INDEX: Parameter = input("sample", INT).role(Role::SAMPLE);
const WIDTH: Parameter = output("width", UINT);
const HEIGHT: Parameter = output("height", UINT).except(Owners::D1.union(Owners::D1_ARRAY));
const DEPTH: Parameter = output("depth", UINT).except(Owners::SHAPES.difference(Owners::D3));
const LAYERS: Parameter = output("layers", UINT)
    .except(Owners::D1.union(Owners::D2).union(Owners::D2_MS).union(Owners::D3).union(Owners::CUBE));
const SAMPLES: Parameter = output("samples", UINT).except(Owners::SHAPES.difference(Owners::MULTISAMPLED));

const fn load(name: &'static str, parameters: &'static [Parameter], owners: Owners) -> Row {
    Row::new(name, parameters, Pattern::Content, Lowering::Texture(TextureOp::Fetch)).on(owners)
}

pub(super) const TEXELS: &[Row] = &[
    Row::new(SUBSCRIPT, SUBSCRIPT_POSITION, Pattern::Content, Lowering::Element)
        .on(ANY_ACCESS.union(ADDRESSABLE))
        .doc("A texel of level or sample 0, which can be assigned to if the texture is writable."),
    Row::new(SUBSCRIPT, &[input("slice", UINT)], Pattern::Computed, Lowering::ChooseSlice)
        .on(Owners::SLICES)
        .doc("Chooses the level or sample for the next subscript."),
    Row::new(SUBSCRIPT, SUBSCRIPT_POSITION, Pattern::Content, Lowering::Element)
        .on(Owners::SLICE)
        .doc("A texel of that level or sample."),
    load("Load", &[POSITION_AND_LEVEL, OFFSET, STATUS], MIPPED.difference(Owners::CUBES)).doc("Reads a texel."),
    load(
        "Load",
        &[POSITION, SAMPLE_INDEX, OFFSET.except(Owners::RW_TEXTURE), STATUS],
        ANY_ACCESS.union(Owners::MULTISAMPLED),
    )
    .doc("Reads a sample. A writable texture takes no offset."),
    load("Load", &[POSITION, STATUS], Owners::RW_TEXTURE.union(ADDRESSABLE).difference(Owners::MULTISAMPLED))
        .doc("Reads a texel."),
    load("SubpassLoad", &[], Owners::SUBPASS).needs(feature::PIXEL).doc("Reads the attachment at this pixel."),
    load("SubpassLoad", &[SAMPLE_INDEX], Owners::SUBPASS_MS)
        .needs(feature::PIXEL)
        .doc("Reads a sample of the attachment at this pixel."),
    Row::new("GetDimensions", &[WIDTH, HEIGHT, DEPTH, LAYERS, SAMPLES], VOID, Lowering::Dimensions)
        .on(ANY_ACCESS.union(Owners::SHAPES))
        .doc("Those of the extents that the shape has."),
    Row::new(
        "GetDimensions",
        &[input("level", UINT).role(Role::LEVEL), WIDTH, HEIGHT, DEPTH, LAYERS, output("levels", UINT)],
        VOID,
        Lowering::Dimensions,
    )
    .on(MIPPED)
    .doc("The same of one level, and the number of levels."),
    Row::new("GetSamplePosition", &[SAMPLE_INDEX], vector(Float, 2), Lowering::Texture(TextureOp::SamplePosition))
        .on(ANY_ACCESS.union(Owners::MULTISAMPLED))
        .doc("Where a sample lies, relative to the centre of its pixel."),
];

const PAIRED: Parameter = object("texture", Object::PairedTexture).role(Role::VALUE);

const fn feedback(name: &'static str, parameters: &'static [Parameter]) -> Row {
    Row::new(name, parameters, VOID, Lowering::Texture(TextureOp::WriteFeedback))
        .on(Owners::FEEDBACK_TEXTURE.union(FLAT))
        .needs(feature::SAMPLER_FEEDBACK)
}

pub(super) const FEEDBACK: &[Row] = &[
    feedback("WriteSamplerFeedback", &[PAIRED, SAMPLER, LOCATION, CLAMP])
        .needs(feature::IMPLICIT_SAMPLER_FEEDBACK)
        .doc("Records what `Sample` would touch."),
    feedback("WriteSamplerFeedbackBias", &[PAIRED, SAMPLER, LOCATION, BIAS, CLAMP])
        .needs(feature::IMPLICIT_SAMPLER_FEEDBACK)
        .doc("Records what `SampleBias` would touch."),
    feedback("WriteSamplerFeedbackGrad", &[PAIRED, SAMPLER, LOCATION, DDX, DDY, CLAMP])
        .doc("Records what `SampleGrad` would touch."),
    feedback("WriteSamplerFeedbackLevel", &[PAIRED, SAMPLER, LOCATION, LEVEL])
        .doc("Records what `SampleLevel` would touch."),
];
