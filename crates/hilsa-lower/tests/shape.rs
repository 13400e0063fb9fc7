//! The shape of lowered code, which running a shader cannot show: what is left out, shared or never copied.

use std::io;
use std::path::Path;
use std::sync::Arc;

use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Majorness, ShaderModel, Stage, Target};
use hilsa_ir::{BlockId, Function, Module, Op};
use hilsa_syntax::{FileSystem, Preprocessor, SourceFile};

struct NoFiles;

impl FileSystem for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Arc<SourceFile>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Lowers a compute shader that has a buffer `Out` and a thread index `id`.
fn lower(declarations: &str, body: &str) -> Module {
    let text = format!(
        "RWStructuredBuffer<uint> Out; {declarations} [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) {{ {body} }}"
    );
    let dialect = Dialect {
        target: Target::Dxil,
        stage: Some(Stage::Compute),
        model: ShaderModel::LATEST,
        version: LanguageVersion::V2021,
        native_16bit: false,
        majorness: Majorness::Column,
    };
    let (path, syntax, sink) = (Path::new("test.hlsl"), Default::default(), &mut Diagnostics::default());
    let file = Arc::new(SourceFile::new(path.into(), text.into_bytes()));
    let mut preprocessor = Preprocessor::new(path, file, &NoFiles, &syntax, dialect);
    let mut program = hilsa_sema::check(&mut preprocessor, dialect, &Default::default(), sink).expect("it is valid");
    let roots = hilsa_sema::RootOptions { entry: "main".into(), ..Default::default() };
    hilsa_sema::select_roots(&mut program, dialect, &roots, sink).expect("it has an entry point");
    let description =
        hilsa_describe::describe(&program, dialect, &Default::default(), None, sink).expect("so is its interface");
    let module =
        hilsa_lower::lower(&program, description, dialect, Default::default(), sink).expect("it can be lowered").module;
    for function in module.functions.values() {
        assert_eq!(hilsa_ir::verify(&module.pool, function), Ok(()));
    }
    module
}

fn instances(module: &Module, name: &str) -> usize {
    module.functions.values().iter().filter(|function| &*function.name == name).count()
}

fn count(module: &Module, is_wanted: impl Fn(Op) -> bool) -> usize {
    let mut found = 0;
    for function in module.functions.values() {
        function.visit_insts(function.body, &mut |value| found += usize::from(is_wanted(function[value].op)));
    }
    found
}

fn locals(module: &Module) -> usize {
    count(module, |op| matches!(op, Op::Local(_)))
}

fn depth(function: &Function, block: BlockId) -> usize {
    let inner = function.blocks[block].insts.iter().flat_map(|&value| match function[value].op {
        Op::Region(region) => function.regions[region].blocks(),
        _ => Default::default(),
    });
    inner.map(|inner| 1 + depth(function, inner)).max().unwrap_or(0)
}

#[test]
fn only_what_is_reached_is_lowered() {
    let declarations = "static uint Used, Unused; uint live() { return ++Used; } uint dead() { return ++Unused; }";
    let module = lower(declarations, "Out[id] = live(); if (false) dead();");
    assert_eq!((instances(&module, "live"), instances(&module, "dead")), (1, 0));
    assert_eq!(module.pool.globals.values().iter().map(|global| &*global.name).collect::<Vec<_>>(), ["Used"]);
}

#[test]
fn what_never_changes_takes_no_memory() {
    let module = lower("static uint Table[] = {1, 2, 3};", "uint pair[] = {id, Table[id]}; Out[id] = pair[Out[0]];");
    assert_eq!((locals(&module), module.pool.globals.len()), (0, 0));
}

#[test]
fn an_output_is_copied_only_if_the_callee_could_tell() {
    let declarations = "static uint Kept; void swap(inout uint a, inout uint b) { uint old = a; a = b; b = old; }";
    let temporaries = |call: &str| locals(&lower(declarations, &format!("uint x = 1, y = 2; y++; swap({call});"))) - 2;
    assert_eq!([temporaries("x, y"), temporaries("x, x"), temporaries("x, Kept")], [0, 1, 1]);
}

#[test]
fn a_function_is_lowered_once_for_each_array_of_resources() {
    let declarations = "Buffer<uint> A[9000], B[9000]; uint read(Buffer<uint> all[9000], uint i) { return all[i][0]; }";
    let module = lower(declarations, "Out[id] = read(A, id) + read(A, 1) + read(B, id);");
    assert_eq!(instances(&module, "read"), 2);
    assert_eq!(count(&module, |op| matches!(op, Op::Handle(_))), 3);
}

#[test]
fn a_long_array_is_filled_and_converted_by_loops() {
    let module = lower("", "uint a[9000] = (uint[9000])id; float b[9000] = (float[9000])a; Out[id] = b[id];");
    assert!(count(&module, |_| true) < 60);
}

#[test]
fn a_long_chain_does_not_nest() {
    let arms: String = (0..500).map(|arm| format!("if (id == {arm}) Out[{arm}] = 1; else ")).collect();
    let module = lower("", &format!("{arms} Out[0] = 2;"));
    assert_eq!(module.functions.values().iter().map(|function| depth(function, function.body)).max(), Some(2));
}

#[test]
fn falling_through_copies_no_case() {
    let cases: String = (0..50).map(|label| format!("case {label}: Out[{label}] = id; ")).collect();
    assert_eq!(count(&lower("", &format!("switch (id) {{ {cases} }}")), |op| op == Op::Store), 50);
}
