//! `IDxcCompiler3`, the older `IDxcCompiler` and `IDxcCompiler2`, and `IDxcVersionInfo`.

use std::path::Path;

use hilsa::command_line::{Action, Product};
use hilsa::{CommandLine, Failure, Goal, Memory};
use hilsa_bitcode::Module;

use crate::abi::{Array, Buffer, Count, Define, Out, TaskString, Wide};
use crate::arguments;
use crate::blob::{self, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, Result, This, Unknown, methods};
use crate::includes::{Handler, Recent};
use crate::result::{Kind, Outputs};

pub const CLASS: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);

/// What DXC calls a source that the caller does not name.
const UNNAMED: &str = "hlsl.hlsl";
/// The version of DXC whose containers these are.
const VERSION: (u32, u32) = (1, 8);

/// Each product that a result can hold. One that the compile did not make is left out.
const OUTPUTS: [(Product, Kind); 5] = [
    (Product::Object, Kind::OBJECT),
    (Product::Hash, Kind::HASH),
    (Product::Listing, Kind::DISASSEMBLY),
    (Product::Direct3dReflection, Kind::REFLECTION),
    (Product::RootSignature, Kind::ROOT_SIGNATURE),
];

#[derive(Default)]
pub struct Compiler {
    headers: Recent,
}

impl Class for Compiler {
    const INTERFACES: &[Interface] = &[
        Interface {
            ids: &[Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54)],
            methods: methods![Self: compile, disassemble],
        },
        Interface {
            ids: &[
                Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617),
                Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37),
            ],
            methods: methods![Self: compile_blob, preprocess_blob, disassemble_blob, compile_with_debug],
        },
        Interface {
            ids: &[Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e)],
            methods: methods![Self: version, version_flags],
        },
    ];
}

fn parse(mut arguments: Vec<String>) -> std::result::Result<CommandLine, String> {
    let parse =
        |arguments: &[String]| CommandLine::parse(arguments, &Memory::default()).map_err(|error| error.to_string());
    let mut command = parse(&arguments)?;
    if command.options.input.as_os_str().is_empty() {
        arguments.push(UNNAMED.into());
        command = parse(&arguments)?;
    }
    // The listing that the command prints for want of any output is of no use here.
    command.options.listing &= command.output(Product::Listing) != Some(Path::new("-"));
    if command.action == Action::Compile { Ok(command) } else { Err("only the command can do this".into()) }
}

/// Whether `-Zi` makes a database of its own. The oldest method cannot return one, so there the binary holds it all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Debug {
    Embedded,
    Separate,
}

fn run(
    this: &Compiler,
    source: &[u8],
    code_page: u32,
    arguments: Vec<String>,
    handler: &Handler,
    debug: Debug,
) -> Outputs {
    let mut command = match parse(arguments) {
        Ok(command) => command,
        Err(message) => return Outputs::refusal(HResult::INVALID_ARGUMENT, message),
    };
    command.options.dxil.debug_database |= command.options.debug_info && debug == Debug::Separate;
    let output =
        handler.compile(&command.options, blob::source(&command.options.input, source, code_page), &this.headers);
    let wanted: &[_] = match command.options.goal {
        Goal::Binary => &OUTPUTS,
        Goal::Interface => &[(Product::Reflection, Kind::TEXT)],
        _ if command.output(Product::Text).is_some() => &[(Product::Text, Kind::HLSL)],
        _ => &[(Product::Dependencies, Kind::TEXT)],
    };
    let status = match output.result {
        Ok(_) => HResult::OK,
        Err(Failure::Input) => HResult::FAIL,
        Err(Failure::Internal) => HResult::INTERNAL_ERROR,
    };
    let mut outputs = Outputs::new(status, wanted[0].1, &command.reporting.format(&output.diagnostics, false));
    let Ok(artifacts) = &output.result else { return outputs };
    for &(product, kind) in wanted {
        if let Ok(bytes) = command.contents(product, artifacts, &output.dependencies) {
            outputs.add(kind, &bytes, command.output(product));
        }
    }
    if let Some(database) = &artifacts.debug_database {
        outputs.add(Kind::PDB, &database.bytes, Some(Path::new(&database.name)));
    }
    outputs
}

/// The code of a SPIR-V module, or of a container that hilsa wrote.
fn listing(binary: &[u8]) -> Result<Outputs> {
    let text = hilsa::isolated(|| -> Result<String> {
        if binary.starts_with(&0x0723_0203_u32.to_le_bytes()) {
            let words: Vec<_> = binary.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            return Ok(hilsa_spirv::disassemble(&words));
        }
        let (_, bitcode) = hilsa_dxil::Container::parse(binary)?.program(b"DXIL")?;
        Ok(Module::from_bitcode(bitcode).ok_or(HResult::CONTAINER_INVALID)?.to_string())
    })?;
    let mut outputs = Outputs::new(HResult::OK, Kind::DISASSEMBLY, "");
    outputs.add(Kind::DISASSEMBLY, text.as_bytes(), None);
    Ok(outputs)
}

extern "system" fn compile(
    this: &This<Compiler>,
    source: Option<&Buffer>,
    arguments: Array<Wide>,
    count: Count,
    handler: Handler,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_interface(interface, || {
        let source = source.ok_or(HResult::INVALID_ARGUMENT)?;
        Ok(run(
            this,
            source.bytes()?,
            source.code_page,
            arguments::strings(arguments.get(count)?).collect(),
            &handler,
            Debug::Separate,
        )
        .finish())
    })
}

extern "system" fn disassemble(
    _: &This<Compiler>,
    binary: Option<&Buffer>,
    interface: Option<&Guid>,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_interface(interface, || Ok(listing(binary.ok_or(HResult::INVALID_ARGUMENT)?.bytes()?)?.finish()))
}

extern "system" fn compile_blob(
    this: &This<Compiler>,
    source: BlobArgument,
    name: Wide,
    entry: Wide,
    profile: Wide,
    arguments: Array<Wide>,
    argument_count: Count,
    defines: Array<Define>,
    define_count: Count,
    handler: Handler,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_object(|| {
        let (source, arguments, defines) = (source.get()?, arguments.get(argument_count)?, defines.get(define_count)?);
        let arguments = arguments::assemble(&name, Some(&entry), Some(&profile), arguments, defines);
        Ok(run(this, source.bytes(), source.code_page(), arguments, &handler, Debug::Embedded).finish())
    })
}

extern "system" fn preprocess_blob(
    this: &This<Compiler>,
    source: BlobArgument,
    name: Wide,
    arguments: Array<Wide>,
    argument_count: Count,
    defines: Array<Define>,
    define_count: Count,
    handler: Handler,
    out: Out<Option<Unknown>>,
) -> HResult {
    out.give_object(|| {
        let mut arguments =
            arguments::assemble(&name, None, None, arguments.get(argument_count)?, defines.get(define_count)?);
        arguments.push("-P".into());
        let source = source.get()?;
        Ok(run(this, source.bytes(), source.code_page(), arguments, &handler, Debug::Embedded).finish())
    })
}

extern "system" fn disassemble_blob(_: &This<Compiler>, binary: BlobArgument, out: Out<Option<Unknown>>) -> HResult {
    out.give_object(|| listing(binary.get()?.bytes())?.blob(Kind::DISASSEMBLY))
}

extern "system" fn compile_with_debug(
    this: &This<Compiler>,
    source: BlobArgument,
    name: Wide,
    entry: Wide,
    profile: Wide,
    arguments: Array<Wide>,
    argument_count: Count,
    defines: Array<Define>,
    define_count: Count,
    handler: Handler,
    out: Out<Option<Unknown>>,
    mut debug_name: Out<Option<TaskString>>,
    mut debug_blob: Out<Option<Unknown>>,
) -> HResult {
    debug_name.set(None);
    debug_blob.set(None);
    out.give_object(|| {
        let (source, arguments, defines) = (source.get()?, arguments.get(argument_count)?, defines.get(define_count)?);
        let arguments = arguments::assemble(&name, Some(&entry), Some(&profile), arguments, defines);
        let outputs = run(this, source.bytes(), source.code_page(), arguments, &handler, Debug::Separate);
        debug_name.set(outputs.name(Kind::PDB).and_then(TaskString::new));
        debug_blob.set(outputs.blob(Kind::PDB).ok());
        Ok(outputs.finish())
    })
}

extern "system" fn version(_: &This<Compiler>, mut major: Out<u32>, minor: Out<u32>) -> HResult {
    major.set(VERSION.0);
    minor.give(|| Ok(VERSION.1))
}

extern "system" fn version_flags(_: &This<Compiler>, flags: Out<u32>) -> HResult {
    flags.give(|| Ok(0))
}
