//! A small module, as text and as bitcode.

use expect_test::expect;
use hilsa_bitcode::{Attribute, BinaryOp, Body, Constant, Global, Module, Opcode, Predicate, Type, Value};

/// A loop that doubles a variable, so that there is a phi that uses a later value.
fn doubling() -> Module {
    let mut module = Module::new("test", "e");
    let [void, bit, float] = [Type::Void, Type::Int(1), Type::Float].map(|ty| module.ty(ty));
    let tenth = module.constant(float, Constant::Bits(0.1f32.to_bits().into()));
    let eight = module.constant(float, Constant::Bits(8f32.to_bits().into()));
    let total = module.add_global(Global {
        name: "\u{1}odd name".into(),
        content: float,
        address_space: 3,
        is_constant: false,
        is_internal: true,
        initializer: Some(tenth),
        alignment: 4,
    });
    let function =
        module.declare("double", void, &[float], &[Attribute::NoUnwind, Attribute::Text("key".into(), "value".into())]);

    let mut body = Body::default();
    let [entry, header, done] = [(); 3].map(|()| body.new_label());
    body.place(entry);
    body.push(Opcode::Branch, void, &[Value::Label(header)]);
    body.place(header);
    let phi = body.next_id();
    let current = body.push(Opcode::Phi, float, &[]);
    let next = body.push(Opcode::Binary { op: BinaryOp::Add, fast: true }, float, &[current, current]);
    body.set_operands(phi, &[Value::Param(0), Value::Label(entry), next, Value::Label(header)]);
    let more = body.push(Opcode::Compare { predicate: Predicate::Olt, fast: false }, bit, &[next, eight]);
    body.push(Opcode::Branch, void, &[more, Value::Label(header), Value::Label(done)]);
    let hint = module.md_i32s(&[u32::MAX]);
    body.attach(module.md_kind("llvm.loop"), module.md_unique(&[hint]));
    body.place(done);
    body.push(Opcode::Store { alignment: 4 }, void, &[total, next]);
    body.push(Opcode::Return, void, &[]);
    module.define(function, body);
    module
}

#[test]
fn prints_as_llvm_assembly() {
    expect![[r#"
        target datalayout = "e"
        target triple = "test"

        @"\01odd name" = internal addrspace(3) global float 0x3FB99999A0000000, align 4

        define void @double(float %arg0) #0 {
        block0:
          br label %block1

        block1:
          %0 = phi float [ %arg0, %block0 ], [ %1, %block1 ]
          %1 = fadd fast float %0, %0
          %2 = fcmp olt float %1, 8.000000e+00
          br i1 %2, label %block1, label %block2, !llvm.loop !1

        block2:
          store float %1, float addrspace(3)* @"\01odd name", align 4
          ret void
        }

        attributes #0 = { nounwind "key"="value" }
        !0 = !{i32 -1}
        !1 = distinct !{!1, !0}
    "#]]
    .assert_eq(&doubling().to_string());
}

#[test]
fn the_module_block_spans_the_whole_file() {
    let bitcode = doubling().to_bitcode();
    let length = u32::from_le_bytes(bitcode[8..12].try_into().unwrap());
    assert_eq!(12 + 4 * length as usize, bitcode.len());
}

#[test]
fn equal_constants_and_nodes_are_one_but_unique_nodes_are_not() {
    let mut module = Module::new("test", "e");
    assert_eq!(module.int(8, u64::MAX), module.int(8, 255));
    let text = module.md_string("text");
    assert_eq!(module.md_node([text]), module.md_node([text]));
    assert_ne!(module.md_unique(&[text]), module.md_unique(&[text]));
}
