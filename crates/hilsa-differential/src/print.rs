//! Writes a program as an execution test: HLSL, with its inputs and expected outputs in comments.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::evaluate::Outcome;
use crate::layout::{Convention, Rule};
use crate::number::{Class, ONE, Scalar};
use crate::program::*;
use crate::types::{Field, Shape, Struct, Type};

/// Only what the entry point reaches is written.
pub fn print(program: &Program, outcome: &Outcome, convention: Convention) -> String {
    let (used_variables, used_functions, used_structs) = Default::default();
    let mut printer = Printer { program, generic: None, used_variables, used_functions, used_structs };
    let mut functions = Vec::new();
    for id in (0..program.functions.len()).rev() {
        if id == program.functions.len() - 1 || printer.used_functions.contains(&id) {
            functions.insert(0, printer.function(id));
        }
    }
    let globals: String =
        printer.used_variables.clone().into_iter().map(|id| printer.global(id, outcome, convention)).collect();
    let mut structs = Vec::new();
    for definition in program.structs.iter().rev() {
        if printer.used_structs.contains(&definition.name) {
            structs.insert(0, printer.structure(definition));
        }
    }
    let output: String = outcome.output.iter().map(|word| format!(" {word:#x}")).collect();
    format!(
        "// ARGS: -enable-16bit-types -no-warnings {}\n\n{}{globals}\
        RWStructuredBuffer<uint> Out : register(u0); // out:{output} 0xCDCDCDCD\nstatic uint Next;\n\n{}",
        convention.arguments,
        structs.concat(),
        functions.join("\n")
    )
}

struct Printer<'p> {
    program: &'p Program,
    /// The type that is spelled `T`.
    generic: Option<&'p Type>,
    used_variables: BTreeSet<VariableId>,
    used_functions: BTreeSet<FunctionId>,
    used_structs: BTreeSet<String>,
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn literal(scalar: Scalar, value: i128) -> String {
    match (scalar.class, scalar.bits) {
        (Class::Bool, _) => (value != 0).to_string(),
        (Class::Unsigned, 32) => format!("{value}u"),
        (Class::Unsigned, 64) => format!("{value}ull"),
        (Class::Signed, 64) => format!("int64_t({}ull)", value as u64),
        (Class::Float, _) => format!("{}({:?})", scalar.name, value as f64 / ONE as f64),
        _ => format!("{}({value})", scalar.name),
    }
}

impl<'p> Printer<'p> {
    fn declarator(&mut self, ty: &Type, name: &str) -> String {
        let base = match ty {
            _ if self.generic == Some(ty) => "T".into(),
            Type::Array(element, length) => return self.declarator(element, &format!("{name}[{length}]")),
            Type::Numeric(scalar, Shape::Scalar) => scalar.name.into(),
            Type::Numeric(scalar, Shape::Vector(length)) => format!("{}{length}", scalar.name),
            Type::Numeric(scalar, Shape::Matrix(rows, columns)) => format!("{}{rows}x{columns}", scalar.name),
            Type::Struct(definition) => {
                self.used_structs.insert(definition.name.clone());
                definition.name.clone()
            }
        };
        if name.starts_with('v') || name.starts_with('m') { format!("{base} {name}") } else { base + name }
    }

    fn ty(&mut self, ty: &Type) -> String {
        self.declarator(ty, "")
    }

    fn variable(&mut self, id: VariableId) -> String {
        self.declarator(&self.program.variables[id].ty, &format!("v{id}"))
    }

    fn fields(&mut self, fields: &[Field]) -> String {
        let field = |field: &Field| {
            let width = field.width.map(|width| format!(" : {width}")).unwrap_or_default();
            let majorness = if field.row_major { "row_major " } else { "" };
            format!("    {majorness}{}{width};\n", self.declarator(&field.ty, &field.name))
        };
        fields.iter().map(field).collect()
    }

    fn structure(&mut self, definition: &Rc<Struct>) -> String {
        let base =
            definition.base.clone().map(|base| format!(" : {}", self.ty(&Type::Struct(base)))).unwrap_or_default();
        let mut members = self.fields(&definition.fields);
        for id in self.used_functions.clone() {
            if self.program.functions[id].this.as_ref() == Some(definition) {
                members += &format!("    {};\n", self.signature(id, ""));
            }
        }
        format!("struct {}{base} {{\n{members}}};\n\n", definition.name)
    }

    fn global(&mut self, id: VariableId, outcome: &Outcome, convention: Convention) -> String {
        let Variable { ty, storage, initial, is_alias } = &self.program.variables[id];
        match (*storage, ty) {
            _ if *is_alias => String::new(),
            (Storage::Shared, _) => format!("groupshared {};\n", self.variable(id)),
            (Storage::Static { .. }, _) if initial.iter().all(|&leaf| leaf == 0) => {
                format!("static {};\n", self.variable(id))
            }
            (Storage::Static { writable }, _) => {
                let declared =
                    |leaf: Scalar| if leaf.name.ends_with("int") { Scalar { bits: 32, ..leaf } } else { leaf };
                let leaves: Vec<_> =
                    ty.leaves().into_iter().zip(initial).map(|(leaf, &it)| literal(declared(leaf), it)).collect();
                format!(
                    "static {}{} = {{ {} }};\n",
                    if writable { "" } else { "const " },
                    self.variable(id),
                    leaves.join(", ")
                )
            }
            (Storage::Constants { is_block, is_texture }, Type::Struct(definition)) => {
                let (keyword, template, class, rule) = match convention.texture_constants.filter(|_| is_texture) {
                    Some(rule) => ("tbuffer", "TextureBuffer", 't', rule),
                    None => ("cbuffer", "ConstantBuffer", 'b', convention.constants),
                };
                let (name, data) = (format!("v{id} : register({class}{id})"), rule.inputs(ty, initial));
                if is_block {
                    format!("{keyword} {name} {{ // in:{data}\n{}}};\n", self.fields(&definition.fields))
                } else {
                    format!("{template}<{}> {name}; // in:{data}\n", self.ty(ty))
                }
            }
            (Storage::Stack { grows }, Type::Array(element, length)) => {
                let (moved, rule) = (outcome.moved[id], convention.storage);
                let (kind, first, last) =
                    if grows { ("Append", 0, moved) } else { ("Consume", *length, length - moved) };
                let (data, expected) = (rule.inputs(ty, initial), rule.contents(ty, &outcome.memory[id]));
                format!(
                    "{kind}StructuredBuffer<{}> v{id} : register(u{}); // in:{data}\n\
                    // out:{expected} counter-in: {first} counter-out: {last}\n",
                    self.ty(element),
                    id + 1
                )
            }
            (Storage::Buffer { kind, writable }, Type::Array(element, _)) => {
                let name = self.buffer_type(kind, writable, element);
                let rule = if kind == BufferKind::Structured { convention.storage } else { Rule::Natural };
                let data = rule.inputs(ty, initial);
                if writable {
                    let expected = rule.contents(ty, &outcome.memory[id]);
                    format!("{name} v{id} : register(u{}); // in:{data}\n// out:{expected}\n", id + 1)
                } else {
                    format!("{name} v{id} : register(t{id}); // in:{data}\n")
                }
            }
            _ => String::new(),
        }
    }

    fn buffer_type(&mut self, kind: BufferKind, writable: bool, element: &Type) -> String {
        let access = if writable { "RW" } else { "" };
        match kind {
            BufferKind::Structured => format!("{access}StructuredBuffer<{}>", self.ty(element)),
            BufferKind::Typed => format!("{access}Buffer<{}>", self.ty(element)),
            BufferKind::Bytes => format!("{access}ByteAddressBuffer"),
        }
    }

    fn signature(&mut self, id: FunctionId, scope: &str) -> String {
        let function = &self.program.functions[id];
        let parameter = |&(variable, passing): &(VariableId, Passing)| {
            format!("{}{}", ["", "out ", "inout "][passing as usize], self.variable(variable))
        };
        let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
        let result = function.result.as_ref().map_or("void".into(), |ty| self.ty(ty));
        format!("{result} {scope}f{id}({})", parameters.join(", "))
    }

    fn function(&mut self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        self.generic = function.generic.as_ref();
        let head = match &function.this {
            _ if id == self.program.functions.len() - 1 => "[numthreads(1, 1, 1)]\nvoid main()".into(),
            Some(this) => {
                let scope = self.ty(&Type::Struct(this.clone())) + "::";
                self.signature(id, &scope)
            }
            None if self.generic.is_some() => format!("template <typename T> {}", self.signature(id, "")),
            None => self.signature(id, ""),
        };
        let text = format!("{head} {}\n", self.block(&function.body));
        self.generic = None;
        text
    }

    fn block(&mut self, block: &[Stmt]) -> String {
        let lines: String = block.iter().map(|stmt| indent(&self.statement(stmt))).collect();
        format!("{{\n{lines}}}")
    }

    fn statement(&mut self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Declare(id, value) => format!("{} = {};", self.variable(*id), self.expr(value)),
            Stmt::Initialize(id, value) => {
                self.used_variables.insert(*id);
                format!("v{id} = {};", self.expr(value))
            }
            Stmt::Bind { alias, declares, condition, buffers: [first, second] } => {
                self.used_variables.extend([first, second]);
                let declaration = match &self.program.variables[*alias] {
                    Variable { storage: Storage::Buffer { kind, writable }, ty: Type::Array(element, _), .. }
                        if *declares =>
                    {
                        format!("{} v{alias};\n", self.buffer_type(*kind, *writable, element))
                    }
                    _ => String::new(),
                };
                format!("{declaration}if ({}) v{alias} = v{first}; else v{alias} = v{second};", self.expr(condition))
            }
            Stmt::Expr(expr) => self.expr(expr) + ";",
            Stmt::Emit(expr) => match (expr.ty.leaves()[0], self.operand(expr)) {
                (scalar, value) if scalar.is_float() => format!("Out[Next++] = int(float({value}) * {ONE});"),
                (Scalar { bits: 64, .. }, value) => {
                    format!("Out[Next++] = uint({value});\nOut[Next++] = uint({value} >> 32);")
                }
                (_, value) => format!("Out[Next++] = {value};"),
            },
            Stmt::If { attribute, condition, then, otherwise } => {
                let otherwise = match otherwise.as_slice() {
                    [] => String::new(),
                    [chained @ Stmt::If { .. }] => format!(" else {}", self.statement(chained)),
                    block => format!(" else {}", self.block(block)),
                };
                format!("{attribute}if ({}) {}{otherwise}", self.expr(condition), self.block(then))
            }
            Stmt::Loop { attribute, form, counter, limit, body } => {
                let (i, limit, body) = (format!("v{counter}"), self.operand(limit), self.block(body));
                match form {
                    LoopForm::For => format!("{attribute}for (uint {i} = 0; {i} < {limit}; ++{i}) {body}"),
                    LoopForm::While => format!("uint {i} = 0;\n{attribute}while ({i}++ < {limit}) {body}"),
                    LoopForm::Do => format!("uint {i} = 0;\n{attribute}do {body} while (++{i} < {limit});"),
                }
            }
            Stmt::Switch(selector, cases) => {
                let label = |case: &Case| case.label.map_or("default".into(), |label| format!("case {label}"));
                let cases: String =
                    cases.iter().map(|case| format!("{}: {}\n", label(case), self.block(&case.body))).collect();
                format!("switch ({}) {{\n{cases}}}", self.expr(selector))
            }
            Stmt::Break => "break;".into(),
            Stmt::Continue => "continue;".into(),
            Stmt::Return(None) => "return;".into(),
            Stmt::Return(Some(value)) => format!("return {};", self.expr(value)),
        }
    }

    /// An expression, in parentheses if an operator next to it would need them.
    fn operand(&mut self, expr: &Expr) -> String {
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
    fn byte_access(&mut self, method: &str, element: &Expr) -> Option<String> {
        let [buffer, index] = element.operands.as_slice() else { return None };
        matches!(self.storage(buffer), Some(Storage::Buffer { kind: BufferKind::Bytes, .. })).then(|| {
            let size = Rule::Natural.layout(&element.ty).size.next_multiple_of(4);
            format!("{}.{method}<{}>({size} * {}", self.expr(buffer), self.ty(&element.ty), self.operand(index))
        })
    }

    fn expr(&mut self, expr: &Expr) -> String {
        let operands = expr.operands.as_slice();
        let name = match &expr.kind {
            ExprKind::Literal(value) => return literal(expr.ty.leaves()[0], *value),
            ExprKind::Variable(id) => {
                self.used_variables.insert(*id);
                return format!("v{id}");
            }
            ExprKind::Unsuffixed(value) if expr.ty.leaves()[0].is_float() => {
                return format!("{:?}", *value as f64 / ONE as f64);
            }
            ExprKind::Unsuffixed(value) => return value.to_string(),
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
            ExprKind::Assign => match self.byte_access("Store", &operands[0]) {
                Some(start) => return format!("{start}, {})", self.expr(&operands[1].clone().cast(expr.ty.clone()))),
                None => return self.infix("=", operands),
            },
            ExprKind::Update(operator) => return self.infix(&format!("{}=", operator.symbol()), operands),
            ExprKind::Step { by, is_postfix: true } => return self.operand(&operands[0]) + &by.symbol().repeat(2),
            ExprKind::Step { by, is_postfix: false } => return by.symbol().repeat(2) + &self.operand(&operands[0]),
            ExprKind::Construct => &self.ty(&expr.ty),
            ExprKind::Componentwise(intrinsic) => intrinsic.name,
            ExprKind::Atomic(name, _) => name,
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
        if let Some(start) = self.byte_access("Load", expr) {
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
            _ => format!("{text}[{}]", self.expr(&expr.operands[1])),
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
