//! Lists the numbers that a host program may want to share with the shader.

use std::iter;

use hilsa_core::Number;
use hilsa_syntax::Symbol;

use crate::check::Checker;
use crate::check::names::ScopeKind;
use crate::{EnumId, GlobalId, Name, NamedConstant};

/// Those of the bundled headers.
const SYSTEM_NAMESPACES: [&str; 3] = ["dx", "hlsl", "vk"];

impl Checker<'_> {
    pub(super) fn list_constant(&mut self, id: GlobalId) {
        let global = &self.program[id];
        if self.lists_constants_here()
            && global.ty.is_const()
            && let Some(value) = global.initializer.and_then(|value| self.constant(value))
        {
            self.program.constants.push(NamedConstant { name: global.name.clone(), value, enumeration: None });
        }
    }

    pub(super) fn list_enumerator(&mut self, id: EnumId, symbol: Symbol, value: Number) {
        if self.lists_constants_here() {
            let name = Name { scope: self.program.types.enums[id].name.scope.clone(), base: self.text(symbol).into() };
            self.program.constants.push(NamedConstant { name, value, enumeration: Some(id) });
        }
    }

    /// What a function or a template declares has no one name outside it.
    fn lists_constants_here(&self) -> bool {
        let scopes = &self.names.scopes;
        self.options.list_constants
            && iter::successors(Some(&scopes[self.context.scope]), |scope| Some(&scopes[scope.parent?])).all(|scope| {
                !matches!(scope.kind, ScopeKind::Body | ScopeKind::TemplateParameters)
                    && !scope.path.as_deref().is_some_and(|path| SYSTEM_NAMESPACES.contains(&path))
            })
    }
}
