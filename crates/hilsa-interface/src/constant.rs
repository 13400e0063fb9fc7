//! Numbers that the source gives a name.

use hilsa_core::Number;

/// A `static const` number, or a value of an enum.
#[derive(Clone, Debug)]
pub struct NamedConstant {
    /// Qualified, unless it belongs to a named enum.
    pub name: Box<str>,
    /// The qualified name of that enum.
    pub enumeration: Option<Box<str>>,
    pub value: Number,
}
