//! Calls between functions. A caller and its callee may lay out what a pointer leads to in different ways, and then
//! it goes through a copy.

use hilsa_bitcode as ll;
use hilsa_core::Code;
use hilsa_ir::{Builder, FunctionId, Op, Type, TypeId, Value, Values};

use super::Raiser;
use super::scalars::{Pointer, assemble, have_types, scalar_types, take_apart};
use crate::link::fault::{Fault, Result};
use crate::link::library::MatrixSize;
use crate::link::symbols::{Linker, Symbol};
use crate::symbol::unmangled;

enum Argument {
    Scalars(Values),
    /// With the type that the caller sees there, and the size of its matrices if they are column-major.
    Pointer(Pointer, TypeId, Option<MatrixSize>),
}

impl Raiser<'_, '_, '_> {
    pub(super) fn call(&mut self, callee: ll::FunctionId, args: &[ll::Value], result: ll::TypeId) -> Result<Values> {
        let (name, declared) = (self.library.symbol(callee), Symbol { function: callee, ..self.symbol });
        if name.starts_with("dx.op.") {
            return self.operation(name, args, result);
        }
        if name.starts_with("llvm.lifetime.") {
            return Ok(Values::new());
        }
        if name.starts_with("llvm.") || name.starts_with("dx.") {
            return Err(Fault::unsupported(format!("a call of `{name}`")));
        }
        let mut arguments = Vec::new();
        for (position, &arg) in args.iter().enumerate() {
            let ty = self.ty(self.type_of(arg))?;
            arguments.push(match self.b.pool.ty(ty) {
                Type::Pointer(_, content) => Argument::Pointer(
                    self.pointer_argument(arg, content)?,
                    content,
                    self.library.column_major_param(callee, position),
                ),
                _ => Argument::Scalars(self.scalars(arg)?),
            });
        }
        let definition = self.linker.definition(declared);
        let id = match definition {
            Some(definition) => self.linker.declare(self.b.pool, definition)?,
            None => self.linker.import(self.b.pool, declared)?,
        };
        let types = self.scalar_types(result)?;
        let scalars = invoke(self.linker, &mut self.b, (id, definition), arguments)?;
        scalars.filter(|scalars| have_types(&self.b, scalars, &types)).ok_or_else(|| {
            let (caller, name) = (&self.library.name, unmangled(name));
            Fault::Error(Code::LinkConflict, format!("`{caller}` declares `{name}` with other types than it has"))
        })
    }
}

/// Ends a function by returning what `callee` makes of its parameters. Its own matrices are row-major.
pub(in crate::link) fn forward(linker: &mut Linker, b: &mut Builder, callee: Symbol) -> Result<()> {
    let argument = |position| {
        let param = b.param(position);
        Ok(match b.pool.ty(b.type_of(param)) {
            Type::Pointer(_, content) => Argument::Pointer(param.into(), content, None),
            _ => Argument::Scalars(scalar_types(b.pool, b.type_of(param)).map(|_| take_apart(b, param))?),
        })
    };
    let count = linker.libraries[callee.library].code.signature(callee.function).1.len() as u32;
    let arguments = (0..count).map(argument).collect::<Result<_>>()?;
    let id = linker.declare(b.pool, callee)?;
    let scalars = invoke(linker, b, (id, Some(callee)), arguments)?.ok_or(Fault::Damaged)?;
    let result = Some(b.function.result).filter(|&ty| ty != TypeId::VOID).map(|ty| assemble(b, ty, &scalars));
    b.return_(result.transpose()?);
    Ok(())
}

/// Gives the scalars of the result, or `None` if the arguments do not fit.
fn invoke(
    linker: &Linker,
    b: &mut Builder,
    (id, definition): (FunctionId, Option<Symbol>),
    arguments: Vec<Argument>,
) -> Result<Option<Values>> {
    let callee = &linker.functions[id];
    if arguments.len() != callee.params.len() {
        return Ok(None);
    }
    let (mut args, mut copies) = (Values::new(), Vec::new());
    for (position, (argument, &param)) in arguments.into_iter().zip(&callee.params).enumerate() {
        args.push(match (argument, b.pool.ty(param)) {
            (Argument::Pointer(pointer, content, order), Type::Pointer(_, wanted)) => {
                let wanted_order =
                    definition.and_then(|it| linker.libraries[it.library].column_major_param(it.function, position));
                if pointer.points_at(b, wanted) && content == wanted && order == wanted_order {
                    pointer.base
                } else if scalar_types(b.pool, content)? == scalar_types(b.pool, wanted)? {
                    let (original, copy) =
                        (Place { pointer, order }, Place { pointer: b.local(wanted).into(), order: wanted_order });
                    original.copy_to(b, copy, wanted)?;
                    copies.push((copy, original, wanted));
                    copy.pointer.base
                } else {
                    return Ok(None);
                }
            }
            (Argument::Scalars(_), Type::Pointer(..)) | (Argument::Pointer(..), _) => return Ok(None),
            (Argument::Scalars(scalars), _) if !have_types(b, &scalars, &scalar_types(b.pool, param)?) => {
                return Ok(None);
            }
            (Argument::Scalars(scalars), _) => assemble(b, param, &scalars)?,
        });
    }
    scalar_types(b.pool, callee.result)?;
    let result = b.emit(Op::Call(id), callee.result, &args);
    for (copy, original, ty) in copies {
        if !b.pool.pointee(b.type_of(original.pointer.base)).0.is_read_only() {
            copy.copy_to(b, original, ty)?;
        }
    }
    Ok(Some(take_apart(b, result)))
}

#[derive(Clone, Copy)]
struct Place {
    pointer: Pointer,
    /// The size of its matrices, if they are column-major.
    order: Option<MatrixSize>,
}

impl Place {
    /// Where the scalar lies that is at `position` when matrices are counted row by row.
    fn locate(self, position: usize) -> usize {
        let Some(MatrixSize { rows, columns }) = self.order else { return position };
        let within = position % (rows * columns) as usize;
        position - within + within % columns as usize * rows as usize + within / columns as usize
    }

    fn copy_to(self, b: &mut Builder, target: Self, ty: TypeId) -> Result<()> {
        let types = scalar_types(b.pool, ty)?;
        let loaded = self.pointer.load(b, &types)?;
        let mut arranged: Vec<Value> = loaded.to_vec();
        for position in 0..loaded.len() {
            let (from, to) = (loaded.get(self.locate(position)), arranged.get_mut(target.locate(position)));
            *to.ok_or(Fault::Damaged)? = *from.ok_or(Fault::Damaged)?;
        }
        target.pointer.store(b, &arranged)
    }
}
