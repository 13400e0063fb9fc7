//! A program database (PDB) for a shader: Microsoft's multi-stream file, with a container as its sixth stream.

use std::borrow::Cow;

use super::cursor::{Cursor, ReadError, Result};
use super::{Container, Fields, assemble};
use crate::Database;

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
/// The header and two maps of free blocks come first.
const FIRST_BLOCK: u32 = 3;
const IDENTITY_STREAM: usize = 1;
const CONTAINER_STREAM: usize = 5;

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

/// What a stored database holds.
pub struct StoredDatabase {
    /// The digest of its shader's hash.
    pub identity: [u8; 16],
    pub container: Vec<u8>,
}

impl StoredDatabase {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const ABSENT: u32 = u32::MAX;
        let mut header = Cursor(bytes.strip_prefix(MAGIC).ok_or(ReadError::Invalid)?);
        let [block_size @ 512..=u32::MAX, _, _, directory_size, _, map] = header.words()? else {
            return Err(ReadError::Invalid);
        };
        let block = |number: u32| Cursor(bytes).at(number.saturating_mul(block_size));
        // A list may name one block any number of times, so a stream's size needs a bound of its own.
        let gather = |size: u32, blocks: &mut Cursor| {
            let mut stream = Vec::with_capacity(Cursor(bytes).bytes(size)?.len());
            for number in blocks.list(size.div_ceil(block_size))? {
                stream.extend(block(number)?.bytes(block_size.min(size - stream.len() as u32))?);
            }
            Ok(stream)
        };
        let directory = gather(directory_size, &mut block(map)?)?;
        let mut directory = Cursor(&directory);
        let count = directory.word()?;
        let sizes = directory.list(count)?.take(CONTAINER_STREAM + 1).map(|size| if size == ABSENT { 0 } else { size });
        let mut streams = sizes.map(|size| gather(size, &mut directory)).collect::<Result<Vec<_>>>()?;
        let container = std::mem::take(streams.get_mut(CONTAINER_STREAM).ok_or(ReadError::Invalid)?);
        Container::parse(&container)?;
        Ok(Self { identity: Cursor(&streams[IDENTITY_STREAM]).at(12)?.array()?, container })
    }
}

/// The container inside a database. Anything else comes back as it is.
pub fn unwrap_database(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    Ok(if bytes.starts_with(MAGIC) { StoredDatabase::parse(bytes)?.container.into() } else { bytes.into() })
}

impl Container<'_> {
    /// The database of a container that holds its own debug information.
    pub fn database(&self) -> Result<Database> {
        let (module, hash) = (self.copy(b"ILDB")?, self.hash()?);
        let others = [b"ILDN", b"HASH", b"SRCI", b"STAT", b"VERS"].map(|tag| self.copy(tag));
        let container = assemble(&others.iter().flatten().chain([&module]).collect::<Vec<_>>());
        let name = self.debug_name().unwrap_or_else(|_| format!("{hash}.pdb"));
        Ok(Database { name, bytes: database(&container, hash.digest) })
    }
}
