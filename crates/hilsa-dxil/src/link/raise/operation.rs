//! Calls of `dx.op` functions. Most stay as they are, once they are known to have the operands that their row states.

use hilsa_bitcode as ll;
use hilsa_core::op::{BinaryOp, CompareOp, MathOp, StageOp, WaveOp};
use hilsa_core::{ResourceClass, Scalar};
use hilsa_ir::{Builder, Hint, Op, Space, Type, TypeId, Value, Values};
use smallvec::{SmallVec, smallvec};

use super::Raiser;
use super::arithmetic::signed;
use super::memory::{Address, handle};
use super::scalars::{ScalarTypes, have_types, take_apart};
use crate::link::fault::{Fault, Result, require};
use crate::ops::{DxOp, Slot};
use crate::resources::Properties;
use crate::signature::Side;

type Args = SmallVec<[Value; 20]>;

/// The first shader models with operations of their own for raw buffers, and with 64-bit values in those.
const RAW_BUFFER_MODEL: u8 = 2;
const WIDE_RAW_BUFFER_MODEL: u8 = 3;

impl Raiser<'_, '_, '_> {
    fn decode<'a>(&self, name: &str, args: &'a [ll::Value]) -> Result<(DxOp, &'a [ll::Value])> {
        let (&code, args) = args.split_first().ok_or(Fault::Damaged)?;
        let code = self.module.bits_of(code).ok_or(Fault::Damaged)?;
        let op = code.try_into().ok().and_then(DxOp::from_code);
        let op = op.ok_or_else(|| Fault::unsupported(format!("the operation `{name}`")))?;
        require(args.len() == op.row().params.len()).map(|()| (op, args))
    }

    /// The only operation that gives a pointer.
    pub(super) fn mesh_payload(
        &mut self,
        callee: ll::FunctionId,
        args: &[ll::Value],
        ty: ll::TypeId,
    ) -> Result<Address> {
        require(self.decode(self.library.symbol(callee), args)?.0 == DxOp::GetMeshPayload)?;
        let (pointer, varying) = (self.ty(ty)?, *self.linker.mesh_payloads.get(&self.symbol).ok_or(Fault::Damaged)?);
        let content = self.b.pool.pointee(pointer).1;
        require(matches!(self.b.pool.ty(content), Type::Struct(_)))?;
        let pointer = self.b.pool.pointer(Space::Input, content);
        Ok(Address::Memory(self.b.emit(Op::Varying(varying), pointer, &[]).into()))
    }

    pub(super) fn operation(&mut self, name: &str, args: &[ll::Value], result: ll::TypeId) -> Result<Values> {
        if let Some(scalars) = self.expanded(args)? {
            return Ok(scalars);
        }
        let (op, args) = self.decode(name, args)?;
        match op {
            DxOp::CreateHandleForLib => return self.scalars(args[0]),
            // Only the annotation says what the descriptor is, so the index waits for that.
            DxOp::CreateHandleFromHeap => {
                return Ok(smallvec![self.scalar(args[0], TypeId::U32)?, self.scalar(args[2], TypeId::BOOL)?]);
            }
            DxOp::AnnotateHandle => return Ok(smallvec![self.annotated_handle(args[0], args[1])?]),
            _ => {}
        }
        let types = self.scalar_types(result)?;
        let args = self.arguments(op, args, &types)?;
        let scalars = match self.as_own_operation(op, &args, &types) {
            Some(value) => take_apart(&mut self.b, value),
            None if matches!(op, DxOp::RawBufferLoad | DxOp::RawBufferStore) => self.raw_access(op, args, &types)?,
            None => self.native(op, &args, &types),
        };
        require(have_types(&self.b, &scalars, &types)).map(|()| scalars)
    }

    /// The operations that only DXC writes, in terms of others.
    fn expanded(&mut self, args: &[ll::Value]) -> Result<Option<Values>> {
        const ADD_WITH_CARRY: u64 = 44;
        const INSERT_BITS: u64 = 53;
        let Some(code @ (ADD_WITH_CARRY | INSERT_BITS)) = args.first().and_then(|&code| self.module.bits_of(code))
        else {
            return Ok(None);
        };
        let words = args[1..].iter().map(|&arg| self.scalar(arg, TypeId::U32)).collect::<Result<Values>>()?;
        let b = &mut self.b;
        Ok(Some(match (code, &words[..]) {
            (ADD_WITH_CARRY, &[left, right]) => {
                let sum = b.binary(BinaryOp::Add, left, right);
                smallvec![sum, b.compare(CompareOp::Lt, sum, left)]
            }
            (INSERT_BITS, &[width, offset, field, whole]) => {
                let ([width, offset], one) = ([width, offset].map(|it| b.binary_int(BinaryOp::And, it, 31)), b.u32(1));
                let limit = b.binary(BinaryOp::Shl, one, width);
                let ones = b.binary(BinaryOp::Sub, limit, one);
                let [mask, field] = [ones, field].map(|it| b.binary(BinaryOp::Shl, it, offset));
                let differences = b.binary(BinaryOp::Xor, field, whole);
                let changes = b.binary(BinaryOp::And, differences, mask);
                smallvec![b.binary(BinaryOp::Xor, whole, changes)]
            }
            _ => return Err(Fault::Damaged),
        }))
    }

    fn annotated_handle(&mut self, plain: ll::Value, properties: ll::Value) -> Result<Value> {
        let words: Option<Vec<_>> =
            self.scalars(properties)?.iter().map(|&it| Some(self.b.as_number(it)?.bits() as u32)).collect();
        let words: [u32; 2] = words.and_then(|words| words.try_into().ok()).ok_or(Fault::Damaged)?;
        match self.scalars(plain)?[..] {
            [index, is_non_uniform] if have_types(&self.b, &[index, is_non_uniform], &[TypeId::U32, TypeId::BOOL]) => {
                let linker = &mut *self.linker;
                let heap = linker.resources.heap(&mut linker.interface, words, self.library.has_native_16bit())?;
                let is_non_uniform = self.b.as_number(is_non_uniform).is_none_or(|known| known.is_true());
                Ok(handle(&mut self.b, heap, Some(index), is_non_uniform))
            }
            [handle] if self.b.type_of(handle) == TypeId::HANDLE => {
                let markers =
                    [(Properties::COHERENT, Op::Coherent), (Properties::REORDER_COHERENT, Op::ReorderCoherent)];
                let marker = markers.into_iter().find(|(flag, _)| words[0] & flag.bits() != 0);
                Ok(marker.map_or(handle, |(_, marker)| self.b.emit(marker, TypeId::HANDLE, &[handle])))
            }
            _ => Err(Fault::Damaged),
        }
    }

    /// The operands as the back end has them, checked against the row and the types of the `results`.
    fn arguments(&mut self, op: DxOp, args: &[ll::Value], results: &[TypeId]) -> Result<Args> {
        let row = op.row();
        let mut overload = match row.result {
            Slot::T | Slot::Texels | Slot::ConstantRow | Slot::Four => {
                results.first().copied().filter(|ty| ty.is_scalar())
            }
            _ => None,
        };
        require(
            result_types(row.result, overload, self.linker.dialect.native_16bit)
                .is_some_and(|types| *types == *results),
        )?;
        let mut raised = Args::new();
        for (position, (&slot, &arg)) in row.params.iter().zip(args).enumerate() {
            let is_immediate = slot == Slot::I8
                || op == DxOp::BarrierByMemoryType
                || position == 1 && op == DxOp::BarrierByHandle
                || position == 0 && (op == DxOp::Barrier || Side::of(op).is_some());
            let is_undefined =
                matches!(arg, ll::Value::Constant(id) if *self.module.constant_of(id) == ll::Constant::Undef);
            raised.push(match (slot, overload) {
                _ if is_immediate => self.b.u32(self.module.bits_of(arg).ok_or(Fault::Damaged)? as u32),
                (Slot::T, None) if passes_record(op) => self.record(arg)?,
                (Slot::T, None) => {
                    let ty = self.scalar_types(self.type_of(arg))?.first().copied().filter(|ty| ty.is_scalar());
                    self.scalar(arg, *overload.insert(ty.ok_or(Fault::Damaged)?))?
                }
                _ if is_undefined && has_optional_operands(op) && slot != Slot::Handle => self.b.undef(TypeId::VOID),
                _ => self.scalar(arg, slot_type(slot, overload).ok_or(Fault::Damaged)?)?,
            });
        }
        Ok(raised)
    }

    /// A struct that goes to another shader.
    fn record(&mut self, arg: ll::Value) -> Result<Value> {
        let (pointer, ty) = (self.pointer(arg)?, self.ty(self.type_of(arg))?);
        let content = self.b.pool.pointee(ty).1;
        let is_whole = pointer.points_at(&self.b, content) && matches!(self.b.pool.ty(content), Type::Struct(_));
        is_whole.then_some(pointer.base).ok_or_else(|| Fault::unsupported("a payload that is cast from another type"))
    }

    /// The IR's own operation, where that can be folded or where the back end adapts it to the shader model.
    fn as_own_operation(&mut self, op: DxOp, args: &[Value], results: &[TypeId]) -> Option<Value> {
        let (b, result) = (&mut self.b, results.first().copied().unwrap_or(TypeId::VOID));
        let is_nonzero = |b: &Builder, flag| b.as_number(flag).is_some_and(|flag| flag.bits() != 0);
        Some(match op {
            DxOp::Dot2 | DxOp::Dot3 | DxOp::Dot4 => {
                let (left, right) = args.split_at(args.len() / 2);
                let vectors = [b.vector(left), b.vector(right)];
                b.math(MathOp::Dot, &vectors)
            }
            DxOp::BufferUpdateCounter => {
                let increment = b.as_number(args[1])?.bits() == 1;
                b.emit(Op::UpdateCounter { increment }, result, &args[..1])
            }
            DxOp::Discard => {
                b.begin_if(args[0], Hint::None);
                let nothing = b.emit(Op::Stage(StageOp::Discard), result, &[]);
                b.end();
                nothing
            }
            DxOp::IsHelperLane => b.emit(Op::Stage(StageOp::IsHelperLane), result, &[]),
            DxOp::IgnoreHit => b.emit(Op::Stage(StageOp::IgnoreHit), result, &[]),
            DxOp::AcceptHitAndEndSearch => b.emit(Op::Stage(StageOp::AcceptHitAndEndSearch), result, &[]),
            DxOp::QuadVote => {
                let vote = if is_nonzero(b, args[1]) { WaveOp::QuadAll } else { WaveOp::QuadAny };
                b.emit(Op::Wave(vote), result, &args[..1])
            }
            _ => {
                let (math, is_signed) = op.as_math()?;
                let args: Values = args.iter().map(|&arg| if is_signed { signed(b, arg) } else { arg }).collect();
                let value = b.math(math, &args);
                b.convert(value, result.numeric()?.0)
            }
        })
    }

    fn native(&mut self, op: DxOp, args: &[Value], results: &[TypeId]) -> Values {
        let b = &mut self.b;
        let is_writable = args.first().is_some_and(|&first| match b.function[first].op {
            Op::Handle(resource) => self.linker.interface[resource].class() == ResourceClass::Uav,
            _ => b.type_of(first) == TypeId::HANDLE,
        });
        let ty = match *results {
            [] => TypeId::VOID,
            [only] => only,
            _ => b.pool.tuple(results),
        };
        let value = b.emit(Op::Native(op as u16, op.row().behaviour.effect(is_writable)), ty, args);
        take_apart(b, value)
    }

    /// A library has operations for raw buffers that earlier shader models lack.
    fn raw_access(&mut self, op: DxOp, mut args: Args, results: &[TypeId]) -> Result<Values> {
        let (model, is_load) = (self.linker.dialect.model.0, op == DxOp::RawBufferLoad);
        let ty = if is_load { results[0] } else { self.b.type_of(args[3]) };
        if ty.component().bits() == 64 && model < WIDE_RAW_BUFFER_MODEL {
            return if is_load { self.load_by_words(args, ty) } else { self.store_by_words(args) };
        }
        if is_load {
            // The back end makes the mask from the lanes that are used.
            args[3] = self.b.undef(TypeId::VOID);
        }
        let older = if is_load { DxOp::BufferLoad } else { DxOp::BufferStore };
        let op = if model < RAW_BUFFER_MODEL { older } else { op };
        Ok(self.native(op, &args[..op.row().params.len()], results))
    }

    /// The handle and the coordinates of a raw access, moved on by so many pairs of 64-bit values.
    fn place_of_pair(&mut self, args: &[Value], pair: usize) -> Result<Args> {
        let mut place = Args::from_slice(&args[..3]);
        let offset = place.iter_mut().rfind(|arg| self.b.type_of(**arg) == TypeId::U32).ok_or(Fault::Damaged)?;
        *offset = self.b.binary_int(BinaryOp::Add, *offset, 16 * pair as i64);
        Ok(place)
    }

    fn load_by_words(&mut self, args: Args, ty: TypeId) -> Result<Values> {
        let (mut scalars, mut statuses) = (Values::new(), Values::new());
        for pair in 0..2 {
            let mut place = self.place_of_pair(&args, pair)?;
            place.extend([args[3], self.b.u32(4)]);
            let words = self.raw_access(DxOp::RawBufferLoad, place, &[TypeId::U32; 5])?;
            for words in words.chunks_exact(2) {
                let words = self.b.vector(words);
                scalars.push(self.b.bitcast(words, ty));
            }
            statuses.push(words[4]);
        }
        scalars.push(statuses[0]);
        Ok(scalars)
    }

    fn store_by_words(&mut self, args: Args) -> Result<Values> {
        let values: Values = args[3..7].iter().copied().take_while(|&it| self.b.type_of(it) != TypeId::VOID).collect();
        for (pair, values) in values.chunks(2).enumerate() {
            let mut place = self.place_of_pair(&args, pair)?;
            for &value in values {
                let words = self.b.bitcast(value, TypeId::vector(Scalar::U32, 2));
                place.extend(self.b.parts(words));
            }
            place.resize(7, self.b.undef(TypeId::VOID));
            place.extend([self.b.u32((1 << (2 * values.len())) - 1), self.b.u32(4)]);
            self.raw_access(DxOp::RawBufferStore, place, &[])?;
        }
        Ok(Values::new())
    }
}

fn passes_record(op: DxOp) -> bool {
    matches!(op, DxOp::TraceRay | DxOp::ReportHit | DxOp::CallShader | DxOp::DispatchMesh)
}

/// Whether `undef` stands for an operand that does not apply, such as a coordinate that the resource lacks.
fn has_optional_operands(op: DxOp) -> bool {
    op.row().params.first() == Some(&Slot::Handle) || op == DxOp::LoadInput
}

fn slot_type(slot: Slot, overload: Option<TypeId>) -> Option<TypeId> {
    Some(match slot {
        Slot::T => overload?,
        Slot::I1 => TypeId::BOOL,
        Slot::I32 | Slot::Offset => TypeId::U32,
        Slot::F16 => TypeId::scalar(Scalar::F16),
        Slot::F32 => TypeId::F32,
        Slot::Handle => TypeId::HANDLE,
        _ => return None,
    })
}

fn result_types(slot: Slot, overload: Option<TypeId>, is_native_16bit: bool) -> Option<ScalarTypes> {
    Some(match slot {
        Slot::Void => smallvec![],
        Slot::Texels => smallvec![overload?, overload?, overload?, overload?, TypeId::U32],
        Slot::Four => smallvec![overload?; 4],
        Slot::ConstantRow => {
            let bytes = overload?.component().bytes().max(if is_native_16bit { 2 } else { 4 });
            smallvec![overload?; (hilsa_interface::ROW_BYTES / bytes) as usize]
        }
        Slot::Ballot | Slot::Dimensions => smallvec![TypeId::U32; 4],
        Slot::SamplePosition => smallvec![TypeId::F32; 2],
        Slot::SplitDouble => smallvec![TypeId::U32; 2],
        // Handles are made in other ways.
        Slot::Handle => return None,
        _ => smallvec![slot_type(slot, overload)?],
    })
}
