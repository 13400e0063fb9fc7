//! The warnings of the preprocessor and the parser. Those that DXC has too carry its names.

use hilsa_core::Warning;
use hilsa_core::WarningClass::SharedWithDxc;

macro_rules! warnings {
    ($($id:ident $name:literal $doc:literal)*) => {
        $(pub(crate) const $id: &Warning = &Warning { name: $name, class: SharedWithDxc, doc: $doc };)*

        /// Every warning of this crate.
        pub const WARNINGS: &[&Warning] = &[$($id),*];
    };
}

warnings! {
    USER_WARNING "#warnings" "A `#warning` directive."
    PRAGMA_MESSAGE "#pragma-messages" "A `#pragma message` directive."
    MACRO_REDEFINED "macro-redefined" "A macro is defined again with another body."
    EXTRA_TOKENS "extra-tokens" "A directive is followed by text that it does not use."
    IGNORED_PRAGMA "ignored-pragmas" "A known `#pragma` is malformed, and has no effect."
    LITERAL_RANGE "literal-range" "A floating-point literal is too large for any type."
    UNKNOWN_ESCAPE "unknown-escape-sequence" "A backslash in a literal starts no known escape."
    DUPLICATE_MODIFIER "duplicate-decl-specifier" "A modifier is written twice."
    EFFECTS_SYNTAX "effects-syntax" "A technique, state block, annotation or object of the effects framework is ignored."
    LATER_VERSION "hlsl-extensions" "A feature of a later language version is used."
}
