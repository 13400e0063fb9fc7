//! The metadata that describes a shader to the driver and, in a module of its own, to reflection.

mod annotations;
mod entry;
mod names;
mod node;
mod resources;
pub(crate) mod tags;

use hilsa_bitcode::{Metadata, MetadataId, Value};
use hilsa_core::Stage;
use hilsa_interface::PayloadAccess;
use hilsa_ir::{Type, TypeId};
use smallvec::SmallVec;

use crate::analysis::{ShaderFlags, statistics};
use crate::emit::Emitter;
use crate::root_signature::RootSignatures;
use crate::signature::component_type;

pub(crate) use annotations::{Annotations, scalar_name};
pub(crate) use resources::declare_resources;

pub(crate) const PRODUCER: &str = concat!("hilsa ", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    /// Needs no names, so that a shader's hash does not depend on them.
    Driver,
    Reflection,
    Debugger,
}

pub(crate) fn describe(
    out: &mut Emitter,
    annotations: Annotations,
    flags: ShaderFlags,
    root_signatures: &RootSignatures,
) {
    let (program, audience) = (out.program, annotations.audience);
    let (module, minor) = (&mut out.module, program.dialect.model.0.into());
    let profile = program.dialect.stage.and_then(Stage::profile_prefix).unwrap_or("lib");
    let model = [module.md_string(profile), module.md_i32(6), module.md_i32(minor)];
    let producer = module.md_string(PRODUCER);
    let validator = [1, program.validator().0.into()];
    let headings = [
        ("llvm.ident", module.md_node([producer])),
        ("dx.version", module.md_i32s(&[1, minor])),
        // Nothing validates the module for reflection, and it says so.
        ("dx.valver", module.md_i32s(if audience == Audience::Reflection { &[0, 0] } else { &validator })),
        ("dx.shaderModel", module.md_node(model)),
    ];
    headings.into_iter().for_each(|(name, node)| module.name_metadata(name, &[node]));

    let resources = resources::tables(out, audience != Audience::Driver || program.is_library());
    let mut types: Vec<_> = annotations.into_node(&mut out.module).into_iter().collect();
    types.extend(function_annotations(out));
    let view_state = program.main().and_then(|(entry, _)| entry::view_state(out, entry, flags));
    let payloads = payload_annotations(out);
    let entries = entry::entry_points(out, resources, flags, root_signatures);
    let lists: [(_, &[_]); 5] = [
        ("dx.resources", resources.as_slice()),
        ("dx.typeAnnotations", &types),
        ("dx.dxrPayloadAnnotations", payloads.as_slice()),
        ("dx.viewIdState", view_state.as_slice()),
        ("dx.entryPoints", &entries),
    ];
    for (name, nodes) in lists.into_iter().filter(|(_, nodes)| !nodes.is_empty()) {
        out.module.name_metadata(name, nodes);
    }
}

/// Tells reflection how much the shader does. Its code has so many `instructions`.
pub(crate) fn count(out: &mut Emitter, instructions: u32) {
    let counts = statistics(out.program, instructions);
    let operands: Vec<_> =
        counts.flat_map(|(name, count)| [out.module.md_string(name), out.module.md_i32(count)]).collect();
    let node = out.module.md_node(operands);
    out.module.name_metadata("dx.counters", &[node]);
}

/// A node of tags, each followed by its value; `None` if there are none.
fn tagged(out: &mut Emitter, pairs: impl IntoIterator<Item = (u32, MetadataId)>) -> Option<MetadataId> {
    let mut operands = SmallVec::new();
    for (tag, value) in pairs {
        operands.push(Some(out.module.md_i32(tag)));
        operands.push(Some(value));
    }
    (!operands.is_empty()).then(|| out.module.metadata(Metadata::Node(operands)))
}

/// The same for numbers. A tag without one is left out.
fn tagged_numbers<const N: usize>(out: &mut Emitter, pairs: [(u32, Option<u32>); N]) -> Option<MetadataId> {
    let pairs = pairs.map(|(tag, number)| Some((tag, out.module.md_i32(number?))));
    tagged(out, pairs.into_iter().flatten())
}

/// A linker wants the result and the parameters of each of a library's functions described.
fn function_annotations(out: &mut Emitter) -> Option<MetadataId> {
    let program = out.program;
    if !program.is_library() || program.units.is_empty() {
        return None;
    }
    let defined = program.units.iter().map(|unit| &unit.function).zip(out.functions.clone());
    let imported: Vec<_> = program.imports().into_iter().map(|id| (&program.imports[id], out.import(id))).collect();
    let mut operands = vec![out.module.md_i32(tags::FUNCTION_ANNOTATIONS)];
    for (function, id) in defined.chain(imported) {
        // Those after the function's own are a ray-tracing shader's records.
        let count = out.module.signature(id).1.len();
        let params = (0..count).map(|position| function.params.get(position).copied());
        let mut described = vec![parameter_annotation(out, Some(function.result), Passing::Out)];
        described.extend(params.map(|ty| parameter_annotation(out, ty, Passing::In)));
        operands.extend([out.module.md_value(Value::Function(id)), out.module.md_node(described)]);
    }
    Some(out.module.md_node(operands))
}

#[derive(Clone, Copy)]
enum Passing {
    In,
    Out,
    InOut,
}

fn parameter_annotation(out: &mut Emitter, ty: Option<TypeId>, passing: Passing) -> MetadataId {
    let (passing, ty) = match ty.map(|ty| (ty, out.program.pool.ty(ty))) {
        Some((_, Type::Pointer(_, pointee))) => (Passing::InOut, Some(pointee)),
        Some((ty, _)) => (passing, Some(ty)),
        None => (Passing::InOut, None),
    };
    let component = ty.and_then(TypeId::numeric).map(|(scalar, _)| component_type(scalar).into());
    let nothing = out.module.md_i32s(&[]);
    let fields = tagged_numbers(out, [(tags::field::COMPONENT_TYPE, component)]).unwrap_or(nothing);
    let passing = out.module.md_i32(passing as u32);
    out.module.md_node([passing, fields, nothing])
}

/// Which stages may read and write each field of the payloads in use.
fn payload_annotations(out: &mut Emitter) -> Option<MetadataId> {
    const ACCESS: u32 = 0;
    let mask = |field: &PayloadAccess| {
        let of = |stage| [field.read.contains(stage), field.write.contains(stage), false, false];
        crate::resources::bits(tags::PAYLOAD_STAGES.into_iter().flat_map(of))
    };
    let (module, mut operands) = (&mut out.module, Vec::new());
    for payload in &out.program.interface.payload_types {
        for &(_, ty) in out.structs.iter().filter(|(name, _)| **name == *payload.name).take(1) {
            let fields: Vec<_> = payload.fields.iter().map(|field| module.md_i32s(&[ACCESS, mask(field)])).collect();
            let example = module.undef(ty);
            operands.extend([module.md_value(example), module.md_node(fields)]);
        }
    }
    (!operands.is_empty()).then(|| {
        operands.insert(0, module.md_i32(tags::PAYLOAD_ANNOTATIONS));
        module.md_node(operands)
    })
}
