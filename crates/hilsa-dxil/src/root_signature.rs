//! The root signatures that go into a container.

use hilsa_core::{Diagnostics, Reported};
use hilsa_interface::{RootSignatureText, SubobjectKind};
use hilsa_rootsig::{RootSignature, Scope, UsedResource, Version};

use crate::program::Program;
use crate::resources::Range;

/// Each is serialised.
pub(crate) struct RootSignatures {
    /// That of a stage profile's entry point.
    pub main: Option<Vec<u8>>,
    /// One place for each of a library's subobjects.
    pub subobjects: Vec<Option<Vec<u8>>>,
}

impl RootSignatures {
    pub fn compile(program: &Program, diagnostics: &mut Diagnostics) -> Result<Self, Reported> {
        let version = if program.options.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 };
        let parse = |source: &RootSignatureText, scope, diagnostics: &mut Diagnostics| {
            RootSignature::parse(&source.text, source.span, version, scope, diagnostics).ok()
        };
        let mut main = None;
        for unit in &program.units {
            let Some(entry) = program.entry_of(unit) else { continue };
            let source = entry.point.root_signature.as_ref();
            let signature = source.and_then(|source| parse(source, Scope::Global, diagnostics));
            if let Some(signature) = signature.filter(|_| !program.is_library()) {
                signature.check_coverage(entry.point.stage, used_resources(program), diagnostics);
                main = Some(signature.to_bytes());
            }
        }
        let subobjects = program.interface.subobjects.iter().map(|subobject| match &subobject.kind {
            SubobjectKind::GlobalRootSignature(source) => parse(source, Scope::Global, diagnostics),
            SubobjectKind::LocalRootSignature(source) => parse(source, Scope::Local, diagnostics),
            _ => None,
        });
        let subobjects = subobjects.map(|signature| Some(signature?.to_bytes())).collect();
        diagnostics.check().map(|()| Self { main, subobjects })
    }
}

fn used_resources<'p>(program: &'p Program) -> impl Iterator<Item = UsedResource<'p>> {
    program.resources.all().map(|(_, id)| {
        let (resource, range) = (&program.interface[id], Range::of(&program.interface[id]));
        UsedResource {
            name: &resource.name,
            span: resource.span,
            kind: resource.kind,
            class: resource.class(),
            space: range.space,
            register: range.first,
            count: resource.count(),
            has_counter: program.resources.has_counter(id),
        }
    })
}
