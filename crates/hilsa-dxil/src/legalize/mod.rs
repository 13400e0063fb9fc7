//! Rewrites a function in the terms that DXIL has: scalars, long vectors, flat arrays of them, and `dx.op` calls.
//!
//! Every value stands for the list of its scalars, in order. Pointers stand for nothing: each load and store follows
//! its pointer to the root, and becomes what suits the variable, buffer or signature element that it finds there.
//!
//! ```text
//! %light = access %scene, 2                  %row = cbufferLoadLegacy %handle, 1
//! %color = load %light            ->         %r = extract %row, 0    %g = extract %row, 1
//! ```
//!
//! Vectors, matrices and structs remain only where a library's functions meet, and in payloads. As in DXC's
//! output, loops are rotated and the function returns in one place.

mod bits;
mod buffer;
mod call;
mod math;
mod memory;
mod merge;
mod native;
mod node;
mod offset;
mod ray;
mod record;
mod rotation;
mod scalars;
mod stage;
mod texture;
mod variable;
mod varying;
mod wave;

use std::borrow::Cow;
use std::collections::BTreeSet;

use hilsa_core::{Code, op::BinaryOp};
use hilsa_core::{Diagnostic, Dialect, ResourceClass, ResourceId, Scalar, Stage};
use hilsa_interface::{Interface, LayoutId, Resource};
use hilsa_ir::debug::Assignment;
use hilsa_ir::{Builder, Flags, Function, Location, Op, Pool, Rewrite, Rewriter, TypeId, Value, Values, rewrite};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::call::call;
use self::scalars::{concatenate, constant_scalars, each_lane, rearrange};
use crate::analysis::resource_of;
use crate::ops::{DxOp, Slot};
use crate::program::Entry;
use crate::resources::first_index;

pub(crate) use record::{pass_aggregates_by_pointer, record_types};
pub(crate) use scalars::{equals, scalar_count, scalars_before};
pub(crate) use variable::Variables;

/// What the functions of a module have in common while they are legalised.
pub(crate) struct Context<'a> {
    pub interface: &'a Interface,
    pub dialect: Dialect,
    pub fast_math: bool,
    pub variables: Variables,
    pub constants_read: BTreeSet<(ResourceId, u32)>,
    /// The type of a node's record, by its layout.
    pub record_types: FxHashMap<LayoutId, TypeId>,
    pub errors: Vec<Diagnostic>,
}

/// Where in the pipeline a function runs.
#[derive(Clone, Copy)]
pub(crate) struct Position<'s> {
    /// `None` for an exported function.
    pub entry: Option<&'s Entry<'s>>,
    pub is_patch_constants: bool,
}

impl Position<'_> {
    fn stage(self) -> Option<Stage> {
        self.entry.map(|entry| entry.point.stage)
    }
}

pub(crate) fn legalize(context: &mut Context, pool: &mut Pool, function: &Function, position: Position) -> Function {
    let expansions = math::Expansions::new(pool, function);
    context.variables.plan_locals(pool, function);
    let mut function = Cow::Borrowed(function);
    let has_signature = !function.params.is_empty() || function.result != TypeId::VOID;
    let returns_by_pointer = has_signature && pass_aggregates_by_pointer(pool, function.to_mut());
    let (fast_math, asks_for_helper) = (context.fast_math, stage::asks_for_helper(&function));
    let mut pass = Legalizer {
        context,
        position,
        expansions: &expansions,
        variables: FxHashMap::default(),
        expanding: None,
        assignments: Vec::new(),
        returns_by_pointer,
        asks_for_helper,
        discarded: None,
    };
    let mut legal = rewrite(pool, &function, fast_math, &mut pass);
    hilsa_opt::tidy(pool, &mut legal);
    if fast_math {
        merge::merge_accesses(context.interface, pool, &mut legal);
        hilsa_opt::hoist_invariants(pool, &mut legal);
    }
    legal
}

struct Legalizer<'f, 'a> {
    context: &'f mut Context<'a>,
    position: Position<'f>,
    expansions: &'f math::Expansions,
    /// What each old variable has become.
    variables: FxHashMap<Value, memory::Root>,
    /// The place and flags of the composite function whose expansion is being copied.
    expanding: Option<(Location, Flags)>,
    /// Where the components of the variables just cut have gone, for debug information.
    assignments: Vec<Assignment>,
    returns_by_pointer: bool,
    asks_for_helper: bool,
    /// Before shader model 6.6, a variable that says whether the pixel has been discarded.
    discarded: Option<Value>,
}

impl<'f> Rewrite<'f> for Legalizer<'f, '_> {
    const MERGES_RETURNS: bool = true;
    /// PIX sets a variable where its value is computed, and not at all to a constant or an `i1`.
    const ADDS_WITNESSES: bool = true;

    fn inst(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        if let Some(origin) = self.expanding {
            (cx.b.location, cx.b.flags) = origin;
        }
        if let Some(expansion) = self.expansions.of(cx.old, value) {
            let outer = self.expanding.replace((cx.b.location, cx.b.flags));
            cx.inline(self, value, expansion, false);
            self.expanding = outer;
        } else {
            let scalars = self.scalars(cx, value);
            cx.define(value, &scalars);
        }
    }

    fn expected_size(&self, old: &Function) -> usize {
        old.insts.len() * 2
    }

    fn region(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) {
        if let Some(length) = rotation::header_length(cx.b.pool, cx.old, value) {
            cx.rotate_loop(self, value, length);
        } else if !self.conditional_discard(cx, value) {
            cx.copy_region(self, value);
        }
    }

    fn take_assignments(&mut self) -> Vec<Assignment> {
        std::mem::take(&mut self.assignments)
    }

    fn result(&mut self, b: &mut Builder, values: &[Value]) -> Option<Value> {
        self.function_result(b, values)
    }
}

impl<'f, 'a> Legalizer<'f, 'a> {
    fn scalars(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) -> Values {
        match cx.old[value].op {
            Op::Access => Values::new(),
            Op::Load | Op::LoadWithStatus | Op::Store | Op::Atomic(_) | Op::Interpolate(_) => self.access(cx, value),
            Op::Call(import) => self.call_import(cx, import, value),
            Op::Stage(op) => self.stage(cx, op, value),
            Op::Native(..) => self.native(cx, value),
            Op::Extract(lane) if matches!(cx.old[cx.old.args(value)[0]].op, Op::Native(..)) => {
                self.note_constant_read(&cx.b, cx.old, cx.old.args(value)[0], lane);
                self.computed_scalars(cx, value)
            }
            _ => self.computed_scalars(cx, value),
        }
    }

    /// For an instruction that needs only the scalars of its operands.
    fn computed_scalars(&mut self, cx: &mut Rewriter<'f, '_>, value: Value) -> Values {
        let (old, ty) = (cx.old, cx.old[value].ty);
        let (operands, b) = cx.operands(value);
        match old[value].op {
            Op::Const(constant) => constant_scalars(b, constant),
            op @ (Op::Unary(_) | Op::Binary(_) | Op::Compare(_) | Op::Convert | Op::Select) => {
                let result = |b: &Builder, args: &[Value]| match op {
                    Op::Select => b.type_of(args[1]),
                    _ => b.type_of(args[0]).with_component(ty.component()),
                };
                each_lane(b, &operands, |b, args| b.emit(op, result(b, args), args))
            }
            Op::Bitcast => bits::reinterpret_as(b, operands[0], ty),
            Op::Math(op) => self.math(b, op, ty, &operands),
            Op::Derivative(op) => each_lane(b, &operands, |b, args| math::derivative(b, op, args[0])),
            op @ (Op::Construct
            | Op::Shuffle(_)
            | Op::Extract(_)
            | Op::Insert(_)
            | Op::ExtractDynamic
            | Op::InsertDynamic) => {
                let first = old.args(value).first().map_or(ty, |&whole| old[whole].ty);
                rearrange(b, op, (first, ty), &operands)
            }
            Op::BufferPointer | Op::BytePointer | Op::TexelPointer => concatenate(&operands),
            Op::Local(_) | Op::Global(_) => {
                let root = self.context.variables.cut(b, old, value);
                if !old.history.is_empty() && matches!(old[value].op, Op::Local(_)) {
                    self.assignments.extend(variable::assignments(b.pool, &root, value, b.pool.pointee(ty).1));
                }
                self.variables.insert(value, root);
                Values::new()
            }
            op @ Op::Varying(_) => smallvec![b.emit(op, ty, &[])],
            Op::Param(position) => self.parameter(b, position, ty),
            Op::Handle(id) => smallvec![self.handle(b, id, operands.first().map(|index| index[0]))],
            Op::BufferLength => smallvec![self.buffer_length(b, operands[0][0])],
            Op::UpdateCounter { increment } => {
                let step = b.u32(if increment { 1 } else { u32::MAX });
                smallvec![call(b, DxOp::BufferUpdateCounter, TypeId::U32, &[operands[0][0], step])]
            }
            Op::Texture(op, present) => self.texture(b, op, ty, present, &operands),
            // A status has been turned into a Boolean number where it was read.
            Op::IsResident => smallvec![b.convert(operands[0][0], Scalar::Bool)],
            Op::Statement => smallvec![b.emit(Op::Statement, ty, &[])],
            Op::Barrier(barrier) => stage::barrier(b, barrier),
            Op::Wave(op) => self.wave(b, op, &operands),
            Op::RayQuery(op) => ray::query(b, op, ty, &concatenate(&operands)),
            Op::Printf(_) => self.refuse(b, ty, "`printf` is not available in DXIL"),
            Op::Foreign(_) => self.refuse(b, ty, "inline SPIR-V is not available in DXIL"),
            Op::AddressPointer(_) => self.refuse(b, ty, "device addresses are not available in DXIL"),
            Op::SpecConstant(_) => self.refuse(b, ty, "specialisation constants are not available in DXIL"),
            op => unreachable!("{op:?} is not left by optimisation"),
        }
    }

    /// Reports an error, and gives a value of the type with which to go on.
    fn refuse(&mut self, b: &mut Builder, ty: TypeId, message: impl Into<String>) -> Values {
        self.context.errors.push(b.pool.error_at(Code::NotInDxil, b.location, message));
        let undefined = b.pool.undef(ty);
        constant_scalars(b, undefined)
    }

    fn model(&self) -> u8 {
        self.context.dialect.model.0
    }

    fn is_library(&self) -> bool {
        self.context.dialect.stage.is_none()
    }

    fn handle(&self, b: &mut Builder, id: ResourceId, index: Option<Value>) -> Value {
        let first = first_index(self.context.dialect, &self.context.interface[id]);
        let index = index.map(|index| {
            let index = b.convert(index, Scalar::U32);
            b.binary_int(BinaryOp::Add, index, first.into())
        });
        b.emit(Op::Handle(id), TypeId::HANDLE, index.as_slice())
    }

    fn resource(&self, b: &Builder, handle: Value) -> (ResourceId, &'a Resource) {
        let id = resource_of(&b.function, handle).expect("optimisation has traced every handle");
        (id, &self.context.interface[id])
    }

    /// Calls an operation that reads the resource whose handle comes first, and gives `count` values of `scalar`.
    fn read(&self, b: &mut Builder, op: DxOp, (scalar, count): (Scalar, usize), args: &[Value]) -> Value {
        self.read_values(b, op, (TypeId::scalar(scalar), count), args)
    }

    fn read_values(&self, b: &mut Builder, op: DxOp, (ty, count): (TypeId, usize), args: &[Value]) -> Value {
        let is_writable = self.resource(b, args[0]).1.class() == ResourceClass::Uav;
        let mut fields: SmallVec<[TypeId; 8]> = smallvec![ty; count];
        fields.extend((op.row().result == Slot::Texels).then_some(TypeId::U32));
        let ty = b.pool.tuple(&fields);
        b.emit(Op::Native(op as u16, op.row().behaviour.effect(is_writable)), ty, args)
    }
}
