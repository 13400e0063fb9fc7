//! The part that says which compiler made a container: VERS.

use super::cursor::{Cursor, Result};
use super::{Container, Fields};
use crate::metadata::PRODUCER;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompilerVersion {
    pub major: u16,
    pub minor: u16,
    /// `DxcVersionInfoFlags`.
    pub flags: u32,
    pub commit_count: u32,
    pub commit: String,
    pub description: String,
}

impl CompilerVersion {
    /// The version of DXC that hilsa stands in for, as in `__DXC_VERSION_MINOR`. Hosts key their caches on the commit,
    /// so that is hilsa's own version.
    pub fn ours() -> Self {
        let (commit, description) = (PRODUCER.replace(' ', "-"), PRODUCER.into());
        Self { major: 1, minor: 9, flags: 0, commit_count: 0, commit, description }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (mut out, strings) = (Vec::new(), format!("{}\0{}\0", self.commit, self.description));
        let numbers = u32::from(self.major) | u32::from(self.minor) << 16;
        out.words([numbers, self.flags, self.commit_count, strings.len() as u32]);
        out.extend(strings.bytes());
        out.align();
        out
    }
}

impl Container<'_> {
    pub fn compiler_version(&self) -> Result<CompilerVersion> {
        let mut part = Cursor(self.part(b"VERS")?);
        let [numbers, flags, commit_count, size] = part.words()?;
        let (major, minor, mut strings) = (numbers as u16, (numbers >> 16) as u16, Cursor(part.bytes(size)?));
        Ok(CompilerVersion { major, minor, flags, commit_count, commit: strings.text(), description: strings.text() })
    }
}
