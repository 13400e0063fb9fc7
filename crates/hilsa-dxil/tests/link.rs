//! Links modules that are built by hand, with forms that LLVM allows but that no shader is known to give.

use hilsa_bitcode::{BinaryOp, Body, Module, Opcode, Predicate, Type, Value};
use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Majorness, ShaderModel, Target};
use hilsa_dxil::{Library, LinkOptions, Linked};

/// Links a library whose only function has this body, and gives an `i32`.
fn link(mut module: Module, body: Body) -> Result<Linked, String> {
    const LIBRARY_6_3: u32 = 6 << 16 | 0x63;
    let word = module.int_type(32);
    let function = module.declare("f", word, &[], &[]);
    module.define(function, body);
    let (bitcode, tag) = (module.to_bitcode(), |tag: &[u8; 4]| u32::from_le_bytes(*tag));
    let length = bitcode.len() as u32;
    let container = [tag(b"DXBC"), 0, 0, 0, 0, 1, 68 + length, 1, 36, tag(b"DXIL"), 24 + length];
    let program = [LIBRARY_6_3, 6 + length / 4, tag(b"DXIL"), 0x103, 16, length];
    let bytes: Vec<_> = container.into_iter().chain(program).flat_map(u32::to_le_bytes).chain(bitcode).collect();

    let (version, majorness) = (LanguageVersion::V2021, Majorness::Column);
    let dialect =
        Dialect { target: Target::Dxil, stage: None, model: ShaderModel(3), version, native_16bit: false, majorness };
    let options = LinkOptions { dialect, entry: "", exports: &[], export_shaders_only: false };
    let mut diagnostics = Diagnostics::new(Default::default(), version);
    let linked = hilsa_dxil::link(&[&Library::parse("a", &bytes).unwrap()], options, &mut diagnostics);
    linked.map_err(|_| diagnostics.into_vec().remove(0).message)
}

/// ```c
/// int a[] = { 10, 20, 30, 40 }, *p = a, sum = 0;
/// for (int i = 0; sum += *p, ++i < 3; ) p++;
/// return sum + *(sum == 60 ? p : a);
/// ```
#[test]
fn a_pointer_may_step_through_an_array_and_be_selected() {
    let (mut module, mut body) = (Module::new("dxil-ms-dx", "e"), Body::default());
    let (void, boolean, word) = (module.ty(Type::Void), module.int_type(1), module.int_type(32));
    let array = module.ty(Type::Array(word, 4));
    let [to_array, to_word] = [array, word].map(|ty| module.ty(Type::Pointer(ty, 0)));
    let [zero, one, three, sixty] = [0, 1, 3, 60].map(|number| module.i32(number));
    let (add, address) = (Opcode::Binary { op: BinaryOp::Add, fast: false }, Opcode::Address { in_bounds: true });
    let (load, equal) = (Opcode::Load { alignment: 4 }, Opcode::Compare { predicate: Predicate::Eq, fast: false });
    let [start, again, end] = [(); 3].map(|()| body.new_label());

    body.place(start);
    let variable = body.push(Opcode::Alloca { alignment: 4 }, to_array, &[one]);
    let elements = [0, 1, 2, 3].map(|index| {
        let element = body.push(address, to_word, &[variable, zero, module.i32(index)]);
        body.push(Opcode::Store { alignment: 4 }, void, &[element, module.i32(10 * index + 10)]);
        element
    });
    body.push(Opcode::Branch, void, &[Value::Label(again)]);

    body.place(again);
    let phis @ [pointer, sum, count] = [to_word, word, word].map(|ty| body.push(Opcode::Phi, ty, &[]));
    let loaded = body.push(load, word, &[pointer]);
    let next @ [_, sum, count] = [
        body.push(address, to_word, &[pointer, one]),
        body.push(add, word, &[sum, loaded]),
        body.push(add, word, &[count, one]),
    ];
    for ((phi, first), next) in phis.into_iter().zip([elements[0], zero, zero]).zip(next) {
        let Value::Inst(phi) = phi else { unreachable!() };
        body.set_operands(phi, &[first, Value::Label(start), next, Value::Label(again)]);
    }
    let is_done = body.push(equal, boolean, &[count, three]);
    body.push(Opcode::Branch, void, &[is_done, Value::Label(end), Value::Label(again)]);

    body.place(end);
    let is_sixty = body.push(equal, boolean, &[sum, sixty]);
    let chosen = body.push(Opcode::Select, to_word, &[is_sixty, pointer, elements[0]]);
    let loaded = body.push(load, word, &[chosen]);
    let result = body.push(add, word, &[sum, loaded]);
    body.push(Opcode::Return, void, &[result]);

    let mut module = link(module, body).unwrap().module;
    let mut diagnostics = Diagnostics::new(Default::default(), LanguageVersion::V2021);
    hilsa_opt::optimize(&mut module, &hilsa_opt::Options::default(), &mut diagnostics).unwrap();
    let function = &module.functions[module.exports[0].function];
    let returned = function.number(&module.pool, function.blocks[function.body].exit.values[0]);
    assert_eq!(returned.map(|number| number.bits()), Some(90), "{module}");
}

#[test]
fn a_loop_with_two_entrances_is_refused() {
    let (mut module, mut body) = (Module::new("dxil-ms-dx", "e"), Body::default());
    let (void, condition) = (module.ty(Type::Void), module.int(1, 1));
    let labels = [(); 3].map(|()| body.new_label());
    let [_, left, right] = labels.map(Value::Label);
    for (label, operands) in labels.into_iter().zip([&[condition, left, right][..], &[right], &[left]]) {
        body.place(label);
        body.push(Opcode::Branch, void, operands);
    }
    assert_eq!(link(module, body).unwrap_err(), "`f` in `a` has a loop with several entrances, which cannot be linked");
}
