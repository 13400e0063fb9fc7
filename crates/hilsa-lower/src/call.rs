//! Calls, and the copying of their arguments in and out.

use hilsa_ir::{Space, Value};
use hilsa_sema::builtins::BuiltinCall;
use hilsa_sema::{Attributes, Category, Conversion, ExprId, ExprKind, FunctionId, Passing, Type, TypeId};
use smallvec::SmallVec;

use crate::builtins;
use crate::context::Lowerer;
use crate::place::{Location, Place};

/// An evaluated argument.
#[derive(Clone)]
pub struct Argument {
    pub expr: ExprId,
    /// Has the type of the parameter. What is stored here for an `out` argument reaches the caller's variable.
    pub place: Place,
}

impl Argument {
    /// The value of an `in` argument.
    #[track_caller]
    pub fn value(&self) -> Value {
        let Location::Value(value) = self.place.location else { panic!("the argument is passed as a place") };
        value
    }
}

type Arguments = SmallVec<[Argument; 4]>;

/// A temporary that stands in for a place during a call.
struct WriteBack {
    temporary: Place,
    target: Place,
    conversion: Conversion,
}

/// What must be remembered while the arguments of one call are prepared.
#[derive(Default)]
struct Copies {
    write_backs: Vec<WriteBack>,
    /// The variables that an earlier argument reaches into.
    borrowed: SmallVec<[Value; 4]>,
    /// `None` for an intrinsic.
    callee: Option<FunctionId>,
}

impl Lowerer<'_, '_> {
    pub fn call(&mut self, callee: FunctionId, operands: &[ExprId]) -> Value {
        let program = self.program;
        let function = &program[callee];
        let mut copies = Copies { callee: Some(callee), ..Copies::default() };
        let (object, operands) = operands.split_at(function.this.is_some().into());
        let mut arguments: Arguments = object.iter().map(|&expr| self.reference(expr, true, &mut copies)).collect();
        for (&expr, parameter) in operands.iter().zip(&function.parameters) {
            arguments.push(match parameter.passing {
                Passing::Reference => self.reference(expr, false, &mut copies),
                _ => self.argument(expr, &program[parameter.local].attributes, function.body.is_some()),
            });
        }
        self.copy_in(&mut arguments, &mut copies);
        self.require_capabilities(&function.attributes);
        let result = if self.is_foreign(callee) {
            self.foreign_call(callee, &arguments)
        } else {
            self.invoke(callee, arguments.iter().map(|argument| &argument.place))
        };
        self.copy_out(copies);
        result
    }

    pub fn call_builtin(&mut self, call: BuiltinCall, operands: &[ExprId], result: TypeId) -> Place {
        let argument = |(position, &expr): (usize, &ExprId)| {
            if builtins::takes_place(call, position)
                || matches!(self.program.types.get(self.program[expr].ty), Type::Stream(..))
            {
                Argument { expr, place: self.operand_place(expr, &Attributes::default()) }
            } else {
                self.argument(expr, &Attributes::default(), false)
            }
        };
        let mut arguments: Arguments = operands.iter().enumerate().map(argument).collect();
        let mut copies = Copies::default();
        self.copy_in(&mut arguments, &mut copies);
        let result = self.builtin(call, &arguments, result);
        self.copy_out(copies);
        result
    }

    fn operand_place(&mut self, expr: ExprId, parameter: &Attributes) -> Place {
        match self.program[expr].kind {
            ExprKind::Output { place, .. } => self.place(place),
            _ => self.place_for(expr, parameter),
        }
    }

    /// Reads an `in` argument. Of any other, only the place is found for now.
    fn argument(&mut self, expr: ExprId, parameter: &Attributes, may_share: bool) -> Argument {
        let place = self.operand_place(expr, parameter);
        let is_output = matches!(self.program[expr].kind, ExprKind::Output { .. });
        if is_output || may_share && self.is_shared_not_copied(&place) {
            return Argument { expr, place };
        }
        let value = self.at(self.program[expr].span, |this| this.load(&place));
        Argument { expr, place: Place::value(value, place.ty) }
    }

    /// A method's object, or an argument for a reference parameter.
    fn reference(&mut self, expr: ExprId, is_object: bool, copies: &mut Copies) -> Argument {
        let place = self.place(expr);
        self.borrow(&place, copies);
        let is_import = self.is_import(copies.callee);
        let is_usable = match place.location {
            Location::Memory(pointer) => !(is_object && is_import) || self.space(pointer) == Space::Local,
            Location::Bound(_) | Location::Varyings(_) => !is_import,
            Location::Value(value) => self.b.type_of(value) == hilsa_ir::TypeId::HANDLE,
            _ => false,
        };
        if is_usable {
            return Argument { expr, place };
        }
        let (temporary, value) = (self.temporary(place.ty), self.load(&place));
        self.store(&temporary, value);
        if self.program[expr].category == Category::Writable && !matches!(place.location, Location::Value(_)) {
            let conversion = Conversion::Identity;
            copies.write_backs.push(WriteBack { temporary: temporary.clone(), target: place, conversion });
        }
        Argument { expr, place: temporary }
    }

    /// Notes that the call reaches into a variable, and tells whether this is the first argument to do so.
    fn borrow(&self, place: &Place, copies: &mut Copies) -> bool {
        let (Location::Memory(pointer) | Location::Components { pointer, .. } | Location::Bits { pointer, .. }) =
            place.location
        else {
            return true;
        };
        let root = self.b.function.pointer_root(pointer);
        let is_first = !copies.borrowed.contains(&root);
        copies.borrowed.push(root);
        is_first
    }

    /// Gives the `out` and `inout` arguments their temporaries, where the callee could tell the difference.
    fn copy_in(&mut self, arguments: &mut [Argument], copies: &mut Copies) {
        for argument in arguments {
            let expr = &self.program[argument.expr];
            let ExprKind::Output { place, copy_in, copy_out } = expr.kind else { continue };
            let target = &argument.place;
            let is_first = self.borrow(target, copies);
            if is_first && target.ty == expr.ty && self.is_lent_not_copied(place, target, copies.callee) {
                continue;
            }
            let temporary = self.temporary(expr.ty);
            if let Some(conversion) = copy_in {
                let value = self.load(target);
                let value = self.convert(value, target.ty, expr.ty, conversion);
                self.store(&temporary, value);
            }
            let target = std::mem::replace(&mut argument.place, temporary.clone());
            if self.program[place].category == Category::Writable {
                copies.write_backs.push(WriteBack { temporary, target, conversion: copy_out });
            }
        }
    }

    fn copy_out(&mut self, copies: Copies) {
        for WriteBack { temporary, target, conversion } in copies.write_backs {
            let value = self.load(&temporary);
            let value = self.convert(value, temporary.ty, target.ty, conversion);
            self.store(&target, value);
        }
    }
}
