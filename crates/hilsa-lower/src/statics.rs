//! Global variables, and the code that gives the `static` ones their first values.
//!
//! Each initializer is lowered as a function of its own. If that folds to a constant and the variable is never
//! written, there is no variable at all.

use std::collections::BTreeSet;

use hilsa_describe::GlobalStorage;
use hilsa_ir::{self as ir, ConstId, Effect, Hint, Op, Pool, Space, Value};
use hilsa_sema::{ExprKind, GlobalId, Storage};
use rustc_hash::FxHashSet;

use crate::context::{Context, Lowerer};
use crate::markers::Markers;
use crate::place::Place;

#[derive(Clone, Copy)]
pub enum Variable {
    Constant(ConstId),
    /// Another name for a resource, or for a struct or array of them.
    Alias(GlobalId),
    Stored(Stored),
}

#[derive(Clone, Copy)]
pub struct Stored {
    global: ir::GlobalId,
    start: Start,
    /// A flag that is set once an initializer that must not be repeated has run.
    guard: Option<ir::GlobalId>,
}

#[derive(Clone, Copy)]
enum Start {
    Undefined,
    Constant(ConstId),
    Computed(ir::FunctionId),
}

impl Lowerer<'_, '_> {
    pub fn global(&mut self, id: GlobalId) -> Place {
        let global = &self.program[id];
        self.require_capabilities(&global.attributes);
        match self.cx.description.storage[id] {
            GlobalStorage::Uniform { constants, first_resource } => {
                self.describe_global(id, None);
                self.uniform(constants, first_resource, global.ty)
            }
            GlobalStorage::BuiltIn(varying) => self.whole_varying(varying, global.ty),
            GlobalStorage::SpecConstant(constant) => {
                let ty = self.ty(global.ty);
                Place::value(self.b.emit(Op::SpecConstant(constant), ty, &[]), global.ty)
            }
            GlobalStorage::Shader => match self.variable(id) {
                Variable::Constant(constant) => Place::value(self.b.constant(constant), global.ty),
                Variable::Alias(other) => self.global(other),
                Variable::Stored(stored) => {
                    Place::memory(self.b.global(stored.global), global.ty).marked(Markers::of(&global.attributes))
                }
            },
        }
    }

    fn variable(&mut self, id: GlobalId) -> Variable {
        let variable = self.cx.variable(self.b.pool, id);
        if let Variable::Stored(_) = variable {
            self.references.statics.push(id);
        }
        variable
    }

    fn initial_value(&mut self, id: GlobalId) -> Value {
        let global = &self.program[id];
        let Some(initializer) = global.initializer else { return self.blank_value(global.ty) };
        let initial = self.place(initializer);
        let value = self.load(&initial);
        self.mark(value, global.ty, Markers::of(&global.attributes))
    }

    pub fn initialize_once(&mut self, id: GlobalId) {
        if let Variable::Stored(stored) = self.variable(id) {
            self.store_once(stored, |this| this.initial_value(id));
        }
    }

    fn store_once(&mut self, stored: Stored, initial: impl FnOnce(&mut Self) -> Value) {
        if let Some(guard) = stored.guard {
            let (guard, done) = (self.b.global(guard), self.b.bool(true));
            let has_run = self.b.load(guard);
            self.b.begin_if(has_run, Hint::None);
            self.b.begin_otherwise();
            self.b.store(guard, done);
        }
        let (value, pointer) = (initial(self), self.b.global(stored.global));
        self.b.store(pointer, value);
        if stored.guard.is_some() {
            self.b.end();
        }
    }

    /// Gives their first values to the statics that `root` reaches, in declaration order.
    pub fn initialize_statics(&mut self, root: ir::FunctionId) {
        for id in self.cx.reached_statics(root) {
            let Some(&Some(Variable::Stored(stored))) = self.cx.variables.get(&id) else { continue };
            self.b.location.span = self.program[id].span;
            match stored.start {
                Start::Computed(initializer) => self.store_once(stored, |this| this.call_ir(initializer, &[])),
                Start::Constant(constant) if !self.cx.statics_outlive_calls() => {
                    let (pointer, value) = (self.b.global(stored.global), self.b.constant(constant));
                    self.b.store(pointer, value);
                    if let Some(guard) = stored.guard {
                        let (guard, has_run) = (self.b.global(guard), self.b.bool(false));
                        self.b.store(guard, has_run);
                    }
                }
                Start::Constant(_) | Start::Undefined => {}
            }
            if self.program[id].storage == Storage::GroupShared || self.cx.statics_outlive_calls() {
                self.describe_global(id, Some(stored.global));
            } else {
                self.describe_static(id, stored.global);
            }
        }
    }
}

impl Context<'_> {
    /// Whether the shader keeps the value itself.
    fn is_variable(&self, id: GlobalId) -> bool {
        self.description.storage[id] == GlobalStorage::Shader
    }

    /// Another library may call an export many times, so no call can start by resetting the statics.
    fn statics_outlive_calls(&self) -> bool {
        !self.program.exports.is_empty()
    }

    /// The function that computes a static's first value, unless that is a constant.
    pub fn initializer(&mut self, pool: &mut Pool, id: GlobalId) -> Option<ir::FunctionId> {
        match self.variable(pool, id) {
            Variable::Stored(Stored { start: Start::Computed(function), .. }) => Some(function),
            _ => None,
        }
    }

    fn variable(&mut self, pool: &mut Pool, id: GlobalId) -> Variable {
        if !self.variables.contains_key(&id) {
            self.unmet_dependencies(id).into_iter().for_each(|next| self.define_variable(pool, next));
        }
        self.variables[&id].unwrap_or_else(|| {
            // Its own initializer reads it, and so finds zero.
            let stored = Variable::Stored(self.allocate(pool, id));
            self.variables.insert(id, Some(stored));
            stored
        })
    }

    /// A variable and those that its initializer leads to. Taking them in declaration order saves recursion.
    fn unmet_dependencies(&self, id: GlobalId) -> BTreeSet<GlobalId> {
        let mut found = BTreeSet::from([id]);
        let mut pending = Vec::from_iter(self.program[id].initializer);
        while let Some(expr) = pending.pop() {
            pending.extend(self.program.operands(expr));
            if let ExprKind::Global(other) = self.program[expr].kind
                && self.is_variable(other)
                && !self.variables.contains_key(&other)
                && found.insert(other)
            {
                pending.extend(self.program[other].initializer);
            }
        }
        found
    }

    fn define_variable(&mut self, pool: &mut Pool, id: GlobalId) {
        if self.variables.contains_key(&id) {
            return;
        }
        self.variables.insert(id, None);
        let variable = self.alias(id).map_or_else(|| self.constant_or_stored(pool, id), Variable::Alias);
        self.variables.insert(id, Some(variable));
    }

    fn alias(&self, id: GlobalId) -> Option<GlobalId> {
        let global = &self.program[id];
        let ExprKind::Global(other) = self.program[global.initializer?].kind else { return None };
        let is_alias = !global.is_written && self.program.types.is_intangible(global.ty) && !self.is_variable(other);
        is_alias.then_some(other)
    }

    fn constant_or_stored(&mut self, pool: &mut Pool, id: GlobalId) -> Variable {
        let global = &self.program[id];
        let ty = self.facts(pool, global.ty).ir;
        let start = match global.storage {
            Storage::GroupShared => Start::Undefined,
            Storage::LazyStatic => Start::Constant(pool.zero(ty)),
            _ => self.lower_initializer(pool, id, ty),
        };
        let is_lazy = global.storage == Storage::LazyStatic;
        let mut stored = match (self.variables[&id], start) {
            (Some(Variable::Stored(made_early)), _) => made_early,
            (_, Start::Constant(constant)) if !global.is_written && !is_lazy => return Variable::Constant(constant),
            _ => self.allocate(pool, id),
        };
        stored.start = start;
        if let Start::Constant(constant) = start {
            pool.globals[stored.global].initializer = self.statics_outlive_calls().then_some(constant);
        }
        if is_lazy || matches!(start, Start::Computed(_)) && self.statics_outlive_calls() {
            let initializer = self.statics_outlive_calls().then(|| pool.zero(ir::TypeId::BOOL));
            let name = format!("{}.initialized", global.name).into();
            let guard =
                ir::Global { name, space: Space::Private, ty: ir::TypeId::BOOL, initializer, span: global.span };
            stored.guard = Some(pool.globals.push(guard));
        }
        Variable::Stored(stored)
    }

    fn allocate(&mut self, pool: &mut Pool, id: GlobalId) -> Stored {
        let source = &self.program[id];
        let space = if source.storage == Storage::GroupShared { Space::Shared } else { Space::Private };
        let ty = self.facts(pool, source.ty).ir;
        let global =
            ir::Global { name: source.name.to_string().into(), space, ty, initializer: None, span: source.span };
        Stored { global: pool.globals.push(global), start: Start::Undefined, guard: None }
    }

    fn lower_initializer(&mut self, pool: &mut Pool, id: GlobalId, ty: ir::TypeId) -> Start {
        let global = &self.program[id];
        let initializer = self.declare(ir::Function::new(global.name.base.as_str(), global.span, Vec::new(), ty));
        let value = self.define(pool, initializer, |lowerer| {
            let value = lowerer.initial_value(id);
            lowerer.b.return_(Some(value));
            value
        });
        let function = &self.functions[initializer];
        let has_effects =
            function.blocks[function.body].insts.iter().any(|&it| function[it].op.effect() == Effect::Writes);
        function.constant(value).filter(|_| !has_effects).map_or(Start::Computed(initializer), Start::Constant)
    }

    fn reached_statics(&self, root: ir::FunctionId) -> BTreeSet<GlobalId> {
        let (mut statics, mut seen, mut pending) = (BTreeSet::new(), FxHashSet::default(), vec![root]);
        while let Some(function) = pending.pop() {
            let references = &self.references[function.index()];
            pending.extend(references.callees.iter().filter(|&&callee| seen.insert(callee)));
            for &id in references.statics.iter().filter(|&&id| statics.insert(id)) {
                if let Some(Variable::Stored(Stored { start: Start::Computed(initializer), .. })) = self.variables[&id]
                {
                    pending.push(initializer);
                }
            }
        }
        statics
    }
}
