//! Checks a stored container's structure, digest and root signature.
//!
//! Its code is not checked. The digest stands for that: only hilsa and a validator that has checked the code write one.

use std::fmt;

use hilsa_core::{Diagnostics, Severity, Stage};
use hilsa_rootsig::RootSignature;
use rustc_hash::FxHashSet;

use super::cursor::Cursor;
use super::{Container, DIGEST, ReadError, Tag, pipeline};
use crate::ops::shader_kind;

/// Why a container does not pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    Unreadable(ReadError),
    RepeatedPart(Tag),
    Unsigned,
    WrongDigest,
    /// A `lib_6_x` library, which only a linker takes.
    Unlinked,
    /// With a message for each fault.
    RootSignature(Vec<String>),
}

impl From<ReadError> for Rejection {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error)
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::RepeatedPart(tag) => write!(f, "the container has more than one `{}` part", tag.escape_ascii()),
            Self::Unsigned => f.write_str(
                "the container is not signed, and hilsa signs only code that it compiles; \
                compile the source with hilsa, or use DXC's validator",
            ),
            Self::WrongDigest => f.write_str("the container's digest does not match its content"),
            Self::Unlinked => f.write_str("a `lib_6_x` library must be linked first"),
            Self::RootSignature(faults) => f.write_str(&faults.join("; ")),
        }
    }
}

impl std::error::Error for Rejection {}

/// The stages that can have a profile of their own.
const STAGES: [Stage; 8] = {
    use Stage::*;
    [Pixel, Vertex, Geometry, Hull, Domain, Compute, Mesh, Amplification]
};

impl Container<'_> {
    pub fn validate(&self) -> Result<(), Rejection> {
        const OFFLINE_MODEL: u32 = 0xF;
        if let Some(tag) = self.repeated_part() {
            return Err(Rejection::RepeatedPart(tag));
        }
        let (version, bitcode) = self.program(b"DXIL")?;
        if Cursor(self.bytes).at(DIGEST.end as u32)?.word()? != 1 || !bitcode.starts_with(b"BC\xC0\xDE") {
            return Err(ReadError::Invalid.into());
        }
        let needed: &[&Tag] = match self.stage()? {
            Some(_) => &[b"SFI0", b"ISG1", b"OSG1", b"PSV0"],
            None if version & 0xF == OFFLINE_MODEL => return Err(Rejection::Unlinked),
            None => &[b"SFI0", b"RDAT"],
        };
        needed.iter().try_for_each(|tag| self.part(tag).map(drop))?;
        if !self.is_signed() {
            return Err(if self.is_unsigned() { Rejection::Unsigned } else { Rejection::WrongDigest });
        }
        if self.part(b"RTS0").is_ok() { self.validate_root_signature() } else { Ok(()) }
    }

    /// Checks the root signature, and that it binds all that the shader uses, if the container has one.
    pub fn validate_root_signature(&self) -> Result<(), Rejection> {
        let mut diagnostics = Diagnostics::default();
        let signature = RootSignature::from_bytes(self.part(b"RTS0")?, &mut diagnostics);
        if let (Ok(signature), Ok(_)) = (signature, self.part(b"DXIL")) {
            let used = pipeline::used_resources(self.part(b"PSV0")?)?;
            signature.check_coverage(self.stage()?.ok_or(ReadError::Invalid)?, used, &mut diagnostics);
        }
        let verdict = diagnostics.check();
        let faults = diagnostics.into_vec().into_iter().filter(|fault| fault.severity == Severity::Error);
        verdict.map_err(|_| Rejection::RootSignature(faults.map(|fault| fault.message).collect()))
    }

    pub(super) fn repeated_part(&self) -> Option<Tag> {
        let mut seen = FxHashSet::default();
        self.parts().iter().map(|part| part.0).find(|&tag| !seen.insert(tag))
    }

    /// `None` for a library.
    fn stage(&self) -> Result<Option<Stage>, ReadError> {
        let kind = self.program(b"DXIL")?.0 >> 16;
        STAGES.into_iter().map(Some).chain([None]).find(|&stage| shader_kind(stage) == kind).ok_or(ReadError::Invalid)
    }
}
