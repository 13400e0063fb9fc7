//! Evaluating the attributes and annotations of declarations.

mod table;

use bitflags::bitflags;
use hilsa_core::{Code, Id, Legacy, Number, Scalar, Span, Stage, Stages};
use hilsa_syntax::ast::{self, AnnotationKind, List};
use hilsa_syntax::sym;

use self::table::Effect;
pub use self::table::names;
use super::{Checked, Checker, fail};
use crate::{Attribute, Attributes, ExprId, Register, Shape, TypeId, warnings};

bitflags! {
    /// What an attribute can stand on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Sites: u8 {
        const FUNCTION = 1;
        const GLOBAL = 1 << 1;
        const BLOCK = 1 << 2;
        const FIELD = 1 << 3;
        const PARAMETER = 1 << 4;
        const LOCAL = 1 << 5;
        const STRUCT = 1 << 6;
        const TYPE = 1 << 7;
    }
}

const SITE_NAMES: [&str; 8] = [
    "a function",
    "a global variable",
    "a buffer block",
    "a field",
    "a parameter",
    "a local variable",
    "a struct",
    "a type",
];

const PAYLOAD_STAGES: [Stage; 3] = [Stage::AnyHit, Stage::ClosestHit, Stage::Miss];

impl Sites {
    fn name(self) -> &'static str {
        SITE_NAMES[self.bits().trailing_zeros() as usize]
    }
}

/// The arguments of one attribute, for its row in the table to read.
struct Arguments<'c, 'a> {
    checker: &'c mut Checker<'a>,
    written: List<ast::Expr>,
    /// Where the attribute is reported; a row may narrow it.
    span: Span,
}

impl Arguments<'_, '_> {
    fn at(&self, index: usize) -> Id<ast::Expr> {
        self.written.get(index).expect("the table gives the number of arguments")
    }

    fn integer(&mut self, index: usize) -> Checked<i64> {
        Ok(self.number(index)?.convert(Scalar::I64).to_i64())
    }

    /// An integer, or a float without a fraction.
    fn whole(&mut self, index: usize) -> Checked<i64> {
        let number = self.number(index)?;
        let is_literal = matches!(self.checker.ast[self.at(index)].kind, ast::ExprKind::Float { .. });
        if number.scalar().is_float() && !(is_literal && number.to_f64().fract() == 0.0) {
            fail!(self.checker, Code::InvalidAttribute, self.span, "this attribute's arguments must be integers");
        }
        Ok(number.convert(Scalar::I64).to_i64())
    }

    fn unsigned(&mut self, index: usize) -> Checked<u32> {
        let value = self.integer(index)?;
        match u32::try_from(value) {
            Ok(value) => Ok(value),
            Err(_) => {
                fail!(
                    self.checker,
                    Code::InvalidAttribute,
                    self.span,
                    "an attribute's argument must fit a `uint`, which {value} does not"
                )
            }
        }
    }

    fn unsigned_or_zero(&mut self, index: usize) -> Checked<u32> {
        Ok(self.optional(index, Self::unsigned)?.unwrap_or(0))
    }

    fn identifier(&mut self, index: usize) -> Checked<Box<str>> {
        match self.checker.ast[self.at(index)].kind {
            ast::ExprKind::Name(name) => Ok(self.checker.text(name.symbol).into()),
            _ => fail!(self.checker, Code::InvalidAttribute, self.span, "this attribute takes the name of a parameter"),
        }
    }

    fn number(&mut self, index: usize) -> Checked<Number> {
        let value = self.checker.expr(self.at(index))?;
        let value = self.checker.program.concretize_by_default(value);
        match self.checker.constant(value) {
            Some(number) => Ok(number),
            None => {
                fail!(self.checker, Code::InvalidAttribute, self.span, "an attribute's argument must be a constant")
            }
        }
    }

    fn text(&mut self, index: usize) -> Checked<Box<str>> {
        let text = self.checker.string_constant(self.at(index))?;
        Ok(self.checker.program[text].clone())
    }

    fn expr(&mut self, index: usize) -> Checked<ExprId> {
        let value = self.checker.expr(self.at(index))?;
        Ok(self.checker.program.concretize_by_default(value))
    }

    fn plane(&mut self, index: usize) -> Checked<ExprId> {
        let value = self.expr(index)?;
        let (ty, span) = (self.checker.program[value].ty, self.checker.program[value].span);
        if !ty.numeric().is_some_and(|numeric| numeric.shape == Shape::Vector(4) && numeric.scalar.is_float()) {
            fail!(
                self.checker,
                Code::InvalidAttribute,
                span,
                "a clip plane must be a `float4`, not {}",
                self.checker.show(ty)
            );
        }
        self.checker.convert(value, TypeId::FLOAT4)
    }

    fn optional<T>(&mut self, index: usize, read: fn(&mut Self, usize) -> Checked<T>) -> Checked<Option<T>> {
        (index < self.written.len()).then(|| read(self, index)).transpose()
    }

    fn rest<T>(&mut self, first: usize, read: fn(&mut Self, usize) -> Checked<T>) -> Checked<Vec<T>> {
        (first..self.written.len()).map(|index| read(self, index)).collect()
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn attributes(&mut self, written: List<ast::Attribute>, site: Sites) -> Attributes {
        let mut attributes = Attributes::default();
        for id in written {
            let added = self.add_attribute(&mut attributes, self.ast[id], site);
            self.recover(added);
        }
        attributes
    }

    fn add_attribute(&mut self, attributes: &mut Attributes, written: ast::Attribute, site: Sites) -> Checked<()> {
        let (name, span) = (self.text(written.name), written.span);
        if self.is_handle_attribute(&written) {
            fail!(
                self,
                Code::InvalidAttribute,
                span,
                "`{name}` belongs after `__hlsl_resource_t`, not on a declaration"
            );
        }
        let Some(row) = table::find(written.namespace.map(|namespace| self.text(namespace)), name) else {
            self.warn(warnings::UNKNOWN_ATTRIBUTE, span, format!("unknown attribute `{name}` is ignored"));
            return Ok(());
        };
        let name = row.name;
        let is_vulkan = written.namespace == Some(sym::VK);
        if is_vulkan && !self.target().has_vulkan_extensions {
            self.warn(warnings::IGNORED_ATTRIBUTE, span, format!("`vk::{name}` is ignored without `-spirv`"));
            return Ok(());
        } else if !row.sites.contains(site) && is_vulkan {
            fail!(self, Code::InvalidAttribute, span, "`vk::{name}` cannot stand on {}", site.name());
        } else if row.sites == Sites::FUNCTION && site != Sites::FUNCTION {
            fail!(self, Code::InvalidAttribute, span, "`{name}` belongs on a function, not on {}", site.name());
        } else if !row.sites.contains(site) {
            self.warn(warnings::IGNORED_ATTRIBUTE, span, format!("`{name}` is ignored on {}", site.name()));
            return Ok(());
        } else if !row.arity.contains(&written.args.len()) {
            fail!(self, Code::InvalidAttribute, span, "`{name}` cannot take {} argument(s)", written.args.len());
        }
        match row.effect {
            Effect::None => {}
            Effect::Flag(modifier) => attributes.modifiers |= modifier,
            Effect::Read(read) => {
                let mut arguments = Arguments { checker: self, written: written.args, span };
                let attribute = read(&mut arguments)?;
                attributes.list.extend(attribute.map(|attribute| (attribute, arguments.span)));
            }
        }
        Ok(())
    }

    /// Adds what follows the colons of a declarator.
    #[inline]
    pub(super) fn annotate(&mut self, attributes: &mut Attributes, written: List<ast::Annotation>, site: Sites) {
        for id in written {
            let annotation = self.annotation(self.ast[id], written, site);
            attributes.list.extend(self.recover(annotation).flatten().map(|attribute| (attribute, self.ast[id].span)));
        }
    }

    fn annotation(
        &mut self,
        written: ast::Annotation,
        all: List<ast::Annotation>,
        site: Sites,
    ) -> Checked<Option<Attribute>> {
        let span = written.span;
        Ok(match written.kind {
            AnnotationKind::Semantic(_) if site == Sites::BLOCK => None,
            AnnotationKind::Semantic(_) if site == Sites::LOCAL => {
                fail!(self, Code::InvalidAnnotation, span, "{} cannot have a semantic", site.name())
            }
            AnnotationKind::Semantic(name) => Some(Attribute::Semantic(self.text(name).into())),
            AnnotationKind::Register(_) if site == Sites::FUNCTION => {
                fail!(self, Code::InvalidAnnotation, span, "a function has no register")
            }
            AnnotationKind::Register(ast::Register { profile: Some(_), .. }) if site == Sites::BLOCK => {
                fail!(self, Code::InvalidAnnotation, span, "the register of a buffer block cannot name a profile")
            }
            AnnotationKind::Register(_) if site == Sites::LOCAL => {
                self.warn(warnings::IGNORED_REGISTER, span, "`register` is ignored on a local variable");
                None
            }
            AnnotationKind::Register(register) => {
                let ast::Register { slot, space, subscript, .. } = register;
                if let Some(subscript) = subscript.map(|written| self.expr(written)).transpose()?
                    && self.constant(subscript).is_some_and(|number| number.to_f64() < 0.0)
                {
                    fail!(self, Code::InvalidAnnotation, span, "a register's subscript cannot be negative");
                }
                (!self.is_overridden(register, span, all)).then_some(Attribute::Register(Register { slot, space }))
            }
            AnnotationKind::PackOffset { row, component } if site == Sites::GLOBAL && self.context.block.is_some() => {
                Some(Attribute::PackOffset { row, component: component.unwrap_or(0) })
            }
            AnnotationKind::PackOffset { .. } => {
                fail!(self, Code::InvalidAnnotation, span, "`packoffset` belongs on a variable in a buffer block")
            }
            AnnotationKind::PayloadAccess { write, stages } if site == Sites::FIELD => {
                Some(self.payload_access(write, stages)?)
            }
            AnnotationKind::PayloadAccess { .. } => {
                fail!(self, Code::InvalidAnnotation, span, "only a field can have payload access qualifiers")
            }
        })
    }

    /// DXC pays no heed to which profile a register names. Of registers for different profiles, its DXIL takes the last
    /// and its SPIR-V the first.
    fn is_overridden(&self, register: ast::Register, span: Span, all: List<ast::Annotation>) -> bool {
        let letter = |register: ast::Register| register.slot.map(|slot| slot.0);
        let mut rivals = self.ast.slice(all).iter().filter_map(|annotation| match annotation.kind {
            AnnotationKind::Register(other) if letter(other) == letter(register) => {
                Some((other.profile?, annotation.span))
            }
            _ => None,
        });
        let winner = if self.dialect.has(Legacy::FirstProfiledRegister) { rivals.next() } else { rivals.next_back() };
        register.profile.zip(winner).is_some_and(|(own, (profile, at))| at != span && profile != own)
    }

    fn payload_access(&mut self, write: bool, written: List<ast::Ident>) -> Checked<Attribute> {
        let (mut caller, mut stages) = (false, Stages::of(&[]));
        for id in written {
            let name = self.text(self.ast[id].symbol);
            match PAYLOAD_STAGES.into_iter().find(|stage| stage.name() == name) {
                Some(stage) => stages = stages.union(Stages::of(&[stage])),
                None if name == "caller" => caller = true,
                None => fail!(
                    self,
                    Code::InvalidAnnotation,
                    self.ast[id].span,
                    "`{name}` is not `caller`, `anyhit`, `closesthit` or `miss`"
                ),
            }
        }
        Ok(Attribute::PayloadAccess { write, caller, stages })
    }
}
