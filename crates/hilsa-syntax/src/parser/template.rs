//! Template parameters and arguments.

use hilsa_core::{Code, Diagnostic, LanguageVersion, Span};
use smallvec::SmallVec;

use super::name::Place;
use super::{Grammar, NameKind, Parsed};
use crate::ast::{List, Node, TemplateArg, TemplateHead, TemplateParam, TemplateParamKind};
use crate::sym;
use crate::token::{Kind, Token};

impl Grammar<'_, '_> {
    /// Any number of `template<..>`, whose parameters are declared in the current scope.
    pub(super) fn template_heads(&mut self) -> Parsed<List<TemplateHead>> {
        let mut heads = SmallVec::<[TemplateHead; 2]>::new();
        while self.at_word(sym::TEMPLATE) {
            heads.push(self.template_head()?);
        }
        Ok(self.ast.push_list(&heads))
    }

    fn template_head(&mut self) -> Parsed<TemplateHead> {
        let start = self.bump().span;
        self.require_2021(start, "templates");
        let params = self.angle_list(Self::template_param)?;
        Ok(TemplateHead { params, span: self.span_from(start) })
    }

    fn template_param(&mut self) -> Parsed<TemplateParam> {
        let inner = self.at_word(sym::TEMPLATE).then(|| self.scoped(Self::template_head)).transpose()?;
        let is_type = inner.is_some() || self.at_type_param();
        let ty = if is_type { None } else { Some(self.type_name()?) };
        if is_type && !self.eat_word(sym::TYPENAME) && !self.eat_word(sym::CLASS) {
            return Err(self.expected("`class`"));
        }
        if self.at(Kind::Ellipsis) {
            return Err(self.unsupported("variadic templates"));
        }
        let name = if self.token().is_name() { self.bump().symbol } else { sym::EMPTY };
        let span = self.previous_span();
        let has_default = self.eat(Kind::Eq);
        let kind = match (inner, ty) {
            (Some(TemplateHead { params, .. }), _) => {
                let default = has_default.then(|| self.name(Place::Type)).transpose()?;
                TemplateParamKind::Template { params, default: default.map(|parsed| parsed.name) }
            }
            (_, Some(ty)) => {
                let default = has_default.then(|| self.conditional()).transpose()?;
                TemplateParamKind::Value { ty, default }
            }
            _ => TemplateParamKind::Type { default: has_default.then(|| self.type_name()).transpose()? },
        };
        let param = TemplateParam { kind, name, span };
        self.declare_template_param(param);
        Ok(param)
    }

    /// Tells `typename T` from `typename T::size N`.
    fn at_type_param(&self) -> bool {
        let after_name = self.peek(1 + usize::from(self.peek(1).is_name()));
        matches!(self.token().symbol, sym::TYPENAME | sym::CLASS)
            && !matches!(after_name.kind, Kind::ColonColon | Kind::Less)
    }

    pub(super) fn declare_template_param(&mut self, param: TemplateParam) {
        let kind = match param.kind {
            TemplateParamKind::Type { .. } => NameKind::Type,
            TemplateParamKind::Value { .. } => NameKind::Value,
            TemplateParamKind::Template { .. } => NameKind::TypeTemplate,
        };
        if param.name != sym::EMPTY {
            self.state.scopes.declare_template_param(param.name, kind);
        }
    }

    pub(super) fn template_args(&mut self) -> Parsed<List<TemplateArg>> {
        self.angle_list(|this| {
            if this.at_type_operand()? {
                return this.type_name().map(TemplateArg::Type);
            }
            this.conditional().map(TemplateArg::Value)
        })
    }

    fn angle_list<T: Node>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<List<T>> {
        self.expect(Kind::Less)?;
        let items = self.within_angles(true, |this| {
            let mut items = SmallVec::<[T; 4]>::new();
            while if items.is_empty() { !this.at_closing_angle() } else { this.eat(Kind::Comma) } {
                items.push(this.nested(&mut item)?);
            }
            Ok(items)
        })?;
        self.close_angle()?;
        Ok(self.ast.push_list(&items))
    }

    #[inline]
    pub(super) fn within_angles<T>(
        &mut self,
        in_angles: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let result = parse(self);
        self.in_angles = outer;
        result
    }

    fn at_closing_angle(&self) -> bool {
        matches!(self.kind(), Kind::Greater | Kind::Shr)
    }

    /// Whether the current operator ends the template arguments that it is in.
    pub(super) fn operator_closes_angles(&self) -> bool {
        // Before 202x `>>` is a shift, as in C++98. Where it cannot be one, it gets the error of `close_angle`.
        let could_shift = || match self.peek(1).kind {
            Kind::Word => !matches!(self.peek(2).kind, Kind::Semicolon | Kind::Colon | Kind::Eq | Kind::CloseParen),
            kind => matches!(kind, Kind::Number | Kind::OpenParen),
        };
        self.at(Kind::Greater) || self.at(Kind::Shr) && (self.version() >= LanguageVersion::V202x || !could_shift())
    }

    /// Takes a `>`, if need be out of the front of a longer token.
    fn close_angle(&mut self) -> Parsed<()> {
        let token = self.token();
        let rest = match token.kind {
            Kind::Shr => Kind::Greater,
            Kind::GreaterEq => Kind::Eq,
            Kind::ShrEq => Kind::GreaterEq,
            _ => return self.expect(Kind::Greater).map(drop),
        };
        if token.kind != Kind::Shr || self.version() < LanguageVersion::V202x {
            let (joined, rest) = (token.spelling(&self.ast.symbols), rest.punctuation().unwrap_or_default());
            let error =
                Diagnostic::error(Code::Syntax, token.span, format!("`{joined}` cannot close template arguments"));
            self.diagnostics.fail(error.help(format!("write `> {rest}`, with a space")));
        }
        self.rewrite(Token { kind: rest, span: Span { start: token.span.start + 1, ..token.span }, ..token });
        Ok(())
    }
}
