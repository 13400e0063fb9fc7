//! What resources may hold, and the traits that let a shader ask.

use hilsa_core::{Code, ResourceKind, Span};
use hilsa_syntax::ast::{self, List, TypeTrait};

use crate::check::{Checked, Checker, fail};
use crate::{Numeric, ScalarType, Type, TypeId, warnings};

/// The size of a texel.
const ROW_BYTES: u32 = 16;

fn fits_texel(numeric: Numeric) -> bool {
    !numeric.shape.is_matrix() && numeric.scalar.machine().bytes() * u32::from(numeric.shape.count()) <= ROW_BYTES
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
