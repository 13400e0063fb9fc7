//! Reads SPIR-V's debug information as RenderDoc does, whatever path led to an instruction: a part of a variable is what
//! the last mapping above says of it, among those that stand in the instruction's scope or one around it.

use anyhow::{Context, Result, bail, ensure};
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op};

use super::{Instruction, Machine, Value, text};
use crate::interpret::arithmetic::Number;
use crate::interpret::watches::{Shown, Watches, bit_field};

const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const ENCODING_FLOAT: u32 = 3;

/// A `DebugValue` or `DebugDeclare`.
struct Mapping<'a> {
    scope: u32,
    variable: u32,
    holder: u32,
    indices: &'a [u32],
}

impl<'a> Machine<'a> {
    pub(super) fn debug_instruction(&self, (op, operands): Instruction<'a>) -> Option<(Info, &'a [u32])> {
        let (Op::ExtInst, &[_, _, set, number, ref rest @ ..]) = (op, operands) else { return None };
        Some((Info::from_u32(number).filter(|_| text(&self.definition(set).1[1..]) == SET)?, rest))
    }

    fn node(&self, id: u32) -> Result<(Info, &'a [u32])> {
        self.debug_instruction(self.definition(id)).with_context(|| format!("%{id} is no debug information"))
    }

    fn string(&self, id: u32) -> String {
        text(&self.definition(id).1[1..])
    }

    /// Checks the watches of the line of the instruction at `position`.
    pub(super) fn stop(&self, position: usize, watches: &mut Watches) -> Result<()> {
        let (mut scope, mut line, mut root, mut mappings) = (None, None, None, Vec::new());
        for &instruction in &self.code[..position] {
            match self.debug_instruction(instruction) {
                None if instruction.0 == Op::Label => (scope, line) = (None, None),
                Some((Info::DebugFunctionDefinition, operands)) => root = Some(operands[0]),
                Some((Info::DebugScope, operands)) => scope = Some(operands[0]),
                Some((Info::DebugLine, operands)) => line = Some(operands[1]),
                Some((Info::DebugNoLine, _)) => line = None,
                Some((Info::DebugValue | Info::DebugDeclare, &[variable, holder, _, ref indices @ ..])) => {
                    mappings.push(Mapping {
                        scope: scope.context("a mapping has no scope")?,
                        variable,
                        holder,
                        indices,
                    });
                }
                _ => {}
            }
        }
        let Some(line) = line else { return Ok(()) };
        let parent =
            |&scope: &u32| self.node(scope).ok().filter(|it| it.0 == Info::DebugLexicalBlock).map(|it| it.1[3]);
        // Statics are in the root's scope.
        let scopes: Vec<u32> = std::iter::successors(scope, parent).chain(root).collect();
        mappings.retain(|mapping| scopes.contains(&mapping.scope));
        watches.stop(self.word(line)? as usize, |name| {
            let declarations =
                mappings.iter().map(|it| Ok((it.variable, self.node(it.variable)?.1))).collect::<Result<Vec<_>>>()?;
            let in_scope =
                |&scope: &u32| declarations.iter().find(|(_, it)| it[5] == scope && self.string(it[0]) == name);
            let Some(&(variable, declaration)) = scopes.iter().find_map(in_scope) else { return Ok(None) };
            let own: Vec<_> = mappings.iter().filter(|mapping| mapping.variable == variable).collect();
            self.show(declaration[1], &[], &own).map(Some)
        })
    }

    /// The scalars of the part of a variable at `path`.
    fn show(&self, ty: u32, path: &[u32], mappings: &[&Mapping]) -> Result<Shown> {
        let mut shown = Shown::new();
        let part = |ty: u32, index: u32| self.show(ty, &[path, &[index]].concat(), mappings);
        match self.node(ty)? {
            (Info::DebugTypeBasic, operands) => {
                let number = self.held(path, mappings)?.map(|value| value.number()).transpose()?;
                let (width, is_float) = (self.word(operands[1])?, self.word(operands[2])? == ENCODING_FLOAT);
                let fits = |it: Number| it.scalar.is_float == is_float && [1, width].contains(&it.scalar.width);
                ensure!(number.is_none_or(fits), "{number:?} holds a `{}`", self.string(operands[0]));
                shown.push(number);
            }
            (Info::DebugTypeVector | Info::DebugTypeArray, &[element, count]) => {
                for index in 0..self.word(count)? {
                    shown.extend(part(element, index)?);
                }
            }
            (Info::DebugTypeComposite, operands) => {
                for (index, &member) in (0..).zip(&operands[9..]) {
                    let member = self.node(member)?.1;
                    shown.extend(with_bit_fields(&self.string(member[0]), part(member[1], index)?));
                }
            }
            other => bail!("{other:?} is no type"),
        }
        Ok(shown)
    }

    /// `None` if the last mapping of the scalar at `path` is undefined.
    fn held(&self, path: &[u32], mappings: &[&Mapping]) -> Result<Option<Value>> {
        for mapping in mappings.iter().rev() {
            let indices = mapping.indices.iter().map(|&index| self.word(index)).collect::<Result<Vec<_>>>()?;
            let Some(rest) = path.strip_prefix(&indices[..]) else { continue };
            if self.code.iter().any(|it| it.0 == Op::Undef && it.1[1] == mapping.holder) {
                break;
            }
            let mut whole = self.variables.get(&mapping.holder).map_or_else(|| self.value(mapping.holder), Ok)?.clone();
            return whole.at(rest).cloned().context("a value lacks a part of its variable").map(Some);
        }
        Ok(None)
    }
}

/// Takes apart a member whose name is like `low:3,high:5`.
fn with_bit_fields(name: &str, whole: Shown) -> Shown {
    let widths: Option<Vec<u32>> = name.split(',').map(|field| field.split_once(':')?.1.parse().ok()).collect();
    let (Some(widths), &[unit]) = (widths, &whole[..]) else { return whole };
    let starts = widths.iter().scan(0, |start, &width| Some(std::mem::replace(start, *start + width)));
    starts.zip(&widths).map(|(start, &width)| Some(bit_field(unit?, start, width))).collect()
}
