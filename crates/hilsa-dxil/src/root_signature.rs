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
    /// One place for each of a library's entry points.
    pub entries: Vec<Option<Vec<u8>>>,
    /// One place for each of a library's subobjects.
    pub subobjects: Vec<Option<Vec<u8>>>,
}

impl RootSignatures {
    pub fn compile(program: &Program, diagnostics: &mut Diagnostics) -> Result<Self, Reported> {
        let version = if program.options.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 };
        let parse = |source: &RootSignatureText, scope, diagnostics: &mut Diagnostics| {
            RootSignature::parse(&source.text, source.span, version, scope, diagnostics).ok()
        };
        let mut entries = Vec::new();
        for (position, entry) in program.entries.iter().enumerate() {
            let signature = match (&entry.point.root_signature, program.options.linked_root_signatures.get(position)) {
                (Some(source), _) => parse(source, Scope::Global, diagnostics),
                (None, Some(Some(bytes))) => RootSignature::from_bytes(bytes, diagnostics).ok(),
                (None, _) => None,
            };
            if let Some(signature) = signature.as_ref().filter(|_| !program.is_library()) {
                signature.check_coverage(entry.point.stage, used_resources(program), diagnostics);
            }
            entries.push(signature.map(|signature| signature.to_bytes()));
        }
        let main = program.main().and_then(|_| entries.pop().flatten());
        let subobjects = program.interface.subobjects.iter().map(|subobject| match &subobject.kind {
            SubobjectKind::GlobalRootSignature(source) => parse(source, Scope::Global, diagnostics),
            SubobjectKind::LocalRootSignature(source) => parse(source, Scope::Local, diagnostics),
            _ => None,
        });
        let subobjects = subobjects.map(|signature| Some(signature?.to_bytes())).collect();
        diagnostics.check().map(|()| Self { main, entries, subobjects })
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
