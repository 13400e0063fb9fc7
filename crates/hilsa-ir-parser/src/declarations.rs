//! Parses the lines outside functions.

use hilsa_ir::text::Named;
use hilsa_ir::{
    Entry, Export, Field, Foreign, ForeignOperand, FunctionId, Global, MemberDecoration, Module, Op, Struct,
};

use crate::lexer::bracketed;
use crate::{Parser, Result};

impl Parser<'_> {
    pub(crate) fn module(mut self) -> Result<Module> {
        while !self.lexer.at_end() {
            match self.lexer.peek() {
                "struct" => self.struct_declaration()?,
                "global" => self.global()?,
                "entry" => self.entry()?,
                "export" => self.export()?,
                "fn" => self.function()?,
                word if word.starts_with("foreign.") => self.foreign_declaration()?,
                _ => return self.lexer.expected("`struct`, `foreign`, `global`, `entry`, `export` or `fn`"),
            }
            self.lexer.end_line()?;
        }
        match self.function_uses.iter().find(|(id, _)| id.index() >= self.module.functions.len()) {
            Some(&(id, span)) => self.lexer.error(span, format!("`fn#{}` is not defined", id.index())),
            None => Ok(self.module),
        }
    }

    fn struct_declaration(&mut self) -> Result<()> {
        self.lexer.expect("struct")?;
        let (span, name) = (self.lexer.span(), self.lexer.name()?);
        let fields = bracketed(self, ["{", "}"], |this| {
            let name = this.lexer.name()?.into();
            this.lexer.expect(":")?;
            Ok(Field { name, is_column_major: this.lexer.eat("column_major"), ty: this.ty()? })
        })?;
        let ty = self.module.pool.new_struct(Struct { name: without_number(&name).into(), fields });
        match self.structs.insert(name, ty) {
            Some(_) => self.lexer.error(span, "this struct is declared twice"),
            None => Ok(()),
        }
    }

    fn global(&mut self) -> Result<()> {
        self.lexer.expect("global")?;
        self.lexer.expect("$")?;
        let (span, name) = (self.lexer.span(), self.lexer.name()?);
        self.lexer.expect(":")?;
        let (space, ty) = (self.lexer.named("an address space")?, self.ty()?);
        let initializer = self.lexer.eat("=").then(|| self.constant()).transpose()?;
        if initializer.is_some_and(|value| self.module.pool.constant_type(value) != ty) {
            return self.lexer.error(span, "this global's value has another type");
        }
        let id =
            self.module.pool.globals.push(Global { name: without_number(&name).into(), space, ty, initializer, span });
        match self.globals.insert(name, id) {
            Some(_) => self.lexer.error(span, "this global is declared twice"),
            None => Ok(()),
        }
    }

    fn foreign_declaration(&mut self) -> Result<()> {
        self.lexer.expect(&Op::Foreign(self.module.pool.foreign.next_id()).name())?;
        self.lexer.expect("=")?;
        let mut form = Foreign { opcode: self.lexer.integer()?, ..Foreign::default() };
        while !self.lexer.at_line_end() {
            let span = self.lexer.span();
            match self.lexer.name()?.as_str() {
                "set" => form.set = Some(self.lexer.string()?.into()),
                "interpolates" => form.interpolates = true,
                "argument" => form.operands.push(ForeignOperand::Argument),
                "literal_argument" => form.operands.push(ForeignOperand::LiteralArgument),
                "constant" => form.operands.push(ForeignOperand::Constant(self.constant()?)),
                "literal" => form.operands.push(ForeignOperand::Literal(self.constant()?)),
                "type" => form.operands.push(ForeignOperand::Type(self.ty()?)),
                "capability" => form.capabilities.push(self.lexer.integer()?),
                "extension" => form.extensions.push(self.lexer.string()?.into()),
                "decorate" => form.member_decorations.push(MemberDecoration {
                    of: self.ty()?,
                    member: self.lexer.integer()?,
                    words: bracketed(self, ["(", ")"], |this| this.lexer.integer())?,
                }),
                other => return self.lexer.error(span, format!("a foreign form has no `{other}`")),
            }
        }
        self.module.pool.foreign.push(form);
        Ok(())
    }

    fn entry(&mut self) -> Result<()> {
        self.lexer.expect("entry")?;
        let (id, function) = (self.lexer.named("the entry point's number")?, self.function_use()?);
        let patch_constants = self.lexer.eat(",").then(|| self.function_use()).transpose()?;
        self.module.entries.push(Entry { id, function, patch_constants });
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        self.lexer.expect("export")?;
        let export = Export { symbol: self.lexer.string()?.into(), function: self.function_use()? };
        self.module.exports.push(export);
        Ok(())
    }

    fn function_use(&mut self) -> Result<FunctionId> {
        let span = self.lexer.span();
        self.lexer.expect("fn")?;
        self.lexer.expect("#")?;
        let id = self.lexer.named("a function's number")?;
        self.function_uses.push((id, span));
        Ok(id)
    }
}

/// The printer tells namesakes apart by a number, as in `Light.1`.
fn without_number(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}
