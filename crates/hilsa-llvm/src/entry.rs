//! The functions of the module: entry points with their attributes, exports, and the one that makes the handles.

use hilsa_interface::EntryPoint;
use hilsa_ir::FunctionId;

use crate::body::Body;
use crate::text::{commas, identifier};
use crate::{Printer, Ty};

const INITIALIZER: &str = "@hlsl.init.resources";

fn attributes(entry: &EntryPoint) -> String {
    let mut text = format!(" \"hlsl.shader\"=\"{}\"", entry.stage);
    if let Some([x, y, z]) = entry.threads {
        text += &format!(" \"hlsl.numthreads\"=\"{x},{y},{z}\"");
    }
    if let Some(size) = entry.wave_size {
        let (max, preferred) = (size.max.unwrap_or(0), size.preferred.unwrap_or(0));
        text += &format!(" \"hlsl.wavesize\"=\"{},{max},{preferred}\"", size.min);
    }
    text
}

impl Printer<'_> {
    /// Gives the roots their names before a global can take one.
    pub(crate) fn name_roots(&mut self) {
        let (module, interface) = (self.module, self.interface);
        let entries = module.entries.iter().map(|entry| (entry.function, &interface[entry.id].name));
        let exports = module.exports.iter().map(|export| (export.function, &export.symbol));
        let others = module.roots().into_iter().map(|root| (root, &module.functions[root].name));
        for (function, name) in entries.chain(exports).chain(others) {
            self.function_name(function, name);
        }
    }

    pub(crate) fn function_name(&mut self, function: FunctionId, wanted: &str) -> String {
        // A leading 1 only tells DXC's LLVM not to decorate the name.
        let fresh = || identifier('@', &self.global_names.fresh(wanted.trim_start_matches('\x01')));
        self.functions.entry(function).or_insert_with(fresh).clone()
    }

    pub(crate) fn define_roots(&mut self) {
        let module = self.module;
        let has_handles = self.define_initializer();
        for root in module.roots() {
            let function = &module.functions[root];
            let entry = module.entries.iter().find(|entry| entry.function == root);
            let is_export = module.exports.iter().any(|export| export.function == root);
            let mut body = Body::new(self);
            if has_handles && !is_export {
                body.line(format!("call void {INITIALIZER}()"));
            }
            body.function(function);
            let body = body.finish();
            let params =
                commas(function.params.iter().enumerate().map(|(index, &ty)| format!("{} %p{index}", self.ty(ty))));
            let attributes = entry.map(|entry| attributes(&self.interface[entry.id])).unwrap_or_default();
            let (result, name) = (self.ty(function.result), &self.functions[&root]);
            self.definitions.push(format!("define {result} {name}({params}) convergent{attributes} {{\n{body}}}"));
        }
        if has_handles && !module.exports.is_empty() {
            let ty = Ty::Struct { packed: false, fields: [Ty::I32, Ty::Pointer(0), Ty::Pointer(0)].into() };
            let list = format!("[1 x {ty}] [{ty} {{ i32 65535, ptr {INITIALIZER}, ptr null }}]");
            self.global_lines.push(format!("@llvm.global_ctors = appending global {list}"));
        }
    }

    /// Returns whether there is any handle to make.
    fn define_initializer(&mut self) -> bool {
        if self.resources.iter().all(|declared| declared.global.is_none()) {
            return false;
        }
        let mut body = Body::new(self);
        body.initialize_resources();
        let body = body.finish();
        self.definitions.push(format!("define internal void {INITIALIZER}() alwaysinline {{\n{body}}}"));
        true
    }
}
