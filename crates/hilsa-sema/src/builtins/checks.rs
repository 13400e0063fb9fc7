//! The rules of single intrinsics and methods that their patterns cannot express.

use hilsa_core::{
    Code,
    op::{AtomicOp, TextureOperands},
};
use hilsa_core::{Diagnostic, Dialect, LanguageVersion, Legacy, ResourceClass, ResourceKind, Span, feature};

use super::{BarrierFlags, BufferMethod, Call, Lowering, Signature};
use crate::{Category, Modifiers, Numeric, Passing, ScalarType, Shape, TemplateArgument, Type, TypeId, Types};

type Checked = Result<(), Box<Diagnostic>>;

fn require(holds: bool, span: Span, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Diagnostic::error(Code::InvalidArgument, span, message()).into()) }
}

pub(super) fn word_pairs(_: &mut Types, _: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let is_paired = matches!(signature.result.numeric(), Some(Numeric { shape: Shape::Vector(2 | 4), .. }));
    require(is_paired, call.span, || "`AddUint64` takes `uint2` or `uint4` values".into())
}

pub(super) fn no_double_vectors(_: &mut Types, _: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let operand = signature.parameters[0].0.numeric();
    let is_refused = matches!(operand, Some(Numeric { scalar: ScalarType::Double, shape: Shape::Vector(2..) }));
    require(!is_refused, call.span, || "`dot` cannot take vectors of `double`".into())
}

pub(super) fn atomic_destination(
    types: &mut Types,
    dialect: &Dialect,
    call: &Call,
    signature: &mut Signature,
) -> Checked {
    let destination = &call.arguments[0];
    if matches!(types.get(destination.ty), Type::Enum(_)) {
        signature.parameters[0].0 = destination.ty;
    }
    if dialect.has(Legacy::AtomicOperandTypes) && matches!(destination.ty, TypeId::INT | TypeId::UINT) {
        let is_ordered = matches!(signature.call.lowering(), Lowering::Atomic(AtomicOp::Min | AtomicOp::Max));
        for (argument, parameter) in call.arguments.iter().zip(&mut signature.parameters) {
            if parameter.1 == Passing::In && argument.ty.numeric().is_some_and(|it| it.scalar.is_float()) {
                parameter.0 = if is_ordered { TypeId::INT } else { TypeId::UINT };
            }
        }
    }
    require(destination.category == Category::Writable, destination.span, || {
        format!("`{}` needs a `groupshared` variable or a writable resource's element", signature.call.name())
    })
}

pub(super) fn barrier_flags(types: &mut Types, _: &Dialect, call: &Call, _: &mut Signature) -> Checked {
    let known = |position: usize| call.arguments[position].constant.map_or(0, |flags| flags.bits());
    BarrierFlags::new(types, call.arguments[0].ty, known(0), known(1))
        .map(drop)
        .map_err(|fault| Diagnostic::error(Code::InvalidArgument, call.span, fault).into())
}

/// Another shader sees the struct that comes last.
pub(super) fn payload(types: &mut Types, dialect: &Dialect, call: &Call, _: &mut Signature) -> Checked {
    let payload = &call.arguments[call.arguments.len() - 1];
    require(types.long_vector_within(dialect, payload.ty).is_none(), payload.span, || {
        "a payload or attributes cannot hold a long vector".into()
    })
}

pub(super) fn tracked_sharing(types: &mut Types, _: &Dialect, call: &Call, _: &mut Signature) -> Checked {
    let is_tracked = matches!(call.object.map(|object| types.get(object)), Some(Type::Node(_, Some(record)))
        if types.as_struct(record).is_some_and(|it| it.attributes.has(Modifiers::TRACKS_SHARING)));
    require(is_tracked, call.span, || "the record's struct must be marked `[NodeTrackRWInputSharing]`".into())
}

fn texel(types: &Types, call: &Call) -> TypeId {
    call.object.and_then(|object| types.resource(object)?.element).unwrap_or(TypeId::FLOAT).unqualified()
}

/// Floating-point texels up to 32 bits can be sampled; from shader model 6.7 integers too, without a comparison.
pub(super) fn filterable(types: &mut Types, dialect: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let texel = texel(types, call);
    let scalar = texel.numeric().map_or(ScalarType::Float, |numeric| numeric.scalar);
    if scalar.is_float() && scalar != ScalarType::Double {
        return Ok(());
    }
    let message = || format!("`{}` cannot sample a texture of `{}`", signature.call.name(), types.display(texel));
    let compares = signature.call.roles().any(|role| role == TextureOperands::COMPARE);
    require(scalar.is_integer() && !compares, call.span, message)?;
    let model = feature::ADVANCED_TEXTURE_OPS.model;
    require(dialect.model >= model, call.span, || format!("{} before shader model {model}", message()))
}

pub(super) fn raw_texel(types: &mut Types, _: &Dialect, call: &Call, _: &mut Signature) -> Checked {
    let texel = texel(types, call);
    let is_raw = texel.numeric().is_some_and(|numeric| numeric.scalar.is_unsigned() && numeric.shape.count() == 1);
    require(is_raw, call.span, || {
        format!("`GatherRaw` needs a texture of one unsigned integer, not of `{}`", types.display(texel))
    })
}

/// What is read or written at an address must be plain data.
pub(super) fn plain_data(types: &mut Types, dialect: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let name = signature.call.name();
    let is_store =
        matches!(signature.call.lowering(), Lowering::Buffer(BufferMethod::StoreBytes) | Lowering::AddressStore);
    let ty = if is_store { signature.parameters[1].0 } else { signature.result };
    if dialect.version < LanguageVersion::V2018 && call.object.is_some() {
        require(call.template_arguments.is_empty() && types.leaf_count(ty) == 1, call.span, || {
            format!("`{name}` works only on `uint` before HLSL 2018")
        })?;
        if is_store {
            signature.parameters[1].0 = TypeId::UINT;
        }
    }
    let is_complete = types.as_struct(types.innermost(ty)).is_none_or(|definition| definition.is_complete);
    let is_plain = ty != TypeId::VOID && is_complete && !types.is_intangible(ty) && types.element_count(ty).is_some();
    require(is_plain, call.span, || {
        format!("`{name}` needs a type made of numbers, which `{}` is not", types.display(ty))
    })
}

pub(super) fn static_pointer_cast(types: &mut Types, _: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let (from, to) = pointer_cast(types, call, signature)?;
    let mut ancestors = std::iter::successors(Some(from), |&ty| types.as_struct(ty)?.base);
    require(ancestors.any(|ty| ty.unqualified() == to.unqualified()), call.span, || {
        format!("`{}` is not `{}` or a base of it", types.display(to), types.display(from))
    })
}

pub(super) fn any_pointer_cast(types: &mut Types, _: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    pointer_cast(types, call, signature).map(drop)
}

/// Sets the result of a cast between buffer pointers, and gives both pointees.
fn pointer_cast(
    types: &mut Types,
    call: &Call,
    signature: &mut Signature,
) -> Result<(TypeId, TypeId), Box<Diagnostic>> {
    let (from, known, to, alignment) = match (types.get(call.arguments[0].ty), call.template_arguments) {
        (Type::BufferPointer { pointee, alignment }, &[TemplateArgument::Type(to)]) => {
            (pointee, alignment, to, alignment)
        }
        (Type::BufferPointer { pointee, alignment }, &[TemplateArgument::Type(to), TemplateArgument::Value(new)]) => {
            (pointee, alignment, to, new.bits() as u32)
        }
        _ => {
            let message = format!("`{}` takes a type and at most an alignment", signature.call.name());
            return Err(Diagnostic::error(Code::NoMatchingFunction, call.span, message).into());
        }
    };
    require(known == 0 || alignment <= known, call.span, || {
        format!("a cast cannot raise a pointer's alignment from {known} to {alignment}")
    })?;
    signature.result = types.intern(Type::BufferPointer { pointee: to, alignment });
    Ok((from, to))
}

/// The handle builtins convert nothing but literals.
pub(super) fn exact_arguments(types: &mut Types, _: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    call.arguments.iter().zip(&signature.parameters).try_for_each(|(argument, &(wanted, _))| {
        let is_literal = argument.ty == TypeId::scalar(ScalarType::LiteralInt);
        require(argument.ty == wanted || is_literal, argument.span, || {
            format!("expected `{}`, found `{}`", types.display(wanted), types.display(argument.ty))
        })
    })
}

pub(super) fn indexed_handle(types: &mut Types, dialect: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let kind = types.resource(call.arguments[0].ty).map(|handle| handle.kind);
    let has_elements = !matches!(kind, Some(ResourceKind::Sampler | ResourceKind::ConstantBuffer));
    require(has_elements, call.arguments[0].span, || "this handle has no elements to point at".into())?;
    exact_arguments(types, dialect, call, signature)
}

pub(super) fn counter_step(types: &mut Types, dialect: &Dialect, call: &Call, signature: &mut Signature) -> Checked {
    let (handle, step) = (&call.arguments[0], &call.arguments[1]);
    let has_counter =
        types.resource(handle.ty).is_some_and(|it| it.kind.is_structured() && it.class() == ResourceClass::Uav);
    require(has_counter, handle.span, || "only a `UAV` `raw_buffer` with a contained type has a counter".into())?;
    exact_arguments(types, dialect, call, signature)?;
    let is_unit = step.constant.is_some_and(|step| matches!(step.to_i64(), 1 | -1));
    require(is_unit, step.span, || "a counter's step must be the constant 1 or -1".into())
}

/// Without 16-bit types, 32 bits hold the same values.
pub(super) fn widened_halves(_: &mut Types, dialect: &Dialect, _: &Call, signature: &mut Signature) -> Checked {
    if let Some(result) = signature.result.numeric().filter(|_| !dialect.native_16bit) {
        signature.result =
            signature.result.with_scalar(if result.scalar.is_unsigned() { ScalarType::Uint } else { ScalarType::Int });
    }
    Ok(())
}

/// Why a query's own flags do not go with these ray flags. Before shader model 6.9, vendors' extensions use the flag.
pub(crate) fn ray_flag_fault(dialect: &Dialect, ray_flags: u32, query_flags: u32) -> Option<&'static str> {
    const FORCE_TWO_STATES: u32 = 0x400;
    const ALLOW_MICROMAPS: u32 = 1;
    let is_at_fault = ray_flags & FORCE_TWO_STATES != 0
        && query_flags & ALLOW_MICROMAPS == 0
        && dialect.model >= feature::OPACITY_MICROMAPS.model;
    is_at_fault.then_some("`RAY_FLAG_FORCE_OMM_2_STATE` needs `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS`")
}

pub(super) fn traced_flags(types: &mut Types, dialect: &Dialect, call: &Call, _: &mut Signature) -> Checked {
    let Some(Type::RayQuery { query_flags, .. }) = call.object.map(|query| types.get(query)) else { return Ok(()) };
    let flags = &call.arguments[1];
    let fault = flags.constant.and_then(|known| ray_flag_fault(dialect, known.bits() as u32, query_flags));
    require(fault.is_none(), flags.span, || fault.unwrap_or_default().into())
}
