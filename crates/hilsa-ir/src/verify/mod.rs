//! Checks that a function is well formed. Debug builds do so after every pass.
//!
//! - Every operand is visible where it is used, and no instruction is listed twice.
//! - Every exit names a region around it, and gives values of the types that the region or function expects.
//! - Every operation has the operands and the result that [`Op`] describes. Only its back end knows a native one's.
//! - In a module, every call fits its callee.

mod arithmetic;
mod operands;
mod stages;
mod textures;

use std::fmt;

use hilsa_core::{Arena, SideTable, Span};

use crate::text::Named;
use crate::{BlockId, Exit, ExitKind, Function, Inst, Module, Op, Pool, RegionId, RegionKind, Type, TypeId, Value};

/// A fault of the compiler, never of the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    pub span: Span,
    pub reason: String,
}

impl Malformed {
    /// Blames an instruction. `fault` completes the sentence.
    pub fn at(pool: &Pool, function: &Function, value: Value, fault: &str) -> Self {
        let inst = &function[value];
        let operands: Vec<_> = function.args(value).iter().map(|&arg| pool.type_name(function[arg].ty)).collect();
        let (name, result) = (&function.name, pool.type_name(inst.ty));
        let reason = format!("in `{name}`, {}({}) -> {result} {fault}", inst.op.name(), operands.join(", "));
        Self { span: inst.location.span, reason }
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

pub fn verify(pool: &Pool, function: &Function) -> Result<(), Malformed> {
    Verifier { pool, function, callees: None, states: SideTable::new(&function.insts, State::Unseen), open: Vec::new() }
        .block(function.body)
}

/// Verifies every function, and its calls too.
pub fn verify_module(module: &Module) -> Result<(), Malformed> {
    module.functions.values().iter().try_for_each(|function| {
        let (pool, states) = (&module.pool, SideTable::new(&function.insts, State::Unseen));
        Verifier { pool, function, callees: Some(&module.functions), states, open: Vec::new() }.block(function.body)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unseen,
    Visible,
    Gone,
}

struct Verifier<'a> {
    pool: &'a Pool,
    function: &'a Function,
    callees: Option<&'a Arena<Function>>,
    states: SideTable<Inst, State>,
    open: Vec<RegionId>,
}

impl Verifier<'_> {
    fn require(&self, holds: bool, value: Value, fault: &str) -> Result<(), Malformed> {
        if holds { Ok(()) } else { Err(Malformed::at(self.pool, self.function, value, fault)) }
    }

    fn types(&self, values: &[Value]) -> impl Iterator<Item = TypeId> {
        values.iter().map(|&value| self.function[value].ty)
    }

    fn check_visible(&self, values: &[Value]) -> Result<(), Malformed> {
        values.iter().try_for_each(|&value| {
            if self.function[value].op.is_floating() {
                return self.check_types(value);
            }
            self.require(self.states[value] == State::Visible, value, "is used where it is not visible")
        })
    }

    fn check_types(&self, value: Value) -> Result<(), Malformed> {
        self.require(operands::fit(self.pool, self.function, value), value, "has the wrong operands or result")?;
        let (Op::Call(callee), Some(callees)) = (self.function[value].op, self.callees) else { return Ok(()) };
        // Inlining gives a pointer parameter the space of its argument.
        let spaceless = |ty| match self.pool.ty(ty) {
            Type::Pointer(_, pointee) => (true, pointee),
            _ => (false, ty),
        };
        let given = self.types(self.function.args(value)).map(spaceless);
        let takes = given.eq(callees[callee].params.iter().copied().map(spaceless));
        self.require(takes && callees[callee].result == self.function[value].ty, value, "does not fit its callee")
    }

    fn set(&mut self, values: &[Value], state: State) {
        values.iter().for_each(|&value| self.states[value] = state);
    }

    fn block(&mut self, block: BlockId) -> Result<(), Malformed> {
        let block = &self.function.blocks[block];
        let mut defined = Vec::with_capacity(block.insts.len());
        for &value in &block.insts {
            self.require(self.states[value] == State::Unseen, value, "is listed twice")?;
            self.require(!self.function[value].op.is_floating(), value, "belongs to no block")?;
            self.check_visible(self.function.args(value))?;
            self.check_types(value)?;
            let start = defined.len();
            defined.push(value);
            if let Op::Region(region) = self.function[value].op {
                self.region(region)?;
                defined.extend(&self.function.regions[region].results);
            }
            self.set(&defined[start..], State::Visible);
        }
        self.exit(&block.exit)?;
        self.set(&defined, State::Gone);
        Ok(())
    }

    fn region(&mut self, id: RegionId) -> Result<(), Malformed> {
        let region = &self.function.regions[id];
        for &merged in region.params().iter().chain(&region.results) {
            self.require(self.function[merged].op == Op::Merged(id), merged, "is listed in another region")?;
        }
        self.open.push(id);
        self.set(region.params(), State::Visible);
        region.blocks().into_iter().try_for_each(|block| self.block(block))?;
        self.set(region.params(), State::Gone);
        self.open.pop();
        Ok(())
    }

    fn exit(&self, exit: &Exit) -> Result<(), Malformed> {
        self.check_visible(&exit.values)?;
        let given = self.types(&exit.values);
        let fits = match exit.kind {
            ExitKind::Break(id) => given.eq(self.types(&self.function.regions[id].results)),
            ExitKind::Continue(id) => match &self.function.regions[id].kind {
                RegionKind::Loop { params, .. } => given.eq(self.types(params)),
                _ => false,
            },
            ExitKind::Return => given.eq(Some(self.function.result).filter(|&ty| ty != TypeId::VOID)),
            ExitKind::Unreachable => exit.values.is_empty(),
        };
        if fits && exit.kind.target().is_none_or(|target| self.open.contains(&target)) {
            return Ok(());
        }
        let given: Vec<_> = self.types(&exit.values).map(|ty| self.pool.type_name(ty)).collect();
        let reason =
            format!("in `{}`, an exit with ({}) does not fit its target", self.function.name, given.join(", "));
        Err(Malformed { span: self.function.span, reason })
    }
}
