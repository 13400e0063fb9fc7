//! The state of lowering: one [`Context`] for the module, and a [`Lowerer`] for each function being built.

use std::rc::Rc;

use hilsa_core::{Arena, Code, Diagnostic, Diagnostics, Dialect, ResourceId, Span};
use hilsa_describe::{Description, Leaf};
use hilsa_ir::debug::VariableId;
use hilsa_ir::{self as ir, Builder, Pool, Value};
use hilsa_sema::{FunctionId, GlobalId, LocalId, Program, TypeId};
use rustc_hash::FxHashMap;

use crate::Options;
use crate::accesses::Accesses;
use crate::debug::Described;
use crate::function::Instance;
use crate::place::Place;
use crate::statics::Variable;
use crate::stmt::Enclosing;
use crate::types::TypeFacts;

pub struct Context<'p> {
    pub program: &'p Program,
    pub dialect: Dialect,
    pub options: Options,
    pub description: Description,
    pub diagnostics: &'p mut Diagnostics,
    pub functions: Arena<ir::Function>,
    /// What each of `functions` refers to.
    pub references: Vec<References>,
    pub instances: FxHashMap<Instance, ir::FunctionId>,
    /// The instances that are called but have no code yet.
    pub pending: Vec<(Instance, ir::FunctionId)>,
    /// The static and group-shared variables met so far; `None` while the initializer is being lowered.
    pub variables: FxHashMap<GlobalId, Option<Variable>>,
    /// Once an entry point has asked for them.
    pub statics_with_effects: Option<Rc<[GlobalId]>>,
    pub types: FxHashMap<TypeId, TypeFacts>,
    /// The struct of each buffer block.
    pub blocks: FxHashMap<ResourceId, ir::TypeId>,
    /// The leaves of the entry points' parameters, each parameter's in a row.
    pub leaves: Vec<Leaf>,
    /// What each function reaches outside itself, for those where it has been asked.
    pub accesses: FxHashMap<FunctionId, Rc<Accesses>>,
    pub described: Described,
}

/// The edges that tell which statics an entry point must initialise.
#[derive(Default)]
pub struct References {
    pub callees: Vec<ir::FunctionId>,
    pub statics: Vec<GlobalId>,
}

impl<'p> Context<'p> {
    pub fn new(
        program: &'p Program,
        description: Description,
        dialect: Dialect,
        options: Options,
        diagnostics: &'p mut Diagnostics,
    ) -> Self {
        let (functions, references, instances, pending, variables, types, blocks, leaves, accesses) =
            Default::default();
        Self {
            program,
            dialect,
            options,
            description,
            diagnostics,
            functions,
            references,
            instances,
            pending,
            variables,
            types,
            blocks,
            leaves,
            accesses,
            described: Described::default(),
            statics_with_effects: None,
        }
    }

    /// Adds a function whose body is given later, by [`define`](Self::define).
    pub fn declare(&mut self, function: ir::Function) -> ir::FunctionId {
        self.references.push(References::default());
        self.functions.push(function)
    }

    pub fn define<T>(&mut self, pool: &mut Pool, id: ir::FunctionId, body: impl FnOnce(&mut Lowerer) -> T) -> T {
        const TYPICAL_INSTRUCTIONS: usize = 56;
        const TYPICAL_LOCALS: usize = 14;
        let b = Builder::new(pool, self.functions[id].blank(TYPICAL_INSTRUCTIONS));
        let (references, enclosing, borrowed) = Default::default();
        let locals = FxHashMap::with_capacity_and_hasher(TYPICAL_LOCALS, Default::default());
        let program = self.program;
        let mut lowerer = Lowerer {
            b,
            program,
            cx: self,
            references,
            locals,
            enclosing,
            borrowed,
            this: None,
            source: None,
            effects: 0,
        };
        lowerer.begin_history();
        let outcome = body(&mut lowerer);
        let Lowerer { b, references, .. } = lowerer;
        self.functions[id] = b.finish();
        self.references[id.index()] = references;
        outcome
    }
}

/// Builds one function. After an error it carries on with undefined values, and the module is thrown away.
pub struct Lowerer<'a, 'p> {
    pub b: Builder<'a>,
    pub program: &'p Program,
    pub cx: &'a mut Context<'p>,
    pub references: References,
    pub locals: FxHashMap<LocalId, Place>,
    /// The loops and switches around the current statement, innermost last.
    pub enclosing: Vec<Enclosing>,
    /// The parameters that are read again at each statement, for a debugger.
    pub borrowed: Vec<(VariableId, Place)>,
    pub this: Option<Place>,
    /// The function whose statements are being lowered.
    pub source: Option<FunctionId>,
    /// Counts the assignments and calls so far, to tell quickly that an expression has none.
    pub effects: u32,
}

impl Lowerer<'_, '_> {
    /// Reports an error at the current expression or statement.
    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        self.cx.diagnostics.report(Diagnostic::error(code, self.b.location.span, message));
    }

    /// Reports an error, and gives a stand-in for the value that could not be made.
    pub fn refuse(&mut self, code: Code, ty: TypeId, message: impl Into<String>) -> Value {
        self.error(code, message);
        self.undefined(ty)
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        let ty = self.ty(ty);
        self.b.undef(ty)
    }

    /// Gives `span` to the instructions and errors that `lower` makes.
    pub fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.b.location.span, span);
        let outcome = lower(self);
        self.b.location.span = outer;
        outcome
    }
}
