//! Every attribute of a declaration: where it may stand, its arguments, and what is recorded of it.

use std::ops::RangeInclusive;

use hilsa_core::{Code, NodeLaunch, Stage};
use hilsa_syntax::ast::{Expr, ExprKind};

use super::{Arguments, Sites};
use crate::check::{Checked, fail};
use crate::{Attribute as A, DecorationOperands, ExprList, Modifiers as M, NodeAttribute as N, warnings};

type Reader = fn(&mut Arguments) -> Checked<Option<A>>;

#[derive(Clone, Copy)]
pub enum Effect {
    None,
    Flag(M),
    Read(Reader),
}

pub struct Row {
    pub name: &'static str,
    pub sites: Sites,
    pub arity: RangeInclusive<usize>,
    pub(super) effect: Effect,
}

const ANY_NUMBER: usize = usize::MAX;
const FUNCTION: Sites = Sites::FUNCTION;
const GLOBAL: Sites = Sites::GLOBAL;
const PARAMETER: Sites = Sites::PARAMETER;
const RESOURCE: Sites = Sites::GLOBAL.union(Sites::BLOCK);
const VARYING: Sites = Sites::FUNCTION.union(Sites::PARAMETER).union(Sites::FIELD);
const VARIABLE: Sites = Sites::GLOBAL.union(Sites::LOCAL).union(Sites::PARAMETER).union(Sites::FIELD);

const fn flag(name: &'static str, sites: Sites, modifier: M) -> Row {
    Row { name, sites, arity: 0..=0, effect: Effect::Flag(modifier) }
}

const fn read(name: &'static str, sites: Sites, arity: RangeInclusive<usize>, reader: Reader) -> Row {
    Row { name, sites, arity, effect: Effect::Read(reader) }
}

const fn anywhere(name: &'static str, effect: Effect) -> Row {
    Row { name, sites: Sites::all(), arity: 0..=ANY_NUMBER, effect }
}

/// A row whose one argument is read by the given method and recorded in the given variant.
macro_rules! single {
    ($name:literal, $sites:expr, $method:ident => $variant:path) => {
        read($name, $sites, 1..=1, |arguments| Ok(Some($variant(arguments.$method(0)?))))
    };
}

/// Their names ignore case.
const PLAIN: &[Row] = &[
    read("numthreads", FUNCTION, 3..=3, |a| Ok(Some(A::NumThreads([a.whole(0)?, a.whole(1)?, a.whole(2)?])))),
    read("shader", FUNCTION, 1..=1, shader),
    read("RootSignature", FUNCTION, 1..=1, |a| {
        a.span = a.checker.ast[a.at(0)].span;
        Ok(Some(A::RootSignature(a.text(0)?)))
    }),
    read("WaveSize", FUNCTION, 1..=3, |a| {
        let (min, max, preferred) = (a.whole(0)?, a.optional(1, Arguments::whole)?, a.optional(2, Arguments::whole)?);
        Ok(Some(A::WaveSize { min, max, preferred }))
    }),
    single!("maxvertexcount", FUNCTION, unsigned => A::MaxVertexCount),
    single!("instance", FUNCTION, unsigned => A::Instance),
    single!("domain", FUNCTION, text => A::Domain),
    single!("partitioning", FUNCTION, text => A::Partitioning),
    single!("outputtopology", FUNCTION, text => A::OutputTopology),
    single!("outputcontrolpoints", FUNCTION, unsigned => A::OutputControlPoints),
    single!("maxtessfactor", FUNCTION, number => A::MaxTessFactor),
    single!("patchconstantfunc", FUNCTION, text => A::PatchConstantFunction),
    read("clipplanes", FUNCTION, 0..=6, |a| {
        let planes = a.rest(0, Arguments::plane)?;
        Ok(Some(A::ClipPlanes(ExprList::new(&mut a.checker.program, &planes))))
    }),
    read("availability", FUNCTION, 2..=ANY_NUMBER, availability),
    flag("earlydepthstencil", FUNCTION, M::EARLY_DEPTH_STENCIL),
    flag("WaveOpsIncludeHelperLanes", FUNCTION, M::WAVE_OPS_INCLUDE_HELPER_LANES),
    flag("noinline", Sites::all(), M::NO_INLINE),
    flag("raypayload", Sites::STRUCT, M::RAY_PAYLOAD),
    anywhere("experimental", Effect::None),
    anywhere("wavesensitive", Effect::None),
    anywhere("maybe_unused", Effect::Flag(M::MAYBE_UNUSED)),
    anywhere("nodiscard", Effect::None),
    anywhere("deprecated", Effect::None),
];

/// A row of a node's attribute. The expression reads it from the arguments, which go by the given name.
macro_rules! node {
    ($name:literal, $sites:expr, $arity:expr, |$arguments:pat_param| $attribute:expr) => {
        read($name, $sites, $arity, |$arguments| Ok(Some(A::Node($attribute))))
    };
}

const NODES: &[Row] = &[
    node!("NodeLaunch", FUNCTION, 1..=1, |a| N::Launch(launch(a)?)),
    node!("NodeIsProgramEntry", FUNCTION, 0..=0, |_| N::IsProgramEntry),
    node!("NodeID", FUNCTION.union(PARAMETER), 1..=2, |a| N::Id(a.text(0)?, a.unsigned_or_zero(1)?)),
    node!("NodeLocalRootArgumentsTableIndex", FUNCTION, 1..=1, |a| N::LocalRootArguments(a.unsigned(0)?)),
    node!("NodeShareInputOf", FUNCTION, 1..=2, |a| N::ShareInputOf(a.text(0)?, a.unsigned_or_zero(1)?)),
    node!("NodeDispatchGrid", FUNCTION, 3..=3, |a| N::DispatchGrid(grid(a)?)),
    node!("NodeMaxDispatchGrid", FUNCTION, 3..=3, |a| N::MaxDispatchGrid(grid(a)?)),
    node!("NodeMaxRecursionDepth", FUNCTION, 1..=1, |a| N::MaxRecursionDepth(a.unsigned(0)?)),
    node!("MaxRecords", PARAMETER, 1..=1, |a| N::MaxRecords(a.unsigned(0)?)),
    node!("MaxRecordsSharedWith", PARAMETER, 1..=1, |a| N::MaxRecordsSharedWith(a.identifier(0)?)),
    node!("NodeArraySize", PARAMETER, 1..=1, |a| N::ArraySize(a.integer(0)? as u32)),
    node!("AllowSparseNodes", PARAMETER, 0..=0, |_| N::AllowSparse),
    node!("UnboundedSparseNodes", PARAMETER, 0..=0, |_| N::UnboundedSparse),
    flag("NodeTrackRWInputSharing", Sites::STRUCT, M::TRACKS_SHARING),
];

const VULKAN: &[Row] = &[
    read("binding", RESOURCE, 1..=2, |a| {
        Ok(Some(A::VkBinding { binding: a.unsigned(0)?, set: a.optional(1, Arguments::unsigned)? }))
    }),
    single!("counter_binding", GLOBAL, unsigned => A::VkCounterBinding),
    single!("location", VARYING, unsigned => A::VkLocation),
    single!("index", VARYING, unsigned => A::VkIndex),
    single!("builtin", VARYING, text => A::VkBuiltin),
    single!("offset", Sites::FIELD.union(GLOBAL), unsigned => A::VkOffset),
    single!("image_format", VARIABLE, text => A::VkImageFormat),
    single!("input_attachment_index", GLOBAL, unsigned => A::VkInputAttachmentIndex),
    single!("constant_id", GLOBAL, unsigned => A::VkConstantId),
    single!("ext_builtin_input", GLOBAL, unsigned => A::VkExtBuiltinInput),
    single!("ext_builtin_output", GLOBAL, unsigned => A::VkExtBuiltinOutput),
    single!("ext_capability", Sites::all(), unsigned => A::VkExtCapability),
    single!("ext_extension", Sites::all(), text => A::VkExtExtension),
    single!("ext_storage_class", VARIABLE.union(FUNCTION), unsigned => A::VkExtStorageClass),
    single!("spvexecutionmode", FUNCTION, unsigned => A::VkExecutionMode),
    read("ext_instruction", FUNCTION, 1..=2, |a| {
        let set = a.optional(1, Arguments::text)?.filter(|set| !set.is_empty());
        Ok(Some(A::VkExtInstruction { opcode: a.unsigned(0)?, set }))
    }),
    read("ext_type_def", FUNCTION, 2..=2, |a| Ok(Some(A::VkExtTypeDef { id: a.unsigned(0)?, opcode: a.unsigned(1)? }))),
    read("ext_decorate", Sites::all(), 1..=ANY_NUMBER, |a| {
        let operands = DecorationOperands::Literals(a.rest(1, Arguments::number)?);
        Ok(Some(A::VkExtDecorate { decoration: a.unsigned(0)?, operands }))
    }),
    read("ext_decorate_id", Sites::all(), 1..=ANY_NUMBER, |a| {
        let operands = DecorationOperands::Ids(a.rest(1, Arguments::expr)?);
        Ok(Some(A::VkExtDecorate { decoration: a.unsigned(0)?, operands }))
    }),
    read("ext_decorate_string", Sites::all(), 1..=ANY_NUMBER, |a| {
        let operands = DecorationOperands::Strings(a.rest(1, Arguments::text)?);
        Ok(Some(A::VkExtDecorate { decoration: a.unsigned(0)?, operands }))
    }),
    read("push_constant", RESOURCE, 0..=0, |_| Ok(Some(A::VkPushConstant))),
    read("shader_record_ext", RESOURCE, 0..=0, |_| Ok(Some(A::VkShaderRecord))),
    read("shader_record_nv", RESOURCE, 0..=0, |_| Ok(Some(A::VkShaderRecord))),
    flag("combinedImageSampler", GLOBAL, M::VK_COMBINED_IMAGE_SAMPLER),
    flag("aliased_pointer", VARIABLE, M::VK_ALIASED_POINTER),
    flag("ext_reference", Sites::PARAMETER, M::VK_EXT_REFERENCE),
    flag("ext_literal", Sites::PARAMETER, M::VK_EXT_LITERAL),
    flag("post_depth_coverage", FUNCTION, M::VK_POST_DEPTH_COVERAGE),
    flag("early_and_late_tests", FUNCTION, M::VK_EARLY_AND_LATE_TESTS),
    flag("depth_unchanged", FUNCTION, M::VK_DEPTH_UNCHANGED),
    flag("stencil_ref_unchanged_front", FUNCTION, M::VK_STENCIL_UNCHANGED_FRONT),
    flag("stencil_ref_greater_equal_front", FUNCTION, M::VK_STENCIL_GREATER_EQUAL_FRONT),
    flag("stencil_ref_less_equal_front", FUNCTION, M::VK_STENCIL_LESS_EQUAL_FRONT),
    flag("stencil_ref_unchanged_back", FUNCTION, M::VK_STENCIL_UNCHANGED_BACK),
    flag("stencil_ref_greater_equal_back", FUNCTION, M::VK_STENCIL_GREATER_EQUAL_BACK),
    flag("stencil_ref_less_equal_back", FUNCTION, M::VK_STENCIL_LESS_EQUAL_BACK),
];

/// Each attribute's namespace and name.
pub fn names() -> impl Iterator<Item = (Option<&'static str>, &'static str)> {
    PLAIN.iter().chain(NODES).map(|row| (None, row.name)).chain(VULKAN.iter().map(|row| (Some("vk"), row.name)))
}

pub fn find(namespace: Option<&str>, name: &str) -> Option<&'static Row> {
    match namespace {
        None | Some("clang") => PLAIN.iter().chain(NODES).find(|row| row.name.eq_ignore_ascii_case(name)),
        Some("vk") => VULKAN.iter().find(|row| row.name.eq_ignore_ascii_case(name)),
        Some(_) => None,
    }
}

fn shader(arguments: &mut Arguments) -> Checked<Option<A>> {
    let name = arguments.text(0)?;
    let stage = Stage::all().find(|stage| stage.name().eq_ignore_ascii_case(&name));
    if stage.is_none() {
        arguments.checker.warn(
            warnings::IGNORED_ATTRIBUTE,
            arguments.span,
            format!("unknown stage `{name}` is ignored"),
        );
    }
    Ok(stage.map(A::Shader))
}

fn launch(arguments: &mut Arguments) -> Checked<NodeLaunch> {
    let (name, checker, span) = (arguments.text(0)?, &mut arguments.checker, arguments.span);
    match NodeLaunch::ALL.into_iter().find(|launch| launch.name() == &*name) {
        Some(launch) => Ok(launch),
        None if &*name == "mesh" => {
            fail!(checker, Code::Unsupported, span, "mesh nodes are a preview, which hilsa does not support")
        }
        None => fail!(
            checker,
            Code::InvalidAttribute,
            span,
            "`NodeLaunch` takes \"broadcasting\", \"coalescing\" or \"thread\""
        ),
    }
}

fn grid(arguments: &mut Arguments) -> Checked<[u32; 3]> {
    Ok([arguments.unsigned(0)?, arguments.unsigned(1)?, arguments.unsigned(2)?])
}

/// `availability(shadermodel, introduced = 6.5, environment = pixel)`.
fn availability(arguments: &mut Arguments) -> Checked<Option<A>> {
    let ast = &arguments.checker.ast;
    let word = |expr: &Expr| if let ExprKind::Name(name) = expr.kind { Some(&ast[name.symbol]) } else { None };
    let setting = |key| {
        ast.slice(arguments.written).iter().find_map(|argument| match argument.kind {
            ExprKind::Assign { op: None, target, value } if word(&ast[target]) == Some(key) => Some(&ast[value]),
            _ => None,
        })
    };
    let tenths = match setting("introduced").map(|version| version.kind) {
        Some(ExprKind::Float { value, .. }) => (value * 10.0).round() as u8,
        Some(ExprKind::Int { value, .. }) => value.saturating_mul(10) as u8,
        _ => fail!(
            arguments.checker,
            Code::InvalidAttribute,
            arguments.span,
            "`availability` needs a version, such as `introduced = 6.5`"
        ),
    };
    let stage = setting("environment").map(|name| Stage::all().find(|stage| Some(stage.name()) == word(name)));
    if word(&ast[arguments.at(0)]) != Some("shadermodel") || stage == Some(None) {
        arguments.checker.warn(
            warnings::IGNORED_ATTRIBUTE,
            arguments.span,
            "unknown platform or stage in `availability`",
        );
        return Ok(None);
    }
    Ok(Some(A::Availability { major: tenths / 10, minor: tenths % 10, stage: stage.flatten() }))
}
