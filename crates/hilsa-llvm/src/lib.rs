//! Prints an optimised shader as LLVM 22 IR, in the form that Clang gives HLSL for DirectX.
//!
//! Resources are `dx.*` handles in named globals, constants are globals in address space 2, and operations are
//! LLVM's instructions and intrinsics. One that LLVM lacks is a call to a declared function named `hlsl.*`.

mod body;
mod constant;
mod entry;
mod intrinsics;
mod layout;
mod resource;
mod root_signature;
mod text;
mod types;

use std::collections::BTreeMap;

use hilsa_core::Dialect;
use hilsa_interface::{Interface, LayoutId};
use hilsa_ir::{FunctionId, GlobalId, Module, StructId};
use hilsa_rootsig::RootSignature;
use rustc_hash::FxHashMap;

use text::{Names, Operand};
use types::Ty;

/// Vectors of three take no more room than their components, as in Direct3D's buffers.
const DATA_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-\
                           v48:16:16-v96:32:32-v192:64:64";

/// The text of the module. `root_signatures` has an item for each entry point of `interface`.
pub fn emit(
    mut module: Module,
    interface: &Interface,
    dialect: Dialect,
    root_signatures: &[Option<RootSignature>],
) -> String {
    for root in module.roots() {
        intrinsics::expand_missing(&mut module.pool, &mut module.functions[root]);
    }
    let mut printer = Printer::new(&module, interface);
    printer.name_roots();
    printer.declare_resources();
    printer.define_roots();
    printer.describe_root_signatures(root_signatures);
    printer.finish(dialect)
}

/// The parts of the text, each of which grows as the others need it.
struct Printer<'a> {
    module: &'a Module,
    interface: &'a Interface,

    type_lines: Vec<String>,
    global_lines: Vec<String>,
    definitions: Vec<String>,
    /// By name.
    declarations: BTreeMap<String, String>,
    nodes: Vec<String>,
    named_nodes: BTreeMap<&'static str, Vec<String>>,

    type_names: Names,
    global_names: Names,
    structs: FxHashMap<StructId, Ty>,
    layouts: FxHashMap<LayoutId, Ty>,
    classes: FxHashMap<(String, Ty), Ty>,
    resources: Vec<resource::Declared>,
    globals: FxHashMap<GlobalId, Operand>,
    varyings: FxHashMap<hilsa_core::VaryingId, Operand>,
    functions: FxHashMap<FunctionId, String>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, interface: &'a Interface) -> Self {
        Self {
            module,
            interface,
            type_lines: Vec::new(),
            global_lines: Vec::new(),
            definitions: Vec::new(),
            declarations: BTreeMap::new(),
            nodes: Vec::new(),
            named_nodes: BTreeMap::new(),
            type_names: Names::default(),
            global_names: Names::default(),
            structs: FxHashMap::default(),
            layouts: FxHashMap::default(),
            classes: FxHashMap::default(),
            resources: Vec::new(),
            globals: FxHashMap::default(),
            varyings: FxHashMap::default(),
            functions: FxHashMap::default(),
        }
    }

    /// Adds a metadata node, and returns how to refer to it.
    fn node(&mut self, items: impl IntoIterator<Item = String>) -> String {
        let name = format!("!{}", self.nodes.len());
        self.nodes.push(format!("{name} = !{{{}}}", text::commas(items)));
        name
    }

    fn add_to_named_node(&mut self, name: &'static str, items: impl IntoIterator<Item = String>) {
        let node = self.node(items);
        self.named_nodes.entry(name).or_default().push(node);
    }

    fn finish(self, dialect: Dialect) -> String {
        let (minor, stage) = (dialect.model.0, dialect.stage.map_or("library", |stage| stage.name()));
        let target = format!(
            "target datalayout = \"{DATA_LAYOUT}\"\ntarget triple = \"dxilv1.{minor}-unknown-shadermodel6.{minor}-{stage}\""
        );
        let named = self.named_nodes.iter().map(|(name, nodes)| format!("!{name} = !{{{}}}", nodes.join(", ")));
        let sections = [
            target,
            self.type_lines.join("\n"),
            self.global_lines.join("\n"),
            self.definitions.join("\n\n"),
            self.declarations.into_values().collect::<Vec<_>>().join("\n"),
            named.chain(self.nodes).collect::<Vec<_>>().join("\n"),
        ];
        sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
    }
}
