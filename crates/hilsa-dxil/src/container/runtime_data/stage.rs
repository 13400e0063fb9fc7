//! The signatures and settings of a library's entry points, which validator 1.9 adds.

use hilsa_core::Stage;
use hilsa_interface::{StageSettings, SystemValue};

use super::{Data, NONE, Section};
use crate::analysis::ShaderFlags;
use crate::program::{Entry, Program, Unit};
use crate::resources::bits;
use crate::signature::{Element, Side, component_type};
use crate::stage;

/// The offset and size of a mask of dependencies, none of which is filled in.
const NO_MASK: [u32; 2] = [0; 2];

fn word(bytes: [u32; 4]) -> u32 {
    u32::from_le_bytes(bytes.map(|byte| byte as u8))
}

/// The flags of a function's record that go by its signatures.
pub(super) fn summary(entry: &Entry, flags: ShaderFlags) -> u32 {
    use SystemValue::{Depth, DepthGreaterEqual, DepthLessEqual, Position};
    let (stage, signatures) = (entry.point.stage, &entry.signatures);
    bits([
        false,
        stage != Stage::Hull && signatures.has(Side::Output, &[Position]),
        signatures.has(Side::Output, &[Depth, DepthLessEqual, DepthGreaterEqual]),
        stage == Stage::Pixel && signatures.runs_per_sample(),
        flags.contains(ShaderFlags::VIEW_ID),
    ])
}

impl<'p> Data<'p> {
    pub(super) fn stage(&mut self, program: &Program, unit: &Unit, entry: &'p Entry) -> u32 {
        use Side::{Input, Output, Shared};
        let (section, sides, masks): (_, &[_], _) = match entry.point.stage {
            Stage::Vertex => (Section::Vertex, &[Input, Output], 1),
            Stage::Pixel => (Section::Pixel, &[Input, Output], 0),
            Stage::Hull => (Section::Hull, &Side::ALL, 4),
            Stage::Domain => (Section::Domain, &Side::ALL, 3),
            Stage::Geometry => (Section::Geometry, &[Input, Output], 2),
            Stage::Compute => (Section::Compute, &[], 0),
            Stage::Mesh => (Section::Mesh, &[Output, Shared], 2),
            Stage::Amplification => (Section::Amplification, &[], 0),
            _ => return NONE,
        };
        let mut record: Vec<_> = sides.iter().map(|&side| self.signature(entry.signatures.list(side))).collect();
        record.extend(NO_MASK.repeat(masks));
        if let Some(threads) = entry.point.threads {
            record.extend([self.list(threads.into()), unit.facts.shared_bytes(program)]);
        }
        let payload = program.record_bytes(unit).0;
        match &entry.point.settings {
            StageSettings::Hull(it) => record.push(word([
                it.input_points,
                it.output_points,
                stage::domain(it.domain),
                stage::tessellator_output(it),
            ])),
            StageSettings::Domain(it) => record.push(word([it.input_points, stage::domain(it.domain), 0, 0])),
            StageSettings::Geometry(it) => {
                let streams = entry.signatures.list(Output).iter().fold(0, |mask, it| mask | 1 << it.varying.stream);
                record.push(word([stage::input_primitive(it), stage::stream_topology(it), it.max_vertices, streams]));
            }
            StageSettings::Mesh(it) => {
                record.extend([0, payload, it.max_vertices | it.max_primitives << 16, stage::mesh_topology(it)])
            }
            _ => record.extend((section == Section::Amplification).then_some(payload)),
        }
        self.record(section, &record)
    }

    fn signature(&mut self, elements: &'p [Element]) -> u32 {
        let describe = |it: &'p Element| {
            let (name, indices) = (self.strings.insert(it.name), self.list(it.indices.into()));
            let (row, column) = it.packed.map_or((u8::MAX, 3), |at| (at.row as u8, at.column));
            let kinds = [it.kind(), component_type(it.scalar), it.varying.interpolation as u8, row];
            let columns = [(it.columns - 1) | column << 2 | it.varying.stream << 4, it.used | it.indexed << 4, 0, 0];
            self.record(Section::Elements, &[name, indices, u32::from_le_bytes(kinds), u32::from_le_bytes(columns)])
        };
        let records = elements.iter().map(describe).collect();
        self.list(records)
    }
}
