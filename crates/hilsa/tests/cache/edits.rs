//! Random edits to a small engine, with a cache that is restarted and damaged along the way.

use std::collections::BTreeMap;

use fastrand::Rng;
use hilsa::Memory;

use crate::{Entries, Work, compare};

/// The parts of the shared header, each with its versions. Any of the first ones go together.
const PARTS: &[&[&str]] = &[
    &["", "// A comment.", "\n\n", "/* Two\nlines. */", "#pragma pack_matrix(row_major)", "#warning look"],
    &["", "", "#pragma dxc diagnostic ignored \"-Wconversion\"", "#pragma dxc diagnostic ignored \"-Wuninitialized\""],
    &["#define SCALE 2", "#define SCALE 3", "#define SCALE __LINE__", "#define SCALE  2 // Again."],
    &["static float g = 1;", "static float2 g = 1;", "float g;", "cbuffer C { float2x3 m; float g; };"],
    &["template <class T> T square(T x) { return x * x; }", "float square(float x) { return x * x + 1; }"],
    &[
        "float leaf(float x) { return x; }",
        "float leaf(float x) { return x * SCALE; }",
        "float leaf(float x) { float y; return y; }",
    ],
    &["", "float leaf(int x) { return 7; }", "float leaf(int x) { return 8; }"],
    &[
        "void idle() {}",
        "void idle() { leaf(1); }",
        "void idle() { g = 2; }",
        "void idle() { square(1u); }",
        "void idle() { static int n = 3; n++; }",
        "void idle() { int a[5]; float x = float2(1, 2); }",
    ],
    &[
        "struct S { float v; float get() { return v; } float other() { return 1; } };",
        "struct S { float v; float get() { return other(); } float other() { return 1; } };",
        "struct S { float v; float get() { return v; } float other() { return leaf(v); } };",
        "struct S { float get() { return v; } float other() { return 1; } int v; };",
    ],
    &[
        "float middle(float x) { return leaf(x); }",
        "float middle(float x) { return leaf(2) + g; }",
        "float middle(float x) { idle(); return square(x); }",
        "#define TWICE(e) (e + e)\nfloat middle(float x) { float y; return TWICE(y); }",
        "#define TWICE(e) (e + e)\nfloat middle(float x) { float y; return (y + y); }",
    ],
    &["", "", "", "", "", "", "", "float broken() { return missing; }"],
];

const SHADER: &str = "#include \"common.h\"
RWStructuredBuffer<float> Out;
[shader(\"compute\")] [numthreads(1, 1, 1)] void main() { Out[0] = middle(Out[VARIANT]); }
float4 pixel(float v : V) : SV_Target { S s; s.v = v; return s.get(); }";

const LINES: &[&str] = &[
    "-T cs_6_0 -DVARIANT=1",
    "-T cs_6_0 -DVARIANT=2 -spirv --reflect json",
    "-T cs_6_0 -DVARIANT=1 -Zi",
    "-T ps_6_0 -E pixel -DVARIANT=1",
    "-T ps_6_0 -E pixel -DVARIANT=2 -WX",
    "-T lib_6_3 -DVARIANT=1",
];

#[test]
fn no_edit_leaves_anything_stale() {
    let seeds = std::env::var("HILSA_EDIT_SEEDS").map_or(4, |count| count.parse().unwrap());
    let mut counts = BTreeMap::<Work, usize>::new();
    for seed in 0..seeds {
        let (mut random, entries) = (Rng::with_seed(seed), Entries::default());
        let (mut cache, mut parts) = (entries.open(), Vec::from_iter(PARTS.iter().map(|versions| versions[0])));
        let mut nearer = None;
        for step in 0..40 {
            let part = random.usize(..PARTS.len());
            parts[part] = random.choice(PARTS[part]).unwrap();
            match random.u8(..12) {
                0..4 => cache = entries.open(),
                4 => damage(&entries, &mut random),
                5 => nearer = nearer.xor(Some(parts.join("\n").replace("return x;", "return -x;"))),
                _ => {}
            }
            let mut files = Memory::from_iter([("a.hlsl", SHADER.into()), ("second/common.h", parts.join("\n"))]);
            nearer.iter().for_each(|text| files.insert("first/common.h", text.clone()));
            println!("seed {seed}, step {step}");
            for line in LINES {
                *counts
                    .entry(compare(&cache, &format!("{line} -Ifirst -Isecond a.hlsl -Fo out"), &files))
                    .or_default() += 1;
            }
        }
    }
    assert!(counts.len() == 5 && counts.values().all(|&count| count >= 5), "{counts:?}");
}

fn damage(entries: &Entries, random: &mut Rng) {
    let mut entries = entries.0.lock().unwrap();
    let mut previous = Vec::new();
    for entry in entries.values_mut().filter(|entry| !entry.is_empty()) {
        let at = random.usize(..entry.len());
        match random.u8(..6) {
            0 => entry.truncate(at),
            1 => entry[at] ^= 1 << random.u8(..8),
            2 => std::mem::swap(entry, &mut previous),
            _ => {}
        }
    }
}
