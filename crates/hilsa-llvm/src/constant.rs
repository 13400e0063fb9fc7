//! Constants, and the variables that lie outside functions.

use hilsa_core::{Number, Scalar};
use hilsa_ir::{ConstId, Constant, GlobalId, Space, Type};

use crate::text::{Operand, commas, identifier};
use crate::{Printer, Ty};

pub fn number(number: Number) -> Operand {
    let scalar = number.scalar();
    let text = match scalar {
        Scalar::Bool => number.is_true().to_string(),
        Scalar::F16 => format!("0xH{:04X}", number.bits()),
        _ if scalar.is_float() => float(number.to_f64()),
        _ => Number::from_bits(scalar.to_signed(), number.bits()).to_i64().to_string(),
    };
    Operand::new(Ty::scalar(scalar), text)
}

/// LLVM takes a decimal only if it is exact, and otherwise the bits of a `double`.
fn float(value: f64) -> String {
    let is_short = value.abs() < 1e9 && (value * 1024.0).fract() == 0.0;
    if is_short { format!("{value:?}") } else { format!("0x{:016X}", value.to_bits()) }
}

impl Printer<'_> {
    pub(crate) fn constant(&mut self, id: ConstId) -> Operand {
        let pool = &self.module.pool;
        let ty = self.ty(pool.constant_type(id));
        match pool.constant(id) {
            Constant::Scalar(value) => number(*value),
            Constant::Zero => Operand::new(ty, "zeroinitializer"),
            Constant::Undef => Operand::new(ty, "undef"),
            Constant::Composite(parts) => {
                let parts = commas(parts.iter().map(|&part| self.constant(part)));
                let text = match pool.ty(pool.constant_type(id)) {
                    Type::Vector(..) => format!("<{parts}>"),
                    Type::Struct(_) => format!("{{ {parts} }}"),
                    _ => format!("[{parts}]"),
                };
                Operand::new(ty, text)
            }
        }
    }

    /// Adds `@name = rest`, and returns the pointer to it.
    pub(crate) fn add_global(&mut self, wanted: &str, pointer: Ty, rest: &str) -> Operand {
        let name = identifier('@', &self.global_names.fresh(wanted));
        self.global_lines.push(format!("{name} = {rest}"));
        Operand::new(pointer, name)
    }

    pub(crate) fn global(&mut self, id: GlobalId) -> Operand {
        if let Some(known) = self.globals.get(&id) {
            return known.clone();
        }
        let global = &self.module.pool.globals[id];
        let value = match global.initializer {
            Some(value) => self.constant(value),
            None => Operand::new(self.ty(global.ty), "undef"),
        };
        let (pointer, kind) = match global.space {
            Space::Shared => (Ty::pointer(Space::Shared), "addrspace(3) global"),
            Space::Constant => (Ty::Pointer(0), "constant"),
            _ => (Ty::Pointer(0), "global"),
        };
        let pointer = self.add_global(
            &crate::resource::internal_name(&global.name),
            pointer,
            &format!("internal {kind} {value}"),
        );
        self.globals.entry(id).or_insert(pointer).clone()
    }
}
