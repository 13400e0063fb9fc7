//! The container that Direct3D loads: a signed list of tagged parts.

mod digest;
mod pipeline;
mod runtime_data;
mod signature;

use rustc_hash::FxHashMap;

use crate::analysis::ShaderFlags;
use crate::ops::shader_kind;
use crate::program::Program;
use crate::root_signature::RootSignatures;
use crate::signature::Side;

pub(crate) use digest::md5;

/// The two modules of a shader, as bitcode.
pub(crate) struct Modules {
    pub code: Vec<u8>,
    pub reflection: Vec<u8>,
}

/// Gives the container, and the parts that reflection needs if it is to do without.
pub(crate) fn build(
    program: &Program,
    (flags, unit_flags): (ShaderFlags, &[ShaderFlags]),
    modules: &Modules,
    root_signatures: &RootSignatures,
    hash: [u8; 16],
) -> (Vec<u8>, Vec<u8>) {
    let (options, native_16bit) = (program.options, program.dialect.native_16bit);
    let statistics = Part(b"STAT", program_part(program, &modules.reflection));
    let mut reflection = Vec::new();
    statistics.write(&mut reflection);

    let mut parts = vec![Part(b"SFI0", flags.feature_bits().to_le_bytes().into())];
    if let Some(main @ (entry, _)) = program.main() {
        for (tag, side) in [b"ISG1", b"OSG1", b"PSG1"].into_iter().zip(Side::ALL) {
            let is_listed = side != Side::Shared || !entry.signatures.list(side).is_empty();
            parts.extend(is_listed.then(|| Part(tag, signature::part(entry, side, native_16bit))));
        }
        parts.push(Part(b"PSV0", pipeline::part(program, main, flags)));
        parts.extend(
            root_signatures.main.clone().filter(|_| !options.strip_root_signature).map(|bytes| Part(b"RTS0", bytes)),
        );
    } else {
        let runtime_data = Part(b"RDAT", runtime_data::part(program, unit_flags, &root_signatures.subobjects));
        runtime_data.write(&mut reflection);
        parts.push(runtime_data);
    }
    parts.extend((!options.strip_reflection).then_some(statistics));
    parts.push(Part(b"HASH", [&[0; 4], &hash[..]].concat()));
    parts.push(Part(b"DXIL", program_part(program, &modules.code)));
    (assemble(&parts), reflection)
}

/// A kind of shader and a shader model in one word.
fn version(kind: u32, model: u8) -> u32 {
    kind << 16 | 6 << 4 | u32::from(model)
}

/// Bitcode behind the header that says what it is for.
fn program_part(program: &Program, bitcode: &[u8]) -> Vec<u8> {
    const BITCODE_HEADER_BYTES: u32 = 16;
    let (model, length) = (program.dialect.model.0, bitcode.len() as u32);
    let mut out = Vec::with_capacity(bitcode.len() + 24);
    out.words([version(shader_kind(program.dialect.stage), model), (8 + BITCODE_HEADER_BYTES + length) / 4]);
    out.extend(b"DXIL");
    out.words([1 << 8 | u32::from(model), BITCODE_HEADER_BYTES, length]);
    out.extend(bitcode);
    out
}

/// A table of strings that end in zero, each there once.
#[derive(Default)]
struct Strings<'a> {
    bytes: Vec<u8>,
    starts: FxHashMap<&'a str, u32>,
}

impl<'a> Strings<'a> {
    fn insert(&mut self, text: &'a str) -> u32 {
        *self.starts.entry(text).or_insert_with(|| {
            self.bytes.extend(text.bytes().chain([0]));
            (self.bytes.len() - text.len() - 1) as u32
        })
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

/// A tag of four letters, and a whole number of words.
struct Part(&'static [u8; 4], Vec<u8>);

impl Part {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.0);
        out.words([self.1.len() as u32]);
        out.extend(&self.1);
    }
}

fn assemble(parts: &[Part]) -> Vec<u8> {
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
