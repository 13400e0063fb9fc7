//! The checker, which turns syntax into a [`Program`] one top-level declaration at a time.
//!
//! A template is kept as syntax and checked anew for each set of arguments, so no type or expression here is ever
//! dependent. Every step returns [`Checked`]; a failure is reported where it is found, travels up to the statement
//! or declaration around it, and ends there.

mod attribute;
mod checkpoint;
mod constant;
mod decl;
mod expr;
mod finish;
mod names;
mod observe;
mod report;
mod reuse;
mod stmt;
mod template;
mod types;

use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Reported, ShaderModel, TargetInfo, feature};
use hilsa_syntax::ast::Ast;
use hilsa_syntax::{Parser, Preprocessor};

pub use self::checkpoint::Checkpoint;
use self::constant::Constants;
use self::decl::Declarations;
use self::expr::Choices;
use self::names::{Names, Oracle, ScopeId};
use self::report::{Checked, Failed, fail};
use self::reuse::BodyLog;
pub use self::reuse::{Bodies, check_reusing};
use self::template::Templates;
use self::types::{Footprints, ObjectTypes};
use crate::observer::Observations;
use crate::{BlockId, FunctionId, LocalId, Options, Program, TypeId};

/// A program with errors. Its declarations can still be examined for more of them, but may have the error type.
#[derive(Debug)]
pub struct Faulty {
    pub program: Box<Program>,
    pub reported: Reported,
}

/// Parses and checks all that `preprocessor` yields.
pub fn check(
    preprocessor: &mut Preprocessor,
    dialect: Dialect,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Program, Faulty> {
    run(Checker::new(dialect, options, diagnostics), preprocessor, &|| false)
}

/// Like [`check`], and records what names stand for. It ends after any declaration at which it `is_cancelled`.
pub fn check_observed(
    preprocessor: &mut Preprocessor,
    dialect: Dialect,
    options: &Options,
    diagnostics: &mut Diagnostics,
    observations: &mut Observations,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Program, Faulty> {
    let checker = Checker { observations: Some(observations), ..Checker::new(dialect, options, diagnostics) };
    run(checker, preprocessor, is_cancelled)
}

fn run(
    mut checker: Checker,
    preprocessor: &mut Preprocessor,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Program, Faulty> {
    let mut parser = Parser::new(preprocessor);
    while !checker.halted
        && !checker.diagnostics.is_full()
        && !checker.has_completed()
        && !is_cancelled()
        && checker.check_next_item(&mut parser)
    {}
    checker.finish();
    checker.finish_observations();
    if let Err(reported) = checker.diagnostics.check() {
        // What has run into a limit is not safe to walk.
        return Err(Faulty {
            program: Box::new(if checker.halted { Program::default() } else { checker.program }),
            reported,
        });
    }
    debug_assert!(checker.program.find_ill_formed().is_none(), "ill-formed: {:?}", checker.program.find_ill_formed());
    Ok(checker.program)
}

struct Checker<'a> {
    dialect: Dialect,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    ast: Ast,
    program: Program,
    names: Names,
    decls: Declarations,
    constants: Constants,
    footprints: Footprints,
    templates: Templates,
    objects: ObjectTypes,
    choices: Choices,
    context: Context,
    /// While a failed attempt is being explained, its latest mistake.
    reason: Option<String>,
    /// Set once a limit is passed, after which nothing more is checked or reported.
    halted: bool,
    /// The latest-declared local that has been read, by which one that reads itself is found without a search.
    newest_local_read: Option<LocalId>,
    /// An included file was not found, so an undeclared name is no news.
    lacks_header: bool,
    observations: Option<&'a mut Observations>,
    body_log: Option<BodyLog>,
}

/// Where the checker stands. Instantiating a template leaves it for a while.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    block: Option<BlockId>,
    function: Option<FunctionId>,
    /// The struct of the method being checked, `const` if the method is.
    this: Option<TypeId>,
    /// The locals before this one belong to other functions, or are parameters.
    first_local: usize,
    /// In the first clause of a `for` loop before HLSL 2021.
    leaks_locals: bool,
    can_break: bool,
    can_continue: bool,
    /// In the operand of `sizeof` or `decltype`.
    unevaluated: bool,
    /// Trying something whose failure is no error, such as a substitution.
    tentative: bool,
    /// In a template that is checked without arguments, where what depends on them fails in silence.
    lacks_arguments: bool,
}

impl Context {
    fn at(scope: ScopeId) -> Self {
        Self {
            scope,
            block: None,
            function: None,
            this: None,
            first_local: 0,
            leaks_locals: false,
            can_break: false,
            can_continue: false,
            unevaluated: false,
            tentative: false,
            lacks_arguments: false,
        }
    }
}

impl<'a> Checker<'a> {
    fn new(dialect: Dialect, options: &'a Options, diagnostics: &'a mut Diagnostics) -> Self {
        let dialect = as_told(dialect);
        Self {
            dialect,
            options,
            diagnostics,
            ast: Ast::default(),
            program: Program::default(),
            names: Names::new(dialect),
            decls: Declarations::default(),
            constants: Constants::default(),
            footprints: Footprints::default(),
            templates: Templates::default(),
            objects: ObjectTypes::default(),
            choices: Choices::default(),
            context: Context::at(names::GLOBAL),
            reason: None,
            halted: false,
            newest_local_read: None,
            lacks_header: false,
            observations: None,
            body_log: None,
        }
    }

    /// Returns whether there was one.
    fn check_next_item(&mut self, parser: &mut Parser) -> bool {
        let Self { ast, names, decls, templates, program, context, diagnostics, .. } = self;
        let mut oracle = Oracle { names, decls, templates, types: &program.types, scope: context.scope };
        let Some(item) = parser.next_item(ast, &mut oracle, diagnostics) else { return false };
        self.lacks_header = parser.lacks_header();
        self.item(item);
        true
    }

    fn within<T>(&mut self, context: Context, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = action(self);
        self.context = outer;
        result
    }

    fn in_scope<T>(&mut self, scope: ScopeId, action: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { scope, ..self.context }, action)
    }

    fn unevaluated<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { unevaluated: true, ..self.context }, action)
    }

    /// Runs `action` without reporting its mistakes.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        self.within(Context { tentative: true, ..self.context }, action).ok()
    }

    fn since(&self, version: LanguageVersion) -> bool {
        self.dialect.version >= version
    }

    fn target(&self) -> &'static TargetInfo {
        self.dialect.target.info()
    }
}

/// What the checker is told of a dialect. It is not the stage, nor which model before the first that changes the
/// language, so that compiles for all of those can share their work.
pub(crate) fn as_told(dialect: Dialect) -> Dialect {
    let is_early = dialect.model < feature::DYNAMIC_RESOURCES.model;
    Dialect { stage: None, model: if is_early { ShaderModel(0) } else { dialect.model }, ..dialect }
}
