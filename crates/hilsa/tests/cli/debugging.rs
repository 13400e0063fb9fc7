//! Debug information holds all that is needed to compile a shader again, and changes no optimised code.

use std::collections::HashMap;

use hilsa::command_line::{reference, split};
use hilsa::{CommandLine, Memory, Options};
use hilsa_dxil::Container;
use hilsa_dxil::reflection::{Arguments, Compilation};

use crate::Project;

const SOURCE: &str = "\
#include \"gain.hlsli\"
#line 40 \"generated.hlsl\"
struct Input { float a : A; float3 b : B; float c : C; };
float main(Input input) : SV_Target { float sum = input.a + input.b.y; return sum * GAIN + input.c * BIAS; }
";
const LINE: &str = "-T ps_6_2 -I include \"-DBIAS=(1 + 2)\" -denorm ftz -pack-optimized pixel.hlsl";

fn project() -> Project {
    Project::new().with("pixel.hlsl", SOURCE).with("include/gain.hlsli", "#define GAIN 0.25\n")
}

/// Compiles in a new folder that has only these files.
fn compile_again(sources: &[(String, String)], arguments: &[String], output: &str) -> Vec<u8> {
    let project = sources.iter().fold(Project::new(), |project, (name, text)| project.with(name, text));
    let quoted: String = arguments.iter().map(|word| format!("\"{word}\" ")).collect();
    project.binary(&format!("{quoted} {output} {}", sources[0].0))
}

#[test]
fn dxil_is_compiled_again_from_its_database() {
    for flags in ["-Zi", "-Zi -Od", "-Zs", "-Zs -Od"] {
        let project = project();
        let binary = project.binary(&format!("{LINE} {flags} -Fd a.pdb"));
        let Compilation { sources, arguments, has_code, .. } = Compilation::parse(&project.read("a.pdb")).unwrap();
        assert_eq!(has_code, flags.starts_with("-Zi"));
        let arguments = match arguments {
            Arguments::Words(words) => words,
            Arguments::Pairs(pairs) => {
                let options = pairs.into_iter().filter(|pair| !pair.0.is_empty());
                options.flat_map(|(name, value)| [format!("-{name}"), value]).filter(|word| !word.is_empty()).collect()
            }
        };
        assert!(compile_again(&sources, &arguments, "-Fd a.pdb") == binary, "{flags}");
    }
}

#[test]
fn a_shader_without_code_is_described_and_listed() {
    let project = Project::new().with("empty.hlsl", "[numthreads(1, 1, 1)] void main() {}");
    project.binary("-T cs_6_0 -spirv -fspv-debug=vulkan-with-source empty.hlsl -Fc a.txt");
    let listing = String::from_utf8(project.read("a.txt")).unwrap();
    assert!(listing.contains("OpString \"-T cs_6_0 ") && listing.contains("OpFunctionEnd"), "{listing}");
}

#[test]
fn spirv_is_compiled_again_from_itself() {
    const STRING: u32 = 7;
    const EXTENDED: u32 = 12;
    const DEBUG_SOURCE: u32 = 35;
    const DEBUG_ENTRY_POINT: u32 = 107;
    let binary =
        project().binary(&format!("{LINE} -spirv -fspv-debug=vulkan-with-source -fvk-invert-y -fvk-b-shift 4 all"));
    let words: Vec<u32> = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut rest, mut strings, mut sources, mut arguments) = (&words[5..], HashMap::new(), Vec::new(), None);
    while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16) as usize)) {
        match (instruction[0] & 0xFFFF, &instruction[1..]) {
            (STRING, [id, text @ ..]) => {
                let bytes = text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                strings.insert(id, String::from_utf8(bytes.collect()).unwrap());
            }
            (EXTENDED, [_, _, _, DEBUG_SOURCE, name, text]) => {
                sources.push((strings[name].clone(), strings[text].clone()))
            }
            (EXTENDED, [_, _, _, DEBUG_ENTRY_POINT, _, _, _, line]) => arguments = split(&strings[line]),
            _ => {}
        }
    }
    assert!(compile_again(&sources, &arguments.unwrap(), "") == binary);
}

#[test]
fn only_unoptimised_code_changes_for_a_debugger() {
    let project = Project::new().with("a.hlsl", include_str!("../execute/debugger/variables.hlsl"));
    let hash = |flags| Container::parse(&project.binary(&format!("-T cs_6_0 a.hlsl {flags}"))).unwrap().hash().unwrap();
    assert_eq!([hash("-Zi"), hash("-Zs")], [hash(""); 2]);
    assert_eq!(hash("-Od -Zi"), hash("-Od -Zs"));
}

#[test]
fn what_only_a_debugger_would_show_gets_no_binding() {
    let source = "Texture2D Unused; Texture2D Used;\n\
        float4 main(float4 unread : A, int3 at : B) : SV_Target {\n\
            float4 dead = Unused.Load(at) + unread; if (dead.x > 0) dead = 1; return Used.Load(at);\n}";
    let project = Project::new().with("a.hlsl", source);
    for target in ["", "-spirv -fspv-debug=vulkan"] {
        let reflection = |flags| {
            project.binary(&format!("-T ps_6_0 -Od a.hlsl --reflect a.json {flags}"));
            project.text("a.json")
        };
        assert_eq!(reflection(format!("{target} -Zi")), reflection(target.split(' ').take(1).collect()));
    }
}

#[test]
fn the_recorded_arguments_have_every_flag_that_shapes_a_binary() {
    const WITH_VALUES: &str = "-E other,-HV 2018,-DA=1,-I include,-denorm any,-auto-binding-space 2,-Wno-conversion,\
        -Wno-error=conversion,-default-linkage external,-exports a;b=c,-rootsig-define R,-force-rootsig-ver rootsig_1_0,\
        -precise-output A,-validator-version 1.7,-fspv-target-env=vulkan1.2,-fspv-extension=KHR,-fspv-debug=file,\
        -fspv-debug=source,-fspv-debug=line,-fspv-debug=tool,-fspv-debug=vulkan,-fspv-debug=vulkan-with-source,\
        -fspv-entrypoint-name=a,-fvk-stage-io-order=alpha,-fvk-t-shift 1 all,-fvk-u-shift 2 3,-fvk-bind-register t1 2 3 4,\
        -fvk-bind-globals 1 2,-fvk-bind-resource-heap 1 2,-fvk-bind-sampler-heap 1 2,-fvk-bind-counter-heap 1 2";
    let parse = |words: Vec<String>| CommandLine::parse(&[words, vec!["a.hlsl".into()]].concat(), &Memory::default());
    let shaping = |mut options: Options| {
        (options.goal, options.listing, options.reflect, options.dump_ir) = (hilsa::Goal::Binary, false, false, false);
        options.dxil.embed_debug = None;
        format!("{options:#?}")
    };
    let reference = reference();
    let switches = reference
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split('`').next())
        .filter(|it| !it.contains([' ', '=']));
    let mut checked = 0;
    for flag in switches.chain(WITH_VALUES.split(',')) {
        let given = ["", "-spirv"].map(|target| parse(split(&format!("-T lib_6_8 {target} {flag}")).unwrap()));
        let mut accepted =
            given.into_iter().flatten().filter(|it| it.action == hilsa::command_line::Action::Compile).peekable();
        if accepted.peek().is_some() {
            assert!(
                accepted.any(|it| shaping(parse(it.options.arguments()).unwrap().options) == shaping(it.options)),
                "{flag}"
            );
            checked += 1;
        }
    }
    assert!(checked > 80, "only {checked} flags were tried");
}
