//! Records what including a header does before any token is made, so that other compiles can take the result.
//!
//! A header's tokens depend on the files that it finds, and on the earlier macros whose names occur in it. Its spans are
//! the same in all such compiles, because room is left for the *outer* files, which are entered before it.

use hilsa_core::{PragmaState, Pragmas, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::expand::Usage;
use super::include::FileId;
use super::{Context, Preprocessor, Progress};
use crate::expansions::{Expansions, is_past_room};
use crate::lexer::Lexer;
use crate::source::Entry;
use crate::token::{Flags, Kind, Token};
use crate::{Digest, Symbol, Symbols, limits, sym};

/// The offsets that are left for the outer files, and for what their directives expand.
const ROOM: u32 = 1 << 22;

pub(crate) struct Inclusion {
    mentioned: SymbolSet,
    /// The text of each mentioned macro of an outer file, from its name on, and where that stands.
    outer_macros: FxHashMap<Symbol, (String, u32)>,
    lookups: Vec<Lookup>,

    /// Each mentioned macro that is defined afterwards. A span in an outer file stands for the compile's own.
    defined: Vec<(Symbol, Span)>,
    /// For each header, whether it has `#pragma once`, and its guard.
    guards: Vec<(bool, Option<Symbol>)>,
    entries: Vec<Entry>,
    expansions: Expansions,
    usage: Usage,
    pack_matrix: Flags,
    pragmas: Pragmas,
    warnings: PragmaState,
    saved_warnings: Vec<PragmaState>,
    has_told_line: bool,
}

/// One search for a file. Files are numbered from the recorded header.
struct Lookup {
    written: String,
    /// Innermost first, without the outer ones.
    includers: SmallVec<[usize; 4]>,
    found: Option<(usize, Digest)>,
}

/// What is noted while the header is read. The input seems to end where it does.
pub(super) struct Log {
    /// How many files the header is included in.
    pub depth: usize,
    header: FileId,
    lookups: Vec<Lookup>,
    /// The words that may have been looked up as macros.
    mentioned: SymbolSet,
    /// Whether the result depends on the outer files in a way that is not recorded.
    is_unrepeatable: bool,
}

#[derive(Default)]
struct SymbolSet(Vec<bool>);

impl Preprocessor<'_> {
    /// Carries out directives up to the first token or the next header. Gives a digest of that header, unless it is not
    /// new or cannot be recorded.
    pub(crate) fn enter_leading_header(&mut self, cx: &mut Context) -> Option<Digest> {
        if self.progress == Progress::NotStarted {
            self.start(cx);
        }
        let (entries, headers) = (self.sources.entries.len(), self.headers.all().len());
        while self.sources.entries.len() == entries && self.pending.is_empty() {
            let token = self.current.lexer.next(cx.symbols);
            if token.starts_directive() {
                self.directive(token.span, cx);
            } else if token.kind != Kind::End || !self.leave(cx) {
                self.pending.push(token);
            }
        }
        let is_plain = self.pending.is_empty()
            && (self.current.id.index(), self.headers.all().len()) == (headers, headers + 1)
            && self.sources.entries.last()?.start <= ROOM
            && self.sources.expansions.used() <= ROOM
            && self.usage.counter == 0
            && self.has_only_plain_state(cx);
        is_plain.then(|| self.headers[self.current.id].digest())
    }

    /// Stands for the options, the pragmas in force, and the macros that the leading header itself names.
    pub(crate) fn leading_context(&self, cx: &Context) -> Option<Digest> {
        let options = (self.options.legacy_macro_expansion, self.options.ignore_line_directives);
        let pragmas =
            (self.pack_matrix, cx.diagnostics.pragmas().within(|_| false), self.warnings, &self.saved_warnings);
        let file = &self.headers[self.current.id].file;
        let words = file.recorder.spellings(file)?;
        let named = self.macros.defined().filter(|&(name, _)| words.get(&cx.symbols[name]).is_some());
        let mut definitions: Vec<_> = named.map(|(_, span)| self.definition_text(span)).collect::<Option<_>>()?;
        definitions.sort_unstable();
        Some(definitions.into_iter().fold(Digest::of(format!("{options:?}{pragmas:?}")), Digest::with))
    }

    /// Whether there is none of the rare state that an [`Inclusion`] does not hold.
    fn has_only_plain_state(&self, cx: &Context) -> bool {
        self.macros.is_plain() && cx.diagnostics.count() == 0
    }

    /// Enters the leading header again, after the room. Gives its position among the source map's entries.
    fn move_past_room(&mut self, cx: &mut Context) -> Option<usize> {
        let (header, entry) = (self.current.id, self.sources.entries.pop()?);
        self.current = self.includers.pop()?;
        self.sources.leave_room(ROOM);
        self.enter(header, entry.included_at, cx);
        self.sources.entries.len().checked_sub(1).filter(|_| !self.has_stopped())
    }

    /// Has `read` take the tokens of the leading header, and records what that does. Afterwards all goes on as usual.
    pub(crate) fn record_header(
        &mut self,
        cx: &mut Context,
        read: impl FnOnce(&mut Self, &mut Context),
    ) -> Option<Inclusion> {
        let (first_entry, header) = (self.move_past_room(cx)?, self.current.id);
        let (mut unmentioned, usage) = (Vec::from_iter(self.macros.defined()), self.usage);
        let (lookups, mentioned) = Default::default();
        let depth = self.includers.len();
        self.log = Some(Box::new(Log { depth, header, lookups, mentioned, is_unrepeatable: false }));
        read(self, cx);
        let Log { lookups, mut mentioned, is_unrepeatable, .. } = *self.log.take()?;
        (!is_unrepeatable && self.has_only_plain_state(cx)).then_some(())?;

        let headers = &self.headers.all()[header.index()..];
        for header in headers {
            mentioned.extend(cx.symbols.import_all(header.file.recorder.spellings(&header.file)?));
        }
        let mut outer_macros = FxHashMap::default();
        while let newly = Vec::from_iter(unmentioned.extract_if(.., |(name, _)| mentioned.contains(*name)))
            && !newly.is_empty()
        {
            for (name, span) in newly {
                let text = self.definition_text(span)?;
                let mut lexer = Lexer::of_text(text.into());
                let tokens = std::iter::repeat_with(|| lexer.next(cx.symbols)).take_while(|it| it.kind != Kind::End);
                mentioned.extend(tokens.map(|token| token.symbol));
                outer_macros.insert(name, (text.into(), span.start));
            }
        }
        Some(Inclusion {
            defined: self.macros.defined().filter(|&(name, _)| mentioned.contains(name)).collect(),
            guards: headers.iter().map(|header| (header.is_once, header.guard)).collect(),
            entries: self.sources.entries[first_entry..].to_vec(),
            expansions: self.sources.expansions.after_room(ROOM),
            usage: self.usage.since(usage),
            pack_matrix: self.pack_matrix,
            pragmas: cx.diagnostics.pragmas().within(|offset| is_past_room(offset, ROOM)),
            warnings: self.warnings,
            saved_warnings: self.saved_warnings.clone(),
            has_told_line: self.sources.has_told_line,
            mentioned,
            outer_macros,
            lookups,
        })
    }

    fn definition_text(&self, name: Span) -> Option<&str> {
        let (file, base) = self.sources.file_at(name.start)?;
        Some(file.rest_of_directive(name.start - base))
    }

    /// Whether reading the leading header would do what `inclusion` records, whose symbols are `theirs`.
    pub(crate) fn would_repeat(&mut self, inclusion: &Inclusion, theirs: &Symbols, ours: &Symbols) -> bool {
        let mentioned = self.mentioned_macros(inclusion, theirs, ours);
        let is_same = |(name, span): &(Symbol, Span)| {
            inclusion.outer_macros.get(name).is_some_and(|(text, _)| self.definition_text(*span) == Some(text))
        };
        // With the same macros, each search up to the first that differs is one that the compile would make anyway.
        mentioned.len() == inclusion.outer_macros.len()
            && mentioned.iter().all(is_same)
            && inclusion.lookups.iter().all(|lookup| self.finds_again(lookup))
    }

    /// Stands for the macros so far that `inclusion` mentions.
    pub(crate) fn outer_macros(&self, inclusion: &Inclusion, theirs: &Symbols, ours: &Symbols) -> Digest {
        let mut mentioned = self.mentioned_macros(inclusion, theirs, ours);
        mentioned.sort_unstable_by_key(|it| it.0);
        mentioned.iter().filter_map(|it| self.definition_text(it.1)).fold(Digest::default(), Digest::with)
    }

    /// By their names among the symbols of `inclusion`, which are `theirs`.
    fn mentioned_macros(&self, inclusion: &Inclusion, theirs: &Symbols, ours: &Symbols) -> Vec<(Symbol, Span)> {
        let translated = self.macros.defined().filter_map(|(name, span)| Some((theirs.get(&ours[name])?, span)));
        translated.filter(|&(name, _)| inclusion.mentioned.contains(name)).collect()
    }

    fn finds_again(&mut self, lookup: &Lookup) -> bool {
        let first = self.current.id.index();
        let inner = lookup.includers.iter().map(|number| FileId::new(first + number));
        let includers = Vec::from_iter(inner.chain(self.includers.iter().rev().map(|outer| outer.id)));
        let found = self.headers.find_written(&lookup.written, &includers).ok();
        includers.len() < limits::INCLUDE_DEPTH
            && found.map(|id| (id.index(), self.headers[id].digest()))
                == lookup.found.map(|(number, digest)| (first + number, digest))
    }

    /// Leaves the leading header, as if its `token_count` tokens had been read. From now on the symbols are `theirs`.
    pub(crate) fn repeat(&mut self, inclusion: &Inclusion, token_count: usize, theirs: Symbols, cx: &mut Context) {
        let Some(first_entry) = self.move_past_room(cx) else { return };
        let ours = std::mem::replace(cx.symbols, theirs);
        let mut own_spans = FxHashMap::default();
        for (name, span) in std::mem::take(&mut self.macros).defined() {
            let name = cx.symbols.import(&ours, name);
            match inclusion.outer_macros.get(&name) {
                Some(&(_, offset)) => _ = own_spans.insert(offset, span),
                None => self.macros.define(name, span),
            }
        }
        let own_span = |offset: u32| (offset < ROOM).then(|| own_spans[&offset]);
        for &(name, span) in &inclusion.defined {
            self.macros.define(name, own_span(span.start).unwrap_or(span));
        }
        self.sources.expansions.append(&inclusion.expansions, |offset| own_span(offset).map_or(offset, |it| it.start));

        for (header, &guards) in self.headers.all_mut()[self.current.id.index()..].iter_mut().zip(&inclusion.guards) {
            (header.is_once, header.guard) = guards;
        }
        let included_at = self.sources.entries[first_entry].included_at;
        self.sources.entries.splice(first_entry.., inclusion.entries.iter().cloned());
        self.sources.entries[first_entry].included_at = included_at;
        self.sources.has_told_line |= inclusion.has_told_line;
        self.usage.add(inclusion.usage);
        (self.pack_matrix, self.produced) = (inclusion.pack_matrix, token_count);
        (self.warnings, self.saved_warnings) = (inclusion.warnings, inclusion.saved_warnings.clone());
        cx.diagnostics.adopt_pragmas(&inclusion.pragmas);

        let guards = self.conditionals.iter_mut().map(|conditional| &mut conditional.guard);
        let outer_guards = self.headers.all_mut()[..self.current.id.index()].iter_mut().map(|outer| &mut outer.guard);
        guards.chain(outer_guards).flatten().for_each(|guard| *guard = cx.symbols.import(&ours, *guard));
        self.includers.iter_mut().for_each(|includer| includer.lexer.forget_symbols());
        self.leave(cx);
    }

    /// Must be told of the words that stand in no file, such as the results of `##`.
    #[inline]
    pub(super) fn log_made_words(&mut self, tokens: &[Token]) {
        if let Some(log) = &mut self.log {
            log.mentioned.extend(tokens.iter().map(|token| token.symbol));
        }
    }

    pub(super) fn log_built_in(&mut self, name: Symbol) {
        if let Some(log) = &mut self.log {
            log.is_unrepeatable |= name == sym::INCLUDE_LEVEL;
        }
    }

    pub(super) fn log_lookup(&mut self, written: &str, includers: &[FileId], found: Option<FileId>) {
        let Some(log) = &mut self.log else { return };
        let first = log.header.index();
        let includers = includers.iter().filter_map(|id| id.index().checked_sub(first)).collect();
        log.is_unrepeatable |= found.is_some_and(|id| id.index() < first);
        let found = found.map(|id| (id.index().saturating_sub(first), self.headers[id].digest()));
        log.lookups.push(Lookup { written: written.into(), includers, found });
    }
}

impl Inclusion {
    pub fn has_pragmas(&self) -> bool {
        !self.pragmas.is_empty()
    }
}

impl SymbolSet {
    fn extend(&mut self, symbols: impl Iterator<Item = Symbol>) {
        for index in symbols.map(Symbol::index) {
            self.0.resize(self.0.len().max(index + 1), false);
            self.0[index] = true;
        }
    }

    fn contains(&self, symbol: Symbol) -> bool {
        self.0.get(symbol.index()) == Some(&true)
    }
}
