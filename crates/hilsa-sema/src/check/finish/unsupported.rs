//! What the checker understands but no later phase could honour.

use hilsa_core::{Code, Diagnostics, SideTable};

use crate::{Attribute, Program, Type, attributes, warnings};

/// A union has leaves and traits, but no layout. The first value that holds one is reported.
pub(super) fn refuse_union_values(program: &Program, diagnostics: &mut Diagnostics) {
    let types = &program.types;
    if !types.structs.values().iter().any(|record| record.is_union) {
        return;
    }
    let globals = program.globals.values().iter().map(|global| (global.ty, global.span));
    let locals = program.locals.values().iter().map(|local| (local.ty, local.span));
    let results = program.functions.values().iter().map(|function| (function.result, function.span));
    let exprs = program.exprs.values().iter().map(|expr| (expr.ty, expr.span));
    let is_union = |kind| matches!(kind, Type::Struct(id) if types.structs[id].is_union);
    let first =
        globals.chain(locals).chain(results).chain(exprs).find(|&(ty, _)| types.find_within(ty, is_union).is_some());
    if let Some((_, span)) = first {
        diagnostics.error(Code::Unsupported, span, "values of a union are not supported");
    }
}

/// Calls are inlined and locals become values, which leaves nothing for `vk::ext_decorate` to stand on.
pub(super) fn warn_of_lost_decorations(program: &Program, diagnostics: &mut Diagnostics) {
    let calls = program.functions.values().iter().flat_map(|function| &function.calls);
    let mut is_called = SideTable::new(&program.functions, false);
    calls.for_each(|&(callee, _)| is_called[callee] = true);
    // The parameters and the result of a function that nothing calls may be those of an entry point.
    let mut is_varying = SideTable::new(&program.locals, false);
    for (id, function) in program.functions.iter() {
        function.parameters.iter().for_each(|parameter| is_varying[parameter.local] = !is_called[id]);
    }
    let locals = program.locals.iter().filter(|&(id, _)| !is_varying[id]).map(|(_, it)| &it.attributes);
    let functions = program.functions.iter().filter(|&(id, _)| is_called[id]).map(|(_, it)| &it.attributes);
    let lost: Vec<_> = locals
        .chain(functions)
        .flat_map(|attributes| attributes!(attributes, Attribute::VkExtDecorate { .. } => ()))
        .map(|(_, span)| span)
        .collect();
    for span in lost {
        let message = "a decoration is ignored on a local variable, and on a called function or its parameters";
        diagnostics.warn(warnings::IGNORED_ATTRIBUTE, span, message);
    }
}
