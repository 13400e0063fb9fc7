//! Writes a program as an execution test: HLSL, with its inputs and expected outputs in comments.

mod declarations;
mod expr;

use std::collections::BTreeSet;

use crate::evaluate::{Outcome, Watches};
use crate::layout::Convention;
use crate::number::{ONE, Scalar};
use crate::program::*;
use crate::types::{ENUMS, Type};

/// What the harness fills memory with.
const UNTOUCHED: u32 = 0xCDCD_CDCD;

/// Only what the entry point reaches is written.
pub fn print(program: &Program, outcome: &Outcome, convention: Convention) -> String {
    let (used_variables, used_functions, used_types) = Default::default();
    let mut printer = Printer {
        program,
        watches: outcome.watches.as_ref(),
        generic: None,
        used_variables,
        used_functions,
        used_types,
    };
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
        if printer.used_types.contains(&definition.name) {
            structs.insert(0, printer.structure(definition));
        }
    }
    let used_enums = ENUMS.iter().filter(|definition| printer.used_types.contains(definition.name));
    let enums: String = used_enums.map(declarations::enumeration).collect();
    // The threads' words are interleaved. A last row shows that none wrote more.
    let rows = 0..=outcome.output.iter().map(Vec::len).max().unwrap_or_default();
    let words = rows.flat_map(|row| outcome.output.iter().map(move |words| words.get(row).unwrap_or(&UNTOUCHED)));
    let output: String = words.map(|word| format!(" {word:#x}")).collect();
    let own_layouts = if program.kind == Kind::Single { " -Wno-error=layout-differs-from-dxc" } else { "" };
    let statics = if !printer.knows_thread() { "Next" } else { "Next, Thread, GroupSlot, DeviceSlot" };
    format!(
        "// ARGS: -enable-16bit-types -no-warnings{own_layouts} {}\n\n{enums}{}{globals}\
        RWStructuredBuffer<uint> Out : register(u0); // out:{output}\nstatic uint {statics};\n\n{}",
        convention.arguments,
        structs.concat(),
        functions.join("\n")
    )
}

struct Printer<'p> {
    program: &'p Program,
    watches: Option<&'p Watches>,
    /// The type that is spelled `T`.
    generic: Option<&'p Type>,
    used_variables: BTreeSet<VariableId>,
    used_functions: BTreeSet<FunctionId>,
    used_types: BTreeSet<String>,
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

impl<'p> Printer<'p> {
    fn knows_thread(&self) -> bool {
        self.program.kind != Kind::Single || self.watches.is_some()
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
        let (is_entry, threads) = (id == self.program.functions.len() - 1, self.program.kind.threads());
        let head = match &function.this {
            _ if is_entry => format!("[numthreads({threads}, 1, 1)]\nvoid main(uint thread : SV_GroupIndex)"),
            Some(this) => {
                let scope = self.ty(&Type::Struct(this.clone())) + "::";
                self.signature(id, &scope)
            }
            None if self.generic.is_some() => format!("template <typename T> {}", self.signature(id, "")),
            None => self.signature(id, ""),
        };
        let start =
            if is_entry && self.knows_thread() { "\n    Thread = GroupSlot = DeviceSlot = thread;" } else { "" };
        let text = format!("{head} {{{start}{}\n", &self.block(&function.body)[1..]);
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
            Stmt::Initialize(id, value) => format!("v{id} = {};", self.expr(value)),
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
            Stmt::Emit(expr) => {
                let out = match self.program.kind.threads() {
                    1 => "Out[Next++]".into(),
                    threads => format!("Out[Next++ * {threads} + Thread]"),
                };
                let stops = self.watches.and_then(|watches| watches.get(&std::ptr::from_ref(expr)));
                let shows = stops.map_or(String::new(), |stops| format!(" // shows:{}", stops.join(" |")));
                match (expr.ty.leaves()[0], self.operand(expr)) {
                    (scalar, value) if scalar.is_float() => format!("{out} = int(float({value}) * {ONE});{shows}"),
                    (Scalar { bits: 64, .. }, value) => {
                        format!("{out} = uint({value});{shows}\n{out} = uint({value} >> 32);")
                    }
                    (_, value) => format!("{out} = {value};{shows}"),
                }
            }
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
                    LoopForm::Strided(step) => {
                        format!("{attribute}for (uint {i} = Thread; {i} < {limit}; {i} += {step}) {body}")
                    }
                    LoopForm::While => format!("uint {i} = 0;\n{attribute}while ({i}++ < {limit}) {body}"),
                    LoopForm::Do => format!("uint {i} = 0;\n{attribute}do {body} while (++{i} < {limit});"),
                }
            }
            Stmt::Switch(selector, cases) => {
                let case = |case: &Case| {
                    let label = case.label.map_or("default".into(), |label| match selector.ty {
                        Type::Enum(_) => format!("case {}", self.literal(&selector.ty, label)),
                        _ => format!("case {label}"),
                    });
                    format!("{label}: {}\n", self.block(&case.body))
                };
                let cases: String = cases.iter().map(case).collect();
                format!("switch ({}) {{\n{cases}}}", self.expr(selector))
            }
            Stmt::Break => "break;".into(),
            Stmt::Continue => "continue;".into(),
            Stmt::Return(None) => "return;".into(),
            Stmt::Return(Some(value)) => format!("return {};", self.expr(value)),
        }
    }
}
