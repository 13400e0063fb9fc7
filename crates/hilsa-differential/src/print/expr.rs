//! Expressions.

use super::Printer;
use crate::layout::Rule;
use crate::number::{Class, ONE, Scalar};
use crate::program::{BufferKind, Expr, ExprKind, FunctionId, Storage, TextureShape};
use crate::types::{Shape, Type};

fn number(scalar: Scalar, value: i128) -> String {
    match (scalar.class, scalar.bits) {
        (Class::Bool, _) => (value != 0).to_string(),
        (Class::Unsigned, 32) => format!("{value}u"),
        (Class::Unsigned, 64) => format!("{value}ull"),
        (Class::Signed, 64) => format!("int64_t({}ull)", value as u64),
        (Class::Float, _) => format!("{}({:?})", scalar.name, value as f64 / ONE as f64),
        _ => format!("{}({value})", scalar.name),
    }
}

impl Printer<'_> {
    pub(super) fn literal(&mut self, ty: &Type, value: i128) -> String {
        let Type::Enum(definition) = ty else { return number(ty.leaves()[0], value) };
        let (ty, name) = (self.ty(ty), definition.name);
        match definition.values.iter().position(|&known| known == value) {
            Some(index) if definition.is_scoped => format!("{name}::{name}_{index}"),
            Some(index) => format!("{name}_{index}"),
            None => format!("({ty}){}", number(definition.integer(), value)),
        }
    }

    /// An expression, in parentheses if an operator next to it would need them.
    pub(super) fn operand(&mut self, expr: &Expr) -> String {
        use ExprKind::*;
        match expr.kind {
            Negate | Not | Binary(_) | Compare(..) | ShortCircuit { .. } | Conditional | Cast { .. } => {
                format!("({})", self.expr(expr))
            }
            Assign | Update(_) | Step { .. } => format!("({})", self.expr(expr)),
            Literal(_) if expr.ty.leaves()[0].class != Class::Signed => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    fn list(&mut self, operands: &[Expr]) -> String {
        operands.iter().map(|operand| self.expr(operand)).collect::<Vec<_>>().join(", ")
    }

    fn infix(&mut self, operator: &str, operands: &[Expr]) -> String {
        format!("{} {operator} {}", self.operand(&operands[0]), self.operand(&operands[1]))
    }

    fn storage(&self, expr: &Expr) -> Option<Storage> {
        let ExprKind::Variable(id) = expr.kind else { return None };
        Some(self.program.variables[id].storage)
    }

    /// For an element of a byte-address buffer: the call of this method, up to the end of its first argument.
    fn byte_access(&mut self, method: &str, is_template: bool, element: &Expr) -> Option<String> {
        let [buffer, index] = element.operands.as_slice() else { return None };
        matches!(self.storage(buffer), Some(Storage::Buffer { kind: BufferKind::Bytes, .. })).then(|| {
            let size = Rule::Natural.layout(&element.ty).size.next_multiple_of(4);
            let ty = if is_template { format!("<{}>", self.ty(&element.ty)) } else { String::new() };
            format!("{}.{method}{ty}({size} * {}", self.expr(buffer), self.operand(index))
        })
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> String {
        let operands = expr.operands.as_slice();
        let name = match &expr.kind {
            ExprKind::Literal(value) => return self.literal(&expr.ty, *value),
            ExprKind::Variable(id) => {
                self.used_variables.insert(*id);
                return format!("v{id}");
            }
            ExprKind::Unsuffixed(value) if expr.ty.leaves()[0].is_float() => {
                return format!("{:?}", *value as f64 / ONE as f64);
            }
            ExprKind::Unsuffixed(value) => return value.to_string(),
            ExprKind::Thread => return "Thread".into(),
            ExprKind::Slot(memory) => return format!("{memory:?}Slot"),
            ExprKind::Barrier { barrier, turn } => {
                let threads = self.program.kind.threads();
                let turn = |memory| format!(";\n{memory:?}Slot = ({memory:?}Slot + {turn}) % {threads}");
                return format!("{}(){}", barrier.name, barrier.orders.iter().map(turn).collect::<String>());
            }
            ExprKind::Wave(operation) => {
                return format!("{}({}){}", operation.name, self.list(operands), operation.suffix);
            }
            ExprKind::This => return "this".into(),
            ExprKind::Field(_) | ExprKind::Index | ExprKind::Swizzle(_) => return self.projection(expr),
            ExprKind::Negate => return format!("-{}", self.operand(&operands[0])),
            ExprKind::Not if expr.ty.leaves()[0] == Scalar::BOOL => return format!("!{}", self.operand(&operands[0])),
            ExprKind::Not => return format!("~{}", self.operand(&operands[0])),
            ExprKind::Binary(operator) => return self.infix(operator.symbol(), operands),
            ExprKind::Compare(symbol, _) => return self.infix(symbol, operands),
            ExprKind::ShortCircuit { decided_by } => {
                return self.infix(if *decided_by { "||" } else { "&&" }, operands);
            }
            ExprKind::Conditional => {
                return format!("{} ? {}", self.operand(&operands[0]), self.infix(":", &operands[1..]));
            }
            ExprKind::Cast { .. } if self.has_filler(&expr.ty) && operands[0].ty != expr.ty => {
                &self.use_filler(&expr.ty)
            }
            ExprKind::Cast { is_written: true } => {
                return format!("({}){}", self.ty(&expr.ty), self.operand(&operands[0]));
            }
            ExprKind::Cast { is_written: false } => return self.expr(&operands[0]),
            ExprKind::List => return format!("{{ {} }}", self.list(operands)),
            ExprKind::Call(id) => return self.call(*id, operands),
            ExprKind::Append(stack) | ExprKind::Consume(stack) => {
                self.used_variables.insert(*stack);
                &format!("v{stack}.{}", if operands.is_empty() { "Consume" } else { "Append" })
            }
            ExprKind::Assign => match self.byte_access("Store", true, &operands[0]) {
                Some(start) => return format!("{start}, {})", self.expr(&operands[1].clone().cast(expr.ty.clone()))),
                None => return self.infix("=", operands),
            },
            ExprKind::Update(operator) => return self.infix(&format!("{}=", operator.symbol()), operands),
            ExprKind::Step { by, is_postfix: true } => return self.operand(&operands[0]) + &by.symbol().repeat(2),
            ExprKind::Step { by, is_postfix: false } => return by.symbol().repeat(2) + &self.operand(&operands[0]),
            ExprKind::Construct => &self.ty(&expr.ty),
            ExprKind::Componentwise(intrinsic) => intrinsic.name,
            ExprKind::Atomic(atomic) => match self.byte_access(atomic.name, false, &operands[0]) {
                Some(start) => return format!("{start}, {})", self.list(&operands[1..])),
                None => atomic.name,
            },
            ExprKind::Select => "select",
            ExprKind::Any => "any",
            ExprKind::All => "all",
            ExprKind::Dot => "dot",
            ExprKind::Product => "mul",
            ExprKind::Transpose => "transpose",
        };
        format!("{name}({})", self.list(operands))
    }

    fn projection(&mut self, expr: &Expr) -> String {
        if let Some(start) = self.byte_access("Load", true, expr) {
            return start + ")";
        }
        let base = &expr.operands[0];
        let text = self.operand(base);
        match (&expr.kind, &base.ty) {
            (ExprKind::Field(index), Type::Struct(definition)) => {
                let name = &definition.all_fields()[*index].name;
                if matches!(self.storage(base), Some(Storage::Constants { is_block: true, .. })) {
                    // In a method of the same struct, the bare name would mean the field.
                    format!("::{name}")
                } else {
                    format!("{text}.{name}")
                }
            }
            (ExprKind::Swizzle(positions), Type::Numeric(_, Shape::Matrix(_, columns))) => {
                positions.iter().fold(text + ".", |text, at| format!("{text}_m{}{}", at / columns, at % columns))
            }
            (ExprKind::Swizzle(positions), _) => positions.iter().fold(text + ".", |text, &at| text + &"xyzw"[at..=at]),
            _ => match self.storage(base) {
                Some(Storage::Buffer { kind: BufferKind::Texture { shape, uses_load }, writable }) => {
                    let (at, axes) = (self.coordinates(shape, &expr.operands[1]), shape.extents.len() + 1);
                    if uses_load && !writable {
                        format!("{text}.Load(int{}({at}, 0))", axes + 1)
                    } else {
                        format!("{text}[{at}]")
                    }
                }
                _ => format!("{text}[{}]", self.expr(&expr.operands[1])),
            },
        }
    }

    /// Where the element of this index lies in a texture.
    fn coordinates(&mut self, shape: &TextureShape, index: &Expr) -> String {
        let index = self.operand(index);
        match *shape.extents {
            [width] => format!("{index} / uint2(1, {width}) % uint2({width}, 256)"),
            [width, height] => {
                format!("{index} / uint3(1, {width}, {}) % uint3({width}, {height}, 256)", width * height)
            }
            _ => index,
        }
    }

    fn call(&mut self, id: FunctionId, operands: &[Expr]) -> String {
        self.used_functions.insert(id);
        let function = &self.program.functions[id];
        let (object, arguments) = operands.split_at(function.this.is_some().into());
        let object: String = object.iter().map(|object| self.operand(object) + ".").collect();
        let generic: String = function.generic.iter().map(|ty| format!("<{}>", self.ty(ty))).collect();
        format!("{object}f{id}{generic}({})", self.list(arguments))
    }
}
