//! Compares Direct3D reflection field by field: DXC's of our binaries, and ours of both compilers' binaries.

use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::{fs, ptr};

use crate::raw::{Library, Object, Pointer, at, call};

// The fields of each description, in order. `*` marks a string, `&` another pointer and `.` a byte.
const SHADER: &str = "Version *Creator Flags ConstantBuffers BoundResources InputParameters OutputParameters \
    InstructionCount TempRegisterCount TempArrayCount DefCount DclCount TextureNormalInstructions TextureLoadInstructions \
    TextureCompInstructions TextureBiasInstructions TextureGradientInstructions FloatInstructionCount IntInstructionCount \
    UintInstructionCount StaticFlowControlCount DynamicFlowControlCount MacroInstructionCount ArrayInstructionCount \
    CutInstructionCount EmitInstructionCount GSOutputTopology GSMaxOutputVertexCount InputPrimitive PatchConstantParameters \
    cGSInstanceCount cControlPoints HSOutputPrimitive HSPartitioning TessellatorDomain cBarrierInstructions \
    cInterlockedInstructions cTextureStoreInstructions";
const BINDING: &str = "*Name Type BindPoint BindCount uFlags ReturnType Dimension NumSamples Space uID";
const PARAMETER: &str =
    "*Name SemanticIndex Register SystemValueType ComponentType .Mask .ReadWriteMask Stream MinPrecision";
const BUFFER: &str = "*Name Type Variables Size uFlags";
const VARIABLE: &str = "*Name StartOffset Size uFlags &DefaultValue StartTexture TextureSize StartSampler SamplerSize";
const TYPE: &str = "Class Type Rows Columns Elements Members Offset *Name";

/// The fields that tell of the compiler and its code rather than of the shader's interface.
const ABOUT_THE_COMPILER: [&str; 4] = ["Creator", "Instruction", "TempArrayCount", "FlowControlCount"];

fn string(address: usize) -> Option<CString> {
    // SAFETY: a description's string lives as long as the reflection object.
    (address != 0).then(|| unsafe { CStr::from_ptr(ptr::with_exposed_provenance::<c_char>(address)) }.into())
}

fn child(parent: Pointer, slot: usize, arguments: &[usize]) -> Pointer {
    ptr::with_exposed_provenance_mut(call(parent, slot, arguments))
}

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

    fn buffer(&mut self, shader: Pointer, buffer: Pointer) -> Option<()> {
        let (path, name) = self.desc("buffer", buffer, 0, &[], BUFFER)?;
        self.0.push(format!("{path}: found by name = {}", child(shader, 5, &[at(name.as_ptr())]) == buffer));
        for variable in (0..).map(|index| child(buffer, 1, &[index])) {
            let Some((path, name)) = self.desc(&path, variable, 0, &[], VARIABLE) else { break };
            let found = [child(buffer, 2, &[at(name.as_ptr())]), child(shader, 10, &[at(name.as_ptr())])]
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
    let (shader, mut lines) = (reflection.0, Lines::default());
    lines.desc("shader", shader, 3, &[], SHADER).unwrap();
    for (path, slot, fields) in
        [("binding", 6, BINDING), ("input", 7, PARAMETER), ("output", 8, PARAMETER), ("patch", 9, PARAMETER)]
    {
        let names: Vec<_> =
            (0..).map_while(|index| lines.desc(&format!("{path} {index}"), shader, slot, &[index], fields)).collect();
        for (_, name) in names.iter().filter(|_| fields == BINDING) {
            lines.desc("binding by name", shader, 11, &[at(name.as_ptr())], BINDING);
        }
    }
    (0..).map_while(|index| lines.buffer(shader, child(shader, 4, &[index]))).for_each(drop);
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
        let [expected, found] = [&real, &ours].map(|compiler| {
            let mut lines = describe(&real.reflect(&compiler.binary(source, line)).unwrap());
            lines.retain(|line| {
                !line.starts_with("shader") || !ABOUT_THE_COMPILER.iter().any(|field| line.contains(field))
            });
            lines
        });
        compare(&expected, &found)
    });
}

#[test]
fn we_read_the_binaries_of_both_compilers_as_dxc_does() {
    let (real, ours) = (Library::real(), Library::ours());
    for_each_shader(|source, line| {
        let binaries = [real.binary(source, line), ours.binary(source, line)];
        let differences = |binary: &Vec<u8>| {
            compare(&describe(&real.reflect(binary).unwrap()), &describe(&ours.reflect(binary).unwrap()))
        };
        binaries.iter().flat_map(differences).collect()
    });
}
