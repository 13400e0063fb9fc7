//! The values of expressions, in all active threads at once. `None` means undefined in some thread.

use super::compute::{compute, convert};
use super::memory::{Access, Place};
use super::{Frame, Machine, Mask, Values, threads_of};
use crate::number::{Operator, Scalar};
use crate::program::{Expr, ExprKind, FunctionId, Passing};
use crate::threads::{Atomic, Wave, WaveOperation};
use crate::types::Type;

impl<'p> Machine<'p> {
    /// What is undefined is noted and taken for ones, so that one run finds most of it.
    pub(super) fn value(&mut self, expr: &'p Expr, mask: Mask) -> Values {
        if mask == 0 {
            return Values::new();
        }
        self.defined_value(expr, mask).unwrap_or_else(|| {
            self.undefined.push(expr);
            vec![expr.ty.leaves().into_iter().map(Scalar::one).collect(); self.program.kind.threads()]
        })
    }

    /// Something for each active thread.
    fn each<T: Clone + Default>(
        &mut self,
        mask: Mask,
        mut make: impl FnMut(&mut Self, usize) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut all = vec![T::default(); self.program.kind.threads()];
        for thread in threads_of(mask) {
            all[thread] = make(self, thread)?;
        }
        Some(all)
    }

    fn values(&mut self, operands: &'p [Expr], mask: Mask) -> Vec<Values> {
        operands.iter().map(|operand| self.value(operand, mask)).collect()
    }

    fn place(&mut self, expr: &'p Expr, mask: Mask) -> Option<Vec<Place>> {
        match expr.kind {
            ExprKind::Variable(variable) => {
                let whole = Place { variable: self.named[variable], leaves: (0..expr.ty.leaf_count()).collect() };
                self.each(mask, |_, _| Some(whole.clone()))
            }
            ExprKind::This => Some(self.frame.object.clone()),
            _ => {
                let (bases, positions) = (self.place(&expr.operands[0], mask)?, self.projection(expr, mask)?);
                self.each(mask, |_, thread| {
                    let Place { variable, leaves } = &bases[thread];
                    Some(Place {
                        variable: *variable,
                        leaves: positions[thread].iter().map(|&at| leaves[at]).collect(),
                    })
                })
            }
        }
    }

    /// The positions, among the leaves of its base, of those of a field, element or swizzle.
    fn projection(&mut self, expr: &'p Expr, mask: Mask) -> Option<Vec<Vec<usize>>> {
        let (base, count) = (&expr.operands[0].ty, expr.ty.leaf_count());
        let positions: Vec<_> = match (&expr.kind, base) {
            (ExprKind::Swizzle(positions), _) => positions.clone(),
            (ExprKind::Field(index), Type::Struct(base)) => {
                let start: usize = base.all_fields()[..*index].iter().map(|field| field.ty.leaf_count()).sum();
                (start..start + count).collect()
            }
            _ => {
                let (indices, end) = (self.value(&expr.operands[1], mask), base.leaf_count());
                return self.each(mask, |_, thread| {
                    let start = indices[thread][0] as usize * count;
                    (start < end).then(|| (start..start + count).collect())
                });
            }
        };
        self.each(mask, |_, _| Some(positions.clone()))
    }

    fn defined_value(&mut self, expr: &'p Expr, mask: Mask) -> Option<Values> {
        let (operands, threads) = (&expr.operands, self.program.kind.threads());
        match expr.kind {
            ExprKind::Literal(value) | ExprKind::Unsuffixed(value) => {
                Some(vec![vec![value; expr.ty.leaf_count()]; threads])
            }
            ExprKind::Thread => self.each(mask, |_, thread| Some(vec![thread as i128])),
            ExprKind::Slot(memory) => {
                self.each(mask, |this, thread| Some(vec![((thread + this.turns[memory as usize]) % threads) as i128]))
            }
            _ if matches!(expr.root().kind, ExprKind::Variable(_) | ExprKind::This) => {
                let places = self.place(expr, mask)?;
                self.each(mask, |this, thread| this.store.load(&places[thread], thread, Access::Read))
            }
            ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => {
                let (bases, positions) = (self.value(&operands[0], mask), self.projection(expr, mask)?);
                self.each(mask, |_, thread| Some(positions[thread].iter().map(|&at| bases[thread][at]).collect()))
            }
            ExprKind::ShortCircuit { decided_by } => {
                let holds = self.test(&operands[0], mask);
                let holds = if decided_by {
                    holds | self.test(&operands[1], mask & !holds)
                } else {
                    self.test(&operands[1], holds)
                };
                self.each(mask, |_, thread| Some(vec![(holds >> thread & 1).into()]))
            }
            ExprKind::Conditional => {
                let holds = self.test(&operands[0], mask);
                let arms = [self.value(&operands[2], mask & !holds), self.value(&operands[1], holds)];
                self.each(mask, |_, thread| Some(arms[(holds >> thread & 1) as usize][thread].clone()))
            }
            ExprKind::Call(function) => self.call(expr, function, mask),
            // Only programs of one thread have stacks.
            ExprKind::Append(stack) => {
                let value = self.value(&operands[0], mask).swap_remove(0);
                self.store.leaves(stack, 0).chunks_mut(value.len()).nth(self.moved[stack])?.copy_from_slice(&value);
                self.moved[stack] += 1;
                Some(vec![vec![0]])
            }
            ExprKind::Consume(stack) => {
                let value = self.store.leaves(stack, 0).rchunks(expr.ty.leaf_count()).nth(self.moved[stack])?.to_vec();
                self.moved[stack] += 1;
                Some(vec![value])
            }
            ExprKind::Assign => {
                let (values, targets) = (self.value(&operands[1], mask), self.place(&operands[0], mask)?);
                self.each(mask, |this, thread| {
                    this.store.store(&targets[thread], thread, Access::Write, &values[thread])
                })
            }
            ExprKind::Update(operator) => {
                let right = self.value(&operands[1], mask);
                self.update(expr, operator, &right, false, mask)
            }
            ExprKind::Step { by, is_postfix } => {
                let ones = vec![expr.ty.leaves().into_iter().map(Scalar::one).collect(); threads];
                self.update(expr, by, &ones, is_postfix, mask)
            }
            ExprKind::Atomic(atomic) => self.atomic(atomic, operands, mask),
            ExprKind::Wave(operation) => self.wave(operation, expr, mask),
            ExprKind::Barrier { barrier, turn } => (mask == self.everyone() && !self.is_convergence_open).then(|| {
                for &memory in barrier.orders {
                    self.store.synchronize(memory);
                    self.turns[memory as usize] += turn;
                }
                vec![vec![0]; threads]
            }),
            _ => {
                let mut values = self.values(operands, mask);
                self.each(mask, |_, thread| {
                    compute(expr, &values.iter_mut().map(|all| std::mem::take(&mut all[thread])).collect::<Vec<_>>())
                })
            }
        }
    }

    fn update(
        &mut self,
        expr: &'p Expr,
        operator: Operator,
        right: &Values,
        gives_old: bool,
        mask: Mask,
    ) -> Option<Values> {
        let (targets, scalar) = (self.place(&expr.operands[0], mask)?, expr.ty.leaves()[0]);
        self.each(mask, |this, thread| {
            let old = this.store.load(&targets[thread], thread, Access::Write)?;
            let new = old.iter().zip(&right[thread]).map(|(&left, &right)| scalar.apply(operator, left, right));
            let new = this.store.store(&targets[thread], thread, Access::Write, &new.collect::<Option<Vec<_>>>()?)?;
            Some(if gives_old { old } else { new })
        })
    }

    fn atomic(&mut self, atomic: &Atomic, operands: &'p [Expr], mask: Mask) -> Option<Values> {
        let (targets, values) = (self.place(&operands[0], mask)?, self.values(&operands[1..=atomic.arity], mask));
        let originals = match operands.get(1 + atomic.arity) {
            Some(original) => Some(self.place(original, mask)?),
            None => None,
        };
        let access =
            if atomic.commutes() && originals.is_none() { Access::Accumulate(atomic.name) } else { Access::Write };
        self.each(mask, |this, thread| {
            let old = this.store.load(&targets[thread], thread, access)?;
            let new = (atomic.apply)(old[0], &values.iter().map(|all| all[thread][0]).collect::<Vec<_>>());
            this.store.store(&targets[thread], thread, access, &[new])?;
            match &originals {
                Some(places) => this.store.store(&places[thread], thread, Access::Write, &old),
                None => Some(old),
            }
        })
    }

    fn wave(&mut self, operation: &WaveOperation, expr: &'p Expr, mask: Mask) -> Option<Values> {
        if self.is_convergence_open {
            return None;
        }
        let operands = self.values(&expr.operands, mask);
        let leaf = |operand: Option<&Values>, lane: usize, at: usize| operand.map_or(0, |values| values[lane][at]);
        let component = |at| threads_of(mask).map(|lane| (lane, leaf(operands.first(), lane, at))).collect();
        let components: Vec<Vec<_>> = (0..expr.ty.leaf_count()).map(component).collect();
        let scalar = expr.ty.leaves()[0];
        self.each(mask, |_, lane| {
            let index = leaf(operands.last(), lane, 0);
            components.iter().map(|values| (operation.apply)(&Wave { scalar, values, lane, index })).collect()
        })
    }

    fn call(&mut self, call: &'p Expr, function: FunctionId, mask: Mask) -> Option<Values> {
        let (function, variables) = (&self.program.functions[function], &self.program.variables);
        let (object, arguments) = call.operands.split_at(function.this.is_some().into());
        let object = object.first().map_or(Some(Vec::new()), |object| self.place(object, mask))?;
        let (mut inputs, mut outputs) = (Vec::new(), Vec::<(Vec<Place>, &Type, usize)>::new());
        for (argument, &(parameter, passing)) in arguments.iter().zip(&function.parameters) {
            let values = if passing == Passing::In {
                self.value(argument, mask)
            } else {
                let places = self.place(argument, mask)?;
                let values = self.each(mask, |this, thread| {
                    // Outputs are written back in no particular order.
                    let is_alone = outputs.iter().all(|(others, ..)| !others[thread].overlaps(&places[thread]));
                    this.store.touch(&places[thread], thread, Access::Write).filter(|()| is_alone)?;
                    if passing == Passing::Out {
                        Some(Vec::new())
                    } else {
                        this.store.load(&places[thread], thread, Access::Write)
                    }
                })?;
                outputs.push((places, &argument.ty, parameter));
                values
            };
            if passing != Passing::Out {
                let to = &variables[parameter].ty;
                inputs.push((parameter, self.each(mask, |_, thread| convert(&argument.ty, to, &values[thread]))?));
            }
        }
        for (parameter, values) in inputs {
            threads_of(mask).for_each(|thread| self.store.set(parameter, thread, values[thread].clone()));
        }

        let lent = outputs.iter().flat_map(|(places, ..)| threads_of(mask).map(|thread| places[thread].clone()));
        let lent: Vec<_> = lent.filter(|place| self.store.is_shared(place)).collect();
        let variables_in = function.parameters.iter().filter(|it| it.1 != Passing::Out).map(|it| it.0).collect();
        let (this, result) = (function.this.clone().map(Type::Struct), vec![Vec::new(); self.program.kind.threads()]);
        let (outer, frame) =
            (self.store.lent.len(), Frame { object, result, variables: variables_in, this, is_call: true });
        self.store.lent.extend(lent);
        let caller = std::mem::replace(&mut self.frame, frame);
        self.block(&function.body, mask);
        let Frame { result, .. } = std::mem::replace(&mut self.frame, caller);
        self.store.lent.truncate(outer);

        for (places, ty, parameter) in outputs {
            self.each(mask, |this, thread| {
                let value = convert(&variables[parameter].ty, ty, this.store.leaves(parameter, thread))?;
                this.store.store(&places[thread], thread, Access::Write, &value)
            })?;
        }
        self.each(mask, |_, thread| match function.result {
            Some(_) => Some(result[thread].clone()).filter(|value| !value.is_empty()),
            None => Some(vec![0]),
        })
    }
}
