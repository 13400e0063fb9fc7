//! The calls that particular programs make, in their order and with their arguments. Each must see the same of our
//! library as of DXC's.

use std::{fs, ptr};

use crate::containers::{BUILDER, CONTAINER, I_BUILDER, I_CONTAINER, I_VALIDATOR, VALIDATOR, parts, validate};
use crate::handler::Handler;
use crate::linking::Linker;
use crate::raw::{
    COMPILER, ERRORS, HASH, HLSL, I_BLOB_UTF8, I_LIBRARY, I_LIBRARY_REFLECTION, I_REFLECTION, I_VERSION_INFO, Library,
    OBJECT, Object, PDB, REFLECTION, Strings, UTF8, UTILS, as_with_dxc, at, buffer, call, guid, tag,
};
use crate::reflection::interface;

const COMMON: &str =
    "cbuffer Frame : register(b0) { float4x4 View; float4 Tint; }; Texture2D Image; SamplerState Wrap;";
const PIXELS: &str = "#include \"common.hlsli\"
    float4 Shade(float2 uv : UV) : SV_Target { return mul(View, Image.Sample(Wrap, uv)); }";
const RAYS: &str = "#include \"common.hlsli\"
    struct Payload { float4 colour; };
    [shader(\"miss\")] void Sky(inout Payload payload) { payload.colour = Tint; }";
const FILES: &[(&str, &str)] = &[("common.hlsli", COMMON)];
const IN_PLACE: usize = 1;

fn version(object: &Object) -> (u32, u32) {
    let mut major = 0_u32;
    let minor = object.query(I_VERSION_INFO).unwrap().number(3, &[at(&raw mut major)]);
    (major, minor)
}

/// Asks `IDxcContainerReflection` for an interface to the `DXIL` part.
fn part_reflection(library: &Library, binary: &Object, id: &str) -> Result<Object, u32> {
    let container = library.create(CONTAINER, I_CONTAINER).unwrap();
    assert_eq!(container.status(3, &[at(binary.0)]), 0);
    container.make(8, &[container.number(7, &[tag("DXIL")]) as usize, at(&guid(id))])
}

/// Capsaicin, through its gfx layer: hashes the preprocessed text, then reflects on the separate output. It takes an
/// error blob with an address for a warning.
#[test]
fn capsaicin() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("common.hlsli"), COMMON).unwrap();
    let path = folder.path().join("kernel.hlsl").display().to_string();
    let always = [
        &path,
        "-enable-16bit-types",
        "-I",
        ".",
        "-HV 2021",
        "-Wno-conversion",
        "-fdiagnostics-format=msvc",
        "-all_resources_bound",
        "-res_may_alias",
        "-Vd",
    ];
    let kernels = [
        (PIXELS, &["-T", "ps_6_6", "-E", "Shade", "-Zi", "-Od", "-Zss", "-WX"][..], I_REFLECTION),
        (RAYS, &["-T", "lib_6_6", "-exports", "Sky", "-auto-binding-space 0"], I_LIBRARY_REFLECTION),
    ];
    for (source, own, id) in kernels {
        fs::write(&path, source).unwrap();
        let (has_warnings, ..) = as_with_dxc(|library| {
            let (utils, handler, words) = (library.utils(), library.default_handler(), [&always[..], own].concat());
            let source = utils.make(7, &[Strings::new([&*path]).addresses[0], 0]).unwrap().bytes();
            let text = library.compile_words(&source, 0, &[&words[..], &["-P"]].concat(), handler.0).output(HLSL);
            assert!(String::from_utf8(text.unwrap()).unwrap().contains("Tint"));
            let result = library.compile_words(&source, 0, &words, handler.0);
            result.outcome().unwrap();
            let apart = result.output(REFLECTION).unwrap();
            let reflection = utils.make(13, &[at(&buffer(&apart, 0)), at(&guid(id))]).unwrap();
            let has_warnings = call(result.make(5, &[]).unwrap().0, 3, &[]) != 0;
            (has_warnings, result.named_output(PDB).map(|(name, _)| name.len()), interface(&reflection))
        });
        assert!(!has_warnings);
    }
    let words = ["-T", "ps_6_6", "-E", "Shade", "-select-validator internal", &path];
    let library = Library::ours();
    library.compile_words(PIXELS.as_bytes(), 0, &words, library.default_handler().0).outcome().unwrap();
}

/// Diligent: finds the newest shader model by trying each, validates in place, and takes a binary for a library if it has
/// no shader reflection. Its handler reports a missing file as a success with no blob.
#[test]
fn diligent() {
    let newest_model = |library: &Library| {
        let source = "float4 main() : SV_Target0 { return 0; }\0";
        let compile = |minor| library.compile_blob(source, ["", "main", &format!("ps_6_{minor}")], "", ptr::null_mut());
        (1..).take_while(|&minor| compile(minor).outcome().is_ok()).last()
    };
    for library in [Library::real(), Library::ours()] {
        assert_eq!(newest_model(&library), Some(version(&library.create(VALIDATOR, I_VALIDATOR).unwrap()).1));
    }
    for (source, entry, profile) in [(PIXELS, "Shade", "ps_6_5"), (RAYS, "Sky", "lib_6_5")] {
        let (refusal, ..) = as_with_dxc(|library| {
            let mut handler = Handler::new(library, &[("./common.hlsli", COMMON)]);
            handler.status_if_absent = 0;
            let (parts, line) = (["shaders/a.hlsl", entry, profile], "-Zi -Qembed_debug -O3 -I . -Zpc");
            let compiled = library.compile_blob(source, parts, line, handler.pointer()).outcome().unwrap();
            let binary = library.blob(&validate(library, &compiled.bytes(), IN_PLACE).unwrap());
            let as_shader = part_reflection(library, &binary, I_REFLECTION);
            let refusal = as_shader.as_ref().err().copied();
            let reflection = as_shader.or_else(|_| part_reflection(library, &binary, I_LIBRARY_REFLECTION)).unwrap();
            (refusal, interface(&reflection), handler.requests.take())
        });
        assert_eq!(refusal.is_some(), entry == "Sky");
    }
}

/// Flax: creates four objects at once, reflects through the container, and has a builder strip what it has read.
#[test]
fn flax() {
    let (_, tags) = as_with_dxc(|library| {
        let (old_utils, builder) =
            (library.create(UTILS, I_LIBRARY).unwrap(), library.create(BUILDER, I_BUILDER).unwrap());
        assert!(version(&library.create(COMPILER, I_VERSION_INFO).unwrap()) >= (1, 8));
        let (handler, line) = (Handler::new(library, FILES), "-O3 -WX -T ps_6_0 -E Shade Material -D DIRECTX=1");
        let binary = library.compile_with(PIXELS.as_bytes(), 0, line, handler.pointer()).outcome().unwrap();
        let listing = library.disassemble(&binary.bytes()).unwrap().outcome().unwrap();
        let listing = old_utils.make(11, &[at(listing.0)]).unwrap().bytes();
        assert!(String::from_utf8(listing).unwrap().contains("Image"));
        let reflection = interface(&part_reflection(library, &binary, I_REFLECTION).unwrap());
        let statuses = [(3, at(binary.0)), (5, tag("ILDB")), (5, tag("STAT"))].map(|it| builder.status(it.0, &[it.1]));
        let stripped = builder.make(6, &[]).unwrap().outcome().unwrap().bytes();
        validate(library, &stripped, 0).unwrap();
        ((reflection, statuses), parts(library, &stripped).into_iter().map(|part| part.0).collect::<Vec<_>>())
    });
    assert_eq!(tags, ["SFI0", "ISG1", "OSG1", "PSV0", "HASH", "DXIL"]);
}

/// Dawn: needs a validator to exist, passes no name and no handler, and reads the error blob as a C string.
#[test]
fn dawn() {
    let line = "-T ps_6_2 -E Shade -opt-disable structurize-loop-exits-for-unroll /Gis /O1 /Zi /Qembed_debug /Zpr \
        /enable-16bit-types -HV 2018";
    as_with_dxc(|library| {
        library.create(UTILS, I_LIBRARY).unwrap();
        assert!(version(&library.create(VALIDATOR, I_VALIDATOR).unwrap()) >= (1, 8));
        let compile = |source: &str| library.compile_with(source.as_bytes(), UTF8, line, ptr::null_mut()).outcome();
        let (status, errors) = compile("float4 Shade() : SV_Target { return absent; }").err().unwrap();
        assert!(errors.starts_with("hlsl.hlsl:1:37: error: ") && errors.ends_with('\0'), "{errors}");
        let binary = compile(&PIXELS.replace("#include \"common.hlsli\"", COMMON)).unwrap().bytes();
        (status, interface(&library.reflect(&binary).unwrap()))
    });
}

/// D3D12_Research: dumps the text with `-P .`, fails on any message, validates in place, and asks for `IUnknown` as the
/// reflection.
#[test]
fn d3d12_research() {
    for (source, target) in [(PIXELS, "-E Shade -T ps_6_6"), (RAYS, "-E Sky -T lib_6_6")] {
        let line =
            format!("Lighting {target} -all_resources_bound -WX -Zpr -HV 2021 -Zi -Qembed_debug -I shaders/ -D A=1");
        let compile = |library: &Library, line: &str| {
            library.compile_with(source.as_bytes(), 0, line, Handler::new(library, FILES).pointer())
        };
        let string_length =
            |result: &Object, kind| call(result.make(7, &[kind, at(&guid(I_BLOB_UTF8))]).unwrap().0, 7, &[]);
        as_with_dxc(|library| {
            assert!(string_length(&compile(library, &format!("{line} -P .")), HLSL) > COMMON.len());
            let result = compile(library, &line);
            validate(library, &result.output(OBJECT).unwrap(), IN_PLACE).unwrap();
            let reflection = library.reflect(&result.output(REFLECTION).unwrap()).unwrap();
            (result.output(HASH).unwrap().len(), interface(&reflection))
        });
        assert_eq!(string_length(&compile(&Library::ours(), &line), ERRORS), 0);
    }
}

/// Without the content of buffers, which DXC's linker can lose.
fn linked_interface(library: &Library, binary: &[u8]) -> Vec<String> {
    interface(&library.reflect(binary).unwrap()).into_iter().filter(|line| !line.starts_with("buffer/")).collect()
}

/// rt64: compiles an entry point for each material, with no name and no reflection, and links it with a library that was
/// built ahead, here by either compiler.
#[test]
fn rt64() {
    let material = "struct Material { uint mode; float fade; };";
    let built = format!(
        "{material} {COMMON}
        export bool Paint(const Material material, float2 uv, out float4 colour) {{
            colour = material.mode == 0 ? Tint : Image.Sample(Wrap, uv);
            return colour.a > material.fade;
        }}"
    );
    let generated = format!(
        "{material} bool Paint(const Material, float2, out float4);
        [shader(\"pixel\")] void PSMain(float2 uv : TEXCOORD, out float4 colour : SV_Target) {{
            Material material = {{ 1, 0.5 }};
            if (!Paint(material, uv, colour)) discard;
        }}"
    );
    let link = |library: &Library, builder: &Library| {
        let parts = ["", "PSMain", "lib_6_3"];
        let entry = library.compile_blob(&generated, parts, "-Qstrip_debug -Qstrip_reflect", ptr::null_mut());
        let linker = Linker::new(library);
        assert_eq!(linker.register("entry", &entry.outcome().unwrap().bytes()), 0);
        assert_eq!(linker.register("built", &builder.binary(&built, "-T lib_6_3")), 0);
        linked_interface(library, &linker.link("PSMain", "ps_6_3", &["entry", "built"], "").unwrap())
    };
    let expected = as_with_dxc(|library| link(library, library));
    assert_eq!(link(&Library::ours(), &Library::real()), expected);
}

/// UnleashedRecomp: keeps one linker, registers its libraries again before each link, and links a constant into a shader
/// of an older model than theirs.
#[test]
fn unleashed_recomp() {
    let shader = format!(
        "{COMMON} uint Features();
        [shader(\"pixel\")] float4 main(float2 uv : TEXCOORD) : SV_Target {{
            if (Features() & 1) return Image.Sample(Wrap, uv);
            return Tint;
        }}"
    );
    let links = as_with_dxc(|library| {
        let (linker, shader) = (Linker::new(library), library.binary(&shader, "-T lib_6_3"));
        [0, 1, 0].map(|features| {
            let (name, source) =
                (format!("Features_{features}"), format!("export uint Features() {{ return {features}; }}"));
            let constant =
                library.compile_words(source.as_bytes(), 0, &["-T lib_6_3"], ptr::null_mut()).outcome().unwrap();
            let statuses = [linker.register(&name, &constant.bytes()), linker.register("Shader", &shader)];
            (statuses, linked_interface(library, &linker.link("main", "ps_6_0", &[&name, "Shader"], "").unwrap()))
        })
    });
    let samples = links.map(|(_, interface)| interface.iter().any(|line| line.contains("Image")));
    assert_eq!(samples, [false, true, false]);
}
