//! Spells rows out for people: in error messages, and as the reference page.

use std::fmt::Write;

use hilsa_core::{ShaderModel, Stage, Stages, TextureShape};

use super::owners::Owners;
use super::pattern::{Element, Extent, Form, Object, Pattern};
use super::row::{Parameter, Row};
use super::rows::TABLES;
use crate::Passing;

const INTRODUCTION: &str = "\
# Intrinsics and methods

This page is generated from the compiler's tables.

- `T` is the common element type of the arguments that name it. Arguments of other types are converted, except where
  the types say *only*.
- `<>` stands for the common shape of such arguments: a scalar, a vector or a matrix. `<N>`, `<R, C>` and the like are
  vectors and matrices, with the least extent that an argument has for each letter. A scalar is repeated to fit, and
  a longer vector or matrix is truncated with a warning.
- `Element` is what the object holds, and `Texel` the type of its components. `D` is a texture's number of dimensions,
  and `L` that number plus one for an array.
- A call may end before any parameter in square brackets. Cube textures have no offsets, and `vk::SampledTexture`
  types take no sampler.

Calling an intrinsic that the stage or shader model lacks is an error. If the call is dead code, or if the target is
SPIR-V and only the shader model is too old, it is the warning `-Whlsl-availability`.

Three functions follow their definition where DXC miscomputes them: `lit` raises to a power in SPIR-V too, `pow2`
partitioning rounds up to a power of two, and `ProcessIsolineTessFactors` computes the density from the density.
[The language](language.md#what-dxc-settles-in-its-own-way) lists those whose result depends on the target.
";

const KINDS: [(Owners, &str); 27] = [
    (Owners::TEXTURE, "`Texture`"),
    (Owners::COMBINED_TEXTURE, "`vk::SampledTexture`"),
    (Owners::RW_TEXTURE, "`RWTexture`"),
    (Owners::FEEDBACK_TEXTURE, "`FeedbackTexture`"),
    (Owners::SLICES, "`mips`, `sample`"),
    (Owners::SLICE, "`mips[]`, `sample[]`"),
    (Owners::SUBPASS, "`SubpassInput`"),
    (Owners::SUBPASS_MS, "`SubpassInputMS`"),
    (Owners::TYPED_BUFFER, "`Buffer`, `RWBuffer`"),
    (Owners::STRUCTURED, "`StructuredBuffer`"),
    (Owners::RW_STRUCTURED, "`RWStructuredBuffer`"),
    (Owners::APPEND, "`AppendStructuredBuffer`"),
    (Owners::CONSUME, "`ConsumeStructuredBuffer`"),
    (Owners::BYTES, "`ByteAddressBuffer`"),
    (Owners::RW_BYTES, "`RWByteAddressBuffer`"),
    (Owners::STREAM, "streams"),
    (Owners::RAY_QUERY, "`RayQuery`"),
    (Owners::BUFFER_POINTER, "`vk::BufferPointer`"),
    (Owners::HIT_OBJECT, "`dx::HitObject`"),
    (Owners::INPUT_RECORD, "`DispatchNodeInputRecord`, `ThreadNodeInputRecord`, `RWThreadNodeInputRecord`"),
    (Owners::SHARED_INPUT_RECORD, "`RWDispatchNodeInputRecord`"),
    (Owners::INPUT_RECORDS, "`GroupNodeInputRecords`, `RWGroupNodeInputRecords`"),
    (Owners::EMPTY_INPUT, "`EmptyNodeInput`"),
    (Owners::NODE_OUTPUT, "`NodeOutput`"),
    (Owners::EMPTY_OUTPUT, "`EmptyNodeOutput`"),
    (Owners::OUTPUT_ARRAY, "`NodeOutputArray`, `EmptyNodeOutputArray`"),
    (Owners::OUTPUT_RECORDS, "`ThreadNodeOutputRecords`, `GroupNodeOutputRecords`"),
];

const SHAPES: [&str; 9] = ["1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "3D", "Cube", "CubeArray"];

/// The text of `docs/intrinsics.md`.
pub fn reference_page() -> String {
    let mut page = String::from(INTRODUCTION);
    for table in TABLES {
        _ = write!(page, "\n## {}\n\n| Form | Meaning | Applies to |\n|---|---|---|\n", table.title);
        for row in table.rows {
            _ = writeln!(page, "| `{}` | {} | {} |", form(row, None, None), row.doc, conditions(row).join("; "));
        }
    }
    page
}

/// A row as a declaration, for one object or for all.
pub(super) fn form(row: &Row, owner: Option<Owners>, shape: Option<TextureShape>) -> String {
    let present = row.parameters_for(owner.unwrap_or(Owners::empty()));
    let mut parameters: Vec<_> = present.map(|(_, it)| parameter(it, shape)).collect();
    parameters.extend(row.is_variadic.then(|| "...".into()));
    let namespace = row.namespace();
    format!("{} {namespace}{}({})", pattern(row.result, shape), row.name, parameters.join(", "))
}

fn parameter(parameter: &Parameter, shape: Option<TextureShape>) -> String {
    let passing = match parameter.passing {
        Passing::In => "",
        Passing::Out => "out ",
        Passing::InOut | Passing::Reference => "inout ",
    };
    let text = format!("{passing}{} {}", pattern(parameter.pattern, shape), parameter.name);
    if parameter.is_optional { format!("[{text}]") } else { text }
}

fn pattern(pattern: Pattern, shape: Option<TextureShape>) -> String {
    let name = match pattern {
        Pattern::Numeric(element, form) => return numeric(element, form, shape),
        Pattern::Void => "void",
        Pattern::Content => "Element",
        Pattern::Template | Pattern::Same => "Type",
        Pattern::Computed => "auto",
        Pattern::Object(Object::Sampler) => "SamplerState",
        Pattern::Object(Object::ComparisonSampler) => "SamplerComparisonState",
        Pattern::Object(Object::PairedTexture) => "Texture",
        Pattern::Object(Object::WritableResource) => "RWResource",
        Pattern::Object(Object::AccelerationStructure) => "RaytracingAccelerationStructure",
        Pattern::Object(Object::RayDesc) => "RayDesc",
        Pattern::Object(Object::Payload) => "Struct",
        Pattern::Object(Object::String) => "string",
        Pattern::Object(Object::Handle) => "__hlsl_resource_t",
        Pattern::Object(Object::BufferPointer) => "vk::BufferPointer",
        Pattern::Object(Object::RayQuery) => "RayQuery",
        Pattern::Object(Object::Hit) => "dx::HitObject",
        Pattern::Object(Object::Records) => "Records",
        Pattern::Object(Object::NodeOutput) => "Output",
        Pattern::Object(Object::ThreadRecords) => "ThreadNodeOutputRecords<Element>",
        Pattern::Object(Object::GroupRecords) => "GroupNodeOutputRecords<Element>",
    };
    name.into()
}

fn numeric(element: Element, form: Form, shape: Option<TextureShape>) -> String {
    let name = match element {
        Element::Is(scalar) => scalar.name(),
        Element::Common | Element::Follows => "T",
        Element::Texel => "Texel",
    };
    let extent = |extent| match (extent, shape) {
        (Extent::Exactly(length), _) => length.to_string(),
        (Extent::Least(letter), _) => format!("{letter:?}"),
        (Extent::Dimensions, Some(shape)) => shape.dimensions().to_string(),
        (Extent::Coordinates, Some(shape)) => shape.coordinates().to_string(),
        (Extent::CoordinatesAndLevel, Some(shape)) => (shape.coordinates() + 1).to_string(),
        (Extent::Dimensions, None) => "D".into(),
        (Extent::Coordinates, None) => "L".into(),
        (Extent::CoordinatesAndLevel, None) => "L+1".into(),
    };
    let extents = match form {
        Form::Scalar => return name.into(),
        Form::Any => Vec::new(),
        Form::Vector(length) => vec![extent(length)],
        Form::Matrix(rows, columns) => vec![extent(rows), extent(columns)],
    };
    let is_concrete = !extents.is_empty() && extents.iter().all(|extent| extent.parse::<u8>().is_ok());
    if is_concrete && matches!(element, Element::Is(_)) {
        format!("{name}{}", extents.join("x"))
    } else {
        format!("{name}<{}>", extents.join(", "))
    }
}

/// The objects, element types, stages and shader model that a row exists for.
fn conditions(row: &Row) -> Vec<String> {
    let list = |names: Vec<&str>| (!names.is_empty()).then(|| names.join(", "));
    let kinds = KINDS.iter().filter(|kind| row.owners.contains(kind.0)).map(|kind| kind.1);
    let shapes = (row.owners & Owners::SHAPES).iter().map(|shape| SHAPES[shape.bits().trailing_zeros() as usize]);
    let is_generic = row.parameters.iter().any(|it| matches!(it.pattern, Pattern::Numeric(Element::Common, _)));
    let only = if row.scalars.converts { "" } else { " only" };
    let (stages, model, grouped) = (row.feature.stages, row.feature.model, row.feature.grouped_model);
    let stage_names = Stage::all().filter(|&stage| stages != Stages::ALL && stages.contains(stage)).map(Stage::name);
    [
        list(kinds.collect()),
        list(shapes.collect()),
        is_generic.then(|| format!("{}{only}", row.scalars.description)),
        list(stage_names.collect()).map(|names| format!("{names} shaders")),
        (!row.feature.in_spirv).then(|| "DXIL only".into()),
        (model > ShaderModel(0)).then(|| format!("from {model}")),
        (grouped > model).then(|| format!("outside pixel shaders from {grouped}")),
    ]
    .into_iter()
    .flatten()
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_page_is_current() {
        expect_test::expect_file!["../../../../docs/intrinsics.md"].assert_eq(&reference_page());
    }

    #[test]
    fn every_row_is_documented() {
        let undocumented = TABLES.iter().flat_map(|table| table.rows).filter(|row| !row.doc.ends_with('.'));
        assert_eq!(undocumented.map(|row| row.name).collect::<Vec<_>>(), [""; 0]);
    }
}
