//! Tests debug information: wherever a program emits a value, a debugger must show its variables as they are.

use std::collections::BTreeMap;

use hilsa_testkit::{Compiler, Execution, Result, Verdict, take_watch_counts};

use crate::campaign::report;
use crate::evaluate::{Watches, run_watching};
use crate::layout::Convention;
use crate::number::Scalar;
use crate::program::{Expr, ExprKind, Kind, Program, Stmt, Storage};
use crate::types::Type;
use crate::{Seed, print};

/// The execution test of a program of one thread, with the values of its variables.
pub fn debugger_test(number: u64) -> String {
    let mut program = Seed { kind: Kind::Single, number }.program();
    use_all_memory(&mut program);
    let Ok(outcome) = run_watching(&program, Some(Watches::new())) else { panic!("the program is well-defined") };
    format!("// DEBUGGER:\n{}", print::print(&program, &outcome, Convention::DIRECT3D))
}

/// Reads each resource in a branch that never runs. A variable may be unavailable if it comes from one that is unused.
fn use_all_memory(program: &mut Program) {
    let is_memory = |storage| matches!(storage, Storage::Shared | Storage::Constants { .. } | Storage::Buffer { .. });
    let all = program.variables.iter().enumerate().filter(|(_, it)| is_memory(it.storage) && !it.is_alias);
    let then =
        all.map(|(id, it)| Stmt::Emit(first_leaf(Expr::new(ExprKind::Variable(id), it.ty.clone(), [])))).collect();
    let condition = Expr::new(ExprKind::Thread, Type::UINT, []).cast(Type::BOOL);
    let main = program.functions.last_mut().expect("there is an entry point");
    main.body.insert(0, Stmt::If { attribute: "", condition, then, otherwise: Vec::new() });
}

fn first_leaf(whole: Expr) -> Expr {
    match (&whole.ty, whole.ty.elements()) {
        (Type::Struct(definition), _) => {
            first_leaf(Expr::new(ExprKind::Field(0), definition.all_fields()[0].ty.clone(), [whole]))
        }
        (_, Some((element, _))) => {
            first_leaf(Expr::new(ExprKind::Index, element, [whole, Expr::literal(Scalar::UINT, 0)]))
        }
        _ => whole.cast(Type::UINT),
    }
}

/// Describes each build of these programs that a debugger gets wrong, and prints how much it could show.
pub fn debugger_failures(compiler: Compiler, numbers: impl Iterator<Item = u64>) -> Result<Vec<String>> {
    let (mut failures, mut counts) = (Vec::new(), BTreeMap::<String, [usize; 2]>::new());
    for number in numbers {
        let mut execution = Execution::of_text(debugger_test(number))?;
        for build in execution.builds()? {
            if let Verdict::Failed(stage, message) = execution.judge(compiler, &build, build.debugging())? {
                failures.push(format!("single {number}: {build} {stage}:\n{message}"));
                report(&failures[failures.len() - 1]);
            }
            let (total, [shown, unavailable]) = (counts.entry(build.to_string()).or_default(), take_watch_counts());
            *total = [total[0] + shown, total[1] + unavailable];
        }
    }
    for (build, [shown, unavailable]) in counts {
        report(format_args!("{build}: {shown} scalars shown, {unavailable} unavailable"));
        // Showing nothing would never be stale.
        failures.extend((shown < unavailable).then(|| format!("{build} shows less than half")));
    }
    Ok(failures)
}
