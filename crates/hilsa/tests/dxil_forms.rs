//! Programs that read DXIL with a parser of their own were only ever tested on DXC's output. So over all shader tests,
//! hilsa may use no block, record or form of instruction that DXC does not.

use std::collections::BTreeMap;
use std::path::{self, Path};
use std::thread;

use hilsa_dxil::Container;
use hilsa_testkit::{Compiler, Kind, Result, Test};
use llvm_bitcode::Bitcode;
use llvm_bitcode::bitcode::BitcodeElement;

/// Each form with the first test that has it.
type Forms<'t> = BTreeMap<String, &'t Path>;

fn modules(bytes: &[u8]) -> Vec<&[u8]> {
    let container = Container::parse(bytes).unwrap();
    let tags = container.parts().iter().map(|(tag, _)| tag).filter(|tag| Container::holds_program(tag));
    tags.map(|tag| container.program(tag).unwrap().1).collect()
}

fn records(elements: &[BitcodeElement], blocks: &str, found: &mut impl FnMut(String)) {
    for element in elements {
        match element {
            BitcodeElement::Block(block) => records(&block.elements, &format!("{blocks} {}", block.id), found),
            BitcodeElement::Record(record) => found(format!("record {} in the blocks{blocks}", record.id)),
        }
    }
}

/// An opcode with the keywords that choose another record or operand, as in `getelementptr inbounds`.
fn instruction(line: &str) -> Option<String> {
    let code = line.strip_prefix("  ").filter(|code| !code.starts_with([' ', ']']))?;
    let mut words = code.split_once(" = ").map_or(code, |(_, operation)| operation).split([' ', ',']);
    let opcode = words.next()?.to_owned();
    let keywords = words.take_while(|word| ["inbounds", "fast", "volatile", "atomic", "call"].contains(word));
    Some(keywords.fold(opcode, |form, keyword| form + " " + keyword))
}

fn forms<'t>(tests: &'t [Test], compiler: Compiler) -> Result<Forms<'t>> {
    let mut forms = Forms::new();
    for (test, arguments) in tests.iter().flat_map(|test| ["", "-Od -Zi -Qembed_debug"].map(|it| (test, it))) {
        let mut found = |form| _ = forms.entry(form).or_insert(&test.path);
        for (container, text) in test.containers(compiler, arguments)? {
            for module in modules(&container) {
                match (Bitcode::new(module), compiler) {
                    // The reader knows no field of zero bits, which a few of DXC's modules have.
                    (Err(_), Compiler::Dxc) => {}
                    (read, _) => records(&read?.elements, "", &mut found),
                }
            }
            text.lines().filter_map(instruction).for_each(&mut found);
        }
    }
    Ok(forms)
}

#[test]
fn hilsa_writes_only_what_dxc_writes() -> Result {
    let mut tests = Test::find_all(&path::absolute("tests")?)?;
    tests.retain(|test| matches!(test.kind, Kind::Execute | Kind::Compile));
    let (ours, theirs) = thread::scope(|scope| {
        let theirs = scope.spawn(|| forms(&tests, Compiler::Dxc));
        (forms(&tests, Compiler::Program(Path::new(env!("CARGO_BIN_EXE_hilsa")))), theirs.join().unwrap())
    });
    let (mut ours, theirs) = (ours?, theirs?);
    assert!(ours.contains_key("phi") && ours.contains_key("record 22 in the blocks 8 11"), "too little was compiled");
    ours.retain(|form, _| !theirs.contains_key(form));
    assert!(ours.is_empty(), "DXC never writes these: {ours:#?}");
    Ok(())
}
