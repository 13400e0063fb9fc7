//! The part in which DXC's databases keep the source and the arguments: SRCI.

use std::borrow::Cow;

use super::Fields;
use super::cursor::{Budget, Cursor, ReadError, Result};

const CONTENTS: u32 = 0;
const NAMES: u32 = 1;
const ARGUMENTS: u32 = 2;
const PLAIN: u32 = 0;
const ZLIB: u32 = 1;

#[derive(Default)]
pub(crate) struct SourceInfo {
    pub names: Vec<String>,
    pub contents: Vec<String>,
    /// Each option without its dash, and its value.
    pub arguments: Vec<(String, String)>,
}

impl SourceInfo {
    pub fn parse(part: &[u8]) -> Result<Self> {
        let (mut info, budget) = (Self::default(), Budget::for_input(part));
        let mut sections = sized(&mut Cursor(part))?;
        for _ in 0..sections.word()? >> 16 {
            let mut section = sized(&mut sections)?;
            match section.word()? >> 16 {
                CONTENTS => info.contents = contents(section, &budget)?,
                NAMES => {
                    let ([_flags, count], _size) = (section.words()?, section.bytes(2)?);
                    info.names = (0..count).map(|_| Ok(sized(&mut section)?.at(12)?.text())).collect::<Result<_>>()?;
                }
                ARGUMENTS => {
                    let [_flags, size, _count] = section.words()?;
                    let mut texts = Cursor(section.bytes(size)?);
                    let pairs = std::iter::from_fn(|| (!texts.0.is_empty()).then(|| (texts.text(), texts.text())));
                    info.arguments = pairs.filter(|(name, value)| !name.is_empty() || !value.is_empty()).collect();
                }
                _ => {}
            }
        }
        if info.names.len() == info.contents.len() { Ok(info) } else { Err(ReadError::Invalid) }
    }
}

/// The part for these files, each a name and a text, and these options.
pub(super) fn part(files: &[(&str, &str)], arguments: &[(String, String)]) -> Vec<u8> {
    /// Source compresses well even at the quickest level.
    const LEVEL: u8 = 1;
    let size = |text: &str| text.len() as u32 + 1;
    let closed = |text: &str| [text.as_bytes(), &[0]].concat();
    let count = files.len() as u32;

    let names: Vec<u8> =
        files.iter().flat_map(|(name, text)| record(&[0, size(name), size(text)], &closed(name))).collect();
    // The size has only 16 bits, and no padding after it.
    let names = record(&[NAMES << 16, 0, count], &[&(names.len() as u16).to_le_bytes()[..], &names].concat());

    let texts = files.iter().map(|(_, text)| record(&[0, size(text)], &closed(text))).collect::<Vec<_>>().concat();
    let stored = miniz_oxide::deflate::compress_to_vec_zlib(&texts, LEVEL);
    let contents =
        record(&[CONTENTS << 16], &record(&[ZLIB << 16, stored.len() as u32, texts.len() as u32, count], &stored));

    let pairs: Vec<u8> = arguments.iter().flat_map(|(name, value)| [closed(name), closed(value)]).flatten().collect();
    let arguments = record(&[ARGUMENTS << 16, 0, pairs.len() as u32, arguments.len() as u32], &pairs);
    let sections = [names, contents, arguments];
    record(&[(sections.len() as u32) << 16], &sections.concat())
}

/// A record whose first word is its whole size.
fn record(fields: &[u32], content: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    out.words([(4 + 4 * fields.len() + content.len().next_multiple_of(4)) as u32]);
    out.words(fields.iter().copied());
    out.extend(content);
    out.align();
    out
}

/// The rest of a record whose first word is its whole size.
fn sized<'a>(cursor: &mut Cursor<'a>) -> Result<Cursor<'a>> {
    let size = cursor.word()?.checked_sub(4).ok_or(ReadError::Invalid)?;
    cursor.bytes(size).map(Cursor)
}

fn contents(mut section: Cursor, budget: &Budget) -> Result<Vec<String>> {
    let [_size, compression, stored_size, full_size, count] = section.words()?;
    let stored = section.bytes(stored_size)?;
    budget.spend(full_size as usize)?;
    let entries: Cow<[u8]> = match compression >> 16 {
        PLAIN => stored.into(),
        ZLIB => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stored, full_size as usize)
            .map_err(|_| ReadError::Invalid)?
            .into(),
        _ => return Err(ReadError::Invalid),
    };
    let mut entries = Cursor(&entries);
    (0..count).map(|_| Ok(sized(&mut entries)?.at(8)?.text())).collect()
}
