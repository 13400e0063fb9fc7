//! Translates the body of one function. Each topic has a file; this one dispatches and holds what they share.

mod arithmetic;
mod composite;
mod control;
mod conventions;
mod descriptor;
mod foreign;
mod image;
mod loops;
mod math;
mod memory;
mod pending;
mod ray;
mod stage;
mod stores;
mod sync;
mod wave;

use hilsa_core::{Code, SideTable, Span};
use hilsa_ir::{Block, BlockId, Effect, Flags, Function, Inst, Location, Op, TypeId, Value};
use rustc_hash::FxHashMap;
use spirv::{FunctionControl, Op as Opcode, StorageClass, Word};

use pending::{Marks, PendingCode};

use crate::module::{ModuleEmitter, Variable};
use crate::writer::{Section, Words};

/// Appends a function to the module and gives its id.
pub(crate) fn emit<'a>(module: &mut ModuleEmitter<'a>, function: &'a Function) -> Word {
    let mut body = Body::new(module, function);
    body.promote_payloads();
    body.top_level();
    body.finish()
}

struct Body<'m, 'a> {
    module: &'m mut ModuleEmitter<'a>,
    function: &'a Function,
    /// The function's own id, which is below those of its results.
    id: Word,
    params: Words,
    first_label: Word,
    code: PendingCode,
    /// The local variables, which must open the first block.
    variables: Section,
    /// 0 for a value that has no id yet. Handles and most pointers never get one.
    ids: SideTable<Inst, Word>,
    flow: control::Flow,
    /// The IR block being translated.
    block: BlockId,
    /// Whether that block is this one or lies inside it, so that this one's results may be used.
    is_open: SideTable<Block, bool>,
    /// Addresses and descriptors, by opcode and operands, with the block that computed each.
    remembered: FxHashMap<Words, (Word, BlockId)>,
    /// The locals and globals that live in the storage class that an instruction demands of them.
    promoted: FxHashMap<Value, Variable>,
    /// The parts of composites that translation itself put together, which spare taking them apart again.
    known_parts: FxHashMap<Word, Words>,
    /// The outgoing payloads, which NVIDIA's ray tracing names by their position here.
    payload_locations: Vec<Word>,
    held: Vec<stores::HeldStore>,
    is_in_interlock: bool,
    /// The flags of the IR instruction being translated.
    flags: Flags,
}

impl<'m, 'a> Body<'m, 'a> {
    fn new(module: &'m mut ModuleEmitter<'a>, function: &'a Function) -> Self {
        let id = module.out.new_id();
        let params = function.params.iter().map(|_| module.out.new_id()).collect();
        let first_label = module.out.new_id();
        Self {
            module,
            function,
            id,
            params,
            first_label,
            code: PendingCode::with_capacity(function.insts.len()),
            variables: Section::default(),
            ids: SideTable::new(&function.insts, 0),
            flow: control::Flow::new(function, first_label),
            block: function.body,
            is_open: SideTable::new(&function.blocks, false),
            remembered: FxHashMap::default(),
            promoted: FxHashMap::default(),
            known_parts: FxHashMap::default(),
            payload_locations: Vec::new(),
            held: Vec::new(),
            is_in_interlock: false,
            flags: Flags::empty(),
        }
    }

    fn finish(self) -> Word {
        let (module, function) = (self.module, self.function);
        let (result, signature) = (module.ty(function.result), module.function_type(function.result, &function.params));
        module.out.functions.push(Opcode::Function, &[result, self.id], &[FunctionControl::NONE.bits(), signature]);
        for (&ty, &id) in function.params.iter().zip(&self.params) {
            let ty = module.ty(ty);
            module.out.functions.push(Opcode::FunctionParameter, &[ty, id], &[]);
        }
        module.out.functions.push(Opcode::Label, &[self.first_label], &[]);
        module.out.functions.words.extend_from_slice(&self.variables.words);
        self.code.write(module, function, self.id, &self.ids, &self.params);
        module.out.functions.push(Opcode::FunctionEnd, &[], &[]);
        self.id
    }

    fn instruction(&mut self, value: Value) {
        let (Inst { op, ty, location: Location { span, .. }, flags, .. }, args) =
            (self.function[value], self.function.args(value));
        if !self.held.is_empty()
            && op != Op::Store
            && self.function.effect(self.module.pool, value) > Effect::ReadsConstant
        {
            self.release_stores();
        }
        (self.flags, self.code.origin) = (flags, Some(value));
        if span != Span::NONE {
            self.module.span = span;
        }
        self.ids[value] = match op {
            Op::Unary(op) => self.unary(op, ty, args[0]),
            Op::Binary(op) => self.binary(op, ty, args[0], args[1]),
            Op::Compare(op) => self.compare(op, ty, args[0], args[1]),
            Op::Math(op) => self.math(op, ty, args),
            Op::Convert => self.convert_value(args[0], ty),
            Op::Bitcast => self.bitcast(args[0], ty),
            Op::Select => self.select(ty, args),
            Op::Construct => self.with_args(Opcode::CompositeConstruct, ty, args),
            Op::Extract(index) => self.extract(ty, args[0], index),
            Op::Insert(index) => self.insert(ty, args[0], args[1], index),
            Op::ExtractDynamic => self.with_index(Opcode::VectorExtractDynamic, ty, args),
            Op::InsertDynamic => self.with_index(Opcode::VectorInsertDynamic, ty, args),
            Op::Shuffle(lanes) => self.shuffle(ty, args, lanes),
            Op::Local(name) => self.local(value, name),
            Op::AddressPointer(resource) => self.address_pointer(resource, value),
            Op::TexelPointer => self.texel_pointer(args),
            Op::Load => self.load_from(args[0]),
            Op::LoadWithStatus => unreachable!("lowering gives these loads a constant status"),
            Op::Atomic(op) => self.atomic(op, ty, args),
            Op::BufferLength => self.buffer_length(args[0]),
            Op::UpdateCounter { increment } => self.update_counter(args[0], increment),
            Op::Texture(op, operands) => self.texture(value, op, operands),
            Op::IsResident => self.is_resident(args[0]),
            Op::Derivative(op) => self.derivative(op, ty, args[0]),
            Op::Wave(op) => self.wave(op, ty, args),
            Op::Interpolate(op) => self.interpolate(op, ty, args),
            Op::Stage(op) => self.stage(op, ty, args),
            Op::RayQuery(op) => self.ray_query(op, ty, args),
            Op::Printf(format) => self.printf(format, args),
            Op::Foreign(id) => self.foreign(id, ty, args),
            Op::Statement => {
                let zero = self.module.u32(0);
                self.effect(Opcode::CopyObject, TypeId::U32, &[zero])
            }
            Op::Region(region) => return self.region(region, args),
            Op::Store => return self.store_to(args[0], args[1]),
            Op::Barrier(barrier) => return self.barrier(barrier),
            // These are followed to their origin by whatever uses them.
            Op::Handle(_) | Op::BufferPointer | Op::BytePointer | Op::Access => return,
            _ => unreachable!("{op:?} is gone before translation"),
        };
    }

    /// The id of a value, with exactly its type.
    #[inline]
    fn id(&mut self, value: Value) -> Word {
        if self.ids[value] == 0 {
            return self.unlisted(value);
        }
        self.ids[value]
    }

    fn unlisted(&mut self, value: Value) -> Word {
        let id = match self.function[value].op {
            Op::Const(constant) => self.module.constant(constant),
            Op::SpecConstant(constant) => self.module.spec_constant(constant),
            Op::Param(index) => self.params[index as usize],
            Op::Handle(_) => return self.handle_as_operand(value),
            _ => return self.pointer_as_operand(value),
        };
        self.ids[value] = id;
        id
    }

    /// The id of a value for an instruction that takes integers of either signedness.
    fn bits(&mut self, value: Value) -> Word {
        self.id(self.without_sign_change(value))
    }

    fn without_sign_change(&self, mut value: Value) -> Value {
        let width = |value: Value| Some(self.type_of(value).component()).filter(|s| s.is_integer()).map(|s| s.bits());
        while self.function[value].op == Op::Convert {
            let source = self.function.args(value)[0];
            if width(source).is_none() || width(source) != width(value) {
                break;
            }
            value = source;
        }
        value
    }

    fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.id(value)).collect()
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// The value of a scalar integer constant.
    fn known(&self, value: Value) -> Option<u32> {
        self.function.number(self.module.pool, value).map(|number| number.bits() as u32)
    }

    /// An instruction with a result of any type.
    #[inline]
    fn marked(&mut self, opcode: impl Into<Word>, ty: Word, operands: &[Word], marks: Marks) -> Word {
        let id = self.module.out.new_id();
        self.code.push(opcode.into(), &[ty, id], operands, marks, self.module.span);
        id
    }

    #[inline]
    fn typed(&mut self, opcode: impl Into<Word>, ty: TypeId, operands: &[Word], mut marks: Marks) -> Word {
        marks.set(Marks::RELAXED, self.module.is_relaxed(ty));
        let ty = self.module.ty(ty);
        self.marked(opcode, ty, operands, marks)
    }

    /// An instruction that only computes its result.
    fn op(&mut self, opcode: Opcode, ty: TypeId, operands: &[Word]) -> Word {
        self.typed(opcode, ty, operands, Marks::REMOVABLE)
    }

    fn with_args(&mut self, opcode: Opcode, ty: TypeId, args: &[Value]) -> Word {
        let operands = self.ids(args);
        self.op(opcode, ty, &operands)
    }

    /// An instruction that has an effect and a result.
    fn effect(&mut self, opcode: impl Into<Word>, ty: TypeId, operands: &[Word]) -> Word {
        self.typed(opcode, ty, operands, Marks::empty())
    }

    /// An instruction without a result.
    fn statement(&mut self, opcode: impl Into<Word>, operands: &[Word]) {
        self.code.push(opcode.into(), operands, &[], Marks::empty(), self.module.span);
    }

    /// An instruction whose result never changes, or an earlier one like it whose result is in reach.
    fn once(&mut self, opcode: Opcode, ty: Word, operands: &[Word], marks: Marks) -> Word {
        // SPIR-V lets a sampled image be used only in the block that makes it.
        let home = if opcode == Opcode::SampledImage { self.label() } else { 0 };
        let mut key = Words::from_slice(&[opcode as Word | Word::from(marks.bits()) << 16, home]);
        key.extend_from_slice(operands);
        if let Some(&(id, _)) = self.remembered.get(&key).filter(|(_, block)| self.is_open[*block]) {
            return id;
        }
        let id = self.marked(opcode, ty, operands, marks | Marks::REMOVABLE);
        self.remembered.insert(key, (id, self.block));
        id
    }

    fn new_local(&mut self, ty: TypeId) -> Word {
        let pointee = self.module.ty(ty);
        let head = [self.module.pointer_type(StorageClass::Function, pointee), self.module.out.new_id()];
        self.variables.push(Opcode::Variable, &head, &[StorageClass::Function as Word]);
        head[1]
    }

    /// Reports what Vulkan cannot do, and gives something to stand for the result.
    fn refuse(&mut self, ty: TypeId, message: impl Into<String>) -> Word {
        self.module.error(Code::NotInSpirv, message);
        self.module.undef(ty)
    }
}

/// The id of an instruction that has no result.
const NO_RESULT: Word = 0;
