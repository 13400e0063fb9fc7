//! The container that Direct3D loads: a signed list of tagged parts.

mod builder;
pub(crate) mod cursor;
mod database;
mod digest;
mod pipeline;
mod read;
pub(crate) mod runtime_data;
mod signature;
pub(crate) mod source_info;
mod validate;
mod version;

use hilsa_core::Sources;
use rustc_hash::FxHashMap;

pub use self::builder::{Builder, EditError};
pub use self::cursor::ReadError;
pub use self::database::{StoredDatabase, unwrap_database};
pub use self::read::{Container, Tag};
pub use self::validate::Rejection;
pub use self::version::CompilerVersion;
use crate::analysis::ShaderFlags;
use crate::ops::shader_kind;
use crate::program::Program;
use crate::root_signature::RootSignatures;
use crate::signature::Side;
use crate::{Database, DebugOptions, Hash, Output};

/// Where a container's header has its digest, which covers all that follows.
const DIGEST: std::ops::Range<usize> = 4..20;

/// All that goes into a container beside the program's own description.
pub(crate) struct Contents {
    pub flags: ShaderFlags,
    /// Those of each of the program's units.
    pub unit_flags: Vec<ShaderFlags>,
    pub root_signatures: RootSignatures,
    /// The bitcode for the driver, for reflection and for a debugger.
    pub code: Vec<u8>,
    pub reflection: Vec<u8>,
    pub debug: Option<Vec<u8>>,
}

/// Gives every output but the listing.
pub(crate) fn build(program: &Program, contents: Contents, sources: &dyn Sources) -> Output {
    let options = program.options;
    let source = contents.debug.as_ref().filter(|_| options.debug.as_ref().is_some_and(|debug| debug.hash_source));
    let hash = Hash { covers_source: source.is_some(), digest: digest::md5(source.unwrap_or(&contents.code)) };
    let features = Part(*b"SFI0", contents.flags.feature_bits().to_le_bytes().into());
    let description = describe(program, &contents);
    let root_signature = contents.root_signatures.main.map(|bytes| Part(*b"RTS0", bytes));
    let statistics = Part(*b"STAT", program_part(program, contents.reflection));
    let hashed = Part(*b"HASH", hash.to_bytes());
    let code = Part(*b"DXIL", program_part(program, contents.code));
    let debug = options.debug.as_ref().map(|options| DebugParts::new(program, options, contents.debug, hash));

    let mut parts = vec![&features];
    parts.extend(&description);
    parts.extend(root_signature.iter().filter(|_| !options.strip_root_signature));
    parts.extend(debug.iter().filter(|debug| debug.options.embed).flat_map(|debug| &debug.module));
    parts.extend((!options.strip_reflection).then_some(&statistics));
    parts.extend(debug.iter().map(|debug| &debug.named).chain([&hashed, &code]));

    let mut reflection = Vec::new();
    statistics.write(&mut reflection);
    description.iter().filter(|_| program.is_library()).for_each(|part| part.write(&mut reflection));
    Output {
        container: assemble(&parts),
        reflection,
        root_signature: root_signature.as_ref().map(|part| assemble(&[part])),
        hash,
        database: debug.as_ref().and_then(|debug| debug.database([&hashed, &statistics], hash, sources)),
        listing: None,
    }
}

/// The debug information, and the name of the file in which a debugger looks for it.
struct DebugParts<'o> {
    options: &'o DebugOptions,
    name: String,
    named: Part,
    module: Option<Part>,
}

impl<'o> DebugParts<'o> {
    fn new(program: &Program, options: &'o DebugOptions, bitcode: Option<Vec<u8>>, hash: Hash) -> Self {
        let name = options.name.clone().unwrap_or_else(|| format!("{hash}.pdb"));
        let mut named = Vec::new();
        named.words([(name.len() as u32) << 16]);
        named.extend(name.bytes().chain([0]));
        named.align();
        let module = bitcode.map(|bitcode| Part(*b"ILDB", program_part(program, bitcode)));
        Self { options, name, named: Part(*b"ILDN", named), module }
    }

    fn database(&self, [hashed, statistics]: [&Part; 2], hash: Hash, sources: &dyn Sources) -> Option<Database> {
        let slim = self.options.slim.as_ref().filter(|_| self.options.database);
        let slim = slim.map(|arguments| Part(*b"SRCI", source_info::part(&sources.texts(), arguments)));
        let content = slim.as_ref().or(self.module.as_ref()).filter(|_| self.options.database)?;
        let version = Part(*b"VERS", CompilerVersion::ours().to_bytes());
        let container = assemble(&[&self.named, hashed, statistics, &version, content]);
        Some(Database { name: self.name.clone(), bytes: database::database(&container, hash.digest) })
    }
}

/// The parts from which the runtime learns of signatures, resources and a library's functions.
fn describe(program: &Program, contents: &Contents) -> Vec<Part> {
    let Some(main @ (entry, _)) = program.main() else {
        return vec![Part(
            *b"RDAT",
            runtime_data::part(program, &contents.unit_flags, &contents.root_signatures.subobjects),
        )];
    };
    let sides = [b"ISG1", b"OSG1", b"PSG1"].into_iter().zip(Side::ALL);
    let listed = sides.filter(|&(_, side)| side != Side::Shared || !entry.signatures.list(side).is_empty());
    let signatures = listed.map(|(tag, side)| Part(*tag, signature::part(program, entry, side)));
    signatures.chain([Part(*b"PSV0", pipeline::part(program, main, contents.flags))]).collect()
}

/// A kind of shader and a shader model in one word.
fn version(kind: u32, model: u8) -> u32 {
    kind << 16 | 6 << 4 | u32::from(model)
}

/// Bitcode behind the header that says what it is for. It stays in its buffer, since it may hold all the sources.
fn program_part(program: &Program, mut bitcode: Vec<u8>) -> Vec<u8> {
    const BITCODE_HEADER_BYTES: u32 = 16;
    let (model, length) = (program.dialect.model.0, bitcode.len() as u32);
    let kind = version(shader_kind(program.dialect.stage), model);
    let (words, magic) = ((8 + BITCODE_HEADER_BYTES + length) / 4, u32::from_le_bytes(*b"DXIL"));
    let header = [kind, words, magic, 1 << 8 | u32::from(model), BITCODE_HEADER_BYTES, length].map(u32::to_le_bytes);
    bitcode.splice(..0, header.as_flattened().iter().copied());
    bitcode
}

/// A table of strings that end in zero, each there once.
#[derive(Default)]
struct Strings<'a> {
    bytes: Vec<u8>,
    starts: FxHashMap<&'a str, u32>,
}

impl<'a> Strings<'a> {
    fn insert(&mut self, text: &'a str) -> u32 {
        let start = self.starts.get(text).copied().unwrap_or_else(|| self.push(text));
        self.starts.insert(text, start);
        start
    }

    /// Adds a copy that nothing else shares.
    fn push(&mut self, text: &str) -> u32 {
        self.bytes.extend(text.bytes().chain([0]));
        (self.bytes.len() - text.len() - 1) as u32
    }
}

/// Appends little-endian fields to a part.
trait Fields {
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

/// A tag of four letters, and the content.
struct Part(Tag, Vec<u8>);

impl Part {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.0);
        out.words([self.1.len() as u32]);
        out.extend(&self.1);
    }
}

fn assemble(parts: &[&Part]) -> Vec<u8> {
    const VERSION: u32 = 1;
    let mut end = 32 + 4 * parts.len() as u32;
    let mut place = |part: &&Part| {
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
    assemble(&[&Part(*b"RTS0", root_signature.into())])
}
