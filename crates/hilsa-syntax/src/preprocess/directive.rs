//! Directives: definitions, conditionals, `#line` and messages.

use hilsa_core::{Code, Diagnostic, Span};

use super::{Context, Preprocessor};
use crate::token::{self, Kind, Token};
use crate::{MacroAction, Symbol, literal, sym, warnings};

/// An `#if` that has not met its `#endif`.
pub(super) struct Conditional {
    pub span: Span,
    has_else: bool,
    /// The macro whose definition would make the whole file vanish, if the `#endif` turns out to end the file.
    pub guard: Option<Symbol>,
}

impl Preprocessor<'_> {
    /// Carries out the directive whose `#` has been read, and leaves the lexer at the end of a line.
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Span, cx: &mut Context) {
        let name = self.current.lexer.next_in_line(cx.symbols);
        let span = hash.to(name.span);
        match name.symbol {
            sym::DEFINE => self.define(cx),
            sym::UNDEF => {
                if let Some(name) = self.macro_name(cx) {
                    self.trace_macro(name, MacroAction::Undefine);
                    self.macros.undefine(name.symbol);
                }
                self.end_directive(cx);
            }
            sym::INCLUDE => self.include(span, cx),
            sym::IF | sym::IFDEF | sym::IFNDEF => self.open_conditional(name.symbol, span, cx),
            sym::ELIF | sym::ELSE => {
                if self.next_branch(name.symbol, span, cx) {
                    self.skip_branches(false, cx);
                }
            }
            sym::ENDIF => self.close_conditional(span, cx),
            sym::PRAGMA => {
                let tokens = self.rest_of_line(cx);
                self.pragma(span, &tokens, cx);
            }
            sym::LINE => self.line(span, None, cx),
            sym::ERROR | sym::WARNING => {
                let text = token::spell(&self.rest_of_line(cx), cx.symbols);
                cx.diagnostics.report(match name.symbol {
                    sym::ERROR => Diagnostic::error(Code::ErrorDirective, span, text),
                    _ => Diagnostic::warning(warnings::USER_WARNING, span, text),
                });
            }
            _ if name.kind == Kind::Number => self.line(span, Some(name), cx),
            _ if name.kind == Kind::End => {}
            _ => {
                cx.diagnostics.error(
                    Code::InvalidDirective,
                    span,
                    format!("unknown directive `#{}`", name.spelling(cx.symbols)),
                );
                self.current.lexer.skip_line();
            }
        }
        if cx.diagnostics.is_full() {
            self.stop(Diagnostic::error(Code::TooManyErrors, span, "too many errors"), cx);
        }
    }

    pub(super) fn end_directive(&mut self, cx: &mut Context) {
        let token = self.current.lexer.next_in_line(cx.symbols);
        if token.kind != Kind::End {
            cx.diagnostics.warn(warnings::EXTRA_TOKENS, token.span, "the rest of this directive is ignored");
            self.current.lexer.skip_line();
        }
    }

    fn macro_name(&mut self, cx: &mut Context) -> Option<Token> {
        let token = self.current.lexer.next_in_line(cx.symbols);
        if token.kind == Kind::Word && token.symbol != sym::DEFINED {
            return Some(token);
        }
        cx.diagnostics.error(Code::InvalidDirective, token.span, "expected the name of a macro");
        self.current.lexer.skip_line();
        None
    }

    fn define(&mut self, cx: &mut Context) {
        let Some(name @ Token { symbol, span, .. }) = self.macro_name(cx) else { return };
        self.current.lexer.skip_line();
        let earlier = self.macros.defined_at(symbol).map(|at| (at, self.macros.definition(symbol, &self.sources, cx)));
        self.macros.define(symbol, span);
        self.trace_macro(name, MacroAction::Define);
        if let Some((earlier_span, earlier)) = earlier
            && !earlier.matches(&self.macros.definition(symbol, &self.sources, cx))
        {
            let message = format!("macro `{}` is redefined", &cx.symbols[symbol]);
            let warning = Diagnostic::warning(warnings::MACRO_REDEFINED, span, message);
            cx.diagnostics.report(warning.related(earlier_span, "the earlier definition is here"));
        }
    }

    fn open_conditional(&mut self, directive: Symbol, span: Span, cx: &mut Context) {
        let (holds, guard) = if directive == sym::IF {
            let tokens = self.rest_of_line(cx);
            (self.condition(&tokens, span, cx), negated_macro(&tokens))
        } else {
            let name =
                self.macro_name(cx).inspect(|&name| self.trace_macro(name, MacroAction::Test)).map(|name| name.symbol);
            self.end_directive(cx);
            let is_defined = name.is_some_and(|name| self.macros.is_defined(name));
            (is_defined == (directive == sym::IFDEF), name.filter(|_| directive == sym::IFNDEF))
        };
        let guard = guard.filter(|_| span.start == self.current.first_token);
        self.conditionals.push(Conditional { span, has_else: false, guard });
        if !holds {
            self.skip_branches(true, cx);
        }
    }

    /// Notes an `#elif` or `#else`, and returns whether it has an `#if`.
    fn next_branch(&mut self, directive: Symbol, span: Span, cx: &mut Context) -> bool {
        let name = if directive == sym::ELSE { "#else" } else { "#elif" };
        let Some(conditional) = self.conditionals[self.current.outer_conditionals..].last_mut() else {
            cx.diagnostics.error(Code::InvalidDirective, span, format!("`{name}` without `#if`"));
            self.current.lexer.skip_line();
            return false;
        };
        if conditional.has_else {
            cx.diagnostics.error(Code::InvalidDirective, span, format!("`{name}` after `#else`"));
        }
        conditional.has_else |= directive == sym::ELSE;
        conditional.guard = None;
        true
    }

    fn close_conditional(&mut self, span: Span, cx: &mut Context) {
        self.end_directive(cx);
        if self.conditionals.len() == self.current.outer_conditionals {
            cx.diagnostics.error(Code::InvalidDirective, span, "`#endif` without `#if`");
        } else if let Some(guard) = self.conditionals.pop().and_then(|conditional| conditional.guard)
            && !self.current.lexer.skip_to_token()
        {
            self.headers[self.current.id].guard = Some(guard);
        }
    }

    /// Passes over lines up to the `#endif` of the innermost conditional or, if `wants_branch`, a branch that holds.
    fn skip_branches(&mut self, wants_branch: bool, cx: &mut Context) {
        let (mut depth, mut start) = (0usize, self.current.lexer.offset());
        while let Some(hash) = self.current.lexer.skip_to_directive() {
            let name = self.current.lexer.next_in_line(cx.symbols);
            let span = hash.to(name.span);
            if let (Some(trace), 0, sym::ELIF | sym::ELSE | sym::ENDIF) = (&mut self.trace, depth, name.symbol) {
                trace.inactive.push(Span { start: std::mem::replace(&mut start, span.end), end: hash.start });
            }
            match name.symbol {
                sym::IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                // A `/*` in the name opens no comment.
                sym::INCLUDE => _ = self.current.lexer.header_name(cx.symbols),
                sym::ENDIF if depth > 0 => depth -= 1,
                sym::ENDIF => return self.close_conditional(span, cx),
                sym::ELIF | sym::ELSE if depth == 0 && self.next_branch(name.symbol, span, cx) && wants_branch => {
                    if name.symbol == sym::ELSE {
                        return self.end_directive(cx);
                    }
                    let tokens = self.rest_of_line(cx);
                    if self.condition(&tokens, span, cx) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    /// `#line 7 "name"`, or GNU's `# 7 "name" flags`, whose `number` has been read.
    fn line(&mut self, span: Span, number: Option<Token>, cx: &mut Context) {
        let tokens: Vec<_> = number.into_iter().chain(self.rest_of_line(cx)).collect();
        let tokens = self.expand_all(&tokens, cx);
        let Some(number) = tokens.first().and_then(|token| cx.symbols[token.symbol].parse().ok()) else {
            cx.diagnostics.error(Code::InvalidDirective, span, "expected a line number after `#line`");
            return;
        };
        let mut name = String::new();
        match tokens.get(1) {
            Some(token) if token.kind == Kind::String => _ = literal::unescape(&cx.symbols[token.symbol], &mut name),
            Some(token) => {
                _ = cx.diagnostics.error(Code::InvalidDirective, token.span, "expected a file name in quotes")
            }
            None => {}
        }
        if !self.options.ignore_line_directives {
            self.sources.renumber(self.current.lexer.offset(), number, (!name.is_empty()).then_some(&name));
        }
    }
}

/// The `X` of `!defined X` or `!defined(X)`.
fn negated_macro(condition: &[Token]) -> Option<Symbol> {
    let [not, defined, operand @ ..] = condition else { return None };
    let name = match operand {
        [name] => name,
        [open, name, _] if open.kind == Kind::OpenParen => name,
        _ => return None,
    };
    (not.kind == Kind::Bang && defined.symbol == sym::DEFINED).then_some(name.symbol)
}
