//! What compiling and linking share: arguments become a command line, and what comes of it a result.

use std::path::Path;

use hilsa::command_line::{Action, InputKind, Product};
use hilsa::{CommandLine, Failure, Goal, Memory, Output};

use crate::blob::Blob;
use crate::com::HResult;
use crate::result::{Kind, Outputs};

/// What DXC calls a source that the caller does not name.
const UNNAMED: &str = "hlsl.hlsl";

/// Each product that a result can hold. One that the compile did not make is left out.
const OUTPUTS: [(Product, Kind); 5] = [
    (Product::Object, Kind::OBJECT),
    (Product::Hash, Kind::HASH),
    (Product::Listing, Kind::DISASSEMBLY),
    (Product::Direct3dReflection, Kind::REFLECTION),
    (Product::RootSignature, Kind::ROOT_SIGNATURE),
];

/// Has `work` carry out the command line. A `name` that is given apart is the input's, however much it looks like a flag.
pub fn run(name: Option<String>, arguments: &[String], work: impl FnOnce(&mut CommandLine) -> Output) -> Outputs {
    match parse(name, arguments) {
        Ok(mut command) => {
            let output = work(&mut command);
            collect(&command, &output)
        }
        Err(message) => Outputs::refusal(HResult::INVALID_ARGUMENT, message),
    }
}

fn parse(name: Option<String>, arguments: &[String]) -> Result<CommandLine, String> {
    let parse = |arguments: &[String]| CommandLine::parse(arguments, &Memory::default());
    // The input goes first, since a word right after `-P` is that flag's file.
    let unnamed = || parse(&[&[UNNAMED.into()], arguments].concat());
    let mut command = match parse(arguments) {
        Ok(command) if command.options.input.as_os_str().is_empty() => unnamed(),
        parsed => parsed,
    }
    .map_err(|error| error.to_string())?;
    if let Some(name) = name {
        command.options.input = name.into();
    }
    // The listing that the command prints for want of any output is of no use here.
    command.options.listing &= command.output(Product::Listing) != Some(Path::new("-"));
    let reads_binaries = command.input_kind != InputKind::Source || command.binary_inputs().next().is_some();
    if command.action == Action::Compile && !reads_binaries {
        Ok(command)
    } else {
        Err("only the command can do this".into())
    }
}

fn collect(command: &CommandLine, output: &Output) -> Outputs {
    let wanted: &[_] = match command.options.goal {
        Goal::Binary => &OUTPUTS,
        Goal::Interface => &[(Product::Reflection, Kind::TEXT)],
        _ if command.output(Product::Text).is_some() => &[(Product::Text, Kind::HLSL)],
        _ => &[(Product::Dependencies, Kind::TEXT)],
    };
    let status = match output.result {
        Ok(_) => HResult::OK,
        Err(Failure::Input) => HResult::FAIL,
        Err(_) => HResult::INTERNAL_ERROR,
    };
    let encode = if command.wide_text { Blob::wide } else { Blob::utf8 };
    let mut outputs = Outputs::new(status, wanted[0].1, &command.reporting.format(&output.diagnostics, false), encode);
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
