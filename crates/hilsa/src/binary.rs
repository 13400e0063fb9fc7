//! Stored binaries, from hilsa or from DXC: listing them, taking them apart, and changing the parts that are not code.
//!
//! ```
//! use hilsa::binary::{self, Edits};
//! use hilsa::{Memory, Options, Target};
//!
//! let files = Memory::from_iter([("a.hlsl", "float4 main() : SV_Target { return 1; }")]);
//! let shader = hilsa::compile(&Options::new("a.hlsl", "ps_6_0".parse()?, Target::Dxil), &files).into_result()?;
//! let edits = Edits { private_data: Some(b"v2".into()), strip_reflection: true, ..Edits::default() };
//! let edited = edits.apply(&shader.binary)?;
//! assert_eq!(binary::private_data(&edited)?, b"v2");
//! assert!(binary::disassemble(&edited)?.contains("dx.op.storeOutput"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;

use hilsa_dxil::{Builder, Container, ReadError, unwrap_database};

use crate::Artifacts;

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// What is wrong with a stored binary, or with a change to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BinaryError(String);

impl fmt::Display for BinaryError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BinaryError {}

type Result<T> = std::result::Result<T, BinaryError>;

fn unreadable(error: ReadError) -> BinaryError {
    BinaryError(error.to_string())
}

fn container(bytes: &[u8]) -> Result<Container<'_>> {
    Container::parse(bytes).map_err(unreadable)
}

/// The listing of a SPIR-V module, a DXIL container or a program database.
pub fn disassemble(bytes: &[u8]) -> Result<String> {
    crate::isolated(|| {
        if bytes.starts_with(&SPIRV_MAGIC) {
            let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            let explain = |reason| BinaryError(format!("the module cannot be disassembled: {reason}"));
            return hilsa_spirv::try_disassemble(&words).map_err(explain);
        }
        unwrap_database(bytes).and_then(|bytes| Container::parse_loose(&bytes)?.listing()).map_err(unreadable)
    })
}

/// `-dumpbin`: those products of a compile that a SPIR-V module, a DXIL container or a program database still holds.
pub fn open(bytes: &[u8], listing: bool) -> Result<Artifacts> {
    let listing = listing.then(|| disassemble(bytes)).transpose()?;
    let whole = Artifacts { binary: bytes.into(), listing, ..Artifacts::default() };
    if bytes.starts_with(&SPIRV_MAGIC) {
        return Ok(whole);
    }
    let bytes = unwrap_database(bytes).map_err(unreadable)?;
    let container = container(&bytes)?;
    Ok(Artifacts {
        direct3d_reflection: container.reflection_parts().ok(),
        root_signature: container.root_signature().ok(),
        hash: container.hash().ok(),
        debug_database: container.database().ok(),
        ..whole
    })
}

/// `-getprivate`: the data that [`Edits::private_data`] has put in a container.
pub fn private_data(bytes: &[u8]) -> Result<&[u8]> {
    container(bytes)?.part(b"PRIV").map_err(unreadable)
}

/// `-verifyrootsignature`: checks that the root signature in one container binds all that the shader in another uses.
pub fn verify_root_signature(shader: &[u8], root_signature: &[u8]) -> Result<()> {
    container(shader)?.part(b"DXIL").map_err(unreadable)?;
    Edits { root_signature: Some(root_signature.into()), ..Edits::default() }.apply(shader).map(drop)
}

/// Changes to a DXIL container.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// `-setrootsignature`: a container whose root signature is to be the shader's.
    pub root_signature: Option<Vec<u8>>,
    /// `-setprivate`: any bytes.
    pub private_data: Option<Vec<u8>>,
    /// `-Qstrip_debug`.
    pub strip_debug: bool,
    /// `-Qstrip_reflect`.
    pub strip_reflection: bool,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// `-Qstrip_priv`.
    pub strip_private: bool,
}

impl Edits {
    /// Gives the changed container, which is signed if the original is. A new root signature must suit the shader.
    pub fn apply(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        if *self == Self::default() {
            return Ok(bytes.into());
        }
        let root_signature = self.root_signature.as_deref().map(|bytes| Container::parse(bytes)?.part(b"RTS0"));
        let changes = [
            (b"ILDB", self.strip_debug, None),
            (b"STAT", self.strip_reflection, None),
            (b"RTS0", self.strip_root_signature, root_signature.transpose().map_err(unreadable)?),
            (b"PRIV", self.strip_private, self.private_data.as_deref()),
        ];
        let mut builder = Builder::new(&container(bytes)?).map_err(|_| unreadable(ReadError::Invalid))?;
        for (tag, strip, content) in changes {
            if strip || content.is_some() {
                // A part that is not there needs no removing.
                _ = builder.remove(tag);
            }
            if let Some(content) = content {
                builder.add(tag, content).expect("the part is editable, and has been removed");
            }
        }
        builder.finish().map_err(|rejection| BinaryError(rejection.to_string()))
    }
}
