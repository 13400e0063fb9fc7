//! Parses a function's instructions, regions and exits.
//!
//! Ids are given in the builder's order, which passes rely on: a region comes before all that is in it.

use hilsa_core::Span;
use hilsa_ir::text::Named;
use hilsa_ir::{
    Block, BlockId, Case, Exit, ExitKind, Function, Hint, Op, Region, RegionId, RegionKind, TypeId, Value, Values,
};
use rustc_hash::FxHashMap;

use crate::lexer::{Lexer, bracketed, list, nested};
use crate::types::number;
use crate::{Parser, Result};

impl Parser<'_> {
    pub(crate) fn function(&mut self) -> Result<()> {
        let span = self.lexer.span();
        for token in ["fn", "#", &self.module.functions.len().to_string()] {
            self.lexer.expect(token)?;
        }
        let (name, params) = (self.lexer.name()?, bracketed(self, ["(", ")"], Self::ty)?);
        self.lexer.expect("->")?;
        let mut function = Function::new(name, span, params, self.ty()?);
        function.is_import = self.lexer.at_line_end();
        if !function.is_import {
            let (values, regions, floating) = Default::default();
            let mut body = Body { parser: self, function: &mut function, values, regions, floating };
            body.open()?;
            body.fill(body.function.body)?;
            self.lexer.expect("}")?;
        }
        self.module.functions.push(function);
        Ok(())
    }
}

struct Body<'a, 't> {
    parser: &'a mut Parser<'t>,
    function: &'a mut Function,
    /// Names outlive their blocks, so that tests can show the verifier a value that escapes.
    values: FxHashMap<String, Value>,
    regions: FxHashMap<String, RegionId>,
    floating: FxHashMap<(Op, TypeId), Value>,
}

impl<'t> AsMut<Lexer<'t>> for Body<'_, 't> {
    fn as_mut(&mut self) -> &mut Lexer<'t> {
        &mut self.parser.lexer
    }
}

/// `%name: type`.
struct Binding {
    name: String,
    ty: TypeId,
    span: Span,
}

impl<'t> Body<'_, 't> {
    fn lexer(&mut self) -> &mut Lexer<'t> {
        self.as_mut()
    }

    fn open(&mut self) -> Result<()> {
        self.lexer().expect("{")?;
        self.lexer().end_line()
    }

    fn block(&mut self) -> Result<BlockId> {
        let block = self.function.blocks.push(Block::default());
        nested(self, |this| this.fill(block))?;
        Ok(block)
    }

    fn fill(&mut self, block: BlockId) -> Result<()> {
        let kind = loop {
            if self.lexer().eat("break") {
                break ExitKind::Break(self.target()?);
            } else if self.lexer().eat("continue") {
                break ExitKind::Continue(self.target()?);
            } else if self.lexer().eat("return") {
                break ExitKind::Return;
            } else if self.lexer().eat("unreachable") {
                break ExitKind::Unreachable;
            } else if self.lexer().at_end() || matches!(self.lexer().peek(), "}" | "case" | "default") {
                return self.lexer().expected("an exit to end the block");
            }
            let value = self.statement()?;
            self.function.blocks[block].insts.push(value);
            self.lexer().end_line()?;
        };
        self.function.blocks[block].exit = Exit { kind, values: self.operands()? };
        self.lexer().end_line()
    }

    fn statement(&mut self) -> Result<Value> {
        let (span, mut results) = (self.lexer().span(), Vec::new());
        if self.lexer().peek() == "%" {
            results = list(self, Self::binding)?;
            self.lexer().expect("=")?;
        }
        if matches!(self.lexer().peek(), "scope" | "if" | "switch" | "loop") {
            return self.region(span, results);
        }
        if let Some(second) = results.get(1) {
            return self.lexer().error(second.span, "only a region has several results");
        }
        let (op, args, result) = (self.operation()?, self.operands()?, results.pop());
        let value =
            self.function.create(op, result.as_ref().map_or(TypeId::VOID, |result| result.ty), span.into(), &args);
        self.function.insts[value].flags = self.attribute("flags")?;
        result.map_or(Ok(value), |result| self.bind(result, value))
    }

    fn operation(&mut self) -> Result<Op> {
        let Parser { lexer, module, function_uses, .. } = &mut *self.parser;
        let span = lexer.span();
        if lexer.peek().starts_with("foreign.") {
            return self.parser.foreign().map(Op::Foreign);
        }
        let is_instruction = |op: &Op| !op.is_floating() && !matches!(op, Op::Region(_) | Op::Merged(_));
        Ok(match lexer.word("an operation", |word| Op::from_name(word).filter(is_instruction))? {
            Op::Local(_) if lexer.at_line_end() || lexer.peek() == "[" => Op::Local(None),
            Op::Local(_) => Op::Local(Some(module.pool.strings.push(lexer.name()?.into()))),
            Op::Printf(_) => Op::Printf(module.pool.strings.push(lexer.string()?.into())),
            Op::Call(callee) => {
                function_uses.push((callee, span));
                Op::Call(callee)
            }
            op => op,
        })
    }

    /// Flags or a hint, which stand in square brackets if there are any.
    fn attribute<T: Named + Default>(&mut self, what: &str) -> Result<T> {
        if !self.lexer().eat("[") {
            return Ok(T::default());
        }
        let found = self.lexer().named(what)?;
        self.lexer().expect("]")?;
        Ok(found)
    }

    fn region(&mut self, span: Span, results: Vec<Binding>) -> Result<Value> {
        let keyword = self.lexer().name()?;
        self.lexer().expect("@")?;
        let (label_span, label) = (self.lexer().span(), self.lexer().name()?);
        let hint: Hint = self.attribute("a hint")?;
        // Its place is taken now, and its kind is known once its blocks are.
        let id = self.function.regions.push(Region {
            kind: RegionKind::Scope(self.function.body),
            results: Values::new(),
            hint,
        });
        if self.regions.insert(label, id).is_some() {
            return self.lexer().error(label_span, "this region is defined twice");
        }
        let (params, args): (Vec<_>, Vec<_>) = match keyword.as_str() {
            "scope" => Default::default(),
            "loop" => bracketed(self, ["(", ")"], Self::loop_parameter)?.into_iter().unzip(),
            _ => (Vec::new(), vec![self.operand()?]),
        };
        let value = self.function.create(Op::Region(id), TypeId::VOID, span.into(), &args);
        let (params, results) = (self.merged(id, params)?, self.merged(id, results)?);
        self.open()?;
        let kind = match keyword.as_str() {
            "scope" => RegionKind::Scope(self.block()?),
            "loop" => RegionKind::Loop { params, body: self.block()? },
            "switch" => self.cases(self.function[args[0]].ty)?,
            _ => {
                let then = self.block()?;
                self.lexer().expect("}")?;
                self.lexer().expect("else")?;
                self.open()?;
                RegionKind::If { then, otherwise: self.block()? }
            }
        };
        self.lexer().expect("}")?;
        self.function.regions[id] = Region { kind, results, hint };
        Ok(value)
    }

    fn loop_parameter(&mut self) -> Result<(Binding, Value)> {
        let binding = self.binding()?;
        self.lexer().expect("=")?;
        Ok((binding, self.operand()?))
    }

    fn merged(&mut self, region: RegionId, bindings: Vec<Binding>) -> Result<Values> {
        let define = |binding: Binding| {
            let value = self.function.create(Op::Merged(region), binding.ty, binding.span.into(), &[]);
            self.bind(binding, value)
        };
        bindings.into_iter().map(define).collect()
    }

    fn cases(&mut self, selector: TypeId) -> Result<RegionKind> {
        let label = |this: &mut Self| {
            this.lexer().word("a number of the selector's type", |digits| number(digits, selector.numeric()?.0))
        };
        let arm = |this: &mut Self| {
            this.lexer().expect(":")?;
            this.lexer().end_line()?;
            this.block()
        };
        let mut cases = Vec::new();
        while self.lexer().eat("case") {
            cases.push(Case { labels: list(self, label)?.into(), body: arm(self)? });
        }
        self.lexer().expect("default")?;
        Ok(RegionKind::Switch { cases, default: arm(self)? })
    }

    fn binding(&mut self) -> Result<Binding> {
        let span = self.lexer().span();
        self.lexer().expect("%")?;
        Ok(Binding { name: self.lexer().name()?, ty: self.parser.annotation()?, span })
    }

    fn bind(&mut self, binding: Binding, value: Value) -> Result<Value> {
        match self.values.insert(binding.name, value) {
            Some(_) => self.lexer().error(binding.span, "this value is defined twice"),
            None => Ok(value),
        }
    }

    fn target(&mut self) -> Result<RegionId> {
        look_up(&mut self.parser.lexer, "@", &self.regions)
    }

    fn operands(&mut self) -> Result<Values> {
        let has_none = self.lexer().at_line_end() || self.lexer().peek() == "[";
        if has_none { Ok(Values::new()) } else { list(self, Self::operand).map(Values::from) }
    }

    fn operand(&mut self) -> Result<Value> {
        let (parser, params) = (&mut *self.parser, &self.function.params);
        let (span, word) = (parser.lexer.span(), parser.lexer.peek());
        let (op, ty) = match (word, Op::from_name(word)) {
            ("%", _) => return look_up(&mut parser.lexer, "%", &self.values),
            ("$", _) => {
                let (id, pool) = (look_up(&mut parser.lexer, "$", &parser.globals)?, &mut parser.module.pool);
                (Op::Global(id), pool.pointer(pool.globals[id].space, pool.globals[id].ty))
            }
            (_, Some(op @ Op::Param(position))) => match params.get(position as usize) {
                Some(&ty) => parser.lexer.expect(word).map(|()| (op, ty))?,
                None => return parser.lexer.error(span, format!("the function has no `{word}`")),
            },
            (_, Some(op @ (Op::Varying(_) | Op::SpecConstant(_)))) => {
                parser.lexer.expect(word)?;
                (op, parser.annotation()?)
            }
            _ => parser.constant().map(|id| (Op::Const(id), parser.module.pool.constant_type(id)))?,
        };
        Ok(*self.floating.entry((op, ty)).or_insert_with(|| self.function.create(op, ty, Span::NONE.into(), &[])))
    }
}

fn look_up<T: Copy>(lexer: &mut Lexer, sigil: &str, defined: &FxHashMap<String, T>) -> Result<T> {
    let span = lexer.span();
    lexer.expect(sigil)?;
    let name = lexer.name()?;
    defined.get(&name).copied().map_or_else(|| lexer.error(span, format!("`{sigil}{name}` is not defined")), Ok)
}
