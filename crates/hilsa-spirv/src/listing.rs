//! A module as text.

use rspirv::binary::Disassemble;

/// The assembly text of a module that [`emit`](crate::emit) has made.
///
/// Inline SPIR-V can spell what no grammar knows. The text then is a comment that says so.
pub fn disassemble(words: &[u32]) -> String {
    match rspirv::dr::load_words(words) {
        Ok(module) => module.disassemble() + "\n",
        Err(error) => format!("; the module cannot be disassembled: {error}\n"),
    }
}
