//! Emits one function: finds what each value is in LLVM, and hands each instruction to its topic.

use hilsa_bitcode::{self as ll, Opcode};
use hilsa_core::{ResourceId, SideTable};
use hilsa_interface::Role;
use hilsa_ir::debug::Detail;
use hilsa_ir::{Function, Inst, Op, Space, TypeId, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::graph::{End, Graph};
use super::types::feature_of;
use crate::analysis::ShaderFlags;
use crate::ops::{ASSEMBLE, DxOp};
use crate::program::Unit;

pub(super) type Operands = SmallVec<[ll::Value; 20]>;

pub(super) struct FunctionEmitter<'e, 'p> {
    pub out: &'e mut Emitter<'p>,
    pub function: &'p Function,
    pub body: ll::Body,
    pub void: ll::TypeId,
    pub values: SideTable<Inst, Option<ll::Value>>,
    pub uses: SideTable<Inst, u32>,
    /// For a call that gives a struct, one bit for each field that is used.
    pub fields_used: SideTable<Inst, u8>,
    /// The variable in which each matrix value is taken apart or put together.
    pub spills: FxHashMap<Value, ll::Value>,
    /// The handles with a constant index, which are made once at the start: by resource, index and coherence.
    pub fixed_handles: FxHashMap<(ResourceId, Option<u64>, u8), ll::Value>,
    pub flags: ShaderFlags,
    unit: &'p Unit,
    pub id: ll::FunctionId,
    /// With debug information, the first of each instruction's own in LLVM.
    pub origins: Vec<(ll::InstId, Value)>,
    mesh_payload: Option<ll::Value>,
    /// The condition of every [`End::Hold`].
    pub always: Option<ll::Value>,
}

pub(super) fn define<'p>(out: &mut Emitter<'p>, unit: &'p Unit, id: ll::FunctionId) -> ShaderFlags {
    let function = &unit.function;
    let mut emitter = FunctionEmitter {
        void: out.module.ty(ll::Type::Void),
        out,
        function,
        body: ll::Body::with_capacity(function.insts.len()),
        values: SideTable::new(&function.insts, None),
        uses: SideTable::new(&function.insts, 0),
        fields_used: SideTable::new(&function.insts, 0),
        spills: FxHashMap::default(),
        fixed_handles: FxHashMap::default(),
        flags: unit.facts.flags,
        unit,
        id,
        origins: Vec::new(),
        mesh_payload: None,
        always: None,
    };
    emitter.count_uses();
    let graph = Graph::new(function, &emitter.uses, |value| emitter.is_silent(value));
    emitter.prologue(&graph);
    emitter.blocks(&graph);
    emitter.describe_code(unit);
    let FunctionEmitter { body, flags, .. } = emitter;
    out.module.define(id, body);
    flags
}

impl FunctionEmitter<'_, '_> {
    /// A pointer that only leads to other pointers counts as unused, since each address is worked out from its root.
    fn count_uses(&mut self) {
        let function = self.function;
        function.visit_blocks(function.body, &mut |id| {
            let block = &function.blocks[id];
            for &value in &block.insts {
                let args = function.args(value);
                let counted = match function[value].op {
                    Op::Access => &args[usize::from(matches!(function[args[0]].op, Op::Access))..],
                    _ if self.is_free(value) => &[],
                    _ => args,
                };
                counted.iter().for_each(|&arg| self.count_use(arg));
                if let Op::Extract(field @ ..8) = function[value].op {
                    self.fields_used[args[0]] |= 1 << field;
                }
            }
            block.exit.values.iter().for_each(|&value| self.count_use(value));
        });
        if self.out.program.pool.debug.detail == Detail::Complete {
            function.history.holders().for_each(|holder| self.count_use(holder));
        }
    }

    fn count_use(&mut self, value: Value) {
        let source = self.source(value);
        self.uses[source] += 1;
    }

    fn is_silent(&self, value: Value) -> bool {
        match self.function[value].op {
            Op::Local(_) => true,
            Op::Handle(_) => self.is_fixed_handle(value),
            Op::Access => self.uses[value] == 0 || self.is_constant_address(value),
            _ => self.is_free(value),
        }
    }

    /// Makes what stands at the start of the function, wherever the IR has it.
    fn prologue(&mut self, graph: &Graph) {
        self.allocate_variables();
        let function = self.function;
        function.visit_insts(function.body, &mut |value| {
            if self.is_fixed_handle(value) {
                self.values[value] = Some(self.fixed_handle(value));
            }
        });
        self.mesh_payload = self.fetch_mesh_payload();
        if graph.nodes.values().iter().any(|node| node.end == End::Hold && node.entrances > 0) {
            // Drivers do not fold it until they have settled the loops.
            let address = self.out.named_zero("dx.break.cond");
            let operands =
                [self.push_as(Opcode::Load { alignment: 4 }, TypeId::U32, &[address]), self.out.module.i32(0)];
            let is_zero = Opcode::Compare { predicate: ll::Predicate::Eq, fast: false };
            self.always = Some(self.push_as(is_zero, TypeId::BOOL, &operands));
        }
    }

    fn fetch_mesh_payload(&mut self) -> Option<ll::Value> {
        let &(id, ty) =
            self.unit.records.iter().find(|record| self.out.program.interface[record.0].role == Role::MeshPayload)?;
        self.function.insts.iter().find(|&(value, inst)| inst.op == Op::Varying(id) && self.uses[value] > 0)?;
        let pointer = self.out.pointer_type(Space::Input, ty);
        Some(self.call(DxOp::GetMeshPayload, Some(pointer), &[]))
    }

    #[inline(always)]
    pub fn value(&mut self, value: Value) -> ll::Value {
        self.values[value].unwrap_or_else(|| self.first_use(value))
    }

    #[inline(never)]
    fn first_use(&mut self, value: Value) -> ll::Value {
        let translated = match self.function[value].op {
            // Not kept, since the value of a loop's parameter is another at the latch.
            _ if self.is_free(value) => return self.value(self.source(value)),
            Op::Const(constant) => self.out.constant(constant, false),
            Op::Param(position) => ll::Value::Param(position),
            Op::Global(global) => self.out.global(global),
            Op::Access => self.address(value),
            Op::Varying(id) => self.mesh_payload.unwrap_or_else(|| {
                ll::Value::Param(self.unit.records.iter().position(|record| record.0 == id).expect("a record") as u32)
            }),
            other => unreachable!("{other:?} is used before it is emitted"),
        };
        *self.values[value].insert(translated)
    }

    #[inline(always)]
    pub fn operands(&mut self, values: &[Value]) -> Operands {
        let mut operands = Operands::new();
        values.iter().for_each(|&value| operands.push(self.value(value)));
        operands
    }

    /// Appends an instruction, and notes the features that its types need.
    pub fn push(&mut self, opcode: Opcode, ty: ll::TypeId, operands: &[ll::Value]) -> ll::Value {
        // Of 16-bit types, only the first use is news.
        if !(self.out.widths - (self.flags & ShaderFlags::LOW_PRECISION)).is_empty() {
            self.note_features(opcode, ty, operands);
        }
        self.body.push(opcode, ty, operands)
    }

    #[inline(never)]
    fn note_features(&mut self, opcode: Opcode, ty: ll::TypeId, operands: &[ll::Value]) {
        use ll::CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
        let module = &self.out.module;
        let needed_by = |ty| feature_of(module.definition(ty));
        let data = operands.iter().filter(|operand| !matches!(operand, ll::Value::Label(_) | ll::Value::Function(_)));
        let types = data.map(|&operand| module.operand_type(self.id, &self.body, operand));
        let needs = types.fold(needed_by(ty), |needs, ty| needs | needed_by(ty));
        self.flags |= needs
            | match opcode {
                Opcode::Binary { op: ll::BinaryOp::SDiv, .. } | Opcode::Cast(FpToSi | FpToUi | SiToFp | UiToFp) => {
                    ShaderFlags::DOUBLE_EXTENSIONS.when(needs.contains(ShaderFlags::DOUBLES))
                }
                Opcode::Atomic(_) | Opcode::CompareExchange => {
                    ShaderFlags::ATOMIC64_ON_SHARED.when(needs.contains(ShaderFlags::INT64))
                }
                _ => ShaderFlags::empty(),
            };
    }

    pub fn push_as(&mut self, opcode: Opcode, ty: TypeId, operands: &[ll::Value]) -> ll::Value {
        let ty = self.out.value_type(ty);
        self.push(opcode, ty, operands)
    }

    pub fn instruction(&mut self, value: Value) {
        if self.out.debug.is_some() {
            self.origins.push((self.body.next_id(), value));
        }
        let args = self.function.args(value);
        let result = match self.function[value].op {
            Op::Unary(op) => self.unary(op, value, args[0]),
            Op::Binary(op) => self.binary(op, value, args),
            Op::Compare(op) => self.compare(op, value, args),
            Op::Convert => self.convert(value, args[0]),
            Op::Bitcast | Op::Select => {
                let opcode = if args.len() == 1 { Opcode::Cast(ll::CastOp::Bitcast) } else { Opcode::Select };
                let operands = self.operands(args);
                self.push_as(opcode, self.function[value].ty, &operands)
            }
            Op::Extract(part) => self.extract(value, args[0], part),
            Op::Access => self.address(value),
            Op::Load => self.load(value, args[0]),
            Op::Store => self.store(args[0], args[1]),
            Op::Atomic(op) => self.atomic(op, value, args),
            Op::Handle(resource) => self.handle(resource, value),
            Op::Call(import) => self.call_import(import, value),
            Op::Witness if self.function[args[0]].ty == TypeId::BOOL => {
                let operands = self.operands(args);
                self.push_as(Opcode::Cast(ll::CastOp::ZExt), TypeId::U32, &operands)
            }
            Op::Witness => {
                let operands = [self.out.module.int(1, 1), self.value(args[0]), self.value(args[0])];
                self.push_as(Opcode::Select, self.function[value].ty, &operands)
            }
            Op::Statement => {
                let address = self.out.named_zero("dx.nothing.a");
                self.push_as(Opcode::Load { alignment: 4 }, TypeId::U32, &[address])
            }
            Op::Construct | ASSEMBLE => self.assemble(value, args),
            Op::Insert(lane) => {
                let operands = [self.value(args[0]), self.value(args[1]), self.out.module.i32(lane)];
                self.move_lanes(Opcode::InsertElement, value, &operands)
            }
            Op::ExtractDynamic => {
                let operands = self.operands(args);
                self.move_lanes(Opcode::ExtractElement, value, &operands)
            }
            other => match DxOp::of(self.function, value) {
                Some(op) => self.operation(op, value, args),
                None => unreachable!("{other:?} has not been legalised"),
            },
        };
        self.values[value] = Some(result);
        if matches!(self.function[value].op, Op::Call(_)) {
            self.spill(value);
        }
    }
}
