//! Decides which parts of the local variables become values, and finds the regions that assign them.
//!
//! A variable is a tree of parts, grown only as far as constant paths go. It is split along the paths that are stored
//! to, since a load can pick a part from a whole value. So a copy of a huge struct that is only read stays one value.

use hilsa_core::{Arena, Id, SideTable};
use hilsa_ir::{BlockId, Function, Inst, Op, Pool, Region, RegionId, Type, TypeId, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An array with more elements stays in memory if its elements are stored to, even at constant indices.
const MAX_SPLIT_ARRAY_LENGTH: u32 = 256;
/// A struct with more fields than this that no path leads to is not taken apart for the sake of the others.
const MAX_SPLIT_IDLE_FIELDS: u32 = 96;

pub(super) type PartId = Id<Part>;
type Parts = SmallVec<[PartId; 4]>;

pub(super) struct Part {
    pub(super) ty: TypeId,
    pub(super) representation: Representation,
    parent: Option<PartId>,
    /// Its position in its parent.
    index: u32,
    /// The parts that paths lead to form a list.
    last_child: Option<PartId>,
    previous_sibling: Option<PartId>,
    /// How many regions are around the variable's declaration.
    depth: u32,
    uses: Uses,
}

pub(super) enum Representation {
    /// One SSA value at a time.
    Value,
    /// A variable of its own.
    Memory,
    Split(Vec<PartId>),
    /// One value, but for these fields, which are in ascending order. It is never replaced inside a region.
    Patched(Vec<(u32, PartId)>),
}

impl Representation {
    /// The part at `index`, if it has a representation of its own.
    pub(super) fn child(&self, index: impl FnOnce() -> Option<u64>) -> Option<PartId> {
        match self {
            Self::Value | Self::Memory => None,
            Self::Split(children) => children.get(index()? as usize).copied(),
            Self::Patched(fields) => Some(fields[fields.binary_search_by_key(&index()?, |it| it.0.into()).ok()?].1),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Uses {
    /// Its address is handed to something other than a load or a store.
    escapes: bool,
    read_at_unknown_index: bool,
    written_at_unknown_index: bool,
    inner_part_needs_own_home: bool,
    stored_inside_region: bool,
}

/// Where a pointer points.
#[derive(Clone, Copy)]
struct Place {
    part: PartId,
    reach: AccessKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AccessKind {
    Whole,
    /// Into a vector or matrix.
    Component,
    /// Into an array, at an index that is not known.
    UnknownElement,
}

pub(super) struct Plan {
    pub(super) parts: Arena<Part>,
    places: SideTable<Inst, Option<Place>>,
    /// The instructions that declare a variable or take a pointer into one.
    is_involved: SideTable<Inst, bool>,
    children: FxHashMap<(PartId, u32), PartId>,
    /// The values that each region may assign and that were declared outside it.
    pub(super) assigned: SideTable<Region, Parts>,
    may_patch: bool,
    pub(super) has_patched: bool,
}

impl Plan {
    /// If it `may_patch`, and does, the function must be copied once more before it is legal.
    pub(super) fn new(pool: &Pool, function: &Function, may_patch: bool) -> Self {
        let mut plan = Self {
            parts: Arena::default(),
            places: SideTable::new(&function.insts, None),
            is_involved: SideTable::new(&function.insts, false),
            children: FxHashMap::default(),
            assigned: SideTable::new(&function.regions, Parts::new()),
            may_patch,
            has_patched: false,
        };
        if !function.may_have(|op| matches!(op, Op::Local(_))) {
            return plan;
        }
        plan.find_uses(pool, function, function.body, 0);
        for part in plan.parts.ids() {
            if plan.parts[part].parent.is_none() {
                plan.choose_representation(pool, part, false);
            }
        }
        let mut assignments = Assignments { open: Vec::new(), time: 0, last_assigned: SideTable::new(&plan.parts, 0) };
        plan.find_assignments(function, function.body, &mut assignments);
        plan
    }

    /// The whole variable that a `Local` declares.
    pub(super) fn variable(&self, local: Value) -> Option<PartId> {
        self.places[local].map(|place| place.part)
    }

    pub(super) fn touches_variable(&self, inst: Value) -> bool {
        self.is_involved[inst]
    }

    pub(super) fn points_into_variable(&self, pointer: Value) -> bool {
        self.places[pointer].is_some()
    }

    fn find_uses(&mut self, pool: &Pool, function: &Function, block: BlockId, depth: u32) {
        for &value in &function.blocks[block].insts {
            let args = function.args(value);
            match function[value].op {
                Op::Region(region) => {
                    for inner in function.regions[region].blocks() {
                        self.find_uses(pool, function, inner, depth + 1);
                    }
                }
                op if matches!(op, Op::Local(_)) || args.iter().any(|&arg| self.points_into_variable(arg)) => {
                    self.is_involved[value] = true;
                    self.note_use(pool, function, value, depth);
                }
                _ => {}
            }
        }
    }

    fn note_use(&mut self, pool: &Pool, function: &Function, value: Value, depth: u32) {
        let args = function.args(value);
        match (function[value].op, args.first().and_then(|&first| self.places[first])) {
            (Op::Local(_), _) => {
                let part = self.new_part(pool.pointee(function[value].ty).1, None, depth);
                self.places[value] = Some(Place { part, reach: AccessKind::Whole });
            }
            (Op::Access, Some(base)) => {
                let index = function.number(pool, args[1]).map(|index| index.bits() as u32);
                self.places[value] = Some(self.step(pool, base, index));
            }
            (Op::Load, Some(place)) => {
                self.parts[place.part].uses.read_at_unknown_index |= place.reach == AccessKind::UnknownElement;
            }
            (Op::Store, Some(place)) => {
                let part = &mut self.parts[place.part];
                part.uses.written_at_unknown_index |= place.reach == AccessKind::UnknownElement;
                part.uses.stored_inside_region |= depth > part.depth;
                self.split_around(place.part);
            }
            _ => {
                for &arg in args {
                    if let Some(place) = self.places[arg] {
                        self.parts[place.part].uses.escapes = true;
                        self.split_around(place.part);
                    }
                }
            }
        }
    }

    fn new_part(&mut self, ty: TypeId, parent: Option<PartId>, depth: u32) -> PartId {
        let (index, last_child, previous_sibling, uses) = Default::default();
        let representation = Representation::Value;
        self.parts.push(Part { ty, representation, parent, index, last_child, previous_sibling, depth, uses })
    }

    fn child(&mut self, pool: &Pool, parent: PartId, index: u32) -> PartId {
        if let Some(&known) = self.children.get(&(parent, index)) {
            return known;
        }
        let child = self.new_part(pool.part(self.parts[parent].ty, index), Some(parent), self.parts[parent].depth);
        self.children.insert((parent, index), child);
        (self.parts[child].index, self.parts[child].previous_sibling) =
            (index, self.parts[parent].last_child.replace(child));
        child
    }

    fn used_children(&self, parent: PartId) -> impl Iterator<Item = PartId> {
        std::iter::successors(self.parts[parent].last_child, |&child| self.parts[child].previous_sibling)
    }

    fn step(&mut self, pool: &Pool, base: Place, index: Option<u32>) -> Place {
        let ty = self.parts[base.part].ty;
        match (base.reach, index.filter(|&index| Some(index) < pool.part_count(ty))) {
            (AccessKind::Whole, _) if !pool.is_aggregate(ty) => Place { reach: AccessKind::Component, ..base },
            (AccessKind::Whole, Some(index)) => Place { part: self.child(pool, base.part, index), ..base },
            (AccessKind::Whole, None) => Place { reach: AccessKind::UnknownElement, ..base },
            _ => base,
        }
    }

    fn split_around(&mut self, mut part: PartId) {
        while let Some(parent) = self.parts[part].parent {
            self.parts[parent].uses.inner_part_needs_own_home = true;
            part = parent;
        }
    }

    /// `from_above` is whether a store to something around the part happens inside a region.
    fn choose_representation(&mut self, pool: &Pool, part: PartId, from_above: bool) {
        let Part { ty, uses, .. } = self.parts[part];
        let varies = from_above || uses.stored_inside_region;
        let is_patched = uses.inner_part_needs_own_home || uses.written_at_unknown_index;
        let count = pool.part_count(ty).unwrap_or(0);
        let is_array = matches!(pool.ty(ty), Type::Array(..));
        let needs_memory = uses.written_at_unknown_index
            || is_patched && is_array && (uses.read_at_unknown_index || count > MAX_SPLIT_ARRAY_LENGTH)
            // No region yields or carries a large array.
            || varies && pool.is_large_array(ty) && !is_patched;
        // An array of a few rows or numbers is as cheap to pick from as memory is.
        let is_tiny = count <= 4 && is_array && !pool.is_aggregate(pool.part(ty, 0)) && !uses.written_at_unknown_index;
        self.parts[part].representation = if uses.escapes || needs_memory && !is_tiny && !pool.holds_opaque(ty) {
            Representation::Memory
        } else if is_patched
            && self.may_patch
            && !varies
            && !is_array
            && count > MAX_SPLIT_IDLE_FIELDS + self.used_children(part).count() as u32
        {
            // A wide struct that each of many calls copies and changes a little would otherwise take quadratic time.
            let mut fields: Vec<_> = self.used_children(part).map(|child| (self.parts[child].index, child)).collect();
            fields.sort_unstable_by_key(|field| field.0);
            for &(_, child) in &fields {
                self.choose_representation(pool, child, false);
            }
            self.has_patched = true;
            Representation::Patched(fields)
        } else if is_patched || varies && pool.is_aggregate(ty) && !pool.is_small(ty) {
            let children: Vec<_> = (0..count).map(|index| self.child(pool, part, index)).collect();
            for &child in &children {
                self.choose_representation(pool, child, varies);
            }
            Representation::Split(children)
        } else {
            Representation::Value
        };
    }

    fn find_assignments(&mut self, function: &Function, block: BlockId, state: &mut Assignments) {
        for &value in &function.blocks[block].insts {
            match function[value].op {
                Op::Store => {
                    if let Some(place) = self.places[function.args(value)[0]] {
                        state.record(&self.parts, self.owner(place.part), &mut self.assigned);
                    }
                }
                Op::Region(region) => {
                    state.time += 1;
                    state.open.push((region, state.time));
                    for inner in function.regions[region].blocks() {
                        self.find_assignments(function, inner, state);
                    }
                    state.open.pop();
                }
                _ => {}
            }
        }
    }

    /// The part itself, or the part around it that is represented as a whole.
    fn owner(&self, part: PartId) -> PartId {
        let outward = std::iter::successors(Some(part), |&inner| self.parts[inner].parent);
        outward
            .filter(|&outer| {
                !matches!(self.parts[outer].representation, Representation::Split(_) | Representation::Patched(_))
            })
            .last()
            .unwrap_or(part)
    }
}

struct Assignments {
    /// The regions around the current instruction, each with the time at which it began.
    open: Vec<(RegionId, u32)>,
    /// Counts the regions begun so far.
    time: u32,
    last_assigned: SideTable<Part, u32>,
}

impl Assignments {
    fn record(&mut self, parts: &Arena<Part>, part: PartId, assigned: &mut SideTable<Region, Parts>) {
        match &parts[part].representation {
            Representation::Memory | Representation::Patched(_) => {}
            Representation::Split(children) => children.iter().for_each(|&child| self.record(parts, child, assigned)),
            Representation::Value => {
                // A region that was open at the last assignment has the part already, and so have those around it.
                let last = std::mem::replace(&mut self.last_assigned[part], self.time);
                let since_declaration = self.open[parts[part].depth as usize..].iter().rev();
                since_declaration
                    .take_while(|&&(_, began)| began > last)
                    .for_each(|&(region, _)| assigned[region].push(part));
            }
        }
    }
}
