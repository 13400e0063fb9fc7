//! The corners of drawings and host headers that random structs do not reach.

use expect_test::expect;
use hilsa_core::Span;
use hilsa_interface::{self as interface, Content, Interface, LayoutId, LayoutRule, Layouts, MemberKind};

use super::*;

fn record(layouts: &mut Layouts, rule: LayoutRule, name: &str, members: &[(&str, LayoutId, u32)]) -> LayoutId {
    let member = |&(name, layout, offset): &(&str, LayoutId, u32)| {
        Some(interface::Member { name: name.into(), layout, offset, kind: MemberKind::Field, span: Span::NONE })
    };
    layouts.structure(rule, name, members.iter().map(member).collect(), 0)
}

/// Reflects constant buffers with these names and contents.
fn reflect(layouts: Layouts, buffers: &[(&str, LayoutId)]) -> Reflection {
    let buffer = |&(name, layout): &(&str, LayoutId)| {
        interface::Resource::new(name, ResourceKind::ConstantBuffer, Access::Read, Content::Data(layout), Span::NONE)
    };
    let resources = buffers.iter().map(buffer).collect();
    Reflection::new(&Interface { layouts, resources, ..Interface::default() }, Target::Dxil)
}

fn lines_with(text: &str, keep: impl Fn(&str) -> bool) -> String {
    text.lines().filter(|line| keep(line)).flat_map(|line| [line, "\n"]).collect()
}

fn c_declarations(reflection: &Reflection) -> String {
    let is_noise = |line: &str| {
        ["static_assert", "#i", "#e", "#define", "#pragma once", "// Gen"].iter().any(|it| line.starts_with(it))
    };
    lines_with(&reflection.host_header(HostLanguage::C), |line| !line.is_empty() && !is_noise(line))
}

#[test]
fn members_that_overlap_or_are_misaligned_still_give_a_true_struct() {
    let mut layouts = Layouts::default();
    let (float, double) = (layouts.scalar("float", Scalar::F32), layouts.scalar("double", Scalar::F64));
    let members = [("wide", double, 4), ("class", float, 0), ("alias", float, 0)];
    let block = record(&mut layouts, LayoutRule::Rows, "$Globals", &members);
    expect![[r#"
        // `alias` is left out: its offset, 0, lies within another member.
        #pragma pack(push, 4)
        typedef struct Globals {
            float class_; // float
            double wide; // double
            uint8_t _pad12[4];
        } Globals;
        #pragma pack(pop)
    "#]]
    .assert_eq(&c_declarations(&reflect(layouts, &[("$Globals", block)])));
}

#[test]
fn a_struct_has_one_host_type_for_each_of_its_layouts() {
    let mut layouts = Layouts::default();
    let float = layouts.scalar("float", Scalar::F32);
    let [a, b, c] = [LayoutRule::Rows, LayoutRule::Std140, LayoutRule::Natural]
        .map(|rule| record(&mut layouts, rule, "Fog", &[("density", float, 0)]));
    expect![[r#"
        typedef struct Fog {
            float density; // float
            uint8_t _pad4[12];
        } Fog;
        typedef struct Fog_in_far {
            float density; // float
        } Fog_in_far;
    "#]]
    .assert_eq(&c_declarations(&reflect(layouts, &[("near", a), ("same", b), ("far", c)])));
}

#[test]
fn elements_that_are_left_out_of_a_drawing_are_not_shown_as_padding() {
    let mut layouts = Layouts::default();
    let float = layouts.scalar("float", Scalar::F32);
    let array = layouts.array(LayoutRule::Std430, float, Some(15));
    let block = record(&mut layouts, LayoutRule::Std430, "Push", &[("taps", array, 0), ("gain", float, 96)]);
    let drawing = reflect(layouts, &[("push", block)]).draw_layouts();
    expect![[r#"
        push (unbound): 100 bytes, 36 of them padding
             0 │ taps[0]       │ taps[1]       │ taps[…]: float                │
             ⋮ │ 32 bytes: taps[2] to taps[13]                                 │
            48 │ taps[…]: float                │ taps[14]      │░░░░░░░░░░░░░░░│
             ⋮ │ 32 bytes: padding                                             │
            96 │ gain: float   │░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░│
    "#]]
    .assert_eq(&lines_with(&drawing, |line| line.contains("bytes") || line.contains('│')));
}
