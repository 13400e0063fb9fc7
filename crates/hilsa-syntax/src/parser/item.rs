//! The top level of a file: namespaces, buffer blocks and export blocks, which open and close around other items.

use super::declaration::{Decls, Site};
use super::{Grammar, Item, Parsed};
use crate::ast::{Attribute, BufferHead, Ident, List};
use crate::token::Kind;
use crate::{limits, sym};

impl Grammar<'_, '_> {
    /// Parses until at least one item is ready or the input ends.
    pub(super) fn items(&mut self) {
        while self.state.ready.is_empty() {
            self.start_declaration();
            if (self.at(Kind::End) || self.at(Kind::CloseBrace)) && self.close_block() {
                continue;
            } else if self.at(Kind::End) {
                return;
            }
            let (start, mut decls) = (self.cursor.at, Decls::new());
            if self.scoped(|this| this.item(&mut decls)).is_err() {
                self.recover(start);
            }
            decls.iter().for_each(|&decl| self.state.ready.push_back(Item::Decl(self.ast.push(decl))));
        }
    }

    /// Tells whether one was open.
    fn close_block(&mut self) -> bool {
        let Some((open, item, count)) = self.state.open.pop() else { return false };
        self.close_brace(open);
        self.state.ready.extend(std::iter::repeat_n(item, count));
        true
    }

    fn item(&mut self, decls: &mut Decls) -> Parsed<()> {
        let attributes = self.attributes()?;
        match self.token().symbol {
            sym::NAMESPACE if self.peek(2).kind != Kind::Eq => self.open_namespace(),
            sym::INLINE if self.peek(1).symbol == sym::NAMESPACE => self.open_namespace(),
            sym::EXPORT if self.peek(1).kind == Kind::OpenBrace => self.open_export_block(),
            sym::CBUFFER | sym::TBUFFER => self.open_buffer(attributes),
            sym::SHARED if matches!(self.peek(1).symbol, sym::CBUFFER | sym::TBUFFER) => {
                self.bump();
                self.open_buffer(attributes)
            }
            _ if self.at_technique() => self.skip_technique(),
            _ if self.eat(Kind::Semicolon) => Ok(()),
            _ if !self.at(Kind::Word) && !self.at(Kind::ColonColon) => Err(self.expected("a declaration")),
            _ => self.declaration(Site::File, attributes, decls),
        }
    }

    fn open_namespace(&mut self) -> Parsed<()> {
        let inline = self.eat_word(sym::INLINE);
        let mut names = vec![Ident { symbol: sym::EMPTY, span: self.bump().span }];
        if !self.at(Kind::OpenBrace) {
            names[0] = self.ident("a name for the namespace")?;
        }
        while self.eat(Kind::ColonColon) {
            names.push(self.ident("a name for the namespace")?);
        }
        self.open_block(Item::CloseNamespace, names.len())?;
        self.state.ready.extend(names.into_iter().map(|name| Item::OpenNamespace { name, inline }));
        Ok(())
    }

    fn open_buffer(&mut self, attributes: List<Attribute>) -> Parsed<()> {
        let is_tbuffer = self.bump().symbol == sym::TBUFFER;
        let name = self.ident("a name for the buffer")?;
        let annotations = self.annotations()?;
        self.open_block(Item::CloseBuffer, 1)?;
        self.state.ready.push_back(Item::OpenBuffer(BufferHead { is_tbuffer, name, attributes, annotations }));
        Ok(())
    }

    /// `export { .. }` is a namespace of no levels, which only marks the functions in it.
    fn open_export_block(&mut self) -> Parsed<()> {
        self.bump();
        self.open_block(Item::CloseNamespace, 0)
    }

    pub(super) fn is_in_export_block(&self) -> bool {
        self.state.open.iter().any(|&(_, _, levels)| levels == 0)
    }

    fn open_block(&mut self, close: Item, count: usize) -> Parsed<()> {
        if self.state.open.iter().map(|block| block.2.max(1)).sum::<usize>() + count > limits::NESTING as usize {
            return Err(self.too_deep());
        }
        let open = self.expect(Kind::OpenBrace)?;
        self.state.open.push((open, close, count));
        Ok(())
    }
}
