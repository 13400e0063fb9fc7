//! What a linked shader or library holds and declares.

use crate::{MAKERS, Maker, link, validated};

/// As an emulator links at run time: a large function from the build, and an entry point with this draw's constants.
#[test]
fn constants_from_one_library_remove_code_and_resources_from_another() {
    let material = "
        struct Mode { uint flags; };
        Texture2D<float4> Albedo : register(t1, space2); Texture2D<float4> Detail : register(t2, space2);
        SamplerState Linear : register(s0);
        export bool shade(const Mode mode, float2 uv, out float4 color) {
            color = Albedo.Sample(Linear, uv);
            if (mode.flags & 1) color *= Detail.Sample(Linear, 8 * uv);
            return !(mode.flags & 2) || color.a > 0.5;
        }";
    let entry = |flags: u32| {
        format!(
            "struct Mode {{ uint flags; }}; bool shade(const Mode, float2, out float4);
            [shader(\"pixel\")] void draw(float2 uv : UV, out float4 color : SV_Target) {{
                Mode mode = {{ {flags} }};
                if (!shade(mode, uv, color)) discard;
            }}"
        )
    };
    for (maker, flags) in MAKERS.into_iter().flat_map(|maker| [(maker, 0), (maker, 3)]) {
        let libraries =
            [Maker::Hilsa.compile("-T lib_6_3 -Qstrip_reflect", &entry(flags)), maker.compile("-T lib_6_3", material)];
        let text = validated(&link("-T ps_6_0 -E draw", &libraries).unwrap().binary);
        assert!(text.contains("t1,space2") && !text.contains("br i1") && !text.contains("alloca"), "{text}");
        assert_eq!([text.contains("t2,space2"), text.contains("dx.op.discard")], [flags == 3; 2], "{text}");
    }
}

/// The comments above DXC's disassembly: signatures, buffers, bindings and dependencies.
fn declarations(container: &[u8]) -> Vec<String> {
    let text = validated(container);
    text.lines()
        .take_while(|line| line.starts_with(';'))
        .filter(|line| !line.contains("hash"))
        .map(Into::into)
        .collect()
}

#[test]
fn each_stage_declares_what_a_direct_compile_declares() {
    let source = include_str!("stages.hlsli");
    for (profile, entry) in
        ["vs", "hs", "ds", "gs", "ps", "cs", "ms", "as"].map(|it| (format!("{it}_6_6"), format!("{it}_main")))
    {
        let arguments = format!("-T {profile} -E {entry}");
        let expected = declarations(&Maker::Hilsa.compile(&arguments, source));
        for maker in MAKERS {
            assert_eq!(
                declarations(&maker.link(&arguments, &[source]).unwrap().binary),
                expected,
                "{entry} from {maker:?}"
            );
        }
    }
}

#[test]
fn reflection_marks_the_constants_that_the_linked_code_reads() {
    let source = "cbuffer C { float4 unread; float also_unread; float read; float4 table[4]; } bool no();
        [shader(\"pixel\")] float4 main(uint i : I) : SV_Target { return no() ? unread : read + table[i]; }";
    let linked = Maker::Dxc.link("-T ps_6_0", &[source, "export bool no() { return false; }"]).unwrap();
    let container = hilsa_dxil::Container::parse(&linked.binary).unwrap();
    let Ok(hilsa_dxil::reflection::Reflection::Shader(shader)) = hilsa_dxil::reflection::Reflection::of(&container)
    else {
        panic!("no reflection");
    };
    let used = shader.bindings.buffers[0].variables.iter().map(|variable| variable.desc.flags != 0);
    assert_eq!(used.collect::<Vec<_>>(), [false, false, true, true]);
}

#[test]
fn a_library_without_reflection_links() {
    let source = include_str!("stages.hlsli");
    for maker in MAKERS {
        let stripped = maker.compile("-T lib_6_6 -Qstrip_reflect", source);
        let text = validated(&link("-T cs_6_6 -E cs_main", &[stripped]).unwrap().binary);
        assert!(text.contains("Particles") && !text.contains("velocity"), "{text}");
    }
}

#[test]
fn an_offline_library_exports_by_default_and_keeps_its_root_signature() {
    let entry =
        "float4 tint(); [RootSignature(\"CBV(b3)\")] [shader(\"pixel\")] float4 main() : SV_Target { return tint(); }";
    let tint = |register| format!("cbuffer C : register({register}) {{ float4 c; }} float4 tint() {{ return c; }}");
    for maker in MAKERS {
        let libraries = |register| [entry, &tint(register)].map(|source| maker.compile("-T lib_6_x", source));
        let linked = link("-T ps_6_0", &libraries("b3")).unwrap();
        validated(&linked.binary);
        let direct = Maker::Hilsa.compile("-T ps_6_0", &format!("{entry}{}", tint("b3")));
        let [linked, direct] =
            [&linked.binary, &direct].map(|it| hilsa_dxil::Container::parse(it).unwrap().part(b"RTS0").unwrap());
        assert_eq!(linked, direct);
        assert_eq!(link("-T ps_6_0", &libraries("b4")).unwrap_err().diagnostics[0].code, "root-signature-mismatch");
    }
}

#[test]
fn offline_libraries_of_dxc_pass_resources() {
    let entry =
        "ByteAddressBuffer One : register(t0); ByteAddressBuffer Four[4] : register(t5); RWByteAddressBuffer Out;
        uint get(ByteAddressBuffer from, uint at); uint third(ByteAddressBuffer all[4]);
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
            Out.Store3(0, uint3(get(One, 4), get(Four[NonUniformResourceIndex(id)], 8), third(Four)));
        }";
    let helpers = "uint get(ByteAddressBuffer from, uint at) { return from.Load(at); }
        uint third(ByteAddressBuffer all[4]) { return all[2].Load(0); }";
    let libraries = [entry, helpers].map(|source| Maker::Dxc.compile("-T lib_6_x", source));
    let text = validated(&link("-T cs_6_0", &libraries).unwrap().binary);
    for expected in ["i8 0, i32 0, i32 0, i1 false)", "i8 0, i32 1, i32 7, i1 false)", ", i1 true)"] {
        assert!(
            text.lines().any(|line| line.contains("createHandle") && line.contains(expected)),
            "{expected}: {text}"
        );
    }
}

#[test]
fn libraries_link_into_a_library_that_links_again() {
    let rays = "
        struct [raypayload] Hit { float4 color : read(caller) : write(miss); };
        RaytracingAccelerationStructure Scene : register(t0); RWTexture2D<float4> Image : register(u0);
        float4 sky(float height);
        [shader(\"miss\")] void missed(inout Hit hit) { hit.color = sky(WorldRayDirection().y); }
        [shader(\"raygeneration\")] void trace() {
            RayDesc ray = { 0, 0, 0, 0, 0, 1, 0, 9 };
            Hit hit;
            TraceRay(Scene, 0, 255, 0, 1, 0, ray, hit);
            Image[DispatchRaysIndex().xy] = hit.color;
        }";
    let sky = "float haze(); export float4 sky(float height) { return height * haze(); }";
    let haze = "export float haze() { return 0.25; }";
    let defined = |text: &str| text.lines().filter(|line| line.starts_with("define")).count();
    for maker in MAKERS {
        let [rays, sky, haze] = [rays, sky, haze].map(|source| maker.compile("-T lib_6_7", source));
        let open = link("-T lib_6_7", &[rays, sky]).unwrap().binary;
        let text = validated(&open);
        assert!(
            defined(&text) == 3
                && text.contains("declare float @\"\\01?haze@@")
                && text.contains("dxrPayloadAnnotations"),
            "{text}"
        );

        let libraries = [open, haze];
        let text = validated(&link("-T lib_6_7 -export-shaders-only", &libraries).unwrap().binary);
        assert!(defined(&text) == 2 && !text.contains("haze") && text.contains("2.500000e-01"), "{text}");
        let text = validated(&link("-T lib_6_7 -exports fog,mist=haze", &libraries).unwrap().binary);
        assert!(defined(&text) == 2 && text.contains("?fog@@YAMXZ") && text.contains("?mist@@YAMXZ"), "{text}");
    }
}

#[test]
fn libraries_of_one_compiler_share_group_memory() {
    let entry = "groupshared uint Tile[8]; RWBuffer<uint> Out; void fill(uint id);
        [shader(\"compute\")] [numthreads(8, 1, 1)] void main(uint id : SV_GroupIndex) { fill(id); Out[id] = Tile[7 - id]; }";
    let fill =
        "groupshared uint Tile[8]; export void fill(uint id) { Tile[id] = id; GroupMemoryBarrierWithGroupSync(); }";
    for maker in MAKERS {
        let text = validated(&maker.link("-T cs_6_0", &[entry, fill]).unwrap().binary);
        assert_eq!(text.matches("addrspace(3) global").count(), 1, "{text}");
    }
    let mixed = link("-T cs_6_0", &[Maker::Hilsa.compile("-T lib_6_6", entry), Maker::Dxc.compile("-T lib_6_6", fill)]);
    assert!(mixed.unwrap_err().to_string().contains("different compilers, and so cannot share the variable `Tile`"));
}

#[test]
fn the_options_and_hints_of_a_library_last() {
    let source = "RWBuffer<half> Out; [shader(\"compute\")] [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        [loop] for (uint i = 0; i < 2; i++) [branch] if (id > i) { precise half sum = Out[i] + 1.5h; Out[id] = sum; } }";
    for maker in MAKERS {
        let library = maker.compile("-T lib_6_6 -enable-16bit-types -denorm ftz", source);
        let text = validated(&link("-T cs_6_2 -Zi", &[library]).unwrap().binary);
        for expected in
            ["fadd half", "\"ftz\"", "llvm.loop.unroll.disable", "dx.controlflow.hints", "Use native low precision"]
        {
            assert!(text.contains(expected), "{expected} from {maker:?}: {text}");
        }
    }
}
