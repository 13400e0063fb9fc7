//! What the caller may choose, and what it gets back.

use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-Od`, which asks the driver not to optimise either.
    pub disable_optimizations: bool,
    /// `-all_resources_bound`.
    pub all_resources_bound: bool,
    /// `-res_may_alias`.
    pub resources_may_alias: bool,
    /// `-denorm`.
    pub denormals: Option<Denormals>,
    /// `-auto-binding-space`, which a library records for its linker.
    pub auto_binding_space: Option<u32>,
    /// `-force-rootsig-ver rootsig_1_0`.
    pub root_signature_1_0: bool,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// `-Qstrip_reflect`.
    pub strip_reflection: bool,
    /// `-validator-version 1.MINOR`.
    pub validator_minor: Option<u8>,
    /// `-Zi`.
    pub debug: Option<DebugOptions>,
    /// For each entry point of a link, the serialised root signature that its library had.
    pub linked_root_signatures: Vec<Option<Vec<u8>>>,
    /// Whether to fill in [`Output::listing`].
    pub listing: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    /// `-Qembed_debug`: the container itself holds the debug information.
    pub embed: bool,
    /// Whether to fill in [`Output::database`].
    pub database: bool,
    /// `-Zss`: the hash covers the source as well as the code.
    pub hash_source: bool,
    /// The file in which the container says that the debug information is; by default its hash and `.pdb`.
    pub name: Option<String>,
    /// The macros and arguments of the command line, with which a debugger compiles an edited shader.
    pub defines: Vec<String>,
    pub arguments: Vec<String>,
    /// `-Zs`: the database has no code, but only the source and these options, each a name and a value.
    pub slim: Option<Vec<(String, String)>>,
}

impl DebugOptions {
    pub(crate) fn needs_module(&self) -> bool {
        self.embed || self.database && self.slim.is_none() || self.hash_source
    }
}

/// A shader's identity. It prints as its digest in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hash {
    /// Whether the digest is of the debug information, and not of the code alone.
    pub covers_source: bool,
    pub digest: [u8; 16],
}

impl Hash {
    #[doc(hidden)]
    pub fn new(covers_source: bool, digest: [u8; 16]) -> Self {
        Self { covers_source, digest }
    }

    /// As a container and the file of `-Fsh` hold it.
    pub fn to_bytes(self) -> Vec<u8> {
        [&u32::from(self.covers_source).to_le_bytes()[..], &self.digest].concat()
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.digest))
    }
}

/// A program database (PDB).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Database {
    /// The name under which a debugger looks for it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Database {
    #[doc(hidden)]
    pub fn new(name: String, bytes: Vec<u8>) -> Self {
        Self { name, bytes }
    }
}

/// What becomes of 32-bit denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denormals {
    Any,
    Preserve,
    FlushToZero,
}

impl Denormals {
    /// As `-denorm` and a function's attribute spell it.
    pub fn name(self) -> &'static str {
        ["any", "preserve", "ftz"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    /// The signed container: `-Fo`.
    pub container: Vec<u8>,
    /// The parts that Direct3D's reflection reads: `-Fre`.
    pub reflection: Vec<u8>,
    /// A container of the root signature alone: `-Frs`.
    pub root_signature: Option<Vec<u8>>,
    /// The hash by which tools know the shader: `-Fsh`.
    pub hash: Hash,
    /// The debug information: `-Fd`.
    pub database: Option<Database>,
    /// The features that the shader needs, and its code, as text: `-Fc`.
    pub listing: Option<String>,
}
