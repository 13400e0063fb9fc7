//! Global strings, and the subobjects of a ray-tracing library that are made of them.

use hilsa_core::{Code, Id};
use hilsa_syntax::ast;

use crate::check::names::Entity;
use crate::check::{Checked, Checker, fail};
use crate::{ExprKind, StringId, Subobject, SubobjectKind, SubobjectValue};

#[derive(Clone, Copy)]
enum Sort {
    Text,
    Number,
}

const SUBOBJECTS: [(SubobjectKind, &str, &[Sort]); 9] = {
    use Sort::{Number, Text};
    use SubobjectKind::*;
    [
        (StateObjectConfig, "StateObjectConfig", &[Number]),
        (GlobalRootSignature, "GlobalRootSignature", &[Text]),
        (LocalRootSignature, "LocalRootSignature", &[Text]),
        (SubobjectToExportsAssociation, "SubobjectToExportsAssociation", &[Text, Text]),
        (RaytracingShaderConfig, "RaytracingShaderConfig", &[Number, Number]),
        (RaytracingPipelineConfig, "RaytracingPipelineConfig", &[Number]),
        (RaytracingPipelineConfig1, "RaytracingPipelineConfig1", &[Number, Number]),
        (TriangleHitGroup, "TriangleHitGroup", &[Text, Text]),
        (ProceduralPrimitiveHitGroup, "ProceduralPrimitiveHitGroup", &[Text, Text, Text]),
    ]
};

impl SubobjectKind {
    pub fn name(self) -> &'static str {
        SUBOBJECTS[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        SUBOBJECTS.iter().find(|row| row.1 == name).map(|row| row.0)
    }
}

impl Checker<'_> {
    pub fn string_constant(&mut self, written: Id<ast::Expr>) -> Checked<StringId> {
        let value = self.expr(written)?;
        match self.program[value].kind {
            ExprKind::String(text) => Ok(text),
            _ => fail!(
                self,
                Code::InvalidSubobject,
                self.program[value].span,
                "expected a string, not {}",
                self.show(self.program[value].ty)
            ),
        }
    }

    pub(super) fn string_decl(&mut self, variable: &ast::Variable) -> Checked<()> {
        let Some(init) = variable.init else {
            fail!(self, Code::InvalidSubobject, variable.span, "a string needs an initializer")
        };
        let text = self.string_constant(init)?;
        self.declare(variable.name.symbol, Entity::Text(text), variable.span)
    }

    pub(super) fn subobject_decl(&mut self, variable: &ast::Variable, kind: SubobjectKind) -> Checked<()> {
        let (_, type_name, sorts) = SUBOBJECTS[kind as usize];
        let written = match variable.init.map(|init| self.ast[init].kind) {
            Some(ast::ExprKind::InitList(written)) if written.len() == sorts.len() => written,
            _ => fail!(
                self,
                Code::InvalidSubobject,
                variable.span,
                "a `{type_name}` needs an initializer list of {} value(s)",
                sorts.len()
            ),
        };
        let mut values = Vec::new();
        for (id, sort) in written.iter().zip(sorts) {
            let value = match sort {
                Sort::Number => SubobjectValue::Number(self.integer_constant(id, "a subobject's value")? as u32),
                Sort::Text => match self.ast[id].kind {
                    ast::ExprKind::String(text) => SubobjectValue::Text(self.text(text).into()),
                    _ => fail!(
                        self,
                        Code::InvalidSubobject,
                        self.ast[id].span,
                        "a `{type_name}` takes a string literal here"
                    ),
                },
            };
            values.push((value, self.ast[id].span));
        }
        let name = self.text(variable.name.symbol).into();
        self.program.subobjects.push(Subobject { name, span: variable.span, kind, values });
        self.declare(variable.name.symbol, Entity::Subobject, variable.span)
    }
}
