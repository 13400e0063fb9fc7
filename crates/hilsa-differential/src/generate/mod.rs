//! Makes a well-defined program from a seed.
//!
//! Whether an operation overflows a float or divides by zero shows only when it runs. So a program is first made
//! without regard to that, then run, and each expression that turns out undefined is replaced by a constant.

mod access;
mod expr;
mod stmt;
mod types;

use std::ptr;

use fastrand::Rng;

use crate::evaluate::{self, Undefined};
use crate::number::Scalar;
use crate::program::*;
use crate::types::Type;

pub fn generate(seed: u64) -> Program {
    let mut generator = Generator::new(seed);
    generator.declare_structs();
    generator.declare_globals();
    for _ in 0..generator.rng.usize(1..6) {
        generator.define_function();
    }
    generator.define_main();
    let mut program = generator.program;
    while let Err(Undefined(culprit)) = evaluate::run(&program) {
        let culprit = ptr::from_ref(culprit);
        let mut replace = |expr: &mut Expr| {
            if ptr::eq(expr, culprit) {
                *expr = Expr::ones(&expr.ty);
            }
        };
        program.functions.iter_mut().for_each(|it| visit_exprs(&mut it.body, &mut |expr| expr.visit_mut(&mut replace)));
    }
    program
}

/// How many statements a function may run to, counting those of its callees and each iteration of its loops.
const MOST_WORK: usize = 300;
const STACK_LENGTH: usize = 6;

struct Generator {
    rng: Rng,
    program: Program,
    /// The scalar types of this program. With few of them, values often fit one another.
    palette: Vec<Scalar>,
    /// The variables in scope, with whether each may be assigned to.
    visible: Vec<(VariableId, bool)>,
    /// The append and consume buffers, which only their one method reaches.
    stacks: Vec<VariableId>,
    summaries: Vec<Summary>,
    /// The function being made.
    function: Function,
    summary: Summary,
    /// How often the current statement may run in one call.
    repeats: usize,
}

#[derive(Clone, Copy, Default)]
struct Summary {
    /// Whether it changes nothing outside itself, so that it may be called where the order of evaluation is open.
    is_pure: bool,
    work: usize,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut palette = vec![Scalar::UINT, Scalar::INT, Scalar::FLOAT, Scalar::BOOL];
        rng.shuffle(&mut palette);
        palette.truncate(rng.usize(2..=4));
        palette.extend(Scalar::OTHER_WIDTHS.into_iter().filter(|_| rng.u8(..6) == 0));
        let (program, visible, stacks, summaries, function, summary) = Default::default();
        Self { rng, program, palette, visible, stacks, summaries, function, summary, repeats: 1 }
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn declare(&mut self, ty: Type, storage: Storage, is_writable: bool) -> VariableId {
        let is_zero = matches!(storage, Storage::Local | Storage::Shared)
            || storage == Storage::Static { writable: true } && self.rng.bool();
        let initial = ty.leaves().into_iter().map(|leaf| if is_zero { 0 } else { self.number(leaf) }).collect();
        self.program.variables.push(Variable { ty, storage, initial, is_alias: false });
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
                4 => {
                    let ty = self.any_type();
                    self.declare(ty, Storage::Shared, true)
                }
                _ => {
                    let kind = self.pick(&[
                        BufferKind::Structured,
                        BufferKind::Structured,
                        BufferKind::Bytes,
                        BufferKind::Typed,
                    ]);
                    let element = self.buffer_element(kind);
                    let ty = self.array_of(element);
                    if self.one_in(3) {
                        self.declare(ty.clone(), Storage::Buffer { kind, writable }, writable);
                    }
                    self.declare(ty, Storage::Buffer { kind, writable }, writable)
                }
            };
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

    fn define_function(&mut self) {
        let globals = self.visible.len();
        self.summary = Summary { is_pure: self.one_in(3), work: 0 };
        let structs = self.program.structs.clone();
        self.function.this = self.one_in(3).then(|| self.pick(&structs));
        // A method is declared in its struct, where later structs are not known yet.
        let is_method = self.function.this.is_some();
        let mut body = Vec::new();
        for _ in 0..self.rng.usize(..4) {
            let known = self.pick(&self.visible.clone()).0;
            let ty = match self.program.variables[known].clone() {
                _ if is_method => self.numeric_type(),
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
        self.function.generic = (!is_method && self.one_in(3)).then(|| result.clone());
        self.function.result = (self.summary.is_pure || !self.one_in(4)).then_some(result);
        let count = self.rng.usize(1..8);
        body.extend(self.statements(count, stmt::Nesting::default()));
        body.push(self.return_statement());
        self.finish_function(body, globals);
    }

    fn define_main(&mut self) {
        self.summary = Summary::default();
        let globals = self.visible.len();
        let mut body = Vec::new();
        for (id, Variable { ty, storage, .. }) in self.program.variables.clone().into_iter().enumerate() {
            if storage == Storage::Shared {
                let leaf = self.number(Scalar::BOOL);
                body.push(Stmt::Initialize(id, Expr::literal(Scalar::INT, leaf).cast(ty)));
            }
        }
        // The harness wants a counter for each stack, so none may be left to code that never runs.
        body.extend(self.stacks.clone().into_iter().map(|stack| self.stack_statement(stack)));
        let count = self.rng.usize(8..32);
        body.extend(self.statements(count, stmt::Nesting::default()));
        body.extend(self.observations(0));
        self.finish_function(body, globals);
    }

    fn finish_function(&mut self, body: Vec<Stmt>, globals: usize) {
        self.program.functions.push(Function { body, ..std::mem::take(&mut self.function) });
        self.summaries.push(self.summary);
        self.visible.truncate(globals);
    }
}
