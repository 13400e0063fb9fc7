//! Structs, classes, interfaces, unions and enums.

use hilsa_core::{Code, Diagnostic, Id, LanguageVersion};

use super::declaration::{Decls, Site};
use super::name::Place;
use super::types::declared_kind;
use super::{Grammar, NameKind, Parsed};
use crate::ast::{
    Attribute, Decl, DeclKind, Enum, Enumerator, Function, List, Modifiers, Name, Record, RecordKind, TemplateHead,
    Type, TypeKind,
};
use crate::token::Kind;
use crate::{Symbol, sym};

/// Methods, with their template parameters and the position of their `{`.
pub(super) type DeferredBodies = Vec<(Id<Function>, List<TemplateHead>, usize)>;

fn record_kind(keyword: Symbol) -> Option<RecordKind> {
    match keyword {
        sym::STRUCT => Some(RecordKind::Struct),
        sym::CLASS => Some(RecordKind::Class),
        sym::INTERFACE => Some(RecordKind::Interface),
        sym::UNION => Some(RecordKind::Union),
        _ => None,
    }
}

impl Grammar<'_, '_> {
    /// `struct S`, and its declaration if this defines it or only announces it.
    /// The `leading` attributes are the struct's if no variable is declared with it.
    pub(super) fn record(
        &mut self,
        leading: List<Attribute>,
        templates: List<TemplateHead>,
    ) -> Parsed<(TypeKind, Option<Decl>)> {
        let keyword = self.bump();
        let kind = record_kind(keyword.symbol).unwrap_or(RecordKind::Struct);
        let mut attributes = self.attributes()?;
        let parsed =
            (!matches!(self.kind(), Kind::OpenBrace | Kind::Colon)).then(|| self.name(Place::Type)).transpose()?;
        let (name, span) = parsed.map_or((Name::plain(sym::EMPTY), keyword.span), |parsed| (parsed.name, parsed.span));
        let (bases, members) = match self.kind() {
            Kind::Semicolon => (List::EMPTY, None),
            Kind::OpenBrace | Kind::Colon => {
                let is_plain =
                    self.depth == 0 && templates.is_empty() && leading.is_empty() && name.as_plain().is_some();
                self.nested(|this| this.scoped(|this| this.record_body(name, templates, is_plain)))?
            }
            _ => return Ok((TypeKind::Named(name), None)),
        };
        if self.at(Kind::Semicolon) && !leading.is_empty() {
            let all = [self.ast.slice(leading), self.ast.slice(attributes)].concat();
            attributes = self.ast.push_list(&all);
        }
        let record = self.ast.push(Record { kind, name, span, attributes, bases, members });
        Ok((TypeKind::Record(record), Some(Decl { kind: DeclKind::Record(record), span, templates })))
    }

    /// The `struct S;` that `struct S` implies in a `typedef` or a parameter, if `S` is new.
    #[inline]
    pub(super) fn implied_forward_declaration(&mut self, ty: Type) -> Option<Decl> {
        let (TypeKind::Named(name), true) = (ty.kind, ty.modifiers.contains(Modifiers::STRUCT)) else { return None };
        if name.as_plain().is_none() || self.meaning(name) != NameKind::Unknown {
            return None;
        }
        let (kind, span) = (RecordKind::Struct, ty.span);
        let record = Record { kind, name, span, attributes: List::EMPTY, bases: List::EMPTY, members: None };
        Some(Decl { kind: DeclKind::Record(self.ast.push(record)), span, templates: List::EMPTY })
    }

    /// A plain record is at the top level and no template, so its methods are checked at once.
    fn record_body(
        &mut self,
        name: Name,
        templates: List<TemplateHead>,
        is_plain: bool,
    ) -> Parsed<(List<Type>, Option<List<Decl>>)> {
        self.search_in_owners(name.qualifier);
        self.state.scopes.declare(name.symbol, declared_kind(true, templates));
        let bases = if self.eat(Kind::Colon) {
            self.list(Kind::OpenBrace, Self::base)?
        } else {
            self.bump();
            List::EMPTY
        };
        let open = self.previous_span();
        let (mut members, mut deferred) = (Decls::new(), DeferredBodies::new());
        while !matches!(self.kind(), Kind::CloseBrace | Kind::End) {
            let start = self.cursor.at;
            if self.member(&mut members, &mut deferred).is_err() {
                self.recover(start);
            }
        }
        self.close_brace(open);
        let members = self.ast.push_list(&members);
        let mut mark = self.ast.mark();
        let is_checked_at_once = is_plain && self.at(Kind::Semicolon);
        if let Some(transcript) = self.transcript.as_mut().filter(|_| is_checked_at_once) {
            let starts =
                deferred.iter().filter(|method| method.1.is_empty()).map(|method| self.cursor.forgotten + method.2);
            transcript.offer(starts, self.cursor.forgotten + self.cursor.at);
        }
        // The bodies of member templates go first, since they stay.
        deferred.sort_by_key(|(_, templates, _)| templates.is_empty());
        for (function, templates, start) in deferred {
            self.deferred_body(function, templates, start)?;
            if !templates.is_empty() {
                mark = self.ast.mark();
            }
        }
        if is_checked_at_once {
            self.release_later(mark);
        }
        Ok((bases, Some(members)))
    }

    fn base(&mut self) -> Parsed<Type> {
        let first = self.token();
        let kind = self.simple_type()?;
        if let TypeKind::Named(name) = kind {
            self.search_in(name);
        }
        let (span, pack_matrix) = (self.span_from(first.span), first.pack_matrix());
        Ok(Type { kind, span, modifiers: Modifiers::empty(), attributes: List::EMPTY, pack_matrix })
    }

    fn member(&mut self, members: &mut Decls, deferred: &mut DeferredBodies) -> Parsed<()> {
        match (self.token().symbol, self.kind()) {
            (_, Kind::Semicolon) => self.expect_semicolon(),
            (_, Kind::Tilde) => Err(self.unsupported("destructors")),
            (sym::PUBLIC | sym::PROTECTED | sym::PRIVATE, _) if self.peek(1).kind == Kind::Colon => {
                self.unsupported("access specifiers; every member is public");
                self.bump();
                self.bump();
                Ok(())
            }
            _ => {
                let attributes = self.attributes()?;
                self.declaration(Site::Record(deferred), attributes, members)
            }
        }
    }

    pub(super) fn enumeration(&mut self) -> Parsed<(TypeKind, Option<Decl>)> {
        let keyword = self.bump().span;
        if self.version() < LanguageVersion::V2017 {
            let error = Diagnostic::error(Code::LanguageVersion, keyword, "enums are not available before HLSL 2017");
            self.diagnostics.fail(error.help("compile with `-HV 2021`"));
        }
        let scoped = self.eat_word(sym::CLASS) || self.eat_word(sym::STRUCT);
        self.attributes()?;
        let parsed = (scoped || self.at_name()).then(|| self.name(Place::Type)).transpose()?;
        let (name, span) = parsed.map_or((Name::plain(sym::EMPTY), keyword), |parsed| (parsed.name, parsed.span));
        if !matches!(self.kind(), Kind::OpenBrace | Kind::Colon | Kind::Semicolon) && parsed.is_some() {
            return Ok((TypeKind::Named(name), None));
        }
        let underlying = self.eat(Kind::Colon).then(|| self.nested(Self::type_name)).transpose()?;
        let enumerators = if self.at(Kind::Semicolon) && (scoped || underlying.is_some()) {
            None
        } else {
            self.expect(Kind::OpenBrace)?;
            let enumerators = |this: &mut Self| this.list(Kind::CloseBrace, Self::enumerator);
            Some(if scoped { self.scoped(enumerators)? } else { enumerators(self)? })
        };
        let id = self.ast.push(Enum { name: name.symbol, span, scoped, underlying, enumerators });
        Ok((TypeKind::Enum(id), Some(Decl { kind: DeclKind::Enum(id), span, templates: List::EMPTY })))
    }

    fn enumerator(&mut self) -> Parsed<Enumerator> {
        let name = self.ident("the name of an enumerator")?;
        let value = self.eat(Kind::Eq).then(|| self.conditional()).transpose()?;
        self.state.scopes.declare(name.symbol, NameKind::Value);
        Ok(Enumerator { name, value })
    }
}
