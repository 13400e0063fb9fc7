//! A program database (PDB) for a shader: Microsoft's multi-stream file, with a container as its sixth stream.

use super::Fields;

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
/// The header and two maps of free blocks come first.
const FIRST_BLOCK: u32 = 3;

/// `hash` is the identity by which a debugger matches it with its shader.
pub(super) fn database(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    const VISUAL_C_7: u32 = 20_000_404;
    let mut identity = Vec::new();
    identity.words([VISUAL_C_7, 0, 1]);
    identity.extend(hash);
    // An empty table of named streams, which has room for one.
    identity.words([0, 0, 1, 0, 0, 0, 0]);
    let streams: [&[u8]; 6] = [&[], &identity, &[], &[], &[], container];

    let blocks = |bytes: usize| bytes.div_ceil(BLOCK) as u32;
    let stream_blocks: u32 = streams.iter().map(|stream| blocks(stream.len())).sum();
    let directory_bytes = 4 * (1 + streams.len() + stream_blocks as usize);
    let directory_start = FIRST_BLOCK + blocks(4 * blocks(directory_bytes) as usize);
    let streams_start = directory_start + blocks(directory_bytes);
    let end = streams_start + stream_blocks;

    let mut out = MAGIC.to_vec();
    let skip_to = |out: &mut Vec<u8>, block: u32| out.resize(block as usize * BLOCK, 0);
    out.words([BLOCK as u32, 1, end, directory_bytes as u32, 0, FIRST_BLOCK]);
    skip_to(&mut out, FIRST_BLOCK);
    out.words(directory_start..streams_start);
    skip_to(&mut out, directory_start);
    out.words([streams.len() as u32].into_iter().chain(streams.map(|it| it.len() as u32)).chain(streams_start..end));
    skip_to(&mut out, streams_start);
    for stream in streams {
        out.extend(stream);
        out.resize(out.len().next_multiple_of(BLOCK), 0);
    }
    out
}
