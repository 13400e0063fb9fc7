//! Legalises and optimises hilsa's IR.
//!
//! Most of the work happens in the IR's builder, which folds, numbers and flattens whatever is copied through it. The
//! passes here decide what to copy: calls, variables as values, loop bodies several times over.
//!
//! At every level, [`optimize`] leaves this true of [`Module::roots`], and no other function matters. Debug
//! builds check it.
//!
//! - No call is left but to imports, and statics are locals unless the module has exports.
//! - Markers such as `Precise` are flags, and `Interpolate` takes a pointer.
//! - Every handle is an `Op::Handle`, and is not selected or yielded. Neither a handle nor an object is stored.
//! - `ExtractDynamic` is of vectors only, and a constant array that was indexed is a global in the `Constant` space.
//! - No array or struct is selected or yielded. Only small ones are stored whole, and only to variables.
//! - There is no dead code.
//!
//! Nothing is promised of a root that passes a handle or an object to or from another library. Back ends refuse it.

mod aggregates;
mod bounds;
mod dead_code;
mod exits;
#[cfg(test)]
mod file_tests;
mod handles;
mod hoist;
mod inline;
mod interpolation;
mod liveness;
mod markers;
mod nest;
mod outline;
mod postconditions;
mod promote;
mod ray_queries;
mod reassociate;
mod thread;
mod unroll;
mod unwritten;
mod usage;

use hilsa_core::{Diagnostics, Reported};
use hilsa_ir::{Function, Malformed, Module, Op, Pool, Rewrite, rewrite};

pub use exits::relay_exits;
pub use hoist::hoist_invariants;
pub use inline::MAX_INLINED_INSTRUCTIONS;
pub use ray_queries::share_ray_queries;
pub use unroll::{MAX_UNROLLED_INSTRUCTIONS, MAX_UNROLLED_ITERATIONS};
pub use usage::{Usage, usage};

hilsa_core::warnings! {
    UNINITIALIZED: "uninitialized", Own, "A variable, or a part of one, is read although nothing has written it.";
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether a constant index past the end of a vector in a buffer is an error.
    pub check_bounds: bool,
    /// Whether stores to `groupshared` memory that nothing reads count as dead.
    pub remove_unread_shared_memory: bool,
    /// Off for `-Od`, which keeps to what a legal module needs and to rewrites that change no value.
    pub optimize: bool,
    /// `-Gis`: everything is computed as written, as if it were `precise`.
    pub ieee_strict: bool,
    /// Whether a vertex's position is an output. Products then stay as written: how one is best regrouped depends on
    /// what else uses its parts, and a depth pre-pass must get the very same position as the pass after it.
    pub writes_position: bool,
    /// Whether the back end calls [`hoist_invariants`] itself, once it has reshaped the loops.
    pub hoists_later: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            check_bounds: true,
            remove_unread_shared_memory: false,
            optimize: true,
            ieee_strict: false,
            writes_position: false,
            hoists_later: false,
        }
    }
}

/// Each round can make indices constant and so free more variables, but real shaders settle in two or three.
const MAX_ROUNDS: usize = 8;

pub fn optimize(module: &mut Module, options: &Options, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
    debug_check("lowering", || hilsa_ir::verify_module(module));
    let calls = inline::CallGraph::new(module, diagnostics)?;
    let roots = module.roots();
    let inlined: Vec<_> = roots.iter().map(|&root| inline::inline_calls(module, &calls, root)).collect();
    module.release_bodies();
    let mut tables = aggregates::Tables::default();
    for (root, function) in roots.into_iter().zip(inlined) {
        let mut pipeline = Pipeline { pool: &mut module.pool, function, fast_math: false };
        check(pipeline.pool, &pipeline.function, "inlining");
        unwritten::check(pipeline.pool, &pipeline.function, diagnostics);
        pipeline.simplify(options, diagnostics)?;
        pipeline.legalize(&mut tables, diagnostics)?;
        if options.optimize && !options.writes_position {
            reassociate::regroup_products(pipeline.pool, &mut pipeline.function);
            check(pipeline.pool, &pipeline.function, "reassociation");
        }
        thread::thread_jumps(pipeline.pool, &mut pipeline.function);
        check(pipeline.pool, &pipeline.function, "threading jumps");
        if options.optimize && !options.hoists_later {
            hoist_invariants(pipeline.pool, &mut pipeline.function);
        }
        if options.remove_unread_shared_memory && module.exports.is_empty() {
            dead_code::remove_unread_shared_memory(pipeline.pool, &mut pipeline.function);
        }
        module.functions[root] = pipeline.function;
        debug_check("optimisation", || postconditions::check(module, &module.functions[root]));
    }
    Ok(())
}

/// Cleans up after a back end's own rewrite, which has already been folded and numbered by the builder.
pub fn tidy(pool: &mut Pool, function: &mut Function) {
    if dead_code::remove(pool, function).exposed_folds {
        *function = rewrite(pool, function, false, &mut Copy);
        dead_code::remove(pool, function);
    }
    check(pool, function, "tidying");
}

struct Copy;
impl Rewrite<'_> for Copy {}

struct Pipeline<'p> {
    pool: &'p mut Pool,
    function: Function,
    fast_math: bool,
}

impl Pipeline<'_> {
    fn simplify(&mut self, options: &Options, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
        // Code without loops and markers has nothing to wait for, and is most small shaders.
        let needs_two_rounds =
            options.ieee_strict || self.function.may_have_loop() || self.function.may_have(Op::is_marker);
        self.fast_math = options.optimize && !needs_two_rounds;
        for round in 0..MAX_ROUNDS {
            // The first round builds SSA form, which the markers and the loop analysis need.
            let is_first = round == 0;
            let unroller = (!is_first).then(|| unroll::Unroller::new(&self.function, options));
            let outcome = promote::run(self.pool, &self.function, self.fast_math, unroller, diagnostics)?;
            let cleaned = self.replace(outcome.function, "promotion");
            if is_first {
                if options.check_bounds {
                    bounds::check(self.pool, &self.function, diagnostics)?;
                }
                markers::turn_into_flags(&mut self.function, options.ieee_strict);
                self.fast_math = options.optimize;
            }
            let nested = nest::nest_early_exits(&mut self.function);
            check(self.pool, &self.function, "nesting");
            if !(is_first && needs_two_rounds || outcome.wants_another_round || cleaned.exposed_folds || nested) {
                break;
            }
        }
        Ok(())
    }

    fn legalize(&mut self, tables: &mut aggregates::Tables, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
        if let Some(function) = interpolation::find_inputs(self.pool, &self.function, diagnostics)? {
            self.replace(function, "tracing inputs");
        }
        if let Some(function) = aggregates::dissolve(self.pool, &self.function, tables) {
            self.replace(function, "dissolving aggregates");
        }
        if let Some(function) = handles::resolve(self.pool, &self.function, diagnostics)? {
            self.replace(function, "resolving handles");
        }
        Ok(())
    }

    fn replace(&mut self, function: Function, pass: &str) -> dead_code::Outcome {
        check(self.pool, &function, pass);
        self.function = function;
        let outcome = dead_code::remove(self.pool, &mut self.function);
        check(self.pool, &self.function, "removing dead code");
        outcome
    }
}

fn check(pool: &Pool, function: &Function, pass: &str) {
    debug_check(pass, || hilsa_ir::verify(pool, function));
}

fn debug_check(pass: &str, check: impl FnOnce() -> Result<(), Malformed>) {
    if cfg!(debug_assertions)
        && let Err(fault) = check()
    {
        panic!("malformed IR after {pass}: {fault}");
    }
}
