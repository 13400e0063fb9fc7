//! Source files, and the map from spans to places in them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use hilsa_core::{Diagnostic, Location, Sources, Span};
use rustc_hash::FxHashSet;

use crate::expansions::Expansions;
use crate::lexer::{Recorder, scan};
use crate::{Digest, limits};

const MAX_MACRO_NOTES: usize = 6;

/// Where included files come from.
pub trait FileSystem {
    /// The file at exactly `path`. Any error but [`io::ErrorKind::PermissionDenied`] lets the search go on.
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>>;

    /// The names in a directory, for includes that are written in the wrong letter case.
    fn list(&self, _directory: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// The decoded text of a file. Compiles on any number of threads may share it, and then share its tokens too.
#[derive(Debug)]
pub struct SourceFile {
    identity: PathBuf,
    text: String,
    is_generated: bool,
    line_starts: OnceLock<Vec<u32>>,
    text_digest: OnceLock<Digest>,
    token_digest: OnceLock<Option<Digest>>,
    pub(crate) recorder: Recorder,
}

impl SourceFile {
    /// `identity` is the same however the file is reached, such as its canonical path; `#pragma once` goes by it.
    pub fn new(identity: PathBuf, bytes: Vec<u8>) -> Self {
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        Self { identity, is_generated: false, ..Self::generated(text) }
    }

    /// Text that the compiler wrote itself.
    pub(crate) fn generated(text: String) -> Self {
        let (identity, line_starts, text_digest, token_digest, recorder) = Default::default();
        Self { identity, text, is_generated: true, line_starts, text_digest, token_digest, recorder }
    }

    /// Whether the compiler wrote it: the macros of the command line, or a bundled header.
    pub fn is_generated(&self) -> bool {
        self.is_generated
    }

    pub fn identity(&self) -> &Path {
        &self.identity
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn text_digest(&self) -> Digest {
        *self.text_digest.get_or_init(|| Digest::of(&self.text))
    }

    /// Stands for all but comments, blank lines and the amount of white space. A huge file has none.
    pub fn token_digest(self: &Arc<Self>) -> Option<Digest> {
        *self.token_digest.get_or_init(|| self.recorder.digest(self))
    }

    /// Where each line starts. A line ends with CR, LF or both.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let next_start = |&start: &usize| {
                let end = start + scan::first_of(*b"\n\r", &bytes[start..])?;
                Some(end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")))
            };
            std::iter::successors(Some(0), next_start).map(|start| start as u32).collect()
        })
    }

    /// The line that holds `offset`, from 0, and where it starts.
    pub fn line_of(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset) - 1;
        (line as u32, starts[line])
    }
}

/// One inclusion of a file.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub start: u32,
    name: Arc<str>,
    file: Arc<SourceFile>,
    pub included_at: Span,
    renumberings: Vec<Renumbering>,
}

/// The effect of a `#line`.
#[derive(Clone, Debug)]
struct Renumbering {
    /// The line after the directive, from 0.
    first_line: u32,
    number: u32,
    name: Arc<str>,
}

/// The line of a file that a span starts in.
pub(crate) struct Excerpt<'a> {
    pub text: &'a str,
    /// Where `text` starts in the source map.
    pub start: u32,
}

/// All files of one compile, laid end to end so that a [`Span`] is two numbers. Each inclusion has its own range.
#[derive(Debug, Default)]
pub struct SourceMap {
    pub(crate) entries: Vec<Entry>,
    /// No further file starts before this.
    min_start: u32,
    pub(crate) expansions: Expansions,
    /// Whether `__LINE__` has been expanded.
    pub(crate) has_told_line: bool,
    has_told_back_end: AtomicBool,
}

impl SourceMap {
    /// Moves a diagnostic to places in files, with a note for each macro that its own place comes from.
    pub fn resolve(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let (Span { start, end }, mut notes) = (diagnostic.span, Vec::new());
        // A range that starts in a macro's argument may end in its body.
        let starts_in_argument = self.expansions.around(start).next().is_none()
            && self.expansions.around(end).last().is_some_and(|outermost| outermost.call.start < start);
        let mut inner = if starts_in_argument { end - 1 } else { start };
        for expansion in self.expansions.around(inner) {
            let Some((file, base)) = self.file_at(expansion.definition) else { break };
            let text = &file.text[(expansion.definition - base) as usize..];
            let name = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').next().unwrap_or_default();
            let start = expansion.spelling(std::mem::replace(&mut inner, expansion.call.start));
            notes.push((Span { start, end: start }, format!("expanded from macro `{name}`")));
        }
        // Outermost first. Of a long chain, the two ends tell the most.
        notes.reverse();
        if notes.len() > MAX_MACRO_NOTES {
            notes.drain(MAX_MACRO_NOTES / 2..notes.len() - MAX_MACRO_NOTES / 2);
        }
        notes.extend(diagnostic.related.drain(..).map(|(span, note)| (self.expansions.in_file(span), note)));
        Diagnostic { span: self.expansions.in_file(diagnostic.span), related: notes, ..diagnostic }
    }

    /// Where `span` starts, or the outermost macro call that produced it; `None` for [`Span::NONE`].
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let span = self.expansions.in_file(span);
        let entry = self.entry(span.start)?;
        let offset = span.start - entry.start;
        let (line, line_start) = entry.file.line_of(offset);
        let column = offset - line_start + 1;
        let earlier = entry.renumberings.partition_point(|renumbering| renumbering.first_line <= line);
        Some(match entry.renumberings[..earlier].last() {
            Some(last) => {
                Location { file: &last.name, line: last.number.saturating_add(line - last.first_line), column }
            }
            None => Location { file: &entry.name, line: line + 1, column },
        })
    }

    /// Where the token at `offset` is written, which for one of a macro's body is in the `#define`.
    pub fn spelling(&self, offset: u32) -> u32 {
        self.expansions.around(offset).next().map_or(offset, |expansion| expansion.spelling(offset))
    }

    /// The same range in a file: what a macro produced stands at its outermost call.
    pub fn in_file(&self, span: Span) -> Span {
        self.expansions.in_file(span)
    }

    /// Whether anything has asked for a place or a text through [`Sources`].
    pub fn has_told_back_end(&self) -> bool {
        self.has_told_back_end.load(Ordering::Relaxed)
    }

    /// Whether more than the diagnostics may change when a token moves.
    pub fn has_told_places(&self) -> bool {
        self.has_told_line || self.has_told_back_end()
    }

    /// The file of each inclusion, and where it starts.
    pub fn inclusions(&self) -> impl Iterator<Item = (&Arc<SourceFile>, u32)> {
        self.entries.iter().map(|entry| (&entry.file, entry.start))
    }

    /// Each file that was read, once, under the path by which it was first found. The main file comes first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &SourceFile)> {
        let mut seen = FxHashSet::default();
        let files = self.entries.iter().filter(|entry| !entry.file.is_generated);
        files.map(|entry| (&*entry.name, &*entry.file)).filter(move |&(_, file)| seen.insert(file.identity()))
    }

    /// The `#include` that brought in the file of `span`.
    pub fn included_at(&self, span: Span) -> Option<Span> {
        self.entry(span.start).map(|entry| entry.included_at).filter(|&span| span != Span::NONE)
    }

    /// Has the next file, and the next expansion, start so far into their offsets.
    pub(crate) fn leave_room(&mut self, room: u32) {
        self.expansions.leave_room(room);
        self.min_start = room;
    }

    /// Lays out one more file and returns where it starts, unless that passes a limit.
    pub(crate) fn add(&mut self, name: Arc<str>, file: Arc<SourceFile>, included_at: Span) -> Option<u32> {
        // The gap of one byte gives the end of each file a place of its own.
        let start = self.entries.last().map_or(0, |last| last.start as usize + last.file.text.len()) + 1;
        let start = start.max(self.min_start as usize);
        if self.entries.len() >= limits::INCLUSIONS || start + file.text.len() > limits::SOURCE_BYTES {
            return None;
        }
        self.entries.push(Entry { start: start as u32, name, file, included_at, renumberings: Vec::new() });
        Some(start as u32)
    }

    /// Gives the line after the one that holds `offset` a number, and its file perhaps a name.
    pub(crate) fn renumber(&mut self, offset: u32, number: u32, name: Option<&str>) {
        let Some(entry) = self.position(offset).map(|index| &mut self.entries[index]) else { return };
        let current = || entry.renumberings.last().map_or(&entry.name, |last| &last.name).clone();
        let name = name.map_or_else(current, Arc::from);
        let first_line = entry.file.line_of(offset - entry.start).0 + 1;
        entry.renumberings.push(Renumbering { first_line, number, name });
    }

    /// The file that holds `offset`, and where it starts.
    pub fn file_at(&self, offset: u32) -> Option<(&Arc<SourceFile>, u32)> {
        self.entry(offset).map(|entry| (&entry.file, entry.start))
    }

    /// The line that `span` starts in, cut to `reach` bytes on either side of that start.
    pub(crate) fn excerpt(&self, span: Span, reach: usize) -> Option<Excerpt<'_>> {
        let entry = self.entry(span.start)?;
        let (text, offset) = (entry.file.text(), (span.start - entry.start) as usize);
        let line_start = entry.file.line_of(offset as u32).1 as usize;
        let start = (line_start.max(offset.saturating_sub(reach))..).find(|&at| text.is_char_boundary(at))?;
        let end = (0..=text.len().min(offset + reach)).rfind(|&at| text.is_char_boundary(at))?;
        let text = text[start..end].split(['\n', '\r']).next()?;
        Some(Excerpt { text, start: entry.start + start as u32 })
    }

    fn position(&self, offset: u32) -> Option<usize> {
        self.entries.partition_point(|entry| entry.start <= offset).checked_sub(1)
    }

    fn entry(&self, offset: u32) -> Option<&Entry> {
        let entry = &self.entries[self.position(offset)?];
        ((offset - entry.start) as usize <= entry.file.text.len()).then_some(entry)
    }
}

impl Sources for SourceMap {
    fn locate(&self, span: Span) -> Option<Location<'_>> {
        self.has_told_back_end.store(true, Ordering::Relaxed);
        self.locate(span)
    }

    fn texts(&self) -> Vec<(&str, &str)> {
        self.has_told_back_end.store(true, Ordering::Relaxed);
        self.files().map(|(name, file)| (name, file.text())).collect()
    }
}
