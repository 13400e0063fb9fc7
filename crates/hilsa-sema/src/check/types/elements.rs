//! What resources may hold, and the traits that let a shader ask.

use hilsa_core::{Code, ResourceKind, Span};
use hilsa_syntax::ast::{self, List, TypeTrait};

use crate::check::{Checked, Checker, fail};
use crate::{Numeric, ScalarType, Shape, Type, TypeId, warnings};

/// The size of a texel.
const ROW_BYTES: u32 = 16;

fn fits_texel(numeric: Numeric) -> bool {
    matches!(numeric.shape, Shape::Scalar | Shape::Vector(..=4))
        && numeric.scalar.machine().bytes() * u32::from(numeric.shape.count()) <= ROW_BYTES
}

impl Checker<'_> {
    pub(super) fn check_element(&mut self, kind: ResourceKind, element: TypeId, span: Span) -> Checked<()> {
        // A signature may name a buffer of a struct that is yet to be defined. A variable of it is checked again.
        if kind.is_structured() && !self.complete(element, span)? {
            return Ok(());
        }
        self.require_complete(element, span)?;
        let is_intangible = self.program.types.is_intangible(element);
        if matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
            if self.program.types.as_struct(element).is_none() {
                fail!(
                    self,
                    Code::InvalidElementType,
                    span,
                    "a constant or texture buffer holds a struct, not {}",
                    self.show(element)
                );
            } else if is_intangible {
                let message = format!("the resources in {} are left out of the buffer", self.show(element));
                self.warn(warnings::ELEMENT_TYPE, span, message);
            }
            self.refuse_thread_objects(element, span)?;
            self.refuse_long_vectors(element, "a constant or texture buffer", span)?;
        } else if kind.is_structured() {
            if is_intangible || self.program.types.element_count(element).is_none() {
                fail!(
                    self,
                    Code::InvalidElementType,
                    span,
                    "a structured buffer cannot hold {}, which has no size",
                    self.show(element)
                );
            }
        } else if let Some(numeric) = element.numeric().filter(|&numeric| fits_texel(numeric)) {
            if numeric.scalar == ScalarType::Bool {
                self.warn(warnings::ELEMENT_TYPE, span, "a typed buffer or texture should not hold `bool`");
            }
        } else {
            let shown = self.show(element);
            fail!(
                self,
                Code::InvalidElementType,
                span,
                "a typed buffer or texture holds a scalar or a vector of up to 16 bytes, not {shown}"
            );
        }
        Ok(())
    }

    pub fn refuse_long_vectors(&mut self, ty: TypeId, holder: &str, span: Span) -> Checked<()> {
        match self.program.types.long_vector_within(&self.dialect, ty) {
            Some(vector) => {
                fail!(self, Code::InvalidElementType, span, "{holder} cannot hold the long {}", self.show(vector))
            }
            None => Ok(()),
        }
    }

    /// Refuses the objects that a thread makes or is handed, for a type that the host is to provide.
    pub fn refuse_thread_objects(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        let (types, element) = (&self.program.types, self.program.types.innermost(ty));
        let is_own = |kind| matches!(kind, Type::HitObject | Type::Node(..));
        let found = match types.get(element) {
            Type::RayQuery { .. } => Some(element),
            _ if types.is_intangible(element) && types.resource(element).is_none() => {
                types.find_within(element, is_own)
            }
            _ => None,
        };
        match found {
            Some(object) => fail!(
                self,
                Code::InvalidResourceUse,
                span,
                "the host cannot provide a {}; make it a local variable",
                self.show(object)
            ),
            None => Ok(()),
        }
    }

    pub fn type_trait(&mut self, which: TypeTrait, written: List<ast::Type>) -> Checked<bool> {
        let mut operands = [TypeId::VOID; 2];
        for (operand, id) in operands.iter_mut().zip(written) {
            *operand = self.ty(id)?.unqualified();
            if *operand != TypeId::VOID && which != TypeTrait::IsTypedResourceElementCompatible {
                self.require_complete(*operand, self.ast[id].span)?;
            }
        }
        let ([first, second], types) = (operands, &self.program.types);
        let leaves = |ty| {
            types.leaves(ty).map(|leaf| match types.get(leaf) {
                Type::Enum(id) => TypeId::scalar(types.enums[id].underlying),
                _ => leaf,
            })
        };
        Ok(match which {
            TypeTrait::IsIntangible => types.is_intangible(first),
            TypeTrait::IsTypedResourceElementCompatible => {
                first.numeric().is_some_and(|numeric| fits_texel(numeric) && numeric.scalar != ScalarType::Bool)
            }
            TypeTrait::IsScalarizedLayoutCompatible => first == second || leaves(first).eq(leaves(second)),
        })
    }
}
