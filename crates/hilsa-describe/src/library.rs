//! Subobjects and payload access qualifiers.

use hilsa_core::{Diagnostic, ShaderModel, Span, Stage, Stages, Target};
use hilsa_interface::{PayloadAccess, PayloadType, RootSignatureText, Subobject, SubobjectKind};
use hilsa_sema::SubobjectKind as Declared;
use hilsa_sema::{Attribute, Field, Modifiers, SubobjectValue, attributes};

use crate::Describer;

const NO_STAGES: Stages = Stages::of(&[]);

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

fn access(field: &Field) -> PayloadAccess {
    let mut access = PayloadAccess { read: NO_STAGES, write: NO_STAGES };
    let written =
        attributes!(field.attributes, &Attribute::PayloadAccess { write, caller, stages } => (write, caller, stages));
    for ((write, caller, stages), _) in written {
        let side = if write { &mut access.write } else { &mut access.read };
        *side = side.union(stages).union(if caller { Stages::of(&[Stage::RayGeneration]) } else { NO_STAGES });
    }
    access
}

impl Describer<'_> {
    pub(crate) fn describe_library(&mut self) {
        if self.dialect.stage.is_some() || self.dialect.target != Target::Dxil {
            return;
        }
        let subobject = |it: &hilsa_sema::Subobject| Subobject {
            name: it.name.clone(),
            kind: subobject_kind(it.kind, &it.values),
            span: it.span,
        };
        self.out.interface.subobjects = self.program.subobjects.iter().map(subobject).collect();
        if self.options.payload_qualifiers.unwrap_or(self.dialect.model >= ShaderModel(7)) {
            self.describe_payload_types();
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
        let is_payload =
            self.program.types.as_struct(field.ty).is_some_and(|it| it.attributes.has(Modifiers::RAY_PAYLOAD));
        let is_qualified = attributes!(field.attributes, Attribute::PayloadAccess { .. } => ()).next().is_some();
        let name = &field.name;
        if is_payload && is_qualified {
            self.diagnostics
                .error(field.span, format!("`{name}` is a payload itself, and cannot have access qualifiers"));
        } else if !is_payload && !is_qualified {
            let error = Diagnostic::error(field.span, format!("the payload field `{name}` has no access qualifiers"));
            self.diagnostics.report(error.help("add `: read(...) : write(...)`"));
        }
    }
}
