//! Macro expansion.
//!
//! A macro's result goes back onto the pending tokens, above a marker. The macro is active until that marker is read.

use std::ops::Range;

use hilsa_core::{Code, Diagnostic, Span};
use smallvec::SmallVec;

use super::macros::{Definition, Piece, Role, State};
use super::{Context, Preprocessor};
use crate::lexer::scan;
use crate::token::{self, Flags, Kind, Token};
use crate::{MacroAction, limits, sym};

/// What expansion has used up, and the state of `__COUNTER__`.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    tokens: usize,
    text_bytes: usize,
    depth: u32,
    pub counter: u32,
}

impl Usage {
    pub fn since(self, earlier: Self) -> Self {
        Self { tokens: self.tokens - earlier.tokens, text_bytes: self.text_bytes - earlier.text_bytes, ..self }
    }

    pub fn add(&mut self, later: Self) {
        *self = Self { tokens: self.tokens + later.tokens, text_bytes: self.text_bytes + later.text_bytes, ..later };
    }
}

/// Where an argument lies in the scratch stack, as written and with its macros expanded.
#[derive(Clone)]
struct Argument {
    written: Range<usize>,
    expanded: Range<usize>,
}

type Arguments = SmallVec<[Argument; 4]>;

impl Preprocessor<'_> {
    /// The next token, macro or not.
    #[inline]
    pub(super) fn next_unexpanded(&mut self, cx: &mut Context) -> Token {
        while let Some(token) = self.pending.pop() {
            if token.kind != Kind::EndOfMacro {
                return token;
            }
            self.macros.set_active(token.symbol, false);
        }
        self.next_from_file(cx)
    }

    /// The next token that is no macro.
    #[inline]
    pub(super) fn next(&mut self, cx: &mut Context) -> Token {
        loop {
            let mut token = self.next_unexpanded(cx);
            let state = self.macros.state(token.symbol);
            if state == State::Undefined || !self.expand(&mut token, state, cx) {
                return token;
            }
        }
    }

    /// Has `tokens` read next, and then an `End`.
    pub(super) fn replay(&mut self, tokens: &[Token], end: Span) {
        self.pending.push(Token::marker(Kind::End, end));
        self.pending.extend(tokens.iter().rev());
    }

    pub(super) fn expand_all(&mut self, tokens: &[Token], cx: &mut Context) -> Vec<Token> {
        self.replay(tokens, Span::NONE);
        std::iter::from_fn(|| Some(self.next(cx)).filter(|token| token.kind != Kind::End)).collect()
    }

    /// Stores the result of a macro such as `#define PI 3.14` at once, and returns its length.
    #[inline]
    pub(super) fn expand_plain(&mut self, name: Token, slots: &mut [Token]) -> Option<usize> {
        let Definition { body, extent, .. } = self.macros.plain_definition(name.symbol)?;
        let slots = slots.get_mut(..body.len()).filter(|_| self.usage.tokens + body.len() < limits::MACRO_TOKENS)?;
        let (mut inherited, expansion) = (name.flags, self.sources.expansions.add(name.span, *extent));
        for (slot, Piece { token, .. }) in slots.iter_mut().zip(body) {
            *slot = Token {
                flags: token.flags | inherited | self.pack_matrix,
                span: expansion.place(token.span),
                ..*token
            };
            inherited = Flags::empty();
        }
        self.usage.tokens += body.len() + 1;
        Some(body.len())
    }

    /// Makes the result of the macro `name` pending, or returns false if the name is to stay.
    #[inline(never)]
    fn expand(&mut self, name: &mut Token, state: State, cx: &mut Context) -> bool {
        if state == State::Active || name.flags.contains(Flags::NO_EXPAND) {
            name.flags |= Flags::NO_EXPAND;
            return false;
        }
        if state == State::BuiltIn {
            return self.expand_built_in(*name, cx);
        }
        let definition = self.macros.definition(name.symbol, &self.sources, cx);
        if definition.params.is_some() && !self.take_open_paren(cx) {
            return false;
        }
        self.trace_macro(*name, MacroAction::Expand);
        let base = self.scratch.len();
        if let Some(arguments) = self.arguments(*name, &definition, cx) {
            let start = self.scratch.len();
            self.substitute(*name, &definition, &arguments, cx);
            if let Some(first) = self.scratch.get_mut(start) {
                first.flags = first.flags.difference(Flags::SPACING) | name.flags;
            }
            self.macros.set_active(name.symbol, true);
            self.pending.push(Token::new(Kind::EndOfMacro, name.symbol, name.span));
            self.pending.extend(self.scratch[start..].iter().rev());
        }
        self.usage.tokens += self.scratch.len() - base + 1;
        self.scratch.truncate(base);
        self.check_usage(name.span, cx);
        true
    }

    /// Stops if a limit has been passed, and returns whether expansion may go on.
    fn check_usage(&mut self, span: Span, cx: &mut Context) -> bool {
        let (what, limit) = if self.usage.tokens + self.scratch.len() > limits::MACRO_TOKENS {
            ("tokens", limits::MACRO_TOKENS)
        } else if self.usage.text_bytes > limits::MACRO_TEXT_BYTES {
            ("bytes of pasted text", limits::MACRO_TEXT_BYTES)
        } else if self.usage.depth > limits::MACRO_ARGUMENT_DEPTH {
            ("nested calls", limits::MACRO_ARGUMENT_DEPTH as usize)
        } else if !self.has_stopped() {
            return true;
        } else {
            self.pending.clear();
            return false;
        };
        self.stop(
            Diagnostic::error(
                Code::ExpansionLimit,
                span,
                format!("macro expansion exceeds the limit of {limit} {what}"),
            ),
            cx,
        );
        false
    }

    fn take_open_paren(&mut self, cx: &mut Context) -> bool {
        let token = self.next_unexpanded(cx);
        if token.kind != Kind::OpenParen {
            self.pending.push(token);
        }
        token.kind == Kind::OpenParen
    }

    /// Reads and prepares the arguments of a call, whose `(` has been read.
    fn arguments(&mut self, name: Token, definition: &Definition, cx: &mut Context) -> Option<Arguments> {
        let Some(params) = &definition.params else { return Some(Arguments::new()) };
        let most = if definition.is_variadic { params.len() } else { usize::MAX };
        let mut arguments = self.read_arguments(name, most, cx)?;
        if params.is_empty() && arguments.len() == 1 && arguments[0].written.is_empty() {
            arguments.clear();
        } else if definition.is_variadic && arguments.len() + 1 == params.len() {
            arguments.push(Argument { written: 0..0, expanded: 0..0 });
        }
        if arguments.len() != params.len() {
            let (wanted, found) = (params.len() - usize::from(definition.is_variadic), arguments.len());
            let message = format!("macro `{}` takes {wanted} arguments, not {found}", &cx.symbols[name.symbol]);
            let defined_at = self.macros.defined_at(name.symbol).unwrap_or_default();
            cx.diagnostics
                .fail(Diagnostic::error(Code::MacroArguments, name.span, message).related(defined_at, "defined here"));
            // An editor asks about a call that is still being typed.
            if arguments.iter().flat_map(|it| &self.scratch[it.written.clone()]).any(|it| it.symbol == sym::CURSOR) {
                self.pending.push(Token::marker(Kind::CloseParen, name.span));
                self.unread_arguments(name, &arguments);
            }
            return None;
        }
        for (argument, param) in arguments.iter_mut().zip(params) {
            if param.is_expanded || self.options.legacy_macro_expansion {
                argument.expanded = self.expand_argument(argument.written.clone(), name.span, cx);
            }
        }
        Some(arguments)
    }

    /// Reads up to the `)` of a call. Commas do not end the last of `most` arguments.
    fn read_arguments(&mut self, name: Token, most: usize, cx: &mut Context) -> Option<Arguments> {
        let mut arguments = Arguments::new();
        let (mut start, mut depth) = (self.scratch.len(), 0u32);
        loop {
            let mut token = self.next_unexpanded(cx);
            match token.kind {
                Kind::CloseParen | Kind::Comma
                    if depth == 0 && (token.kind == Kind::CloseParen || arguments.len() + 1 < most) =>
                {
                    let written = start..self.scratch.len();
                    start = written.end;
                    arguments.push(Argument { expanded: written.clone(), written });
                    if token.kind == Kind::CloseParen {
                        return Some(arguments);
                    }
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                // The macro may no longer be active by the time that its name is looked at again.
                Kind::Word if self.macros.state(token.symbol) == State::Active => token.flags |= Flags::NO_EXPAND,
                Kind::End => {
                    let message = format!("this call of macro `{}` has no `)`", &cx.symbols[name.symbol]);
                    let error = Diagnostic::error(Code::MacroArguments, name.span, message);
                    // Each such call reads to the end of the input, so only an editor is worth going on for.
                    if self.trace.is_some() && !cx.diagnostics.is_full() {
                        cx.diagnostics.fail(error);
                        arguments.push(Argument { written: start..self.scratch.len(), expanded: 0..0 });
                        self.pending.push(token);
                        self.unread_arguments(name, &arguments);
                    } else {
                        self.stop(error, cx);
                    }
                    return None;
                }
                _ => {}
            }
            self.scratch.push(token);
        }
    }

    /// Has the `(` and the arguments of a faulty call read again, as ordinary tokens.
    #[cold]
    fn unread_arguments(&mut self, name: Token, arguments: &[Argument]) {
        for (index, argument) in arguments.iter().enumerate().rev() {
            self.pending.extend(self.scratch[argument.written.clone()].iter().rev());
            self.pending.push(Token::marker(if index == 0 { Kind::OpenParen } else { Kind::Comma }, name.span));
        }
    }

    fn expand_argument(&mut self, written: Range<usize>, call: Span, cx: &mut Context) -> Range<usize> {
        if !self.scratch[written.clone()].iter().any(|token| self.macros.is_defined(token.symbol)) {
            return written;
        }
        self.usage.depth += 1;
        self.pending.push(Token::marker(Kind::End, call));
        self.pending.extend(self.scratch[written].iter().rev());
        self.check_usage(call, cx);
        let start = self.scratch.len();
        while let Some(token) = Some(self.next(cx)).filter(|token| token.kind != Kind::End) {
            self.scratch.push(token);
        }
        self.usage.depth -= 1;
        start..self.scratch.len()
    }

    /// Builds the result of a call on top of the scratch stack.
    fn substitute(&mut self, name: Token, definition: &Definition, arguments: &[Argument], cx: &mut Context) {
        // Whether the result ends in a token that a `##` would paste onto, rather than in an empty argument.
        let mut has_left = false;
        let mut inherits_paste = false;
        let expansion = self.sources.expansions.add(name.span, definition.extent);
        let mut pieces = definition.body.iter();
        while let Some(piece) = pieces.next() {
            let is_pasted = piece.is_pasted | std::mem::take(&mut inherits_paste);
            if let Role::Optional(length) = piece.role {
                let is_wanted = length > 0 && arguments.last().is_some_and(|rest| !rest.expanded.is_empty());
                if !is_wanted {
                    pieces.by_ref().take(length).for_each(drop);
                }
                inherits_paste = is_pasted && is_wanted;
                has_left &= is_pasted;
                continue;
            }
            let (start, span) = (self.scratch.len(), expansion.place(piece.token.span));
            self.push_piece(piece, span, arguments, cx);
            let is_empty = self.scratch.len() == start;
            if is_pasted && has_left {
                let is_rest = definition.is_variadic && piece.role == Role::Operand(arguments.len() - 1);
                if is_rest && self.scratch[start - 1].kind == Kind::Comma {
                    // GNU's `, ## __VA_ARGS__` drops the comma if nothing follows it.
                    self.scratch.truncate(self.scratch.len() - usize::from(is_empty));
                    has_left = !is_empty;
                } else if !is_empty {
                    self.paste(start, span, cx);
                }
            } else {
                has_left = !is_empty;
            }
            if piece.role != Role::Token && !self.check_usage(name.span, cx) {
                return;
            }
        }
    }

    #[inline]
    fn push_piece(&mut self, piece: &Piece, span: Span, arguments: &[Argument], cx: &mut Context) {
        let tokens = match piece.role {
            Role::Token | Role::Optional(_) => return self.scratch.push(Token { span, ..piece.token }),
            Role::Stringified(index) => {
                let text = quote(&token::spell(&self.scratch[arguments[index].written.clone()], cx.symbols));
                self.usage.text_bytes += text.len();
                let symbol = cx.symbols.intern(&text);
                return self.scratch.push(Token { kind: Kind::String, symbol, span, ..piece.token });
            }
            Role::Operand(index) if !self.options.legacy_macro_expansion => arguments[index].written.clone(),
            Role::Operand(index) | Role::Argument(index) => arguments[index].expanded.clone(),
        };
        let start = self.scratch.len();
        self.scratch.extend_from_within(tokens);
        if let Some(first) = self.scratch.get_mut(start) {
            first.flags = first.flags.difference(Flags::SPACING) | piece.token.flags;
        }
    }

    /// Joins the token at `right` of the scratch stack onto the one before it.
    fn paste(&mut self, right: usize, span: Span, cx: &mut Context) {
        let left = self.scratch[right - 1];
        let text = [left.spelling(cx.symbols), self.scratch[right].spelling(cx.symbols)].concat();
        self.usage.text_bytes += text.len();
        let Some(kind) = scan::whole(&text) else {
            cx.diagnostics.error(Code::InvalidMacro, span, format!("`##` gives `{text}`, which is not one token"));
            return;
        };
        let symbol = if kind.is_punctuation() { sym::EMPTY } else { cx.symbols.intern(&text) };
        let pasted = Token { kind, flags: left.flags & Flags::SPACING, symbol, span };
        self.log_made_words(&[pasted]);
        self.scratch[right - 1] = pasted;
        self.scratch.remove(right);
        if let Some(trace) = &mut self.trace {
            trace.pasted.insert(span.end);
        }
    }

    #[cold]
    fn expand_built_in(&mut self, name: Token, cx: &mut Context) -> bool {
        self.sources.has_told_line |= name.symbol == sym::LINE_MACRO;
        self.log_built_in(name.symbol);
        let location = self.sources.locate(name.span);
        let (kind, text) = match name.symbol {
            sym::LINE_MACRO => (Kind::Number, location.map_or(0, |location| location.line).to_string()),
            sym::FILE_MACRO => (Kind::String, quote(location.map_or("", |location| location.file))),
            sym::INCLUDE_LEVEL => (Kind::Number, self.includers.len().to_string()),
            sym::COUNTER_MACRO => {
                self.usage.counter += 1;
                (Kind::Number, (self.usage.counter - 1).to_string())
            }
            _ => {
                if !self.take_open_paren(cx) {
                    return false;
                }
                let Some(answer) = self.built_in_call(name, cx) else { return true };
                (Kind::Number, u8::from(answer).to_string())
            }
        };
        self.pending.push(Token { kind, symbol: cx.symbols.intern(&text), ..name });
        true
    }

    /// Carries out `_Pragma(..)`, or answers a question such as `__has_include(..)`.
    fn built_in_call(&mut self, name: Token, cx: &mut Context) -> Option<bool> {
        let base = self.scratch.len();
        let written = self.read_arguments(name, 1, cx).map(|arguments| arguments[0].written.clone());
        let is_macro = |range: &Range<usize>| self.scratch[range.clone()].first().is_some_and(|t| t.kind == Kind::Word);
        let expands = matches!(name.symbol, sym::PRAGMA_OPERATOR | sym::HAS_INCLUDE) && written.iter().any(is_macro);
        let range = written.map(|range| if expands { self.expand_argument(range, name.span, cx) } else { range });
        let operand = range.map(|range| self.scratch[range].to_vec());
        self.scratch.truncate(base);
        match (name.symbol, &operand?[..]) {
            (sym::PRAGMA_OPERATOR, operand) => {
                self.pragma_operator(name.span, operand, cx);
                None
            }
            (sym::HAS_INCLUDE, operand) => Some(self.find_header(&token::spell(operand, cx.symbols)).is_ok()),
            (sym::IS_IDENTIFIER, [word]) => Some(word.is_name()),
            (sym::HAS_EXTENSION, [word]) => Some(&cx.symbols[word.symbol] == "c_static_assert"),
            (sym::HAS_BUILTIN, [word]) => Some(cx.symbols[word.symbol].starts_with("__builtin_hlsl_")),
            _ => Some(false),
        }
    }
}

/// `text` as a string literal.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
