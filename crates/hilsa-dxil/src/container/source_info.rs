//! Reads the part in which DXC's databases keep the source and the arguments: SRCI.

use std::borrow::Cow;

use super::cursor::{Budget, Cursor, ReadError, Result};

const CONTENTS: u32 = 0;
const NAMES: u32 = 1;
const ARGUMENTS: u32 = 2;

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

/// The rest of a record whose first word is its whole size.
fn sized<'a>(cursor: &mut Cursor<'a>) -> Result<Cursor<'a>> {
    let size = cursor.word()?.checked_sub(4).ok_or(ReadError::Invalid)?;
    cursor.bytes(size).map(Cursor)
}

fn contents(mut section: Cursor, budget: &Budget) -> Result<Vec<String>> {
    const PLAIN: u32 = 0;
    const ZLIB: u32 = 1;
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
