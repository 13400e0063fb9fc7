//! Subobjects and payload access qualifiers.

use hilsa_core::{Code, ShaderModel, Span, Stage, Stages};
use hilsa_interface::{PayloadAccess, PayloadType, RootSignatureText, Subobject, SubobjectKind};
use hilsa_sema::SubobjectKind as Declared;

use hilsa_sema::{Attribute, Field, Modifiers, SubobjectValue, TypeId, attributes};

use crate::Describer;

const NO_STAGES: Stages = Stages::of(&[]);

/// Who can touch a payload, each with those whose writes it can see.
const PAYLOAD_FLOW: [(&str, Stage, &[Stage]); 4] = {
    use Stage::{AnyHit, ClosestHit, Miss, RayGeneration as Caller};
    [
        ("caller", Caller, &[Caller, AnyHit, ClosestHit, Miss]),
        ("anyhit", AnyHit, &[Caller, AnyHit]),
        ("closesthit", ClosestHit, &[Caller, AnyHit]),
        ("miss", Miss, &[Caller, AnyHit]),
    ]
};

fn subobject_kind(kind: Declared, values: &[(SubobjectValue, Span)]) -> SubobjectKind {
    let text = |index: usize| match values.get(index) {
        Some((SubobjectValue::Text(text), _)) => text.clone(),
        _ => "".into(),
    };
    let number = |index: usize| match values.get(index) {
        Some(&(SubobjectValue::Number(number), _)) => number,
        _ => 0,
    };
    let root_signature = || RootSignatureText { text: text(0), span: values.first().map_or(Span::NONE, |it| it.1) };
    match kind {
        Declared::StateObjectConfig => SubobjectKind::StateObjectConfig { flags: number(0) },
        Declared::GlobalRootSignature => SubobjectKind::GlobalRootSignature(root_signature()),
        Declared::LocalRootSignature => SubobjectKind::LocalRootSignature(root_signature()),
        Declared::SubobjectToExportsAssociation => {
            let exports = text(1).split(';').map(str::trim).filter(|name| !name.is_empty()).map(Box::from).collect();
            SubobjectKind::Association { subobject: text(0), exports }
        }
        Declared::RaytracingShaderConfig => {
            SubobjectKind::ShaderConfig { max_payload_bytes: number(0), max_attribute_bytes: number(1) }
        }
        Declared::RaytracingPipelineConfig | Declared::RaytracingPipelineConfig1 => {
            let flags = (kind == Declared::RaytracingPipelineConfig1).then(|| number(1));
            SubobjectKind::PipelineConfig { max_recursion_depth: number(0), flags }
        }
        Declared::TriangleHitGroup | Declared::ProceduralPrimitiveHitGroup => SubobjectKind::HitGroup {
            procedural: kind == Declared::ProceduralPrimitiveHitGroup,
            any_hit: text(0),
            closest_hit: text(1),
            intersection: text(2),
        },
    }
}

pub(crate) fn access(field: &Field) -> PayloadAccess {
    let mut access = PayloadAccess { read: NO_STAGES, write: NO_STAGES };
    let written =
        attributes!(field.attributes, &Attribute::PayloadAccess { write, caller, stages } => (write, caller, stages));
    for ((write, caller, stages), _) in written {
        let side = if write { &mut access.write } else { &mut access.read };
        *side = side.union(stages).union(if caller { Stages::of(&[Stage::RayGeneration]) } else { NO_STAGES });
    }
    access
}

/// Describes a read that no write comes before, or a write that no read comes after.
fn unmatched_access(PayloadAccess { read, write }: PayloadAccess) -> Option<String> {
    PAYLOAD_FLOW.into_iter().find_map(|(name, stage, writers)| {
        let is_consumed =
            || PAYLOAD_FLOW.iter().any(|&(_, reader, seen)| read.contains(reader) && seen.contains(&stage));
        if read.contains(stage) && !writers.iter().any(|&writer| write.contains(writer)) {
            Some(format!("is read by `{name}`, but written by no stage before it"))
        } else if write.contains(stage) && !is_consumed() {
            Some(format!("is written by `{name}`, but read by no stage after it"))
        } else {
            None
        }
    })
}

impl Describer<'_> {
    pub(crate) fn describe_library(&mut self) {
        if self.dialect.stage.is_some() || !self.dialect.target.info().links_libraries {
            return;
        }
        let subobject = |it: &hilsa_sema::Subobject| Subobject {
            name: it.name.as_str().into(),
            kind: subobject_kind(it.kind, &it.values),
            span: it.span,
        };
        self.out.interface.subobjects = self.program.subobjects.iter().map(subobject).collect();
        if self.has_payload_qualifiers() {
            self.describe_payload_types();
            self.check_payload_use();
        }
    }

    fn describe_payload_types(&mut self) {
        let types = &self.program.types;
        for record in types.structs.values().iter().filter(|it| it.attributes.has(Modifiers::RAY_PAYLOAD)) {
            record.fields.iter().for_each(|field| self.check_payload_field(field));
            let of_slot = |slot| record.fields_in(slot).first().map(access);
            let unqualified = PayloadAccess { read: NO_STAGES, write: NO_STAGES };
            let fields = (0..record.slots.len() as u32).map(|slot| of_slot(slot).unwrap_or(unqualified)).collect();
            self.out.interface.payload_types.push(PayloadType { name: record.name.to_string().into(), fields });
        }
    }

    /// A field that is a payload itself brings its own qualifiers; any other needs some.
    fn check_payload_field(&mut self, field: &Field) {
        let sides: Vec<_> =
            attributes!(field.attributes, &Attribute::PayloadAccess { write, .. } => write).map(|it| it.0).collect();
        let is_qualified = !sides.is_empty();
        let fault = match (self.is_ray_payload(field.ty), is_qualified) {
            (true, true) => Some("is a payload itself, and cannot have access qualifiers".into()),
            (false, false) => Some("has no access qualifiers; add `: read(...) : write(...)`".into()),
            _ if sides.len() > 2 || matches!(sides[..], [first, second] if first == second) => {
                Some("has `read` or `write` twice".into())
            }
            _ => unmatched_access(access(field)),
        };
        if let Some(fault) = fault {
            self.diagnostics.error(
                Code::PayloadAccess,
                field.span,
                format!("the payload field `{}` {fault}", field.name),
            );
        }
    }

    pub(crate) fn is_ray_payload(&self, ty: TypeId) -> bool {
        self.program.types.as_struct(ty).is_some_and(|record| record.attributes.has(Modifiers::RAY_PAYLOAD))
    }

    pub(crate) fn has_payload_qualifiers(&self) -> bool {
        self.dialect.target.info().has_payload_qualifiers
            && self.options.payload_qualifiers.unwrap_or(self.dialect.model >= ShaderModel(7))
    }
}
