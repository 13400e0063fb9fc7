//! The library inside hosts that differ from a plain program: in their handlers, stacks and floating-point settings.

use std::cell::RefCell;
use std::{fs, ptr, thread};

use hilsa::Target;

use crate::raw::{Library, OBJECT, Object, Pointer, at, call};
use crate::{SHADER, expected};

const DISASSEMBLY: usize = 5;

/// An include handler that wraps the default one and forwards all to it, `QueryInterface` too, as Wicked Engine's does.
#[repr(C)]
struct Wrapper<'a> {
    methods: &'static [Method; 4],
    inner: Object,
    on_load: &'a dyn Fn(),
}

type Method = extern "system" fn(&Wrapper, usize, usize) -> usize;

extern "system" fn query(this: &Wrapper, id: usize, out: usize) -> usize {
    call(this.inner.0, 0, &[id, out])
}

extern "system" fn count_nothing(_: &Wrapper, _: usize, _: usize) -> usize {
    0
}

extern "system" fn load(this: &Wrapper, name: usize, out: usize) -> usize {
    (this.on_load)();
    call(this.inner.0, 3, &[name, out])
}

/// Compiles a source that includes an empty file and then `header`, through a [`Wrapper`].
fn compile_wrapped(library: &Library, header: &str, line: &str, on_load: &dyn Fn()) -> Object {
    let folder = tempfile::tempdir().unwrap();
    let [empty, full] = ["empty.hlsli", "full.hlsli"].map(|name| folder.path().join(name));
    fs::write(&empty, "").and_then(|()| fs::write(&full, header)).unwrap();
    let source = format!("#include \"{}\"\n#include \"{}\"", empty.display(), full.display());
    let methods: &[Method; 4] = &[query, count_nothing, count_nothing, load];
    let wrapper = Wrapper { methods, inner: library.default_handler(), on_load };
    let handler: Pointer = ptr::with_exposed_provenance_mut(at(&wrapper));
    library.compile_with(source.as_bytes(), 0, line, handler)
}

#[test]
fn a_handler_that_wraps_the_default_one_is_asked_for_every_header() {
    let loads = RefCell::new(0);
    let result = compile_wrapped(&Library::ours(), SHADER, "-T cs_6_0 -DVALUE=2", &|| *loads.borrow_mut() += 1);
    assert!(result.output(OBJECT) == Some(expected(Target::Dxil)));
    assert_eq!(loads.into_inner(), 2);
}

#[test]
fn a_small_stack_is_enough_for_the_deepest_type() {
    let structs: String = (1..250).map(|level| format!("struct S{level} {{ S{} inner; }};", level - 1)).collect();
    let source = format!(
        "struct S0 {{ float v; }}; {structs} cbuffer Deep {{ S249 deep; }}; float main() : SV_Target {{ return (float)deep; }}"
    );
    let library = Library::ours();
    let work = || {
        let binary = library.binary(&source, "-T ps_6_0");
        assert!(library.disassemble(&binary).is_ok() && library.reflect(&binary).is_ok());
        assert_eq!(library.compile(source.as_bytes(), 0, "-T ps_6_0 --reflect -").number(3, &[]), 0);
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, work).unwrap().join().unwrap()
    });
}

#[cfg(target_arch = "x86_64")]
mod floating_point {
    use std::arch::asm;

    use super::*;

    const DEFAULT: u32 = 0x1F80;
    const INVALID_FLAG: u32 = 1;
    const SETTINGS: [(&str, u32); 7] = [
        ("the default", DEFAULT),
        ("round down", DEFAULT | 0x2000),
        ("round up", DEFAULT | 0x4000),
        ("round to zero", DEFAULT | 0x6000),
        ("flush to zero", DEFAULT | 0x8000),
        ("denormals are zero", DEFAULT | 0x40),
        ("trap on everything", 0),
    ];

    /// Its constants round, underflow, overflow and divide by zero.
    const FOLDED: &str = "RWBuffer<float> Out; [[vk::constant_id(0)]] const float Tiny = 1e-40f;
        [numthreads(1, 1, 1)] void main() {
            float one = 1, small = 1e-20f;
            Out[0] = one / 3; Out[1] = -one / 3; Out[2] = 0.1; Out[3] = small * small; Out[4] = 1e-40f;
            Out[5] = one / small / small; Out[6] = one / (one - 1); Out[7] = sin(one); Out[8] = Tiny;
        }";

    /// Sets MXCSR, and returns what it held.
    fn replace(new: u32) -> u32 {
        let mut old = 0;
        // SAFETY: the tests do no floating-point arithmetic of their own.
        unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &new) };
        old
    }

    #[test]
    fn the_settings_of_the_host_change_no_byte_and_are_left_as_they_were() {
        let library = Library::ours();
        for line in ["-T cs_6_0 -Fc a.txt", "-T cs_6_0 -Fc a.txt -spirv"] {
            let outputs = || {
                let result = library.compile(FOLDED.as_bytes(), 0, line);
                let reflection = library.compile(FOLDED.as_bytes(), 0, "-T cs_6_0 -spirv --reflect -");
                let stored = library.disassemble(&result.output(OBJECT).unwrap()).unwrap();
                let outputs = [(&result, OBJECT), (&result, DISASSEMBLY), (&stored, DISASSEMBLY), (&reflection, 7)];
                outputs.map(|(result, kind)| result.output(kind).unwrap())
            };
            let expected = outputs();
            assert!(expected.iter().all(|output| output.len() > 1));
            for (name, settings) in SETTINGS {
                replace(settings);
                let found = outputs();
                assert_eq!(replace(DEFAULT), settings, "{name}");
                assert!(found == expected, "{line}: {name}");
            }
        }
    }

    #[test]
    fn the_include_handler_has_the_settings_of_the_host_and_may_change_them() {
        let (library, (_, settings), seen) = (Library::ours(), SETTINGS[3], RefCell::new(Vec::new()));
        let expected = library.binary(FOLDED, "-T cs_6_0");
        replace(settings);
        let on_load = || seen.borrow_mut().push(replace(settings | INVALID_FLAG));
        let result = compile_wrapped(&library, FOLDED, "-T cs_6_0", &on_load);
        assert_eq!(replace(DEFAULT), settings | INVALID_FLAG);
        assert_eq!(seen.into_inner(), [settings, settings | INVALID_FLAG]);
        assert!(result.output(OBJECT) == Some(expected));
    }
}
