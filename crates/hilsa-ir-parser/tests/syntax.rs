//! Every form of the text, and what is said of bad text.

use hilsa_ir::verify_module;
use hilsa_ir_parser::parse;

const FORMS: &str = include_str!("forms.ir");

#[test]
fn every_form_prints_as_it_was_written() {
    let module = parse(FORMS).unwrap();
    assert_eq!(verify_module(&module), Ok(()));
    assert_eq!(module.to_string(), FORMS);
}

#[test]
fn a_mistake_is_named_and_placed() {
    let cases = [
        ("%x: u32 = frobnicate 1u32", "2:11: expected an operation, found `frobnicate`"),
        ("%x: u32 = const.0", "2:11: expected an operation, found `const.0`"),
        ("%x: u32x1025 = neg 1u32", "2:5: expected a type, found `u32x1025`"),
        ("%x: Light = local", "2:5: the struct `Light` is not declared"),
        ("%x: u32 = neg %y", "2:15: `%y` is not defined"),
        ("%x: u16 = neg 65536u16", "2:15: expected a value, found `65536u16`"),
        ("%x: u32 = neg param.1", "2:15: the function has no `param.1`"),
        ("%x: u32 = neg undef", "2:20: expected `:`, found the end of the line"),
        ("%x: u32x2 = neg {1u32, 1i32}", "2:17: these are not the parts of a `u32x2`"),
        ("%x: u32 = neg 1u32\n%x: u32 = neg 2u32", "3:1: this value is defined twice"),
        ("%x: u32, %y: u32 = neg 1u32", "2:10: only a region has several results"),
        ("break @out", "2:7: `@out` is not defined"),
        ("scope @0 {\n}", "3:1: expected an exit to end the block, found `}`"),
        ("call.4", "2:1: `fn#4` is not defined"),
        ("foreign.0", "2:1: expected a foreign form that is declared, found `foreign.0`"),
        ("printf \"open", "2:8: this string has no end or a bad escape"),
        ("store ?", "2:7: unexpected character `?`"),
    ];
    for (body, expected) in cases {
        let error = parse(&format!("fn#0 f(u32) -> void {{\n{body}\nreturn\n}}")).unwrap_err();
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn damaged_text_panics_neither_the_parser_nor_the_verifier() {
    let words: Vec<_> = FORMS.split_inclusive([' ', '\n']).collect();
    let mut refused = 0;
    for position in 0..words.len() {
        let (before, after) = (words[..position].concat(), words[position + 1..].concat());
        let others = ["", "é ", "%0 ", "u32 ", "void ", "&local u32 ", "{ ", "4294967296 ", "select ", "access "];
        for text in others.map(|other| format!("{before}{other}{after}")).iter().chain([&before]) {
            refused += usize::from(!parse(text).is_ok_and(|module| verify_module(&module).is_ok()));
        }
    }
    assert!(refused > 9 * words.len());
}

#[test]
fn deep_nesting_is_refused() {
    let types = format!("global $g: private {}", "[".repeat(5000));
    let constants = format!("global $g: private u32 = {}", "{".repeat(5000));
    let scopes: String = (0..5000).map(|label| format!("scope @{label} {{\n")).collect();
    for text in [types, constants, format!("fn#0 f() -> void {{\n{scopes}")] {
        assert_eq!(parse(&text).unwrap_err().message, "this nests deeper than 200 levels");
    }
}
