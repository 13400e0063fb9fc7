//! Legalises each function that the output defines, and studies the results.

use std::collections::BTreeSet;

use hilsa_core::{Diagnostic, Diagnostics, Dialect, Reported};
use hilsa_interface::{Interface, StageSettings};
use hilsa_ir::{Function, FunctionId, Module, Op};
use rustc_hash::FxHashSet;

use crate::Options;
use crate::analysis::{self, Dependencies, Facts, ShaderFlags};
use crate::legalize::{self, Context, Position, Variables};
use crate::program::{Entry, Program, Unit};
use crate::resources::ResourceTable;
use crate::signature::{Side, Signatures};

/// A function to be defined under a name.
struct Root {
    id: FunctionId,
    symbol: Box<str>,
    entry: Option<usize>,
    is_patch_constants: bool,
}

pub(crate) fn prepare<'a>(
    mut module: Module,
    interface: &'a Interface,
    dialect: Dialect,
    options: &'a Options,
    diagnostics: &mut Diagnostics,
) -> Result<Program<'a>, Reported> {
    let (fast_math, variables) = (!options.disable_optimizations, Variables::default());
    let mut context =
        Context { interface, dialect, fast_math, variables, constants_read: BTreeSet::new(), errors: Vec::new() };
    let roots = roots(&module, interface);
    for root in &roots {
        context.variables.plan_globals(&module.pool, &module.functions[root.id]);
        check_boundaries(&module, &module.functions[root.id], &mut context.errors);
    }
    report(&mut context.errors, diagnostics)?;

    let new_entry = |entry: &hilsa_ir::Entry| Entry {
        point: &interface[entry.id],
        signatures: Signatures::new(interface, entry.id),
        dependencies: Dependencies::default(),
    };
    let entries: Vec<_> = module.entries.iter().map(new_entry).collect();
    let units = legalize_all(&mut module, &mut context, &entries, roots);
    report(&mut context.errors, diagnostics)?;

    let Module { mut pool, functions: mut imports, .. } = module;
    for import in imports.values_mut().iter_mut().filter(|function| function.is_import) {
        legalize::pass_aggregates_by_pointer(&mut pool, import);
    }
    let (resources, constants_read) = (ResourceTable::default(), context.constants_read);
    let mut program = Program { interface, dialect, options, pool, imports, units, entries, resources, constants_read };
    study(&mut program);
    analysis::check(&program, &mut context.errors);
    report(&mut context.errors, diagnostics)?;
    // Hull shaders may share their second phase.
    let mut symbols = FxHashSet::default();
    program.units.retain(|unit| symbols.insert(unit.symbol.clone()));
    Ok(program)
}

fn roots(module: &Module, interface: &Interface) -> Vec<Root> {
    let mut roots = Vec::new();
    for (position, entry) in module.entries.iter().enumerate() {
        let point = &interface[entry.id];
        roots.push(Root {
            id: entry.function,
            symbol: point.symbol.clone(),
            entry: Some(position),
            is_patch_constants: false,
        });
        if let (Some(id), StageSettings::Hull(hull)) = (entry.patch_constants, &point.settings) {
            roots.push(Root {
                id,
                symbol: hull.patch_constant_symbol.clone(),
                entry: Some(position),
                is_patch_constants: true,
            });
        }
    }
    let exports = module.exports.iter();
    roots.extend(exports.map(|it| Root {
        id: it.function,
        symbol: it.symbol.clone(),
        entry: None,
        is_patch_constants: false,
    }));
    roots
}

/// Checks the signatures of a root and of the imports that it calls.
fn check_boundaries(module: &Module, root: &Function, errors: &mut Vec<Diagnostic>) {
    let mut check = |function: &Function| {
        if legalize::passes_opaque(&module.pool, function) {
            errors
                .push(Diagnostic::error(function.span, "a resource or a ray query cannot be passed between libraries"));
        }
    };
    check(root);
    root.visit_insts(root.body, &mut |value| {
        if let Op::Call(import) = root[value].op {
            check(&module.functions[import]);
        }
    });
}

fn legalize_all(module: &mut Module, context: &mut Context, entries: &[Entry], roots: Vec<Root>) -> Vec<Unit> {
    let none = Signatures::default();
    let legalize = |Root { id, symbol, entry, is_patch_constants }| {
        let function = &module.functions[id];
        let records = match entry {
            Some(entry) => {
                legalize::record_types(&mut module.pool, context.interface, module.entries[entry].id, function)
            }
            None => Vec::new(),
        };
        let (stage, signatures) =
            entry.map_or((None, &none), |it| (Some(entries[it].point.stage), &entries[it].signatures));
        let function =
            legalize::legalize(context, &mut module.pool, function, Position { stage, is_patch_constants, signatures });
        Unit { symbol, function, entry, is_patch_constants, records, facts: Facts::default() }
    };
    roots.into_iter().map(legalize).collect()
}

fn study(program: &mut Program) {
    for position in 0..program.units.len() {
        let entry = program.units[position].entry;
        let mut signatures = entry.map(|it| std::mem::take(&mut program.entries[it].signatures)).unwrap_or_default();
        program.units[position].facts = Facts::gather(program, &program.units[position], &mut signatures);
        let Some(entry) = entry.map(|it| &mut program.entries[it]) else { continue };
        let unit = &mut program.units[position];
        let has_outputs = Side::ALL[1..].iter().any(|&side| !signatures.list(side).is_empty());
        if has_outputs && program.dialect.stage.is_some() {
            entry.dependencies.trace(&program.pool, &unit.function, &signatures);
        }
        entry.signatures = signatures;
        unit.facts.flags |= ShaderFlags::of_entry(entry).when(!unit.is_patch_constants);
    }
    program.resources = ResourceTable::new(program.interface, &program.units);
}

/// Reports each error once, though every lane and every inlined copy of an operation has given it.
fn report(errors: &mut Vec<Diagnostic>, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
    let mut seen = FxHashSet::default();
    for error in errors.drain(..).filter(|error| seen.insert((error.span, error.message.clone()))) {
        diagnostics.fail(error);
    }
    diagnostics.check()
}
