//! The warnings of the preprocessor and the parser. Those that DXC has too carry its names.

hilsa_core::warnings! {
    USER_WARNING: "#warnings", SharedWithDxc, "A `#warning` directive.";
    PRAGMA_MESSAGE: "#pragma-messages", SharedWithDxc, "A `#pragma message` directive.";
    MACRO_REDEFINED: "macro-redefined", SharedWithDxc, "A macro is defined again with another body.";
    EXTRA_TOKENS: "extra-tokens", SharedWithDxc, "A directive is followed by text that it does not use.";
    IGNORED_PRAGMA: "ignored-pragmas", SharedWithDxc, "A known `#pragma` is malformed, and has no effect.";
    LITERAL_RANGE: "literal-range", SharedWithDxc, "A floating-point literal is too large for any type.";
    UNKNOWN_ESCAPE: "unknown-escape-sequence", SharedWithDxc, "A backslash in a literal starts no known escape.";
    DUPLICATE_MODIFIER: "duplicate-decl-specifier", SharedWithDxc, "A modifier is written twice.";
    EFFECTS_SYNTAX: "effects-syntax", SharedWithDxc,
        "A technique, state block, annotation or object of the effects framework is ignored.";
    LATER_VERSION: "hlsl-extensions", SharedWithDxc, "A feature of a later language version is used.";
    MISSING_NUMBER: "missing-register-number", Strict, "A `register` or `packoffset` has a letter but no number.";
}
