//! Checks what [`optimize`](crate::optimize) promises the back ends. Debug builds do so for every root.

use hilsa_core::SideTable;
use hilsa_ir::debug::Detail;
use hilsa_ir::{Effect, Function, Inst, Malformed, Module, Op, Space, Type, TypeId, Value};

use crate::interpolation::interpolates;

/// Needs a function that has been verified.
pub(crate) fn check(module: &Module, function: &Function) -> Result<(), Malformed> {
    let passes_opaque = |function: &Function| function.passes_opaque(&module.pool);
    let imports_opaque = |op| matches!(op, Op::Call(callee) if passes_opaque(&module.functions[callee]));
    if passes_opaque(function) || function.may_have(imports_opaque) {
        return Ok(());
    }
    let (mut is_used, mut values) = (SideTable::new(&function.insts, false), Vec::new());
    function.visit_blocks(function.body, &mut |block| {
        let block = &function.blocks[block];
        let operands = block.insts.iter().flat_map(|&value| function.args(value)).chain(&block.exit.values);
        values.extend(
            operands.filter(|&&operand| {
                !std::mem::replace(&mut is_used[operand], true) && function[operand].op.is_floating()
            }),
        );
        for &value in &block.insts {
            values.push(value);
            if let Op::Region(id) = function[value].op {
                values.extend(function.regions[id].params().iter().chain(&function.regions[id].results));
            }
        }
    });
    if module.pool.debug.detail == Detail::Complete {
        function.history.holders().for_each(|holder| is_used[holder] = true);
    }
    let checker = Checker { module, function, is_used };
    match values.into_iter().find_map(|value| Some((value, checker.fault(value)?))) {
        Some((value, fault)) => Err(Malformed::at(&module.pool, function, value, fault)),
        None => Ok(()),
    }
}

struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    is_used: SideTable<Inst, bool>,
}

impl Checker<'_> {
    fn fault(&self, value: Value) -> Option<&'static str> {
        let (pool, function) = (&self.module.pool, self.function);
        let (Inst { op, ty, .. }, args) = (function[value], function.args(value));
        let is_untraced =
            |&arg: &Value| function[arg].ty == TypeId::HANDLE && !matches!(function[arg].op, Op::Handle(_));
        let is_input = |&arg: &Value| matches!(pool.ty(function[arg].ty), Type::Pointer(Space::Input, _));
        Some(match op {
            Op::Call(callee) if !self.module.functions[callee].is_import => "is not inlined",
            Op::Global(id) if pool.globals[id].space == Space::Private && self.module.exports.is_empty() => {
                "is still a static"
            }
            _ if op.is_marker() => "is not turned into flags",
            _ if interpolates(pool, op) && !args.first().is_none_or(is_input) => "does not take a pointer to an input",
            Op::Select | Op::Merged(_) if ty == TypeId::HANDLE => "chooses a handle",
            Op::Select | Op::Merged(_) if pool.is_aggregate(ty) => "chooses an array or a struct",
            Op::Store if pool.holds_opaque(function[args[1]].ty) => "stores a handle or an object",
            Op::Store if !self.may_be_stored_whole(args[0]) => "is not split",
            Op::ExtractDynamic if !function[args[0]].ty.is_vector() => "indexes what is no vector",
            _ if args.iter().any(is_untraced) => "uses a handle that is not traced",
            _ if !self.is_used[value] && op.effect() != Effect::Writes => "is dead",
            _ => return None,
        })
    }

    fn may_be_stored_whole(&self, pointer: Value) -> bool {
        let pool = &self.module.pool;
        let (space, ty) = pool.pointee(self.function[pointer].ty);
        !pool.is_aggregate(ty) || pool.is_small(ty) && matches!(space, Space::Local | Space::Private | Space::Shared)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_broken_promise_is_found() {
        let cases = [
            ("call.0", "is not inlined"),
            ("store $static, 1u32", "is still a static"),
            ("%x: u32 = precise 1u32", "is not turned into flags"),
            ("%x: f32 = interpolate.centroid 1.0f32", "does not take a pointer to an input"),
            ("%x: handle = select true, undef: handle, undef: handle", "chooses a handle"),
            ("%x: [u32; 2] = scope @0 {\nbreak @0 zero: [u32; 2]\n}", "chooses an array or a struct"),
            ("%x: &local handle = local\nstore %x, undef: handle", "stores a handle or an object"),
            ("%x: &local [u32; 99] = local\nstore %x, zero: [u32; 99]", "is not split"),
            ("store varying.0: &output [u32; 2], zero: [u32; 2]", "is not split"),
            ("%x: u32 = extractdynamic zero: [u32; 2], 1u32", "indexes what is no vector"),
            ("%x: u32 = bufferlength undef: handle", "uses a handle that is not traced"),
            ("%x: u32 = not 1u32", "is dead"),
            ("%x: u32 = scope @0 {\nbreak @0 1u32\n}", "is dead"),
        ];
        for (body, fault) in cases {
            let text = format!("global $static: private u32\nfn#0 f() -> void {{\n{body}\nreturn\n}}");
            let module = hilsa_ir_parser::parse(&text).unwrap();
            assert_eq!(hilsa_ir::verify_module(&module), Ok(()));
            let reason = super::check(&module, &module.functions.values()[0]).unwrap_err().reason;
            assert!(reason.ends_with(fault), "{body}: {reason}");
        }
    }
}
