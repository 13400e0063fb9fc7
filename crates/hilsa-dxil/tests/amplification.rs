//! Small modules that stand for endless ones, which no change of a few bytes makes and so no fuzzer finds.

use hilsa_bitcode::{Module, Type};
use hilsa_dxil::reflection::Reflection;
use hilsa_dxil::{Container, ReadError};

/// A pixel shader whose inputs are `count` times one element of `count` rows.
fn shader(count: usize) -> Module {
    let mut module = Module::new("dxil-ms-dx", "e");
    let (zero, name) = (module.md_i32(0), module.md_string("UV"));
    let rows = module.md_node(vec![zero; count]);
    let element = module.md_node([zero, name, zero, zero, rows]);
    let inputs = module.md_node(vec![element; count]);
    let signatures = module.md_node([inputs]);
    let entry = module.md_node([zero, name, signatures]);
    module.name_metadata("dx.entryPoints", &[entry]);
    module
}

fn read<T>(module: &Module, read: fn(&Container) -> Result<T, ReadError>) -> Result<(), ReadError> {
    let bitcode = module.to_bitcode();
    let header = [0x60, 0, u32::from_le_bytes(*b"DXIL"), 0x100, 16, bitcode.len() as u32];
    read(&Container::parse_loose(&[header.map(u32::to_le_bytes).as_flattened(), &bitcode].concat())?).map(drop)
}

#[test]
fn reflection_refuses_metadata_that_multiplies() {
    assert_eq!(read(&shader(10), Reflection::of), Ok(()));
    assert_eq!(read(&shader(20_000), Reflection::of), Err(ReadError::Invalid));
}

#[test]
fn a_listing_refuses_a_type_that_doubles_at_each_level() {
    let list = |levels| {
        let mut module = shader(1);
        let word = module.int_type(32);
        let deep = (0..levels).fold(word, |inner, _| module.ty(Type::Struct("".into(), [inner, inner].into())));
        module.struct_type("deep", &[deep]);
        read(&module, |container| container.listing())
    };
    assert_eq!([list(4), list(100)], [Ok(()), Err(ReadError::Invalid)]);
}
