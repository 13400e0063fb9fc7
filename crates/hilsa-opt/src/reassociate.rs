//! Regroups floating-point products so that fewer lanes are multiplied, and less often.
//!
//! ```text
//! %a = mul %color, splat %shadow           %s = mul splat %shadow, splat %falloff
//! %b = mul %a, splat %falloff       =>     %b = mul %color, %s
//! ```
//!
//! A product of splats is one multiplication to a GPU. Among splats and among other vectors, constants come first, and
//! then what changes in the fewest loops. A dot product is scaled instead of its operand.
//! A product stays as written unless this saves work, and always if it is `precise` or of 16 bits, which overflow early.

use hilsa_core::op::{BinaryOp, MathOp};
use hilsa_core::{Number, Scalar, eval};
use hilsa_ir::{BlockId, Effect, Flags, Function, Inst, Location, Op, Pool, RegionKind, TypeId, Value};
use smallvec::SmallVec;

/// A longer product is regrouped in parts.
const MAX_FACTORS: usize = 12;

/// How many operations deep a factor is searched for what it depends on.
const MAX_DEPTH: u8 = 6;

/// How often a value changes.
type Rank = u16;
const CONSTANT: Rank = 0;
/// Each loop adds one.
const OUTSIDE_LOOPS: Rank = 1;

#[derive(Clone, Copy, Default)]
struct Facts {
    uses: u32,
    /// The block that lists it, if it is a product that may be regrouped.
    product_in: Option<BlockId>,
    /// That of the place where it is computed.
    rank: Rank,
    /// Whether it is such a product and an operand of another in its block, or has such an operand.
    feeds_product: bool,
    feeds_dot: bool,
    is_fed: bool,
    is_unused: bool,
}

/// What decides the cost of computing with a value. Cheaper ones sort first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    /// Whether its components may differ.
    is_vector: bool,
    rank: Rank,
}

impl Shape {
    fn join(self, other: Self) -> Self {
        Self { is_vector: self.is_vector || other.is_vector, rank: self.rank.max(other.rank) }
    }
}

#[derive(Clone, Copy)]
struct Factor {
    value: Value,
    shape: Shape,
    divides: bool,
}

type Factors = SmallVec<[Factor; 6]>;

pub(crate) fn regroup_products(pool: &mut Pool, function: &mut Function) {
    let (mut facts, mut blocks) = (vec![Facts::default(); function.insts.len()], Vec::new());
    survey(function, function.body, OUTSIDE_LOOPS, &mut facts, &mut blocks);
    let (insts, location) = Default::default();
    let mut pass = Reassociation { pool, function, facts, insts, location, here: OUTSIDE_LOOPS, has_unused: false };
    blocks.into_iter().for_each(|block| pass.block(block));
    if pass.has_unused {
        let Reassociation { function, facts, .. } = pass;
        for block in function.blocks.values_mut() {
            block.insts.retain(|value| !facts[value.index()].is_unused);
        }
    }
}

/// Fills in the facts, and lists the blocks in which one product feeds another.
fn survey(function: &Function, id: BlockId, rank: Rank, facts: &mut [Facts], blocks: &mut Vec<BlockId>) {
    let (block, mut has_chain) = (&function.blocks[id], false);
    for &value in &block.insts {
        let (inst, args) = (&function[value], function.args(value));
        args.iter().for_each(|arg| facts[arg.index()].uses += 1);
        facts[value.index()].rank = rank;
        if let Op::Region(region) = inst.op {
            let region = &function.regions[region];
            let inside = rank.saturating_add(matches!(region.kind, RegionKind::Loop { .. }).into());
            region.params().iter().for_each(|param| facts[param.index()].rank = inside);
            region.results.iter().for_each(|result| facts[result.index()].rank = rank);
            region.blocks().into_iter().for_each(|inner| survey(function, inner, inside, facts, blocks));
        } else if may_regroup(inst) {
            let is_dot = inst.op == Op::Math(MathOp::Dot);
            facts[value.index()].product_in = (!is_dot).then_some(id);
            for arg in args.iter().filter(|_| inst.op != Op::Math(MathOp::Normalize)) {
                let operand = &mut facts[arg.index()];
                if operand.product_in == Some(id) {
                    (operand.feeds_product, operand.feeds_dot) = (true, is_dot);
                    (facts[value.index()].is_fed, has_chain) = (true, true);
                }
            }
        }
    }
    block.exit.values.iter().for_each(|value| facts[value.index()].uses += 1);
    blocks.extend(has_chain.then_some(id));
}

struct Reassociation<'a> {
    pool: &'a mut Pool,
    function: &'a mut Function,
    /// By value, new ones included.
    facts: Vec<Facts>,
    /// The current block's new list.
    insts: Vec<Value>,
    /// Those of the instruction being looked at.
    location: Location,
    here: Rank,
    /// Whether an instruction has lost its last use.
    has_unused: bool,
}

fn may_regroup(inst: &Inst) -> bool {
    matches!(inst.op, Op::Binary(BinaryOp::Mul | BinaryOp::Div) | Op::Math(MathOp::Normalize | MathOp::Dot))
        && inst.ty.component() == Scalar::F32
        && !inst.flags.contains(Flags::PRECISE)
}

impl Reassociation<'_> {
    fn block(&mut self, id: BlockId) {
        let old = std::mem::take(&mut self.function.blocks[id].insts);
        self.insts = Vec::with_capacity(old.len() + 4);
        for value in old {
            let facts = self.facts[value.index()];
            if facts.is_fed || facts.feeds_product {
                (self.location, self.here) = (self.function[value].location, facts.rank);
                match self.function[value].op {
                    Op::Math(MathOp::Dot) => self.scale_dot(value),
                    Op::Math(_) if self.is_inner(value) => self.expand_normalize(value),
                    Op::Binary(_) if facts.is_fed && (!self.is_inner(value) || facts.feeds_dot) => self.regroup(value),
                    _ => {}
                }
            }
            self.insts.push(value);
        }
        self.function.blocks[id].insts = std::mem::take(&mut self.insts);
    }

    fn shape(&self, value: Value) -> Shape {
        Shape { is_vector: self.is_vector(value, MAX_DEPTH), rank: self.rank(value, MAX_DEPTH) }
    }

    fn is_vector(&self, value: Value, depth: u8) -> bool {
        let (Inst { op, ty, .. }, args) = (self.function[value], self.function.args(value));
        match op {
            _ if ty.is_scalar() => false,
            Op::Const(constant) => self.pool.uniform_number(constant).is_none(),
            Op::Construct => args.iter().any(|&arg| arg != args[0]) || !self.function[args[0]].ty.is_scalar(),
            Op::Shuffle(picks) => picks[..ty.lanes().into()].iter().any(|&pick| pick != picks[0]),
            Op::Unary(_)
            | Op::Binary(_)
            | Op::Convert
            | Op::Math(MathOp::Saturate | MathOp::Min | MathOp::Max | MathOp::Pow) => {
                depth == 0 || args.iter().any(|&arg| self.is_vector(arg, depth - 1))
            }
            _ => true,
        }
    }

    /// That of its place, unless its operands change less often.
    fn rank(&self, value: Value, depth: u8) -> Rank {
        if self.function.constant(value).is_some() {
            return CONSTANT;
        }
        let (own, mut rank) = (self.facts[value.index()].rank, OUTSIDE_LOOPS);
        if own > OUTSIDE_LOOPS && (depth == 0 || self.function.effect(self.pool, value) > Effect::ReadsConstant) {
            return own;
        }
        for &arg in self.function.args(value).iter().rev() {
            if rank < own {
                rank = rank.max(self.rank(arg, depth - 1));
            }
        }
        rank
    }

    /// Whether `value` is a product that only another product in its block uses.
    fn is_inner(&self, value: Value) -> bool {
        let facts = self.facts[value.index()];
        facts.uses == 1 && facts.feeds_product
    }

    /// Shows the vector and the splat that it is the product of.
    fn expand_normalize(&mut self, value: Value) {
        let (ty, vector) = (self.function[value].ty, self.function.args(value)[0]);
        if !ty.is_short_vector() {
            return;
        }
        let scalar = TypeId::scalar(ty.component());
        let squared = self.emit(Op::Math(MathOp::Dot), scalar, &[vector, vector]);
        let factor = self.emit(Op::Math(MathOp::Rsqrt), scalar, &[squared]);
        let splat = self.emit(Op::Construct, ty, &[factor; 4][..ty.lanes().into()]);
        self.replace(value, Op::Binary(BinaryOp::Mul), &[vector, splat]);
    }

    /// `dot(a * s, b)` as `dot(a, b) * s`.
    fn scale_dot(&mut self, dot: Value) {
        let (ty, mut scales) = (self.function[dot].ty, SmallVec::<[(Op, Value); 2]>::new());
        let operands = [0, 1].map(|position| {
            let operand = self.function.args(dot)[position];
            let (op @ Op::Binary(_), &[left, right]) = (self.function[operand].op, self.function.args(operand)) else {
                return operand;
            };
            let (vector, splat) = if op == Op::Binary(BinaryOp::Mul) && !self.shape(left).is_vector {
                (right, left)
            } else {
                (left, right)
            };
            if !self.is_inner(operand)
                || self.shape(splat).is_vector
                || self.shape(operand).rank < self.shape(self.function.args(dot)[1 - position]).rank
            {
                return operand;
            }
            scales.push((op, splat));
            vector
        });
        let Some((last_op, last)) = scales.pop() else { return };
        let mut result = self.emit(Op::Math(MathOp::Dot), ty, &operands);
        for (op, splat) in scales {
            let scale = self.first_lane(splat);
            result = self.emit(op, ty, &[result, scale]);
        }
        let scale = self.first_lane(last);
        self.replace(dot, last_op, &[result, scale]);
    }

    fn first_lane(&mut self, splat: Value) -> Value {
        let Inst { op, ty, .. } = self.function[splat];
        match op {
            _ if ty.is_scalar() => splat,
            Op::Construct => self.first_lane(self.function.args(splat)[0]),
            _ => match self.number(splat) {
                Some(number) => self.constant(number, 1),
                None => self.emit(Op::Extract(0), TypeId::scalar(ty.component()), &[splat]),
            },
        }
    }

    fn regroup(&mut self, root: Value) {
        if !self.function.args(root).iter().any(|&arg| self.is_inner(arg)) {
            return;
        }
        let (ty, here, mut factors) = (self.function[root].ty, self.here, Factors::new());
        let (_, written) = self.gather(root, false, &mut factors, 0);
        if factors.len() < 3 {
            return;
        }
        factors.sort_by_key(|factor| (factor.shape, factor.value));
        let mut by_rank = factors.clone();
        by_rank.sort_by_key(|factor| factor.shape.rank);
        let (splats, vectors) = factors.split_at(factors.partition_point(|factor| !factor.shape.is_vector));
        let (by_lanes, by_rank) = ([splats, vectors], [&by_rank[..], &[]]);
        let groups = std::cmp::min_by_key(by_lanes, by_rank, |&groups| total_cost(ty, groups, here));
        if total_cost(ty, groups, here) >= written || !self.constants_stay_normal(splats) {
            return;
        }
        let mut steps_left = factors.len() - 1;
        fold_groups(groups, |left, right| {
            let (left, right) = if left.divides { (right, left) } else { (left, right) };
            let op = if left.divides == right.divides { BinaryOp::Mul } else { BinaryOp::Div };
            let folded =
                self.number(left.value).zip(self.number(right.value)).and_then(|(a, b)| eval::binary(op, a, b));
            steps_left -= 1;
            let value = match folded {
                _ if steps_left == 0 => self.replace(root, Op::Binary(op), &[left.value, right.value]),
                Some(number) => self.constant(number, ty.lanes()),
                None => self.emit(Op::Binary(op), ty, &[left.value, right.value]),
            };
            Factor { value, shape: left.shape.join(right.shape), divides: left.divides }
        });
    }

    /// Lists a product's factors, and gives its shape and what it costs as written.
    fn gather(&self, product: Value, divides: bool, factors: &mut Factors, depth: usize) -> (Shape, u32) {
        let (Inst { op, ty, .. }, args) = (self.function[product], self.function.args(product));
        let is_quotient = op == Op::Binary(BinaryOp::Div);
        let [(left, left_cost), (right, right_cost)] =
            [(args[0], divides), (args[1], divides != is_quotient)].map(|(value, divides)| {
                let is_product = self.is_inner(value) && matches!(self.function[value].op, Op::Binary(_));
                if is_product && factors.len() + depth < MAX_FACTORS {
                    return self.gather(value, divides, factors, depth + 1);
                }
                let shape = self.shape(value);
                factors.push(Factor { value, shape, divides });
                (shape, 0)
            });
        let shape = left.join(right);
        (shape, left_cost + right_cost + step_cost(ty, shape, is_quotient.then_some(right), self.here))
    }

    /// Whether the constants can be joined without overflow, which the factors between them may be there to avoid.
    fn constants_stay_normal(&self, factors: &[Factor]) -> bool {
        let mut product = 1.0;
        factors.iter().filter_map(|factor| Some((self.number(factor.value)?.to_f64() as f32, factor.divides))).all(
            |(by, divides)| {
                product = if divides { product / by } else { product * by };
                product.is_normal()
            },
        )
    }

    fn number(&self, value: Value) -> Option<Number> {
        self.pool.uniform_number(self.function.constant(value)?)
    }

    fn constant(&mut self, number: Number, lanes: u16) -> Value {
        let constant = self.pool.splat(number, lanes);
        self.facts.push(Facts::default());
        self.function.create(Op::Const(constant), self.pool.constant_type(constant), Location::default(), &[])
    }

    fn emit(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let value = self.function.create(op, ty, self.location, args);
        args.iter().for_each(|arg| self.facts[arg.index()].uses += 1);
        self.facts.push(Facts { rank: self.here, ..Facts::default() });
        self.insts.push(value);
        value
    }

    fn replace(&mut self, value: Value, op: Op, args: &[Value]) -> Value {
        args.iter().for_each(|arg| self.facts[arg.index()].uses += 1);
        let mut released = SmallVec::<[Value; 8]>::from_slice(self.function.args(value));
        while let Some(arg) = released.pop() {
            self.facts[arg.index()].uses -= 1;
            if self.facts[arg.index()].uses == 0 {
                (self.facts[arg.index()].is_unused, self.has_unused) = (true, true);
                released.extend_from_slice(self.function.args(arg));
            }
        }
        self.function.insts[value].op = op;
        self.function.set_args(value, args);
        value
    }
}

/// Joins the factors of each group in order, and then the groups.
fn fold_groups(groups: [&[Factor]; 2], mut join: impl FnMut(Factor, Factor) -> Factor) {
    if let [Some(splat), Some(vector)] = groups.map(|group| group.iter().copied().reduce(&mut join)) {
        join(vector, splat);
    }
}

fn total_cost(ty: TypeId, groups: [&[Factor]; 2], here: Rank) -> u32 {
    let mut cost = 0;
    fold_groups(groups, |left, right| {
        let divisor = [left, right].into_iter().find(|factor| factor.divides && left.divides != right.divides);
        let shape = left.shape.join(right.shape);
        cost += step_cost(ty, shape, divisor.map(|factor| factor.shape), here);
        Factor { shape, divides: left.divides && right.divides, ..left }
    });
    cost
}

/// The work of one multiplication or division, where less counts for what can leave a loop.
fn step_cost(ty: TypeId, result: Shape, divisor: Option<Shape>, here: Rank) -> u32 {
    let cost = |shape: Shape| {
        let lanes = if shape.is_vector { ty.lanes().into() } else { 1 };
        lanes
            * match shape.rank {
                CONSTANT => 0,
                rank if rank < here => 1,
                _ => 4,
            }
    };
    cost(result) + divisor.map_or(0, cost)
}
