//! Execution modes: the fixed-function settings of each stage.

use hilsa_core::{Code, Stage};
use hilsa_interface::{
    Domain, EntryPoint, GeometrySettings, HullSettings, InlineOperands, InputPrimitive, MeshSettings, Partitioning,
    StageSettings, SystemValue, TessellatorOutput, Topology,
};
use spirv::{Capability, ExecutionMode as Mode, Op as Opcode, Word};

use super::{Extension, ModuleEmitter};
use crate::writer::Words;

/// The capabilities that modes need beyond that of their stage.
const CAPABILITIES: &[(Capability, &[Mode])] = {
    use Mode::*;
    &[
        (Capability::SampleMaskPostDepthCoverage, &[PostDepthCoverage]),
        (Capability::DenormPreserve, &[DenormPreserve]),
        (Capability::DenormFlushToZero, &[DenormFlushToZero]),
        (Capability::SignedZeroInfNanPreserve, &[SignedZeroInfNanPreserve]),
        (Capability::QuadControlKHR, &[RequireFullQuadsKHR, QuadDerivativesKHR]),
        (Capability::ComputeDerivativeGroupQuadsKHR, &[DerivativeGroupQuadsKHR]),
        (Capability::ComputeDerivativeGroupLinearKHR, &[DerivativeGroupLinearKHR]),
        (Capability::FragmentShaderPixelInterlockEXT, &[PixelInterlockOrderedEXT]),
        (Capability::FragmentShaderSampleInterlockEXT, &[SampleInterlockOrderedEXT]),
        (Capability::FragmentShaderShadingRateInterlockEXT, &[ShadingRateInterlockOrderedEXT]),
        (
            Capability::StencilExportEXT,
            &[StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD],
        ),
        (Capability::StencilExportEXT, &[StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD]),
    ]
};

/// The modes that come with an extension and no capability.
const EXTENSIONS: [(Extension, Mode); 2] = [
    (Extension::EARLY_AND_LATE_TESTS, Mode::EarlyAndLateFragmentTestsAMD),
    (Extension::MAXIMAL_RECONVERGENCE, Mode::MaximallyReconvergesKHR),
];

/// An entry point may have one mode of each list.
const EXCLUSIVE: [[Mode; 3]; 3] = [
    [Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged],
    [Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD, Mode::StencilRefUnchangedFrontAMD],
    [Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD, Mode::StencilRefUnchangedBackAMD],
];

/// What declaring a pixel shader's output promises.
const OUTPUT_MODES: [(SystemValue, &[Mode]); 3] = [
    (SystemValue::Depth, &[Mode::DepthReplacing]),
    (SystemValue::DepthGreaterEqual, &[Mode::DepthReplacing, Mode::DepthGreater]),
    (SystemValue::DepthLessEqual, &[Mode::DepthReplacing, Mode::DepthLess]),
];

fn domain_mode(domain: Domain) -> Mode {
    match domain {
        Domain::Isoline => Mode::Isolines,
        Domain::Triangle => Mode::Triangles,
        Domain::Quad => Mode::Quads,
    }
}

impl ModuleEmitter<'_> {
    fn mode(&mut self, mode: Mode, operands: &[Word]) {
        self.spelled_mode(Opcode::ExecutionMode, mode as Word, operands);
    }

    /// Adds a mode to the entry point, unless it has that already.
    pub fn spelled_mode(&mut self, opcode: Opcode, enumerant: Word, operands: &[Word]) {
        let is_it = |&mode: &Mode| mode as Word == enumerant;
        if let Some(row) = CAPABILITIES.iter().find(|row| row.1.iter().any(is_it)) {
            self.require(row.0);
        }
        if let Some(row) = EXTENSIONS.iter().find(|row| is_it(&row.1)) {
            self.require_extension(row.0);
        }
        let mode = (opcode, [&[enumerant], operands].concat().into_iter().collect::<Words>());
        if self.entry.modes.contains(&mode) {
            return;
        }
        let has = |other: &&Mode| self.entry.modes.iter().any(|mode| mode.1[0] == **other as Word);
        let rivals = EXCLUSIVE.iter().find(|modes| modes.iter().any(is_it));
        if let Some(rival) = rivals.and_then(|modes| modes.iter().find(has)) {
            self.error(Code::StageAttribute, format!("this execution mode contradicts the entry point's `{rival:?}`"));
        }
        self.entry.modes.push(mode);
    }

    pub(super) fn declare_modes(&mut self, point: &EntryPoint) {
        if let Some(threads) = point.threads {
            self.mode(Mode::LocalSize, &threads);
        }
        match &point.settings {
            StageSettings::None | StageSettings::Node(_) => {}
            StageSettings::Pixel(pixel) => self.pixel_modes(pixel.early_depth_stencil),
            StageSettings::Geometry(geometry) => self.geometry_modes(geometry),
            StageSettings::Hull(hull) => self.hull_modes(hull),
            StageSettings::Domain(domain) => self.mode(domain_mode(domain.domain), &[]),
            StageSettings::Mesh(mesh) => self.mesh_modes(mesh),
        }
        if self.options.maximal_reconvergence || point.waves_include_helpers {
            self.mode(Mode::MaximallyReconvergesKHR, &[]);
        }
        if point.waves_include_helpers && point.stage == Stage::Pixel {
            self.mode(Mode::RequireFullQuadsKHR, &[]);
        }
        if self.floats.ieee_strict {
            self.mode(Mode::SignedZeroInfNanPreserve, &[32]);
        }
        if let Some(preserve) = self.floats.preserve_denormals {
            self.mode(if preserve { Mode::DenormPreserve } else { Mode::DenormFlushToZero }, &[32]);
        }
        for mode in &point.vulkan.execution_modes {
            let takes_ids = matches!(mode.operands, InlineOperands::Constants(_));
            let opcode = if takes_ids { Opcode::ExecutionModeId } else { Opcode::ExecutionMode };
            let operands = self.inline_operands(&mode.operands);
            self.spelled_mode(opcode, mode.enumerant, &operands);
        }
    }

    fn has_system_value(&self, value: SystemValue) -> bool {
        let mut varyings = self.entry.point.iter().flat_map(|point| &point.varyings);
        varyings.any(|&id| self.interface[id].system_value() == Some(value))
    }

    fn pixel_modes(&mut self, tests_early: bool) {
        self.mode(Mode::OriginUpperLeft, &[]);
        if tests_early {
            self.mode(Mode::EarlyFragmentTests, &[]);
        }
        for (value, modes) in OUTPUT_MODES {
            if self.has_system_value(value) {
                modes.iter().for_each(|&mode| self.mode(mode, &[]));
            }
        }
    }

    fn geometry_modes(&mut self, geometry: &GeometrySettings) {
        self.mode(Mode::OutputVertices, &[geometry.max_vertices]);
        self.mode(Mode::Invocations, &[geometry.instances]);
        let input = match geometry.input {
            InputPrimitive::Point => Mode::InputPoints,
            InputPrimitive::Line => Mode::InputLines,
            InputPrimitive::Triangle => Mode::Triangles,
            InputPrimitive::LineAdjacent => Mode::InputLinesAdjacency,
            InputPrimitive::TriangleAdjacent => Mode::InputTrianglesAdjacency,
            InputPrimitive::Undefined => {
                return self.error(Code::StageParameter, "in Vulkan, a geometry shader must take a primitive");
            }
            InputPrimitive::Patch(_) => {
                return self.error(Code::NotInSpirv, "in Vulkan, a geometry shader cannot take a patch");
            }
        };
        self.mode(input, &[]);
        let output = match geometry.streams.into_iter().flatten().next() {
            None | Some(Topology::Point) => Mode::OutputPoints,
            Some(Topology::Line) => Mode::OutputLineStrip,
            Some(Topology::Triangle) => Mode::OutputTriangleStrip,
        };
        self.mode(output, &[]);
    }

    fn hull_modes(&mut self, hull: &HullSettings) {
        self.mode(domain_mode(hull.domain), &[]);
        match hull.partitioning {
            Partitioning::Integer => self.mode(Mode::SpacingEqual, &[]),
            Partitioning::FractionalOdd => self.mode(Mode::SpacingFractionalOdd, &[]),
            Partitioning::FractionalEven => self.mode(Mode::SpacingFractionalEven, &[]),
            Partitioning::Pow2 => self.error(Code::NotInSpirv, "Vulkan has no `pow2` partitioning"),
        }
        match hull.output {
            TessellatorOutput::Point => self.mode(Mode::PointMode, &[]),
            TessellatorOutput::Clockwise => self.mode(Mode::VertexOrderCw, &[]),
            TessellatorOutput::CounterClockwise => self.mode(Mode::VertexOrderCcw, &[]),
            TessellatorOutput::Line => {}
        }
        self.mode(Mode::OutputVertices, &[hull.output_points]);
    }

    fn mesh_modes(&mut self, mesh: &MeshSettings) {
        let output = match mesh.topology {
            Topology::Point => Mode::OutputPoints,
            Topology::Line => Mode::OutputLinesEXT,
            Topology::Triangle => Mode::OutputTrianglesEXT,
        };
        self.mode(output, &[]);
        self.mode(Mode::OutputVertices, &[mesh.max_vertices]);
        self.mode(Mode::OutputPrimitivesEXT, &[mesh.max_primitives]);
    }

    /// Makes derivatives available, or reports that the stage has none.
    pub fn require_derivatives(&mut self) {
        let Some(point) = self.entry.point.filter(|point| point.stage != Stage::Pixel) else { return };
        match point.threads {
            None => self.error(Code::WrongStage, format!("a {} shader has no derivatives", point.stage)),
            Some(_) if point.stage != Stage::Compute && self.options.uses_nv_mesh() => {
                self.refuse_nv_mesh("derivatives");
            }
            Some(_) if self.arrange_quads() => {}
            Some(_) => self.error(
                Code::ThreadGroupSize,
                "derivatives need a row of threads in fours, or an even width and height",
            ),
        }
    }

    pub(super) fn refuse_nv_mesh(&mut self, lack: &str) {
        self.error(
            Code::NotInSpirv,
            format!("`SPV_NV_mesh_shader` has no {lack}; `SPV_EXT_mesh_shader` has, in Vulkan 1.2 or later"),
        );
    }

    /// Makes a thread group's quads those that Direct3D defines. Tells whether the group divides into quads.
    pub fn arrange_quads(&mut self) -> bool {
        let mode = match self.entry.point.and_then(|point| point.threads) {
            Some([x, 1, 1]) if x % 4 == 0 => Mode::DerivativeGroupLinearKHR,
            Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => Mode::DerivativeGroupQuadsKHR,
            _ => return false,
        };
        self.require_extension(self.options.compute_derivatives());
        self.mode(mode, &[]);
        true
    }

    /// Orders the critical sections of overlapping pixels, at the rate at which the shader runs.
    pub fn require_interlock(&mut self) {
        let mode = if self.has_system_value(SystemValue::SampleIndex) {
            Mode::SampleInterlockOrderedEXT
        } else if self.has_system_value(SystemValue::ShadingRate) {
            Mode::ShadingRateInterlockOrderedEXT
        } else {
            Mode::PixelInterlockOrderedEXT
        };
        self.mode(mode, &[]);
    }
}
