//! Warns where a value that nothing has written decides what a shader does.
//!
//! One walk over the inlined function follows the unwritten scalars of each variable into values, and on to a
//! condition or an effect. Copying such a scalar is no mistake, and nor is computing with one if the result is dropped.
//! Only certain reads count: a scalar that any earlier statement may have written is taken as written.

mod gaps;
mod operations;

use hilsa_core::{Diagnostic, Diagnostics, SideTable, Span};
use hilsa_ir::{BlockId, Effect, Function, Inst, Op, Pool, RegionId, RegionKind, Space, Type, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::UNINITIALIZED;
use gaps::{Gap, Gaps, part_scalars, path_to};

/// Finding a field takes a step for each one before it.
const MAX_FIELDS: usize = 256;

pub(crate) fn check(pool: &Pool, function: &Function, diagnostics: &mut Diagnostics) {
    if !function.may_have(|op| matches!(op, Op::Local(Some(_)))) {
        return;
    }
    let mut walk = Walk {
        pool,
        function,
        has_gaps: SideTable::new(&function.insts, false),
        gaps: FxHashMap::default(),
        declared_at: SideTable::new(&function.insts, None),
        loops: 0,
        guard: 0,
        reported: FxHashSet::default(),
        diagnostics,
    };
    walk.block(function.body, false);
}

struct Walk<'a> {
    pool: &'a Pool,
    function: &'a Function,
    /// Spares most values the search of `gaps`.
    has_gaps: SideTable<Inst, bool>,
    /// Of a value, or for a variable of what it holds now.
    gaps: FxHashMap<Value, Gaps>,
    /// How many loops stand around each variable.
    declared_at: SideTable<Inst, Option<u32>>,
    loops: u32,
    /// How many loops stand around the innermost condition. It may keep their first iteration from getting here.
    guard: u32,
    /// By the variable's place, since each call has a copy of it.
    reported: FxHashSet<Span>,
    diagnostics: &'a mut Diagnostics,
}

impl Walk<'_> {
    fn block(&mut self, id: BlockId, may_be_left: bool) {
        let function = self.function;
        for &value in &function.blocks[id].insts {
            let args = function.args(value);
            match function[value].op {
                Op::Region(region) => {
                    args.iter().for_each(|&condition| self.report(self.gaps_of(condition).first(), value));
                    self.region(region);
                    self.guard = if may_be_left { self.loops } else { self.guard };
                }
                Op::Local(_) if !self.is_followed(self.pool.pointee(function[value].ty).1) => {}
                Op::Local(_) => {
                    self.declared_at[value] = Some(self.loops);
                    let scalars = 0..self.pool.scalar_count(self.pool.pointee(function[value].ty).1);
                    self.set(value, Gaps::whole(Gap { origin: (value, scalars.start), scalars, computed_at: None }));
                }
                Op::Access => self.report(self.gaps_of(args[1]).first(), value),
                Op::Load => self.load(value, args[0]),
                Op::Store => self.store(value, args[0], args[1]),
                _ if args.iter().any(|&arg| self.has_gaps[function.pointer_root(arg)]) => self.operation(value),
                _ => {}
            }
        }
    }

    /// A resource that nothing has assigned is an error of its own.
    fn is_followed(&self, variable: TypeId) -> bool {
        let is_wide =
            matches!(self.pool.ty(variable), Type::Struct(id) if self.pool.structs[id].fields.len() > MAX_FIELDS);
        variable != TypeId::HANDLE && !is_wide
    }

    fn region(&mut self, id: RegionId) {
        let (region, outer) = (&self.function.regions[id], (self.loops, self.guard));
        let is_scope = matches!(region.kind, RegionKind::Scope(_));
        self.guard = if is_scope { self.guard } else { self.loops };
        self.loops += u32::from(matches!(region.kind, RegionKind::Loop { .. }));
        region.blocks().into_iter().for_each(|block| self.block(block, is_scope));
        (self.loops, self.guard) = outer;
    }

    fn gaps_of(&self, value: Value) -> Gaps {
        if self.has_gaps[value] { self.gaps[&value].clone() } else { Gaps::default() }
    }

    fn set(&mut self, value: Value, gaps: Gaps) {
        self.has_gaps[value] = gaps.first().is_some();
        if self.has_gaps[value] {
            self.gaps.insert(value, gaps);
        }
    }

    /// The scalars of its variable that a pointer may reach, and whether it reaches all of them.
    fn pointee_range(&self, pointer: Value) -> (std::ops::Range<u32>, bool) {
        let (root, indices) = self.function.pointer_path(pointer);
        let mut ty = self.pool.pointee(self.function[root].ty).1;
        let mut scalars = 0..self.pool.scalar_count(ty);
        for index in indices {
            let known = self.function.number(self.pool, index).map(|index| index.bits() as u32);
            let Some(index) = known.filter(|&index| Some(index) < self.pool.part_count(ty)) else {
                return (scalars, false);
            };
            let part = part_scalars(self.pool, ty, index);
            (scalars, ty) = (
                scalars.start.saturating_add(part.start)..scalars.start.saturating_add(part.end),
                self.pool.part(ty, index),
            );
        }
        (scalars, true)
    }

    fn load(&mut self, value: Value, pointer: Value) {
        let variable = self.function.pointer_root(pointer);
        if !self.has_gaps[variable] || self.declared_at[variable].is_some_and(|depth| self.guard > depth) {
            return;
        }
        let all = 0..self.pool.scalar_count(self.function[value].ty);
        if self.declared_at[variable].is_none() {
            // A pointer into a resource, at a place that is made of unwritten values.
            return self.report(self.gaps_of(variable).first(), value);
        }
        let (scalars, is_exact) = self.pointee_range(pointer);
        let gaps = self.gaps[&variable].slice(scalars.clone());
        if is_exact {
            self.set(value, gaps);
        } else if let Some(gap) = gaps.first().filter(|gap| gap.scalars.len() == scalars.len()) {
            self.set(value, Gaps::whole(Gap { scalars: all, ..gap }));
        }
    }

    fn store(&mut self, value: Value, pointer: Value, stored: Value) {
        let variable = self.function.pointer_root(pointer);
        let fills_variable = pointer == variable && self.declared_at[variable].is_some();
        if !self.has_gaps[stored] && (fills_variable || !self.has_gaps[variable]) {
            self.has_gaps[variable] = false;
            return;
        }
        let (before, stored) = (self.gaps_of(variable), self.gaps_of(stored));
        let Some(depth) = self.declared_at[variable] else {
            // Shaders often leave outputs and shared fields unset that nobody reads.
            let is_device = self.pool.pointee(self.function[pointer].ty).0 == Space::Device;
            let harmful = stored.iter().find(|gap| is_device || gap.computed_at.is_some());
            return self.report(before.first().or(harmful), value);
        };
        let (scalars, is_exact) = self.pointee_range(pointer);
        let replaced = before.slice(scalars.clone());
        let mut kept = Gaps::default();
        for gap in stored.iter().filter(|_| is_exact) {
            if gap.computed_at.is_some() {
                kept.push(gap);
                continue;
            }
            // A copy that may not run leaves a gap only where there was one. In a loop, the next copy may fill it.
            let common = replaced.iter().filter_map(|old| Some((gap.within(&old.scalars)?, old.within(&gap.scalars)?)));
            for (new, old) in common.filter(|(new, old)| depth == self.loops || new.origin == old.origin) {
                kept.push(if self.name(&new).is_some() { new } else { old });
            }
        }
        self.set(variable, before.with(scalars, &kept));
    }

    fn operation(&mut self, value: Value) {
        let (function, pool) = (self.function, self.pool);
        let mut operands = Vec::new();
        for &arg in function.args(value) {
            let root = function.pointer_root(arg);
            if self.declared_at[root].is_some() {
                self.set(root, Gaps::default());
            }
            operands.push((self.gaps_of(root), function[arg].ty));
        }
        match function[value].op {
            // It may pass over what is unwritten.
            Op::Foreign(_) => {}
            op if op.effect() == Effect::Writes => {
                let is_harmful = |gap: &Gap, ty| gap.computed_at.is_some() || !pool.is_aggregate(ty);
                self.report(operands.iter().find_map(|(gaps, ty)| gaps.iter().find(|gap| is_harmful(gap, *ty))), value);
            }
            _ => self.set(value, operations::result(pool, &function[value], &operands)),
        }
    }

    fn name(&self, gap: &Gap) -> Option<&str> {
        let Op::Local(name) = self.function[gap.origin.0].op else { return None };
        Some(&self.pool.strings[name?])
    }

    fn report(&mut self, gap: Option<Gap>, user: Value) {
        let Some((gap, name)) = gap.as_ref().and_then(|gap| Some((gap, self.name(gap)?))) else { return };
        let (variable, scalar) = gap.origin;
        let (ty, declared) = (self.pool.pointee(self.function[variable].ty).1, self.function[variable].location.span);
        // Of a variable that is wholly unwritten, no part is singled out.
        let left = self.gaps_of(variable);
        let own = left.iter().filter(|it| it.origin == (variable, it.scalars.start));
        let is_blank = own.map(|it| it.scalars.len()).sum::<usize>() == self.pool.scalar_count(ty) as usize;
        let path = if is_blank { String::new() } else { path_to(self.pool, ty, scalar) };
        let message = format!("`{name}{path}` is read here, but nothing has written it");
        if self.reported.insert(declared) {
            let warning = Diagnostic::warning(
                UNINITIALIZED,
                gap.computed_at.unwrap_or(self.function[user].location.span),
                message,
            );
            self.diagnostics.report(warning.related(declared, "declared here without a value"));
        }
    }
}
