//! Shows what the compiler decided about a shader's interface: as typed data, as JSON, as a drawing for the
//! terminal, and as structs for the host program.
//!
//! All of these are made from one [`Reflection`], which has the same form for both targets.

mod build;
mod host;
mod model;
mod names;
mod root_signature;
#[cfg(test)]
mod tests;
mod text;

pub use hilsa_core::{
    Access, Majorness, NodeLaunch, Number, ResourceClass, ResourceKind, Scalar, Stage, Target, TextureShape,
};
pub use hilsa_interface::{Interpolation, Placement, SystemValue};
pub use hilsa_rootsig::Visibility;
pub use host::{HostLanguage, HostOptions};
pub use model::*;
pub use root_signature::*;

/// Rises whenever a field of the JSON is removed or changes its meaning. New fields may appear without that.
pub const FORMAT_VERSION: u32 = 1;

impl Reflection {
    /// The text that `--reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("reflection holds no map, and nothing else can fail") + "\n"
    }
}
