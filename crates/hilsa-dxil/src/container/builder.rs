//! Adds and removes the parts of a stored container that are not its code.

use super::{Container, DIGEST, Part, Rejection, Tag, assemble};

/// The parts on which neither the code nor its validity depends.
const EDITABLE: [&Tag; 5] = [b"ILDB", b"ILDN", b"STAT", b"RTS0", b"PRIV"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditError {
    NotEditable,
    Duplicate,
    Missing,
}

#[derive(Default)]
pub struct Builder {
    parts: Vec<Part>,
    /// Only what was signed before is signed again.
    was_signed: bool,
    has_new_root_signature: bool,
}

impl Builder {
    pub fn new(container: &Container) -> Result<Self, EditError> {
        if container.repeated_part().is_some() {
            return Err(EditError::Duplicate);
        }
        let parts = container.parts().iter().map(|(tag, range)| Part(*tag, container.bytes[range.clone()].into()));
        Ok(Self { parts: parts.collect(), was_signed: container.is_signed(), has_new_root_signature: false })
    }

    pub fn add(&mut self, tag: &Tag, content: &[u8]) -> Result<(), EditError> {
        if self.position(tag)?.is_some() {
            return Err(EditError::Duplicate);
        }
        // Private data stays last, since its size need not be a whole number of words.
        let position = self.position(b"PRIV")?.unwrap_or(self.parts.len());
        self.parts.insert(position, Part(*tag, content.into()));
        self.has_new_root_signature |= tag == b"RTS0";
        Ok(())
    }

    pub fn remove(&mut self, tag: &Tag) -> Result<(), EditError> {
        self.parts.remove(self.position(tag)?.ok_or(EditError::Missing)?);
        self.has_new_root_signature &= tag != b"RTS0";
        Ok(())
    }

    fn position(&self, tag: &Tag) -> Result<Option<usize>, EditError> {
        let position = self.parts.iter().position(|part| part.0 == *tag);
        if EDITABLE.contains(&tag) { Ok(position) } else { Err(EditError::NotEditable) }
    }

    /// The new container, unless it has a new root signature that does not suit its shader.
    pub fn finish(&self) -> Result<Vec<u8>, Rejection> {
        let mut bytes = assemble(&self.parts.iter().collect::<Vec<_>>());
        if self.has_new_root_signature {
            Container::parse(&bytes)?.validate_root_signature()?;
        }
        if !self.was_signed {
            bytes[DIGEST].fill(0);
        }
        Ok(bytes)
    }
}
