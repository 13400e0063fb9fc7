//! Declarations that may stand anywhere: variables, aliases, `using` and static assertions.

use hilsa_core::{Code, Diagnostic, Id, LanguageVersion, Span};
use smallvec::SmallVec;

use super::name::Place;
use super::record::DeferredBodies;
use super::types::{Specifiers, declared_kind};
use super::{Grammar, NameKind, Parsed};
use crate::ast::{
    Attribute, Decl, DeclKind, Expr, ExprKind, Ident, List, Modifiers, Name, TemplateHead, Type, TypeKind, Variable,
};
use crate::token::Kind;
use crate::{sym, warnings};

pub(super) type Decls = SmallVec<[Decl; 2]>;

/// Where a declaration stands.
pub(super) enum Site<'a> {
    File,
    Block,
    /// In a struct, whose methods' bodies are parsed once all its members are known.
    Record(&'a mut DeferredBodies),
}

impl Grammar<'_, '_> {
    /// One declaration with its `;` or body. What it declares before any error is in `decls`.
    pub(super) fn declaration(&mut self, site: Site, attributes: List<Attribute>, decls: &mut Decls) -> Parsed<()> {
        if !self.at_word(sym::TEMPLATE) {
            return self.plain_declaration(site, attributes, List::EMPTY, decls);
        }
        if matches!(site, Site::Block) {
            return Err(self.syntax_error(Diagnostic::error(
                Code::MisplacedDeclaration,
                self.token().span,
                "a template cannot be local",
            )));
        }
        if self.peek(1).kind != Kind::Less {
            return self.explicit_instantiation();
        }
        let first = decls.len();
        let result = self.scoped(|this| {
            let templates = this.template_heads()?;
            let attributes = this.more_attributes(attributes)?;
            this.plain_declaration(site, attributes, templates, decls)
        });
        // The template outlives the scope of its parameters.
        for &decl in &decls[first..] {
            self.declare(decl);
        }
        result
    }

    /// Only what is used gets instantiated, so asking for an instance declares nothing.
    fn explicit_instantiation(&mut self) -> Parsed<()> {
        let keyword = self.bump().span;
        self.require_2021(keyword, "templates");
        while !matches!(self.kind(), Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End) {
            self.bump();
        }
        self.expect(Kind::Semicolon).map(drop)
    }

    fn plain_declaration(
        &mut self,
        site: Site,
        attributes: List<Attribute>,
        templates: List<TemplateHead>,
        decls: &mut Decls,
    ) -> Parsed<()> {
        let (kind, span) = match self.token().symbol {
            sym::USING => self.using(attributes)?,
            sym::NAMESPACE => self.namespace_alias()?,
            sym::CONST if self.peek(1).symbol == sym::TYPEDEF => {
                // `const typedef T` means `typedef const T`.
                self.cursor.tokens.swap(self.cursor.at, self.cursor.at + 1);
                self.seek(self.cursor.at);
                return self.plain_declaration(site, attributes, templates, decls);
            }
            sym::TYPEDEF => {
                self.bump();
                let specifiers = self.specifiers(attributes, List::EMPTY)?;
                if let Some(announcement) = self.implied_forward_declaration(specifiers.ty) {
                    self.add(announcement, decls);
                }
                return self.typedefs(specifiers, decls);
            }
            sym::OPERATOR => {
                let error =
                    Diagnostic::error(Code::NotInHlsl, self.token().span, "conversion operators cannot be overloaded");
                return Err(self.syntax_error(error.help("write a method that returns the converted value")));
            }
            _ if self.at_static_assert() => self.static_assert()?,
            _ => {
                let specifiers = self.specifiers(attributes, templates)?;
                if self.eat_word(sym::TYPEDEF) {
                    return self.typedefs(specifiers, decls);
                }
                return self.declarators(site, specifiers, templates, decls);
            }
        };
        self.add(Decl { kind, span, templates }, decls);
        self.expect_semicolon()
    }

    pub(super) fn add(&mut self, decl: Decl, decls: &mut Decls) {
        self.declare(decl);
        decls.push(decl);
    }

    /// Notes what the name of `decl` means from here on.
    fn declare(&mut self, decl: Decl) {
        let (name, is_type) = match decl.kind {
            DeclKind::Variable(variable) => (self.ast[variable].name, false),
            DeclKind::Function(function) => (self.ast[function].name, false),
            DeclKind::Record(record) => (self.ast[record].name, true),
            DeclKind::Enum(id) => (Name::plain(self.ast[id].name), true),
            DeclKind::Alias { name, .. } => (Name::plain(name), true),
            DeclKind::UsingNamespace(name) => return self.search_in(name),
            DeclKind::Using(name) => {
                let kind = self.meaning(name);
                return self.state.scopes.declare(name.symbol, kind);
            }
            DeclKind::NamespaceAlias { .. } | DeclKind::StaticAssert { .. } => return,
        };
        let kind = declared_kind(is_type, decl.templates);
        match (name.as_plain(), decl.kind) {
            (Some(symbol), DeclKind::Function(_)) => self.state.scopes.declare_function(symbol, kind),
            (Some(symbol), _) => self.state.scopes.declare(symbol, kind),
            (None, _) => {}
        }
    }

    /// The variables and functions that share `specifiers`.
    fn declarators(
        &mut self,
        mut site: Site,
        specifiers: Specifiers,
        templates: List<TemplateHead>,
        decls: &mut Decls,
    ) -> Parsed<()> {
        if let Some(tag) = specifiers.tag {
            self.add(tag, decls);
            if self.at(Kind::Semicolon) || self.at_next_declaration() {
                if let DeclKind::Record(record) = tag.kind
                    && self.ast[record].name.symbol == sym::EMPTY
                    && !matches!(site, Site::Record(_))
                {
                    self.diagnostics.error(
                        Code::MisplacedDeclaration,
                        tag.span,
                        "a struct without a name needs a variable",
                    );
                }
                return self.expect_semicolon();
            }
        }
        let is_dropped = self.is_effect_object(specifiers.ty);
        let ty = self.ast.push(specifiers.ty);
        loop {
            let (name, span) = self.declarator_name(&site, specifiers, templates)?;
            let kind = if self.at(Kind::OpenParen) {
                self.refuse_tag(specifiers.tag)?;
                let (function, has_body) = self.function(&mut site, specifiers, ty, (name, span), templates)?;
                if has_body {
                    self.add(Decl { kind: DeclKind::Function(function), span, templates }, decls);
                    return Ok(());
                }
                DeclKind::Function(function)
            } else {
                let mut variable = self.variable_head(specifiers, ty, (name, span), matches!(site, Site::Record(_)))?;
                if is_dropped {
                    self.skip_compile()?;
                }
                self.variable_value(&site, &mut variable)?;
                DeclKind::Variable(self.ast.push(variable))
            };
            if !is_dropped {
                self.add(Decl { kind, span, templates }, decls);
            }
            if !self.eat(Kind::Comma) {
                return self.expect_semicolon();
            }
        }
    }

    /// Whether the `}` of a struct lacks its `;`, as a new declaration on the next line shows.
    fn at_next_declaration(&self) -> bool {
        let declares = self.token().is_name() && !matches!(self.peek(1).kind, Kind::Word | Kind::Less);
        self.token().flags.contains(crate::token::Flags::STARTS_LINE) && !declares
    }

    fn declarator_name(
        &mut self,
        site: &Site,
        specifiers: Specifiers,
        templates: List<TemplateHead>,
    ) -> Parsed<(Name, Span)> {
        self.skip_pointer();
        match self.kind() {
            Kind::Colon if matches!(site, Site::Record(_)) => return Ok((Name::plain(sym::EMPTY), self.token().span)),
            Kind::OpenParen
                if self.at_name_in_parens()
                    && !self.is_name_not_type(specifiers.ty)
                    && self.peek(3).kind != Kind::OpenBrace =>
            {
                return self.declared_ident("a name to declare").map(|name| (Name::plain(name.symbol), name.span));
            }
            Kind::OpenParen if matches!(site, Site::Record(_)) => return Err(self.unsupported("constructors")),
            Kind::OpenParen | Kind::Eq | Kind::Semicolon if self.is_name_not_type(specifiers.ty) => {
                return Err(self.syntax_error(Diagnostic::error(
                    Code::Syntax,
                    specifiers.ty.span,
                    "this declaration has no type",
                )));
            }
            _ if !self.at_name() && !self.at_word(sym::OPERATOR) => return Err(self.expected("a name to declare")),
            _ => {}
        }
        let parsed = self.name(if templates.is_empty() { Place::Declarator } else { Place::Type })?;
        Ok((parsed.name, parsed.span))
    }

    pub(super) fn at_name_in_parens(&self) -> bool {
        self.at(Kind::OpenParen) && self.peek(1).is_name() && self.peek(2).kind == Kind::CloseParen
    }

    /// `name`, or `(name)` as macros write it.
    pub(super) fn declared_ident(&mut self, what: &str) -> Parsed<Ident> {
        let has_parens = self.eat(Kind::OpenParen);
        let name = self.ident(what)?;
        if has_parens {
            self.expect(Kind::CloseParen)?;
        }
        Ok(name)
    }

    fn is_name_not_type(&mut self, ty: Type) -> bool {
        matches!(ty.kind, TypeKind::Named(name) if !self.meaning(name).is_type())
    }

    /// All of a variable that comes between its name and its value.
    pub(super) fn variable_head(
        &mut self,
        specifiers: Specifiers,
        ty: Id<Type>,
        (name, span): (Name, Span),
        is_field: bool,
    ) -> Parsed<Variable> {
        let Specifiers { modifiers, mut attributes, .. } = specifiers;
        let ty = self.array_suffix(ty)?;
        if self.at_double_bracket() {
            attributes = self.more_attributes(attributes)?;
        }
        let mut annotations = if is_field && self.at_bit_width() { List::EMPTY } else { self.annotations()? };
        let mut bit_width = None;
        if is_field && self.at(Kind::Colon) {
            let colon = self.bump().span;
            self.require_2021(colon, "bit-fields");
            bit_width = Some(self.conditional()?);
            if !annotations.is_empty() || !self.annotations()?.is_empty() {
                self.diagnostics.error(
                    Code::InvalidBitField,
                    span,
                    "a bit-field cannot have a semantic or another annotation",
                );
                annotations = List::EMPTY;
            }
        }
        Ok(Variable { name, span, ty, modifiers, attributes, annotations, bit_width, init: None })
    }

    /// Tells `: Bits + 1` and `: Bits::count` from a semantic. A name alone is always a semantic, as in DXC.
    fn at_bit_width(&self) -> bool {
        let after = self.peek(2).kind;
        self.at(Kind::Colon) && (after == Kind::ColonColon || after != Kind::Less && after.binary_op().is_some())
    }

    fn variable_value(&mut self, site: &Site, variable: &mut Variable) -> Parsed<()> {
        self.skip_effect_annotations()?;
        if matches!(self.kind(), Kind::OpenBrace) || self.peek(1).symbol == sym::SAMPLER_STATE {
            return self.skip_state_block();
        }
        if !self.eat(Kind::Eq) {
            return Ok(());
        }
        if let Some(symbol) = variable.name.as_plain() {
            self.state.scopes.declare(symbol, NameKind::Value);
        }
        let init = self.initializer_or_error();
        if matches!(site, Site::Record(_)) && !variable.modifiers.intersects(Modifiers::STATIC) {
            self.diagnostics.error(Code::NotInHlsl, self.ast[init].span, "a field cannot have a default value");
        } else {
            variable.init = Some(init);
        }
        Ok(())
    }

    /// A faulty initialiser must not lose the variable, or each use of it would be one more error.
    fn initializer_or_error(&mut self) -> Id<Expr> {
        let (start, span) = (self.cursor.at, self.token().span);
        self.initializer().unwrap_or_else(|_| {
            let open = self.cursor.tokens[start..self.cursor.at].iter();
            let mut braces: i32 =
                open.map(|t| i32::from(t.kind == Kind::OpenBrace) - i32::from(t.kind == Kind::CloseBrace)).sum();
            while !(matches!(self.kind(), Kind::Semicolon | Kind::End) || braces == 0 && self.at(Kind::CloseBrace)) {
                let kind = self.bump().kind;
                braces += i32::from(kind == Kind::OpenBrace) - i32::from(kind == Kind::CloseBrace);
            }
            self.salvage(span).unwrap_or_else(|| self.ast.push(Expr { kind: ExprKind::Error, span }))
        })
    }

    /// The `int n = f()` of an `if`, `while`, `for` or `switch`.
    pub(super) fn condition_variable(&mut self) -> Parsed<Id<Variable>> {
        let specifiers = self.specifiers(List::EMPTY, List::EMPTY)?;
        self.refuse_tag(specifiers.tag)?;
        let ty = self.ast.push(specifiers.ty);
        let name = self.ident("a name to declare")?;
        let variable = self.variable_head(specifiers, ty, (Name::plain(name.symbol), name.span), false)?;
        self.state.scopes.declare(name.symbol, NameKind::Value);
        self.expect(Kind::Eq)?;
        let init = Some(self.initializer()?);
        Ok(self.ast.push(Variable { init, ..variable }))
    }

    #[inline(never)]
    fn typedefs(&mut self, specifiers: Specifiers, decls: &mut Decls) -> Parsed<()> {
        if let Some(tag) = specifiers.tag {
            self.add(tag, decls);
            if self.eat(Kind::Semicolon) {
                return Ok(());
            }
        }
        let element = self.ast.push(specifiers.ty);
        loop {
            self.skip_pointer();
            let name = self.ident("a name for the type")?;
            let ty = self.array_suffix(element)?;
            let attributes = self.more_attributes(specifiers.attributes)?;
            let kind = DeclKind::Alias { name: name.symbol, ty, modifiers: specifiers.modifiers, attributes };
            self.add(Decl { kind, span: name.span, templates: List::EMPTY }, decls);
            if !self.eat(Kind::Comma) {
                return self.expect_semicolon();
            }
        }
    }

    #[inline(never)]
    fn using(&mut self, attributes: List<Attribute>) -> Parsed<(DeclKind, Span)> {
        let keyword = self.bump().span;
        if self.version() < LanguageVersion::V2021 {
            self.diagnostics.warn(warnings::LATER_VERSION, keyword, "`using` is a feature of HLSL 2021");
        }
        if matches!(self.peek(1).kind, Kind::Eq | Kind::OpenBracket) {
            let name = self.ident("a name for the type")?;
            let attributes = self.more_attributes(attributes)?;
            self.expect(Kind::Eq)?;
            let ty = self.type_name()?;
            let modifiers = self.ast[ty].modifiers;
            return Ok((DeclKind::Alias { name: name.symbol, ty, modifiers, attributes }, name.span));
        }
        let is_namespace = self.eat_word(sym::NAMESPACE);
        self.eat_word(sym::TYPENAME);
        let parsed = self.name(Place::Type)?;
        Ok((
            if is_namespace { DeclKind::UsingNamespace(parsed.name) } else { DeclKind::Using(parsed.name) },
            parsed.span,
        ))
    }

    #[inline(never)]
    fn namespace_alias(&mut self) -> Parsed<(DeclKind, Span)> {
        if self.peek(2).kind != Kind::Eq {
            let message = "a namespace can only be defined at file scope or in another namespace";
            return Err(self.syntax_error(Diagnostic::error(Code::MisplacedDeclaration, self.token().span, message)));
        }
        self.bump();
        let name = self.ident("a name for the namespace")?;
        self.bump();
        Ok((DeclKind::NamespaceAlias { name: name.symbol, target: self.name(Place::Type)?.name }, name.span))
    }

    /// `static_assert` is no keyword, so a shader may have a function or a variable of that name.
    pub(super) fn at_static_assert(&mut self) -> bool {
        self.at_word(sym::C_STATIC_ASSERT)
            || self.at_word(sym::STATIC_ASSERT) && self.meaning(Name::plain(sym::STATIC_ASSERT)) == NameKind::Unknown
    }

    #[inline(never)]
    fn static_assert(&mut self) -> Parsed<(DeclKind, Span)> {
        let keyword = self.bump().span;
        self.expect(Kind::OpenParen)?;
        let condition = self.conditional()?;
        let message = self.eat(Kind::Comma).then(|| self.string()).transpose()?;
        self.expect(Kind::CloseParen)?;
        Ok((DeclKind::StaticAssert { condition, message }, keyword))
    }
}
