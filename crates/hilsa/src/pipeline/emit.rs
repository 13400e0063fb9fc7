//! The last phase: each back end, with its own options made from the compile's.

use hilsa_core::{Code, Diagnostics, Reported, Span};
use hilsa_interface::Interface;
use hilsa_ir::Module;
use hilsa_rootsig::{RootSignature, Scope, Version};
use hilsa_syntax::{Preprocessor, SourceMap};

use super::Compile;
use crate::command_line::pairs;
use crate::{Artifacts, Denormals, Options};

impl Compile<'_> {
    pub(super) fn emit_llvm(&mut self, module: Module, interface: &Interface) -> Result<Artifacts, Reported> {
        let dialect = self.dialect;
        let version = if self.options.dxil.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 };
        self.phase("emit LLVM IR", |sink| {
            let signatures = interface.entries.iter().map(|entry| {
                let source = entry.root_signature.as_ref()?;
                RootSignature::parse(&source.text, source.span, version, Scope::Global, sink).ok()
            });
            let text = hilsa_llvm::emit(module, interface, dialect, &signatures.collect::<Vec<_>>());
            Ok(Artifacts { text, ..Artifacts::default() })
        })
    }

    pub(super) fn emit_spirv(
        &mut self,
        module: Module,
        interface: &Interface,
        sources: &SourceMap,
    ) -> Result<Artifacts, Reported> {
        let (options, dialect) = (self.options, self.dialect);
        let mut emitting = options.spirv.clone();
        let preserve_denormals =
            self.denormals.filter(|&mode| mode != Denormals::Any).map(|mode| mode == Denormals::Preserve);
        let floats = hilsa_spirv::FloatControls { ieee_strict: options.ieee_strict, preserve_denormals };
        // `-fspv-debug` says how much of it is wanted.
        let debug = &mut emitting.debug;
        if options.debug_info && !debug.file && !debug.source && debug.tool.is_none() {
            (debug.line, debug.tool) = (true, Some(format!("hilsa {}", crate::VERSION)));
        }
        if debug.tool.is_some() || debug.non_semantic {
            debug.arguments = options.command_line();
        }
        let words = self.phase("emit SPIR-V", |sink| {
            hilsa_spirv::emit(module, interface, dialect, &emitting, floats, sources, sink)
        })?;
        Ok(Artifacts {
            binary: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            listing: options.listing.then(|| hilsa_spirv::disassemble(&words)),
            ..Artifacts::default()
        })
    }

    pub(super) fn emit_dxil(
        &mut self,
        module: Module,
        interface: &Interface,
        sources: &SourceMap,
    ) -> Result<Artifacts, Reported> {
        let (options, dialect) = (self.options, self.dialect);
        let emitting = hilsa_dxil::Options {
            disable_optimizations: !options.optimize,
            all_resources_bound: options.dxil.all_resources_bound,
            resources_may_alias: options.dxil.resources_may_alias,
            denormals: self.denormals,
            auto_binding_space: options.bindings.default_space,
            root_signature_1_0: options.dxil.root_signature_1_0,
            strip_root_signature: options.dxil.strip_root_signature,
            strip_reflection: options.dxil.strip_reflection,
            validator_minor: options.dxil.validator_minor,
            debug: options.debug_info.then(|| debug_options(options)),
            linked_root_signatures: std::mem::take(&mut self.linked_root_signatures),
            listing: options.listing,
        };
        let dxil =
            self.phase("emit DXIL", |sink| hilsa_dxil::emit(module, interface, dialect, &emitting, sources, sink))?;
        Ok(Artifacts {
            binary: dxil.container,
            listing: dxil.listing,
            direct3d_reflection: Some(dxil.reflection),
            root_signature: dxil.root_signature,
            hash: Some(dxil.hash),
            debug_database: dxil.database,
            ..Artifacts::default()
        })
    }
}

fn debug_options(options: &Options) -> hilsa_dxil::DebugOptions {
    let (dxil, arguments) = (&options.dxil, options.arguments());
    let defines = options.defines.iter().map(|(name, text)| format!("{name}={text}")).collect();
    let input = (String::new(), options.input.display().to_string());
    let slim = dxil.slim_debug.then(|| pairs(&arguments).into_iter().chain([input]).collect());
    let embed = dxil.embed_debug.unwrap_or(!dxil.debug_database) && !dxil.slim_debug;
    hilsa_dxil::DebugOptions {
        embed,
        database: dxil.debug_database,
        hash_source: dxil.hash_source,
        name: dxil.debug_name.clone(),
        defines,
        arguments,
        slim,
    }
}

pub(super) fn root_signature_alone(
    preprocessor: &mut Preprocessor,
    name: &str,
    minor: u8,
    diagnostics: &mut Diagnostics,
) -> Result<Artifacts, Reported> {
    preprocessor.print(diagnostics);
    diagnostics.check()?;
    let Some((text, span)) = preprocessor.root_signature() else {
        return Err(diagnostics.error(
            Code::InvalidRootSignature,
            Span::NONE,
            format!("the root signature's macro `{name}` is not defined"),
        ));
    };
    let version = if minor == 0 { Version::V1_0 } else { Version::V1_1 };
    let binary = hilsa_dxil::root_signature_container(
        &RootSignature::parse(text, span, version, Scope::Global, diagnostics)?.to_bytes(),
    );
    Ok(Artifacts { root_signature: Some(binary.clone()), binary, ..Artifacts::default() })
}
