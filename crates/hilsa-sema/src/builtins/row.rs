//! What a row of the tables holds, and the vocabulary for writing one.

use hilsa_core::op::TextureOperands;
use hilsa_core::{Diagnostic, Dialect, Feature, feature};

use super::owners::Owners;
use super::pattern::{Object, Pattern, Scalars};
use super::{Call, Lowering, Signature};
use crate::{Passing, Types};

/// The name of the rows for `object[index]`.
pub const SUBSCRIPT: &str = "operator[]";

/// A rule that patterns cannot express. It sees a call that has matched, and may complete the signature.
pub type Check = fn(&mut Types, &Dialect, &Call, &mut Signature) -> Result<(), Box<Diagnostic>>;

/// The rows of one section of the reference page. Overloads are tried in order, and the first that fits is taken.
pub struct Table {
    pub title: &'static str,
    pub rows: &'static [Row],
}

/// One overload of an intrinsic or method, with its shorter forms.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub owners: Owners,
    pub parameters: &'static [Parameter],
    pub is_variadic: bool,
    pub result: Pattern,
    pub scalars: Scalars,
    pub feature: Feature,
    pub check: Option<Check>,
    pub lowering: Lowering,
    pub doc: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub pattern: Pattern,
    pub passing: Passing,
    /// A call may end before it.
    pub is_optional: bool,
    /// The objects whose method has it.
    pub owners: Owners,
    pub role: TextureOperands,
}

impl Row {
    pub const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        result: Pattern,
        lowering: Lowering,
    ) -> Self {
        assert!(parameters.len() <= u8::BITS as usize, "a call has one bit for each parameter");
        Self {
            name,
            owners: Owners::GLOBAL,
            parameters,
            is_variadic: false,
            result,
            scalars: Scalars::REAL,
            feature: feature::ANYWHERE,
            check: None,
            lowering,
            doc: "",
        }
    }

    pub const fn on(self, owners: Owners) -> Self {
        Self { owners, ..self }
    }

    pub const fn over(self, scalars: Scalars) -> Self {
        Self { scalars, ..self }
    }

    /// Takes any number of further numeric arguments, as they are.
    pub const fn variadic(self) -> Self {
        Self { is_variadic: true, ..self }
    }

    pub const fn needs(self, feature: Feature) -> Self {
        Self { feature, ..self }
    }

    pub const fn check(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    /// What is written before its name.
    pub fn namespace(&self) -> &'static str {
        const NAMESPACES: [(Owners, &str); 3] =
            [(Owners::VK, "vk::"), (Owners::DX, "dx::"), (Owners::HIT_OBJECT_TYPE, "dx::HitObject::")];
        NAMESPACES.iter().find(|row| row.0 == self.owners).map_or("", |row| row.1)
    }

    /// The parameters that the row has for one object, with their positions.
    pub fn parameters_for(&self, owner: Owners) -> impl Iterator<Item = (usize, &'static Parameter)> + Clone + use<> {
        self.parameters.iter().enumerate().filter(move |(_, parameter)| parameter.owners.contains(owner))
    }
}

pub(super) const fn input(name: &'static str, pattern: Pattern) -> Parameter {
    let role = TextureOperands::empty();
    Parameter { name, pattern, passing: Passing::In, is_optional: false, owners: Owners::all(), role }
}

pub(super) const fn output(name: &'static str, pattern: Pattern) -> Parameter {
    input(name, pattern).passed(Passing::Out)
}

pub(super) const fn object(name: &'static str, object: Object) -> Parameter {
    input(name, Pattern::Object(object))
}

impl Parameter {
    pub const fn passed(self, passing: Passing) -> Self {
        Self { passing, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub const fn except(self, owners: Owners) -> Self {
        Self { owners: self.owners.difference(owners), ..self }
    }

    pub const fn role(self, role: TextureOperands) -> Self {
        Self { role, ..self }
    }
}
