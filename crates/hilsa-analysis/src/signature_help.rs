//! The forms of the call that the cursor is in.

use std::ops::Range;
use std::path::Path;

use hilsa_sema::observer::Role;

use crate::names::Kind;
use crate::text::Tokens;
use crate::{Description, Place, Result, Workspace};

#[derive(Clone, Debug)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    /// The one that the call chose, or else the first with enough parameters.
    pub active: usize,
    /// The number of the argument at the cursor, from 0.
    pub argument: usize,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub description: Description,
    /// The bytes of each parameter in the description's code.
    pub parameters: Vec<Range<usize>>,
}

impl Workspace {
    pub fn signature_help(&mut self, path: &Path, offset: u32) -> Result<Option<SignatureHelp>> {
        let unit = self.unit(path)?;
        let Some(file) = self.file(path) else { return Ok(None) };
        for (start, argument) in open_calls(&Tokens::new(&file), offset) {
            let Some(callee) = Place::of_word(&file, start) else { continue };
            let unit = unit.that_knows(&callee, &self.is_cancelled)?;
            let mut mentions = unit.mentions_with_candidates(callee.text());
            mentions.retain(|it| {
                let is_callable = matches!(unit.kind(it.meaning), Kind::Function | Kind::Method | Kind::Macro);
                it.place == callee && it.role != Role::Declaration && is_callable
            });
            // The overload that was chosen comes first, and a template's instance stands beside it.
            let mut descriptions = Vec::new();
            for description in mentions.iter().flat_map(|mention| unit.describe(mention.meaning)) {
                descriptions.extend(Some(description).filter(|it| !descriptions.contains(it)));
            }
            let signatures: Vec<_> = descriptions.into_iter().filter_map(|it| signature(it, callee.text())).collect();
            if !signatures.is_empty() {
                let active = signatures.iter().position(|signature| signature.parameters.len() > argument).unwrap_or(0);
                return Ok(Some(SignatureHelp { signatures, active, argument }));
            }
        }
        Ok(None)
    }
}

/// For each `(` that is open at `offset`, innermost first: where the name before it starts, and the commas since.
fn open_calls(tokens: &Tokens, offset: u32) -> Vec<(u32, usize)> {
    let (mut calls, mut depth, mut commas) = (Vec::new(), 0, 0);
    for (start, token) in tokens.before(offset).take_while(|token| !matches!(token.1, ";" | "{" | "}")) {
        match token {
            ")" | "]" => depth += 1,
            "(" | "[" if depth > 0 => depth -= 1,
            "," if depth == 0 => commas += 1,
            "[" => commas = 0,
            "(" => {
                let mut angles = 0;
                let mut past_template_arguments = tokens.before(start).skip_while(|&(_, token)| {
                    angles += i32::from(token == ">") - i32::from(token == "<");
                    angles > 0 || token == "<"
                });
                calls.extend(past_template_arguments.next().map(|(name, _)| (name, commas)));
                commas = 0;
            }
            _ => {}
        }
    }
    calls
}

/// Finds the parameters in a declaration of `name`.
fn signature(description: Description, name: &str) -> Option<Signature> {
    let code = &description.code;
    let mut start = code.find(&format!("{name}("))? + name.len() + 1;
    let (mut parameters, mut depth) = (Vec::new(), 0);
    for (end, character) in code.char_indices().skip_while(move |&(index, _)| index < start) {
        match character {
            ',' | ')' if depth == 0 => {
                let text = code[start..end].trim_start();
                parameters.extend((!text.is_empty()).then(|| end - text.len()..end));
                if character == ')' {
                    break;
                }
                start = end + 1;
            }
            '(' | '<' | '[' => depth += 1,
            ')' | '>' | ']' => depth -= 1,
            _ => {}
        }
    }
    Some(Signature { description, parameters })
}
