//! Checks the attributes of entry points, and reads those that several stages share.

use hilsa_core::{Code, Diagnostic, NodeLaunch, Span, Stage, Stages, feature};
use hilsa_interface::{ExecutionMode, InlineOperands, RootSignatureText, WaveSize};
use hilsa_sema::{Attribute, Modifiers, attributes};

use super::Entry;
use crate::{Describer, vulkan, warnings};

const MAX_THREADS: i64 = 1024;
const MAX_DXIL_DEPTH: i64 = 64;
const MAX_DXIL_MESH_THREADS: i64 = 128;

const POST_DEPTH_COVERAGE: &str = "SPV_KHR_post_depth_coverage";
const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";
const STENCIL: &str = "SPV_EXT_shader_stencil_export";

/// The attributes of a pixel shader that are execution modes: the mode, its capability and its extensions.
const PIXEL_MODES: [(Modifiers, u32, Option<u32>, &[&str]); 9] = [
    (Modifiers::VK_POST_DEPTH_COVERAGE, 4446, Some(4447), &[POST_DEPTH_COVERAGE]),
    (Modifiers::VK_EARLY_AND_LATE_TESTS, 5017, None, &[EARLY_AND_LATE]),
    (Modifiers::VK_DEPTH_UNCHANGED, 16, None, &[]),
    (Modifiers::VK_STENCIL_UNCHANGED_FRONT, 5079, Some(5013), &[EARLY_AND_LATE, STENCIL]),
    (Modifiers::VK_STENCIL_GREATER_EQUAL_FRONT, 5080, Some(5013), &[EARLY_AND_LATE, STENCIL]),
    (Modifiers::VK_STENCIL_LESS_EQUAL_FRONT, 5081, Some(5013), &[EARLY_AND_LATE, STENCIL]),
    (Modifiers::VK_STENCIL_UNCHANGED_BACK, 5082, Some(5013), &[EARLY_AND_LATE, STENCIL]),
    (Modifiers::VK_STENCIL_GREATER_EQUAL_BACK, 5083, Some(5013), &[EARLY_AND_LATE, STENCIL]),
    (Modifiers::VK_STENCIL_LESS_EQUAL_BACK, 5084, Some(5013), &[EARLY_AND_LATE, STENCIL]),
];

/// What comes of an attribute on an entry point of another stage.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elsewhere {
    /// An error for DXIL, and for SPIR-V in HLSL 202x.
    Strict,
    ErrorIfValidated,
    Ignored,
}

/// An attribute's name, and the stages that it is for.
fn stages_of(attribute: &Attribute) -> Option<(&'static str, &'static [Stage], Elsewhere)> {
    use Elsewhere::*;
    use Stage::*;
    Some(match attribute {
        Attribute::NumThreads(_) => ("numthreads", &[Compute, Mesh, Amplification, Node], Strict),
        Attribute::WaveSize { .. } => ("WaveSize", &[Compute, Node], ErrorIfValidated),
        Attribute::MaxVertexCount(_) => ("maxvertexcount", &[Geometry], ErrorIfValidated),
        Attribute::Instance(_) => ("instance", &[Geometry], ErrorIfValidated),
        Attribute::Domain(_) => ("domain", &[Hull, Domain], ErrorIfValidated),
        Attribute::Partitioning(_) => ("partitioning", &[Hull], Ignored),
        Attribute::OutputTopology(_) => ("outputtopology", &[Hull, Mesh], Ignored),
        Attribute::OutputControlPoints(_) => ("outputcontrolpoints", &[Hull], ErrorIfValidated),
        Attribute::MaxTessFactor(_) => ("maxtessfactor", &[Hull], ErrorIfValidated),
        Attribute::PatchConstantFunction(_) => ("patchconstantfunc", &[Hull], ErrorIfValidated),
        Attribute::ClipPlanes(_) => ("clipplanes", &[Vertex], ErrorIfValidated),
        _ => return None,
    })
}

fn wave_size_fault(min: i64, max: Option<i64>, preferred: Option<i64>) -> Option<&'static str> {
    let is_size = |size: i64| (4..=128).contains(&size) && size.count_ones() == 1;
    if ![Some(min), max, preferred].into_iter().flatten().all(is_size) {
        Some("a wave size must be a power of two from 4 to 128")
    } else if max.is_some_and(|max| max <= min) {
        Some("the largest wave size must be above the smallest")
    } else if preferred.is_some_and(|size| size < min || Some(size) > max) {
        Some("the preferred wave size must lie between the smallest and the largest")
    } else {
        None
    }
}

/// What is wrong with a `numthreads` on every stage and target.
fn threads_fault(counts: [i64; 3]) -> Option<String> {
    if counts.iter().any(|count| !(1..=MAX_THREADS).contains(count)) {
        return Some(format!("each count of `numthreads` must be from 1 to {MAX_THREADS}"));
    }
    let total: i64 = counts.iter().product();
    (total > MAX_THREADS).then(|| format!("`numthreads` allows at most {MAX_THREADS} threads, not {total}"))
}

impl Describer<'_> {
    /// Checks what is wrong on any function, entry point or not.
    pub(crate) fn check_function_attributes(&mut self) {
        let (program, is_library) = (self.program, self.dialect.stage.is_none());
        for (id, function) in program.functions.iter().filter(|(_, it)| !it.attributes.list.is_empty()) {
            let has_stage = attributes!(function.attributes, Attribute::Shader(_) => ()).next().is_some();
            let is_entry = if is_library { has_stage } else { program.entries.iter().any(|it| it.function == id) };
            for (attribute, span) in &function.attributes.list {
                self.check_arguments(attribute, *span, is_entry);
            }
            self.check_repeated_attributes(&function.attributes.list);
            self.check_node_attributes(function);
        }
    }

    fn check_arguments(&mut self, attribute: &Attribute, span: Span, is_entry: bool) {
        match *attribute {
            Attribute::WaveSize { min, max, preferred } => {
                if let Some(fault) = wave_size_fault(min, max, preferred) {
                    self.diagnostics.error(Code::StageAttribute, span, fault);
                }
            }
            Attribute::NumThreads(counts) => match threads_fault(counts) {
                Some(fault) if is_entry => _ = self.diagnostics.error(Code::StageAttribute, span, fault),
                Some(fault) => self.diagnostics.warn(warnings::UNUSED_THREADS, span, fault),
                None => {}
            },
            // The DXIL back end reports the faults of those that it writes.
            Attribute::RootSignature(ref text) if !is_entry || !self.dialect.target.info().has_root_signatures => {
                hilsa_rootsig::lint(text, span, hilsa_rootsig::Scope::Global, self.diagnostics);
            }
            _ => {}
        }
    }

    fn check_repeated_attributes(&mut self, list: &[(Attribute, Span)]) {
        for (index, (attribute, span)) in list.iter().enumerate() {
            let same_kind =
                |earlier: &&(Attribute, Span)| std::mem::discriminant(&earlier.0) == std::mem::discriminant(attribute);
            if let Some((earlier, earlier_span)) = list[..index].iter().find(same_kind)
                && let Some(diagnostic) = repeat_diagnostic((earlier, *earlier_span), attribute, *span)
            {
                self.diagnostics.report(diagnostic);
            }
        }
    }
}

fn repeat_diagnostic((earlier, earlier_span): (&Attribute, Span), later: &Attribute, span: Span) -> Option<Diagnostic> {
    let conflict = |name| {
        Diagnostic::warning(warnings::CONFLICTING_ATTRIBUTE, span, format!("this `{name}` contradicts an earlier one"))
    };
    let diagnostic = match later {
        Attribute::RootSignature(_) if earlier == later => {
            Diagnostic::warning(warnings::REPEATED_ATTRIBUTE, span, "the function has this root signature already")
        }
        _ if earlier == later => return None,
        Attribute::RootSignature(_) => conflict("RootSignature"),
        Attribute::NumThreads(_) => conflict("numthreads"),
        Attribute::WaveSize { .. } => conflict("WaveSize"),
        Attribute::Shader(_) => {
            let error =
                Diagnostic::error(Code::StageAttribute, earlier_span, "a function cannot be a shader of two stages");
            return Some(error.related(span, "the other stage is here"));
        }
        _ => return None,
    };
    Some(diagnostic.related(earlier_span, "the first one is here"))
}

impl Entry<'_, '_> {
    pub(super) fn check_attributes(&mut self) {
        let (stage, function) = (self.stage, self.function);
        if let Some((written, span)) = attributes!(function.attributes, Attribute::Shader(it) => *it).next()
            && self.cx.dialect.stage.is_some_and(|profile| profile != written)
        {
            self.error(
                Code::StageAttribute,
                span,
                format!("`{}` is marked as a {written} shader, but the profile is for a {stage} shader", function.name),
            );
        }
        for (attribute, span) in &function.attributes.list {
            if let Some((name, stages, elsewhere)) = stages_of(attribute)
                && !stages.contains(&stage)
            {
                self.report_misplaced(name, elsewhere, *span);
            }
        }
        if function.attributes.has(Modifiers::EARLY_DEPTH_STENCIL) && stage != Stage::Pixel {
            self.report_misplaced("earlydepthstencil", Elsewhere::ErrorIfValidated, function.span);
        }
    }

    fn report_misplaced(&mut self, name: &str, elsewhere: Elsewhere, span: Span) {
        let message = format!("`{name}` does not apply to a {} shader", self.stage);
        match elsewhere {
            Elsewhere::Strict | Elsewhere::ErrorIfValidated if self.target().is_validated => {
                self.error(Code::StageAttribute, span, message)
            }
            Elsewhere::Strict => self.cx.diagnostics.warn(warnings::MISPLACED_THREADS, span, message),
            _ => self.cx.diagnostics.warn(warnings::IGNORED_ATTRIBUTE, span, message),
        }
    }

    /// The value of an attribute that the stage cannot do without.
    pub(super) fn required<T>(&mut self, name: &str, found: Option<(T, Span)>) -> Option<(T, Span)> {
        if found.is_none() {
            self.error(
                Code::StageAttribute,
                self.function.span,
                format!("the {} shader `{}` needs a `{name}` attribute", self.stage, self.function.name),
            );
        }
        found
    }

    pub(super) fn threads(&mut self) -> Option<[u32; 3]> {
        if !Stages::GROUPED.contains(self.stage) {
            return None;
        }
        let found = attributes!(self.function.attributes, Attribute::NumThreads(it) => *it).last();
        if self.launch() == Some(NodeLaunch::Thread) {
            if let Some((_, span)) = found.filter(|(counts, _)| *counts != [1; 3]) {
                self.error(Code::ThreadGroupSize, span, "a node that is launched by thread has one thread");
            }
            return Some([1; 3]);
        }
        let (counts, span) = self.required("numthreads", found)?;
        if self.target().has_fixed_limits && threads_fault(counts).is_none() {
            self.check_dxil_threads(counts, span);
        }
        Some(counts.map(|count| count as u32))
    }

    fn check_dxil_threads(&mut self, counts: [i64; 3], span: Span) {
        let (stage, total) = (self.stage, counts.iter().product::<i64>());
        if matches!(stage, Stage::Mesh | Stage::Amplification) && total > MAX_DXIL_MESH_THREADS {
            self.error(
                Code::ThreadGroupSize,
                span,
                format!("a {stage} shader's group has at most {MAX_DXIL_MESH_THREADS} threads, not {total}"),
            );
        } else if counts[2] > MAX_DXIL_DEPTH {
            self.error(
                Code::ThreadGroupSize,
                span,
                format!("the third count of `numthreads` is at most {MAX_DXIL_DEPTH}"),
            );
        }
    }

    pub(super) fn wave_size(&mut self) -> Option<WaveSize> {
        let mut written = attributes!(self.function.attributes, &Attribute::WaveSize { min, max, preferred } => (min, max, preferred));
        let ((min, max, preferred), span) =
            written.next_back().filter(|_| feature::WAVE_SIZE.stages.contains(self.stage))?;
        if !self.target().has_wave_size {
            self.cx.diagnostics.warn(warnings::IGNORED_ATTRIBUTE, span, "`WaveSize` has no effect on SPIR-V");
            return None;
        }
        let (form, needed) = if max.is_some() {
            ("a range in `WaveSize`", feature::WAVE_SIZE_RANGE)
        } else {
            ("`WaveSize`", feature::WAVE_SIZE)
        };
        if self.cx.dialect.model < needed.model {
            self.error(Code::ShaderModel, span, format!("{form} needs shader model {}", needed.model));
        }
        Some(WaveSize { min: min as u32, max: max.map(|it| it as u32), preferred: preferred.map(|it| it as u32) })
    }

    pub(super) fn root_signature(&self) -> Option<RootSignatureText> {
        let (text, span) = attributes!(self.function.attributes, Attribute::RootSignature(it) => it.clone()).last()?;
        Some(RootSignatureText { text, span })
    }

    pub(super) fn add_vulkan_modes(&mut self) {
        let attributes = &self.function.attributes;
        vulkan::add_requirements(&mut self.vulkan, attributes);
        let mode = |enumerant| ExecutionMode { enumerant, operands: InlineOperands::Literals(Vec::new()) };
        let written = attributes!(attributes, Attribute::VkExecutionMode(it) => mode(*it));
        self.vulkan.execution_modes.extend(written.map(|it| it.0));
        for (modifier, enumerant, capability, extensions) in PIXEL_MODES {
            if self.stage == Stage::Pixel && attributes.has(modifier) {
                self.vulkan.execution_modes.push(mode(enumerant));
                self.vulkan.capabilities.extend(capability);
                self.vulkan.extensions.extend(extensions.iter().map(|&name| name.into()));
            }
        }
    }
}
