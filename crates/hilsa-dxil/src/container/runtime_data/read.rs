//! Reads the functions of a stored part.

use super::{NONE, Section};
use crate::container::cursor::{Budget, Cursor, Result};

/// A function as a stored part lists it.
pub(crate) struct StoredFunction<'a> {
    pub symbol: &'a [u8],
    /// Its stage, as a program's header has it.
    pub kind: u32,
    pub features: u64,
    /// Positions in the list of all resources.
    pub resources: Vec<u32>,
}

pub(crate) fn functions(part: &[u8]) -> Result<Vec<StoredFunction<'_>>> {
    let (mut header, budget) = (Cursor(part), Budget::for_input(part));
    let [_version, count] = header.words()?;
    let mut sections = [Cursor(&[]); Section::Functions as usize + 1];
    for offset in header.list(count)? {
        let mut section = Cursor(part).at(offset)?;
        let [kind, size] = section.words()?;
        if let Some(known) = sections.get_mut(kind as usize) {
            *known = Cursor(section.bytes(size)?);
        }
    }
    let [strings, lists, mut table] =
        [Section::Strings, Section::Lists, Section::Functions].map(|kind| sections[kind as usize]);
    let [count, stride] = if table.0.is_empty() { [0; 2] } else { table.words()? };
    let list = |start: u32| {
        let mut list = lists.at(start.saturating_mul(4))?;
        let length = list.word()?;
        Ok(list.list(length)?.collect())
    };
    let function = |mut record: Cursor| {
        let [name, _, resources, _, kind, _, _, low, high] = record.words()?;
        let symbol = strings.at(name)?.terminated();
        let resources = if resources == NONE { Vec::new() } else { list(resources)? };
        budget.spend(symbol.len() + 2 * size_of_val(&resources[..]))?;
        Ok(StoredFunction { symbol, kind, features: u64::from(high) << 32 | u64::from(low), resources })
    };
    table.records(count, stride)?.map(function).collect()
}
