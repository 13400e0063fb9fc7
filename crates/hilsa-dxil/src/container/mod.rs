//! The container that Direct3D loads: a signed list of tagged parts.

mod digest;

/// Appends little-endian fields to a part.
pub(crate) trait Fields {
    fn words(&mut self, words: impl IntoIterator<Item = u32>);
    /// Fills up with zeros to a whole word.
    fn align(&mut self);
}

impl Fields for Vec<u8> {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn align(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}

/// A tag of four letters, and a whole number of words.
pub(crate) struct Part(pub &'static [u8; 4], pub Vec<u8>);

impl Part {
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.0);
        out.words([self.1.len() as u32]);
        out.extend(&self.1);
    }
}

pub(crate) fn assemble(parts: &[Part]) -> Vec<u8> {
    const DIGEST: std::ops::Range<usize> = 4..20;
    const VERSION: u32 = 1;
    let mut end = 32 + 4 * parts.len() as u32;
    let mut place = |part: &Part| {
        let next = end + 8 + part.1.len() as u32;
        std::mem::replace(&mut end, next)
    };
    let offsets: Vec<u32> = parts.iter().map(&mut place).collect();

    let mut out = Vec::with_capacity(end as usize);
    out.extend(b"DXBC");
    out.resize(DIGEST.end, 0);
    out.words([VERSION, end, parts.len() as u32]);
    out.words(offsets);
    parts.iter().for_each(|part| part.write(&mut out));
    let signature = digest::signature(&out[DIGEST.end..]);
    out[DIGEST].copy_from_slice(&signature);
    out
}

/// A signed container that holds nothing but this serialised root signature.
pub fn root_signature_container(root_signature: &[u8]) -> Vec<u8> {
    assemble(&[Part(b"RTS0", root_signature.into())])
}
