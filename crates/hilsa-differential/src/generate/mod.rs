//! Makes a well-defined program from a seed.
//!
//! Whether an operation overflows a float, divides by zero or races with another thread shows only when it runs. So a
//! program is first made without regard to that, then run, and each expression that turns out undefined is replaced by
//! a constant.

mod access;
mod dxc_faults;
mod expr;
mod stmt;
mod threads;
mod types;

use std::collections::HashSet;
use std::ptr;

use fastrand::Rng;

use self::dxc_faults::DxcFault;
use crate::evaluate::{self, Undefined};
use crate::number::Scalar;
use crate::program::*;
use crate::threads::Atomic;
use crate::types::{ENUMS, Enum, Type};

pub fn generate(kind: Kind, seed: u64) -> Program {
    let mut generator = Generator::new(kind, seed);
    generator.declare_structs();
    generator.declare_globals();
    for _ in 0..generator.rng.usize(1..6) {
        generator.define_function();
    }
    generator.define_main();
    let mut program = generator.program;
    while let Err(Undefined(culprits)) = evaluate::run(&program) {
        let culprits: HashSet<_> = culprits.into_iter().map(ptr::from_ref).collect();
        let mut replace = |expr: &mut Expr| {
            if culprits.contains(&ptr::from_ref(expr)) {
                *expr = Expr::ones(&expr.ty);
            }
        };
        program.functions.iter_mut().for_each(|it| visit_exprs(&mut it.body, &mut |expr| expr.visit_mut(&mut replace)));
    }
    program
}

/// How many statements a function may run to, counting those of its callees and each iteration of its loops.
const MAX_WORK: usize = 300;
const STACK_LENGTH: usize = 6;

#[derive(Default)]
struct Generator {
    rng: Rng,
    program: Program,
    /// The scalar types of this program. With few of them, values often fit one another.
    palette: Vec<Scalar>,
    enums: Vec<&'static Enum>,
    /// The variables in scope, with whether each may be assigned to.
    visible: Vec<(VariableId, bool)>,
    /// The append and consume buffers, which only their one method reaches.
    stacks: Vec<VariableId>,
    /// The arrays with an element for each thread.
    slotted: Vec<VariableId>,
    mailbox: Option<VariableId>,
    tallies: Vec<(VariableId, &'static Atomic)>,
    summaries: Vec<Summary>,
    /// The function being made.
    function: Function,
    summary: Summary,
    /// How often the current statement may run in one call.
    repeats: usize,
    /// Those of the loops around it.
    counters: Vec<VariableId>,
    /// Whether no branch around it parts the threads, so that it may be a barrier.
    is_uniform: bool,
}

#[derive(Clone, Copy, Default)]
struct Summary {
    /// Whether it changes nothing outside itself, so that it may be called where the order of evaluation is open.
    is_pure: bool,
    has_barrier: bool,
    work: usize,
}

impl Generator {
    /// A buffer of numbers that every program has.
    const INPUTS: VariableId = 0;

    fn new(kind: Kind, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut palette = vec![Scalar::UINT, Scalar::INT, Scalar::FLOAT, Scalar::BOOL];
        rng.shuffle(&mut palette);
        palette.truncate(rng.usize(2..=4));
        palette.extend(Scalar::OTHER_WIDTHS.into_iter().filter(|_| rng.u8(..6) == 0));
        let is_in_palette = |it: &&Enum| it.integer().bits == 32 || palette.contains(&it.integer());
        let enums = ENUMS.iter().filter(is_in_palette).filter(|_| rng.u8(..6) == 0).collect();
        let program = Program { kind, ..Program::default() };
        Self { rng, program, palette, enums, repeats: 1, is_uniform: true, ..Self::default() }
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn declare(&mut self, ty: Type, storage: Storage, is_writable: bool) -> VariableId {
        let is_zero = matches!(storage, Storage::Local | Storage::Shared)
            || storage == Storage::Static { writable: true } && self.rng.bool()
            || matches!(storage, Storage::Static { .. }) && self.avoids_filling(&ty);
        let initial = ty.leaves().into_iter().map(|leaf| if is_zero { 0 } else { self.number(leaf) }).collect();
        self.program.variables.push(Variable { ty, storage, initial, is_alias: false, is_precise: false });
        self.visible.push((self.program.variables.len() - 1, is_writable));
        self.program.variables.len() - 1
    }

    fn declare_globals(&mut self) {
        let inputs = Type::Array(Type::UINT.into(), 16);
        self.declare(inputs, Storage::Buffer { kind: BufferKind::Structured, writable: false }, false);
        for _ in 0..self.rng.usize(2..7) {
            let writable = self.rng.bool();
            match self.rng.u8(..8) {
                0 | 1 => {
                    let members = self.constants_struct();
                    let is_block = self.rng.bool() && members.fields.iter().all(|field| field.width.is_none());
                    let is_texture = self.rng.bool();
                    self.declare(Type::Struct(members), Storage::Constants { is_block, is_texture }, false)
                }
                2 | 3 => {
                    let ty = self.any_type();
                    self.declare(ty, Storage::Static { writable }, writable)
                }
                4 if !self.has_threads() => {
                    let ty = self.any_type();
                    self.declare(ty, Storage::Shared, true)
                }
                _ => self.declare_buffer(writable),
            };
        }
        if self.has_threads() {
            return self.declare_shared_memory();
        }
        for grows in [true, false] {
            if self.one_in(5) {
                let ty = Type::Array(self.value_type().into(), STACK_LENGTH);
                let stack = self.declare(ty, Storage::Stack { grows }, false);
                self.visible.pop();
                self.stacks.push(stack);
            }
        }
    }

    fn declare_buffer(&mut self, writable: bool) -> VariableId {
        let kind = self.buffer_kind();
        let (element, is_slotted) = (self.buffer_element(kind), writable && self.has_threads());
        let ty = match kind {
            _ if is_slotted => Type::Array(element.into(), self.program.kind.threads()),
            BufferKind::Texture { .. } => Type::Array(element.into(), TEXTURE_GRANULE * self.rng.usize(1..4)),
            _ => self.array_of(element),
        };
        if !self.has_threads() && self.one_in(3) {
            self.declare(ty.clone(), Storage::Buffer { kind, writable }, writable);
        }
        let buffer = self.declare(ty, Storage::Buffer { kind, writable }, writable);
        self.slotted.extend(is_slotted.then_some(buffer));
        buffer
    }

    fn define_function(&mut self) {
        let globals = self.visible.len();
        self.summary = Summary { is_pure: self.one_in(3), ..Summary::default() };
        let structs = self.program.structs.clone();
        self.function.this = self.one_in(3).then(|| self.pick(&structs));
        // A method is declared in its struct, where later structs are not known yet.
        let is_method = self.function.this.is_some();
        let mut body = Vec::new();
        for _ in 0..self.rng.usize(..4) {
            let known = self.pick(&self.visible.clone()).0;
            let ty = match self.program.variables[known].clone() {
                _ if is_method => self.numeric_type(),
                Variable { ty: Type::Array(element, _), .. } if self.slotted.contains(&known) => Type::clone(&element),
                Variable { ty, storage: Storage::Static { .. } | Storage::Shared, .. } => ty,
                _ => self.any_type(),
            };
            let passing = if self.summary.is_pure {
                Passing::In
            } else {
                self.pick(&[Passing::In, Passing::Out, Passing::InOut])
            };
            let first = (passing == Passing::Out).then(|| self.expression(&ty, 2));
            let parameter = self.declare(ty, Storage::Local, true);
            body.extend(first.map(|value| Stmt::Initialize(parameter, value)));
            self.function.parameters.push((parameter, passing));
        }
        let result = if is_method { self.numeric_type() } else { self.value_type() };
        let is_avoided = matches!(result, Type::Enum(_)) && self.avoids(DxcFault::EnumOperands);
        self.function.generic = (!is_method && !is_avoided && self.one_in(3)).then(|| result.clone());
        self.function.result = (self.summary.is_pure || !self.one_in(4)).then_some(result);
        let count = self.rng.usize(1..8);
        body.extend(self.statements(count, stmt::Nesting::default()));
        body.push(self.return_statement());
        self.finish_function(body, globals);
    }

    fn define_main(&mut self) {
        self.summary = Summary::default();
        let globals = self.visible.len();
        let mut body = self.initialize_shared_memory();
        // The harness wants a counter for each stack, so none may be left to code that never runs.
        body.extend(self.stacks.clone().into_iter().map(|stack| self.stack_statement(stack)));
        let count = self.rng.usize(if self.has_threads() { 6..20 } else { 8..32 });
        body.extend(self.statements(count, stmt::Nesting::default()));
        body.extend(self.read_tallies());
        body.extend(self.observations(0));
        self.finish_function(body, globals);
    }

    fn finish_function(&mut self, body: Vec<Stmt>, globals: usize) {
        self.program.functions.push(Function { body, ..std::mem::take(&mut self.function) });
        self.summaries.push(self.summary);
        self.visible.truncate(globals);
    }
}
