//! Faults, coverage, and bytes against those that DXC writes for the same text.

use expect_test::{Expect, expect};
use hilsa_core::{Diagnostics, ResourceClass, ResourceKind, Severity, Span, Stage};

use crate::{RootSignature, Scope, UsedResource, Version};

const EVERY_ELEMENT: &str = "RootFlags(ALLOW_STREAM_OUTPUT | deny_mesh_shader_root_access), StaticSampler(s3), RootConstants(b2, space = 7, \
    num32BitConstants = 5), UAV(u1, visibility = SHADER_VISIBILITY_PIXEL), CBV(b0), SRV(t9), \
    DescriptorTable(SRV(t0, numDescriptors = 4), visibility = SHADER_VISIBILITY_MESH, UAV(u2, numDescriptors = \
    unbounded, offset = 10), CBV(b8, offset = 5)), DescriptorTable(Sampler(s0)), StaticSampler(s1, filter = \
    FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressV = TEXTURE_ADDRESS_BORDER, mipLODBias = -1.5f, \
    maxAnisotropy = 2, comparisonFunc = COMPARISON_GREATER, borderColor = STATIC_BORDER_COLOR_OPAQUE_BLACK, minLOD \
    = 1, maxLOD = 3.402823466e+38f, space = 2),";

fn parse(text: &str, version: Version, scope: Scope) -> RootSignature {
    RootSignature::parse(text, Span::NONE, version, scope, &mut Diagnostics::default()).unwrap()
}

/// The serialised words, in hexadecimal.
fn words(text: &str, version: Version) -> String {
    let bytes = parse(text, version, Scope::Global).to_bytes();
    let words = bytes.as_chunks().0.iter().map(|&word| format!("{:x}", u32::from_le_bytes(word)));
    words.collect::<Vec<_>>().join(" ")
}

fn messages(diagnostics: Diagnostics) -> String {
    diagnostics.into_vec().iter().map(|diagnostic| format!("{}\n", diagnostic.message)).collect()
}

fn check_faults(texts: &[&str], version: Version, expected: Expect) {
    let mut diagnostics = Diagnostics::default();
    for text in texts {
        assert!(RootSignature::parse(text, Span::NONE, version, Scope::Global, &mut diagnostics).is_err(), "{text}");
    }
    expected.assert_eq(&messages(diagnostics).replace("in the root signature, ", ""));
}

#[test]
fn version_1_1_has_the_bytes_of_dxc() {
    let expected = "2 6 18 2 100 240 1 0 60 4 5 6c 2 0 78 3 0 84 0 7 90 0 0 e0 2 7 5 1 0 0 0 0 0 9 0 0 3 98 0 4 0 0 0 \
        ffffffff 1 ffffffff 2 0 0 a 2 1 8 0 0 5 1 e8 3 1 0 0 0 ffffffff 55 1 1 1 0 10 4 2 0 7f7fffff 3 0 0 94 1 4 \
        1 bfc00000 2 5 1 3f800000 7f7fffff 1 2 0";
    assert_eq!(words(EVERY_ELEMENT, Version::V1_1), expected);
    let flags = "SRV(t0, flags = DATA_STATIC), DescriptorTable(UAV(u0, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE))";
    assert_eq!(words(flags, Version::V1_1), "2 2 18 0 5c 0 3 0 30 0 0 3c 0 0 8 1 44 1 1 0 0 3 ffffffff");
    assert_eq!(words("", Version::V1_1), "2 0 18 0 18 0");
}

#[test]
fn version_1_0_has_the_bytes_of_dxc() {
    let expected = "1 6 18 2 e4 240 1 0 60 4 5 6c 2 0 74 3 0 7c 0 7 84 0 0 c8 2 7 5 1 0 0 0 9 0 3 8c 0 4 0 0 ffffffff 1 \
        ffffffff 2 0 a 2 1 8 0 5 1 d0 3 1 0 0 ffffffff 55 1 1 1 0 10 4 2 0 7f7fffff 3 0 0 94 1 4 1 bfc00000 2 5 1 \
        3f800000 7f7fffff 1 2 0";
    assert_eq!(words(EVERY_ELEMENT, Version::V1_0), expected);
}

#[test]
fn a_local_signature_gets_its_flag() {
    assert_eq!(parse("CBV(b0)", Version::V1_1, Scope::Local).flags, crate::RootFlags::LOCAL_ROOT_SIGNATURE);
}

#[test]
fn syntax_faults() {
    let texts = [
        "Sampler(s0)",
        "CBV(t0)",
        "CBV(b0",
        "CBV(b0) SRV(t0)",
        "SRV(space = 1)",
        "UAV(u0, space = 1, SPACE = 2)",
        "RootConstants(b0)",
        "RootFlags(1)",
        "RootFlags(0), RootFlags(0)",
        "SRV(t4294967296)",
        "DescriptorTable(StaticSampler(s0))",
        "StaticSampler(s0, minLOD = 1e39)",
        "StaticSampler(s0, addressU = é)",
    ];
    check_faults(
        &texts,
        Version::V1_1,
        expect![[r#"
        expected an element such as `CBV` or `DescriptorTable`, found `Sampler`
        expected a `b` register or a parameter of `CBV`, found `t0`
        expected `,`, found its end
        expected `,`, found `SRV`
        `SRV` needs a register such as `t0`
        `UAV` is given its `space` twice
        `RootConstants` needs `num32BitConstants`
        expected 0 or a flag such as `ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT`, found `1`
        `RootFlags` is given twice
        expected a `t` register or a parameter of `SRV`, found `t4294967296`
        expected `CBV`, `SRV`, `UAV`, `Sampler` or `visibility`, found `StaticSampler`
        expected a number that fits a `float`, found `1e39`
        expected a word such as `TEXTURE_ADDRESS_MIRROR`, found `é`
    "#]],
    );
}

#[test]
fn broken_rules() {
    let texts = [
        "RootFlags(LOCAL_ROOT_SIGNATURE)",
        "CBV(b0, space = 4294967280)",
        "DescriptorTable(SRV(t1, numDescriptors = 0))",
        "DescriptorTable(SRV(t4294967290, numDescriptors = 7))",
        "DescriptorTable(SRV(t0, offset = 4294967294, numDescriptors = 3))",
        "DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))",
        "DescriptorTable(SRV(t0), Sampler(s0))",
        "SRV(t0, flags = DESCRIPTORS_VOLATILE)",
        "SRV(t0, flags = DATA_STATIC | DATA_VOLATILE)",
        "DescriptorTable(Sampler(s0, flags = DATA_VOLATILE))",
        "DescriptorTable(CBV(b0, flags = DATA_STATIC | DESCRIPTORS_VOLATILE))",
        "StaticSampler(s0, maxAnisotropy = 17)",
        "StaticSampler(s0, mipLODBias = 16)",
        "DescriptorTable(SRV(t0, numDescriptors = 9), SRV(t2)), SRV(t8, visibility = SHADER_VISIBILITY_HULL), SRV(t9)",
    ];
    check_faults(
        &texts,
        Version::V1_1,
        expect![[r#"
        a global root signature cannot have the flag `LOCAL_ROOT_SIGNATURE`
        `b0` in space 4294967280 is in a space that is reserved for the system, as are all from 4294967280 on
        `t1` has `numDescriptors = 0`, but a range needs at least one
        `t4294967290` to `t4294967296` runs past the last register
        `t0` to `t2` runs past the last offset of its table
        `u0` follows an unbounded range, so it needs an `offset`
        `s0` puts samplers and other resources in one table
        `t0` is a root descriptor, which takes only `DATA_*` flags
        `t0` has more than one `DATA_*` flag
        `s0` holds samplers, which take no `DATA_*` flag
        `b0` cannot be both `DESCRIPTORS_VOLATILE` and `DATA_STATIC`
        `s0` has a `maxAnisotropy` above 16
        `s0` has a `mipLODBias` outside -16 to 15.99
        `t2` overlaps another range that the same stage sees
        `t8` overlaps another range that the same stage sees
    "#]],
    );
    check_faults(
        &["UAV(u0, flags = DATA_STATIC)"],
        Version::V1_0,
        expect![[r#"
        `u0` has a flag that needs version 1.1
    "#]],
    );
}

#[test]
fn faults_only_warn_where_the_signature_has_no_effect() {
    let mut diagnostics = Diagnostics::default();
    crate::lint("CBV(b0), CBV(b0)", Span::NONE, Scope::Global, &mut diagnostics);
    assert_eq!(diagnostics.into_vec().iter().map(|fault| fault.severity).collect::<Vec<_>>(), [Severity::Warning]);
}

#[test]
fn coverage() {
    let text = "RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), SRV(t0), SRV(t1, visibility = SHADER_VISIBILITY_PIXEL), \
                DescriptorTable(SRV(t4, numDescriptors = 2), SRV(t6))";
    let signature = parse(text, Version::V1_1, Scope::Global);
    let mut diagnostics = Diagnostics::default();
    for (stage, name, kind, register, count) in [
        (Stage::Pixel, "visible", ResourceKind::ByteBuffer, 1, Some(1)),
        (Stage::Pixel, "inside", ResourceKind::TypedBuffer, 4, Some(2)),
        (Stage::Pixel, "unbounded", ResourceKind::TypedBuffer, 5, None),
        (Stage::Compute, "hidden", ResourceKind::ByteBuffer, 1, Some(1)),
        (Stage::Pixel, "typed", ResourceKind::TypedBuffer, 0, Some(1)),
        (Stage::Pixel, "straddling", ResourceKind::ByteBuffer, 5, Some(2)),
        (Stage::Hull, "denied", ResourceKind::ByteBuffer, 0, Some(1)),
    ] {
        let class = ResourceClass::Srv;
        let resource =
            UsedResource { name, span: Span::NONE, kind, class, space: 0, register, count, has_counter: false };
        signature.check_coverage(stage, [resource], &mut diagnostics);
    }
    expect![[r#"
        the root signature does not bind all of `hidden` (`t1`) for the compute stage
        `typed` (`t0`) needs a descriptor table: a root descriptor has no format or counter
        the root signature does not bind all of `straddling` (`t5` to `t6`) for the pixel stage
        the root signature denies the hull stage all access, but the shader uses `denied`
    "#]]
    .assert_eq(&messages(diagnostics));
}
