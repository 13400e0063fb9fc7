//! Legalises each function that the output defines, and studies the results.

use std::collections::BTreeSet;

use hilsa_core::{Code, Diagnostic, Diagnostics, Dialect, Reported};
use hilsa_interface::{Interface, StageSettings};
use hilsa_ir::{Function, FunctionId, Module, Op};
use rustc_hash::FxHashSet;

use crate::Options;
use crate::analysis::{self, Dependencies, Facts};
use crate::legalize::{self, Context, Position, Variables};
use crate::program::{Entry, Program, Unit, UnitKind};
use crate::reconvergence;
use crate::resources::ResourceTable;
use crate::signature::Signatures;

/// A function to be defined under a name.
struct Root {
    id: FunctionId,
    symbol: Box<str>,
    kind: UnitKind,
}

pub(crate) fn prepare<'a>(
    mut module: Module,
    interface: &'a Interface,
    dialect: Dialect,
    options: &'a Options,
    diagnostics: &mut Diagnostics,
) -> Result<Program<'a>, Reported> {
    let (fast_math, variables) = (!options.disable_optimizations, Variables::default());
    let mut context = Context {
        interface,
        dialect,
        fast_math,
        variables,
        constants_read: BTreeSet::new(),
        record_types: Default::default(),
        errors: Vec::new(),
    };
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
    let units = roots.into_iter().map(|root| legalize_root(&mut module, &mut context, &entries, root)).collect();
    report(&mut context.errors, diagnostics)?;

    module.release_bodies();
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
    for unit in &mut program.units {
        reconvergence::keep_merge_points(&mut program.pool, &mut unit.function);
    }
    Ok(program)
}

fn roots(module: &Module, interface: &Interface) -> Vec<Root> {
    let mut roots = Vec::new();
    let mut add = |id, symbol: &str, kind| roots.push(Root { id, symbol: symbol.into(), kind });
    for (position, entry) in module.entries.iter().enumerate() {
        let point = &interface[entry.id];
        add(entry.function, &point.symbol, UnitKind::Main(position));
        if let (Some(id), StageSettings::Hull(hull)) = (entry.patch_constants, &point.settings) {
            add(id, &hull.patch_constant_symbol, UnitKind::PatchConstants(position));
        }
    }
    module.exports.iter().for_each(|export| add(export.function, &export.symbol, UnitKind::Export));
    roots
}

/// Checks the signatures of a root and of the imports that it calls.
fn check_boundaries(module: &Module, root: &Function, errors: &mut Vec<Diagnostic>) {
    let mut check = |function: &Function| {
        if function.passes_opaque(&module.pool) {
            let message = "a resource or a ray query cannot be passed between libraries";
            errors.push(Diagnostic::error(Code::InvalidExport, function.span, message));
        }
    };
    check(root);
    if !root.may_have(|op| matches!(op, Op::Call(_))) {
        return;
    }
    root.visit_insts(root.body, &mut |value| {
        if let Op::Call(import) = root[value].op {
            check(&module.functions[import]);
        }
    });
}

fn legalize_root(module: &mut Module, context: &mut Context, entries: &[Entry], root: Root) -> Unit {
    let (Root { id, symbol, kind }, pool) = (root, &mut module.pool);
    let (function, entry) = (&module.functions[id], kind.entry().map(|entry| &entries[entry]));
    let records =
        entry.map(|entry| legalize::record_types(pool, context.interface, entry.point, function)).unwrap_or_default();
    let position = Position { entry, is_patch_constants: matches!(kind, UnitKind::PatchConstants(_)) };
    let function = legalize::legalize(context, pool, function, position);
    Unit { symbol, function, kind, records, facts: Facts::default() }
}

/// Fills in what depends on the code: each function's facts, the use of signatures, and the table of resources.
fn study(program: &mut Program) {
    let mut entries = std::mem::take(&mut program.entries);
    for position in 0..program.units.len() {
        let unit = &program.units[position];
        let mut entry = unit.kind.entry().map(|entry| &mut entries[entry]);
        let facts = Facts::gather(program, unit, entry.as_deref_mut());
        if let Some(entry) = entry.filter(|entry| !program.is_library() && entry.signatures.has_outputs()) {
            entry.dependencies.trace(&program.pool, &unit.function, &entry.signatures);
        }
        program.units[position].facts = facts;
    }
    program.entries = entries;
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
