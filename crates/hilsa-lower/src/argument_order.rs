//! Where the order in which arguments are evaluated can be observed.

use hilsa_core::Diagnostic;
use hilsa_sema::{ExprId, ExprKind};

use crate::ARGUMENT_ORDER;
use crate::accesses::{Accesses, Variable, changes_first_operand};
use crate::context::Lowerer;

impl Lowerer<'_, '_> {
    /// Whether there are several arguments, of which one may have an effect.
    pub fn may_interfere(&self, arguments: &[ExprId]) -> bool {
        let program = self.program;
        let may_have_effect = |id: ExprId| match program[id].kind {
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Call(..) | ExprKind::Output { .. } => true,
            ExprKind::Builtin(call, _) => changes_first_operand(call.lowering()),
            _ => false,
        };
        arguments.len() > 1 && program.expressions_under(arguments.iter().copied()).any(may_have_effect)
    }

    pub fn warn_of_order(&mut self, arguments: &[ExprId]) {
        let program = self.program;
        let mut earlier = Accesses::default();
        for &argument in arguments.iter().filter(|_| arguments.len() > 1) {
            // An output is written after the call, whatever the order.
            let evaluated = match program[argument].kind {
                ExprKind::Output { place, .. } => place,
                _ => argument,
            };
            let own = self.cx.accesses_in(vec![evaluated]);
            if let Some(variable) = own.conflict(&earlier) {
                let name = match variable {
                    Variable::Local(local) => program[local].name.to_string(),
                    Variable::Global(global) => program[global].name.to_string(),
                    Variable::This => "this".into(),
                };
                let message = format!("one argument changes `{name}` and another uses it, so their order matters");
                let help = "DXIL evaluates arguments from the right and SPIR-V from the left; compute one beforehand";
                let warning = Diagnostic::warning(ARGUMENT_ORDER, program[argument].span, message);
                return self.cx.diagnostics.report(warning.help(help));
            }
            earlier.absorb(own);
        }
    }
}
