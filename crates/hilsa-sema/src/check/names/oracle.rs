//! Tells the parser whether a name is a type, a template or a value.

use hilsa_syntax::{NameKind, NameOracle, Symbol, Symbols};

use super::{DeclOrder, Entity, GLOBAL, Names, Overload, ScopeId, Wanted};
use crate::check::decl::Declarations;
use crate::check::template::{TemplateKind, Templates};
use crate::check::types::ObjectTemplate;
use crate::{Type, Types};

pub struct Oracle<'a> {
    pub names: &'a mut Names,
    pub decls: &'a Declarations,
    pub templates: &'a Templates,
    pub types: &'a Types,
    pub scope: ScopeId,
}

impl NameOracle for Oracle<'_> {
    fn classify(&mut self, symbols: &Symbols, global: bool, path: &[Symbol]) -> NameKind {
        self.kind(symbols, global, path).unwrap_or(NameKind::Unknown)
    }
}

impl Oracle<'_> {
    fn kind(&mut self, symbols: &Symbols, global: bool, path: &[Symbol]) -> Option<NameKind> {
        let mut owner = global.then_some(Entity::Namespace(GLOBAL));
        for (position, &symbol) in path.iter().enumerate() {
            let is_last = position + 1 == path.len();
            let wanted = if is_last { Wanted::Anything } else { Wanted::Type };
            let scope = match owner {
                None => {
                    owner = Some(self.names.find(symbols, self.scope, symbol, wanted)?);
                    continue;
                }
                Some(Entity::Namespace(scope)) => scope,
                Some(Entity::Object(ObjectTemplate::HitObject)) => return Some(NameKind::Value),
                Some(Entity::Template(id)) => return self.templates[id].member_kind(symbol).filter(|_| is_last),
                Some(Entity::Type(ty)) => match self.types.get(ty) {
                    Type::Enum(_) => return Some(NameKind::Value),
                    Type::Struct(id) => match self.decls.record(id)? {
                        record if record.scope.is_some() => record.scope?,
                        record => return self.templates[record.template?].member_kind(symbol).filter(|_| is_last),
                    },
                    _ => return None,
                },
                Some(_) => return None,
            };
            owner = Some(self.names.find_in(symbols, scope, symbol, wanted, DeclOrder::MAX)?);
        }
        Some(self.kind_of(owner?))
    }

    fn kind_of(&self, entity: Entity) -> NameKind {
        let is_template = |&(overload, _): &(Overload, _)| matches!(overload, Overload::Template(_));
        match entity {
            Entity::Broken | Entity::Ambiguous | Entity::Namespace(_) | Entity::Undeduced(_) => NameKind::Unknown,
            Entity::Object(template) if template.takes_arguments() => NameKind::TypeTemplate,
            Entity::Type(_) | Entity::Promoted(..) | Entity::BuiltinStruct(_) | Entity::Object(_) => NameKind::Type,
            Entity::Template(id) if self.templates[id].kind != TemplateKind::Variable => NameKind::TypeTemplate,
            Entity::Template(_) | Entity::Intrinsic(_) => NameKind::ValueTemplate,
            Entity::Functions(id) if self.names.overloads[id].iter().any(is_template) => NameKind::ValueTemplate,
            _ => NameKind::Value,
        }
    }
}
