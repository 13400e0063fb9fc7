//! Copies a loop in another shape: with iterations peeled off, or with its test moved to the end.

use rustc_hash::FxHashSet;

use super::{Rewrite, Rewriter};
use crate::{Effect, Hint, Op, RegionKind, Value, Values};

impl<'f> Rewriter<'f, '_> {
    /// Copies a loop's body `count` times in a row. Whatever iterations may remain after that stay a loop.
    #[inline(never)]
    pub fn peel_loop(&mut self, pass: &mut impl Rewrite<'f>, value: Value, count: u32) {
        let Op::Region(id) = self.old[value].op else { panic!("not a region") };
        let RegionKind::Loop { params, body } = &self.old.regions[id].kind else { panic!("not a loop") };
        let (widths, mut current) = (self.widths(self.old.args(value)), self.args(value));
        pass.carried(id, &mut current);
        let whole = self.b.begin_scope();
        self.redirect(id, whole);
        let start = self.current_state();
        for iteration in 0..=count {
            if !self.b.is_reachable() {
                break;
            }
            if iteration < count {
                self.target(id).iteration = Some(self.b.begin_scope());
            } else {
                let rest;
                (rest, current) = self.b.begin_loop(Hint::None, &current);
                let target = self.target(id);
                (target.new, target.iteration) = (rest, None);
            }
            self.repeat_states(start, &self.old.blocks[*body].insts);
            self.define_merged(pass, id, params, &widths, &current);
            self.copy_block(pass, *body);
            current = self.b.end();
        }
        if self.b.is_reachable() {
            self.b.break_(whole, &current);
        }
        self.end(pass, id);
    }

    /// Copies a loop whose first `header_length` instructions are to stand before it, and again at its end. They must
    /// make no variable or ray query.
    ///
    /// ```text
    /// loop (%i = 0) {                       scope {
    ///   if %i >= %n { break }                 if 0 >= %n { break }
    ///   ...                          =>       loop (%i = 0) { ...; if %i + 1 >= %n { break }; continue %i + 1 }
    ///   continue %i + 1                     }
    /// }
    /// ```
    #[inline(never)]
    pub fn rotate_loop(&mut self, pass: &mut impl Rewrite<'f>, value: Value, header_length: usize) {
        let old = self.old;
        let Op::Region(id) = old[value].op else { panic!("not a region") };
        let RegionKind::Loop { params, body } = &old.regions[id].kind else { panic!("not a loop") };
        let (header, rest) = old.blocks[*body].insts.split_at(header_length);
        let (widths, mut first) = (self.widths(old.args(value)), self.args(value));
        pass.carried(id, &mut first);
        let whole = self.b.begin_scope();
        self.redirect(id, whole);
        self.define_merged(pass, id, params, &widths, &first);
        let start = self.current_state();
        self.copy_insts(pass, header);
        if self.b.is_reachable() {
            let (carried, recomputed) = self.divide_header(params, header);
            let state = |cx: &Self, pass: &mut _| {
                let mut values = cx.all(&carried);
                Rewrite::carried(pass, id, &mut values);
                values
            };
            let (new, current) = self.b.begin_loop(old.regions[id].hint, &state(self, pass));
            self.define_merged(pass, id, &carried, &self.widths(&carried), &current);
            self.repeat_states(start, &[]);
            self.copy_insts(pass, &recomputed);
            let iteration = self.b.begin_scope();
            let target = self.target(id);
            (target.new, target.iteration) = (new, Some(iteration));
            self.copy_insts(pass, rest);
            self.copy_exit(pass, &old.blocks[*body].exit);
            let next = self.b.end();
            if self.b.is_reachable() {
                self.define_merged(pass, id, params, &widths, &next);
                self.repeat_states(start, header);
                self.copy_insts(pass, header);
            }
            if self.b.is_reachable() {
                self.b.continue_(new, &state(self, pass));
            }
            self.b.location = self.location_of(value);
            let results = self.b.end();
            self.b.break_(whole, &results);
        }
        self.end(pass, id);
    }

    /// How the body of a rotated loop gets the values of its header, which has been copied once: those that become
    /// parameters, and those to compute again. The latter are invariants, which the builder finds before the loop,
    /// and pointers and handles, which cannot be parameters.
    fn divide_header(&self, params: &[Value], header: &[Value]) -> (Values, Values) {
        let (mut carried, mut recomputed) = (Values::from_slice(params), Values::new());
        let mut varying: FxHashSet<Value> = params.iter().copied().collect();
        for &value in header {
            if let Op::Region(region) = self.old[value].op {
                carried.extend_from_slice(&self.old.regions[region].results);
                varying.extend(&self.old.regions[region].results);
                continue;
            }
            let is_repeatable = self.old.effect(self.b.pool, value) <= Effect::ReadsConstant;
            let varies = !is_repeatable || self.old.args(value).iter().any(|arg| varying.contains(arg));
            let is_numeric = |new: &[Value]| new.iter().all(|&it| self.b.type_of(it).numeric().is_some());
            varying.extend(varies.then_some(value));
            if varies && self.lookup(value).is_some_and(is_numeric) {
                carried.push(value);
            } else if is_repeatable {
                recomputed.push(value);
            }
        }
        (carried, recomputed)
    }
}
