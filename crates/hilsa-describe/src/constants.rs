//! Named numbers, for reflection and host headers.

use hilsa_interface::NamedConstant;
use hilsa_sema::Program;

pub(crate) fn named_constants(program: &Program) -> Vec<NamedConstant> {
    let describe = |constant: &hilsa_sema::NamedConstant| {
        let enumeration = constant.enumeration.map(|id| &program.types.enums[id].name).filter(|it| !it.base.is_empty());
        let name = if enumeration.is_some() { constant.name.base.to_string() } else { constant.name.to_string() };
        let enumeration = enumeration.map(|name| name.to_string().into());
        NamedConstant { name: name.into(), enumeration, value: constant.value }
    };
    program.constants.iter().map(describe).collect()
}
