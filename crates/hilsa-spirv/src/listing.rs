//! A module as text, with names for the ids of its variables, types and constants.

use std::fmt::Write;

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, ModuleHeader};
use rspirv::grammar::INSTRUCTION_TABLE;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

/// The width of the column of results.
const RESULT_WIDTH: usize = 14;

/// The assembly text of a module that [`emit`](crate::emit) has made.
///
/// Inline SPIR-V can spell what no grammar knows. The text then is a comment that says so.
pub fn disassemble(words: &[u32]) -> String {
    try_disassemble(words).unwrap_or_else(|reason| format!("; the module cannot be disassembled: {reason}\n"))
}

/// The same for a stored module, which may be damaged.
pub fn try_disassemble(words: &[u32]) -> Result<String, String> {
    let mut loader = DebugLoader::default();
    parse_words(words, &mut loader).map_err(|error| error.to_string())?;
    let mut module = loader.inner.module();
    for disguised in module.types_global_values.iter_mut().filter(|it| it.class.opcode == Op::Undef) {
        if !disguised.operands.is_empty() {
            disguised.class = INSTRUCTION_TABLE.get(Op::ExtInst);
        }
    }
    Ok(with_names(&module.disassemble()))
}

/// rspirv refuses an extended instruction outside a function, as debug information has. There it passes as `OpUndef`.
#[derive(Default)]
struct DebugLoader {
    inner: Loader,
    is_in_function: bool,
}

impl Consumer for DebugLoader {
    fn initialize(&mut self) -> ParseAction {
        self.inner.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.inner.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.inner.consume_header(header)
    }

    fn consume_instruction(&mut self, mut instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::Function => self.is_in_function = true,
            Op::FunctionEnd => self.is_in_function = false,
            Op::ExtInst if !self.is_in_function => instruction.class = INSTRUCTION_TABLE.get(Op::Undef),
            _ => {}
        }
        self.inner.consume_instruction(instruction)
    }
}

fn with_names(numbered: &str) -> String {
    let lines: Vec<Vec<&str>> = numbered.lines().map(tokens).collect();
    let mut names = Names::default();
    lines.iter().for_each(|line| names.learn(line));
    let mut text = String::with_capacity(numbered.len() * 2);
    for line in &lines {
        let named: Vec<_> = line.iter().map(|&token| names.by_id.get(token).map_or(token, |name| name)).collect();
        _ = match named[..] {
            [";", ..] => writeln!(text, "{}", named.join(" ")),
            [result, "=", ..] => writeln!(text, "{result:>0$} {1}", RESULT_WIDTH - 2, named[1..].join(" ")),
            _ => writeln!(text, "{:RESULT_WIDTH$} {}", "", named.join(" ")),
        };
    }
    text
}

/// The words of a line. A quoted string is one, whatever it holds.
fn tokens(line: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let separates = |character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        character == ' ' && !is_quoted
    };
    line.split(separates).filter(|token| !token.is_empty()).collect()
}

#[derive(Default)]
struct Names<'a> {
    by_id: FxHashMap<&'a str, String>,
    taken: FxHashSet<String>,
}

impl<'a> Names<'a> {
    /// Names what a line declares, much as `spirv-dis` does.
    fn learn(&mut self, line: &[&'a str]) {
        let of = |id: &'a str| &self.by_id.get(id).map_or(id, |name| name)[1..];
        let (id, name) = match *line {
            ["OpName", id, name] => (id, name.trim_matches('"').to_string()),
            ["OpDecorate", id, "BuiltIn", name] => (id, format!("gl_{name}")),
            [id, "=", "OpTypeVoid"] => (id, "void".into()),
            [id, "=", "OpTypeBool"] => (id, "bool".into()),
            [id, "=", "OpTypeInt", "32", signed] => (id, if signed == "1" { "int" } else { "uint" }.into()),
            [id, "=", "OpTypeInt", bits, signed] => (id, format!("{}int{bits}", if signed == "1" { "" } else { "u" })),
            [id, "=", "OpTypeFloat", "32"] => (id, "float".into()),
            [id, "=", "OpTypeFloat", bits] => (id, format!("float{bits}")),
            [id, "=", "OpTypeVector", component, lanes] => (id, format!("v{lanes}{}", of(component))),
            [id, "=", "OpTypeMatrix", column, count] => (id, format!("mat{count}{}", of(column))),
            [id, "=", "OpTypeArray", element, length] => (id, format!("_arr_{}_{}", of(element), of(length))),
            [id, "=", "OpTypeRuntimeArray", element] => (id, format!("_runtimearr_{}", of(element))),
            [id, "=", "OpTypePointer", class, pointee] => (id, format!("_ptr_{class}_{}", of(pointee))),
            [id, "=", "OpConstantTrue", _] => (id, "true".into()),
            [id, "=", "OpConstantFalse", _] => (id, "false".into()),
            [id, "=", "OpConstant", ty, value] if value.len() <= 12 && of(ty) != "float16" => {
                (id, format!("{}_{}", of(ty), value.replace('-', "n")))
            }
            _ => return,
        };
        self.give(id, &name);
    }

    fn give(&mut self, id: &'a str, name: &str) {
        let plain = name.chars().map(|character| if character.is_ascii_alphanumeric() { character } else { '_' });
        let mut name: String = ['%'].into_iter().chain(plain).collect();
        // Only a number tells a nameless id from the others, so no name may be one.
        while name[1..].bytes().all(|byte| byte.is_ascii_digit()) || !self.taken.insert(name.clone()) {
            name = format!("{name}_{}", &id[1..]);
        }
        self.by_id.entry(id).or_insert(name);
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn ids_get_distinct_names_and_strings_stay_as_they_are() {
        let numbered = r#"; SPIR-V
%9 = OpString "100%1 \" %1 "
OpName %4 "in.var.A"
OpName %5 "in_var_A"
%1 = OpTypeFloat 32
%2 = OpTypePointer Input %1
%3 = OpConstant  %1  -0.5
%4 = OpVariable  %2  Input
%5 = OpVariable  %2  Input
%6 = OpLoad  %1  %5"#;
        expect![[r#"
            ; SPIR-V
                      %9 = OpString "100%1 \" %1 "
                           OpName %in_var_A "in.var.A"
                           OpName %in_var_A_5 "in_var_A"
                  %float = OpTypeFloat 32
            %_ptr_Input_float = OpTypePointer Input %float
             %float_n0_5 = OpConstant %float -0.5
               %in_var_A = OpVariable %_ptr_Input_float Input
             %in_var_A_5 = OpVariable %_ptr_Input_float Input
                      %6 = OpLoad %float %in_var_A_5
        "#]]
        .assert_eq(&with_names(numbered));
    }
}
