//! The choices of one compile.

mod arguments;

use std::path::PathBuf;

use hilsa_core::{Dialect, LanguageVersion, Majorness, ShaderModel, Target, WarningPolicy};
use hilsa_ir::debug::Detail;

use crate::{BindingOptions, Denormals, FlowControl, InterfaceOptions, Profile, SpirvOptions};

/// What to compile, and how. Start from [`Options::new`], whose defaults are DXC's, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The file to compile.
    pub input: PathBuf,
    /// `-T`.
    pub profile: Profile,
    /// `-spirv`, or DXIL.
    pub target: Target,
    /// `-E`. A library does not use it.
    pub entry: String,
    /// `-D`: each macro's name and text.
    pub defines: Vec<(String, String)>,
    /// `-I`.
    pub include_dirs: Vec<PathBuf>,
    /// How far the compile goes.
    pub goal: Goal,
    /// False for `-Od`. The output is legal either way.
    pub optimize: bool,
    /// `-Gis`: no rewrite may change a floating-point value.
    pub ieee_strict: bool,
    /// `-Gfa` or `-Gfp`.
    pub flow_control: Option<FlowControl>,
    /// `-denorm`.
    pub denormals: Option<Denormals>,
    /// `-Zi`: the binary carries the source, a line for each instruction, and in DXIL the variables.
    pub debug_info: bool,
    /// Whether to fill in [`Artifacts::listing`](crate::Artifacts::listing).
    pub listing: bool,
    /// Whether to fill in [`Artifacts::reflection`](crate::Artifacts::reflection).
    pub reflect: bool,
    /// Whether to fill in [`Output::ir`](crate::Output::ir).
    pub dump_ir: bool,
    /// Which HLSL is accepted.
    pub language: LanguageOptions,
    /// Which warnings are shown, and which are errors.
    pub warnings: WarningPolicy,
    /// Buffer layouts and stage signatures.
    pub interface: InterfaceOptions,
    /// Where resources are bound.
    pub bindings: BindingOptions,
    /// What only SPIR-V has.
    pub spirv: SpirvOptions,
    /// What only DXIL has.
    pub dxil: DxilOptions,
}

/// The last thing that a compile makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// `-P`: the preprocessed source.
    Preprocessed,
    /// The reflection alone. The file may be a header without the entry point.
    Interface,
    /// `-emit-llvm`: the optimised module as LLVM IR, in the form that Clang gives it for DirectX.
    LlvmIr,
    /// The shader.
    Binary,
}

/// The flags that change what the source means.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LanguageOptions {
    /// `-HV`.
    pub version: LanguageVersion,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Zpr` or `-Zpc`.
    pub majorness: Majorness,
    /// `-Gec`: uniforms can be written to, as in old effect files.
    pub writable_uniforms: bool,
    /// `-fhlsl-strict-availability`.
    pub strict_availability: bool,
    /// `-default-linkage external`.
    pub export_by_default: bool,
    /// `-flegacy-macro-expansion`.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
}

/// The flags that only DXIL has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DxilOptions {
    /// `-all-resources-bound`.
    pub all_resources_bound: bool,
    /// `-res-may-alias`.
    pub resources_may_alias: bool,
    /// `-rootsig-define`: the macro whose string is the root signature.
    pub root_signature_macro: Option<String>,
    /// `-exports`: each name that a library is to offer, with the function's own. If empty, the source decides.
    pub exports: Vec<(String, String)>,
    /// `-export-shaders-only`.
    pub export_shaders_only: bool,
    /// `-force-rootsig-ver rootsig_1_0`.
    pub root_signature_1_0: bool,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// `-Qstrip_reflect`.
    pub strip_reflection: bool,
    /// `-validator-version 1.MINOR`, from 6 to 8: the oldest validator and runtime that are to take the binary.
    pub validator_minor: Option<u8>,
    /// `-Qembed_debug` or `-Qstrip_debug`. By default the binary holds the debug information unless a database does.
    pub embed_debug: Option<bool>,
    /// `-Fd`: whether to fill in [`Artifacts::debug_database`](crate::Artifacts::debug_database).
    pub debug_database: bool,
    /// `-Zs`: with debug information, the database has only the source and the arguments, and the binary nothing.
    pub slim_debug: bool,
    /// `-Zss`: with debug information, the shader's hash covers its source as well as its code.
    pub hash_source: bool,
    /// The database's name as the binary gives it; by default the shader's hash and `.pdb`.
    pub debug_name: Option<String>,
}

impl Options {
    /// An optimised compile of the entry point `main`, as HLSL 2021.
    pub fn new(input: impl Into<PathBuf>, profile: Profile, target: Target) -> Self {
        Self {
            input: input.into(),
            profile,
            target,
            entry: "main".into(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
            goal: Goal::Binary,
            optimize: true,
            ieee_strict: false,
            flow_control: None,
            debug_info: false,
            listing: false,
            reflect: false,
            denormals: None,
            dump_ir: false,
            language: LanguageOptions::default(),
            warnings: WarningPolicy::default(),
            interface: InterfaceOptions::default(),
            bindings: BindingOptions::default(),
            spirv: SpirvOptions::default(),
            dxil: DxilOptions::default(),
        }
    }

    /// Names the entry point.
    #[must_use]
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.entry = name.into();
        self
    }

    /// Adds a macro.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.defines.push((name.into(), text.into()));
        self
    }

    /// Adds a directory to search for includes.
    #[must_use]
    pub fn include_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(directory.into());
        self
    }

    pub(crate) fn dialect(&self) -> Dialect {
        let LanguageOptions { version, native_16bit, majorness, .. } = self.language;
        Dialect {
            target: self.target,
            stage: self.profile.stage(),
            model: self.profile.model(),
            version,
            native_16bit,
            majorness,
        }
    }

    /// How much the compile must find out about variables.
    pub(crate) fn debug_detail(&self) -> Detail {
        let is_wanted = match self.target {
            // A slim database must lead to the same code as a full one.
            Target::Dxil => self.debug_info && !(self.optimize && self.dxil.slim_debug),
            Target::Spirv => self.spirv.debug.non_semantic,
        };
        match (is_wanted && matches!(self.goal, Goal::Binary), self.optimize) {
            (false, _) => Detail::None,
            (true, true) => Detail::Passive,
            (true, false) => Detail::Complete,
        }
    }

    /// Each choice that cannot go with another.
    pub(crate) fn conflicts(&self) -> impl Iterator<Item = &'static str> {
        let Dialect { target, model, version, native_16bit, .. } = self.dialect();
        let is_library = matches!(self.profile, Profile::Library(_));
        let is_root_signature = matches!(self.profile, Profile::RootSignature { .. });
        let chooses_exports = !self.dxil.exports.is_empty() || self.dxil.export_shaders_only;
        let rules = [
            (chooses_exports && !is_library, "`-exports` and `-export-shaders-only` need a library profile"),
            (native_16bit && model < ShaderModel(2), "`-enable-16bit-types` needs shader model 6.2 or later"),
            (native_16bit && version < LanguageVersion::V2018, "`-enable-16bit-types` needs HLSL 2018 or later"),
            (self.denormals.is_some() && model < ShaderModel(2), "`-denorm` needs shader model 6.2 or later"),
            (self.language.writable_uniforms && version > LanguageVersion::V2016, "`-Gec` needs HLSL 2016"),
            (
                is_library && target == Target::Dxil && model < ShaderModel(3),
                "a DXIL library needs shader model 6.3 or later",
            ),
            (self.dxil.debug_database && !self.debug_info, "`-Fd` needs `-Zi` or `-Zs`"),
            (is_root_signature && target == Target::Spirv, "SPIR-V has no root signatures"),
            (
                self.goal == Goal::LlvmIr && (is_root_signature || target == Target::Spirv),
                "`-emit-llvm` needs a shader for DXIL",
            ),
        ];
        rules.into_iter().filter_map(|(is_broken, message)| is_broken.then_some(message))
    }
}
