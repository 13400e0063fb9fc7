//! Which keywords may stand on which declarations, and beside each other.

use hilsa_core::{Code, NodeKind, ResourceClass, Span, feature};
use hilsa_syntax::ast::Modifiers as Keywords;

use crate::check::{Checked, Checker, fail};
use crate::{Modifiers, Qualifiers, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Global,
    Local,
    Parameter,
    Field,
    StaticMember,
    Alias,
    Function,
}

const fn any(keywords: &[Keywords]) -> Keywords {
    match keywords {
        [] => Keywords::empty(),
        [first, rest @ ..] => first.union(any(rest)),
    }
}

/// Each place with its name and the keywords that it takes besides `precise` and those of a type.
const PLACES: [(&str, Keywords); 7] = {
    use Keywords as K;
    [
        (
            "a global variable",
            any(&[K::STATIC, K::EXTERN, K::UNIFORM, K::SHARED, K::GROUPSHARED, K::INLINE, K::CONSTEXPR]),
        ),
        ("a local variable", any(&[K::STATIC, K::CONSTEXPR])),
        ("a parameter", any(&[K::UNIFORM, K::GROUPSHARED, K::IN, K::OUT, K::INTERPOLATION, K::PRIMITIVE, K::MESH])),
        ("a field", K::INTERPOLATION),
        ("a static member", any(&[K::STATIC, K::INLINE, K::CONSTEXPR])),
        ("a type alias", K::empty()),
        ("a function", any(&[K::STATIC, K::EXTERN, K::INLINE, K::EXPORT, K::CONSTEXPR, K::INTERPOLATION])),
    ]
};

/// No keyword of the first set goes with one of the second.
const CONFLICTS: [(Keywords, Keywords); 5] = {
    use Keywords as K;
    [
        (K::STATIC, any(&[K::EXTERN, K::UNIFORM, K::SHARED, K::EXPORT])),
        (K::GROUPSHARED, any(&[K::EXTERN, K::IN, K::OUT])),
        (K::NOINTERPOLATION, K::INTERPOLATION.difference(K::NOINTERPOLATION)),
        (K::UNIFORM, any(&[K::OUT, K::INTERPOLATION, K::PRIMITIVE])),
        (K::PRIMITIVE, K::INTERPOLATION),
    ]
};

const RECORDED: [(Keywords, Modifiers); 20] = [
    (Keywords::PRECISE, Modifiers::PRECISE),
    (Keywords::UNIFORM, Modifiers::UNIFORM),
    (Keywords::GLOBALLYCOHERENT, Modifiers::GLOBALLY_COHERENT),
    (Keywords::EXPORT, Modifiers::EXPORT),
    (Keywords::STATIC, Modifiers::STATIC),
    (Keywords::LINEAR, Modifiers::LINEAR),
    (Keywords::CENTROID, Modifiers::CENTROID),
    (Keywords::NOINTERPOLATION, Modifiers::NO_INTERPOLATION),
    (Keywords::NOPERSPECTIVE, Modifiers::NO_PERSPECTIVE),
    (Keywords::SAMPLE, Modifiers::SAMPLE),
    (Keywords::CENTER, Modifiers::CENTER),
    (Keywords::POINT, Modifiers::POINT),
    (Keywords::LINE, Modifiers::LINE),
    (Keywords::TRIANGLE, Modifiers::TRIANGLE),
    (Keywords::LINEADJ, Modifiers::LINE_ADJACENCY),
    (Keywords::TRIANGLEADJ, Modifiers::TRIANGLE_ADJACENCY),
    (Keywords::VERTICES, Modifiers::VERTICES),
    (Keywords::INDICES, Modifiers::INDICES),
    (Keywords::PRIMITIVES, Modifiers::PRIMITIVES),
    (Keywords::PAYLOAD, Modifiers::PAYLOAD),
];

impl Checker<'_> {
    pub(super) fn check_modifiers(&mut self, keywords: Keywords, place: Place, span: Span) -> Checked<()> {
        if (keywords - Keywords::CONST).is_empty() {
            return Ok(());
        }
        let (name, own) = PLACES[place as usize];
        let mut allowed = own | Keywords::TYPE | Keywords::PRECISE;
        allowed.set(Keywords::VOLATILE, matches!(place, Place::Local | Place::Alias));

        if !allowed.contains(keywords) {
            fail!(self, Code::InvalidModifier, span, "`{}` is not allowed on {name}", (keywords - allowed).spelling());
        }
        // DXC ignores `uniform` beside `inout`.
        let keywords =
            if keywords.contains(Keywords::IN | Keywords::OUT) { keywords - Keywords::UNIFORM } else { keywords };
        for (first, second) in CONFLICTS.map(|(first, second)| (first & keywords, second & keywords)) {
            if !first.is_empty() && !second.is_empty() {
                fail!(
                    self,
                    Code::InvalidModifier,
                    span,
                    "`{}` and `{}` cannot be used together",
                    first.spelling(),
                    second.spelling()
                );
            }
        }
        for group in [Keywords::PRIMITIVE & keywords, Keywords::MESH & keywords] {
            if group.bits().count_ones() > 1 {
                fail!(self, Code::InvalidModifier, span, "only one of `{}` is allowed", group.spelling());
            }
        }
        Ok(())
    }

    /// The modifiers to record, and the type without those that a `typedef` only carried here.
    #[inline]
    pub(super) fn recorded_modifiers(
        &mut self,
        keywords: Keywords,
        ty: TypeId,
        span: Span,
    ) -> Checked<(Modifiers, TypeId)> {
        let carried = Qualifiers::PRECISE | Qualifiers::COHERENT | Qualifiers::REORDER_COHERENT;
        if (keywords - Keywords::CONST).is_empty() && !ty.qualifiers().intersects(carried) {
            return Ok((Modifiers::empty(), ty));
        }
        let mut modifiers: Modifiers =
            RECORDED.iter().filter(|row| keywords.contains(row.0)).map(|row| row.1).collect();
        if ty.qualifiers().contains(Qualifiers::PRECISE) {
            modifiers |= Modifiers::PRECISE;
        }
        let (types, element) = (&self.program.types, self.program.types.innermost(ty));
        let is_writable = types.resource(element).is_some_and(|resource| resource.class() == ResourceClass::Uav);
        let is_shared_record = matches!(types.get(element), Type::Node(NodeKind::RW_DISPATCH_INPUT, _));
        // The wider coherence includes the other.
        let (keyword, is_allowed) = if ty.qualifiers().contains(Qualifiers::COHERENT) {
            modifiers |= Modifiers::GLOBALLY_COHERENT;
            ("globallycoherent", is_writable || is_shared_record)
        } else if ty.qualifiers().contains(Qualifiers::REORDER_COHERENT) {
            modifiers |= Modifiers::REORDER_COHERENT;
            ("reordercoherent", is_writable)
        } else {
            return Ok((modifiers, ty.without(carried)));
        };
        let model = feature::REORDER_COHERENCE.model;
        if !is_allowed {
            fail!(
                self,
                Code::InvalidModifier,
                span,
                "`{keyword}` applies to writable resources, not to {}",
                self.show(ty)
            );
        } else if modifiers.contains(Modifiers::REORDER_COHERENT) && self.dialect.model < model {
            fail!(self, Code::ShaderModel, span, "`reordercoherent` needs shader model {model}");
        }
        Ok((modifiers, ty.without(carried)))
    }
}
