//! The intrinsics of single rasterisation stages, and those that only older shader models have.

use hilsa_core::op::{DerivativeOp, InterpolateOp, StageOp};

use super::vocabulary::*;
use crate::builtins::Combine::*;
use crate::builtins::Tessellation::{self, *};

const fn derivative(name: &'static str, op: DerivativeOp) -> Row {
    Row::new(name, X, T, Lowering::Derivative(op)).needs(feature::DERIVATIVES)
}

const fn interpolate(name: &'static str, parameters: &'static [Parameter], op: InterpolateOp) -> Row {
    Row::new(name, parameters, T, Lowering::Interpolate(op)).over(Scalars::NUMBER).needs(feature::PIXEL)
}

const ATTRIBUTE: Parameter = input("input", T);

pub(super) const PIXELS: &[Row] = &[
    derivative("ddx", DerivativeOp::X).doc("The change from one pixel to the next on its right."),
    derivative("ddy", DerivativeOp::Y).doc("The change from one pixel to the next below."),
    derivative("ddx_coarse", DerivativeOp::CoarseX).doc("`ddx`, the same for the whole quad."),
    derivative("ddy_coarse", DerivativeOp::CoarseY).doc("`ddy`, the same for the whole quad."),
    derivative("ddx_fine", DerivativeOp::FineX).doc("`ddx` within this row of the quad."),
    derivative("ddy_fine", DerivativeOp::FineY).doc("`ddy` within this column of the quad."),
    Row::new("fwidth", X, T, Lowering::Formula(Formula::FilterWidth))
        .needs(feature::DERIVATIVES)
        .doc("`abs(ddx(x)) + abs(ddy(x))`."),
    Row::new("clip", &[input("x", shaped(Float))], VOID, Lowering::Clip)
        .needs(feature::PIXEL)
        .doc("Discards the pixel if a component is negative."),
    Row::new("IsHelperLane", &[], BOOL, Lowering::Stage(StageOp::IsHelperLane))
        .doc("Whether this lane runs only for its neighbours' derivatives."),
    interpolate("EvaluateAttributeCentroid", &[ATTRIBUTE], InterpolateOp::Centroid)
        .doc("An input at the centre of the covered samples."),
    interpolate("EvaluateAttributeAtSample", &[ATTRIBUTE, input("sample", UINT)], InterpolateOp::Sample)
        .doc("An input at one sample."),
    interpolate("EvaluateAttributeSnapped", &[ATTRIBUTE, input("offset", vector(Int, 2))], InterpolateOp::Snapped)
        .doc("An input at an offset from the pixel's centre, in sixteenths of a pixel."),
    interpolate("GetAttributeAtVertex", &[ATTRIBUTE, input("vertex", UINT)], InterpolateOp::Vertex)
        .over(Scalars::ANY)
        .needs(feature::BARYCENTRICS)
        .doc("A `nointerpolation` input at one vertex of the primitive."),
    Row::new("GetRenderTargetSampleCount", &[], UINT, Lowering::Stage(StageOp::RenderTargetSampleCount))
        .needs(feature::RENDER_TARGET_SAMPLES)
        .doc("The number of samples in each pixel."),
    Row::new(
        "GetRenderTargetSamplePosition",
        &[input("sample", INT)],
        vector(Float, 2),
        Lowering::Stage(StageOp::RenderTargetSamplePosition),
    )
    .needs(feature::RENDER_TARGET_SAMPLES)
    .doc("Where a sample lies, relative to the centre of its pixel."),
];

const fn factors(edges: u16, scales: u16, insides: u16) -> [Parameter; 5] {
    [
        input("edges", vector(Float, edges)),
        input("inside_scale", vector(Float, scales)),
        output("rounded_edges", vector(Float, edges)),
        output("rounded_inside", vector(Float, insides)),
        output("unrounded_inside", vector(Float, insides)),
    ]
}

const TRIANGLE: &[Parameter] = &factors(3, 1, 1);
const QUAD: &[Parameter] = &factors(4, 1, 2);
const QUAD_AXES: &[Parameter] = &factors(4, 2, 2);
const ISOLINE: &[Parameter] = &[
    input("detail", FLOAT),
    input("density", FLOAT),
    output("rounded_detail", FLOAT),
    output("rounded_density", FLOAT),
];

const fn tessellation(name: &'static str, parameters: &'static [Parameter], helper: Tessellation) -> Row {
    Row::new(name, parameters, VOID, Lowering::Tessellation(helper)).needs(feature::HULL).doc(match helper {
        Isoline => "Limits and rounds the factors as the partitioning asks.",
        Uniform(_) => "Limits and rounds the edge factors, and derives the inside from all of them.",
        PerAxis(_) => "Limits and rounds the edge factors, and derives each inside factor from one pair of them.",
    })
}

pub(super) const PRIMITIVES: &[Row] = &[
    Row::new("Append", &[input("vertex", Pattern::Content)], VOID, Lowering::StreamAppend)
        .on(Owners::STREAM)
        .doc("Emits a vertex."),
    Row::new("RestartStrip", &[], VOID, Lowering::StreamRestart).on(Owners::STREAM).doc("Ends the current strip."),
    Row::new(
        "SetMeshOutputCounts",
        &[input("vertices", UINT), input("primitives", UINT)],
        VOID,
        Lowering::Stage(StageOp::SetMeshOutputCounts),
    )
    .needs(feature::MESH)
    .doc("Says how much the group outputs."),
    Row::new(
        "DispatchMesh",
        &[input("x", UINT), input("y", UINT), input("z", UINT), object("payload", Object::Payload)],
        VOID,
        Lowering::Stage(StageOp::DispatchMesh),
    )
    .needs(feature::AMPLIFICATION)
    .check(checks::payload)
    .doc("Launches groups of the mesh shader."),
    tessellation("ProcessIsolineTessFactors", ISOLINE, Isoline),
    tessellation("ProcessTriTessFactorsAvg", TRIANGLE, Uniform(Average)),
    tessellation("ProcessTriTessFactorsMin", TRIANGLE, Uniform(Min)),
    tessellation("ProcessTriTessFactorsMax", TRIANGLE, Uniform(Max)),
    tessellation("ProcessQuadTessFactorsAvg", QUAD, Uniform(Average)),
    tessellation("ProcessQuadTessFactorsMin", QUAD, Uniform(Min)),
    tessellation("ProcessQuadTessFactorsMax", QUAD, Uniform(Max)),
    tessellation("Process2DQuadTessFactorsAvg", QUAD_AXES, PerAxis(Average)),
    tessellation("Process2DQuadTessFactorsMin", QUAD_AXES, PerAxis(Min)),
    tessellation("Process2DQuadTessFactorsMax", QUAD_AXES, PerAxis(Max)),
];

const LEGACY_SAMPLER: &[Parameter] = &[object("sampler", Object::Sampler)];

const fn lookup(name: &'static str) -> Row {
    Row::new(name, LEGACY_SAMPLER, vector(Float, 4), Lowering::Removed)
        .variadic()
        .doc("Use a texture's `Sample` methods.")
}

pub(super) const LEGACY: &[Row] = &[
    Row::new("source_mark", &[], VOID, Lowering::Nothing).doc("Does nothing."),
    Row::new("abort", &[], VOID, Lowering::Removed).doc("A shader cannot stop its draw or dispatch."),
    lookup("tex1D"),
    lookup("tex1Dbias"),
    lookup("tex1Dgrad"),
    lookup("tex1Dlod"),
    lookup("tex1Dproj"),
    lookup("tex2D"),
    lookup("tex2Dbias"),
    lookup("tex2Dgrad"),
    lookup("tex2Dlod"),
    lookup("tex2Dproj"),
    lookup("tex3D"),
    lookup("tex3Dbias"),
    lookup("tex3Dgrad"),
    lookup("tex3Dlod"),
    lookup("tex3Dproj"),
    lookup("texCUBE"),
    lookup("texCUBEbias"),
    lookup("texCUBEgrad"),
    lookup("texCUBElod"),
    lookup("texCUBEproj"),
];
