//! Functions, the blocks in them, and the places where they are inlined.

use hilsa_ir::TypeId;
use hilsa_ir::debug::{CallId, ScopeId, Signature};
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Word};

use super::{IS_PUBLIC, ModuleEmitter, Node, pieces};
use crate::writer::Words;

impl ModuleEmitter<'_> {
    /// Says that the function `id`, whose first block is being written, is the one that has this scope.
    pub(super) fn define_function(&mut self, scope: ScopeId, id: Word) {
        let (unit, scope) = (self.describe_unit(), self.describe_scope(scope));
        if self.entry.point.is_some() {
            let arguments = pieces(&self.options.debug.arguments).next().unwrap_or_default();
            let [tool, arguments] = ["hilsa", arguments].map(|text| self.out.string(text));
            self.global_info(Info::DebugEntryPoint, &[scope, unit, tool, arguments]);
        }
        self.local_info(Info::DebugFunctionDefinition, &[scope, id]);
    }

    pub(super) fn describe_scope(&mut self, id: ScopeId) -> Word {
        self.once(Node::Scope(id), |this| {
            let scope = &this.pool.debug.scopes[id];
            let parent = match scope.parent {
                Some(parent) => this.describe_scope(parent),
                None => this.describe_unit(),
            };
            let [source, line, column] = this.describe_span(scope.span);
            let Some(signature) = &scope.signature else {
                return this.global_info(Info::DebugLexicalBlock, &[source, line, column, parent]);
            };
            let (name, ty, flags) =
                (this.out.string(&signature.name), this.describe_signature(signature), this.u32(IS_PUBLIC));
            this.global_info(Info::DebugFunction, &[name, ty, source, line, column, parent, name, flags, line])
        })
    }

    fn describe_signature(&mut self, signature: &Signature) -> Word {
        let result = match signature.result {
            Some(ty) => self.describe_type(ty),
            None => self.ty(TypeId::VOID),
        };
        let mut operands = Words::from_slice(&[self.u32(IS_PUBLIC), result]);
        operands.extend(signature.parameters.iter().map(|&ty| self.describe_type(ty)));
        self.global_info(Info::DebugTypeFunction, &operands)
    }

    pub(super) fn describe_call(&mut self, id: CallId) -> Word {
        self.once(Node::Call(id), |this| {
            let call = this.pool.debug.calls[id];
            let mut operands =
                Words::from_slice(&[this.describe_span(call.span)[1], this.describe_scope(call.caller.scope)]);
            operands.extend(call.caller.call.map(|outer| this.describe_call(outer)));
            this.global_info(Info::DebugInlinedAt, &operands)
        })
    }
}
