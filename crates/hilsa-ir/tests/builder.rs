//! What the builder makes of the code that it is given.

use expect_test::{Expect, expect};
use hilsa_core::op::{BinaryOp, CompareOp, MathOp, WaveOp};
use hilsa_core::{Scalar, Span};
use hilsa_ir::{Builder, Flags, Function, Hint, Inst, Op, Pool, TypeId, Value, verify};

const FLOAT4: TypeId = TypeId::vector(Scalar::F32, 4);

fn build(params: &[TypeId], body: impl FnOnce(&mut Builder, &[Value]) -> Value) -> (Pool, Function) {
    let mut pool = Pool::default();
    let mut b = Builder::new(&mut pool, Function::new("f", Span::NONE, params.to_vec(), TypeId::VOID));
    let params: Vec<_> = (0..params.len() as u32).map(|index| b.param(index)).collect();
    let result = body(&mut b, &params);
    b.function.result = b.type_of(result);
    b.return_(Some(result));
    let function = b.finish();
    (pool, function)
}

fn check(params: &[TypeId], body: impl FnOnce(&mut Builder, &[Value]) -> Value, expected: Expect) {
    let (pool, function) = build(params, body);
    assert_eq!(verify(&pool, &function), Ok(()));
    expected.assert_eq(&function.text(&pool));
}

#[test]
fn an_instruction_stays_small() {
    assert_eq!(size_of::<Inst>(), 40);
}

#[test]
fn equal_expressions_are_one() {
    let body = |b: &mut Builder, x: &[Value]| {
        let (first, second) = (b.binary(BinaryOp::Mul, x[0], x[1]), b.binary(BinaryOp::Mul, x[1], x[0]));
        b.binary(BinaryOp::Sub, first, second)
    };
    check(
        &[TypeId::U32; 2],
        body,
        expect![[r#"
        f(u32, u32) -> u32 {
          %0: u32 = mul param.0, param.1
          return 0u32
        }
    "#]],
    );
}

#[test]
fn only_fast_math_drops_an_added_zero() {
    for (fast_math, flags, is_dropped) in
        [(false, Flags::empty(), false), (true, Flags::empty(), true), (true, Flags::PRECISE, false)]
    {
        build(&[TypeId::F32], |b, x| {
            (b.fast_math, b.flags) = (fast_math, flags);
            let sum = b.binary_int(BinaryOp::Add, x[0], 0);
            assert_eq!(sum == x[0], is_dropped);
            sum
        });
    }
}

#[test]
fn components_are_traced_to_their_vectors() {
    let body = |b: &mut Builder, x: &[Value]| {
        let (back, one) = (b.swizzle(x[0], &[3, 2, 1]), b.float(TypeId::F32, 1.0));
        let forth = b.swizzle(back, &[2, 1]);
        b.vector(&[forth, one])
    };
    check(
        &[FLOAT4],
        body,
        expect![[r#"
        f(f32x4) -> f32x3 {
          %0: f32x3 = shuffle.3.2.1 param.0
          %1: f32x2 = shuffle.1.2 param.0
          %2: f32x3 = shuffle.1.2.6 param.0, {1.0f32, 1.0f32, 1.0f32}
          return %2
        }
    "#]],
    );
}

#[test]
fn composite_functions_fold() {
    let body = |b: &mut Builder, _: &[Value]| {
        let [x, y] = [[1, 0, 0], [0, 2, 0]].map(|lanes| {
            let lanes = lanes.map(|lane| b.int(TypeId::F32, lane));
            b.vector(&lanes)
        });
        let normal = b.math(MathOp::Cross, &[x, y]);
        b.math(MathOp::Normalize, &[normal])
    };
    check(
        &[],
        body,
        expect![[r#"
        f() -> f32x3 {
          return {0.0f32, 0.0f32, 1.0f32}
        }
    "#]],
    );
}

#[test]
fn a_short_if_is_a_select_unless_it_asks_to_branch() {
    let with = |hint| {
        move |b: &mut Builder, x: &[Value]| {
            let is_less = b.compare(CompareOp::Lt, x[0], x[1]);
            let choice = b.begin_if(is_less, hint);
            let sum = b.binary(BinaryOp::Add, x[0], x[1]);
            b.break_(choice, &[sum, x[0]]);
            b.begin_otherwise();
            b.break_(choice, &[x[1], x[0]]);
            let results = b.end();
            b.binary(BinaryOp::Mul, results[0], results[1])
        }
    };
    check(
        &[TypeId::F32; 2],
        with(Hint::None),
        expect![[r#"
        f(f32, f32) -> f32 {
          %0: bool = lt param.0, param.1
          %1: f32 = add param.0, param.1
          %2: f32 = select %0, %1, param.1
          %3: f32 = mul param.0, %2
          return %3
        }
    "#]],
    );
    check(
        &[TypeId::F32; 2],
        with(Hint::Branch),
        expect![[r#"
        f(f32, f32) -> f32 {
          %0: bool = lt param.0, param.1
          %1: f32 = if @0 [branch] %0 {
            %2: f32 = add param.0, param.1
            break @0 %2
          } else {
            break @0 param.1
          }
          %3: f32 = mul param.0, %1
          return %3
        }
    "#]],
    );
}

#[test]
fn a_wave_operation_is_not_merged_across_an_exit() {
    let body = |b: &mut Builder, x: &[Value]| {
        let before = b.emit(Op::Wave(WaveOp::ReadLaneFirst), TypeId::U32, &[x[0]]);
        b.begin_if(x[1], Hint::None);
        b.return_(Some(before));
        b.end();
        b.emit(Op::Wave(WaveOp::ReadLaneFirst), TypeId::U32, &[x[0]])
    };
    check(
        &[TypeId::U32, TypeId::BOOL],
        body,
        expect![[r#"
        f(u32, bool) -> u32 {
          %0: u32 = wave.readlanefirst param.0
          if @0 param.1 {
            return %0
          } else {
            break @0
          }
          %1: u32 = wave.readlanefirst param.0
          return %1
        }
    "#]],
    );
}

#[test]
fn a_store_is_not_forwarded_into_a_loop() {
    let body = |b: &mut Builder, x: &[Value]| {
        let variable = b.local(TypeId::U32);
        b.store(variable, x[0]);
        assert_eq!(b.load(variable), x[0]);
        let (the_loop, _) = b.begin_loop(Hint::None, &[]);
        let current = b.load(variable);
        let halved = b.binary_int(BinaryOp::Div, current, 2);
        b.store(variable, halved);
        b.begin_if(x[1], Hint::None);
        b.break_(the_loop, &[]);
        b.end();
        b.end();
        b.load(variable)
    };
    check(
        &[TypeId::U32, TypeId::BOOL],
        body,
        expect![[r#"
        f(u32, bool) -> u32 {
          %0: &local u32 = local
          store %0, param.0
          loop @0 () {
            %1: u32 = load %0
            %2: u32 = shr %1, 1u32
            store %0, %2
            if @1 param.1 {
              break @0
            } else {
              break @1
            }
            continue @0
          }
          %3: u32 = load %0
          return %3
        }
    "#]],
    );
}

#[test]
fn the_verifier_sees_a_value_escape_its_region() {
    let (pool, function) = build(&[TypeId::U32, TypeId::BOOL], |b, x| {
        b.begin_if(x[1], Hint::None);
        let inner = b.emit(Op::Wave(WaveOp::ReadLaneFirst), TypeId::U32, &[x[0]]);
        b.end();
        inner
    });
    assert!(verify(&pool, &function).unwrap_err().reason.ends_with("is used where it is not visible"));
}
