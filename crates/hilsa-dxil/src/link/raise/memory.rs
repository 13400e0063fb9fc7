//! Variables, the addresses of their parts, and the accesses to them. A resource is a variable that holds its handle.

use hilsa_bitcode::{self as ll, CastOp, Opcode};
use hilsa_core::op::{AtomicOp, BinaryOp, CompareOp, UnaryOp};
use hilsa_core::{ResourceId, Scalar, Span};
use hilsa_ir::{Builder, ConstId, Flags, Global, Op, Space, Type, TypeId, Value, Values};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::arithmetic::signed;
use super::scalars::{Pointer, assemble, scalar_types};
use super::{Raised, Raiser};
use crate::emit::SHARED_ADDRESS_SPACE;
use crate::legalize::{scalar_count, scalars_before};
use crate::link::fault::{Fault, Result, require};
use crate::link::types::matrix_size;
use crate::symbol::unmangled;

#[derive(Clone, Copy)]
pub(super) enum Address {
    Memory(Pointer),
    /// The index counts all dimensions of an array together.
    Descriptor {
        resource: ResourceId,
        index: Value,
        is_non_uniform: bool,
    },
}

pub(super) fn handle(b: &mut Builder, resource: ResourceId, index: Option<Value>, is_non_uniform: bool) -> Value {
    let outer = std::mem::replace(&mut b.flags, if is_non_uniform { Flags::NON_UNIFORM } else { Flags::empty() });
    let handle = b.emit(Op::Handle(resource), TypeId::HANDLE, index.as_slice());
    b.flags = outer;
    handle
}

impl Raiser<'_, '_, '_> {
    fn address(&mut self, value: ll::Value) -> Result<Address> {
        require(self.is_pointer(self.type_of(value)))?;
        match value {
            ll::Value::Param(position) => Ok(Address::Memory(self.b.param(position).into())),
            ll::Value::Global(global) => self.global(global),
            ll::Value::Constant(constant) => match self.module.constant_of(constant) {
                ll::Constant::Address(operands) => self.element_address(operands, false),
                &ll::Constant::Cast(pointer) => self.address(pointer),
                _ => Err(Fault::unsupported("a pointer to nothing")),
            },
            ll::Value::Inst(result) => match self.results[result] {
                Some(Raised::Address(address)) if self.can_see(address) => Ok(address),
                Some(Raised::Address(_)) if self.escapes[result] => {
                    hilsa_core::stack::with_room(hilsa_core::stack::STEP_BYTES, || self.compute_address(result))
                }
                _ => Err(Fault::Damaged),
            },
            ll::Value::Function(_) | ll::Value::Label(_) => Err(Fault::Damaged),
        }
    }

    fn can_see(&self, address: Address) -> bool {
        match address {
            Address::Memory(Pointer { base, offset }) => offset.into_iter().chain([base]).all(|it| self.b.can_see(it)),
            Address::Descriptor { index, .. } => self.b.can_see(index),
        }
    }

    pub(super) fn pointer(&mut self, value: ll::Value) -> Result<Pointer> {
        match self.address(value)? {
            Address::Memory(pointer) => Ok(pointer),
            Address::Descriptor { .. } => Err(Fault::unsupported("a write to a global resource")),
        }
    }

    /// A pointer to a `content` that a callee takes. Resources go by way of a variable, which is then traced.
    pub(super) fn pointer_argument(&mut self, value: ll::Value, content: TypeId) -> Result<Pointer> {
        let (resource, first, is_non_uniform) = match self.address(value)? {
            Address::Memory(pointer) => return Ok(pointer),
            Address::Descriptor { resource, index, is_non_uniform } => (resource, index, is_non_uniform),
        };
        let count = scalar_types(self.b.pool, content)?.len();
        if count == 0 {
            return Err(Fault::unsupported("an unbounded array of resources as an argument"));
        }
        let element = |position: usize| {
            let index = self.b.binary_int(BinaryOp::Add, first, position as i64);
            self.descriptor_handle(resource, index, is_non_uniform)
        };
        let handles: Values = (0..count).map(element).collect();
        let variable = Pointer::from(self.b.local(content));
        variable.store(&mut self.b, &handles).map(|()| variable)
    }

    fn descriptor_handle(&mut self, resource: ResourceId, index: Value, is_non_uniform: bool) -> Value {
        let index = (!self.linker.interface[resource].extents.is_empty()).then_some(index);
        handle(&mut self.b, resource, index, is_non_uniform)
    }

    /// What an instruction gives whose result is a pointer.
    pub(super) fn compute_address(&mut self, result: ll::InstId) -> Result<Address> {
        let inst = &self.body.instructions()[result];
        let offset = match (inst.opcode, self.body.operands(inst)) {
            (Opcode::Address { .. }, operands) => {
                return self.element_address(operands, self.is_marked(inst, "dx.nonuniform"));
            }
            (Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast), &[pointer]) => return self.address(pointer),
            (Opcode::Alloca { .. }, &[count]) if self.module.bits_of(count) == Some(1) => {
                let pointer = self.ty(inst.ty)?;
                return Ok(Address::Memory(self.b.at_entry(|b| b.local(b.pool.pointee(pointer).1)).into()));
            }
            (Opcode::Call, &[ll::Value::Function(callee), ref args @ ..]) => {
                return self.mesh_payload(callee, args, inst.ty);
            }
            (Opcode::Select, &[condition, yes, no]) => {
                let (yes, no) = (self.offset_for(result, yes)?, self.offset_for(result, no)?);
                let condition = self.scalar(condition, TypeId::BOOL)?;
                let offset = self.b.select(condition, yes, no);
                self.spill(result, &[offset]);
                offset
            }
            (Opcode::Phi, _) => self.unspill(result)?[0],
            _ => return Err(Fault::unsupported("a pointer that is used as a value")),
        };
        Ok(Address::Memory(Pointer { base: self.variable_behind(result)?, offset: Some(offset) }))
    }

    /// The one variable that a phi or select of pointers can point into.
    pub(super) fn variable_behind(&mut self, choice: ll::InstId) -> Result<Value> {
        let (mut pending, mut seen, mut roots) = (vec![ll::Value::Inst(choice)], FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            let sources = match value {
                _ if !seen.insert(value) => continue,
                ll::Value::Constant(constant) => Some(self.module.constant_of(constant).parts()),
                ll::Value::Inst(result) => Some(&self.body.instructions()[result])
                    .filter(|inst| !matches!(inst.opcode, Opcode::Alloca { .. } | Opcode::Call))
                    .map(|inst| self.body.operands(inst)),
                _ => None,
            };
            let is_pointer =
                |&&it: &&ll::Value| !matches!(it, ll::Value::Label(_)) && self.is_pointer(self.type_of(it));
            pending.extend(sources.into_iter().flatten().filter(is_pointer));
            roots.extend(sources.is_none().then_some(value));
        }
        let [root] = roots[..] else { return Err(Fault::unsupported("a pointer that may lead to several variables")) };
        Ok(self.pointer(root)?.base)
    }

    /// How many scalars into its variable one of the pointers of a phi or select points.
    pub(super) fn offset_for(&mut self, choice: ll::InstId, value: ll::Value) -> Result<Value> {
        let variable = self.variable_behind(choice)?;
        if matches!(value, ll::Value::Constant(id) if *self.module.constant_of(id) == ll::Constant::Undef) {
            return Ok(self.b.undef(TypeId::U32));
        }
        let mut pointer = self.pointer(value)?;
        while pointer.base != variable {
            pointer = widen(&mut self.b, pointer).ok_or(Fault::Damaged)?;
        }
        Ok(pointer.offset.unwrap_or_else(|| self.b.u32(0)))
    }

    pub(super) fn index(&mut self, index: ll::Value) -> Result<Value> {
        let index = self.integer(index)?;
        Ok(self.b.convert(index, Scalar::U32))
    }

    /// A `getelementptr`.
    fn element_address(&mut self, operands: &[ll::Value], is_marked: bool) -> Result<Address> {
        let (&start, indices) = operands.split_first().ok_or(Fault::Damaged)?;
        let address = self.address(start)?;
        let &ll::Type::Pointer(ty, _) = self.module.definition(self.type_of(start)) else { return Err(Fault::Damaged) };
        let indices = indices.iter().map(|&index| self.index(index)).collect::<Result<Values>>()?;
        Ok(match address {
            Address::Memory(pointer) => Address::Memory(self.follow(pointer, ty, &indices)?),
            Address::Descriptor { resource, index, is_non_uniform } => {
                let index = self.descriptor_index(index, ty, &indices);
                Address::Descriptor { resource, index, is_non_uniform: is_non_uniform || is_marked }
            }
        })
    }

    fn descriptor_index(&mut self, first: Value, ty: ll::TypeId, indices: &[Value]) -> Value {
        let module = self.module;
        let array = |ty| {
            if let ll::Type::Array(element, length) = *module.definition(ty) { Some((element, length)) } else { None }
        };
        let lengths: Vec<_> = std::iter::successors(array(ty), |&(element, _)| array(element)).map(|it| it.1).collect();
        indices.iter().enumerate().fold(first, |sum, (depth, &index)| {
            let stride = lengths.iter().skip(depth).fold(1_u32, |stride, &length| stride.wrapping_mul(length));
            let distance = self.b.binary_int(BinaryOp::Mul, index, stride.into());
            self.b.binary(BinaryOp::Add, sum, distance)
        })
    }

    /// Steps through the IR's own parts while they are those of LLVM's type `view`, and counts scalars from there on.
    fn follow(&mut self, mut pointer: Pointer, mut view: ll::TypeId, indices: &[Value]) -> Result<Pointer> {
        let (&first, indices) = indices.split_first().ok_or(Fault::Damaged)?;
        if self.b.as_number(first).is_none_or(|first| first.bits() != 0) {
            pointer = widen(&mut self.b, pointer).unwrap_or(pointer);
            let ty = self.ty(view)?;
            pointer = skip_elements(&mut self.b, pointer, ty, first);
        }
        for &index in indices {
            let (whole, field) = (self.ty(view)?, self.b.as_number(index).map(|field| field.bits() as usize));
            let is_same = pointer.points_at(&self.b, whole) && matrix_size(self.module, view).is_none();
            let (part, is_field) = match self.module.definition(view) {
                &ll::Type::Array(part, _) | &ll::Type::Vector(part, _) => (part, false),
                ll::Type::Struct(_, fields) => (*field.and_then(|it| fields.get(it)).ok_or(Fault::Damaged)?, true),
                _ => return Err(Fault::Damaged),
            };
            require(whole != TypeId::HANDLE)?;
            pointer = if is_same {
                self.b.access(pointer.base, index).into()
            } else if is_field {
                let before =
                    field.filter(|&field| field > 0).map_or(0, |it| scalars_before(self.b.pool, whole, it as u32));
                let distance = self.b.u32(before as u32);
                pointer.advance(&mut self.b, distance)
            } else {
                let element = self.ty(part)?;
                skip_elements(&mut self.b, pointer, element, index)
            };
            view = part;
        }
        Ok(pointer)
    }

    fn global(&mut self, id: ll::GlobalId) -> Result<Address> {
        let (key, global) = ((self.symbol.library, id), self.module.global(id));
        if let Some(resource) = self.linker.resources.of_variable(self.symbol.library, id) {
            return Ok(Address::Descriptor { resource, index: self.b.u32(0), is_non_uniform: false });
        }
        if let Some(&table) = self.tables.get(&id) {
            return Ok(Address::Memory(table.into()));
        }
        if !self.linker.variables.contains_key(&key) {
            let space = if global.address_space == SHARED_ADDRESS_SPACE { Space::Shared } else { Space::Private };
            let pointer = self.ty(self.module.type_of(ll::Value::Global(id)))?;
            let ty = self.b.pool.pointee(pointer).1;
            let initializer = self.initializer(global, ty)?;
            // The optimiser folds what is read from a local, and makes a table of the rest.
            if let Some(content) = initializer.filter(|_| global.is_constant) {
                let table = self.b.at_entry(|b| {
                    let (table, content) = (b.local(ty), b.constant(content));
                    b.store(table, content);
                    table
                });
                self.tables.insert(id, table);
                return Ok(Address::Memory(table.into()));
            }
            if space == Space::Private && global.initializer.is_none() {
                return Err(Fault::unsupported(format!("the undefined variable `{}`", unmangled(&global.name))));
            }
            let variable = Global { name: global.name.clone(), space, ty, initializer, span: Span::NONE };
            let variable = match global.is_internal {
                true => self.b.pool.globals.push(variable),
                false => self.linker.external_variable(self.b.pool, self.library, &global.name, variable)?,
            };
            self.linker.variables.insert(key, variable);
        }
        Ok(Address::Memory(self.b.global(self.linker.variables[&key]).into()))
    }

    fn initializer(&mut self, global: &ll::Global, ty: TypeId) -> Result<Option<ConstId>> {
        let Some(value @ ll::Value::Constant(id)) = global.initializer else { return Ok(None) };
        Ok(match self.module.constant_of(id) {
            ll::Constant::Undef => None,
            _ if global.address_space == SHARED_ADDRESS_SPACE => None,
            ll::Constant::Zero => Some(self.b.pool.zero(ty)),
            _ => {
                let scalars = self.scalars(value)?;
                let whole = assemble(&mut self.b, ty, &scalars)?;
                Some(self.b.function.constant(whole).ok_or(Fault::Damaged)?)
            }
        })
    }

    pub(super) fn load(&mut self, pointer: ll::Value, ty: ll::TypeId) -> Result<Values> {
        match self.address(pointer)? {
            Address::Memory(pointer) => {
                let types = self.scalar_types(ty)?;
                pointer.load(&mut self.b, &types)
            }
            Address::Descriptor { resource, index, is_non_uniform } => {
                Ok(smallvec![self.descriptor_handle(resource, index, is_non_uniform)])
            }
        }
    }

    pub(super) fn store(&mut self, pointer: ll::Value, value: ll::Value) -> Result<Values> {
        let (pointer, scalars) = (self.pointer(pointer)?, self.scalars(value)?);
        pointer.store(&mut self.b, &scalars).map(|()| Values::new())
    }

    pub(super) fn atomic(&mut self, opcode: Opcode, operands: &[ll::Value]) -> Result<Values> {
        use ll::AtomicOp::*;
        let pointer = self.pointer(operands[0])?.scalar(&mut self.b, 0)?;
        let values = operands[1..].iter().map(|&operand| self.integer(operand)).collect::<Result<Values>>()?;
        let (b, value) = (&mut self.b, values[0]);
        let Opcode::Atomic(op) = opcode else {
            let before = b.emit(Op::Atomic(AtomicOp::CompareExchange), b.type_of(value), &[pointer, value, values[1]]);
            return Ok(smallvec![before, b.compare(CompareOp::Eq, before, value)]);
        };
        let (op, operand) = match op {
            Xchg => (AtomicOp::Exchange, value),
            Add => (AtomicOp::Add, value),
            Sub => (AtomicOp::Add, b.unary(UnaryOp::Neg, value)),
            And => (AtomicOp::And, value),
            Or => (AtomicOp::Or, value),
            Xor => (AtomicOp::Xor, value),
            Max => (AtomicOp::Max, signed(b, value)),
            Min => (AtomicOp::Min, signed(b, value)),
            UMax => (AtomicOp::Max, value),
            UMin => (AtomicOp::Min, value),
        };
        let before = b.emit(Op::Atomic(op), b.type_of(operand), &[pointer, operand]);
        Ok(smallvec![b.convert(before, b.type_of(value).component())])
    }
}

fn skip_elements(b: &mut Builder, pointer: Pointer, element: TypeId, count: Value) -> Pointer {
    let distance = b.binary_int(BinaryOp::Mul, count, scalar_count(b.pool, element) as i64);
    pointer.advance(b, distance)
}

/// The same address, counted from the start of what holds its base.
fn widen(b: &mut Builder, pointer: Pointer) -> Option<Pointer> {
    let (Op::Access, &[base, index]) = (b.function[pointer.base].op, b.function.args(pointer.base)) else {
        return None;
    };
    let (whole, pointer) = (b.pool.pointee(b.type_of(base)).1, Pointer { base, ..pointer });
    if let Type::Struct(_) = b.pool.ty(whole) {
        let distance = b.u32(scalars_before(b.pool, whole, b.as_number(index)?.bits() as u32) as u32);
        return Some(pointer.advance(b, distance));
    }
    Some(skip_elements(b, pointer, b.pool.part(whole, 0), index))
}
