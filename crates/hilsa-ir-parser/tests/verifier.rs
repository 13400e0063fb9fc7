//! What the verifier refuses. Each case is a valid line and the one change that breaks it.

use hilsa_ir::verify_module;

const PRELUDE: &str = "
struct Pair { a: u32, b: f32 }
foreign.0 = 1 argument
global $shared: shared u32
global $table: constant [u32; 2]
fn#0 imported(u32) -> f32
fn#1 f(u32, f32, bool) -> void {
  %h: handle = handle.0
  %pair: &local Pair = local
  %q: rayquery = rayquery.new 0u32
  %v: f32x2 = construct param.1, param.1
  %m: f32x3x2 = construct %v, %v, %v
  %entry: &constant u32 = access $table, 1u32
";

fn fault(body: &str) -> Option<String> {
    let module = hilsa_ir_parser::parse(&format!("{PRELUDE}{body}\nreturn\n}}"))
        .unwrap_or_else(|error| panic!("{body}: {error}"));
    verify_module(&module).err().map(|fault| fault.reason)
}

fn check(reason: &str, cases: &[(&str, &str, &str)]) {
    for (valid, old, new) in cases {
        assert_eq!(fault(valid), None);
        let broken = valid.replacen(old, new, 1);
        assert!(fault(&broken).is_some_and(|found| found.ends_with(reason)), "{broken}: {:?}", fault(&broken));
    }
}

#[test]
fn operands_must_fit_their_operation() {
    check(
        "has the wrong operands or result",
        &[
            ("%x: u32 = add param.0, 1u32", ", 1u32", ""),
            ("%x: f32 = add param.1, 1.0f32", "add", "shl"),
            ("%x: f32 = neg param.1", "neg", "not"),
            ("%x: bool = eq param.2, true", "eq", "lt"),
            ("%x: u32 = abs param.0", "abs", "sqrt"),
            ("%x: f32 = min param.1, param.1", "min", "lerp"),
            ("%x: f32 = dot %v, %v", "f32", "f32x2"),
            ("%x: f32x3 = matrixproduct %m, %v", "%m, %v", "%v, %m"),
            ("%x: f32x2x3 = transpose %m", "2x3", "3x2"),
            ("%x: u32x2 = convert %v", "u32x2", "u32"),
            ("%x: f64 = bitcast %v", "f64", "f32"),
            ("%x: f32 = select param.2, param.1, 0.0f32", "param.2", "param.0"),
            ("%x: f32x4 = construct %v, %v", "f32x4", "f32x3"),
            ("%x: f32 = extract.1 %v", ".1", ".2"),
            ("%x: f32x2 = shuffle.1.0 %v", ".1", ".2"),
            ("%x: f32x2 = insertdynamic %v, 0.0f32, param.0", "param.0", "param.1"),
            ("%x: &local f32 = access %pair, 1u32", "1u32", "0u32"),
            ("%x: &local u32 = access %pair, 0u32", "0u32", "param.0"),
            ("%x: &local u32 = access %pair, 0u32", "&local", "&shared"),
            ("%x: u32 = load $shared", "u32", "i32"),
            ("%x: u32 = load varying.0: &input u32", "&input", "&local"),
            ("store $shared, 1u32", "$shared", "%entry"),
            ("%x: u32 = atomic.add $shared, 1u32", "add", "compareexchange"),
            ("%x: u32 = atomic.add $shared, 1u32", "$shared", "%entry"),
            ("barrier.sync", "sync", "sync 1u32"),
            ("%x: handle = handle.1 param.0", "param.0", "param.1"),
            ("%x: &device u32 = bytepointer %h, 4u32", "u32", "bool"),
            ("%x: &device u32 = addresspointer.0 8u64, 4u32", "4u32", "param.0"),
            ("%x: u32 = incrementcounter %h", "%h", "%q"),
            ("%x: f32x4 = texture.sample.sampler.coordinate %h, %h, %v", ".sampler", ""),
            ("%x: f32x4 = texture.sample.coordinate.level %h, %v, param.1", "param.1", "param.0"),
            ("%x: f32x4 = texture.sample.coordinate.bias %h, %v, param.1", "sample", "gather.0"),
            ("%x: (f32x4, u32) = texture.read.coordinate.status %h, 0u32", ".status", ""),
            ("%x: f32 = derivative.x param.1", "param.1", "%v"),
            ("%x: u32 = wave.active.countbits param.2", "countbits", "sum"),
            ("%x: f32 = wave.readlaneat param.1, 0u32", ", 0u32", ""),
            ("%x: f32 = interpolate.sample param.1, 0u32", "sample", "centroid"),
            ("stage.callshader 0u32, %pair", "%pair", "%v"),
            ("%x: f32 = stage.ray.tmin", "tmin", "flags"),
            ("%x: bool = rayquery.proceed %q", "%q", "%h"),
            ("foreign.0 1u32", " 1u32", ""),
            ("switch @0 param.0 {\ndefault:\nbreak @0\n}", "param.0", "param.1"),
            ("loop @0 (%i: u32 = 0u32) {\nbreak @0\n}", "0u32", "0i32"),
        ],
    );
}

#[test]
fn a_call_must_fit_its_callee() {
    let call = "%x: f32 = call.0 1u32";
    check("does not fit its callee", &[(call, " 1u32", ""), (call, "1u32", "1i32"), (call, "f32", "u32")]);
}

#[test]
fn an_exit_must_fit_a_region_around_it() {
    check(
        "does not fit its target",
        &[
            ("%x: u32 = scope @0 {\nbreak @0 1u32\n}", "1u32", "1i32"),
            ("scope @0 {\nbreak @0\n}", "break", "continue"),
            ("scope @0 {\nbreak @0\n}\nscope @1 {\nbreak @1\n}", "break @1", "break @0"),
            ("scope @0 {\nreturn\n}", "return", "return 1u32"),
        ],
    );
}

#[test]
fn a_value_is_visible_only_in_its_block() {
    let scope = "%x: u32 = scope @0 {\n%inner: u32 = not param.0\nbreak @0 %inner\n}\nstore $shared, %x";
    check("is used where it is not visible", &[(scope, ", %x", ", %inner"), (scope, "not param.0", "not %x")]);
}
