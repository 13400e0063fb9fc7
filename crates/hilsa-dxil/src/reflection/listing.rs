//! A stored container as text: its signatures, its resources and its code.

use hilsa_bitcode::Module;

use super::{BindDesc, Named, ParameterDesc, Reflection};
use crate::container::cursor::Budget;
use crate::{Container, ReadError};

const SIGNATURES: [&str; 3] = ["in", "out", "shared"];

/// Each `D3D_SHADER_INPUT_TYPE` in order, with the letter of its registers.
const RESOURCE_KINDS: [(&str, char); 14] = [
    ("constant buffer", 'b'),
    ("texture buffer", 't'),
    ("texture or typed buffer", 't'),
    ("sampler", 's'),
    ("texture or typed buffer", 'u'),
    ("structured buffer", 't'),
    ("structured buffer", 'u'),
    ("byte buffer", 't'),
    ("byte buffer", 'u'),
    ("append buffer", 'u'),
    ("consume buffer", 'u'),
    ("structured buffer with a counter", 'u'),
    ("acceleration structure", 't'),
    ("feedback texture", 'u'),
];

impl Container<'_> {
    pub fn listing(&self) -> Result<String, ReadError> {
        let tag = if self.part(b"DXIL").is_err() && self.part(b"ILDB").is_ok() { b"ILDB" } else { b"DXIL" };
        let (_, bitcode) = self.program(tag)?;
        let code = Module::from_bitcode(bitcode).and_then(|module| module.to_text(Budget::limit(bitcode)));
        let code = code.ok_or(ReadError::Invalid)?;
        let (reflection, mut comments) = (Reflection::of(self)?, Vec::new());
        if let Reflection::Shader(shader) = &reflection {
            for (side, signature) in SIGNATURES.iter().zip(&shader.signatures) {
                comments.extend(signature.iter().map(|it| format!("{side} {}", parameter(it))));
            }
        }
        comments.extend(reflection.bindings().resources.iter().map(resource));
        comments.extend(self.debug_name().map(|name| format!("Debug name {}", name.escape_debug())));
        comments.extend(self.hash().map(|hash| format!("Hash {hash}")));
        let comments: String = comments.iter().map(|line| format!("; {line}\n")).collect();
        Ok(format!("{comments}\n{code}"))
    }
}

fn parameter(Named { name, desc }: &Named<ParameterDesc>) -> String {
    let columns: String =
        (0..).zip("xyzw".chars()).filter(|(bit, _)| desc.mask >> bit & 1 != 0).map(|it| it.1).collect();
    let place = if desc.register == u32::MAX { String::new() } else { format!(" at {}.{columns}", desc.register) };
    format!("{}{}{place}", name.to_string_lossy().escape_debug(), desc.semantic_index)
}

fn resource(Named { name, desc }: &Named<BindDesc>) -> String {
    let (kind, letter) = RESOURCE_KINDS[desc.kind as usize];
    let name = if name.is_empty() { "(unnamed)".into() } else { name.to_string_lossy().escape_debug().to_string() };
    let length = match desc.count {
        1 => String::new(),
        0 | u32::MAX => "[]".into(),
        count => format!("[{count}]"),
    };
    match desc.register {
        u32::MAX => format!("{name}{length}: {kind}"),
        register => format!("{name}{length} ({letter}{register}, space{}): {kind}", desc.space),
    }
}
