//! Exits that may not cross a region, here a loop, are relayed one region at a time.

use expect_test::{Expect, expect};
use hilsa_core::op::BinaryOp;
use hilsa_core::{Number, Span};
use hilsa_ir::{Builder, Function, Hint, Pool, RegionId, RegionKind, TypeId, Value};

/// The function takes two conditions and a number, and `body` builds the content of a scope that yields its result.
fn check(body: impl FnOnce(&mut Builder, RegionId, [Value; 3]), expected: Expect) {
    let mut pool = Pool::default();
    let params = vec![TypeId::BOOL, TypeId::BOOL, TypeId::U32];
    let mut b = Builder::new(&mut pool, Function::new("f", Span::NONE, params, TypeId::U32));
    let params = [0, 1, 2].map(|index| b.param(index));
    let scope = b.begin_scope();
    body(&mut b, scope, params);
    b.break_(scope, &[params[2]]);
    let result = b.end()[0];
    b.return_(Some(result));
    let mut function = b.finish();
    hilsa_opt::relay_exits(&mut pool, &mut function, &|function, region, _| {
        !matches!(function.regions[region].kind, RegionKind::Loop { .. })
    });
    expected.assert_eq(&function.text(&pool));
}

fn break_if(b: &mut Builder, condition: Value, region: RegionId, values: &[Value]) {
    b.begin_if(condition, Hint::None);
    b.break_(region, values);
    b.end();
}

#[test]
fn a_break_through_a_loop_gets_a_flag() {
    let body = |b: &mut Builder, scope, [found, done, start]: [Value; 3]| {
        let (the_loop, index) = b.begin_loop(Hint::None, &[start]);
        break_if(b, done, the_loop, &[]);
        break_if(b, found, scope, &index);
        let next = b.binary_int(BinaryOp::Add, index[0], 1);
        b.continue_(the_loop, &[next]);
        b.end();
    };
    check(
        body,
        expect![[r#"
        f(bool, bool, u32) -> u32 {
          %0: u32 = scope @0 {
            %1: u32, %2: bool = loop @1 (%3: u32 = param.2) {
              if @2 param.1 {
                break @1 undef, false
              } else {
                break @2
              }
              if @3 param.0 {
                break @1 %3, true
              } else {
                break @3
              }
              %4: u32 = add %3, 1u32
              continue @1 %4
            }
            if @4 %2 {
              break @0 %1
            } else {
              break @4
            }
            break @0 param.2
          }
          return %0
        }
    "#]],
    );
}

#[test]
fn an_exit_that_may_cross_stays_as_it_is() {
    let body = |b: &mut Builder, _, [skips, done, selector]: [Value; 3]| {
        let (the_loop, _) = b.begin_loop(Hint::None, &[]);
        let iteration = b.begin_scope();
        b.begin_switch(selector, Hint::None);
        b.begin_case(&[Number::u32(1)]);
        break_if(b, skips, iteration, &[]);
        b.end();
        break_if(b, done, the_loop, &[]);
        b.end();
        b.end();
    };
    check(
        body,
        expect![[r#"
        f(bool, bool, u32) -> u32 {
          loop @0 () {
            scope @1 {
              switch @2 param.2 {
              case 1:
                if @3 param.0 {
                  break @1
                } else {
                  break @3
                }
                break @2
              default:
                break @2
              }
              if @4 param.1 {
                break @0
              } else {
                break @4
              }
              break @1
            }
            continue @0
          }
          return param.2
        }
    "#]],
    );
}
