//! What a debugger must show where a program emits a value, in the notation of docs/testing.md.

use super::Machine;
use crate::number::{ONE, Scalar};
use crate::program::{Expr, Storage};
use crate::types::Type;

fn watch(name: &str, ty: &Type, leaves: &[i128]) -> String {
    let spell = |(scalar, &leaf): (Scalar, &i128)| match scalar.is_float() {
        true => format!("{:?}", leaf as f64 / ONE as f64),
        false => (leaf as i64).to_string(),
    };
    format!(" {name}={}", ty.leaves().into_iter().zip(leaves).map(spell).collect::<Vec<_>>().join(","))
}

impl Machine<'_> {
    pub(super) fn watch(&mut self, emitted: &Expr) {
        let (Some(watches), store, frame) = (&mut self.watches, &mut self.store, &self.frame) else { return };
        let mut text = String::new();
        for &id in &frame.variables {
            text += &watch(&format!("v{id}"), &self.program.variables[id].ty, store.leaves(id, 0));
        }
        if let (Some(ty), Some(object)) = (&frame.this, frame.object.first()) {
            let whole = store.leaves(object.variable, 0);
            text += &watch("this", ty, &object.leaves.iter().map(|&leaf| whole[leaf]).collect::<Vec<_>>());
        }
        // A callee may write to a static that is lent to it, or to a copy. One that never changes is no variable.
        for (id, variable) in self.program.variables.iter().enumerate().filter(|_| !frame.is_call) {
            if matches!(variable.storage, Storage::Static { writable: true }) {
                text += &watch(&format!("v{id}?"), &variable.ty, store.leaves(id, 0));
            }
        }
        watches.entry(emitted).or_default().push(text);
    }
}
