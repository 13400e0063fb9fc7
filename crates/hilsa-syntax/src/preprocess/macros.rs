//! The table of macros. Most are never used, so a definition is only read when first needed.

use std::rc::Rc;

use hilsa_core::{Code, Diagnostic, Span};

use super::Context;
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token};
use crate::{SourceMap, Symbol, sym};

/// The names that the preprocessor expands by itself.
const BUILT_IN: &[Symbol] = &[
    sym::LINE_MACRO,
    sym::FILE_MACRO,
    sym::COUNTER_MACRO,
    sym::INCLUDE_LEVEL,
    sym::PRAGMA_OPERATOR,
    sym::HAS_INCLUDE,
    sym::HAS_FEATURE,
    sym::HAS_EXTENSION,
    sym::HAS_BUILTIN,
    sym::HAS_ATTRIBUTE,
    sym::HAS_CPP_ATTRIBUTE,
    sym::HAS_DECLSPEC,
    sym::HAS_WARNING,
    sym::IS_IDENTIFIER,
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Undefined,
    BuiltIn,
    Defined,
    /// Defined, and being expanded.
    Active,
}

#[derive(Clone, Default)]
pub(super) struct Macro {
    /// Of the name in the `#define`. The definition follows it.
    span: Span,
    definition: Option<Rc<Definition>>,
}

/// Both vectors are indexed by symbol. The states are apart because every identifier is looked up in them.
pub(super) struct Macros {
    /// The last is always `Undefined`.
    states: Vec<State>,
    macros: Vec<Macro>,
    /// What `#pragma push_macro` has saved.
    saved: Vec<(Symbol, State, Macro)>,
}

impl Default for Macros {
    fn default() -> Self {
        let mut macros = Self { states: Vec::new(), macros: Vec::new(), saved: Vec::new() };
        for &name in BUILT_IN {
            macros.set(name, State::BuiltIn, Macro::default());
        }
        macros
    }
}

impl Macros {
    #[inline]
    pub fn state(&self, name: Symbol) -> State {
        self.states.get(name.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.state(name) != State::Undefined
    }

    /// [`Self::is_defined`] for a loop, which then keeps the table in registers.
    #[inline]
    pub fn membership(&self) -> impl Fn(Symbol) -> bool {
        let states = &self.states[..];
        // Whether a name lies past the end is too irregular for a branch.
        move |name| states[name.index().min(states.len() - 1)] != State::Undefined
    }

    /// The definition of a macro that has been used before, if its result is only the macro's own tokens and none is a macro.
    #[inline]
    pub fn plain_definition(&self, name: Symbol) -> Option<&Definition> {
        let definition = self.macros[name.index()].definition.as_ref().filter(|it| it.params.is_none())?;
        let is_plain = |piece: &Piece| !piece.is_pasted && !self.is_defined(piece.token.symbol);
        definition.body.iter().all(is_plain).then_some(definition)
    }

    pub fn defined_at(&self, name: Symbol) -> Option<Span> {
        matches!(self.state(name), State::Defined | State::Active).then(|| self.macros[name.index()].span)
    }

    /// Each macro with the span of its name, but for the built-in ones.
    pub fn defined(&self) -> impl Iterator<Item = (Symbol, Span)> {
        (0..self.macros.len()).map(Symbol::new).filter_map(|name| Some((name, self.defined_at(name)?)))
    }

    /// Whether [`Self::defined`] tells all.
    pub fn is_plain(&self) -> bool {
        self.saved.is_empty() && BUILT_IN.iter().all(|&name| self.state(name) == State::BuiltIn)
    }

    /// `span` is that of the name in the `#define`.
    pub fn define(&mut self, name: Symbol, span: Span) {
        self.set(name, State::Defined, Macro { span, definition: None });
    }

    pub fn undefine(&mut self, name: Symbol) {
        if self.is_defined(name) {
            self.set(name, State::Undefined, Macro::default());
        }
    }

    pub fn set_active(&mut self, name: Symbol, active: bool) {
        let state = &mut self.states[name.index()];
        if matches!(state, State::Defined | State::Active) {
            *state = if active { State::Active } else { State::Defined };
        }
    }

    pub fn save(&mut self, name: Symbol) {
        self.saved.push((name, self.state(name), self.macros.get(name.index()).cloned().unwrap_or_default()));
    }

    pub fn restore(&mut self, name: Symbol) {
        if let Some(index) = self.saved.iter().rposition(|saved| saved.0 == name) {
            let (_, state, saved) = self.saved.remove(index);
            self.set(name, state, saved);
            self.set_active(name, false);
        }
    }

    /// The definition of a macro that is defined. A malformed one is reported, and is empty.
    pub fn definition(&mut self, name: Symbol, sources: &SourceMap, cx: &mut Context) -> Rc<Definition> {
        let Macro { span, definition } = &mut self.macros[name.index()];
        let read = || {
            let Some((file, base)) = sources.file_at(span.end) else { return Rc::default() };
            let definition = Definition::read(&mut Lexer::resume(file, base, span.end), cx);
            let definition = definition.map_err(|fault| cx.diagnostics.fail(*fault)).unwrap_or_default();
            let extent = definition.body.last().map_or(Span::NONE, |last| span.to(last.token.span));
            Rc::new(Definition { extent, ..definition })
        };
        definition.get_or_insert_with(read).clone()
    }

    fn set(&mut self, name: Symbol, state: State, value: Macro) {
        if self.states.len() <= name.index() + 1 {
            self.states.resize((name.index() + 2).next_power_of_two(), State::Undefined);
        }
        if self.macros.len() <= name.index() {
            self.macros.resize(name.index() + 1, Macro::default());
        }
        self.states[name.index()] = state;
        self.macros[name.index()] = value;
    }
}

#[derive(Default)]
pub(super) struct Definition {
    /// `None` for a macro without parentheses.
    pub params: Option<Vec<Param>>,
    /// Whether the last parameter takes all remaining arguments.
    pub is_variadic: bool,
    pub body: Vec<Piece>,
    /// From the name to the end of the body, unless that is empty.
    pub extent: Span,
}

pub(super) struct Param {
    name: Symbol,
    /// Whether some use of it needs the argument with its macros expanded.
    pub is_expanded: bool,
}

/// One step in building a macro's result.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub token: Token,
    pub role: Role,
    /// Whether `##` stands before it.
    pub is_pasted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Token,
    /// An argument with its macros expanded.
    Argument(usize),
    /// An argument as written, being an operand of `##`.
    Operand(usize),
    Stringified(usize),
    /// `__VA_OPT__`, which governs so many pieces after it.
    Optional(usize),
}

type Read<T> = Result<T, Box<Diagnostic>>;

fn fault<T>(token: Token, message: &str) -> Read<T> {
    Err(Box::new(Diagnostic::error(Code::InvalidMacro, token.span, message)))
}

impl Definition {
    /// Whether C counts the two as the same definition.
    pub fn matches(&self, other: &Self) -> bool {
        let spacing = |piece: &Piece| piece.token.flags.intersects(Flags::SPACING);
        let key = |piece: &Piece| (piece.token.kind, piece.token.symbol, piece.role, piece.is_pasted, spacing(piece));
        self.params.as_ref().map(Vec::len) == other.params.as_ref().map(Vec::len)
            && self.is_variadic == other.is_variadic
            && self.body.iter().map(key).eq(other.body.iter().map(key))
    }

    fn read(lexer: &mut Lexer, cx: &mut Context) -> Read<Self> {
        let mut next = || lexer.next_in_line(cx.symbols);
        let mut definition = Self::default();
        let mut first = next();
        if first.kind == Kind::OpenParen && !first.flags.intersects(Flags::SPACING) {
            definition.read_params(&mut next)?;
            first = next();
        }
        first.flags.remove(Flags::SPACING);
        definition.read_body(first, &mut next)?;
        for piece in &definition.body {
            if let (Role::Argument(index), Some(params)) = (piece.role, &mut definition.params) {
                params[index].is_expanded = true;
            }
        }
        Ok(definition)
    }

    fn read_params(&mut self, next: &mut impl FnMut() -> Token) -> Read<()> {
        let params = self.params.insert(Vec::new());
        loop {
            let token = next();
            let name = match token.kind {
                Kind::CloseParen if params.is_empty() => return Ok(()),
                Kind::Word => token.symbol,
                Kind::Ellipsis => sym::VA_ARGS,
                _ => return fault(token, "expected the name of a macro parameter"),
            };
            if params.iter().any(|param| param.name == name) {
                return fault(token, "this macro already has a parameter of that name");
            }
            params.push(Param { name, is_expanded: false });
            let mut separator = next();
            self.is_variadic = token.kind == Kind::Ellipsis || separator.kind == Kind::Ellipsis;
            if token.kind == Kind::Word && self.is_variadic {
                separator = next();
            }
            match separator.kind {
                Kind::CloseParen => return Ok(()),
                Kind::Comma if !self.is_variadic => {}
                _ => return fault(separator, "expected `)` after the macro's parameters"),
            }
        }
    }

    fn param(&self, token: Token) -> Option<usize> {
        self.params.as_ref()?.iter().position(|param| param.name == token.symbol)
    }

    fn read_body(&mut self, mut token: Token, next: &mut impl FnMut() -> Token) -> Read<()> {
        let mut paste: Option<Token> = None;
        // The open `__VA_OPT__`, and how many parentheses are open inside it.
        let mut optional: Option<(usize, u32)> = None;
        while token.kind != Kind::End {
            match (token.kind, &mut optional) {
                (Kind::HashHash, _) => {
                    let Some(left) = self.body.last_mut() else { return fault(token, "`##` cannot start a macro") };
                    if let Role::Argument(index) = left.role {
                        left.role = Role::Operand(index);
                    }
                    paste = Some(token);
                }
                (Kind::CloseParen, &mut Some((index, 0))) => {
                    self.body[index].role = Role::Optional(self.body.len() - index - 1);
                    optional = None;
                }
                (_, None) if token.symbol == sym::VA_OPT && self.is_variadic => {
                    if next().kind != Kind::OpenParen {
                        return fault(token, "expected `(` after `__VA_OPT__`");
                    }
                    optional = Some((self.body.len(), 0));
                    self.body.push(Piece { token, role: Role::Optional(0), is_pasted: paste.take().is_some() });
                }
                (kind, open) => {
                    if let Some((_, depth)) = open {
                        *depth = *depth + u32::from(kind == Kind::OpenParen) - u32::from(kind == Kind::CloseParen);
                    }
                    let piece = self.piece(token, paste.take().is_some(), next)?;
                    self.body.push(piece);
                }
            }
            token = next();
        }
        match (paste, optional) {
            (Some(paste), _) => fault(paste, "`##` cannot end a macro"),
            (_, Some((index, _))) => fault(self.body[index].token, "this `__VA_OPT__` has no `)`"),
            _ => Ok(()),
        }
    }

    fn piece(&self, token: Token, is_pasted: bool, next: &mut impl FnMut() -> Token) -> Read<Piece> {
        let role = match self.param(token) {
            Some(index) if is_pasted => Role::Operand(index),
            Some(index) => Role::Argument(index),
            None if token.kind == Kind::Hash && self.params.is_some() => match self.param(next()) {
                Some(index) => Role::Stringified(index),
                None => return fault(token, "`#` must be followed by a parameter of the macro"),
            },
            None => Role::Token,
        };
        Ok(Piece { token, role, is_pasted })
    }
}
