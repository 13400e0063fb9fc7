//! Runs a program, sharing no code with the compiler.
//!
//! All threads go through each statement together, under a mask of those that are active. So they part and meet again
//! exactly where the source says: after an `if`, a `switch`, a loop or a call, and before a loop's next iteration.

mod compute;
mod expr;
mod memory;
mod watches;

use std::collections::HashMap;

use self::memory::{Place, Store};
use crate::program::{Case, Expr, LoopForm, Program, Stmt, VariableId};
use crate::types::Type;

/// What a program leaves behind.
pub struct Outcome {
    /// What each thread emitted.
    pub output: Vec<Vec<u32>>,
    /// The last value of each variable that threads share.
    pub memory: Vec<Vec<i128>>,
    /// For each variable that is a stack, how many elements have been appended or consumed.
    pub moved: Vec<usize>,
    /// If asked for, the first thread's variables each time that an expression is emitted.
    pub watches: Option<Watches>,
}

pub type Watches = HashMap<*const Expr, Vec<String>>;

/// The expressions whose results the language does not define, or a compiler need not get exactly.
pub struct Undefined<'p>(pub Vec<&'p Expr>);

/// A bit for each thread.
type Mask = u32;
/// The leaves of a value in each thread. An inactive thread has none.
type Values = Vec<Vec<i128>>;

fn threads_of(mask: Mask) -> impl Iterator<Item = usize> {
    (0..Mask::BITS - mask.leading_zeros()).filter(move |thread| mask >> thread & 1 == 1).map(|thread| thread as usize)
}

fn keep(mask: Mask, test: impl Fn(usize) -> bool) -> Mask {
    threads_of(mask).filter(|&thread| test(thread)).map(|thread| 1 << thread).sum()
}

/// Where the threads that entered a statement go on. Those that returned are in none of these.
#[derive(Clone, Copy, Default)]
struct Exits {
    next: Mask,
    broke: Mask,
    continued: Mask,
}

impl Exits {
    fn next(next: Mask) -> Self {
        Self { next, ..Self::default() }
    }

    /// Adds the jumps of an earlier statement.
    fn after(self, earlier: Self) -> Self {
        Self { next: self.next, broke: self.broke | earlier.broke, continued: self.continued | earlier.continued }
    }
}

/// A call that has not ended.
#[derive(Default)]
struct Frame {
    object: Vec<Place>,
    result: Values,
    /// The parameters and locals that are in scope and have a value.
    variables: Vec<VariableId>,
    this: Option<Type>,
    /// False for the entry point.
    is_call: bool,
}

struct Machine<'p> {
    program: &'p Program,
    store: Store<'p>,
    frame: Frame,
    output: Vec<Vec<u32>>,
    moved: Vec<usize>,
    /// For each variable, itself or the buffer that it is an alias of.
    named: Vec<VariableId>,
    /// For each kind of memory, how far the threads' slots have turned.
    turns: [usize; 2],
    /// Threads that reach one `case` by different values may or may not run it together.
    is_convergence_open: bool,
    undefined: Vec<&'p Expr>,
    watches: Option<Watches>,
}

pub fn run(program: &Program) -> Result<Outcome, Undefined<'_>> {
    run_watching(program, None)
}

pub fn run_watching(program: &Program, watches: Option<Watches>) -> Result<Outcome, Undefined<'_>> {
    let (threads, variables) = (program.kind.threads(), program.variables.len());
    let mut machine = Machine {
        program,
        store: Store::new(program),
        frame: Frame { result: vec![Vec::new(); threads], ..Frame::default() },
        output: vec![Vec::new(); threads],
        moved: vec![0; variables],
        named: (0..variables).collect(),
        turns: [0; 2],
        is_convergence_open: false,
        undefined: Vec::new(),
        watches,
    };
    machine.block(&program.functions[program.functions.len() - 1].body, machine.everyone());
    let Machine { output, store, moved, undefined, watches, .. } = machine;
    if undefined.is_empty() {
        Ok(Outcome { output, memory: store.into_values(), moved, watches })
    } else {
        Err(Undefined(undefined))
    }
}

impl<'p> Machine<'p> {
    fn everyone(&self) -> Mask {
        (1 << self.program.kind.threads()) - 1
    }

    /// The threads in which a condition holds.
    fn test(&mut self, condition: &'p Expr, mask: Mask) -> Mask {
        let values = self.value(condition, mask);
        keep(mask, |thread| values[thread][0] != 0)
    }

    fn block(&mut self, block: &'p [Stmt], mask: Mask) -> Exits {
        let (mut exits, outer) = (Exits::next(mask), self.frame.variables.len());
        for stmt in block {
            if exits.next != 0 {
                exits = self.statement(stmt, exits.next).after(exits);
            }
        }
        self.frame.variables.truncate(outer);
        exits
    }

    fn statement(&mut self, stmt: &'p Stmt, mask: Mask) -> Exits {
        match stmt {
            Stmt::Declare(variable, value) | Stmt::Initialize(variable, value) => {
                let values = self.value(value, mask);
                threads_of(mask).for_each(|thread| self.store.set(*variable, thread, values[thread].clone()));
                self.frame.variables.push(*variable);
            }
            // Only programs of one thread have these.
            Stmt::Bind { alias, condition, buffers, .. } => {
                let chosen = buffers[usize::from(self.test(condition, mask) == 0)];
                self.named[*alias] = self.named[chosen];
            }
            Stmt::Expr(expr) => drop(self.value(expr, mask)),
            Stmt::Emit(expr) => {
                let is_wide = expr.ty.numeric().is_some_and(|(scalar, _)| scalar.is_integer() && scalar.bits == 64);
                let values = self.value(expr, mask);
                self.watch(expr);
                for thread in threads_of(mask) {
                    let value = values[thread][0];
                    self.output[thread]
                        .extend([value as u32].into_iter().chain(is_wide.then_some((value >> 32) as u32)));
                }
            }
            Stmt::If { condition, then, otherwise, .. } => {
                let holds = self.test(condition, mask);
                let (first, second) = (self.block(then, holds), self.block(otherwise, mask & !holds));
                return Exits { next: first.next | second.next, ..first.after(second) };
            }
            Stmt::Loop { form, counter, limit, body, .. } => return self.repeat(*form, *counter, limit, body, mask),
            Stmt::Switch(selector, cases) => return self.switch(selector, cases, mask),
            Stmt::Break => return Exits { broke: mask, ..Exits::default() },
            Stmt::Continue => return Exits { continued: mask, ..Exits::default() },
            Stmt::Return(value) => {
                if let Some(values) = value.as_ref().map(|value| self.value(value, mask)) {
                    threads_of(mask).for_each(|thread| self.frame.result[thread] = values[thread].clone());
                }
                return Exits::default();
            }
        }
        Exits::next(mask)
    }

    fn repeat(&mut self, form: LoopForm, counter: VariableId, limit: &'p Expr, body: &'p [Stmt], mask: Mask) -> Exits {
        let (mut looping, mut left, mut count) = (mask, 0, 0);
        while looping != 0 {
            let position = |thread: usize| match form {
                LoopForm::Strided(step) => thread as i128 + count * step as i128,
                _ => count,
            };
            if form != LoopForm::Do || count > 0 {
                let limits = self.value(limit, looping);
                let done = keep(looping, |thread| position(thread) >= limits[thread][0]);
                (looping, left) = (looping & !done, left | done);
            }
            for thread in threads_of(looping) {
                self.store.set(counter, thread, vec![position(thread) + i128::from(form == LoopForm::While)]);
            }
            self.frame.variables.push(counter);
            let exits = self.block(body, looping);
            self.frame.variables.pop();
            (looping, left, count) = (exits.next | exits.continued, left | exits.broke, count + 1);
        }
        Exits::next(left)
    }

    fn switch(&mut self, selector: &'p Expr, cases: &'p [Case], mask: Mask) -> Exits {
        let selectors = self.value(selector, mask);
        let labelled = |label| cases.iter().position(|case| case.label == label);
        let start = |thread: usize| labelled(Some(selectors[thread][0])).or(labelled(None));
        let (mut exits, was_open) = (Exits::default(), self.is_convergence_open);
        for (index, case) in cases.iter().enumerate() {
            let entering = exits.next | keep(mask, |thread| start(thread) == Some(index));
            let values = || threads_of(entering).map(|thread| selectors[thread][0]);
            self.is_convergence_open = was_open || values().min() != values().max();
            exits = self.block(&case.body, entering).after(exits);
        }
        self.is_convergence_open = was_open;
        let skipped = keep(mask, |thread| start(thread).is_none());
        Exits { next: exits.next | exits.broke | skipped, broke: 0, continued: exits.continued }
    }
}
