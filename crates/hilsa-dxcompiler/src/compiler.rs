//! `IDxcCompiler3`, and the older `IDxcCompiler` and `IDxcCompiler2`.

use hilsa_dxil::CompilerVersion;
use widestring::{WideChar, WideString};

use crate::abi::{Array, Buffer, Count, Define, ObjectOut, Out, Wide};
use crate::blob::{self, Blob, BlobArgument};
use crate::com::{Class, Guid, HResult, Interface, Result, This, Unknown, methods};
use crate::includes::{Handler, Recent};
use crate::result::{Kind, Outputs};
use crate::strings::TaskString;
use crate::version::Versioned;
use crate::{arguments, command};

pub const CLASS: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);

#[derive(Default)]
pub struct Compiler {
    headers: Recent,
    cache: hilsa::Cache,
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
        Self::VERSION_INFO,
        Self::VERSION_STRING,
    ];
}

impl Versioned for Compiler {
    fn version(&self) -> CompilerVersion {
        CompilerVersion::ours()
    }
}

struct Request<'a> {
    source: &'a [u8],
    code_page: u32,
    name: Option<String>,
    arguments: Vec<String>,
    /// Whether `-Zi` alone puts the debug information in the binary too, for a caller that may never see the database.
    embeds_debug: bool,
}

impl Compiler {
    fn run(&self, request: Request, handler: &Handler) -> Outputs {
        command::run(request.name, &request.arguments, |command| {
            let options = &mut command.options;
            options.dxil.debug_database |= options.debug_info;
            options.dxil.embed_debug.get_or_insert(request.embeds_debug);
            handler.compile(
                options,
                blob::source(&options.input, request.source, request.code_page),
                &self.headers,
                &self.cache,
            )
        })
    }

    /// As the older interfaces ask for it.
    fn run_blob(
        &self,
        source: &BlobArgument,
        name: &Wide,
        arguments: Vec<String>,
        handler: &Handler,
        embeds_debug: bool,
    ) -> Result<Outputs> {
        let (blob, name) = (source.required()?, arguments::given(name));
        Ok(self
            .run(Request { source: blob.bytes(), code_page: blob.code_page(), name, arguments, embeds_debug }, handler))
    }
}

fn listing(binary: &[u8]) -> Result<Unknown> {
    Ok(Blob::utf8(&hilsa::binary::disassemble(binary).map_err(|_| HResult::CONTAINER_INVALID)?))
}

extern "system" fn compile(
    this: &This<Compiler>,
    source: Option<&Buffer>,
    arguments: Array<Wide>,
    count: Count,
    handler: Handler,
    interface: Option<&Guid>,
    out: ObjectOut,
) -> HResult {
    out.give_interface(interface, || {
        let (buffer, arguments) = (source.ok_or(HResult::INVALID_ARGUMENT)?, arguments.get(count)?);
        let (source, code_page, arguments) =
            (buffer.bytes()?, buffer.code_page, arguments::strings(arguments).collect());
        Ok(this.run(Request { source, code_page, name: None, arguments, embeds_debug: false }, &handler).finish())
    })
}

extern "system" fn disassemble(
    _: &This<Compiler>,
    binary: Option<&Buffer>,
    interface: Option<&Guid>,
    out: ObjectOut,
) -> HResult {
    out.give_interface(interface, || {
        Ok(Outputs::only(Kind::DISASSEMBLY, listing(binary.ok_or(HResult::INVALID_ARGUMENT)?.bytes()?)?).finish())
    })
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
    out: ObjectOut,
) -> HResult {
    out.give_object(|| {
        let (arguments, defines) = (arguments.get(argument_count)?, defines.get(define_count)?);
        let arguments = arguments::assemble(Some(&entry), Some(&profile), arguments, defines);
        Ok(this.run_blob(&source, &name, arguments, &handler, true)?.finish())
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
    out: ObjectOut,
) -> HResult {
    out.give_object(|| {
        let mut arguments = arguments::assemble(None, None, arguments.get(argument_count)?, defines.get(define_count)?);
        arguments.push("-P".into());
        Ok(this.run_blob(&source, &name, arguments, &handler, false)?.finish())
    })
}

extern "system" fn disassemble_blob(_: &This<Compiler>, binary: BlobArgument, out: ObjectOut) -> HResult {
    out.give_object(|| listing(binary.get()?.bytes()))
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
    out: ObjectOut,
    mut debug_name: Out<Option<TaskString<WideChar>>>,
    mut debug_blob: ObjectOut,
) -> HResult {
    debug_name.set(None);
    debug_blob.set(None);
    out.give_object(|| {
        let (arguments, defines) = (arguments.get(argument_count)?, defines.get(define_count)?);
        let arguments = arguments::assemble(Some(&entry), Some(&profile), arguments, defines);
        let outputs = this.run_blob(&source, &name, arguments, &handler, !debug_blob.is_wanted())?;
        let name = outputs.name(Kind::PDB).map(|name| TaskString::new(WideString::from_str(name).as_slice()));
        debug_name.set(name.transpose()?);
        debug_blob.set(outputs.blob(Kind::PDB).ok());
        Ok(outputs.finish())
    })
}
