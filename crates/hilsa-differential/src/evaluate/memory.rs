//! The values of variables, and the accesses to shared ones whose result would depend on timing.

use crate::number::Scalar;
use crate::program::{Program, Storage, VariableId};
use crate::threads::Memory;

/// What group-shared memory holds at first.
const UNWRITTEN: i128 = i128::MIN;

#[derive(Clone, Default)]
pub struct Place {
    pub variable: VariableId,
    pub leaves: Vec<usize>,
}

impl Place {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.variable == other.variable && self.leaves.iter().any(|leaf| other.leaves.contains(leaf))
    }
}

/// Two threads may make the same kind of access between two barriers, unless it is a write.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// An atomic operation of this name that commutes, and whose result is not used.
    Accumulate(&'static str),
}

struct Contents {
    types: Vec<Scalar>,
    /// One for each thread, or one for all.
    copies: Vec<Vec<i128>>,
    /// For each element, the accesses since the last barrier with their threads. A compiler may well rewrite a whole
    /// vector or word to change a part of it, so nothing finer is kept apart.
    history: Vec<Vec<(Access, usize)>>,
}

pub struct Store<'p> {
    program: &'p Program,
    contents: Vec<Contents>,
    /// The shared places that are `out` or `inout` arguments of running calls. DXC copies them for DXIL and passes them
    /// by reference for SPIR-V, so nothing else may touch them.
    pub lent: Vec<Place>,
}

impl<'p> Store<'p> {
    pub fn new(program: &'p Program) -> Self {
        let contents = program.variables.iter().map(|variable| {
            let is_private = matches!(variable.storage, Storage::Local | Storage::Static { .. });
            let initial = match variable.storage {
                Storage::Shared => vec![UNWRITTEN; variable.initial.len()],
                _ => variable.initial.clone(),
            };
            let elements = variable.ty.elements().filter(|_| variable.ty.numeric().is_none()).map_or(1, |row| row.1);
            Contents {
                types: variable.ty.leaves(),
                copies: vec![initial; if is_private { program.kind.threads() } else { 1 }],
                history: vec![Vec::new(); if variable.storage.memory().is_some() { elements } else { 0 }],
            }
        });
        Self { program, contents: contents.collect(), lent: Vec::new() }
    }

    pub fn into_values(self) -> Vec<Vec<i128>> {
        self.contents.into_iter().map(|mut contents| contents.copies.swap_remove(0)).collect()
    }

    /// A variable's leaves as a thread sees them, with no check.
    pub fn leaves(&mut self, variable: VariableId, thread: usize) -> &mut Vec<i128> {
        let copies = &mut self.contents[variable].copies;
        let copy = thread.min(copies.len() - 1);
        &mut copies[copy]
    }

    pub fn set(&mut self, variable: VariableId, thread: usize, value: Vec<i128>) {
        *self.leaves(variable, thread) = value;
    }

    pub fn is_shared(&self, place: &Place) -> bool {
        !self.contents[place.variable].history.is_empty()
    }

    /// Notes an access. `None` if it races with another.
    pub fn touch(&mut self, place: &Place, thread: usize, access: Access) -> Option<()> {
        if !self.is_shared(place) {
            return Some(());
        }
        let Contents { types, history, .. } = &mut self.contents[place.variable];
        let size = types.len() / history.len();
        for element in place.leaves.iter().map(|leaf| leaf / size) {
            let holds_it =
                |lent: &Place| lent.variable == place.variable && lent.leaves.iter().any(|leaf| leaf / size == element);
            let races = |&(kind, other): &(Access, usize)| other != thread && (kind != access || kind == Access::Write);
            if self.lent.iter().any(holds_it) || history[element].iter().any(races) {
                return None;
            }
            if !history[element].contains(&(access, thread)) {
                history[element].push((access, thread));
            }
        }
        Some(())
    }

    pub fn load(&mut self, place: &Place, thread: usize, access: Access) -> Option<Vec<i128>> {
        self.touch(place, thread, access)?;
        let leaves = self.leaves(place.variable, thread);
        place.leaves.iter().map(|&leaf| Some(leaves[leaf]).filter(|&value| value != UNWRITTEN)).collect()
    }

    /// Gives what the place then holds.
    pub fn store(&mut self, place: &Place, thread: usize, access: Access, value: &[i128]) -> Option<Vec<i128>> {
        self.touch(place, thread, access)?;
        let types = &self.contents[place.variable].types;
        let stored: Vec<_> =
            place.leaves.iter().zip(value).map(|(&leaf, &it)| types[leaf].fit(it)).collect::<Option<_>>()?;
        let leaves = self.leaves(place.variable, thread);
        place.leaves.iter().zip(&stored).for_each(|(&leaf, &number)| leaves[leaf] = number);
        Some(stored)
    }

    /// Orders all accesses so far before all later ones.
    pub fn synchronize(&mut self, memory: Memory) {
        for (variable, contents) in self.program.variables.iter().zip(&mut self.contents) {
            if variable.storage.memory() == Some(memory) {
                contents.history.iter_mut().for_each(Vec::clear);
            }
        }
    }
}
