//! Functions, from their parameters on.

use hilsa_core::{Id, Span};

use super::declaration::Site;
use super::types::{Specifiers, declared_kind};
use super::{Grammar, Item, NameKind, Parsed};
use crate::ast::{Function, List, Mark, Modifiers, Name, TemplateHead, Type, TypeKind, Variable};
use crate::sym;
use crate::token::Kind;

impl Grammar<'_, '_> {
    /// Also tells whether the function has a body, which in a struct is parsed later.
    #[inline(never)]
    pub(super) fn function(
        &mut self,
        site: &mut Site,
        specifiers: Specifiers,
        result: Id<Type>,
        (name, span): (Name, Span),
        templates: List<TemplateHead>,
    ) -> Parsed<(Id<Function>, bool)> {
        if let (Some(symbol), false) = (name.as_plain(), templates.is_empty()) {
            self.state.scopes.declare_function(symbol, declared_kind(false, templates));
        }
        self.scoped(|this| {
            this.search_in_owners(name.qualifier);
            let params = this.params()?;
            let lacks_length =
                |param: &Variable| matches!(this.ast[param.ty].kind, TypeKind::Array { length: None, .. });
            this.state.keeps_bodies |= this.ast.slice(params).iter().any(lacks_length);
            let result = this.array_suffix(result)?;
            let is_const = this.eat_word(sym::CONST);
            let Specifiers { mut modifiers, mut attributes, .. } = specifiers;
            if this.at_gnu_attribute() {
                attributes = this.more_attributes(attributes)?;
            }
            let annotations = this.annotations()?;
            this.skip_effect_annotations()?;
            if matches!(site, Site::File) && this.is_in_export_block() {
                modifiers |= Modifiers::EXPORT;
            }
            let mut function =
                Function { name, span, result, modifiers, attributes, params, is_const, annotations, body: None };
            let has_body = this.at(Kind::OpenBrace);
            match site {
                _ if !has_body => {}
                Site::File => {
                    if let Some(transcript) = this.transcript.as_mut().filter(|_| templates.is_empty()) {
                        transcript.offer_function(this.cursor.forgotten + this.cursor.at);
                    }
                    let mark = this.ast.mark();
                    function.body = Some(this.function_body()?);
                    if templates.is_empty() && name.as_plain().is_some() {
                        this.release_later(mark);
                    }
                }
                Site::Block => {
                    this.end_unclosed_body(span)?;
                    return Err(this.unsupported("functions inside functions"));
                }
                Site::Record(deferred) => {
                    let start = this.cursor.at;
                    this.skip_braces()?;
                    let id = this.ast.push(function);
                    deferred.push((id, templates, start));
                    return Ok((id, true));
                }
            }
            Ok((this.ast.push(function), has_body))
        })
    }

    /// Has the bodies that were parsed since `mark` released once their item has been handed out and checked.
    pub(super) fn release_later(&mut self, mark: Mark) {
        self.state.transient_bodies =
            Some(mark).filter(|&mark| !self.state.keeps_bodies && !self.ast.has_declared_since(mark));
    }

    /// Parses the body of a method, which starts at the token `start`.
    pub(super) fn deferred_body(
        &mut self,
        id: Id<Function>,
        templates: List<TemplateHead>,
        start: usize,
    ) -> Parsed<()> {
        let resume = self.cursor.at;
        self.seek(start);
        let body = self.scoped(|this| {
            for head in templates {
                for param in this.ast[head].params {
                    this.declare_template_param(this.ast[param]);
                }
            }
            for param in this.ast[id].params {
                this.state.scopes.declare(this.ast[param].name.symbol, NameKind::Value);
            }
            this.function_body()
        });
        self.seek(resume);
        self.ast[id].body = Some(body?);
        Ok(())
    }

    fn params(&mut self) -> Parsed<List<Variable>> {
        self.bump();
        if self.at_word(sym::VOID) && self.peek(1).kind == Kind::CloseParen {
            self.bump();
        }
        self.list(Kind::CloseParen, Self::param)
    }

    fn param(&mut self) -> Parsed<Variable> {
        if self.at(Kind::Ellipsis) {
            return Err(self.unsupported("variadic functions"));
        }
        let specifiers = self.specifiers(List::EMPTY, List::EMPTY)?;
        self.refuse_tag(specifiers.tag)?;
        // As in C++, a struct that is first named here belongs to the namespace around.
        if let Some(announcement) = self.implied_forward_declaration(specifiers.ty) {
            self.state.ready.push_back(Item::Decl(self.ast.push(announcement)));
        }
        self.skip_pointer();
        let ty = self.ast.push(specifiers.ty);
        let (symbol, span) = if self.at(Kind::Word) || self.at_name_in_parens() {
            let name = self.declared_ident("a name for the parameter")?;
            self.state.scopes.declare(name.symbol, NameKind::Value);
            (name.symbol, name.span)
        } else {
            (sym::EMPTY, specifiers.ty.span)
        };
        let mut param = self.variable_head(specifiers, ty, (Name::plain(symbol), span), false)?;
        self.skip_effect_annotations()?;
        if self.eat(Kind::Eq) {
            param.init = Some(self.initializer()?);
        }
        Ok(param)
    }
}
