//! Calls, and the copying of their arguments in and out.

use hilsa_core::{LanguageVersion, Legacy};
use hilsa_ir::{Space, Value};
use hilsa_sema::builtins::BuiltinCall;
use hilsa_sema::{Category, Conversion, ExprId, ExprKind, FunctionId, Passing, Type, TypeId};
use smallvec::SmallVec;

use crate::accesses::changes_first_operand;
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

/// How an operand gets to the callee.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// By copy: in, out or both. `may_share` lets something large that never changes go without one.
    Copy {
        may_share: bool,
    },
    /// A method's object.
    Object,
    Reference,
    /// The destination of an intrinsic, which is not read.
    Place,
}

impl Lowerer<'_, '_> {
    pub fn call(&mut self, callee: FunctionId, operands: &[ExprId]) -> Value {
        let function = &self.program[callee];
        let first_parameter = usize::from(function.this.is_some());
        let mode = |position: usize| match position.checked_sub(first_parameter) {
            None => Mode::Object,
            Some(index) if function.parameters[index].passing == Passing::Reference => Mode::Reference,
            Some(_) => Mode::Copy { may_share: function.body.is_some() },
        };
        let mut copies = Copies { callee: Some(callee), ..Copies::default() };
        let arguments = self.arguments(operands, first_parameter, mode, &mut copies);
        self.require_capabilities(&function.attributes);
        let result = if self.is_foreign(callee) {
            self.foreign_call(callee, &arguments)
        } else {
            self.invoke(callee, arguments.iter().map(|argument| &argument.place))
        };
        self.copy_out(copies);
        self.effects += 1;
        result
    }

    pub fn call_builtin(&mut self, call: BuiltinCall, operands: &[ExprId], result: TypeId) -> Place {
        let program = self.program;
        let mode = |position: usize| {
            let is_stream = matches!(program.types.get(program[operands[position]].ty), Type::Stream(..));
            if is_stream || builtins::takes_place(call, position) {
                Mode::Place
            } else {
                Mode::Copy { may_share: false }
            }
        };
        let mut copies = Copies::default();
        let arguments = self.arguments(operands, call.has_object().into(), mode, &mut copies);
        let result = self.builtin(call, &arguments, result);
        self.copy_out(copies);
        self.effects += u32::from(changes_first_operand(call.lowering()));
        result
    }

    /// Evaluates the operands of a call, of which the first `objects` are no arguments, and copies the outputs in.
    fn arguments(
        &mut self,
        operands: &[ExprId],
        objects: usize,
        mode: impl Fn(usize) -> Mode,
        copies: &mut Copies,
    ) -> Arguments {
        let (program, effects_before) = (self.program, self.effects);
        let is_reversed = self.cx.dialect.has(Legacy::ArgumentsRightToLeft) && self.may_interfere(&operands[objects..]);
        // What is evaluated, and what is read, only once the others have been.
        let mut postponed = SmallVec::<[(usize, Option<Place>); 4]>::new();
        let mut arguments = Arguments::new();
        for (position, &expr) in operands.iter().enumerate() {
            let is_output = matches!(program[expr].kind, ExprKind::Output { .. });
            let waits = is_reversed && position >= objects && !is_output && matches!(mode(position), Mode::Copy { .. });
            let place = if !waits {
                self.argument(expr, mode(position), copies)
            } else if matches!(program.types.get(program[expr].ty), Type::Struct(_) | Type::Array(..)) {
                let place = self.place(expr);
                if place.pointer().is_some_and(|pointer| self.space(pointer) == Space::Local) {
                    postponed.insert(0, (position, Some(place.clone())));
                    place
                } else {
                    self.read_argument(expr, place, mode(position))
                }
            } else {
                postponed.push((position, None));
                Place::value(self.undefined(TypeId::VOID), TypeId::VOID)
            };
            arguments.push(Argument { expr, place });
        }
        self.copy_in(&mut arguments, copies);
        for (position, place) in postponed.into_iter().rev() {
            let (expr, place) = (operands[position], place.unwrap_or_else(|| self.place(operands[position])));
            arguments[position].place = self.read_argument(expr, place, mode(position));
        }
        if self.effects != effects_before && self.cx.dialect.version < LanguageVersion::V202x {
            self.warn_of_order(&operands[objects..]);
        }
        arguments
    }

    /// Reads an `in` argument. Of any other, only the place is found for now.
    fn argument(&mut self, expr: ExprId, mode: Mode, copies: &mut Copies) -> Place {
        match (self.program[expr].kind, mode) {
            (ExprKind::Output { place, .. }, _) => self.place(place),
            (_, Mode::Object | Mode::Reference) => self.reference(expr, mode == Mode::Object, copies),
            (_, Mode::Place) => self.place(expr),
            (_, Mode::Copy { .. }) => {
                let place = self.place(expr);
                self.read_argument(expr, place, mode)
            }
        }
    }

    fn read_argument(&mut self, expr: ExprId, place: Place, mode: Mode) -> Place {
        if mode == (Mode::Copy { may_share: true }) && self.is_shared_not_copied(&place) {
            return place;
        }
        Place::value(self.at(self.program[expr].span, |this| this.load(&place)), place.ty)
    }

    /// A method's object, or an argument for a reference parameter.
    fn reference(&mut self, expr: ExprId, is_object: bool, copies: &mut Copies) -> Place {
        let place = self.place(expr);
        self.borrow(&place, copies);
        let is_import = self.is_import(copies.callee);
        let space = place.pointer().map(|pointer| self.space(pointer));
        let is_usable = match place.location {
            Location::Memory(_) => !(is_object && is_import) || space == Some(Space::Local),
            Location::Bound(_) | Location::Varyings(_) => !is_import,
            Location::Value(value) => self.b.type_of(value) == hilsa_ir::TypeId::HANDLE,
            _ => false,
        };
        let mut passed = place.clone();
        if !is_usable {
            let value = self.load(&place);
            passed = self.temporary(place.ty);
            self.store(&passed, value);
        }
        // The callee knows nothing of the markers, so they are added by storing the variable again.
        let is_marked = !place.markers.is_empty() && matches!(space, Some(Space::Local | Space::Private));
        let is_writable =
            self.program[expr].category == Category::Writable && !matches!(place.location, Location::Value(_));
        if is_writable && (is_marked || !is_usable) {
            copies.write_backs.push(WriteBack {
                temporary: passed.clone(),
                target: place,
                conversion: Conversion::Identity,
            });
        }
        passed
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
            if is_first && target.ty == expr.ty && self.passes_by_reference(place, target, copies.callee) {
                continue;
            }
            let temporary = self.temporary(expr.ty);
            let keeps_value = copies.callee.is_some() && self.cx.dialect.has(Legacy::OutputsKeepValue);
            if let Some(conversion) = copy_in.or_else(|| self.round_trip(target, expr.ty).filter(|_| keeps_value)) {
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

    /// How the value of an `out` argument gets into a parameter of type `ty`, if it comes back from there as it was.
    fn round_trip(&self, target: &Place, ty: TypeId) -> Option<Conversion> {
        let shape = |ty: TypeId| ty.numeric().map(|numeric| numeric.shape);
        let is_readable = match target.location {
            Location::Memory(pointer) | Location::Components { pointer, .. } => self.space(pointer) != Space::Output,
            Location::Varyings(_) | Location::Bound(_) => false,
            _ => true,
        };
        let conversion = if target.ty == ty { Conversion::Identity } else { Conversion::Leading };
        (is_readable && shape(target.ty) == shape(ty)).then_some(conversion)
    }

    fn copy_out(&mut self, copies: Copies) {
        for WriteBack { temporary, target, conversion } in copies.write_backs {
            let value = self.load(&temporary);
            let value = self.convert(value, temporary.ty, target.ty, conversion);
            self.store(&target, value);
        }
    }
}
