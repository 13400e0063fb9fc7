//! `#include`: finding a file, and entering and leaving it.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::ops::{Index, IndexMut};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hilsa_core::{Arena, Code, Diagnostic, Id, Span};
use rustc_hash::FxHashMap;

use super::{Context, OpenFile, Preprocessor};
use crate::lexer::Lexer;
use crate::{Digest, FileSystem, SourceFile, Symbol, limits, token};

/// Our own versions of the headers that come with DXC. They are found if no file of that name is.
const BUNDLED: [(&str, &str); 6] = [
    ("enable_if", include_str!("../../include/enable_if")),
    ("type_traits", include_str!("../../include/type_traits")),
    ("vector_utils", include_str!("../../include/vector_utils")),
    ("dx/linalg.h", include_str!("../../include/dx/linalg.h")),
    ("vk/spirv.h", include_str!("../../include/vk/spirv.h")),
    ("vk/khr/cooperative_matrix.h", include_str!("../../include/vk/khr/cooperative_matrix.h")),
];

pub(super) type FileId = Id<Header>;

/// A file, however many paths lead to it.
pub(super) struct Header {
    pub file: Arc<SourceFile>,
    /// The path by which it was first found, as the user sees it.
    name: Arc<str>,
    /// Where it lies, as DXC would spell that to an include handler: with every `.` that led there.
    directory: PathBuf,
    pub is_once: bool,
    pub guard: Option<Symbol>,
}

impl Header {
    /// Stands for the text, and for all that is said of the file or found from it.
    pub fn digest(&self) -> Digest {
        let paths = [self.file.identity(), &self.directory].map(|path| path.as_os_str().as_encoded_bytes());
        paths.into_iter().fold(self.file.text_digest().with(&*self.name), Digest::with)
    }
}

/// Where a name is looked for.
#[derive(Clone, Copy)]
enum Place {
    Beside(FileId),
    IncludeDirectory(usize),
}

/// The files found so far. Each path is asked of the file system only once.
pub(super) struct Headers<'f> {
    files: &'f dyn FileSystem,
    include_dirs: &'f [PathBuf],
    headers: Arena<Header>,
    by_path: FxHashMap<OsString, Option<FileId>>,
    by_identity: FxHashMap<PathBuf, FileId>,
}

impl<'f> Headers<'f> {
    pub fn new(files: &'f dyn FileSystem, include_dirs: &'f [PathBuf]) -> Self {
        let (by_path, by_identity) = Default::default();
        Self { files, include_dirs, headers: Arena::default(), by_path, by_identity }
    }

    pub fn all(&self) -> &[Header] {
        self.headers.values()
    }

    pub fn all_mut(&mut self) -> &mut [Header] {
        self.headers.values_mut()
    }

    /// Finds the file of `"name"` or `<name>`.
    pub fn find_written(&mut self, written: &str, includers: &[FileId]) -> Result<FileId, String> {
        let between = |open, close| written.strip_prefix(open)?.strip_suffix(close);
        let name = between('"', '"').or(between('<', '>')).ok_or("expected `\"file\"` or `<file>`")?;
        let found = self.find(Path::new(&name.replace('\\', "/")), written.starts_with('<'), includers)?;
        found.ok_or_else(|| format!("cannot find the included file `{name}`"))
    }

    pub fn register(&mut self, path: &Path, file: Arc<SourceFile>) -> FileId {
        self.register_as(path, path, file)
    }

    fn register_as(&mut self, name: &Path, path: &Path, file: Arc<SourceFile>) -> FileId {
        if !file.is_generated() {
            match self.by_identity.entry(file.identity().to_owned()) {
                Entry::Occupied(known) => return *known.get(),
                Entry::Vacant(free) => _ = free.insert(self.headers.next_id()),
            }
        }
        file.recorder.note_use(&file);
        let directory =
            Some(directory_of(path)).filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new(".")).into();
        self.headers.push(Header { file, name: name.to_string_lossy().into(), directory, is_once: false, guard: None })
    }

    /// Looks for `name` beside each of `includers`, innermost first, and in the include directories, which come first
    /// for `<name>`. Only if that fails does it look again without regard to letter case.
    fn find(&mut self, name: &Path, is_angled: bool, includers: &[FileId]) -> Result<Option<FileId>, String> {
        let searched = self.include_dirs.len();
        for ignores_case in [false, true] {
            for turn in 0..includers.len() + searched {
                let place = if is_angled { (turn + includers.len()) % (includers.len() + searched) } else { turn };
                let place = match includers.get(place) {
                    Some(&includer) => Place::Beside(includer),
                    None => Place::IncludeDirectory(place - includers.len()),
                };
                let name = if ignores_case { self.respell(place, name).map(Cow::from) } else { Some(name.into()) };
                if let Some(id) = name.map(|name| self.read(place, &name)).transpose()?.flatten() {
                    return Ok(Some(id));
                }
            }
        }
        Ok(self.bundled(name))
    }

    fn bundled(&mut self, name: &Path) -> Option<FileId> {
        let (_, text) = BUNDLED.iter().find(|row| Path::new(row.0) == name)?;
        let path = join(Path::new("<built-in>"), name);
        let known = self.by_path.get(path.as_os_str()).copied().flatten();
        let id = known.unwrap_or_else(|| self.register(&path, Arc::new(SourceFile::generated((*text).to_owned()))));
        self.by_path.insert(path.into(), Some(id));
        Some(id)
    }

    /// The path that the file system is asked for.
    fn path(&self, place: Place, name: &Path) -> PathBuf {
        match place {
            Place::Beside(includer) => join(&self[includer].directory, name),
            // DXC puts `./` before each relative directory that does not start so, and `.` alone does not.
            Place::IncludeDirectory(index) if self.include_dirs[index].as_os_str() == "." => join("./.".as_ref(), name),
            Place::IncludeDirectory(index) => join(&self.include_dirs[index], name),
        }
    }

    /// The same without a `.` that the user did not write as part of a directory.
    fn shown_path(&self, place: Place, name: &Path) -> PathBuf {
        let name = name.strip_prefix(".").unwrap_or(name);
        match place {
            Place::Beside(includer) => join(directory_of(Path::new(&*self[includer].name)), name),
            Place::IncludeDirectory(index) => join(&self.include_dirs[index], name),
        }
    }

    fn read(&mut self, place: Place, name: &Path) -> Result<Option<FileId>, String> {
        let path = self.path(place, name);
        if let Some(&known) = self.by_path.get(path.as_os_str()) {
            return Ok(known);
        }
        let id = match self.files.read(&path) {
            Ok(file) => Some(self.register_as(&self.shown_path(place, name), &path, file)),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                return Err(format!("cannot read `{}`: {error}", self.shown_path(place, name).display()));
            }
            Err(_) => None,
        };
        self.by_path.insert(path.into(), id);
        Ok(id)
    }

    /// The name in `place` that differs from `name` only in letter case.
    fn respell(&self, place: Place, name: &Path) -> Option<PathBuf> {
        let mut respelt = PathBuf::new();
        for component in name.components() {
            let Component::Normal(wanted) = component else {
                respelt.push(component);
                continue;
            };
            let (wanted, folded) = (wanted.to_string_lossy(), wanted.to_string_lossy().to_lowercase());
            let entries = self.files.list(&self.path(place, &respelt));
            let matches = entries.into_iter().filter(|entry| entry.to_lowercase() == folded);
            respelt.push(matches.min_by_key(|entry| (*entry != wanted, entry.clone()))?);
        }
        Some(respelt)
    }
}

/// On every system `\` separates, and becomes `/`, so that all find the same files and give the same output.
fn join(directory: &Path, name: &Path) -> PathBuf {
    let path = directory.join(name);
    match path.to_str() {
        // Windows takes no `/` in a verbatim path.
        Some(text) if text.contains('\\') && !text.starts_with(r"\\?\") => {
            text.replace("\\/", "/").replace('\\', "/").into()
        }
        _ => path,
    }
}

/// Unlike [`Path::parent`], this keeps a final `.`.
fn directory_of(path: &Path) -> &Path {
    let by_text = path.to_str().and_then(|text| Some(Path::new(&text[..=text.rfind(['/', '\\'])?])));
    by_text.or(path.parent()).unwrap_or(Path::new(""))
}

impl Index<FileId> for Headers<'_> {
    type Output = Header;
    fn index(&self, id: FileId) -> &Header {
        &self.headers[id]
    }
}

impl IndexMut<FileId> for Headers<'_> {
    fn index_mut(&mut self, id: FileId) -> &mut Header {
        &mut self.headers[id]
    }
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, directive: Span, cx: &mut Context) {
        let (written, span) = if let Some(name) = self.current.lexer.header_name(cx.symbols) {
            self.end_directive(cx);
            (cx.symbols[name.symbol].to_owned(), name.span)
        } else {
            let line = self.rest_of_line(cx);
            (token::spell(&self.expand_all(&line, cx), cx.symbols), directive)
        };
        let found = self.find_header(&written);
        if let (Some(trace), Ok(id)) = (&mut self.trace, &found) {
            trace.includes.push((span, self.headers[*id].file.clone()));
        }
        match found {
            Err(message) => {
                cx.diagnostics.error(Code::IncludeFailed, span, message);
                self.lacks_header = true;
            }
            Ok(id)
                if self.headers[id].is_once
                    || self.headers[id].guard.is_some_and(|guard| self.macros.is_defined(guard)) => {}
            Ok(id) => self.enter(id, span, cx),
        }
    }

    pub(super) fn find_header(&mut self, written: &str) -> Result<FileId, String> {
        let includers: Vec<_> = self.includers.iter().chain([&self.current]).rev().map(|file| file.id).collect();
        let result = self.headers.find_written(written, &includers);
        self.log_lookup(written, &includers, result.as_ref().ok().copied());
        result
    }

    pub(super) fn enter(&mut self, id: FileId, included_at: Span, cx: &mut Context) {
        if self.includers.len() >= limits::INCLUDE_DEPTH {
            let message = format!("`#include` exceeds the limit of {} nested files", limits::INCLUDE_DEPTH);
            return self.stop(Diagnostic::error(Code::NestingLimit, included_at, message), cx);
        }
        let Header { file, name, .. } = &self.headers[id];
        let Some(base) = self.sources.add(name.clone(), file.clone(), included_at) else {
            let (inclusions, bytes) = (limits::INCLUSIONS, limits::SOURCE_BYTES);
            let message = format!("the source exceeds the limit of {inclusions} inclusions or {bytes} bytes");
            return self.stop(Diagnostic::error(Code::ExpansionLimit, included_at, message), cx);
        };
        let mut lexer = Lexer::open(file, base);
        lexer.skip_to_token();
        let file = OpenFile { id, first_token: lexer.offset(), lexer, outer_conditionals: self.conditionals.len() };
        self.includers.push(std::mem::replace(&mut self.current, file));
        cx.diagnostics.apply_from(base, self.warnings);
    }

    /// At the end of a file, goes back to the one that included it, if there is one.
    #[cold]
    pub(super) fn leave(&mut self, cx: &mut Context) -> bool {
        if let Some(span) = self.current.lexer.open_comment() {
            self.stop(Diagnostic::error(Code::Syntax, span, "this comment has no `*/`"), cx);
        }
        for conditional in self.conditionals.drain(self.current.outer_conditionals..) {
            if self.progress != super::Progress::Stopped {
                cx.diagnostics.error(Code::InvalidDirective, conditional.span, "this conditional has no `#endif`");
            }
        }
        let is_held = self.log.as_ref().is_some_and(|log| log.depth == self.includers.len());
        let Some(includer) = self.includers.pop_if(|_| !is_held) else { return false };
        self.current = includer;
        cx.diagnostics.apply_from(self.current.lexer.offset(), self.warnings);
        true
    }
}
