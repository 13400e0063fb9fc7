//! Places in files, and what can be told from their text and tokens alone.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hilsa::SourceFile;

/// Some bytes of a file. Two places are equal if they start at the same offset under the same path.
#[derive(Clone)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub range: Range<u32>,
}

impl Place {
    pub(crate) fn new(file: &Arc<SourceFile>, range: Range<u32>) -> Self {
        Self { file: file.clone(), range }
    }

    /// The identifier that `offset` lies in or just after.
    pub(crate) fn of_word(file: &Arc<SourceFile>, offset: u32) -> Option<Self> {
        let (before, after) = file.text().split_at_checked(offset as usize)?;
        let start = before.trim_end_matches(is_word_part).len();
        let end = file.text().len() - after.trim_start_matches(is_word_part).len();
        (start < end).then(|| Self::new(file, start as u32..end as u32))
    }

    pub fn path(&self) -> &Path {
        self.file.identity()
    }

    pub fn text(&self) -> &str {
        &self.file.text()[self.range.start as usize..self.range.end as usize]
    }

    /// What its line holds before it, and from its start on.
    pub(crate) fn split_line(&self) -> (&str, &str) {
        let (before, after) = self.file.text().split_at(self.range.start as usize);
        (before.rsplit(LINE_BREAKS).next().unwrap_or_default(), after.split(LINE_BREAKS).next().unwrap_or_default())
    }

    /// The lines above its own, nearest first.
    pub(crate) fn lines_above(&self) -> impl Iterator<Item = &str> {
        let (starts, line) = (self.file.line_starts(), self.file.line_of(self.range.start).0 as usize);
        starts[..=line].windows(2).rev().map(|ends| self.file.text()[ends[0] as usize..ends[1] as usize].trim())
    }

    fn key(&self) -> (&OsStr, u32) {
        (self.path().as_os_str(), self.range.start)
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Place {}

impl PartialOrd for Place {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Place {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

/// As `name:line`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.path().file_name().unwrap_or_default().display();
        write!(f, "{name}:{}", self.file.line_of(self.range.start).0 + 1)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` at {self}", self.text())
    }
}

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

pub fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// `file` with each of `ranges`, which are in order, replaced.
pub fn replace(file: &SourceFile, ranges: &[Range<u32>], replacement: &str) -> Arc<SourceFile> {
    let mut text = file.text().to_owned();
    for range in ranges.iter().rev() {
        text.replace_range(range.start as usize..range.end as usize, replacement);
    }
    Arc::new(SourceFile::new(file.identity().into(), text.into()))
}

/// The tokens of a file as it is written.
pub struct Tokens {
    file: Arc<SourceFile>,
    ranges: Vec<Range<u32>>,
}

impl Tokens {
    pub fn new(file: &Arc<SourceFile>) -> Self {
        Self { file: file.clone(), ranges: file.token_ranges() }
    }

    /// Those that start before `offset`, nearest first, each with its start.
    pub fn before(&self, offset: u32) -> impl Iterator<Item = (u32, &str)> {
        self.ranges[..self.count_before(offset)].iter().rev().map(|range| self.token(range))
    }

    /// The others, in order.
    pub fn from(&self, offset: u32) -> impl Iterator<Item = (u32, &str)> {
        self.ranges[self.count_before(offset)..].iter().map(|range| self.token(range))
    }

    /// Just past the `;` or `}` that ends the declaration of the name at `offset`, or else its declarator.
    pub fn end_of_declaration(&self, offset: u32) -> u32 {
        let (mut depth, mut end) = (0u32, offset);
        for (start, token) in self.from(offset) {
            match token {
                ")" | "]" | "}" | "," | "#" if depth == 0 => break,
                ";" if depth == 0 => return start + 1,
                "}" if depth == 1 => return start + 1,
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            end = start + token.len() as u32;
        }
        end
    }

    /// Just past the `)` of the call of `name`, or past that name if no arguments follow.
    pub fn end_of_call(&self, name: &Place) -> u32 {
        let mut depth = 0;
        for (start, token) in self.from(name.range.end) {
            depth += i32::from(token == "(") - i32::from(token == ")");
            match (depth, token) {
                (0, ")") => return start + 1,
                (..=0, _) => break,
                _ => {}
            }
        }
        name.range.end
    }

    fn count_before(&self, offset: u32) -> usize {
        self.ranges.partition_point(|range| range.start < offset)
    }

    fn token(&self, range: &Range<u32>) -> (u32, &str) {
        (range.start, &self.file.text()[range.start as usize..range.end as usize])
    }
}
