//! Runs the files under `tests/passes`, each through the one pass that names its folder. docs/testing.md describes them.

use std::fs;
use std::path::Path;

use hilsa_core::{Diagnostics, Reported};
use hilsa_ir::{FunctionId, Module, RegionKind, verify_module};
use hilsa_ir_parser::{Error, parse};
use hilsa_testkit::{Result, expect_file};

use crate::Options;

const MARKER: &str = "; AFTER\n";

/// A root function to be changed in place.
struct Case<'a> {
    module: &'a mut Module,
    root: FunctionId,
    diagnostics: &'a mut Diagnostics,
}

type Pass = fn(Case) -> std::result::Result<(), Reported>;

fn run_folder(name: &str, pass: Pass) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes").join(name);
    let paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{} has no tests", folder.display());
    let failure = |path: &_| run_file(path, pass).err().map(|error| format!("{}: {error}\n", path.display()));
    let failures: String = paths.iter().map(|path| path.as_path()).filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

fn run_file(path: &Path, pass: Pass) -> Result {
    let text = fs::read_to_string(path)?;
    let before = text.split_once(MARKER).map_or(&*text, |(before, _)| before);
    let (mut module, mut diagnostics) = (parse(before)?, Diagnostics::default());
    verify_module(&module).map_err(|fault| Error::new(before, fault.span, fault.reason))?;
    let original = module.to_string();
    let mut roots = module.roots().into_iter();
    let outcome = roots.try_for_each(|root| pass(Case { module: &mut module, root, diagnostics: &mut diagnostics }));
    let mut after = String::new();
    for diagnostic in diagnostics.into_vec() {
        after += &format!("; {}\n", Error::new(before, diagnostic.span, diagnostic.message));
    }
    if outcome.is_err() {
        after += "; failed\n";
    } else {
        verify_module(&module).map_err(|fault| format!("after the pass: {fault}"))?;
        let printed = module.to_string();
        after += if printed == original { "; unchanged\n" } else { &printed };
    }
    expect_file(path, &format!("{}\n\n{MARKER}{after}", before.trim_end()))
}

/// Each row is a folder, and what is done to the roots of its files.
macro_rules! passes {
    ($($name:ident: $pass:expr;)+) => {$(
        #[test]
        fn $name() {
            run_folder(stringify!($name), $pass);
        }
    )+};
}

passes! {
    inline: |Case { module, root, diagnostics }| {
        let calls = crate::inline::CallGraph::new(module, diagnostics)?;
        module.functions[root] = crate::inline::inline_calls(module, &calls, root);
        Ok(())
    };
    unwritten: |Case { module, root, diagnostics }| {
        crate::unwritten::check(&module.pool, &module.functions[root], diagnostics);
        Ok(())
    };
    promote: |case| run_promotion(case, None);
    unroll: |case| run_promotion(case, Some(Options::default()));
    dead_code: |Case { module, root, .. }| {
        crate::dead_code::remove(&module.pool, &mut module.functions[root]);
        Ok(())
    };
    bounds: |Case { module, root, diagnostics }| crate::bounds::check(&module.pool, &module.functions[root], diagnostics);
    markers: |Case { module, root, .. }| {
        crate::markers::turn_into_flags(&mut module.functions[root], false);
        Ok(())
    };
    nest: |Case { module, root, .. }| {
        crate::nest::nest_early_exits(&mut module.functions[root]);
        Ok(())
    };
    interpolation: |Case { module, root, diagnostics }| {
        let traced = crate::interpolation::find_inputs(&mut module.pool, &module.functions[root], diagnostics)?;
        traced.into_iter().for_each(|function| module.functions[root] = function);
        Ok(())
    };
    aggregates: |Case { module, root, .. }| {
        let split = crate::aggregates::dissolve(&mut module.pool, &module.functions[root], &mut Default::default());
        split.into_iter().for_each(|function| module.functions[root] = function);
        Ok(())
    };
    handles: |Case { module, root, diagnostics }| {
        let resolved = crate::handles::resolve(&mut module.pool, &module.functions[root], diagnostics)?;
        resolved.into_iter().for_each(|function| module.functions[root] = function);
        Ok(())
    };
    // The builder alone, with all of its rules.
    fold: |Case { module, root, .. }| {
        module.functions[root] = hilsa_ir::rewrite(&mut module.pool, &module.functions[root], true, &mut crate::Copy);
        crate::dead_code::remove(&module.pool, &mut module.functions[root]);
        Ok(())
    };
    reassociate: |Case { module, root, .. }| {
        crate::reassociate::regroup_products(&mut module.pool, &mut module.functions[root]);
        Ok(())
    };
    thread: |Case { module, root, .. }| {
        crate::thread::thread_jumps(&module.pool, &mut module.functions[root]);
        Ok(())
    };
    hoist: |Case { module, root, .. }| {
        crate::hoist_invariants(&module.pool, &mut module.functions[root]);
        Ok(())
    };
    ray_queries: |Case { module, root, .. }| {
        crate::share_ray_queries(&module.pool, &mut module.functions[root]);
        Ok(())
    };
    // Here an exit may cross any region but a loop.
    exits: |Case { module, root, .. }| {
        crate::relay_exits(&mut module.pool, &mut module.functions[root], &|function, region, _| {
            !matches!(function.regions[region].kind, RegionKind::Loop { .. })
        });
        Ok(())
    };
}

/// Unrolling is part of promotion, from its second round on.
fn run_promotion(
    Case { module, root, diagnostics }: Case,
    unrolling: Option<Options>,
) -> std::result::Result<(), Reported> {
    let function = &module.functions[root];
    let unroller = unrolling.map(|options| crate::unroll::Unroller::new(function, &options));
    let outcome = crate::promote::run(&mut module.pool, function, unrolling.is_some(), unroller, diagnostics)?;
    module.functions[root] = outcome.function;
    Ok(())
}
