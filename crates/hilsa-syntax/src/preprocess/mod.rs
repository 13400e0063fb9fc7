//! The C preprocessor. It runs on demand, a batch of tokens at a time.

mod condition;
mod directive;
mod expand;
mod include;
mod inclusion;
mod macros;
mod pragma;
mod predefined;
mod print;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hilsa_core::{Code, Diagnostic, Diagnostics, Dialect, PragmaState, Span};

use crate::ast::Ident;
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token};
use crate::{FileSystem, MacroAction, MacroEvent, SourceFile, SourceMap, Symbols, Trace, literal};
use directive::Conditional;
use include::{FileId, Headers};
pub(crate) use inclusion::Inclusion;
use macros::Macros;

/// So many tokens are made at a time. It decides where the preprocessor's diagnostics come among the checker's.
pub(crate) const BATCH: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-D NAME=VALUE`; a bare `-D NAME` has the value `1`.
    pub defines: Vec<(String, String)>,
    /// `-I`.
    pub include_dirs: Vec<PathBuf>,
    /// `-flegacy-macro-expansion`.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    /// The SPIR-V version that `-fspv-target-env` asks for, if it was given.
    pub spirv_version: Option<(u8, u8)>,
    /// The macro whose string is the root signature: `-rootsig-define`, or the entry of a `rootsig_1_x` profile.
    pub root_signature_macro: Option<String>,
}

/// Turns a file and those that it includes into tokens, on demand.
pub struct Preprocessor<'f> {
    options: &'f Options,
    pub(crate) dialect: Dialect,
    sources: SourceMap,
    headers: Headers<'f>,
    macros: Macros,
    progress: Progress,
    /// How many tokens have been handed on.
    produced: usize,

    current: OpenFile,
    /// The files that `current` is included in, outermost first.
    includers: Vec<OpenFile>,
    conditionals: Vec<Conditional>,

    /// Tokens to be read before any more of the file, the next one last.
    pending: Vec<Token>,
    /// A stack of the arguments and results of the macro calls under way.
    scratch: Vec<Token>,
    usage: expand::Usage,

    pack_matrix: Flags,
    warnings: PragmaState,
    saved_warnings: Vec<PragmaState>,
    keeps_pragmas: bool,
    root_signature: Option<(String, Span)>,
    /// An included file was not found, so any name may be one that it declares.
    pub(crate) lacks_header: bool,
    pub(crate) trace: Option<Box<Trace>>,
    log: Option<Box<inclusion::Log>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    NotStarted,
    Running,
    Finished,
    /// An error has left no way to go on.
    Stopped,
}

struct OpenFile {
    id: FileId,
    lexer: Lexer,
    /// Where the first token starts, which is where an include guard would.
    first_token: u32,
    /// How many conditionals were open when the file was entered.
    outer_conditionals: usize,
}

/// What the preprocessor shares with whoever takes its tokens.
pub(crate) struct Context<'a> {
    pub symbols: &'a mut Symbols,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'f> Preprocessor<'f> {
    pub fn new(
        path: &Path,
        main: Arc<SourceFile>,
        files: &'f dyn FileSystem,
        options: &'f Options,
        dialect: Dialect,
    ) -> Self {
        let mut headers = Headers::new(files, &options.include_dirs);
        let id = headers.register(path, main);
        Self {
            options,
            dialect,
            sources: SourceMap::default(),
            headers,
            macros: Macros::default(),
            progress: Progress::NotStarted,
            produced: 0,
            current: OpenFile { id, lexer: Lexer::of_text(String::new()), first_token: 0, outer_conditionals: 0 },
            includers: Vec::new(),
            conditionals: Vec::new(),
            pending: Vec::new(),
            scratch: Vec::new(),
            usage: expand::Usage::default(),
            pack_matrix: Flags::empty(),
            warnings: PragmaState::default(),
            saved_warnings: Vec::new(),
            keeps_pragmas: false,
            root_signature: None,
            lacks_header: false,
            trace: None,
            log: None,
        }
    }

    /// Records a [`Trace`] from now on.
    pub fn start_trace(&mut self) {
        self.trace = Some(Box::default());
    }

    pub fn take_trace(&mut self) -> Trace {
        *self.trace.take().unwrap_or_default()
    }

    #[inline]
    fn trace_macro(&mut self, Token { symbol, span, .. }: Token, action: MacroAction) {
        if let Some(trace) = &mut self.trace {
            let (name, definition) = (Ident { symbol, span }, self.macros.defined_at(symbol));
            trace.macros.push(MacroEvent { name, action, definition });
        }
    }

    /// The string of [`Options::root_signature_macro`], once the end has been reached. Its absence has been reported.
    pub fn root_signature(&self) -> Option<(&str, Span)> {
        self.root_signature.as_ref().map(|(text, span)| (text.as_str(), *span))
    }

    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    pub fn into_sources(self) -> SourceMap {
        self.sources
    }

    /// Whether the input was cut short by an error, so that its early end is no news.
    pub(crate) fn has_stopped(&self) -> bool {
        self.progress == Progress::Stopped
    }

    /// Appends the rest of a batch, and tells whether there is more. The input ends with an `End`, but a header that is
    /// being recorded does not.
    pub(crate) fn fill(&mut self, tokens: &mut Vec<Token>, cx: &mut Context) -> bool {
        if self.progress == Progress::NotStarted {
            self.start(cx);
        }
        let (start, mut length) = (tokens.len(), tokens.len());
        tokens.resize(start + BATCH - self.produced % BATCH, Token::default());
        while length < tokens.len() {
            if self.pending.is_empty() {
                length += self.read_plain(&mut tokens[length..], cx);
            }
            let Some(slot) = tokens.get_mut(length) else { break };
            *slot = self.next(cx);
            slot.flags |= self.pack_matrix;
            if slot.kind == Kind::End {
                tokens.truncate(length + usize::from(self.log.is_none()));
                self.produced += tokens.len() - start;
                self.finish(cx);
                return false;
            }
            length += 1;
        }
        self.produced += length - start;
        true
    }

    /// Fills the first of `slots` straight from the file, for as long as nothing needs care, and returns how many.
    #[inline(never)]
    fn read_plain(&mut self, slots: &mut [Token], cx: &mut Context) -> usize {
        let mut length = 0;
        loop {
            let is_macro = self.macros.membership();
            let (count, name) = self.current.lexer.run(&mut slots[length..], self.pack_matrix, cx.symbols, is_macro);
            length += count;
            let Some(name) = name else { return length };
            let Some(count) = self.expand_plain(name, &mut slots[length..]) else {
                self.pending.push(name);
                return length;
            };
            self.trace_macro(name, MacroAction::Expand);
            length += count;
        }
    }

    fn start(&mut self, cx: &mut Context) {
        // Expansions lie after all files, but must not inherit the last file's pragmas.
        cx.diagnostics.apply_from(self.sources.expansions.next_offset(), self.warnings);
        self.progress = Progress::Running;
        self.enter(self.current.id, Span::NONE, cx);
        self.includers.clear();
        let text = predefined::directives(self.options, self.dialect);
        let id = self.headers.register(Path::new("<command line>"), Arc::new(SourceFile::generated(text)));
        self.enter(id, Span::NONE, cx);
    }

    fn finish(&mut self, cx: &mut Context) {
        if self.progress != Progress::Running || self.log.is_some() {
            return;
        }
        if let Some(name) = &self.options.root_signature_macro {
            self.root_signature = self.string_macro(name, cx);
        }
        if !self.has_stopped() {
            self.progress = Progress::Finished;
        }
    }

    /// The joined string literals that the macro `name` expands to, and the place of its definition. A shader may
    /// undefine it to use its own root signature.
    fn string_macro(&mut self, name: &str, cx: &mut Context) -> Option<(String, Span)> {
        let symbol = cx.symbols.intern(name);
        let span = self.macros.defined_at(symbol)?;
        let tokens = self.expand_all(&[Token::new(Kind::Word, symbol, span)], cx);
        if tokens.is_empty() || tokens.iter().any(|token| token.kind != Kind::String) {
            cx.diagnostics.error(
                Code::InvalidRootSignature,
                span,
                format!("the root signature's macro `{name}` must expand to a string"),
            );
            return None;
        }
        let mut text = String::new();
        for token in tokens {
            literal::unescape(&cx.symbols[token.symbol], &mut text);
        }
        Some((text, span))
    }

    /// Reports an error after which the rest of the input would only give misleading ones.
    #[cold]
    fn stop(&mut self, diagnostic: Diagnostic, cx: &mut Context) {
        if !self.has_stopped() {
            cx.diagnostics.fail(diagnostic);
        }
        self.progress = Progress::Stopped;
        self.pending.clear();
        self.includers.clear();
        self.conditionals.clear();
        self.current.outer_conditionals = 0;
        self.current.lexer = Lexer::of_text(String::new());
    }

    /// The next token of the files, once directives have been carried out.
    #[inline(never)]
    fn next_from_file(&mut self, cx: &mut Context) -> Token {
        loop {
            let token = self.current.lexer.next(cx.symbols);
            match token.kind {
                _ if token.starts_directive() => {
                    self.directive(token.span, cx);
                    if let Some(pragma) = self.pending.pop() {
                        return pragma;
                    }
                }
                Kind::End if self.leave(cx) => {}
                _ => return token,
            }
        }
    }

    /// The remaining tokens of a directive's line, unexpanded.
    fn rest_of_line(&mut self, cx: &mut Context) -> Vec<Token> {
        let next = || Some(self.current.lexer.next_in_line(cx.symbols)).filter(|token| token.kind != Kind::End);
        std::iter::from_fn(next).collect()
    }
}
