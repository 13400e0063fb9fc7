//! Raises one function from LLVM's form into the IR. Each of its values becomes a list of scalars, or an address.

mod arithmetic;
mod call;
mod control;
mod graph;
mod memory;
mod operation;
mod scalars;

use hilsa_bitcode::{self as ll, CastOp, Opcode};
use hilsa_core::{Number, Scalar, SideTable};
use hilsa_ir::{Builder, Flags, Function, FunctionId, Pool, RegionId, TypeId, Value, Values};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

pub(super) use self::call::forward;
use self::graph::Graph;
use self::memory::Address;
use self::scalars::{Pointer, ScalarTypes, have_types, scalar_types, take_apart};
use super::Library;
use super::fault::{Fault, Result, require};
use super::symbols::{Linker, Symbol};

/// Gives the function that `id` declares its body.
pub(super) fn function(linker: &mut Linker, pool: &mut Pool, symbol: Symbol, id: FunctionId) -> Result<Function> {
    let library = linker.libraries[symbol.library];
    let body = library.code.functions()[symbol.function].body.as_ref().ok_or(Fault::Damaged)?;
    let graph = &Graph::new(body)?;
    let mut raiser = Raiser {
        b: Builder::new(pool, linker.functions[id].blank(body.instructions().len())),
        linker,
        symbol,
        library,
        module: &library.code,
        body,
        graph,
        results: SideTable::new(body.instructions(), None),
        escapes: graph.escaping_values(),
        spills: FxHashMap::default(),
        tables: FxHashMap::default(),
        breaks: vec![None; graph.nodes.len()],
        continues: vec![None; graph.nodes.len()],
    };
    raiser.tree(Some((0, Values::new())))?;
    Ok(raiser.b.finish())
}

#[derive(Clone)]
enum Raised {
    Scalars(Values),
    Address(Address),
}

struct Raiser<'a, 'l, 'p> {
    b: Builder<'p>,
    linker: &'a mut Linker<'l>,
    symbol: Symbol,
    library: &'l Library,
    module: &'l ll::Module,
    body: &'l ll::Body,
    graph: &'a Graph<'l>,
    results: SideTable<ll::Instruction, Option<Raised>>,
    escapes: SideTable<ll::Instruction, bool>,
    /// The variables that take the scalars of each escaping result out of its loop.
    spills: FxHashMap<ll::InstId, Values>,
    /// The variable that holds each constant of the library.
    tables: FxHashMap<ll::GlobalId, Value>,
    /// For each block, the region that it follows, and the loop that it starts.
    breaks: Vec<Option<RegionId>>,
    continues: Vec<Option<RegionId>>,
}

impl Raiser<'_, '_, '_> {
    fn instruction(&mut self, result: ll::InstId, inst: &ll::Instruction) -> Result<()> {
        let operands = self.body.operands(inst);
        if self.is_pointer(inst.ty) {
            self.results[result] = Some(Raised::Address(self.compute_address(result)?));
            return Ok(());
        }
        self.b.flags = if self.is_precise(inst) { Flags::PRECISE } else { Flags::empty() };
        let scalars = match (inst.opcode, operands) {
            (Opcode::Load { .. }, &[pointer]) => self.load(pointer, inst.ty),
            (Opcode::Store { .. }, &[pointer, value]) => self.store(pointer, value),
            (Opcode::Atomic(_) | Opcode::CompareExchange, _) => self.atomic(inst.opcode, operands),
            (Opcode::Call, &[ll::Value::Function(callee), ref args @ ..]) => self.call(callee, args, inst.ty),
            (Opcode::Cast(CastOp::Bitcast), &[value]) => self.bitcast(value, inst.ty),
            (Opcode::Binary { .. } | Opcode::Compare { .. } | Opcode::Cast(_) | Opcode::Select, _) => {
                self.each_lane(inst)
            }
            _ => self.rearrange(inst.opcode, operands),
        };
        self.b.flags = Flags::empty();
        self.define(result, scalars?);
        Ok(())
    }

    fn is_precise(&self, inst: &ll::Instruction) -> bool {
        match (inst.opcode, self.body.operands(inst)) {
            (Opcode::Binary { fast, .. } | Opcode::Compare { fast, .. }, &[left, _]) => {
                let component = match *self.module.definition(self.type_of(left)) {
                    ll::Type::Vector(component, _) => component,
                    _ => self.type_of(left),
                };
                !fast && !matches!(self.module.definition(component), ll::Type::Int(_))
            }
            _ => self.is_marked(inst, "dx.precise"),
        }
    }

    fn is_marked(&self, inst: &ll::Instruction, mark: &str) -> bool {
        inst.attachment.is_some_and(|(kind, _)| self.module.kind_name(kind) == mark)
    }

    fn is_pointer(&self, ty: ll::TypeId) -> bool {
        matches!(self.module.definition(ty), ll::Type::Pointer(..))
    }

    fn type_of(&self, value: ll::Value) -> ll::TypeId {
        self.module.operand_type(self.symbol.function, self.body, value)
    }

    fn ty(&mut self, ty: ll::TypeId) -> Result<TypeId> {
        self.linker.types.raise(self.b.pool, (self.symbol.library, self.library), ty)
    }

    /// The types of nearly all values, which need no search.
    fn common_scalar(&self, ty: ll::TypeId) -> Option<Scalar> {
        match self.module.definition(ty) {
            ll::Type::Int(1) => Some(Scalar::Bool),
            ll::Type::Int(32) => Some(Scalar::U32),
            ll::Type::Float => Some(Scalar::F32),
            _ => None,
        }
    }

    fn scalar_types(&mut self, ty: ll::TypeId) -> Result<ScalarTypes> {
        if let Some(scalar) = self.common_scalar(ty) {
            return Ok(smallvec![TypeId::scalar(scalar)]);
        }
        let ty = self.ty(ty)?;
        scalar_types(self.b.pool, ty)
    }

    fn define(&mut self, result: ll::InstId, scalars: Values) {
        self.spill(result, &scalars);
        self.results[result] = Some(Raised::Scalars(scalars));
    }

    fn spill(&mut self, result: ll::InstId, scalars: &[Value]) {
        if self.escapes[result] {
            let spill = |&scalar: &Value| {
                let variable = self.b.at_entry(|b| b.local(b.type_of(scalar)));
                self.b.store(variable, scalar);
                variable
            };
            self.spills.insert(result, scalars.iter().map(spill).collect());
        }
    }

    fn unspill(&mut self, result: ll::InstId) -> Result<Values> {
        Ok(self.spills.get(&result).ok_or(Fault::Damaged)?.iter().map(|&variable| self.b.load(variable)).collect())
    }

    fn scalars(&mut self, value: ll::Value) -> Result<Values> {
        match value {
            ll::Value::Inst(result) => match &self.results[result] {
                Some(Raised::Scalars(scalars)) if scalars.iter().all(|&it| self.b.can_see(it)) => {
                    Ok(Values::from_slice(scalars))
                }
                Some(Raised::Address(_)) => Err(Fault::unsupported("a pointer that is used as a value")),
                _ => self.unspill(result),
            },
            ll::Value::Param(position) => {
                self.scalar_types(self.type_of(value))?;
                let param = self.b.param(position);
                Ok(take_apart(&mut self.b, param))
            }
            _ => self.constant(value),
        }
    }

    fn scalar(&mut self, value: ll::Value, ty: TypeId) -> Result<Value> {
        let scalars = self.scalars(value)?;
        require(have_types(&self.b, &scalars, &[ty])).map(|()| scalars[0])
    }

    fn integer(&mut self, value: ll::Value) -> Result<Value> {
        match self.scalars(value)?[..] {
            [only] if self.b.type_of(only).numeric().is_some_and(|(scalar, _)| scalar.is_integer()) => Ok(only),
            _ => Err(Fault::Damaged),
        }
    }

    fn constant(&mut self, value: ll::Value) -> Result<Values> {
        let ll::Value::Constant(id) = value else {
            return Err(Fault::unsupported("a pointer that is used as a value"));
        };
        if let Some((scalar, bits)) = self.common_scalar(self.module.type_of(value)).zip(self.module.bits_of(value)) {
            return Ok(smallvec![self.b.number(Number::from_bits(scalar, bits))]);
        }
        let types = self.scalar_types(self.module.type_of(value))?;
        let b = &mut self.b;
        let mut number = |(ty, &bits): (&TypeId, &u64)| Some(b.number(Number::from_bits(ty.numeric()?.0, bits)));
        let scalars: Values = match self.module.constant_of(id) {
            ll::Constant::Bits(bits) => types.first().and_then(|ty| number((ty, bits))).into_iter().collect(),
            ll::Constant::Data(elements) => types.iter().zip(elements).filter_map(number).collect(),
            ll::Constant::Zero => types.iter().map(|&ty| b.zero(ty)).collect(),
            ll::Constant::Undef => types.iter().map(|&ty| b.undef(ty)).collect(),
            ll::Constant::Aggregate(parts) => {
                let mut scalars = Values::new();
                for &part in parts {
                    // Each part is smaller than the whole, which bounds the work.
                    require(self.module.type_of(part) < self.module.type_of(value) && scalars.len() <= types.len())?;
                    scalars.extend(self.constant(part)?);
                }
                scalars
            }
            ll::Constant::Address(_) | ll::Constant::Cast(_) => {
                return Err(Fault::unsupported("a constant expression"));
            }
        };
        require(have_types(&self.b, &scalars, &types)).map(|()| scalars)
    }

    /// The types of what a jump carries for a phi. For a pointer that is its offset in its variable.
    fn carried_types(&mut self, phi: ll::InstId) -> Result<ScalarTypes> {
        let ty = self.body.instructions()[phi].ty;
        if self.is_pointer(ty) { Ok(smallvec![TypeId::U32]) } else { self.scalar_types(ty) }
    }

    fn carried(&mut self, phi: ll::InstId, value: ll::Value) -> Result<Values> {
        let is_pointer = self.is_pointer(self.body.instructions()[phi].ty);
        let scalars = if is_pointer { smallvec![self.offset_for(phi, value)?] } else { self.scalars(value)? };
        let types = self.carried_types(phi)?;
        require(have_types(&self.b, &scalars, &types)).map(|()| scalars)
    }

    fn define_carried(&mut self, phi: ll::InstId, scalars: &[Value]) -> Result<()> {
        if self.is_pointer(self.body.instructions()[phi].ty) {
            self.spill(phi, scalars);
            let base = self.variable_behind(phi)?;
            self.results[phi] = Some(Raised::Address(Address::Memory(Pointer { base, offset: Some(scalars[0]) })));
        } else {
            self.define(phi, scalars.into());
        }
        Ok(())
    }
}
