//! Stored containers: changing their parts, validating them, and what damage to them does.

use hilsa::Target;

use crate::databases::{I_PDB_UTILS_2, PDB_UTILS};
use crate::raw::{Library, Object, PDB, ROOT_SIGNATURE, as_with_dxc, at, tag};
use crate::reflection::describe;
use crate::{SHADER, expected};

pub const CONTAINER: &str = "b9f54489-55b8-400c-ba3a-1675e4728b91";
pub const I_CONTAINER: &str = "d2c21b26-8350-4bdc-976a-331ce6f4c54c";
pub const BUILDER: &str = "94134294-411f-4574-b4d0-8741e25240d2";
pub const I_BUILDER: &str = "334b1f50-2292-4b35-99a1-25588d8c17fe";
pub const VALIDATOR: &str = "8ca3e215-f728-4cf3-8cdd-88af917587a1";
pub const I_VALIDATOR: &str = "a6e82bd2-1fd7-4826-9811-2857e797f49a";

const DIGEST: std::ops::Range<usize> = 4..20;
const IN_PLACE: usize = 1;
const ROOT_SIGNATURE_ONLY: usize = 2;
const INVALID_ARGUMENT: u32 = 0x8007_0057;
const INCORRECT_ROOT_SIGNATURE: u32 = 0x80AA_0014;
const PANIC: u32 = 0x80AA_0018;

/// The tag and the content of each part.
pub fn parts(library: &Library, binary: &[u8]) -> Vec<(String, Vec<u8>)> {
    let container = library.create(CONTAINER, I_CONTAINER).unwrap();
    assert_eq!(container.status(3, &[at(library.blob(binary).0)]), 0);
    let part = |index: u32| {
        let letters = container.number(5, &[index as usize]).to_le_bytes();
        (String::from_utf8_lossy(&letters).into(), container.make(6, &[index as usize]).unwrap().bytes())
    };
    (0..container.number(4, &[])).map(part).collect()
}

/// What a validator makes of a binary.
pub fn validate(library: &Library, binary: &[u8], flags: usize) -> Result<Vec<u8>, (u32, String)> {
    let (validator, blob) = (library.create(VALIDATOR, I_VALIDATOR).unwrap(), library.blob(binary));
    let result = validator.make(3, &[at(blob.0), flags]).map_err(|status| (status, String::new()))?;
    // A validator may give no output, and then the input stands for it.
    result.verdict().map(|()| result.output_or(blob).bytes())
}

fn builder(library: &Library, binary: &[u8]) -> Object {
    let builder = library.create(BUILDER, I_BUILDER).unwrap();
    assert_eq!(builder.status(3, &[at(library.blob(binary).0)]), 0);
    builder
}

fn with_root_signature(library: &Library, binary: &[u8], text: &str) -> Result<Vec<u8>, (u32, String)> {
    let source = format!("#define Layout \"{text}\"");
    let alone = Library::ours().compile(source.as_bytes(), 0, "-T rootsig_1_1 -E Layout").output(ROOT_SIGNATURE);
    let (builder, part) = (builder(library, binary), parts(library, &alone.unwrap()).remove(0).1);
    builder.status(5, &[tag("RTS0")]);
    assert_eq!(builder.status(4, &[tag("RTS0"), at(library.blob(&part).0)]), 0);
    builder.make(6, &[]).unwrap().outcome().map(|blob| blob.bytes())
}

#[test]
fn the_builder_gives_the_statuses_and_the_parts_that_dxcs_gives() {
    let binary = Library::ours().binary(SHADER, "-T cs_6_0 -DVALUE=2 -Zi -Qembed_debug");
    let (statuses, parts) = as_with_dxc(|library| {
        let (builder, [data, name, whole]) =
            (builder(library, &binary), [&b"odd"[..], &[0; 8], &binary].map(|it| library.blob(it)));
        let add = |letters, content: &Object| builder.status(4, &[tag(letters), at(content.0)]);
        let remove = |letters| builder.status(5, &[tag(letters)]);
        let statuses = [
            builder.status(3, &[at(whole.0)]),
            remove("ILDB"),
            remove("ILDB"),
            remove("DXIL"),
            remove("STAT"),
            add("PRIV", &whole),
            add("PRIV", &data),
            add("PRIV", &data),
            add("DXIL", &data),
            remove("ILDN"),
            add("ILDN", &name),
        ];
        (statuses, parts(library, &builder.make(6, &[]).unwrap().outcome().unwrap().bytes()))
    });
    assert_eq!(statuses.iter().filter(|&&status| status == 0).count(), 5);
    assert_eq!(parts.last().unwrap(), &("PRIV".into(), b"odd".into()));
}

#[test]
fn the_builder_signs_only_what_was_signed() {
    let library = Library::ours();
    let strip = |binary: &[u8]| {
        let builder = builder(&library, binary);
        builder.status(5, &[tag("STAT")]);
        builder.make(6, &[]).unwrap().outcome().unwrap().bytes()
    };
    let mut binary = expected(Target::Dxil);
    assert!(strip(&binary) == library.binary(SHADER, "a.hlsl -T cs_6_0 -DVALUE=2 -Qstrip_reflect"));
    *binary.last_mut().unwrap() ^= 1;
    assert_eq!(strip(&binary)[DIGEST], [0; 16]);
}

#[test]
fn a_new_root_signature_must_bind_what_the_shader_uses() {
    let source =
        "Texture2D Images[2] : register(t1); ByteAddressBuffer Bytes : register(t0, space1); SamplerState Wrap;
        float4 main(float2 uv : UV) : SV_Target { return Images[Bytes.Load(0)].Sample(Wrap, uv); }";
    let (table, others) = ("DescriptorTable(SRV(t0, numDescriptors = 3))", "SRV(t0, space = 1), StaticSampler(s0)");
    let cases = [
        (format!("{table}, {others}"), true),
        (format!("DescriptorTable(SRV(t1, numDescriptors = unbounded)), {others}"), true),
        (format!("DescriptorTable(SRV(t1)), {others}"), false),
        (format!("SRV(t1), SRV(t2), {others}"), false),
        (format!("{table}, SRV(t0, space = 1)"), false),
        (format!("{table}, {others}, RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS)"), false),
        (
            format!("DescriptorTable(SRV(t1, numDescriptors = 2), visibility = SHADER_VISIBILITY_VERTEX), {others}"),
            false,
        ),
    ];
    for binary in [Library::real(), Library::ours()].map(|compiler| compiler.binary(source, "-T ps_6_0")) {
        for (text, suits) in &cases {
            let built = as_with_dxc(|library| {
                with_root_signature(library, &binary, text).map(|it| parts(library, &it)).map_err(|error| error.0)
            });
            assert_eq!(built.err(), (!suits).then_some(INCORRECT_ROOT_SIGNATURE), "{text}");
        }
    }
}

#[test]
fn both_validators_pass_what_we_compile_and_build() {
    let ours = Library::ours();
    let rebuilt = with_root_signature(&ours, &expected(Target::Dxil), "UAV(u1), CBV(b0), CBV(b1)").unwrap();
    for binary in [expected(Target::Dxil), rebuilt, ours.binary("export void f() {}", "-T lib_6_3")] {
        for flags in [0, IN_PLACE] {
            assert!(as_with_dxc(|library| validate(library, &binary, flags)).unwrap() == binary);
        }
    }
    let flags = [ROOT_SIGNATURE_ONLY, 5, 8];
    let statuses =
        as_with_dxc(|it| flags.map(|flags| validate(it, &expected(Target::Dxil), flags).err().map(|it| it.0)));
    assert_eq!(statuses, [None, Some(INVALID_ARGUMENT), Some(INVALID_ARGUMENT)]);
}

#[test]
fn the_validator_neither_passes_nor_signs_what_it_cannot_vouch_for() {
    let library = Library::ours();
    let refusal = |binary: &[u8], flags| validate(&library, binary, flags).unwrap_err().1;
    let mut binary = expected(Target::Dxil);
    *binary.last_mut().unwrap() ^= 1;
    assert!(refusal(&binary, 0).contains("digest does not match"));
    binary[DIGEST].fill(0);
    assert!(refusal(&binary, IN_PLACE).contains("is not signed"));
    assert!(validate(&library, &binary, ROOT_SIGNATURE_ONLY | IN_PLACE).unwrap() == binary);
    assert!(refusal(&binary, 4).contains("outside its container"));
    assert!(refusal(&expected(Target::Spirv), 0).contains("no DXIL container"));
    let root_signature = library.compile(SHADER.as_bytes(), 0, "-T cs_6_0 -DVALUE=2").output(ROOT_SIGNATURE).unwrap();
    assert!(refusal(&root_signature, 0).contains("no `DXIL` part"));
    assert!(validate(&library, &root_signature, ROOT_SIGNATURE_ONLY).is_ok());
}

#[test]
fn damage_gives_an_error_or_an_answer_and_never_a_crash() {
    let (library, line) = (Library::ours(), "-T cs_6_0 -DVALUE=2 -Zi");
    let databases = library.create(PDB_UTILS, I_PDB_UTILS_2).unwrap();
    let statuses = |bytes: &[u8]| {
        [
            library.reflect(bytes).map(|reflection| describe(&reflection)).err().unwrap_or(0),
            library.disassemble(bytes).err().unwrap_or(0),
            databases.status(3, &[at(library.blob(bytes).0)]),
            validate(&library, bytes, ROOT_SIGNATURE_ONLY).err().map_or(0, |error| error.0),
        ]
    };
    let exported = format!("{SHADER} export float4 f() {{ return Tint; }}");
    let binaries = [
        expected(Target::Dxil),
        library.binary(&exported, "-T lib_6_3 -DVALUE=2"),
        library.compile(SHADER.as_bytes(), 0, line).output(PDB).unwrap(),
        Library::real().compile(SHADER.as_bytes(), 0, line).output(PDB).unwrap(),
    ];
    for binary in binaries {
        for position in (0..binary.len()).step_by((binary.len() / 500) | 1) {
            let (cut, mut damaged) = (statuses(&binary[..position]), binary.clone());
            assert!(!binary.starts_with(b"DXBC") || !cut.contains(&0), "the first {position} bytes pass");
            damaged[position] ^= 1 << (position % 8);
            assert!(![cut, statuses(&damaged)].as_flattened().contains(&PANIC), "a panic at byte {position}");
            assert!(validate(&library, &damaged, 0).is_err(), "byte {position} is not covered");
        }
    }
}
