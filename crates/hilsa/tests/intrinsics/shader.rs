//! Collects calls into a shader test. Their operands come from a buffer, and their results go to another.

use std::collections::BTreeSet;

use hilsa_core::op::{StageOp, TextureOp, TextureOperands, WaveOp};
use hilsa_core::{ShaderModel, Stage, Stages, Target};
use hilsa_sema::Passing;
use hilsa_sema::builtins::Lowering;
use hilsa_sema::builtins::tables::{Object, Owners, Parameter, Pattern, SUBSCRIPT};

use crate::exceptions;
use crate::instance::{Instance, Type};

const PRELUDE: &str = "\
struct Record { float4 position : SV_Position; uint2 numbers : NUMBERS; };
struct Plain { float2 value; };
struct [NodeTrackRWInputSharing] Shared { float4 position; uint2 numbers; };
struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
ByteAddressBuffer In;
RWByteAddressBuffer Out;
groupshared Plain task;
";

/// Operands may lie in their buffer in any way, and a payload's qualifiers are not the subject.
const COMMON_ARGUMENTS: &str = "-Werror=hlsl-availability -Wno-layout-differs-from-dxc -disable-payload-qualifiers";
const OLD_EXTENSIONS: &str = " -fspv-extension=SPV_NV_compute_shader_derivatives -fspv-extension=SPV_EXT_mesh_shader";

/// The newest that the referee validates. Later ones take longer to check, so only what needs them asks for them.
const REFEREE_MODEL: ShaderModel = ShaderModel(8);

/// Room for the largest operand or result.
const SLOT: usize = 128;

/// What calls must have in common to share a shader.
#[derive(Clone, PartialEq)]
pub struct Setting {
    pub target: Target,
    pub stage: Stage,
    pub model: ShaderModel,
    /// The oldest that has the call, for SPIR-V.
    environment: Option<&'static str>,
    pub native_16bit: bool,
    /// Whether the default SPIR-V extension is newer than the validator, so that the older way must be asked for.
    has_old_extensions: bool,
    /// Keeps calls apart whose parameters of the entry point would not fit in one signature.
    signature: String,
    node_attributes: &'static str,
}

impl Setting {
    pub fn of(instance: &Instance, target: Target, stage: Stage) -> Self {
        let signature = match instance.row.lowering {
            _ if instance.object.declaration.contains("NodeInput") => instance.object.declaration.clone(),
            Lowering::Interpolate(_) => instance.scalar.name().into(),
            Lowering::StreamAppend | Lowering::StreamRestart => instance.object.declaration.replace("<T>", ""),
            _ => String::new(),
        };
        // SPIR-V has no shader models, so fewer shaders do.
        let model = instance.model(stage).max(if target == Target::Dxil { ShaderModel(0) } else { REFEREE_MODEL });
        let stages = instance.row.feature.stages;
        let has_grouped_quads =
            Stages::GROUPED.contains(stage) && stages != Stages::ALL && stages.contains(Stage::Pixel);
        let is_quad_vote = matches!(instance.row.lowering, Lowering::Wave(WaveOp::QuadAny | WaveOp::QuadAll));
        let has_old_extensions = target == Target::Spirv && (has_grouped_quads || is_quad_vote);
        let environment = (target == Target::Spirv).then(|| instance.environment(stage));
        Self {
            target,
            stage,
            model,
            environment,
            native_16bit: instance.needs_16_bit_types(),
            has_old_extensions,
            signature,
            node_attributes: instance.object.node_attributes(),
        }
    }

    /// The arguments for either target.
    pub fn arguments(&self, ShaderModel(minor): ShaderModel) -> String {
        let profile = self.stage.profile_prefix().unwrap_or("lib");
        let types = if self.native_16bit { " -enable-16bit-types" } else { "" };
        let extensions = if self.has_old_extensions { OLD_EXTENSIONS } else { "" };
        format!("-T {profile}_6_{minor} {COMMON_ARGUMENTS}{types}{extensions}")
    }
}

#[derive(Clone)]
pub struct Shader {
    pub setting: Setting,
    globals: BTreeSet<String>,
    entry_parameters: BTreeSet<String>,
    locals: BTreeSet<String>,
    statements: Vec<String>,
    results: usize,
}

impl Shader {
    pub fn new(setting: Setting, first: &Instance) -> Self {
        let (globals, entry_parameters, locals, statements, results) = Default::default();
        let mut shader = Self { setting, globals, entry_parameters, locals, statements, results };
        shader.add(first);
        shader
    }

    /// Adds the call as one line.
    pub fn add(&mut self, instance: &Instance) {
        let row = instance.row;
        let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
        for (position, parameter) in instance.parameters.iter().enumerate() {
            arguments.push(match (parameter.passing, instance.fill(parameter.pattern)) {
                (Passing::Out, Some(ty)) if parameter.role == TextureOperands::STATUS => {
                    before += &format!("{} status; ", ty.name());
                    after += &self.keep("bool", "CheckAccessFullyMapped(status)");
                    "status".into()
                }
                (Passing::Out, Some(ty)) => {
                    before += &format!("{} {}; ", ty.name(), parameter.name);
                    after += &self.keep(&ty.name(), parameter.name);
                    parameter.name.into()
                }
                (Passing::Reference, Some(ty)) => {
                    let (declaration, element) = instance.destination;
                    self.global(&declaration.replace(" T ", &format!(" {} ", ty.name())), ty) + element
                }
                (_, Some(ty)) => self.input(instance, parameter, ty, position),
                (_, None) => self.object_argument(instance, parameter),
            });
        }
        if row.is_variadic {
            arguments.push("index".into());
        }
        let (object, arguments) = (self.receiver(instance), arguments.join(", "));
        let is_template = row.result == Pattern::Template;
        let template = if is_template { format!("<{}>", instance.content.name()) } else { String::new() };
        let call = match (row.name, instance.object.owner) {
            (SUBSCRIPT, _) => format!("{object}[{arguments}]"),
            (name, owner) if Owners::NAMESPACES.contains(owner) => {
                format!("{}{name}{template}({arguments})", row.namespace())
            }
            (name, _) => format!("{object}.{name}{template}({arguments})"),
        };
        let mut statement = match instance.fill(row.result) {
            Some(_) if row.lowering == Lowering::Record => self.keep("uint2", &format!("{call}.numbers")),
            Some(ty) => self.keep(&ty.name(), &call),
            None => match row.result {
                Pattern::Object(Object::Hit) => self.keep("bool", &format!("{call}.IsHit()")),
                Pattern::Object(Object::NodeOutput) => self.keep("bool", &format!("{call}.IsValid()")),
                Pattern::Object(Object::ThreadRecords | Object::GroupRecords) => format!("{call}.OutputComplete(); "),
                _ => format!("{call}; "),
            },
        };
        match row.lowering {
            Lowering::Element | Lowering::Pointee if instance.object.is_writable() => {
                statement += &format!("{call} = {}; ", self.operand(instance.content, 1));
            }
            // These end the shader.
            Lowering::Stage(StageOp::IgnoreHit | StageOp::AcceptHitAndEndSearch) => {
                before += &format!("if (index == {}) ", self.statements.len());
            }
            _ => {}
        }
        self.statements.push(format!("{{ {before}{statement}{after}}}"));
    }

    fn keep(&mut self, ty: &str, value: &str) -> String {
        self.results += 1;
        format!("Out.Store<{ty}>({}, {value}); ", self.results * SLOT)
    }

    fn operand(&mut self, ty: Type, position: usize) -> String {
        let (ty, name) = (ty.name(), format!("{}_{position}", ty.identifier()));
        self.locals.insert(format!("{ty} {name} = In.Load<{ty}>({});", (position + 1) * SLOT));
        name
    }

    fn input(&mut self, instance: &Instance, parameter: &Parameter, ty: Type, position: usize) -> String {
        let lowering = instance.row.lowering;
        let is_gather = matches!(lowering, Lowering::Texture(TextureOp::Gather(_) | TextureOp::GatherRaw));
        match exceptions::constant(instance.row, parameter) {
            Some(constant) => constant.into(),
            None if parameter.role == TextureOperands::OFFSET && !is_gather => format!("({})-1", ty.name()),
            None if matches!(lowering, Lowering::Interpolate(_)) && position == 0 => {
                let is_flat = instance.row.name == "GetAttributeAtVertex";
                let (mode, name) = if is_flat { ("nointerpolation ", "flat") } else { ("", "smooth") };
                let name = format!("{name}_{}_input", ty.name());
                self.entry_parameters.insert(format!("{mode}{} {name} : {name}", ty.name()));
                name
            }
            None => self.operand(ty, position),
        }
    }

    /// Declares a global that is named after its declaration, and gives the name.
    fn global(&mut self, declaration: &str, content: Type) -> String {
        let declaration = declaration.replace("<T", &format!("<{}", content.name()));
        let name = format!("the_{}", declaration.replace("NAME", "").replace(|c: char| !c.is_alphanumeric(), ""));
        self.globals.insert(declaration.replace("NAME", &name));
        name
    }

    fn resource(&mut self, ty: &str) -> String {
        self.global(&format!("{ty} NAME;"), Type::Record)
    }

    fn object_argument(&mut self, instance: &Instance, parameter: &Parameter) -> String {
        let Pattern::Object(object) = parameter.pattern else { panic!("`{}` has no type", parameter.name) };
        match object {
            Object::Sampler => self.resource("SamplerState"),
            Object::ComparisonSampler => self.resource("SamplerComparisonState"),
            Object::PairedTexture => self.resource(&instance.object.paired_texture()),
            Object::WritableResource => self.resource("RWTexture2D<float>"),
            Object::AccelerationStructure => self.resource("RaytracingAccelerationStructure"),
            Object::RayDesc => "In.Load<RayDesc>(0)".into(),
            Object::Payload if self.setting.stage == Stage::Amplification => "task".into(),
            Object::Payload => {
                self.locals.insert("Plain plain = In.Load<Plain>(0);".into());
                "plain".into()
            }
            Object::String => "\"%u\"".into(),
            Object::RayQuery => self.query(),
            Object::Hit => self.hit(),
            Object::Records => self.records("GroupNodeOutputRecords"),
            Object::Handle
            | Object::BufferPointer
            | Object::NodeOutput
            | Object::ThreadRecords
            | Object::GroupRecords => panic!("`{}` needs a hand-written test", instance.row.name),
        }
    }

    fn query(&mut self) -> String {
        let scene = self.resource("RaytracingAccelerationStructure");
        let start = format!("query.TraceRayInline({scene}, 0, index, In.Load<RayDesc>(0));");
        self.locals.insert(format!("RayQuery<RAY_FLAG_NONE> query; {start}"));
        "query".into()
    }

    fn hit(&mut self) -> String {
        self.locals.insert("dx::HitObject hit = dx::HitObject::MakeMiss(0, index, In.Load<RayDesc>(0));".into());
        "hit".into()
    }

    /// Declares an input or output of the node, and gives its name.
    fn port(&mut self, ty: &str) -> String {
        let name = format!("the_{}", ty.replace(|c: char| !c.is_alphanumeric(), ""));
        self.entry_parameters.insert(format!("{ty} {name}"));
        name
    }

    /// Records of their own for each call, since none may be used once they are complete.
    fn records(&mut self, kind: &str) -> String {
        let (output, name) =
            (self.port("[MaxRecords(4)] NodeOutput<Record>"), format!("records{}", self.statements.len()));
        self.locals.insert(format!("{kind}<Record> {name} = {output}.Get{kind}(1);"));
        name
    }

    fn receiver(&mut self, instance: &Instance) -> String {
        let object = &instance.object;
        let ty = object.declaration.replace("<T", &format!("<{}", instance.content.name()));
        match object.owner {
            owner if Owners::NAMESPACES.contains(owner) => String::new(),
            Owners::HIT_OBJECT => self.hit(),
            Owners::OUTPUT_RECORDS => self.records(&object.declaration.replace("<T>", "")),
            _ if object.is_node() => self.port(&ty),
            Owners::STREAM => {
                self.entry_parameters.insert(format!("inout {ty} stream"));
                "stream".into()
            }
            Owners::RAY_QUERY => self.query(),
            Owners::BUFFER_POINTER => format!("{ty}(In.Load<uint64_t>(0))"),
            // A counter may go in only one direction.
            _ if instance.row.name == "DecrementCounter" => {
                self.global(&format!("{ty} NAME[1];"), Type::Record) + "[0]"
            }
            _ => self.resource(&ty) + object.member,
        }
    }

    pub fn source(&self) -> String {
        let Setting { target, stage, model, environment, .. } = self.setting;
        let mut source = format!("// TARGET: {}\n", if target == Target::Dxil { "dxil" } else { "spirv" });
        // Handles, and much else, are spelt differently in the newest model.
        for model in BTreeSet::from([model, model.max(REFEREE_MODEL)]) {
            source += &format!("// ARGS: {}\n", self.setting.arguments(model));
        }
        if let Some(environment) = environment {
            source += &format!("// ARGS: {} -fspv-target-env={environment}\n", self.setting.arguments(model));
        }
        let globals: String = self.globals.iter().map(|global| format!("{global}\n")).collect();
        let body: String = self.locals.iter().chain(&self.statements).map(|line| format!("    {line}\n")).collect();
        let parameters = Vec::from_iter(self.entry_parameters.iter().cloned()).join(", ");
        let mut entry = entry_point(stage).replace("PARAMETERS", &parameters);
        if stage == Stage::Node {
            entry.insert_str(0, self.setting.node_attributes);
        }
        for call in [LAUNCH, COUNTS] {
            if call.split_once('(').is_some_and(|(name, _)| body.contains(name)) {
                entry = entry.replace(call, "");
            }
        }
        let entry = entry.replace("BODY", &format!("\n    uint index = In.Load(0);\n{body}"));
        format!("{source}{PRELUDE}{globals}\n[shader(\"{stage}\")]\n{entry}\n")
    }
}

/// The calls that their stages must make exactly once.
const LAUNCH: &str = "DispatchMesh(1, 1, 1, task);";
const COUNTS: &str = "SetMeshOutputCounts(1, 1);";

fn entry_point(stage: Stage) -> String {
    match stage {
        Stage::Pixel | Stage::Vertex | Stage::RayGeneration | Stage::Intersection | Stage::Node => {
            "void main(PARAMETERS) {BODY}".into()
        }
        Stage::Compute => "[numthreads(2, 2, 1)] void main() {BODY}".into(),
        Stage::Mesh => format!(
            "[numthreads(2, 2, 1)] [outputtopology(\"triangle\")]
            void main(out vertices Record corners[1], out indices uint3 triangles[1]) {{BODY{COUNTS}
                corners[0] = In.Load<Record>(0);
                triangles[0] = 0;
            }}"
        ),
        Stage::Amplification => format!("[numthreads(2, 2, 1)] void main() {{BODY{LAUNCH}}}"),
        Stage::Geometry => "[maxvertexcount(3)] void main(point Record corners[1], PARAMETERS) {BODY}".into(),
        Stage::Hull => "[domain(\"quad\")] [partitioning(\"fractional_odd\")] [outputtopology(\"triangle_cw\")]
            [outputcontrolpoints(1)] [patchconstantfunc(\"constants\")]
            Record main(InputPatch<Record, 1> patch, uint i : SV_OutputControlPointID) { return patch[i]; }
            Factors constants() {BODY return In.Load<Factors>(0); }"
            .into(),
        Stage::Domain => "[domain(\"quad\")] void main(Factors factors) {BODY}".into(),
        Stage::AnyHit | Stage::ClosestHit => "void main(inout Plain payload, Plain attributes) {BODY}".into(),
        Stage::Miss | Stage::Callable => "void main(inout Plain payload) {BODY}".into(),
        _ => panic!("no entry point is written for {stage} shaders"),
    }
}
