//! Function bodies, and how places get into them.
//!
//! The IR has no value for an unbounded array of resources or for a mesh shader's outputs, and a pointer's type names
//! its space. So an argument is divided into its [`Form`], which is known when lowering, and operands. A function is
//! lowered once for each combination of forms that it is called with; nearly always there is just one.

use hilsa_core::{ResourceId, Scalar};
use hilsa_describe::mangle;
use hilsa_ir::{self as ir, Pool, Space, Value, Values};
use hilsa_sema::{FunctionId, Passing, TypeId};
use smallvec::SmallVec;

use crate::context::{Context, Lowerer};
use crate::markers::Markers;
use crate::place::{Bound, Location, Place, Selection, Varyings};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    pub function: FunctionId,
    /// One for a method's object, then one for each parameter.
    pub forms: SmallVec<[Form; 4]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    Value,
    Pointer(Space),
    Bound { has_constants: bool, first: Option<ResourceId>, has_index: bool },
    Varyings { selection: Selection, indices: usize },
}

impl Context<'_> {
    /// The IR function for an instance that takes operands of these types. Its body is lowered later.
    pub fn instance(
        &mut self,
        pool: &mut Pool,
        instance: Instance,
        operands: impl Iterator<Item = ir::TypeId>,
    ) -> ir::FunctionId {
        if let Some(&known) = self.instances.get(&instance) {
            return known;
        }
        let id = self.declare_instance(pool, instance.function, operands.collect());
        if !self.functions[id].is_import {
            self.pending.push((instance.clone(), id));
        }
        self.instances.insert(instance, id);
        id
    }

    pub fn declare_instance(&mut self, pool: &mut Pool, id: FunctionId, operands: Vec<ir::TypeId>) -> ir::FunctionId {
        let source = &self.program[id];
        let is_import = source.body.is_none();
        let name = if is_import { mangle(self.program, id) } else { source.name.to_string() };
        let mut function = ir::Function::new(name, source.span, operands, self.facts(pool, source.result).ir);
        function.is_import = is_import;
        self.declare(function)
    }

    /// The instance that other libraries call, with the types of its operands: all that is not `in` is a local's address.
    pub fn linked_instance(&mut self, pool: &mut Pool, id: FunctionId) -> (Instance, Vec<ir::TypeId>) {
        let program = self.program;
        let object = program[id].this.map(|ty| (ty, Passing::InOut));
        let parameters =
            program[id].parameters.iter().map(|parameter| (program[parameter.local].ty, parameter.passing));
        let form = |(ty, passing)| {
            let ty = self.facts(pool, ty).ir;
            match passing {
                Passing::In => (Form::Value, ty),
                Passing::Out | Passing::InOut => (Form::Pointer(Space::Local), pool.pointer(Space::Local, ty)),
                Passing::Reference => (Form::Pointer(Space::Shared), pool.pointer(Space::Shared, ty)),
            }
        };
        let (forms, operands) = object.into_iter().chain(parameters).map(form).unzip();
        (Instance { function: id, forms }, operands)
    }
}

impl Lowerer<'_, '_> {
    /// Calls a function with a place for its object and for each parameter. Nothing is copied.
    pub fn invoke<'c>(&mut self, function: FunctionId, places: impl Iterator<Item = &'c Place>) -> Value {
        let mut operands = Values::new();
        let forms = places.map(|place| self.split_into_operands(place, &mut operands)).collect();
        let types = operands.iter().map(|&operand| self.b.function[operand].ty);
        let callee = self.cx.instance(self.b.pool, Instance { function, forms }, types);
        self.call_ir(callee, &operands)
    }

    pub fn call_ir(&mut self, callee: ir::FunctionId, operands: &[Value]) -> Value {
        self.references.callees.push(callee);
        self.b.emit(ir::Op::Call(callee), self.cx.functions[callee].result, operands)
    }

    fn split_into_operands(&mut self, place: &Place, operands: &mut Values) -> Form {
        match &place.location {
            &Location::Memory(pointer) => {
                operands.push(pointer);
                Form::Pointer(self.space(pointer))
            }
            &Location::Bound(Bound { constants, first, index }) => {
                operands.extend(constants.into_iter().chain(index.map(|index| self.b.convert(index, Scalar::U32))));
                Form::Bound { has_constants: constants.is_some(), first, has_index: index.is_some() }
            }
            Location::Varyings(Varyings { selection, indices }) => {
                operands.extend(indices.iter().map(|&index| self.b.convert(index, Scalar::U32)));
                Form::Varyings { selection: selection.clone(), indices: indices.len() }
            }
            _ => {
                operands.push(self.load(place));
                Form::Value
            }
        }
    }

    /// The inverse of [`split_into_operands`](Self::split_into_operands), from the parameters at `next` and after.
    fn place_from_operands(&mut self, form: &Form, next: &mut u32, ty: TypeId) -> Place {
        let mut operand = || {
            *next += 1;
            self.b.param(*next - 1)
        };
        let location = match form {
            Form::Value => Location::Value(operand()),
            Form::Pointer(_) => Location::Memory(operand()),
            &Form::Bound { has_constants, first, has_index } => {
                let constants = has_constants.then(&mut operand);
                Location::Bound(Bound { constants, first, index: has_index.then(operand) })
            }
            Form::Varyings { selection, indices } => {
                let indices = std::iter::repeat_with(operand).take(*indices).collect();
                Location::Varyings(Varyings { selection: selection.clone(), indices })
            }
        };
        Place::new(location, ty)
    }

    pub fn function_body(&mut self, instance: &Instance) {
        let program = self.program;
        let function = &program[instance.function];
        let (mut forms, mut next) = (instance.forms.iter(), 0);
        self.source = Some(instance.function);
        self.enter_function(instance.function);
        self.this = function.this.and_then(|ty| Some(self.place_from_operands(forms.next()?, &mut next, ty)));
        for (parameter, form) in function.parameters.iter().zip(forms) {
            let local = &program[parameter.local];
            let argument = self.place_from_operands(form, &mut next, local.ty);
            match parameter.passing {
                Passing::In if local.is_written && !self.cannot_be_copied(local.ty) => {
                    let (variable, value) = (self.allocate(parameter.local, false), self.load(&argument));
                    self.store(&variable, value);
                }
                Passing::In => self.bind_unchanging(parameter.local, argument),
                _ => {
                    self.locals.insert(parameter.local, argument.marked(Markers::of(&local.attributes)));
                }
            }
        }
        match function.body {
            Some(body) if self.is_described() => self.described_body(instance.function, body),
            body => self.statements(body.as_slice()),
        }
    }
}
