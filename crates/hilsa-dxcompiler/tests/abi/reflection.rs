//! Compares Direct3D reflection field by field: DXC's of our binaries, and ours of both compilers' binaries.

use std::ffi::CString;
use std::path::Path;
use std::{fs, ptr};

use crate::raw::{I_LIBRARY_REFLECTION, Library, Object, Pointer, REFLECTION, at, call, narrow_string as string};

// The fields of each description, in order. `*` marks a string, `&` a pointer or 64 bits, and `.` a byte.
const SHADER: &str = "Version *Creator Flags ConstantBuffers BoundResources InputParameters OutputParameters \
    InstructionCount TempRegisterCount TempArrayCount DefCount DclCount TextureNormalInstructions TextureLoadInstructions \
    TextureCompInstructions TextureBiasInstructions TextureGradientInstructions FloatInstructionCount IntInstructionCount \
    UintInstructionCount StaticFlowControlCount DynamicFlowControlCount MacroInstructionCount ArrayInstructionCount \
    CutInstructionCount EmitInstructionCount GSOutputTopology GSMaxOutputVertexCount InputPrimitive PatchConstantParameters \
    cGSInstanceCount cControlPoints HSOutputPrimitive HSPartitioning TessellatorDomain cBarrierInstructions \
    cInterlockedInstructions cTextureStoreInstructions";
const LIBRARY: &str = "*Creator Flags FunctionCount";
const FUNCTION: &str = "Version *Creator Flags ConstantBuffers BoundResources InstructionCount TempRegisterCount \
    TempArrayCount DefCount DclCount TextureNormalInstructions TextureLoadInstructions TextureCompInstructions \
    TextureBiasInstructions TextureGradientInstructions FloatInstructionCount IntInstructionCount UintInstructionCount \
    StaticFlowControlCount DynamicFlowControlCount MacroInstructionCount ArrayInstructionCount MovInstructionCount \
    MovcInstructionCount ConversionInstructionCount BitwiseInstructionCount MinFeatureLevel &RequiredFeatureFlags *Name \
    FunctionParameterCount HasReturn Has10Level9VertexShader Has10Level9PixelShader";
const BINDING: &str = "*Name Type BindPoint BindCount uFlags ReturnType Dimension NumSamples Space uID";
const PARAMETER: &str =
    "*Name SemanticIndex Register SystemValueType ComponentType .Mask .ReadWriteMask Stream MinPrecision";
const BUFFER: &str = "*Name Type Variables Size uFlags";
const VARIABLE: &str = "*Name StartOffset Size uFlags &DefaultValue StartTexture TextureSize StartSampler SamplerSize";
const TYPE: &str = "Class Type Rows Columns Elements Members Offset *Name";

/// The fields that tell of the compiler and its code rather than of the shader's interface.
const ABOUT_THE_COMPILER: [&str; 4] = ["Creator", "Instruction", "TempArrayCount", "FlowControlCount"];

fn child(parent: Pointer, slot: usize, arguments: &[usize]) -> Pointer {
    ptr::with_exposed_provenance_mut(call(parent, slot, arguments))
}

/// Where a shader and a function have the methods that both offer.
struct Slots {
    buffer_at: usize,
    buffer_named: usize,
    binding_at: usize,
    binding_named: usize,
    variable_named: usize,
}

const OF_SHADER: Slots = Slots { buffer_at: 4, buffer_named: 5, binding_at: 6, binding_named: 11, variable_named: 10 };
const OF_FUNCTION: Slots = Slots { buffer_at: 1, buffer_named: 2, binding_at: 3, binding_named: 5, variable_named: 4 };

/// One line for each field that the object reports.
#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    /// Calls a `GetDesc` method and notes each field. Returns the object's place in the tree, and its name.
    fn desc(
        &mut self,
        path: &str,
        object: Pointer,
        slot: usize,
        key: &[usize],
        fields: &str,
    ) -> Option<(String, CString)> {
        let mut words = [0_u64; 32];
        (call(object, slot, &[key, &[at(&raw mut words)]].concat()) as u32 == 0).then_some(())?;
        let (bytes, mut offset) = (words.map(u64::to_le_bytes).concat(), 0_usize);
        let (mut values, mut name) = (Vec::new(), CString::default());
        for field in fields.split_whitespace() {
            let size = if field.starts_with(['*', '&']) {
                size_of::<usize>()
            } else if field.starts_with('.') {
                1
            } else {
                4
            };
            offset = offset.next_multiple_of(size) + size;
            let value =
                bytes[offset - size..offset].iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte));
            if field == "*Name" {
                name = string(value).unwrap_or_default();
            }
            values.push(if field.starts_with('*') {
                format!("{field} = {:?}", string(value))
            } else {
                format!("{field} = {value}")
            });
        }
        let path = format!("{path}/{}", name.to_string_lossy());
        self.0.extend(values.iter().map(|value| format!("{path}: {value}")));
        Some((path, name))
    }

    /// The bindings and buffers of a shader or a function.
    fn resources(&mut self, path: &str, owner: Pointer, slots: &Slots) {
        let binding = |index| self.desc(&format!("{path}binding {index}"), owner, slots.binding_at, &[index], BINDING);
        for (_, name) in (0..).map_while(binding).collect::<Vec<_>>() {
            self.desc(&format!("{path}binding by name"), owner, slots.binding_named, &[at(name.as_ptr())], BINDING);
        }
        (0..).map_while(|index| self.buffer(path, owner, slots, index)).for_each(drop);
    }

    fn buffer(&mut self, path: &str, owner: Pointer, slots: &Slots, index: usize) -> Option<()> {
        let buffer = child(owner, slots.buffer_at, &[index]);
        let (path, name) = self.desc(&format!("{path}buffer"), buffer, 0, &[], BUFFER)?;
        let found = child(owner, slots.buffer_named, &[at(name.as_ptr())]);
        self.0.push(format!("{path}: found by name = {}", found == buffer));
        for variable in (0..).map(|index| child(buffer, 1, &[index])) {
            let Some((path, name)) = self.desc(&path, variable, 0, &[], VARIABLE) else { break };
            let found =
                [child(buffer, 2, &[at(name.as_ptr())]), child(owner, slots.variable_named, &[at(name.as_ptr())])]
                    .map(|it| it == variable);
            self.0.push(format!(
                "{path}: found by name = {found:?}, knows its buffer = {}",
                child(variable, 2, &[]) == buffer
            ));
            self.ty(&path, child(variable, 1, &[]));
        }
        Some(())
    }

    fn ty(&mut self, path: &str, ty: Pointer) {
        self.desc(path, ty, 0, &[], TYPE);
        for (index, name) in (0..).map_while(|index| Some((index, string(call(ty, 3, &[index]))?))) {
            let (path, member) = (format!("{path}.{}", name.to_string_lossy()), child(ty, 1, &[index]));
            self.0.push(format!("{path}: found by name = {}", child(ty, 2, &[at(name.as_ptr())]) == member));
            self.ty(&path, member);
        }
    }
}

pub fn describe(reflection: &Object) -> Vec<String> {
    if reflection.query(I_LIBRARY_REFLECTION).is_ok() {
        describe_library(reflection.0)
    } else {
        describe_shader(reflection)
    }
}

/// The same without what tells of the compiler.
pub fn interface(reflection: &Object) -> Vec<String> {
    let mut lines = describe(reflection);
    lines.retain(|line| !line.starts_with("shader") || !ABOUT_THE_COMPILER.iter().any(|field| line.contains(field)));
    lines
}

fn describe_library(library: Pointer) -> Vec<String> {
    let mut lines = Lines::default();
    lines.desc("library", library, 3, &[], LIBRARY).unwrap();
    for function in (0..).map(|index| child(library, 4, &[index])) {
        let described = lines.desc("function", function, 0, &[], FUNCTION);
        // The object that stands for no function must answer too.
        let path = described.as_ref().map_or("none", |(path, _)| path);
        lines.resources(&format!("{path}/"), function, &OF_FUNCTION);
        lines.desc(&format!("{path}/parameter"), child(function, 6, &[0]), 0, &[], "*Name");
        if described.is_none() {
            break;
        }
    }
    lines.0
}

fn describe_shader(reflection: &Object) -> Vec<String> {
    let (shader, mut lines) = (reflection.0, Lines::default());
    lines.desc("shader", shader, 3, &[], SHADER).unwrap();
    for (path, slot) in [("input", 7), ("output", 8), ("patch", 9)] {
        (0..)
            .map_while(|index| lines.desc(&format!("{path} {index}"), shader, slot, &[index], PARAMETER))
            .for_each(drop);
    }
    lines.resources("", shader, &OF_SHADER);
    let mut sizes = [0_u32; 3];
    let threads = call(shader, 20, &sizes.each_mut().map(|size| at(size))) as u32;
    lines.0.push(format!("threads = {threads} {sizes:?}"));
    lines.0.push(format!("input primitive = {}", call(shader, 16, &[]) as u32));
    lines.0.push(format!("feature level = {:#x}", reflection.number(19, &[])));
    lines.0.push(format!("requires = {:#x}", call(shader, 21, &[])));
    lines.0
}

/// Runs `differences` on each `ARGS` line of each shader in the folder, which must find none.
fn for_each_shader(differences: impl Fn(&str, &str) -> Vec<String>) {
    let (mut report, mut count) = (String::new(), 0);
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/abi/shaders")).unwrap() {
        let path = entry.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        for line in source.lines().filter_map(|line| line.strip_prefix("// ARGS: ")) {
            let name = path.file_name().unwrap().display();
            report.extend(differences(&source, line).iter().take(20).map(|it| format!("{name} {line}: {it}\n")));
            count += 1;
        }
    }
    assert!(count > 0 && report.is_empty(), "{report}");
}

fn compare(expected: &[String], found: &[String]) -> Vec<String> {
    let only_in = |these: &[String], those: &[String], sign: &str| -> Vec<String> {
        these.iter().filter(|line| !those.contains(line)).map(|line| format!("{sign} {line}")).collect()
    };
    let mut differences = [only_in(expected, found, "-"), only_in(found, expected, "+")].concat();
    differences.extend((differences.is_empty() && expected != found).then(|| "the order differs".into()));
    differences
}

#[test]
fn dxc_reads_our_binaries_as_it_reads_its_own() {
    let (real, ours) = (Library::real(), Library::ours());
    for_each_shader(|source, line| {
        let [expected, found] = [&real, &ours].map(|it| interface(&real.reflect(&it.binary(source, line)).unwrap()));
        compare(&expected, &found)
    });
}

#[test]
fn we_read_the_binaries_of_both_compilers_as_dxc_does() {
    let (real, ours) = (Library::real(), Library::ours());
    for_each_shader(|source, line| {
        let apart = ours.compile(source.as_bytes(), 0, line).output(REFLECTION).unwrap();
        let binaries = [real.binary(source, line), ours.binary(source, line), apart];
        let differences = |binary: &Vec<u8>| {
            compare(&describe(&real.reflect(binary).unwrap()), &describe(&ours.reflect(binary).unwrap()))
        };
        binaries.iter().flat_map(differences).collect()
    });
}
