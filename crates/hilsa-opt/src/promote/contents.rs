//! Tells debug information what holds each part of a variable that promotion dissolves.

use hilsa_ir::debug::{Assignment, Origin};
use hilsa_ir::{Pool, Value};
use rustc_hash::FxHashMap;

use super::plan::{PartId, Plan, Representation};

#[derive(Default)]
pub(super) struct Contents {
    /// For each part that is watched, its assignment without an origin, and the origin that a value makes.
    watched: FxHashMap<PartId, (Assignment, MakeOrigin)>,
    assignments: Vec<Assignment>,
}

type MakeOrigin = fn(Value) -> Origin;

impl Contents {
    /// Watches the part of `local` that starts at the component `first`. Gives its number of components.
    pub(super) fn watch(&mut self, pool: &Pool, plan: &Plan, local: Value, part: PartId, first: u32) -> u32 {
        let Some(count) = pool.component_count(plan.parts[part].ty) else { return 0 };
        let origin: MakeOrigin = match &plan.parts[part].representation {
            Representation::Value => Origin::Value,
            Representation::Memory => Origin::Memory,
            Representation::Patched(_) => unreachable!("no variable with a history is patched"),
            Representation::Split(children) => {
                return children
                    .iter()
                    .fold(0, |done, &child| done + self.watch(pool, plan, local, child, first + done));
            }
        };
        if count > 0 {
            self.watched
                .insert(part, (Assignment { local, first, count, origin: Origin::Unavailable, skip: 0 }, origin));
        }
        count
    }

    #[inline]
    pub(super) fn note(&mut self, part: PartId, value: Value) {
        if let Some(&(assignment, origin)) = self.watched.get(&part) {
            self.assignments.push(Assignment { origin: origin(value), ..assignment });
        }
    }

    pub(super) fn take(&mut self) -> Vec<Assignment> {
        std::mem::take(&mut self.assignments)
    }
}
