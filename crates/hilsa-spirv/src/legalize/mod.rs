//! Rewrites the IR operations that SPIR-V has no instruction for into ones that it has.
//!
//! This is done in the IR, not while translating, so that the builder folds and shares what it makes. A function that
//! needs nothing is not copied.

mod bits;
mod bytes;
mod exits;
mod hull;
mod long_vectors;
mod rows;
mod textures;

use hilsa_core::ShaderModel;
use hilsa_core::op::{MathOp, TextureOp, TextureOperands};
use hilsa_core::{Scalar, feature};
use hilsa_interface::{Interface, StageSettings};
use hilsa_ir::{Builder, Entry, Function, GlobalId, Module, Op, Pool, Rewrite, Rewriter, TextureArgs, TypeId, Value};

pub(crate) use exits::continue_scope;

/// Why an instruction is rewritten.
#[derive(Clone, Copy)]
enum Need {
    Math(MathOp),
    /// A load or store of 16- or 64-bit values in a byte-address buffer.
    ByteAccess,
    /// A load from a block that is declared as rows.
    RowLoad,
    SamplePosition,
    /// A gather with four offsets that are not all constant.
    SeparateGathers(u8),
    /// A load with an offset that is not constant.
    AddedOffset(TextureOp),
}

/// Leaves each entry point one function, and every function with only what translation can handle.
pub(crate) fn legalize(module: &mut Module, interface: &Interface, model: ShaderModel) {
    for position in 0..module.entries.len() {
        let Entry { id, function, patch_constants } = module.entries[position];
        if let (Some(patch_constants), StageSettings::Hull(settings)) = (patch_constants, &interface[id].settings) {
            let function = hull::join_phases(module, [function, patch_constants], settings.control_point_id);
            module.entries[position] = Entry { id, function, patch_constants: None };
        }
    }
    let mut legalizer = Legalizer { interface, model, sample_positions: None };
    for root in module.roots() {
        legalizer.run(&mut module.pool, &mut module.functions[root]);
    }
}

struct Legalizer<'a> {
    interface: &'a Interface,
    model: ShaderModel,
    sample_positions: Option<GlobalId>,
}

impl Legalizer<'_> {
    fn run(&mut self, pool: &mut Pool, function: &mut Function) {
        if self.model >= feature::LONG_VECTORS.model {
            long_vectors::split(pool, function);
        }
        let mut has_needs = false;
        function.visit_insts(function.body, &mut |value| has_needs = has_needs || self.need(function, value).is_some());
        if has_needs {
            *function = hilsa_ir::rewrite(pool, function, false, self);
            hilsa_opt::tidy(pool, function);
        }
        hilsa_opt::share_ray_queries(pool, function);
        exits::structure(pool, function);
    }

    fn need(&self, function: &Function, value: Value) -> Option<Need> {
        let args = function.args(value);
        match function[value].op {
            Op::Math(op) => (!is_native(op, function[args[0]].ty)).then_some(Need::Math(op)),
            Op::Load | Op::Store => match function[function.pointer_root(args[0])].op {
                Op::BytePointer => {
                    let accessed = args.get(1).map_or(function[value].ty, |&stored| function[stored].ty);
                    (accessed.component().bits() != 32).then_some(Need::ByteAccess)
                }
                Op::BufferPointer => {
                    rows::block_of(self.interface, function, function.pointer_root(args[0])).map(|_| Need::RowLoad)
                }
                _ => None,
            },
            Op::Texture(TextureOp::SamplePosition, _) => Some(Need::SamplePosition),
            Op::Texture(op, present) => {
                let operand = |which| TextureArgs::decode(present, args).get(which);
                let varies =
                    |which| present.contains(which) && operand(which).and_then(|v| function.constant(v)).is_none();
                match op {
                    TextureOp::Gather(lane) if varies(TextureOperands::OFFSETS) => Some(Need::SeparateGathers(lane)),
                    TextureOp::Fetch | TextureOp::Read
                        if varies(TextureOperands::OFFSET) && self.model >= feature::ADVANCED_TEXTURE_OPS.model =>
                    {
                        Some(Need::AddedOffset(op))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

impl<'f> Rewrite<'f> for Legalizer<'_> {
    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        let Some(need) = self.need(cx.old, value) else {
            cx.copy(value);
            return;
        };
        let (op, ty, args) = (cx.old[value].op, cx.old[value].ty, cx.args(value));
        let texture = || match op {
            Op::Texture(_, present) => TextureArgs::decode(present, &args),
            _ => unreachable!("only a texture operation has this need"),
        };
        let b = &mut cx.b;
        let result = match need {
            Need::Math(op) => Some(math(b, op, ty, &args)),
            Need::ByteAccess => bytes::access(b, ty, &args),
            Need::RowLoad => {
                Some(rows::load(b, self.interface, ty, args[0]).expect("only numbers are loaded from a block"))
            }
            Need::SamplePosition => Some(textures::sample_position(b, &texture(), &mut self.sample_positions)),
            Need::SeparateGathers(lane) => Some(textures::separate_gathers(b, lane, ty, texture())),
            Need::AddedOffset(op) => Some(textures::with_added_offset(b, op, ty, texture())),
        };
        cx.define(value, result.as_slice());
    }
}

/// Whether translation can handle a function whose first operand has this type.
fn is_native(op: MathOp, operand: TypeId) -> bool {
    use MathOp::*;
    let Some((scalar, lanes)) = operand.numeric() else { return true };
    match op {
        CountBits | FirstBitHigh | FirstBitLow | ReverseBits => scalar.bits() == 32,
        Abs | Sign => !scalar.is_unsigned(),
        Dot => scalar.is_float() && lanes > 1,
        Any | All => lanes > 1,
        IsFinite | IsNormal | Dot4AddPacked | Dot2Add | Msad => false,
        PackBytes | PackBytesClampUnsigned | PackBytesClampSigned | UnpackBytes => false,
        Degrees | Radians => scalar != Scalar::F64,
        _ => true,
    }
}

fn math(b: &mut Builder, op: MathOp, ty: TypeId, args: &[Value]) -> Value {
    match op {
        MathOp::Abs | MathOp::Any | MathOp::All => args[0],
        MathOp::Sign => {
            let one = b.int(ty, 1);
            b.math(MathOp::Min, &[args[0], one])
        }
        MathOp::CountBits | MathOp::FirstBitHigh | MathOp::FirstBitLow | MathOp::ReverseBits => {
            bits::in_32_bits(b, op, args[0])
        }
        _ => hilsa_ir::expand_math(b, op, ty, args).expect("the function is not primitive"),
    }
}
