//! Parses, checks and serialises Direct3D 12 root signatures.
//!
//! ```
//! use hilsa_core::{Diagnostics, Span};
//! use hilsa_rootsig::{RootSignature, Scope, Version};
//!
//! let mut diagnostics = Diagnostics::default();
//! let text = "CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 4))";
//! let signature = RootSignature::parse(text, Span::NONE, Version::V1_1, Scope::Global, &mut diagnostics).unwrap();
//! assert_eq!(signature.parameters.len(), 2);
//! assert_eq!(signature.to_bytes().len(), 92);
//! ```

mod check;
mod coverage;
mod model;
mod parse;
mod serialize;
#[cfg(test)]
mod tests;
mod words;

use hilsa_core::{Code, Diagnostic, DiagnosticKind, Diagnostics, Reported, Span, Warning, WarningClass};

pub use coverage::UsedResource;
pub use model::*;

const LAST_REGISTER: &Warning = &Warning {
    name: "root-signature-register",
    class: WarningClass::Strict,
    doc: "A root signature uses register 4294967295, which is reserved.",
};

const UNUSED_FAULT: &Warning = &Warning {
    name: "ignored-root-signature",
    class: WarningClass::Strict,
    doc: "A root signature is faulty where it has no effect: in SPIR-V, or on a function that is no entry point.",
};

/// Every warning of this crate.
pub const WARNINGS: &[&Warning] = &[LAST_REGISTER, UNUSED_FAULT];

impl RootSignature {
    /// Parses and checks the string that stands at `span`.
    pub fn parse(
        text: &str,
        span: Span,
        version: Version,
        scope: Scope,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Reported> {
        let (signature, faults) = read(text, span, version, scope);
        let mut reported = None;
        for fault in faults {
            match fault.kind.warning() {
                Some(_) => diagnostics.report(fault),
                None => reported = Some(diagnostics.fail(fault)),
            }
        }
        reported.map_or(Ok(signature), Err)
    }
}

/// Reports the faults of a root signature as warnings, where it has no effect.
pub fn lint(text: &str, span: Span, scope: Scope, diagnostics: &mut Diagnostics) {
    for fault in read(text, span, Version::V1_1, scope).1 {
        diagnostics.report(Diagnostic {
            kind: DiagnosticKind::Warning(fault.kind.warning().unwrap_or(UNUSED_FAULT)),
            ..fault
        });
    }
}

fn read(text: &str, span: Span, version: Version, scope: Scope) -> (RootSignature, Vec<Diagnostic>) {
    let mut signature = RootSignature { version, span, ..RootSignature::default() };
    let faults = match parse::parse(text, &mut signature) {
        Ok(()) => check::check(&signature, scope),
        Err(message) => {
            vec![Diagnostic::error(Code::InvalidRootSignature, span, format!("in the root signature, {message}"))]
        }
    };
    if scope == Scope::Local {
        signature.flags |= RootFlags::LOCAL_ROOT_SIGNATURE;
    }
    (signature, faults)
}
