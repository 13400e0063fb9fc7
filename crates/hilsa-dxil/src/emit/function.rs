//! Emits one function: its prologue, its basic blocks and their phis.

use hilsa_bitcode::{self as ll, Opcode};
use hilsa_core::{ResourceId, Scalar, SideTable, Span};
use hilsa_interface::Role as VaryingRole;
use hilsa_ir::{Function, Hint, Inst, Op, RegionKind, Type, TypeId, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Emitter;
use super::graph::{Edge, End, Graph, Node, NodeId, Role};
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
    /// The handles with a constant index, which are made once at the start.
    pub fixed_handles: FxHashMap<(ResourceId, Option<u64>), ll::Value>,
    pub flags: ShaderFlags,
    unit: &'p Unit,
    id: ll::FunctionId,
    mesh_payload: Option<ll::Value>,
    /// The condition of every [`End::Hold`].
    always: Option<ll::Value>,
}

/// What is known of a node while its predecessors are emitted.
#[derive(Clone, Default)]
struct Arrivals {
    label: Option<ll::Label>,
    edges: Vec<(ll::Label, SmallVec<[ll::Value; 4]>)>,
    /// The phis, each with the position of its parameter.
    phis: Vec<(usize, ll::InstId)>,
    is_emitted: bool,
}

pub(super) fn define<'p>(out: &mut Emitter<'p>, unit: &'p Unit, id: ll::FunctionId) -> ShaderFlags {
    let function = &unit.function;
    let mut emitter = FunctionEmitter {
        void: out.module.ty(ll::Type::Void),
        out,
        function,
        body: ll::Body::default(),
        values: SideTable::new(&function.insts, None),
        uses: SideTable::new(&function.insts, 0),
        fields_used: SideTable::new(&function.insts, 0),
        spills: FxHashMap::default(),
        fixed_handles: FxHashMap::default(),
        flags: unit.facts.flags,
        unit,
        id,
        mesh_payload: None,
        always: None,
    };
    emitter.body.location =
        emitter.out.debug.as_mut().map(|debug| debug.begin_function(&mut emitter.out.module, unit, id));
    emitter.count_uses();
    let graph = Graph::new(function, &emitter.uses, |value| emitter.is_silent(value));
    emitter.prologue(&graph);
    emitter.blocks(&graph);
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
                    Op::Access => &args[usize::from(function[args[0]].op == Op::Access)..],
                    _ if self.is_free(value) => &[],
                    _ => args,
                };
                counted.iter().for_each(|&arg| self.count_use(arg));
                if let Op::Extract(field) = function[value].op {
                    self.fields_used[args[0]] |= 1 << field;
                }
            }
            block.exit.values.iter().for_each(|&value| self.count_use(value));
        });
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

    fn prologue(&mut self, graph: &Graph) {
        let function = self.function;
        let is_matrix = |ty| matches!(self.out.program.pool.ty(ty), Type::Matrix { .. });
        let matrices: Vec<_> =
            function.insts.iter().filter(|&(value, inst)| self.uses[value] > 0 && is_matrix(inst.ty)).collect();
        for &(value, inst) in &matrices {
            if inst.op == ASSEMBLE || self.fields_used[value] != 0 {
                let spill = self.allocate(inst.ty);
                self.spills.insert(value, spill);
            }
        }
        function.visit_insts(function.body, &mut |value| {
            if let Op::Local(_) = function[value].op {
                self.values[value] = Some(self.allocate(self.out.program.pool.pointee(function[value].ty).1));
            }
        });
        matrices.iter().filter(|(_, inst)| inst.op.is_floating()).for_each(|&(value, _)| self.spill(value));
        function.visit_insts(function.body, &mut |value| {
            if matches!(function[value].op, Op::Handle(_)) && self.is_fixed_handle(value) {
                self.values[value] = Some(self.fixed_handle(value));
            }
        });
        let reads_record =
            function.insts.iter().any(|(value, inst)| matches!(inst.op, Op::Varying(_)) && self.uses[value] > 0);
        if let Some(&(id, ty)) = self.unit.records.first().filter(|_| reads_record)
            && self.out.program.interface[id].role == VaryingRole::MeshPayload
        {
            let pointer = self.out.pointer_type(hilsa_ir::Space::Input, ty);
            self.mesh_payload = Some(self.call(DxOp::GetMeshPayload, Some(pointer), &[]));
        }
        if graph.nodes.values().iter().any(|node| node.end == End::Hold && node.entrances > 0) {
            let (address, word) = (self.out.break_condition(), self.out.scalar_type(Scalar::U32));
            let operands = [self.push(Opcode::Load { alignment: 4 }, word, &[address]), self.out.module.i32(0)];
            self.always = Some(self.push_as(
                Opcode::Compare { predicate: ll::Predicate::Eq, fast: false },
                TypeId::BOOL,
                &operands,
            ));
        }
    }

    pub fn value(&mut self, value: Value) -> ll::Value {
        let value = self.source(value);
        if let Some(known) = self.values[value] {
            return known;
        }
        let translated = match self.function[value].op {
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

    pub fn operands(&mut self, values: &[Value]) -> Operands {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Appends an instruction, and notes the features that its types need.
    pub fn push(&mut self, opcode: Opcode, ty: ll::TypeId, operands: &[ll::Value]) -> ll::Value {
        if self.out.has_unusual_widths {
            self.note_features(opcode, ty, operands);
        }
        self.body.push(opcode, ty, operands)
    }

    fn note_features(&mut self, opcode: Opcode, ty: ll::TypeId, operands: &[ll::Value]) {
        use ll::CastOp::{FpToSi, FpToUi, SiToFp, UiToFp};
        let module = &self.out.module;
        let data = operands.iter().filter(|operand| !matches!(operand, ll::Value::Label(_)));
        let types = data.map(|&operand| module.operand_type(self.id, &self.body, operand)).chain([ty]);
        let needs = types.map(|ty| match module.definition(ty) {
            ll::Type::Double => ShaderFlags::DOUBLES,
            ll::Type::Half | ll::Type::Int(16) => ShaderFlags::LOW_PRECISION,
            ll::Type::Int(64) => ShaderFlags::INT64,
            _ => ShaderFlags::empty(),
        });
        let needs: ShaderFlags = needs.collect();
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

    fn blocks(&mut self, graph: &Graph) {
        let mut arrivals = SideTable::new(&graph.nodes, Arrivals::default());
        for &first in &graph.order {
            if graph.nodes[first].entrances == 0 || arrivals[first].is_emitted {
                continue;
            }
            let label = self.label(&mut arrivals[first]);
            self.body.place(label);
            let mut next = Some(first);
            while let Some(id) = next {
                self.enter(&graph.nodes[id], &mut arrivals[id]);
                graph.nodes[id].insts.iter().for_each(|&value| self.instruction(value));
                next = self.leave(graph, id, label, &mut arrivals);
            }
        }
        for id in graph.nodes.ids() {
            for &(position, phi) in &arrivals[id].phis {
                let edges = arrivals[id].edges.iter();
                let operands: Operands =
                    edges.flat_map(|(from, args)| [args[position], ll::Value::Label(*from)]).collect();
                self.body.set_operands(phi, &operands);
            }
        }
    }

    fn label(&mut self, arrivals: &mut Arrivals) -> ll::Label {
        *arrivals.label.get_or_insert_with(|| self.body.new_label())
    }

    /// A latch's parameters are its header's, and stand for the new values only until its own edge has been taken.
    fn enter(&mut self, node: &Node, arrivals: &mut Arrivals) {
        arrivals.is_emitted = true;
        let awaits_more = matches!(node.role, Role::Header(_)) && node.entrances > 1;
        for (position, &param) in node.params.iter().enumerate() {
            let first = arrivals.edges[0].1[position];
            let ty = self.out.value_type(self.function[param].ty);
            self.values[param] = Some(if awaits_more || arrivals.edges.iter().any(|edge| edge.1[position] != first) {
                arrivals.phis.push((position, self.body.next_id()));
                self.push(Opcode::Phi, ty, &[])
            } else if first == self.out.module.undef(ty) {
                self.out.module.constant(ty, ll::Constant::Zero)
            } else {
                first
            });
        }
    }

    /// Records that an edge is taken from the block `from`, and gives the label of its target.
    fn take(&mut self, edge: &Edge, from: ll::Label, arrivals: &mut SideTable<Node, Arrivals>) -> ll::Value {
        let mut argument = |&arg: &Value| {
            if self.function.is_undef(&self.out.program.pool, arg) {
                let ty = self.out.value_type(self.function[arg].ty);
                self.out.module.undef(ty)
            } else {
                self.value(arg)
            }
        };
        let args = edge.args.iter().map(&mut argument).collect();
        arrivals[edge.target].edges.push((from, args));
        ll::Value::Label(self.label(&mut arrivals[edge.target]))
    }

    /// Ends a node. Gives the node that goes on in the same block, if there is one.
    fn leave(
        &mut self,
        graph: &Graph,
        id: NodeId,
        from: ll::Label,
        arrivals: &mut SideTable<Node, Arrivals>,
    ) -> Option<NodeId> {
        let node = &graph.nodes[id];
        let (opcode, first) = match node.end {
            End::Jump => (Opcode::Branch, None),
            End::Branch(condition, _) => (Opcode::Branch, Some(self.value(condition))),
            End::Hold => (Opcode::Branch, self.always),
            End::Switch(selector, _) => (Opcode::Switch, Some(self.value(selector))),
            End::Return(Some(result)) => (Opcode::Return, Some(self.value(result))),
            End::Return(None) if self.function.result != TypeId::VOID => {
                let ty = self.out.value_type(self.function.result);
                (Opcode::Return, Some(self.out.module.constant(ty, ll::Constant::Zero)))
            }
            End::Return(None) => (Opcode::Return, None),
            End::Unreachable => (Opcode::Unreachable, None),
        };
        let mut operands: Operands = first.into_iter().collect();
        let mut hint = if let End::Branch(_, hint) = node.end { hint } else { Hint::None };
        if let End::Switch(_, region) = node.end
            && let RegionKind::Switch { cases, .. } = &self.function.regions[region].kind
        {
            hint = self.function.regions[region].hint;
            operands.push(self.take(&node.edges[cases.len()], from, arrivals));
            for (case, edge) in cases.iter().zip(&node.edges) {
                for &label in &case.labels {
                    operands.extend([self.out.number(label), self.take(edge, from, arrivals)]);
                }
            }
        } else {
            operands.extend(node.edges.iter().map(|edge| self.take(edge, from, arrivals)));
        }
        if node.end == End::Jump && graph.nodes[node.edges[0].target].entrances == 1 {
            return Some(node.edges[0].target);
        }
        self.push(opcode, self.void, &operands);
        let repeats = |edge: &Edge| {
            arrivals[edge.target].is_emitted && graph.nodes[edge.target].role == Role::Header(Hint::DontUnroll)
        };
        self.attach_hint(if node.edges.iter().any(repeats) { Hint::DontUnroll } else { hint });
        None
    }

    fn attach_hint(&mut self, hint: Hint) {
        const HINTS: &str = "dx.controlflow.hints";
        let module = &mut self.out.module;
        let (kind, operands) = match hint {
            Hint::Branch => (HINTS, vec![module.md_string(HINTS), module.md_i32(1)]),
            Hint::Flatten => (HINTS, vec![module.md_string(HINTS), module.md_i32(2)]),
            Hint::DontUnroll => {
                let name = module.md_string("llvm.loop.unroll.disable");
                ("llvm.loop", vec![module.md_node([name])])
            }
            Hint::None | Hint::Unroll(_) => return,
        };
        self.body.attach(module.md_kind(kind), module.md_unique(&operands));
    }

    /// Code without a place of its own keeps that of the code before it.
    fn locate(&mut self, span: Span) {
        if let Some(debug) = &mut self.out.debug {
            self.body.location = debug.locate(&mut self.out.module, span).or(self.body.location);
        }
    }

    fn instruction(&mut self, value: Value) {
        self.locate(self.function[value].span);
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
            ASSEMBLE => self.assemble(value, args),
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
