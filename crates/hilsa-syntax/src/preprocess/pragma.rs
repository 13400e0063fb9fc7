//! `#pragma` and `_Pragma`. Unknown pragmas are for other compilers, and pass in silence.

use hilsa_core::{Code, Severity, Span};

use super::{Context, Preprocessor};
use crate::lexer::Lexer;
use crate::token::{self, Flags, Kind, Token};
use crate::{literal, warnings};

impl Preprocessor<'_> {
    pub(super) fn pragma_operator(&mut self, span: Span, operand: &[Token], cx: &mut Context) {
        let [Token { kind: Kind::String, symbol, .. }] = *operand else {
            cx.diagnostics.error(Code::InvalidDirective, span, "`_Pragma` takes one string");
            return;
        };
        let mut text = String::new();
        literal::unescape(&cx.symbols[symbol], &mut text);
        let mut lexer = Lexer::of_text(text);
        let tokens = std::iter::repeat_with(|| Token { span, ..lexer.next(cx.symbols) });
        let tokens: Vec<_> = tokens.take_while(|token| token.kind != Kind::End).collect();
        self.log_made_words(&tokens);
        self.pragma(span, &tokens, cx);
    }

    pub(super) fn pragma(&mut self, span: Span, tokens: &[Token], cx: &mut Context) {
        let Some((first, operands)) = tokens.split_first() else { return };
        let is_well_formed = match &cx.symbols[first.symbol] {
            "once" => return self.headers[self.current.id].is_once = true,
            "pack_matrix" => {
                self.pack_matrix(span, operands, cx);
                true
            }
            "message" => self.message(span, operands, cx),
            "push_macro" => self.save_or_restore_macro(true, operands, cx),
            "pop_macro" => self.save_or_restore_macro(false, operands, cx),
            "dxc" | "clang" | "GCC" => self.diagnostic_pragma(span, operands, cx),
            _ => true,
        };
        if !is_well_formed {
            let message = format!("this `#pragma {}` is malformed, and is ignored", &cx.symbols[first.symbol]);
            cx.diagnostics.warn(warnings::IGNORED_PRAGMA, span, message);
        }
        if self.keeps_pragmas {
            let line = format!("#pragma {}", token::spell(tokens, cx.symbols));
            self.pending.push(Token::new(Kind::Pragma, cx.symbols.intern(&line), span));
        }
    }

    /// A malformed one is an error, since ignoring it would change layouts.
    fn pack_matrix(&mut self, span: Span, operands: &[Token], cx: &mut Context) {
        let operands = self.expand_all(operands, cx);
        match words(&operands, cx)[..] {
            ["(", "row_major", ")", ..] => self.pack_matrix = Flags::ROW_MAJOR,
            ["(", "column_major", ")", ..] => self.pack_matrix = Flags::COLUMN_MAJOR,
            _ => {
                _ = cx.diagnostics.error(
                    Code::InvalidDirective,
                    span,
                    "`#pragma pack_matrix` takes `(row_major)` or `(column_major)`",
                )
            }
        }
    }

    fn message(&mut self, span: Span, operands: &[Token], cx: &mut Context) -> bool {
        let mut text = String::new();
        for token in self.expand_all(operands, cx) {
            match token.kind {
                Kind::String => _ = literal::unescape(&cx.symbols[token.symbol], &mut text),
                Kind::OpenParen | Kind::CloseParen => {}
                _ => return false,
            }
        }
        cx.diagnostics.warn(warnings::PRAGMA_MESSAGE, span, text);
        true
    }

    fn save_or_restore_macro(&mut self, saves: bool, operands: &[Token], cx: &mut Context) -> bool {
        let ["(", quoted, ")"] = words(operands, cx)[..] else { return false };
        let name = quoted.trim_matches('"').to_owned();
        if name.is_empty() || crate::lexer::scan::whole(&name) != Some(Kind::Word) {
            return false;
        }
        let name = cx.symbols.intern(&name);
        if saves {
            self.macros.save(name)
        } else {
            self.macros.restore(name)
        }
        true
    }

    fn diagnostic_pragma(&mut self, span: Span, operands: &[Token], cx: &mut Context) -> bool {
        let words: Vec<_> = operands.iter().map(|token| token.spelling(cx.symbols)).collect();
        match words[..] {
            ["diagnostic", "push"] => self.saved_warnings.push(self.warnings),
            ["diagnostic", "pop"] => self.warnings = self.saved_warnings.pop().unwrap_or(self.warnings),
            ["diagnostic", action, option] => {
                let severity = match action {
                    "ignored" => None,
                    "warning" => Some(Severity::Warning),
                    "error" | "fatal" => Some(Severity::Error),
                    _ => return false,
                };
                let Some(name) = option.trim_matches('"').strip_prefix("-W") else { return false };
                self.warnings = cx.diagnostics.choose(self.warnings, name, severity);
            }
            ["diagnostic", ..] => return false,
            _ => return true,
        }
        // It holds for the rest of its own macro, of the file, and of all that macros produce.
        let expansions = &self.sources.expansions;
        for offset in [span.start, expansions.in_file(span).start, expansions.next_offset()] {
            cx.diagnostics.apply_from(offset, self.warnings);
        }
        true
    }
}

fn words<'a>(tokens: &[Token], cx: &'a Context) -> Vec<&'a str> {
    tokens.iter().map(|token| token.spelling(cx.symbols)).collect()
}
