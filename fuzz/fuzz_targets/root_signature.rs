//! The root signature parser never panics, and what it accepts can be serialised.

#![no_main]

use hilsa_core::{Diagnostics, Span};
use hilsa_rootsig::{RootSignature, Scope, Version};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for version in [Version::V1_0, Version::V1_1] {
        let mut diagnostics = Diagnostics::default();
        match RootSignature::parse(text, Span::NONE, version, Scope::Global, &mut diagnostics) {
            Ok(signature) => assert_eq!(signature.to_bytes()[0], version as u8),
            Err(_) => assert!(diagnostics.error_count() > 0),
        }
    }
});
