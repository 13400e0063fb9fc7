//! The checker's state after a preamble, from which other compiles go on. See [`hilsa_syntax::reuse`].

use hilsa_syntax::ast::Ast;
use hilsa_syntax::{Parser, ParserCheckpoint, Symbols};

use super::constant::Constants;
use super::decl::Declarations;
use super::names::Names;
use super::reuse::BodyLog;
use super::template::Templates;
use super::types::{Footprints, ObjectTypes};
use super::{Checker, Context};
use crate::{LocalId, Program};

pub struct Checkpoint {
    parser: ParserCheckpoint,
    ast: Ast,
    program: Program,
    names: Names,
    decls: Declarations,
    constants: Constants,
    footprints: Footprints,
    templates: Templates,
    objects: ObjectTypes,
    context: Context,
    newest_local_read: Option<LocalId>,
    body_log: Option<BodyLog>,
    hidden_warnings: usize,
}

impl Checker<'_> {
    /// Between two items, of which none has shown anything.
    pub(super) fn checkpoint(&mut self, parser: &mut Parser) -> Option<Checkpoint> {
        let parser = parser.checkpoint(&mut self.ast)?;
        // Spelled out, so that a new field cannot be forgotten.
        let Self {
            ast,
            program,
            names,
            decls,
            constants,
            footprints,
            templates,
            objects,
            context,
            newest_local_read,
            body_log,
            diagnostics,
            dialect: _,
            options: _,
            choices: _,
            reason: _,
            halted: _,
            lacks_header: _,
            observations: _,
        } = &*self;
        Some(Checkpoint {
            parser,
            ast: ast.clone_with(Symbols::default()),
            program: program.clone(),
            names: names.clone(),
            decls: decls.clone(),
            constants: constants.clone(),
            footprints: footprints.clone(),
            templates: templates.clone(),
            objects: objects.clone(),
            context: *context,
            newest_local_read: *newest_local_read,
            body_log: body_log.clone(),
            hidden_warnings: diagnostics.count(),
        })
    }

    /// For a checker that has read nothing yet, and has the symbols of the checkpoint.
    pub(super) fn resume(&mut self, from: &Checkpoint, parser: &mut Parser) {
        parser.resume(&from.parser, self.diagnostics);
        self.ast = from.ast.clone_with(std::mem::take(&mut self.ast.symbols));
        (self.program, self.names, self.decls) = (from.program.clone(), from.names.clone(), from.decls.clone());
        (self.constants, self.footprints) = (from.constants.clone(), from.footprints.clone());
        (self.templates, self.objects) = (from.templates.clone(), from.objects.clone());
        (self.context, self.newest_local_read) = (from.context, from.newest_local_read);
        self.diagnostics.adopt_hidden(from.hidden_warnings);
        self.body_log = from.body_log.clone();
    }
}
