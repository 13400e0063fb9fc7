//! Structs, classes and interfaces.

use hilsa_core::{Code, Id, Number, Span};
use hilsa_syntax::ast::{self, DeclKind, List, Modifiers as Keywords, RecordKind, TypeKind};
use hilsa_syntax::sym;

use super::modifiers::Place;
use crate::check::attribute::Sites;
use crate::check::names::{Binding, Entity, GLOBAL, ScopeId, ScopeKind};
use crate::check::template::{Patterns, TemplateId};
use crate::check::{Checked, Checker, Failed, fail};
use crate::{Attributes, BitRange, Field, Name, ScalarType, Struct, StructId, Type, TypeId};

#[derive(Clone, Default)]
pub struct RecordInfo {
    /// Exists from the moment that its definition begins.
    pub scope: Option<ScopeId>,
    pub template: Option<TemplateId>,
    /// The arguments of the partial specialisation that it was made from.
    pub partial: Option<Patterns>,
    /// Whether an explicit specialisation stands in for the template.
    pub is_specialized: bool,
    /// Whether the error of a member has left it without a field.
    pub is_broken: bool,
    /// For an unnamed struct whose fields count as those of the struct around it, that struct and its field.
    pub embedded_in: Option<(StructId, u32)>,
    is_interface: bool,
}

/// The slot that the next bit-field may share: its width and how much of that is taken.
#[derive(Clone, Copy, Default)]
struct OpenUnit {
    width: u8,
    used: u8,
}

impl Checker<'_> {
    pub fn new_record(&mut self, name: Name, span: Span) -> StructId {
        self.program.types.structs.push(Struct { name, span, ..Struct::default() })
    }

    pub(super) fn record_decl(&mut self, id: Id<ast::Record>) -> Checked<()> {
        let ast::Record { name, span, members, .. } = self.ast[id];
        if name.args.is_some() {
            fail!(self, Code::InvalidSpecialization, span, "a specialisation needs `template<>` before it");
        }
        let scope = self.declaring_scope(name, span)?;
        self.in_scope(scope, |this| {
            let earlier = this.names.binding(this.owner(), name.symbol).and_then(|binding| match binding.entity {
                Entity::Type(ty) => Some(ty),
                _ => binding.hidden,
            });
            let record = match earlier.map(|ty| this.program.types.get(ty)) {
                Some(Type::Struct(record)) => record,
                _ => this.new_record(this.qualified_name(name.symbol), span),
            };
            let ty = this.program.types.intern(Type::Struct(record));
            if earlier != Some(ty) {
                this.declare(name.symbol, Entity::Type(ty), span)?;
            }
            this.decls.inline_records.insert(id, ty);
            if members.is_some() {
                if this.decls.record_mut(record).scope.is_some() {
                    return Err(this.redefinition(name.symbol, span, this.program.types.structs[record].span));
                }
                this.define_record(record, id);
            }
            Ok(())
        })
    }

    /// The scope of a struct's members, once it has been instantiated if need be. `None` if it is only declared.
    pub fn record_scope(&mut self, id: StructId, span: Span) -> Checked<Option<ScopeId>> {
        match *self.decls.record_mut(id) {
            RecordInfo { scope: Some(_), .. } | RecordInfo { is_specialized: true, .. } => {}
            RecordInfo { template: Some(template), .. } => self.instantiate_members(id, template, span)?,
            _ if self.program.types.structs[id].builtin.is_some() => {
                let scope = self.open_builtin_scope(id);
                for (field, index) in self.program.types.structs[id].fields.iter().zip(0..) {
                    self.names.bind(scope, self.ast.symbols.intern(&field.name), Entity::Field(id, index), Span::NONE);
                }
            }
            _ => {}
        }
        Ok(self.decls.record_mut(id).scope)
    }

    fn open_builtin_scope(&mut self, id: StructId) -> ScopeId {
        let scope = self.names.open_named(ScopeKind::Record(id), GLOBAL, &self.program.types.structs[id].name.base);
        *self.decls.record_mut(id).scope.insert(scope)
    }

    /// A struct with one constant, `value`.
    pub fn truth_type(&mut self, value: bool) -> TypeId {
        if let Some(known) = self.decls.truth_types[usize::from(value)] {
            return known;
        }
        let id = self.new_record(Name { scope: Some("std".into()), base: format!("{value}_type").into() }, Span::NONE);
        self.program.types.structs[id].is_complete = true;
        let scope = self.open_builtin_scope(id);
        let constant = Entity::Constant(Number::bool(value), TypeId::BOOL);
        self.names.bind(scope, self.ast.symbols.intern("value"), constant, Span::NONE);
        *self.decls.truth_types[usize::from(value)].insert(self.program.types.intern(Type::Struct(id)))
    }

    pub fn define_record(&mut self, id: StructId, written: Id<ast::Record>) {
        let written = self.ast[written];
        let waiting = self.decls.waiting_methods.len();
        let is_outermost = !matches!(self.names.scopes[self.owner()].kind, ScopeKind::Record(_));
        let ty = self.program.types.intern(Type::Struct(id));
        let scope = self.names.open_named(ScopeKind::Record(id), self.context.scope, &self.ast[written.name.symbol]);
        self.decls.record_mut(id).scope = Some(scope);
        self.decls.record_mut(id).is_interface = written.kind == RecordKind::Interface;
        self.program.types.structs[id].span = written.span;
        self.program.types.structs[id].is_class = written.kind == RecordKind::Class;
        self.program.types.structs[id].is_union = written.kind == RecordKind::Union;
        self.program.types.structs[id].attributes = self.attributes(written.attributes, Sites::STRUCT);
        let inherited = self.inherit(id, scope, written.bases);
        self.decls.record_mut(id).is_broken = self.recover(inherited).is_none();
        if written.name.symbol != sym::EMPTY {
            self.names.bind(scope, written.name.symbol, Entity::Type(ty), written.span);
        }
        self.in_scope(scope, |this| this.members(id, written.members.unwrap_or_default()));
        let finished = self.finish_record(id);
        self.recover(finished);
        if is_outermost {
            self.check_waiting_methods(waiting);
        }
    }

    fn inherit(&mut self, id: StructId, scope: ScopeId, bases: List<ast::Type>) -> Checked<()> {
        if let Some(base) = bases.first().filter(|_| self.decls.record_mut(id).is_interface) {
            fail!(self, Code::InvalidBase, self.ast[base].span, "an interface cannot have a base");
        }
        for written in bases {
            let (base, span) = (self.ty(written)?.unqualified(), self.ast[written].span);
            let Type::Struct(base_id) = self.program.types.get(base) else {
                fail!(self, Code::InvalidBase, span, "{} cannot be a base", self.show(base))
            };
            self.require_complete(base, span)?;
            if self.decls.record_mut(base_id).is_interface {
                continue;
            }
            if self.program.types.structs[id].base.replace(base).is_some() {
                fail!(self, Code::InvalidBase, span, "a struct can have only one base that is not an interface");
            }
            self.program.types.structs[id].slots.push(base);
            self.names.scopes[scope].base = self.record_scope(base_id, span)?;
        }
        Ok(())
    }

    fn members(&mut self, id: StructId, members: List<ast::Decl>) {
        let (mut unit, record) = (OpenUnit::default(), &mut self.program.types.structs[id]);
        let is_variable = |member: &&ast::Decl| matches!(member.kind, DeclKind::Variable(_));
        let expected = self.ast.slice(members).iter().filter(is_variable).count();
        record.fields.reserve(expected);
        record.slots.reserve(expected);
        for member in members {
            match self.ast[member].kind {
                DeclKind::Variable(variable) if !self.ast[variable].modifiers.contains(Keywords::STATIC) => {
                    let field = self.or_broken(variable, |this| this.field(id, variable, &mut unit));
                    self.decls.record_mut(id).is_broken |= self.recover(field).is_none();
                }
                DeclKind::Record(inner) if self.is_embedded(inner, members, member) => {
                    self.decl(member);
                    unit = OpenUnit::default();
                    let embedded = self.embed(id, inner);
                    self.recover(embedded);
                }
                _ => self.decl(member),
            }
        }
    }

    /// `struct { .. };` with neither a name nor a declarator.
    fn is_embedded(&self, record: Id<ast::Record>, members: List<ast::Decl>, member: Id<ast::Decl>) -> bool {
        let next = Some(Id::new(member.index() + 1)).filter(|_| members.last() != Some(member));
        let mut ty = match next.map(|next: Id<ast::Decl>| self.ast[next].kind) {
            _ if self.ast[record].name.symbol != sym::EMPTY => return false,
            Some(DeclKind::Variable(variable)) => self.ast[variable].ty,
            Some(DeclKind::Alias { ty, .. }) => ty,
            _ => return true,
        };
        while let TypeKind::Array { element, .. } = self.ast[ty].kind {
            ty = element;
        }
        !matches!(self.ast[ty].kind, TypeKind::Record(used) if used == record)
    }

    fn embed(&mut self, owner: StructId, written: Id<ast::Record>) -> Checked<()> {
        let (ty, span) = (*self.decls.inline_records.get(&written).ok_or(Failed)?, self.ast[written].span);
        let Type::Struct(inner) = self.program.types.get(ty) else { return Err(Failed) };
        let record = &mut self.program.types.structs[owner];
        self.decls.record_mut(inner).embedded_in = Some((owner, record.fields.len() as u32));
        record.fields.push(Field {
            name: "".into(),
            span,
            ty,
            slot: record.slots.len() as u32,
            bits: None,
            attributes: Attributes::default(),
        });
        record.slots.push(ty);
        let scope = self.decls.record_mut(inner).scope.ok_or(Failed)?;
        let mut symbols: Vec<_> = self.names.symbols_in(&[scope]).collect();
        symbols.sort_unstable();
        for symbol in symbols {
            if let Some(&Binding { entity, span, .. }) = self.names.binding(scope, symbol) {
                self.declare(symbol, entity, span)?;
            }
        }
        Ok(())
    }

    fn field(&mut self, owner: StructId, id: Id<ast::Variable>, unit: &mut OpenUnit) -> Checked<()> {
        let variable = self.declarator(id, Place::Field)?;
        let (ast::Variable { name, span, init, bit_width, .. }, ty) = (variable.written, variable.ty);
        self.require_complete(ty, span)?;
        if init.is_some() {
            fail!(self, Code::NotInHlsl, span, "a field cannot have an initializer");
        } else if self.program.types.element_count(ty).is_none() {
            fail!(self, Code::MissingArrayLength, span, "an array in a struct needs a length");
        } else if bit_width.is_some() && !variable.written.annotations.is_empty() {
            fail!(self, Code::InvalidBitField, span, "a bit-field cannot have annotations");
        }
        let bits = match bit_width {
            Some(width) => Some(self.allocate_bits(owner, ty, width, name.symbol == sym::EMPTY, unit)?),
            None => {
                *unit = OpenUnit::default();
                self.program.types.structs[owner].slots.push(ty);
                None
            }
        };
        if name.symbol == sym::EMPTY {
            return Ok(());
        }
        let record = &mut self.program.types.structs[owner];
        let (index, slot) = (record.fields.len() as u32, record.slots.len() as u32 - 1);
        record.fields.push(Field {
            name: self.ast[name.symbol].into(),
            span,
            ty,
            slot,
            bits,
            attributes: variable.attributes,
        });
        self.declare(name.symbol, Entity::Field(owner, index), span)
    }

    /// Neighbouring bit-fields share a slot while their types have one size and they fit.
    fn allocate_bits(
        &mut self,
        owner: StructId,
        ty: TypeId,
        written: Id<ast::Expr>,
        is_padding: bool,
        unit: &mut OpenUnit,
    ) -> Checked<BitRange> {
        let span = self.ast[written].span;
        let Some(scalar) = self.program.types.integral_scalar(ty) else {
            fail!(self, Code::InvalidBitField, span, "a bit-field is an integer or an enum, not {}", self.show(ty))
        };
        let storage = if scalar == ScalarType::Bool { ScalarType::Uint } else { scalar };
        let capacity = storage.machine().bits() as u8;
        let width = match self.integer_constant(written, "the width of a bit-field")? {
            0 if is_padding => {
                *unit = OpenUnit::default();
                return Ok(BitRange { offset: 0, width: 0 });
            }
            width if (1..=capacity.into()).contains(&width) => width as u8,
            width => fail!(
                self,
                Code::InvalidBitField,
                span,
                "a bit-field of type {} has 1 to {capacity} bits, not {width}",
                self.show(ty)
            ),
        };
        if unit.width != capacity || unit.used + width > capacity {
            *unit = OpenUnit { width: capacity, used: 0 };
            self.program.types.structs[owner].slots.push(TypeId::scalar(storage));
        }
        unit.used += width;
        Ok(BitRange { offset: unit.used - width, width })
    }

    fn finish_record(&mut self, id: StructId) -> Checked<()> {
        let types = &self.program.types;
        let record = &types.structs[id];
        let is_intangible = record.parts().any(|part| types.is_intangible(part));
        let holds_union = record.is_union || record.parts().any(|part| types.holds_union(part));
        let leaf_count = match record.is_union {
            true => 1,
            false => record.parts().map(|part| types.leaf_count(part)).fold(0, u64::saturating_add),
        };
        let span = record.span;
        let record = &mut self.program.types.structs[id];
        (record.is_complete, record.is_intangible, record.leaf_count) = (true, is_intangible, leaf_count);
        record.holds_union = holds_union;
        let footprint = self.footprints.add_struct(&self.program.types, id);
        self.check_footprint(footprint, span).inspect_err(|_| self.halted = true)
    }

    /// Fails without a word if an earlier error has left the struct without some of its fields.
    pub fn require_no_field_errors(&self, ty: TypeId) -> Checked<()> {
        match self.program.types.get(self.program.types.innermost(ty)) {
            Type::Struct(id) if self.decls.record(id).is_some_and(|record| record.is_broken) => Err(Failed),
            _ => Ok(()),
        }
    }
}
