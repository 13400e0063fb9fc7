//! Runs a program, sharing no code with the compiler.

use crate::number::{Class, Operator, Scalar};
use crate::program::{Expr, ExprKind, FunctionId, LoopForm, Passing, Program, Stmt, VariableId};
use crate::types::{Shape, Type};

/// What a program leaves behind.
pub struct Outcome {
    pub output: Vec<u32>,
    /// The last value of each variable.
    pub memory: Vec<Vec<i128>>,
    /// For each variable that is a stack, how many elements have been appended or consumed.
    pub moved: Vec<usize>,
}

/// An expression whose result the language does not define, or a compiler need not get exactly.
pub struct Undefined<'p>(pub &'p Expr);

type Evaluated<'p, T> = Result<T, Undefined<'p>>;

#[derive(Clone)]
struct Place {
    variable: VariableId,
    leaves: Vec<usize>,
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Vec<i128>),
}

struct Machine<'p> {
    program: &'p Program,
    outcome: Outcome,
    objects: Vec<Place>,
    /// For each variable, itself or the buffer that it is an alias of.
    named: Vec<VariableId>,
}

pub fn run(program: &Program) -> Evaluated<'_, Outcome> {
    let memory = program.variables.iter().map(|variable| variable.initial.clone()).collect();
    let named = (0..program.variables.len()).collect();
    let outcome = Outcome { output: Vec::new(), memory, moved: vec![0; program.variables.len()] };
    let mut machine = Machine { program, outcome, objects: Vec::new(), named };
    machine.block(&program.functions[program.functions.len() - 1].body)?;
    Ok(machine.outcome)
}

impl<'p> Machine<'p> {
    fn block(&mut self, block: &'p [Stmt]) -> Evaluated<'p, Flow> {
        for stmt in block {
            match self.statement(stmt)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, stmt: &'p Stmt) -> Evaluated<'p, Flow> {
        match stmt {
            Stmt::Declare(variable, value) | Stmt::Initialize(variable, value) => {
                self.outcome.memory[*variable] = self.value(value)?;
            }
            Stmt::Bind { alias, condition, buffers, .. } => {
                let chosen = buffers[usize::from(self.value(condition)?[0] == 0)];
                self.named[*alias] = self.named[chosen];
            }
            Stmt::Expr(expr) => drop(self.value(expr)?),
            Stmt::Emit(expr) => {
                let value = self.value(expr)?[0];
                let is_wide = expr.ty.numeric().is_some_and(|(scalar, _)| scalar.is_integer() && scalar.bits == 64);
                self.outcome.output.extend([value as u32].into_iter().chain(is_wide.then_some((value >> 32) as u32)));
            }
            Stmt::If { condition, then, otherwise, .. } => {
                let holds = self.value(condition)?[0] != 0;
                return self.block(if holds { then } else { otherwise });
            }
            Stmt::Loop { form, counter, limit, body, .. } => return self.repeat(*form, *counter, limit, body),
            Stmt::Switch(selector, cases) => {
                let selector = self.value(selector)?[0];
                let labelled = |label| cases.iter().position(|case| case.label == label);
                for case in &cases[labelled(Some(selector)).or(labelled(None)).unwrap_or(cases.len())..] {
                    match self.block(&case.body)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        jump => return Ok(jump),
                    }
                }
            }
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Return(value) => return Ok(Flow::Return(value.as_ref().map_or(Ok(vec![0]), |it| self.value(it))?)),
        }
        Ok(Flow::Next)
    }

    fn repeat(
        &mut self,
        form: LoopForm,
        counter: VariableId,
        limit: &'p Expr,
        body: &'p [Stmt],
    ) -> Evaluated<'p, Flow> {
        for count in 0.. {
            if (form != LoopForm::Do || count > 0) && count >= self.value(limit)?[0] {
                break;
            }
            self.outcome.memory[counter] = vec![count + i128::from(form == LoopForm::While)];
            match self.block(body)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                jump @ Flow::Return(_) => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn place(&mut self, expr: &'p Expr) -> Evaluated<'p, Place> {
        match expr.kind {
            ExprKind::Variable(variable) => {
                Ok(Place { variable: self.named[variable], leaves: (0..expr.ty.leaf_count()).collect() })
            }
            ExprKind::This => Ok(self.objects[self.objects.len() - 1].clone()),
            _ => {
                let Place { variable, leaves } = self.place(&expr.operands[0])?;
                Ok(Place { variable, leaves: self.projection(expr)?.into_iter().map(|at| leaves[at]).collect() })
            }
        }
    }

    /// The positions, among the leaves of its base, of those of a field, element or swizzle.
    fn projection(&mut self, expr: &'p Expr) -> Evaluated<'p, Vec<usize>> {
        let (base, count) = (&expr.operands[0].ty, expr.ty.leaf_count());
        let start = match (&expr.kind, base) {
            (ExprKind::Swizzle(positions), _) => return Ok(positions.clone()),
            (ExprKind::Field(index), Type::Struct(base)) => {
                base.all_fields()[..*index].iter().map(|field| field.ty.leaf_count()).sum()
            }
            _ => self.value(&expr.operands[1])?[0] as usize * count,
        };
        if start >= base.leaf_count() { Err(Undefined(expr)) } else { Ok((start..start + count).collect()) }
    }

    fn load(&self, place: &Place) -> Vec<i128> {
        place.leaves.iter().map(|&leaf| self.outcome.memory[place.variable][leaf]).collect()
    }

    fn store(&mut self, place: &Place, value: &[i128]) {
        let types = self.program.variables[place.variable].ty.leaves();
        for (&leaf, &number) in place.leaves.iter().zip(value) {
            // The number has the leaf's declared type already, so this only cuts it to a bit-field's width.
            self.outcome.memory[place.variable][leaf] = types[leaf].fit(number).unwrap_or(number);
        }
    }

    fn value(&mut self, expr: &'p Expr) -> Evaluated<'p, Vec<i128>> {
        let operands = &expr.operands;
        match expr.kind {
            ExprKind::Literal(value) => Ok(vec![value]),
            ExprKind::Unsuffixed(value) => Ok(vec![value; expr.ty.leaf_count()]),
            ExprKind::Variable(_) | ExprKind::This => self.place(expr).map(|place| self.load(&place)),
            ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => {
                let base = self.value(&operands[0])?;
                Ok(self.projection(expr)?.into_iter().map(|at| base[at]).collect())
            }
            ExprKind::ShortCircuit { decided_by } => match self.value(&operands[0])? {
                left if (left[0] != 0) == decided_by => Ok(left),
                _ => self.value(&operands[1]),
            },
            ExprKind::Conditional => {
                let holds = self.value(&operands[0])?[0] != 0;
                self.value(&operands[if holds { 1 } else { 2 }])
            }
            ExprKind::Call(function) => self.call(expr, function),
            ExprKind::Append(stack) => {
                let value = self.value(&operands[0])?;
                let slot = self.outcome.memory[stack].chunks_mut(value.len()).nth(self.outcome.moved[stack]);
                slot.ok_or(Undefined(expr))?.copy_from_slice(&value);
                self.outcome.moved[stack] += 1;
                Ok(vec![0])
            }
            ExprKind::Consume(stack) => {
                let slot = self.outcome.memory[stack].rchunks(expr.ty.leaf_count()).nth(self.outcome.moved[stack]);
                self.outcome.moved[stack] += 1;
                Ok(slot.ok_or(Undefined(expr))?.to_vec())
            }
            ExprKind::Assign => {
                let (value, target) = (self.value(&operands[1])?, self.place(&operands[0])?);
                self.store(&target, &value);
                Ok(self.load(&target))
            }
            ExprKind::Update(operator) | ExprKind::Atomic(_, operator) => {
                let right = self.value(&operands[1])?;
                self.update(expr, operator, &right).map(|(_, new)| new)
            }
            ExprKind::Step { by, is_postfix } => {
                let ones: Vec<_> = expr.ty.leaves().into_iter().map(Scalar::one).collect();
                self.update(expr, by, &ones).map(|(old, new)| if is_postfix { old } else { new })
            }
            _ => {
                let values = operands.iter().map(|operand| self.value(operand)).collect::<Result<Vec<_>, _>>()?;
                compute(expr, &values).ok_or(Undefined(expr))
            }
        }
    }

    /// Gives the target's old and new values.
    fn update(&mut self, expr: &'p Expr, operator: Operator, right: &[i128]) -> Evaluated<'p, (Vec<i128>, Vec<i128>)> {
        let (target, scalar) = (self.place(&expr.operands[0])?, expr.ty.leaves()[0]);
        let old = self.load(&target);
        let new: Option<Vec<_>> =
            old.iter().zip(right).map(|(&left, &right)| scalar.apply(operator, left, right)).collect();
        self.store(&target, &new.ok_or(Undefined(expr))?);
        Ok((old, self.load(&target)))
    }

    fn call(&mut self, call: &'p Expr, function: FunctionId) -> Evaluated<'p, Vec<i128>> {
        let function = &self.program.functions[function];
        let (object, arguments) = call.operands.split_at(function.this.is_some().into());
        let object = object.first().map(|object| self.place(object)).transpose()?;
        let (mut values, mut outputs) = (Vec::new(), Vec::<(Place, &Type, VariableId)>::new());
        for (argument, &(parameter, passing)) in arguments.iter().zip(&function.parameters) {
            if passing != Passing::In {
                let place = self.place(argument)?;
                // Outputs are written back in no particular order.
                if outputs.iter().any(|(other, ..)| overlap(other, &place)) {
                    return Err(Undefined(call));
                }
                outputs.push((place, &argument.ty, parameter));
            }
            if passing != Passing::Out {
                let value = convert(&argument.ty, &self.program.variables[parameter].ty, &self.value(argument)?);
                values.push((parameter, value.ok_or(Undefined(call))?));
            }
        }
        values.into_iter().for_each(|(parameter, value)| self.outcome.memory[parameter] = value);
        let depth = self.objects.len();
        self.objects.extend(object);
        let flow = self.block(&function.body)?;
        self.objects.truncate(depth);
        for (place, ty, parameter) in outputs {
            let value = convert(&self.program.variables[parameter].ty, ty, &self.outcome.memory[parameter]);
            self.store(&place, &value.ok_or(Undefined(call))?);
        }
        match flow {
            Flow::Return(value) => Ok(value),
            _ if function.result.is_some() => Err(Undefined(call)),
            _ => Ok(vec![0]),
        }
    }
}

fn overlap(first: &Place, second: &Place) -> bool {
    first.variable == second.variable && first.leaves.iter().any(|leaf| second.leaves.contains(leaf))
}

fn convert(from: &Type, to: &Type, value: &[i128]) -> Option<Vec<i128>> {
    let source = |index: usize| match (from, to) {
        _ if value.len() == 1 => 0,
        (&Type::Numeric(_, Shape::Matrix(_, wide)), &Type::Numeric(_, Shape::Matrix(_, narrow))) => {
            index / narrow * wide + index % narrow
        }
        _ => index,
    };
    let sources = from.leaves();
    to.leaves().iter().enumerate().map(|(at, leaf)| leaf.convert(sources[source(at)], value[source(at)])).collect()
}

/// An operation that needs only the values of all its operands.
fn compute(expr: &Expr, values: &[Vec<i128>]) -> Option<Vec<i128>> {
    let first = &expr.operands[0].ty;
    let scalar = expr.ty.leaves()[0];
    let each = |apply: &dyn Fn(&[i128]) -> Option<i128>| {
        (0..values[0].len()).map(|at| apply(&values.iter().map(|value| value[at]).collect::<Vec<_>>())).collect()
    };
    match expr.kind {
        ExprKind::Negate => each(&|x| scalar.fit(-x[0])),
        ExprKind::Not if scalar.class == Class::Bool => each(&|x| Some(1 - x[0])),
        ExprKind::Not => each(&|x| scalar.fit(!x[0])),
        ExprKind::Binary(operator) => each(&|x| scalar.apply(operator, x[0], x[1])),
        ExprKind::Compare(_, holds) => each(&|x| Some(holds(&x[0], &x[1]).into())),
        ExprKind::Select => each(&|x| Some(if x[0] != 0 { x[1] } else { x[2] })),
        ExprKind::Componentwise(intrinsic) => each(&|x| (intrinsic.apply)(scalar, x)),
        ExprKind::Any => Some(vec![values[0].iter().any(|&x| x != 0).into()]),
        ExprKind::All => Some(vec![values[0].iter().all(|&x| x != 0).into()]),
        ExprKind::Dot => product(scalar, &values[0], &values[1], values[0].len()),
        ExprKind::Product => product(scalar, &values[0], &values[1], first.numeric()?.1.extents().1),
        ExprKind::Transpose => {
            let (rows, columns) = first.numeric()?.1.extents();
            Some((0..rows * columns).map(|at| values[0][at % rows * columns + at / rows]).collect())
        }
        ExprKind::Cast { .. } => convert(first, &expr.ty, &values[0]),
        _ => {
            let sources = expr.operands.iter().flat_map(|operand| operand.ty.leaves()).zip(values.concat());
            expr.ty.leaves().into_iter().zip(sources).map(|(leaf, (from, value))| leaf.convert(from, value)).collect()
        }
    }
}

/// The product of two matrices, of which the left has `inner` columns and the right as many rows.
fn product(scalar: Scalar, left: &[i128], right: &[i128], inner: usize) -> Option<Vec<i128>> {
    let columns = right.len() / inner;
    let element = |at: usize| {
        (0..inner).try_fold(0, |sum, k| {
            let term =
                scalar.apply(Operator::Mul, left[at / columns * inner + k], right[k * columns + at % columns])?;
            scalar.apply(Operator::Add, sum, term)
        })
    };
    (0..left.len() / inner * columns).map(element).collect()
}
